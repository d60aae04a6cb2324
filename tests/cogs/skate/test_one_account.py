"""Two Alters on one account play the same duel as two people, with one screen between them."""

import re

import pytest

from cogs.kit.text import quote
from cogs.skate.table.alters import ALTERS
from engine.codec import encode
from engine.notices import DAY, HOUR
from engine.refusal import Refusal
from engine.skate.model import moves
from engine.skate.model.events import Entry
from engine.skate.model.pack import built_in
from engine.skate.rules import SKATE
from ops.playground.skate import accept, draw, write
from ops.playground.stage import boxes, controls, labels
from ops.verify import report
from tests.support.leaks import text_of
from tests.support.play import close_dms

SECRET = re.compile(r"Wakefulness|CR \d|Total|[♥♦♣♠]")


async def start(person, where=None, *, open_secrets=False, **options):
    if where is not None:
        options["opponent"] = person
    board = (await person.run("skate start", where or person.dm, **options)).response
    if open_secrets:
        await person.press("Open secrets", board)
    await accept(person, board, "First Alter", name="Ash")
    await accept(person, board, "Second Alter", name="Wren")
    return board


@pytest.fixture
async def board(ann):
    return await start(ann)


def newest(person):
    return next(person.sees())


def on_screen(person):
    return "\n".join(message.content for message in person.sees())


async def say(person, text):
    return await person.say(text, person.dm)


async def begin_turn(person, name):
    await person.press(f"I'm {name}")
    await draw(person)


async def play(person, name, entry):
    await begin_turn(person, name)
    await write(person, entry)


async def state(person):
    store = person.stage.bot.store
    return await store.load(SKATE, (await store.games_of(person.id, finished=True))[0].id)


async def journals(person):
    game = await state(person)
    log = await person.stage.bot.store.history(game, person.id)
    events = (moment.event for moment in log)
    return {(one.step, one.name): one.text for one in events if isinstance(one, Entry)}


async def keepsake(person):
    files = (await person.press("Keepsake")).response.attachments
    return {file.filename.rpartition(".")[2]: await file.read() for file in files}


async def test_the_invitation_says_that_secrets_rest_on_trust(ann):
    assert "can't truly keep a secret" in (await ann.run("skate start", ann.dm)).response.content


@pytest.mark.parametrize(("first", "second"), [("Ash", "Wren"), ("Wren", "Ash")])
async def test_nothing_of_a_turn_is_left_on_screen_for_the_next_alter(ann, board, first, second):
    assert "Ash or Wren?" in newest(ann).content and not SECRET.search(on_screen(ann))
    await begin_turn(ann, first)
    prompt = re.search("> .*", newest(ann).content)[0]
    await ann.press("Why?")
    await ann.press("Back")
    assert SECRET.search(on_screen(ann)) and prompt in on_screen(ann)
    await write(ann, "Not before you have sealed.")
    assert f"over to {second}" in newest(ann).content
    assert not SECRET.search(on_screen(ann)) and prompt not in on_screen(ann)
    await ann.stage.restart(down_for=5 * HOUR)
    await begin_turn(ann, second)
    assert "Not before" not in on_screen(ann)
    await write(ann, "Done.")
    assert "Turn 2: Ash or Wren?" in newest(ann).content and not SECRET.search(on_screen(ann))
    await ann.press(f"I'm {second}")
    assert "Not before you have sealed." in newest(ann).content
    assert prompt[2:30] not in (await ann.press("Journal")).response.content


async def test_each_alter_is_shown_its_own_prompt_once_both_have_drawn(ann, board):
    for name in ("Ash", "Wren"):
        await begin_turn(ann, name)
        await ann.press("Hand over")
    duel = (await state(ann)).state
    prompts = [
        quote(built_in().worded(alter.home, alter.lucidity.prompts[0])) for alter in duel.alters
    ]
    for seat, name in enumerate(("Ash", "Wren")):
        assert not any(prompt in on_screen(ann) for prompt in prompts)
        await ann.press(f"I'm {name}")
        assert prompts[seat] in newest(ann).content and prompts[1 - seat] not in on_screen(ann)
        await ann.press("Hand over")


