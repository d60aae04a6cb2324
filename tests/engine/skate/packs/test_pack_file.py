import csv
import io
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from engine.cards.playing import RANKS
from engine.codec import decode, encode
from engine.refusal import Refusal
from engine.skate.model.pack import Pack, Prompt, Scape, built_in, built_in_toml
from engine.skate.model.traits import Tell, Trait
from engine.skate.packs.pack_csv import write_csv
from engine.skate.packs.pack_file import listing, own_prompts, pack_and_doubts, read_pack
from engine.words import LINE, tidy

HEADER = "Section,Card,Name,Text,Tags,Effects\n"
CSV = f"""{HEADER}\
Pack,,Harbour,,,
Dreamscape,QH,,A café opens. Who is there?,"food, gulls",
Nightmarescape,10S,,The bell rings. What starts?,,
Trait,,Siren,Louder.,,"harm_cost = 2, away_bonus = -1, discloses = hand"
"""
TOML = """\
name = "Harbour"
[dreamscape]
QH.text = "A café opens. Who is there?"
QH.tags = ["food", "gulls"]
[nightmarescape]
10S = "The bell rings. What starts?"
[[traits]]
name = "Siren"
text = "Louder."
harm_cost = 2
away_bonus = -1
discloses = "hand"
"""


def read(text):
    return read_pack(text.encode())


def delimited(delimiter):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(csv.reader(io.StringIO(CSV)))
    return out.getvalue()


def test_a_pack_holds_what_its_file_says_and_built_in_prompts_for_the_rest():
    pack = read(CSV)
    assert pack.name == "Harbour"
    assert pack.prompt(Scape.DREAM, "QH") == Prompt(
        "A café opens. Who is there?", ("food", "gulls")
    )
    assert pack.prompt(Scape.NIGHTMARE, "10S") == Prompt("The bell rings. What starts?")
    assert pack.prompt(Scape.NIGHTMARE, "QH") == built_in().prompt(Scape.NIGHTMARE, "QH")
    assert pack.traits == (
        Trait("Siren", "Louder.", harm_cost=2, away_bonus=-1, discloses=Tell.HAND),
    )
    assert own_prompts(pack) == [(Scape.DREAM, "QH"), (Scape.NIGHTMARE, "10S")]
    assert "gulls" in pack.index.topics


def test_a_pack_with_no_traits_offers_the_built_in_ones():
    assert read('[dreamscape]\nAH = "Who?"').traits == built_in().traits


@pytest.mark.parametrize("template", [built_in_toml(), write_csv(built_in())], ids=["toml", "csv"])
def test_each_template_reads_back_as_the_built_in_pack(template):
    assert read_pack(template) == built_in()


