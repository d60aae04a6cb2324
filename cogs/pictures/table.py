"""Loose cards and dice, with nothing behind them."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image

from cogs.pictures import sprites
from cogs.pictures.canvas import VIOLET
from cogs.pictures.subjects import MOST_DICE, Thrown
from cogs.pictures.tiles import Tile, mosaic, png, tile
from engine.cards.playing import Card

Pair = tuple[int, int]

_DIE = 88
_COLOURS = {4: "#1f9d73", 8: "#2f80e0", 10: "#d4447e", 12: "#d9692a", 20: "#1493a8"}


def dice_rows(thrown: Sequence[Thrown]) -> bytes:
    size, places = _rows(len(thrown), (_DIE, _DIE), step=_DIE + 4, across=6)
    return mosaic(size, zip(map(_die, thrown), places, strict=True))


def card_rows(shown: Sequence[Card]) -> bytes:
    if len(shown) <= 5:
        size, places = _rows(len(shown), sprites.CARD, step=sprites.CARD[0] + 10, across=5)
        return mosaic(size, zip(map(_card, shown), places, strict=True))
    # A long row is fanned, so that the corners stay large enough to read on a phone.
    size, places = _rows(len(shown), sprites.CARD, step=54, across=9 if len(shown) <= 18 else 14)
    image = Image.new("RGBA", size)
    for card, place in zip(shown, places, strict=True):
        image.alpha_composite(sprites.card(card), place)
    return png(image)


@lru_cache(maxsize=64)
def _card(card: Card) -> Tile:
    return tile(sprites.card(card), 50)


@lru_cache(maxsize=256)
def _die(die: Thrown) -> Tile:
    face = {-1: "−", 0: "", 1: "+"}[die.face] if die.fate else str(die.face)
    if die.kept:
        image = sprites.die(die.sides, face, _DIE, _COLOURS.get(die.sides, VIOLET), "#ffffff")
    else:
        # A dropped die is smaller as well as grey, so that nobody must tell it by colour alone.
        image = Image.new("RGBA", (_DIE, _DIE))
        image.paste(sprites.die(die.sides, face, _DIE - 24, "#777688", "#ffffff"), (12, 12))
    return tile(image, 255 // MOST_DICE)


def _rows(count: int, piece: Pair, step: int, across: int) -> tuple[Pair, list[Pair]]:
    """The size of the picture, and the place of each piece in even rows."""
    width, height = piece
    rows = -(-count // across)
    across = -(-count // rows)
    # Phones stretch a picture to the message's width, which would make a lone piece huge.
    size = (max(step * (across - 1) + width, 3 * width + 8), rows * (height + 6) - 6)
    return size, [(n % across * step, n // across * (height + 6)) for n in range(count)]
