import re

import pytest

from cogs.dice.rolling import REVEAL
from cogs.kit.text import plain, safe
from ops.playground import simulator
from ops.playground.stage import labels
from tests.support.play import close_dms


@pytest.fixture
def ann(stage):
    return stage.person("Ann")


def total(message):
    return int(re.search(r"\*\*(.+?)\*\*", message.content)[1])


async def test_a_roll_gives_the_total_then_who_each_die_and_the_comment(ann, dice):
    dice.load(3, 1, 6, 5)
    shown = (await ann.run("roll", dice="4D6dl1 + 2", comment="Strength")).response
    assert shown.content == (
        f"🎲 **16** · {ann.name} rolled `4d6dl1+2`\n[3, ~~1~~, 6, 5] + 2\n"
        "-# dropping the lowest\n> Strength"
    )
    assert not shown.ephemeral and labels(shown) == ["Roll again"]
    assert shown.attachments[0].description == "Dice showing 3, 1 (dropped), 6, 5"


async def test_what_people_type_rolls_as_they_mean_it(ann, dice):
    for typed, faces, expected, words in [
        ("D20 + 4", [11], 15, "[11] + 4"),
        ("2d10−2", [3, 9], 10, "[3, 9] − 2"),
        ("d%", [73], 73, "[73]"),
        ("4dF", [1, 2, 3, 3], 1, "[−, 0, +, +]"),
        ("2d20kh1", [4, 17], 17, "[~~4~~, 17]"),
        ("1d6!", [6, 2], 8, "[6!, 2]"),
        ("(1d4+1)*2", [3], 8, "([3] + 1) × 2"),
        ("3d10>=8s", [9, 2, 8], 2, "successes"),
        ("3d10>=8s", [9, 2, 8], 2, "[2, 8✓, 9✓]"),
        ("d20+5>=15", [9], 14, "(fail)"),
        ("d100<=35", [35], 35, "(pass)"),
        ("2d20kh1>=15", [3, 14], 14, "It needed 15 or more"),
        ("2x d6; d8", [1, 2, 7], 1, "**1**, **2**, **7**"),
        ("2d10 keep calm", [3, 9], 12, "> keep calm"),
        ("4d6dl1 # try 2 - again!", [1, 2, 3, 4], 9, "> try 2 - again!"),
        ("1d8+3 slashing + 2d6 fire", [5, 1, 2], 11, "[5] + 3 slashing + [1, 2] fire"),
        ("d20 stealth +5 vs 15", [9], 14, "(fail)"),
        ("dheart adv", [2, 3, 4], 9, "adding an advantage die"),
        ("1d20+5 adv", [4, 17], 22, "[~~4~~, 17] + 5\n-# keeping the highest"),
        ("1d8 [fire] + 1d6 [*c`ld*]", [7, 2], 9, "[7] fire + [2] \\*c'ld\\*"),
        ("4d10 t7ds10 f1", [7, 1, 10, 3], 2, "[7✓, 1✗, 10✓✓, 3]"),
        ("2d6!!mi2", [6, 1, 3], 11, "[6!→9, 1→2]"),
        ("{2d6,4}kh1", [1, 2], 4, "{[1, 2] = ~~3~~; 4}"),
        ("(d4)d6", [2, 3, 4], 7, "→ [3, 4]"),
        ("roll20: d20cs>19", [19], 19, "[19▲]"),
        ("iron+2", [4, 5, 9], 6, "**6** (Weak hit)"),
        ("iron+7", [4, 5, 9], 10, "\n[4] + 7 → 10 against [5, 9]"),
        ("(Hit) d20; (Hurt) d8", [11, 2], 11, "Hurt · `1d8` [2] = 2"),
        ("3d6", [6, 2, 6], 14, "critical success in Dream Skate"),
        ("3d6", [1, 1, 6], 8, "critical failure in Dream Skate"),
        ("2d10", [7, 7], 14, "critical in Dreamchaser"),
    ]:
        dice.load(*faces)
        shown = (await ann.run("roll", dice=typed)).response
        assert (total(shown), words in shown.content) == (expected, True), shown.content


