import io
import json
import random
import zipfile
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from engine.cards.own_decks import deck_of
from engine.cards.reading import read
from engine.cards.tables import Row, Table, chances, roll_on, table_of
from engine.dice.notation import parse
from engine.dice.terms import dice_in
from engine.refusal import Refusal
from engine.spreadsheets.delimited import csv_bytes
from engine.spreadsheets.model import Answers
from engine.words import Words

WEATHER = [(1, 3, "Rain, then sun"), (4, 5, "2d4 wolves"), (6, 6, "Fog")]


def inquire(text, filename="", make=table_of, **answers):
    data = text if isinstance(text, bytes) else text.encode()
    return read(make, data, filename, Answers(**answers), 1, None)


def table(text, is_csv=False, make=table_of):
    """What is saved at once."""
    made, inquiry = inquire(text, "a.csv" if is_csv else "", make)
    assert not list(map(str, inquiry.doubts))
    return made


def deck(text, is_csv=False):
    return table(text, is_csv, deck_of)


def shares(of):
    found = Counter()
    for row, chance in zip(of.rows, chances(of), strict=True):
        found[row.text] += chance
    return found


def in_parts(**weights):
    return {name: Fraction(n, sum(weights.values())) for name, n in weights.items()}


def rows(of):
    return [(row.low, row.high, row.text) for row in of.rows]


@pytest.mark.parametrize(
    "text",
    [
        "1-3 Rain, then sun\n4-5 2d4 wolves\n6 Fog",
        "d6 Weather\n\n01–03: Rain, then sun\n4 to 5) 2d4 wolves\n6+ Fog",
        "1 - 3 - Rain, then sun\n6. Fog\n4-5 2d4 wolves",
        "# Weather\n| d6 | Sky |\n|---|:-:|\n| 1-3 | Rain, then sun |\n|4-5|2d4 wolves|\n|6|Fog|",
        "3x Rain, then sun\n2× 2d4 wolves\n- Fog",
    ],
)
def test_a_table_as_people_type_it(text):
    assert (table(text).dice, rows(table(text))) == ("d6", WEATHER)


@pytest.mark.parametrize(
    "text",
    [
        'Roll,Result\n1-3,"Rain, then sun"\n4-5,2d4 wolves\n6,Fog',
        "My table;\n;\nD6;Sky\n1-3;Rain, then sun\n4-5;2d4 wolves\n6;Fog",
        '1-3,"Rain, then sun"\n4-5,2d4 wolves\n6,Fog',
        'From,To,Text\n1,3,"Rain, then sun"\n4,5,2d4 wolves\n6,6,Fog',
        'RESULT,Weight\n"Rain, then sun",3.0\n2d4 wolves,2\nFog,1',
        '"Rain, then sun",1-3\n2d4 wolves,4-5\nFog,6',
        'Sky,Odds\n"Rain, then sun",3\n2d4 wolves,2\nFog,1',
    ],
)
def test_a_table_as_spreadsheets_save_it(text):
    assert rows(table(text, is_csv=True)) == WEATHER


