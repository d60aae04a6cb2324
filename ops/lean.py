"""Work that discord.py would do at every press or call, for nothing."""

from itertools import count
from typing import Any

import discord

SWEEP_EVERY = 256  # new rate-limit buckets


def trim(http: Any) -> None:
    discord.interactions.Message = Pressed  # type: ignore[attr-defined]
    # Each new bucket has it look through them all, and every busy channel has a few.
    sweep, made = http._try_clear_expired_ratelimits, count(1)
    http._try_clear_expired_ratelimits = lambda: next(made) % SWEEP_EVERY or sweep()


class Pressed(discord.Message):
    """An interaction's message. Most handlers need only these parts, so the rest is read later."""

    def __init__(self, *, state: Any, channel: Any, data: Any) -> None:
        self.id, self.channel = int(data["id"]), channel
        self.guild = getattr(channel, "guild", None)
        self.flags = discord.MessageFlags._from_value(data.get("flags", 0))
        self._unread = state, data

    def __getattr__(self, name: str) -> Any:
        if unread := vars(self).pop("_unread", None):
            guild = self.guild  # which the interaction may know better
            super().__init__(state=unread[0], channel=self.channel, data=unread[1])
            self.guild = guild
        return self.__getattribute__(name)
