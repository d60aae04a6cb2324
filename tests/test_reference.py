"""docs/commands.md is made from the command tree: `python -m tests.test_reference` rewrites it."""

import asyncio
from pathlib import Path

from discord import AppCommandType, app_commands

from ops import app
from ops.config import Config

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
HEAD = """\
# Commands

<!-- Made by `python -m tests.test_reference`. Change the commands, not this page. -->

An option in brackets can be left out.
"""


async def reference():
    bot = app.build(Config(database_url="sqlite:///never-opened.db"))
    await bot.load_features()
    parts = [HEAD]
    for top in sorted(bot.tree.get_commands(), key=lambda command: command.name.lower()):
        if isinstance(top, app_commands.ContextMenu):
            whose = "message" if top.type is AppCommandType.message else "member"
            parts.append(f"## {top.name}\n\nUnder **Apps** on a {whose}'s menu.\n")
            continue
        parts.append(f"## /{top.name}\n\n{where(top)}\n")
        commands = top.walk_commands() if isinstance(top, app_commands.Group) else [top]
        parts.append("".join(map(entry, sorted(commands, key=lambda command: command.name))))
    return "\n".join(parts)


def where(command):
    if command.name == "chaser":
        return "In servers. `/chaser practice` works in a DM with the bot too."
    if command.allowed_installs and command.allowed_installs.user:
        return "Anywhere, also with the app on your own account."
    return "In servers." if command.guild_only else "In servers, and in a DM with the bot."


def entry(command):
    names = [p.display_name if p.required else f"[{p.display_name}]" for p in command.parameters]
    lines = [f"- `/{' '.join([command.qualified_name, *names])}`: {command.description}"]
    for option in command.parameters:
        choices = ", ".join(choice.name for choice in option.choices)
        lines.append(
            f"  - `{option.display_name}`: {option.description}" + f" · {choices}" * bool(choices)
        )
    return "\n".join(lines) + "\n"


async def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == await reference(), "run: python -m tests.test_reference"


async def test_every_option_is_described_and_every_command_fits_discords_limit():
    assert ": …" not in await reference()  # what discord.py puts for a missing description
    bot = app.build(Config(database_url="sqlite:///never-opened.db"))
    await bot.load_features()
    assert max(characters(c.to_dict(bot.tree)) for c in bot.tree.get_commands()) <= 8000


def characters(node):
    own = sum(len(str(node.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(map(characters, [*node.get("options", ()), *node.get("choices", ())]))


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(reference()), "utf-8")
