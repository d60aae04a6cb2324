import hashlib
import re

import pytest

from cogs.kit.text import plain
from ops.playground.skate import draw, play_out, start_duel, write
from ops.playground.stage import boxes, labels
from tests.support.play import close_dms

HIT, MISS = (6, 5, 5), (1, 2, 2)


def newest(person):
    return next(person.sees())


async def one_turn(*people, entry="An entry."):
    for person in people:
        await draw(person)
        await write(person, entry)


async def test_a_whole_duel_by_dm(stage, ann, bob, board):
    promised = re.search("`([0-9a-f]{12})`", board.content)[1]
    turns = await play_out(board, ann, bob)
    assert "wakes" in board.content and len(stage.messages()) == 1
    more = (await ann.press("More…", board)).response.content
    seed = re.search("seed: `([0-9a-f]{64})`", more)[1]
    assert hashlib.sha256(bytes.fromhex(seed)).hexdigest().startswith(promised)
    for person in (ann, bob):
        dms = list(person.sees(person.dm))
        assert len(dms) == turns + 1 and "wakes" in dms[0].content
    numbers = (await bob.press("Every number")).response
    assert numbers.ephemeral and "Turn 1 · Ash:** Progress" in numbers.content
    await bob.press("Next", numbers)
    assert "Turn 2 · Ash:**" in numbers.content and "Turn 1" not in numbers.content


async def test_a_whole_duel_with_dms_closed(stage, ann, bob):
    close_dms(ann)
    close_dms(bob)
    board = await start_duel(ann, bob)
    await play_out(board, ann, bob)
    _, told = stage.messages()
    assert "wakes" in board.content and told.content.startswith(f"<@{ann.id}> Your duel is over")
    assert not list(ann.sees(ann.dm))


async def test_a_restart_in_the_middle_of_a_turn_loses_nothing(stage, ann, bob, board):
    await draw(ann)
    await bob.press("Take my turn")
    result = newest(ann).content
    await ann.press("Write")
    await stage.restart(down_for=60)
    await ann.fill(entry="Written across a restart.")
    assert result.split("\n")[1] in newest(ann).content
    await bob.press("Progress")
    await write(bob, None)
    assert "Written across a restart." in newest(bob).content and "Turn 2" in board.content


async def test_the_channel_learns_only_who_has_sealed(stage, ann, bob, board):
    before = board.content
    await draw(ann, "Progress", scry=True)
    assert board.content == before
    await write(ann, "A secret.")
    assert board.content == before.replace("⏳ playing", "✅ sealed", 1)
    cy = stage.person("cy")
    for label in labels(board):
        refusal = (await cy.press(label, board)).response
        assert refusal.ephemeral and not labels(refusal) and "Ash" not in refusal.content


async def test_open_my_turn_shows_the_same_cards_and_a_second_draw_is_told(ann, board):
    await ann.press("Take my turn")
    dm = newest(ann)
    copy = (await ann.run("skate turn")).response
    await ann.press("Take my turn", copy)
    await ann.press("Wake Up", dm)
    await ann.press("Progress", copy)
    assert copy.content == f"You have already drawn this turn.\n\n{dm.content}"


async def test_scry_changes_the_odds_and_a_failure_sells_a_look(ann, bob, dice, monkeypatch):
    # Each deck starts K♠, Q♠.
    monkeypatch.setattr("engine.chance.shuffle_at", lambda *args: tuple(range(args[-1]))[::-1])
    await start_duel(ann, bob)
    await ann.press("Take my turn")
    assert re.findall(r"[\d.]+%", newest(ann).content) == ["91%", "89%"]
    await ann.press("Scry: off")
    assert re.findall(r"[\d.]+%", newest(ann).content) == ["89%", "86%"]
    await ann.press("Scry: on")
    dice.load(*MISS)
    await draw(ann, "Progress", scry=True)
    assert "Progress fails" in newest(ann).content and "Q♠" not in newest(ann).content
    await ann.press("Look")
    assert "next card: **Q♠**" in newest(ann).content and not ann.find("Look")


