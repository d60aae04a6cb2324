"""One good use of each command. Each feature's are the `CASES` in a file of its own here.

tests/cogs/test_every_command.py plays them with each option given and left out, and the browser
test types them key by key. Both fail on a command or an option that no case covers.
"""

import importlib
import inspect
import pkgutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from discord import app_commands

from ops import app
from ops.config import Config
from ops.playground.stage import Person
from tests.support.databases import run_apart

TARGET = "target"  # a context menu's one option


class Table(NamedTuple):
    ann: Person
    bo: Person
    cy: Person
    gil: Person  # the GM, and the server's admin

    @property
    def stage(self):
        return self.ann.stage


@dataclass
class Case:
    command: str
    shows: str  # a pattern in what people are then shown
    # A value for each option. A function of the `Table` stands for the value that it gives.
    options: dict = field(default_factory=dict)
    by: str = "ann"
    before: Callable[[Table, dict], Awaitable] | None = None  # it is told the options to be given
    form: dict = field(default_factory=dict)  # for those boxes that a form opens empty
    changes: dict = field(default_factory=dict)  # for those that it opens filled in
    echoes: tuple = ()  # options whose text must be shown back
    needs: dict = field(default_factory=dict)  # for an option, another that must go with it
    apart: tuple = ()  # options that can't go with all the others
    # What suggestions must offer for an option, where that is not its value in `options`.
    suggested: dict = field(default_factory=dict)

    def mixes(self):
        """The options to give: only those that are required, then each other alone, then all."""
        known = options_of(commands()[self.command])
        required = {name for name, is_required in known.items() if is_required}
        alone = [{name, self.needs.get(name, name)} for name in self.options]
        mixes = [set(), *alone, self.options.keys() - set(self.apart)]
        return sorted({tuple(sorted(required | mix)) for mix in mixes})

    async def prepare(self, table, names):
        """Set the scene, and give these options' values."""
        options = {name: self.options[name] for name in names}
        if self.before:
            await self.before(table, options)
        return {name: await resolved(value, table) for name, value in options.items()}


async def resolved(value, table):
    value = value(table) if callable(value) else value
    return await value if inspect.isawaitable(value) else value


@cache
def commands():
    """Every slash command and context menu of the bot, by name."""
    bot = app.build(Config(database_url="sqlite:///never-opened.db"))
    run_apart(bot.load_features())
    found = {*bot.tree.walk_commands(), *bot.tree.get_commands()}
    return {one.qualified_name: one for one in found if not isinstance(one, app_commands.Group)}


def options_of(command):
    """Whether each is required, by name."""
    if isinstance(command, app_commands.ContextMenu):
        return {TARGET: True}
    return {option.display_name: option.required for option in command.parameters}


def cases():
    features = (f"{__name__}.{file.name}" for file in pkgutil.iter_modules(__path__))
    return [case for feature in features for case in importlib.import_module(feature).CASES]
