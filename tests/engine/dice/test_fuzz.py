"""Seeded jumbles of notation. Each is refused, or else rolls, is worded and reads back the same."""

import random
from contextlib import suppress

from engine.dice.dialects import DIALECTS
from engine.dice.notation import Ambiguous, parse, parse_clean
from engine.dice.notation.forms import FORMS
from engine.dice.reading import reading
from engine.dice.roller import roll
from engine.dice.terms import MAX_DICE
from engine.refusal import Refusal

CASES = 6000
STARTS = ["", "", "4d6", "4d6", "d20", "3d6!", "{2d6,d8}", "(2d4)", "2d6 ", "sw8", "Axe", "max(d4,"]
PIECES = [
    *FORMS,
    *"01123456+-*/%^()(){}[]<>>==;,#`.    ",
    *("d6", "2d10", "dF", "d%", "dc", "d66", "w6", "d[1,2]", "[[", "]]", "[ice]", "**", "//", ">="),
    *(" adv", " drop lowest", " keep 2", " plus ", " exploding", " vs ", "floor(", "1.5", "999"),
    *("roll20: ", "(avrae: ", "Axe", "Pool", "Six", "pbta", "3cod", "/r ", "p ", "(Hit) ", "3x"),
    *(" fire ", " fire + ", " vs 4", " dc 9", " under 3", " and ", " secret", "dheart", "0codr"),
    *("−", "×", "ß", "İ", "²", "٣", "\n", "\u200b", "≥"),
]
SAVED = {
    "Axe": lambda: parse("d8+3"),
    "Pool": lambda: parse("4d6>4", "roll20"),
    "Six": lambda: parse("6x d4"),
}


def readings(text, dialect, saved):
    try:
        return [parse(text, dialect, saved)]
    except Ambiguous as doubt:
        return [each.request for each in doubt.readings]
    except Refusal as refusal:
        assert str(refusal)
        return []


def jumbles(seed, cases):
    rng = random.Random(seed)
    for _ in range(cases):
        text = rng.choice(STARTS) + "".join(rng.choices(PIECES, k=rng.randint(1, 5)))
        dialect, saved = rng.choice([None, None, *DIALECTS]), rng.choice([None, SAVED])
        for request in readings(text, dialect, saved):
            yield (text, dialect), request


def test_any_jumble_is_refused_or_rolls_and_reads_back_the_same():
    read = 0
    for case, request in jumbles(1, CASES):
        read += 1
        assert "`" not in request.notation, case
        again = parse_clean(request.notation)
        assert (again.expressions, again.comment) == (request.expressions, ""), case
        assert reading(again) == reading(request)
        with suppress(Refusal):
            assert sum(len(pool.faces) for each in roll(request) for pool in each.pools) <= MAX_DICE
    assert read > CASES / 20
