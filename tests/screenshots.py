"""`python -m tests.screenshots [FOLDER]`: the pictures in docs/images, with fresh dice."""

import argparse
import asyncio
import io
from pathlib import Path

from PIL import Image
from simcord import ResponseMessage

from ops.playground import chaser, skate
from ops.playground.room import Room, open_room
from ops.playground.simulator import stored
from ops.playground.stage import Person
from tests.support.browser import running_playground, visit
from tests.support.camera import Shot, photograph

SCALE = 1.5


async def take(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    async with running_playground() as (_, url), visit(url, (900, 520), SCALE) as you:
        _save(folder / "playground.png", await you.page.screenshot())
    plays = {"duel": _duel, "dreamchaser": _scene, "map": _map, "dice": _dice}
    for name, play in plays.items():
        async with open_room() as room:
            columns = await play(room)
        (sheet,) = await photograph(columns, SCALE)
        _save(folder / f"{name}.png", sheet)


def _shot(room: Room, message: ResponseMessage | None) -> Shot:
    assert message is not None
    return Shot("", room.drawing.message(stored(message), None), room.stage.env.now().timestamp())


async def _run(room: Room, person: Person, command: str, **options: object) -> Shot:
    return _shot(room, (await person.run(command, **options)).response)


async def _duel(room: Room) -> list[list[Shot]]:
    ann, bo = room.stage.people[:2]
    await skate.start_duel(ann, bo)
    for _ in range(2):  # past most of the lessons
        for person in (ann, bo):
            await skate.draw(person, "Progress")
            await skate.write(person, "Far off, an alarm clock. I walk towards it.")
    left = [_shot(room, next(ann.sees(ann.dm)))]
    await ann.press("Take my turn")
    left.append(_shot(room, next(ann.sees(ann.dm))))
    await skate.draw(ann)
    return [left, [_shot(room, next(ann.sees(ann.dm)))]]


async def _scene(room: Room) -> list[list[Shot]]:
    ann = room.stage.people[0]
    await ann.press("Dreamchaser scene")
    tracker = ann.find("Act")
    assert tracker is not None
    left = [_shot(room, tracker)]
    right = [_shot(room, await chaser.roll_check(ann, tracker))]
    await ann.press("Try a Tag Vote")
    return [[*left, _shot(room, ann.find("Yes"))], right]


async def _map(room: Room) -> list[list[Shot]]:
    ann = room.stage.people[0]
    await ann.press("Dreamchaser scene")
    return [[await _run(room, ann, "chaser map")]]


async def _dice(room: Room) -> list[list[Shot]]:
    ann = room.stage.people[0]
    return [
        [await _run(room, ann, "roll", dice="4d6dl1"), await _run(room, ann, "draw", count=5)],
        [await _run(room, ann, "odds dice", dice="2d6")],
    ]


def _save(path: Path, png: bytes) -> None:
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)
    print(f"{path}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("docs/images"))
    asyncio.run(take(parser.parse_args().folder))
