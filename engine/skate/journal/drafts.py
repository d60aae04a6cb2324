"""A draft's passages: the DMs that join it, change and leave it, and what a form makes of them."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.skate.model import moves
from engine.skate.model.state import Lucidity
from engine.skate.model.terms import BREAK, LONGEST_ENTRY, Draft, Passage
from engine.skate.model.update import DuelUpdate, refuse_if_halted
from engine.skate.turns import clock, lucidity
from engine.words import Words


def write_passage(update: DuelUpdate, move: moves.WritePassage) -> None:
    """A pause takes no new DM, since what is said then is seldom meant for the journal."""
    seat = update.seat_in_play(move.step)
    turn = lucidity.drawn(update.state, seat)
    passages = list(turn.passages)
    new = Passage(update.ctx.words(move.text, Phrase("An entry"), LONGEST_ENTRY), move.message)
    # Discord's ids sort by the time sent.
    place = next((n for n, one in enumerate(passages) if one.message >= new.message), len(passages))
    is_edit = turn.draft.has(new.message)
    if is_edit:
        passages = [new if one.message == new.message else one for one in passages]
    else:
        refuse_if_halted(update.state)
        if turn.page is not None and not move.after_the_seal:
            raise Stale("You have sealed this turn.")
        passages.insert(place, new)
    draft = Draft(tuple(passages), turn.written.response)
    # This is how a form's boxes count, and the draft must fit back into them.
    if (length := len((draft.page.entry or "").encode("utf-16-le")) // 2) > LONGEST_ENTRY:
        raise Refusal(
            "An entry can be at most {limit} characters, and that would make it {length}. "
            "The rest of your draft is safe.",
            limit=LONGEST_ENTRY,
            length=length,
        )
    keep(update, seat, turn, draft)
    # Practice in a server has sent no DMs so far, but the draft must show where it is written.
    update.set(options=replace(update.state.options, by_dm=True))


def take_out(update: DuelUpdate, move: moves.TakeOut) -> None:
    """A sealed entry that loses its last passage is no longer sealed."""
    seat = update.seat_in_play(move.step)
    turn = lucidity.drawn(update.state, seat)
    if not turn.draft.has(move.message):
        raise Stale("That message is no longer in your draft.")
    left = tuple(one for one in turn.draft.passages if one.message != move.message)
    if turn.page is not None and not left:
        turn = replace(turn, page=None)
        update.state = clock.stopped(update.state)
    keep(update, seat, turn, replace(turn.draft, passages=left))


def keep(update: DuelUpdate, seat: int, turn: Lucidity, draft: Draft) -> None:
    """Store the draft, unless that would empty an entry that is already sealed."""
    if turn.page is None or draft.passages:
        turn = replace(turn, draft=draft, page=turn.page and draft.page)
        update.state = update.state.changing(seat, lucidity=turn)


def rewritten(before: Sequence[Passage], entry: Words) -> Iterator[Passage]:
    """The passages of a form's text. A DM that the form left whole goes on following its edits."""
    rest = entry.split(BREAK)

    def typed(paragraphs: list[str]) -> Iterator[Passage]:
        if (text := BREAK.join(paragraphs)).strip():
            yield Passage(Words(text, entry.by))

    for passage in (one for one in before if one.message):
        own = passage.text.split(BREAK)
        start = next((n for n in range(len(rest)) if rest[n : n + len(own)] == own), None)
        if start is not None:
            yield from typed(rest[:start])
            yield passage
            rest = rest[start + len(own) :]
    yield from typed(rest)


MOVES = [rule(moves.WritePassage, write_passage), rule(moves.TakeOut, take_out)]
