"""Fits people's words to the font and to the space."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

_FILE = Path(__file__).parent / "font" / "Manrope-ExtraBold.ttf"


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    # The basic layout is the same on every host, whichever libraries it has.
    return ImageFont.truetype(_FILE, size, layout_engine=ImageFont.Layout.BASIC)


def legible(text: str, otherwise: str) -> str:
    """`text` without its emoji, or `otherwise` if the font lacks any of its letters."""
    written = ""
    for character in text:
        bare = unicodedata.normalize("NFKD", character)[0]
        if character.isspace():
            written += " "
        elif unicodedata.category(character)[0] in "MC":
            continue
        elif found := next(filter(_in_font, (character, bare)), None):
            written += found
        elif character.isalnum():
            return otherwise
    return " ".join(written.split()) or otherwise


def wrap(text: str, size: int, width: int, most: int) -> list[str]:
    """At most `most` lines, ending in an ellipsis if that is too few."""
    lines: list[str] = []
    while text and len(lines) < most:
        end = _fitting(text, size, width)
        if end < len(text) and len(lines) == most - 1:
            return [*lines, text[: _fitting(text, size, width - size)].rstrip() + "…"]
        if end < len(text) and " " in text[: end + 1]:
            end = text.rindex(" ", 0, end + 1)
        lines.append(text[:end])
        text = text[end:].lstrip()
    return lines


def _fitting(text: str, size: int, width: float) -> int:
    for count, character in enumerate(text):
        width -= _advance(character, size)
        if width < 0:
            return count
    return len(text)


@lru_cache(maxsize=1024)
def _advance(character: str, size: int) -> float:
    return font(size).getlength(character)


@lru_cache(maxsize=1024)
def _in_font(character: str) -> bool:
    return _glyph(character) != _glyph("\U0010ffff")


def _glyph(character: str) -> bytes:
    return bytes(font(16).getmask(character))
