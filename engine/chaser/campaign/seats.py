"""Who is at the table: joining, absence, leaving, allies and the GM's seat."""

from engine.chaser.campaign.absence import may_take_gm_seat
from engine.chaser.campaign.scenes import NewScene, new_scene
from engine.chaser.campaign.sessions import finish_campaign
from engine.chaser.characters import admission, creation, returning, votes
from engine.chaser.characters.creation import take_seat
from engine.chaser.checks.settling import close_checks, gm_offers
from engine.chaser.model.character import Character, Tag
from engine.chaser.model.desk import Desk, StoredDesk
from engine.chaser.model.events import (
    AttendanceChanged,
    CharacterMade,
    CoGmChanged,
    GmChanged,
    Left,
    TurnedAway,
)
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import MAX_KEPT_OUT, MAX_PEOPLE
from engine.chaser.model.update import (
    TAG_TWICE,
    Announcement,
    CampaignUpdate,
    distinct,
    refuse_if_sitting_out,
    without,
)
from engine.game import Move, News
from engine.language import Phrase
from engine.moves import Undoing, rule
from engine.refusal import Refusal, Stale
from engine.words import NOBODY

COMFORTABLE = 4  # players; more get a warning

GM_CHOOSES = Phrase("Only the GM can let someone in.")


class Join(Move, frozen=True):
    """It takes a seat, or asks for one."""


class AnswerRequest(Move, frozen=True):
    user: int
    yes: bool


class LetIn(Move, frozen=True):
    """The GM lets somebody join without asking, whatever was decided before."""

    user: int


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
    """The GM or a server admin names a new GM. A seat that is left empty can be taken."""

    to: int


class PassSeat(Move, frozen=True):
    """The GM begins a scene that a player will run, and plays their own character in it."""

    to: int
    scene: NewScene


class SetCoGm(Move, frozen=True):
    """The GM names a co-GM, or nobody. The co-GM may step down."""

    to: int = NOBODY


class Vanish(Move, frozen=True):
    """Somebody is erasing their data."""


class Expel(Move, frozen=True):
    """The bot plays it for a moderator."""

    user: int


def join(update: CampaignUpdate, move: Join) -> None:
    state, actor = update.state, update.ctx.actor
    if returning.come_back(update):
        return
    if not state.is_seated(actor) and admission.must_ask(state, actor):
        creation.refuse_if_full(state, ally=False)
        admission.ask(update)
    else:
        take_seat(update)


def answer_request(update: CampaignUpdate, move: AnswerRequest) -> None:
    update.gm_only(GM_CHOOSES)
    state = update.state
    if move.user not in state.requests.values():
        raise Stale("That request has been answered.")
    if move.user < NOBODY or state.is_seated(move.user):
        admission.forget(update, move.user)
    elif move.yes:
        creation.give_seat(update, move.user)
    else:
        admission.keep_out(update, move.user)
        update.news.append(News(move.user, Announcement(TurnedAway()), urgent=True))


def let_in(update: CampaignUpdate, move: LetIn) -> None:
    update.gm_only(GM_CHOOSES)
    if update.state.is_seated(move.user):
        raise Stale("They are already at the table.")
    admission.forget(update, move.user)
    update.set(welcome=(*update.state.welcome, move.user)[-MAX_KEPT_OUT:])


def set_attendance(update: CampaignUpdate, move: SetAttendance) -> None:
    one = update.own(
        move.character,
        Phrase("Only {name}'s player or the GM can say whether they are here."),
        or_gm=True,
    )
    if one.present == move.present:
        if one.present:
            raise Stale("{name} is already marked as here.", name=one.called)
        raise Stale("{name} is already marked as away.", name=one.called)
    refuse_if_sitting_out(update.state, one)
    if move.present and one.player in update.state.gone:
        raise Refusal("{name}'s player can't post here now, so they stay away.", name=one.called)
    update.put(one.but(present=move.present))
    update.announce(AttendanceChanged(one.stored_name, one.player, move.present))


def depart(update: CampaignUpdate, move: Depart) -> None:
    one = update.own(
        move.character,
        Phrase("Only {name}'s player or the GM can take them off the table."),
        or_gm=True,
    )
    _remove(update, one)
    removed = one.player != update.ctx.actor
    if removed and not one.ally and one.player not in update.state.gms:
        _pass_allies(update, one.player, update.ctx.actor)
        admission.keep_out(update, one.player)
    update.announce(Left(one, removed=removed))
    _end_if_deserted(update)


