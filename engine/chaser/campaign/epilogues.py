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


def epilogue_of(state: Campaign, user: int) -> Epilogue:
    """The one that this person may correct, or a blank one to write; or else a refusal."""
    seat = None if user in state.gms else seated(state, user)
    if not state.map.achieved:
        raise Refusal("Epilogues come once the Dream is achieved.")
    character, name = (seat.id, seat.stored_name) if seat else (0, BLANK)
    for one in state.epilogues.values():
        if (one.by, one.character) == (user, character):
            return one.but(name=name)
    refuse_if_finished(state)
    return Epilogue(0, user, character, name, BLANK)


def write(update: CampaignUpdate, move: WriteEpilogue) -> None:
    old = epilogue_of(update.state, update.ctx.actor)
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
