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

An option in brackets can be left out. Discord explains each option as you type.
"""
ANYWHERE = "Anywhere, even with the app on your own account"
WITH_DMS = "In a server, or a DM with the bot"
SERVERS = "In a server"


async def command_tree():
    bot = app.build(Config(database_url="sqlite:///never-opened.db"))
    await bot.load_features()
    return bot.tree


def slash_commands(tree):
    found = [one for one in tree.walk_commands() if isinstance(one, app_commands.Command)]
    return sorted(found, key=lambda command: command.qualified_name)


async def reference():
    tree = await command_tree()
    sections = {ANYWHERE: "", WITH_DMS: "", SERVERS: ""}
    for command in slash_commands(tree):
        sections[where(command)] += entry(command)
    for kind, whose in (AppCommandType.message, "message"), (AppCommandType.user, "member"):
        for menu in tree.get_commands(type=kind):
            sections[where(menu)] += f"- **{menu.name}**: Under **Apps** on a {whose}'s menu\n"
    return HEAD + "".join(f"\n## {title}\n\n{entries}" for title, entries in sections.items())


def where(command):
    top = getattr(command, "root_parent", None) or command
    if top.allowed_installs and top.allowed_installs.user:
        return ANYWHERE
    # Discord offers all of /chaser in a DM, but only its practice works there.
    needs_a_campaign = top.name == "chaser" and command.name != "practice"
    return SERVERS if top.guild_only or needs_a_campaign else WITH_DMS


def entry(command):
    words = [command.qualified_name, *map(usage, command.parameters)]
    return f"- `/{' '.join(words)}`: {command.description}\n"


def usage(option):
    choices = "|".join(choice.name for choice in option.choices)
    text = f"{option.display_name}:{choices}" if choices else option.display_name
    return text if option.required else f"[{text}]"


async def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == await reference(), "run: python -m tests.test_reference"


async def test_every_option_is_described_and_every_command_fits_discords_limit():
    tree = await command_tree()
    parts = [part for command in slash_commands(tree) for part in (command, *command.parameters)]
    # discord.py puts an ellipsis for a missing description.
    assert not [part.name for part in parts if part.description == "…"]
    assert max(characters(c.to_dict(tree)) for c in tree.get_commands()) <= 8000


def characters(node):
    own = sum(len(str(node.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(map(characters, [*node.get("options", ()), *node.get("choices", ())]))


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(reference()), "utf-8")
