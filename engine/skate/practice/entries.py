"""The opponent's journal, put together from whole sentences, each written once in a duel."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec import Struct

from engine.cards.playing import Card, rank, suit
from engine.language import Phrase
from engine.skate.model.pack import Scape, built_in, rematch_pack
from engine.skate.model.terms import Action, Closing, Critical
from engine.skate.model.views import AlterView
from engine.skate.practice import hearing
from engine.words import NOBODY, Words, same


class Subject(Struct, frozen=True):
    asked: str  # the questions that the replies fit, as `hearing.is_among` reads them
    replies: tuple[str, ...]


class Fragments(Struct, frozen=True):
    answers: dict[Scape, dict[Card, str]]
    rematch_answers: dict[Scape, dict[Card, str]]
    successes: dict[Action, tuple[str, ...]]
    failures: dict[Action, tuple[str, ...]]
    criticals: dict[Critical, tuple[str, ...]]
    responses: dict[Action, tuple[str, ...]]
    quoting: str
    subjects: tuple[Subject, ...]
    suggested: dict[str, tuple[str, ...]]
    asking_back: tuple[str, ...]
    meetings: tuple[str, ...]
    questions: tuple[str, ...]
    epilogues: dict[Closing, tuple[str, ...]]


class Written(NamedTuple):
    prompts: tuple[Card, ...]  # after any swaps
    entry: Words  # empty only once it has nothing new left to say
    response: Words


@cache
def fragments() -> Fragments:
    data = files("engine.skate").joinpath("data/fragments.toml").read_bytes()
    return msgspec.toml.decode(data, type=Fragments)


class Voice:
    """Picks lines. It remembers them by their English, so a change of language repeats nothing.

    `said` has this duel's lines, and `before` those of earlier duels, the longest ago first.
    `salt` varies the choice from duel to duel.
    """

    def __init__(self, said: Sequence[int] = (), before: Sequence[int] = (), salt: str = ""):
        self.said, self._salt = list(said), salt
        self._recency = {line: n for n, line in enumerate(before, 1)}

    def pick(self, *choices: Iterable[str]) -> str | None:
        """A line that the player has never read, from the first choice that has one.

        Failing that, it is the one that they read longest ago, and never one from this duel.
        """
        left = [[line for line in lines if _key(line) not in self.said] for lines in choices]
        for lines in left:
            if new := [line for line in lines if _key(line) not in self._recency]:
                line = new[crc32(f"{self._salt}/{len(self.said)}".encode()) % len(new)]
                break
        else:
            if not (old := [line for lines in left for line in lines]):
                return None
            line = min(old, key=lambda line: self._recency[_key(line)])
        self.said.append(_key(line))
        return line

    def say(self, *choices: Iterable[str], **values: str) -> str:
        """`pick`, in the player's language."""
        line = self.pick(*choices)
        return str(Phrase(line, **values)) if line else ""


def write(
    view: AlterView, voice: Voice | None = None, established: Sequence[Words] = ()
) -> Written:
    """Once the card is drawn: an answer to each prompt, how the action went, and a reply.

    `established` is what the player's Progress has put in their Homescape.
    """
    assert view.lucidity is not None
    result, parts, voice = view.lucidity.result, fragments(), voice or Voice()
    answered = [_answer(view, card, voice) for card in view.lucidity.prompts]
    meeting = "" if view.at_home else _meeting(established, voice)
    outcome = voice.say((parts.successes if result.success else parts.failures)[result.action])
    if result.critical and outcome:
        outcome = f"{outcome} {voice.say(parts.criticals[result.critical])}".rstrip()
    asked = hearing.question_in(view.found) if view.found else None
    reply, asks_back = _reply(asked, voice) if asked else ("", False)

    # Its own question hints only at what the rules disclose anyway.
    if view.discloses:
        response = voice.say(parts.responses[view.discloses], parts.questions)
    else:
        response = voice.say(parts.questions) if view.step % 2 and not asks_back else ""
    text = "\n\n".join(filter(None, [*(line for _, line in answered), meeting, outcome, reply]))
    # A page that quotes the player counts as theirs, so that erasing their words reaches it.
    author = asked.by if asked and reply else established[-1].by if meeting else NOBODY
    return Written(tuple(card for card, _ in answered), Words(text, author), Words(response))


def epilogue(closing: Closing, voice: Voice) -> str:
    return voice.say(fragments().epilogues[closing])


def _key(line: str) -> int:
    return crc32(line.encode())


def _mark(count: int) -> int:
    """Stands in `said` for the player's newest thing, so that none of their words is kept there."""
    return _key(f"established {count}")


def _meeting(established: Sequence[Words], voice: Voice) -> str:
    if not established or _mark(len(established)) in voice.said:
        return ""
    voice.said.append(_mark(len(established)))
    return voice.say(fragments().meetings, thing=established[-1])


def _reply(question: str, voice: Voice) -> tuple[str, bool]:
    """The question and its answer, and whether that answer is a question of its own."""
    parts = fragments()
    fitting = (one for one in parts.subjects if hearing.is_among(question, str(Phrase(one.asked))))
    known = (lines for one, lines in parts.suggested.items() if same(question, str(Phrase(one))))
    answer = voice.say(*known, *(one.replies for one in fitting))
    if not (line := answer or voice.say(parts.asking_back)):
        return "", False
    return f"{Phrase(parts.quoting, question=question)}\n{line}", not answer


def _answer(view: AlterView, card: Card, voice: Voice) -> tuple[Card, str]:
    """The prompt that it takes, and its answer. Like a player, it may swap within the suit."""
    is_rematch = view.pack == rematch_pack().digest
    pack = rematch_pack() if is_rematch else built_in()
    answers = (fragments().rematch_answers if is_rematch else fragments().answers)[view.scape]
    # The answers follow the built-in tags. Against limits in other terms, use untagged ones.
    topics = built_in().index.topics
    barred = view.off_limits if set(view.off_limits) <= set(topics) else topics
    nearest = sorted(
        (one for one in answers if pack.index.allows(view.scape, one, barred)),
        key=lambda one: (suit(one) is not suit(card), abs(rank(one) - rank(card))),
    )
    for own_suit, group in groupby(nearest, lambda one: suit(one) is suit(card)):
        cards = {answers[one]: one for one in group}
        if line := voice.pick(*([line] for line in cards)):
            return cards[line] if own_suit and view.pack == pack.digest else card, str(Phrase(line))
    return card, ""
