"""Palette PNGs. Choosing a palette is the slow part, so common pictures are laid from kept tiles
that each bring a small palette of their own.
"""

from collections.abc import Iterable
from io import BytesIO
from typing import NamedTuple

from PIL import Image

_PLACES = bytes(range(256))


class Tile(NamedTuple):
    size: tuple[int, int]
    pixels: bytes
    palette: bytes  # RGBA


def tile(image: Image.Image, colours: int) -> Tile:
    reduced = image.quantize(colours, Image.Quantize.FASTOCTREE)
    palette = bytes(reduced.getpalette("RGBA") or ())
    return Tile(image.size, reduced.tobytes(), palette[: colours * 4])


def mosaic(size: tuple[int, int], tiles: Iterable[tuple[Tile, tuple[int, int]]]) -> bytes:
    """Tiles with at most 255 colours between them. Each hides what is under it."""
    image = Image.new("P", size)
    palette = bytes(4)
    for piece, at in tiles:
        used = len(palette) // 4
        pixels = piece.pixels.translate(_PLACES[used:] + _PLACES[:used])
        image.paste(Image.frombytes("P", piece.size, pixels), at)
        palette += piece.palette
    image.putpalette(palette, "RGBA")
    file = BytesIO()
    image.save(file, "PNG", compress_level=2)
    return file.getvalue()


def png(image: Image.Image) -> bytes:
    return mosaic(image.size, [(tile(image, 255), (0, 0))])
