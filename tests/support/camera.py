"""Pictures of a play at a phone's width: every message that is new or changed, and every form.

    python -m tests.support.camera out.png "/draw 5" "Bo: [Practice duel]" "[Quick start]"

A step is a /command, a [Button], `Menu > Option`, `box=text; box=text` for the open form, or a
number of seconds to wait. It is Ann's, until one starts with `Bo: `, `Cy: ` or `Gil: `.
"""

import argparse
import asyncio
from dataclasses import dataclass
from pathlib import Path

from simcord import InteractionResult

from engine.refusal import Refusal
from ops.playground import command_line
from ops.playground.drawing import TEMPLATES, Drawing
from ops.playground.room import open_room
from ops.playground.stage import Person, Stage, text_of
from tests.support.browser import PHONE, open_page

SHEETS = Path(__file__).with_name("sheets.html")


@dataclass
class Shot:
    caption: str
    html: str
    now: float


class Camera:
    def __init__(self, stage: Stage) -> None:
        self.shots: list[Shot] = []
        self._stage, self._drawing = stage, Drawing(stage)
        self._seen: dict[int, str] = {}
        self._look("", None)
        self.shots.clear()
        stage.watchers.append(self._look)

    def _look(self, deed: str, result: InteractionResult | None) -> None:
        stage = self._stage
        now = stage.env.now().timestamp()
        inboxes = {person.dm.id: f"{person.name}'s DMs" for person in stage.people}
        for channel in stage.env.every_channel():
            place = inboxes.get(channel.id) or f"#{channel.name}"
            for message in stage.env.messages_in(channel.id):
                html = self._drawing.message(message, None)
                if (text_of(message) or message.attachments) and html != self._seen.get(message.id):
                    self._seen[message.id] = html
                    self.shots.append(Shot(f"{deed} → {place}", html, now))
        if result and result.modal:
            self.shots.append(Shot(f"{deed} → a form", self._drawing.form(result.modal), now))

    async def save(self, path: Path) -> list[Path]:
        """Once the stage has closed. A long play goes on in NAME-2.png, NAME-3.png and so on."""
        path.parent.mkdir(parents=True, exist_ok=True)
        saved = []
        for number, sheet in enumerate(await photograph([self.shots]), 1):
            saved.append(path.with_stem(f"{path.stem}-{number}") if number > 1 else path)
            saved[-1].write_bytes(sheet)
        return saved


async def photograph(columns: list[list[Shot]], scale: float = 1) -> list[bytes]:
    """PNGs of up to four columns each. A column that is too long goes on in the next."""
    html = TEMPLATES.from_string(SHEETS.read_text("utf-8")).render(columns=columns, width=PHONE[0])
    async with open_page((1600, 1300), scale) as page:
        await page.set_content(html)
        return [await sheet.screenshot() for sheet in await page.locator(".sheet").all()]


async def _take_step(person: Person, step: str) -> None:
    if line := command_line.read(step, command_line.commands_of(person, person.stage.channel)):
        typed = line.typed.items()
        values = {key: command_line.value_of(line.options[key], v, person) for key, v in typed}
        await person.run(line.name, **values)
    elif step.startswith("["):
        await person.press(step[1:].removesuffix("]"))
    elif step.isdecimal():
        await person.stage.wait(int(step))
    elif person.form:
        await person.fill(**dict(box.partition("=")[::2] for box in step.split("; ") if box))
    else:
        await person.choose(*step.split(" > "))


async def _film(path: Path, steps: list[str]) -> int:
    failed = False
    async with open_room() as room:
        stage = room.stage
        camera, person = Camera(stage), stage.people[0]
        for step in steps:
            person = next((p for p in stage.people if step.startswith(f"{p.name}: ")), person)
            try:
                await _take_step(person, step.removeprefix(f"{person.name}: "))
            except (LookupError, Refusal) as error:
                print(f"Stopped at {step}: {error}")
                failed = True
                break
    print(*await camera.save(path), sep="\n")
    return failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("picture", type=Path)
    parser.add_argument("steps", nargs="+", metavar="step")
    args = parser.parse_args()
    raise SystemExit(asyncio.run(_film(args.picture, args.steps)))
