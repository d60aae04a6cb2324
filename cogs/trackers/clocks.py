"""`/track clock`: a clock's message, the list of a channel's clocks, and its maker's buttons."""

import re
from functools import partial
from typing import Literal

from discord import app_commands

from cogs.kit import (
    Beside,
    Bot,
    Button,
    Form,
    Referee,
    Route,
    Screen,
    Style,
    Tap,
    Text,
    Typing,
    suggests,
    tapped,
)
from cogs.kit.text import mention, safe, tr
from cogs.kit.ui.pager import paged
from cogs.trackers.common import ACCENT, amount_of, game_here, may_manage
from engine.files import excerpt
from engine.refusal import Refusal
from engine.store import Game
from engine.trackers import clocks as c
from engine.trackers.clocks import LARGEST, MOST_SEGMENTS, RULES, Clock, Clocks

PLAY = Route[int, c.ClockMove]("clock.play")
AMOUNT = Route[int, int, int]("clock.amount")
OPEN = Route[int, int]("clock.open")
REMOVE = Route[int, int]("clock.remove")
LIST = Route[int, int]("clock.list")

PAGE = 5

_WITH_SIZE = re.compile(r"(.+?)\s*[,，]\s*(\d{1,9})\s*")  # as in "Alarm, 6"
_SIGNED = re.compile(r"\s*([-−–+=])(.*\S.*)")


@suggests
async def clocks_here(typing: Typing) -> list[str]:
    game = await game_here(typing, RULES)
    seen = c.view(game.state, typing.user_id) if game else ()
    return typing.matching(dict.fromkeys(str(one.name) for one in seen))


@app_commands.command(description="Make, change or list clocks and counters, for progress or HP")
@app_commands.describe(
    name="A new clock and its size, such as Alarm, 6. Or one that is here",
    size="For a new clock: its segments, or the most that it counts to",
    start="For a new clock. Without this, a size of up to 12 starts empty, and a larger one full",
    secret="For a new clock: only you see it, until you reveal it",
    change="Such as +1, -7, -2d6 or =20",
)
@app_commands.autocomplete(name=clocks_here)
@tapped
async def clock(
    tap: Tap,
    name: str | None = None,
    size: app_commands.Range[int, 1, LARGEST] | None = None,
    start: Literal["empty", "full"] | None = None,
    secret: bool = False,
    change: str | None = None,
) -> None:
    game = await game_here(tap, RULES)
    game = game and await tap.load(RULES, game.id)
    if name is None:
        if size or start or secret or change:
            raise Refusal("Give the clock's name too, such as Alarm.")
        await tap.reply(await present(tap, game))
        return
    found = game and c.called(game.state, tap.user_id, name)
    if game and found and not (size or start or secret):
        await _use(tap, game, found, change)
        return
    if (sized := _WITH_SIZE.fullmatch(name)) and size in (None, int(sized[2])):
        name, size = sized[1], int(sized[2])
    if size is None and not found:
        # The number in `Ogre 59` may be a size, or part of a name like `Goblin 2`.
        numbered = re.fullmatch(r"(.*[^\s:,])[\s:]+(\d+)", name)
        called, guess = numbered.groups() if numbered else (name, "6")
        raise Refusal(
            "This channel has no clock called {name}. To make it, give a size, as in “{example}”.",
            name=excerpt(name),
            example=f"{excerpt(called)}, {guess}",
        )
    if change:
        raise Refusal("Make the clock first, and then change it.")
    full = None if start is None else start == "full"
    await _make(tap, game, c.MakeClock(name, 1 if size is None else size, full, secret))


async def _make(tap: Tap, game: Game[Clocks] | None, move: c.MakeClock) -> None:
    try:
        made = None if game else await tap.start(RULES, partial(c.play, Clocks(), move))
    except Refusal:  # Somebody else may have made the channel's first clock at the same moment.
        if (game := await game_here(tap, RULES)) is None:
            raise
    if game:
        made = await tap.play(RULES, game.id, move)
    if made and move.secret:
        await tap.reply(_private(tap, made.game, made.game.state.clocks[-1]))


async def _use(tap: Tap, game: Game[Clocks], found: Clock, change: str | None) -> None:
    if change:
        move = await _typed_change(tap, found.number, found.step, change)
        game = (await tap.play(RULES, game.id, move)).game
    if found.secret:
        await tap.reply(_private(tap, game, c.numbered(game.state, tap.user_id, found.number)))
    else:
        await tap.bring(game, found.key)


async def _typed_change(tap: Tap, number: int, step: int, typed: str) -> c.ChangeClock:
    """The sign goes for all that follows it, so -2d6+3 takes away 2d6+3."""
    if (signed := _SIGNED.fullmatch(typed)) is None:
        raise Refusal("Begin with + to add, - to take away or = to set, as in -7.")
    amount = (await amount_of(tap, signed[2])).value
    if not amount.is_integer():
        raise Refusal("A clock counts in whole numbers, and that makes {amount}.", amount=amount)
    if signed[1] == "=":
        return c.ChangeClock(number, step, int(amount), sets=True)
    amount = max(amount, 0)  # Damage of d4-2 must not heal.
    return c.ChangeClock(number, step, int(amount if signed[1] == "+" else -amount))


@PLAY.handler
async def play(tap: Tap, game_id: int, move: c.ClockMove) -> None:
    game = (await tap.play(RULES, game_id, move)).game
    if isinstance(move, c.RemoveClock):
        await tap.show(await present(tap, game))
    elif tap.on_private_message:
        await tap.show(_private(tap, game, c.numbered(game.state, tap.user_id, move.clock)))


