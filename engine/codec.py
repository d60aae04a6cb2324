"""JSON for everything that is stored or exported."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import msgspec

from engine.refusal import Refusal
from engine.words import Words

# `upgrades[n]` is given the JSON that version n wrote, as dicts and lists, and returns that of
# version n + 1. A number that is left out changed nothing.
Upgrades = Mapping[int, Callable[[Any], Any]]

_STAMP, _DATA = b'{"$version":', b',"data":'


class _Written(msgspec.Struct, gc=False):  # a dict would take half as long again
    by: int
    words: str


def _write_words(value: object) -> object:
    if isinstance(value, Words):
        return _Written(value.by, str(value))
    raise NotImplementedError(type(value).__name__)


def _read_words(kind: type, value: object) -> object:
    # A campaign has dozens, so this avoids `match` and `Words()`: each doubles the time for one.
    if kind is Words and type(value) is dict:
        text, by = value.get("words"), value.get("by")
        if type(text) is str and type(by) is int:
            words = str.__new__(Words, text)
            words.by = by
            return words
    raise TypeError("Expected words with their author")


encode = msgspec.json.Encoder(enc_hook=_write_words).encode


@cache
def decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, dec_hook=_read_words)


def decode(data: bytes | str, kind: Any = Any) -> Any:
    """Read `data` as `kind`. A `msgspec.DecodeError` names the place of a fault."""
    return decoder(kind).decode(data)


def version_after(*upgrades: Upgrades) -> int:
    return 1 + max((version for steps in upgrades for version in steps), default=0)


def upgraded(data: bytes, version: int, upgrades: Upgrades, *, each: bool = False) -> bytes:
    """What `version` wrote, as it is written today. With `each`, `data` is a list of such."""
    steps = [upgrades[number] for number in sorted(upgrades) if number >= version]
    if not steps:
        return data
    things = decode(data) if each else [decode(data)]
    for step in steps:
        things = [step(thing) for thing in things]
    return encode(things if each else things[0])


def stamped(value: object, version: int) -> bytes:
    """JSON that names its version, for a table with no column for it. Version 1 goes bare."""
    data = encode(value)
    return data if version == 1 else b"%s%d%s%s}" % (_STAMP, version, _DATA, data)


def unstamped(data: bytes) -> tuple[bytes, int]:
    if not data.startswith(_STAMP):
        return data, 1
    end = data.index(_DATA)
    return data[end + len(_DATA) : -1], int(data[len(_STAMP) : end])


def current(data: bytes, upgrades: Upgrades, latest: int, *, each: bool = False) -> bytes:
    """Stamped JSON of any version up to `latest`, bare and upgraded."""
    data, version = unstamped(data)
    if version > latest:
        raise Refusal("A newer release of the bot saved this. Ask the host to upgrade.")
    return upgraded(data, version, upgrades, each=each)
