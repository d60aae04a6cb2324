"""A bar for each outcome."""

from collections.abc import Sequence

from cogs.pictures.canvas import DUSK, GOLD, MIST, NIGHT, PAPER, Canvas, mix, write
from cogs.pictures.lettering import font
from cogs.pictures.subjects import Bar
from cogs.pictures.tiles import png

WIDTH, HEIGHT, MARGIN, FLOOR, TALLEST = 560, 240, 24, 196, 148
_SIZE = 18


def bar_chart(bars: Sequence[Bar]) -> bytes:
    canvas = Canvas(WIDTH, HEIGHT, 2)
    canvas.box((0, 0, WIDTH, HEIGHT), 20, NIGHT)
    step = (WIDTH - 2 * MARGIN) / len(bars)
    half, peak = min(step * 0.41, 44), max(bar.chance for bar in bars)
    middles = [MARGIN + step * (place + 0.5) for place in range(len(bars))]
    tops = [FLOOR - max(TALLEST * bar.chance / peak, 2) for bar in bars]
    for bar, x, top in zip(bars, middles, tops, strict=True):
        if not bar.chance:
            continue
        radius = min(half / 2, 6, (FLOOR - top) / 3)
        canvas.box((x - half, top, x + half, FLOOR), radius, GOLD if bar.wanted else MIST)
        if not bar.wanted and FLOOR - top > 4:
            canvas.box((x - half + 1.5, top + 1.5, x + half - 1.5, FLOOR - 1.5), radius / 1.5, DUSK)
    canvas.box((MARGIN, FLOOR + 3, WIDTH - MARGIN, FLOOR + 5), 0, mix(DUSK, MIST, 0.3))

    image = canvas.image()
    widest = max(font(_SIZE).getlength(bar.label) for bar in bars)
    for place in range(0, len(bars), int((widest + 9) // step) + 1):
        if widest / 2 + 4 < middles[place] < WIDTH - widest / 2 - 4:
            write(image, (middles[place], FLOOR + 23), bars[place].label, _SIZE, MIST)
    # Where there is no room for every figure, the tallest bar gives the scale.
    for place in range(len(bars)) if step > 46 else [tops.index(min(tops))]:
        chance = bars[place].chance
        figure = "<1%" if 0 < chance < 0.01 else ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"
        write(image, (middles[place], tops[place] - 16), figure, _SIZE, PAPER)
    return png(image)
