import random
import re

import pytest
from babel.messages.catalog import Catalog
from msgspec.structs import replace

from engine import language
from engine.cards.playing import DECK
from engine.skate.model import moves
from engine.skate.model.events import Entry, Epilogue, Played
from engine.skate.model.pack import Scape, built_in, rematch_pack
from engine.skate.model.terms import Action, Level, Options, Page
from engine.skate.model.views import alter_view
from engine.skate.practice import entries as echo
from engine.skate.practice.entries import Voice, fragments
from engine.skate.practice.hearing import question_in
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


def practised(seed, topics=(), pack=PACK, before=()):
    rng, options = random.Random(seed), Options(practice=list(Level)[seed % 2])
    table = Sitting(
        SKATE,
        lambda ctx: invite(ctx, NOBODY, Scape.DREAM, options, pack.index, before),
        ANN,
        seed=seed,
    )
    table.play(ANN, moves.Accept("Ash", topics=topics))
    while not table.state.ending:
        step = table.state.step
        table.play(ANN, moves.TakeAction(step, rng.choice(alter_view(table.state, 0).actions)))
        table.play(ANN, moves.Seal(step, "An entry.", rng.choice(QUESTIONS)))
    return table


def test_every_card_has_an_answer_of_its_own():
    assert len({PARTS.answers[scape][card] for scape in Scape for card in DECK}) == 104


def test_an_entry_answers_its_cards_and_tells_how_the_action_went(dice):
    written = echo.write(drawn("KS", (6, 6, 5), dice), Voice())
    assert all(PARTS.answers[Scape.DREAM][card] in written.entry for card in ("KS", "3D"))
    assert any(line in written.entry for line in PARTS.successes[Action.WAKE_UP])
    assert written.entry.endswith(PARTS.criticals["success"])
    assert written.response in PARTS.questions

    written = echo.write(drawn("10C", (1, 2, 3), dice, Action.HARM), Voice())
    assert written.entry.endswith(PARTS.failures[Action.HARM])
    assert written.response in PARTS.responses[Action.HARM]


def asked(dice, question, voice=None):
    view = replace(drawn("2H", (3, 4, 5), dice), found=Page(None, Words(question, ANN)))
    return echo.write(view, voice or Voice())


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("What FRIGHTENS you most?", 0),
        ("What are you most afraid of, Echo?", 0),
        ("Can you ever forgive me?", 1),
        ("What will you do first, if you wake?", 2),
        ("So, who are you?", 5),
    ],
)
def test_it_quotes_and_answers_a_question_about_itself(dice, question, subject):
    written = asked(dice, question)
    quote, reply = written.entry.split("\n")[-2:]
    assert quote == f"You asked, “{question}”" and reply in PARTS.subjects[subject].replies
    assert written.entry.by == ANN, "erasing their words must reach the quotation"


@pytest.mark.parametrize(
    "question",
    ["Where is the key?", "What do you want me to do with {it}?", "Who are you hiding from?", "…"],
)
def test_it_asks_back_rather_than_invent_an_answer(dice, question):
    written = asked(dice, question)
    quote, reply = written.entry.split("\n")[-2:]
    assert question in quote and reply in PARTS.asking_back and reply.endswith("?")
    assert not written.response, "one question a page is enough"


@pytest.mark.parametrize(
    ("entry", "heard"),
    [
        ("I ran. Did you follow me?", "Did you follow me?"),
        ("Who knows?\n\nI ran.\n*Were you there?*", "Were you there?"),
        ('"Go home." Why would she say that?!', "Why would she say that?!"),
        ("J'ai couru. Où étais-tu\N{NO-BREAK SPACE}?", "Où étais-tu\N{NO-BREAK SPACE}?"),
        ("Quoi ? Tu dors ?", "Tu dors ?"),
        ("Corrí. ¿Dónde estabas?", "¿Dónde estabas?"),
        ("Did you follow me? I ran.", None),
        ('The fox said, "Which day?"', None),
        ("I ran. ||Was it you?||", None),
        ("I ran. ???", None),
        ("and " * 200 + "why?", None),
    ],
)
def test_it_hears_a_question_that_ends_an_entry(entry, heard):
    assert question_in(Page(Words(entry, ANN))) == heard
    assert question_in(Page(Words(entry, ANN), Words("This one?"))) == "This one?"


