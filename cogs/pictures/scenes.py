"""A Dream Skate test and a Dreamchaser check."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

from PIL import Image, ImageChops

from cogs.kit.text import tr
from cogs.pictures import sprites
from cogs.pictures.canvas import (
    DUSK,
    GOLD,
    INK,
    MINT,
    MIST,
    NIGHT,
    PAPER,
    ROSE,
    Canvas,
    mix,
    write,
)
from cogs.pictures.lettering import legible, wrap
from cogs.pictures.subjects import RatedDie
from cogs.pictures.tiles import Tile, mosaic, tile
from engine.cards.playing import Card

WIDTH, HEIGHT = 540, 220
_D10 = (("#9277ff", "#ffffff"), (GOLD, INK))  # the body and ink of each side's die


def sleepscape(shown: Sequence[Card], faces: Sequence[int], nightmare: bool) -> bytes:
    tiles = [(_backdrop(nightmare), (0, 0)), _cards(tuple(shown), nightmare)]
    tiles += [_d6(place, face, nightmare) for place, face in enumerate(faces)]
    return mosaic((WIDTH, HEIGHT), tiles)


@cache
def _backdrop(nightmare: bool) -> Tile:
    return tile(_scape(nightmare), 84)


@lru_cache(maxsize=128)
def _cards(shown: tuple[Card, ...], nightmare: bool) -> tuple[Tile, tuple[int, int]]:
    fan = Image.new("RGBA", (sprites.CARD[0] + 58 * (len(shown) - 1), sprites.CARD[1]))
    for place, card in enumerate(shown):
        fan.alpha_composite(sprites.card(card), (place * 58, 0))
    return _over(_scape(nightmare), fan, (122 - fan.width // 2, 24), 66)


@cache
def _d6(place: int, face: int, nightmare: bool) -> tuple[Tile, tuple[int, int]]:
    body, ink = ("#c22a45", "#fff0e6") if nightmare else (PAPER, "#5b43c4")
    at = (232 + place * 96, (100, 86, 104)[place])
    return _over(_scape(nightmare), sprites.die(6, str(face), 92, body, ink), at, 35)


def _over(
    backdrop: Image.Image, sprite: Image.Image, at: tuple[int, int], colours: int
) -> tuple[Tile, tuple[int, int]]:
    patch = backdrop.crop((*at, at[0] + sprite.width, at[1] + sprite.height))
    return tile(Image.alpha_composite(patch, sprite), colours), at


@cache
def _scape(nightmare: bool) -> Image.Image:
    # Each canvas is large, so finish one before making the next.
    image, frame = _nightmarescape() if nightmare else _dreamscape(), Canvas(WIDTH, HEIGHT, 2)
    frame.box((0, 0, WIDTH, HEIGHT), 20, "#ffffff")
    return ImageChops.multiply(image, frame.image())


def _dreamscape() -> Image.Image:
    canvas = Canvas(WIDTH, HEIGHT, 2)
    skies = ("#6f62d6", "#8a73e0", "#a988e6", "#c99ee6", "#eab4dd")
    _sky(canvas, skies, jagged=False)
    canvas.disc(470, 42, 25, "#fff3c4")
    canvas.disc(459, 35, 21, skies[0])
    for x, y, size in ((236, 34, 9), (296, 58, 5), (350, 24, 6), (402, 50, 8), (516, 74, 5)):
        canvas.star(x, y, size, "#fff3c4")
    canvas.star(18, 30, 6, "#fff3c4")
    for colour, low, shift in (("#f7cfe4", 196, 0), ("#ffeaf0", 226, 31)):
        for puff in range(11):
            canvas.disc(puff * 57 - shift, low + 9 * math.sin(puff * 2.3 + shift), 37, colour)
    return canvas.image()


def _nightmarescape() -> Image.Image:
    canvas = Canvas(WIDTH, HEIGHT, 2)
    _sky(canvas, ("#170f24", "#22122c", "#331533", "#4b1837", "#6b1c3a"), jagged=True)
    canvas.disc(466, 46, 30, "#5c1a38")
    canvas.disc(466, 46, 25, "#ff6b57")
    canvas.disc(463, 44, 23, "#0c0814")
    for x, y, size in ((250, 40, 9), (366, 28, 6)):
        for side in (-1, 1):
            eye = [(0.5, 0.35), (2.2, -0.5), (1.8, 0.4), (1.1, 0.6)]
            canvas.shape([(x + side * a * size, y + b * size) for a, b in eye], "#ffb347")
    for colour, tall, shift in (("#2a0f26", 96, 17), ("#0c0814", 52, 0)):
        for thorn in range(18):
            x, lean = thorn * 33 - shift, 15 * math.sin(thorn * 1.9 + shift)
            top = HEIGHT - tall * (0.72 + 0.28 * math.sin(thorn * 2.7))
            canvas.shape([(x - 23, HEIGHT), (x + lean, top), (x + 23, HEIGHT)], colour)
    return canvas.image()


def _sky(canvas: Canvas, colours: Sequence[str], *, jagged: bool) -> None:
    """Flat bands, since a smooth blend would make the file several times larger."""
    canvas.box((0, 0, WIDTH, HEIGHT), 0, colours[0])
    for band, colour in enumerate(colours[1:]):
        edge = [
            (x, 76 + band * 25 + 7 * math.sin(x / (17 if jagged else 60) + band * 1.7))
            for x in range(0, WIDTH + 1, 45 if jagged else 6)
        ]
        canvas.shape([*edge, (WIDTH, HEIGHT), (0, HEIGHT)], colour)


def check(soul: RatedDie, strategy: RatedDie, second: str) -> bytes:
    tiles = [(_panel(), (0, 0))]
    for side, (die, kind) in enumerate(((soul, tr("Soul Skill")), (strategy, second))):
        left = side * 262 + 16
        tiles += [
            (_label(legible(die.label, legible(kind, "d10")), side), (left + 8, 28)),
            (_d10(die.face, side), (left + 6, 70)),
            (_rating(die.rating, die.success, legible(tr("against"), "·")), (left + 144, 74)),
        ]
    return mosaic((WIDTH, HEIGHT), tiles)


@cache
def _panel() -> Tile:
    canvas = Canvas(WIDTH, HEIGHT, 2)
    canvas.box((0, 0, WIDTH, HEIGHT), 20, NIGHT)
    for left in (16, 278):
        canvas.box((left, 16, left + 246, HEIGHT - 16), 14, DUSK)
    return tile(canvas.image(), 16)


@lru_cache(maxsize=128)
def _label(label: str, side: int) -> Tile:
    image = Image.new("RGBA", (230, 38), DUSK)
    size = 24 if wrap(label, 24, 226, 1) == [label] else 20
    write(image, (115, 18), wrap(label, size, 226, 1)[0], size, mix(_D10[side][0], PAPER, 0.45))
    return tile(image, 24)


@cache
def _d10(face: int, side: int) -> Tile:
    ground = Image.new("RGBA", (128, 128), DUSK)
    return tile(Image.alpha_composite(ground, sprites.die(10, str(face), 128, *_D10[side])), 44)


@lru_cache(maxsize=32)
def _rating(rating: int, success: bool, against: str) -> Tile:
    canvas = Canvas(88, 122)
    canvas.box((0, 0, 88, 122), 0, DUSK)
    canvas.text(44, 14, wrap(against, 18, 88, 1)[0], 18, MIST)
    canvas.text(44, 48, str(rating), 38, PAPER)
    canvas.disc(44, 96, 20, MINT if success else ROSE)
    (canvas.tick if success else canvas.cross)(44, 96, 10, INK)
    return tile(canvas.image(), 48)
