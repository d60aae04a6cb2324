"""An extension that shortens a token's life and the bot's long waits, so that a run meets them.

The 10-second deadlines keep their length.
"""

from cogs.kit import Bot
from cogs.kit.delivery import members, tokens
from engine import notices
from engine.store.play import outbox

SPEED = 30  # a minute passes in two seconds


async def setup(bot: Bot) -> None:
    tokens.LIFE //= SPEED
    members.TRUSTED_FOR //= SPEED
    bot.members = members.Members(bot, bot.store)
    outbox.PASSING_WAIT //= SPEED
    for pace, times in notices.REMIND_AFTER.items():
        notices.TELL_AFTER[pace] //= SPEED
        notices.REMIND_AFTER[pace] = times[0] // SPEED, times[1] // SPEED, times[2] // SPEED
