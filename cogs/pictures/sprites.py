"""Cards and dice, each drawn once and kept."""

import math
import zlib
from functools import lru_cache

from PIL import Image

from cogs.pictures.canvas import GOLD, INK, PAPER, Canvas, Point, mix, placed, ring
from engine.cards.playing import JOKERS, Card, Suit, is_face, suit

CARD = (120, 172)
RED = "#d62f55"

_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}  # cells of a 3 by 3 grid
_ANGLES = [math.tau * step / 72 for step in range(72)]
_HEART = [
    (
        math.sin(t) ** 3,
        -(13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t)) / 15.5
        - 0.14,
    )
    for t in _ANGLES
]
_DIAMOND = [
    (
        math.copysign(abs(math.sin(t)) ** 2.25, math.sin(t)) * 0.86,
        math.copysign(abs(math.cos(t)) ** 2.25, math.cos(t)) * 1.1,
    )
    for t in _ANGLES
]
_STEM = [(-0.07, 0.1), (0.07, 0.1), (0.15, 0.7), (0.38, 1), (-0.38, 1), (-0.15, 0.7)]
_CROWN_TIPS = {"Q": 5, "K": 3}
_OLD_GOLD = "#e9a825"


def card(shown: Card) -> Image.Image:
    return Image.frombytes("RGBA", CARD, zlib.decompress(_packed_card(shown)))


@lru_cache(maxsize=64)
def _packed_card(shown: Card) -> bytes:
    return zlib.compress(_card(shown).tobytes(), 1)  # raw, a deck would take 4 MiB


def _card(shown: Card) -> Image.Image:
    width, height = CARD
    canvas = Canvas(width, height)
    colour = RED if shown[-1] in "HDR" else INK
    canvas.box((0, 3, width, height), 13, "#8d84b8")
    canvas.box((0, 0, width, height - 3), 13, "#b9b1d9")
    canvas.box((1.5, 1.5, width - 1.5, height - 4.5), 12, PAPER)
    if shown in JOKERS:
        canvas.star(24, 26, 14, colour, 5)
        canvas.disc(60, 82, 36, mix(GOLD, PAPER, 0.55))
        canvas.star(60, 84, 30, colour, 5)
        canvas.text(60, 142, "JOKER", 24, colour)
        return canvas.image()
    rank = shown[:-1]
    canvas.text(29 if rank == "10" else 24, 27, rank, 36, colour)
    _suit(canvas, suit(shown), 24, 60, 11, colour)
    if is_face(shown):
        if rank in _CROWN_TIPS:
            _crown(canvas, 74, 98, _CROWN_TIPS[rank])
        else:
            canvas.disc(74, 79, 19, _OLD_GOLD)
            canvas.disc(83, 73, 16, PAPER)
            canvas.star(86, 72, 9, _OLD_GOLD)
        _suit(canvas, suit(shown), 74, 130, 25, colour)
    else:
        _suit(canvas, suit(shown), 70, 117, 35, colour)
    if rank == "A":
        canvas.star(98, 66, 10, GOLD)
        canvas.star(83, 50, 6, GOLD)
    return canvas.image()


def _suit(canvas: Canvas, which: Suit, x: float, y: float, size: float, colour: str) -> None:
    match which:
        case Suit.HEARTS:
            canvas.shape(placed(_HEART, x, y, size), colour)
        case Suit.DIAMONDS:
            canvas.shape(placed(_DIAMOND, x, y, size), colour)
        case Suit.SPADES:
            upturned = [(across * 0.92, -down * 0.88 - 0.16) for across, down in _HEART]
            canvas.shape(placed(upturned, x, y, size), colour)
        case Suit.CLUBS:
            for leaf in placed([(0, -0.55), (-0.52, 0.2), (0.52, 0.2)], x, y, size):
                canvas.disc(*leaf, size * 0.45, colour)
            canvas.disc(x, y, size * 0.25, colour)
    if which in (Suit.SPADES, Suit.CLUBS):
        canvas.shape(placed(_STEM, x, y, size), colour)


def _crown(canvas: Canvas, x: float, base: float, tips: int) -> None:
    outline: list[Point] = [(x + 21, base), (x - 21, base)]
    for tip in range(tips):
        across = tip / (tips - 1) * 2 - 1
        peak = (x + across * 26, base - 32 + abs(across) * 8)
        if tip:
            outline.append((x + (across - 1 / (tips - 1)) * 22, base - 12))
        outline.append(peak)
        canvas.disc(*peak, 4, _OLD_GOLD)
    canvas.shape(outline, _OLD_GOLD, 1)


def die(sides: int, face: str, size: int, body: str, ink: str) -> Image.Image:
    """A die of the shape that has this many sides. Its edge shows on light and dark alike."""
    canvas = Canvas(size, size)
    middle, edge, side = size / 2, mix(body, INK, 0.45), mix(body, INK, 0.18)
    if sides in (3, 6):
        canvas.box((size * 0.06, size * 0.06, size * 0.94, size * 0.96), size * 0.2, edge)
        canvas.box((size * 0.08, size * 0.08, size * 0.92, size * 0.9), size * 0.18, body)
        if sides == 6:
            for cell in map(int, _PIPS[int(face)]):
                x, y = (0.28 + 0.22 * (cell % 3), 0.27 + 0.22 * (cell // 3))
                canvas.disc(x * size, y * size, size * (0.11 if face == "1" else 0.078), ink)
        else:
            canvas.text(middle, size * 0.49, face, round(size * 0.55), ink)
        return canvas.image()
    outline, front, down, height = _SOLIDS.get(sides, _BALL)
    outline, front = (placed(points, middle, middle, size * 0.44) for points in (outline, front))
    canvas.shape(outline, edge, size * 0.045)
    canvas.shape(outline, side, size * 0.022)
    if sides in _SOLIDS:
        starts, ends = (outline, front) if sides == 20 else (front, outline)
        for corner in starts:
            nearest = min(math.dist(corner, other) for other in ends)
            for other in ends:
                if math.dist(corner, other) < nearest * 1.1:
                    canvas.line([corner, other], edge, size * 0.012)
    canvas.shape(front, body, size * 0.012)
    height *= min(1, 2.1 / len(face))
    canvas.text(middle, middle + down * size, face, round(size * height), ink)
    return canvas.image()


# The outline, the front face, how far down the number sits, and its height.
_Solid = tuple[list[Point], list[Point], float, float]
_BALL: _Solid = (ring(0, 0, 0.97, 60), ring(0, 0, 0.84, 60), 0, 0.42)
_SOLIDS: dict[int, _Solid] = {
    4: (ring(0, 0.28, 1.16, 3), ring(0, 0.28, 1.04, 3), 0.11, 0.4),
    8: (ring(0, 0, 1, 6), ring(0, 0, 0.98, 3), 0.01, 0.38),
    10: (
        [(0, -1), (0.98, -0.22), (0.98, 0.3), (0, 1), (-0.98, 0.3), (-0.98, -0.22)],
        [(0, -0.98), (0.7, 0.26), (0, 0.68), (-0.7, 0.26)],
        0.02,
        0.34,
    ),
    12: (ring(0, 0, 1, 10), ring(0, 0, 0.76, 5), 0.01, 0.35),
    20: (ring(0, 0, 1, 6), ring(0, 0.03, 0.84, 3), 0.04, 0.3),
}
