"""`/language`: a person's own, and for admins the server's."""

from collections.abc import Awaitable, Callable

from discord import app_commands

from cogs.kit import Bot, Control, Menu, Option, Route, Screen, Tap, anywhere, tapped
from cogs.kit.interactions.permissions import has_no_bot
from cogs.kit.prefs import (
    person_prefs,
    server_prefs,
    set_person_prefs,
    set_server_prefs,
)
from cogs.kit.text import lines, tr
from engine.language import ENGLISH, Phrase, available, own_name, speaking
from engine.refusal import Refusal

MINE = Route[()]("language.mine")
SERVERS = Route[()]("language.server")

NO_CHOICE = "-"
OWN_MEANING = Phrase("**Your language** is for my private replies and DMs to you, in every server.")


@app_commands.command(description="Choose the language that I speak to you")
@tapped
async def language(tap: Tap) -> None:
    await _show(tap)


@MINE.handler
async def choose_mine(tap: Tap) -> None:
    await choose_own(tap, _show)


def own_menu(chosen: str | None, menu_id: str) -> Menu:
    return Menu(tr("Your language"), menu_id, _options(chosen, tr("The same as my Discord")))


async def choose_own(tap: Tap, show: Callable[[Tap], Awaitable[None]]) -> None:
    """Save what was chosen in `own_menu`, and `show` its screen again in that language."""
    chosen = _chosen(tap)
    await set_person_prefs(tap.store, tap.user_id, language=chosen)
    with speaking(chosen or tap.interaction.locale.value):
        await show(tap)


@SERVERS.handler
async def choose_servers(tap: Tap) -> None:
    if not _may_set_server(tap):
        raise Refusal("Only people who may manage this server can set its language.")
    chosen = _chosen(tap)
    await set_server_prefs(tap.store, tap.place.guild_id, language=chosen)
    await _show(tap)


async def _show(tap: Tap) -> None:
    mine = (await person_prefs(tap.store, tap.user_id)).language
    controls: list[Control] = [own_menu(mine, MINE())]
    if _may_set_server(tap):
        theirs = (await server_prefs(tap.store, tap.place.guild_id)).language
        options = _options(theirs, tr("That of whoever starts a game"))
        controls.append(Menu(tr("This server's language"), SERVERS(), options))
    text = lines(
        str(OWN_MEANING),
        tr("**The server's**, in the second menu, is for games' public posts.")
        if _may_set_server(tap)
        else tr("A game's public posts are in its table's language."),
        "-# " + tr("The translations are model-made, and not yet checked by native speakers."),
    )
    await tap.show(Screen(text, controls))


def _options(chosen: str | None, unset: str) -> list[Option]:
    named = (Option(own_name(one), one, chosen=one == chosen) for one in (ENGLISH, *available()))
    return [Option(unset, NO_CHOICE, chosen=chosen is None), *named]


def _chosen(tap: Tap) -> str | None:
    return next((one for one in (ENGLISH, *available()) if one in tap.values), None)


def _may_set_server(tap: Tap) -> bool:
    return tap.admin and not has_no_bot(tap.interaction)


async def setup(bot: Bot) -> None:
    bot.tree.add_command(anywhere(language))
