"""What every export shares: rendering pages, and making and sending files."""

from engine.language import day

__all__ = ["day"]
