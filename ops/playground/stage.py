"""People at a simulated table. They can use only what Discord would show them."""

import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import discord
from simcord import ChannelHandle, InteractionResult, MemberActor, ResponseMessage

from cogs.kit import Bot
from cogs.kit.ui.layout import walk
from ops import app, logs
from ops.config import Config
from ops.playground.simulator import SETTLE_TIMEOUT, MenuResult, Simulator, Upload, interaction_of

Json = dict[str, Any]

TEXT_BOX, FILE_BOX, RADIO_BUTTONS, CHECKBOX = 4, 19, 21, 23  # types of component
LONGEST_PAUSE = 0.5  # seconds of the bot's sleep that someone who plays in real time waits out


def controls(message: ResponseMessage) -> list[Json]:
    """A message's buttons and menus."""
    return [node for node in walk(message.components) if 2 <= node["type"] <= 8]


def text_of(message: Any) -> str:
    """All that a message says, whether it is classic or a layout."""
    texts = (node["content"] for node in walk(message.components) if "content" in node)
    return "\n".join(texts) or str(message.content or "")


def labels(message: ResponseMessage) -> list[str]:
    """The buttons that can be pressed."""
    return [c["label"] for c in controls(message) if "label" in c and not c.get("disabled")]


def boxes(form: Json) -> list[Json]:
    """A form's text boxes and menus, each with its label."""
    rows = form["components"]
    return [row["component"] | {"label": row["label"]} for row in rows if "component" in row]


class Stage:
    """One server with a channel, `#table`."""

    def __init__(self, env: Simulator, bot: Bot, config: Config) -> None:
        self.env, self.bot, self.config = env, bot, config
        self.guild = env.create_guild("Dreamers")
        self.channel = self.guild.create_text_channel("table")
        self.channels = [self.channel]
        self.people: list[Person] = []
        # Each is told what was just done, and the interaction if there was one.
        self.watchers: list[Callable[[str, InteractionResult | None], None]] = []

    def person(self, name: str, *, admin: bool = False) -> "Person":
        may_manage = discord.Permissions(manage_guild=True)
        roles = [self.guild.create_role("Admins", permissions=may_manage)] if admin else []
        member = self.guild.add_member(self.env.create_user(name), roles=roles)
        self.people.append(Person(self, member))
        return self.people[-1]

    def messages(self, channel: ChannelHandle | None = None) -> list[ResponseMessage]:
        """A channel's public messages, oldest first."""
        stored = self.env.messages_in((channel or self.channel).id)
        return [ResponseMessage(self.env, m) for m in stored if m.visible_to(None) and text_of(m)]

    async def wait(self, seconds: float) -> None:
        await self.env.advance_time(seconds)
        self.tell(f"{seconds:g} seconds pass")

    async def restart(self, *, down_for: float = 0) -> None:
        await self.env.settle()
        await self.bot.stop_work()
        if down_for:
            await self.env.advance_time(down_for)
        self.bot = app.build(self.config)
        await self.env.restart_bot(self.bot)
        self.tell("The bot restarts")

    def tell(self, deed: str, result: InteractionResult | None = None) -> None:
        for watcher in self.watchers:
            watcher(deed, result)


