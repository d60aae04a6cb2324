"""Words among the dice, as in `1d8+3 slashing + 2d6 fire` or `d20 stealth +5 vs 15`.

The grammar stops at the first word. If notation follows that word, the words become a label, the
text is read again, and so on to its end. Where the notation may just be part of a sentence, as in
`d20 attack with my +1 sword`, the person is asked.
"""

import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from engine.dice.notation import words
from engine.dice.notation.reader import SYSTEM, Reader
from engine.dice.notation.scanner import DIE, plain
from engine.dice.notation.words import any_of
from engine.dice.terms import Audience, Operation, RollRequest, dice_in, most_secret, within
from engine.refusal import Refusal

LONGEST_LABEL = 4  # words; more are likely to be a sentence
LONGEST_LAST_LABEL = 2

_DICE = rf"(?<!\w)(?:[0-9]*d(?:[0-9]|%)|[0-9]+(?:df\b|{DIE}[0-9])|{DIE}(?:4|6|8|10|12|20|100)\b)"
_SIGN = rf"(?:\+|(?<![0-9])-|\b{any_of('plus', 'minus')} )"
_ENDS = r"(?= *(?:$|[-+,;)]))"
_NOTATION = re.compile(
    rf"(?P<sum>{_SIGN} ?\(*(?:(?P<added_dice>{_DICE})|[0-9]+))"
    rf"|(?P<next>[;,] *{_DICE})"
    rf"|(?P<dice>(?:(?:\b{any_of('and')}|&) )?(?={_DICE}))"
    rf"|(?P<target>\(?\b{words.TARGET})"
    rf"|\b(?P<advantage>{any_of('advantage', 'disadvantage')})\b"
    rf"|\b(?P<keep>{any_of('keep', 'drop')} (?:\w+ )?{any_of('highest', 'lowest')})\b"
    rf"|\b{any_of('exploding')}{_ENDS}|\b{any_of('unclear')} [0-9]"
    rf"|\b(?:k[hl]?|d[hl]|r[or]|x)[0-9]+\b|(?:(?<![*0-9])\*|(?<= )/) ?[0-9]"
    rf"|(?<![-<])(?:[<>]=|[>≥≤]|<(?!3\b)) ?[0-9]"
)
_JOINING = re.compile(rf"(?:[-+;,&]|\b{any_of('and')} ) *")
_NEGATION = re.compile(rf"\b{any_of('not')}$")
_MORE_WORDS = re.compile(r" *[^\W\d]")
_TARGET = re.compile(rf"\(?{words.TARGET}\)?")
_PUNCTUATION = " ,;:.!()[]"
_SECRETS: dict[Audience, re.Pattern[str]] = {
    "gm": re.compile(rf"^{any_of('gm')}(?![\w'’])|\b{any_of('gm')}$"),
    "me": re.compile(rf"^{any_of('private')}\b|\b{any_of('private')}$|^{any_of('private_alone')}$"),
}
_BRACKETED = re.compile(r"[(\[]([^()\[\]]+)[)\]]")


class Whole(NamedTuple):
    request: RollRequest
    is_sure: bool  # nothing in it could as well be part of a sentence
    needs_dialect: bool


class _Split(NamedTuple):
    """The text at the first notation that follows a word."""

    head: str  # the dice that the grammar has read
    words: str
    tail: str
    is_sure: bool


def goes_on(reader: Reader) -> bool:
    """Whether the words at which the grammar stopped hold more of the roll."""
    return _split(reader) is not None


def whole(first: Reader, again: Callable[[str], Reader], *, under: bool) -> Whole | None:
    """The roll with all of its notation, if that can be read.

    With `under`, a target that could be meant either way is one to roll under.
    """
    reader, is_sure, said = first, True, list[str]()
    audience, has_labels = first.result.audience, False
    while split := _split(reader):
        audience = most_secret(audience, audience_of(split.words))
        label = "" if _only_asks_for_secrecy(split.words) else split.words
        if not (step := next(_past(split, label, again, under), None)):
            return None
        reader, is_labelled, is_as_typed = step
        has_labels |= is_labelled
        is_sure &= split.is_sure and is_as_typed
        if label and not is_labelled:
            said.append(label)
    if has_labels and _is_a_last_label(reader.words):
        head = reader.given.removesuffix(reader.words).rstrip()
        reader = _tried(again, f"{head}[{reader.words}]") or reader
    request = with_secrecy(reader)
    comment = " · ".join(filter(None, (*said, request.comment)))
    audience = most_secret(audience, request.audience)
    return Whole(
        replace(request, comment=comment, audience=audience), is_sure, reader.needs_dialect
    )


def with_secrecy(reader: Reader) -> RollRequest:
    """The roll, as private as its words ask: `d20 secret`, `d20 perception for the gm`."""
    request, loose = reader.result, reader.words.partition("#")[0]
    labels = filter(_only_asks_for_secrecy, _BRACKETED.findall(reader.given.partition("#")[0]))
    audience = most_secret(request.audience, audience_of(loose), *map(audience_of, labels))
    if _only_asks_for_secrecy(reader.words):
        request = replace(request, comment=request.comment.removesuffix(reader.words).rstrip(" ·"))
    return replace(request, audience=audience)


