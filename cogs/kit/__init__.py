"""What all cogs share: replying, button routing, safe text and delivery."""
