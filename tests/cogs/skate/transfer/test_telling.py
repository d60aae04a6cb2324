"""What a player hears of at once, and what a thread's title stops saying."""

import pytest

from engine.skate.model.pack import built_in
from ops.playground.skate import draw
from ops.playground.stage import labels
from tests.cogs.skate.transfer.test_echo import newest_duel


async def test_a_chosen_volunteer_hears_at_once_and_only_once(stage, ann, bob):
    board = (await ann.run("skate start")).response
    await bob.press("Offer to play", board)
    await ann.press("Play with them", board)
    (notice,) = bob.sees(bob.dm)
    assert "said yes" in notice.content and labels(notice).count("See the invitation") == 1
    await stage.wait(200)
    assert len(list(bob.sees(bob.dm))) == 1


async def test_only_a_player_whose_prompt_was_replaced_is_told(stage, ann, bob, board):
    for player in (ann, bob):
        await draw(player, "Progress")
    for _ in range(40):  # until a tag is on his prompt alone
        mine, theirs = (
            {*built_in().prompt(one.home, one.lucidity.prompts[0]).tags}
            for one in (await newest_duel(ann)).alters
        )
        if theirs - mine:
            break
        await bob.press("Swap prompt")
    tag = min(theirs - mine)
    await ann.run("skate limits")
    await ann.fill(topics=[tag])
    notice, turn, *_ = bob.sees(bob.dm)
    assert all("replaced your prompt" in one.content for one in (notice, turn))
    assert not any("replaced" in one.content for one in ann.sees())


async def test_a_practice_invitation_names_no_button_that_it_lacks(ann):
    await ann.run("skate practice")
    assert "Make your Alter first" in (await ann.run("skate limits")).response.content


@pytest.mark.parametrize(
    ("title", "is_renamed"),
    [("Dream Skate: Ash and Wren", True), ("Dream Skate : Ash et Wren", True), ("Our duel", False)],
)
async def test_erasing_renames_a_thread_that_names_the_alters(
    stage, ann, bob, board, title, is_renamed
):
    for player in (ann, bob):
        await player.press("More…", board)
        await player.press("Play in the open")
    duel = await newest_duel(ann)
    thread = await stage.bot.fetch_channel(duel.thread)
    nameless = thread.name
    await thread.edit(name=title, archived=True)
    await ann.run("mydata")
    await ann.press("Delete…")
    await ann.press("Delete everything")
    await stage.wait(5)
    name = (await stage.bot.fetch_channel(duel.thread)).name
    assert name.split("·")[0] == (nameless.split("·")[0] if is_renamed else title)
