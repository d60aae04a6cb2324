"""The opponent's journal, put together from whole sentences, each written once in a duel."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec import Struct

from engine.cards.playing import DECK, Card, rank, suit
from engine.language import Phrase
from engine.skate.model.pack import Scape, built_in
from engine.skate.model.terms import Action, Closing, Critical
from engine.skate.model.views import AlterView
from engine.words import folded


def _plain(text: str) -> str:
    return folded(text).replace("’", "'")  # phones curl apostrophes


class Question(Struct, frozen=True):
    words: str  # those that show the topic, with commas between; * stands for any ending
    replies: tuple[str, ...]

    def place_in(self, text: str) -> int | None:
        words = filter(None, map(_plain, str(Phrase(self.words)).split(",")))
        pattern = "|".join(re.escape(word).replace(r"\*", r"\w*") for word in words)
        found = re.search(rf"\b({pattern})\b", _plain(text))
        return found.start() if found else None


class Fragments(Struct, frozen=True):
    answers: dict[Scape, dict[Card, str]]
    successes: dict[Action, tuple[str, ...]]
    failures: dict[Action, tuple[str, ...]]
    criticals: dict[Critical, tuple[str, ...]]
    responses: dict[Action, tuple[str, ...]]
    subjects: tuple[Question, ...]
    openings: tuple[Question, ...]
    replies: tuple[str, ...]
    questions: tuple[str, ...]
    epilogues: dict[Closing, str]


class Written(NamedTuple):
    prompts: tuple[Card, ...]  # after any swaps
    entry: str  # empty only once it has nothing new left to say
    response: str
    said: tuple[int, ...]


@cache
def fragments() -> Fragments:
    data = files("engine.skate").joinpath("data/fragments.toml").read_bytes()
    return msgspec.toml.decode(data, type=Fragments)


def write(view: AlterView, said: Sequence[int] = (), salt: str = "") -> Written:
    """Once the card is drawn: a reply, an answer to each prompt, and how the action went.

    `said` is what its last turn gave back. `salt` varies the choice of lines from duel to duel.
    """
    assert view.lucidity is not None
    result, parts, writer = view.lucidity.result, fragments(), _Writer(said, salt)
    asked = view.found.response if view.found else None
    reply = writer.any_of(*_replies_to(asked), parts.replies) if asked else ""

    prompts, lines, answers = [], [], parts.answers[view.scape]
    for card in view.lucidity.prompts:
        new = next((one for one in _nearest(view, card) if writer.is_new(answers[one])), None)
        lines.append(writer.any_of([answers[new]] if new else []))
        swaps = new and suit(new) is suit(card) and view.pack == built_in().digest
        prompts.append(new if new and swaps else card)
    outcome = writer.any_of((parts.successes if result.success else parts.failures)[result.action])
    if result.critical and outcome:
        outcome = f"{outcome} {writer.any_of(parts.criticals[result.critical])}".rstrip()

    # Its own question hints only at what the rules disclose anyway.
    if view.discloses:
        response = writer.any_of(parts.responses[view.discloses])
    else:
        response = writer.any_of(parts.questions) if view.step % 2 else ""
    entry = "\n\n".join(filter(None, [reply, *lines, outcome]))
    return Written(tuple(prompts), entry, response, tuple(writer.said))


def epilogue(closing: Closing) -> str:
    return str(Phrase(fragments().epilogues[closing]))


class _Writer:
    """Remembers lines by their English, so that a change of language repeats nothing."""

    def __init__(self, said: Sequence[int], salt: str) -> None:
        self.said, self._salt = list(said), salt

    def is_new(self, line: str) -> bool:
        return crc32(line.encode()) not in self.said

    def any_of(self, *choices: Iterable[str]) -> str:
        """A new line from the first of these that has one, in the writer's language."""
        for lines in choices:
            if new := [line for line in lines if self.is_new(line)]:
                line = new[crc32(f"{self._salt}/{len(self.said)}".encode()) % len(new)]
                self.said.append(crc32(line.encode()))
                return str(Phrase(line))
        return ""


def _replies_to(question: str) -> list[tuple[str, ...]]:
    """The replies to a question: those on its topic, then those for its first question word."""
    parts = fragments()
    about = [one.replies for one in parts.subjects if one.place_in(question) is not None]
    places = [(one.place_in(question), one.replies) for one in parts.openings]
    opened = sorted((place, replies) for place, replies in places if place is not None)
    return about + [replies for _, replies in opened[:1]]


def _nearest(view: AlterView, card: Card) -> list[Card]:
    """The answers follow the built-in tags. Against limits in other terms, use untagged ones."""
    index = built_in().index
    barred = view.off_limits if set(view.off_limits) <= set(index.topics) else index.topics
    allowed = (one for one in DECK if index.allows(view.scape, one, barred))
    return sorted(allowed, key=lambda c: (suit(c) is not suit(card), abs(rank(c) - rank(card))))