async def test_an_old_screen_never_plays_for_the_other_alter(stage, ann):
    await start(ann, stage.channel)
    old = (await ann.run("skate turn")).response
    await ann.press("I'm Ash", old)
    await ann.press("Take my turn", old)
    await ann.press("I'm Wren", (await ann.run("skate turn")).response)
    await ann.press("Wake Up", old)
    assert "handed over" in old.content
    assert [alter.lucidity for alter in (await state(ann)).state.alters] == [None, None]


async def test_a_form_that_was_open_during_a_hand_over_stays_its_writers(stage, ann, board):
    await begin_turn(ann, "Wren")
    await ann.press("Write")
    await stage.bot.play(SKATE, (await state(ann)).id, moves.SwitchAlter(1, 0), actor=ann.id)
    await ann.fill(entry="Wren's own.")
    await draw(ann)
    await write(ann, "Ash's own.")
    assert await journals(ann) == {(1, "Ash"): "Ash's own.", (1, "Wren"): "Wren's own."}


async def test_nobody_takes_a_seat_that_is_not_theirs(stage, ann, bob):
    board = (await ann.run("skate start", opponent=bob)).response
    for person in (ann, bob):
        await accept(person, board, name=person.name)
    game = await state(ann)
    for move in (moves.AsSeat(1, moves.Concede()), moves.SwitchAlter(1, 1), moves.SetSecrets(True)):
        with pytest.raises(Refusal):
            await stage.bot.play(SKATE, game.id, move, actor=ann.id)


async def test_open_secrets_show_both_sides_and_need_no_hand_over(ann):
    await start(ann, open_secrets=True)
    await draw(ann)
    await write(ann, "One hand.")
    assert "You are **Wren**" in newest(ann).content
    await ann.press("Take my turn")
    assert re.search("Ash: Wakefulness.*Wake Up", newest(ann).content)
    await ann.press("Switch to Ash")
    assert "One hand." in newest(ann).content


async def test_dms_go_to_the_alter_in_front_and_follow_their_edits(ann, board):
    await begin_turn(ann, "Wren")
    wrens = await say(ann, "Wren wrote this.")
    await ann.press("Seal")
    await say(ann, "And this.")
    await ann.press("Wren to Ash: a P.S.")
    await begin_turn(ann, "Ash")
    await ann.edit(wrens, "Wren reworded this.")
    await ann.delete(await say(ann, "Regretted."))
    await say(ann, "Ash wrote this.")
    await ann.press("Seal")
    assert await journals(ann) == {
        (1, "Ash"): "Ash wrote this.",
        (1, "Wren"): "Wren reworded this.\n\nAnd this.",
    }


@pytest.mark.parametrize("command", ["pk;switch Wren", "PK; sw out", "pk!ap front", "tul!list"])
async def test_a_proxy_bots_command_never_joins_an_entry(ann, board, command):
    await begin_turn(ann, "Ash")
    await say(ann, command)
    assert "proxy bot" in newest(ann).content
    await ann.edit(await say(ann, "A slip."), command)
    await say(ann, "Tulips! I said pk; and woke.")
    assert (await state(ann)).state.alters[
        0
    ].lucidity.written.entry == "Tulips! I said pk; and woke."


async def test_each_alter_has_its_own_limits_and_both_hold(ann, board):
    for name, limit in (("Wren", "the attic"), ("Ash", "the cellar")):
        await ann.run("skate limits", ann.dm)
        await ann.press(name)
        await ann.fill(limits=limit)
    duel = (await state(ann)).state
    assert [alter.persona.limits for alter in duel.alters] == ["the cellar", "the attic"]
    await ann.press("I'm Ash")
    assert "the attic" in on_screen(ann) and len(duel.off_limits) == 2


