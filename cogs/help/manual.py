"""The guides and the rule terms, from their data files."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.words import same

_HERE = Path(__file__).parent


class Guide(msgspec.Struct, frozen=True):
    title: str
    pages: tuple[str, ...]


class Term(NamedTuple):
    name: str
    guide: str  # a key of `guides()`, or "general"
    meaning: str


@cache
def guides() -> dict[str, Guide]:
    return msgspec.toml.decode((_HERE / "guides.toml").read_bytes(), type=dict[str, Guide])


@cache
def terms() -> list[Term]:
    written = msgspec.toml.decode((_HERE / "terms.toml").read_bytes())
    return [Term(name, guide, text) for guide in written for name, text in written[guide].items()]


def guide_called(typed: str) -> str | None:
    """Its key, from the title or any word of it but "Dream", which is a term."""
    for key, guide in guides().items():
        names = {key, guide.title, *guide.title.split()} - {"Dream", "and"}
        if any(same(typed.replace(" ", ""), name.replace(" ", "")) for name in names):
            return key
    return None


def terms_like(typed: str) -> list[Term]:
    """Names that begin so, then names with a word that does, then any others that contain it."""
    wanted = typed.strip().casefold()

    def distance(term: Term) -> int:
        name = term.name.casefold()
        words = name.replace("(", " ").replace(")", " ").split()
        closeness = (
            wanted in (name, f"{name}s") or f"({wanted})" in name,
            name.startswith(wanted),
            any(word.startswith(wanted) for word in words),
            wanted in name,
        )
        return closeness.index(True) if any(closeness) else len(closeness)

    return sorted((term for term in terms() if distance(term) < 4), key=distance)
