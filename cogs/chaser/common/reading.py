"""Reading what people type into forms and choose in menus."""

import re
import unicodedata
from collections.abc import Container, Sequence
from enum import StrEnum
from typing import TypeVar

from engine.language import Phrase
from engine.refusal import Refusal

E = TypeVar("E", bound=StrEnum)

NOT_A_CHOICE = Phrase("That isn't one of the menu's choices.")

_ITEM = re.compile(r'\s*["“„«]([^"“”»]+)["“”»]\s*(?=[,，、]|$)|(?:[^,，、]|(?<=\d),(?=\d{3}))+')


def items(typed: str) -> tuple[str, ...]:
    """Split a form's box into items, one to a line. A comma is part of its item."""
    return tuple(filter(None, map(str.strip, typed.splitlines())))


def items_in_line(typed: str) -> tuple[str, ...]:
    """Split a command's option at its commas, or at semicolons if it has any. Quotes group."""
    if "\n" in typed.strip():
        return items(typed)
    if re.search("[;；]", typed):
        return items(re.sub("[;；]", "\n", typed))
    return items("\n".join(found[1] or found[0] for found in _ITEM.finditer(typed)))


def number(typed: str, what: str | Phrase, empty: int | None = None) -> int:
    text = unicodedata.normalize("NFKC", typed).strip()
    if not text and empty is not None:
        return empty
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise Refusal(
            "{what} must be a whole number, such as 5. “{typed}” isn't one.",
            what=what,
            typed=typed.strip(),
        )
    return int(text)


def numbers(typed: str, what: str | Phrase) -> tuple[int, ...]:
    return tuple(number(part, what) for part in re.split(r"[\s,;/]+", typed) if part)


def faces(typed: str) -> tuple[int, ...]:
    """Real dice. Most ten-sided ones show their 10 as 0."""
    return tuple(face or 10 for face in numbers(typed, Phrase("Each die")))


def all_chosen(values: Sequence[str]) -> tuple[int, ...]:
    """What was picked in a menu of numbers."""
    if not all(re.fullmatch(r"-?[0-9]{1,19}", value) for value in values):
        raise Refusal(NOT_A_CHOICE)
    return tuple(map(int, values))


def chosen_person(people: Sequence[int]) -> int:
    if not people:
        raise Refusal("Choose a person from the menu.")
    return people[0]


def chosen(values: Sequence[str], empty: int | None = None) -> int:
    if values:
        return all_chosen(values)[0]
    if empty is None:
        raise Refusal(NOT_A_CHOICE)
    return empty


def picked(kind: type[E], values: Container[str]) -> E | None:
    """The member of an enum that was chosen in a menu, if any was."""
    return next((member for member in kind if member in values), None)
