"""Reads what people type. Where it could mean two things, it asks or refuses, and never guesses."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from msgspec import structs

from engine.dice.dialects import DIALECTS, DREAMTABLE, Dialect, DialectName
from engine.dice.notation import among
from engine.dice.notation.grammar import Saved
from engine.dice.notation.reader import Reader
from engine.dice.notation.scanner import Foreign, Misread, Unsettled, pattern, plain
from engine.dice.terms import MAX_LENGTH, Audience, Expression, RollRequest, dice_in, most_secret
from engine.language import Phrase
from engine.refusal import Refusal
from engine.words import named, tidy

_WHAT = Phrase("A dice expression")
_CODE = pattern(r"(`+)([^`]+)\1")
_COMMAND = pattern(r"[/!.](?:roll|r|(?P<me>sr|selfroll)|(?P<gm>gmroll|gr))\b *(?:dice: *)?")
_INLINE = pattern(r"\[\[((?:(?!\[\[|\]\]).)*\]?)\]\]")
_LABEL = r"\[[^\]]*\]"
_DOTTED = pattern(rf"{_LABEL}|(?<![\d.])([1-9]\d{{0,2}})\.(\d{{3}})(?!\d)")


class Reading(NamedTuple):
    dialects: tuple[Dialect, ...]  # none, if the doubt is about words and not about a tool
    request: RollRequest
    name: Phrase | None = None  # for a reading that is neither a tool's nor one of words


class Ambiguous(Misread):
    """Text that can be read in several ways. Whoever typed it can be asked which."""

    def __init__(self, doubt: Misread, readings: list[Reading]) -> None:
        super().__init__(doubt.text, doubt.place, doubt.problem)
        self.readings = readings

    @property
    def audience(self) -> Audience:
        return self.readings[0].request.audience


def parse(text: str, dialect: DialectName | None = None, saved: Saved | None = None) -> RollRequest:
    """What tools disagree on, and what may be either notation or a comment, is Ambiguous."""
    if not saved:
        return _without_doubtful_dots(text, _remembered(text, dialect))
    if (name := named(text, saved)) is not None:
        request = saved[name]()
        comment = f"{name}: {request.comment}" if request.comment else str(name)
        return structs.replace(request, comment=comment)
    return _without_doubtful_dots(text, read(text, dialect, saved))


def _without_doubtful_dots(typed: str, request: RollRequest) -> RollRequest:
    """`1.000` is one in English, but a thousand in German, Spanish and Portuguese."""
    if "." not in typed:
        return request
    dotted = [one for one in _DOTTED.finditer(request.notation) if one[1] and one[0] in typed]
    if not dotted:
        return request
    first = dotted[0]

    def written(form: str) -> RollRequest:
        text = _DOTTED.sub(lambda one: one.expand(form) if one[1] else one[0], request.notation)
        return structs.replace(request, expressions=parse_clean(text).expressions)

    problem = Phrase(
        "That dot may mark thousands or decimals. {whole} or {decimal} leaves no doubt.",
        whole=first[1] + first[2],
        decimal=f"{first[0]}0",
    )
    raise Ambiguous(
        Misread(typed, typed.index(first[0]), problem),
        [
            Reading((), written(r"\1\2"), Phrase("Thousands")),
            Reading((), written(r"\g<0>0"), Phrase("Decimals")),
        ],
    )


def parse_clean(notation: str) -> RollRequest:
    """Reads back a `Request.notation`, which may be longer than what was typed."""
    return _remembered(notation, "dreamtable", 5 * MAX_LENGTH)


@lru_cache(maxsize=512)
def _remembered(text: str, dialect: DialectName | None, limit: int = MAX_LENGTH) -> RollRequest:
    return read(text, dialect, None, limit)


def read(
    text: str, name: DialectName | None = None, saved: Saved | None = None, limit: int = MAX_LENGTH
) -> RollRequest:
    """`parse` without its cache, and with every dot a decimal point."""
    typed, audience = _unwrapped(tidy(text, _WHAT, limit))
    dialect = DIALECTS[name] if name else None

    def heard(request: RollRequest) -> RollRequest:
        return structs.replace(request, audience=most_secret(request.audience, audience))

    try:
        try:
            return heard(_in_full(typed, lambda text: Reader(text, dialect, saved).read()))
        except Unsettled as doubt:
            return heard(_settled(typed, dialect, doubt, saved))
    except Ambiguous as doubt:
        doubt.readings = [each._replace(request=heard(each.request)) for each in doubt.readings]
        raise


def _in_full(typed: str, reading: Callable[[str], Reader]) -> RollRequest:
    """The roll with any notation that follows its words, or else a question about that."""
    reader = reading(typed)
    if not among.goes_on(reader):
        return _shortest(among.with_secrecy(reader), reader.needs_dialect)
    whole = among.whole(reader, reading, under=False)
    if whole and whole.is_sure:
        return _shortest(whole.request, whole.needs_dialect)
    wholes = [whole]
    if whole and all(dice.sides != 20 for dice in dice_in(reader.result.expressions[-1].term)):
        wholes.append(among.whole(reader, reading, under=True))
    requests = [
        *dict.fromkeys(_shortest(each.request, each.needs_dialect) for each in wholes if each),
        _shortest(among.with_secrecy(reader), reader.needs_dialect),
    ]
    audience = most_secret(*(each.audience for each in requests))
    if whole:
        problem = Phrase("These words may be part of the roll, or a comment.")
    else:
        problem = Phrase("I can't roll these words. Take them as a comment, or type the roll anew.")
    raise Ambiguous(
        Misread(typed, len(typed) - len(reader.words), problem),
        [Reading((), structs.replace(each, audience=audience)) for each in requests],
    )


def _settled(
    typed: str, dialect: Dialect | None, doubt: Unsettled, saved: Saved | None
) -> RollRequest:
    """Read it as each tool would. If all the tools that can read it agree, nobody is asked."""

    def as_in(tool: Dialect) -> Callable[[str], Reader]:
        return lambda text: Reader(text, tool, saved, native=tool is not DREAMTABLE).read()

    readings: dict[tuple[Expression, ...], Reading] = {}
    sure = not doubt.ask and dialect in (None, DREAMTABLE)
    for tool in doubt.among:
        try:
            request = _in_full(typed, as_in(tool))
        except Ambiguous as words:  # one question can't settle both the tool and the words
            raise Misread(words.text, words.place, words.problem) from None
        except Refusal as refusal:
            sure &= isinstance(refusal, Foreign)
            continue
        alike = readings.get(request.expressions) or Reading((), request)
        readings[request.expressions] = alike._replace(dialects=(*alike.dialects, tool))
    if not readings:
        raise Misread(doubt.text, doubt.place, doubt.problem) from None
    first, *others = readings.values()
    if others or not sure:
        raise Ambiguous(doubt, [first, *others]) from None
    return first.request


def _shortest(request: RollRequest, needs_dialect: bool) -> RollRequest:
    """The same roll without the name of its dialect, if it reads alike without that."""
    if needs_dialect or {each.dialect for each in request.expressions} == {"dreamtable"}:
        return request
    ours = tuple(replace(each, dialect="dreamtable") for each in request.expressions)
    try:
        alike = Reader(RollRequest(ours).notation, None).read().result
    except Refusal:
        return request
    return (
        structs.replace(request, expressions=alike.expressions)
        if alike == RollRequest(ours)
        else request
    )


def _unwrapped(typed: str) -> tuple[str, Audience]:
    """The text without the wrapping that it was pasted in, and who that says may see the roll."""
    audience: Audience = "all"
    if code := _CODE.match(typed):
        typed = code[2].strip() + typed[code.end() :]
    if command := _COMMAND.match(plain(typed)):
        typed = typed[command.end() :]
        audience = "gm" if command["gm"] else "me" if command["me"] else "all"
    if inline := _INLINE.fullmatch(typed):
        typed = inline[1]
    return typed, audience
