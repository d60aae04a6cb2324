"""The other Alter reads only what its author was shown as this duel's entry, and left there."""

import re
from contextlib import asynccontextmanager

import pytest
from msgspec.structs import replace

from cogs.skate.journal import inbox, messages
from cogs.skate.journal.inbox import INBOX
from engine.notices import HOUR
from engine.refusal import Stale
from engine.skate.model import moves
from engine.skate.rules import SKATE
from engine.skate.turns import lucidity
from engine.store import Unsaved
from ops.playground.skate import accept, draw, start_duel
from ops.playground.stage import boxes, labels
from ops.verify import report
from tests.cogs.skate.journal.test_writing import concede, keepsake, newest, one_turn, say
from tests.support.play import close_dms


@asynccontextmanager
async def offline(stage):
    await stage.env.settle()
    await stage.bot.stop_work()
    yield
    await stage.restart()


def read_by(person):
    return "\n".join(message.content for message in person.sees())


async def test_a_deleted_dm_and_one_taken_out_are_not_read(ann, bob, board):
    await draw(ann)
    await say(ann, "Kept.")
    await ann.delete(await say(ann, "Deleted."))
    await say(ann, "Wrong window.")
    await ann.press("Take out last")
    await ann.press("Seal")
    await one_turn(bob)
    assert "> Kept." in read_by(bob) and not re.search("Deleted|Wrong window", read_by(bob))


async def test_deleting_all_of_a_sealed_entry_unseals_it(ann, bob, board):
    await draw(ann)
    only = await say(ann, "Regretted.")
    await ann.press("Seal")
    await ann.delete(only)
    await one_turn(bob)
    assert "Turn 1" in board.content and ann.find("Write") and "Regretted" not in read_by(bob)


async def test_a_pause_takes_no_dm(ann, bob, board):
    await draw(ann)
    await say(ann, "Before.")
    await bob.run("pause")
    await say(ann, "are you ok?")
    assert "on hold" in newest(ann).content
    for person in (ann, bob):
        await person.press("Resume", board)
    await ann.press("Seal")
    await one_turn(bob)
    assert "Before." in read_by(bob) and "are you ok" not in read_by(bob)


async def test_no_button_seals_a_draft_that_it_was_not_shown_with(stage, ann, board):
    await draw(ann)
    await say(ann, "Unseen.")
    (duel,) = await stage.bot.store.games_of(ann.id)
    for move in (moves.Seal(1), moves.SealDraft(1), moves.SealDraft(1, 5)):
        with pytest.raises(Stale, match="Read it"):
            await stage.bot.play(SKATE, duel.id, move, actor=ann.id)


async def test_many_passages_are_read_through_before_the_seal(ann, bob, board):
    await draw(ann)
    for n in range(9):
        await say(ann, f"Line {n}.")
    assert "Seal" not in labels(newest(ann))
    page = (await ann.press("Read and seal")).response
    assert "Line 0." in page.content and "Seal" not in labels(page)
    await ann.press("Next", page)
    await ann.press("Seal", page)
    assert "sealed" in board.content


async def test_with_two_duels_every_place_is_offered_and_the_order_is_kept(stage, ann, bob, board):
    await one_turn(ann, bob)
    await concede(bob)
    await start_duel(cy := stage.person("cy"), ann, names=("Moss", "Fern"))
    await say(ann, "Too early.")
    assert "Take your turn first" in newest(ann).content
    await ann.press("Nowhere")
    await draw(ann)
    await say(ann, "First.")
    await say(ann, "Second.")
    assert labels(newest(ann))[:2] == [
        "Fern and Moss: my draft, turn 1",
        "Ash and Wren: my epilogue",
    ]
    await ann.press("Ash and Wren: my epilogue")
    assert "> First.\n> \n> Second." in (await bob.press("Read it")).response.content
    assert "early" not in read_by(bob) and "First." not in read_by(cy)


@pytest.mark.parametrize("turn_is_over", [False, True])
async def test_a_postscript_is_asked_about(ann, bob, board, turn_is_over):
    await one_turn(ann, *[bob] * turn_is_over)
    await say(ann, "And this.")
    await ann.press("Ash and Wren: a P.S.")
    await one_turn(*[bob] * (not turn_is_over))
    assert "> An entry.\n> \n> And this." in newest(bob).content


