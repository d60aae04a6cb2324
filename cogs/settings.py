"""`/settings`: all that a person can choose for themselves, on one private screen."""

from typing import Literal

from discord import app_commands

from cogs import language
from cogs.dice import dialects
from cogs.kit import Beside, Block, Bot, Button, Divider, Route, Screen, Tap, anywhere, tapped
from cogs.kit.prefs import PersonPrefs, person_prefs, server_prefs, set_person_prefs
from cogs.kit.text import tr

Switch = Literal["pictures", "mentions", "reminders"]  # These are fields of `PersonPrefs`.

SETTINGS = Route[()]("settings.show")
SWITCH = Route[Switch, bool]("settings.switch")
LANGUAGE = Route[()]("settings.language")
DIALECT = Route[()]("settings.dialect")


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
        await _pictures(tap, prefs),
        Divider(),
        tr("**When any game waits for you**"),
        *_notices(prefs),
    ]
    await tap.show(Screen(blocks=blocks))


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


async def _pictures(tap: Tap, prefs: PersonPrefs) -> Beside | None:
    if not tap.bot.pictures:
        return None
    if not prefs.pictures:
        text = tr("Pictures are off for you. A game's shared messages follow the server's setting.")
    elif (await server_prefs(tap.store, tap.place.guild_id)).pictures:
        text = tr("Pictures are on for you, wherever the server allows them.")
    else:
        text = tr("Pictures are on for you, but this server has turned them off.")
    label = tr("Turn pictures off") if prefs.pictures else tr("Turn pictures on")
    return Beside(text, Button(label, SWITCH("pictures", not prefs.pictures)))


def _notices(prefs: PersonPrefs) -> list[Beside]:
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
    return [
        Beside(how, Button(way, SWITCH("mentions", not prefs.mentions))),
        Beside(again, Button(label, SWITCH("reminders", not prefs.reminders))),
    ]


async def setup(bot: Bot) -> None:
    bot.tree.add_command(anywhere(settings))
