"""Formatting in entries: five marks are kept, and all else stays text."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogs.kit.text import width
from cogs.prose import lines_of, quoted_pages, self_contained, unmarked
from cogs.skate.journal import forms
from cogs.skate.transfer import files
from engine.skate.model import moves
from engine.skate.model.terms import LONGEST_ENTRY, Action
from tests.cogs.pages.test_pages import VIEWER
from tests.support.chaser import ANN, BO
from tests.support.exports import duel, export_of

MARKED = "*soft* **loud** __under__ ~~gone~~ ||a **secret**||"
HOSTILE = "<b onclick=x>*<script>*</b> [home](https://evil.example) ![](x) <@1> @everyone `c` # h"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("_soft_ and **loud**", "*soft* and **loud**"),
        ("||one\ntwo|| ||", "||one||\n> ||two|| \\|\\|"),
        (
            "snake_case, 2 * 3, \\*as typed\\* \\|\\|",
            "snake\\_case, 2 \\* 3, \\*as typed\\* \\|\\|",
        ),
        ("**[a](https://b.example) <@1>**", "**\\[a\\](https\\://b.example) \\<\\@1>**"),
        ("# big\n- list", "\\# big\n> \\- list"),
    ],
)
def test_in_discord(typed, shown):
    assert quoted_pages(typed, 2000) == [f"> {shown}"]


def test_a_spoiler_stays_shut_on_every_page():
    pages = quoted_pages("||" + "secret " * 1500 + "end||", 1800)
    assert len(pages) > 5 and all(re.fullmatch(r"> \|\|[a-z ]+\|\|", page) for page in pages)


@given(
    st.lists(
        st.sampled_from(["*", "**", "||", "_", "\\", "\n", " ", "ab", "😀", "#"]), max_size=400
    )
)
def test_pages_fit_and_lose_no_letter(pieces):
    text = "".join(pieces)
    pages = quoted_pages(text, 120)
    assert all(width(page) <= 120 for page in pages)
    for shown in ("".join(pages), "".join(run.text for line in lines_of(text) for run in line)):
        assert re.findall("[ab😀#]", shown) == re.findall("[ab😀#]", text)


def test_in_the_keepsake():
    game = duel(turns=0)
    for player, entry in ((ANN, MARKED), (BO, HOSTILE)):
        game.play(player, moves.TakeAction(1, Action.WAKE_UP))
        game.play(player, moves.Seal(1, entry))
    html, md = (file.data.decode() for file in files(export_of(game, ANN))[:2])
    assert "<em>soft</em> <strong>loud</strong> <u>under</u> <s>gone</s> <span class=" in html
    assert f"> {MARKED}".replace("a **", "a|| ||**") in md
    for page in (html, VIEWER.render(md)):
        assert "<em>&lt;script&gt;</em>" in page and "[home](https://evil.example)" in page
        assert not re.search("<script|<b onclick|<img|href=.https", page)


@pytest.mark.parametrize("piece", ["A paragraph.\n\n", "a line\n", "word ", "字"])
@pytest.mark.parametrize("length", [10, 3500, 4001, 8000, LONGEST_ENTRY])
def test_an_entry_goes_through_a_forms_boxes_unchanged(piece, length):
    text = (piece * length)[:length].strip()
    boxes = forms.boxes(text, "Entry")
    assert len(boxes) <= 3 and all(len(box.value) <= 4000 for box in boxes)
    assert forms.joined({box.key: box.value for box in boxes}) == text


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("By <t:1798884000:D>, *or* ||never *at all*||.", "By 2 January 2027, or ▮▮▮."),
        ("<t:1798884000:R>", "2 January 2027"),
        ("<t:1798884000>", "2 January 2027, 10:00 UTC"),
        ("<t:99999999999999999999:F>", "<t:99999999999999999999:F>"),
    ],
)
def test_a_timestamp_is_a_date_and_a_menu_shows_no_spoiler(typed, read):
    assert unmarked(typed) == read


@pytest.mark.parametrize("piece", ["😀", "a😀 ", "Some 😀 words.\n\n"])
@pytest.mark.parametrize("units", [4001, 8000, 12_000, 13_000])
def test_boxes_hold_emoji(piece, units):
    text = (piece * (units // width(piece))).strip()
    parts = forms.boxes(text, "Entry")
    assert len(parts) <= 4 and all(width(box.value) <= 4000 for box in parts)
    assert forms.joined({box.key: box.value for box in parts}) == text


MIXED = st.lists(st.sampled_from(["*", "**", "_", "__", "~~", "||", "a", "b ", " "]), max_size=8)


@given(MIXED, MIXED)
def test_marks_never_pair_across_dms(first, second):
    one, two = (self_contained("".join(["x", *dm, "x"])) for dm in (first, second))
    assert lines_of(one) == lines_of("".join(["x", *first, "x"]))
    assert lines_of(f"{one}\n\n{two}") == [*lines_of(one), [], *lines_of(two)]


def test_a_link_keeps_its_underscores():
    text = "*See* https://a.example/_b_/__c__"
    assert [run.text for run in lines_of(text)[0]] == ["See", text[6:]]
    assert self_contained(text) == text
