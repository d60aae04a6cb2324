"""The message box: what it offers while a command is typed, and what Enter does."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from discord import AppCommandOptionType as Type
from msgspec import Struct
from simcord import ChannelHandle, InteractionResult, OptionError

from engine.refusal import Refusal
from ops.playground.command_line import Line, choices_of, commands_of, read, value_of
from ops.playground.simulator import Upload
from ops.playground.stage import Json, Person


class Offer(Struct):
    label: str
    detail: str
    text: str | None  # all that the box holds once this is picked; None asks for a file


class Unfinished(Exception):
    """Enter moved the command on, to `text`, and sent nothing."""

    def __init__(self, text: str, reason: str = "") -> None:
        self.text, self.reason = text, reason


class Composer:
    def __init__(self, person: Person, place: ChannelHandle) -> None:
        self._person, self._place = person, place
        self._commands = commands_of(person, place)
        # As in Discord, the box shows a suggestion's name and the bot gets its value.
        self._suggested: dict[tuple[str, str, str], Any] = {}

    async def run(self, text: str, uploads: Sequence[Upload]) -> InteractionResult:
        line = read(text, self._commands)
        if line is None:
            if fitting := self._commands_like(text):
                raise Unfinished(fitting[0].text or text)
            raise Refusal("There is no such command here. Type / to see them all.")
        takes_files = [n for n, o in line.options.items() if o["type"] == Type.attachment.value]
        for name, (filename, _) in zip(takes_files, uploads, strict=False):
            line.typed[name] = line.typed.get(name) or filename.strip()
        # A `private:` with no value must not go out as a public roll.
        for name in [*(name for name, value in line.typed.items() if not value), *line.missing]:
            asking = text if name in line.typed else f"{text.rstrip()} {name}: "
            raise Unfinished(asking, f"{name} needs a value.")
        values = {name: self._value(line, name, uploads) for name in line.typed}
        try:
            return await self._person.run(line.name, self._place, **values)
        except OptionError as error:  # out of range, or too long
            reason = re.sub(r"^Option '(.+?)' of '.+?'", r"\1", str(error))
            raise Refusal("{reason}.", reason=reason) from None

    async def offers(self, text: str) -> tuple[str, list[Offer]]:
        """A line about what is being typed, and the ways to go on from the end of `text`."""
        try:
            line = read(text, self._commands)
        except Refusal as refusal:
            return str(refusal), []
        if line is None or text.lstrip().lower() == f"/{line.name}":
            return "Commands", self._commands_like(text)
        focus = next(reversed(line.typed), None) or next(iter(line.missing), None)
        if focus is None:
            return self._commands[line.name]["description"], self._options_after(text)
        hint = f"{focus}: {line.options[focus]['description']}"
        values = await self._values(line, focus, text)
        words = line.typed.get(focus, "").split()
        if not words:
            return hint, values
        if text[-1].isspace():
            return hint, self._options_after(text) + values
        # The last word may be the start of an option's name, unless it is a named one's first.
        names = self._options_after(text.removesuffix(words[-1]), words[-1].lower())
        if len(words) > 1:
            return hint, names + values or self._options_after(text)
        return hint, values + names * (not line.last_is_named) or self._options_after(text)

    def _options_after(self, text: str, prefix: str = "") -> list[Offer]:
        line = read(text, self._commands)
        assert line is not None
        return [
            Offer(f"{name}:", option["description"], f"{text.rstrip()} {name}: ")
            for name, option in line.options.items()
            if name not in line.typed and name.startswith(prefix)
        ]

    def _commands_like(self, text: str) -> list[Offer]:
        wanted = " ".join(text.lower().split()).removeprefix("/")
        names = sorted(
            (name for name in self._commands if wanted in name),
            key=lambda name: (not name.startswith(wanted), name),
        )
        return [
            Offer(f"/{name}", self._commands[name]["description"], self._going_on(f"/{name}"))
            for name in names
        ]

    def _going_on(self, text: str) -> str:
        """With the name of the next option that is required, if there is one."""
        line = read(text, self._commands)
        names = [name for name in line.missing if name not in line.typed] if line else []
        return f"{text} {names[0]}: " if names else f"{text} "

    async def _values(self, line: Line, focus: str, text: str) -> list[Offer]:
        option, typed = line.options[focus], line.typed.get(focus, "")
        start = text[: line.last_at].rstrip() + ("" if line.last_is_named else f" {focus}:")

        def offer(label: str, shown: str) -> Offer:
            return Offer(label, "", self._going_on(f"{start} {shown}"))

        if option["type"] == Type.attachment.value:
            return [] if typed else [Offer("Choose a file…", "", None)]
        if choices := choices_of(option, self._person):
            fitting = [label for label in choices if typed.casefold() in label.casefold()]
            done = typed in choices and text[-1].isspace()
            return [] if done else [offer(label, label) for label in fitting]
        if not option.get("autocomplete"):
            return []
        offers = []
        for choice in await self._autocomplete(line, focus):
            label, value = choice["name"], choice["value"]
            is_plain = isinstance(value, str) and value and value in label
            shown = value if is_plain else label.strip()
            self._suggested[line.name, focus, shown] = value
            offers.append(offer(label, shown))
        return offers

    async def _autocomplete(self, line: Line, focus: str) -> list[Json]:
        filled = {}
        for name in line.typed.keys() - {focus}:
            with suppress(Refusal):
                value = self._value(line, name, ())
                filled[name] = value.member if isinstance(value, Person) else value
        member, asked = self._person.member, (line.name, focus, line.typed.get(focus, ""))
        if self._place.id == self._person.dm.id:
            return await member.user.autocomplete(*asked, **filled)
        return await member.autocomplete(self._place, *asked, **filled)

    def _value(self, line: Line, name: str, uploads: Sequence[Upload]) -> Any:
        key = line.name, name, line.typed[name]
        if key in self._suggested:
            return self._suggested[key]
        return value_of(line.options[name], line.typed[name], self._person, uploads)
