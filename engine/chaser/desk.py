"""The GM's secrets. Nothing here is logged, posted or undone, until a Challenge is revealed."""

from engine.chaser.challenges import begin_challenge, make_challenge
from engine.chaser.character import Character
from engine.chaser.draft import Draft, found, kept, rule
from engine.chaser.state import Campaign, Challenge, Phase, Prep, Stage
from engine.chaser.terms import MAX_CHALLENGES
from engine.game import Move, Pace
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
    return found(prepared, key, "That Challenge is no longer on your desk.")


def spotlight(state: Campaign, now: float) -> list[tuple[Character, int]]:
    """The players here who have made no move for 10 minutes, then those for 5."""
    playing = state.map.stage is Stage.PLAY and state.session.phase is Phase.PLAYING
    if not playing or state.settings.pace is Pace.BY_POST:
        return []
    active = state.desk.active
    waits = [(seat, now - active.get(seat.id, now)) for seat in state.present]
    return [
        (seat, 10 if wait >= 600 else 5)
        for seat, wait in sorted(waits, key=lambda pair: -pair[1])
        if wait >= 300
    ]


def note_activity(draft: Draft) -> None:
    state, now = draft.state, draft.ctx.now
    if state.map.stage is Stage.PLAY:
        # A wait starts with the session, or on coming back to the table.
        active = {
            seat.id: now if seat.player == draft.ctx.actor else state.desk.active.get(seat.id, now)
            for seat in state.present
        }
        draft.set(desk=state.desk.but(active=active))


@rule(WriteNotes, "the GM's notes")
def write_notes(draft: Draft, move: WriteNotes) -> None:
    draft.gm_only("write the GM's notes")
    notes = draft.ctx.words(move.text, "The notes", ENTRY, optional=True)
    _change(draft, notes=kept(notes, [draft.state.desk.notes]))


@rule(WritePrep, "the GM's preparation")
def write_prep(draft: Draft, move: WritePrep) -> None:
    draft.gm_only("prepare a session")
    answers = (draft.ctx.words(text, "Each answer", LINE, optional=True) for text in move.answers)
    _change(draft, prep=Prep(*answers))


@rule(PrepareChallenge, "a prepared Challenge")
def prepare(draft: Draft, move: PrepareChallenge) -> None:
    draft.gm_only("prepare a Challenge")
    new = make_challenge(draft, move.name, move.tags, move.ratings)
    others = [one for one in draft.state.desk.prepared if one.id != move.instead_of]
    if twin := named(new.name, others, lambda one: one.name):
        raise Refusal(f"“{twin.name}” is already on your desk. Edit that, or pick another name.")
    if len(others) >= MAX_CHALLENGES:
        raise Refusal(f"{MAX_CHALLENGES} are prepared, which is the limit. Discard one first.")
    _change(draft, prepared=(*others, new))


@rule(RevealChallenge, "a new Challenge")
def reveal(draft: Draft, move: RevealChallenge) -> None:
    begin_challenge(draft, _prepared(draft, move.prepared).but(id=draft.new_id()))


@rule(DiscardChallenge, "a prepared Challenge")
def discard(draft: Draft, move: DiscardChallenge) -> None:
    gone = _prepared(draft, move.prepared)
    _change(draft, prepared=tuple(one for one in draft.state.desk.prepared if one is not gone))


def _prepared(draft: Draft, key: int) -> Challenge:
    draft.gm_only("use prepared Challenges")
    return on_desk(draft.state, key)


def _change(draft: Draft, **fields: object) -> None:
    draft.set(desk=draft.state.desk.but(**fields))
