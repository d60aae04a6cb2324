"""The simulated Discord. This is the only file that touches simcord's insides.

It also teaches simcord what Discord does and simcord doesn't. Each lesson is marked "Discord:".
"""

import asyncio
import json
import math
from collections import defaultdict
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, TypeVar
from unittest.mock import patch

import discord
import simcord
from simcord import ChannelHandle, InteractionResult, ResponseMessage, actors
from simcord.backend import Backend, errors, models, serializers
from simcord.backend.cdn import CDN_BASE
from simcord.backend.models.message import Reaction
from simcord.enums import OverwriteType
from simcord.http import router
from simcord.interactions import command_leaves

from cogs.kit.ui.layout import walk

T = TypeVar("T")
Json = dict[str, Any]
Upload = tuple[str, bytes]
Stored = models.Message  # a message as Discord keeps it, with its flags, pings and reactions
FILES = CDN_BASE  # where the address of each attachment starts

GLANCE = 0.002  # seconds between looks at whether the bot has finished
SETTLE_TIMEOUT = 20  # seconds; only a fault or a very busy machine uses them
_LOADING = discord.MessageFlags(loading=True).value
_LAYOUT = discord.MessageFlags(components_v2=True).value


class _Discord(Backend):
    def __init__(self, simulator: "Simulator") -> None:
        super().__init__()
        self.simulator = simulator
        # What each person last picked in each menu of a message, and whether those are people.
        self.picked: defaultdict[int, dict[tuple[int, str], tuple[set[object], bool]]]
        self.picked = defaultdict(dict)

    def emit(self, event: str, payload: Mapping[str, Any]) -> None:
        if event == "INTERACTION_CREATE":
            payload, locales = dict(payload), self.simulator.locales
            name = payload.get("member", payload)["user"]["username"]
            payload["locale"] = locales.get(name) or locales.get("", "en-US")
            if self.simulator.omits_channel:  # Discord: only `channel_id` is promised.
                del payload["channel"]
        super().emit(event, payload)

    def interaction_by_token(self, token: str) -> models.Interaction:
        found = super().interaction_by_token(token)
        # Discord: a token is no use until a first reply has been accepted.
        if not found.responded:
            raise errors.unknown_webhook()
        return found

    def edit_message(self, channel_id: int, message_id: int, fields: Json) -> Stored:
        old = self.get_message(channel_id, message_id)
        becomes_layout = (fields.get("flags") or 0) & ~old.flags & _LAYOUT
        is_loading = old.flags & _LOADING
        # Discord: a message that becomes a layout must be cleared of embeds, even if it has none.
        if becomes_layout and not is_loading and fields.get("embeds") != []:
            raise errors.invalid_form_body("embeds must be [] when a message becomes a layout")
        edited = super().edit_message(channel_id, message_id, fields)
        # Discord: an edit resets a menu of options, and never a menu of people.
        ids = {node.get("custom_id") for node in walk(edited.components)}
        self.picked[message_id] = {
            (user, menu): (picks, are_people)
            for (user, menu), (picks, are_people) in self.picked[message_id].items()
            if are_people and menu in ids
        }
        return edited


def _dispatch(backend: Backend, method: str, path: str, **request: Any) -> Any:
    # Discord: it gets JSON, so it sees no subclass of ours, and some values can't be sent at all.
    request["json"] = json.loads(json.dumps(request.get("json")))
    return _simcords_dispatch(backend, method, path, **request)


_simcords_dispatch, router.dispatch = router.dispatch, _dispatch