def add_ally(update: CampaignUpdate, move: AddAlly) -> None:
    if move.player not in (NOBODY, update.ctx.actor):
        update.gm_only(Phrase("Only the GM can seat a guest."))
    if not update.by_gm:
        update.seat()
    creation.refuse_if_full(update.state, ally=True)
    name = creation.unique_name(update, move.name)
    creation.check_tags(move.tags)
    tags = tuple(
        Tag(update.new_id(), update.ctx.words(text, Phrase("A Tag"))) for text in move.tags
    )
    distinct((tag.text for tag in tags), TAG_TWICE)
    ally = Character(
        update.new_id(),
        move.player or update.ctx.actor,
        ally=True,
        name=name,
        tags=tags,
        belief=0,
        health=creation.rated_health(move.health),
    )
    update.put(ally)
    update.announce(CharacterMade(ally))


def hand_over(update: CampaignUpdate, move: HandOver) -> None:
    state, actor = update.state, update.ctx.actor
    vacant = move.to == actor and may_take_gm_seat(state, actor, update.ctx.now)
    if not (actor == state.gm != NOBODY or update.ctx.admin or vacant):
        raise Refusal("Only the GM, or someone who manages this server, can hand over that seat.")
    if move.to == NOBODY:
        raise Refusal("Pick someone to be the GM.")
    if move.to == state.gm:
        raise Stale("They are already the GM.")
    _change_places(update, state.gm, move.to)
    _pass_allies(update, state.gm, move.to)
    if any(one.owner == move.to for one in state.stored_desks):
        _swap_desks(update, move.to)
    update.set(gm=move.to, co_gm=NOBODY if move.to == state.co_gm else state.co_gm)
    update.announce(GmChanged(state.gm, move.to, actor))


def next_gms(state: Campaign, user: int) -> tuple[Character, ...]:
    """The characters of those whom this person can pass the seat to."""
    own = state.seat_of(user)
    return state.present if state.gms == (user,) and own and own.ready else ()


def pass_seat(update: CampaignUpdate, move: PassSeat) -> None:
    state, actor = update.state, update.ctx.actor
    update.gm_only(Phrase("Only the GM can pass the seat."))
    if state.co_gm:
        raise Refusal("A co-GM would see each GM's desk. Remove them in /chaser table first.")
    if not ((own := state.seat_of(actor)) and own.ready):
        raise Refusal("Finish a character of your own first: My character, on /chaser gm.")
    if not (heir := next((one for one in state.present if one.player == move.to), None)):
        raise Refusal("Pass the seat to one of the players who are here.")
    if update.spot.private:
        raise Refusal("Pass the seat where the whole table can see it.")
    if hidden := [one.name for one in state.challenges.values() if one.spot.private]:
        raise Refusal("End {names} first, or the next GM would learn of it.", names=hidden)
    new_scene(update, move.scene)
    opening = update.answer
    for check in gm_offers(update.state):
        if check.spot.private:
            close_checks(update, check.character)
    _change_places(update, actor, move.to)
    _swap_desks(update, move.to)
    # The new GM must not veto a Tag that the table gave their own character.
    passed = {key: vote for key, vote in update.state.passed.items() if vote.character != heir.id}
    update.set(gm=move.to, taking_turns=True, passed=passed)
    update.announce(GmChanged(actor, move.to, actor))
    update.answer = opening


def _swap_desks(update: CampaignUpdate, new: int) -> None:
    """GMs who take turns play in each other's scenes, so each keeps a desk of their own."""
    state = update.state
    theirs = next((one for one in state.stored_desks if one.owner == new), StoredDesk(new))
    stored = [one for one in state.stored_desks if one is not theirs]
    if state.gm:
        stored.insert(0, StoredDesk(state.gm, state.desk.but(active={})))
    update.set(desk=theirs.desk, stored_desks=tuple(stored[:MAX_PEOPLE]))


