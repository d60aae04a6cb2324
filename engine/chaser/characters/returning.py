"""After an import, nobody is seated until they take their character back themselves."""

from engine.chaser.characters import admission, creation
from engine.chaser.model.character import Character
from engine.chaser.model.events import Returned
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import Record
from engine.chaser.model.update import CampaignUpdate, found, without
from engine.game import Move, View
from engine.language import Phrase
from engine.moves import rule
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
    rows = (
        Unclaimed(one.id, one.stored_name, one.role, one.ally) for one in state.unclaimed.values()
    )
    return UnclaimedView(tuple(rows), state.finished)


def reclaim(update: CampaignUpdate, move: Reclaim) -> None:
    one, state = _waiting(update, move.character), update.state
    if one.player != update.ctx.actor:
        raise Refusal(
            "{name} was played from another account. The GM can give them to you.", name=one.called
        )
    admission.refuse_if_kept_out(state, one.player)
    if not one.ally and (seat := state.seat_of(one.player)):
        raise Refusal(
            "You already play {name}. Leave that seat in /chaser table first.", name=seat.called
        )
    creation.refuse_without_a_seat(state, ally=one.ally)
    if one.name:
        try:
            creation.unique_name(update, one.name)
        except Refusal:
            raise Refusal(
                "A newer character is called {name}. Rename them first.", name=one.name
            ) from None
    characters = {**state.characters, one.id: one.but(present=not state.sits_out(one))}
    update.set(
        characters=dict(sorted(characters.items())), unclaimed=without(state.unclaimed, one.id)
    )
    update.log(Returned(one.stored_name, one.player))
    if not update.state.unclaimed:
        update.post(UNCLAIMED, unclaimed_view(update.state))


def reassign(update: CampaignUpdate, move: Reassign) -> None:
    update.gm_only(Phrase("Only the GM can give a character to someone else."))
    one = _waiting(update, move.character)
    if not 0 < move.to < 2**63:
        raise Refusal("Pick one of the players.")
    admission.forget(update, move.to)
    update.set(unclaimed={**update.state.unclaimed, one.id: one.but(player=move.to)})


def come_back(update: CampaignUpdate) -> bool:
    """Somebody who asks for a seat gets their own character, if one is waiting."""
    state, actor = update.state, update.ctx.actor
    theirs = [one for one in state.unclaimed.values() if one.player == actor and not one.ally]
    if not theirs or state.seat_of(actor):
        return False
    reclaim(update, Reclaim(theirs[0].id))
    return True


def _waiting(update: CampaignUpdate, character: int) -> Character:
    return found(
        update.state.unclaimed, character, Phrase("That character is already back at the table.")
    )


MOVES = [
    rule(Reclaim, reclaim, Phrase("a character's return")),
    rule(Reassign, reassign, Phrase("giving a character to someone else")),
]
