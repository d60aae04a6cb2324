"""A turn order and clocks, for any game."""
