"""Cards and random tables for any game. Other games use only `playing.py`."""