async def test_why_explains_this_result_and_an_old_one(ann, bob, board, dice):
    dice.load(*HIT)
    await draw(ann)
    result = newest(ann)
    assert "Wake Up succeeds" in result.content and "Total 19 against" in result.content
    assert result.attachments
    why = (await ann.press("Why?", result)).response.content
    assert "Your Total was 19:** 6+5+5 and Awaken 3" in why
    await write(ann, None)
    await one_turn(bob)
    assert (await ann.press("Why?", result)).response.content == why


async def test_the_form_shows_the_prompt_and_a_swap_changes_only_that(ann, board):
    await draw(ann, "Progress")
    before = newest(ann).content
    await ann.press("Swap prompt")
    numbers, _, prompt = newest(ann).content.partition("\n> ")
    assert before.startswith(numbers) and prompt not in before
    await ann.press("Write")
    assert prompt.split("\n")[0] in ann.form["components"][0]["content"]


async def test_a_disclosed_turn_suggests_a_response_prompt(ann, bob, board):
    await one_turn(ann, bob)
    await draw(ann, "Copy")
    await ann.press("Write")
    suggestion = boxes(ann.form)[1]["value"]
    await ann.fill(entry="I follow.")
    await one_turn(bob)
    assert suggestion in newest(bob).content
    assert "Ash used Copy" in (await bob.press("Take my turn")).response.content
    choosing = (await ann.press("Take my turn")).response.content
    assert re.search(r"Copy .* Wakefulness.*\nWren .*Wake Up", choosing)


@pytest.mark.parametrize("piece", ["word ", "#-\n", "😀", "@everyone ``` [a](b) "])
async def test_the_longest_text_fits_and_is_never_lost(ann, bob, piece):
    await start_duel(ann, bob, names=("*" * 60, "||Wren||" * 7))
    entry = (piece * 4000)[: 2000 if piece == "😀" else 4000].strip()
    await one_turn(bob)
    await draw(ann)
    await write(ann, entry, "_" * 300)
    await ann.press("Seal")  # A full box is saved as a draft first.
    page, read = newest(bob), ""
    while True:
        assert not page.attachments
        read += "".join(re.findall(r"(?m)^> (.*)", page.content))
        if "Next" not in labels(page):
            break
        await bob.press("Next", page)
    assert "".join(plain(read).split()) == "".join(entry.split())


async def test_said_it_aloud_asks_first(ann, board):
    await draw(ann)
    await ann.press("Said it aloud")
    assert "sealed" not in board.content
    await ann.press("Write instead")
    await ann.fill(entry="After all.")
    assert "sealed" in board.content and "After all." in newest(ann).content


async def test_a_turn_that_the_end_cuts_short_loses_its_buttons_and_keeps_its_draft(
    ann, bob, board
):
    await draw(bob)
    await bob.press("Write")
    await bob.fill(entry="Half a thought", then="Save a draft")
    turn = newest(bob)
    await ann.run("skate end")
    await ann.press("Concede")
    assert labels(turn) == ["Journal"] and "Half a thought" in turn.content
    assert "Half" not in (await ann.run("skate journal")).response.content


async def test_a_journal_hides_the_other_alters_prompts_until_the_end(ann, bob, board):
    await one_turn(ann, bob)
    theirs = (await ann.run("skate journal")).response
    assert "Wren" in theirs.content and "?" not in theirs.content
    await ann.press("Dreamscape journal")
    assert "Ash" in theirs.content and "?" in theirs.content
    await bob.run("skate end")
    await bob.press("Concede")
    assert "?" in (await ann.run("skate journal")).response.content


async def test_a_deleted_board_comes_back(stage, ann, bob, board):
    await stage.bot.get_partial_messageable(stage.channel.id).get_partial_message(board.id).delete()
    await one_turn(ann)
    (again,) = stage.messages()
    assert "✅ sealed" in again.content


async def test_a_notification_shows_no_secret(ann, bob):
    await start_duel(ann, bob, names=("A", "B"))
    for _ in range(3):
        preview = newest(ann).content[:160]
        assert not re.search(r"Wakefulness|Awaken|Harm|Copy|[♥♦♣♠]", preview)
        await one_turn(ann, bob, entry=None)
