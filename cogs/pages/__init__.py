"""What both games' exports share: reading a game's past, rendering pages, and sending files."""

from cogs.pages.parcel import parcel, past
from cogs.pages.rendering import day, render

__all__ = ["day", "parcel", "past", "render"]
