"""A campaign as a file."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.chance import Draw, Seed
from engine.chaser.chronicle.readers import as_read_by
from engine.chaser.model.desk import Desk
from engine.chaser.model.events import (
    CheckCalled,
    CheckSettled,
    Events,
    Left,
    RolledInPrivate,
    VisionRolled,
)
from engine.chaser.model.marks import CARRIED, RECORDED, only
from engine.chaser.model.state import Campaign
from engine.chaser.places.sight import private_threads
from engine.chaser.rules import RULES, view
from engine.export import DiceRecord, Export, Moment
from engine.refusal import Refusal
from engine.words import NOBODY

CampaignExport = Export[Campaign, Events]


ANYONE = -1  # This viewer stands for everyone who has no GM's desk.


def reader_of(state: Campaign, user: int, *, in_its_channel: bool, for_all: bool) -> int:
    """Whose copy this person gets. Only a GM's has secrets, even while it is not their turn."""
    if not in_its_channel and user not in state.everyone:
        raise Refusal("Only its table, or someone in its channel, can read or export a campaign.")
    has_desk = user in (*state.gms, *(one.owner for one in state.stored_desks))
    return user if has_desk and not for_all else ANYONE


def export(
    state: Campaign,
    viewer: int,
    history: Iterable[Moment[Events]],
    seed: Seed,
    draws: Iterable[Draw],
    at: int = 0,
) -> CampaignExport:
    """All that `viewer` may know in the channel `at`, less open checks and votes."""
    table = only(view(state, viewer, at).table, CARRIED, RECORDED)
    put_away = (one.desk for one in state.stored_desks if one.owner == viewer)
    desk = state.desk if viewer in state.gms else next(put_away, Desk())
    moments = list(history)
    known = as_read_by(state, viewer, [one.event for one in moments], at)
    read = (
        (one, event or (_dice_of(one.event) if state.finished else None))
        for one, event in zip(moments, known, strict=True)
    )
    file = Export(
        game=RULES.kind,
        game_version=RULES.version,
        table=table.but(desk=desk.but(active={})),
        history=tuple(Moment(event.dated or one.at, event) for one, event in read if event),
        dice=DiceRecord.of(seed, draws, finished=state.finished),
    )
    has_secrets = private_threads(state) or any(one.event.thread for one in moments)
    if has_secrets and not state.reads_secrets(viewer):
        return _without_private_rollers(file)
    return file


def _without_private_rollers(file: CampaignExport) -> CampaignExport:
    """Name who made a roll only if the file tells of that roll. Every die still verifies.

    A character's count of checks goes too, since it includes those made in private.
    """
    told = {roll for one in file.history if one.event.dated is None for roll in _rolls(one.event)}
    draws = tuple(
        draw if draw.counter in told else replace(draw, by=NOBODY) for draw in file.dice.draws
    )
    characters = {key: one.but(checks=0) for key, one in file.table.characters.items()}
    return replace(
        file,
        table=file.table.but(characters=characters),
        history=tuple(Moment(one.at, _uncounted(one.event)) for one in file.history),
        dice=replace(file.dice, draws=draws),
    )


def _uncounted(event: Events) -> Events:
    match event:
        case CheckCalled():
            return replace(event, checks=0)
        case Left():
            return replace(event, character=event.character.but(checks=0))
    return event


def _rolls(event: Events) -> tuple[int, ...]:
    """The counters of the bot's dice in an event."""
    match event:
        case CheckSettled():
            return tuple(one.roll for one in event.check.throws if one.roll is not None)
        case VisionRolled():
            return tuple(one.roll for one in event.vision.sights if one.roll is not None)
    return ()


def _dice_of(hidden: Events) -> RolledInPrivate | None:
    """An ended campaign's file lists every roll, and must say where each one went."""
    if not (isinstance(hidden, CheckSettled) and hidden.thread):
        return None
    return RolledInPrivate(_rolls(hidden), step=hidden.step, dated=hidden.dated)
