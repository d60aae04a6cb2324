"""Every message that a player may see: in the source, the templates, the data and the commands."""

import ast
import asyncio
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import jinja2
from babel.messages.catalog import Catalog

from cogs.kit.translator import described
from ops import app
from ops.config import Config
from tests.catalogues import skate

ROOT = Path(__file__).parents[2]
# What takes a message, and which of its arguments are texts.
KEYWORDS = {
    "tr": [0],
    "tr_n": [0, 1],
    "Phrase": [0],
    "Plural": [0, 1],
    "Sense": [1],
    "Refusal": [0],
    "Stale": [0],
    "Clash": [0],
    "NoHeader": [0],
    "OthersHoldCards": [0],
    "Overtaken": [0],
    "__init__": [0],  # a kind of Refusal that always says the same
}
# Discord's limits, by the argument of the kit's class that they hold for.
LIMITS = {
    "Button": {0: 80},
    "Option": {0: 100, 2: 100, "description": 100},
    "Menu": {0: 150},
    "Form": {0: 45},
    "Text": {1: 45, "hint": 100, "placeholder": 100},
    "Choice": {1: 45, "hint": 100},
    "FileBox": {1: 45, "hint": 100},
}
# These speak only to the host, on the command line and in the log.
FOR_HOSTS = (
    "engine/audit.py",
    "engine/store/upkeep/backups.py",
    "engine/store/upkeep/copying.py",
    "engine/store/upkeep/daily.py",
    "engine/store/upkeep/ownership.py",
    "engine/store/database/postgres.py",
    "engine/store/database/schema.py",
    "engine/store/database/sole_use.py",
    "engine/store/database/urls.py",
)
# Data files, with the keys that hold no words. Their readers pass each other string to `tr`.
DATA = {
    "cogs/help/*.toml": (),
    "engine/skate/data/*.toml": ("tags", "discloses"),
}


def sources(pattern="*.py"):
    files = (file for top in ("cogs", "engine") for file in sorted((ROOT / top).rglob(pattern)))
    # A glossary is for translators, and is no template.
    return [file for file in files if name_of(file) not in FOR_HOSTS and file.name != "glossary.md"]


def name_of(file):
    return file.relative_to(ROOT).as_posix()


def calls_in(source):
    """Each call that takes a message: its keyword, itself, and its texts."""
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        if name in KEYWORDS and len(call.args) > KEYWORDS[name][-1]:
            yield name, call, [call.args[place] for place in KEYWORDS[name]]


@cache
def template():
    catalog = Catalog(project="Dreamtable", fuzzy=False)

    def add(file, texts, context=None, note=None):
        if texts and all(isinstance(text, str) and text for text in texts):
            message = texts[0] if len(texts) == 1 else tuple(texts)
            notes = [note] if note else []
            added = catalog.add(message, None, [(file, None)], auto_comments=notes, context=context)
            added.flags.clear()  # Babel takes "5% of" for a format

    # Not Babel's own extractor, which misses a call inside an f-string before Python 3.12.
    for file in sources():
        source = file.read_text(encoding="utf-8")
        limits = dict(_limits_in(source))
        for name, call, texts in calls_in(source):
            values = [text.value if isinstance(text, ast.Constant) else None for text in texts]
            context = getattr(call.args[0], "value", None) if name == "Sense" else None
            add(name_of(file), values, context, limits.get((call.lineno, call.col_offset)))
    for file in sources("*.html") + sources("*.md"):
        page = jinja2.Environment().parse(file.read_text(encoding="utf-8"))
        for call in page.find_all(jinja2.nodes.Call):
            places = KEYWORDS.get(getattr(call.node, "name", None), ())
            add(name_of(file), [getattr(call.args[place], "value", None) for place in places])
    for pattern, skipped in DATA.items():
        for file in sorted(ROOT.glob(pattern)):
            for text in _strings(tomllib.loads(file.read_text(encoding="utf-8")), skipped):
                if text not in skate.NAMES:
                    add(name_of(file), [text], note=skate.notes().get(text))
    with ThreadPoolExecutor(1) as thread:  # a test's own loop may be running
        commands = thread.submit(asyncio.run, _commands()).result()
    for where, text, limit in commands:
        add("commands", [text], note=f"{where}: at most {limit} characters")
    return catalog


def _limits_in(source):
    """A note for each call that stands where Discord limits its text, by line and column."""
    for call in ast.walk(ast.parse(source)):
        for part, limit in LIMITS.get(getattr(getattr(call, "func", None), "id", None), {}).items():
            given = dict(enumerate(call.args)) | {word.arg: word.value for word in call.keywords}
            for text in ast.walk(given[part]) if part in given else ():
                if isinstance(text, ast.Call):
                    note = f"In a {call.func.id}: at most {limit} characters"
                    yield (text.lineno, text.col_offset), note


def _strings(node, skipped):
    if isinstance(node, str):
        yield node
    elif isinstance(node, list | dict):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from () if key in skipped else _strings(child, skipped)


async def _commands():
    bot = app.build(Config(database_url="sqlite:///never-opened.db"))
    await bot.load_features()
    return list(described(bot.tree))
