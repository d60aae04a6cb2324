from dataclasses import replace

import pytest

from engine.chaser.campaign.epilogues import WriteEpilogue
from engine.chaser.model.events import EpilogueWritten
from engine.chaser.rules import MOVES
from tests.support.chaser_play import private
from tests.support.places import files_of

CORRECT = "Write or correct my epilogue"


@pytest.fixture
async def written(party):
    """The message with Ann's epilogue, which has a slip in it."""
    await party.gm.run("chaser milestone")
    await party.gm.press("The Dream is achieved")
    await party.gm.press("Yes, it is achieved")
    await party.ann.press("Write an epilogue")
    await party.ann.fill(epilogue="She keeps the lihgt.")
    return party.ann.find(CORRECT)


def epilogues(stage):
    return [one.content.split("> ")[-1] for one in stage.messages() if "'s epilogue" in one.content]


async def test_a_correction_opens_with_the_text_and_edits_its_message(stage, party, written):
    await party.ann.press(CORRECT, written)
    assert "She keeps the lihgt." in str(party.ann.form)
    await party.ann.fill(epilogue="She keeps the light.")
    assert epilogues(stage) == ["She keeps the light."]
    await party.gm.run("undo")
    await party.gm.press("Take it back")
    assert epilogues(stage) == ["She keeps the lihgt."]


async def test_anyone_else_who_presses_writes_their_own(stage, party, written):
    for person, text in ((party.bo, "He sails."), (party.gm, "The fleet came home.")):
        await person.press(CORRECT, written)
        assert "lihgt" not in str(person.form)
        await person.fill(epilogue=text)
    assert epilogues(stage) == ["She keeps the lihgt.", "He sails.", "The fleet came home."]
    assert "no seat" in private(await stage.person("dee").press(CORRECT, written))


async def test_after_the_end_one_can_be_corrected_but_not_begun(stage, party, written):
    await party.gm.run("chaser end")
    await party.gm.press("Yes, end it for good")
    await party.ann.press(CORRECT, written)
    await party.ann.fill(epilogue="She keeps the light.")
    assert epilogues(stage) == ["She keeps the light."]
    assert "has ended" in private(await party.bo.press(CORRECT, written))


def as_in_1_1_0(update, move):
    text = update.ctx.words(move.text, "An epilogue")
    update.announce(EpilogueWritten(update.ctx.actor, update.seat().stored_name, text))


async def test_one_that_release_1_1_0_wrote_can_be_corrected(stage, party, written, monkeypatch):
    old_rule = replace(MOVES.rule_for(WriteEpilogue("")), apply=as_in_1_1_0)
    await party.bo.press(CORRECT, written)
    with monkeypatch.context() as patch:
        patch.setattr(type(MOVES), "rule_for", lambda moves, move: old_rule)
        await party.bo.fill(epilogue="He sials.")
    await party.gm.run("chaser end")
    await party.gm.press("Yes, end it for good")
    await party.bo.press(CORRECT, written)
    assert "He sials." in str(party.bo.form)
    await party.bo.fill(epilogue="He sails.")
    assert epilogues(stage) == ["She keeps the lihgt.", "He sails."]
    story = (await files_of(await party.bo.run("chaser export")))["md"].decode()
    assert story.count("He sails") == 1 and "sials" not in story
