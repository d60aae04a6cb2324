"""Dream Skate: a journaling duel between two Alters of one sleeping mind."""
