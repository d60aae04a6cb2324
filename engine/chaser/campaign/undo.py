"""Taking moves back. Each step keeps only what it overwrote, and the dice are never rewound."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import astuple

from engine.chaser.model.changes import Change, changes
from engine.chaser.model.state import Campaign, Step
from engine.codec import decode, encode

DEPTH = 10
BUDGET = 6000  # bytes; older steps go first, and the latest always stays

# Undo leaves these alone: ids are never reused, a vote's clock can't run backwards, the desk
# is nobody else's business, and neither a pause nor a limit is a move of the story.
_APART = {
    "serial",
    "votes",
    "failed",
    "voted_before",
    "desk",
    "undo",
    "finished",
    "pause",
    "limits",
    "linked",
}
_FIELDS = [name for name in Campaign.__struct_fields__ if name not in _APART]
_parts = attrgetter(*_FIELDS)
_SHELVES = ("characters", "challenges", "checks", "passed")


def remember(before: Campaign, after: Campaign, step: Step) -> Campaign:
    patch = list(_within((), _FIELDS, _parts(before), _parts(after)))
    if not patch and not step.posts:
        return after
    steps = (*after.undo, step.but(patch=Raw(encode(patch))))[-DEPTH:]
    while len(steps) > 1 and len(encode(steps)) > BUDGET:
        steps = steps[1:]
    return after.but(undo=steps)


def passed_over(state: Campaign, code: str) -> Campaign:
    """Note a move that left no step, so that an undo can say that it stays."""
    if not state.undo or state.undo[-1].later == code:
        return state
    return state.but(undo=(*state.undo[:-1], state.undo[-1].but(later=code)))


def rewound(state: Campaign) -> Campaign:
    """The campaign without its last step."""
    document = decode(encode(state.but(undo=state.undo[:-1])))
    for (*parents, last), value in decode(bytes(state.undo[-1].patch)):
        place = document
        for name in parents:
            place = place.setdefault(name, {})
        if value is None:
            place.pop(last, None)
        else:
            place[last] = value
    earlier: Campaign = decode(encode(document), Campaign)
    # What came back was added last, and ids are the order of things.
    return earlier.but(**{name: dict(sorted(getattr(earlier, name).items())) for name in _SHELVES})


def differences(before: Campaign, after: Campaign) -> tuple[Change, ...]:
    """What undoing the last step changes, less the Challenges of any other private thread."""
    told_in = before.undo[-1].spot
    known = {k: c for k, c in before.challenges.items() if not c.spot.private or c.spot == told_in}
    return tuple(
        change
        for old, new in (
            (before.characters, after.characters),
            (known, after.challenges),
        )
        for key in old
        if key in new
        for change in changes(old[key], new[key])
    )


def _within(
    path: tuple[str, ...], names: Iterable[object], olds: Iterable[Any], news: Iterable[Any]
) -> Iterator[tuple[Any, Any]]:
    for name, old, new in zip(names, olds, news, strict=True):
        if old is not new and old != new:
            yield from _overwritten((*path, str(name)), old, new)


def _overwritten(path: tuple[str, ...], old: Any, new: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(old, dict):
        keys = old | new
        yield from _within(path, keys, map(old.get, keys), map(new.get, keys))
    # No deeper than a character's own fields: below them, a default may be left out of the JSON.
    elif isinstance(old, Struct) and new is not None and len(path) <= 1 + (path[0] in _SHELVES):
        yield from _within(path, old.__struct_fields__, astuple(old), astuple(new))
    else:
        yield path, old