def test_a_number_that_is_part_of_a_result_stays_in_it():
    written = ["3 goblins", "1,000 gold", "A troll", "2 bats"]
    assert [row.text for row in table("\n".join(written)).rows] == written


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("1-3 A\n3-6 B", "Line 2: Line 1 has the number 3 too. Change one"),
        ("1-2 A\n4-6 B", "number 3. Add one"),
        ("A\n2d6 x 1.000 Gold", "Line 2: .* 1000 or 1.0000"),
        ("d6\n1-3 A\n4-8 B", "Line 3: d6 can't give 4-8"),
        ('{"name": "Birds", "items": ["Gull"]}', "JSON"),
        ('[\n  "Gull",\n  "Crow"\n]', "JSON"),
        ("name: Birds\nentries:\n  - Gull\n  - Crow", "YAML"),
        ("A," * 101 + "\tB" * 101, "100 columns"),
        ("Roll\tResult\n3-Jan\tA\n4\tB", "Line 2: .* date"),
        ("0x A\nB", "Line 1: A weight"),
        ("A\n9999d6 rats", "Line 2"),
        ("A\n" + "d6 or " * 21, "Line 2: .* 20 rolls"),
        ("A\n" * 2001, "2,000 entries"),
        ("d8\nA\nB", "doesn't fit d8"),
        ("\n--\n", "nothing"),
        ("Roll,Result", "nothing"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_table_is_refused_at_its_place(text, fault):
    with pytest.raises(Refusal, match=fault):
        table(text)


@pytest.mark.parametrize(
    ("text", "faces", "number", "result"),
    [
        ("2d6\n2-6 Low\n7 Even\n8+ High", (3, 4), 7, "Even"),
        ("1-95 Dull\n96-00 Rare", (100,), 100, "Rare"),
        ("d10\n1-9 Dull\n0 Rare", (10,), 10, "Rare"),
        ("d66\n11-36 Low\n41-66 High", (4, 2), 42, "High"),
        ("Dust\n2d6 x 1,000 gold and d4+1 rats!", (2, 3, 4, 2), 2, "7000 gold and 3 rats!"),
        ("Dust\n[[4d6kh3]] in R2d2", (2, 1, 2, 3, 4), 2, "9 in R2d2"),
        ("1d4 - 1 rats", (1, 3), 1, "2 rats"),
        ("2d6 × 1.5 gold", (1, 3, 4), 1, "10.5 gold"),
        ("2d6 × 1,5 Gold", (1, 3, 4), 1, "10.5 Gold"),
        ("2d6 x 1 000 po", (1, 3, 4), 1, "7000 po"),
        ("(1d4+1)x10 gp (or 1d4)", (1, 3, 2), 1, "40 gp (or 2)"),
        ("狼が2d4匹", (1, 3, 4), 1, "狼が7匹"),
        ("1x 2W6 Wölfe, K9, 2d6gp", (1, 3, 4, 1, 1), 1, "7 Wölfe, K9, 2gp"),
    ],
)
def test_the_dice_pick_a_row_and_fill_it_in(dice, text, faces, number, result):
    made = table(text)
    dice.load(*faces)
    rolled, pieces = roll_on(made)
    assert (rolled, "".join(piece.total or piece.text for piece in pieces)) == (number, result)


@pytest.mark.parametrize(
    ("text", "is_csv"),
    [
        ("Storm: Lose a day.\n3x Calm\n7 of Stars", False),
        ("- Storm\u00a0— Lose a day.\n3x Calm\n- 7 of Stars", False),
        ("Card;Qty;Meaning\nStorm;1;Lose a day.\nCalm;3;\n7 of Stars;;", True),
    ],
)
def test_a_deck_as_people_write_it(text, is_csv):
    assert [(face.name, face.text, face.copies) for face in deck(text, is_csv).faces] == [
        ("Storm", "Lose a day.", 1),
        ("Calm", None, 3),
        ("7 of Stars", None, 1),
    ]


def test_numbers_before_cards_are_kept_dropped_or_asked_about():
    suit = ["Ace of Stars", "2 of Stars", "3 of Stars"]
    assert [face.name for face in deck("\n".join(suit)).faces] == suit
    assert [face.name for face in deck("0. Dawn\n1. Dusk").faces] == ["Dawn", "Dusk"]
    made, inquiry = inquire("3,Calm\n1,Storm", "a.csv", deck_of)
    assert [face.copies for face in made.faces] == [3, 1] and "Column 1" in str(inquiry.doubts[0])


def test_a_deck_has_a_limit():
    with pytest.raises(Refusal, match="200 cards"):
        deck("200x Calm\nStorm")


def test_unchanged_words_keep_their_author():
    edited, _ = read(table_of, b"Fog\nHail", "", Answers(), 2, table("Fog\nRain"))
    assert [row.text.by for row in edited.rows] == [1, 2]


FOUNDRY = {
    "formula": "1d6",
    "results": [{"range": [1, 5], "text": "<p>Clear</p>"}, {"range": [6, 6], "name": "Storm"}],
}
UNDERSTOOD = [
    ("10x Gull\n56x Crow", in_parts(Gull=10, Crow=56)),
    ("1-10 Gull\n11-66 Crow", in_parts(Gull=10, Crow=56)),
    ("11x Gull\n1x Crow", in_parts(Gull=11, Crow=1)),
    ("|Weather|\n|---|\n|Fog|\n|Rain|", in_parts(Fog=1, Rain=1)),
    ("|d6|Sky|\n|---|---|\n|**1-5**|Clear|\n|**6**|Storm|", in_parts(Clear=5, Storm=1)),
    ("**1-5** Clear\n**6** Storm", in_parts(Clear=5, Storm=1)),
    ("1-3 A\n4,5 B\n6 C", in_parts(A=3, B=2, C=1)),
    ("|d6|X|\n|-|-|\n|1, 6|A|\n|2-5|B|", in_parts(A=2, B=4)),
    ("|Bird|\n|-|\n|Gull|\n|Crow|\n^birds", in_parts(Gull=1, Crow=1)),
    ("---\ntags: birds\n---\n# Birds\n- Gull\n- Crow", in_parts(Gull=1, Crow=1)),
    ("```\nGull\nCrow\n```", in_parts(Gull=1, Crow=1)),
    ("1. Gull\n1. Crow", in_parts(Gull=1, Crow=1)),
    (json.dumps(FOUNDRY), in_parts(Clear=5, Storm=1)),
    ("d3-2\n-1 Ebb\n0 Slack\n1 Flood", in_parts(Ebb=1, Slack=1, Flood=1)),
    ("2d6\n6- Miss\n7-9 Mixed\n10+ Hit", in_parts(Miss=15, Mixed=15, Hit=6)),
    ("1~5 맑음\n6 폭풍", in_parts(맑음=5, 폭풍=1)),
    ("2W6\n2-6 Tief\n7-12 Hoch", in_parts(Tief=15, Hoch=21)),
    ("d20\nRoll,Result\n1-5,Bad\n6-10,Even\n11+,Good", in_parts(Bad=1, Even=1, Good=2)),
    ("Roll,Encounter,Description\n1,Owl,Asleep\n2,Bat,", in_parts(**{"Owl: Asleep": 1, "Bat": 1})),
    ("Result,Probability\nA,90\nB,10", in_parts(A=9, B=1)),
    ("Result,Probability\nA,0.875\nB,0.125", in_parts(A=7, B=1)),
    ("Rain 70%\nSun (30%)", in_parts(Rain=7, Sun=3)),
    ("70% Rain\n30%: Sun", in_parts(Rain=7, Sun=3)),
    ("1x Rain 70%\n1x Sun 30%", in_parts(**{"Rain 70%": 1, "Sun 30%": 1})),
    ("Room 1\nRoom 2", in_parts(**{"Room 1": 1, "Room 2": 1})),
    ("#1 fan\nCritic", in_parts(**{"#1 fan": 1, "Critic": 1})),
    ("Sword\nShield\nItem\nPotion", in_parts(Sword=1, Shield=1, Item=1, Potion=1)),
    ("Visit [[Old Mill]]\nRest", in_parts(**{"Visit [[Old Mill]]": 1, "Rest": 1})),
    ("1 -3 A\n4--6 B", in_parts(A=1, B=1)),
    ("d3-4\n-3--2 A\n-1 B", in_parts(A=2, B=1)),
    ("1 - 2 bats\n2 - Owl", in_parts(**{"2 bats": 1, "Owl": 1})),
    ("|d4|Gear|d4|Gear|\n|-|-|-|-|\n|1|A|3|C|\n|2|B|4|D|", in_parts(A=1, B=1, C=1, D=1)),
]


@pytest.mark.parametrize(("text", "wanted"), UNDERSTOOD, ids=[text for text, _ in UNDERSTOOD])
def test_what_is_understood_is_read_with_no_question(text, wanted):
    assert shares(table(text)) == wanted


ASKED = [
    ("1\tA\t3\tC\n2\tB\t4\tD", "Column 3", in_parts(A=1, B=1, C=1, D=1)),
    ("A\t3\nB\t1", "Column 2", in_parts(A=3, B=1)),
    ("Roll,Item,Amount\n1,A,3\n2,B,", "“Amount”", in_parts(**{"A: Amount 3": 1, "B": 1})),
    ("Result,Weight\nA,3\nB,1\nTotal,4", "line 4", in_parts(A=3, B=1)),
    ("Result,Weight\nA,3\nB,1\nGrand total,4\nAverage,2", "2 lines", in_parts(A=3, B=1)),
    ("Result,Weight\nA,3\nSubtotal,3\nB,2\nSubtotal,2\nTotal,5", "3 lines", in_parts(A=3, B=2)),
    ("Result,Chance\nA,75%\nB,25%\nSumme,100%", "“Summe”", in_parts(A=3, B=1)),
    ("Result,Chance\nA,75%\nB,25%\nAll,100%", "200%", in_parts(A=3, B=1, All=4)),
    ("Roll,Result\n1-3,A\n4,B\nTotal,2", "“Total 2”", in_parts(A=3, B=1)),
    ("Result;Weight\nA;1.000\nB;5", "dot in 1.000", in_parts(A=1, B=5)),
    ("Item,Amount\nA,5\nB,1", "with “5”", in_parts(**{"A: Amount 5": 1, "B: Amount 1": 1})),
    ("A x3\nB x1", "“A x3”", in_parts(**{"A x3": 1, "B x1": 1})),
    ("A (1-4)\nB (5)", "“A (1-4)”", in_parts(**{"A (1-4)": 1, "B (5)": 1})),
    ("A 70%\nB 10%", "“A 70%”", in_parts(**{"A 70%": 1, "B 10%": 1})),
    ("1 A  3 C\n2 B  4 D", "one entry of line 1", in_parts(**{"A 3 C": 1, "B 4 D": 1})),
    ("1-4 A, 5-6 B", "“1-4 A, 5-6 B”", {"A, 5-6 B": 1}),
    ("A, B, C", "“A, B, C”", {"A, B, C": 1}),
    ("Result,Chance\nA,30%\nB,10%", "40%", in_parts(A=3, B=1)),
    ("Result,Weight\n,(times)\nA,3\nB,1", "line 2", in_parts(A=3, B=1)),
    ("d4\n1-2 A\n3 B", "don't fill a d4", in_parts(A=2, B=1)),
    ("Result,Weight\nA,3\nB,", "no weight", in_parts(A=3, B=1)),
    ("Roll,Tin,Gold\n1,2d6,\n2,,d4", "“Gold”", in_parts(**{"Tin 2d6": 1, "Gold d4": 1})),
    ("2-6 A\n7-12 B", "roll 2d6", in_parts(A=15, B=21)),
    ("1. A\nmore\n2. B", "join line 2", in_parts(**{"A: more": 1, "B": 1})),
    ("Birds\n\nGull\nCrow", "“Birds”", in_parts(Gull=1, Crow=1)),
    ("Roll at dusk.\n\n|Bird|\n|-|\n|Gull|", "“Roll at dusk.”", in_parts(Gull=1)),
    ("# Sky\n- Fog\n# Sea\n- Calm", "2 tables", in_parts(Fog=1)),
    ("|Bird|\n|-|\n|Gull|grey|", "Column 2", in_parts(**{"Gull: grey": 1})),
    ("Twoje łóżko płynie".encode("cp1250"), "Line 1 would read", {"Twoje łóżko płynie": 1}),
]


@pytest.mark.parametrize(("text", "doubt", "wanted"), ASKED, ids=[each[1] for each in ASKED])
def test_what_is_guessed_is_asked_about(text, doubt, wanted):
    made, inquiry = inquire(text)
    assert doubt in " ".join(map(str, inquiry.doubts)) and shares(made) == wanted


def test_copies_after_a_cards_name_are_asked_about():
    assert "“Storm x3”" in str(inquire("Calm\nStorm x3", "", deck_of)[1].doubts[0])


def test_a_stored_result_with_a_doubtful_dot_still_rolls(dice):
    dice.load(1, 4)
    assert roll_on(Table((Row(1, 1, Words("d6*1.250")),), "d1", False))[1][1].total == "5"


@pytest.mark.parametrize("filename", ["a.csv", ""])
def test_a_number_in_a_deck_is_no_roll(filename):
    text = "Name,Number,Suit\nFool,7,Cups\nKing,3,Keys"
    made, inquiry = inquire(text, filename, deck_of)
    assert [column.label for column in inquiry.columns if not column.is_sure] == ["Number", "Suit"]
    assert made.faces[0].text == "Number 7 · Cups" and made.size == 2
    assert inquire(text, "a.csv", deck_of, roles={1: "weight"})[0].size == 10


def test_a_workbook_is_read_sheet_by_sheet():
    def sheet(name, *rows):
        cell = '<table:table-cell office:value-type="{0}" office:{1}="{2}"/>'
        kinds = {str: ("string", "string-value"), int: ("float", "value")}
        cells = ("".join(cell.format(*kinds[type(c)], c) for c in row) for row in rows)
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
        return f'<table:table table:name="{name}">{body}</table:table>'

    sheets = sheet("Sky", ["Fog"]) + sheet("Sea", ["Result", "Weight"], ["Calm", 3], ["Gale", 1])
    with zipfile.ZipFile(out := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f"<office:spreadsheet>{sheets}</office:spreadsheet>")
    made, inquiry = inquire(out.getvalue(), "a.ods", sheet=1)
    assert inquiry.sheets == ["Sky", "Sea"] and shares(made) == in_parts(Calm=3, Gale=1)


def test_a_stored_list_of_66_is_rolled_flat():
    stored = Table(tuple(Row(n, n, Words(f"R{n}")) for n in range(1, 67)), "d66", False)
    assert set(chances(stored)) == {Fraction(1, 66)}


PARTS = [*"#|,;:=-+\"'*[]é", " ", "3x", "1", "d6", "Item", "Result", "Total", "a", "||", "^a", "{"]
TEXTS = st.lists(st.sampled_from(PARTS), min_size=1, max_size=4).map("".join)
TEXTS = TEXTS.map(lambda text: " ".join(text.split())).filter(lambda t: t and "d6d6" not in t)
WEIGHED = st.dictionaries(TEXTS, st.integers(1, 22), min_size=1, max_size=6)


@settings(
    max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.sampled_from([1, 2, 6, 10, 33, 56]), min_size=1, max_size=5), st.booleans())
