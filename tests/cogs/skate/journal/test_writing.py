"""Writing by DM and by form, mending, epilogues, and playing in the open."""

import pytest

from engine.refusal import Stale
from engine.skate.model.moves import SealDraft
from ops.playground.simulator import stored
from ops.playground.skate import draw, start_duel, write
from ops.playground.stage import boxes, labels
from ops.verify import report
from tests.support.play import close_dms


def newest(person):
    return next(message for message in person.sees() if stored(message).author_id != person.id)


async def say(person, text, attachments=()):
    return await person.say(text, person.dm, files=attachments)


async def one_turn(*people, entry="An entry."):
    for person in people:
        await draw(person)
        await write(person, entry)


async def concede(person):
    await person.run("skate end")
    await person.press("Concede")


async def keepsake(person):
    files = (await person.run("skate export")).response.attachments
    return {file.filename.rpartition(".")[2]: (await file.read()).decode() for file in files}


async def test_an_entry_is_written_as_dms_with_edits_across_a_restart(stage, ann, bob, board):
    await draw(ann)
    first = await say(ann, "The *frist* part.")
    await stage.restart()
    second = await say(ann, "The ||second|| part.")
    await ann.member.user.edit(first, "The *first* part.")
    assert "for Wren**\n> The *first* part.\n> \n> The ||second|| part." in newest(ann).content
    assert "sealed" not in board.content
    assert sum("Seal" in labels(message) for message in ann.sees()) == 1
    await ann.press("Add a question")
    await ann.fill(response="Why?")
    await ann.press("Seal")
    await ann.member.user.edit(second, "The ||last|| part.")
    await say(ann, "Too late.")
    assert "Where does this go?" in newest(ann).content
    await one_turn(bob)
    assert (
        "> The *first* part.\n> \n> The ||last|| part.\n**Ash asks:** Why?" in newest(bob).content
    )


async def test_an_entry_may_reach_12000_characters_and_is_in_view_when_it_is_answered(
    ann, bob, board
):
    await draw(ann)
    await say(ann, "", attachments=[("message.txt", ("word " * 2000).encode())])
    await say(ann, "x" * 1995 + " end")
    await say(ann, "more")
    assert "would make it 12,006" in newest(ann).content
    await ann.press("Edit draft")
    assert [len(box.get("value", "")) > 1000 for box in boxes(ann.form)] == [True] * 3 + [False]
    await ann.fill()
    await one_turn(bob)
    await draw(bob)
    await bob.press("Write")
    assert "> word word" in bob.form["components"][0]["content"]
    page = (await bob.press("Ash's entry")).response
    read = page.content
    while "Next" in labels(page):
        read += (await bob.press("Next", page)).response.content
    assert read.count("word") == 2000 and read.endswith(" end")


async def test_a_second_press_of_seal_is_no_move(stage, ann, bob, board):
    await draw(ann)
    await say(ann, "Once.")
    played = []
    stage.bot.store.listeners.append(played.append)
    await ann.press("Seal")
    game = played[0].game
    with pytest.raises(Stale, match="sealed"):
        await stage.bot.play(game.rules, game.id, SealDraft(game.state.step), actor=ann.id)


async def test_with_several_duels_the_bot_asks_which(stage, ann, bob, board):
    await draw(ann)
    await start_duel(stage.person("cy"), ann, names=("Moss", "Fern"))
    await draw(ann)
    await say(ann, "For Moss.")
    question = newest(ann)
    await ann.press("Fern and Moss")
    assert "Added" in question.content and labels(question) == ["Read it"]
    await ann.press("Seal")
    assert "For Moss." in newest(ann).content and "sealed" not in board.content


async def test_any_other_dm_gets_a_pointer(stage, ann, bob):
    await say(ann, f"<@{stage.bot.user.id}> hello?")
    assert "/help" in newest(ann).content
    await start_duel(ann, bob)
    await say(bob, "Before the draw.")
    assert "Take your turn first" in newest(bob).content
    await draw(bob)
    await say(bob, "", attachments=[("cat.png", b"no words")])
    assert "only words" in newest(bob).content
    await say(bob, "", attachments=[("old.txt", "Un rêve déjà vu.".encode("cp1252"))])
    assert "Save it as UTF-8" in newest(bob).content


async def test_practice_in_a_server_takes_dms_too(ann):
    await ann.run("skate practice")
    await ann.press("Quick start")
    await draw(ann)
    await say(ann, "By DM.")
    await ann.press("Seal")
    assert "Turn 2" in newest(ann).content


async def test_the_form_saves_a_draft_and_does_so_by_itself_in_a_pause(stage, ann, bob):
    close_dms(ann)
    board = await start_duel(ann, bob)
    await draw(ann)
    await ann.press("Write")
    await ann.fill(entry="Begun.", then="Save a draft")
    await ann.press("Edit draft")
    assert boxes(ann.form)[0]["value"] == "Begun."
    await bob.run("pause")
    await ann.fill(entry="Begun, and ended.")
    assert "sealed" not in board.content
    for person in (ann, bob):
        await person.press("Resume", board)
    await ann.run("skate turn")
    await ann.press("Seal")
    assert "Begun, and ended." in newest(ann).content and "sealed" in board.content


