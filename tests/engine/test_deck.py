from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.cards import DECK
from engine.codec import encode
from engine.deck import (
    JOKERS,
    RULES,
    DrawCards,
    LayCards,
    ShuffleDeck,
    begin,
    cards_named,
    view,
)
from engine.refusal import Refusal, Stale
from tests.support.rules import Sitting

ANN, BOB = 1, 2


@pytest.fixture
def table():
    return Sitting(RULES, begin)


def test_no_card_comes_twice_until_the_deck_is_shuffled(table):
    drawn = [table.play(ANN, DrawCards()).posts[0].view.cards[0] for _ in DECK]
    assert sorted(drawn) == sorted(DECK) and tuple(drawn) != DECK
    with pytest.raises(Refusal, match="empty"):
        table.play(ANN, DrawCards())
    table.play(BOB, ShuffleDeck())
    assert len(table.state.pile) == 52


@pytest.mark.parametrize("count", [0, -1, 53])
def test_an_impossible_count_is_refused(table, count):
    with pytest.raises(Refusal, match="52 left"):
        table.play(ANN, DrawCards(count))


def test_a_button_draws_once(table):
    again = DrawCards(step=table.play(ANN, DrawCards()).posts[0].view.step)
    table.play(BOB, DrawCards(private=True))
    table.play(ANN, again)
    with pytest.raises(Stale):
        table.play(ANN, again)


def test_hands_and_discards_are_secret(table):
    table.play(ANN, DrawCards(3, private=True))
    hand = view(table.state, ANN).hand
    table.play(ANN, LayCards(hand[:1], face_up=False))
    seen = encode([view(table.state, BOB), *table.posts.values()]).decode()
    assert len(hand) == 3 and not any(f'"{card}"' in seen for card in hand)
    assert [RULES.may_read(table.state, who, table.events[0]) for who in (ANN, BOB)] == [
        True,
        False,
    ]


def test_only_its_holder_can_play_a_card(table):
    table.play(ANN, DrawCards(private=True))
    table.play(BOB, DrawCards(private=True))
    move = LayCards(table.state.hands[ANN], face_up=True)
    with pytest.raises(Refusal, match="in your hand"):
        table.play(BOB, move)
    assert table.play(ANN, move).posts[0].view.cards == move.cards


def test_a_shuffle_remembers_the_jokers_and_may_leave_hands_alone(table):
    table.play(ANN, ShuffleDeck(jokers=True))
    table.play(ANN, DrawCards(4, private=True))
    table.play(BOB, ShuffleDeck(keep_hands=True))
    assert (len(table.state.pile), len(table.state.hands[ANN])) == (50, 4)
    assert table.play(BOB, ShuffleDeck(jokers=False)).posts[0].view.returned == 4
    assert (len(table.state.pile), table.state.hands) == (52, {})


def test_whoever_leaves_returns_their_hand(table):
    table.play(ANN, DrawCards(4, private=True))
    table.play(ANN, RULES.leave)
    assert (len(table.state.pile), table.state.hands) == (52, {})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("qh", ("QH",)),
        ("Q♥️ 10♠, 2 c", ("QH", "10S", "2C")),
        ("the Queen of Hearts and red joker", ("QH", "XR")),
        ("joker", ("XB",)),
        ("ALL", ("QH", "XB")),
    ],
)
def test_cards_are_read_as_people_write_them(typed, meant):
    assert cards_named(typed, ("QH", "XB")) == meant


def test_two_jokers_are_both_meant():
    assert cards_named("joker joker", JOKERS) == JOKERS


def test_what_is_no_card_is_named():
    with pytest.raises(Refusal, match="14h"):
        cards_named("QH 14H", ())


MOVES = st.one_of(
    st.builds(DrawCards, st.integers(0, 30), st.booleans()),
    st.builds(ShuffleDeck, st.none() | st.booleans(), st.booleans()),
    st.just(RULES.leave),
    st.booleans(),
)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from([ANN, BOB]), MOVES), max_size=25))
def test_every_card_is_always_in_exactly_one_place(moves):
    table = Sitting(RULES, begin)
    for actor, move in moves:
        if isinstance(move, bool):
            move = LayCards(table.state.hands.get(actor, ())[:2] * 2, face_up=move)
        with suppress(Refusal):
            table.play(actor, move)
        deck = table.state
        everywhere = sum(deck.hands.values(), deck.pile + deck.face_up + deck.face_down)
        assert sorted(everywhere) == sorted(DECK + JOKERS * deck.jokers)
