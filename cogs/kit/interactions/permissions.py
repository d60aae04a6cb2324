"""The least that the bot asks of a server, and what else can keep it out of a channel."""

from typing import NamedTuple

import discord

from cogs.kit.text import safe
from cogs.kit.ui.screen import Button
from engine.language import Phrase
from engine.refusal import Refusal


class Need(NamedTuple):
    """A permission that the bot asks for. No game can start without a vital one."""

    flag: str
    name: Phrase  # It is spelt as in Discord's settings.
    purpose: Phrase
    vital: bool = False


_FOR_VOTES = Phrase("for Tag Votes by reaction")

NEEDS = (
    Need("view_channel", Phrase("View Channel"), Phrase("to keep boards current"), vital=True),
    Need("send_messages", Phrase("Send Messages"), Phrase("to post boards"), vital=True),
    Need(
        "send_messages_in_threads",
        Phrase("Send Messages in Threads"),
        Phrase("to post here"),
        vital=True,
    ),
    Need("add_reactions", Phrase("Add Reactions"), _FOR_VOTES),
    Need("read_message_history", Phrase("Read Message History"), _FOR_VOTES),
    Need("attach_files", Phrase("Attach Files"), Phrase("for pictures, exports and long results")),
    Need("pin_messages", Phrase("Pin Messages"), Phrase("to pin Challenge trackers")),
)

_NEEDED = discord.Permissions(**{need.flag: True for need in NEEDS})
# A duel that is played in the open does without a thread if it must, so this one is optional.
INVITED = _NEEDED | discord.Permissions(create_public_threads=True)

_VOICES = discord.ChannelType.voice, discord.ChannelType.stage_voice

NO_BOT = Phrase(
    "This server has my commands, but not the bot that keeps games going. "
    "An admin can add it with the button below."
)
NO_CONNECT = Phrase(
    "I can't post in this voice channel's chat. Ask an admin to give me the Connect permission "
    "here. I never join the call."
)


class NoBot(Refusal):
    """The commands were added to a server without the bot. It is shown with `invitation`."""


def invitation(interaction: discord.Interaction) -> Button:
    """A link that adds the bot itself to this server."""
    server = discord.Object(interaction.guild_id or 0)
    link = discord.utils.oauth_url(interaction.application_id, permissions=INVITED, guild=server)
    return Button(str(Phrase("Add the bot")), link)


def has_no_bot(interaction: discord.Interaction) -> bool:
    bot, guild_id = interaction.client, interaction.guild_id
    return guild_id is not None and bot.is_ready() and bot.get_guild(guild_id) is None


def lacking(interaction: discord.Interaction) -> list[Need]:
    """What the bot lacks where this interaction happened."""
    granted = interaction.app_permissions
    if interaction.guild_id is None or granted.is_superset(_NEEDED):
        return []
    in_thread = isinstance(interaction.channel, discord.Thread)
    unused = "send_messages" if in_thread else "send_messages_in_threads"
    return [need for need in NEEDS if need.flag != unused and not getattr(granted, need.flag)]


def cannot_post(interaction: discord.Interaction) -> Phrase | None:
    """What to ask for, if a permission that posting needs is missing."""
    if vital := [need.name for need in lacking(interaction) if need.vital]:
        return Phrase("Ask an admin to give me {needs} in this channel.", needs=vital)
    return None


def shut_out(interaction: discord.Interaction) -> Phrase | None:
    """The remedy, where commands arrive and every permission is listed, yet every call fails."""
    channel, granted = interaction.channel, interaction.app_permissions
    if channel is not None and channel.type in _VOICES and not granted.connect:
        return NO_CONNECT
    if not isinstance(channel, discord.Thread) or not channel.is_private():
        return None
    # Discord tells a bot only of the private threads that it is in.
    if granted.manage_threads or channel.guild.get_thread(channel.id):
        return None
    return Phrase(
        "I'm not in this private thread. To add me, send a message here that mentions me: "
        "type @ and pick **{bot}**.",
        bot=safe(channel.guild.me.display_name),
    )


def may_react(interaction: discord.Interaction) -> bool:
    """Whether a vote here can be by reactions."""
    granted = interaction.app_permissions
    allowed = granted.view_channel and granted.add_reactions and granted.read_message_history
    return allowed and not shut_out(interaction)
