"""What belongs to a person or a server, and erasing it."""
