import pytest

from engine.dice.notation import Ambiguous, parse, parse_clean
from engine.dice.notation.scanner import Misread
from engine.dice.reading import reading
from engine.dice.roller import roll
from engine.refusal import Refusal

DIALECTS = [None, "dreamtable", "roll20", "foundry", "avrae", "maiden"]


def totals(dice, request, faces):
    dice.load(*faces)
    results = roll(request)
    assert sum(
        len(pool.faces) * (1 + (pool.dice.shape == "d66"))
        for each in results
        for pool in each.pools
    ) == len(faces)
    return [each.total for each in results]


@pytest.mark.parametrize(
    ("typed", "faces", "total"),
    [
        ("`2d6`", [3, 4], 7),
        ("``/roll dice: 2d6 fire``", [3, 4], 7),
        ("!r 1d20", [12], 12),
        ("[[1d20+5]]", [12], 17),
        ("2W6+1t4", [3, 4, 2], 9),
        ("2К6+1д20+2k4", [3, 4, 20, 1, 2], 30),
        ("1d20+5 adv", [4, 17], 22),
        ("d20 with Disadvantage to hide", [4, 17], 4),
        ("d20+d4 adv", [4, 17, 2], 19),
        ("d20 adv + d4", [4, 17, 2], 19),
        ("4d6 drop lowest", [3, 1, 6, 5], 14),
        ("4d6+2, drop the two highest", [3, 1, 6, 5], 6),
        ("4d6 keep highest 3", [3, 1, 6, 5], 14),
        ("4d6 keep 3", [3, 1, 6, 5], 14),
        ("1+4d6 keep low 2", [3, 1, 6, 5], 5),
        ("2d6 exploding", [6, 1, 2], 9),
        ("d20 plus 4 minus d4", [10, 3], 11),
        ("4d6-L", [3, 1, 6, 5], 14),
        ("2d20 - H + 1", [4, 17], 5),
        ("1d8[fire]+1d6[cold]", [7, 2], 9),
        ("1d8 [fire] + 1d6 [cold]", [7, 2], 9),
        ("(Attack) d20+5", [9], 14),
        ("1d20 // aim", [9], 9),
        ("2d6 ! fire", [6, 1], 7),
        ("4d6 d1", [3, 1, 6, 5], 14),
        ("4d10 t7", [7, 6, 10, 1], 2),
        ("4d10 t7 f2", [7, 2, 10, 1], 0),
        ("4d10 t7ds10", [7, 2, 10, 1], 3),
        ("4d10 tl2", [7, 2, 10, 1], 2),
        ("3d6 mi2", [1, 1, 5], 9),
        ("3d6min2max5", [1, 6, 3], 10),
        ("3d6ma5", [1, 6, 3], 9),
        ("2d6!!kh1", [6, 5, 6, 1], 13),
        ("1d6!p", [6, 6, 1], 11),
        ("3d4x>2", [3, 1, 2, 4, 1], 11),
        ("2d4xo", [4, 1, 4], 9),
        ("2d4x1=4", [4, 4, 4], 12),
        ("2d6ie5", [5, 1, 6, 2], 14),
        ("2d6ra1", [1, 1, 4], 6),
        ("3d6ir2", [1, 3, 4, 2, 5], 12),
        ("4d8km2", [8, 1, 3, 5], 8),
        ("4d6ph1", [3, 1, 6, 5], 9),
        ("2d8 adv1", [1, 5, 8], 13),
        ("3d8even", [2, 5, 8], 2),
        ("3d8sf<3", [2, 5, 8], 11),
        ("2d8ms12", [2, 5], -5),
        ("{2d6,1d8}kh1", [3, 4, 6], 7),
        ("{2d6+2d8}kh2+1", [3, 4, 8, 1], 13),
        ("(1d4+1, 3)kl1", [4], 3),
        ("floor(3d6/2)", [1, 2, 4], 3),
        ("ceil(3d6/2)", [1, 2, 4], 4),
        ("round(1d10/4)", [10], 3),
        ("abs(1d4-9)", [2], 7),
        ("max(1d4, 1d6, 3)+min(d4,2)", [1, 2, 4], 5),
        ("2d6*1.5", [2, 2], 6),
        ("d4**2", [3], 9),
        ("d20//3", [11], 3),
        ("d20 % 3", [11], 2),
        ("(1d4)d6", [2, 5, 6], 11),
        ("1d(1d4+4)!", [1, 5, 2], 7),
        ("4dFate", [1, 3, 3, 3], 2),
        ("2d[5,-1,0]", [1, 3], 4),
        ("3dc", [2, 1, 2], 2),
        ("7*6", [], 42),
    ],
)
def test_a_form_with_one_meaning_has_it_in_every_dialect(dice, typed, faces, total):
    for dialect in DIALECTS:
        request = parse(typed, dialect)
        assert totals(dice, request, faces) == [total], dialect
        assert parse_clean(request.notation).expressions == request.expressions