async def test_an_open_form_does_not_overwrite_a_postscript(ann, bob, board):
    await one_turn(ann, bob)
    await say(ann, "More.")
    await ann.press("Ash and Wren: a P.S.")
    await ann.press("Read it")
    await ann.press("Edit")
    left_open = ann._form
    await say(ann, "And this.")
    await ann.press("Ash and Wren: a P.S.")
    ann._form = left_open
    await ann.fill(entry="A better entry.\n\nMore.")
    assert "> A better entry.\n> \n> More.\n> \n> And this." in newest(bob).content


async def test_what_happened_while_the_bot_was_down_is_caught_up(stage, ann, bob, board):
    await say(ann, "Before the draw.")
    await draw(ann)
    edited, deleted = await say(ann, "Tell Sam."), await say(ann, "Deleted.")
    async with offline(stage):
        await ann.edit(edited, "Tell nobody.")
        await ann.delete(deleted)
        await say(ann, "Missed.")
    await stage.restart()
    assert "for Wren**\n> Tell nobody.\n> \n> Missed.\n-#" in newest(ann).content


async def test_a_dm_before_the_draw_is_answered_once_the_bot_is_back(stage, ann, board):
    async with offline(stage):
        await say(ann, "Too early.")
    await stage.restart()
    assert read_by(ann).count("That isn't in your entry") == 1


@pytest.mark.parametrize("turn_is_over", [False, True])
async def test_a_postscript_is_asked_about_once_the_bot_is_back(
    stage, ann, bob, board, turn_is_over
):
    await one_turn(ann, *[bob] * turn_is_over)
    async with offline(stage):
        await say(ann, "And this.")
        await say(ann, "And that.")
        await stage.wait(2 * HOUR)
    await ann.press("Ash and Wren: a P.S.")
    await one_turn(*[bob] * (not turn_is_over))
    assert "> An entry.\n> \n> And this.\n> \n> And that." in read_by(bob)


async def test_an_epilogue_is_asked_about_once_the_bot_is_back(stage, ann, bob, board):
    await one_turn(ann, bob)
    await concede(bob)
    async with offline(stage):
        await say(ann, "And so I woke.")
    await ann.press("Ash and Wren: my epilogue")
    assert "> And so I woke." in (await bob.press("Read it")).response.content


async def test_a_late_change_is_called_too_late_once_the_bot_is_back(stage, ann, bob, board):
    await draw(ann)
    regretted = await say(ann, "Regretted.")
    await ann.press("Seal")
    await one_turn(bob)
    async with offline(stage):
        await ann.delete(regretted)
    assert "too late" in newest(ann).content


async def test_a_restart_repeats_no_answer_from_before_the_duel(stage, ann, bob):
    await say(ann, "Hello?")
    board = (await ann.run("skate start", opponent=bob)).response
    await accept(ann, board, name="Ash")
    await say(ann, "Anyone?")
    await accept(bob, board, name="Wren")
    await stage.restart()
    assert "isn't in your entry" not in read_by(ann)


async def test_taking_another_seat_skips_no_missed_dm(stage, ann, board, monkeypatch):
    async def not_yet(self):
        """As in a process that doesn't get DMs, or has yet to list who wrote."""

    await draw(ann)
    with monkeypatch.context() as patch:
        patch.setattr(messages.Messages, "_list_unread", not_yet)
        async with offline(stage):
            await say(ann, "Missed.")
        invitation = (await ann.run("skate start", opponent=stage.person("cy"))).response
        await accept(ann, invitation, name="Moss")
    await stage.restart()
    assert "for Wren**\n> Missed." in newest(ann).content


async def test_a_missed_dm_from_before_the_draw_joins_no_draft_unasked(
    stage, ann, board, monkeypatch
):
    async def unreachable(*args):
        raise TimeoutError

    with monkeypatch.context() as patch:
        patch.setattr(inbox, "written_since", unreachable)
        async with offline(stage):
            await say(ann, "Meant for nobody.")
        await stage.wait(5)
        await draw(ann)
    await stage.restart()
    assert "Where does this go?**\n> Meant for nobody." in newest(ann).content
    assert "draft for Wren" not in read_by(ann)


