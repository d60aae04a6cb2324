"""What the costliest files that we know of take to refuse, each in a new process (Linux only)."""

import argparse
import json
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from multiprocessing import get_context
from pathlib import Path

from engine.chaser.transfer.importing import Import
from engine.export import LARGEST
from engine.refusal import Refusal
from engine.skate.model.pack import built_in_toml
from engine.skate.packs.pack_file import read_pack
from ops import config
from ops.verify import report

_GAMES = Path(__file__).parents[1] / "tests/fixtures/1.0.0"
_READERS: dict[str, Callable[[Path], object]] = {
    "pack": lambda path: read_pack(path.read_bytes()),
    "config": config.load,
    "import": lambda path: Import(path.read_bytes()),
    "verify": lambda path: report(path.read_bytes()),
}
_HEADER = b"Section,Card,Text,Tags\n"
_ACCENTS = "\u0301".encode() * 30_000 + "\u0316".encode() * 30_000  # in the wrong order


def _filled(start: bytes, piece: bytes, end: bytes = b"", size: int = 1_000_000) -> bytes:
    return start + piece * ((size - len(start + end)) // len(piece)) + end


def _spliced(game: bytes, after: bytes, piece: bytes, size: int = LARGEST) -> bytes:
    start, _, end = game.partition(after)
    return _filled(start + after, piece, end, size)


def _files() -> Iterator[tuple[str, str, bytes]]:
    """The readers to try, a name and the file."""
    toml = "pack config"
    yield "pack", "(the built-in pack)", built_in_toml()
    yield toml, "long dotted key", _filled(b"name = {", b"a.", b"a=1}", 160_000)
    yield toml, "dotted key with no end", _filled(b"name = {", b"a.", b"", 19_000)
    yield toml, "many tables", b"".join(b"[t%d]\n" % n for n in range(100_000))
    yield toml, "deep brackets", _filled(b"name = ", b"[", size=19_000)
    yield toml, "long number", _filled(b"name = 0x", b"f")
    yield toml, "blank lines", _filled(b"name = 1", b"\n")
    yield toml, "escapes, unclosed", _filled(b'name = "', b"\\t")
    yield toml, "one long text", _filled(b'name = "', b"a", b'"\n=')
    keys = b"".join(b"%d" % n + b".a" * 99 + b"=1\n" for n in range(98))
    yield toml, "deepest keys allowed", keys + "\xa0=".encode()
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
    yield both, "empty lists", _filled(b'{"format":[', b"[],", b"[]]}", LARGEST)
    yield both, "deep brackets", _filled(b'{"format":', b"[", b"", LARGEST)
    yield both, "carriage returns", _filled(b"{", b"\r", "😀".encode(), LARGEST)
    yield both, "code fences", _filled(b"{", b"\n```!", b"", LARGEST)
    yield both, "a code page", _filled(b"{", b"\x80", b"", LARGEST)
    yield both, "one long text", _spliced(campaign, b'"words":"', "a😀".encode() + b"a" * 999)
    yield both, "lists in a text", _spliced(campaign, b'"name":{', b'"x":[[],[]],', 1_100_000)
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
    yield both, "most events, last faulty", _spliced(faulty, history, paused, 3_490_000)
    texts = b'{"at":0,"event":{"type":"SceneBegan","number":1,"zones_ended":[%s]}},'
    texts %= b",".join(['{"by":1,"words":"a\u200db"}'.encode()] * 1000)
    yield both, "most texts, last event faulty", _spliced(faulty, history, texts, 7_400_000)
    mixed = _spliced(_spliced(faulty, history, texts, 4_200_000), history, story, 17_000_000)
    yield both, "texts and play, last event faulty", mixed
    untidy = re.sub(rb'("CampaignEnded".*"words":")', rb"\1 ", campaign)
    yield "import", "20 MB of play, last text untidy", _spliced(untidy, history, story)
    fell = b'{"at":0,"event":{"type":"ChallengeBegan","challenge":{"id":1,"ratings":{},"name":%s}},'
    fell %= b'{"by":1,"words":""},"out":[%s1]}' % (b"1," * 1000)
    yield both, "most numbers, last event faulty", _spliced(faulty, history, fell, 4_900_000)


def _peak() -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def _measure(reader: str, path: Path) -> tuple[float, float, str]:
    """Seconds of CPU, MiB added to the peak (with the file itself), and the answer."""
    before, start, said = _peak(), time.process_time(), "(read)"
    try:
        _READERS[reader](path)
    except Refusal as refusal:
        said = str(refusal).replace(str(path), "FILE")
    return time.process_time() - start, (_peak() - before) / 1024, said


def _write(folder: Path) -> list[tuple[str, str, Path]]:
    cases = []
    for n, (readers, name, data) in enumerate(_files()):
        (path := folder / str(n)).write_bytes(data)
        cases += [(reader, name, path) for reader in readers.split()]
    return cases


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks files", description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="files with this in their name")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder, get_context("fork").Pool(1, None, (), 1) as pool:
        for reader, name, path in pool.apply(_write, (Path(folder),)):
            if options.only not in name:
                continue
            seconds, mib, said = pool.apply(_measure, (reader, path))
            row = {"reader": reader, "file": name, "seconds": seconds, "mib": mib, "said": said}
            line = f"{reader:7}{name:36}{seconds:5.2f} s{mib:5.0f} MiB  {said[:70]}"
            print(json.dumps(row) if options.json else line)
