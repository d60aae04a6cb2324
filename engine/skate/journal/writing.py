"""An entry from its first draft to the seal, later mending, and the epilogue."""

from msgspec.structs import replace

from engine.game import Context
from engine.language import Phrase
from engine.moves import rule
from engine.refusal import Refusal, Stale
from engine.skate.journal import drafts
from engine.skate.model import moves, views
from engine.skate.model.events import Entry, Epilogue, Mended
from engine.skate.model.state import Duel
from engine.skate.model.terms import LONGEST_ENTRY, Action, Draft, Finish, Page
from engine.skate.model.update import DuelUpdate, refuse_if_halted, refuse_if_over
from engine.skate.practice import opponent
from engine.skate.table import endings, one_account, open_play
from engine.skate.turns import clock, departure, lucidity
from engine.skate.turns.teaching import teach
from engine.words import LINE


def save_draft(update: DuelUpdate, move: moves.SaveDraft | moves.Seal) -> None:
    """It works in a pause too, so that no writing is lost. After the seal, it is a revision."""
    seat, ctx = update.seat_in_play(move.step), update.ctx
    turn = lucidity.drawn(update.state, seat)
    page = _page(ctx, move.entry, move.response)
    passages = tuple(drafts.rewritten(turn.draft.passages, page.entry)) if page.entry else ()
    if turn.result.action is Action.PROGRESS:
        named = ctx.words(move.established, Phrase("What you established"), optional=True)
        turn = replace(turn, established=named or None)
    drafts.keep(update, seat, turn, Draft(passages, page.response))


def seal(update: DuelUpdate, move: moves.Seal) -> None:
    if move.entry and 0 < move.step <= _last_entry(update.state, update.seat()):
        mend(update, moves.Mend(move.step, move.entry, move.response))  # Its turn has ended.
        return
    refuse_if_over(update.state)
    seat = update.seat_in_play(move.step)
    refuse_if_halted(update.state)
    if move != moves.Seal(move.step):
        save_draft(update, move)
    elif (turn := lucidity.drawn(update.state, seat)).page is None and turn.draft.passages:
        raise Stale("You have a draft. Read it, and then press Seal.")
    _seal(update, seat)


def _seal(update: DuelUpdate, seat: int) -> None:
    turn = lucidity.drawn(update.state, seat)
    draft = turn.draft if any(passage.message for passage in turn.draft.passages) else Draft()
    duel = update.state.changing(seat, lucidity=replace(turn, draft=draft))
    duel = lucidity.seal(duel, seat, turn.written)
    if clock.late(duel):
        update.state = clock.with_deadline(duel, update.ctx.now)
    else:
        _finish_turn(update, duel, seat)
    if duel.front == seat or duel.step != update.state.step:
        update.state = one_account.passed_on(update.state)


def seal_draft(update: DuelUpdate, move: moves.SealDraft) -> None:
    seat = update.seat_in_play(move.step)
    turn = lucidity.drawn(update.state, seat)
    if turn.page is not None:
        raise Stale("You have sealed this turn.")
    if turn.written.entry is None:
        raise Stale("Your draft is empty, so there is nothing to seal.")
    if move.checksum != turn.draft.checksum:
        raise Stale("Your draft has changed. Read it, and then press Seal.")
    _seal(update, seat)


def _finish_turn(update: DuelUpdate, duel: Duel, seat: int) -> None:
    chance = update.ctx.chance
    if seat in duel.messaged or duel.one_account:
        update.posts.append(views.turn_post(duel, seat, over=True))
    if duel.options.practice:
        duel = opponent.take_turn(duel, chance, update.events)
    update.state = clock.stopped(departure.depart(duel, chance, update.events))
    open_play.post_finished_turn(update)
    if update.state.ending:
        endings.wrap_up(update)
    else:
        update.state = teach(update.state)
    key = views.end_key if update.state.ending else views.turn_key
    update.answer = key(update.state, seat)


def mend(update: DuelUpdate, move: moves.Mend) -> None:
    seat, duel = update.seat(), update.state
    last = _last_entry(duel, seat)
    if not 0 < move.step <= last:
        raise Refusal("You have no entry for that turn.")
    page = _page(update.ctx, move.entry, move.response)
    if page.entry is None:
        raise Refusal("An entry can't be empty.")
    update.log(Mended(move.step, seat, page.entry, page.response))
    if move.step == last and duel.alters[1 - seat].found is not None:
        update.state = duel.changing(1 - seat, found=replace(page, edited=True))
    if (turn := duel.played_openly.get(move.step)) is not None:
        name, scape = duel.alters[seat].persona.name, duel.scape_of(seat, turn)
        entry = Entry(move.step, turn, seat, name, scape, page.entry, page.response)
        update.posts.append(open_play.entry_post(duel, replace(entry, edited=True)))


def write_epilogue(update: DuelUpdate, move: moves.WriteEpilogue) -> None:
    seat, duel = update.seat_after_the_end(), update.state
    text = update.ctx.words(move.text, Phrase("An epilogue"), LONGEST_ENTRY)
    update.log(Epilogue(seat, duel.alters[seat].persona.name, text))
    if not duel.alters[seat].has_epilogue:
        update.state = duel.changing(seat, has_epilogue=True)
        update.tell(1 - seat, views.Occasion.EPILOGUE)


def _last_entry(duel: Duel, seat: int) -> int:
    """The step of this Alter's last entry in the journals. Every earlier step has one too."""
    woke = duel.ending is not None and duel.ending.how is Finish.WOKE
    return max(duel.alters[seat].last_entry, duel.step if woke else duel.step - 1)


def _page(ctx: Context, entry: str, response: str = "") -> Page:
    return Page(
        ctx.words(entry, Phrase("An entry"), LONGEST_ENTRY, optional=True) or None,
        ctx.words(response, Phrase("A Response Prompt"), LINE, optional=True) or None,
    )


MOVES = [
    rule(moves.SaveDraft, save_draft),
    # A seal that comes too late is kept as an edit, so `seal` makes its own checks.
    rule(moves.Seal, seal, after_the_end=True),
    rule(moves.SealDraft, seal_draft, while_paused=False),
    rule(moves.Mend, mend, after_the_end=True),
    rule(moves.WriteEpilogue, write_epilogue, after_the_end=True),
]
