"""The Dream Map: a road that winds past each Milestone to the Dream."""

import math
from collections.abc import Sequence

from cogs.kit.text import tr
from cogs.pictures.canvas import DUSK, GOLD, INK, MINT, MIST, NIGHT, PAPER, Canvas, mix, write
from cogs.pictures.lettering import legible, wrap
from cogs.pictures.subjects import Stop
from cogs.pictures.tiles import png

WIDTH, ROW, TOP, TEXT = 560, 68, 52, 156
MOST = 12  # a taller picture would be shrunk until it can't be read


def dream_map(dream: str, milestones: Sequence[Stop], achieved: bool) -> bytes:
    upcoming = next((n for n, stop in enumerate(milestones) if not stop.done), len(milestones))
    rows = _stretch(len(milestones), upcoming)
    end = len(rows) + 0.4
    height = round(_spot(end)[1]) + 62
    canvas = Canvas(WIDTH, height, 2)
    canvas.box((0, 0, WIDTH, height), 20, NIGHT)
    for star in range(1, height // 46):
        x = (18, 536, 132, 544)[star % 4] + 5 * math.sin(star * 2.1)
        canvas.star(x, star * 46 - 20, 4 + star % 3, mix(DUSK, MIST, 0.3))
    travelled = next((row for row, stops in enumerate(rows) if upcoming in stops), end)
    _road(canvas, end, travelled)

    captions = []
    for row, stops in enumerate(rows):
        x, y = _spot(row)
        if len(stops) > 1:
            first, last = stops[0] + 1, stops[-1] + 1
            stretch = tr("Milestones {first} to {last}", first=first, last=last)
            captions.append(([legible(stretch, f"{first}-{last}")], y, 20, MIST))
            continue
        (number,) = stops
        text, done = milestones[number]
        if number == upcoming:
            canvas.disc(x, y, 28, GOLD)
            canvas.disc(x, y, 24.5, NIGHT)
        canvas.disc(x, y, 21, MINT if done else PAPER if number == upcoming else MIST)
        if done:
            canvas.tick(x, y, 10, INK)
        else:
            canvas.text(x, y, str(number + 1), 22, INK)
        stand_in = legible(tr("Milestone {number}", number=number + 1), str(number + 1))
        lines = wrap(legible(text, stand_in), 21, WIDTH - TEXT - 34, 2)
        captions.append((lines, y, 21, MINT if done else PAPER if number == upcoming else MIST))

    x, y = _spot(end)
    canvas.disc(x, y, 45, mix(NIGHT, GOLD, 0.14))
    canvas.disc(x, y, 36, GOLD if achieved else mix(NIGHT, GOLD, 0.3))
    canvas.star(x, y + 1, 29, PAPER if achieved else GOLD, 5)
    dream = legible(dream, legible(tr("The Dream"), "·"))
    captions.append((wrap(dream, 24, WIDTH - TEXT - 34, 3), y, 24, GOLD))

    image = canvas.image()
    for lines, y, size, colour in captions:
        for place, line in enumerate(lines):
            down = (place - (len(lines) - 1) / 2) * size * 1.2
            write(image, (TEXT, y + down), line, size, colour, centred=False)
    return png(image)


def _stretch(count: int, upcoming: int) -> list[range]:
    """The Milestones of each row. On a long road, those far from the next one share a row."""
    first = max(0, min(upcoming - 2, count - MOST))
    last = min(count, first + MOST)
    rows = [range(first), *(range(n, n + 1) for n in range(first, last)), range(last, count)]
    return [row for row in rows if row]


def _spot(row: float) -> tuple[float, float]:
    return 76 - 26 * math.cos(row * math.pi * 0.8), TOP + row * ROW


def _road(canvas: Canvas, end: float, travelled: float) -> None:
    steps = [step / 20 for step in range(round(end * 20) + 1)]
    canvas.line([_spot(row) for row in steps], mix(DUSK, MIST, 0.25), 30)
    canvas.line([_spot(row) for row in steps], DUSK, 25)
    for row in steps[::4]:
        dash = [_spot(row), _spot(row + 0.08)]
        canvas.line(dash, GOLD if row < travelled else mix(DUSK, MIST, 0.55), 3.5)
