import pytest

from engine.cards.model import Decks
from engine.cards.rules import RULES
from engine.codec import decode, encode, upgraded
from engine.erasing import authors_in

ANN = 7


def stored(number, sort, words, by):
    name = {"by": by, "words": words}
    offer = {"by": 9, "cards": [], "left": 0, "step": 1, "deck": {"number": number, "name": name}}
    return {"number": number, "sort": sort, "name": name, "offer": {"type": "Drawn", **offer}}


@pytest.mark.parametrize(
    ("decks", "titles", "authors"),
    [
        ([("tarot", "Tarot", ANN)], ["Tarot"], set()),
        ([("playing", "Spielkarten", ANN)], ["Playing cards"], set()),
        ([("tarot", "(erased 1)", -5)], ["Tarot"], set()),
        ([("tarot", "(erased 1)", -5), ("tarot", "Tarot", ANN)], ["(erased 1)", "Tarot"], set()),
        ([("tarot", "Tarot", ANN), ("tarot", "Tarô", ANN)], ["Tarot", "Tarô"], set()),
        ([("tarot", "Fates", ANN), ("own", "Tarot", 8)], ["Fates", "Tarot"], {ANN, 8}),
    ],
)
def test_a_built_in_decks_stored_name_becomes_nobodys(decks, titles, authors):
    old = {"decks": [{}, *(stored(number, *deck) for number, deck in enumerate(decks, 1))]}
    state = decode(upgraded(encode(old), 2, RULES.upgrades), Decks)
    assert [deck.legend().title for deck in state.decks[1:]] == titles
    assert [deck.offer.deck.title for deck in state.decks[1:]] == titles
    assert authors_in(encode(state)) == authors