class Person:
    def __init__(self, stage: Stage, member: MemberActor) -> None:
        self.stage, self.member = stage, member
        self.id, self.name = member.id, member.user.name
        self.dm = member.user.dm_channel
        self._form: InteractionResult | None = None
        self._drafts: dict[str, Json] = {}  # by form id: a phone shows these over any prefill

    @property
    def form(self) -> Json | None:
        """The form that is open."""
        return self._form.modal if self._form else None

    def sees(self, channel: ChannelHandle | None = None) -> Iterator[ResponseMessage]:
        """What this person can see there, or else anywhere, newest first."""
        env = self.stage.env
        places = [channel] if channel else [*self.stage.channels, self.dm]
        stored = [m for c in places for m in env.messages_in(c.id)]
        for message in sorted(stored, key=lambda message: -message.id):
            if message.visible_to(self.id) and text_of(message):
                yield ResponseMessage(env, message)

    def find(self, label: str) -> ResponseMessage | None:
        """The newest message with a button that starts with this label."""
        return next((m for m in self.sees() if any(b.startswith(label) for b in labels(m))), None)

    async def run(
        self, command: str, where: ChannelHandle | None = None, /, **options: Any
    ) -> InteractionResult:
        """Use a slash command: in `#table`, another channel, or `self.dm`."""
        channel = where or self.stage.channel
        typed = "".join(f" {key}: {getattr(v, 'name', v)}" for key, v in options.items())
        options = {key: v.member if isinstance(v, Person) else v for key, v in options.items()}
        if channel.id == self.dm.id:
            result = await self.member.user.slash(command, **options)
        else:
            if all(channel.id != known.id for known in self.stage.channels):
                self.stage.channels.append(channel)
            result = await self.member.slash(channel, command, **options)
        return self._did(f"types /{command}{typed}", result)

    async def press(self, label: str, on: ResponseMessage | None = None) -> InteractionResult:
        """Press the button whose label is this, or starts with it."""
        message = on or self.find(label)
        fitting = [b for b in labels(message) if b.startswith(label)] if message else []
        if message is None or not fitting:
            newest = message or next(self.sees(), None)
            raise LookupError(
                f"{self.name} sees no {label!r}: {newest} {newest and labels(newest)}"
            )
        label = label if label in fitting else fitting[0]
        button = next(c for c in controls(message) if c.get("label") == label)
        result = await self._hand(message.channel_id).click(message, custom_id=button["custom_id"])
        return self._did(f"presses [{label}]", result)

    async def choose(
        self, placeholder: str, *picks: "str | Person", on: ResponseMessage | None = None
    ) -> InteractionResult:
        """Pick people, or options by the start of their labels, in the menu that starts so."""
        for message in [on] if on else self.sees():
            for menu in controls(message):
                if menu.get("placeholder", "\0").startswith(placeholder):
                    values = [p.member if isinstance(p, Person) else _value(menu, p) for p in picks]
                    self.stage.env.note_picks(self.id, message.id, menu, values)
                    hand = self._hand(message.channel_id)
                    result = await hand.select(message, values, custom_id=menu["custom_id"])
                    names = ", ".join(getattr(pick, "name", str(pick)) for pick in picks)
                    return self._did(f"chooses {names}", MenuResult(result))
        raise LookupError(f"{self.name} sees no menu {placeholder!r}")

    async def fill(self, **typed: Any) -> InteractionResult:
        """Submit the open form. A file is its name and bytes, and a menu takes people or labels.

        What is not given stays as a phone would show it.
        """
        shown = self._form
        if shown is None or shown.modal is None:
            raise LookupError(f"{self.name} has no form open: {next(self.sees(), None)}")
        values: Json = dict(typed)
        drafts = self._drafts.setdefault(shown.modal["custom_id"], {})
        for box in boxes(shown.modal):
            key = box["custom_id"]
            if box["type"] == TEXT_BOX:
                drafts[key] = values.setdefault(key, drafts.get(key, box.get("value", "")))
            elif box["type"] not in (FILE_BOX, CHECKBOX):
                picks = self._picks(box, typed.get(key))
                values[key] = next(iter(picks), None) if box["type"] == RADIO_BUTTONS else picks
        hand = self._hand(interaction_of(shown).channel_id)
        result = await hand.submit_modal(shown, values)
        return self._did(f"fills in “{shown.modal['title']}”", result)

    async def use_app(
        self, name: str, target: "Person | discord.Message | ResponseMessage"
    ) -> InteractionResult:
        """Use a context menu: on a message, or on a person in `#table`."""
        env = self.stage.env
        if isinstance(target, Person):
            result = await env.use_app(self.member, self.stage.channel, name, target.id)
        else:
            places = [*self.stage.channels, self.dm]
            place, message = next(
                (p, m) for p in places for m in env.messages_in(p.id) if m.id == target.id
            )
            result = await env.use_app(self._hand(place.id), place, name, message)
        return self._did(f"uses “{name}”", result)

    async def say(
        self, text: str, where: ChannelHandle | None = None, *, files: Sequence[Upload] = ()
    ) -> discord.Message:
        """Write a message: in `#table`, another channel, or `self.dm`."""
        channel = where or self.stage.channel
        if channel.id == self.dm.id:
            message = await self.stage.env.send_dm(self.member.user, text, files)
        else:
            message = await self.member.send(channel, text, attachments=files)
        self.stage.tell(f"{self.name} writes a message")
        return message

    async def edit(self, message: discord.Message, text: str) -> None:
        await self._hand(message.channel.id).edit(message, text)
        self.stage.tell(f"{self.name} edits a message")

    async def delete(self, message: discord.Message) -> None:
        await self._hand(message.channel.id).delete(message)
        self.stage.tell(f"{self.name} deletes a message")

    async def react(self, message: ResponseMessage, emoji: str) -> None:
        await self.member.react(message, emoji)
        self.stage.tell(f"{self.name} reacts with {emoji}")

    async def unreact(self, message: ResponseMessage, emoji: str) -> None:
        await self.member.unreact(message, emoji)
        self.stage.tell(f"{self.name} takes back {emoji}")

    def _picks(self, menu: Json, picks: Any) -> list[Any]:
        """For a menu in a form: one pick, several, or None for those that it opens with."""
        if picks is None:
            ids = {int(default["id"]) for default in menu.get("default_values") or ()}
            options = [one["value"] for one in menu.get("options", ()) if one.get("default")]
            return options or [one.member for one in self.stage.people if one.id in ids]
        picks = [picks] if isinstance(picks, str | Person) else picks
        return [pick.member if isinstance(pick, Person) else _value(menu, pick) for pick in picks]

    def _hand(self, channel_id: int) -> Any:
        return self.member.user if channel_id == self.dm.id else self.member

    def _did(self, deed: str, result: InteractionResult) -> InteractionResult:
        self._form = result if result.modal else None
        self.stage.tell(f"{self.name} {deed}", result)
        return result


