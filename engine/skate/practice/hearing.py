"""What the opponent makes of a player's page: whether it asks something, and what."""

import re

from engine.skate.model.terms import Page
from engine.words import LINE, Words, folded

MOST_SKIPPED = 3  # words, by a * in a list of questions

_SENTENCE_BREAK = re.compile(r"""(?<=[.!?…])[*_~"”»“]*\s+(?![»\s])""")
_ASKS = re.compile(r"\w.*\?[?!]*$")
_LEAD_IN = re.compile(r"^\W*\w+[,:]")
_EMPHASIS = "*_~ "


def question_in(page: Page) -> Words | None:
    """Its Response Prompt, or else a question that ends the entry, as one written by DM may.

    A question that closes inside quotation marks or a spoiler is part of the story.
    """
    if page.response or not page.entry or page.cut:
        return page.response
    last_line = page.entry.rpartition("\n")[2][-2 * LINE :]
    last = _SENTENCE_BREAK.split(last_line)[-1].strip(_EMPHASIS)
    return Words(last, page.entry.by) if len(last) <= LINE and _ASKS.search(last) else None


def is_among(question: str, listed: str) -> bool:
    """Whether it is one of these questions, which have commas between them.

    A word that leads up to it, as in "So, who are you?", and the opponent's name are ignored.
    """
    heard = "".join(f"{word} " for word in _words(_LEAD_IN.sub("", question)) if word != "echo")
    return any(re.fullmatch(_pattern(one), heard) for one in listed.split(",") if one.strip())


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(text))


def _pattern(question: str) -> str:
    parts = ("".join(f"{word} " for word in _words(part)) for part in question.split("*"))
    return rf"(\w+ ){{0,{MOST_SKIPPED}}}".join(parts)
