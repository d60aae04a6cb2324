"""The GM's secrets. Nothing here is logged, posted or undone, until a Challenge is revealed."""

from msgspec.structs import astuple

from engine.chaser.challenges.editing import begin_challenge, make_challenge
from engine.chaser.model.action import Challenge
from engine.chaser.model.character import Character
from engine.chaser.model.desk import Prep
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.session import Phase
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import MAX_CHALLENGES
from engine.chaser.model.update import CampaignUpdate, found, kept
from engine.game import Move, Pace
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal
from engine.words import ENTRY, LINE, named


class WriteNotes(Move, frozen=True):
    text: str


class WritePrep(Move, frozen=True):
    answers: tuple[str, str, str, str, str]  # in the order of Prep's fields


class PrepareChallenge(Move, frozen=True):
    name: str
    tags: tuple[str, ...] = ()
    ratings: tuple[int, int, int] = (0, 0, 0)
    instead_of: int = 0  # the one being edited


class RevealChallenge(Move, frozen=True):
    """A copy goes on the table, so an undo loses nothing and it can be used again."""

    prepared: int


class DiscardChallenge(Move, frozen=True):
    prepared: int


def on_desk(state: Campaign, key: int) -> Challenge:
    prepared = {one.id: one for one in state.desk.prepared}
    return found(prepared, key, Phrase("That Challenge is no longer on your desk."))


def spotlight(state: Campaign, now: float) -> list[tuple[Character, int]]:
    """The players here who have made no move for 10 minutes, then those for 5."""
    playing = state.map.stage is SetupStage.PLAY and state.session.phase is Phase.PLAYING
    if not playing or state.settings.pace is Pace.BY_POST:
        return []
    active = state.desk.active
    waits = [(seat, now - active.get(seat.id, now)) for seat in state.present]
    return [
        (seat, 10 if wait >= 600 else 5)
        for seat, wait in sorted(waits, key=lambda pair: -pair[1])
        if wait >= 300
    ]


def note_activity(update: CampaignUpdate) -> None:
    state, now = update.state, update.ctx.now
    if state.map.stage is SetupStage.PLAY:
        # A quiet spell is counted from the session's start, or from the player's return.
        active = {
            seat.id: now if seat.player == update.ctx.actor else state.desk.active.get(seat.id, now)
            for seat in state.present
        }
        update.set(desk=state.desk.but(active=active))


def write_notes(update: CampaignUpdate, move: WriteNotes) -> None:
    update.gm_only(Phrase("Only the GM can write the GM's notes."))
    notes = update.ctx.words(move.text, Phrase("The notes"), ENTRY, optional=True)
    _change(update, notes=kept(notes, [update.state.desk.notes]))


def write_prep(update: CampaignUpdate, move: WritePrep) -> None:
    update.gm_only(Phrase("Only the GM can prepare a session."))
    answers = (
        update.ctx.words(text, Phrase("Each answer"), LINE, optional=True) for text in move.answers
    )
    _change(update, prep=Prep(*(kept(one, astuple(update.state.desk.prep)) for one in answers)))


def prepare(update: CampaignUpdate, move: PrepareChallenge) -> None:
    update.gm_only(Phrase("Only the GM can prepare a Challenge."))
    new = make_challenge(update, move.name, move.tags, move.ratings)
    others = [one for one in update.state.desk.prepared if one.id != move.instead_of]
    # An edited Challenge keeps its id, because buttons and open forms still name it.
    if len(others) < len(update.state.desk.prepared):
        old = on_desk(update.state, move.instead_of)
        tags = (tag.but(text=kept(tag.text, (it.text for it in old.tags))) for tag in new.tags)
        new = new.but(id=old.id, name=kept(new.name, [old.name]), tags=tuple(tags))
    if twin := named(new.name, others, lambda one: one.name):
        raise Refusal(
            "“{name}” is already on your desk. Edit that, or pick another name.", name=twin.name
        )
    if len(others) >= MAX_CHALLENGES:
        raise Refusal(
            "{limit} are prepared, which is the limit. Discard one first.", limit=MAX_CHALLENGES
        )
    _change(update, prepared=(*others, new))


def reveal(update: CampaignUpdate, move: RevealChallenge) -> None:
    begin_challenge(update, _prepared(update, move.prepared).but(id=update.new_id()))


def discard(update: CampaignUpdate, move: DiscardChallenge) -> None:
    gone = _prepared(update, move.prepared)
    _change(update, prepared=tuple(one for one in update.state.desk.prepared if one is not gone))


def _prepared(update: CampaignUpdate, key: int) -> Challenge:
    update.gm_only(Phrase("Only the GM can use prepared Challenges."))
    return on_desk(update.state, key)


def _change(update: CampaignUpdate, **fields: object) -> None:
    update.set(desk=update.state.desk.but(**fields))


MOVES = [
    rule(WriteNotes, write_notes, Phrase("the GM's notes")),
    rule(WritePrep, write_prep, Phrase("the GM's preparation")),
    rule(PrepareChallenge, prepare, Phrase("a prepared Challenge")),
    rule(RevealChallenge, reveal, Phrase("a new Challenge")),
    rule(DiscardChallenge, discard, Phrase("discarding a prepared Challenge")),
]