@pytest.mark.parametrize(
    ("typed", "faces", "by_dialect"),
    [
        ("3d10>7", [7, 8, 1], {None: 1, "roll20": 2, "foundry": 1, "avrae": 1}),
        ("3d10>7", [7, 7, 1], {None: 0, "roll20": 2, "avrae": 1}),
        ("2d6!>4", [4, 1, 2], {"roll20": 7}),
        ("2d6!>4", [6, 4, 5], {None: 2}),
        ("1d6!3", [3, 4], {"roll20": 7}),
        ("1d6!3", [3, 4, 1], {None: 8}),
        ("1d6e5", [5, 5, 6], {"avrae": 16}),
        ("1d6e5", [6, 5], {"maiden": 11}),
        ("1d6r2", [2, 2, 1], {"roll20": 1}),
        ("1d6r2", [2, 2], {"foundry": 2, "maiden": 2}),
        ("1d6r2", [1, 4], {"maiden": 4}),
        ("1d6r<3", [3], {"foundry": 3}),
        ("1d6r<3", [3, 4], {"roll20": 4}),
        ("4d6k3", [3, 3, 6, 5], {None: 14, "roll20": 14, "foundry": 14, "maiden": 14, "avrae": 6}),
        ("4d6kh1kl1", [3, 2, 6, 5], {"avrae": 8, "foundry": 6}),
        ("2d6cs>4", [5, 4], {"roll20": 9, "foundry": 1}),
        ("2d6cf1", [1, 4], {"roll20": 5, "foundry": 1}),
        ("3d6>=5f2", [5, 2, 1], {None: 0, "roll20": 0}),
        ("+d20", [4, 17], {"maiden": 17}),
        ("-d20 + 1", [4, 17], {"maiden": 5}),
        ("-d20", [4], {"dreamtable": -4, "roll20": -4, "foundry": -4, "avrae": -4}),
        ("+d%", [8, 3, 10], {"maiden": 30}),
        ("d8/2", [7], {None: 3, "roll20": 3.5, "foundry": 3.5, "avrae": 3, "maiden": 3}),
        ("d8/2*2", [7], {None: 6, "roll20": 7, "avrae": 7, "maiden": 6}),
        ("(0-d8)/2", [7], {None: -4, "avrae": -3, "maiden": -3}),
        ("(0-d8)%3", [7], {"avrae": 2, "roll20": -1}),
        ("d66", [3, 5], {None: 35}),
        ("d66", [7], {"roll20": 7, "avrae": 7}),
        ("d%", [4], {None: 4, "avrae": 30}),
        ("2d6kh1ro1", [1, 1, 5], {"foundry": 5}),
        ("2d6kh1ro1", [1, 1, 5, 6], {None: 6}),
        ("2d6 k1 ie6", [6, 6, 2, 3], {"maiden": 6}),
        ("2d6 i1 e6", [1, 6, 4, 6], {"maiden": 9}),
        ("{2d6+2}>7", [5, 4], {"roll20": 1}),
        ("{2d6+2}cs>7", [5, 4], {"foundry": 1}),
        ("{2d6,2d6,9}>8f<3", [5, 4, 1, 2], {"roll20": 1}),
        ("(d4/2)d6", [3, 1, 1], {"roll20": 2}),
    ],
)
def test_the_dialect_decides_where_tools_disagree(dice, typed, faces, by_dialect):
    for dialect, total in by_dialect.items():
        request = parse(typed, dialect)
        assert totals(dice, request, faces) == [total], dialect
        assert totals(dice, parse_clean(request.notation), faces) == [total], dialect


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("3d6e5", [["avrae"], ["maiden"]]),
        ("3d6 e", [["avrae"], ["maiden"]]),
        ("2d6r1", [["roll20"], ["foundry", "maiden"]]),
        ("2d6r<3", [["roll20"], ["foundry"]]),
        ("6d10cs>7", [["roll20"], ["foundry"]]),
        ("+d20", [["dreamtable"], ["maiden"]]),
        ("-d20 sneak", [["dreamtable"], ["maiden"]]),
        ("6d10>7f1", [["dreamtable"], ["roll20"]]),
        ("5d6!!>4", [["dreamtable"], ["roll20"]]),
        ("2d10x10", [["foundry"]]),
        ("d20 p2", [["avrae"]]),
    ],
)
def test_with_no_dialect_each_reading_is_offered(typed, offered):
    with pytest.raises(Ambiguous) as asked:
        parse(typed)
    readings = asked.value.readings
    assert [[dialect.name for dialect in each.dialects] for each in readings] == offered
    assert len({reading(each.request) for each in readings}) == len(offered)