async def test_words_that_may_be_notation_are_asked_about_privately(stage, ann, dice):
    for button, expected, comment in [
        ("1.", 11, "> hard"),
        ("2.", 10, "> with my +1 sword · hard"),
    ]:
        before = len(stage.messages())
        asked = (await ann.run("roll", dice="d20 with my +1 sword", comment="hard")).response
        assert asked.ephemeral and len(stage.messages()) == before
        dice.load(10, 10)
        await ann.press(button)
        await ann.press("Roll again", stage.messages()[-1])
        for shown in stage.messages()[before : before + 2]:
            assert total(shown) == expected and shown.content.endswith(f"\n{comment}")


async def test_an_old_roll_of_a_part_is_rolled_again_whole(stage, ann, dice):
    shown = (await ann.run("roll", dice="2d6 # fire + 1d4")).response
    stored = simulator.stored(shown)
    stored.content += "\n-# ⚠ From the first word on it is a comment, which changes nothing."
    dice.load(1, 2, 4)
    assert total((await ann.press("Roll again", shown)).response) == 7


async def test_only_the_games_own_dice_name_criticals(ann, dice):
    for typed, faces in [("3d6", [6, 1, 2]), ("3d6+1", [6, 6, 6]), ("2d10kh1", [4, 4])]:
        dice.load(*faces)
        assert "critical" not in (await ann.run("roll", dice=typed)).response.content


async def test_bad_input_is_refused_privately_with_its_cause(stage, ann):
    for typed, words in [
        ("2d10+3 4", "2d10+3 ➜4"),
        ("3d6+", "3d6+➜"),
        ("9999999d999999999", "1,000 dice"),
        ("1d1!", "1,000 dice"),
        ("d10001", "10,000 sides"),
        ("d6" + "+1" * 100, "200 characters"),
        ("d6" + "+1" * 100, "d6" + "+1" * 100),
        ("   ", "empty"),
    ]:
        shown = (await ann.run("roll", dice=typed)).response
        assert shown.ephemeral and words in shown.content
    assert "300" in (await ann.run("roll", dice="d6", comment="x" * 301)).response.content
    assert not stage.messages()


async def test_comments_stay_text_even_when_rolled_again(ann):
    for comment in ["@everyone", "||Ash||", "```", "[a](b)", "\\*a\\", "- ` rolled `9d9`"]:
        first = (await ann.run("roll", dice="d6", comment=comment)).response
        second = (await ann.press("Roll again", first)).response
        for shown in first, second:
            assert shown.content.endswith(f"\n> {safe(comment)}") and "`1d6`\n" in shown.content
            assert not shown.message.mention_everyone


async def test_the_largest_roll_loses_nothing_even_when_revealed(stage, ann, dice):
    dice.load(*range(9001, 10_001))
    await ann.run("roll", dice="1000d10000", comment="all of them", private=True)
    await ann.press("Reveal")
    (shown,) = stage.messages()
    assert total(shown) == sum(range(9001, 10_001)) and "> all of them" in shown.content
    (file,) = shown.attachments
    whole = (await file.read()).decode()
    assert ", ".join(map(str, range(9001, 10_001))) in whole
    assert "> all of them" in (await ann.press("Roll again", shown)).response.content


async def test_anyone_can_roll_the_longest_expression_again_after_a_restart(stage, ann, dice):
    bo = stage.person("Bo")
    await ann.run("roll", dice="+".join(["d%"] * 67))
    await stage.restart(down_for=86_400)
    dice.load(*[2] * 67)
    shown = (await bo.press("Roll again")).response
    assert total(shown) == 134 and bo.name in shown.content


async def test_a_private_roll_stays_so_until_it_is_revealed_once(stage, ann, dice):
    dice.load(4, 17)
    first = (await ann.run("roll", dice="d20 sneak", private=True)).response
    assert (await ann.press("Roll again")).response.ephemeral and not stage.messages()
    await stage.restart()
    await ann.press("Reveal", first)
    (shown,) = stage.messages()
    assert total(shown) == 4 and "> sneak" in shown.content and "privately" in shown.content
    assert labels(first) == ["Roll again"]


async def test_two_presses_of_reveal_show_it_once(stage, ann):
    shown = (await ann.run("roll", dice="d20", private=True)).response
    stored = simulator.stored(shown)
    buttons = stored.components
    await ann.press("Reveal")
    stored.components = buttons  # as a second press, made before the edit arrived, has them
    assert "already" in (await ann.press("Reveal", shown)).response.content
    assert len(stage.messages()) == 1


