import random
import re

import pytest
from babel.messages.catalog import Catalog
from msgspec.structs import replace

from engine import language
from engine.cards.playing import DECK
from engine.skate.model import moves
from engine.skate.model.events import Entry, Played
from engine.skate.model.pack import Scape, built_in
from engine.skate.model.terms import Action, Level, Options, Page
from engine.skate.model.views import alter_view
from engine.skate.practice import entries as echo
from engine.skate.practice.entries import fragments
from engine.skate.rules import SKATE
from engine.skate.table.invitations import invite
from engine.words import NOBODY, Words
from tests.catalogues.__main__ import write
from tests.support.rules import Sitting
from tests.support.skate_cases import ANN, alter, duel_at

PACK, PARTS = built_in(), fragments()
QUESTIONS = ["What are you afraid of?", "Why did you come?", "Is it cold there?", "Tell me.", ""]


def drawn(card, faces, dice, action=Action.WAKE_UP):
    table = duel_at(alter((card, "3D"), wakefulness=1))
    dice.load(*faces)
    table.play(ANN, moves.TakeAction(1, action))
    return alter_view(table.state, 0)


def practised(seed, topics=()):
    rng, options = random.Random(seed), Options(practice=list(Level)[seed % 2])
    table = Sitting(
        SKATE, lambda ctx: invite(ctx, NOBODY, Scape.DREAM, options, PACK.index), ANN, seed=seed
    )
    table.play(ANN, moves.Accept("Ash", topics=topics))
    while not table.state.ending:
        step = table.state.step
        table.play(ANN, moves.TakeAction(step, rng.choice(alter_view(table.state, 0).actions)))
        table.play(ANN, moves.Seal(step, "An entry.", rng.choice(QUESTIONS)))
    return table.events


def test_every_card_has_an_answer_of_its_own():
    assert len({PARTS.answers[scape][card] for scape in Scape for card in DECK}) == 104


def test_an_entry_answers_its_cards_and_tells_how_the_action_went(dice):
    written = echo.write(drawn("KS", (6, 6, 5), dice))
    assert all(PARTS.answers[Scape.DREAM][card] in written.entry for card in ("KS", "3D"))
    assert any(line in written.entry for line in PARTS.successes[Action.WAKE_UP])
    assert written.entry.endswith(PARTS.criticals["success"])
    assert written.response in PARTS.questions

    written = echo.write(drawn("10C", (1, 2, 3), dice, Action.HARM))
    assert written.entry.endswith(PARTS.failures[Action.HARM])
    assert written.response in PARTS.responses[Action.HARM]


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("What FRIGHTENS you?", "afraid"),
        ("So who are you?", "who are you"),
        ("What did you see when you came?", "what"),
        ("Do you know who built this?", "do"),
        ("And where, then?", "where"),
        ("Somehow, whatever.", None),
    ],
)
def test_it_takes_up_the_question_that_it_was_left(dice, question, word):
    view = replace(drawn("2H", (3, 4, 5), dice), found=Page(None, Words(question)))
    kinds = {one.words.split(",")[0]: one.replies for one in PARTS.subjects + PARTS.openings}
    assert echo.write(view).entry.split("\n")[0] in kinds.get(word, PARTS.replies)


@pytest.mark.parametrize("asked", ["Qu'as-tu vu ?", "Qu’as-tu vu ?", "Que penses-tu de moi ?"])
def test_it_hears_a_french_question_with_either_apostrophe(dice, asked):
    (what,) = (one for one in PARTS.openings if one.words.startswith("what"))
    view = replace(drawn("2H", (3, 4, 5), dice), found=Page(None, Words(asked)))
    with language.speaking("fr"):
        replies = [str(language.Phrase(reply)) for reply in what.replies]
        assert echo.write(view).entry.split("\n")[0] in replies


def test_it_hears_and_writes_in_the_players_language(dice, catalogues):
    (where,) = (one for one in PARTS.openings if one.words == "where")
    catalog = Catalog("de")
    catalog.add(where.words, "wo, woh*")
    catalog.add(where.replies[0], "Hinter der Tür.")
    write("de", catalog)
    language.forget()
    view = replace(drawn("2H", (3, 4, 5), dice), found=Page(None, Words("Wohin gehst du?")))
    with language.speaking("de"):
        written = echo.write(view)
    assert written.entry.startswith("Hinter der Tür.")
    again = replace(view, found=Page(None, Words("Where?")))
    assert where.replies[0] not in echo.write(again, written.said).entry


@pytest.mark.parametrize(
    ("limit", "pack"), [("animals", PACK.digest), ("no dogs", PACK.digest), ("pets", "another")]
)
def test_an_entry_keeps_clear_of_what_is_off_limits(dice, limit, pack):
    view = drawn("2H", (3, 4, 5), dice)
    assert "dog" in echo.write(view).entry
    assert "dog" not in echo.write(replace(view, off_limits=(Words(limit),), pack=pack)).entry


@pytest.mark.parametrize("seed", range(12))
def test_in_a_whole_duel_it_answers_its_prompts_within_the_limits_and_never_repeats(seed):
    topics = PACK.index.topics[:: seed % 3] if seed % 3 else ()
    events = [one for one in practised(seed, topics) if getattr(one, "seat", 0) == 1]
    entries = [one for one in events if isinstance(one, Entry)]
    used = set()
    for entry, turn in zip(entries, (e for e in events if isinstance(e, Played)), strict=True):
        told = {card for card, line in PARTS.answers[entry.scape].items() if line in entry.text}
        used |= {(entry.scape, card) for card in told}
        assert len(told) == len(turn.prompts)
        for card in set(turn.prompts) - told:  # borrowed, since the suit has run out
            assert {(entry.scape, c) for c in PACK.index.allowed(entry.scape, card, topics)} <= used
        assert all(PACK.index.allows(entry.scape, card, topics) for card in told)
    texts = [text for entry in entries for text in (entry.text, entry.response) if text]
    sentences = [one for text in texts for one in re.split(r"(?<=[.?])\s+", text)]
    assert len(sentences) == len(set(sentences))


def test_it_falls_silent_rather_than_repeat(dice):
    view, said, entries = drawn("2H", (3, 4, 5), dice), (), []
    for _ in range(54):
        _, entry, _, said = echo.write(view, said)
        entries.append(entry)
    assert len(set(entries[:52])) == 52 and entries[52:] == ["", ""]
