"""Ending a game, and removing, striking and barring a person. Each tells the channel."""

import hashlib
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any

from msgspec import DecodeError

from cogs.cards import shelf as cards
from cogs.dice import saved
from cogs.kit import Screen, Tap, discord_api, languages
from cogs.kit.discord_api import UNDELIVERED
from cogs.kit.text import lines, mention, safe, tr
from cogs.moderation import reach
from engine.erasing import Strike
from engine.game import Move, Rules
from engine.language import Phrase, speaking
from engine.refusal import Refusal, Stale
from engine.store import Listing, Origin
from engine.store.listings import LATELY
from engine.store.people import personal

log = logging.getLogger(__name__)

Act = Callable[[Rules[Any, Any], Listing], Awaitable[object]]


async def end(tap: Tap, game: Listing) -> str:
    """Like the other deeds, it gives the report for the moderator."""
    if game.standing.finished:
        raise Refusal("That game has ended already.")

    async def act(rules: Rules[Any, Any], game: Listing) -> None:
        await _play(tap, rules, game, rules.end)

    name = tap.bot.games[game.kind].rules.name
    news = Phrase("A moderator ended a game here: {game}.", game=name)
    return await _in_each(tap, [game], act, news, tr("The game has ended."), "end")


async def remove(tap: Tap, user: int, game_id: int) -> str:
    games = await reach.seated_in(tap, await reach.games_with(tap, user, game_id), user)
    if not games:
        raise Refusal("They are no longer playing there.")

    async def act(rules: Rules[Any, Any], game: Listing) -> None:
        await _play(tap, rules, game, rules.remove(user) if rules.remove else None)

    news = Phrase("A moderator removed {person} from a game here.", person=mention(user))
    done = tr("{person} is removed.", person=mention(user))
    return await _in_each(tap, games, act, news, done, f"remove {user}")


async def strike(tap: Tap, user: int, game_id: int) -> str:
    games = await reach.games_with(tap, user, game_id)
    if game_id == reach.EVERYWHERE and await reach.moderates_server(tap, tap.user_id):
        await saved.strike_shared(tap, user)
        await cards.strike(tap.store, tap.place.guild_id, user)
        await personal.strike_documents(tap.store, tap.place.guild_id, user)
    elif not games:
        raise Refusal("They have written nothing in the games that you moderate.")

    async def act(rules: Rules[Any, Any], game: Listing) -> None:
        try:
            with tap.bot.sender.holding(game.id):  # Otherwise their words could be posted anew.
                if rules.strike and not game.standing.finished:
                    with suppress(Stale):
                        await tap.bot.play(rules, game.id, rules.strike(user))
                await tap.store.strike(rules, game.id, Strike(user), Origin(tap.now))
        finally:
            tap.bot.send_owed(game.id)

    news = Phrase("A moderator struck out what {person} wrote.", person=mention(user))
    done = tr("What {person} wrote is struck out.", person=mention(user))
    return await _in_each(tap, games, act, news, done, f"strike {user}")


async def may_bar(tap: Tap, user: int) -> None:
    await reach.server_moderators_only(tap)
    if await reach.moderates_server(tap, user):
        raise Refusal("A moderator can't be barred. Take their role away in Discord first.")


async def bar(tap: Tap, user: int) -> str:
    games = await reach.seated_in(tap, await reach.games_with(tap, user, reach.EVERYWHERE), user)
    await may_bar(tap, user)
    await tap.bot.bar(tap.place.guild_id, user)
    news = Phrase("A moderator barred {person} from using me on this server.", person=mention(user))
    done = tr("{person} is barred.", person=mention(user))
    return lines(done, *await _tell(tap, games, news, f"bar {user}"))


async def lift_bar(tap: Tap, user: int) -> None:
    await reach.server_moderators_only(tap)
    await tap.bot.bar(tap.place.guild_id, user, barred=False)
    _note(tap, f"lift the bar on {user}", [])


async def _play(tap: Tap, rules: Rules[Any, Any], game: Listing, move: Move | None) -> None:
    if move is None:
        raise Refusal("This kind of game gives moderators no way to do that.")
    await tap.bot.play(rules, game.id, move)


async def _in_each(
    tap: Tap, games: Sequence[Listing], act: Act, news: Phrase, done: str, deed: str
) -> str:
    """One game that refuses, or can't be read, must not spare the others."""
    changed, failures = [], []
    for game in games:
        try:
            await act(tap.bot.games[game.kind].rules, game)
        except (Refusal, DecodeError) as error:
            why = safe(str(error)) if isinstance(error, Refusal) else tr("I can't read that game.")
            where = f"<#{game.place.channel_id}>"
            failures.append(tr("⚠️ Not done in {channel}: {why}", channel=where, why=why))
        else:
            changed.append(game)
    if failures and not changed:
        return lines(*failures)
    return lines(done, *failures, *await _tell(tap, changed, news, deed))


async def _tell(tap: Tap, games: Sequence[Listing], news: Phrase, deed: str) -> list[str]:
    """Tell each game's channel, or with no game this one. It gives a line for each.

    This is no reply to the press, since Discord would put the moderator's name on that.
    """
    _note(tap, deed, games)
    guild_id, bot = tap.place.guild_id, tap.bot
    # A channel whose game ended long ago is left in peace.
    recent = [g for g in games if not g.standing.finished or g.moved_at > tap.now - LATELY]
    channels = dict.fromkeys(game.place.channel_id for game in recent) or [tap.place.channel_id]
    with speaking(await languages.of_table(tap.store, guild_id, tap.language)):
        payload = await bot.payload(Screen(f"🛡️ {news}"), guild_id, pictures=False)
    told, missed = list[str](), list[str]()
    for channel_id in channels:
        # Two presses of one button share this nonce, so that they tell a channel once.
        once = repr((deed, channel_id, [game.id for game in games])).encode()
        try:
            await discord_api.send(bot, channel_id, payload, hashlib.sha256(once).hexdigest()[:25])
        except UNDELIVERED as error:
            log.info("Channel %d could not be told of a moderator's act: %s", channel_id, error)
            missed.append(f"<#{channel_id}>")
        else:
            told.append(f"<#{channel_id}>")
    report = []
    if told:
        report.append(tr("I told {channels}, without your name.", channels=told))
    if missed:
        report.append(tr("⚠️ I couldn't tell {channels}.", channels=missed))
    return report


def _note(tap: Tap, deed: str, games: Sequence[Listing]) -> None:
    """The channel isn't told who acted, so the host's log is the record of that."""
    ids = [game.id for game in games]
    log.info("Moderator %d in server %d: %s, games %s", tap.user_id, tap.place.guild_id, deed, ids)
