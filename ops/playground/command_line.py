"""A slash command as a line of text, typed or pasted: `/roll 3d6 private: True`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from discord import AppCommandOptionType as Type
from simcord import ChannelHandle

from engine.refusal import Refusal
from ops.playground.simulator import Upload
from ops.playground.stage import Json, Person


@dataclass
class Line:
    name: str
    options: dict[str, Json]  # all that the command has
    typed: dict[str, str]  # in the order in which they were typed
    last_at: int  # where the last value starts
    last_is_named: bool

    @property
    def missing(self) -> list[str]:
        needed = (name for name, option in self.options.items() if option.get("required"))
        return [name for name in needed if not self.typed.get(name)]


def commands_of(person: Person, where: ChannelHandle) -> dict[str, Json]:
    """The slash commands that Discord would offer there, by their whole names."""
    return person.stage.env.slash_commands(person.id, where.id)


def read(text: str, commands: Mapping[str, Json]) -> Line | None:
    """Text before any `name:` goes to the first option that is not named. None if no command."""
    for name in commands:
        if head := re.match(r"\s*/" + r"\s+".join(name.split()) + r"(?:\s+|$)", text, re.I):
            break
    else:
        return None
    options = {option["name"]: option for option in commands[name].get("options") or ()}
    marks: dict[str, re.Match[str]] = {}
    for mark in re.compile(r"(?<!\S)([\w-]+):\s*").finditer(text, head.end()):
        if mark[1].lower() in options:
            marks.setdefault(mark[1].lower(), mark)
    ends = [*(mark.start() for mark in marks.values()), len(text)]
    typed = {}
    if unnamed := text[head.end() : ends[0]].strip():
        first = next((option for option in options if option not in marks), None)
        if first is None:
            raise Refusal("/{name} has no option for “{text}”.", name=name, text=unnamed)
        typed[first] = unnamed
    for (option, mark), end in zip(marks.items(), ends[1:], strict=True):
        typed[option] = text[mark.end() : end].strip()
    return Line(name, options, typed, [head, *marks.values()][-1].end(), bool(marks))


def choices_of(option: Json, person: Person) -> dict[str, Any] | None:
    """All that an option takes, by name. None if it is not one of a few."""
    stage = person.stage
    match Type(option["type"]):
        case Type.boolean:
            return {"True": True, "False": False}
        case Type.user | Type.mentionable:
            return {f"@{one.name}": one for one in stage.people}
        case Type.channel:
            return {f"#{channel.name}": channel for channel in stage.channels}
        case Type.role:
            return {f"@{role.name}": role for role in stage.guild.roles.values()}
    return {choice["name"]: choice["value"] for choice in option.get("choices") or ()} or None


def value_of(option: Json, text: str, person: Person, uploads: Sequence[Upload] = ()) -> Any:
    name, kind = option["name"], Type(option["type"])
    if choices := choices_of(option, person):
        wanted = text.lstrip("@#").casefold()
        names = {label.lstrip("@#").casefold(): value for label, value in choices.items()}
        fitting = [v for label, v in names.items() if wanted in (label, str(v).casefold())]
        fitting = fitting[:1] or [v for label, v in names.items() if label.startswith(wanted)]
        if len(fitting) != 1:
            raise Refusal("{name} takes one of: {all}.", name=name, all=", ".join(choices))
        return fitting[0]
    if kind is Type.attachment:
        if upload := next((upload for upload in uploads if upload[0].strip() == text), None):
            return upload
        raise Refusal("{name} takes a file. Attach one with the + button.", name=name)
    if kind is Type.string:
        return text
    try:
        return int(text) if kind is Type.integer else float(text)
    except ValueError:
        if kind is Type.integer:
            raise Refusal("{name} takes a whole number.", name=name) from None
        raise Refusal("{name} takes a number.", name=name) from None
