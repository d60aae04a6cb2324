"""Invitations, endings, pauses, play by post and practice."""

import re

import pytest

from cogs.skate.packs.library import LOADED
from engine.notices import DAY
from engine.skate.model.pack import Pack, Prompt, built_in
from ops.playground.skate import accept, draw, is_over, play_out, start_duel, write
from ops.playground.stage import boxes, controls, labels
from tests.support.play import close_dms


def newest(person):
    return next(person.sees())


async def seal(person):
    await draw(person)
    await write(person, "An entry.")


async def test_inviting_a_bot_is_pointed_to_practice(stage, ann):
    robot = stage.guild.add_member(stage.env.create_user("robot", bot=True))
    refusal = (await ann.run("skate start", opponent=robot)).response
    assert refusal.ephemeral and "/skate practice" in refusal.content


async def test_only_the_two_answer_an_invitation(stage, ann, bob):
    board = (await ann.run("skate start", opponent=bob, home="Nightmarescape")).response
    assert "Content note" in board.content and f"Dreamscape: <@{bob.id}>" in board.content
    cy = stage.person("cy")
    for label in set(labels(board)) - {"More…"}:
        assert "aren't in this duel" in (await cy.press(label)).response.content
    await bob.press("Decline")
    assert "bob called off" in board.content and "bob called off" in newest(ann).content
    assert not list(bob.sees(bob.dm))


async def test_the_invitee_proposes_the_other_way_round(ann, bob):
    board = (await ann.run("skate start", opponent=bob)).response
    await bob.press("Trade homes")
    await ann.press("Agree to trade", board)
    assert "Nightmarescape: ann" in board.content and "ann agreed" in newest(bob).content


async def test_anyone_may_take_an_open_invitation_if_the_inviter_says_yes(stage, ann, bob):
    board, cy = (await ann.run("skate start")).response, stage.person("cy")
    for person in (cy, bob):
        await person.press("Offer to play", board)
        assert "Your offer is in" in newest(person).content
    await stage.wait(200)
    assert "cy offers" in newest(ann).content
    await ann.press("Not this time", newest(ann))
    assert "won't be yours" in newest(cy).content and "bob offers" in board.content
    await ann.press("Play with them", board)
    await stage.wait(200)
    assert "make your Alter" in newest(bob).content
    for person in (ann, bob):
        await accept(person, board)
    assert "Turn 1" in board.content


async def test_limits_are_joint_and_private_and_the_alter_is_remembered(stage, ann, bob):
    board = (await ann.run("skate start", opponent=bob)).response
    await accept(ann, board, name="Ash", about="Tall; she", skills="Awaken 4", topics=["fire"])
    assert "both:** fire" in (await bob.press("Accept")).response.content and not bob.form
    await accept(bob, board, name="ash", limits="moths")
    assert "already called Ash" in newest(bob).content
    await accept(bob, board, name="Wren")
    arrivals = [next(person.sees(person.dm)).content for person in (ann, bob)]
    assert all("fire and moths" in arrival for arrival in arrivals) and "moths" not in board.content
    assert "Tall; she" in arrivals[1]
    await draw(ann)
    await ann.press("Write")
    assert "fire and moths" in ann.form["components"][0]["content"]

    await ann.run("skate practice")
    await ann.press("Make my Alter")
    name, about, skills, topics, _ = boxes(ann.form)
    chosen = [o["value"] for box in (skills, topics) for o in box["options"] if o["default"]]
    assert (name["value"], about["value"], chosen) == ("Ash", "Tall; she", ["4", "fire"])


async def test_a_limit_can_be_added_in_mid_duel_and_is_saved(ann, bob, board):
    await ann.run("skate limits")
    assert "both:** death" in (await ann.fill(topics=["death"])).response.content
    assert "list in your duel with **Ash** has changed" in newest(bob).content
    assert "both:** death" in (await bob.press("See the list")).response.content
    await ann.run("skate practice")
    await ann.press("Quick start")
    assert "both:** death" in newest(ann).content


