"""Dice notation: `notation` reads it, `roller` rolls it and `odds` works out its chances."""
