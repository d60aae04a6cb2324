"""Text that a person typed, and the limits on it."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Self, TypeVar

from engine.language import Phrase
from engine.refusal import Refusal

NAME = 60  # names and Tags
LINE = 300  # Dreams, Milestones, Response Prompts
ENTRY = 4000  # journal entries and notes; the only length that keeps its line breaks

NOBODY = 0  # the author of the bot's own words

T = TypeVar("T")

# Controls, lone surrogates and direction overrides can break storage or the layout around them.
_UNSAFE = dict.fromkeys(
    [
        *(code for code in range(0xA0) if code < 0x20 or code >= 0x7F),
        *range(0x202A, 0x202F),
        *range(0x2066, 0x206A),
        *range(0xD800, 0xE000),
    ]
) | {ord("\n"): "\n", ord("\t"): " "}
_ANY_UNSAFE = re.compile(f"[{re.escape(''.join(chr(c) for c in _UNSAFE if c != 10))}]")


class Words(str):
    """A string that remembers its author wherever it is stored, so that they can erase it.

    Formatting it into another string loses the author. State, events and posts therefore hold
    the words themselves, and only screens make sentences of them.
    """

    __slots__ = ("by",)
    by: int

    def __new__(cls, text: str, by: int = NOBODY) -> Self:
        words = str.__new__(cls, text)
        words.by = by
        return words


def tidy(text: str, what: str | Phrase, limit: int = NAME, *, optional: bool = False) -> str:
    """Trim `text`, or refuse it as empty or too long. `what` reads like "A Tag"."""
    text = unicodedata.normalize("NFC", text.translate(_UNSAFE))
    text = text.strip() if limit >= ENTRY else " ".join(text.split())
    if not text and not optional:
        raise Refusal("{what} can't be empty.", what=what)
    if len(text) > limit:
        raise Refusal(
            "{what} can be at most {limit} characters. This one has {length}.",
            what=what,
            limit=limit,
            length=len(text),
        )
    return text


def is_tidy(text: str, limit: int) -> bool:
    """Whether `tidy` would leave `text` as it is, whatever its length."""
    if text.isprintable():  # nearly all are, and then have no space but the plain one
        spaced = text.strip() == text and (limit >= ENTRY or "  " not in text)
    else:
        trimmed = text.strip() if limit >= ENTRY else " ".join(text.split())
        spaced = trimmed == text and not _ANY_UNSAFE.search(text)
    return spaced and unicodedata.is_normalized("NFC", text)


def same(first: str, second: str) -> bool:
    """Whether two names count as duplicates."""
    return folded(first) == folded(second)


def named(typed: str, things: Iterable[T], name: Callable[[T], str] = str) -> T | None:
    """The thing with this name in any letter case. An exact match wins."""
    alike = [thing for thing in things if same(name(thing), typed)]
    return next((thing for thing in alike if name(thing) == typed), alike[0] if alike else None)


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
