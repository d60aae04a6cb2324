"""Who is at the table: joining, absence, leaving, allies and the GM's seat."""

from engine.chaser import creation, returning, votes
from engine.chaser.character import Character, Part, Tag
from engine.chaser.draft import Draft, distinct, rule, without
from engine.chaser.events import AttendanceChanged, CharacterMade, GmChanged, Joined, Left
from engine.chaser.sessions import finish_campaign
from engine.chaser.settling import close_checks
from engine.chaser.state import Desk, Stage
from engine.chaser.terms import MAX_ALLIES, MAX_PLAYERS
from engine.game import Move
from engine.refusal import Refusal, Stale
from engine.words import NOBODY

COMFORTABLE = 4  # players; more get a warning


class Join(Move, frozen=True):
    pass


class SetAttendance(Move, frozen=True):
    character: int
    present: bool


class Depart(Move, frozen=True):
    """A player leaves, or the GM removes a player or an ally."""

    character: int


class AddAlly(Move, frozen=True):
    name: str
    tags: tuple[str, ...]
    health: tuple[int, int, int]
    player: int = NOBODY  # a guest; by default whoever adds it runs it


class HandOver(Move, frozen=True):
    """By the GM; by a server admin as a rescue; or by any player, to themself, if it is empty."""

    to: int


class Vanish(Move, frozen=True):
    """Somebody is erasing their data."""


@rule(Join, "joining")
def join(draft: Draft, move: Join) -> None:
    if not returning.come_back(draft):
        take_seat(draft)


def take_seat(draft: Draft) -> Character:
    if draft.by_gm:
        raise Refusal("You are the GM, so you have no character. To play one, add an ally.")
    if draft.state.seat_of(draft.ctx.actor):
        raise Stale("You already have a seat.")
    if len(draft.state.seats) >= MAX_PLAYERS:
        raise Refusal(f"This campaign has {MAX_PLAYERS} players, which is the limit.")
    seat = Character(draft.new_id(), draft.ctx.actor, todo=tuple(Part))
    draft.put(seat)
    late = draft.state.map.stage is Stage.PLAY  # by then nobody is watching the board
    (draft.announce if late else draft.log)(Joined(seat.player, len(draft.state.seats)))
    return seat


@rule(SetAttendance, "a change of attendance")
def set_attendance(draft: Draft, move: SetAttendance) -> None:
    one = draft.own(move.character, "say whether they are here", or_gm=True)
    if one.present == move.present:
        raise Stale(f"{one.called} is already marked as {'here' if one.present else 'away'}.")
    if one.player == draft.state.gm and not one.ally:
        raise Refusal(f"{one.called} sits out while their player is the GM.")
    draft.put(one.but(present=move.present))
    draft.announce(AttendanceChanged(one.called, one.player, move.present))


@rule(Depart, "leaving the table")
def depart(draft: Draft, move: Depart) -> None:
    one = draft.own(move.character, "take them off the table", or_gm=True)
    _remove(draft, one)
    draft.announce(Left(one))
    _end_if_deserted(draft)


@rule(AddAlly, "a new ally")
def add_ally(draft: Draft, move: AddAlly) -> None:
    if move.player not in (NOBODY, draft.ctx.actor):
        draft.gm_only("seat a guest")
    if not draft.by_gm:
        draft.seat()
    if sum(one.ally for one in draft.state.characters.values()) >= MAX_ALLIES:
        raise Refusal(f"This campaign has {MAX_ALLIES} allies, which is the limit.")
    name = creation.unique_name(draft, move.name)
    creation.check_tags(move.tags)
    tags = tuple(Tag(draft.new_id(), draft.ctx.words(text, "A Tag")) for text in move.tags)
    distinct((tag.text for tag in tags), "Tag")
    ally = Character(
        draft.new_id(),
        move.player or draft.ctx.actor,
        ally=True,
        name=name,
        tags=tags,
        belief=0,
        health=creation.rated_health(move.health),
    )
    draft.put(ally)
    draft.announce(CharacterMade(ally))


@rule(HandOver, "a change of GM")
def hand_over(draft: Draft, move: HandOver) -> None:
    state, actor = draft.state, draft.ctx.actor
    vacant = state.gm == NOBODY and move.to == actor and state.seat_of(actor)
    if not (draft.by_gm or draft.ctx.admin or vacant):
        raise Refusal("Only the GM, or someone who manages this server, can hand over that seat.")
    if move.to == NOBODY:
        raise Refusal("Pick someone to be the GM.")
    if move.to == state.gm:
        raise Stale("They are already the GM.")
    if seat := state.seat_of(move.to):
        votes.call_off(draft, seat)
        close_checks(draft, seat.id)
        draft.put(draft.character(seat.id).but(present=False))
    if seat := state.seat_of(state.gm):
        draft.put(draft.character(seat.id).but(present=True))
    for ally in draft.state.characters.values():
        if ally.ally and ally.player == state.gm:
            draft.put(ally.but(player=move.to))
    draft.set(gm=move.to)
    draft.announce(GmChanged(state.gm, move.to, actor))


@rule(Vanish, "leaving the table")
def vanish(draft: Draft, move: Vanish) -> None:
    user = draft.ctx.actor
    for one in draft.state.characters.values():
        if one.player == user:
            _remove(draft, one)
    state = draft.state
    draft.set(
        passed={key: vote for key, vote in state.passed.items() if user not in vote.voters},
        failed={},
    )
    if draft.by_gm:
        draft.set(gm=NOBODY, desk=Desk())
    _end_if_deserted(draft)


def _remove(draft: Draft, one: Character) -> None:
    if not one.ally:
        votes.call_off(draft, one)
    close_checks(draft, one.id)
    draft.drop(one)
    state = draft.state
    pitches = tuple(
        pitch.but(backers=tuple(backer for backer in pitch.backers if backer != one.id))
        for pitch in state.map.pitches
    )
    draft.set(
        map=state.map.but(pitches=pitches),
        desk=state.desk.but(active=without(state.desk.active, one.id)),
    )


def _end_if_deserted(draft: Draft) -> None:
    if draft.state.gm == NOBODY and not draft.state.seats and not draft.state.finished:
        finish_campaign(draft)
