"""Words among the dice give the whole roll or a question, and never a part of the roll."""

import pytest

from cogs.dice.typed import SavedRoll
from engine.dice.dialects import DIALECTS
from engine.dice.notation import Ambiguous, parse, parse_clean
from engine.dice.notation.scanner import Misread
from engine.dice.terms import Target
from engine.refusal import Refusal
from engine.words import Words

SAVED = {
    "Attack": lambda: parse("d20+5"),
    "Damage": lambda: parse("1d8+3"),
    "Bless": lambda: parse("d4"),
}


def written(request):
    assert parse_clean(request.notation).expressions == request.expressions
    return f"{request.notation} # {request.comment}".removesuffix(" # ")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1d8+3 slashing + 2d6 fire", "1d8+3[slashing]+2d6[fire]"),
        ("1d8 cut + 3 str + 2d6 at the big goblin", "1d8[cut]+3[str]+2d6 # at the big goblin"),
        ("d20 stealth +5", "1d20[stealth]+5"),
        ("d20 (Stealth)+5 # quietly", "1d20[Stealth]+5 # quietly"),
        ("d20 stealth −1", "1d20[stealth]-1"),
        ("d20 attack with advantage", "1d20[attack] with advantage"),
        ("d20 adv stealth +5", "1d20 adv+5 # stealth"),
        ("4d6 stats drop lowest", "4d6[stats] drop lowest"),
        ("d20+5 to hit, 2d6 damage", "1d20+5[to hit];2d6[damage]"),
        ("d20 stealth +5 DC15 dex save", "1d20[stealth]+5 dc 15 # dex save"),
        ("d8 exploding, vs 6", "1d8 exploding vs 6"),
        ("sw8 fighting +1 vs 6", "sw8+1>=6 # fighting"),
        ("Attack, Damage", "1d20+5;1d8+3 # Attack · Damage"),
        ("Attack goblin + Bless", "(1d20+5)[goblin]+1d4 # Attack · Bless"),
        ("d20, attack", "1d20 # attack"),
        ("W20 Heimlichkeit +5 mit Vorteil", "1d20[Heimlichkeit]+5 mit vorteil"),
        ("1W8 Hieb + 2W6 Feuer", "1d8[Hieb]+2d6[Feuer]"),
        ("d20 sigilo más 3 contra 15", "1d20[sigilo]+3 vs 15"),
        ("d20 discrétion -1 DD 12", "1d20[discrétion]-1 dc 12"),
        ("d20 furtividade com vantagem", "1d20[furtividade] com vantagem"),
        ("1к8 меч + 2к6 огонь", "1d8[меч]+2d6[огонь]"),
    ],
)
def test_all_of_it_is_rolled(typed, meant):
    for dialect in (None, "roll20", "foundry"):
        assert written(parse(typed, dialect, SAVED)).removeprefix(f"{dialect}: ") == meant


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("d20 with my +1 sword", ["1d20[with my]+1[sword]", "1d20 # with my +1 sword"]),
        ("d20+5 longsword +1", ["1d20+5[longsword]+1", "1d20+5 # longsword +1"]),
        ("d20 hit - 1d8 cut", ["1d20[hit]-1d8[cut]", "1d20 # hit - 1d8 cut"]),
        ("d20 hit and 2d6", ["1d20[hit];2d6", "1d20 # hit and 2d6"]),
        ("d6 fire * 2", ["1d6[fire]*2", "1d6 # fire * 2"]),
        ("d20 no adv", ["1d20[no] adv", "1d20 # no adv"]),
        ("d20 gain advantage", ["1d20[gain] advantage", "1d20 # gain advantage"]),
        ("d20 vs 3 goblins", ["1d20 dc 3 # goblins", "1d20 # vs 3 goblins"]),
        ("d100 vs 45", ["1d100 dc 45", "1d100 under 45", "1d100 # vs 45"]),
        ("3W6 gegen 12", ["3d6 dc 12", "3d6 under 12", "3d6 # gegen 12"]),
        ("Attack and Damage", ["1d20+5;1d8+3 # Attack · Damage", "1d20+5 # Attack · and Damage"]),
        ("sw8, sw6", ["sw8;sw6", "sw8 # sw6"]),
        ("2d6 attack with advantage", ["2d6 # attack with advantage"]),
        ("pbta charm vs 9", ["pbta # charm vs 9"]),
    ],
)
def test_what_may_be_a_sentence_is_asked_about(typed, offered):
    with pytest.raises(Ambiguous) as asked:
        parse(typed, None, SAVED)
    assert [written(each.request) for each in asked.value.readings] == offered


