"""People, who can do what Discord's app lets them. Each deed is sent at once, and is awaitable."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from benchmarks.wire.components import PEOPLE_MENU, Wanted
from benchmarks.wire.rest import toggle_reaction
from benchmarks.wire.world import (
    ALL,
    BOT_ID,
    Channel,
    Interaction,
    Json,
    Message,
    Response,
    World,
    member_json,
    user_json,
)

_MANAGE_GUILD = 1 << 5
_COMMAND, _COMPONENT, _AUTOCOMPLETE, _SUBMIT = 2, 3, 4, 5


class Upload(NamedTuple):
    """A file for a command's option or a form's box."""

    name: str
    data: bytes


class Person:
    """A member of every server."""

    def __init__(self, world: World, name: str, *, admin: bool = False) -> None:
        self.world = world
        self.id = world.new_id()
        self.name = name
        self.admin = admin
        self.locale = "en-US"
        self.user = user_json(self.id, name)
        self.dm = Channel(world, world.new_id(), recipient=self.user)
        world.dms[self.id] = world.channels[self.dm.id] = self.dm

    def sees(self, channel: Channel) -> list[Message]:
        """The bot's messages there."""
        return [m for m in channel.messages.values() if m.viewer in (0, self.id) and not m.author]

    def run(self, channel: Channel, command: str, /, **options: Any) -> Interaction:
        """Use a synced slash command, such as "skate start"."""
        return self._send(_COMMAND, channel, self._command(command, options))

    def type(self, channel: Channel, command: str, /, **options: str) -> Interaction:
        """Ask for suggestions for the last option."""
        return self._send(_AUTOCOMPLETE, channel, self._command(command, options, typing=True))

    def press(self, message: Message, button: Wanted) -> Interaction:
        return self.send_id(message, _control(message, button)["custom_id"])

    def choose(self, message: Message, wanted: Wanted, *values: "str | Person") -> Interaction:
        menu = _control(message, wanted)
        data = {"custom_id": menu["custom_id"], "component_type": menu["type"]}
        data["values"] = [str(v.id) if isinstance(v, Person) else v for v in values]
        data["resolved"] = self._resolved(values)
        if message.selections.get((self.id, menu["custom_id"])) == set(data["values"]):
            raise LookupError(f"{wanted!r} is stuck on {data['values']}: nothing is sent")
        message.selections[self.id, menu["custom_id"]] = set(data["values"])
        return self._send(_COMPONENT, message.channel, data, message)

    def send_id(self, message: Message, custom_id: str) -> Interaction:
        """Press a button by its id, whether or not the message has it."""
        data = {"custom_id": custom_id, "component_type": 2}
        return self._send(_COMPONENT, message.channel, data, message)

    def fill(self, opened: Interaction, /, **values: Any) -> Interaction:
        """Submit the form that `opened` was answered with. What is left out stays as offered.

        A value is a text, a menu's values, a `Person` or an `Upload`. A people menu that is left
        out gets whoever fills the form in.
        """
        assert opened.response is Response.FORM, f"no form, but {opened.response}: {opened.text}"
        rows, files, people = [], {}, []
        for box in boxes_of(opened):
            key, filled = box["custom_id"], {"type": box["type"], "custom_id": box["custom_id"]}
            if isinstance(upload := values.get(key), Upload):
                file = self._attach(upload)
                files[file["id"]], filled["values"] = file, [file["id"]]
                del values[key]
            elif box["type"] == PEOPLE_MENU:
                person = values.pop(key, self)
                people.append(person)
                filled["values"] = [str(person.id)]
            elif "options" in box:
                offered = [option["value"] for option in box["options"] if option.get("default")]
                filled["values"] = list(values.pop(key, offered))
            else:
                filled["value"] = values.pop(key, box.get("value", ""))
            rows.append({"type": 18, "component": filled})
        assert not values, f"the form has no {list(values)}"
        data = {"custom_id": opened.answer["custom_id"], "components": rows}
        data["resolved"] = self._resolved(people) | {"attachments": files}
        return self._send(_SUBMIT, opened.channel, data, opened.message)

    def react(self, message: Message, emoji: str, *, added: bool = True) -> None:
        toggle_reaction(message, self.id, emoji, added=added)

    def write(self, text: str) -> Message:
        """Send the bot a DM."""
        message = Message(self.world.new_id(), self.dm, content=text, author=self.user)
        self.dm.messages[message.id] = message
        self.world.gateway.dispatch("MESSAGE_CREATE", message.json() | {"channel_type": 1}, 0)
        return message

    def rewrite(self, message: Message, text: str) -> None:
        """Edit a DM of their own."""
        assert message.author is self.user
        message.content, message.edited_at = text, datetime.now(UTC)
        self.world.gateway.dispatch("MESSAGE_UPDATE", message.json() | {"channel_type": 1}, 0)

    def _command(self, command: str, values: Json, *, typing: bool = False) -> Json:
        name, *path = command.split()
        top = level = _named(self.world.commands, name)
        data = node = {"id": top["id"], "name": name, "type": 1}
        for word in path:
            level = _named(level["options"], word)
            node["options"] = [{"name": word, "type": level["type"]}]
            node = node["options"][0]
        files = {key: self._attach(v) for key, v in values.items() if isinstance(v, Upload)}
        values = values | {key: file["id"] for key, file in files.items()}
        node["options"] = [
            {"name": key, "type": _named(level["options"], key)["type"]}
            | {"value": str(value.id) if isinstance(value, Person) else value}
            for key, value in values.items()
        ]
        if typing:
            node["options"][-1]["focused"] = True
        attached = {"attachments": {file["id"]: file for file in files.values()}}
        return data | {"resolved": self._resolved(list(values.values())) | attached}

    def _attach(self, upload: Upload) -> Json:
        key = str(self.world.new_id())
        self.world.uploads[f"/attachments/{key}"] = upload.data
        url = f"{self.world.address}/attachments/{key}"
        named = {"id": key, "filename": upload.name, "size": len(upload.data)}
        return named | {"url": url, "proxy_url": url}

    def _resolved(self, values: Sequence[object]) -> Json:
        return {"users": {str(v.id): v.user for v in values if isinstance(v, Person)}}

    def _send(
        self, kind: int, channel: Channel, data: Json, message: Message | None = None
    ) -> Interaction:
        world, token = self.world, secrets.token_urlsafe(24)
        interaction = Interaction(world.new_id(), kind, token, self.user, channel, message, data)
        world.interactions[token] = interaction
        event: Json = {
            "id": str(interaction.id),
            "application_id": str(BOT_ID),
            "type": kind,
            "token": token,
            "version": 1,
            "data": data,
            "channel_id": str(channel.id),
            "locale": self.locale,
            "app_permissions": str(channel.app_permissions),
            "attachment_size_limit": 10 << 20,
            "context": 0 if channel.guild_id else 1,
        }
        if world.sends_channels:
            event["channel"] = channel.json()
        if channel.guild_id:
            granted = str(int(ALL) | _MANAGE_GUILD * self.admin)
            event["guild_id"] = str(channel.guild_id)
            guild = world.guilds.get(channel.guild_id)
            member = guild.member(self.user) if guild else member_json(self.user)
            event["member"] = member | {"permissions": granted}
        else:
            event["user"] = self.user
        if message is not None:
            event["message"] = message.json()
        if not world.application.endpoint:
            world.gateway.dispatch("INTERACTION_CREATE", event, channel.guild_id)
        return interaction


def boxes_of(opened: Interaction) -> list[Json]:
    """The text boxes and menus of the form that it was answered with."""
    return [row["component"] for row in opened.answer["components"] if "component" in row]


def _named(choices: list[Json], name: str) -> Json:
    for choice in choices:
        if choice["name"] == name:
            return choice
    raise LookupError(f"The bot has synced no command or option called {name}")


def _control(message: Message, wanted: Wanted) -> Json:
    if (control := message.control(wanted)) is None:
        raise LookupError(f"No {wanted!r} on: {message.content}")
    return control
