"""How each thing that a duel waits for reads, and each piece of its news."""

from cogs.kit import Button, Notice, Screen
from cogs.kit.text import countdown, lines, mention, safe, tr
from cogs.skate.common import phrases, routes
from cogs.skate.table.board_screens import outcome
from cogs.skate.table.invitation_screens import resuming
from engine.language import Phrase
from engine.skate.model import moves
from engine.skate.model.state import Duel
from engine.skate.model.terms import Halt
from engine.skate.model.views import NoticeView, Occasion, Reason
from engine.skate.turns import clock

_TEXTS = {
    Occasion.INVITED: Phrase("{other} invites you to a duel."),
    Occasion.ALTER_DUE: Phrase("Your duel is waiting for you to make your Alter."),
    Occasion.VOLUNTEERED: Phrase("{other} offers to take up your open invitation."),
    Occasion.CHOSEN: Phrase("{other} said yes to your offer to play."),
    Occasion.TURNED_DOWN: Phrase("{other}'s invitation won't be yours this time."),
    Occasion.SWAP_ASKED: Phrase("{other} would rather trade Homescapes with you."),
    Occasion.SWAPPED: Phrase("{other} agreed to trade Homescapes."),
    Occasion.NOT_SWAPPED: Phrase("{other} would rather keep the Homescapes as they are."),
    Occasion.TURN: Phrase("Play turn {turn} of your duel with {other}."),
    Occasion.TURN_BY_DEADLINE: Phrase("{other} has sealed turn {turn}. Your deadline is {when}."),
    Occasion.OVERDUE: Phrase(
        "{other} has missed the deadline. You can claim the win, shelve the duel, or wait."
    ),
    Occasion.LIMITS_CHANGED: Phrase("The off-limits list in your duel with {other} has changed."),
    Occasion.PAUSED: Phrase("Your duel is paused. Nobody owes a reason."),
    Occasion.SHELVED: Phrase("The deadline passed, so {other} shelved your duel."),
    Occasion.DESERTED: Phrase(
        "{other} can't play on that server now, so your duel has stopped. "
        "End it, or keep it to go on with if they come back."
    ),
    Occasion.RETURNED: Phrase("{other} is back. Your duel goes on once you have both resumed it."),
    Occasion.RESUME_ASKED: Phrase("{other} is ready to go on. Resume only when you are too."),
    Occasion.RESUMED: Phrase("{other} pressed Resume too, so your duel goes on."),
    Occasion.DRAW_OFFERED: Phrase("{other} offers to end your duel in a draw."),
    Occasion.DRAW_DECLINED: Phrase("{other} would rather play on than draw."),
    Occasion.DRAW_WITHDRAWN: Phrase("{other} took back the offer of a draw."),
    Occasion.OPEN_ASKED: Phrase(
        "{other} would like to play in the open.\nFrom now on, each finished turn's entries "
        "would go to a thread. Numbers and prompts stay secret."
    ),
    Occasion.OPENED: Phrase("{other} agreed, so your duel is now played in the open."),
    Occasion.CLOSED: Phrase("{other} chose to keep your duel private from here on."),
    Occasion.EPILOGUE: Phrase("{other} has written an epilogue."),
    Occasion.SHARE_ASKED: Phrase(
        "{other} would let the channel read your journals. It's up to you."
    ),
    Occasion.SHARED: Phrase("{other} agreed, so anyone in the channel can read your journals."),
}
_LABELS = {
    Occasion.INVITED: Phrase("an invitation to answer"),
    Occasion.ALTER_DUE: Phrase("an Alter to make"),
    Occasion.VOLUNTEERED: Phrase("an offer to answer"),
    Occasion.SWAP_ASKED: Phrase("an offer to answer"),
    Occasion.DRAW_OFFERED: Phrase("an offer to answer"),
    Occasion.RESUME_ASKED: Phrase("a duel to resume"),
    Occasion.TURN: Phrase("a turn to play"),
    Occasion.TURN_BY_DEADLINE: Phrase("a turn to play"),
}


def worded(game_id: int, why: Reason) -> Notice:
    other = f"**{phrases.short(why.name)}**" if why.name else mention(why.other)
    if why.ending is None:
        when = countdown(why.due_at or 0)
        text = tr(_TEXTS[why.notice].message, other=other, turn=why.turn, when=when)
    else:
        mine = f"**{phrases.short(why.own_name)}**" if why.own_name else tr("Someone")
        said = phrases.outcome(why.ending, [other, mine] if why.seat else [mine, other])
        text = tr("Your duel is over. {outcome}", outcome=said) if why.step else said
    return Notice(text, _buttons(game_id, why), str(_LABELS.get(why.notice, "")))


