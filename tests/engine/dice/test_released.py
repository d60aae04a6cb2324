"""What release 1.0.0 made of generated expressions still holds.

Each line of released.jsonl was recorded with that release's code: the text; its notation, which
*Roll again* reads from old messages; its comment; each total and verdict, with faces from
`random.Random(text)`; and the first roll's mean and its quantiles at 1, 3 and 6 sevenths.
Notation that follows a word is no longer a comment, so there the comment is marked with a #.
"""

import json
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

from engine.dice.notation import parse, parse_clean
from engine.dice.odds import odds
from engine.dice.roller import roll

RECORDED = [*map(json.loads, Path(__file__).with_name("released.jsonl").read_bytes().splitlines())]


def as_released(text, comment):
    if re.search(r"d[0-9%]|-[0-9]|DC 15", comment) and not text.endswith(
        (f"#{comment}", f"# {comment}")
    ):
        text = f"{text.removesuffix(comment)} # {comment}"
    return parse(text)


def test_released_expressions_roll_as_they_did(monkeypatch):
    for text, notation, comment, totals, _, _ in RECORDED:
        request = as_released(text, comment)
        assert request.comment == comment, text
        assert parse_clean(notation).expressions == request.expressions, text
        # Dice that are rerolled once now land in another order. Their odds are compared below.
        if totals and "ro" not in notation:
            monkeypatch.setattr("engine.dice.roller.randbelow", random.Random(text).randrange)
            assert [[each.total, each.passed] for each in roll(request)] == totals, text


def test_released_expressions_have_the_odds_that_they_had():
    for text, _, comment, _, mean, quantiles in RECORDED:
        if mean is not None:
            found = odds(as_released(text, comment).expressions[0].term)
            assert float(found.mean) == pytest.approx(mean, rel=1e-5, abs=1e-5), text
            assert [found.quantile(Fraction(n, 7)) for n in (1, 3, 6)] == quantiles, text
