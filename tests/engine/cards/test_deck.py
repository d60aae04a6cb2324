from copy import deepcopy

import pytest

from engine.cards.model import (
    MOST_DECKS,
    AddDeck,
    DealCards,
    DrawCards,
    LayCards,
    Legend,
    PassCards,
    Peek,
    PutBack,
    RemoveDeck,
    ShuffleDeck,
    ShuffleDiscards,
    Sort,
)
from engine.cards.names import cards_named, spoken
from engine.cards.playing import DECK, JOKERS
from engine.cards.rules import RULES, OthersHoldCards, begin, view
from engine.cards.tarot import TAROT, is_reversed
from engine.codec import encode
from engine.refusal import Refusal, Stale
from tests.support.rules import Sitting

ANN, BOB = 1, 2


@pytest.fixture
def table():
    return Sitting(RULES, begin)


def usual(table):
    return table.state.decks[0]


def test_no_card_comes_twice_until_the_deck_is_shuffled(table):
    drawn = [table.play(ANN, DrawCards()).posts[-1].view.cards[0] for _ in DECK]
    assert sorted(drawn) == sorted(DECK) and tuple(drawn) != DECK
    with pytest.raises(Refusal, match="empty"):
        table.play(ANN, DrawCards())
    table.play(BOB, ShuffleDeck())
    assert len(usual(table).pile) == 52


@pytest.mark.parametrize("count", [0, -1, 53])
def test_an_impossible_count_is_refused(table, count):
    with pytest.raises(Refusal, match="52 cards left"):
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
    move = LayCards(usual(table).hands[ANN], face_up=True)
    with pytest.raises(Refusal, match="in your hand"):
        table.play(BOB, move)
    assert table.play(ANN, move).posts[0].view.cards == move.cards


def test_a_shuffle_remembers_the_jokers_and_may_leave_hands_alone(table):
    table.play(ANN, ShuffleDeck(jokers=True))
    table.play(ANN, DrawCards(4, private=True))
    table.play(BOB, ShuffleDeck(keep_hands=True))
    assert (len(usual(table).pile), len(usual(table).hands[ANN])) == (50, 4)
    with pytest.raises(OthersHoldCards):
        table.play(BOB, ShuffleDeck(jokers=False))
    assert table.play(BOB, ShuffleDeck(jokers=False, agreed_at=2)).posts[0].view.returned == 4
    assert (len(usual(table).pile), usual(table).hands) == (52, {})


def test_whoever_leaves_returns_their_hand(table):
    table.play(ANN, DrawCards(4, private=True))
    table.play(ANN, RULES.leave)
    assert (len(usual(table).pile), usual(table).hands) == (52, {})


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
    with pytest.raises(Refusal, match="14H"):
        cards_named("QH 14H", ())


def test_tarot_cards_are_named_whichever_way_up_they_lie():
    assert len({spoken(card) for card in TAROT}) == 78
    hand = ("T16r", "T38", "T10")
    assert cards_named("tower, 3 of cups and Wheel of Fortune", hand, Legend()) == hand
    assert cards_named("The Tower (reversed)", hand) == hand[:1]


def test_reversals_are_an_option(table):
    table.play(ANN, AddDeck("Tarot", Sort.TAROT))
    assert sorted(table.state.decks[1].pile) == sorted(TAROT)
    table.play(ANN, ShuffleDeck(deck=1, reversals=True))
    assert 25 < sum(map(is_reversed, table.state.decks[1].pile)) < 53
    for move in (ShuffleDeck(reversals=True), ShuffleDeck(jokers=True, deck=1)):
        with pytest.raises(Refusal):
            table.play(ANN, move)


def test_named_decks_are_limited_and_their_numbers_are_not_reused(table):
    for number in range(MOST_DECKS):
        table.play(ANN, AddDeck(f"Deck {number}", Sort.PLAYING))
    for name, fault in (("DECK 0", "already"), ("More", "at most")):
        with pytest.raises(Refusal, match=fault):
            table.play(ANN, AddDeck(name, Sort.PLAYING))
    table.play(ANN, RemoveDeck(MOST_DECKS))
    table.play(ANN, AddDeck("More", Sort.TAROT))
    with pytest.raises(Refusal, match="no longer"):
        table.play(ANN, DrawCards(deck=MOST_DECKS))


def test_a_deal_goes_round_the_table_and_a_peek_moves_nothing(table):
    top = table.play(ANN, Peek(4)).events[0].cards
    table.play(ANN, DealCards(2, (BOB, ANN, BOB)))
    assert usual(table).hands == {BOB: top[::2], ANN: top[1::2]}
    table.play(BOB, PassCards(top[:1], ANN))
    assert usual(table).hands == {BOB: top[2:3], ANN: (top[1], top[3], top[0])}


def test_cards_go_back_where_they_are_put(table):
    a, b, c = usual(table).pile[:3]
    table.play(ANN, DrawCards(2, private=True))
    table.play(BOB, DrawCards())
    table.play(ANN, PutBack((b, c), on_top=True))
    table.play(ANN, PutBack((a,), on_top=False))
    pile = usual(table).pile
    assert (pile[:2], pile[-1], len(pile)) == ((b, c), a, 52)


def test_only_the_discards_are_shuffled_in(table):
    table.play(ANN, DrawCards(3, private=True))
    table.play(ANN, DrawCards(5))
    table.play(ANN, LayCards(usual(table).hands[ANN][:2], face_up=False))
    table.play(BOB, ShuffleDiscards())
    seen = view(table.state, ANN)
    assert (seen.left, len(seen.face_up), len(seen.hand), seen.face_down) == (46, 5, 1, 0)


def test_a_restored_deck_does_not_deal_the_cards_that_people_have_seen(table):
    state, seed = table.state, deepcopy(table.seed)
    table.play(ANN, DrawCards(10))
    seen = table.state.decks[0].face_up
    assert seen == state.decks[0].pile[:10]
    table.state, table.seed = state, seed.restored()
    table.play(ANN, DrawCards(10))
    assert table.state.decks[0].face_up != seen
