"""What the `dice` option offers as someone types."""

from cogs.dice.typed import dialect_of, read, rolls_for
from cogs.kit import Typing, suggests
from engine.dice.dialects import DIALECTS, DialectName
from engine.dice.notation import Ambiguous, parse
from engine.dice.notation.scanner import Misread
from engine.dice.reading import reading
from engine.dice.terms import RollRequest
from engine.refusal import Refusal

GAMES = ("3d6", "2d10")
EXAMPLES = (
    "d20+4",
    "d20+4 adv",
    "4d6dl1",
    "6d10>=8",
    "3d6!",
    "6x4d6dl1",
    "d20+5; 2d6",
    "1d8[fire]+1d6[cold]",
    "pbta+1",
    "fitd3",
    "sw8",
    "fate+2",
    "5cod",
    "6yz",
    "ironsworn+2",
    "dheart+1",
    "coc60",
    "sr8",
)

_COMMANDS = {"all": "", "me": "/selfroll ", "gm": "/gmroll "}

Offer = tuple[str, str]  # its label, and what it rolls


@suggests
async def dice_suggestions(typing: Typing) -> list[Offer]:
    # Editing a picked suggestion submits its label, so every label that rolls is valid input.
    typed, chosen = typing.text.strip(), typing.options.dialect
    dialect = chosen if chosen in DIALECTS else await dialect_of(typing)
    saved = [str(each.name) for each in await rolls_for(typing)]
    offers = [(name, name) for name in typing.matching([*GAMES, *saved]) if name != typed]
    for example in typing.matching(EXAMPLES):
        if example != typed:
            request = parse(example)
            offers.append((_label(request, dialect), _written(request, dialect)))
    if not typed:
        return offers
    if typed in saved:
        return [(typed, typed), *offers]
    try:
        return [(_label(await read(typing, typed, dialect), dialect), typed), *offers]
    except Ambiguous as doubt:
        readings = [each.request for each in doubt.readings]
        asked = (
            (_label(each, dialect), _written(each, dialect, each.comment)) for each in readings
        )
        return [*asked, *offers]
    except Refusal as refusal:
        problem = refusal.problem if isinstance(refusal, Misread) else refusal
        return [*offers[:24], (f"⚠ {problem}", typed)]


def _label(request: RollRequest, dialect: DialectName | None) -> str:
    comment = " · ".join(filter(None, (reading(request), request.comment)))
    return _written(request, dialect, comment)


def _written(request: RollRequest, dialect: DialectName | None, comment: str = "") -> str:
    """The roll as text. It names its dialect only if this person's dialect would misread it."""
    text = request.written_in(request.expressions[0].dialect)
    try:
        alike = parse(text, dialect).expressions == request.expressions
    except Refusal:
        alike = False
    text = text if alike else request.written_in(None)
    text = _COMMANDS[request.audience] + text
    return f"{text} # {comment}" if comment else text
