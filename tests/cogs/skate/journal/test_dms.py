"""The other Alter reads only what its author was shown as this duel's entry, and left there."""

import random
import re
from contextlib import asynccontextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cogs import prose
from cogs.kit.text import width
from cogs.skate.common import routes
from cogs.skate.journal import forms, inbox, messages
from cogs.skate.journal.inbox import INBOX
from engine.notices import HOUR
from engine.refusal import Stale
from engine.skate.model import moves
from engine.skate.rules import SKATE
from engine.skate.turns import lucidity
from engine.store import Unsaved
from ops.playground.simulator import stored
from ops.playground.skate import accept, draw, start_duel, write
from ops.playground.stage import boxes, controls, labels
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


@pytest.mark.parametrize("piece", ["😀", "a😀 ", "Some 😀 words.\n\n"])
@pytest.mark.parametrize("units", [4001, 8000, 12_000, 13_000])
def test_boxes_hold_emoji(piece, units):
    text = (piece * (units // width(piece))).strip()
    parts = forms.boxes(text, "Entry")
    assert len(parts) <= 4 and all(width(box.value) <= 4000 for box in parts)
    assert forms.joined({box.key: box.value for box in parts}) == text


MARKED = st.lists(st.sampled_from(["*", "**", "_", "__", "~~", "||", "a", "b ", " "]), max_size=8)


@given(MARKED, MARKED)
def test_marks_never_pair_across_dms(first, second):
    one, two = (prose.self_contained("".join(["x", *dm, "x"])) for dm in (first, second))
    assert prose.lines_of(one) == prose.lines_of("".join(["x", *first, "x"]))
    assert prose.lines_of(f"{one}\n\n{two}") == [*prose.lines_of(one), [], *prose.lines_of(two)]


def test_a_link_keeps_its_underscores():
    text = "*See* https://a.example/_b_/__c__"
    assert [run.text for run in prose.lines_of(text)[0]] == ["See", text[6:]]
    assert prose.self_contained(text) == text


class Writer:
    """Ann does anything in her duels. Each text that she writes has a word of its own."""

    def __init__(self, stage, ann, partners, seed):
        self.stage, self.ann, self.partners = stage, ann, partners  # by their Alters' names
        self.chance = random.Random(seed)
        self.count = 0
        self.is_paused = False
        self.dms = {}  # the present word of each DM that she hasn't deleted
        self.shown = {name: set() for name in partners}  # as the entry for that Alter
        self.taken_back = set()
        self.read = {name: set() for name in partners}
        self.edits = {}  # the word that an edit replaced, by the word that replaced it

    def word(self):
        self.count += 1
        return f"w{self.count}w"

    def screens(self):
        return [m for m in self.ann.sees(self.ann.dm) if stored(m).author_id != self.ann.id]

    async def say(self):
        word = self.word()
        self.dms[await say(self.ann, word)] = word
        if self.is_paused and len(self.partners) == 1:
            self.taken_back.add(word)

    async def edit(self):
        if self.dms:
            message, word = self.chance.choice(list(self.dms)[-4:]), self.word()
            self.taken_back.add(old := self.dms[message])
            self.dms[message], self.edits[word] = word, old
            await self.ann.edit(message, word)

    async def delete(self):
        if self.dms:
            message = self.chance.choice(list(self.dms)[-4:])
            self.taken_back.add(self.dms.pop(message))
            await self.ann.delete(message)

    async def restart(self):
        async with offline(self.stage):
            for _ in range(self.chance.randrange(4)):
                await self.chance.choice([self.say, self.edit, self.delete])()

    async def press(self):
        wanted = r"Seal$|Take out|Nowhere|Read (and seal|draft)|Edit (draft|entry)|Write$|Ash.*: "
        offers = [(m, b) for m in self.screens()[:8] for b in labels(m) if re.match(wanted, b)]
        if not offers:
            return
        odds = [5 if label == "Seal" or ": " in label else 1 for _, label in offers]
        screen, label = self.chance.choices(offers, odds)[0]
        if chosen := re.match(r"Ash\w* and (\w+): ", label):
            self.shown[chosen[1]] |= words_in(screen.content)
        if label == "Take out last":
            self.taken_back.add(re.findall(r"w\d+w", screen.content)[-1])
        await self.ann.press(label, screen)
        if self.ann.form:
            await self.fill()

    async def fill(self):
        """The form may stay open while a DM changes the draft behind it."""
        form, box, word = self.ann._form, boxes(self.ann.form)[0], self.word()
        (name,) = (name for name in self.partners if name in str(self.ann.form))
        self.shown[name].add(word)
        if self.chance.random() < 0.3:
            await self.chance.choice([self.edit, self.delete])()
        self.ann._form = form
        await self.ann.fill(entry=f"{box.get('value', '')}\n\n{word}")

    async def draw(self):
        for screen in self.screens():
            if {*labels(screen)} & {"Take my turn", "Scry: off"}:
                if "Take my turn" in labels(screen):
                    await self.ann.press("Take my turn", screen)
                if "Wake Up" in labels(screen):
                    await self.ann.press("Wake Up", screen)
                return

    async def partner(self):
        person = self.chance.choice(list(self.partners.values()))
        (duel,) = await self.stage.bot.store.games_of(person.id, finished=True)
        state, luck = (await self.stage.bot.store.load(SKATE, duel.id)).state, self.chance.random()
        if state.ending:
            return
        self.is_paused = not state.halt and luck < 0.25
        if state.halt:
            resume = routes.PLAY(duel.id, moves.Resume())
            board = next(m for m in self.stage.messages() if resume in str(controls(m)))
            for one in (person, self.ann):
                await one.press("Resume", board)
        elif self.is_paused:
            await person.run("pause")
        elif luck < 0.3 and state.step > 2:
            await concede(person)
        elif not state.alters[1].sealed:
            await draw(person)
            await write(person, "Theirs.")
        await self.stage.wait(1)

    async def check(self):
        # With several duels, being shown is not enough: she must have chosen that duel.
        for screen in self.screens() if len(self.partners) == 1 else ():
            if heading := re.search(r"draft for (\w+)", screen.content):
                self.shown[heading[1]] |= words_in(screen.content)
        for name, person in self.partners.items():
            for new, old in self.edits.items():  # An edit stands in the place of what it replaced.
                if old in self.shown[name]:
                    self.shown[name].add(new)
            (duel,) = await self.stage.bot.store.games_of(person.id, finished=True)
            game = await self.stage.bot.store.load(SKATE, duel.id)
            known = f"{read_by(person)} {await self.stage.bot.store.history(game, person.id)}"
            news = words_in(known) - self.read[name]
            assert news <= self.shown[name] and not news & self.taken_back
            self.read[name] |= news


def words_in(text):
    return set(re.findall(r"w\d+w", text))


@pytest.mark.parametrize(("duels", "seed"), [(1, 1), (1, 2), (2, 3), (3, 4)])
async def test_the_rule_holds_whatever_the_writer_does(stage, ann, duels, seed):
    partners = {name: stage.person(name.lower()) for name in ("Wren", "Moss", "Fern")[:duels]}
    writer = Writer(stage, ann, partners, seed)
    for name, person in partners.items():
        await start_duel(ann, person, names=("Ash", name))
    odds = {"say": 7, "edit": 2, "delete": 2, "press": 7, "draw": 3, "partner": 3, "restart": 1}
    for deed in writer.chance.choices(list(odds), list(odds.values()), k=120):
        await getattr(writer, deed)()
        await writer.check()
    read = set().union(*writer.read.values())
    assert len(read) >= 3 and writer.taken_back - read
