"""`/table`: a server's random tables."""

from typing import Annotated

import discord
from discord import app_commands
from msgspec import Meta

from cogs.cards import library
from cogs.cards.shelf import TABLES, owner, private_keys
from cogs.cards.wording import card_screen, footer, with_markup
from cogs.kit import Button, Route, Tap, Typing, suggests, tapped
from cogs.kit.text import mention, safe, tr
from engine.cards.results import Piece
from engine.cards.tables import Table, roll_on
from engine.words import Words, named

MOST_TIMES = 5
DEEPEST = 3  # tables below the one that is rolled on
MOST_NESTED = 20  # rolls on them, for one result

ROLL = Route[int, int, bool]("table.roll")

commands = app_commands.Group(name="table", description="This server's random tables")


@suggests
async def tables(typing: Typing) -> list[str]:
    return typing.matching((await TABLES.names(typing)).values())


@commands.command(description="Roll on a random table")
@app_commands.describe(name="Which table", times="How many results", private="Show only you")
@app_commands.autocomplete(name=tables)
@tapped
async def roll(
    tap: Tap, name: str, times: app_commands.Range[int, 1, MOST_TIMES] = 1, private: bool = False
) -> None:
    await roll_again(tap, await TABLES.key_of(tap, name), times, private)


@ROLL.handler
async def roll_again(
    tap: Tap, key: int, times: Annotated[int, Meta(ge=1, le=MOST_TIMES)], private: bool
) -> None:
    name, table = await TABLES.load(tap, key)
    names, hidden = await TABLES.names(tap), await private_keys(tap.store, owner(tap))
    # Only its author's other private tables reach a private one, so no shared result shows it.
    others = {at: other for at, other in names.items() if at not in hidden or key in hidden}
    results = []
    for _ in range(times):
        number, pieces = roll_on(table)
        results.append(f"`{number}` {with_markup(await _Nesting(tap, others).worded(pieces))}")
    note = tr(
        "{name} rolled {dice} on {table}",
        name=mention(tap.user_id),
        dice=table.die,
        table=safe(name),
    )
    again = Button(tr("Roll again"), ROLL(key, times, private))
    screen = card_screen([*results, footer(None, note)], [again])
    await (tap.reply if private else tap.announce)(screen)


class _Nesting:
    """Words one result, and rolls on the tables that it names. Any other name stays as written."""

    def __init__(self, tap: Tap, names: dict[int, Words]) -> None:
        self._tap, self._names, self._rolls_left = tap, names, MOST_NESTED

    async def worded(self, pieces: list[Piece], depth: int = 0) -> str:
        parts = []
        for piece in pieces:
            if piece.total is not None:
                parts.append(f"**{piece.total}** ({safe(piece.text)})")
            elif piece.table and depth < DEEPEST and (table := await self._table(piece.table)):
                parts.append(await self.worded(roll_on(table)[1], depth + 1))
            else:
                parts.append(safe(piece.text))
        return "".join(parts)

    async def _table(self, name: str) -> Table | None:
        found = named(name, self._names.items(), lambda item: item[1])
        if not found or not self._rolls_left:
            return None
        self._rolls_left -= 1
        return await TABLES.get(self._tap, found[0])


@commands.command(description="Write or change a random table, or upload one")
@app_commands.describe(
    name="A new name, or the table to change",
    file="Text, CSV, Markdown, a workbook or Foundry's JSON",
)
@app_commands.autocomplete(name=tables)
@tapped
async def write(
    tap: Tap, name: library.Name | None = None, file: discord.Attachment | None = None
) -> None:
    await library.write(tap, "table", name, file)


@commands.command(name="list", description="This server's tables: read, download or delete one")
@app_commands.describe(name="Which table. Leave it out for the list")
@app_commands.autocomplete(name=tables)
@tapped
async def browse(tap: Tap, name: str | None = None) -> None:
    await library.browse(tap, "table", name)
