"""Tarot cards: an emblem for each of the Major Arcana, and the suits' signs for the rest."""

import math
from collections.abc import Callable, Sequence

from PIL import Image

from cogs.pictures.canvas import (
    DUSK,
    GOLD,
    MINT,
    MIST,
    NIGHT,
    PAPER,
    ROSE,
    Canvas,
    mix,
    placed,
    ring,
    write,
)
from cogs.pictures.lettering import font, legible, wrap
from cogs.pictures.tiles import png
from engine.cards import tarot
from engine.cards.playing import Card

CARD = (132, 220)
SKY = "#7cc4ff"
_AMBER = "#ff9d5c"
_SUIT_COLOURS = (_AMBER, SKY, PAPER, MINT)
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_PIP_ROWS = ("1", "11", "12", "22", "212", "222", "232", "323", "333", "2332")


class _Pen:
    """Draws around a centre, where 10 is the emblem's reach. Points are x, y, x, y…"""

    def __init__(self, canvas: Canvas, ground: str, x: float, y: float, reach: float) -> None:
        self.canvas, self.ground, self.x, self.y, self.unit = canvas, ground, x, y, reach / 10

    def at(self, x: float, y: float, reach: float) -> "_Pen":
        return _Pen(self.canvas, self.ground, *self._points((x, y))[0], reach * self.unit)

    def disc(self, colour: str, x: float, y: float, radius: float) -> None:
        self.canvas.disc(*self._points((x, y))[0], radius * self.unit, colour)

    def hoop(self, colour: str, x: float, y: float, radius: float, width: float = 0.8) -> None:
        self.disc(colour, x, y, radius)
        self.disc(self.ground, x, y, radius - width)

    def star(self, colour: str, x: float, y: float, radius: float, tips: int = 4) -> None:
        self.canvas.star(*self._points((x, y))[0], radius * self.unit, colour, tips)

    def shape(self, colour: str, *points: float) -> None:
        self.canvas.shape(self._points(points), colour)

    def line(self, colour: str, width: float, *points: float) -> None:
        self.canvas.line(self._points(points), colour, max(1, width * self.unit))

    def wave(self, colour: str, y: float) -> None:
        self.line(colour, 0.6, *(v for x in range(-16, 17) for v in (x / 2, y + math.sin(x) / 2)))

    def _points(self, flat: Sequence[float]) -> list[tuple[float, float]]:
        return placed(zip(flat[::2], flat[1::2], strict=True), self.x, self.y, self.unit)


