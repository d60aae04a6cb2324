"""What Discord offers people to do, and answers to it, whatever the words on the screen."""

import inspect
import re
import sys
from collections import Counter
from functools import cache, cached_property
from typing import NamedTuple

import discord
from discord import app_commands

from cogs.kit import Route
from cogs.kit.ui.layout import walk
from engine.game import Move
from tests.manifest.stored import games

BUTTON, TEXT_BOX, CHANNEL_MENU, FILE_BOX, CHECKBOX = 2, 4, 8, 19, 23
ONE_PIXEL = b"GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"
EAGER_STYLES = (1, 3)  # primary and success
SHARED_COMMANDS = ("pause", "games", "mydata")

WORDS = ("Brave", "brave", "Rope", "Moon", "Climbing", "Wealth", "Untrained", "The old mill")
AWKWARD = (
    "", " ", "0", "-1", "11", "99999999999999999999", "5 5", "1 2 3 4", "٣", "²", "NaN", "1e9",
    "@everyone", "||Ash||", "```", "[a](https://b.example)", "# Big", "<@1>", "\\", "a:b:c", ":",
    "a, a, a", "one\ntwo\nthree", "\u202e", "\u200b", "🌙" * 30, "*_" * 30, "x" * 300,
    "word " * 800,
)  # fmt: skip
# By the name of an option or the id of a box, where free text won't do.
PLAUSIBLE = {
    "deck": ("Tarot", "Rope", "Moon"),
    "entries": ("Storm: Lose a day\n3x Calm\nFog", "1-3 2d4 wolves\n4-6 Nothing stirs"),
    "price": ("1.41", "30", "8,000", "15k", "all"),
    "dice": ("", "", "", "3 7", "0 0", "4", "1 2 3 4"),
    "belief": ("10", "9", "8", "3"),
    "strategies": ("Climbing 7\nRope 5", "Singing 4"),
    "tags": ("Loud, Cold, Vast", "Old\nSly\nWet"),
}


class Offer(NamedTuple):
    key: str  # the same for the same thing in any game, at any step
    command: object = None
    message: object = None
    control: dict | None = None
    option: str | None = None


def inputs(components):
    """Buttons, menus and boxes that can be used, however deep in containers and sections."""
    found = [node.get("component", node) for node in walk(components)]
    return [c for c in found if "custom_id" in c and not c.get("disabled")]


def offers_on(message):
    alike = Counter()
    for control in inputs(message.components):
        name = re.sub(r"-?\d+", "#", control["custom_id"])
        for value in [option["value"] for option in control.get("options", ())] or [None]:
            is_named = value and re.fullmatch("[a-z_.]+(:.*)?", value)  # a word, or a route's id
            key = f"{name} {re.sub(r'-?[0-9]+', '#', value)}" if is_named else name
            alike[key] += 1
            yield Offer(f"{key} {min(alike[key], 4)}", None, message, control, value)


def commands_for(bot, game):
    menus = (discord.AppCommandType.user, discord.AppCommandType.message)
    found = [c for c in bot.tree.walk_commands() if isinstance(c, app_commands.Command)]
    found += [menu for kind in menus for menu in bot.tree.get_commands(type=kind)]
    package = f"cogs.{games()[game].state.__module__.split('.')[1]}"
    return [
        Offer(f"/{command.qualified_name}", command)
        for command in found
        if command.module.startswith(package) or command.qualified_name in SHARED_COMMANDS
    ]


def hints_for(offer):
    """How far from the code behind an offer each kind of move is mentioned: a guess at its use."""
    if offer.command:
        return _distances(offer.command.callback)
    named = offer.option if ":" in (offer.option or "") else offer.control["custom_id"]
    route = sys.modules[Route.__module__].ROUTES.get(named.partition(":")[0])
    return _distances(route._handler) if route else {}


@cache
def _distances(handler):
    kinds, seen, ahead = {}, {handler}, [(0, handler)]
    while ahead:
        ahead.sort(key=lambda entry: entry[0])
        distance, function = ahead.pop(0)
        for thing in _mentioned(function):
            if isinstance(thing, type) and issubclass(thing, Move):
                kinds.setdefault(thing.__struct_config__.tag, distance)
                continue
            called = thing._handler if isinstance(thing, Route) else thing
            if not inspect.isfunction(called) or called in seen or ".kit." in called.__module__:
                continue
            is_near = called is thing and called.__module__ == function.__module__
            further = distance + (0.25 if is_near else 1)
            if further < 3 and called.__module__.startswith("cogs."):
                seen.add(called)
                ahead.append((further, called))
    return kinds