async def test_a_revision_is_kept_though_the_other_seals_meanwhile(ann, bob, board):
    await one_turn(ann)
    await ann.press("Edit entry")
    await one_turn(bob)
    assert "turn 1 is saved" in (await ann.fill(entry="Second thoughts.")).response.content
    assert "> Second thoughts.\n-# (edited)" in newest(bob).content


async def test_an_author_mends_only_their_own_past_entry(ann, bob, board):
    await one_turn(ann, bob, entry="Teh first.")
    await one_turn(ann, bob)
    await concede(bob)
    journal = (await ann.run("skate journal")).response
    assert "Wren" in journal.content and "Edit" not in labels(journal)
    await ann.press("Dreamscape journal", journal)
    assert "Ash" in journal.content and labels(journal).count("Edit") == 1
    await ann.press("Edit", journal)
    await ann.fill(entry="The first.")
    files = await keepsake(bob)
    assert all(data.count("Teh first.") == data.count("The first.") == 1 for data in files.values())
    assert files["html"].count("(edited)") == 1
    assert report(files["json"].encode())[0].startswith("Verified")


async def test_what_progress_establishes_comes_back_to_its_author_alone(ann, bob, board):
    await draw(ann, "Progress")
    await ann.press("Write")
    await ann.fill(entry="It grew.", established="the lamp orchard")
    await one_turn(bob)
    for person in (ann, bob):
        await draw(person)
    assert "This may turn up: the lamp orchard" in newest(ann).content
    assert not any("orchard" in m.content.replace("An orchard", "") for m in bob.sees())


async def test_each_alter_closes_with_an_epilogue_that_fits(ann, bob, board):
    await one_turn(ann, bob)
    await concede(ann)
    assert "You chose to let Wren go" in newest(ann).content
    assert "Ash held the door" in newest(bob).content
    await ann.press("Write my epilogue")
    await ann.fill(entry="I *stay*.")
    assert "has written an epilogue" in newest(bob).content
    assert "> I *stay*." in (await bob.press("Read it")).response.content
    for part in ("I wake.", "It is raining."):
        await say(bob, part)
        await bob.press("Wren and Ash: my epilogue")
    files = await keepsake(ann)
    assert "<em>stay</em>" in files["html"] and "held the door" in files["html"]
    assert files["md"].count("I wake.") == 1 and "It is raining." in files["md"]
    assert report(files["json"].encode())[0].startswith("Verified")


async def test_an_epilogue_is_corrected_where_it_is_read(ann, bob, board):
    await one_turn(ann, bob)
    await concede(ann)
    await ann.press("Write my epilogue")
    await ann.fill(entry="I stya.")
    page = (await ann.press("Epilogues")).response
    await ann.press("Edit", page)
    assert "I stya." in str(ann.form)
    await ann.fill(entry="I stay.")
    theirs = (await bob.press("Read it")).response
    assert "> I stay." in theirs.content and "Edit" not in labels(theirs)
    assert all("stya" not in data for data in (await keepsake(bob)).values())


@pytest.mark.parametrize("may_make_threads", [True, False])
async def test_playing_in_the_open_takes_both_and_either_ends_it(
    stage, ann, bob, board, may_make_threads
):
    if not may_make_threads:
        stage.env.inject_error("POST", f"/channels/{stage.channel.id}/threads", status=403)
    cy = stage.person("cy")
    await ann.press("More…", board)
    await ann.press("Play in the open")
    await one_turn(ann, bob, entry="Before.")
    await bob.press("Play in the open")
    await one_turn(ann, bob, entry="*During.*")
    await one_turn(ann, entry="Unfinished.")
    await bob.press("More…", board)
    await bob.press("Keep it private", newest(bob))
    await one_turn(bob, entry="After.")

    (place,) = stage.channel.threads or [stage.channel]
    assert (place.id != stage.channel.id) == may_make_threads
    posted = [m.content for m in stage.messages(place) if m.id != board.id]
    assert [text.count("> *During.*") for text in posted] == [0, 1, 1, 0]
    seen = "".join(posted) + (await cy.press("Journal", board)).response.content
    assert not [word for word in ("Before", "Unfinished", "After", "?", "CR") if word in seen]
    await concede(ann)
    journal = (await cy.press("Journal", board)).response.content
    assert "During." in journal and "?" in journal and "After" not in journal


async def test_a_writer_is_told_when_the_channel_can_read_their_epilogue(ann, bob, board):
    await concede(ann)
    await ann.press("Write my epilogue")
    assert "Anyone in the channel" not in str(ann.form)
    for person in (ann, bob):
        await person.press("Share journals", board)
    await ann.press("Write my epilogue")
    assert "Anyone in the channel" in str(ann.form)
