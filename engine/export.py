"""The one file that both games export: its envelope, and writing and reading it."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Generic, TypeVar, cast, get_args

import msgspec
from msgspec import Meta, Raw, Struct

from engine import files
from engine.chance import Draw, Restore, Seed, fingerprint
from engine.codec import Upgrades, decode, encode, upgraded
from engine.game import Rules
from engine.language import Phrase
from engine.refusal import Refusal

T = TypeVar("T")  # a game's table
E = TypeVar("E")  # its events

FORMAT = "dreamtable"
VERSION = 1
LARGEST = 20_000_000  # bytes
MOST_EVENTS = 100_000  # a real campaign of that size has about 37,000

Hex = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
Time = Annotated[float, Meta(ge=0, le=2**33)]

_AS_SENT = Phrase("Use the .json file as the bot sent it, or save it as plain text in UTF-8.")


class Flaw(ValueError):
    """For a type's own check to raise, with a `Phrase`. Reading then names the place."""


class Moment(Struct, Generic[E], frozen=True):
    at: Time
    event: E


class DiceRecord(Struct, frozen=True, omit_defaults=True):
    """All but the hash is secret until the game has ended."""

    hash: Hex
    seed: Hex | None = None
    mix: str | None = None
    counters: dict[str, int] = {}  # how many draws each stream made
    draws: tuple[Draw, ...] = ()
    restores: Annotated[tuple[Restore, ...], Meta(max_length=1000)] = ()

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.hash, self.mix)

    @classmethod
    def of(cls, seed: Seed, draws: Iterable[Draw], *, finished: bool) -> "DiceRecord":
        if not finished:
            return cls(seed.hash)
        return cls(seed.hash, seed.secret, seed.mix, seed.counters, tuple(draws), seed.restores)


class Export(Struct, Generic[T, E], frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    game: str  # its `Rules.kind`
    game_version: int = 1  # its `Rules.version`
    table: T  # how things stand
    history: Sequence[Moment[E]]
    dice: DiceRecord


class _Heading(Struct):
    format: Raw = Raw()
    version: Raw = Raw()
    game: Raw = Raw()


class _Parts(Struct):
    table: Raw
    history: list[Moment[Raw]]
    dice: Raw
    game_version: Annotated[int, Meta(ge=1)] = 1


def write(export: Export[Any, Any]) -> bytes:
    """An event or a draw to a line, so that people can read and compare the file."""
    dice = fields(export.dice, draws=rows(export.dice.draws))
    return fields(export, history=rows(export.history), dice=dice) + b"\n"


def rows(things: Iterable[object]) -> bytes:
    """A JSON list, a thing to a line."""
    return b"[%s\n]" % b",".join(b"\n" + encode(thing) for thing in things)


def fields(thing: Struct, **written: bytes) -> bytes:
    """A JSON object, a field to a line, of which those in `written` are encoded already."""
    rest = encode(msgspec.structs.replace(thing, **dict.fromkeys(written)))
    pairs = {**decode(rest, dict[str, Raw]), **written}.items()
    return b"{\n%s\n}" % b",\n".join(b"%s: %s" % (encode(key), value) for key, value in pairs)


def check_size(size: int) -> None:
    files.check_size(size, LARGEST)


def opened(data: bytes, doubts: list[Phrase], largest: int = LARGEST) -> tuple[str, bytes]:
    """Which game a file holds, and its JSON, however it was saved."""
    if data.startswith(b"PK"):
        raise Refusal("This is a zip archive. Unpack it, and use the .json file.")
    json = files.text_of(data, largest, doubts, _AS_SENT).encode()
    if not json or json.isspace():
        raise Refusal("This file is empty.")
    if encode(FORMAT) not in json:
        raise _foreign()
    heading: _Heading = _read(json, _Heading)
    form, version, game = (
        _read(raw, Any) if 0 < len(raw) < 100 else None for raw in msgspec.structs.astuple(heading)
    )
    if form != FORMAT or not isinstance(game, str):
        raise _foreign()
    if type(version) is not int or version < 1:
        raise damaged("$.version", Phrase("It should be a whole number from 1."))
    if version > VERSION:
        raise _newer()
    return game, json


def read_game(json: bytes, kind: Any, rules: Rules[Any, Any]) -> Any:
    """An `Export` of this `kind`, whichever release wrote it."""
    parts: _Parts = _read(json, _Parts)
    if parts.game_version > rules.version:
        raise _newer()
    if len(parts.history) > MOST_EVENTS:
        raise damaged("$.history", Phrase("There is far more in it than any game has."))
    table, event = get_args(kind)
    of_table = rules.upgrades if table is rules.state else rules.table_upgrades
    how = event, parts.game_version, rules.event_upgrades
    history = [
        Moment(moment.at, _part(f"$.history[{n}].event", moment.event, *how))
        for n, moment in enumerate(parts.history)
    ]
    return Export(
        game=rules.kind,
        game_version=rules.version,
        table=_part("$.table", parts.table, table, parts.game_version, of_table),
        history=history,
        dice=_part("$.dice", parts.dice, DiceRecord, 1, {}),
    )


def check_as(kind: Any, part: object, place: str) -> None:
    """Refuse a part of a file that doesn't fit this stricter type."""
    _read(encode(part), kind, place)


def _part(place: str, raw: Raw, kind: Any, version: int, upgrades: Upgrades) -> Any:
    try:
        json = upgraded(bytes(raw), version, upgrades) if upgrades else raw
    # An upgrade expects what the bot wrote, and a file can hold anything.
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        raise damaged(place, Phrase("It isn't as Dreamtable wrote it.")) from None
    return _read(json, kind, place)


def _read(json: Any, kind: Any, within: str = "$") -> Any:
    try:
        return decode(json, kind)
    except msgspec.ValidationError as error:
        what, _, place = str(error).rpartition(" - at `$")
        if not what:
            what, place = place, ""
        raise damaged(within + place[:200].replace("`", ""), _fault(error, what)) from None
    except msgspec.DecodeError as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        detail = str(error).removeprefix("JSON is malformed: ").partition(" (byte")[0]
        if within != "$":
            raise damaged(within, Phrase("It isn't JSON ({detail}).", detail=detail)) from None
        if byte is None:
            raise Refusal("This file is cut short. Download it again.") from None
        raise Refusal(
            "This file is damaged at line {line}. It isn't JSON ({detail}).",
            line=bytes(json).count(b"\n", 0, int(byte[1])) + 1,
            detail=detail,
        ) from None
    except RecursionError:
        raise _foreign() from None


def _fault(error: msgspec.ValidationError, what: str) -> Phrase:
    if isinstance(error.__cause__, Flaw):
        return cast(Phrase, error.__cause__.args[0])
    if highest := re.fullmatch(r"Expected `int` <= (\d+)", what):
        return Phrase("This can be at most {n}.", n=int(highest[1]))
    detail = printable(what[:200].replace("`", ""))
    return Phrase("A value is missing or wrong ({detail}).", detail=detail)


def _foreign() -> Refusal:
    return Refusal(
        "This isn't a Dreamtable export. Use the file that ends in .json, as the bot sent it."
    )


def _newer() -> Refusal:
    return Refusal("A newer release of Dreamtable wrote this file, so this one needs upgrading.")


def damaged(place: str, fault: Phrase) -> Refusal:
    return Refusal("This file is damaged at {place}. {fault}", place=printable(place), fault=fault)


def printable(text: str) -> str:
    """Keeps a file's control characters away from the terminal."""
    return "".join(char if char.isprintable() else "?" for char in text)
