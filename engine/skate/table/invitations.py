"""From the invitation to the first turn."""

from msgspec.structs import replace

from engine.game import Context, News, Outcome
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.skate.model import moves
from engine.skate.model.events import Joined
from engine.skate.model.pack import PackIndex, Scape
from engine.skate.model.state import Alter, Duel
from engine.skate.model.terms import AWAKEN_CHOICES, SKILL_POINTS, Options, Persona
from engine.skate.model.traits import NO_TRAIT
from engine.skate.model.update import DuelUpdate, seated
from engine.skate.model.views import BOARD, Occasion, Reason
from engine.skate.practice import opponent
from engine.skate.table import one_account
from engine.skate.table.limits import with_limits
from engine.skate.turns import departure
from engine.skate.turns.teaching import teach
from engine.words import LINE, NOBODY, same

MOST_VOLUNTEERS = 10


def invite(
    ctx: Context,
    invited: int,
    home: Scape,
    options: Options,
    pack: PackIndex,
    said_before: tuple[int, ...] = (),
) -> Outcome[Duel]:
    """Begin a duel that the actor starts in `home`. Practice and open invitations name NOBODY.

    An actor who invites their own account holds both seats.
    """
    assert not options.practice or invited == NOBODY
    if invited < NOBODY:
        raise Refusal("The other player has deleted their data. Use /skate start to invite anyone.")
    if options.traits and not pack.traits:
        raise Refusal("This server's pack has no Traits, so start the duel without them.")
    pack = pack if options.traits else replace(pack, traits=())  # keeps snapshots small
    made = opponent.persona(options.practice) if options.practice else None
    alters = (Alter(ctx.actor, home), Alter(invited, home.other, made, said_before=said_before))
    is_open = invited == NOBODY and not options.practice
    duel = Duel(alters, options, pack, ctx.chance.seed.hash, open_invitation=is_open)
    return Outcome(duel, answer=BOARD)


def rematch_terms(duel: Duel, user: int) -> tuple[int, Scape, Options]:
    """Whom this player invites, and where they start: the two trade homes."""
    seat = seated(duel, user)
    if duel.ending is None:
        raise Stale("This duel isn't over yet.")
    home = duel.alters[seat].home.other
    return duel.alters[1 - seat].player, home, replace(duel.options, teach=False)


def accepting(duel: Duel, user: int, named: int | None = None) -> int:
    """The seat of someone who may make an Alter now."""
    seat = seated(duel, user, named)
    if duel.step or duel.ending:
        raise Stale("That invitation has been answered.")
    return seat


def accept(update: DuelUpdate, move: moves.Accept) -> None:
    """Until the duel begins, accepting again changes the Alter."""
    seat = update.seat_before_the_start()
    update.state = update.state.changing(seat, made=_persona(update.state, seat, move, update.ctx))
    _begin_if_ready(update)


def volunteer(update: DuelUpdate, move: moves.Volunteer) -> None:
    duel, user = update.state, update.ctx.actor
    if not duel.vacant or duel.ending:
        raise Stale("That invitation is no longer open.")
    if user in (NOBODY, duel.alters[0].player):
        raise Refusal("This is your own invitation. Someone else has to take it.")
    if user in duel.turned_down:
        raise Refusal("You have had your answer. /skate start posts an invitation of your own.")
    if not move.yes:
        update.set(volunteers=_without(duel.volunteers, user))
    elif user not in duel.volunteers:
        if len(duel.volunteers) >= MOST_VOLUNTEERS:
            raise Refusal("Enough people have offered. /skate start posts your own invitation.")
        update.set(volunteers=(*duel.volunteers, user))


def answer_volunteer(update: DuelUpdate, move: moves.AnswerVolunteer) -> None:
    update.seat_before_the_start()
    duel = update.state
    if move.user not in duel.volunteers or move.user < NOBODY:
        raise Stale("That offer no longer stands.")
    others = _without(duel.volunteers, move.user)
    if move.yes:
        update.state = replace(duel.changing(1, player=move.user), volunteers=(), turned_down=())
        update.tell(1, Occasion.CHOSEN)
    else:
        drop_volunteer(update, move.user)
    turn_down(update, others if move.yes else (move.user,))


def drop_volunteer(update: DuelUpdate, user: int) -> None:
    """They can't offer again. This tells them nothing: `turn_down` does."""
    duel = update.state
    update.set(volunteers=_without(duel.volunteers, user), turned_down=(*duel.turned_down, user))


def turn_down(update: DuelUpdate, users: tuple[int, ...]) -> None:
    what = Reason(Occasion.TURNED_DOWN, update.state.alters[0].player)
    update.news += (News(user, what, urgent=True) for user in users)


def propose_swap(update: DuelUpdate, move: moves.ProposeSwap) -> None:
    if update.seat_before_the_start() == 0:
        raise Refusal("You chose the Homescapes. The other player may propose to trade them.")
    update.set(swap_asked=True, invitee_spoke=True)


def answer_swap(update: DuelUpdate, move: moves.AnswerSwap) -> None:
    """A no from the invitee takes the proposal back."""
    seat = update.seat_before_the_start()
    if not update.state.swap_asked:
        raise Stale("Nobody is asking to trade Homescapes now.")
    if seat and move.yes:
        raise Refusal("You proposed it, so the answer is the other player's.")
    update.set(swap_asked=False)
    if move.yes:
        update.set(alters=tuple(replace(one, home=one.home.other) for one in update.state.alters))
    update.tell(1, Occasion.SWAPPED if move.yes else Occasion.NOT_SWAPPED)
    _begin_if_ready(update)


def _begin_if_ready(update: DuelUpdate) -> None:
    duel = update.state
    if all(alter.made for alter in duel.alters) and not duel.swap_asked:
        for n, alter in enumerate(duel.alters):
            update.log(Joined(n, alter.player, alter.home, alter.persona))
        duel = departure.start(duel, update.ctx.chance, update.events)
        update.state = one_account.passed_on(teach(duel))


def _persona(duel: Duel, seat: int, move: moves.Accept, ctx: Context) -> Persona:
    name = ctx.words(move.name, Phrase("An Alter's name"))
    other = duel.alters[1 - seat].made
    if other is not None and same(name, other.name):
        raise Refusal(
            "The other Alter is already called {name}. Choose another name.", name=other.name
        )
    if move.awaken not in AWAKEN_CHOICES:
        raise Refusal("Awaken and Sabotage must be 4 and 2, 3 and 3, or 2 and 4.")
    if move.trait not in (None, *range(len(duel.pack.traits))):
        raise Refusal("That Trait isn't on offer in this duel.")
    persona = Persona(
        name,
        ctx.words(move.pronouns, Phrase("Pronouns"), optional=True),
        move.awaken,
        SKILL_POINTS - move.awaken,
        trait=NO_TRAIT if move.trait is None else duel.pack.traits[move.trait],
        about=ctx.words(move.about, Phrase("A description"), LINE, optional=True) or None,
    )
    return with_limits(persona, move.topics, move.limits, duel.pack, ctx)


def _without(users: tuple[int, ...], user: int) -> tuple[int, ...]:
    return tuple(one for one in users if one != user)


MOVES = [
    rule(moves.Accept, accept, while_paused=False),
    rule(moves.Volunteer, volunteer, after_the_end=True),
    rule(moves.AnswerVolunteer, answer_volunteer),
    rule(moves.ProposeSwap, propose_swap, while_paused=False),
    rule(moves.AnswerSwap, answer_swap, while_paused=False),
]
