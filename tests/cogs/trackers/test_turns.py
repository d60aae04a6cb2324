import pytest

from ops.playground.stage import labels
from tests.cogs.test_mydata import delete
from tests.cogs.test_phone_screens import fits
from tests.support.chaser_play import private
from tests.support.databases import found_in


@pytest.fixture
def people(stage):
    return [stage.person(name) for name in ("Gil", "Ann", "Bo", "Eve")]


@pytest.fixture
async def board(people, dice):
    """Gil keeps it: Juniper 18, two goblins at 15 and 4, Bo 12, and the Ogre 9."""
    gil, ann, bo, _ = people
    board = (await gil.run("track turns")).response
    await ann.run("saved add", name="Quick", dice="d20+3")
    dice.load(15)
    await ann.press("Join", board)
    await ann.fill(score="Quick", name="Juniper")
    await bo.press("Join", board)
    await bo.fill(score="12")
    await gil.press("More…", board)
    await gil.press("Add others")
    dice.load(15, 4)
    await gil.fill(names="2 goblins\n\nOgre: 9")
    return board


def dms(stage, person):
    return [message.content for message in stage.messages(person.dm)]


async def test_numbers_rolls_and_saved_rolls_make_one_sorted_message(stage, board):
    assert stage.messages()[0].id == board.id and len(stage.messages()) == 1
    assert board.content.split("\n")[1:6] == [
        "`18` Juniper (Ann) 🎲",
        "`15` goblins 1 🎲",
        "`12` Bo",
        "`9` Ogre",
        "`4` goblins 2 🎲",
    ]
    assert fits(board)


async def test_whoever_is_up_is_mentioned_then_reminded_and_sees_it_in_games(stage, people, board):
    gil, ann, _, _ = people
    call = (await gil.press("Start", board)).response
    assert call.content == f"<@{ann.id}> Round 1: Juniper is up."
    assert "Round 1: Juniper is up" in board.content
    assert "1 game is waiting" in private(await ann.run("games"))
    await stage.wait(200)
    assert not dms(stage, ann)
    await stage.wait(1200)
    (reminder,) = dms(stage, ann)
    assert reminder.startswith("⏰ Round 1: Juniper is up.")
    await ann.press("End the turn", stage.messages(ann.dm)[0])
    assert stage.messages()[-1].content == f"<@{gil.id}> Round 1: goblins 1 is up."


async def test_a_second_press_after_a_restart_passes_no_turn(stage, people, board):
    gil, ann, _, _ = people
    call = (await gil.press("Start", board)).response
    await stage.restart()
    await ann.press("End the turn", call)
    assert "passed already" in private(await ann.press("End the turn", call))
    assert "goblins 1 is up" in board.content


async def test_the_keeper_reorders_skips_steps_back_and_ends(stage, people, board):
    gil = people[0]
    panel = (await gil.press("More…", board)).response
    await gil.choose("Move, skip", "Ogre", on=panel)
    for label in ("Earlier", "Earlier", "Earlier", "Done"):
        await gil.press(label, panel)
    await gil.choose("Move, skip", "Juniper", on=panel)
    assert fits(panel)
    await gil.press("Skip", panel)
    await gil.press("Start", board)
    await gil.press("Next turn", board)
    assert "Round 1: goblins 1 is up" in board.content
    await gil.press("Done", panel)
    await gil.press("Step back", panel)
    assert "Round 1: Ogre is up" in board.content
    await gil.press("End…", panel)
    await gil.press("End it", panel)
    assert "has ended" in board.content and not labels(board)
    assert "Ogre" not in (await gil.run("track turns")).response.content


async def test_a_stranger_can_only_join_and_can_be_kept_out(stage, people, board):
    gil, _, _, eve = people
    assert "Only whoever is up" in private(await eve.press("Start", board))
    assert "open to newcomers" in private(await eve.run("games"))
    assert labels((await eve.press("More…", board)).response) == ["Join"]
    await eve.press("Join")
    await eve.fill(name=f"@everyone <@{gil.id}>")
    assert rf"\@everyone \<\@{gil.id}>" in board.content
    await gil.press("More…", board)
    await gil.choose("Move, skip", "@everyone")
    await gil.press("Keep out")
    assert "can't join" in private(await eve.press("Join", board))
    await delete(eve)
    assert "can't join" in private(await eve.press("Join", board))


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        ("21 rats", "at most 25"),
        ("Rat: 1d6/0", "zero"),
        ("Rat: 3x d6", "several totals"),
        (": 4", "empty"),
    ],
)
async def test_a_bad_list_adds_nobody_and_is_handed_back(people, board, names, reason):
    gil, before = people[0], board.content
    await gil.press("Add others")
    said = private(await gil.fill(names=f"Cat\n{names}"))
    assert reason in said and "> Cat" in said and board.content == before


async def test_a_group_can_share_a_turn(people, board):
    await people[0].press("Add others")
    await people[0].fill(names="30 rats", score="", groups="One turn")
    assert "🎲\n30 rats\n" in board.content


async def test_the_command_brings_it_back_and_a_thread_has_its_own(stage, people, board):
    again = (await people[1].run("track turns")).response
    assert [m.id for m in stage.messages()] == [again.id] and "Juniper" in again.content
    thread = stage.env.create_thread(stage.channel, "cellar", people[0].id)
    await stage.env.settle()
    assert "Juniper" not in (await people[1].run("track turns", thread)).response.content


async def test_erasing_the_keeper_hands_the_order_on(stage, people, board, database_url):
    gil = people[0]
    await gil.run("mydata")
    await gil.press("Delete…")
    await gil.press("Delete everything")
    assert not await found_in(database_url, gil.id, "goblins")
    assert "Kept by Ann" in board.content


async def test_a_moderator_ends_it(stage, board):
    moderator = stage.person("Mo", admin=True)
    await moderator.run("server")
    for label in ("Games", "Open", "End it", "Yes, end it"):
        await moderator.press(label)
    assert "has ended" in board.content


async def test_a_banned_player_is_skipped_and_told_nothing(stage, people, board):
    gil, ann, _, _ = people
    await gil.press("Start", board)
    stage.env.ban(ann.member)
    await stage.wait(1300)
    assert "goblins 1 is up" in board.content and "(skipped)" in board.content
    assert not dms(stage, ann)
