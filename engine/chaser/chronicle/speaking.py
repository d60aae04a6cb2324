"""Passages that the bot posts for their author: speech, narration, and what came of a check."""

from typing import NamedTuple

from msgspec.structs import replace

from engine.chaser.chronicle import recap
from engine.chaser.chronicle.names import listing
from engine.chaser.chronicle.passages import passage_key, refuse_unless_keeper
from engine.chaser.model.action import Told
from engine.chaser.model.events import CheckSettled, PassageAdded
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import BLANK
from engine.chaser.model.update import Announcement, CampaignUpdate
from engine.erasing import Strike
from engine.game import Move
from engine.language import Phrase
from engine.moves import Undoing, rule
from engine.refusal import Refusal, Stale
from engine.words import ENTRY, LINE, Words, folded, tidy

SPEECH = 2000  # characters, as in a message of one's own


class Say(Move, frozen=True):
    voice: int
    text: str


class TellOutcome(Move, frozen=True):
    """The check has left the campaign by now, so the move brings it from the log."""

    settled: CheckSettled
    session: int  # that it settled in
    text: str


class Reword(Move, frozen=True):
    said: PassageAdded
    text: str


class Voice(NamedTuple):
    id: int  # of a character, or of someone on the table's list; 0 for narration
    name: Words
    character: int = 0


def voices(state: Campaign, user: int) -> list[Voice]:
    """Whom this person may speak as, their usual voice first. It is never another's character."""
    refuse_unless_keeper(state, user)
    theirs = [one for one in state.run_by(user) if one.name]
    own = [Voice(one.id, one.name, one.id) for one in sorted(theirs, key=lambda one: one.ally)]
    if user not in state.gms:
        if not own:
            raise Refusal("Your character needs a name first. Finish them with /sheet.")
        return own
    played = {folded(one.name) for one in state.whole_cast.values()}
    people = (
        Voice(row.known.id or row.relationship, row.known.name)
        for row in listing(state)
        if not row.known.place and folded(row.known.name) not in played
    )
    return [Voice(0, BLANK), *own, *people]


def voice_of(state: Campaign, user: int, key: int) -> Voice:
    if voice := next((one for one in voices(state, user) if one.id == key), None):
        return voice
    raise Stale("You can't speak as them now. Use /chaser say again.")


def refuse_unless_teller(state: Campaign, user: int, settled: CheckSettled) -> None:
    if user not in state.gms and (user != settled.player or user not in state.everyone):
        raise Refusal("That is for {name}'s player, or the GM, to tell.", name=settled.name)


def refuse_unless_rewording(state: Campaign, user: int, said: PassageAdded) -> None:
    if user != said.author or not said.posted_at:
        raise Refusal("Only its author can edit a passage.")
    refuse_unless_keeper(state, user)


def say(update: CampaignUpdate, move: Say) -> None:
    voice = voice_of(update.state, update.ctx.actor, move.voice)
    said = _passage(update, voice.name, _speech(update, move.text))
    _post(update, replace(said, character=voice.character))


def tell_outcome(update: CampaignUpdate, move: TellOutcome) -> None:
    settled = move.settled
    refuse_unless_teller(update.state, update.ctx.actor, settled)
    if settled.dated is None:
        update.spot = settled.check.spot
    said = _passage(update, BLANK if update.by_gm else settled.name, _line(update, move.text))
    _post(update, replace(said, occasion=recap.occasion_of(settled)))
    if move.session == update.state.session.number and not update.spot.private:
        recap.highlight(update, settled, Told(said.message, said.text))


def reword(update: CampaignUpdate, move: Reword) -> None:
    said = move.said
    refuse_unless_rewording(update.state, update.ctx.actor, said)
    update.spot = said.posted_at or update.spot
    text = (_line if said.occasion else _speech)(update, move.text)
    if text == said.text:
        return
    update.strike(Strike(said.author, said.text, ("message", said.message), "text"))
    _post(update, replace(said, text=text))
    update.answer = None  # Its message is there already.
    recap.retell(update, said.message, text)


def _speech(update: CampaignUpdate, text: str) -> Words:
    words = update.ctx.words(text, Phrase("A passage"), ENTRY)  # This keeps its line breaks.
    tidy(words, Phrase("A passage"), SPEECH)
    return words


def _line(update: CampaignUpdate, text: str) -> Words:
    return update.ctx.words(text, Phrase("A passage"), LINE)


def _passage(update: CampaignUpdate, name: Words, text: Words) -> PassageAdded:
    """It has no message yet, so the move's step is its id. No real message has so small a one."""
    actor = update.ctx.actor
    return PassageAdded(str(update.step), actor, name, text, update.ctx.now, actor, update.spot)


def _post(update: CampaignUpdate, said: PassageAdded) -> None:
    update.log(said)
    update.answer = passage_key(said.message)
    update.post(update.answer, Announcement(said))


MOVES = [
    rule(Say, say, Phrase("a passage"), undo=Undoing.SKIPS, while_paused=False),
    rule(TellOutcome, tell_outcome, Phrase("a passage"), undo=Undoing.SKIPS, while_paused=False),
    rule(Reword, reword, Phrase("a passage"), undo=Undoing.SKIPS, while_paused=False),
]
