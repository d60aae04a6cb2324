"""`/games`: what waits for you, in every game."""

from contextlib import suppress
from typing import Any

from discord import app_commands
from msgspec import DecodeError
from msgspec.structs import replace

from cogs.kit import Beside, Block, Button, Divider, Route, Screen, Style, Tap, tapped
from cogs.kit.delivery.notices import SHOW, wording
from cogs.kit.interactions import waiting
from cogs.kit.text import clip, countdown, lines, mention, safe, tr, tr_n
from cogs.kit.ui.layout import flattened
from cogs.kit.ui.pager import paged
from cogs.settings import SETTINGS
from engine.notices import DAY
from engine.refusal import Refusal
from engine.store import Game, Listing

PAGE = 3
LATELY = 14 * DAY  # for how long a game that ended is listed
MOST_WAITS = 3  # shown for one game; its Open button leads to the rest

LIST = Route[int]("games.page")


@app_commands.command(description="Your games on every server, those waiting for you first")
@tapped
async def games(tap: Tap) -> None:
    await show_page(tap, 0)


@LIST.handler
async def show_page(tap: Tap, page: int) -> None:
    mine = await games_of(tap, ended_since=tap.now - LATELY)
    running = [game for game in mine if not game.standing.finished]
    if late := sum(tap.user_id in game.standing.waiting_for for game in running):
        heading = tr_n(
            "**{n} game is waiting for you.**", "**{n} games are waiting for you.**", late
        )
    elif running:
        heading = tr("**No game is waiting for you.**")
    elif mine:
        heading = tr("**All your games have ended.**")
    else:
        heading = tr(
            "You aren't in any game. `/skate practice` starts a duel against me, "
            "`/skate start` one against a friend, and `/chaser start` a campaign."
        )
    pager = paged(len(mine), page, LIST, size=PAGE)
    blocks: list[Block] = [heading]
    for listing in pager.shown(mine):
        blocks += Divider(), await _entry(tap, listing)
    settings = Button(tr("Settings…"), SETTINGS())
    await tap.show(Screen(blocks=blocks, controls=[pager.buttons(), settings]))


@SHOW.handler
async def show(tap: Tap, kind: str, game_id: int) -> None:
    game = await tap.load(waiting.rules_named(tap, kind), game_id)
    present = tap.bot.games[kind].present
    there = tr("It is in {channel}.", channel=f"<#{game.place.channel_id}>")
    screen = await present(tap, game) if present else Screen(there)
    waits = waiting.known_waits(tap, game)
    if any(item.remind for item in waits) and all(item.who != tap.user_id for item in waits):
        nudge = waiting.nudge_button(game.rules, game_id)
        if nudge.id not in repr(flattened(screen)[1]) and tap.user_id in game.standing.players:
            screen = replace(screen, controls=[*screen.controls, nudge])
    await tap.reply(screen)


async def games_of(tap: Tap, *, ended_since: float | None = None) -> list[Listing]:
    """Those that wait for this person, then the other running ones, the last played first."""
    mine = [
        game
        for game in await tap.store.games_of(tap.user_id, finished=ended_since is not None)
        if game.kind in tap.bot.games
        and (not game.standing.finished or game.moved_at >= (ended_since or 0))
    ]
    return sorted(
        mine,
        key=lambda game: (game.standing.finished, tap.user_id not in game.standing.waiting_for),
    )


async def readable(tap: Tap, listing: Listing) -> Game[Any] | None:
    """One damaged game must not spoil the list of the others."""
    with suppress(Refusal, DecodeError):
        return await tap.store.load(tap.bot.games[listing.kind].rules, listing.id)
    return None


def summary(tap: Tap, game: Game[Any] | None) -> str:
    if game is None:
        return ""
    worded = tap.bot.games[game.rules.kind].summary
    return worded(game.rules.view(game.state, tap.user_id)) if worded else game.standing.summary


async def _entry(tap: Tap, listing: Listing) -> Beside:
    game, standing = await readable(tap, listing), listing.standing
    name = tap.bot.games[listing.kind].rules.name
    others = [u for u in dict.fromkeys(standing.players + standing.waiting_for) if u != tap.user_id]
    if len(others) == 1:
        title = tr("**{game}** with {name}", game=name, name=mention(others[0]))
    else:
        title = f"**{name}**"
    if listing.place.guild_id:
        title += f" · <#{listing.place.channel_id}>"
    waits = waiting.known_waits(tap, game, listing.moved_at) if game else []
    if mine := [item for item in waits if item.who == tap.user_id][:MOST_WAITS]:
        texts = (wording(tap.bot, listing.kind, listing.id, item).text for item in mine)
        state = lines(
            *dict.fromkeys("▶ " + text.partition("\n")[0] for text in texts),
            "-# " + tr("This began {when}.", when=countdown(mine[0].since)),
        )
    elif standing.finished:
        state = "-# " + tr("Ended {when}.", when=countdown(listing.moved_at))
    else:
        known = {item.who for item in waits}
        late = waiting.waiting_line(u for u in standing.waiting_for if u in known or not game)
        state = "-# " + " · ".join(filter(None, (late, countdown(listing.moved_at))))
    text = lines(title, safe(clip(summary(tap, game), 100)) or None, state)
    style = Style.PRIMARY if mine else Style.PLAIN
    return Beside(text, Button(tr("Open"), SHOW(listing.kind, listing.id), style))