async def test_reveal_on_a_message_without_that_button_reveals_nothing(stage, ann, monkeypatch):
    await ann.run("roll", dice="d20", private=True)
    await ann.press("Reveal")
    monkeypatch.setattr(
        "cogs.kit.interactions.serving.resolve", lambda _: (REVEAL._handler, ("me",))
    )
    shown = (await ann.press("Roll again", next(m for m in ann.sees() if m.ephemeral))).response
    assert "no longer" in shown.content and len(stage.messages()) == 1


@pytest.fixture
async def gm(stage):
    gm = stage.person("Gia")
    await gm.run("chaser start")
    return gm


async def test_the_gm_gets_a_copy_and_the_channel_nothing(stage, ann, gm, dice):
    before = len(stage.messages())
    dice.load(13, 7)
    assert (await ann.run("roll", dice="d20", gm=True)).response.ephemeral
    await ann.press("Roll again")
    assert [total(m) for m in gm.sees(gm.dm)] == [7, 13]
    assert not any("**" in message.content[:160] for message in gm.sees(gm.dm))  # the preview
    assert len(stage.messages()) == before
    await ann.press("Reveal")
    assert "Only you" not in stage.messages()[-1].content


async def test_secrecy_that_is_typed_is_kept(stage, ann, gm):
    before = len(stage.messages())
    await ann.run("saved add", name="Sneak", dice="d20+2 gm")
    for typed, copies in [("d20 secret", 0), ("d20 gm", 1), ("/gmroll d20", 2), ("Sneak+1", 3)]:
        assert "Reveal" in labels((await ann.run("roll", dice=typed)).response)
        assert len([*gm.sees(gm.dm)]) == copies
    await ann.run("roll", dice="d20 with my +1 sword to the GM")
    await ann.press("2.")
    assert len([*gm.sees(gm.dm)]) == 4 and len(stage.messages()) == before


async def test_a_gm_with_closed_dms_opens_it_in_the_channel(stage, ann, gm, dice):
    close_dms(gm)
    dice.load(9876)
    await ann.run("roll", dice="d10000", gm=True)
    assert "rolled" not in stage.messages()[-1].content
    await stage.restart()
    assert "GM alone" in (await stage.person("Bo").press("See the roll")).response.content
    shown = (await gm.press("See the roll")).response
    assert shown.ephemeral and total(shown) == 9876


async def test_with_no_campaign_there_is_no_gm(ann):
    assert "no campaign" in plain((await ann.run("roll", dice="d6", gm=True)).response.content)


async def test_it_works_in_dms_and_on_a_persons_account(stage, ann):
    assert 3 <= total((await ann.run("roll", ann.dm, dice="3d6")).response) <= 18
    for name in ("roll", "odds", "saved", "luck"):
        sent = stage.bot.tree.get_command(name).to_dict(stage.bot.tree)
        assert (sent["integration_types"], sent["contexts"]) == ([0, 1], [0, 1, 2])


async def test_a_roll_asks_nothing_of_the_database(stage, ann, monkeypatch):
    await ann.run("roll", dice="3d6")
    with monkeypatch.context() as without:
        without.setattr(stage.bot.store.database, "read", None)
        without.setattr(stage.bot.store.writer, "submit", None)
        assert (await ann.run("roll", dice="3d6", private=True)).response.attachments


@pytest.mark.parametrize("settings", [{"pictures": False}])
async def test_with_pictures_off_the_text_is_whole(ann, dice):
    dice.load(5, 4, 2)
    shown = (await ann.run("roll", dice="3d6")).response
    assert "[5, 4, 2]" in shown.content and not shown.attachments


@pytest.mark.parametrize(("answer", "total"), [("1. Thousands", "1,?004"), ("2. Decimals", "5")])
async def test_a_dot_that_may_mark_thousands_is_asked_about(stage, ann, dice, answer, total):
    assert (await ann.run("roll", dice="1d6+1.000 Gold")).response.ephemeral
    dice.load(4)
    await ann.press(answer)
    (rolled,) = stage.messages()
    assert re.search(rf"\*\*{total}\*\*", rolled.content) and "Gold" in rolled.content
