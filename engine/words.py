"""Text that a person typed, and the limits on it."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Self, TypeVar

from engine.language import Phrase
from engine.refusal import Refusal

# These are the most characters that each kind of text may have.
NAME = 60  # names and Tags
LINE = 300  # Dreams, Milestones and Response Prompts
ENTRY = 4000  # Journal entries and notes are the only texts that keep their line breaks.

NOBODY = 0  # the author of the bot's own words

T = TypeVar("T")

# Controls, lone surrogates and direction overrides can break storage or the layout around them.
_UNSAFE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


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
    """Trim `text`, or refuse it as empty or too long. `what` starts the refusal, as in "A Tag"."""
    text = _tidied(text, limit)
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
    return _tidied(text, limit) == text


def _tidied(text: str, limit: int) -> str:
    text = unicodedata.normalize("NFC", _UNSAFE.sub("", text.replace("\t", " ")))
    return text.strip() if limit >= ENTRY else " ".join(text.split())


def same(first: str, second: str) -> bool:
    """Whether two names count as duplicates."""
    return folded(first) == folded(second)


def named(typed: str, things: Iterable[T], name: Callable[[T], str] = str) -> T | None:
    """The thing with this name in any letter case. An exact match wins."""
    alike = [thing for thing in things if same(name(thing), typed)]
    return next((thing for thing in alike if name(thing) == typed), alike[0] if alike else None)


def folded(text: str) -> str:
    """The form in which names are compared, whatever their case, spacing or width of letters."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