class Simulator(simcord.Env):
    # The language of each person's Discord, by name. "" stands for everyone else.
    locales: ClassVar[Mapping[str, str]] = {}

    def __init__(self, bot: discord.Client, *, longest_pause: float = SETTLE_TIMEOUT) -> None:
        """A deed waits out the bot's shorter sleeps. Longer ones end when time is advanced."""
        super().__init__(bot, settle_timeout=SETTLE_TIMEOUT)
        self.backend = self._discord = _Discord(self)
        self.omits_channel = False  # whether interactions come with `channel_id` alone
        self._longest_pause = longest_pause
        self._left: dict[int, models.Guild] = {}  # servers that removed the bot

    # Time

    def set_date(self, moment: float) -> None:
        """Before the start. The date never goes back."""
        self.backend.clock.advance(max(moment - self.now().timestamp(), 0))

    @property
    def next_timer(self) -> float:
        """When the bot next wakes of its own accord, as a timestamp."""
        timers = (t for t in self._work.callbacks if t.handle and not t.handle.cancelled())
        first = min((t.when for t in timers if t.when is not None), default=math.inf)
        return self.now().timestamp() + first - self._virtual_time

    def _schedule_timer(self, record: Any, *rest: Any) -> None:
        # simcord also runs each timer by the wall clock, and makes any deed wait for one that
        # is within 20 s of ringing.
        if record.when - self._virtual_time < self._longest_pause:
            super()._schedule_timer(record, *rest)

    async def _settle_internal(self, **options: Any) -> None:
        # simcord notices at once that a task has ended, but only at its next look that one has
        # gone to sleep. Its own 50 ms between looks would be most of a play test's time.
        options["idle"] = GLANCE
        await super()._settle_internal(**options)

    # What Discord holds

    @property
    def bot_id(self) -> int:
        return self.backend.bot_user.id

    @property
    def traffic(self) -> int:
        """How many requests and events there have been."""
        return len(self.backend.transcript)

    def messages_in(self, channel_id: int) -> list[Stored]:
        """Oldest first, with the private ones."""
        return list(self.backend.messages.get(channel_id, {}).values())

    def every_channel(self) -> list[models.Channel]:
        return list(self.backend.channels.values())

    def names(self) -> dict[int, str]:
        """Of people and channels, by id."""
        people = {user.id: user.name for user in self.backend.users.values()}
        return people | {channel.id: channel.name or "DM" for channel in self.every_channel()}

    def file(self, url: str) -> bytes | None:
        return self.backend.cdn.get(url)

    def command_behind(self, message: Stored) -> models.Interaction | None:
        """The use of a command that this message answers."""
        used = self.backend.interactions.get(int((message.interaction_metadata or {}).get("id", 0)))
        return used if used and used.command_name else None

    def slash_commands(self, user_id: int, channel_id: int) -> dict[str, Json]:
        """Those that Discord would offer there, by their whole names."""
        tops = self.backend.visible_commands(user_id=user_id, channel_id=channel_id)
        return {" ".join(path): leaf for top in tops for path, leaf in command_leaves(top)}

    def apps(self, user_id: int, channel_id: int, kind: discord.AppCommandType) -> list[Json]:
        """The context menus that Discord would offer there."""
        return self.backend.visible_commands(
            user_id=user_id, channel_id=channel_id, type=kind.value
        )

    # What an earlier release left on Discord

    def next_id(self, id: int) -> AbstractContextManager[object]:
        """Whatever is made inside this gets that id."""
        return patch.object(self.backend, "snowflake", return_value=id)

    def restore_message(self, fields: Json) -> None:
        """From the fields of a `Stored`."""
        message = Stored(**fields)
        message.reactions = [Reaction(**reaction) for reaction in fields["reactions"]]
        self.backend.messages.setdefault(message.channel_id, {})[message.id] = message

    def post_as_bot(self, channel: ChannelHandle, text: str, components: list[Json]) -> None:
        self.backend.create_message(channel.id, self.bot_id, text, components=components)

    # What people do

    def note_picks(self, user_id: int, message_id: int, menu: Json, values: list[Any]) -> None:
        """Discord: a menu keeps a person's selection, and picking that again sends nothing."""
        kept, key = self._discord.picked[message_id], (user_id, menu["custom_id"])
        picks = {getattr(value, "id", value) for value in values}, "options" not in menu
        if kept.get(key) == picks:
            raise LookupError(f"{menu['placeholder']!r} is stuck on {picks[0]}: nothing is sent")
        kept[key] = picks

    async def send_dm(
        self, user: simcord.UserHandle, text: str, uploads: Sequence[Upload] = ()
    ) -> discord.Message:
        attachments = self.backend.store_attachments(user.dm_channel.id, uploads)
        return await user.send_dm(text, attachments=attachments)

    async def use_app(
        self, hand: Any, place: ChannelHandle, name: str, target: int | Stored
    ) -> InteractionResult:
        """A context menu, on a person's id or a message. simcord's own has none in DMs."""
        backend = self.backend
        if isinstance(target, int):
            kind, key = discord.AppCommandType.user, str(target)
            resolved: Json = {"users": {key: serializers.user_payload(backend.get_user(target))}}
            if guild_id := backend.get_channel(place.id).guild_id:
                guild = backend.get_guild(guild_id)
                member = guild.members[target]
                seat = serializers.member_payload(backend, guild, member, with_user=False)
                resolved["members"] = {key: seat}
        else:
            kind, key = discord.AppCommandType.message, str(target.id)
            resolved = {"messages": {key: serializers.message_payload(backend, target)}}
        app = next((a for a in self.apps(hand.id, place.id, kind) if a["name"] == name), None)
        if app is None:
            raise simcord.SetupError("That app can't be used here.")
        data = {"id": app["id"], "name": name, "type": kind.value, "target_id": key}
        return await actors._dispatch_actor_interaction(
            hand,
            discord.InteractionType.application_command.value,
            place,
            data | {"resolved": resolved},
        )

    # What moderators, and Discord itself, do. `settle` afterwards lets the bot hear of it.

    async def as_bot(self, work: Coroutine[Any, Any, T]) -> T:
        """Call into the bot from outside. simcord waits only for work that the bot began."""
        with self._bot_scope():
            task = asyncio.create_task(work)
        await self.settle()
        return await task

    def name_the_bot(self, name: str) -> None:
        self.backend.edit_bot_profile(name)

    def create_thread(
        self,
        parent: ChannelHandle,
        name: str,
        owner_id: int,
        members: Iterable[int] = (),
        *,
        announced: bool = True,
    ) -> ChannelHandle:
        """With `members` it is private. Discord announces one of those only to its members."""
        joined, kinds = dict.fromkeys(members, self.backend.now_iso()), discord.ChannelType
        kind = kinds.private_thread if joined else kinds.public_thread
        made = self.backend.create_thread(
            parent.id, name, owner_id, type=kind.value, broadcast=announced
        )
        made.thread_members |= joined
        return ChannelHandle(self, parent.guild, made)

    def let_bot_into(self, thread: ChannelHandle) -> None:
        made = self.backend.add_thread_member(thread.id, self.bot_id)
        self.backend.emit("THREAD_CREATE", serializers.thread_payload(self.backend, made))

    def delete_message(self, message: Stored | ResponseMessage, *, unheard: bool = False) -> None:
        if unheard:
            del self.backend.messages[message.channel_id][message.id]
        else:
            self.backend.delete_message(message.channel_id, message.id)

    def set_permissions(self, guild: simcord.GuildHandle, *, bot: int, nobody: int = 0) -> None:
        """Give the bot's role just these, and take those of `nobody` from every role."""
        for role in list(self.backend.get_guild(guild.id).roles.values()):
            granted = (bot if role.managed else role.permissions) & ~nobody
            self.backend.edit_role(guild.id, role.id, {"permissions": granted})

    def set_nickname(self, member: simcord.MemberActor, nickname: str) -> None:
        self.backend.edit_member(member.guild.id, member.id, {"nick": nickname})

    def ban(self, member: simcord.MemberActor) -> None:
        self.backend.apply_ban(member.guild.id, member.id, None)

    def time_out(self, member: simcord.MemberActor, seconds: float) -> None:
        until = self.backend.iso_after(seconds)
        self.backend.edit_member(member.guild.id, member.id, {"timed_out_until": until})

    def shut_out(self, user_id: int, channel: ChannelHandle) -> None:
        """Hide a channel from one person, or from the bot."""
        deny = discord.Permissions(view_channel=True).value
        overwrite = models.Overwrite(user_id, OverwriteType.MEMBER, deny=deny)
        self.backend.set_overwrite(channel.id, overwrite)

    def remove_bot(self, guild: simcord.GuildHandle) -> None:
        self._left[guild.id] = self.backend.get_guild(guild.id)
        self.backend.remove_guild(guild.id)

    def add_bot_again(self, guild: simcord.GuildHandle, *, unheard: bool = False) -> None:
        """The server comes back without its channels."""
        back = self.backend.guilds[guild.id] = self._left.pop(guild.id)
        back.channel_ids.clear()
        if not unheard:
            self.backend.emit("GUILD_CREATE", serializers.guild_create_payload(self.backend, back))

    def begin_outage(self, guild: simcord.GuildHandle) -> None:
        self.backend.emit("GUILD_DELETE", {"id": str(guild.id), "unavailable": True})

    def refuse_new_dms(self, times: int | None = None) -> None:
        """Discord: a bot that opens DMs too fast can open none, whoever they are for."""
        message = "You are opening direct messages too fast."
        self.inject_error(
            "POST", "/users/@me/channels", status=400, code=40003, message=message, times=times
        )

    def stop_refusing(self) -> None:
        """End every error that was injected."""
        self.backend.faults.clear()