def test_a_dialect_that_lacks_a_disputed_form_is_asked_too():
    with pytest.raises(Ambiguous):
        parse("3d6e5", "roll20")


def test_a_form_that_only_one_tool_can_read_is_read_as_its_own():
    assert parse("4d10 t8 ie10 r7").notation == "maiden: 4d10 t8 ie10 r7"
    assert parse("3d6mi2e6").notation == "avrae: 3d6mi2e6"


def test_the_dialect_is_named_only_where_it_matters():
    assert parse("d20+5 # hit", "roll20").notation == "1d20+5"
    assert parse("6d10>7; d4", "roll20").notation == "roll20: 6d10>7;1d4"
    assert parse("Roll20: 6d10>7", "avrae").notation == "roll20: 6d10>7"


@pytest.mark.parametrize(
    ("dialect", "marked"),
    [
        (None, "2d6 ➜adv"),
        (None, "d8+d6 ➜adv"),
        (None, "2d6+2d8+1 ➜drop lowest"),
        (None, "4d6 ➜keep highest 5"),
        (None, "4d6 ➜reroll 1s"),
        (None, "4d6 ➜times 6"),
        (None, "d20 ➜plus four"),
        (None, "8d6 ➜d4"),
        (None, "4d6 ➜k 3"),
        (None, "d20 [➜adv]"),
        (None, "4d6➜d<3"),
        (None, "d20+5 ➜k1"),
        (None, "4d10+2 ➜t8"),
        (None, "4d10 ➜f1"),
        (None, "d20 ➜// 2 goblins"),
        (None, "1d6 ➜!p"),
        (None, "d20 ➜[[d4]]"),
        (None, "{2d6-d4}➜kh1"),
        (None, "{2d6,d4}➜!"),
        (None, "(1➜,000)d6"),
        (None, "➜max(d6)"),
        (None, "6d10>=8➜f9"),
        (None, "fitd3➜+1"),
        ("foundry", "6d10r2➜<3"),
        ("maiden", "3d8 ➜gb"),
        ("maiden", "➜nr 3d8"),
        ("maiden", "4d10 f1 t8 ➜c"),
    ],
)
def test_what_may_be_notation_is_refused_at_its_place(dialect, marked):
    with pytest.raises(Misread) as refused:
        parse(marked.replace("➜", ""), dialect)
    assert str(refused.value).endswith(marked) and not isinstance(refused.value, Ambiguous)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("2d6+1", ""),
        ("6d10>7", "counting 8 or more"),
        ("d20+5 adv", "keeping the highest"),
        ("3d6!>4", "exploding on 6, counting 5 or more"),
        ("roll20: 3d6!>4", "exploding on 4 or more"),
        ("avrae: 4d6k3", "keeping only those that show 3"),
        ("2x d20/2>=5", "2 times, dividing and rounding down, needing a total of 5 or more"),
        ("d66", "two d6 as tens and units"),
        ("sr4>=2", "Shadowrun, counting 5 or more, against 2"),
    ],
)
def test_anything_beyond_plain_dice_says_its_reading(typed, words):
    assert reading(parse(typed)) == words


