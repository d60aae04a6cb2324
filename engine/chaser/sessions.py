"""The end of a session (Belief, Gratitude, the recap), the Dream achieved, and the very end."""

from enum import StrEnum

from engine.chaser import votes
from engine.chaser.character import Character, Deeds
from engine.chaser.draft import Draft, rule
from engine.chaser.events import (
    CampaignEnded,
    DreamAchieved,
    EpilogueWritten,
    SessionBegan,
    SessionEnded,
)
from engine.chaser.settling import close_checks
from engine.chaser.state import BeliefChange, Campaign, Phase, Session, Thanks
from engine.chaser.terms import BLANK, MAX_RATING, MAX_THANKS
from engine.chaser.tracker import tracker_key, tracker_view
from engine.game import Move, View
from engine.refusal import Refusal, Stale
from engine.words import ENTRY, LINE, Words


class Deed(StrEnum):
    LIVED_UP = "lived_up"
    MILESTONE = "milestone"
    SANK = "sank"
    DEFEATED = "defeated"


LOGGED = (Deed.MILESTONE, Deed.DEFEATED)  # the bot marks these, and only the GM may change them


class EndSession(Move, frozen=True):
    session: int


class KeepPlaying(Move, frozen=True):
    session: int


class MarkDeed(Move, frozen=True):
    session: int
    character: int
    deed: Deed
    done: bool


class ConfirmBelief(Move, frozen=True):
    session: int


class Thank(Move, frozen=True):
    session: int
    receiver: int  # a user
    moment: str = ""


class CloseSession(Move, frozen=True):
    """The GM ends Gratitude without waiting for everyone."""

    session: int


class BeginSession(Move, frozen=True):
    session: int  # the new one


class AchieveDream(Move, frozen=True):
    pass


class WriteEpilogue(Move, frozen=True):
    text: str


class EndCampaign(Move, frozen=True):
    pass


class SessionView(View, frozen=True):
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
    return tuple(
        _belief_change(seat, dream)
        for seat in state.seats
        if seat.ready and (seat.present or dream or seat.deeds != Deeds())
    )


def circle(state: Campaign) -> tuple[int, ...]:
    """Everyone who takes part in Gratitude."""
    here = (one.player for one in state.characters.values() if one.present)
    return tuple(user for user in dict.fromkeys((*here, state.gm)) if user)


def waiting(state: Campaign) -> tuple[int, ...]:
    if state.session.phase is Phase.BELIEF:
        return (state.gm,) if state.gm else ()
    if state.session.phase is not Phase.GRATITUDE:
        return ()
    thanked = {thanks.giver for thanks in state.session.thanks}
    return tuple(user for user in circle(state) if user not in thanked)


def thankable(state: Campaign, user: int) -> tuple[int, ...]:
    """Anyone else; but not the person just thanked, if there is a choice."""
    others = tuple(other for other in circle(state) if other != user)
    last = [thanks.receiver for thanks in state.session.thanks[-1:]]
    return tuple(other for other in others if other not in last) or others


def refuse_unless_thanking(state: Campaign, number: int, giver: int) -> None:
    _during(state, number, Phase.GRATITUDE, "That session's Gratitude isn't open.")
    if giver not in circle(state):
        raise Refusal("Gratitude is for those who played this session.")
    if giver not in waiting(state):
        raise Stale("You have already thanked someone.")
    if not thankable(state, giver):
        raise Refusal("Nobody else is here to thank. The GM can close the session.")


def refuse_unless_marking(state: Campaign, number: int) -> None:
    _during(state, number, Phase.BELIEF, "That session's Belief isn't open.")


def refuse_unless_achieved(state: Campaign) -> None:
    if not state.map.achieved:
        raise Refusal("Epilogues come once the Dream is achieved.")


def be_in_session(draft: Draft) -> None:
    """Play after a session has closed opens the next."""
    phase = draft.state.session.phase
    if phase is Phase.BELIEF:
        raise Refusal("The session is ending. The GM can confirm Belief, or keep playing.")
    if phase is Phase.GRATITUDE:
        _close(draft)
    if phase is not Phase.PLAYING:
        _begin(draft)


@rule(EndSession, "the end of the session")
def end_session(draft: Draft, move: EndSession) -> None:
    draft.gm_only("end the session")
    _during(draft.state, move.session, Phase.PLAYING, "That session has already been ended.")
    close_checks(draft)
    _change(draft, phase=Phase.BELIEF)
    draft.answer = session_key(move.session)


@rule(KeepPlaying, "going back to play")
def keep_playing(draft: Draft, move: KeepPlaying) -> None:
    draft.gm_only("go back to play")
    refuse_unless_marking(draft.state, move.session)
    _change(draft, phase=Phase.PLAYING)
    draft.post(session_key(move.session), session_view(draft.state))


