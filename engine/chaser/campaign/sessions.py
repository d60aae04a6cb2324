"""The end of a session (Belief, Gratitude, the recap), the Dream achieved, and the very end."""

from enum import StrEnum

from engine.chaser.challenges.tracker import tracker_key, tracker_view
from engine.chaser.characters import votes
from engine.chaser.checks.settling import close_checks
from engine.chaser.model.character import Deeds
from engine.chaser.model.events import CampaignEnded, DreamAchieved
from engine.chaser.model.session import Phase, Thanks
from engine.chaser.model.session_flow import (
    be_in_session,
    belief_changes,
    finish_session,
    session_key,
    session_view,
    start_session,
    waiting,
)
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import MAX_PEOPLE
from engine.chaser.model.update import CampaignUpdate
from engine.game import Move
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.words import LINE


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


class EndCampaign(Move, frozen=True):
    pass


def thankable(state: Campaign, user: int) -> tuple[int, ...]:
    """Anyone else; but not the person just thanked, if there is a choice."""
    others = tuple(other for other in state.here if other != user)
    last = [thanks.receiver for thanks in state.session.thanks[-1:]]
    return tuple(other for other in others if other not in last) or others


def refuse_unless_thanking(state: Campaign, number: int, giver: int) -> None:
    _during(state, number, Phase.GRATITUDE, Phrase("That session's Gratitude isn't open."))
    if giver not in state.here:
        raise Refusal("Gratitude is for those who played this session.")
    if giver not in waiting(state):
        raise Stale("You have already thanked someone.")
    if not thankable(state, giver):
        raise Refusal("Nobody else is here to thank. The GM can close the session.")


def refuse_unless_marking(state: Campaign, number: int) -> None:
    _during(state, number, Phase.BELIEF, Phrase("That session's Belief isn't open."))


def end_session(update: CampaignUpdate, move: EndSession) -> None:
    update.gm_only(Phrase("Only the GM can end the session."))
    _during(
        update.state, move.session, Phase.PLAYING, Phrase("That session has already been ended.")
    )
    close_checks(update)
    _change(update, phase=Phase.BELIEF)
    update.answer = session_key(move.session)


def keep_playing(update: CampaignUpdate, move: KeepPlaying) -> None:
    update.gm_only(Phrase("Only the GM can go back to play."))
    refuse_unless_marking(update.state, move.session)
    _change(update, phase=Phase.PLAYING)
    update.post(session_key(move.session), session_view(update.state))


def mark_deed(update: CampaignUpdate, move: MarkDeed) -> None:
    refuse_unless_marking(update.state, move.session)
    if update.by_gm and move.character in update.state.unclaimed:
        seat = update.state.unclaimed[move.character]
    else:
        otherwise = Phrase("Only {name}'s player or the GM can say that of them.")
        seat = update.own(move.character, otherwise, or_gm=True)
    if seat.ally:
        raise Refusal("An ally has no Belief.")
    if move.deed in LOGGED:
        update.gm_only(Phrase("Only the GM can change what the log says."))
    update.put(seat.but(deeds=seat.deeds.but(**{move.deed.value: move.done})))


def confirm_belief(update: CampaignUpdate, move: ConfirmBelief) -> None:
    update.gm_only(Phrase("Only the GM can confirm Belief."))
    refuse_unless_marking(update.state, move.session)
    paid = belief_changes(update.state)
    after = {change.character: change.after for change in paid}
    for one in update.state.whole_cast.values():
        belief = after.get(one.id, one.belief)
        update.put(one.but(belief=belief, deeds=Deeds(), stretched=0, tally=0, narrating=None))
    update.set(passed={})
    _change(update, phase=Phase.GRATITUDE, belief=paid)
    if len(update.state.here) < 2:
        finish_session(update)


def thank(update: CampaignUpdate, move: Thank) -> None:
    state, giver = update.state, update.ctx.actor
    refuse_unless_thanking(state, move.session, giver)
    if move.receiver == giver or move.receiver not in state.here:
        raise Refusal("Thank someone else who played this session.")
    if move.receiver not in thankable(state, giver):
        raise Refusal("They were just thanked. Pick someone else, or wait for the next thank-you.")
    moment = update.ctx.words(move.moment, Phrase("The moment"), LINE, optional=True)
    thanks = (*state.session.thanks, Thanks(giver, move.receiver, moment))
    _change(update, thanks=thanks)
    if not waiting(update.state) or len(thanks) == MAX_PEOPLE:
        finish_session(update)


def close_session(update: CampaignUpdate, move: CloseSession) -> None:
    update.gm_only(Phrase("Only the GM can close the session."))
    _during(
        update.state, move.session, Phase.GRATITUDE, Phrase("That session's Gratitude isn't open.")
    )
    finish_session(update)


def begin_session(update: CampaignUpdate, move: BeginSession) -> None:
    update.gm_only(Phrase("Only the GM can begin a session."))
    _during(update.state, move.session - 1, Phase.OVER, Phrase("A session is already under way."))
    start_session(update)


def achieve_dream(update: CampaignUpdate, move: AchieveDream) -> None:
    update.gm_only(Phrase("Only the GM can say that the Dream is achieved."))
    if update.state.map.achieved:
        raise Stale("The Dream has already been achieved.")
    if not update.state.map.dream:
        raise Refusal("The Dream isn't written yet. Write it under /chaser map first.")
    be_in_session(update)
    update.set(map=update.state.map.but(achieved=True))
    _change(update, dream_achieved=True)
    update.announce(DreamAchieved(update.state.map.dream))


def end_campaign(update: CampaignUpdate, move: EndCampaign) -> None:
    if not (update.ctx.admin or update.ctx.by_bot):
        update.gm_only(Phrase("Only the GM can end the campaign."))
    finish_campaign(update, update.ctx.actor)


def finish_campaign(update: CampaignUpdate, by: int) -> None:
    close_checks(update)
    votes.call_off(update)
    state, seed = update.state, update.ctx.chance.seed
    for challenge in state.challenges.values():
        update.post(tracker_key(challenge.id), tracker_view(state, challenge, over=True))
    update.set(finished=True, challenges={}, passed={}, failed={}, pause=None, kept_out=())
    update.announce(CampaignEnded(state.map.dream, state.map.achieved, seed.secret, seed.mix, by))


def _during(state: Campaign, number: int, phase: Phase, otherwise: Phrase) -> None:
    if (state.session.number, state.session.phase) != (number, phase):
        raise Stale(otherwise)


def _change(update: CampaignUpdate, **fields: object) -> None:
    update.set(session=update.state.session.but(**fields))


MOVES = [
    rule(EndSession, end_session, Phrase("the end of the session")),
    rule(KeepPlaying, keep_playing, Phrase("going back to play")),
    rule(MarkDeed, mark_deed, Phrase("a change to the session's Belief")),
    rule(ConfirmBelief, confirm_belief, Phrase("the session's Belief")),
    rule(Thank, thank, Phrase("a thank-you")),
    rule(CloseSession, close_session, Phrase("closing the session")),
    rule(BeginSession, begin_session, Phrase("the start of a session")),
    rule(AchieveDream, achieve_dream, Phrase("achieving the Dream")),
    rule(EndCampaign, end_campaign, Phrase("the end of the campaign")),
]
