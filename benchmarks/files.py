"""How soon a worker answers the costliest files that we know of, and at what cost (Linux only)."""

import argparse
import asyncio
import io
import json
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from PIL import Image

from benchmarks.speed import stock
from benchmarks.speed.rig import Rig, running
from benchmarks.wire import Does, Interaction, Person, until
from benchmarks.wire.people import Upload
from benchmarks.wire.players import Campaign
from cogs.chaser.characters import portraits
from cogs.kit.workers import Caps, Job, TooCostly
from engine.chaser.transfer.importing import Import
from engine.export import LARGEST
from engine.refusal import Refusal
from engine.skate.model.pack import built_in_toml
from engine.skate.packs.pack_file import MOST_SECONDS, read_pack
from ops.verify import report

_GAMES = Path(__file__).parents[1] / "tests/fixtures/1.0.0"
# Each with its caps for a file of a given size.
_READERS: dict[str, tuple[Callable[[bytes], object], Callable[[int], Caps]]] = {
    "pack": (read_pack, lambda _: Caps(MOST_SECONDS)),
    "portrait": (portraits.small_copy, lambda _: portraits.CAPS),
    "import": (Import, Caps.for_export),
    "verify": (report, Caps.for_export),
}
_HEADER = b"Section,Card,Text,Tags\n"
_ACCENTS = "\u0301".encode() * 30_000 + "\u0316".encode() * 30_000  # in the wrong order


def _filled(start: bytes, piece: bytes, end: bytes = b"", size: int = 1_000_000) -> bytes:
    return start + piece * ((size - len(start + end)) // len(piece)) + end


def _spliced(game: bytes, after: bytes, piece: bytes, size: int = LARGEST) -> bytes:
    start, _, end = game.partition(after)
    return _filled(start + after, piece, end, size)


def _picture(kind: str, mode: str, size: tuple[int, int], **options: object) -> bytes:
    Image.new(mode, size).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def _repeated_scan() -> bytes:
    """A small progressive JPEG that makes a decoder go over every pixel thousands of times."""
    jpeg = _picture("JPEG", "L", (4000, 4000), progressive=True)[:-2]
    return jpeg + jpeg[jpeg.rindex(b"\xff\xda") :] * 5000 + b"\xff\xd9"


def _files() -> Iterator[tuple[str, str, bytes]]:
    """The readers to try, a name and the file."""
    for kind in ("PNG", "WEBP", "AVIF"):
        yield "portrait", f"(4096 × 4096 {kind})", _picture(kind, "RGBA", (4096, 4096))
    yield "portrait", "a repeated scan", _repeated_scan()
    yield "portrait", "1 × 16,000,000 pixels", _picture("PNG", "1", (1, 16_000_000))

    yield "pack", "(the built-in pack)", built_in_toml()
    yield "pack", "long dotted key", _filled(b"name = {", b"a.", b"a=1}", 160_000)
    yield "pack", "long dotted key, outermost", _filled(b"x=1\n", b"a.", b"a=1", 160_000)
    yield "pack", "dotted key with no end", _filled(b"name = {", b"a.", b"", 19_000)
    yield "pack", "many tables", b"".join(b"[t%d]\n" % n for n in range(100_000))
    yield "pack", "deep brackets", _filled(b"name = ", b"[", size=19_000)
    yield "pack", "long number", _filled(b"name = 0x", b"f")
    yield "pack", "blank lines", _filled(b"name = 1", b"\n")
    yield "pack", "escapes, unclosed", _filled(b'name = "', b"\\t")
    yield "pack", "one long text", _filled(b'name = "', b"a", b'"\n=')
    yield "pack", "blank rows", _filled(_HEADER, b"\n")
    yield "pack", "empty prompts", _filled(_HEADER, b"Dream,AH,,\n")
    yield "pack", "one wide row", _filled(_HEADER, b",", b"x")
    yield "pack", "many columns", _filled(b"Card,Text", b",x", b"\n", 19_000)
    yield "pack", "stacked accents", _HEADER + b"Dream,AH,a" + _ACCENTS
    yield "pack", "no encoding", _filled(b"", bytes(range(128, 256)))

    both = "import verify"
    campaign = (_GAMES / "campaign-over.json").read_bytes()
    history = b'"history": ['
    paused = b'{"at":0,"event":{"type":"Paused"}},'
    yield both, "empty lists", _filled(b'{"format":[', b"[],", b'"dreamtable"]}', LARGEST)
    yield both, "deep brackets", _filled(b'{"format":', b"[", b'"dreamtable"', LARGEST)
    yield both, "carriage returns", _filled(b"{", b"\r", "😀".encode(), LARGEST)
    yield both, "code fences", _filled(b"{", b"\n```!", b"", LARGEST)
    yield both, "a code page", _filled(b"{", b"\x80", b"", LARGEST)
    yield both, "one long text", _spliced(campaign, b'"words":"', "a😀".encode() + b"a" * 999)
    yield (
        both,
        "(lists in an unknown field)",
        _spliced(campaign, b'"name":{', b'"x":[[],[]],', 1_100_000),
    )
    yield both, "empty events", _spliced(campaign, history, b"{},", 1_900_000)
    yield both, "tiny events", _spliced(campaign, history, paused)
    yield "verify", "a huge roll", _spliced(campaign, b'"faces":[', b"1,", 700_000)
    duel = (_GAMES / "duel-over.json").read_bytes()
    tie = b'{"at":0,"event":{"type":"Tied","step":1}},'
    yield "verify", "a duel of ties", _spliced(duel, history, tie, 4_000_000)

    # These look real until their last event, so refusing one costs as much as reading a good one.
    story = b"".join(re.findall(rb'(?m)^\{"at".*(?:CheckSettled|Challenge).*,\n', campaign))
    faulty = campaign.replace(b'"achieved":false', b'"achieved":0')
    for size in (2_000_000, LARGEST):
        yield (
            both,
            f"{size // 10**6} MB of play, last event faulty",
            _spliced(faulty, history, story, size),
        )
    # One emoji makes Python store the whole text at four bytes a character.
    with_emoji = campaign.replace(b'"words":"', '"words":"😀'.encode(), 1)
    yield "import", "(20 MB of play)", _spliced(with_emoji, history, story)


def _kilobytes(pid: int, field: str) -> int:
    """Zero once the process has ended."""
    with suppress(OSError, IndexError):
        return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])
    return 0


