"""Striking words from a campaign for good: from its state, its history and its messages."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import astuple

from engine.chaser.campaign.safety import take_off_the_list
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.events import LimitStruck
from engine.chaser.model.update import CampaignUpdate
from engine.erasing import Strike
from engine.game import Move
from engine.language import Phrase
from engine.moves import Undoing, rule
from engine.refusal import Refusal
from engine.words import NOBODY, Words

GM_STRIKES = Phrase("Only the GM can strike what someone wrote.")


class StrikeText(Move, frozen=True):
    by: int
    text: str


class StrikeLimit(Move, frozen=True):
    """The bot plays it for a moderator."""

    limit: int


def texts_in(thing: object) -> Iterator[Words]:
    """Every text in a state, an event or a collection of them."""
    if isinstance(thing, Words):
        yield thing
    elif isinstance(thing, Struct):
        yield from texts_in(astuple(thing))
    elif isinstance(thing, dict | list | tuple):
        for part in thing.values() if isinstance(thing, dict) else thing:
            yield from texts_in(part)


def strike_text(update: CampaignUpdate, move: StrikeText) -> None:
    update.gm_only(GM_STRIKES)
    state = update.state
    if move.by == NOBODY and any(one.text == move.text for one in state.limits):
        raise Refusal("That is a line or veil. Strike it in /chaser limits.")
    # A pitch that stayed on the board as a mark could still win the vote.
    struck = move.by, move.text
    pitches = tuple(one for one in state.map.pitches if (one.text.by, one.text) != struck)
    nothing_to_vote_on = state.map.is_choosing and not pitches
    stage = SetupStage.PITCH if nothing_to_vote_on else state.map.stage
    update.set(map=state.map.but(pitches=pitches, stage=stage))
    update.strike(Strike(move.by, move.text))


def strike_limit(update: CampaignUpdate, move: StrikeLimit) -> None:
    if not update.ctx.by_bot:
        update.gm_only(GM_STRIKES)
    gone = take_off_the_list(update, move.limit)
    update.strike(Strike(gone.text.by, gone.text))
    update.announce(LimitStruck(by_moderator=update.ctx.by_bot))


MOVES = [
    rule(StrikeText, strike_text, undo=Undoing.IGNORES, after_the_end=True),
    rule(StrikeLimit, strike_limit, undo=Undoing.IGNORES, after_the_end=True),
]
