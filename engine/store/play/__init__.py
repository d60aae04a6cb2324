"""Making moves, and reading games and what they owe."""
