"""Reaching SQLite or PostgreSQL, and writing to it in batches."""
