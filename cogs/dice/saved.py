"""`/saved`: rolls that a person keeps under names, on every server, and those a server shares."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial

from discord import app_commands
from msgspec.structs import replace

from cogs.dice.questions import Dialects, answered, pressed, question
from cogs.dice.typed import DIALECT_HELP, SAVED, Rolls, SavedRoll, audience_of, read, rolls_of
from cogs.dice.wording import reading_line
from cogs.kit import Route, Screen, Tap, Typing, suggests, tapped
from cogs.kit.text import lines, plain, safe, tr, tr_n
from cogs.kit.ui.pager import paged
from engine.dice.dialects import DIALECTS, DialectName
from engine.dice.notation import Ambiguous, parse
from engine.dice.terms import MAX_LENGTH, RollRequest, dice_in
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import NAME, NOBODY, Words, folded, named, tidy

MOST_SAVED = 50
PAGE = 10

LIST = Route[int]("saved.list")
ANSWER = Route[bool, bool, int, Dialects, bool]("saved.answer")

_HEADING = re.compile(r"### (.+)")

saved_group = app_commands.Group(name="saved", description="Rolls that you keep under names")


@suggests
async def saved_names(typing: Typing) -> list[str]:
    owner = typing.place.guild_id if typing.options.server else typing.user_id
    return typing.matching(str(each.name) for each in await rolls_of(typing, owner))


@saved_group.command(description="Save a roll, or change one. Then /roll takes its name")
@app_commands.describe(
    name="Such as Fireball",
    dice="Such as 8d6",
    server="Admins: share it with everyone on this server",
    dialect=DIALECT_HELP,
)
@tapped
async def add(
    tap: Tap, name: str, dice: str, server: bool = False, dialect: DialectName | None = None
) -> None:
    name, dice = tidy(name, Phrase("A name")), tidy(dice, Phrase("A dice expression"), MAX_LENGTH)
    if _is_notation(name) and not _find(name, await rolls_of(tap, _owner(tap, server))):
        raise Refusal(
            "/roll would read “{name}” as dice. Choose a name that starts with a word.", name=name
        )
    _owner(tap, server)  # refuse before asking any question
    try:
        request = await read(tap, dice, dialect)
    except Ambiguous as doubt:
        private, for_gm = doubt.audience != "all", doubt.audience == "gm"

        def button(number: int, dialects: Dialects) -> str:
            return ANSWER(server, private, number, dialects, for_gm)

        await tap.reply(question(doubt, button, heading=f"### {safe(name)}"))
        return
    await _save(tap, name, dice, request, server)


@ANSWER.handler
async def answer(
    tap: Tap, server: bool, private: bool, number: int, dialects: Dialects, for_gm: bool = False
) -> None:
    button = tap.interaction.custom_id or ""
    heading = _HEADING.match(pressed(tap, button).content)
    if not heading:
        raise Refusal("I can't read that roll any more. Use /saved add.")
    request = await answered(tap, button, number, dialects)
    request = RollRequest(request.expressions, request.comment, audience_of(private, for_gm))
    typed = f"{request.notation} # {request.comment}" if request.comment else request.notation
    await _save(tap, plain(heading[1]), typed, request, server)


async def _save(tap: Tap, name: str, dice: str, request: RollRequest, server: bool) -> None:
    # Like a pack, a shared roll is the server's, and stays when its author's data goes.
    owner, mine = _owner(tap, server), partial(Words, by=NOBODY if server else tap.user_id)
    comment = mine(request.comment[:MAX_LENGTH]) if request.comment else None
    private, for_gm = request.audience != "all", request.audience == "gm"
    new = SavedRoll(mine(name), mine(dice), mine(request.notation), comment, private, for_gm)
    if server:
        new = replace(new, shared_by=tap.user_id)
    new.request()  # refuses what could not be read back

    def with_it(rolls: Rolls) -> Rolls:
        old = _find(name, rolls)
        if not old and len(rolls) >= MOST_SAVED:
            raise Refusal(
                "You can save at most {limit} rolls. /saved remove makes room.", limit=MOST_SAVED
            )
        others = (each for each in rolls if each is not old)
        return tuple(sorted((*others, new), key=lambda each: each.name.casefold()))

    replaced = _find(name, await rolls_of(tap, owner))
    await _change(tap, owner, with_it)
    values = {"name": safe(name), "dice": f"`{request.notation}`"}
    await tap.reply(
        lines(
            tr("Saved **{name}** as {dice}, for everyone on this server.", **values)
            if server
            else tr("Saved **{name}** as {dice}. Type or pick its name in `/roll`.", **values),
            reading_line(request),
            "-# " + tr("It was {dice}", dice=safe(replaced.dice)) if replaced else None,
        )
    )


@saved_group.command(name="list", description="Your saved rolls, and this server's")
@tapped
async def list_rolls(tap: Tap) -> None:
    await show_list(tap, 0)


@LIST.handler
async def show_list(tap: Tap, page: int) -> None:
    own, shared = await rolls_of(tap, tap.user_id), await rolls_of(tap, tap.place.guild_id)
    pager = paged(len(own) + len(shared), page, LIST, size=PAGE)
    mine = [_row(own[place]) for place in pager.span if place < len(own)]
    servers = [_row(shared[place - len(own)]) for place in pager.span if place >= len(own)]
    if mine:
        heading = tr_n(
            "You have {n} saved roll. Type or pick a name in `/roll`.",
            "You have {n} saved rolls. Type or pick a name in `/roll`.",
            len(own),
        )
        mine.insert(0, heading)
    elif not own:
        mine = [tr("You have no saved rolls. Try `/saved add name: Fireball dice: 8d6`.")]
    if servers:
        heading = tr_n("This server shares {n} roll.", "This server shares {n} rolls.", len(shared))
        servers.insert(0, heading)
    text = "\n\n".join(lines(*part) for part in (mine, servers) if part)
    await tap.show(Screen(blocks=[text, pager.buttons()]))


def _row(saved: SavedRoll) -> str:
    tool = (saved.notation or "").partition(": ")[0]
    row = f"**{safe(saved.name)}**: {safe(saved.dice)}"
    return f"{row} ({tool})" if tool in DIALECTS and not saved.dice.startswith(tool) else row


@saved_group.command(description="Forget a saved roll")
@app_commands.describe(name="Which one", server="Admins: it is one that this server shares")
@app_commands.autocomplete(name=saved_names)
@tapped
async def remove(tap: Tap, name: str, server: bool = False) -> None:
    rolls = await rolls_of(tap, owner := _owner(tap, server))
    if (old := _find(name, rolls)) is None:
        names = {folded(each.name): each.name for each in rolls}
        if near := get_close_matches(folded(name)[: 2 * NAME], names, 1):
            raise Refusal(
                "There is no saved roll of that name. Did you mean “{name}”?", name=names[near[0]]
            )
        raise Refusal("There is no saved roll of that name. /saved list shows them all.")
    await _change(tap, owner, lambda rolls: tuple(each for each in rolls if each != old))
    await tap.reply(
        tr("Removed **{name}**, which was {dice}", name=safe(old.name), dice=safe(old.dice))
    )


async def strike_shared(tap: Tap, user: int) -> None:
    """Remove the rolls that this person shared with the server. Check first who is asking."""
    await _change(
        tap, tap.place.guild_id, lambda rolls: tuple(r for r in rolls if r.shared_by != user)
    )


def _owner(tap: Tap, server: bool) -> int:
    if server and not (tap.place.guild_id and tap.admin):
        raise Refusal("A server's rolls are for people who may manage it to change.")
    return tap.place.guild_id if server else tap.user_id


async def _change(tap: Tap, owner: int, edit: Callable[[Rolls], Rolls]) -> None:
    await tap.store.shelf.change(SAVED, owner, lambda rolls: edit(rolls or ()) or None)


def _find(name: str, rolls: Rolls) -> SavedRoll | None:
    return named(name, rolls, lambda each: each.name)


def _is_notation(name: str) -> bool:
    """Whether `/roll` would read it as dice. A name such as Fate may replace a named system."""
    try:
        first = parse(name).expressions[0]
    except Ambiguous:
        return True
    except Refusal:
        return False
    return not first.check and bool(dice_in(first.term))
