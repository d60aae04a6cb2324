"""How a game says where its events can be found again, so that a page reads only what it shows."""

from typing import NamedTuple


class Bookmark(NamedTuple):
    """One way to find an event. `Rules.bookmarks` gives them, from the event alone.

    They are stored with each move. To change those of past moves, empty their table in a
    migration, and each game's are made again when it is next read.
    """

    label: str
    rank: float = 0.0  # sorts the events of one label; the log's order breaks ties
    until: str | None = None  # it lapses once a later event has this label
    first_of: str | None = None  # it doesn't count while an earlier event has this label
