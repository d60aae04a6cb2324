"""Words are chosen last. A `Phrase` holds a message and its values until somebody reads it.

A message is a whole English sentence with named `{placeholders}`, and is its own key in the
gettext catalogues. What a catalogue lacks stays English. CONTRIBUTING.md says how to add one.
"""

import gettext
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import cache
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.dates import format_date
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal

ENGLISH = "en"
CATALOGUES = Path(__file__).with_name("locales")  # <language>/messages.po

_reader: ContextVar[str] = ContextVar("language", default=ENGLISH)


class Phrase:
    """`Phrase("{name} has {tags}.", name=name, tags=tags)`. `str()` words it for the reader.

    A whole number is grouped as the reader would, a list or tuple is joined with their "and",
    and a phrase is worded too. With no values, braces are ordinary text.
    """

    __slots__ = ("message", "values")

    def __init__(self, message: str, /, **values: object) -> None:
        self.message = message
        self.values = values

    def __str__(self) -> str:
        language = _reader.get()
        text = self._english() if language == ENGLISH else self._from(_catalogue(language))
        if not self.values:
            return text
        return text.format_map({name: _worded(value) for name, value in self.values.items()})

    def __repr__(self) -> str:
        return f"Phrase({self.message!r})"

    def _english(self) -> str:
        return self.message

    def _from(self, catalogue: gettext.NullTranslations) -> str:
        return self.message and catalogue.gettext(self.message)  # "" would give the header


class Plural(Phrase):
    """`Plural("{n} card is left.", "{n} cards are left.", n)`."""

    __slots__ = ("many", "n")

    def __init__(self, one: str, many: str, n: int, /, **values: object) -> None:
        super().__init__(one, n=n, **values)
        self.many, self.n = many, abs(n)

    def _english(self) -> str:
        return self.message if self.n == 1 else self.many

    def _from(self, catalogue: gettext.NullTranslations) -> str:
        return catalogue.ngettext(self.message, self.many, self.n)


class Sense(Phrase):
    """`Sense("verb", "Roll")`: for English that has several meanings, which others word apart."""

    __slots__ = ("context",)

    def __init__(self, context: str, message: str, /, **values: object) -> None:
        super().__init__(message, **values)
        self.context = context

    def _from(self, catalogue: gettext.NullTranslations) -> str:
        return catalogue.pgettext(self.context, self.message)


def current() -> str:
    return _reader.get()


@contextmanager
def speaking(locale: str) -> Iterator[None]:
    """Word everything inside for a reader of this locale, such as Discord's "pt-BR"."""
    before = _reader.set(language_of(locale))
    try:
        yield
    finally:
        _reader.reset(before)


def available() -> list[str]:
    """The languages that have a catalogue."""
    return sorted(file.parent.name for file in CATALOGUES.glob("*/messages.po"))


@cache
def language_of(locale: str) -> str:
    """The nearest language that has a catalogue: a regional variant finds its language."""
    known = available()
    exact = locale.replace("-", "_")
    alike = (one for one in known if one.partition("_")[0] == exact.partition("_")[0])
    return exact if exact in known else next(alike, ENGLISH)


def digest() -> bytes:
    """It changes when any catalogue does."""
    files = (CATALOGUES / language / "messages.po" for language in available())
    return b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)


def forget() -> None:
    """Read the catalogues afresh."""
    language_of.cache_clear()
    _catalogue.cache_clear()


def number(value: float, places: int = 0) -> str:
    """As in "12,000", or with two places "0.50"."""
    return format_decimal(value, ("#,##0." + "0" * places).rstrip("."), _locale(current()))


def joined(things: Iterable[object], *, either: bool = False) -> str:
    """As in "Ash, Wren and Bo", or with `either`, "Ash, Wren or Bo"."""
    words = [_worded(thing) for thing in things]
    return format_list(words, "or" if either else "standard", _locale(current()))


def day(moment: float) -> str:
    """As in "3 May 2026", by UTC."""
    return format_date(datetime.fromtimestamp(moment, UTC), "long", _locale(current()))


def own_name(language: str) -> str:
    """As in "Deutsch"."""
    name = Locale.parse(language).get_display_name() or language
    return name[0].upper() + name[1:]


@cache
def _locale(language: str) -> Locale:
    """The bot's English is British: the day comes first, and a list has no comma before "and"."""
    return Locale.parse("en_GB" if language == ENGLISH else language)


def _worded(value: object) -> str:
    if type(value) is int:
        return str(value) if 0 <= value < 1000 else number(value)
    return joined(value) if type(value) is list or type(value) is tuple else str(value)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    """A catalogue is compiled on first use and cached on disk, so that no install needs a build."""
    source = (CATALOGUES / language / "messages.po").read_bytes()
    kept = CATALOGUES / language / "__pycache__" / f"{hashlib.sha256(source).hexdigest()[:16]}.mo"
    if kept.exists():
        return gettext.GNUTranslations(BytesIO(kept.read_bytes()))
    write_mo(compiled := BytesIO(), read_po(BytesIO(source), locale=language))
    with suppress(OSError):  # a read-only install compiles at each start
        kept.parent.mkdir(exist_ok=True)
        (partial := kept.with_suffix(f".{os.getpid()}")).write_bytes(compiled.getvalue())
        partial.replace(kept)
    return gettext.GNUTranslations(BytesIO(compiled.getvalue()))