async def _answer(reader: str, data: bytes) -> str:
    read, caps = _READERS[reader]
    try:
        with Job(1, caps(len(data))) as job:
            await job.run(read, data)
    except Refusal as refusal:
        return str(refusal)
    return "(read)"


async def _fresh_worker(reader: str) -> int:
    """The id of a process that has loaded the reader, and holds nothing of an earlier file."""
    with suppress(TooCostly):
        await Job(1).run(os._exit, 1)
    await _answer(reader, b"")
    return await Job(1).run(os.getpid)


async def _measure(reader: str, data: bytes) -> tuple[float, float, str]:
    """Seconds until the answer, MiB added to the worker's peak (with the file), and the answer."""
    worker = await _fresh_worker(reader)
    before = peak = _kilobytes(worker, "VmHWM")
    start, answer = time.perf_counter(), asyncio.create_task(_answer(reader, data))
    while not answer.done():
        await asyncio.wait([answer], timeout=0.02)
        peak = max(peak, _kilobytes(worker, "VmHWM"))
    return time.perf_counter() - start, (peak - before) / 1024, answer.result()


async def _served(rig: Rig, asked: list[Interaction], done: str) -> tuple[float, float]:
    """Seconds until one answer has those words, and MiB added to the bot's and workers' peak."""
    start, before = time.perf_counter(), rig.rss
    peak = before

    def is_done() -> bool:
        nonlocal peak
        peak = max(peak, rig.rss)
        return any(one.said and done in one.text for one in asked)

    await until(is_done, 180)
    return time.perf_counter() - start, peak - before


async def _crowd(folder: Path) -> dict[str, tuple[float, float]]:
    """The real bot, against the stand-in for Discord, while people ask for much at once."""
    file = folder / "long.db"
    async with running(f"sqlite:///{file}") as rig:
        await (table := Campaign(rig.guilds[0])).play()
        await asyncio.to_thread(stock.lengthen, file, 10_000)
        gm, ann, *_ = table.people

        def load(pack: bytes) -> Interaction:
            admin = Person(rig.discord, "Ad", admin=True)
            return admin.run(table.channel, "pack load", file=Upload("pack.toml", pack))

        await _served(rig, [load(built_in_toml())], "Loaded")  # which starts a worker
        found = {"a pack, alone": await _served(rig, [load(built_in_toml())], "Loaded")}
        costly = [load(_filled(b"name = {", b"a.", b"a=1}")) for _ in range(2)]
        await asyncio.sleep(0.2)
        found["a pack, behind two costly ones"] = await _served(
            rig, [load(built_in_toml())], "Loaded"
        )
        for one in costly:
            await _served(rig, [one], "more time or memory")

        home = (await ann.run(table.channel, "mydata")).original
        assert home is not None
        for name, presses in (("first", 1), ("again", 1), ("ten presses", 10)):
            asked = [ann.press(home, Does("mydata.export")) for _ in range(presses)]
            found[f"Download, {name}"] = await _served(rig, asked, "everything")
            await asyncio.sleep(1)  # until the upload has ended
            refused = sum("still working" in one.text for one in asked)
            if refused != presses - 1:
                raise RuntimeError(f"{refused} of {presses} presses were refused")
        asked = [gm.run(table.channel, "chaser export")]
        found["an export"] = await _served(rig, asked, "chronicle")
    return found


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks files", description=__doc__)
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="files with this in their name, or `crowd`"
    )
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)

    def show(reader: str, name: str, seconds: float, mib: float, said: str = "") -> None:
        row = {"reader": reader, "file": name, "seconds": seconds, "mib": mib, "said": said}
        line = f"{reader:9}{name:36}{seconds:5.2f} s{mib:5.0f} MiB  {said[:70]}"
        print(json.dumps(row) if options.json else line)

    for readers, name, data in _files():
        for reader in readers.split() if options.only in name else ():
            show(reader, name, *asyncio.run(_measure(reader, data)))
    if options.only in ("", "crowd"):
        with tempfile.TemporaryDirectory() as folder:
            for name, figures in asyncio.run(_crowd(Path(folder))).items():
                show("crowd", name, *figures)
