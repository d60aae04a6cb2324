"""Closing one session and opening the next, which a move of any topic may do."""

from engine.chaser.model.character import Character, Deeds
from engine.chaser.model.events import SessionBegan, SessionEnded
from engine.chaser.model.session import BeliefChange, Phase, Session
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import MAX_RATING
from engine.chaser.model.update import CampaignUpdate, Pinging
from engine.game import View
from engine.refusal import Refusal
from engine.words import Words


class SessionView(Pinging, frozen=True):
    """The end of a session as it goes, and then its recap."""

    session: Session  # while Belief is open, with the changes on offer
    waiting: tuple[int, ...]
    accomplished: tuple[Words, ...]
    next_milestone: Words
    players: tuple[int, ...] = ()  # who is here


class RecapView(View, frozen=True):
    """Opens a session with the one before it."""

    last: SessionView


def session_key(number: int) -> str:
    return f"session:{number}"


def session_view(state: Campaign) -> SessionView:
    session, road = state.session, state.map.milestones
    if session.phase is Phase.BELIEF:
        session = session.but(belief=belief_changes(state))
    return SessionView(
        session,
        waiting(state),
        tuple(one.text for one in road if one.id in session.milestones),
        state.map.ahead,
        tuple(seat.player for seat in state.present),
    )


def belief_changes(state: Campaign) -> tuple[BeliefChange, ...]:
    dream = state.session.dream_achieved
    present = {seat.id for seat in state.sharing}
    return tuple(
        _belief_change(one, dream)
        for one in state.whole_cast.values()
        if one.ready and not one.ally and (one.id in present or dream or one.deeds != Deeds())
    )


def waiting(state: Campaign) -> tuple[int, ...]:
    if state.session.phase is Phase.BELIEF:
        return state.gms_here
    if state.session.phase is not Phase.GRATITUDE:
        return ()
    thanked = {thanks.giver for thanks in state.session.thanks}
    return tuple(user for user in state.here if user not in thanked)


def be_in_session(update: CampaignUpdate) -> None:
    """Play after a session has closed opens the next."""
    phase = update.state.session.phase
    if phase is Phase.BELIEF:
        raise Refusal("The session is ending. The GM can confirm Belief, or keep playing.")
    if phase is Phase.GRATITUDE:
        finish_session(update)
    if phase is not Phase.PLAYING:
        start_session(update)


def _belief_change(seat: Character, dream: bool) -> BeliefChange:
    deeds = seat.deeds
    gain = max(deeds.lived_up * 1, deeds.milestone * 2, dream * 5)
    loss = max(deeds.sank * 1, deeds.defeated * 2)
    after = max(0, min(MAX_RATING, seat.belief + gain - loss))
    return BeliefChange(seat.id, seat.stored_name, deeds, gain, loss, seat.belief, after)


def finish_session(update: CampaignUpdate) -> None:
    update.set(session=update.state.session.but(phase=Phase.OVER))
    update.log(SessionEnded(update.state.session))
    update.post(session_key(update.state.session.number), session_view(update.state))


def start_session(update: CampaignUpdate) -> None:
    recap, number = RecapView(session_view(update.state)), update.state.session.number + 1
    update.set(session=Session(number), desk=update.state.desk.but(active={}))
    update.log(SessionBegan(number))
    update.answer = f"recap:{update.step}"
    update.post(update.answer, recap)
