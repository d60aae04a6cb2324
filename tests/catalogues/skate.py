"""Notes to translators on Dream Skate's prompts, Traits and practice texts."""

from functools import cache

from engine.cards.playing import DECK
from engine.skate.model.pack import Scape, built_in, rematch_pack
from engine.skate.packs.builder import PROMPT
from engine.skate.practice.entries import fragments
from engine.skate.practice.hearing import MOST_SKIPPED
from engine.words import NAME

NAMES = {built_in().name, rematch_pack().name}  # never shown to players


def _afresh(tags):
    listed = ", ".join(tags) or "none"
    return f"Tags: {listed}. Write it afresh, touching no other off-limits topic"


def plain_lines():
    """What the practice opponent may write whatever is off limits."""
    parts = fragments()
    kinds = (parts.successes, parts.failures, parts.criticals, parts.responses, parts.epilogues)
    return [
        *(line for kind in kinds for lines in kind.values() for line in lines),
        *(line for one in parts.subjects for line in one.replies),
        *(line for lines in parts.suggested.values() for line in lines),
        parts.quoting,
        *parts.asking_back,
        *parts.meetings,
        *(line for lines in parts.rematch_answers.values() for line in lines.values()),
        *parts.questions,
    ]


@cache
def notes():
    parts = fragments()
    found = {line: f"The practice opponent, to the player. {_afresh(())}" for line in plain_lines()}
    for question, lines in parts.suggested.items():
        found |= {line: f"{found[line]}. It answers: {question}" for line in lines}
    for line in parts.meetings:
        found[line] += ". {thing} is any name or phrase, so nothing may agree with it"
    for one in parts.subjects:
        found[one.asked] = (
            "Never shown. List any number of whole questions, as a player would put them in your "
            "language, with commas between. Punctuation is ignored, and * stands for up to "
            f"{MOST_SKIPPED} words. Each gets: {one.replies[0]}"
        )
    for scape in Scape:
        for card in DECK:
            for name, pack in (("Prompt", built_in()), ("Rematch prompt", rematch_pack())):
                prompt = pack.prompt(scape, card)
                note = f"{name} {card}, {scape}. {_afresh(prompt.tags)}"
                found[prompt.text] = f"{note}; at most {PROMPT} characters"
            note = f"The practice opponent's answer to prompt {card}, {scape}"
            tags = built_in().prompt(scape, card).tags
            found[parts.answers[scape][card]] = f"{note}. {_afresh(tags)}"
        for card, line in parts.rematch_answers[scape].items():
            prompt = rematch_pack().prompt(scape, card)
            found[line] = f"The practice opponent's answer to: {prompt.text} {_afresh(prompt.tags)}"
    for trait in built_in().traits:
        found[trait.name] = f"A Trait's name: at most {NAME} characters"
        found[trait.text] = f"What the Trait {trait.name} does"
    return found
