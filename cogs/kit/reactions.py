"""Reactions as moves."""

from contextlib import suppress
from typing import TYPE_CHECKING

import discord

from cogs.kit.games import Reaction
from engine.refusal import Refusal
from engine.store import Letter

if TYPE_CHECKING:
    from cogs.kit.bot import Bot


class Reactions:
    """Knows which messages are listening, so that other reactions cost no query."""

    def __init__(self, bot: "Bot") -> None:
        self._bot = bot
        self._watched: dict[int, Letter] = {}

    async def start(self) -> None:
        for letter in await self._bot.store.outbox.watched():
            self.watch(letter.message_id or 0, letter)

    def watch(self, message_id: int, letter: Letter | None) -> None:
        if letter is None:
            self._watched.pop(message_id, None)
        else:
            self._watched[message_id] = letter

    async def hear(self, event: discord.RawReactionActionEvent) -> None:
        # A reaction has no time of its own, so nothing is awaited before its move is queued.
        bot, letter = self._bot, self._watched.get(event.message_id)
        if letter is None or bot.stopped or bot.user is None or event.user_id == bot.user.id:
            return
        referee = bot.games[letter.kind]
        emoji = str(event.emoji).removesuffix("\N{VARIATION SELECTOR-16}")
        reaction = Reaction(letter.key, emoji, event.event_type == "REACTION_ADD", event.burst)
        if referee.reacted and (move := referee.reacted(reaction)) is not None:
            with suppress(Refusal):  # there is no private way to answer a reaction
                await bot.play(referee.rules, letter.game_id, move, actor=event.user_id)