SAME = {
    "semicolons": delimited(";"),
    "tabs": delimited("\t"),
    "Excel's separator line": "sep=;\n" + delimited(";"),
    "title rows": "My pack, second draft,,,,\n,,,,,\n" + CSV,
    "blank rows": CSV.replace("\n", "\n,,,,,\n\n"),
    "comments": "# mine\n" + CSV + "# the end\n",
    "other headings": CSV.replace(HEADER, " SLEEPSCAPE ,card,name,Prompt,Content tags,EFFECTS\n"),
    "a repeated header": CSV.replace("Nightm", HEADER + "Nightm"),
    "a notes column": "".join(f"Notes,{line}\n" for line in CSV.splitlines()),
    "rows in another order": HEADER + "\n".join(CSV.splitlines()[:0:-1]),
    "short rows": re.sub(",+\n", "\n", CSV),
    "an emptied row": CSV + "Dreamscape,2H,,,animals,\n",
    "spaces round quotes": CSV.replace('"food, gulls"', ' "Gulls;FOOD" '),
    "a dash for no tags": CSV.replace("starts?,", "starts?,-"),
    "a real minus": CSV.replace("-1", "−1").replace("harm_cost =", "Harm cost:"),
    "suit symbols": CSV.replace("QH", "Q♥").replace("10S", "10 ♠\ufe0f"),
    "card names": CSV.replace("QH", "queen of hearts").replace("Dreamscape", "the dream"),
    "fenced CSV": f"```csv\n{CSV}```",
    "TOML": TOML,
    "fenced TOML": f"```toml\n{TOML}```",
    "TOML in another case": TOML.replace("dreamscape", "Dreamscape").replace(".text", ".Text"),
    "TOML with bare symbols": TOML.replace("QH", "Q♥").replace("10S", "ten of spades"),
    "TOML with curly quotes": TOML.replace('"Louder."', "“Louder.”"),
    "TOML with tags in a string": TOML.replace('["food", "gulls"]', '"food, gulls"'),
    "TOML with a wrapped prompt": TOML.replace('"The bell', '"""\nThe\n bell').replace(
        'starts?"', 'starts?\n"""'
    ),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_files_as_people_write_them_read_as_the_clean_one(text):
    assert list(listing(read(text))) == list(listing(read(CSV)))


@pytest.mark.parametrize("text", [CSV, TOML], ids=["csv", "toml"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them_read_as_the_clean_one(text, encoding):
    assert read_pack(text.replace("\n", "\r\n").encode(encoding)) == read(CSV)


@pytest.mark.parametrize(
    ("data", "doubt"),
    [
        (b"Section,Card,Text,Tags\nDream,AH,You wake, cold", "Line 2: .*before “cold”"),
        (f"{CSV}Dream,2H,,You wake, and who is there?,,".encode(), "Line 6: .*before “and who"),
        (b"Card,Dreamscape,Nightmarescape\nQH,You wake, and then?", "Line 2: .*before “and then"),
        (CSV.encode("cp1252"), "(?s)encoding is in doubt.*Line 3 would read .*café"),
    ],
    ids=["comma", "comma before tags", "comma between prompts", "code page"],
)
def test_what_was_guessed_or_left_out_is_said(data, doubt):
    pack, doubts = pack_and_doubts(data)
    said = "\n".join(listing(pack, doubts))
    assert re.search(doubt, said) and "No faults" not in said


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_clean_file_raises_no_doubt(text):
    _, doubts = pack_and_doubts(text.encode())
    assert not doubts


def test_a_table_with_a_column_for_each_sleepscape():
    pack = read("Rank,Suit,Dreamscape,Nightmarescape,Nightmare tags\nQ,Hearts,Who?,Why?,fire")
    assert [pack.prompt(scape, "QH") for scape in Scape] == [
        Prompt("Who?"),
        Prompt("Why?", ("fire",)),
    ]


FAULTS = [
    (CSV.replace("QH", "14H"), "Line 3: “14H” is not a card"),
    (CSV.replace("QH", "Q?"), "Line 3: .*symbol was lost"),
    (CSV.replace("QH", ""), "Line 3: The card is missing"),
    (CSV + "Dreamscape,Q♥,,Again?", "Line 6: .*already has Q♥, on line 3"),
    (CSV + 'Dreamscape,2H,,"One\ntwo?"\nLimbo,3H,,Who?', "Line 8: The Section .*“Limbo”"),
    (CSV + ",2H,,Who?", "Line 6: The Section .* empty"),
    (CSV + 'Dreamscape,2H,,"Who?\nDreamscape,3H,,Why?', "Line 6: A double quote"),
    (CSV + "Dreamscape,2H,,One, two, three, four?", "What is “Column 7”, with “four.” on line 6"),
    (CSV + "Dreamscape,2H,Who?", "Line 6: A prompt goes under Text"),
    (CSV + "Dreamscape,2H,," + "a" * 401, "Line 6: .*at most 400"),
    (CSV + "Dreamscape,2H,,Caf\ufffd?", "Line 6: .*was lost"),
    (CSV + "Pack,,Other", "Line 6: .*already named"),
    (CSV + "Trait,,siren,Again.,,ward=1", "Line 6: There is already a Trait"),
    (CSV + "Trait,,Idle,Nothing.", "Line 6: “Idle” changes no rule"),
    (CSV + "Trait,,Odd,Hm.,,ward", "Line 6: Write an effect like"),
    (CSV + "Trait,,Odd,Hm.,,ward=1; Ward=2", "Line 6: .*ward twice"),
    (CSV.replace("cost = 2", "cost = 9"), "Line 5: harm_cost .* from 0 to 3, not “9”"),
    (CSV.replace("harm_cost", "harm_cots"), "Line 5: .*Did you mean harm_cost"),
    (CSV.replace("= hand", "= all"), "Line 5: discloses must be one of action"),
    (CSV.replace("Tags", "Tagz"), "What is “Tagz”"),
    (CSV.replace("Name", "Prompt"), "What is “Text”"),
    ("Section,Card,Text,Triggers\nDream,AH,Who?,fire", "What is “Triggers”"),
    ("Section,Card,Text,,\nDream,AH,Who?,fire,", "What is “Column 4”, with “fire” on line 2"),
    ("Card,Text\nQH,Who?", "Line 1: The header needs Section"),
    (
        HEADER + "".join(f"Dream,{r}H,,Who?,fire\n" for r in RANKS[:11]),
        "Line 12: .*♥ prompts need 3",
    ),
    (HEADER + "Dream,AH,,Who?," + ";".join("abcdefghijkl"), "Line 2: .*at most 28"),
    (HEADER + "".join(f"Trait,,T{n},Hm.,,ward=1\n" for n in range(25)), "Line 26: .*at most 24"),
    (HEADER, "no prompts and no Traits"),
    ("Dear diary", "neither TOML nor a CSV header"),
    ("\n", "empty"),
    ("#" * (1 << 20) + "#", "at most 1 MB"),
    (TOML.replace('starts?"', "starts?"), "Line 6: This isn't valid TOML"),
    (TOML.replace("10S", '10S = "Who?"\n10S'), "Line 7: .*an earlier line"),
    (TOML.replace("10S", "QH = 'Who?'\n'Q♥'"), "Line 7: .*already has Q♥, on line 6"),
    (TOML.replace("10S", "1OS"), "Line 6: “1OS” is not a card"),
    (TOML.replace("QH.tags", "QH.tagz"), "Line 3: .*no “tagz”"),
    (TOML.replace("QH.text", "KH.text"), "Line 4: “QH” has no text"),
    (TOML.replace('"The bell rings. What starts?"', "7"), "Line 6: .*text.* must be words"),
    (TOML.replace("[nightmarescape]", "[limbo]"), "Line 5: I can't place “limbo”"),
    (TOML + '[[traits]]\nname = "B"\ntext = "b"\nward = true', "Line 13: ward must be"),
    ("name = " + "[" * 5000, "too deep"),
    ("name = 0x" + "f" * 5000, "number is too long"),
    ('name = "a' + "\u0301\u0316" * 1000 + '"', "Line 1: .*far too long"),
    (CSV + "Dream,2H,,Who?," + ";".join(map(str, range(200))), r"Line 6: .*content tags\.$"),
]


@pytest.mark.parametrize(("text", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_faulty_file_is_refused_with_the_line_and_the_cause(text, message):
    with pytest.raises(Refusal, match=message):
        read(text)


@settings(max_examples=60)
@given(st.text("=+-@'\",; \tab1é", max_size=8))
def test_any_text_survives_the_csv_and_no_cell_is_a_formula(start):
    text = tidy(start + "x?", "A prompt", LINE)
    dream = built_in().prompts[Scape.DREAM] | {"AH": Prompt(text)}
    pack = replace(built_in(), name=text, prompts=built_in().prompts | {Scape.DREAM: dream})
    data = write_csv(pack)
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    assert not any(cell.startswith(("=", "+", "-", "@", "\t")) for cell in cells)
    assert read_pack(data) == pack


SPLICES = st.one_of(
    st.sampled_from([*"\"',;\t\n\r[]{}=.#\\♥", "[[traits]]", "1e999", "nan", "2020-01-01", "tags"]),
    st.text(max_size=4),
).map(str.encode) | st.binary(max_size=3)


@settings(max_examples=400)
@given(
    st.sampled_from([CSV, TOML]),
    st.lists(st.tuples(st.integers(0, len(CSV)), st.integers(0, 12), SPLICES), max_size=4),
)
def test_a_damaged_file_gives_a_storable_pack_or_a_short_refusal(text, damage):
    data = text.encode()
    for place, length, splice in damage:
        data = data[:place] + splice + data[place + length :]
    try:
        pack = read_pack(data)
    except Refusal as refusal:
        assert len(str(refusal).encode()) < 500
    else:
        assert decode(encode(pack), Pack) == pack


def test_the_examples_in_the_manual_load():
    manual = (Path(__file__).parents[4] / "docs/packs.md").read_text(encoding="utf-8")
    examples = re.findall(r"```(?:csv|toml)\n(.*?)```", manual, re.S)
    assert len(examples) == 3
    for example in examples:
        assert read(example).prompt(Scape.DREAM, "QH").text.startswith("The gulls")
