"""Someone who can no longer post in the campaign's channel is away, and nothing waits for them."""

from engine.chaser.characters import votes
from engine.chaser.checks.settling import close_checks
from engine.chaser.model.events import AttendanceChanged
from engine.chaser.model.state import Absence, Campaign
from engine.chaser.model.update import CampaignUpdate
from engine.game import Move
from engine.moves import Undoing, rule
from engine.notices import DAY
from engine.refusal import Stale

# A new GM gets the desk and its secrets, so a short time-out must not be enough to lose the seat.
SEAT_HELD_DAYS = 3


class Gone(Move, frozen=True):
    user: int


class Back(Move, frozen=True):
    user: int


def may_take_gm_seat(state: Campaign, user: int, now: float) -> bool:
    """Whether this person may make themselves the GM, as the seat is empty or its GM has gone."""
    if state.gm in state.gms_here:
        return False
    if state.gms_here:
        return user == state.co_gm
    since = (one.since for one in state.absences if one.user in state.gms)
    return bool(state.seat_of(user)) and all(now >= at + SEAT_HELD_DAYS * DAY for at in since)


def gone(update: CampaignUpdate, move: Gone) -> None:
    update.bot_only()
    state = update.state
    if move.user in state.gone or move.user not in state.everyone:
        raise Stale("That is already the setting.")
    theirs = state.run_by(move.user)
    present = tuple(one.id for one in theirs if one.present)
    others = (one for one in state.absences if one.user in state.everyone)
    update.set(absences=(*others, Absence(move.user, update.ctx.now, present)))
    votes.go_on_without(update, move.user)
    for one in theirs:
        close_checks(update, one.id)
    for key in present:
        _mark(update, key, present=False)


def back(update: CampaignUpdate, move: Back) -> None:
    update.bot_only()
    state = update.state
    if not (absence := next((one for one in state.absences if one.user == move.user), None)):
        raise Stale("That is already the setting.")
    update.set(absences=tuple(one for one in state.absences if one is not absence))
    for one in state.characters.values():
        if one.id in absence.characters and not (one.present or state.sits_out(one)):
            _mark(update, one.id, present=True)


def _mark(update: CampaignUpdate, character: int, *, present: bool) -> None:
    one = update.character(character)
    update.put(one.but(present=present))
    if not one.ally:
        update.announce(AttendanceChanged(one.stored_name, one.player, present))


# An undo stops at these. Otherwise it could reopen a check whose player has gone.
MOVES = [
    rule(Gone, gone, undo=Undoing.STOPS),
    rule(Back, back, undo=Undoing.STOPS),
]
