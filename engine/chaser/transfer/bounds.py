"""Holds a campaign from a file to the limits that its fields declare.

Each of the game's types gets a stricter twin, for msgspec to check as it decodes. The game's own
types can't be that strict: a text's length is beyond `Meta`, and stored games must always load.
"""

import re
from collections.abc import Callable
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from msgspec import Meta, Struct, defstruct
from msgspec.structs import fields

from engine.chaser.model import events
from engine.chaser.model.action import Check
from engine.chaser.model.marks import Highest, Longest
from engine.chaser.model.terms import Id
from engine.export import Flaw
from engine.language import Phrase
from engine.words import LINE, Words, is_tidy

# The `Highest` of a number that declares none. It is more than any campaign counts to, yet
# short enough for several to fit in a button's id.
HIGHEST = 9_999_999

_MESSAGE = re.compile("[1-9][0-9]{0,18}")


@cache
def bounded(hint: Any) -> Any:
    """The twin of a type. It has the same fields and tag, but no methods, and None for defaults."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _annotated(*parts)
    if hint in (Words, str, int):
        return _annotated(hint)
    if origin is not None:
        twins = tuple(map(bounded, parts))
        return reduce(or_, twins) if origin in (Union, UnionType) else origin[twins]
    return _record(hint) if isinstance(hint, type) and issubclass(hint, Struct) else hint


def _annotated(kind: Any, *notes: object) -> Any:
    meta = next((note for note in notes if isinstance(note, Meta)), None)
    if kind is Words:
        longest = next((note for note in notes if isinstance(note, Longest)), None)
        if longest is None:
            raise TypeError("A campaign's text must be declared as a Name, a Line or Prose")
        return _words(longest.characters)
    if kind is str:
        return Annotated[str, meta or Meta(max_length=LINE)]
    if kind is int:
        highest = next((note.number for note in notes if isinstance(note, Highest)), HIGHEST)
        low, high = (meta.ge, meta.le) if meta else (-highest, highest)
        return Annotated[int, Meta(ge=low, le=min(high or highest, highest))]
    return Annotated[bounded(kind), meta] if meta else bounded(kind)


@cache
def _record(kind: Any) -> Any:
    twins = [
        (one.name, bounded(one.type)) if one.required else (one.name, bounded(one.type), None)
        for one in fields(kind)
    ]
    return _twin(kind.__name__, twins, _CHECKS.get(kind), kind.__struct_config__.tag)


@cache
def _words(longest: int) -> Any:
    def check(self: Any) -> None:
        if len(self.words) > longest:
            raise Flaw(Phrase("This can be at most {n} characters.", n=longest))
        if not -(2**63) < self.by < 2**63:
            raise Flaw(Phrase("Its author isn't an account."))
        if not is_tidy(self.words, longest):
            raise Flaw(Phrase("It has stray spaces or control characters."))

    return _twin("Words", [("by", int), ("words", str)], check)


def _twin(name: str, hints: list[Any], check: Callable[[Any], None] | None, tag: Any = None) -> Any:
    namespace = {"__post_init__": check} if check else {}
    return defstruct(name, hints, namespace=namespace, tag=tag, kw_only=True, gc=False)


def _settled(check: Check) -> None:
    if not (check.throws or check.boon):
        raise Flaw(Phrase("A check needs dice or a Boon."))
    if check.result is None:
        raise Flaw(Phrase("Only a settled check can be imported."))


def _of_a_message(passage: events.PassageAdded) -> None:
    if not _MESSAGE.fullmatch(passage.message):
        raise Flaw(Phrase("This isn't the id of a message."))


_CHECKS: dict[Any, Callable[[Any], None]] = {Check: _settled, events.PassageAdded: _of_a_message}


def highest_id(value: Any) -> int:
    """The highest `Id` anywhere in a record."""
    if isinstance(value, Struct):
        value = tuple(getattr(value, name) for name in _with_ids(type(value)))
    elif type(value) is dict:
        value = tuple(value.values())
    if type(value) is tuple:
        return max(map(highest_id, value), default=0)
    return value if type(value) is int else 0


@cache
def _with_ids(kind: Any) -> list[str]:
    return [one.name for one in fields(kind) if _has_ids(one.type)]


def _has_ids(hint: Any) -> bool:
    if isinstance(hint, type) and issubclass(hint, Struct):
        return bool(_with_ids(hint))
    parts = get_args(hint)
    return parts[:2] == get_args(Id) or any(map(_has_ids, parts))