def _value(menu: Json, pick: str) -> str:
    options = sorted(menu["options"], key=lambda o: pick not in (o["label"], o["value"]))
    for option in options:
        if pick == option["value"] or option["label"].startswith(pick):
            return str(option["value"])
    raise LookupError(f"No option {pick!r} among {[option['label'] for option in options]}")


@asynccontextmanager
async def open_stage(config: Config, *, today: bool = False) -> AsyncIterator[Stage]:
    """Simulated time starts on a fixed date, or `today` for people who play in real time."""
    bot = app.build(config)
    # Not `simcord.run`, which must be left in the task that entered it. A fixture is not.
    env = Simulator(bot, longest_pause=LONGEST_PAUSE if today else SETTLE_TIMEOUT)
    if today:
        env.set_date(time.time())
    await env.start()
    stage = Stage(env, bot, config)
    try:
        await env.settle()
        yield stage
    finally:
        await stage.bot.stop_work()
        await env.shutdown()
    env.raise_errors()


@asynccontextmanager
async def scratch_stage(*extensions: str, today: bool = False) -> AsyncIterator[Stage]:
    """A stage on a database of its own, which goes when it closes."""
    with tempfile.TemporaryDirectory(prefix="dreamtable-") as folder:
        # Simulated time stands still, so the limit on commands would soon be reached.
        config = Config(
            database_url=f"sqlite:///{folder}/scratch.db",
            command_limit=1_000_000,
            extensions=extensions,
        )
        logs.set_up("warning")
        async with open_stage(config, today=today) as stage:
            yield stage