def stored(message: ResponseMessage | Stored) -> Stored:
    return message._message if isinstance(message, ResponseMessage) else message


def interaction_of(result: InteractionResult) -> models.Interaction:
    """With its channel, and the message that was pressed."""
    return result._interaction


class MenuResult(InteractionResult):
    """A new message follows the edit that resets the menu, and is the answer that people see."""

    def __init__(self, result: InteractionResult) -> None:
        super().__init__(result._env, result._interaction)

    @property
    def response(self) -> ResponseMessage | None:
        return super().followups[0] if self._only_reset else super().response

    @property
    def followups(self) -> list[ResponseMessage]:
        return super().followups[self._only_reset :]

    @property
    def ephemeral(self) -> bool:
        return super().followups[0].ephemeral if self._only_reset else super().ephemeral

    @property
    def _only_reset(self) -> bool:
        path = f"/interactions/{self._interaction.id}/"
        body = next((c.json for c in reversed(self._env.http_requests) if path in c.path), None)
        is_reset = isinstance(body, dict) and set(body.get("data", ())) == {"allowed_mentions"}
        return is_reset and bool(super().followups)


def commands_known(bot: discord.Client) -> list[Json]:
    """The commands that this bot's simulated Discord has, as the bot would send them."""
    http: Any = bot.http
    added = ("id", "application_id")
    known = http.backend.commands[None].values()
    return [{key: value for key, value in one.items() if key not in added} for one in known]


def learn_commands(bot: discord.Client, commands: list[Json]) -> None:
    """Give this bot's simulated Discord its commands, with no request."""
    http: Any = bot.http
    http.backend.register_commands(None, commands)