def set_co_gm(update: CampaignUpdate, move: SetCoGm) -> None:
    state, actor = update.state, update.ctx.actor
    if not update.by_gm or (actor != state.gm and move.to != NOBODY):
        raise Refusal("Only the GM can choose a co-GM.")
    if move.to == state.gm:
        raise Refusal("You are the GM already. Pick someone else to help you.")
    if move.to == state.co_gm:
        if move.to:
            raise Stale("They are already the co-GM.")
        raise Stale("There is no co-GM.")
    _change_places(update, state.co_gm, move.to)
    if state.co_gm and not state.seat_of(state.co_gm):
        _pass_allies(update, state.co_gm, state.gm)
    update.set(co_gm=move.to)
    update.announce(CoGmChanged(state.co_gm, move.to, actor))


def _change_places(update: CampaignUpdate, old: int, new: int) -> None:
    """A character sits out for as long as its player is a GM."""
    if seat := update.state.seat_of(new):
        votes.call_off(update, seat)
        close_checks(update, seat.id)
        update.put(update.character(seat.id).but(present=False))
    if seat := update.state.seat_of(old):
        update.put(seat.but(present=old not in update.state.gone))


def _pass_allies(update: CampaignUpdate, old: int, new: int) -> None:
    for ally in update.state.run_by(old):
        if ally.ally:
            update.put(ally.but(player=new))


def vanish(update: CampaignUpdate, move: Vanish) -> None:
    admission.withdraw(update, update.ctx.actor)
    _unseat(update, update.ctx.actor)


def expel(update: CampaignUpdate, move: Expel) -> None:
    update.bot_only()
    admission.keep_out(update, move.user)
    if seat := update.state.seat_of(move.user):
        update.log(Left(seat))
    _unseat(update, move.user)


def note_who_agreed(update: CampaignUpdate, before: Campaign) -> None:
    """Somebody whom another person seated hasn't agreed to play until they make a move."""
    agreed = {one for one in before.everyone if one not in before.named}
    agreed |= {*before.requests.values(), update.ctx.actor}
    update.set(named=tuple(one for one in update.state.everyone if one not in agreed))


def _unseat(update: CampaignUpdate, user: int) -> None:
    for one in update.state.run_by(user):
        _remove(update, one)
    state = update.state
    update.set(
        passed={key: vote for key, vote in state.passed.items() if user not in vote.voters},
        failed={},
        stored_desks=tuple(one for one in state.stored_desks if one.owner != user),
    )
    if user == state.co_gm:
        update.set(co_gm=NOBODY)
    elif user == state.gm and state.co_gm:
        update.set(gm=state.co_gm, co_gm=NOBODY)
        if not state.finished:
            update.announce(GmChanged(NOBODY, state.co_gm, NOBODY))
    elif user == state.gm:
        update.set(gm=NOBODY, desk=Desk())
    _end_if_deserted(update)


def _remove(update: CampaignUpdate, one: Character) -> None:
    if not one.ally:
        votes.call_off(update, one)
    close_checks(update, one.id)
    update.drop(one)
    state = update.state
    pitches = tuple(
        pitch.but(backers=tuple(backer for backer in pitch.backers if backer != one.id))
        for pitch in state.map.pitches
    )
    update.set(
        map=state.map.but(pitches=pitches),
        desk=state.desk.but(active=without(state.desk.active, one.id)),
    )


def _end_if_deserted(update: CampaignUpdate) -> None:
    if update.state.gm == NOBODY and not update.state.seats and not update.state.finished:
        finish_campaign(update, NOBODY)


# An undo stops at a change of seat. Otherwise it could put back someone who chose to leave.
MOVES = [
    rule(Join, join, Phrase("joining")),
    rule(AnswerRequest, answer_request, Phrase("joining")),
    rule(LetIn, let_in, undo=Undoing.IGNORES),
    rule(SetAttendance, set_attendance, Phrase("a change of attendance")),
    rule(Depart, depart, Phrase("leaving the table"), undo=Undoing.STOPS),
    rule(AddAlly, add_ally, Phrase("a new ally")),
    rule(HandOver, hand_over, Phrase("a change of GM"), undo=Undoing.STOPS),
    rule(PassSeat, pass_seat, Phrase("a change of GM"), undo=Undoing.STOPS),
    rule(SetCoGm, set_co_gm, Phrase("a change of co-GM"), undo=Undoing.STOPS),
    rule(Expel, expel, undo=Undoing.STOPS),
    rule(Vanish, vanish, Phrase("leaving the table"), undo=Undoing.STOPS, after_the_end=True),
]
