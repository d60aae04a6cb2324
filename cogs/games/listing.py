"""`/games`: what waits for you in every game, and which games here you could join."""

from contextlib import suppress
from typing import Any

from discord import app_commands
from msgspec import DecodeError
from msgspec.structs import replace

from cogs.kit import Beside, Block, Button, Divider, Route, Screen, Style, Tap, tapped
from cogs.kit.consent import either_blocks
from cogs.kit.delivery.members import SHUT_OUT
from cogs.kit.delivery.notices import SHOW, wording
from cogs.kit.interactions import waiting
from cogs.kit.text import clip, countdown, lines, link_to, mention, safe, tr, tr_n
from cogs.kit.ui.layout import flattened
from cogs.kit.ui.pager import paged
from cogs.settings import SETTINGS
from engine.game import CHANNEL
from engine.refusal import Refusal
from engine.store import Game, Listing
from engine.store.listings import LATELY, games_on

PAGE = 3
MOST_WAITS = 3  # shown for one game; its Open button leads to the rest

LIST = Route[int]("games.page")


@app_commands.command(description="Your games, those waiting for you first, and open ones to join")
@tapped
async def games(tap: Tap) -> None:
    await show_page(tap, 0)


@LIST.handler
async def show_page(tap: Tap, page: int) -> None:
    mine = await games_of(tap, ended_since=tap.now - LATELY)
    running = [game for game in mine if not game.standing.finished]
    ended, joinable = mine[len(running) :], await _open_here(tap, mine)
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
    blocks: list[Block] = [heading]
    if joinable:
        blocks.append(
            tr_n(
                "{n} game on this server is open to newcomers.",
                "{n} games on this server are open to newcomers.",
                len(joinable),
            )
        )
    listed = [*running, *joinable, *ended]
    pager = paged(len(listed), page, LIST, size=PAGE)
    for listing in pager.shown(listed):
        entry = _open_entry if listing in joinable else _entry
        blocks += Divider(), await entry(tap, listing)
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


async def _open_here(tap: Tap, mine: list[Listing]) -> list[Listing]:
    """This server's open invitations and tables, where this person can see them."""
    own = {game.id for game in mine}
    return [
        game
        for game in await games_on(tap.store, tap.place.guild_id)
        if game.standing.open and game.id not in own and game.kind in tap.bot.games
        if await tap.bot.members.access_to(tap.user_id, game)
        if not await _is_blocked(tap, game)
    ]


async def _is_blocked(tap: Tap, game: Listing) -> bool:
    """Whether a block stands between this person and whoever invites."""
    hosts = game.standing.players[:1] if game.standing.invitation else ()
    return any([await either_blocks(tap.store, tap.user_id, host) for host in hosts])


async def _open_entry(tap: Tap, listing: Listing) -> Beside:
    people = [mention(user) for user in listing.standing.players]
    if listing.standing.invitation:
        state = tr("An open invitation from {people}", people=people)
    else:
        state = tr("An open table, with {people}", people=people) if people else tr("An open table")
    title = f"**{tap.bot.games[listing.kind].rules.name}** · <#{listing.place.channel_id}>"
    text = lines(title, state, f"-# {countdown(listing.moved_at)}")
    return Beside(text, Button(tr("Go to it"), await _board_link(tap, listing)))


async def _board_link(tap: Tap, listing: Listing) -> str:
    """A game's first public post is its board. Without that, the link is to its channel."""
    game = await readable(tap, listing)
    posts = game.rules.posts(game.state) if game else ()
    key = next((post.key for post in posts if post.to == CHANNEL and not post.thread), None)
    board = await tap.store.outbox.stored(listing.id, key) if key else None
    if board and board.message_id:
        return link_to(board.guild_id, board.channel_id, board.message_id)
    return link_to(listing.place.guild_id, listing.place.channel_id)


async def _entry(tap: Tap, listing: Listing) -> Beside | str:
    name = tap.bot.games[listing.kind].rules.name
    if not await tap.bot.members.access_to(tap.user_id, listing):
        return lines(f"**{name}**", f"-# {SHUT_OUT}")
    game, standing = await readable(tap, listing), listing.standing
    others = [user for user in standing.seated if user != tap.user_id]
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
