"""The only place with SQL: the tables, and the one way to make a move."""

from engine.store.database.condition import Unsaved
from engine.store.play.moves import AlreadyStarted
from engine.store.play.snapshots import Gone
from engine.store.records import (
    Entry,
    Game,
    Listing,
    Origin,
    Overtaken,
    Place,
    Played,
    Put,
    Receipt,
    StoredPost,
)
from engine.store.shelf import Kind
from engine.store.store import Store

__all__ = [
    "AlreadyStarted",
    "Entry",
    "Game",
    "Gone",
    "Kind",
    "Listing",
    "Origin",
    "Overtaken",
    "Place",
    "Played",
    "Put",
    "Receipt",
    "Store",
    "StoredPost",
    "Unsaved",
]