@pytest.mark.parametrize(
    ("typed", "limit"),
    [
        ("{600d6,600d6}kh1", "1,000 dice"),
        ("(1000+d4)d6", "1,000 dice"),
        ("(500*3)d6", "1,000 dice"),
        ("1000d6 adv1", "1,000 dice"),
        ("1000d6!!", "1,000 dice"),
        ("1000d6xo", "1,000 dice"),
        ("1d1!p", "1,000 dice"),
        ("1d6 ie1", "1,000 dice"),
        ("1d6rrh1", "1,000 dice"),
        ("1001cod", "1,000 dice"),
        ("d(10000+d4)", "10,000 sides"),
        ("{" * 11 + "d6" + "}" * 11, "10 deep"),
        ("abs(" * 11 + "d6" + ")" * 11, "10 deep"),
        ("d6" + "^1" * 11, "10 deep"),
        ("21 4d6", "20 rolls"),
        ("d6*9^9^9", "30 digits"),
        ("(d4-9)d6", "no minus sign"),
    ],
)
def test_the_limits_hold_for_every_form(typed, limit):
    with pytest.raises(Refusal, match=limit):
        roll(parse(typed))


SAVED = {
    "Sword": ("1d8+3 # sharp", None),
    "Sword of Fire": ("2d8", None),
    "Pool": ("6d10>7", "roll20"),
    "Stats": ("6x4d6dl1", None),
    "Attack": ("d20+5", None),
    "Shoot": ("sw8+1", None),
    "Fate": ("d4", None),
    "5": ("d100", None),
}


def with_saved(typed, dialect=None):
    return parse(typed, dialect, {name: lambda r=roll: parse(*r) for name, roll in SAVED.items()})


@pytest.mark.parametrize(
    ("typed", "notation", "comment"),
    [
        ("sword+1d4", "1d8+3+1d4", "Sword: sharp"),
        ("Sword*2", "(1d8+3)*2", "Sword: sharp"),
        ("10-Sword", "10-(1d8+3)", "Sword: sharp"),
        ("SWORD OF FIRE at the goblin", "2d8", "Sword of Fire · at the goblin"),
        ("Attack adv; Sword", "1d20+5 adv;1d8+3", "Attack · Sword: sharp"),
        ("3x Attack >= 15", "3x(1d20+5)>=15", "Attack"),
        ("Pool+1", "(roll20: 6d10>7)+1", "Pool"),
        ("Stats for Wren", "6x4d6dl1", "Stats · for Wren"),
        ("Shoot-2", "sw8+1-2", "Shoot"),
        ("fate", "1d4", "Fate"),
        ("d20+5", "1d20+5", ""),
        ("5", "1d100", "5"),
    ],
)
def test_saved_rolls_combine(typed, notation, comment):
    request = with_saved(typed)
    assert (request.notation, request.comment) == (notation, comment)
    assert parse_clean(notation).expressions == request.expressions


def test_a_saved_roll_keeps_its_dialect_inside_another():
    assert reading(with_saved("Pool+1", "avrae")) == "counting 7 or more"


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Swrod+1", "Did you mean your saved roll “Sword”"),
        ("d4+atack the orc", "“Attack”"),
        ("Sword of Fier", "“Sword of Fire”"),
        ("Stats+1", "can't be part"),
        ("d4+Shoot", "can't be part"),
        ("Banana", "Start with the dice"),
    ],
)
def test_what_saved_rolls_cannot_do(typed, words):
    with pytest.raises(Misread, match=words):
        with_saved(typed)
