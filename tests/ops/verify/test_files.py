"""`dreamtable verify` reads a file however it was saved, or says why it cannot."""

import json

import pytest

from engine.chance import fingerprint
from ops import cli
from ops.verify import report
from tests.ops.verify.games import CAMPAIGN, DUEL, refusal
from tests.support.chaser import ANN
from tests.support.exports import campaign, changed, duel, file_of


def test_an_unfinished_game_has_nothing_to_verify():
    for game in (duel(turns=2), campaign(ended=False)):
        assert "no seed" in refusal(file_of(game, ANN))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"```json\n{text}```\n".encode(),
        lambda text: b"\r\n" + text.replace("\n", "\r\n").encode(),
        lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    for data in (DUEL, CAMPAIGN):
        assert report(saved(data.decode())) == report(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<!doctype html>", "ends in .json"),
        (b'{"name": "a pack"}', "isn't a Dreamtable export"),
        (b"PK\x03\x04", "Unpack it"),
        (b'{"a":' * 100_000, "isn't a Dreamtable export"),
        (DUEL[:-200], "cut short"),
        (b"// my duel\n" + DUEL, "line 1"),
        (DUEL.replace(b'"game": ', b'"game" '), "line 4"),
        (changed(DUEL, ("version",), 2), "newer release"),
        (changed(DUEL, ("game",), "chess\x1b[2J"), "doesn't know"),
        (changed(DUEL, ("history", 1, "event", "type"), "X\x1b[2J"), "$.history[1].event.type"),
    ],
    ids=range(11),
)
def test_another_file_is_refused_with_the_cause(data, cause):
    assert cause in refusal(data) and refusal(data).isprintable()


TOO_LARGE = {
    "lists for a format": (b'{"format":[' + b"[]," * 99 + b"[]]}", "isn't a Dreamtable export"),
    "events": (changed(CAMPAIGN, ("history",), [{"at": 0, "event": 0}] * 100_001), "far more"),
    "a shuffle": (changed(DUEL, ("dice", "draws", 0, "order"), [0] * 101), "so large a draw"),
    "a mix": (changed(DUEL, ("dice", "mix"), "1" * 101), "so large a draw"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_what_no_game_has_is_refused(name):
    data, cause = TOO_LARGE[name]
    assert cause in refusal(data)


def test_the_exit_code_is_0_only_when_verified(tmp_path, capsys):
    file = tmp_path / "duel.json"
    assert cli.main(["verify", str(file)]) == 1
    file.write_bytes(changed(DUEL, ("dice", "mix"), "1"))
    assert cli.main(["verify", str(file)]) == 1
    assert not capsys.readouterr().out
    file.write_bytes(DUEL)
    assert cli.main(["verify", str(file)]) == 0
    assert (seed_hash := json.loads(DUEL)["dice"]["hash"]) in capsys.readouterr().out
    assert cli.main(["verify", str(file), "--fingerprint", fingerprint(seed_hash, "0")]) == 0
    assert cli.main(["verify", str(file), "--fingerprint", fingerprint(seed_hash, "1")]) == 1
