"""Ideas for a GM who must say what a catch, a failure or a critical means.

They suit any setting. Their topics are model-labelled.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from engine.chaser.model.action import Check
from engine.chaser.model.state import Limit
from engine.chaser.model.terms import Track
from engine.language import Phrase, Sense
from engine.words import folded

SHOWN = 3

# Each topic is the beginnings of the words by which a line or veil may name it.
_HARM = Sense("word stems", "injur, wound, hurt, pain, blood, gore, violen, harm, body, medic")
_TRAPPED = Sense("word stems", "trap, confin, claustro, tight, captiv, prison, restrain, buried")
_WATCHED = Sense("word stems", "watch, stalk, chas, pursu, hunt, surveil, follow")
_DECEIT = Sense("word stems", "betray, lie, lying, decei, decep, gaslight, manipul, unreal")
_SHAME = Sense("word stems", "humiliat, sham, bull, mock, embarrass")
_FEAR = Sense("word stems", "fear, panic, anxi, trauma, phobia, horror, mental")
_LOVED = Sense("word stems", "famil, parent, child, friend, loved, abandon, loss, grief, kidnap")


class Idea(NamedTuple):
    text: Phrase
    track: Track | None = None  # None fits any
    topics: tuple[Phrase, ...] = ()


# Each kind has enough with no track and no topic to be offered whatever a table rules out.
CATCHES = (
    Idea(Phrase("It takes so long that another chance slips by.")),
    Idea(Phrase("It works for now, but will hold only until the next scene.")),
    Idea(Phrase("It takes somebody's help, and they will want a favour back.")),
    Idea(Phrase("It works too well, and something else is spoiled.")),
    Idea(Phrase("It leaves a trace that somebody is sure to find."), topics=(_WATCHED,)),
    Idea(Phrase("They get half of the answer, and the rest is somewhere risky."), Track.MIND),
    Idea(Phrase("To learn it, they give away what they are after."), Track.MIND, (_WATCHED,)),
    Idea(Phrase("They get through, but a Belonging stays behind."), Track.BODY),
    Idea(Phrase("They strain something, and it will tell later."), Track.BODY, (_HARM,)),
    Idea(Phrase("It takes a promise that will be hard to keep."), Track.SPIRIT),
    Idea(
        Phrase("Someone close to them sees it, and thinks less of them."),
        Track.SPIRIT,
        (_LOVED, _SHAME),
    ),
)
FAILURES = (
    Idea(Phrase("That way closes, and the only other one is worse.")),
    Idea(Phrase("A rival gets there first.")),
    Idea(Phrase("The very thing that they were relying on gives out.")),
    Idea(Phrase("They can save one of two things. Ask which.")),
    Idea(Phrase("What they were told turns out to be a lie."), Track.MIND, (_DECEIT,)),
    Idea(Phrase("They solve the wrong problem, and the real one grows."), Track.MIND),
    Idea(
        Phrase("Something gives way, and they are stuck on the wrong side."),
        Track.BODY,
        (_TRAPPED,),
    ),
    Idea(Phrase("The noise brings the last person they want to meet."), Track.BODY, (_WATCHED,)),
    Idea(Phrase("An old fear comes back. Ask what it is."), Track.SPIRIT, (_FEAR,)),
    Idea(Phrase("Their words win the listener over, to the other side."), Track.SPIRIT),
)
TRIUMPHS = (
    Idea(Phrase("It also opens a short cut to the next Milestone.")),
    Idea(Phrase("A stranger is impressed, and offers to help.")),
    Idea(Phrase("Let the player add one lucky fact to the scene.")),
    Idea(Phrase("They see the whole pattern. Answer any one question truly."), Track.MIND),
    Idea(Phrase("They clear the way for everyone behind them."), Track.BODY),
    Idea(Phrase("An opponent begins to believe in the Dream."), Track.SPIRIT),
)


def ideas_for(check: Check, limits: Iterable[Limit]) -> list[Phrase]:
    """A few that fit a settled check. A plain Double Success needs none."""
    assert check.result is not None
    ruled_out = [folded(one.text) for one in limits]

    def some(ideas: Iterable[Idea], count: int) -> list[Phrase]:
        allowed = [one for one in ideas if not any(_names(ruled_out, it) for it in one.topics)]
        fitting = [one for one in allowed if check.track and one.track is check.track]
        others = [one for one in allowed if not one.track]
        ordered = _turned(fitting, check.id) + _turned(others, check.id)
        return [one.text for one in ordered[:count]]

    match check.result.successes, check.result.critical:
        case 0, _:
            return some(FAILURES, SHOWN)
        case 1, False:
            return some(CATCHES, SHOWN)
        case 1, True:
            return some(TRIUMPHS, 2) + some(FAILURES, 2)
    return some(TRIUMPHS, SHOWN) if check.result.critical else []


def _turned(ideas: list[Idea], by: int) -> list[Idea]:
    """Each check starts somewhere else in the list, without using up any of the table's dice."""
    start = by % max(len(ideas), 1)
    return ideas[start:] + ideas[:start]


def _names(limits: list[str], topic: Phrase) -> bool:
    """Whether a limit names the topic, in English or the reader's language."""
    stems = filter(None, map(folded, f"{topic.message},{topic}".split(",")))
    return any(re.search(rf"\b{re.escape(stem)}", limit) for stem in stems for limit in limits)
