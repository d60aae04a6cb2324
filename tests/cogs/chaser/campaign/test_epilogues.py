import pytest

from tests.support.chaser_play import private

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