@example(weights=[10, 56], as_ranges=False)
def test_every_entry_comes_up_at_its_stated_odds(dice, weights, as_ranges):
    lines, low = [], 1
    for n, weight in enumerate(weights):
        lines.append(f"{low}-{low + weight - 1}: R{n}" if as_ranges else f"{weight}x R{n}")
        low += weight
    made = table("\n".join(lines))
    wanted = in_parts(**{f"R{n}": weight for n, weight in enumerate(weights)})
    came = Counter()
    (die,) = dice_in(parse(made.notation).expressions[0].term)
    for face in die.faces:
        dice.load(face)
        came[roll_on(made)[1][0].text] += Fraction(1, len(die.faces))
    assert came == shares(made) == wanted


@settings(max_examples=150, deadline=None)
@given(WEIGHED, st.sampled_from(["weights", "ranges", "deck"]))
@example({"A": 3, "B": 1, "Total": 4}, "weights")
@example({"A": 3, "B": 1, "Total": 4}, "deck")
@example({"Rain 70%": 1, "Sun 30%": 1}, "weights")
@example({"Torch x3": 1}, "deck")
@example({"a,b": 1, "c,d": 1}, "deck")
def test_what_is_downloaded_or_edited_reads_back_the_same(entries, kind):
    make, rows, low = deck_of if kind == "deck" else table_of, [], -3
    for text, weight in entries.items():
        rows.append((f"{low} to {low + weight - 1}" if kind == "ranges" else f"{weight}x", text))
        low += weight
    heading = f"d{low + 3}-4" if kind == "ranges" else "Weight"
    made = table(csv_bytes([(heading, "Name"), *rows]), True, make)
    names = [face.name for face in made.faces] if kind == "deck" else [*shares(made)]
    assert names == [*entries]
    assert table(made.as_csv(), True, make) == made
    assert table(made.as_text(), False, make) == made


def test_any_text_gives_a_table_a_question_or_a_refusal():
    rng, made = random.Random(0), 0
    pieces = [*',,;\t||"" \n\n\n#-', "\n|-|-|\n", "Name", "Roll", "d6", "1", "2", "1-3", "a b", "%"]
    for _ in range(1500):
        text = "".join(rng.choices(pieces, k=10))
        with suppress(Refusal):
            body, inquiry = inquire(
                text, rng.choice(["", "a.csv", "a.md"]), rng.choice([table_of, deck_of])
            )
            assert body or inquiry.fault
            made += bool(body)
    assert made > 300
