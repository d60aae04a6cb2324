"""A campaign as a file."""

from collections.abc import Iterable

from engine.chance import Draw, Seed
from engine.chaser.chronicle.readers import as_read_by
from engine.chaser.model.events import CheckSettled, Events, RolledInPrivate
from engine.chaser.model.marks import CARRIED, RECORDED, only
from engine.chaser.model.state import Campaign
from engine.chaser.rules import RULES, view
from engine.export import DiceRecord, Export, Moment
from engine.refusal import Refusal

CampaignExport = Export[Campaign, Events]


_ANYONE = -1  # a viewer who is no GM


def reader_of(state: Campaign, user: int, *, in_its_channel: bool, for_all: bool) -> int:
    """Whose copy this person gets. Only the GM's has secrets."""
    if not in_its_channel and user not in state.everyone:
        raise Refusal("Only its table, or someone in its channel, can read or export a campaign.")
    return user if user in state.gms and not for_all else _ANYONE


def export(
    state: Campaign,
    viewer: int,
    history: Iterable[Moment[Events]],
    seed: Seed,
    draws: Iterable[Draw],
    at: int = 0,
) -> CampaignExport:
    """All that `viewer` may know in the channel `at`, less open checks and votes."""
    table = view(state, viewer, at).table
    pitches = tuple(pitch.but(backers=()) for pitch in state.map.pitches)
    moments = list(history)
    known = as_read_by(state, viewer, [one.event for one in moments], at)
    read = [
        (one, event or (_dice_of(one.event) if state.finished else None))
        for one, event in zip(moments, known, strict=True)
    ]
    return Export(
        game=RULES.kind,
        game_version=RULES.version,
        table=only(table, CARRIED, RECORDED).but(
            map=table.map.but(pitches=pitches), desk=table.desk.but(active={})
        ),
        history=tuple(Moment(event.dated or one.at, event) for one, event in read if event),
        dice=DiceRecord.of(seed, draws, finished=state.finished),
    )


def _dice_of(hidden: Events) -> RolledInPrivate | None:
    """An ended campaign's file lists every roll, and must say where each one went."""
    if not (isinstance(hidden, CheckSettled) and hidden.thread):
        return None
    rolls = tuple(throw.roll for throw in hidden.check.throws if throw.roll is not None)
    return RolledInPrivate(rolls, step=hidden.step, dated=hidden.dated)
