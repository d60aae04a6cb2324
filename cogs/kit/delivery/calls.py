"""Moved to `cogs.kit.discord_api` and `cogs.kit.delivery.errors`."""

import discord

from cogs.kit.delivery.errors import is_blocked
from cogs.kit.discord_api import NETWORK_ERRORS, NO_CHANGE, ORIGINAL, edit, edit_by_token, send
from cogs.kit.ui.payloads import Payload

__all__ = ["NETWORK_ERRORS", "NO_CHANGE", "edit", "is_blocked", "send"]


async def edit_response(interaction: discord.Interaction, payload: Payload) -> None:
    await edit_by_token(interaction.client, interaction.token, ORIGINAL, payload)
