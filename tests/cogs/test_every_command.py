"""Each command succeeds with each option given, and left out. The cases are in tests/commands."""

import re

import pytest

from cogs.kit.text import plain
from engine.refusal import Refusal
from ops.playground.stage import boxes, text_of
from tests.commands import TARGET, Case, Table, cases, commands, options_of, resolved
from tests.support.databases import every_row

USES = [(case, mix) for case in cases() if case.command in commands() for mix in case.mixes()]


def uncovered(uses):
    for name, command in commands().items():
        mixes = [mix for case, mix in uses if case.command == name]
        if not mixes:
            yield name
        for option, is_required in options_of(command).items() if mixes else ():
            if not any(option in mix for mix in mixes):
                yield f"{name} with {option}"
            if not is_required and all(option in mix for mix in mixes):
                yield f"{name} without {option}"


def screens(stage):
    stored = (m for place in stage.env.every_channel() for m in stage.env.messages_in(place.id))
    return {m.id: "\n".join([text_of(m), *(f["filename"] for f in m.attachments)]) for m in stored}


@pytest.fixture
def play(stage, database_url, monkeypatch):
    worded, word = [], Refusal.__str__

    def note_wording(refusal):
        worded.append(word(refusal))
        return worded[-1]

    monkeypatch.setattr(Refusal, "__str__", note_wording)

    async def play(case, mix):
        table = Table(*(stage.person(n.title(), admin=n == "gil") for n in Table._fields))
        person, options = getattr(table, case.by), await case.prepare(table, mix)
        old, is_saved = screens(stage), True
        worded.clear()
        if TARGET in options_of(commands()[case.command]):
            await person.use_app(case.command, options[TARGET])
        else:
            await person.run(case.command, **options)
        if person.form:
            rows = await every_row(database_url)
            empty = [box["custom_id"] for box in boxes(person.form) if not box.get("value")]
            typed = {key: await resolved(case.form[key], table) for key in case.form.keys() & empty}
            await person.fill(**typed | case.changes)
            is_saved = rows != await every_row(database_url)
        new = plain("\n".join(text for id, text in screens(stage).items() if text != old.get(id)))
        refusals = [reason for reason in worded if plain(reason) in new]
        assert not refusals, f"it was refused: {refusals}"
        assert is_saved, f"the form saved nothing: {new}"
        assert re.search(case.shows, new), f"it shows something else: {new}"
        for name in options.keys() & case.echoes:
            assert str(options[name]) in new, f"{name} was dropped"

    return play


@pytest.mark.parametrize(
    ("case", "mix"), USES, ids=[f"{case.command}({', '.join(mix)})" for case, mix in USES]
)
async def test_it_succeeds(play, case, mix):
    await play(case, mix)


def test_each_command_and_option_has_a_case():
    assert not list(uncovered(USES)), "add these to a file in tests/commands"
    assert {case.command for case in cases()} <= commands().keys()


def test_what_has_no_case_is_named():
    uses = [(case, mix) for case, mix in USES if case.command not in ("roll", "Tag Vote")]
    missing = set(uncovered([*uses, (Case("roll", ""), ("dice", "comment"))]))
    assert missing >= {"Tag Vote", "roll with private", "roll without comment"}


@pytest.mark.parametrize(
    ("case", "complaint"),
    [
        (Case("table roll", "", {"name": "Nothing"}), "it was refused"),
        (Case("table write", "", form={"name": " ", "entries": "Rope"}), "it was refused"),
        (Case("roll", "Tarot", {"dice": "d6"}), "it shows something else"),
    ],
)
async def test_a_polite_refusal_or_another_answer_is_no_pass(play, case, complaint):
    with pytest.raises(AssertionError, match=complaint):
        await play(case, tuple(case.options))