async def test_a_dm_that_meets_a_database_outage_is_answered(stage, ann, board, monkeypatch):
    async def down(*args, **options):
        raise Unsaved

    await draw(ann)
    with monkeypatch.context() as patch:
        patch.setattr(stage.bot.store.shelf, "get", down)
        await say(ann, "Unlucky.")
    assert "isn't in your entry" in newest(ann).content and "try again" in newest(ann).content


async def test_a_dm_deleted_in_a_database_outage_is_not_read(stage, ann, bob, board, monkeypatch):
    async def down(*args, **options):
        raise Unsaved

    await draw(ann)
    await say(ann, "Kept.")
    regretted = await say(ann, "Regretted.")
    await ann.press("Seal")
    with monkeypatch.context() as patch:
        patch.setattr(stage.bot.store.shelf, "get", down)
        await ann.delete(regretted)
    await one_turn(bob)
    assert "> Kept." in read_by(bob) and "Regretted" not in read_by(bob)


async def test_a_draft_of_the_last_release_is_caught_up_and_shown(stage, ann, bob, monkeypatch):
    def as_it_was_stored(turn, **changes):
        return replace(turn, **{key: new for key, new in changes.items() if key != "drawn_at"})

    monkeypatch.setattr(lucidity, "replace", as_it_was_stored)
    await start_duel(ann, bob)
    await draw(ann)
    await say(ann, "Kept.")
    deleted = await say(ann, "Deleted.")
    await stage.bot.store.shelf.put(INBOX, ann.id, None)
    async with offline(stage):
        await ann.delete(deleted)
        await say(ann, "Missed.")
    assert "for Wren**\n> Kept.\n> \n> Missed.\n-#" in newest(ann).content


async def test_after_edit_draft_an_edit_is_followed_or_called_too_late(ann, bob, board):
    await draw(ann)
    whole, reworded = await say(ann, "Sam was there."), await say(ann, "Teh end.")
    await ann.press("Edit draft")
    await ann.fill(entry="Sam was there.\n\nThe end.", then="Save a draft")
    await ann.edit(whole, "Someone was there.")
    assert "> Someone was there.\n> \n> The end." in newest(ann).content
    await ann.edit(reworded, "An end.")
    assert "too late" in newest(ann).content
    await ann.press("Seal")
    await one_turn(bob)
    await ann.delete(whole)
    assert "too late" in newest(ann).content
    await ann.press("Edit", newest(ann))
    assert boxes(ann.form)[0]["value"] == "Someone was there.\n\nThe end."


async def test_a_picture_that_is_left_out_is_mentioned(ann, board):
    await draw(ann)
    await say(ann, "Look.", attachments=[("cat.png", b"no words")])
    assert "is left out" in read_by(ann) and ann.find("Seal")


async def test_an_unsealed_draft_stays_whole_and_its_authors(ann, bob):
    close_dms(ann)
    board = await start_duel(ann, bob)
    await draw(ann)
    await ann.press("Write")
    await ann.fill(entry="unread " * 550 + "finis", then="Save a draft")
    await concede(bob)
    page = (await ann.press("Journal", board)).response
    assert "unsealed" in page.content and "Edit" not in labels(page)
    mine = await keepsake(ann)
    assert all(data.count("unread") == 550 and "finis" in data for data in mine.values())
    assert report(mine["json"].encode())[0].startswith("Verified")
    await bob.press("Journal", board)
    assert "unread" not in read_by(bob) + "".join((await keepsake(bob)).values())


async def test_a_reminder_says_that_a_draft_lacks_its_seal(stage, ann, bob):
    await start_duel(ann, bob, deadline=24, pace="by post")
    await draw(ann)
    await say(ann, "Done, I think.")
    await one_turn(bob)
    await stage.wait(13 * HOUR)
    assert "deadline" in newest(ann).content and "isn't sealed" in newest(ann).content
    assert "draft" not in (await bob.run("games")).response.content


async def test_a_full_box_saves_a_draft_and_offers_more_room(ann, board):
    await draw(ann)
    await ann.press("Write")
    await ann.fill(entry="x" * 4000)
    assert "sealed" not in board.content
    await ann.press("More room")
    await ann.fill(**{boxes(ann.form)[1]["custom_id"]: "The rest."})
    assert "sealed" in board.content
