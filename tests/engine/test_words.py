import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.codec import decode, encode
from engine.refusal import Refusal
from engine.words import ENTRY, Words, is_tidy, named, same, tidy


def test_words_keep_their_author_through_storage():
    (words,) = decode(encode([Words("Ash", 7)]), list[Words])
    assert (words, words.by) == ("Ash", 7)


def test_only_long_text_keeps_its_line_breaks():
    assert tidy(" Ash\r\n of \x00the‮ hill ", "A name") == "Ash of the hill"
    assert tidy("one\r\n\r\ntwo\n", "An entry", ENTRY) == "one\n\ntwo"


@pytest.mark.parametrize(("text", "cause"), [("  ", "empty"), ("x" * 61, "at most 60")])
def test_text_past_a_limit_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        tidy(text, "A name")


def test_names_match_in_any_case_and_an_exact_one_wins():
    assert named("dan", ["Daniel", "Dan"]) == "Dan"
    assert named("dan", ["Dan", "dan"]) == "dan"
    assert named("Da", ["Daniel", "Dan"]) is None
    assert same("STRASSE", "straße")


@given(
    st.text("a e\u0301\xe9\n\t\xa0\u200d\u202e\x00\x85\u2028", max_size=5),
    st.sampled_from([60, 4000]),
)
def test_a_text_is_tidy_just_when_tidying_leaves_it_alone(text, limit):
    assert is_tidy(text, limit) == (tidy(text, "It", limit, optional=True) == text)
