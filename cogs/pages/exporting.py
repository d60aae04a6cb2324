"""The one way to export: read the log, make the files in a worker, and fit them into messages."""

import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from cogs.kit import File, Screen, Tap
from cogs.kit.text import lines, tr
from cogs.kit.workers import Caps, Job
from engine.chance import Draw
from engine.codec import decode
from engine.export import Moment
from engine.game import Rules
from engine.store import Game
from engine.store.play.whole_log import LoggedMove, whole_log

LARGEST_MESSAGE = 24 * 2**20  # bytes; Discord takes 25 MiB in one request
# People must be able to take away even a game of many years, so these only stop a runaway.
CAPS = Caps(seconds=120, megabytes=1000)

Log = Sequence[LoggedMove]


async def send_export(tap: Tap, game: Game[Any], make: Callable[[Log], Screen]) -> None:
    """Reply with the screen that `make` gives. It runs in a worker, so it must pickle."""
    with Job(tap.user_id, CAPS) as job:
        log = await whole_log(tap.store.database, game.id, game.moves)
        for screen in await job.run(_made, make, log, upload_limit(tap)):
            await tap.reply(screen)


def _made(make: Callable[[Log], Screen], log: Log, limit: int) -> list[Screen]:
    screen = make(log)
    return in_messages(screen, list(fitted(screen.files, limit)))


def past(rules: Rules[Any, Any], log: Log) -> tuple[list[Moment[Any]], list[Draw]]:
    """Every event and draw, secrets included. The game's `export` picks what a reader may know."""
    history = [Moment(move.at, event) for move in log for event in rules.read_events(move.events)]
    return history, [draw for move in log for draw in decode(move.draws, list[Draw])]


def upload_limit(tap: Tap) -> int:
    """The most bytes that a file in the reply can have."""
    return min(tap.interaction.filesize_limit, LARGEST_MESSAGE)


def fitted(files: Sequence[File], limit: int) -> Iterator[Sequence[File]]:
    """The files of each message: together if they fit, or else apart, zipped, or in pieces."""
    sizes = [len(file.data) for file in files]
    if max(sizes) <= limit and sum(sizes) <= LARGEST_MESSAGE:
        yield files
    elif len(files) > 1:
        for file in files:
            yield from fitted([file], limit)
    elif len((archive := zipped(f"{files[0].name}.zip", files)).data) <= limit:
        yield [archive]
    else:
        for number, start in enumerate(range(0, len(archive.data), limit), 1):
            yield [File(f"{archive.name}.{number:03}", archive.data[start : start + limit])]


def in_messages(screen: Screen, messages: Sequence[Sequence[File]]) -> list[Screen]:
    """The screen with the first message's files, and then a screen for each of the others."""
    first, *others = messages
    text = screen.text
    if any(files[0].name.endswith(".001") for files in messages):
        joining = tr(
            "A file was too large for Discord, so it comes in numbered pieces. Save them all in "
            "one folder, and open the .001 with an archive program such as 7-Zip."
        )
        text = lines(text, joining)
    return [
        replace(screen, text=text, files=first),
        *(Screen(tr("Part {number}.", number=n), files=files) for n, files in enumerate(others, 2)),
    ]


def zipped(name: str, files: Sequence[File]) -> File:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.name, file.data)
    return File(name, packed.getvalue())