@cache
def _mentioned(function):
    function = inspect.unwrap(function)
    codes = [function.__code__]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    names = sorted({name for code in codes for name in code.co_names})
    things = [function.__globals__.get(name) for name in names]
    modules = [vars(thing) for thing in things if inspect.ismodule(thing)]
    return things + [module.get(name) for module in modules for name in names]


class Answers:
    """Mostly sensible, and now and then not."""

    def __init__(self, chance, stage, people):
        self.chance, self.stage, self.people = chance, stage, people
        self.players = []  # those who are seated, the GM apart
        self.file = b"{}"  # the latest export
        self._marks, self._told = [], 0
        self.loaded = {}  # what must go into these boxes, on the way to a move that needs it

    @cached_property
    def _other_channel(self):
        return self.stage.guild.create_text_channel("elsewhere")

    def mark(self):
        """It makes a text like no other, so that a check can follow where it goes."""
        self._marks.append(f"zq{len(self._marks)}x")
        return self._marks[-1]

    def new_marks(self):
        new, self._told = self._marks[self._told :], len(self._marks)
        return new

    def picks(self, menu, first=None):
        options = [option["value"] for option in menu.get("options", ())]
        if menu["type"] == CHANNEL_MENU:
            return [self.stage.channel]
        options = options or [person.member for person in self.people]
        self.chance.shuffle(options)
        options.sort(key=lambda option: option != first)
        least, most = menu.get("min_values", 1), min(menu.get("max_values", 1), len(options))
        count = self.chance.choice([max(least, 1), self.chance.randint(least, most)])
        return options[:count]

    def option(self, parameter, person):
        chance, kind = self.chance, discord.AppCommandOptionType
        careless = chance.random() < 0.08
        if parameter.choices:
            return chance.choice(parameter.choices).value
        match parameter.type:
            case kind.user:
                others = [one for one in self.players if one is not person and one in self.people]
                return chance.choice(self.people if careless or not others else others).member
            case kind.channel:
                return self.stage.channel if careless else self._other_channel
            case kind.boolean:
                return chance.random() < 0.3
            case kind.integer | kind.number:
                number = chance.choice([-1, 0, 11, 2**53 - 1]) if careless else chance.randint(1, 5)
                if parameter.min_value is not None:
                    number = max(number, parameter.min_value)
                return number if parameter.max_value is None else min(number, parameter.max_value)
            case kind.attachment:
                return "game.json", self.file[: 99 if careless else None]
        text = chance.choice(AWKWARD[2:] if careless else PLAUSIBLE.get(parameter.name, WORDS))
        return text[: parameter.max_value] or "5 6"

    def form(self, modal):
        careless = self.chance.choice([*[0] * 9, 0.4])
        boxes = inputs(modal["components"])
        self._numbers = self.chance.choice([[1], [8], *[range(1, 7)] * 3])
        changed = self.chance.choice(boxes or [None])
        return {box["custom_id"]: self._box(box, careless, box is changed) for box in boxes}

    def _box(self, box, careless, changed):
        chance, limit = self.chance, box.get("max_length", 4000)
        if box["type"] == FILE_BOX:
            return "me.gif", chance.choice([ONE_PIXEL, self.file])
        if box["type"] == CHECKBOX:
            return chance.random() < 0.5
        if box["type"] != TEXT_BOX:
            chosen = [option["value"] for option in box.get("options", ()) if option.get("default")]
            may_stay = chosen or box.get("min_values") == 0
            return chosen if may_stay and not changed and chance.random() < 0.8 else self.picks(box)
        required, loaded = box.get("required", True), self.loaded.get(box["custom_id"])
        if loaded or (loaded == "" and not required):
            return loaded
        if chance.random() < careless:
            text = chance.choice(AWKWARD)
        elif box.get("value") and not changed and chance.random() < 0.75:
            text = box["value"]
        elif box["custom_id"] in PLAUSIBLE:
            text = chance.choice(PLAUSIBLE[box["custom_id"]])
        elif limit <= 4:
            text = str(chance.choice(self._numbers))
        elif chance.random() < 0.05:
            text = f"{chance.randrange(999)}" + chance.choice("*x🌙") * limit
        elif not required and not changed and chance.random() < 0.2:
            text = ""
        else:
            words = box.get("placeholder") or chance.choice(WORDS)
            text = f"{self.mark()} {words} {chance.randrange(99)}"
        return text[:limit] if text.strip() or not required else "?"
