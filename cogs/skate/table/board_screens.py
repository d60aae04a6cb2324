"""The channel's board from the first turn on, and an Alter's last message."""

from cogs.kit import Block, Button, Divider, Screen, Style
from cogs.kit.text import countdown, lines, mention, safe, tr, width
from cogs.skate.common import phrases, routes
from cogs.skate.common.phrases import DAWN_ACCENT, TABLE_ACCENT, small
from cogs.skate.table.invitation_screens import halted, invitation, who
from cogs.skate.turns import reports
from cogs.skate.turns.arrival_screens import ROOM, left_behind
from engine.chance import fingerprint
from engine.skate.model import moves
from engine.skate.model.terms import Ending
from engine.skate.model.views import AlterView, BoardView, EndView, Seat
from engine.words import NOBODY


def board(game_id: int, view: BoardView) -> Screen:
    if view.ending:
        return _ended(game_id, view, view.ending)
    if view.step == 0:
        return invitation(game_id, view)
    blocks = [*(f"{who(seat)} · {_progress(seat)}" for seat in view.seats), _status(view)]
    if view.thread:
        blocks.append(tr("📖 Played in the open, in {thread}", thread=f"<#{view.thread}>"))
    controls = [routes.button(game_id, moves.Resume()) if view.halt else routes.open_turn(game_id)]
    if view.step > 1:
        controls.append(routes.journal(game_id))
    return Screen(
        f"**Dream Skate · {phrases.turn(view.turn, view.ties)}**",
        [*controls, routes.more(game_id)],
        follows=True,
        blocks=[*blocks, _dice_line(view)],
        accent=TABLE_ACCENT,
    )


def _progress(seat: Seat) -> str:
    if seat.player == NOBODY:
        return tr("plays when you seal")
    return tr("✅ sealed") if seat.sealed else tr("⏳ playing")


def _status(view: BoardView) -> str | None:
    if view.halt:
        return halted(view)
    if view.overdue:
        return tr("**The deadline has passed.** Whoever has sealed may claim or shelve the duel.")
    if view.due_at:
        return tr("The deadline is {when}.", when=countdown(view.due_at))
    return tr("Your turn is in your DMs, or here.") if view.options.by_dm else None


def _dice_line(view: BoardView) -> str:
    code = fingerprint(view.seed_hash, view.ending.mix if view.ending else None)
    return small(tr("Dice fingerprint `{code}`", code=code))


def outcome(view: BoardView, ending: Ending) -> str:
    if view.step:
        names = [safe(seat.name or "") for seat in view.seats]
    else:
        names = [mention(seat.player) for seat in view.seats]
    return f"{'☀️ ' * (ending.winner is not None)}**{phrases.outcome(ending, names)}**"


def _ended(game_id: int, view: BoardView, ending: Ending) -> Screen:
    if not view.step:
        return Screen(outcome(view, ending))
    blocks = [
        small(f"Dream Skate · {phrases.turn(view.turn, view.ties)}"),
        *(f"{who(seat)} · {tr('Wakefulness {n}', n=seat.wakefulness)}" for seat in view.seats),
        tr("Anyone can read the journals.") if view.shared else None,
        _dice_line(view),
    ]
    numbers = Button(tr("Every number"), routes.NUMBERS(game_id, None))
    controls = [
        *_afterwards(game_id, view, may_share=not view.shared),
        numbers,
        routes.more(game_id),
    ]
    return Screen(outcome(view, ending), controls, blocks=blocks, accent=DAWN_ACCENT)


def _afterwards(game_id: int, view: BoardView, *, may_share: bool) -> list[Button]:
    buttons = [routes.journal(game_id), routes.keepsake(game_id)]
    if all(seat.player >= NOBODY for seat in view.seats):  # nobody has erased their data
        buttons.append(routes.rematch(game_id))
        if may_share:
            buttons.append(routes.button(game_id, moves.Share()))
    return buttons


def last_message(game_id: int, view: EndView) -> Screen:
    table, seat = view.board, view.seat
    assert table.ending is not None
    if not table.step:
        return board(game_id, table)
    other = phrases.name_in(table.seats[1 - seat])
    above = lines(
        outcome(table, table.ending),
        phrases.scores(table.seats),
        *reports.news(view.news, other, table.seats[seat].wakefulness or 0),
    )
    prompt = phrases.closing_prompt(table.ending, seat, other)
    below = tr("**Your epilogue:** {prompt}", prompt=prompt)
    found, *rest = left_behind(view.found, other, ROOM - width(above + below))

    blocks: list[Block] = []
    if view.found and view.found.entry:
        blocks += Divider(), tr("**{other}'s last page:**", other=other), found
    if rest:
        blocks.append(Button(tr("Read on"), routes.THEIRS(game_id, table.step)))
    if view.has_unsealed:
        draft = Button(tr("My unsealed draft"), routes.ENTRY(game_id, table.step, seat, 0))
        blocks.append(draft)
    if seat in view.epilogues:
        write = Button(tr("Edit my epilogue"), routes.EPILOGUE(game_id))
    else:
        write = Button(tr("Write my epilogue"), routes.EPILOGUE(game_id), Style.PRIMARY)
    controls = [write, *_afterwards(game_id, table, may_share=seat not in view.sharing)]
    return Screen(above, controls, blocks=[*blocks, Divider(), below], accent=DAWN_ACCENT)


def summary(view: BoardView | AlterView | EndView) -> str:
    """Plain text that tells one of a player's duels from another."""
    if isinstance(view, AlterView):
        names = [view.name, view.other]
        if view.halt:
            return tr("{names}, on hold at turn {turn}", names=names, turn=view.turn)
        return tr("{names}, turn {turn}", names=names, turn=view.turn)
    table = view.board if isinstance(view, EndView) else view
    if table.ending and table.step:
        return phrases.outcome(table.ending, [seat.name or "" for seat in table.seats])
    return tr("Called off") if table.ending else tr("An invitation")
