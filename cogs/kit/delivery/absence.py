"""Telling a game that one of its people has gone, or is back."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from cogs.kit.delivery.members import READ_ONLY, SHUT_OUT, Access
from engine.refusal import Refusal
from engine.store import Game, Gone, Listing, Place, StoredPost

if TYPE_CHECKING:
    from cogs.kit.bot import Bot


async def mark_away(bot: "Bot", game: Game[Any] | Listing, user: int) -> None:
    """Have the game stop waiting for someone who may no longer post in it."""
    rules = game.rules if isinstance(game, Game) else bot.games[game.kind].rules
    standing = game.standing
    is_in = user in standing.seated and user not in standing.away
    if rules.gone and is_in and not standing.finished:
        with suppress(Refusal):  # The game moved on first. The next look will tell it again.
            await bot.play(rules, game.id, rules.gone(user))


async def mark_back(bot: "Bot", game: Game[Any], user: int) -> None:
    if game.rules.back and not game.standing.finished:
        with suppress(Refusal):
            await bot.play(game.rules, game.id, game.rules.back(user))
        await bot.store.outbox.unpark_for(game.id, user)
        bot.send_owed(game.id)


async def must_post(bot: "Bot", game: Game[Any], user: int) -> None:
    """Refuse someone who may not post in this game, and tell the game of any change."""
    if (access := await bot.members.access_to(user, game)) is not Access.POST:
        await mark_away(bot, game, user)
        raise Refusal(READ_ONLY if access else SHUT_OUT)
    if user in game.standing.away:
        await mark_back(bot, game, user)


async def access_of_recipient(bot: "Bot", stored: StoredPost) -> Access:
    """What the person whom a DM or a notice is for may do in its game, which is told if need be."""
    user, home = stored.recipient, Place(stored.guild_id, stored.home_id)
    if await bot.members.access(user, home) is Access.POST:  # This spares reading the game.
        return Access.POST
    try:
        game = await bot.store.load(bot.games[stored.kind].rules, stored.game_id)
    except Gone:
        return Access.NONE
    if (access := await bot.members.access_to(user, game)) is not Access.POST:
        await mark_away(bot, game, user)
    return access
