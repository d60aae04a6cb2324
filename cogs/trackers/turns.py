"""`/track turns`: the order's message, its forms, and the keeper's private screens."""

import re
from functools import partial

from discord import app_commands

from cogs.kit import (
    Block,
    Bot,
    Button,
    Choice,
    Form,
    Menu,
    Notice,
    Option,
    Referee,
    Route,
    Screen,
    Style,
    Tap,
    Text,
    tapped,
)
from cogs.kit.text import mention, safe, tr
from cogs.trackers.common import ACCENT, amount_of, game_here, may_manage
from engine.refusal import Refusal
from engine.store import Game
from engine.trackers import turns as t
from engine.trackers.turns import MOST_ENTRIES, RULES, Call, Entrant, Order, OrderEntry, Turn
from engine.words import NAME

Pressed = t.PassTurn | t.LeaveOrder | t.EndOrder  # No id may carry a score, or call it rolled.

PLAY = Route[int, Pressed]("turns.play")
JOIN = Route[int]("turns.join")
ADD = Route[int, int]("turns.add")
MORE = Route[int]("turns.more")
PICK = Route[int]("turns.pick")
EDIT = Route[int, t.EntryMove]("turns.edit")
END = Route[int]("turns.end")

_GROUP = re.compile(r"([1-9]\d{0,5})\s*[x×]?\s+(\S.*)")  # as in "3 goblins"


@app_commands.command(description="Start this channel's turn order (initiative), or show it again")
@app_commands.describe(lowest_first="In a new order, the lowest number goes first")
@tapped
async def turns(tap: Tap, lowest_first: bool | None = None) -> None:
    game = await game_here(tap, RULES)
    if game is None:
        await tap.start(RULES, partial(t.begin, lowest_first=bool(lowest_first)))
    elif lowest_first not in (None, game.state.lowest_first):
        raise Refusal("This channel's turn order runs the other way. End it to start another.")
    else:
        await tap.bring(await tap.load(RULES, game.id), t.BOARD)


@PLAY.handler
async def pressed(tap: Tap, game_id: int, move: Pressed) -> None:
    await _play(tap, game_id, move)


async def _play(tap: Tap, game_id: int, move: t.AnyMove) -> None:
    played = await tap.play(RULES, game_id, move)
    if tap.on_private_message:
        await tap.show(await present(tap, played.game))


@JOIN.handler
async def join(tap: Tap, game_id: int) -> None:
    if tap.sent:
        entrant = await _entrant(tap, tap.fields.get("name", ""), tap.fields.get("score", ""))
        await _play(tap, game_id, t.JoinOrder(entrant))
        return
    t.check_may_join((await tap.load(RULES, game_id)).state, tap.user_id)
    name = Text("name", tr("Your character's name"), limit=NAME, required=False)
    await tap.form(Form(tr("Join the turn order"), JOIN(game_id), [_score_box(), name]))


@ADD.handler
async def add(tap: Tap, game_id: int, additions: int) -> None:
    if not tap.sent:
        await tap.form(_adding_form(game_id, (await tap.load(RULES, game_id)).state))
        return
    shares = tap.picks.get("groups") == ["shared"]
    wanted = [
        (name, own.strip() or tap.fields.get("score", ""))
        for line in filter(str.strip, tap.fields.get("names", "").splitlines())
        for names, _, own in [line.partition(":")]
        for name in ([names] if shares else _members(names))
    ]
    if not wanted:
        raise Refusal("Write a name on each line.")
    # One too many is enough for the rules to refuse, and no more need be rolled.
    entrants = [await _entrant(tap, *one) for one in wanted[: MOST_ENTRIES + 1]]
    await _play(tap, game_id, t.AddOthers(additions, tuple(entrants)))


@MORE.handler
async def more(tap: Tap, game_id: int) -> None:
    await tap.show(await present(tap, await tap.load(RULES, game_id)))


