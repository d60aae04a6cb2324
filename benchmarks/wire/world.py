"""What the stand-in holds: servers, channels, messages and interactions."""

import asyncio
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum, IntFlag
from typing import Any, Self

from benchmarks.wire.application import Application
from benchmarks.wire.components import Wanted, is_wanted, walk
from benchmarks.wire.gateway import Gateway

Json = dict[str, Any]

BOT_ID = 1_100_000_000_000_000_001  # the application's too
DEADLINE = 3.0  # seconds for an interaction's first response
EPHEMERAL, LOADING, LAYOUT = 1 << 6, 1 << 7, 1 << 15
JOINED = "2026-01-01T00:00:00+00:00"

_EPOCH = 1_420_070_400_000


class Permission(IntFlag):
    ADD_REACTIONS = 1 << 6
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    SEND_MESSAGES_IN_THREADS = 1 << 38
    PIN_MESSAGES = 1 << 51
    CREATE_PUBLIC_THREADS = 1 << 35


ALL = Permission(sum(Permission))
CONNECT = 1 << 20  # which the bot doesn't ask for, as everyone has it by default


class Response(IntEnum):
    MESSAGE = 4
    THINKING = 5
    NOTHING = 6
    UPDATE = 7
    SUGGESTIONS = 8
    FORM = 9


def user_json(user_id: int, name: str) -> Json:
    bot = user_id == BOT_ID
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None, "bot": bot}


def member_json(user: Json, **more: Any) -> Json:
    return {"user": user, "roles": [], "joined_at": JOINED, "flags": 0, **more}


BOT_USER = user_json(BOT_ID, "Dreamtable")


class World:
    def __init__(self) -> None:
        self.guilds: dict[int, Guild] = {}
        self.channels: dict[int, Channel] = {}
        self.dms: dict[int, Channel] = {}  # by user
        self.interactions: dict[str, Interaction] = {}  # by token
        self.application = Application(int(ALL))
        self.commands: list[Json] = []
        self.address = ""  # where it serves, as http://HOST:PORT
        self.uploads: dict[str, bytes] = {}  # people's files, by path
        self.nonces: dict[str, Message] = {}
        self.unresolved: list[str] = []  # texts sent with a mention that shows as "@unknown-user"
        self.nonce_memory = 120.0  # seconds; Discord says only "a few minutes"
        self.token_life = 15 * 60.0  # seconds
        self.too_many_dms = False  # opening a DM is refused with 40003
        self.refuses_pictures = False  # as explicit content, with 20009
        self.sends_channels = True  # an interaction's `channel` is optional
        self.gateway = Gateway(BOT_USER, lambda: {g.id: g.json() for g in self.guilds.values()})
        self._last_id = 0

    def new_id(self) -> int:
        self._last_id = max(self._last_id + 1, (int(time.time() * 1000) - _EPOCH) << 22)
        return self._last_id

    def add_guild(self, *, with_bot: bool = True) -> "Guild":
        """Servers fall to the shards in turn: the first to shard 0, the second to shard 1."""
        if not with_bot:  # it has the commands alone
            return Guild(self, self.new_id())
        guild = Guild(self, (720_720_000 + len(self.guilds)) << 22)
        self.guilds[guild.id] = guild
        self.gateway.dispatch("GUILD_CREATE", guild.json(), guild.id)
        return guild


