import pytest

from tests.support.chaser_play import climb, pinged, private, storm


@pytest.fixture
async def dee(stage, party):
    dee = stage.person("dee")
    await party.gm.run("chaser table")
    await party.gm.press("Choose a co-GM…")
    await party.gm.fill(who=dee)
    await party.gm.press("Yes, share the desk")
    return dee


async def test_a_co_gm_shares_the_desk_until_they_step_down(stage, party, dee):
    await dee.press("GM's desk")
    await dee.press("Notes")
    await dee.fill(notes="The butler")
    assert "The butler" in private(await party.gm.run("chaser gm"))
    assert "co-GM: dee" in stage.messages()[0].content
    await dee.run("chaser table")
    await dee.press("Step down")
    assert "Only the GM" in private(await dee.run("chaser gm"))


async def test_both_are_pinged_for_a_roll_by_post_and_sent_a_private_one(stage, party, dee, dice):
    await dee.run("chaser settings")
    await dee.choose("Pace", "Pace: by post")
    await storm(dee)
    dice.load(1, 2)
    await climb(party.ann, track="body")
    assert set(pinged(stage)) == {party.gm.id, dee.id}
    await party.ann.run("roll", dice="d20", gm=True)
    for gm in (party.gm, dee):
        assert any("private roll" in message.content for message in gm.sees(gm.dm))
