"""A net under the tagging: words that give a topic away, in prompts and in the bot's answers."""

import re

import pytest

from engine.cards.playing import DECK
from engine.skate.model.pack import Scape, built_in, rematch_pack
from engine.skate.practice.entries import fragments
from tests.catalogues.skate import plain_lines

SIGNS = {
    "abandonment": "everyone but you|without (you|me)|no place for me|ferry",
    "animals": "dog|cat|fox|whale|bird|hound|moth|beetle|wolves|magpie",
    "being chased": "behind (you|me)|follow(s|ed)|footstep|scent|nearer|circl(ed|ing)|hiding|echo",
    "being watched": "stared?|portrait|theatre|radio",
    "body and illness": "body|fever|hospital|tooth|wrist|eyelid",
    "darkness": "dark",
    "death": "dead|die|funeral|hospital|(one|someone) (I|you) lost|knit(s|ting) (the|my) dark",
    "deep water": "flooded|lake|river|ferry|black water|under the ice|beneath the ice",
    "family": "family|mother|father",
    "fire": "burn(ing|ed)|fire|flame",
    "food": "fork|orange|salad|breakfast|lunch|cake|banquet|toast|peach|dinner|cooked",
    "heights": "bridge|cliff|mountain|jump",
    "humiliation": "impression|laughter",
    "insects": "moth|beetle|spider|fireflies",
    "memory loss": "memor(y|ies)",
    "self-harm": "jump|pinched|managing well without|done enough|breathed less",
    "tight spaces": "lift sank|cupboard|under the bed|has no door",
}
PACK = built_in()


def shows(topic, text):
    return re.search(rf"\b({SIGNS[topic]})s?\b", text, re.IGNORECASE)


@pytest.mark.parametrize("topic", SIGNS)
def test_nothing_that_is_shown_touches_a_topic_that_is_off_limits(topic):
    assert topic in PACK.index.topics
    parts = fragments()
    for scape in Scape:
        for card in {PACK.index.prompt_for(scape, card, [topic]) for card in DECK}:
            assert not shows(topic, PACK.prompt(scape, card).text)
            assert not shows(topic, parts.answers[scape][card])
        for prompt in rematch_pack().prompts[scape].values():
            assert topic in prompt.tags or not shows(topic, prompt.text)
    assert not [line for line in plain_lines() if shows(topic, line)]
