import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogs.kit.text import clip, pages, plain, safe, width

TEXT = st.text("ab \n\\*_[]()<@#->`|~1.:/😀")


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("try 2 - again! #1", "try 2 - again! #1"),
        ("@everyone", r"\@everyone"),
        ("||Ash||", r"\|\|Ash\|\|"),
        ("```", r"\`\`\`"),
        ("[a](b) [c](d)", r"\[a\](b) \[c\](d)"),
        ("<@1> <t:5:R>", r"\<\@1> \<t:5:R>"),
        ("https://a.example/_b_", r"https\://a.example/\_b\_"),
        ("  # a\n-# b\n> c\n1. d", "  \\# a\n\\-# b\n\\> c\n1\\. d"),
    ],
)
def test_markup_is_escaped(typed, sent):
    assert safe(typed) == sent


@given(TEXT)
def test_escaping_loses_nothing(text):
    assert plain(safe(text)) == text


@given(TEXT, st.integers(4, 20))
def test_pages_fit_lose_nothing_and_keep_escapes_whole(text, limit):
    split = pages(safe(text), limit)
    assert all(width(page) <= limit for page in split)
    assert "".join(plain(page) for page in split) == text


def test_clipping_counts_an_emoji_as_two():
    assert clip("😀" * 3, 6) == "😀" * 3
    assert clip("😀" * 4, 6) == "😀😀…"