@rule(MarkDeed, "a change to the session's Belief")
def mark_deed(draft: Draft, move: MarkDeed) -> None:
    refuse_unless_marking(draft.state, move.session)
    seat = draft.own(move.character, "say that of them", or_gm=True)
    if seat.ally:
        raise Refusal("An ally has no Belief.")
    if move.deed in LOGGED:
        draft.gm_only("change what the log says")
    draft.put(seat.but(deeds=seat.deeds.but(**{move.deed.value: move.done})))


@rule(ConfirmBelief, "the session's Belief")
def confirm_belief(draft: Draft, move: ConfirmBelief) -> None:
    draft.gm_only("confirm Belief")
    refuse_unless_marking(draft.state, move.session)
    paid = belief_changes(draft.state)
    after = {change.character: change.after for change in paid}
    for one in draft.state.characters.values():
        belief = after.get(one.id, one.belief)
        draft.put(one.but(belief=belief, deeds=Deeds(), stretched=0, tally=0, narrating=None))
    draft.set(passed={})
    _change(draft, phase=Phase.GRATITUDE, belief=paid)
    if len(circle(draft.state)) < 2:
        _close(draft)


@rule(Thank, "a thank-you")
def thank(draft: Draft, move: Thank) -> None:
    state, giver = draft.state, draft.ctx.actor
    refuse_unless_thanking(state, move.session, giver)
    if move.receiver == giver or move.receiver not in circle(state):
        raise Refusal("Thank someone else who played this session.")
    if move.receiver not in thankable(state, giver):
        raise Refusal("They were just thanked. Pick someone else, or wait for the next thank-you.")
    moment = draft.ctx.words(move.moment, "The moment", LINE, optional=True)
    thanks = (*state.session.thanks, Thanks(giver, move.receiver, moment))
    _change(draft, thanks=thanks)
    if not waiting(draft.state) or len(thanks) == MAX_THANKS:
        _close(draft)


@rule(CloseSession, "closing the session")
def close_session(draft: Draft, move: CloseSession) -> None:
    draft.gm_only("close the session")
    _during(draft.state, move.session, Phase.GRATITUDE, "That session's Gratitude isn't open.")
    _close(draft)


@rule(BeginSession, "the start of a session")
def begin_session(draft: Draft, move: BeginSession) -> None:
    draft.gm_only("begin a session")
    _during(draft.state, move.session - 1, Phase.OVER, "A session is already under way.")
    _begin(draft)


@rule(AchieveDream, "achieving the Dream")
def achieve_dream(draft: Draft, move: AchieveDream) -> None:
    draft.gm_only("say that the Dream is achieved")
    if draft.state.map.achieved:
        raise Stale("The Dream has already been achieved.")
    be_in_session(draft)
    draft.set(map=draft.state.map.but(achieved=True))
    _change(draft, dream_achieved=True)
    draft.announce(DreamAchieved(draft.state.map.dream))


@rule(WriteEpilogue, "an epilogue")
def write_epilogue(draft: Draft, move: WriteEpilogue) -> None:
    name = BLANK if draft.by_gm else draft.seat().called
    refuse_unless_achieved(draft.state)
    text = draft.ctx.words(move.text, "An epilogue", ENTRY)
    draft.announce(EpilogueWritten(draft.ctx.actor, name, text))


@rule(EndCampaign, "the end of the campaign")
def end_campaign(draft: Draft, move: EndCampaign) -> None:
    if not draft.ctx.admin:
        draft.gm_only("end the campaign")
    finish_campaign(draft)


def finish_campaign(draft: Draft) -> None:
    close_checks(draft)
    votes.call_off(draft)
    state, seed = draft.state, draft.ctx.chance.seed
    for challenge in state.challenges.values():
        draft.post(tracker_key(challenge.id), tracker_view(state, challenge, over=True))
    draft.set(finished=True, challenges={}, passed={}, failed={})
    draft.announce(CampaignEnded(state.map.dream, state.map.achieved, seed.secret, seed.mix))


def _belief_change(seat: Character, dream: bool) -> BeliefChange:
    deeds = seat.deeds
    gain = max(deeds.lived_up * 1, deeds.milestone * 2, dream * 5)
    loss = max(deeds.sank * 1, deeds.defeated * 2)
    after = max(0, min(MAX_RATING, seat.belief + gain - loss))
    return BeliefChange(seat.id, seat.called, deeds, gain, loss, seat.belief, after)


def _during(state: Campaign, number: int, phase: Phase, otherwise: str) -> None:
    if (state.session.number, state.session.phase) != (number, phase):
        raise Stale(otherwise)


def _change(draft: Draft, **fields: object) -> None:
    draft.set(session=draft.state.session.but(**fields))


def _close(draft: Draft) -> None:
    _change(draft, phase=Phase.OVER)
    draft.log(SessionEnded(draft.state.session))
    draft.post(session_key(draft.state.session.number), session_view(draft.state))


def _begin(draft: Draft) -> None:
    recap, number = RecapView(session_view(draft.state)), draft.state.session.number + 1
    draft.set(session=Session(number), desk=draft.state.desk.but(active={}))
    draft.log(SessionBegan(number))
    draft.answer = f"recap:{draft.step}"
    draft.post(draft.answer, recap)