@AMOUNT.handler
async def ask_amount(tap: Tap, game_id: int, number: int, step: int) -> None:
    if tap.sent:
        typed = tap.fields.get("amount", "")
        await play(tap, game_id, await _typed_change(tap, number, step, typed))
        return
    found = c.numbered((await tap.load(RULES, game_id)).state, tap.user_id, number)
    box = Text("amount", tr("Change"), hint=tr("Such as +1, -7, -2d6 or =20"), limit=200)
    await tap.form(Form(found.name, AMOUNT(game_id, number, found.step), [box]))


@OPEN.handler
async def open_clock(tap: Tap, game_id: int, number: int) -> None:
    game = await tap.load(RULES, game_id)
    await tap.show(_private(tap, game, c.numbered(game.state, tap.user_id, number)))


@REMOVE.handler
async def ask_to_remove(tap: Tap, game_id: int, number: int) -> None:
    found = c.numbered((await tap.load(RULES, game_id)).state, tap.user_id, number)
    remove = Button(tr("Remove it"), PLAY(game_id, c.RemoveClock(number)), Style.DANGER)
    blocks = [tr("**Remove this clock?** That can't be undone."), _reading(found)]
    buttons = [remove, Button(tr("Back"), OPEN(game_id, number))]
    await tap.show(Screen(blocks=blocks, controls=buttons, accent=ACCENT))


@LIST.handler
async def show_list(tap: Tap, game_id: int, page: int) -> None:
    await tap.show(await present(tap, await tap.load(RULES, game_id), page))


async def present(tap: Tap, game: Game[Clocks] | None, page: int = 0) -> Screen:
    seen = c.view(game.state, tap.user_id) if game else ()
    how = "-# " + tr(
        "`/track clock name: Alarm, 6` makes one. Each person can have {limit} here.",
        limit=c.MOST_EACH,
    )
    if game is None or not seen:
        return Screen(blocks=[tr("**This channel has no clocks.**"), how], accent=ACCENT)
    pager = paged(len(seen), page, LIST, game.id, size=PAGE)
    rows = [
        Beside(_reading(one), Button(tr("Open"), OPEN(game.id, one.number)))
        for one in pager.shown(seen)
    ]
    return Screen(blocks=[*rows, how], controls=[pager.buttons()], accent=ACCENT)


async def post(bot: Bot, game_id: int, view: Clock) -> Screen:
    if view.removed:
        blocks = [_reading(view), "-# " + tr("Removed.")]
        return Screen(blocks=blocks, accent=ACCENT, stays_deleted=True)
    head = Beside(_reading(view), Button(tr("More…"), OPEN(game_id, view.number)))
    return Screen(
        blocks=[head, _notes(view), _changing(game_id, view)], accent=ACCENT, follows=True
    )


def _private(tap: Tap, game: Game[Clocks], one: Clock) -> Screen:
    owns = may_manage(tap, game, one.maker)
    own = []
    if one.secret:
        own.append(Button(tr("Reveal"), PLAY(game.id, c.RevealClock(one.number)), Style.PRIMARY))
    elif owns:
        label = tr("Unlock") if one.locked else tr("Lock")
        own.append(Button(label, PLAY(game.id, c.LockClock(one.number, not one.locked))))
    if owns:
        own.append(Button(tr("Remove…"), REMOVE(game.id, one.number)))
    changing = _changing(game.id, one) if owns or not one.locked else []
    controls = [changing, [*own, Button(tr("All clocks"), LIST(game.id, 0))]]
    return Screen(blocks=[_reading(one), _notes(one)], controls=controls, accent=ACCENT)


def _changing(game_id: int, one: Clock) -> list[Button]:
    def by(label: str, amount: int, end: int) -> Button:
        move = c.ChangeClock(one.number, one.step, amount)
        return Button(label, PLAY(game_id, move), disabled=one.value == end)

    typed = Button(tr("Amount…"), AMOUNT(game_id, one.number, one.step))
    return [by("−1", -1, 0), by("+1", 1, one.size), typed]


def _notes(one: Clock) -> str:
    changes = (
        tr(
            "{name}: {before} → {after}",
            name=mention(each.by),
            before=each.before,
            after=each.after,
        )
        for each in reversed(one.changes)
    )
    if one.secret:
        note = tr("Only you see this clock. `/track clock` finds it again.")
    elif one.locked:
        note = tr("Only {name} changes it.", name=mention(one.maker))
    else:
        note = tr("Made by {name}. Anyone can change it.", name=mention(one.maker))
    return "\n".join(f"-# {line}" for line in (*changes, note))


def _reading(one: Clock) -> str:
    """The bar of a counter looks empty or full only when it is."""
    cells = one.size if one.size <= MOST_SEGMENTS else 10
    filled = cells if one.value == one.size else min(-(-one.value * cells // one.size), cells - 1)
    head = tr("**{name}: {value} of {size}**", name=safe(one.name), value=one.value, size=one.size)
    return f"{'🔒 ' if one.secret else ''}{head}\n{'▰' * filled}{'▱' * (cells - filled)}"


def summary(seen: tuple[Clock, ...]) -> str:
    """`/games` may be read over a shoulder, so it names no secret clock."""
    return ", ".join(f"{one.name} {one.value}/{one.size}" for one in seen if not one.secret)


REFEREE = Referee(rules=RULES, post=post, present=present, summary=summary)
