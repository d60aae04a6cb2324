"""The GM's secrets. Nothing here is logged, posted or undone, until a Challenge is revealed."""

from engine.chaser.challenges import begin_challenge, make_challenge
from engine.chaser.draft import Draft, kept, rule
from engine.chaser.state import MAX_CHALLENGES, Campaign, Challenge, Character, Prep
from engine.game import Move
from engine.refusal import Refusal, Stale
from engine.words import ENTRY, LINE, same


class WriteNotes(Move, frozen=True):
    text: str


class WritePrep(Move, frozen=True):
    answers: tuple[str, str, str, str, str]  # in the order of Prep's fields


class PrepareChallenge(Move, frozen=True):
    """One with the same name is replaced."""

    name: str
    tags: tuple[str, ...] = ()
    ratings: tuple[int, int, int] = (0, 0, 0)


class RevealChallenge(Move, frozen=True):
    """A copy goes on the table, so an undo loses nothing and it can be used again."""

    prepared: int


class DiscardChallenge(Move, frozen=True):
    prepared: int


def idle(state: Campaign, now: float) -> list[tuple[Character, float]]:
    """For how many seconds each player who is here has done nothing, the longest first."""
    active = state.desk.active
    start = min(active.values(), default=now)
    waits = [(seat, now - active.get(seat.id, start)) for seat in state.present]
    return sorted(waits, key=lambda wait: -wait[1])


def note_activity(draft: Draft) -> None:
    state, now = draft.state, draft.ctx.now
    if seat := state.seat_of(draft.ctx.actor):
        # A session's first move starts everyone's wait.
        active = state.desk.active or {one.id: now for one in state.present}
        draft.set(desk=state.desk.but(active={**active, seat.id: now}))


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
    others = [one for one in draft.state.desk.prepared if not same(one.name, new.name)]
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
    for challenge in draft.state.desk.prepared:
        if challenge.id == key:
            return challenge
    raise Stale("That Challenge is no longer on your desk.")


def _change(draft: Draft, **fields: object) -> None:
    draft.set(desk=draft.state.desk.but(**fields))