def test_a_question_about_tools_holds_the_whole_roll():
    with pytest.raises(Ambiguous) as asked:
        parse("1d6r1 fire + 1d4")
    assert all(each.request.notation.endswith("[fire]+1d4") for each in asked.value.readings)
    with pytest.raises(Misread, match="➜with"):
        parse("1d6r1 with my +1 sword")


@pytest.mark.parametrize(
    ("typed", "comparison"),
    [
        *((f"d20+5 {word}15", ">=") for word in ("vs ", "vs. ", "DC ", "dc", "vs AC ", "DC: ")),
        *((f"d20+5 {word} 15", ">=") for word in ("SG", "gegen", "CD", "contre", "dificuldade")),
        *((f"d100 {word} 15", "<=") for word in ("under", "unter", "sous", "abaixo de")),
        ("3d6 (DC 15)", ">="),
        ("2d10 vs 15", ">="),
    ],
)
def test_a_target_in_words_is_for_the_total_in_every_dialect(typed, comparison):
    for dialect in DIALECTS:
        request = parse(typed, dialect)
        assert (request.expressions[0].target, request.comment) == (Target(comparison, 15), "")


@pytest.mark.parametrize(
    ("audience", "typed"),
    [
        *(("me", f"d20 {word}") for word in ("private", "SECRET", "(hidden)", "secret door")),
        *(("me", f"d20 {word}") for word in ("geheim", "en secreto", "privé", "em segredo")),
        *(
            ("me", typed)
            for typed in ("d20 private +5", "d20 stealth +5, privately", "d20[secret]")
        ),
        *(("me", typed) for typed in ("/selfroll d20", "p 3d6", "d4; p 2d6", "Attack private")),
        *(("gm", f"d20 {word}") for word in ("gm", "to the DM", "SL", "al DJ", "pour le MJ")),
        *(("gm", typed) for typed in ("/gmroll d20", "/gr d20 private", "pbta+1 gm", "(GM) d20")),
        *(("all", f"d20 {word}") for word in ("find secret doors", "hidden blade", "# private")),
        *(("all", typed) for typed in ("/roll d20", "s 3d6", "3d6p1", "d20 GM's choice")),
    ],
)
def test_secrecy_is_asked_for_in_words(audience, typed):
    assert parse(typed, None, SAVED).audience == audience


def saved(dice, notation=None, comment=None):
    return SavedRoll(Words("Old"), Words(dice), notation, comment).request


@pytest.mark.parametrize(
    ("roll", "meant"),
    [
        (saved("1d8 cut + 2d6 fire"), "1d8[cut]+2d6[fire]"),
        (saved("1d8 cut + 2d6 fire", "1d8", "cut + 2d6 fire"), "1d8[cut]+2d6[fire]"),
        (saved("1d8 # cut + 2d6", "1d8", "cut + 2d6"), "1d8 # cut + 2d6"),
        (saved("d4+Sword +1", "1d4+(1d8+1)", "Sword +1"), "1d4+(1d8+1) # Sword +1"),
    ],
)
def test_a_roll_that_was_saved_in_part_is_read_whole(roll, meant):
    assert written(roll()) == meant


def test_a_question_about_a_saved_roll_never_stands_for_more_than_that_roll():
    rolls = {"Old": saved("d20 with my +1 sword", "1d20", "with my +1 sword")}
    with pytest.raises(Ambiguous):
        parse("Old", None, rolls)
    with pytest.raises(Refusal, match="Save it again") as refused:
        parse("Old + 1d4", None, rolls)
    assert not isinstance(refused.value, Ambiguous)


@pytest.mark.parametrize("typed", ["/blindroll d20", "/br d20"])
def test_a_blind_roll_is_refused_since_its_roller_would_see_it(typed):
    with pytest.raises(Misread):
        parse(typed)


@pytest.mark.parametrize(
    "typed", ["6d6*1.5", "d6*0.125", "d6*1.2500", "d6[1.000 gp]", "d6 # 1.000"]
)
def test_a_dot_that_marks_no_thousands_needs_no_question(typed):
    assert "." in written(parse(typed))


def test_a_roll_that_was_saved_with_a_doubtful_dot_keeps_its_meaning():
    assert SavedRoll(Words("Gold"), Words("d6*1.250")).request().notation == "1d6*1.250"


def test_neighbours_of_known_words_are_not_public_comments():
    assert parse("d20 only me").audience == "me"
    with pytest.raises(Refusal):
        parse("4d6 best 3")
