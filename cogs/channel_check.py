"""*Test this channel*: do each thing that a game does here, for real, and say what failed."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar, cast

import discord
from discord.ext import commands

from cogs import pictures
from cogs.kit import Bot, Button, File, Route, Screen, Tap, discord_api
from cogs.kit.delivery import errors
from cogs.kit.discord_api import ORIGINAL, UNDELIVERED, message_at
from cogs.kit.interactions import permissions
from cogs.kit.text import countdown, lines, link_to, tr
from cogs.kit.ui.payloads import Payload, payload_of
from engine.language import speaking
from engine.refusal import Refusal

log = logging.getLogger(__name__)

T = TypeVar("T")

TEST = Route[()]("server.test")

WAIT = 60  # seconds for the admin's reaction
EMOJI = "✅"
TOO_MANY_PINS = 30003

# The kit decides what somebody may do from these, when it has to look them up.
DECISIVE = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, manage_messages=True
)


class Surprise(Exception):
    """Discord accepted a call, but didn't do what the bot counts on. See docs/live-discord.md."""


class ChannelCheck:
    """It waits for the reaction with a timer and no task, so that a stop need not wait for it."""

    def __init__(self, tap: Tap, running: dict[int, "ChannelCheck"]) -> None:
        self._tap, self._bot, self._running = tap, tap.bot, running
        self._channel_id = tap.place.channel_id
        self._results: list[str] = []
        self._failed = False
        self._left: list[tuple[int, int]] = []  # the messages to clear up, with their channels
        self._message_id = 0
        self._pinned = False
        self._heard = False
        self._timer: asyncio.TimerHandle | None = None

    async def begin(self) -> None:
        self._running[self._channel_id] = self
        try:
            await self._tap.show(tr("Testing this channel…"))
            await self._steps()
            if self._message_id and not self._heard:
                await self._ask_for_a_reaction()
        finally:
            if self._message_id and not self._heard:
                self._timer = asyncio.get_running_loop().call_later(WAIT, self._end_soon)
            else:
                await self.end()

    def hear(self, event: discord.RawReactionActionEvent) -> None:
        if (event.message_id, event.user_id) == (self._message_id, self._tap.user_id):
            self._heard = True
            if self._timer is not None:
                self._end_soon()

    async def end(self, *, cut_short: bool = False) -> None:
        if self._running.get(self._channel_id) is not self:
            return
        del self._running[self._channel_id]
        if self._timer is not None:
            self._timer.cancel()
        with speaking(self._tap.language):
            if self._message_id and (self._heard or not cut_short):
                if not self._heard:
                    log.warning("No reaction came to the test in channel %d", self._channel_id)
                unheard = tr(
                    "None came. If you did react, tell the bot's host: Tag Votes can't be "
                    "counted until reactions reach me."
                )
                self._note(tr("Hear your reaction"), None if self._heard else unheard)
            if self._left:
                by_hand = tr("Please delete my test message yourself.")
                await self._try(tr("Clear up"), self._clear_up(), by_hand)
            verdict = (
                tr("### Something needs mending here")
                if self._failed
                else tr("### This channel is ready for games")
            )
            if cut_short:
                verdict = tr("### I had to restart before the test was over")
            await self._report(Screen(lines(verdict, *self._results), [button(again=True)]))

    def _end_soon(self) -> None:
        self._bot.spawn(self.end())

    async def _steps(self) -> None:
        bot, here, interaction = self._bot, self._channel_id, self._tap.interaction
        shut = permissions.shut_out(interaction) or permissions.cannot_post(interaction)
        remedy = str(shut) if shut else _give("view_channel", "send_messages")
        hello = Payload(tr("Testing this channel…"))
        if message_id := await self._try(tr("Post a message"), self._send(here, hello), remedy):
            self._message_id = message_id
            text = tr(
                "A test: the admin who began it reacts with {emoji}, then it goes.", emoji=EMOJI
            )
            edit = discord_api.edit(bot, here, message_id, Payload(text))
            await self._try(tr("Edit it"), edit, _give("view_channel"))
            react = message_at(bot, here, message_id).add_reaction(EMOJI)
            await self._try(
                tr("React to it"), react, _give("add_reactions", "read_message_history")
            )
            await self._try(tr("Pin it"), self._pin(), _give("pin_messages"))
            file = Screen(tr("A test file."), files=[File("test.txt", b"Dreamtable\n")])
            upload = self._send(here, await payload_of(file, pictures=False))
            if file_id := await self._try(tr("Upload a file"), upload, _give("attach_files")):
                redraw = self._lay_out(file_id)
                await self._try(tr("Redraw it with a picture"), redraw, _give("attach_files"))
        else:
            self._results.append(tr("-# So I couldn't try edits, reactions, pins or files."))
        closed = tr(
            "Allow DMs in this server's Privacy Settings, under its name. This is each "
            "person's own choice, and games can be played without DMs."
        )
        if dm := await self._try(tr("Send you a DM"), self._dm(), closed):
            await self._try(tr("Read that DM back"), self._read_back(*dm), closed)
        await self._try(tr("Look up your permissions"), self._look_up(), _give("view_channel"))

    async def _ask_for_a_reaction(self) -> None:
        link = link_to(self._tap.place.guild_id, self._channel_id, self._message_id)
        ask = tr(
            "### One step is yours\nReact to my test message with {emoji}, so that I know that "
            "votes reach me. I stop waiting {when}.",
            emoji=EMOJI,
            when=countdown(discord.utils.utcnow().timestamp() + WAIT),
        )
        await self._report(Screen(lines(ask, *self._results), [Button(tr("Go to it"), link)]))

    async def _try(self, step: str, call: Awaitable[T], remedy: str) -> T | None:
        """`remedy` is for when Discord forbids the call."""
        try:
            result = await call
        except (Surprise, *UNDELIVERED) as error:
            log.warning("A step of the test in channel %d failed: %s", self._channel_id, error)
            self._note(step, _remedy(error, remedy))
            return None
        self._note(step, None)
        return result

    def _note(self, step: str, remedy: str | None) -> None:
        self._failed |= remedy is not None
        self._results.append(f"❌ **{step}**: {remedy}" if remedy else f"✅ {step}")

    async def _send(self, channel_id: int, payload: Payload) -> int:
        nonce = f"{self._tap.interaction.id}/{len(self._results)}"
        message_id = int((await discord_api.send(self._bot, channel_id, payload, nonce))["id"])
        self._left.append((channel_id, message_id))
        return message_id

    async def _pin(self) -> None:
        await message_at(self._bot, self._channel_id, self._message_id).pin()
        self._pinned = True

    async def _lay_out(self, message_id: int) -> None:
        screen = Screen(
            blocks=[tr("A test picture.")], picture=pictures.dice([pictures.Thrown(6, 6)])
        )
        payload = await payload_of(screen, pictures=self._bot.pictures, layout=True)
        await discord_api.edit(self._bot, self._channel_id, message_id, payload)

    async def _dm(self) -> tuple[int, int]:
        channel = await self._bot.create_dm(discord.Object(self._tap.user_id))
        text = tr("The test DM that you asked for in `/server`.")
        return channel.id, await self._send(channel.id, Payload(text))

    async def _read_back(self, channel_id: int, message_id: int) -> None:
        channel = self._bot.get_partial_messageable(channel_id)
        found = channel.history(limit=5, after=discord.Object(message_id - 1))
        if not any([message.id == message_id and message.content async for message in found]):
            raise Surprise("A DM was missing from its channel's history")

    async def _look_up(self) -> None:
        """What we work out for a member must agree with what Discord sent with their press."""
        place, told = self._tap.place, self._tap.interaction.permissions
        guild = cast(discord.Guild, self._tap.interaction.guild)
        member = await guild.fetch_member(self._tap.user_id)
        if self._tap.in_private_thread and not told.manage_threads and self._message_id:
            await cast(discord.Thread, self._tap.interaction.channel).fetch_member(member.id)
        # A thread has no permissions of its own, and `get_channel` doesn't find one.
        if channel := guild.get_channel(place.channel_id):
            worked_out = channel.permissions_for(member)
            if not told.administrator and worked_out & DECISIVE != told & DECISIVE:
                raise Surprise(f"Permissions were {told.value}, and not {worked_out.value}")

    async def _clear_up(self) -> None:
        failure = None
        if self._pinned:
            with suppress(*UNDELIVERED):
                await self._delete_pin_notice()
        for channel_id, message_id in self._left:
            try:
                await message_at(self._bot, channel_id, message_id).delete()
            except discord.NotFound:
                pass
            except UNDELIVERED as error:
                failure = error
        if failure is not None:
            raise failure

    async def _delete_pin_notice(self) -> None:
        """Discord's own line, as in "Dreamtable pinned a message"."""
        channel = self._bot.get_partial_messageable(self._channel_id)
        async for later in channel.history(limit=20, after=discord.Object(self._message_id)):
            about = later.reference and later.reference.message_id
            if later.type is discord.MessageType.pins_add and about == self._message_id:
                await later.delete()

    async def _report(self, screen: Screen) -> None:
        payload, token = await payload_of(screen, pictures=False), self._tap.interaction.token
        try:
            await discord_api.edit_by_token(self._bot, token, ORIGINAL, payload)
        except UNDELIVERED as error:  # They may only have dismissed it.
            log.info("The test in channel %d could not report: %s", self._channel_id, error)


