"""After an import, nobody is seated until they take their character back themselves."""

from engine.chaser import creation
from engine.chaser.character import Character
from engine.chaser.draft import Draft, found, rule, without
from engine.chaser.events import Returned
from engine.chaser.state import Campaign
from engine.chaser.terms import MAX_ALLIES, MAX_PLAYERS, Record
from engine.game import Move, View
from engine.refusal import Refusal
from engine.words import Words

UNCLAIMED = "unclaimed"


class Reclaim(Move, frozen=True):
    character: int


class Reassign(Move, frozen=True):
    """The GM lets another account reclaim a character."""

    character: int
    to: int


class Unclaimed(Record, frozen=True):
    id: int
    name: Words
    role: Words
    ally: bool


class UnclaimedView(View, frozen=True):
    """It names no account, so a file can't make the bot mention anyone."""

    characters: tuple[Unclaimed, ...]
    finished: bool = False


def unclaimed_view(state: Campaign) -> UnclaimedView:
    rows = (Unclaimed(one.id, one.called, one.role, one.ally) for one in state.unclaimed.values())
    return UnclaimedView(tuple(rows), state.finished)


@rule(Reclaim, "a character's return")
def reclaim(draft: Draft, move: Reclaim) -> None:
    one, state = _waiting(draft, move.character), draft.state
    if draft.by_gm and not one.ally:
        raise Refusal("You are the GM, so you have no character. You can give it to someone else.")
    if one.player != draft.ctx.actor:
        raise Refusal(f"{one.called} was played from another account. The GM can give them to you.")
    if not one.ally and (seat := state.seat_of(one.player)):
        raise Refusal(f"You already play {seat.called}. Leave that seat in /chaser table first.")
    limit, kind = (MAX_ALLIES, "allies") if one.ally else (MAX_PLAYERS, "players")
    if sum(other.ally == one.ally for other in state.characters.values()) >= limit:
        raise Refusal(f"This campaign has {limit} {kind}, which is the limit.")
    if one.name:
        try:
            creation.unique_name(draft, one.name)
        except Refusal:
            raise Refusal(f"A newer character is called {one.name}. Rename them first.") from None
    characters = {**state.characters, one.id: one.but(present=True)}
    draft.set(
        characters=dict(sorted(characters.items())), unclaimed=without(state.unclaimed, one.id)
    )
    draft.log(Returned(one.called, one.player))
    if not draft.state.unclaimed:
        draft.post(UNCLAIMED, unclaimed_view(draft.state))


@rule(Reassign, "giving a character to someone else")
def reassign(draft: Draft, move: Reassign) -> None:
    draft.gm_only("give a character to someone else")
    one = _waiting(draft, move.character)
    if not 0 < move.to < 2**63 or (move.to == draft.state.gm and not one.ally):
        raise Refusal("Pick one of the players.")
    draft.set(unclaimed={**draft.state.unclaimed, one.id: one.but(player=move.to)})


def come_back(draft: Draft) -> bool:
    """Somebody who asks for a seat gets their own character, if one is waiting."""
    state, actor = draft.state, draft.ctx.actor
    theirs = [one for one in state.unclaimed.values() if one.player == actor and not one.ally]
    if not theirs or draft.by_gm or state.seat_of(actor):
        return False
    reclaim(draft, Reclaim(theirs[0].id))
    return True


def _waiting(draft: Draft, character: int) -> Character:
    return found(draft.state.unclaimed, character, "That character is already back at the table.")