@pytest.mark.parametrize("way", ["Quick start", "Make my Alter"])
async def test_saved_limits_hold_with_a_pack_that_lacks_their_tags(stage, ann, monkeypatch, way):
    monkeypatch.setattr("engine.chance.shuffle_at", lambda *args: tuple(range(args[-1]))[::-1])
    pack = built_in()
    await ann.run("skate practice")
    await ann.press("Make my Alter")
    await ann.fill(topics=["heights"])
    plain = {s: {c: Prompt(p.text) for c, p in cards.items()} for s, cards in pack.prompts.items()}
    await stage.bot.store.shelf.put(LOADED, stage.guild.id, Pack("Plain", plain))
    await ann.run("skate practice")
    if (await ann.press(way)).modal:
        await ann.fill()
    assert "both:** heights" in newest(ann).content and "aren't tagged" in newest(ann).content
    await seal(ann)
    assert "left you a page" in newest(ann).content and "jump" not in newest(ann).content  # its K♠


async def test_a_trait_is_picked_in_private(ann, bob):
    trait = built_in().traits[0]
    board = (await ann.run("skate start", opponent=bob, traits=True)).response
    for person, pick in ((ann, trait.name), (bob, "No Trait")):
        await person.press("Accept", board)
        await person.choose("Pick a Trait", pick)
        await person.fill()
    await ann.press("Take my turn")
    assert trait.name in (await ann.press("Why?")).response.content
    assert not any(trait.name in message.content for message in bob.sees())


@pytest.mark.parametrize(
    ("way", "told"),
    [
        ("Offer a draw", "**Ash** offers to end your duel in a draw"),
        ("Concede", "**Wren** wakes: **Ash** conceded"),
        ("Walk away", "**Ash** walked away"),
    ],
)
async def test_news_reaches_someone_whose_dms_are_closed_once(stage, ann, bob, way, told):
    close_dms(bob)
    await start_duel(ann, bob)
    await ann.run("skate end")
    await ann.press(way)
    await stage.wait(600)
    (notice,) = [message for message in stage.messages() if told in message.content]
    assert notice.content.startswith(f"<@{bob.id}>")
    answer = (await bob.press(labels(notice)[0], notice)).response
    assert answer.ephemeral and "Write my epilogue" in labels(answer)
    await ann.press("Share journals")
    assert "let the channel read" in stage.messages()[-1].content


async def test_sharing_takes_both(stage, ann, bob, board):
    for person in (ann, bob):
        await seal(person)
    await ann.run("skate end")
    await ann.press("Walk away")
    cy = stage.person("cy")
    await ann.press("Share journals")
    assert "private" in (await cy.press("Journal")).response.content
    await bob.press("Share journals")
    journal = (await cy.press("Journal")).response.content
    assert "An entry." in journal and "?" in journal, "with its prompt"
    assert "aren't in this duel" in (await cy.press("Every number")).response.content


async def test_a_rematch_from_a_dm_opens_once_in_the_channel(stage, ann, bob, board):
    await ann.run("skate end")
    await ann.press("Concede")
    assert "Wren wakes" in board.content
    for person in (ann, bob):
        await person.press("Rematch", next(person.sees(person.dm)))
    _, rematch = stage.messages()
    assert "Nightmarescape: ann" in rematch.content
    assert "Accept" in labels(newest(bob))


async def concede(person):
    await person.run("skate end")
    await person.press("Concede")


def invitations(stage):
    return [message for message in stage.messages() if "Accept" in labels(message)]


async def test_a_rematch_is_not_mistaken_for_another_duel_nor_missed(stage, ann, bob, board):
    await concede(ann)
    await start_duel(ann, bob, names=("Moss", "Fern"))
    await ann.press("Rematch", board)
    assert len(invitations(stage)) == 1
    await ann.run("pause")
    (menu,) = controls(newest(ann))
    await ann.choose("Pause", next(o["value"] for o in menu["options"] if "invit" in str(o)))
    before = len(stage.messages())
    assert "Paused" in (await bob.press("Rematch", board)).response.content
    assert len(stage.messages()) == before
    await bob.press("Decline")
    await bob.press("Rematch", board)
    assert len(invitations(stage)) == 1


async def test_a_finished_duel_can_be_read_and_kept_while_another_is_open(ann, bob, board):
    for person in (ann, bob):
        await seal(person)
    await concede(ann)
    await bob.press("Rematch", board)
    assert "An entry." in (await ann.run("skate journal")).response.content
    assert "Your keepsake" in (await ann.run("skate export")).response.content
    for person, name in ((ann, "Moss"), (bob, "Fern")):
        await person.press("Accept")
        await person.fill(name=name)
    picker = (await ann.run("skate export")).response
    _, running, ended = picker.content.splitlines()
    assert running == "**1.** Moss and Fern, turn 1" and labels(picker) == ["1", "2"]
    assert ended.endswith("2026: Wren wakes: Ash conceded.")
    listed = (await ann.run("skate duels")).response
    assert "Ash and Wren" in listed.content and ":D>, with bob" in listed.content
    assert "Moss" not in listed.content
    assert "An entry." in (await ann.press("Read", listed)).response.content


