"""The games and their storage. Nothing here knows of Discord."""
