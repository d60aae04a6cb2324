"""`/table`: a server's random tables."""

from typing import Annotated

import discord
from discord import app_commands
from msgspec import Meta

from cogs.cards import library
from cogs.cards.shelf import TABLES
from cogs.cards.wording import ACCENT, footer
from cogs.kit import Button, Route, Screen, Tap, Typing, suggests, tapped
from cogs.kit.text import mention, safe, tr
from engine.cards.tables import Piece, roll_on

MOST_TIMES = 5  # so many of the longest results still fit in one message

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
    rolls = [roll_on(table) for _ in range(times)]
    results = [f"`{number}` {''.join(map(_worded, pieces))}" for number, pieces in rolls]
    note = tr(
        "{name} rolled {dice} on {table}",
        name=mention(tap.user_id),
        dice=table.dice,
        table=safe(name),
    )
    again = Button(tr("Roll again"), ROLL(key, times, private))
    screen = Screen(blocks=[*results, footer(None, note)], controls=[again], accent=ACCENT)
    await (tap.reply if private else tap.announce)(screen)


def _worded(piece: Piece) -> str:
    return safe(piece.text) if piece.total is None else f"**{piece.total}** ({safe(piece.text)})"


@commands.command(description="Write or change a random table, or upload one")
@app_commands.describe(
    name="A new name, or the table to change", file="Text or CSV, a result a line"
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
