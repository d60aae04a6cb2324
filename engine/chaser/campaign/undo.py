"""Taking moves back. Each step keeps only what it overwrote, and the dice are never rewound."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import astuple

from engine.chaser.model.changes import SheetChange, changes
from engine.chaser.model.desk import MAX_DRAFTS
from engine.chaser.model.marks import NOT_UNDONE, marked
from engine.chaser.model.state import Campaign, UndoStep
from engine.codec import decode, encode
from engine.game import View
from engine.words import Words

DEPTH = 10
BUDGET = 6000  # Bytes for all steps, not counting scenes' texts. The latest step always stays.

_FIELDS = [name for name in Campaign.__struct_fields__ if name not in marked(Campaign, NOT_UNDONE)]
_parts = attrgetter(*_FIELDS)
_SHELVES = ("characters", "challenges", "checks", "passed", "unclaimed", "epilogues")


class TakenBack(View, frozen=True):
    """Stands in for a message whose move was undone."""

    move: str  # the code of its kind


def remember(before: Campaign, after: Campaign, step: UndoStep) -> Campaign:
    """`after` with this step added, unless the move changed nothing that an undo restores."""
    patch = list(_within((), _FIELDS, _parts(before), _parts(after)))
    if not patch and not step.posts:
        return after
    steps = (*after.undo, step.but(patch=Raw(encode(patch))))[-DEPTH:]
    while len(steps) > 1 and len(encode([one.but(scene=None) for one in steps])) > BUDGET:
        steps = steps[1:]
    return after.but(undo=steps)


def passed_over(state: Campaign, code: str) -> Campaign:
    """Note a move that left no step, so that an undo can say that it stays."""
    if not state.undo or state.undo[-1].later == code:
        return state
    return state.but(undo=(*state.undo[:-1], state.undo[-1].but(later=code)))


def with_scene_text(state: Campaign, number: int, title: Words, description: Words) -> Campaign:
    """Keep a scene's new text with its step, if it can still be taken back."""
    steps = (
        step.but(scene=step.scene.but(title=title, description=description))
        if step.scene and step.scene.number == number
        else step
        for step in state.undo
    )
    return state.but(undo=tuple(steps))


def rewound(state: Campaign) -> Campaign:
    """The campaign without its last step. What the GM wrote for a scene goes to the desk."""
    if (scene := state.undo[-1].scene) and (scene.title or scene.description):
        state = state.but(desk=state.desk.but(drafts=(*state.desk.drafts, scene)[-MAX_DRAFTS:]))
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
    # A restored thing was put at the end of its dict, but things are shown in the order of ids.
    return earlier.but(**{name: dict(sorted(getattr(earlier, name).items())) for name in _SHELVES})


def differences(before: Campaign, after: Campaign) -> tuple[SheetChange, ...]:
    """What undoing the last step changes, less the Challenges of any other private thread."""
    told_in = before.undo[-1].spot
    known = {k: c for k, c in before.challenges.items() if not c.spot.private or c.spot == told_in}
    return tuple(
        change
        for old, new in (
            (before.whole_cast, after.whole_cast),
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
    # Go no deeper than a character's own fields. Below them, the JSON may leave out a default.
    elif isinstance(old, Struct) and new is not None and len(path) <= 1 + (path[0] in _SHELVES):
        yield from _within(path, old.__struct_fields__, astuple(old), astuple(new))
    else:
        yield path, old
