"""The one message that follows a Challenge."""

from collections.abc import Iterator

from engine.chaser.checks.check_view import open_checks
from engine.chaser.checks.who import facing, round_of
from engine.chaser.model.action import Challenge
from engine.chaser.model.events import ChallengeEnded
from engine.chaser.model.session import Phase
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import Record, Tracks
from engine.chaser.model.update import CampaignUpdate
from engine.chaser.model.wanted import Awaited, Wanted
from engine.game import View, Wait
from engine.words import Words


class Contender(Record, frozen=True):
    id: int
    name: Words
    health: Tracks
    left: Tracks
    acted: bool  # or is unable to
    out: bool


class TrackerView(View, frozen=True):
    challenge: Challenge
    contenders: tuple[Contender, ...]
    over: bool = False
    defeated: bool = False
    paused: bool = False
    ending: bool = False

    @property
    def no_rolls(self) -> bool:
        return self.paused or self.ending


def tracker_key(challenge: int) -> str:
    return f"challenge:{challenge}"


def tracker_view(
    state: Campaign, challenge: Challenge, *, over: bool = False, defeated: bool = False
) -> TrackerView:
    number, due = round_of(state, challenge)
    rows = tuple(
        Contender(
            one.id,
            one.stored_name,
            one.health,
            one.left,
            one not in due,
            one.id in challenge.out,
        )
        for one in facing(state, challenge)
    )
    paused = state.pause is not None
    return TrackerView(challenge.but(round=number), rows, over, defeated, paused, state.ending)


def close_trackers(update: CampaignUpdate) -> None:
    """Post the final state of each Challenge that this move ended."""
    for event in update.events:
        if isinstance(event, ChallengeEnded):
            last = tracker_view(update.state, event.challenge, over=True, defeated=event.defeated)
            update.post(tracker_key(event.challenge.id), last)


def waits(state: Campaign) -> Iterator[Wait]:
    """Whoever has yet to act in the round. Someone who is in a check is waited for there."""
    if state.session.phase is not Phase.PLAYING:
        return
    busy = {*state.calls, *(check.character for check in open_checks(state) if check.challenge)}
    for challenge in state.challenges.values():
        number, due = round_of(state, challenge)
        for one in due:
            if one.id not in busy:
                what = Wanted(Awaited.ACT, challenge.id, number, one.id, one.name, challenge.name)
                yield Wait(one.player, what, thread=challenge.spot.id)
