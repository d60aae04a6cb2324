"""From what somebody typed or uploaded to a deck or a table. A worker process does this."""

from collections.abc import Callable
from typing import TypeVar

from engine.cards.entries import LARGEST, Entries, entries_in
from engine.cards.own_decks import OwnDeck, deck_of
from engine.cards.tables import Table
from engine.files import text_of
from engine.language import Phrase

T = TypeVar("T", OwnDeck, Table)


def read(
    make: Callable[[Entries, int, T | None], T],
    written: str | bytes,
    filename: str,
    author: int,
    before: T | None,
) -> tuple[T, list[Phrase]]:
    """What `make` makes of a form's text or a file's bytes, and any doubts about the reading."""
    doubts: list[Phrase] = []
    text = written if isinstance(written, str) else text_of(written, LARGEST, doubts)
    is_csv = filename.lower().endswith((".csv", ".tsv"))
    entries = entries_in(text, doubts, is_csv=is_csv, is_deck=make is deck_of)
    return make(entries, author, before), doubts
