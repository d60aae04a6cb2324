"""Smooth shapes and text on top of Pillow, whose own shapes have jagged edges."""

import math
from collections.abc import Iterable, Sequence

from PIL import Image, ImageColor, ImageDraw

from cogs.pictures.lettering import font

Point = tuple[float, float]
Box = tuple[float, float, float, float]

INK = "#221d3d"
NIGHT = "#262150"
DUSK = "#3a3374"
PAPER = "#fffaf0"
MIST = "#bdb6e8"
GOLD = "#ffcb5c"
VIOLET = "#7a5ce6"
MINT = "#6fe3b4"
ROSE = "#ff8fa3"


class Canvas:
    """Draws at several times the size, and shrinks the result."""

    def __init__(self, width: int, height: int, zoom: int = 3) -> None:
        self.zoom = zoom
        # Pillow shrinks images with premultiplied alpha, so starting in that form saves a copy.
        self.large = Image.new("RGBa", (width * zoom, height * zoom))
        self.pen = ImageDraw.Draw(self.large)

    def box(self, box: Box, radius: float, colour: str) -> None:
        left, top, right, bottom = (round(edge * self.zoom) for edge in box)
        edges = (left, top, max(left, right - 1), max(top, bottom - 1))
        self.pen.rounded_rectangle(edges, radius * self.zoom, colour)

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        self.pen.circle((x * self.zoom, y * self.zoom), radius * self.zoom, colour)

    def shape(self, points: Sequence[Point], colour: str, rounding: float = 0) -> None:
        self.pen.polygon(self._zoomed(points), colour)
        if rounding:
            self.line([*points, points[0]], colour, rounding * 2)

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        self.pen.line(self._zoomed(points), colour, round(width * self.zoom))
        for x, y in points:
            self.disc(x, y, width / 2 - 0.2, colour)

    def star(self, x: float, y: float, radius: float, colour: str, tips: int = 4) -> None:
        outer = ring(x, y, radius, tips)
        inner = ring(x, y, radius * (0.3 if tips == 4 else 0.48), tips, turn=0.5)
        self.shape([point for pair in zip(outer, inner, strict=True) for point in pair], colour)

    def tick(self, x: float, y: float, size: float, colour: str) -> None:
        self.line(placed([(-1, 0.05), (-0.3, 0.75), (1, -0.7)], x, y, size), colour, size * 0.5)

    def cross(self, x: float, y: float, size: float, colour: str) -> None:
        for lean in (-0.75, 0.75):
            self.line(placed([(lean, -0.75), (-lean, 0.75)], x, y, size), colour, size * 0.5)

    def text(self, x: float, y: float, text: str, size: int, colour: str) -> None:
        """Centred on the height of its capitals."""
        at = (x * self.zoom, (y + size * 0.36) * self.zoom)
        self.pen.text(at, text, colour, font(size * self.zoom), "ms")

    def image(self) -> Image.Image:
        return self.large.reduce(self.zoom).convert("RGBA")

    def _zoomed(self, points: Iterable[Point]) -> list[Point]:
        return [(x * self.zoom, y * self.zoom) for x, y in points]


def write(
    image: Image.Image, at: Point, text: str, size: int, colour: str, *, centred: bool = True
) -> None:
    """Text on a finished image, which is much cheaper than text on a canvas."""
    baseline = (round(at[0]), round(at[1] + size * 0.36))
    ImageDraw.Draw(image).text(baseline, text, colour, font(size), "ms" if centred else "ls")


def ring(x: float, y: float, radius: float, corners: int, turn: float = 0) -> list[Point]:
    """A regular polygon with a corner at the top, turned by a share of one side."""
    angles = (math.tau * (corner + turn) / corners for corner in range(corners))
    return [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles]


def placed(points: Iterable[Point], x: float, y: float, size: float) -> list[Point]:
    return [(x + across * size, y + down * size) for across, down in points]


def mix(first: str, second: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)
