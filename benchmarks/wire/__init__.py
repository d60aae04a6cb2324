"""A loopback stand-in for Discord, and real bot processes to connect to it.

    async with Discord() as discord:
        table, ann = discord.add_guild().add_channel(), Person(discord, "Ann")
        async with BotProcess(discord, "sqlite:///games.db"):
            rolled = await ann.run(table, "roll", dice="3d6")
            print(rolled.latency, rolled.text, len(discord.limited_calls))

It follows Discord's documentation, and has never been compared with live Discord.
"""

from benchmarks.wire.components import Does
from benchmarks.wire.people import Person, Upload
from benchmarks.wire.process import BARE, BotProcess
from benchmarks.wire.server import Call, Discord, until
from benchmarks.wire.trouble import Trouble
from benchmarks.wire.world import Channel, Guild, Interaction, Message

__all__ = [
    "BARE",
    "BotProcess",
    "Call",
    "Channel",
    "Discord",
    "Does",
    "Guild",
    "Interaction",
    "Message",
    "Person",
    "Trouble",
    "Upload",
    "until",
]
