"""What both games' exports share: reading a game's past, rendering pages, and sending files."""

from cogs.pages.parcel import parcel, past
from cogs.pages.rendering import day, render
from cogs.pages.workshop import aside, one_at_a_time

__all__ = ["aside", "day", "one_at_a_time", "parcel", "past", "render"]
