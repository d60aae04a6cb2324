"""Which games and people a moderator may act on. Every press asks afresh."""

from contextlib import suppress

from msgspec import DecodeError

from cogs.kit import Tap
from cogs.kit.interactions import permissions
from engine.cards.rules import RULES as DECKS
from engine.refusal import Refusal
from engine.store import Listing, Place
from engine.store.listings import LATELY, games_on
from engine.store.people import personal

EVERYWHERE = 0  # This stands for a game's id, where a deed is for all the games in reach.


def moderators_only(tap: Tap) -> None:
    if not (tap.place.guild_id and tap.moderator):
        raise Refusal(
            "That is for people who may manage messages or this server. /settings holds your own "
            "choices."
        )
    if permissions.has_no_bot(tap.interaction):
        raise permissions.NoBot(permissions.NO_BOT)


async def moderates_server(tap: Tap, user: int) -> bool:
    """Someone who manages only some channels' messages has no say over the whole server."""
    return await tap.bot.members.moderates(user, Place(tap.place.guild_id, 0))


async def server_moderators_only(tap: Tap) -> None:
    moderators_only(tap)
    if not await moderates_server(tap, tap.user_id):
        raise Refusal("That is for people who may manage messages throughout this server.")


async def listed_games(tap: Tap) -> list[Listing]:
    moderators_only(tap)
    return await _in_reach(tap, await games_on(tap.store, tap.place.guild_id, tap.now - LATELY))


async def one_game(tap: Tap, game_id: int) -> Listing:
    moderators_only(tap)
    listed = await games_on(tap.store, tap.place.guild_id, tap.now - LATELY)
    if found := await _in_reach(tap, [game for game in listed if game.id == game_id]):
        return found[0]
    raise Refusal("That game is gone, or isn't in a channel that you moderate.")


async def games_with(tap: Tap, user: int, game_id: int) -> list[Listing]:
    """That one game, or for `EVERYWHERE` all that this person ever had a part in."""
    moderators_only(tap)
    if not 0 < user < 1 << 63:
        raise Refusal("That isn't a Discord user ID.")
    if game_id != EVERYWHERE:
        return [await one_game(tap, game_id)]
    return await _in_reach(tap, await personal.games_with(tap.store, user))


async def seated_in(tap: Tap, games: list[Listing], user: int) -> list[Listing]:
    return [g for g in games if not g.standing.finished and user in await people_of(tap, g)]


async def people_of(tap: Tap, game: Listing) -> list[int]:
    if game.kind == DECKS.kind:
        # Decks have no seats. Who holds cards is no secret, as `/deck status` shows it too.
        with suppress(DecodeError):
            decks = (await tap.store.load(DECKS, game.id)).state.decks
            return list(dict.fromkeys(user for deck in decks for user in deck.hands))
    everyone = dict.fromkeys(game.standing.seated + game.standing.away)
    return [user for user in everyone if user > 0]


async def _in_reach(tap: Tap, games: list[Listing]) -> list[Listing]:
    # Discord itself vouches for the channel that they are in, even one that is closed to the bot.
    return [
        game
        for game in games
        if game.place.guild_id == tap.place.guild_id
        and game.kind in tap.bot.games
        and (
            game.place.channel_id == tap.place.channel_id
            or await tap.bot.members.moderates(tap.user_id, game.place)
        )
    ]