def card_rows(shown: Sequence[Card]) -> bytes:
    across = len(shown) if len(shown) <= 5 else -(-len(shown) // 2)
    width, height = CARD[0] + 8, CARD[1] + 8
    # Phones stretch a picture to the message's width, which would make a lone card huge.
    image = Image.new("RGBA", (max(across, 3) * width - 8, -(-len(shown) // across) * height - 8))
    for place, one in enumerate(shown):
        image.paste(card(one), (place % across * width, place // across * height))
    return png(image)


def card(shown: Card) -> Image.Image:
    """A reversed card has its picture upside down, but its name upright."""
    suit, rank = tarot.suit_and_rank(shown)
    ground = NIGHT if suit is None else mix(NIGHT, _SUIT_COLOURS[suit], 0.14)
    width, height = CARD
    canvas = Canvas(width, height)
    canvas.box((0, 0, width, height), 12, "#b9b1d9")
    canvas.box((1.5, 1.5, width - 1.5, height - 1.5), 11, PAPER)
    canvas.box((7, 7, width - 7, 173), 7, ground)
    pen = _Pen(canvas, ground, width / 2, 100, 52)
    if suit is None:
        canvas.text(width / 2, 24, "X" * (rank // 10) + _UNITS[rank % 10] or "0", 17, GOLD)
        _MAJORS[rank](pen)
    elif rank <= 10:
        _pips(pen.at(0, -2, 10), _SIGNS[suit], _PIP_ROWS[rank - 1])
    else:
        _COURT[rank - 11](pen.at(0, -9.5, 6))
        _SIGNS[suit](pen.at(0, 4.5, 7.5))
    image = canvas.image()
    if tarot.is_reversed(shown):
        window = (7, 7, width - 7, 173)
        image.paste(image.crop(window).rotate(180), window)
    name = legible(tarot.spoken(shown), "")
    widest = max(name.split() or [""], key=font(16).getlength)
    size = next((s for s in (16, 14, 12) if font(s).getlength(widest) <= width - 14), 10)
    rows = wrap(name, size, width - 12, 2)
    for row, words in enumerate(rows):
        write(image, (width / 2, 195 + 18 * (row - (len(rows) - 1) / 2)), words, size, NIGHT)
    return image


def _pips(p: _Pen, sign: Callable[[_Pen], None], rows: str) -> None:
    tall = 28 / len(rows)
    reach = min(11, tall * 0.46, 13 / int(max(rows)))
    for row, count in enumerate(map(int, rows)):
        for place in range(count):
            x = (place - (count - 1) / 2) * (7 if max(rows) == "3" else 11)
            sign(p.at(x, (row - (len(rows) - 1) / 2) * tall, reach))


def _wand(p: _Pen) -> None:
    p.line(_AMBER, 2, -2, 9, 2, -9)
    p.shape(MINT, 1.5, -3, 4, -7, 7, -7, 5, -3.5)
    p.shape(MINT, -0.5, -1, -5, -2.5, -6, -6, -2, -4.5)


def _cup(p: _Pen, colour: str = SKY) -> None:
    turns = (math.pi * step / 12 for step in range(13))
    p.shape(colour, *(v for t in turns for v in (6.5 * math.cos(t), 10 * math.sin(t) - 8)))
    p.shape(colour, -1, 1, 1, 1, 1, 6, 5, 8.5, -5, 8.5, -1, 6)
    p.line(GOLD, 1.2, -6.3, -8, 6.3, -8)


def _sword(p: _Pen) -> None:
    p.shape(PAPER, 0, -10, 1.8, -7, 1.5, 4, -1.5, 4, -1.8, -7)
    p.line(GOLD, 1.5, -4.5, 4, 4.5, 4)
    p.line(GOLD, 1.5, 0, 4, 0, 8)
    p.disc(GOLD, 0, 8.6, 1.4)


def _pentacle(p: _Pen) -> None:
    p.disc(GOLD, 0, 0, 7.6)
    p.disc("#1f7d63", 0, 0, 6.4)
    p.star(GOLD, 0, 0, 5.6, 5)


def _pennant(p: _Pen) -> None:
    p.line(PAPER, 1, -6, -7, -6, 7)
    p.shape(ROSE, -5.5, -7, 8, -7, 4, -3, 8, 1, -5.5, 1)


def _horse(p: _Pen) -> None:
    p.shape(MIST, -4, 8, -1, 0, -6, 2, -8, -1, -2, -6, -1, -9, 1, -6, 5, -3, 7, 8)
    p.disc(p.ground, -2, -3, 0.8)


def _crown(p: _Pen, tips: int = 3) -> None:
    peaks = [(16 * tip / (tips - 1) - 8, -5.0) for tip in range(tips)]
    edge = [v for x, y in peaks for v in (x, y, x + 8 / (tips - 1), 1)][:-2]
    p.shape(GOLD, -6.5, 6, *edge, 6.5, 6)
    for x, y in peaks:
        p.disc(GOLD if tips == 3 else ROSE, x, y, 1.4)


def _sun(p: _Pen) -> None:
    p.star(_AMBER, 0, 0, 10, 12)
    p.disc(GOLD, 0, 0, 5.6)


def _crescent(p: _Pen) -> None:
    p.disc(PAPER, 0, 0, 9)
    p.disc(p.ground, 4, -2.5, 7.5)


def _heart(p: _Pen, colour: str) -> None:
    for side in (-1, 1):
        p.disc(colour, 4 * side, -3, 5)
    p.shape(colour, -7.8, 0.3, 0, -2, 7.8, 0.3, 0, 9)


def _endless(p: _Pen) -> None:
    turns = (math.tau * step / 32 for step in range(33))
    p.line(GOLD, 1.6, *(v for t in turns for v in (9 * math.cos(t), 3.6 * math.sin(2 * t))))


def _wheel(p: _Pen) -> None:
    p.hoop(GOLD, 0, 0, 8.5, 1.4)
    for x, y in ring(0, 0, 9.5, 8):
        p.line(GOLD, 0.8, 0, 0, x, y)
    p.disc(ROSE, 0, 0, 2.2)


def _fool(p: _Pen) -> None:
    _sun(p.at(6, -7, 3.5))
    p.shape(MIST, -10, 7, 3, 7, 0, 9.5, -1, 13, -10, 13)
    p.line(PAPER, 1, -4, 6.5, -1.5, 2, 2, 3.5, 3.5, 6)
    p.line(_AMBER, 0.5, 2, -0.5, -7.5, -5)
    p.line(MINT, 2.4, -1.5, 1.5, -1, -2.5)
    p.disc(PAPER, -0.6, -5.6, 1.6)
    p.disc(ROSE, -7, -3, 1.9)


def _magician(p: _Pen) -> None:
    _endless(p.at(0, -6, 7))
    for place, sign in enumerate(_SIGNS):
        sign(p.at(5 * place - 7.5, 3.5, 3.2))
    p.shape(ROSE, -10, 7.5, 10, 7.5, 8, 10, -8, 10)


def _priestess(p: _Pen) -> None:
    _crescent(p.at(0, -2, 5))
    for x, colour in ((-8, "#7a6fc4"), (8, PAPER)):
        p.shape(colour, x - 2, -10, x + 2, -10, x + 1.2, -8, x + 1.2, 11, x - 1.2, 11, x - 1.2, -8)
    p.line(SKY, 2, -3, 7, 3, 7)


def _empress(p: _Pen) -> None:
    _crown(p.at(0, -6, 6), 5)
    for x in (-6, 0, 6):
        p.line(MINT, 0.5, x / 3, 12, x, 2)
        for y in (2, 4, 6):
            lean = x * (1 - (y - 2) / 15)
            p.line(GOLD, 0.9, lean - 1.3, y - 1.2, lean, y, lean + 1.3, y - 1.2)


def _emperor(p: _Pen) -> None:
    _crown(p.at(0, -6, 6))
    p.shape(ROSE, -10, 11, -4, 2, -1, 6, 3, 0, 10, 11)


def _hierophant(p: _Pen) -> None:
    for side, colour in ((-1, GOLD), (1, PAPER)):
        p.line(colour, 1.1, 5 * side, -5, -7 * side, 9, -4.5 * side, 11)
        p.line(colour, 1.1, -4.6 * side, 6.2, -2.6 * side, 7.8)
        p.hoop(colour, 5.5 * side, -5.5, 3.5, 1.1)


def _lovers(p: _Pen) -> None:
    _heart(p.at(-3, -2, 7), ROSE)
    _heart(p.at(3.5, 4, 7), GOLD)


def _chariot(p: _Pen) -> None:
    p.shape(SKY, -7, -6, -5, -9.5, 5, -9.5, 7, -6)
    for x in (-5, 5):
        p.line(PAPER, 0.6, x, -6, x, 0)
    p.shape(MIST, -7, -0.5, 7, -0.5, 6, 7, -6, 7)
    p.star(NIGHT, 0, 2.8, 2.4)
    for x in (-6, 6):
        _wheel(p.at(x, 8, 4.2))


def _strength(p: _Pen) -> None:
    _endless(p.at(0, -9, 4.5))
    for x, y in ring(0, 3.5, 6, 10):
        p.disc(_AMBER, x, y, 2.6)
    p.disc(GOLD, 0, 3.5, 5.4)
    for side in (-1, 1):
        p.disc(NIGHT, 2 * side, 2, 0.7)
        p.line(NIGHT, 0.4, 0, 5, 0, 6, 1.6 * side, 6.8)
    p.shape(NIGHT, -1.3, 3.8, 1.3, 3.8, 0, 5.4)


def _hermit(p: _Pen) -> None:
    p.disc(DUSK, 0, 2, 10)
    p.hoop(MIST, 0, -8, 2, 0.6)
    p.shape(MIST, 0, -7, 6, -3, 4.5, 10, -4.5, 10, -6, -3)
    p.shape(GOLD, -4.4, -2.2, 4.4, -2.2, 3.3, 8.5, -3.3, 8.5)
    p.star(PAPER, 0, 3, 3.4, 6)


def _justice(p: _Pen) -> None:
    _sword(p.at(0, 1, 11))
    p.line(GOLD, 0.7, -7, -5, 7, -5)
    for x in (-7, 7):
        p.line(MIST, 0.3, x - 2.8, 1, x, -5, x + 2.8, 1)
        p.shape(GOLD, x - 3.2, 1, x + 3.2, 1, x + 1.8, 2.8, x - 1.8, 2.8)


def _hanged_man(p: _Pen) -> None:
    p.line(_AMBER, 1.2, -8, -9.5, 8, -9.5)
    p.line(ROSE, 1.3, 0, -9, 0, -1, 4, -4.5, 0, -5.5)
    p.line(SKY, 1, 0, 4.5, -3.5, 2, 0, 0, 3.5, 2, 0, 4.5)
    p.line(SKY, 2.6, 0, -0.5, 0, 4)
    p.star(GOLD, 0, 8.5, 4, 10)
    p.disc(PAPER, 0, 8.2, 1.9)


def _death(p: _Pen) -> None:
    p.line(_AMBER, 0.9, 6, -9, 1, 12)
    p.shape(PAPER, 6, -9.5, 0, -10, -5, -8.5, -9.5, -3.5, -4, -6, 0, -6.8, 5.4, -6.5)
    for x, y in ring(-5, 6, 2, 5):
        p.disc(PAPER, x, y, 1.5)
    p.disc(GOLD, -5, 6, 1.1)


def _temperance(p: _Pen) -> None:
    p.line(SKY, 0.9, -2, -8.5, 1, -7.5, 3.2, -4.5, 4.4, 0, 4.6, 4)
    _cup(p.at(-5, -4.5, 5), MIST)
    _cup(p.at(4.6, 7.5, 5), MIST)


def _devil(p: _Pen) -> None:
    for side in (-1, 1):
        p.shape(GOLD, 2 * side, -4, 5 * side, -2, 8.5 * side, -6, 7 * side, -11, 6 * side, -6.5)
    p.shape(ROSE, -5.5, -4, 0, -5.5, 5.5, -4, 4.5, 2, 0, 8, -4.5, 2)
    for side in (-1, 1):
        p.shape(NIGHT, side, 0, 4 * side, -2, 3 * side, 0.6)
    for x in range(-8, 9, 4):
        p.hoop(MIST, x, 11 - x * x / 28, 2, 0.6)


def _tower(p: _Pen) -> None:
    top = (-5, -6, -3, -6, -3, -4.5, -1, -4.5, -1, -6, 1, -6, 1, -4.5, 3, -4.5, 3, -6, 5, -6)
    p.shape(MIST, -5, 12, -3.6, -2, -5, -3, *top, 5, -3, 3.6, -2, 5, 12)
    for y in (1, 7):
        p.line(NIGHT, 1.6, 0, y, 0, y + 1.6)
    p.shape(GOLD, 10, -12, 4.5, -8, 6.2, -7, 1, -1.5, 9.5, -7.2, 7.6, -8.2)
    for x, y in ((-7.5, 0), (7.5, 4), (-8, 6)):
        p.star(_AMBER, x, y, 1.6)


def _star(p: _Pen) -> None:
    p.star(GOLD, 0, -2, 6.5, 8)
    for x, y in ring(0, -2, 8.8, 7, 0.5):
        p.star(PAPER, x, y, 1.5)
    p.wave(SKY, 10.5)


def _moon(p: _Pen) -> None:
    _crescent(p.at(0, -2.5, 8))
    for y in (8.5, 11):
        p.wave(SKY, y)


def _judgement(p: _Pen) -> None:
    p.shape(GOLD, -9.5, -8.5, -8.5, -9.5, 1, -2, 6.5, -1.5, -0.5, 6, -1.5, 0.5)
    p.shape(ROSE, -7, -5.5, -3, -1.5, -3, 5, -5, 3, -7, 5)
    for ends in ((7.5, 2, 10, 2.5), (5.5, 5, 8.5, 8), (2.5, 7.5, 3, 10.5)):
        p.line(PAPER, 0.6, *ends)


def _world(p: _Pen) -> None:
    for x, y in ring(0, 0, 1, 20):
        p.disc(MINT, 8.3 * x, 1 + 10 * y, 1.4)
    p.disc(SKY, 0, 1, 5)
    p.shape("#1f7d63", -3.5, -1.5, -0.5, -3, 1, -0.5, -1, 1.5, -0.5, 4.5, -2.5, 2)
    p.disc("#1f7d63", 2.7, 2.2, 1.4)


_SIGNS: tuple[Callable[[_Pen], None], ...] = (_wand, _cup, _sword, _pentacle)
_COURT: tuple[Callable[[_Pen], None], ...] = (_pennant, _horse, lambda p: _crown(p, 5), _crown)
_MAJORS = (
    *(_fool, _magician, _priestess, _empress, _emperor, _hierophant, _lovers, _chariot),
    *(_strength, _hermit, _wheel, _justice, _hanged_man, _death, _temperance, _devil),
    *(_tower, _star, _moon, _sun, _judgement, _world),
)
