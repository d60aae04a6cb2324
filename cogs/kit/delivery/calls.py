"""The calls that carry messages, made through discord.py's own HTTP clients.

Its public methods want a `View` and build a `Message` from each answer, none of which we use. The
layer under them, which keeps the rate limits and retries, may change with a minor release.
"""

from collections.abc import Awaitable, Sequence
from io import BytesIO
from typing import Any, cast

import aiohttp
import discord
from discord import InteractionResponseType as Response
from discord.http import MultipartParameters, Route
from discord.webhook.async_ import async_context

from cogs.kit.ui.payloads import Json, Payload, Upload

EPHEMERAL = 64
ORIGINAL = "@original"  # the message of an interaction's first response
# An edit that names no part of its message. It resets the menus, and can't undo another edit.
NO_CHANGE: Json = {"allowed_mentions": {"parse": []}}

# What discord.py lets through when the network fails.
NETWORK_ERRORS = (aiohttp.ClientError, OSError, discord.RateLimited)

_BLOCKED = 200000, 200001, 240000  # by AutoMod, or by the filter for harmful links
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"


def is_blocked(error: BaseException) -> bool:
    """Whether the server's moderation refused what a message says."""
    return isinstance(error, discord.HTTPException) and error.code in _BLOCKED


async def send(bot: discord.Client, channel_id: int, payload: Payload, nonce: str = "") -> Json:
    """Gives the message. A nonce that Discord still remembers gives the earlier one."""
    once = {"nonce": nonce, "enforce_nonce": True} if nonce else {}
    body = _body(payload.new() | once, payload.files)
    return cast(Json, await bot.http.send_message(channel_id, params=body))


async def edit(bot: discord.Client, channel_id: int, message_id: int, payload: Payload) -> None:
    await bot.http.edit_message(channel_id, message_id, params=_body(payload.edit(), payload.files))


async def respond(
    interaction: discord.Interaction,
    kind: Response,
    data: Json,
    files: Sequence[Upload] = (),
    wants_id: bool = False,
) -> int | None:
    """The first response. With `wants_id` it gives that of its new message."""
    path = "/interactions/{webhook_id}/{webhook_token}/callback"
    route = Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
    body = _body({"type": kind.value} | ({"data": data} if data else {}), files)
    query = {"with_response": "1"} if wants_id else None
    answer = await _request(interaction.client, route, body, query)
    message_id = answer["interaction"].get("response_message_id") if wants_id else None
    return int(message_id) if message_id else None


async def follow_up(interaction: discord.Interaction, payload: Payload, flags: int) -> None:
    await send_by_token(interaction.client, interaction.token, payload, flags)


async def edit_response(interaction: discord.Interaction, payload: Payload) -> None:
    await edit_by_token(interaction.client, interaction.token, ORIGINAL, payload)


async def reset_menus(interaction: discord.Interaction, *, is_original: bool) -> None:
    """Edit the pressed message. The token reaches it only if the response made no other."""
    body = _body(NO_CHANGE, ())
    if is_original:
        await _edit_by_token(interaction.client, interaction.token, ORIGINAL, body)
    elif pressed := interaction.message:
        await interaction.client.http.edit_message(pressed.channel.id, pressed.id, params=body)


async def first_response(bot: discord.Client, token: str) -> Json:
    """The message of an interaction that is known only by its token."""
    fetch = async_context.get().get_original_interaction_response
    return cast(Json, await fetch(bot.application_id or 0, token, session=_session(bot)))


async def send_by_token(bot: discord.Client, token: str, payload: Payload, flags: int = 0) -> int:
    """A follow-up. It gives the id."""
    route, body = _route(bot, token, "POST", _WEBHOOK), _body(payload.new(flags), payload.files)
    return int((await _request(bot, route, body, {"wait": 1}))["id"])


async def edit_by_token(bot: discord.Client, token: str, which: str, payload: Payload) -> None:
    """`which` is `ORIGINAL`, or the id of one of this token's follow-ups."""
    await _edit_by_token(bot, token, which, _body(payload.edit(), payload.files))


def _edit_by_token(
    bot: discord.Client, token: str, which: str, body: MultipartParameters
) -> Awaitable[Any]:
    return _request(bot, _route(bot, token, "PATCH", f"{_WEBHOOK}/messages/{which}"), body)


def _session(bot: discord.Client) -> aiohttp.ClientSession:
    return cast(aiohttp.ClientSession, bot.http._HTTPClient__session)  # type: ignore[attr-defined]


def _route(bot: discord.Client, token: str, method: str, path: str) -> Route:
    return Route(method, path, webhook_id=bot.application_id or 0, webhook_token=token)


def _request(
    bot: discord.Client, route: Route, body: MultipartParameters, query: Json | None = None
) -> Awaitable[Any]:
    return async_context.get().request(
        route,
        _session(bot),
        payload=body.payload,
        multipart=body.multipart,
        files=body.files,
        params=query,
    )


def _body(json: Json, uploads: Sequence[Upload]) -> MultipartParameters:
    if not uploads:
        return MultipartParameters(json, None, None)
    files = [discord.File(BytesIO(data), name, description=alt) for name, data, alt in uploads]
    parts: list[Json] = [{"name": "payload_json", "value": discord.utils._to_json(json)}]
    for place, file in enumerate(files):
        named = {"name": f"files[{place}]", "filename": file.filename}
        parts.append(named | {"value": file.fp, "content_type": "application/octet-stream"})
    return MultipartParameters(None, parts, files)