def test_it_hears_and_writes_in_the_players_language(dice, catalogues):
    who, catalog, voice = PARTS.subjects[5], Catalog("fr"), Voice()
    catalog.add(who.asked, "qui es-tu, qu'est-ce que tu es *")
    catalog.add(who.replies[0], "Ta prochaine phrase.")
    catalog.add(PARTS.quoting, "« {question} »")
    write("fr", catalog)
    language.forget()
    with language.speaking("fr"):
        written = asked(dice, "Qu’est-ce que tu es, au fond ?", voice)
    assert written.entry.endswith("« Qu’est-ce que tu es, au fond ? »\nTa prochaine phrase.")
    assert who.replies[0] not in asked(dice, "Who are you?", voice).entry


def test_it_meets_each_thing_that_the_player_established_once_and_in_their_homescape(dice):
    home, voice = drawn("2H", (3, 4, 5), dice), Voice()
    away, things = replace(home, at_home=False), [Words("the salt lighthouse", ANN)]
    assert "lighthouse" not in echo.write(home, voice, things).entry
    entry = echo.write(away, voice, things).entry
    assert "“the salt lighthouse”" in entry and entry.by == ANN
    assert echo.write(away, voice, things).entry.by == NOBODY
    assert "“a heron”" in echo.write(away, voice, [*things, Words("a heron", ANN)]).entry


def test_a_line_from_an_earlier_duel_returns_last_and_the_oldest_first():
    earlier = Voice()
    assert [earlier.pick([line]) for line in "bac"] == list("bac")
    voice = Voice(before=earlier.said)
    assert [voice.pick("abc", "d") for _ in range(5)] == [*"dbac", None]


@pytest.mark.parametrize("seed", range(6))
def test_in_a_rematch_it_answers_the_second_set_and_opens_with_new_questions(seed):
    def questions(table):
        return [e.response for e in table.events if isinstance(e, Entry) and e.seat and e.response]

    first = practised(seed)
    second = practised(seed + 100, pack=rematch_pack(), before=first.state.alters[1].said)
    fresh = len(PARTS.questions) - len(set(questions(first)) & set(PARTS.questions))
    assert fresh and not set(questions(first)) & set(questions(second)[:fresh])
    its_own = [one for one in second.events if getattr(one, "seat", 0) == 1]
    entries, turns = ([e for e in its_own if isinstance(e, kind)] for kind in (Entry, Played))
    for entry, turn in zip(entries[:4], turns, strict=False):
        assert all(PARTS.rematch_answers[turn.scape][card] in entry.text for card in turn.prompts)
    last = [e.text for table in (first, second) for e in table.events if isinstance(e, Epilogue)]
    assert len(set(last)) == 2


def test_its_answers_to_the_second_set_are_for_untagged_prompts_of_every_suit():
    for scape in Scape:
        cards = PARTS.rematch_answers[scape]
        assert not any(rematch_pack().prompt(scape, card).tags for card in cards)
        assert sorted(card[-1] for card in cards) == sorted("HDCS" * 4)


@pytest.mark.parametrize(
    ("limit", "pack"), [("animals", PACK.digest), ("no dogs", PACK.digest), ("pets", "another")]
)
def test_an_entry_keeps_clear_of_what_is_off_limits(dice, limit, pack):
    view = drawn("2H", (3, 4, 5), dice)
    assert "dog" in echo.write(view, Voice()).entry
    assert (
        "dog" not in echo.write(replace(view, off_limits=(Words(limit),), pack=pack), Voice()).entry
    )


@pytest.mark.parametrize("seed", range(12))
def test_in_a_whole_duel_it_answers_its_prompts_within_the_limits_and_never_repeats(seed):
    topics = PACK.index.topics[:: seed % 3] if seed % 3 else ()
    events = [one for one in practised(seed, topics).events if getattr(one, "seat", 0) == 1]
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
    texts = [re.sub(r"You asked, “.*”\n", "", text) for text in texts]  # the player may repeat
    sentences = [one for text in texts for one in re.split(r"(?<=[.?])\s+", text)]
    assert len(sentences) == len(set(sentences))


def test_it_falls_silent_rather_than_repeat(dice):
    view, voice = drawn("2H", (3, 4, 5), dice), Voice()
    entries = [echo.write(view, voice).entry for _ in range(54)]
    assert len(set(entries[:52])) == 52 and entries[52:] == ["", ""]
