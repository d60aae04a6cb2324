"""The REST calls that a bot like ours makes, and the reasons that Discord refuses them."""

import re
import time
from collections.abc import Callable
from typing import Any

from benchmarks.wire.components import PEOPLE_MENU, are_valid, texts_of, walk
from benchmarks.wire.world import (
    BOT_ID,
    BOT_USER,
    DEADLINE,
    EPHEMERAL,
    LAYOUT,
    LOADING,
    Channel,
    Interaction,
    Json,
    Message,
    Permission,
    Response,
    World,
    user_json,
)

_MENTION = re.compile(r"<@(\d+)>")

Handler = Callable[..., Any]
ROUTES: list[tuple[str, re.Pattern[str], Handler]] = []


class Refused(Exception):
    def __init__(self, status: int, code: int) -> None:
        self.status = status
        self.code = code


def route(method: str, path: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        ROUTES.append((method, re.compile(path.replace("*", "([^/]+)")), handler))
        return handler

    return register


@route("POST", "/interactions/*/*/callback")
def respond(world: World, body: Json, _: str, token: str) -> Json:
    interaction = world.interactions.get(token)
    if interaction is not None and interaction.response is not None:
        raise Refused(400, 40060)
    if interaction is None or (latency := time.perf_counter() - interaction.sent_at) > DEADLINE:
        raise Refused(404, 10062)
    response, data = Response(body["type"]), body.get("data") or {}
    data["uploads"] = body.get("uploads", {})
    on_message = response in (Response.NOTHING, Response.UPDATE)
    if (on_message and not interaction.message) or (response, interaction.type) == (9, 5):
        raise Refused(400, 50035)
    if response is Response.THINKING:
        if data.get("flags", 0) & ~EPHEMERAL:
            raise Refused(400, 50035)
        data["flags"] = data.get("flags", 0) | LOADING
    if response in (Response.MESSAGE, Response.THINKING):
        interaction.original = _create(world, interaction.channel, data, interaction)
    elif on_message and interaction.message:
        if response is Response.UPDATE:
            _write(_existing(interaction.message), data, interaction)
        interaction.original = interaction.message
    interaction.response, interaction.answer, interaction.latency = response, data, latency
    interaction.responded.set()
    about: Json = {"id": str(interaction.id), "type": interaction.type}
    resource: Json = {"type": int(response)}
    if message := interaction.original:
        about["response_message_id"] = str(message.id)
        about["response_message_loading"] = bool(message.flags & LOADING)
        about["response_message_ephemeral"] = bool(message.viewer)
        if response in (Response.MESSAGE, Response.UPDATE):
            resource["message"] = message.json()
    return {"interaction": about, "resource": resource}


@route("POST", "/channels/*/messages")
def send(world: World, body: Json, channel_id: str) -> Json:
    channel = _channel(world, channel_id)
    _need(channel, Permission["SEND_MESSAGES_IN_THREADS" if channel.parent else "SEND_MESSAGES"])
    if body.get("uploads"):
        _need(channel, Permission.ATTACH_FILES)
    if channel.refuses or channel.locked:
        raise Refused(403, channel.refuses or 160005)
    earlier = world.nonces.get(str(body.get("nonce"))) if body.get("enforce_nonce") else None
    if earlier and time.perf_counter() - earlier.sent_at < world.nonce_memory:
        return earlier.json()
    message = _create(world, channel, body)
    if message.nonce is not None:
        world.nonces[str(message.nonce)] = message
    if channel.archived:
        channel.archive(False)
    return message.json()


@route("GET", "/channels/*/messages")
def history(world: World, query: Json, channel_id: str) -> list[Json]:
    """Newest first. With `after` they are the oldest that follow it, and otherwise the latest."""
    channel, limit = _channel(world, channel_id), int(query.get("limit", 50))
    if not 1 <= limit <= 100:
        raise Refused(400, 50035)
    if Permission.READ_MESSAGE_HISTORY not in channel.granted:
        return []
    after, before = int(query.get("after", 0)), int(query.get("before", 1 << 64))
    found = [m for m in channel.messages.values() if after < m.id < before and not m.viewer]
    page = found[:limit] if "after" in query else found[-limit:]
    return [message.json() for message in reversed(page)]


@route("PATCH", "/channels/*/messages/*")
def edit(world: World, body: Json, channel_id: str, message_id: str) -> Json:
    message = _message(world, channel_id, message_id)
    if message.author:
        raise Refused(403, 50005)
    if body.get("uploads"):
        _need(message.channel, Permission.ATTACH_FILES)
    return _write(message, body).json()


@route("DELETE", "/channels/*/messages/*")
def delete(world: World, body: Json, channel_id: str, message_id: str) -> None:
    message = _message(world, channel_id, message_id)
    if message.author:
        raise Refused(403, 50003)
    message.delete()


@route("PUT", "/channels/*/messages/*/reactions/*/@me")
def react(world: World, body: Json, channel_id: str, message_id: str, emoji: str) -> None:
    message = _message(world, channel_id, message_id)
    _need(message.channel, Permission.READ_MESSAGE_HISTORY)
    if emoji not in message.reactions:
        _need(message.channel, Permission.ADD_REACTIONS)
    toggle_reaction(message, BOT_ID, emoji, added=True)


@route("PUT", "/channels/*/messages/pins/*")
def pin(world: World, body: Json, channel_id: str, message_id: str, pinned: bool = True) -> None:
    message = _message(world, channel_id, message_id)
    _need(message.channel, Permission.PIN_MESSAGES)
    if pinned and not message.pinned:
        notice = Message(world.new_id(), message.channel, pin_of=message.id)
        message.channel.messages[notice.id] = notice
    message.pinned = pinned


@route("DELETE", "/channels/*/messages/pins/*")
def unpin(world: World, body: Json, channel_id: str, message_id: str) -> None:
    pin(world, body, channel_id, message_id, pinned=False)


@route("POST", "/webhooks/*/*")
def follow_up(world: World, body: Json, _: str, token: str) -> Json:
    interaction = _responded(world, token)
    if interaction.original and interaction.original.flags & LOADING:
        return _write(interaction.original, body, interaction).json()  # whatever its own flags
    interaction.followups.append(_create(world, interaction.channel, body, interaction))
    return interaction.followups[-1].json()


@route("GET", "/webhooks/*/*/messages/@original")
def get_original(world: World, body: Json, _: str, token: str) -> Json:
    return _existing(_responded(world, token).original).json()


@route("PATCH", "/webhooks/*/*/messages/@original")
def edit_original(world: World, body: Json, _: str, token: str) -> Json:
    interaction = _responded(world, token)
    # Nothing documents that a token which opened a form reaches the pressed message, so it doesn't.
    return _write(_existing(interaction.original), body, interaction).json()


@route("PATCH", r"/webhooks/*/*/messages/(\d+)")
def edit_follow_up(world: World, body: Json, _: str, token: str, message_id: str) -> Json:
    interaction = _responded(world, token)
    own = (
        m for m in (interaction.original, *interaction.followups) if m and m.id == int(message_id)
    )
    return _write(_existing(next(own, None)), body, interaction).json()


@route("DELETE", "/webhooks/*/*/messages/@original")
def delete_original(world: World, body: Json, _: str, token: str) -> None:
    _existing(_responded(world, token).original).delete()


@route("POST", "/users/@me/channels")
def open_dm(world: World, body: Json) -> Json:
    if (channel := world.dms.get(int(body["recipient_id"]))) is None:
        raise Refused(400, 50033)
    if world.too_many_dms:
        raise Refused(400, 40003)
    return channel.json()


@route("GET", "/guilds/*/members/*")
def member(world: World, body: Json, guild_id: str, user_id: str) -> Json:
    if (guild := world.guilds.get(int(guild_id))) is None:
        raise Refused(404, 10004)
    if (dm := world.dms.get(int(user_id))) is None or dm.recipient is None:
        raise Refused(404, 10013)
    if int(user_id) in guild.gone:
        raise Refused(404, 10007)
    return guild.member(dm.recipient)


@route("GET", r"/channels/(\d+)")
def channel_by_id(world: World, body: Json, channel_id: str) -> Json:
    if (channel := world.channels.get(int(channel_id))) is None:
        raise Refused(404, 10003)
    if channel.shut:
        raise Refused(403, 50001)
    return channel.json()


@route("GET", "/channels/*/thread-members/*")
def thread_member(world: World, body: Json, channel_id: str, user_id: str) -> Json:
    """Everyone is in every thread."""
    joined = channel_by_id(world, body, channel_id)["thread_metadata"]["archive_timestamp"]
    return {"id": channel_id, "user_id": user_id, "join_timestamp": joined, "flags": 0}


@route("GET", "/users/@me")
def who_am_i(world: World, body: Json) -> Json:
    return BOT_USER


@route("GET", "/gateway/bot")
def gateway(world: World, body: Json) -> Json:
    left = world.gateway.identifies_allowed - len(world.gateway.identifies)
    limit = {"total": 1000, "remaining": left, "reset_after": 3_600_000, "max_concurrency": 1}
    return {"url": world.gateway.url, "shards": 1, "session_start_limit": limit}


@route("GET", "/oauth2/applications/@me")
def application(world: World, body: Json) -> Json:
    named = {"id": str(BOT_ID), "name": "Dreamtable", "description": "", "icon": None}
    rest = {"bot_public": True, "verify_key": "", "flags": 0}
    return named | rest | world.application.json() | {"owner": user_json(1, "Host")}


@route("GET", "/applications/*/commands")
def commands(world: World, body: Json, _: str) -> list[Json]:
    return world.commands


@route("PUT", "/applications/*/commands")
def sync(world: World, body: list[Json], _: str) -> list[Json]:
    stamp = {"application_id": str(BOT_ID), "version": "1", "description": ""}
    world.commands = [stamp | command | {"id": str(world.new_id())} for command in body]
    return world.commands


def toggle_reaction(message: Message, user_id: int, emoji: str, *, added: bool) -> None:
    reacted, channel = message.reactions.setdefault(emoji, set()), message.channel
    if added == (user_id in reacted):
        return
    reacted ^= {user_id}
    event = {
        "user_id": str(user_id),
        "guild_id": str(channel.guild_id),
        "channel_id": str(channel.id),
        "message_id": str(message.id),
        "emoji": {"id": None, "name": emoji},
        "burst": False,
        "type": 0,
    }
    name = "MESSAGE_REACTION_ADD" if added else "MESSAGE_REACTION_REMOVE"
    if not channel.shut:
        channel.world.gateway.dispatch(name, event, channel.guild_id)
    for watcher in channel.watchers:
        watcher(message)


def _channel(world: World, channel_id: str) -> Channel:
    if (channel := world.channels.get(int(channel_id))) is None:
        raise Refused(404, 10003)
    removed = channel.guild_id and channel.guild_id not in world.guilds
    if removed or channel.shut or Permission.VIEW_CHANNEL not in channel.granted:
        raise Refused(403, 50001)
    return channel


def _message(world: World, channel_id: str, message_id: str) -> Message:
    channel = _channel(world, channel_id)
    message = channel.messages.get(int(message_id))
    if message is None or message.viewer:
        raise Refused(404, 10008)
    if channel.archived:
        raise Refused(400, 50083)
    return message


def _existing(message: Message | None) -> Message:
    if message is None or message.id not in message.channel.messages:
        raise Refused(404, 10008)
    return message


def _responded(world: World, token: str) -> Interaction:
    interaction = world.interactions.get(token)
    if interaction is None or interaction.response is None:
        raise Refused(404, 10015)
    if time.perf_counter() - interaction.sent_at > world.token_life:
        raise Refused(401, 50027)
    return interaction


def _need(channel: Channel, permission: Permission) -> None:
    if permission not in channel.granted:
        raise Refused(403, 50013)


def _create(
    world: World, channel: Channel, data: Json, answers: Interaction | None = None
) -> Message:
    flags = data.get("flags", 0)
    viewer = int(answers.user["id"]) if answers and flags & EPHEMERAL else 0
    message = Message(world.new_id(), channel, viewer, flags & ~LAYOUT, nonce=data.get("nonce"))
    message.answers = answers
    if flags & LOADING:
        channel.messages[message.id] = message
        return message
    return _write(message, data, answers)


def _has_silent_mention(content: str, allowed: Json) -> bool:
    silent = set(_MENTION.findall(content)) - set(map(str, allowed.get("users", ())))
    return bool(silent) and "users" not in allowed.get("parse", ())


def _write(message: Message, data: Json, through: Interaction | None = None) -> Message:
    layout = message.is_layout or bool((data.get("flags") or 0) & LAYOUT)  # it is never cleared
    content = (data.get("content", "" if message.is_layout else message.content) or "").strip()
    rows = data.get("components", message.components) or []
    files = data.get("uploads", {}) if "attachments" in data else message.files
    if len(content) > (0 if layout else 2000) or not are_valid(rows, list(files), layout=layout):
        raise Refused(400, 50035)
    was_classic = message.id in message.channel.messages and not message.flags & (LAYOUT | LOADING)
    if layout and was_classic and data.get("embeds") != []:
        raise Refused(400, 50035)
    if not (content or rows or files):
        raise Refused(400, 50006)
    content = content or "\n".join(texts_of(rows))
    world = message.channel.world
    if world.refuses_pictures and any(name.endswith(".png") for name in data.get("uploads", ())):
        raise Refused(400, 20009)
    guild = None if message.viewer else world.guilds.get(message.channel.guild_id)
    if guild and any(word in content.lower() for word in guild.blocked_words):
        raise Refused(400, 200000)
    allowed = data.get("allowed_mentions") if data.keys() & {"content", "components"} else None
    if allowed is not None and _has_silent_mention(content, allowed):
        world.unresolved.append(content)
    message.content, message.components, message.files = content, rows, files
    message.flags = message.flags & ~LOADING | LAYOUT * layout
    people_menus = {node["custom_id"] for node in walk(rows) if node["type"] == PEOPLE_MENU}
    message.selections = {k: v for k, v in message.selections.items() if k[1] in people_menus}
    message.edits += message.id in message.channel.messages
    message.changed_at = time.perf_counter()
    message.channel.messages[message.id] = message
    if through is not None and data.keys() & {"content", "components", "flags"}:
        through.said.append(content)
    for watcher in message.channel.watchers:
        watcher(message)
    return message
