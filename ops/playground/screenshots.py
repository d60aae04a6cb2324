"""`python -m ops.playground.screenshots [FOLDER]`: the pictures in docs/images, with fresh dice."""

import argparse
import asyncio
import io
import re
from pathlib import Path

from PIL import Image
from playwright.async_api import Locator

from ops.playground.browser import Visitor, roll_against, running_playground, take_turn, visit

SIZE = 460, 1400  # tall enough for any one message
SCALE = 1.5
GAP = 12
BACKGROUND = "#323339"


async def take(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    async with running_playground() as (_, url), visit(url, SIZE, SCALE) as you:
        welcome = await _welcome(you)
        _save(folder / "playground.png", [welcome])
        _save(folder / "duel.png", *await _duel(you))
        _save(folder / "dreamchaser.png", *await _scene(you))
        await you.run("chaser map")
        _save(folder / "map.png", [await _shot(you, you.message("The Dream Map"))])
        _save(folder / "dice.png", *await _dice(you))


async def _welcome(you: Visitor) -> Image.Image:
    box = await you.messages.last.bounding_box()
    assert box is not None
    bottom = box["y"] + box["height"] + GAP
    return _opened(
        await you.page.screenshot(clip={"x": 0, "y": 0, "width": SIZE[0], "height": bottom})
    )


async def _duel(you: Visitor) -> list[list[Image.Image]]:
    await you.press("Practice duel")
    await you.press("Quick start")
    for _ in range(2):  # past most of the lessons
        await take_turn(you, "Far off, an alarm clock. I walk towards it.")
    arrival = await _shot(you, you.messages.last)
    await you.press("Wake Up")
    await you.press("Draw")
    return [[arrival], [await _shot(you, you.messages.last)]]


async def _scene(you: Visitor) -> list[list[Image.Image]]:
    await you.press("Dreamchaser scene")
    tracker = you.message("Tags: Fearless")
    left = [await _shot(you, tracker)]
    await roll_against(you, tracker)
    right = [await _shot(you, you.message(re.compile(r"rolled \d")))]
    await you.press("Try a Tag Vote")
    left.append(await _shot(you, you.message("Tag Vote:")))
    return [left, right]


async def _dice(you: Visitor) -> list[list[Image.Image]]:
    shots = []
    for command, options in (
        ("roll", {"dice": "4d6dl1"}),
        ("draw", {"count": "5"}),
        ("odds dice", {"dice": "2d6"}),
    ):
        await you.run(command, **options)
        shots.append(await _shot(you, you.messages.last))
    return [shots[:2], shots[2:]]


async def _shot(you: Visitor, message: Locator) -> Image.Image:
    await you.page.mouse.move(0, 0)
    return _opened(await message.screenshot())


def _opened(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png))


def _save(path: Path, *columns: list[Image.Image]) -> None:
    width = columns[0][0].width
    height = max(sum(shot.height + GAP for shot in column) for column in columns) + GAP
    sheet = Image.new("RGB", (width * len(columns), height), BACKGROUND)
    for place, column in enumerate(columns):
        top = GAP
        for shot in column:
            sheet.paste(shot, (width * place, top))
            top += shot.height + GAP
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)
    print(f"{path}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("docs/images"))
    asyncio.run(take(parser.parse_args().folder))
