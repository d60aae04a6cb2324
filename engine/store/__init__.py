"""The only place with SQL: the tables, and the one way to make a move."""

from engine.store.database.condition import Unsaved
from engine.store.play.moves import AlreadyStarted
from engine.store.play.snapshots import Gone
from engine.store.records import (
    Game,
    Listing,
    LoggedEvent,
    Origin,
    Overtaken,
    Place,
    Put,
    Receipt,
    SavedMove,
    StoredPost,
)
from engine.store.shelf import Kind
from engine.store.store import Store, shard_of

__all__ = [
    "AlreadyStarted",
    "Game",
    "Gone",
    "Kind",
    "Listing",
    "LoggedEvent",
    "Origin",
    "Overtaken",
    "Place",
    "Put",
    "Receipt",
    "SavedMove",
    "Store",
    "StoredPost",
    "Unsaved",
    "shard_of",
]
