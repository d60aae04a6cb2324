"""Epilogues. Each person has one, and writing it again corrects it."""

from collections.abc import Iterator

from engine.chaser.model.events import EpilogueWritten
from engine.chaser.model.state import Campaign, Epilogue
from engine.chaser.model.terms import BLANK, MAX_PEOPLE
from engine.chaser.model.update import Announcement, CampaignUpdate, refuse_if_finished, seated
from engine.game import Move, Post
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.words import ENTRY


class WriteEpilogue(Move, frozen=True):
    text: str
    of_character: bool = False  # a GM writes their own character's, and not the world's
    earlier: Epilogue | None = None  # one that release 1.1.0 kept only in the history


def from_history(event: EpilogueWritten) -> Epilogue:
    """An epilogue that the state doesn't have. Its message was its move's only announcement."""
    post = "" if event.dated else f"news:{event.step}:1"
    return Epilogue(event.step, event.by, 0, event.name, event.text, post)


def epilogue_of(
    state: Campaign, user: int, of_character: bool = False, earlier: Epilogue | None = None
) -> Epilogue:
    """The one that this person may correct, or a blank one to write; or else a refusal."""
    seat = None if user in state.gms and not of_character else seated(state, user)
    if not state.map.achieved:
        raise Refusal("Epilogues come once the Dream is achieved.")
    character, name = (seat.id, seat.stored_name) if seat else (0, BLANK)
    for one in state.epilogues.values():
        if (one.by, one.character) == (user, character):
            return one.but(name=name)
    if earlier and earlier.by == user and earlier.id not in state.epilogues:
        return earlier.but(character=character, name=name)
    refuse_if_finished(state)
    return Epilogue(0, user, character, name, BLANK)


def write(update: CampaignUpdate, move: WriteEpilogue) -> None:
    old = epilogue_of(update.state, update.ctx.actor, move.of_character, move.earlier)
    text = update.ctx.words(move.text, Phrase("An epilogue"), ENTRY)
    if text == old.text:
        raise Stale("Your epilogue already says that.")
    new = old.but(id=old.id or update.step, text=text, post=old.post or f"epilogue:{update.step}")
    latest = [*{**update.state.epilogues, new.id: new}.items()][-MAX_PEOPLE:]
    update.set(epilogues=dict(latest))
    update.log(EpilogueWritten(new.by, new.name, text, corrects=old.id))
    if not old.post:
        update.answer = new.post


def posts(state: Campaign) -> Iterator[Post]:
    for one in state.epilogues.values():
        if one.post:
            yield Post(one.post, Announcement(EpilogueWritten(one.by, one.name, one.text)))


MOVES = [rule(WriteEpilogue, write, Phrase("an epilogue"), after_the_end=True)]
