"""JSON for everything that is stored or exported."""

from functools import cache
from typing import Any

import msgspec

from engine.words import Words


def _write_words(value: object) -> object:
    if isinstance(value, Words):
        return {"by": value.by, "words": str(value)}
    raise NotImplementedError(type(value).__name__)


def _read_words(kind: type, value: object) -> object:
    # A campaign has dozens, so this avoids `match`, which would double the time to read one.
    if kind is Words and type(value) is dict:
        text, by = value.get("words"), value.get("by")
        if type(text) is str and type(by) is int:
            return Words(text, by)
    raise TypeError("Expected words with their author")


encode = msgspec.json.Encoder(enc_hook=_write_words).encode


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, dec_hook=_read_words)


def decode(data: bytes | str, kind: Any = Any) -> Any:
    """Read `data` as `kind`. A `msgspec.DecodeError` names the place of a fault."""
    return _decoder(kind).decode(data)
