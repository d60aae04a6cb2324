"""What help knows: the guides and rule terms from their data files, and the commands themselves."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from discord import app_commands

from cogs.kit.text import lines, safe, tr
from engine.chaser.campaign.craft import CRAFT
from engine.language import Phrase
from engine.words import folded

_HERE = Path(__file__).parent
_GM_TIPS = Phrase("GM tips")
# The guide that teaches each command. The rest are for any game.
_GUIDES = {
    "skate": ("skate", "pack"),
    "chaser": ("chaser", "challenge", "check", "sheet", "tagvote", "undo"),
    "dice": ("roll", "odds", "saved", "luck", "draw", "deck", "table", "track"),
    "safety": ("pause",),
}


class Guide(msgspec.Struct, frozen=True):
    """Its texts are in English, and are translated when shown."""

    title: str
    pages: tuple[str, ...]


class Topic(NamedTuple):
    """A rule term or a command, in the reader's language."""

    name: str
    english: str  # its English name, which finds it in any language
    guide: str  # a key of `guides()`, or "general"
    meaning: str


@cache
def guides() -> dict[str, Guide]:
    written = msgspec.toml.decode((_HERE / "guides.toml").read_bytes(), type=dict[str, Guide])
    return written | {"gm": Guide(_GM_TIPS.message, tuple(tip.message for tip in CRAFT))}


@cache
def _terms() -> dict[str, list[tuple[str, str]]]:
    data = (_HERE / "terms.toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, list[tuple[str, str]]])


def terms() -> Iterator[Topic]:
    for guide, written in _terms().items():
        yield from (Topic(tr(name), name, guide, tr(meaning)) for name, meaning in written)


def commands(tree: app_commands.CommandTree[Any]) -> Iterator[Topic]:
    """From the commands' own descriptions, so that help can't fall behind them."""
    for command in tree.walk_commands():
        if isinstance(command, app_commands.Group):
            parts = [(f"/{part.qualified_name}", part.description) for part in command.commands]
        else:
            parts = [(part.display_name, part.description) for part in command.parameters]
        listed = (f"- `{name}`: {safe(tr(text))}" for name, text in parts)
        name, top = f"/{command.qualified_name}", command.qualified_name.split()[0]
        guide = next((key for key, tops in _GUIDES.items() if top in tops), "general")
        yield Topic(name, name, guide, lines(safe(tr(command.description)), *listed))
    explained = {name for written in _terms().values() for name, _ in written}
    for menu in tree.get_commands():
        if isinstance(menu, app_commands.ContextMenu) and menu.name not in explained:
            how = tr("Hold or right-click a person or a message, and look under **Apps**.")
            yield Topic(tr(menu.name), menu.name, "chaser", how)


def guide_called(typed: str) -> str | None:
    """The key of the guide with this title, or first or last word. "Dream" alone is a rule term."""
    for key, guide in guides().items():
        names = {key}
        for title in (guide.title, tr(guide.title)):
            names |= {title, title.split()[0], title.split()[-1]} - {"Dream"}
        if folded(typed).replace(" ", "") in {folded(name).replace(" ", "") for name in names}:
            return key
    return None


def topics_like(typed: str, topics: Iterable[Topic]) -> list[Topic]:
    """Names that begin so, then names with a word that does, then any others that contain it."""
    wanted = folded(typed)

    def distance(name: str) -> int:
        words = name.replace("(", " ").replace(")", " ").split()
        closeness = (
            wanted in (name, f"{name}s") or f"({wanted})" in name,
            name == f"/{wanted}",
            name.removeprefix("/").startswith(wanted),
            any(word.startswith(wanted) for word in words),
            wanted in name,
        )
        return closeness.index(True) if any(closeness) else len(closeness)

    ranked = ((min(distance(folded(t.name)), distance(folded(t.english))), t) for t in topics)
    return [topic for rank, topic in sorted(ranked, key=lambda pair: pair[0]) if rank < 5]
