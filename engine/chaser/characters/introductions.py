"""The last moment of the set-up, when the table reads its characters side by side."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from engine.chaser.model.character import Character, Relationship, Strategy
from engine.chaser.model.dream_map import SetupStage
from engine.chaser.model.state import Campaign
from engine.chaser.model.terms import Record
from engine.chaser.model.update import CampaignUpdate
from engine.game import Post, View
from engine.words import Words, folded

INTRODUCTIONS = "introductions"
STEM = 4  # letters that two forms of one word have in common, at least
ENDING = 3  # and that the shorter may add to them


class Introduction(Record, frozen=True):
    player: int
    name: Words
    role: Words
    strategies: tuple[Strategy, ...]
    relationships: tuple[Relationship, ...]
    belongings: tuple[Words, ...]


class IntroductionsView(View, frozen=True):
    characters: tuple[Introduction, ...] = ()  # none once the moment has passed
    no_rolls: bool = False


Owned = tuple[Words, Words]  # a character's name, and one of their Strategies


def introduced(characters: Sequence[Character]) -> tuple[Introduction, ...]:
    return tuple(
        Introduction(
            one.player, one.stored_name, one.role, one.strategies, one.relationships, one.belongings
        )
        for one in characters
    )


def posts(state: Campaign) -> Iterator[Post]:
    if _is_time(state):
        yield Post(INTRODUCTIONS, IntroductionsView(introduced(state.present), state.no_rolls))


def close(update: CampaignUpdate, before: Campaign) -> None:
    if _is_time(before) and not _is_time(update.state) and not update.has_posted(INTRODUCTIONS):
        update.post(INTRODUCTIONS, IntroductionsView())


def look_alikes(characters: Sequence[Introduction]) -> list[tuple[Owned, Owned]]:
    """Strategies that may do the same job, going by their names alone."""
    owned = [(one.name, strategy.name) for one in characters for strategy in one.strategies]
    return [(one, other) for one, other in combinations(owned, 2) if alike(one[1], other[1])]


def alike(first: str, second: str) -> bool:
    """Whether each word of one has a form of itself in the other."""
    one, other = words_in(first), words_in(second)
    return _is_within(one, other) or _is_within(other, one)


def words_in(text: str) -> list[str]:
    return re.findall(r"\w+", folded(text)) or [text]


def _is_within(few: list[str], many: list[str]) -> bool:
    return all(any(_are_forms(word, other) for other in many) for word in few)


def _are_forms(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    stem = max(STEM, len(short) - ENDING)
    if short[:stem] == long[:stem]:
        return True
    # One word may be inside the other: in a compound, or in a script that has no spaces.
    return short in long and len(short) > (1 if short >= "\u2e80" else STEM)


def _is_time(state: Campaign) -> bool:
    if state.map.stage is not SetupStage.CHARACTERS or state.finished:
        return False
    return len(state.present) > 1 and all(seat.ready for seat in state.present)
