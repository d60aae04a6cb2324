"""Dream Skate in Discord."""