async def test_a_command_asks_which_of_several_duels(stage, ann, bob, board):
    await start_duel(stage.person("cy"), ann, names=("Moss", "Fern"))
    picker = (await ann.run("skate turn")).response
    (number,) = re.findall(r"(\d)\.\*\* Fern and Moss", picker.content)
    await ann.press(number)
    assert "You are **Fern**" in picker.content


async def test_a_pause_is_unsigned_and_ends_when_both_resume(stage, ann, bob, board):
    await draw(bob, "Progress")
    await ann.run("pause")
    notice = stage.messages()[-1]
    assert "paused" in notice.content and "<@" not in notice.content
    assert labels(bob.find("Why?")) == ["Resume", "My limits", "Why?", "Swap prompt"]
    await ann.press("Resume", notice)
    assert not bob.find("Write") and "**Ash** is ready to go on" in newest(bob).content
    assert "ready to go on" in (await bob.run("games")).response.content
    assert "on its way to bob" in (await ann.run("skate nudge")).response.content
    await bob.press("Resume", notice)
    assert bob.find("Write") and "Paused" not in board.content
    assert "paused" not in notice.content and not labels(notice)
    assert "your duel goes on" in next(ann.sees(ann.dm)).content


async def test_nudges_and_reminders(stage, ann, bob):
    await start_duel(ann, bob, pace="by post")
    await seal(ann)
    await ann.run("skate nudge")
    assert "Play turn 1" in newest(bob).content and "ann is waiting" in newest(bob).content
    assert "again in 24 hours" in (await ann.run("skate nudge")).response.content
    await stage.wait(2 * DAY + 1)
    assert "This began" in newest(bob).content
    await bob.run("settings")
    await bob.press("Turn reminders off")
    await seal(bob)
    await stage.wait(3 * DAY)
    assert "Play turn 2" in newest(ann).content and "Play turn" not in newest(bob).content


@pytest.mark.parametrize(("label", "outcome"), [("Claim", "Ash wakes"), ("Shelve", "Shelved")])
async def test_a_deadline_survives_a_restart(stage, ann, bob, label, outcome):
    board = await start_duel(ann, bob, deadline=24)
    await seal(ann)
    assert "The deadline is <t:" in board.content and not ann.find(label)
    await stage.restart(down_for=DAY + 1)
    assert not bob.find(label) and "missed the deadline" in newest(ann).content
    await ann.press(label)
    assert outcome in board.content


async def test_practice_in_a_dm_teaches_only_a_first_timer(ann):
    board = (await ann.run("skate practice", ann.dm)).response
    await ann.press("Quick start")
    assert "💡" in (await ann.press("Take my turn")).response.content
    await play_out(board, ann)
    assert (
        "Echo (the bot)"
        in (await ann.press("Epilogues", (await ann.press("Journal")).response)).response.content
    )
    await ann.run("skate practice", ann.dm)
    await ann.press("Quick start")
    await ann.press("Take my turn")
    assert "Turn 1" in newest(ann).content and "💡" not in newest(ann).content


async def test_practice_in_a_server_is_one_private_screen(stage, ann):
    board = (await ann.run("skate practice", level="strong")).response
    screen = (await ann.press("Quick start")).followups[0]
    assert screen.ephemeral and "Turn 1" in screen.content
    await play_out(board, ann)
    assert is_over(screen) and not list(ann.sees(ann.dm)) and len(stage.messages()) == 1
    await ann.press("Rematch", screen)
    assert ann.find("Quick start")


async def test_ending_from_a_dm_never_guesses_the_duel(ann, board):
    await ann.run("skate practice", ann.dm)
    picker = (await ann.run("skate end", ann.dm)).response
    (number,) = re.findall(r"(\d)\.\*\* Ash and Wren", picker.content)
    await ann.press(number)
    assert "End this duel?" in picker.content and "Ash and Wren, turn 1" in picker.content