@dataclass(eq=False)
class Guild:
    world: World = field(repr=False)
    id: int
    channels: list["Channel"] = field(default_factory=list, repr=False)
    blocked_words: list[str] = field(default_factory=list)  # by AutoMod, in public messages
    roles: int = 1  # with @everyone
    # Everyone is a member with no role, but for what these say. All are by user.
    gone: set[int] = field(default_factory=set)
    member_roles: dict[int, list[int]] = field(default_factory=dict)
    timed_out_until: dict[int, datetime] = field(default_factory=dict)

    def member(self, user: Json) -> Json:
        until = self.timed_out_until.get(int(user["id"]))
        roles = [str(role) for role in self.member_roles.get(int(user["id"]), ())]
        return member_json(
            user, roles=roles, communication_disabled_until=until and until.isoformat()
        )

    def add_channel(
        self, parent: "Channel | None" = None, *, private: bool = False, voice: bool = False
    ) -> "Channel":
        """With `parent`, a thread. A private thread or a voice channel waits for `let_in`."""
        channel = Channel(self.world, self.world.new_id(), self.id, parent)
        channel.private, channel.voice, channel.shut = private, voice, private or voice
        self.channels.append(channel)
        self.world.channels[channel.id] = channel
        channel.announce("CREATE")
        return channel

    def remove_bot(self) -> None:
        del self.world.guilds[self.id]
        self.world.gateway.dispatch("GUILD_DELETE", {"id": str(self.id)}, self.id)

    def json(self) -> Json:
        everyone = {"id": str(self.id), "name": "@everyone", "permissions": str(int(ALL) | CONNECT)}
        others = ({"id": str(self.id + n), "name": f"Role {n}"} for n in range(1, self.roles))
        there = [c for c in self.channels if c.id in self.world.channels and not c.archived]
        return {
            "id": str(self.id),
            "name": "A server",
            "owner_id": "1",
            "unavailable": False,
            "member_count": 1,
            "roles": [role | {"colors": {"primary_color": 0}} for role in (everyone, *others)],
            "members": [member_json(BOT_USER)],
            "channels": [channel.json() for channel in there if channel.parent is None],
            "threads": [channel.json() for channel in there if channel.parent and not channel.shut],
        }


@dataclass(eq=False)
class Channel:
    world: World = field(repr=False)
    id: int
    guild_id: int = 0
    parent: "Channel | None" = None  # of a thread
    recipient: Json | None = None  # of a DM
    refuses: int = 0  # the error code for a DM that can't be sent: 50007 or 50278
    denied: Permission = Permission(0)  # noqa: RUF009  (a flag is immutable)
    private: bool = False  # of a thread
    voice: bool = False
    shut: bool = False  # the bot is not in the private thread, or lacks Connect
    archived: bool = False
    locked: bool = False
    messages: dict[int, "Message"] = field(default_factory=dict, repr=False)  # ephemeral ones too
    watchers: list[Callable[["Message"], None]] = field(default_factory=list, repr=False)

    @property
    def public(self) -> list["Message"]:
        """What the bot has shown to everyone."""
        return [m for m in self.messages.values() if not (m.viewer or m.pin_of or m.author)]

    @property
    def granted(self) -> Permission:
        return ALL & ~(self.parent or self).denied

    @property
    def app_permissions(self) -> int:
        """As an interaction lists them, which says nothing of being in a thread."""
        if self.guild_id and self.guild_id not in self.world.guilds:
            return int(Permission.ATTACH_FILES)
        return int(self.granted) | CONNECT * (not (self.voice and self.shut))

    def let_in(self) -> None:
        """Mention the bot in the private thread, or give it Connect."""
        self.shut = False
        self.announce("UPDATE" if self.voice else "CREATE")

    def deny(self, permissions: Permission) -> None:
        """Take these from the bot, and give back all others."""
        self.denied = permissions
        self.announce("UPDATE")

    def archive(self, archived: bool = True, *, locked: bool = False) -> None:
        self.archived, self.locked = archived, locked
        self.announce("UPDATE")

    def delete(self) -> None:
        del self.world.channels[self.id]
        self.announce("DELETE")

    def announce(self, change: str) -> None:
        if (self.private and self.shut) or self.guild_id not in self.world.guilds:
            return
        kind = "THREAD" if self.parent else "CHANNEL"
        self.world.gateway.dispatch(f"{kind}_{change}", self.json(), self.guild_id)

    def json(self) -> Json:
        if self.recipient is not None:
            return {"id": str(self.id), "type": 1, "recipients": [self.recipient]}
        common = {"id": str(self.id), "guild_id": str(self.guild_id), "name": "table"}
        if self.parent is None:
            denied = int(self.denied) | CONNECT * self.shut
            denial = {"id": str(BOT_ID), "type": 1, "allow": "0", "deny": str(denied)}
            kind = {"type": 2, "bitrate": 64000, "user_limit": 0} if self.voice else {"type": 0}
            return common | kind | {"position": 0, "permission_overwrites": [denial]}
        state = {"archived": self.archived, "locked": self.locked, "archive_timestamp": JOINED}
        return common | {
            "type": 12 if self.private else 11,
            "parent_id": str(self.parent.id),
            "owner_id": "1",
            "message_count": 0,
            "member_count": 0,
            "thread_metadata": state | {"auto_archive_duration": 1440},
        }


