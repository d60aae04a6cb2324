"""What the bot is known to be allowed, in the place where a post goes.

Discord counts refusals against the bot, so a call that is sure to fail is not made.
"""

from typing import TYPE_CHECKING

import discord

from engine.store import StoredPost

if TYPE_CHECKING:
    from cogs.kit.bot import Bot


def may_attach(bot: "Bot", stored: StoredPost) -> bool:
    return bool(stored.recipient) or _granted(bot, stored, stored.channel_id or 0, "attach_files")


def is_removed(bot: "Bot", stored: StoredPost) -> bool:
    """Whether this is a public post for a server that has removed the bot."""
    is_public = bool(stored.guild_id and not stored.recipient)
    return is_public and bot.is_ready() and bot.get_guild(stored.guild_id) is None


def is_barred(bot: "Bot", stored: StoredPost) -> bool:
    """Whether the bot can't send or edit this post in its channel."""
    if stored.recipient or not stored.guild_id:
        return False
    to_send = [] if stored.message_id else ["send_messages"]
    return not may(bot, stored, stored.channel_id or 0, "view_channel", *to_send)


def may(bot: "Bot", stored: StoredPost, channel_id: int, *permissions: str) -> bool:
    """It is False only when the call is known to fail."""
    if bot.tokens.is_shut_out(channel_id):
        return False
    return _granted(bot, stored, channel_id, *permissions)


def _granted(bot: "Bot", stored: StoredPost, channel_id: int, *permissions: str) -> bool:
    guild = bot.get_guild(stored.guild_id)  # `bot.get_channel` would search every server.
    channel = guild.get_channel_or_thread(channel_id) if guild else None
    if channel is None or not channel.guild.me:
        return True
    try:
        granted = channel.permissions_for(channel.guild.me)
    except discord.ClientException:  # This is a thread whose parent is not cached.
        return True
    if isinstance(channel, discord.Thread):
        granted.send_messages = granted.send_messages_in_threads
    return all(getattr(granted, permission) for permission in permissions)
