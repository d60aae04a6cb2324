from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from engine.cards.playing import DECK, Suit, suit
from engine.codec import decode, encode
from engine.skate.model.pack import Pack, PackIndex, Prompt, Scape, built_in, rematch_pack

PACK = built_in()
SETS = (PACK, rematch_pack())
PROMPTS = [pack.prompt(scape, card) for pack in SETS for scape in Scape for card in DECK]


def test_each_card_has_its_own_short_question_in_each_sleepscape():
    assert len({prompt.text for prompt in PROMPTS}) == 208
    assert all(prompt.text.endswith("?") and len(prompt.text) <= 170 for prompt in PROMPTS)


@pytest.mark.parametrize(("scape", "kind"), list(product(Scape, Suit)))
def test_each_suit_has_three_prompts_with_no_tag(scape, kind):
    for pack in SETS:
        assert sum(not pack.prompt(scape, card).tags for card in DECK if suit(card) is kind) >= 3


def test_the_second_set_is_about_the_other_alter_with_the_same_topics_and_traits():
    assert all("other Alter" in prompt.text for prompt in PROMPTS[104:])
    assert (SETS[1].index.topics, SETS[1].traits) == (PACK.index.topics, PACK.traits)


def test_the_index_is_small_and_survives_a_snapshot():
    assert len(encode(replace(PACK.index, traits=()))) < 1000
    assert decode(encode(PACK.index), PackIndex) == PACK.index


def test_the_digest_follows_the_content():
    assert decode(encode(PACK), Pack).digest == PACK.digest
    changed = PACK.prompts | {Scape.DREAM: PACK.prompts[Scape.DREAM] | {"AH": Prompt("Who?")}}
    others = [replace(PACK, name="x"), replace(PACK, prompts=changed), replace(PACK, traits=())]
    assert len({pack.digest for pack in [PACK, *others]}) == 4


@given(
    st.sampled_from(Scape),
    st.sampled_from(DECK),
    st.sets(st.sampled_from([*PACK.index.topics, "not in this pack"])),
)
def test_a_prompt_gives_way_to_an_allowed_of_its_suit(scape, card, off_limits):
    allowed = [
        other
        for other in DECK
        if suit(other) is suit(card) and not off_limits & set(PACK.prompt(scape, other).tags)
    ]
    shown = PACK.index.prompt_for(scape, card, off_limits)
    assert shown in allowed
    assert shown == card or card not in allowed


@pytest.mark.parametrize("topic", PACK.index.topics)
def test_substitutes_are_spread_evenly(topic):
    for scape, kind in product(Scape, Suit):
        cards = [card for card in DECK if suit(card) is kind]
        shown = Counter(PACK.index.prompt_for(scape, card, [topic]) for card in cards)
        assert max(shown.values()) - min(shown.values()) <= 1


def test_the_traits_include_a_dearer_stronger_harm_and_a_disclosure():
    assert len({trait.name for trait in PACK.traits}) >= 8
    assert any(trait.harm_cost > 1 and trait.harm_extra for trait in PACK.traits)
    assert any(trait.discloses for trait in PACK.traits)
