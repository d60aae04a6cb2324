import pytest

from engine.cards.names import cards_named
from engine.cards.playing import DECK, card_named, label, spelled
from engine.cards.tarot import TAROT
from engine.language import speaking


def test_every_card_is_known_by_each_way_that_we_write_it():
    for card in DECK:
        assert card_named(card) == card_named(label(card)) == card_named(spelled(card)) == card


@pytest.mark.parametrize("typed", ["qh", " Q ♥\ufe0f ", "♡Q", "the queen of hearts", "Queen_Heart"])
def test_a_card_as_people_type_it(typed):
    assert card_named(typed) == "QH"


@pytest.mark.parametrize("typed", ["", "Q", "hearts", "14H", "Q?", "joker", "QH KH"])
def test_what_is_no_card(typed):
    assert card_named(typed) is None


@pytest.mark.parametrize(
    ("language", "typed", "cards"),
    [
        ("en", "10 of spades and 3 of cups", ("10S", "T38")),
        ("es", "10 de picas y 3 de copas", ("10S", "T38")),
        ("es", "Q de corazones, as de treboles, la torre", ("QH", "AC", "T16")),
        ("fr", "dame de coeur, 10 de cœur et 3 d’épée", ("QH", "10H", "T52")),
    ],
)
def test_a_rank_may_be_short_in_the_readers_language(language, typed, cards):
    with speaking(language):
        assert cards_named(typed, TAROT) == cards
