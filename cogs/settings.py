"""`/settings`: all that a person can choose for themselves, on one private screen."""

from typing import Literal

from discord import app_commands

from cogs import language
from cogs.dice import dialects
from cogs.kit import (
    Beside,
    Block,
    Bot,
    Button,
    Divider,
    Form,
    PeopleBox,
    Route,
    Screen,
    Tap,
    anywhere,
    tapped,
)
from cogs.kit.consent import blocked_by, set_blocked
from cogs.kit.prefs import PersonPrefs, person_prefs, server_prefs, set_person_prefs
from cogs.kit.text import lines, mention, tr
from cogs.kit.ui.pager import paged
from engine.refusal import Refusal

PAGE = 5

Switch = Literal["pictures", "mentions", "reminders"]  # These are fields of `PersonPrefs`.

SETTINGS = Route[()]("settings.show")
SWITCH = Route[Switch, bool]("settings.switch")
LANGUAGE = Route[()]("settings.language")
DIALECT = Route[()]("settings.dialect")
BLOCKS = Route[int]("settings.blocks")
BLOCK = Route[()]("settings.block")
UNBLOCK = Route[int]("settings.unblock")


@app_commands.command(description="Your language, dice notation, pictures, notices and blocks")
@tapped
async def settings(tap: Tap) -> None:
    await show(tap)


@SETTINGS.handler
async def show(tap: Tap) -> None:
    prefs = await person_prefs(tap.store, tap.user_id)
    blocks: list[Block] = [
        tr("### Your settings"),
        str(language.OWN_MEANING),
        language.own_menu(prefs.language, LANGUAGE()),
        *await dialects.own_menu(tap, DIALECT()),
        *await _pictures(tap, prefs),
        Divider(),
        tr("**When any game waits for you**"),
        *_notices(prefs),
    ]
    await tap.show(Screen(blocks=blocks, controls=[Button(tr("Blocked people"), BLOCKS(0))]))


@SWITCH.handler
async def switch(tap: Tap, name: Switch, on: bool) -> None:
    await set_person_prefs(tap.store, tap.user_id, **{name: on})
    await show(tap)


@LANGUAGE.handler
async def choose_language(tap: Tap) -> None:
    await language.choose_own(tap, show)


@DIALECT.handler
async def choose_dialect(tap: Tap) -> None:
    await set_person_prefs(tap.store, tap.user_id, dialect=dialects.chosen(tap))
    await show(tap)


@BLOCKS.handler
async def show_blocks(tap: Tap, page: int) -> None:
    blocked = (await blocked_by(tap.store, tap.user_id))[::-1]
    heading = lines(
        tr("**People whom you have blocked**") if blocked else tr("**You have blocked nobody.**"),
        tr("Someone who is blocked can't invite you to a duel, or accept your open invitation."),
    )
    pager = paged(len(blocked), page, BLOCKS, size=PAGE)
    rows = [
        Beside(mention(user), Button(tr("Unblock"), UNBLOCK(user))) for user in pager.shown(blocked)
    ]
    more = [Button(tr("Block someone…"), BLOCK()), Button(tr("Settings"), SETTINGS())]
    await tap.show(Screen(heading, [pager.buttons(), more], blocks=rows))


@BLOCK.handler
async def block(tap: Tap) -> None:
    if not tap.people:
        await tap.form(Form(tr("Block someone"), BLOCK(), [PeopleBox("who", tr("Who?"))]))
        return
    if tap.people[0] == tap.user_id:
        raise Refusal("You can't block yourself.")
    await set_blocked(tap.store, tap.user_id, tap.people[0], True)
    await show_blocks(tap, 0)


@UNBLOCK.handler
async def unblock(tap: Tap, user: int) -> None:
    await set_blocked(tap.store, tap.user_id, user, False)
    await show_blocks(tap, 0)


async def _pictures(tap: Tap, prefs: PersonPrefs) -> list[Block]:
    if not tap.bot.pictures:
        return []
    if not prefs.pictures:
        text = tr("Pictures are off for you. A game's shared messages follow the server's setting.")
    elif (await server_prefs(tap.store, tap.place.guild_id)).pictures:
        text = tr("Pictures are on for you, wherever the server allows them.")
    else:
        text = tr("Pictures are on for you, but this server has turned them off.")
    label = tr("Turn pictures off") if prefs.pictures else tr("Turn pictures on")
    return [text, Button(label, SWITCH("pictures", not prefs.pictures))]


def _notices(prefs: PersonPrefs) -> list[Block]:
    if prefs.mentions:
        how = tr("I mention you in the game's channel.")
    else:
        how = tr("I send you a DM. If I can't, I mention you in the game's channel.")
    if prefs.reminders:
        again = tr("Reminders are on: up to three if it still waits, and other players' nudges.")
    else:
        again = tr("Reminders are off: I tell you once, and nobody can nudge you.")
    way = tr("Use DMs") if prefs.mentions else tr("Use mentions")
    label = tr("Turn reminders off") if prefs.reminders else tr("Turn reminders on")
    # Beside their text, buttons this wide would be cut short on a phone.
    return [
        how,
        Button(way, SWITCH("mentions", not prefs.mentions)),
        again,
        Button(label, SWITCH("reminders", not prefs.reminders)),
    ]


async def setup(bot: Bot) -> None:
    bot.tree.add_command(anywhere(settings))
