"""Dream Skate as a game that the store can run. Each topic lists its own moves."""

from typing import Any

from engine.game import Context, Move, Outcome, Rules, Standing, waited_for
from engine.moves import Moves
from engine.skate.journal import bookmarks, drafts, reading, writing
from engine.skate.model import moves, views
from engine.skate.model.events import DuelEvent
from engine.skate.model.state import Duel
from engine.skate.model.terms import Halt
from engine.skate.model.update import DuelUpdate, refuse_if_halted, refuse_if_over
from engine.skate.table import absence, endings, halts, invitations, limits, one_account, open_play
from engine.skate.turns import clock, lucidity

MOVES = Moves(
    invitations.MOVES,
    one_account.MOVES,
    limits.MOVES,
    lucidity.MOVES,
    drafts.MOVES,
    writing.MOVES,
    halts.MOVES,
    open_play.MOVES,
    endings.MOVES,
    absence.MOVES,
)


def play(duel: Duel, move: Move, ctx: Context) -> Outcome[Duel]:
    named = None
    if isinstance(move, moves.AsSeat):
        named, move = move.seat, move.move
    kind = MOVES.rule_for(move)
    if not kind.after_the_end:
        refuse_if_over(duel)
    if not kind.while_paused:
        refuse_if_halted(duel)
    absence.refuse_if_away(duel, move, ctx.actor)
    update = DuelUpdate(duel, ctx, named)
    kind.apply(update, move)
    return update.outcome()


def standing(duel: Duel) -> Standing:
    alters = duel.alters
    if duel.ending and not duel.step:
        return Standing(finished=True)
    players = (alters[s].player for s in duel.people if s == 0 or alters[s].made)
    return Standing(
        players=tuple(dict.fromkeys(players)),
        waiting_for=waited_for(clock.waits(duel)),
        deadline=clock.deadline(duel),
        finished=duel.ending is not None,
        open=duel.vacant,
        invitation=not duel.step,
        away=tuple(dict.fromkeys(alters[seat].player for seat in duel.away)),
    )


def _without_own_reminders(duel: dict[str, Any]) -> dict[str, Any]:
    duel.pop("remind_at", None)
    for alter in duel["alters"]:
        alter.pop("nudged_at", None)
        alter.pop("reminders", None)
    if duel.get("halt") == Halt.PAUSED and "draw_offer" not in duel:
        duel["pause_notice"] = duel.get("notices", 0)
    return duel


SKATE: Rules[Duel, Move] = Rules(
    kind="skate",
    name="Dream Skate",
    state=Duel,
    events=DuelEvent,
    views=views.DuelView,
    play=play,
    standing=standing,
    view=views.view,
    posts=views.posts,
    worth=views.worth,
    may_read=reading.may_read,
    bookmarks=bookmarks.bookmarks,
    waits=clock.waits,
    pace=lambda duel: duel.options.pace,
    time_up=moves.TimeUp(),
    pause=moves.Pause(),
    leave=moves.Leave(),
    gone=moves.MarkAway,
    back=moves.MarkBack,
    end=moves.ModeratorEnds(),
    remove=moves.ModeratorRemoves,
    upgrades={1: _without_own_reminders},
)
