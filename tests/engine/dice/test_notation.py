import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.dice.notation import parse
from engine.dice.notation.scanner import Misread
from engine.dice.roller import roll
from engine.refusal import Refusal


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("3D6", "3d6"),
        ("D20 + 4", "1d20+4"),
        ("2d10 -3", "2d10-3"),
        (" 3 d 6 ", "3d6"),
        ("2d10−2", "2d10-2"),
        ("2d10\u00a0–\u00a02", "2d10-2"),
        ("２Ｄ６＋１", "2d6+1"),
        ("1d6×10÷3", "1d6*10/3"),
        ("d%", "1d100"),
        ("4dF", "4dF"),
        ("2d20kh1", "2d20kh1"),
        ("2d20 KH", "2d20kh1"),
        ("4d6k3", "4d6kh3"),
        ("4d6d1", "4d6dl1"),
        ("4d6 dl1 + 2", "4d6dl1+2"),
        ("1d6!", "1d6!"),
        ("8d10!9≥8", "8d10!9>=8"),
        ("8d10 >= 8sd", "8d10>=8sd"),
        ("2d6ro<3", "2d6ro<3"),
        ("2d6rr1sa", "2d6rr1s"),
        ("(1d4+1)*2", "(1d4+1)*2"),
        ("-d4+-2", "-1d4+-2"),
        ("d20+5 >= 15", "1d20+5>=15"),
        ("(5+d20)>=15", "(5+1d20)>=15"),
        ("(d20>=15)*8", "(1d20>=15)*8"),
        ("d6>=4+d8>=4", "1d6>=4+1d8>=4"),
        ("6x 4d6dl1", "6x4d6dl1"),
        ("3#d20", "3x1d20"),
        ("d20+5, 2d6; d4", "1d20+5;2d6;1d4"),
    ],
)
def test_notation_is_read_as_its_clean_form(typed, clean):
    request = parse(typed)
    assert (request.notation, request.comment) == (clean, "")


@pytest.mark.parametrize(
    "comment",
    [
        "keep calm",
        "Drop it",
        "dodge",
        "sneak",
        "for İstanbul",
        "@everyone",
        "<@12> go",
        "||Ash||",
        "```",
        "[a](b)",
        "**now**",
        "(for luck)",
        "for mom <3",
        "rounds 1-3",
        "**2 hits**",
        "exploding barrel",
        "stealth # +5",
    ],
)
def test_words_after_the_dice_are_a_comment(comment):
    request = parse(f"2d10 {comment}")
    assert (request.notation, request.comment) == ("2d10", comment)


def test_anything_after_a_hash_is_a_comment():
    request = parse("4d6dl1 # try 2 - again!")
    assert (request.notation, request.comment) == ("4d6dl1", "try 2 - again!")


@pytest.mark.parametrize(
    "marked",
    [
        "2d10+3 ➜4",
        "3d6+➜",
        "3d6 + ➜str",
        "2d10+3 ➜d6",
        "2d10 ➜2d6",
        "3d6➜q",
        "1d6➜.5",
        "1d6 ➜!",
        "1d6!!➜!",
        "4d6➜!!p<3",
        "4d6➜!!p1",
        "➜00codr",
        "pbta ➜vs 12",
        "coc60 ➜DC 12",
        "sw8 ➜under 4",
        "pbta ➜* 2",
        "fitd3➜/2",
        "pbta ➜adv",
        "dheart adv ➜dis",
        "4d6 ➜x6",
        "(1d6➜",
        "1d6➜)",
        "1d6 ➜(2)",
        "➜fireball",
        "➜20",
        "➜0d6",
        "➜0x1d6",
        "➜1,000d6",
        "1d10,➜000",
        "2d20➜kh3",
        "1d20➜dl1",
        "4d6kh3➜dl4",
        "2d6➜r1",
        "2d6➜ro7",
        "2d6➜!7",
        "3d6➜>=10",
        "3d6 ➜>=",
        "➜2d6+1d8>=5",
        "➜5+d20>=15",
        "➜d20>=10+5",
        "➜2+2d20kh1>=15",
        "➜1d²",
    ],
)
def test_leftovers_are_pointed_at(marked):
    with pytest.raises(Misread) as refused:
        parse(marked.replace("➜", ""))
    assert str(refused.value).endswith(marked)


@pytest.mark.parametrize(
    ("at", "past", "limit"),
    [
        ("1000d6", "1001d6", "1,000 dice"),
        ("500d6+500d6", "500d6+501d6", "1,000 dice"),
        ("10x100d6", "10x100d6;d6", "1,000 dice"),
        ("1d6", "9999999d999999999", "1,000 dice"),
        ("1d2!", "1d1!", "1,000 dice"),
        ("1d6!2", "1d6!1", "1,000 dice"),
        ("1d3!rr1", "1d2!rr1", "1,000 dice"),
        ("1d6rr<6", "1d6rr<7", "1,000 dice"),
        ("d10000", "d10001", "10,000 sides"),
        ("(" * 10 + "d6" + ")" * 10, "(" * 11 + "d6" + ")" * 11, "10 deep"),
        ("d6" + "+1" * 99, "d6" + "+1" * 99 + "1", "200 characters"),
        ("20xd6", "21xd6", "20 rolls"),
    ],
)
def test_each_limit_is_reached_and_named(at, past, limit):
    assert roll(parse(at))
    with pytest.raises(Refusal, match=limit):
        parse(past)


PIECES = [*"d0126%F!+-*/()<>=;,#x s", "kh", "dl", "ro", "rr", "d6", "2d10", "999", "−", "ß", "\n"]
JUMBLES = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(max_examples=600)
@given(st.text(max_size=220) | JUMBLES | JUMBLES.map("4d6".__add__))
def test_any_text_is_refused_or_rolls_and_reads_back_the_same(text):
    try:
        request = parse(text)
    except Refusal:
        return
    assert parse(request.notation).expressions == request.expressions
    with suppress(Refusal):
        assert sum(len(pool.thrown) for each in roll(request) for pool in each.pools) <= 1000


@pytest.mark.parametrize("section", ["Notation", "Named systems"])
def test_every_example_in_the_manual_is_plain_notation(section):
    manual = (Path(__file__).parents[3] / "docs" / "dice.md").read_text(encoding="utf-8")
    table = manual.split(f"## {section}")[1].split("\n\n")[1]
    examples = re.findall(r"`(.+?)`", " ".join(row.split("|")[1] for row in table.splitlines()))
    assert len(examples) > 20
    assert not [example for example in examples if parse(example).comment]