@PICK.handler
async def pick(tap: Tap, game_id: int) -> None:
    game = await tap.load(RULES, game_id)
    entry = next((one for one in game.state.entries if str(one.number) in tap.values), None)
    await tap.show(await present(tap, game, entry))


@EDIT.handler
async def edit(tap: Tap, game_id: int, move: t.EntryMove) -> None:
    game = (await tap.play(RULES, game_id, move)).game
    await tap.show(await present(tap, game, game.state.entry(move.entry)))


@END.handler
async def ask_to_end(tap: Tap, game_id: int) -> None:
    end = Button(tr("End it"), PLAY(game_id, t.EndOrder()), Style.DANGER)
    question = tr("**End this turn order?** That can't be undone.")
    await tap.show(Screen(question, [end, Button(tr("Back"), MORE(game_id))], accent=ACCENT))


def _members(names: str) -> list[str]:
    if (group := _GROUP.fullmatch(names.strip())) is None:
        return [names]
    count = min(int(group[1]), MOST_ENTRIES + 1)
    return [f"{group[2]} {n}" for n in range(1, count + 1)] if count > 1 else [group[2]]


async def _entrant(tap: Tap, name: str, score: str) -> Entrant:
    return Entrant(name, *await amount_of(tap, score)) if score.strip() else Entrant(name)


def _score_box(value: str = "") -> Text:
    hint = tr("Such as 14, d20+3 or a saved roll. Leave it empty to go last.")
    return Text("score", tr("A number or a roll"), value, hint, limit=200, required=False)


def _adding_form(game_id: int, order: Order) -> Form:
    hint = tr("One to a line. A colon gives a line its own number or roll.")
    example = tr("3 goblins\nOgre: d20-1\nFalling rocks: 20")
    names = Text("names", tr("Who"), hint=hint, placeholder=example, limit=2000, long=True)
    ways = [
        Option(tr("A turn each"), "each", chosen=True),
        Option(tr("One turn together"), "shared"),
    ]
    groups = Choice("groups", tr("A group, such as 3 goblins, takes"), ways)
    return Form(tr("Add others"), ADD(game_id, order.additions), [names, _score_box("d20"), groups])


async def post(bot: Bot, game_id: int, view: Order | Call) -> Screen:
    if isinstance(view, Call):
        text, buttons, _ = notice(game_id, view.turn)
        return Screen(f"{mention(view.who)} {text}", buttons, ping=[view.who])
    if view.over:
        return Screen(blocks=_lines(view), accent=ACCENT)
    has_anyone = view.anyone_takes_turns
    buttons = [
        Button(tr("Join"), JOIN(game_id), Style.PLAIN if has_anyone else Style.PRIMARY),
        Button(tr("More…"), MORE(game_id)),
    ]
    if has_anyone:
        buttons.insert(0, _onward(game_id, view))
    return Screen(blocks=_lines(view), controls=buttons, accent=ACCENT, follows=True)


async def present(tap: Tap, game: Game[Order], picked: OrderEntry | None = None) -> Screen:
    """The order, with what this person may do to it, or to the entry that they picked."""
    order, blocks = game.state, _lines(game.state, picked)
    if order.over:
        return Screen(blocks=blocks, accent=ACCENT)
    keeps = may_manage(tap, game, order.keeper)
    if keeps and picked:
        return Screen(blocks=blocks + _entry_buttons(game.id, order, picked), accent=ACCENT)
    buttons = []
    if (keeps and order.entries) or tap.user_id in game.standing.waiting_for:
        buttons.append(_onward(game.id, order))
    if keeps and order.current:
        buttons.append(Button(tr("Step back"), PLAY(game.id, t.PassTurn(order.step, back=True))))
    if keeps:
        buttons.append(Button(tr("Add others…"), ADD(game.id, order.additions)))
    if keeps and order.entries:
        options = [Option(await _label(tap, entry), str(entry.number)) for entry in order.entries]
        blocks.append(Menu(tr("Move, skip or remove…"), PICK(game.id), options))
    if tap.user_id not in game.standing.players:
        buttons.append(Button(tr("Join"), JOIN(game.id)))
    elif tap.user_id != order.keeper:
        buttons.append(Button(tr("Leave"), PLAY(game.id, t.LeaveOrder())))
    if keeps or order.is_abandoned(tap.now):
        buttons.append(Button(tr("End…"), END(game.id)))
    return Screen(blocks=blocks, controls=buttons, accent=ACCENT)