async def test_a_pause_holds_both_and_one_press_resumes(ann, board):
    await begin_turn(ann, "Ash")
    await ann.run("pause", ann.dm)
    await say(ann, "Are you ok?")
    assert "on hold" in newest(ann).content and "both" not in on_screen(ann).split("Resume")[0]
    await ann.press("Resume")
    duel = (await state(ann)).state
    assert duel.halt is None and not duel.alters[0].lucidity.passages


async def test_one_reminder_names_who_is_left_and_none_comes_for_hours(stage, ann, board):
    await play(ann, "Ash", "Early.")
    await stage.wait(7 * HOUR)
    assert "⏰" not in on_screen(ann)
    await stage.wait(2 * HOUR)
    assert on_screen(ann).count("⏰") == 1 and "waiting for **Wren**" in newest(ann).content
    assert "over to Wren" in (await ann.press("Open my turn")).response.content


async def test_a_turn_that_is_opened_again_in_dms_leaves_no_copy_behind(ann, board):
    await ann.press("Open my turn", board)
    await begin_turn(ann, "Wren")
    await say(ann, "Written under the turn.")
    await ann.press("Seal")
    assert "over to Ash" in newest(ann).content and not SECRET.search(on_screen(ann))


async def test_a_missed_deadline_can_be_claimed_by_the_alter_who_sealed(stage, ann):
    await start(ann, deadline=24)
    await play(ann, "Wren", "In time.")
    await stage.wait(DAY + 60)
    await ann.press("Claim the duel")
    assert "Wren wakes: Ash missed" in on_screen(ann)


async def test_either_alter_can_concede(ann, board):
    ways = (await ann.run("skate end", ann.dm)).response
    assert "Ash lets Wren wake" in ways.content and "Wren lets Ash wake" in ways.content
    await ann.press("Ash concedes", ways)
    assert "Wren wakes: Ash conceded" in board.content


@pytest.mark.parametrize("in_server", [False, True])
async def test_a_whole_duel_with_epilogues_keepsake_verify_and_rematch(stage, ann, in_server):
    board = await start(ann, stage.channel if in_server else None)
    while "Rematch" not in labels(board):
        for name in ("Wren", "Ash"):
            await play(ann, name, f"A page by {name}.")
    await ann.press("Wren's epilogue")
    await ann.fill(entry="Wren at dawn.")
    await say(ann, "Ash at dawn.")
    await ann.press("Ash to Wren: my epilogue")
    files = await keepsake(ann)
    for text in ("A page by Ash.", "A page by Wren.", "Ash at dawn.", "Wren at dawn."):
        assert text in files["html"].decode() and text in files["md"].decode()
    assert report(files["json"])[0].startswith("Verified")

    await ann.press("Rematch")
    again = ann.find("First Alter")
    await accept(ann, again, "First Alter", name="Ash")
    await ann.press("Second Alter", again)
    assert boxes(ann.form)[0]["value"] == "Wren"
    await ann.fill()
    assert "Turn 1: Ash or Wren?" in on_screen(ann)
    await ann.press("I'm Ash")
    assert "You are **Ash**, at home in the Nightmarescape" in newest(ann).content


async def test_a_keepsake_in_mid_duel_tells_neither_alter_the_others_secrets(ann, board):
    for name in ("Ash", "Wren"):
        await play(ann, name, f"A page by {name}.")
    files = (await ann.run("skate export", ann.dm)).response.attachments
    data = await files[-1].read()
    assert b"A page by Wren" in data and b'"Played"' not in data and b"awaken" not in data


async def test_erasing_the_account_ends_the_duel_and_forgets_its_alters(stage, ann):
    board = await start(ann, stage.channel)
    await ann.run("mydata", ann.dm)
    await ann.press("Delete…")
    await ann.press("Delete everything")
    assert "nobody wakes" in board.content and not re.search("Ash|Wren", board.content)


