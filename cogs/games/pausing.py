"""`/pause`: anyone who plays can stop a game, with no reason and no name."""

from contextlib import suppress

from discord import app_commands

from cogs.games.listing import games_of, readable, summary
from cogs.kit import Menu, Option, Route, Screen, Tap, tapped
from cogs.kit.text import lines, tr
from cogs.kit.ui.pager import paged
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.chaser.campaign.safety import may_pause
from engine.chaser.rules import RULES as CHASER
from engine.refusal import Refusal, Stale
from engine.store import Listing

PAUSE = Route[()]("games.pause")
WHICH = Route[int]("games.pause-which")


@app_commands.command(description="Stop the story for now. You need no reason")
@tapped
async def pause(tap: Tap) -> None:
    games = await _pausable(tap)
    if len(games) == 1:
        await _pause(tap, games[0])
    else:
        await ask_which(tap, 0)


@WHICH.handler
async def ask_which(tap: Tap, page: int) -> None:
    """Only one is paused. If several stopped at once, the person who is in all of them would be
    known to have asked."""
    games = await _pausable(tap)
    if not games:
        raise Refusal("You have no game in this channel. Use /pause where the game is played.")
    pager = paged(len(games), page, WHICH, size=MOST_OPTIONS)
    options = [await _option(tap, place + 1, games[place]) for place in pager.span]
    menu = Menu(tr("Pause a game"), PAUSE(), options)
    await tap.show(Screen(tr("**Which game?** Nothing is paused yet."), [menu, pager.buttons()]))


@PAUSE.handler
async def pause_chosen(tap: Tap) -> None:
    game = next((game for game in await _pausable(tap) if str(game.id) in tap.values), None)
    if game is None:
        raise Refusal("That game is over, or you are no longer in it. /games has the new list.")
    await _pause(tap, game)


async def _pausable(tap: Tap) -> list[Listing]:
    """The games that `/pause` may mean here. Every game sends DMs, so in a DM it may be any."""
    games = await games_of(tap)
    if tap.place.guild_id:
        here = [game for game in games if tap.place.channel_id in game.channels]
        games = here or [game for game in games if tap.place.parent_id in game.channels]
        # Someone who only listens to a campaign may need to stop it too.
        if campaign := await _open_to_them(tap):
            games = [campaign, *(game for game in games if game.id != campaign.id)]
    return [
        game
        for game in games
        if tap.bot.games[game.kind].rules.pause is not None and await _can_see(tap, game)
    ]


async def _open_to_them(tap: Tap) -> Listing | None:
    """This channel's campaign, unless it is kept to its table and they aren't at it."""
    campaign = await tap.store.find(CHASER.kind, tap.place)
    if campaign and may_pause((await tap.store.load(CHASER, campaign.id)).state, tap.user_id):
        return campaign
    return None


async def _can_see(tap: Tap, game: Listing) -> bool:
    is_here = game.place.channel_id == tap.place.channel_id
    return is_here or bool(await tap.bot.members.access_to(tap.user_id, game))


async def _pause(tap: Tap, game: Listing) -> None:
    rules = tap.bot.games[game.kind].rules
    await tap.must_post_in(game)
    with suppress(Stale):  # it is paused already
        await tap.bot.play(rules, game.id, rules.pause)
    text = tr(
        "Paused. The notice in {where} has no name on it, and you owe nobody a reason.",
        where=f"<#{game.place.channel_id}>",
    )
    table = game.standing.seated
    if len(table) == 2 and tap.user_id in table:
        text = lines(text, tr("With only two of you, the other can tell that it wasn't them."))
    await tap.show(text)


async def _option(tap: Tap, number: int, game: Listing) -> Option:
    name = tap.bot.games[game.kind].rules.name
    return Option(f"{number}. {name}", str(game.id), summary(tap, await readable(tap, game)))