def _onward(game_id: int, order: Order) -> Button:
    label = tr("Next turn") if order.current else tr("Start")
    return Button(label, PLAY(game_id, t.PassTurn(order.step)), Style.PRIMARY)


def _entry_buttons(game_id: int, order: Order, entry: OrderEntry) -> list[Block]:
    def button(label: str, move: t.EntryMove, *, disabled: bool = False) -> Button:
        return Button(label, EDIT(game_id, move), disabled=disabled)

    place, number = order.entries.index(entry), entry.number
    skip = tr("Stop skipping") if entry.skipped else tr("Skip")
    moving = [
        button(tr("Earlier"), t.MoveEntry(number, place - 1), disabled=place == 0),
        button(tr("Later"), t.MoveEntry(number, place + 1), disabled=entry is order.entries[-1]),
        button(skip, t.SkipEntry(number, not entry.skipped)),
    ]
    removing = [button(tr("Remove"), t.RemoveEntry(number))]
    if entry.player not in (0, order.keeper):
        removing.append(button(tr("Keep out"), t.RemoveEntry(number, keep_out=True)))
    return [moving, [*removing, Button(tr("Done"), MORE(game_id), Style.PRIMARY)]]


def _lines(order: Order, picked: OrderEntry | None = None) -> list[Block]:
    if order.over:
        heading = tr("**The turn order has ended.**")
    elif order.current:
        heading = tr(
            "**Round {round}: {name} is up**", round=order.round, name=_name(order.current)
        )
    else:
        heading = tr("**Turn order**")
    notes = [tr("Kept by {name}", name=mention(order.keeper))]
    if order.lowest_first:
        notes.append(tr("lowest first"))
    if not order.round and not order.over:
        notes.append(tr("room for {limit}", limit=MOST_ENTRIES))
    invitation = tr("Press **Join** to take turns. **More…** lets its keeper add others.")
    return [
        heading,
        *(_line(order, entry, entry is picked) for entry in order.entries),
        None if order.entries or order.over else invitation,
        "-# " + " · ".join(notes),
    ]


def _line(order: Order, entry: OrderEntry, is_picked: bool) -> str:
    is_up = entry.number == order.up and not order.over
    parts = [
        None if entry.score is None else f"`{entry.score:.10g}`",
        f"**{_name(entry)}**" if is_up else _name(entry),
        f"({mention(entry.player)})" if entry.name and entry.player else None,
        "🎲" if entry.rolled else None,
        None if order.takes_turns(entry) else tr("(skipped)"),
        "✏️" if is_picked else None,
    ]
    return ("▶ " if is_up else "") + " ".join(filter(None, parts))


def _name(entry: OrderEntry) -> str:
    return safe(entry.name) or mention(entry.player)


async def _label(tap: Tap, entry: OrderEntry) -> str:
    return entry.name or await tap.name_of(entry.player)


def notice(game_id: int, turn: Turn) -> Notice:
    if turn.name:
        text = tr("Round {round}: {name} is up.", round=turn.round, name=safe(turn.name))
    else:
        text = tr("Round {round}: it's your turn.", round=turn.round)
    done = Button(tr("End the turn"), PLAY(game_id, t.PassTurn(turn.step)), Style.PRIMARY)
    return Notice(text, [done, Button(tr("More…"), MORE(game_id))], tr("a turn"))


def summary(order: Order) -> str:
    return tr("Round {round}", round=order.round) if order.round else ""


REFEREE = Referee(rules=RULES, post=post, present=present, notice=notice, summary=summary)
