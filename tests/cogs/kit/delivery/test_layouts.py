import pytest

from cogs.kit import Beside, Button, Divider, File, Picture, Screen
from cogs.kit.ui.layout import walk
from cogs.kit.ui.payloads import payload_of
from tests.support.limits import check_message


@pytest.fixture
def settings(look):
    return {"extensions": ("tests.pig.cog",)}


async def start(stage):
    ann = stage.person("Ann")
    await ann.run("pig", opponent=stage.person("Bo"))
    return ann, (await ann.fill(stakes="honour")).response


@pytest.mark.parametrize("edited_by", ["reply", "sender"])
async def test_a_message_becomes_a_layout_and_then_takes_any_screen(stage, dice, look, edited_by):
    ann, board = await start(stage)
    assert not board.flags.components_v2
    dice.load(2, 2)
    for blocks in (["A new look"], ()):
        look["blocks"] = blocks
        await (ann.press("Roll") if edited_by == "reply" else stage.wait(61))
        assert board.flags.components_v2 and "honour" in board.content
        assert ("A new look" in board.content) == bool(blocks)
    assert len(stage.messages()) == 1


async def test_a_layout_that_pings_is_classic_until_its_first_edit(stage, dice, look):
    look |= {"blocks": ["A new look"], "ping": [1]}
    ann, board = await start(stage)
    assert not board.flags.components_v2 and "A new look" in board.content
    await ann.press("Roll")
    assert board.flags.components_v2


async def test_every_block_and_upload_is_shown_in_order():
    blocks = ["one", None, "two", Divider(), Beside("three", Button("A", "a")), Button("B", "b")]
    picture = Picture("a die", lambda: b"png", object())
    screen = Screen("", [Button("C", "c")], picture, [File("x.txt", b"")], blocks=blocks)
    payload = await payload_of(screen, pictures=True, layout=True)
    assert [node["type"] for node in walk(payload.rows)] == [
        17,
        10,
        14,
        9,
        10,
        2,
        1,
        2,
        13,
        12,
        1,
        2,
    ]
    classic = await payload_of(screen, pictures=True)
    assert classic.text == "one\ntwo\nthree"
    assert [node["label"] for node in classic.rows[0]["components"]] == ["A", "B", "C"]


@pytest.mark.parametrize("words", [1, 400])
async def test_a_layout_past_discords_limits_loses_nothing(words):
    blocks = [Beside(f"{n} " + "word " * words, Button("Go", str(n))) for n in range(20)]
    payload = await payload_of(Screen(blocks=blocks), pictures=False, layout=True)
    check_message(payload.new())
    assert sum("custom_id" in node for node in walk(payload.rows)) == 20
    assert "19 word" in str(payload.rows) + str(payload.files)


@pytest.mark.parametrize(("rolls", "moves"), [(7, False), (8, True)])
async def test_a_post_that_follows_comes_back_down_at_its_next_change(stage, look, rolls, moves):
    look["follows"] = True
    ann, _ = await start(stage)
    for _ in range(rolls):
        await ann.run("roll", dice="d6")
    await stage.wait(61)
    boards = [n for n, message in enumerate(stage.messages()) if "honour" in message.content]
    assert boards == [rolls if moves else 0]
