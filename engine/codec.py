"""JSON for everything that is stored or exported."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import msgspec

from engine.refusal import Refusal
from engine.words import Words

# `upgrades[n]` is given the JSON that version n wrote, as dicts and lists, and returns that of
# version n + 1. A number that is left out changed nothing.
Upgrades = Mapping[int, Callable[[Any], Any]]

_VERSION, _DATA = b'{"$version":', b',"data":'


def _write_words(value: object) -> object:
    if isinstance(value, Words):
        # engine/erasing.py searches stored JSON for these two keys, in this order.
        return {"by": value.by, "words": str(value)}
    raise NotImplementedError(type(value).__name__)


def _read_words(kind: type, value: object) -> object:
    # This runs for every name and Tag in a state, and a `match` would take three times as long.
    if kind is Words and type(value) is dict:
        by, text = value.get("by"), value.get("words")
        if type(by) is int and type(text) is str:
            # An editor may have saved an export with its accents apart from their letters.
            return Words(unicodedata.normalize("NFC", text), by)
    raise TypeError("Expected words with their author")


encode = msgspec.json.Encoder(enc_hook=_write_words).encode


@cache
def decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, dec_hook=_read_words)


def decode(data: bytes | str, kind: Any = Any) -> Any:
    """Read `data` as `kind`. A `msgspec.DecodeError` names the place of a fault."""
    return decoder(kind).decode(data)


class Packed(Sequence[Any]):
    """A long list of `kind`, whose items stay encoded until they are asked for.

    Decoded at once, they would be so many objects that the garbage collector stalled the bot.
    """

    def __init__(self, kind: Any, encoded: Iterable[bytes]) -> None:
        self._kind, self._encoded = kind, list(encoded)

    def followed_by(self, more: Iterable[object]) -> "Packed":
        return Packed(self._kind, [*self._encoded, *map(encode, more)])

    def __len__(self) -> int:
        return len(self._encoded)

    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            return [decode(item, self._kind) for item in self._encoded[at]]
        return decode(self._encoded[at], self._kind)


def version_after(*upgrades: Upgrades) -> int:
    """The version that today's code writes, which is the one after the last upgrade."""
    return 1 + max((version for steps in upgrades for version in steps), default=0)


def upgraded(data: bytes, version: int, upgrades: Upgrades, *, each: bool = False) -> bytes:
    """Bring JSON that `version` wrote up to date. With `each`, do so for each item of a list."""
    steps = [upgrades[number] for number in sorted(upgrades) if number >= version]
    if not steps:
        return data
    things = decode(data) if each else [decode(data)]
    for step in steps:
        things = [step(thing) for thing in things]
    return encode(things if each else things[0])


def with_version(value: object, version: int) -> bytes:
    """JSON wrapped with its version, for a table with no such column. Version 1 has no wrapper."""
    data = encode(value)
    return data if version == 1 else b"%s%d%s%s}" % (_VERSION, version, _DATA, data)


def split_version(data: bytes) -> tuple[bytes, int]:
    """The JSON inside the wrapper, and its version."""
    if not data.startswith(_VERSION):
        return data, 1
    end = data.index(_DATA)
    return data[end + len(_DATA) : -1], int(data[len(_VERSION) : end])


def up_to_date(data: bytes, upgrades: Upgrades, latest: int, *, each: bool = False) -> bytes:
    """Unwrap stored JSON and upgrade it. Refuse a version that is newer than `latest`."""
    data, version = split_version(data)
    if version > latest:
        raise Refusal("A newer release of the bot saved this. Ask the host to upgrade.")
    return upgraded(data, version, upgrades, each=each)
