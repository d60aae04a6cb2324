"""The topics that can be put off limits, and finding them in what a player types."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from engine.language import Sense
from engine.words import folded

# The built-in content tags. A server's own are shown as they were typed.
TOPICS = {
    topic.message: topic
    for topic in (
        Sense("topic", "abandonment"),
        Sense("topic", "animals"),
        Sense("topic", "being chased"),
        Sense("topic", "being watched"),
        Sense("topic", "body and illness"),
        Sense("topic", "darkness"),
        Sense("topic", "death"),
        Sense("topic", "deep water"),
        Sense("topic", "family"),
        Sense("topic", "fire"),
        Sense("topic", "food"),
        Sense("topic", "heights"),
        Sense("topic", "humiliation"),
        Sense("topic", "insects"),
        Sense("topic", "loss"),
        Sense("topic", "memory loss"),
        Sense("topic", "romance"),
        Sense("topic", "self-harm"),
        Sense("topic", "tight spaces"),
        Sense("topic", "unreality"),
    )
}

# English words that often mean a topic, though not always. They lead only to a question.
_HINTS = {
    "abandonment": "abandoned neglect neglected loneliness",
    "animals": "dog cat pet bird wolf wolves",
    "being chased": "pursuit hunted stalking stalker",
    "being watched": "surveillance staring stalking stalker",
    "body and illness": "sick sickness disease cancer hospital medical blood gore injury",
    "darkness": "dark",
    "death": "dead die died dying funeral suicide murder grief",
    "deep water": "drowning drown ocean sea flood",
    "family": "dad mum mom father mother parent brother sister",
    "fire": "burn burning flame",
    "food": "eating anorexia bulimia",
    "heights": "falling cliff vertigo",
    "humiliation": "bullying bullied shame",
    "insects": "bug spider moth",
    "loss": "grief bereavement",
    "memory loss": "amnesia dementia forgetting",
    "romance": "love sex sexual kissing dating",
    "self-harm": "sh suicide suicidal cutting injury overdose",
    "tight spaces": "claustrophobia trapped buried confined",
    "unreality": "derealization derealisation dissociation psychosis",
}
_ALIKE = 0.8  # difflib's ratio, which lets a word of five letters have one wrong


def typed_topics(typed: str, own: Iterable[str] = ()) -> tuple[list[str], str]:
    """The topics that a list names, in English or the reader's language, and the rest of it.

    An item that says more than a topic's name, such as "no fire please", counts and is kept too.
    """
    names = {"".join(_words(name)): tag for name, tag in _names((*TOPICS, *own))}
    names.pop("", None)
    found, rest = [], []
    for item in re.split(r"[,;\n]", typed):
        if tag := names.get("".join(_words(item))):
            found.append(tag)
        else:
            rest.append(item)
    left = ",".join(rest).strip(", ") if found else typed
    found += (names[run] for item in rest for run in _runs(_words(item)) if run in names)
    return list(dict.fromkeys(found)), left


def doubtful_topics(typed: str, tags: Iterable[str]) -> list[str]:
    """Those of `tags` that a typed limit may mean: by a slip, a word in common, or a hint."""
    runs, found = _runs(_words(typed)), []
    for name, tag in _names(tags):
        words = _words(name)
        signs = ["".join(words), *(word for word in words if len(word) > 3 and word != "being")]
        is_hinted = any(hint in runs for hint in _words(_HINTS.get(tag, "")))
        if is_hinted or any(get_close_matches(sign, runs, 1, _ALIKE) for sign in signs):
            found.append(tag)
    return list(dict.fromkeys(found))


def _names(tags: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, tag) for tag in tags for name in (str(TOPICS.get(tag, tag)), tag)]


def _words(text: str) -> list[str]:
    """Without case, accents, punctuation or a plural's s."""
    letters = unicodedata.normalize("NFKD", folded(text))
    bare = re.sub("[\u0300-\u036f]", "", letters)
    return [word.removesuffix("s") for word in re.findall(r"[^\W_]+", bare)]


def _runs(words: list[str]) -> list[str]:
    """Each run of neighbouring words, joined, so that "self harm" and "selfharm" are alike."""
    return ["".join(words[n : n + size]) for n in range(len(words)) for size in range(1, 7)]
