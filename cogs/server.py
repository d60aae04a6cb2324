"""`/server`, an admin's defaults, and the way in for moderators."""

from collections.abc import Iterator

from discord import app_commands

from cogs import channel_check
from cogs.chaser.common.links import SEATS
from cogs.dice.settings import SETTINGS as DICE_SETTINGS
from cogs.kit import Bot, Button, Control, Menu, Option, Route, Screen, Style, Tap, tapped
from cogs.kit.interactions import permissions
from cogs.kit.prefs import (
    PACE_NAMES,
    server_prefs,
    set_server_prefs,
)
from cogs.kit.text import lines, tr
from cogs.moderation.screens import GAMES, show_games
from engine.chaser.rules import RULES as CHASER
from engine.game import Pace
from engine.language import Phrase
from engine.refusal import Refusal

PACE = Route[()]("server.pace")
PICTURES = Route[bool]("server.pictures")

PACE_MEANINGS = {
    Pace.LIVE: Phrase("Everyone is here now: 10-second votes"),
    Pace.RELAXED: Phrase("People come and go: 2-minute votes, reminders after hours"),
    Pace.BY_POST: Phrase("A move a day: votes last a day, reminders after two"),
}


@app_commands.command(description="Moderate this server's games and people, or set its defaults")
@app_commands.guild_only()
@tapped
async def server(tap: Tap) -> None:
    if tap.admin:
        await _show(tap)
    else:
        await show_games(tap, 0)


@PACE.handler
async def set_pace(tap: Tap) -> None:
    pace = next((pace for pace in Pace if pace in tap.values), None)
    if pace is None:
        raise Refusal("That isn't one of the paces.")
    await _change(tap, pace=pace)


@channel_check.TEST.handler
async def check_channel(tap: Tap) -> None:
    _admins_only(tap)
    await channel_check.begin(tap)


@PICTURES.handler
async def set_pictures(tap: Tap, on: bool) -> None:
    await _change(tap, pictures=on)


def _admins_only(tap: Tap) -> None:
    if not tap.admin:
        raise Refusal("That is for people who may manage this server. /settings is yours to set.")


async def _change(tap: Tap, **changes: object) -> None:
    _admins_only(tap)
    await set_server_prefs(tap.store, tap.place.guild_id, **changes)
    await _show(tap)


async def _show(tap: Tap) -> None:
    prefs = await server_prefs(tap.store, tap.place.guild_id)
    campaign = await tap.store.find(CHASER.kind, tap.place)
    if not tap.bot.pictures:
        shown = tr("- Pictures are **turned off by the host**.")
    else:
        shown = tr("- Pictures are **on**.") if prefs.pictures else tr("- Pictures are **off**.")
    text = lines(
        tr("### This server"),
        tr(
            "- New games are **{pace}**, unless their players choose another pace.",
            pace=PACE_NAMES[prefs.pace],
        ),
        shown,
        tr("- `/pack` loads prompts and Traits of your own."),
        "",
        *_channel_lines(tap),
    )
    options = [
        Option(tr("Pace: {pace}", pace=name), pace, str(PACE_MEANINGS[pace]), pace == prefs.pace)
        for pace, name in PACE_NAMES.items()
    ]
    controls: list[Control] = [Menu(tr("Pace of new games"), PACE(), options)]
    if permissions.has_no_bot(tap.interaction):
        controls.append(permissions.invitation(tap.interaction))
    else:
        controls += Button(tr("Games and people…"), GAMES(0), Style.PRIMARY), channel_check.button()
    if tap.bot.pictures:
        label = tr("Turn pictures off") if prefs.pictures else tr("Turn pictures on")
        controls.append(Button(label, PICTURES(not prefs.pictures)))
    controls.append(Button(tr("Dice…"), DICE_SETTINGS()))
    if campaign:
        controls.append(Button(tr("Rescue this channel's campaign"), SEATS(campaign.id)))
    await tap.show(Screen(text, controls))


def _channel_lines(tap: Tap) -> Iterator[str]:
    if permissions.has_no_bot(tap.interaction):
        yield f"⚠️ {permissions.NO_BOT}"
        return
    lacking, remedy = permissions.lacking(tap.interaction), permissions.shut_out(tap.interaction)
    if remedy:
        yield f"⚠️ {remedy}"
    if lacking:
        yield tr("**In this channel I lack:**")
    elif not remedy:
        yield tr("Discord lists all that I need here. **Test this channel** tries each thing.")
    for need in lacking:
        line = f"- **{need.name}**, {need.purpose}."
        yield f"{line} {tr('No game can start without it.')}" if need.vital else line


async def setup(bot: Bot) -> None:
    await bot.add_cog(channel_check.ChannelChecks(bot))
    bot.tree.add_command(server)
