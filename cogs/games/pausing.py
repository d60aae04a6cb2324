"""`/pause`: anyone can stop a game, with no reason and no name."""

from contextlib import suppress

from discord import app_commands

from cogs.games.listing import chosen, games_of, readable, summary
from cogs.kit import Menu, Option, Route, Screen, Tap, tapped
from cogs.kit.text import lines, tr
from cogs.kit.ui.screen import MOST_OPTIONS
from engine.refusal import Refusal, Stale
from engine.store import Listing

PAUSE = Route[()]("games.pause")


@app_commands.command(description="Stop the story for now. You need no reason")
@tapped
async def pause(tap: Tap) -> None:
    mine = await games_of(tap)
    if tap.place.guild_id:
        await _pause(tap, await _played_here(tap, mine))
    elif len(mine) > 1:  # every duel's turns come to the same DM
        text = tr("**Which game?** Nothing is paused yet.")
        options = [await _option(tap, *game) for game in enumerate(mine[:MOST_OPTIONS], 1)]
        menu = Menu(tr("Pause a game"), PAUSE(), options)
        await tap.reply(Screen(text, [menu]))
    else:
        await _pause(tap, mine)


@PAUSE.handler
async def pause_chosen(tap: Tap) -> None:
    await _pause(tap, [await chosen(tap)])


async def _played_here(tap: Tap, mine: list[Listing]) -> list[Listing]:
    """This channel's games, or for a thread with none, its parent's."""
    campaign = await tap.store.find("chaser", tap.place)  # someone who only listens may need it too
    for channel_id in (tap.place.channel_id, tap.place.parent_id):
        for games in (mine, [campaign] if campaign else []):
            if here := [game for game in games if channel_id in game.channels]:
                return here
    return []


async def _pause(tap: Tap, games: list[Listing]) -> None:
    paused = []
    for game in games:
        rules = tap.bot.games[game.kind].rules
        if rules.pause is not None:
            with suppress(Stale):
                await tap.bot.play(rules, game.id, rules.pause)
            paused.append(game)
    if not paused:
        raise Refusal("You have no game in this channel. Use /pause where the game is played.")
    guessable = any(len({*g.standing.players, *g.standing.waiting_for}) == 2 for g in paused)
    where = sorted({f"<#{game.place.channel_id}>" for game in paused})
    await tap.show(
        lines(
            tr(
                "Paused. The notice in {where} has no name on it, and you owe nobody a reason.",
                where=where,
            ),
            tr("With only two of you, the other can tell that it wasn't them.")
            if guessable
            else None,
        )
    )


async def _option(tap: Tap, number: int, game: Listing) -> Option:
    name = tap.bot.games[game.kind].rules.name
    return Option(f"{number}. {name}", str(game.id), summary(tap, await readable(tap, game)))
