import hashlib
from enum import StrEnum

import pytest
from msgspec import defstruct, field

from engine.codec import upgraded
from engine.game import Event, Move
from tests import manifest
from tests.manifest.stored import Stored, everything

# How each file's SHA-256 begins.
RELEASED = {"1.0.0": "bc1a6bf3b238a5d5", "1.1.0": "2e0094803201e1fe", "1.2.0": "c059ff0b5e19071a"}
RECORD = "Run `python -m tests.manifest`, and commit what it writes."


def test_no_released_line_has_gone():
    files = manifest.HERE.glob("[0-9]*.tsv")
    assert {f.stem: hashlib.sha256(f.read_bytes()).hexdigest()[:16] for f in files} == RELEASED


def test_every_line_is_still_read_and_nothing_lacks_one():
    stored, recent = everything(), manifest.lines_of(manifest.UNRELEASED)
    broken, shown = manifest.check([*manifest.released(), *recent], stored)
    lost = {line: why for line, why in broken.items() if line not in recent}
    assert not lost, manifest.explain(lost)
    assert not broken, RECORD
    assert not list(manifest.lines_for_new(stored, shown)), RECORD


Mood = StrEnum("Mood", "calm wild")
NAME, SIZE, MOOD = ("name", str), ("size", int, 3), ("mood", Mood, Mood.calm)


def scene(*fields, called="Scene", base=Event, upgrades=None, **more):
    kind = defstruct(called, fields, bases=(base,), frozen=True, **more)
    return {"it": Stored(kind, upgrade=lambda data, since: upgraded(data, since, upgrades or {}))}


def faults_of(before, after):
    broken, shown = manifest.check(manifest.lines_for_new(before, {"it": set()}), after)
    return list(broken.values()), list(manifest.lines_for_new(after, shown))


@pytest.mark.parametrize(
    "changed",
    [
        scene(NAME, SIZE, MOOD, called="Act"),
        scene(NAME, ("length", int, 3), MOOD),
        scene(NAME, MOOD),
        scene(NAME, ("size", int, 4), MOOD),
        scene(NAME, ("size", int), MOOD),
        scene(NAME, ("act", int), SIZE, MOOD),
        scene(("name", int), SIZE, MOOD),
        scene(NAME, SIZE, ("mood", Calm := StrEnum("Mood", "calm"), Calm.calm)),
    ],
    ids=["class", "field", "dropped", "default", "no default", "required", "type", "enum"],
)
def test_a_change_that_loses_something_is_caught(changed):
    assert faults_of(scene(NAME, SIZE, MOOD), changed)[0]


def test_a_move_whose_fields_swap_places_is_caught():
    first, second = ("step", int), ("place", int)
    assert faults_of(scene(first, second, base=Move), scene(second, first, base=Move))[0]


@pytest.mark.parametrize(
    "changed",
    [
        scene(NAME, SIZE, called="Act", tag="Scene"),
        scene(NAME, ("length", int, field(default=3, name="size"))),
        scene(("title", str), SIZE, upgrades={1: lambda old: {"title": old.pop("name"), **old}}),
    ],
)
def test_a_rename_that_keeps_the_stored_name_or_upgrades_it_passes(changed):
    assert faults_of(scene(NAME, SIZE), changed) == ([], [])


def test_a_new_field_breaks_nothing_and_needs_lines():
    broken, new = faults_of(scene(NAME, SIZE), scene(NAME, SIZE, MOOD))
    assert not broken and len(new) == 2


def test_a_button_may_be_retired_but_not_change_its_meaning():
    def button(*fields, **more):
        return {"move it": scene(*fields, base=Move, **more)["it"]}

    first, second = ("step", int), ("place", int)
    lines = list(manifest.lines_for_new(button(first, second), {"move it": set()}))
    assert not manifest.check(lines, {})[0]
    assert not manifest.check(lines, button(first, second, called="Act"))[0]
    assert manifest.check(lines, button(second, first))[0]
