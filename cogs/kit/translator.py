"""Commands' descriptions in other languages. Their names stay English, so any pasted one works."""

from collections.abc import Iterator
from typing import Any

from discord import Locale, app_commands
from discord.app_commands import TranslationContextLocation as Location

from engine.language import ENGLISH, Phrase, language_of, speaking

_TRANSLATED = (
    Location.command_description,
    Location.group_description,
    Location.parameter_description,
    Location.choice_name,
)


class Translator(app_commands.Translator):
    async def translate(
        self, string: app_commands.locale_str, locale: Locale, context: Any
    ) -> str | None:
        # A context menu's name is never typed, so it can be translated.
        is_menu = isinstance(context.data, app_commands.ContextMenu)
        if language_of(locale.value) == ENGLISH or not (is_menu or context.location in _TRANSLATED):
            return None
        with speaking(locale.value):
            text = str(Phrase(string.message))
        return None if text == string.message else text


def described(tree: app_commands.CommandTree[Any]) -> Iterator[tuple[str, str, int]]:
    """What is translated: where it stands, its English, and Discord's limit on its length."""
    for menu in tree.get_commands():
        if isinstance(menu, app_commands.ContextMenu):
            yield "A context menu", menu.name, 32
    for command in tree.walk_commands():
        where = f"/{command.qualified_name}"
        yield where, command.description, 100
        for option in getattr(command, "parameters", ()):
            yield f"{where} {option.display_name}", option.description, 100
            for choice in option.choices:
                yield f"A choice of {where} {option.display_name}", choice.name, 100
