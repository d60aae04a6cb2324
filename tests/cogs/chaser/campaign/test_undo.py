from ops.playground.stage import boxes
from tests.support.chaser_play import private, storm


async def test_it_names_the_move_and_what_goes_with_it_before_it_acts(stage, party):
    tracker = await storm(party.gm)
    asked = private(await party.gm.run("undo"))
    assert "Take back a new Challenge, by gm?" in asked and "Off the table: **Storm**" in asked
    assert "Storm" in tracker.content and "can't be" not in asked
    await party.gm.press("Take it back")
    assert "took this back" in tracker.content


async def test_it_warns_that_the_latest_move_is_not_the_one_it_would_take(party):
    await storm(party.gm)
    await party.gm.run("challenge prepare", name="Wolf", mind=2)
    assert "a prepared Challenge, can't be taken back" in private(await party.gm.run("undo"))


async def test_a_tracker_that_comes_back_is_pinned_again(stage, party):
    await storm(party.gm)
    await party.gm.run("challenge end")
    await party.gm.run("undo")
    await party.gm.press("Take it back")
    pins = [call for call in stage.env.http_requests if "/pins/" in call.path]
    assert [call.method for call in pins].count("PUT") == 2
    assert pins[-1].path.endswith(str(party.ann.find("Act").id))


async def test_the_receipt_for_a_whole_table_of_characters_is_two_lines(stage):
    gm, ann, bo = map(stage.person, ("gm", "ann", "bo"))
    board = (await gm.run("chaser start")).response
    for player in (ann, bo):
        await player.press("Join")
    await gm.press("Quick start", board)
    await gm.press("Begin play")
    await gm.run("undo")
    await gm.press("Take it back")
    assert stage.messages()[-1].content.split("\n")[1:] == [
        "- Back as before: **Juniper** and **Osric**"
    ]


async def test_it_names_the_milestone(party):
    await party.ann.run("chaser map")
    await party.ann.press("Edit")
    await party.ann.press("Write my Milestones")
    await party.ann.fill(**{boxes(party.ann.form)[0]["custom_id"]: "Find the lens"})
    assert "The Milestone: **Find the lens**" in private(await party.gm.run("undo"))
    await party.gm.run("chaser milestone")
    await party.gm.choose("Which is accomplished?", "1. Find")
    await party.gm.press("Accomplished")
    asked = private(await party.gm.run("undo"))
    assert "Take back a Milestone" in asked and "The Milestone: **Find the lens**" in asked


async def test_a_tag_vote_is_its_proposers_move(stage, party):
    vote = (await party.bo.run("tagvote", player=party.ann, tag="Brave")).response
    await party.cy.react(vote, "✅")
    asked = private(await party.gm.run("undo"))
    assert "Take back a Tag Vote, by bo?" in asked and "Brave" in asked


async def test_a_scene_that_is_taken_back_keeps_its_words_for_the_gm(stage, party):
    gm = party.gm
    await gm.run("chaser scene", title="The wreck")
    await gm.press("Describe (GM)")
    await gm.fill(text="Tar and cold salt.")
    asked = private(await gm.run("undo"))
    assert "**The wreck**" in asked and "stays on your desk" in asked and "can't be" not in asked
    await gm.press("Take it back")
    assert not any("cold salt" in one.content for one in party.ann.sees())
    await stage.restart()
    await gm.run("chaser gm")
    await gm.choose("Open", "The scene that you took back")
    await gm.fill()
    assert "The wreck\n> Tar and cold salt." in next(party.ann.sees()).content
    assert "took back" not in str((await gm.run("chaser gm")).response.components)