@dataclass(eq=False)
class Message:
    """One of the bot's, or a person's DM to it."""

    id: int
    channel: Channel = field(repr=False)
    viewer: int = 0  # who alone sees it, if it is ephemeral
    flags: int = 0
    content: str = ""  # as it is read, so with the texts of a layout
    components: list[Json] = field(default_factory=list, repr=False)
    files: dict[str, bytes] = field(default_factory=dict, repr=False)  # by name
    author: Json | None = field(default=None, repr=False)  # if it is not the bot
    edited_at: datetime | None = None  # of a person's DM
    nonce: str | None = None
    answers: "Interaction | None" = field(default=None, repr=False)
    pinned: bool = False
    pin_of: int = 0  # set on Discord's own notice of a pin
    edits: int = 0
    # By person and menu. Each can't be picked again until the next edit. That of a people menu
    # stays for as long as the message has the menu.
    selections: dict[tuple[int, str], set[str]] = field(default_factory=dict, repr=False)
    reactions: dict[str, set[int]] = field(default_factory=dict)
    sent_at: float = field(default_factory=time.perf_counter)
    changed_at: float = 0.0

    @property
    def controls(self) -> list[Json]:
        """The buttons and menus that can be used."""
        return [c for c in walk(self.components) if "custom_id" in c and not c.get("disabled")]

    @property
    def is_layout(self) -> bool:
        return bool(self.flags & LAYOUT)

    def control(self, wanted: Wanted) -> Json | None:
        return next((c for c in self.controls if is_wanted(c, wanted)), None)

    def delete(self) -> None:
        del self.channel.messages[self.id]
        if self.channel.recipient:  # The bot has no intent for the messages of servers.
            event = {"id": str(self.id), "channel_id": str(self.channel.id)}
            self.channel.world.gateway.dispatch("MESSAGE_DELETE", event, 0)

    def json(self) -> Json:
        shape: Json = {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "type": 6 if self.pin_of else 0,
            "author": self.author or BOT_USER,
            "edited_timestamp": self.edited_at and self.edited_at.isoformat(),
            "content": "" if self.is_layout else self.content,
            "components": self.components,
            "flags": self.flags,
            "pinned": self.pinned,
            "nonce": self.nonce,
            "embeds": [],
            "attachments": [
                {"id": "1", "filename": name, "size": len(data), "url": "", "proxy_url": ""}
                for name, data in self.files.items()
            ],
        }
        if self.pin_of:
            about = {"message_id": str(self.pin_of), "channel_id": str(self.channel.id)}
            shape["message_reference"] = about
        if answers := self.answers:
            shape["interaction_metadata"] = {
                "id": str(answers.id),
                "type": answers.type,
                "user": answers.user,
            }
        return shape


@dataclass(eq=False)
class Interaction:
    """Awaiting it waits for the first response, or for the deadline."""

    id: int
    type: int
    token: str = field(repr=False)
    user: Json = field(repr=False)
    channel: Channel = field(repr=False)
    message: Message | None = field(repr=False)  # the one that was pressed
    data: Json
    sent_at: float = field(default_factory=time.perf_counter)
    latency: float | None = None  # seconds to the first response, if one came in time
    response: Response | None = None
    answer: Json = field(default_factory=dict, repr=False)  # the first response's data
    original: Message | None = None  # the message that it made or updated
    followups: list[Message] = field(default_factory=list)
    said: list[str] = field(default_factory=list)  # each text shown through its token
    responded: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    @property
    def text(self) -> str:
        return "\n".join(self.said)

    def __await__(self) -> Generator[Any, None, Self]:
        return self._wait().__await__()

    async def _wait(self) -> Self:
        left = self.sent_at + DEADLINE - time.perf_counter()
        timer = asyncio.get_running_loop().call_later(left, self.responded.set)
        await self.responded.wait()
        timer.cancel()
        return self