async def test_an_account_chooses_among_its_alters_each_with_its_own_limits(ann, bob):
    board = (await ann.run("skate start", ann.dm)).response
    await accept(ann, board, "First Alter", name="Ash", about="Tall.", limits="the cellar")
    await accept(ann, board, "Second Alter", name="Wren", about="Quick.", limits="the attic")
    board = (await ann.run("skate start", opponent=bob)).response
    assert "Who plays?" in (await ann.press("Accept", board)).response.content
    await ann.press("Ash")
    assert [box.get("value") for box in boxes(ann.form) if "options" not in box] == [
        "Ash",
        "Tall.",
        "the cellar",
    ]
    await ann.fill()
    await accept(bob, board, name="Bo")
    assert "the cellar" in on_screen(bob) and not re.search("attic|Wren", on_screen(bob))


async def test_no_saved_alter_is_dropped_unasked(ann, bob):
    board = (await ann.run("skate start", opponent=bob)).response
    for n in range(11):
        await accept(ann, board, name=f"Alter {chr(65 + n)}")
    assert "isn't saved" in newest(ann).content
    choices = (await ann.press("Accept", board)).response

    def offered():
        return {option["label"] for option in controls(choices)[0]["options"]}

    assert "Alter A" in offered() and "Alter K" not in offered()
    assert labels(choices) == ["A new Alter", "Forget…"]
    await ann.press("Forget…", choices)
    await ann.fill(alters=["Alter A", "Alter C"])
    assert {"Alter A", "Alter B", "Alter C"} & offered() == {"Alter B"}
    await ann.choose("Saved Alters", "Alter D", on=choices)
    assert boxes(ann.form)[0]["value"] == "Alter D"


async def test_practice_in_a_server_written_by_dm_has_one_seal(ann):
    await ann.run("skate practice")
    await ann.press("Quick start")
    await draw(ann)
    for text in ("One.", "Two.", "Three."):
        await say(ann, text)
    assert sum("Seal" in labels(message) for message in ann.sees(ann.dm)) == 1
    await ann.press("Seal")
    assert not ann.find("Seal") and "Turn 2" in newest(ann).content


def test_the_one_alter_that_an_earlier_release_saved_is_the_first_of_several():
    name, pronouns = {"by": 7, "words": "Ash"}, {"by": 7, "words": "she"}
    old = encode({"name": name, "pronouns": pronouns, "awaken": 4, "sabotage": 2})
    assert [(one.name, one.awaken) for one in ALTERS.read(old).alters] == [("Ash", 4)]


async def test_the_download_holds_both_alters_drafts(ann, board):
    for name in ("Ash", "Wren"):
        await begin_turn(ann, name)
        await say(ann, f"A draft by {name}.")
        await ann.press("Hand over")
    await ann.run("mydata", ann.dm)
    files = (await ann.press("Download")).response.attachments
    text = "".join([text_of(file.filename, await file.read()) for file in files])
    assert "A draft by Ash." in text and "A draft by Wren." in text


async def test_with_dms_closed_the_private_screen_is_handed_over(stage, ann):
    close_dms(ann)
    board = await start(ann, stage.channel)
    await ann.press("Open my turn", board)
    for name in ("Wren", "Ash"):
        await play(ann, name, f"A page by {name}.")
        assert not SECRET.search(on_screen(ann))
    assert "Turn 2" in board.content


async def test_playing_in_the_open_asks_twice(stage, ann):
    board = await start(ann, stage.channel)
    await ann.press("More…", board)
    await ann.press("Play in the open")
    assert not (await state(ann)).state.in_the_open
    await ann.press("Play in the open")
    assert (await state(ann)).state.in_the_open


async def test_both_seats_go_and_come_back_with_their_account(stage, ann):
    await start(ann, stage.channel)
    game_id = (await state(ann)).id
    await stage.env.as_bot(stage.bot.play(SKATE, game_id, moves.MarkAway(ann.id)))
    game = await state(ann)
    assert game.state.away == (0, 1) and not game.standing.waiting_for
    await ann.press("Resume")
    assert (await state(ann)).state.halt is None
