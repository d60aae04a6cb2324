"""Everything in the kit that touches discord.py's insides. Check it when discord.py is upgraded.

Messages go as JSON through discord.py's own HTTP clients, which keep the rate limits and retry.
Its public methods would want a `View` for each message, and would keep that in memory.
"""

from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from io import BytesIO
from typing import Any, cast

import aiohttp
import discord
from discord import InteractionResponseType as Response
from discord.ext import tasks
from discord.http import MultipartParameters
from discord.http import Route as Endpoint
from discord.utils import MISSING, utcnow
from discord.webhook.async_ import async_context

from cogs.kit.ui.payloads import Json, Payload, Upload

EPHEMERAL = 64  # The flag of a message that only one person sees.
ORIGINAL = "@original"  # The message that an interaction's first response made or updated.
# This edit names no part of its message. So it resets the menus, and can't undo another edit.
NO_CHANGE: Json = {"allowed_mentions": {"parse": []}}

# discord.py lets these through when the network fails.
NETWORK_ERRORS = (aiohttp.ClientError, OSError, discord.RateLimited)
UNDELIVERED = (discord.HTTPException, *NETWORK_ERRORS)

_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"


async def send(bot: discord.Client, channel_id: int, payload: Payload, nonce: str = "") -> Json:
    """Send a message, and give it. If Discord remembers the nonce, it gives the earlier one."""
    once = {"nonce": nonce, "enforce_nonce": True} if nonce else {}
    body = _body(payload.new() | once, payload.files)
    with _noting_route("POST", f"/channels/{channel_id}/messages"):
        return cast(Json, await bot.http.send_message(channel_id, params=body))


async def edit(
    bot: discord.Client, channel_id: int, message_id: int, payload: Payload | None
) -> None:
    """With no payload, only the message's menus are reset."""
    with _noting_route("PATCH", f"/channels/{channel_id}/messages/{message_id}"):
        await bot.http.edit_message(channel_id, message_id, params=_edit_body(payload))


def message_at(bot: discord.Client, channel_id: int, message_id: int) -> discord.PartialMessage:
    """A message to react to, pin or delete. It is not fetched."""
    return bot.get_partial_messageable(channel_id).get_partial_message(message_id)


async def respond(
    interaction: discord.Interaction,
    kind: Response,
    data: Json,
    files: Sequence[Upload] = (),
    wants_id: bool = False,
) -> int | None:
    """Give an interaction its first response. With `wants_id`, give the new message's id."""
    path = "/interactions/{webhook_id}/{webhook_token}/callback"
    route = Endpoint("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
    body = _body({"type": kind.value} | ({"data": data} if data else {}), files)
    query = {"with_response": "1"} if wants_id else None
    answer = await _request(interaction.client, route, body, query)
    message_id = answer["interaction"].get("response_message_id") if wants_id else None
    return int(message_id) if message_id else None


async def first_response(bot: discord.Client, token: str) -> Json:
    """Fetch the message of an interaction that is known only by its token."""
    fetch = async_context.get().get_original_interaction_response
    return cast(Json, await fetch(bot.application_id or 0, token, session=_session(bot)))


async def follow_up(bot: discord.Client, token: str, payload: Payload, flags: int = 0) -> int:
    """Add a message to an interaction that has had its first response, and give its id."""
    route, body = _route(bot, token, "POST", _WEBHOOK), _body(payload.new(flags), payload.files)
    return int((await _request(bot, route, body, {"wait": 1}))["id"])


async def edit_by_token(
    bot: discord.Client, token: str, which: str, payload: Payload | None
) -> int:
    """Like `edit`, and give the message's id. `which` is `ORIGINAL`, or a follow-up's id."""
    route = _route(bot, token, "PATCH", f"{_WEBHOOK}/messages/{which}")
    return int((await _request(bot, route, _edit_body(payload)))["id"])


def uploads_of(interaction: discord.Interaction) -> list[discord.Attachment]:
    """The files in a form. discord.py reads them only for its own `Modal`."""
    data: Any = interaction.data
    sent = data.get("resolved", {}).get("attachments", {}).values()
    return [discord.Attachment(data=one, state=interaction._state) for one in sent]


def bot_token(bot: discord.Client) -> str:
    return bot.http.token or ""


def send_user_agent_with_replies(bot: discord.Client) -> None:
    """Discord requires it on every request, and discord.py leaves it off those made by a token."""
    if session := _session(bot):  # A simulated Discord has no session.
        session.headers["User-Agent"] = bot.http.user_agent


def keep_channel_ids(bot: discord.Client) -> None:
    """An interaction's `channel` is optional, yet discord.py ignores the `channel_id` beside it."""
    parsers = bot._connection.parsers
    parse = parsers["INTERACTION_CREATE"]

    def parse_with_channel(data: Json) -> None:
        if not data.get("channel") and data.get("channel_id"):
            # discord.py uses the server's own channel of this id, if it knows one.
            kind = discord.ChannelType.text if data.get("guild_id") else discord.ChannelType.private
            channel = {"id": data["channel_id"], "type": kind.value, "name": "", "position": 0}
            data = data | {"channel": channel}
        parse(data)

    parsers["INTERACTION_CREATE"] = parse_with_channel


class Repeating(tasks.Loop[Any]):
    """A loop whose interval counts from the present.

    discord.py's counts from its last run, which is in the future once the clock is set back.
    """

    def __init__(self, work: Callable[[], Coroutine[Any, Any, None]], seconds: float) -> None:
        super().__init__(work, seconds, 0, 0, MISSING, count=None, reconnect=True, name=None)

    def _get_next_sleep_time(self, now: datetime = MISSING) -> datetime:
        return utcnow() + timedelta(seconds=self.seconds or 0)

    def _try_sleep_until(self, dt: datetime) -> Any:
        return super()._try_sleep_until(min(dt, self._get_next_sleep_time()))


@contextmanager
def _noting_route(method: str, path: str) -> Iterator[None]:
    """An error of Discord's knows its route, but one of the network's must be told, for the log."""
    try:
        yield
    except NETWORK_ERRORS as error:
        error.add_note(f"on {method} {path}")
        raise


def _session(bot: discord.Client) -> aiohttp.ClientSession:
    return cast(aiohttp.ClientSession, bot.http._HTTPClient__session)  # type: ignore[attr-defined]


def _route(bot: discord.Client, token: str, method: str, path: str) -> Endpoint:
    return Endpoint(method, path, webhook_id=bot.application_id or 0, webhook_token=token)


async def _request(
    bot: discord.Client, route: Endpoint, body: MultipartParameters, query: Json | None = None
) -> Any:
    with _noting_route(route.method, route.path):  # The path is a template, and holds no token.
        return await async_context.get().request(
            route,
            _session(bot),
            payload=body.payload,
            multipart=body.multipart,
            files=body.files,
            params=query,
        )


def _edit_body(payload: Payload | None) -> MultipartParameters:
    return _body(NO_CHANGE, ()) if payload is None else _body(payload.edit(), payload.files)


def _body(json: Json, uploads: Sequence[Upload]) -> MultipartParameters:
    if not uploads:
        return MultipartParameters(json, None, None)
    files = [discord.File(BytesIO(data), name, description=alt) for name, data, alt in uploads]
    parts: list[Json] = [{"name": "payload_json", "value": discord.utils._to_json(json)}]
    for place, file in enumerate(files):
        named = {"name": f"files[{place}]", "filename": file.filename}
        parts.append(named | {"value": file.fp, "content_type": "application/octet-stream"})
    return MultipartParameters(None, parts, files)
