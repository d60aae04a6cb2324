"""A limit on every text and count of a campaign from a file, and so on fields added later too.

Each of the game's types gets a twin with those limits, for msgspec to check as it decodes. In
Python, looking at each value of a long campaign would take seconds.
"""

import re
from collections.abc import Callable
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from msgspec import Meta, Struct, defstruct
from msgspec.structs import fields

from engine.chaser.characters.wealth import DEAREST
from engine.chaser.model import events
from engine.chaser.model.character import Character
from engine.chaser.model.state import (
    Check,
    Desk,
    DreamMap,
    Known,
    Milestone,
    Pitch,
    Prep,
    Session,
    Sight,
    Thanks,
    Throw,
)
from engine.chaser.model.terms import Count, Id
from engine.export import Flaw
from engine.language import Phrase
from engine.words import ENTRY, LINE, NAME, Words, is_tidy

# More than any campaign counts to, yet short enough for several to fit in a button's id.
HIGHEST = 9_999_999

_MESSAGE = re.compile("[1-9][0-9]{0,18}")
_MONEY = {"cents", "tally"}
# Any other text is as short as a name.
_LONGER = {
    (Desk, "notes"): ENTRY,
    (events.EpilogueWritten, "text"): ENTRY,
    (events.PassageAdded, "text"): ENTRY,
    (events.RecapWritten, "text"): ENTRY,
    (events.SceneBegan, "description"): ENTRY,
    (events.SceneDescribed, "description"): ENTRY,
    (Session, "recap"): ENTRY,
    **dict.fromkeys(
        [
            *((Prep, name) for name in Prep.__struct_fields__),
            (Character, "about"),
            (Check, "action"),
            (DreamMap, "dream"),
            (Known, "note"),
            (Milestone, "text"),
            (Pitch, "text"),
            (Sight, "approach"),
            (Sight, "obstacle"),
            (Thanks, "moment"),
            (Throw, "how"),
            (events.CampaignEnded, "dream"),
            (events.CheckCalled, "action"),
            (events.DreamAchieved, "dream"),
            (events.DreamChosen, "dream"),
            (events.MilestoneAccomplished, "ahead"),
            (events.MilestoneAccomplished, "text"),
            (events.SceneBegan, "title"),
            (events.SceneDescribed, "title"),
        ],
        LINE,
    ),
}


@cache
def bounded(hint: Any, highest: int = HIGHEST, longest: int = NAME) -> Any:
    """The twin of a type. It has the same fields and tag, but no methods, and None for defaults."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint is Words:
        return _words(longest)
    if hint is str:
        return Annotated[str, Meta(max_length=LINE)]
    if hint in (int, Id, Count):
        return Annotated[int, Meta(ge=-highest if hint is int else 0, le=highest)]
    if origin is Annotated:
        inner = parts[0] if parts[0] in (int, str) else bounded(parts[0], highest, longest)
        return Annotated[inner, *parts[1:]]
    if origin is not None:
        twins = tuple(bounded(part, highest, longest) for part in parts)
        return reduce(or_, twins) if origin in (Union, UnionType) else origin[twins]
    return _record(hint) if isinstance(hint, type) and issubclass(hint, Struct) else hint


@cache
def _record(kind: Any) -> Any:
    twins: list[Any] = []
    for one in fields(kind):
        highest = DEAREST if one.name in _MONEY else HIGHEST
        hint = bounded(one.type, highest, _LONGER.get((kind, one.name), NAME))
        twins.append((one.name, hint) if one.required else (one.name, hint, None))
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
    """In a record, however deep."""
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
    return hint == Id or any(map(_has_ids, get_args(hint)))
