"""Pig, the dice game: a third game, added without changing a source file."""