def unsealed(duel: Duel, user: int) -> str | None:
    """A line for notices that go by DM, about this player's open turn.

    It warns of a draft that they forgot to seal, and of a prompt that a new limit replaced.
    """
    late = (duel.alters[seat] for seat in clock.late(duel))
    turns = [one.lucidity for one in late if one.player == user and one.lucidity]
    said = list(map(phrases.replaced, turns))
    if any(turn.passages for turn in turns):
        said.append(tr("📝 **Your draft isn't sealed yet.** It counts only once you press Seal."))
    return lines(*said) or None


def _buttons(game_id: int, why: Reason) -> list[Button]:
    match why.notice:
        case (
            Occasion.INVITED
            | Occasion.CHOSEN
            | Occasion.ALTER_DUE
            | Occasion.SWAPPED
            | Occasion.NOT_SWAPPED
        ):
            return [Button(tr("See the invitation"), routes.OPEN(game_id))]
        case Occasion.VOLUNTEERED:
            return routes.answers_to_volunteer(game_id, why.other)
        case Occasion.SWAP_ASKED:
            return routes.answers_to_swap(game_id)
        case Occasion.ENDED if why.step:
            return [Button(tr("See how it ended"), routes.OPEN(game_id))]
        case Occasion.TURNED_DOWN | Occasion.ENDED:
            return [Button(tr("Try a practice duel"), routes.PRACTICE())]
        case Occasion.OVERDUE:
            return routes.answers_to_delay(game_id, why.step)
        case Occasion.LIMITS_CHANGED:
            return [Button(tr("See the list"), routes.MORE(game_id))]
        case Occasion.DESERTED:
            keep = Button(tr("Keep it"), routes.PLAY(game_id, moves.Resume()))
            return [keep, Button(tr("End it"), routes.PLAY(game_id, moves.WalkAway()))]
        case Occasion.SHELVED | Occasion.RESUME_ASKED | Occasion.RETURNED:
            return [routes.button(game_id, moves.Resume())]
        case Occasion.DRAW_OFFERED:
            return routes.answers_to_draw(game_id)
        case Occasion.OPEN_ASKED:
            agree = Button(tr("Play in the open"), routes.OPEN_PLAY(game_id))
            return [agree, routes.button(game_id, moves.CloseOpenPlay())]
        case Occasion.EPILOGUE:
            return [Button(tr("Read it"), routes.EPILOGUES(game_id, 0))]
        case Occasion.SHARE_ASKED:
            return [routes.button(game_id, moves.Share())]
        case Occasion.PAUSED | Occasion.SHARED | Occasion.CLOSED | Occasion.OPENED:
            return [Button(tr("Open the duel"), routes.OPEN(game_id))]
    return [routes.open_turn(game_id)]


def post(game_id: int, view: NoticeView) -> Screen:
    table = view.board
    names = [f"**{safe(seat.name)}**" for seat in table.seats if seat.name]
    match view.notice:
        case Occasion.PAUSED:
            return _pause(game_id, view, names)
        case Occasion.SHARED:
            text = tr("📖 The Dream Skate journals of {names} are open to all.", names=names)
            return Screen(text, [routes.journal(game_id), routes.keepsake(game_id)])
        case Occasion.OPENED:
            return Screen(
                tr(
                    "📖 {names} are playing in the open. Each finished turn's entries appear here. "
                    "Numbers and prompts stay secret until the end.",
                    names=names,
                )
            )
        case Occasion.CLOSED:
            return Screen(tr("📕 The rest of the duel of {names} is private.", names=names))
        case Occasion.ENDED if table.ending:
            text = lines(outcome(table, table.ending), tr("The journal now shows each prompt."))
            return Screen(text, [routes.journal(game_id)] if table.step > 1 else [])
    # Release 1.0.0 told players by posts, and a database from then may still owe one.
    other = table.seats[1 - view.seat]
    notice = view.notice if view.notice in _TEXTS else Occasion.TURN
    said = worded(game_id, Reason(notice, other.player, other.name, table.step, table.turn))
    return Screen(said.text, said.buttons)


def _pause(game_id: int, view: NoticeView, names: list[str]) -> Screen:
    table = view.board
    if table.ending:
        return Screen(
            phrases.small(tr("A Dream Skate duel took a break here, and has since ended."))
        )
    if table.halt is not Halt.PAUSED:
        return Screen(phrases.small(tr("▶️ A Dream Skate duel took a break here, and has resumed.")))
    if table.step:
        title = tr("⏸️ Dream Skate is paused for {names}. Nobody owes a reason.", names=names)
    else:
        title = tr("⏸️ A Dream Skate invitation is paused. Nobody owes a reason.")
    meanwhile = tr("Meanwhile you can add a limit, swap a prompt, or use `/skate end`.")
    controls = [routes.button(game_id, moves.Resume())]
    if table.step:
        controls.append(routes.limits(game_id))
    return Screen(lines(title, resuming(table), meanwhile if table.step else None), controls)
