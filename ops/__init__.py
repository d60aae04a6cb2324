"""For whoever hosts the bot: config, command line, playground, health."""