def button(*, again: bool = False) -> Button:
    return Button(tr("Test again") if again else tr("Test this channel"), TEST())


def _remedy(error: Exception, if_forbidden: str) -> str:
    if isinstance(error, Surprise):
        return tr("Discord didn't do what I count on. Tell the bot's host, whose log says more.")
    if errors.is_passing(error) or not isinstance(error, discord.HTTPException):
        return tr("Discord didn't answer as it should. Test again in a minute.")
    if errors.is_blocked(error):
        return tr("AutoMod blocked it. Exempt my role or this channel from that rule.")
    if error.code == TOO_MANY_PINS:
        return tr("This channel has all the pins that Discord allows. Unpin a few.")
    if error.code == errors.UNKNOWN_MESSAGE:
        return tr("Someone, or another bot, deleted my test message. Test again.")
    if isinstance(error, discord.Forbidden) or error.code in errors.NO_DM:
        return if_forbidden
    return tr(
        "Discord refused it with the error {code}. Tell the bot's host, whose log says more.",
        code=f"{error.status}/{error.code}",
    )


def _give(*flags: str) -> str:
    needs = [need.name for need in permissions.NEEDS if need.flag in flags]
    return tr("Give me {needs} in this channel's settings, under Permissions.", needs=needs)


class ChannelChecks(commands.Cog):
    def __init__(self, bot: Bot) -> None:
        self.running: dict[int, ChannelCheck] = {}  # by channel
        bot.on_stop.append(self._end_all)

    @commands.Cog.listener()
    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        if test := self.running.get(event.channel_id):
            test.hear(event)

    async def _end_all(self) -> None:
        await asyncio.gather(*(test.end(cut_short=True) for test in self.running.values()))


async def begin(tap: Tap) -> None:
    """Check first that this is an admin."""
    running = cast(ChannelChecks, tap.bot.get_cog(ChannelChecks.__name__)).running
    if permissions.has_no_bot(tap.interaction):
        raise permissions.NoBot(permissions.NO_BOT)
    if tap.place.channel_id in running:
        raise Refusal("A test is running in this channel. It ends within a minute.")
    await ChannelCheck(tap, running).begin()