def audience_of(said: str) -> Audience:
    """Who may see a roll with these words at the start or end of its comment.

    `secret door` counts too: a private roll can be revealed, but a public one can't be taken back.
    """
    text = plain(said).strip(_PUNCTUATION)
    return next((audience for audience, asks in _SECRETS.items() if asks.search(text)), "all")


def _only_asks_for_secrecy(said: str) -> bool:
    text = plain(said).strip(_PUNCTUATION)
    return any(found[0] == text for asks in _SECRETS.values() if (found := asks.search(text)))


def _split(reader: Reader) -> _Split | None:
    rest = reader.words
    text = plain(rest).partition("#")[0]
    head = reader.given.removesuffix(rest).rstrip(" ,;:")
    found, named = _NOTATION.search(text), _named_roll(text, reader)
    if named and (not found or named.start() < found.start()):
        start, tail = named.start(), rest[named.end() :]
        sign = named[0].strip()
        tail = f"{sign if sign in ('+', '-') else ';'} {tail}"
        is_sure = sign in ("+", ";") or (sign == "," and bool(reader.used))
    elif found:
        start = found.start()
        # Dice with no sign before them may be a second roll.
        tail = rest[start:] if found["dice"] is None else f"; {rest[found.end() :]}"
        is_sure = _is_sure(found, reader.result)
    else:
        return None
    label = rest[:start].strip(_PUNCTUATION)
    is_sure &= len(label.split()) <= LONGEST_LABEL and not any(map(str.isdigit, label))
    is_sure &= not (reader.used and reader.saved_name_in(plain(label)))  # `Attack Bless +2`
    return _Split(head, label, tail, is_sure)


def _named_roll(text: str, reader: Reader) -> re.Match[str] | None:
    """The place where a saved roll or a named system is joined on, as in `Attack and Damage`."""
    follows_a_name = reader.used or reader.result.expressions[-1].check
    for joint in (*_JOINING.finditer(text), re.match("", text)):
        assert joint is not None
        rest, sign = text[joint.end() :], joint[0].strip()
        name = reader.saved_name_in(rest)
        if name and sign in ("+", ";"):
            return joint
        # `d20, attack` stays a comment even for someone who has a roll called Attack.
        is_alone = name and len(name) == len(rest.strip())
        if follows_a_name and (is_alone or (name and sign == ",") or SYSTEM.fullmatch(rest)):
            return joint
    return None


def _is_sure(found: re.Match[str], so_far: RollRequest) -> bool:
    before, after = found.string[: found.start()], found.string[found.end() :]
    is_last = not _MORE_WORDS.match(after) or bool(_NOTATION.match(after.lstrip()))
    if found["sum"]:
        return _is_a_sum(found, so_far, is_last or _only_asks_for_secrecy(after))
    if word := found["advantage"]:
        # `gain advantage` may be what the roll is for, but `with advantage` and `adv` are not.
        is_plain = " " in word or word in words.ABBREVIATIONS
        return is_plain and (is_last or " " in word) and not _NEGATION.search(before.rstrip())
    return bool(found["next"] or found["target"] or found["keep"])


def _is_a_sum(found: re.Match[str], so_far: RollRequest, is_last: bool) -> bool:
    """Whether a sign is arithmetic, and not a dash or the `+1` of a magic sword."""
    written, before = found["sum"], found.string[: found.start()]
    is_spaced = " " in written
    if written[0] == "-" and (before[-1:].isalpha() or (is_spaced and not is_last)):
        return False
    if found["added_dice"]:
        return not (written[0] == "-" and is_spaced)
    parts = within(so_far.expressions[-1].term)
    has_a_bonus = any(isinstance(part, Operation) and not dice_in(part.right) for part in parts)
    return is_spaced or (is_last and not has_a_bonus)


def _past(
    split: _Split, label: str, again: Callable[[str], Reader], under: bool
) -> Iterator[tuple[Reader, bool, bool]]:
    """The ways to read on past the words, best first.

    With each comes whether the words became a label, which they can't after a named system, and
    whether the tail was read as typed. A target such as `vs 45` may need rewording to be taken.
    """
    tails = [split.tail]
    if target := _TARGET.match(plain(split.tail)):
        word = "under" if under or target["under"] else "dc"
        tails.append(f"{word} {target['number']},{split.tail[target.end() :]}")
    for tail, is_labelled in product(tails, (True, False) if label else (False,)):
        head = f"{split.head}[{label}]" if is_labelled else split.head
        reader = _tried(again, f"{head} {tail}")
        if reader and len(reader.words) < len(tail.lstrip(" ,;")):
            yield reader, is_labelled, tail is split.tail


def _is_a_last_label(said: str) -> bool:
    parts = said.split()
    is_short = 0 < len(parts) <= LONGEST_LAST_LABEL and all(map(str.isalpha, parts))
    return is_short and audience_of(said) == "all"


def _tried(again: Callable[[str], Reader], text: str) -> Reader | None:
    try:
        return again(text)
    except Refusal:
        return None
