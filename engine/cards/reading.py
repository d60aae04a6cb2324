"""From what somebody typed or uploaded to a deck or a table. A worker process does this."""

from collections.abc import Callable
from typing import TypeVar

from engine.cards.columns import is_header
from engine.cards.own_decks import OwnDeck
from engine.cards.tables import Table
from engine.spreadsheets.model import Answers, Inquiry, Sheet
from engine.spreadsheets.sources import sheet_of, text_in

T = TypeVar("T", OwnDeck, Table)
Maker = Callable[[Sheet, Inquiry, int, T | None], T]


def read(
    make: Maker[T], data: bytes, filename: str, answers: Answers, author: int, before: T | None
) -> tuple[T | None, Inquiry]:
    """What `make` makes of it, and what must be asked before that is saved."""
    inquiry = Inquiry(answers)

    def made() -> T:
        sheet = sheet_of(data, text_in(data, inquiry), filename, is_header, inquiry)
        return make(sheet, inquiry, author, before)

    return inquiry.attempt(made), inquiry
