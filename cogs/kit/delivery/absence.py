"""Telling a game that one of its people has gone."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from engine.game import Rules
from engine.refusal import Refusal
from engine.store import Game, Listing

if TYPE_CHECKING:
    from cogs.kit.bot import Bot


async def mark_away(
    bot: "Bot", rules: Rules[Any, Any], game: Game[Any] | Listing, user: int
) -> None:
    """Have the game stop waiting for someone who may no longer post in it."""
    standing = game.standing
    is_in = user in (*standing.players, *standing.waiting_for) and user not in standing.away
    if rules.gone and is_in and not standing.finished:
        with suppress(Refusal):  # The game moved on first. The next look will tell it again.
            await bot.play(rules, game.id, rules.gone(user))
