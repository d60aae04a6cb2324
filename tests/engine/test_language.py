import pytest

from engine import language
from engine.language import Phrase, Plural, Sense, day, joined, language_of, number, speaking
from engine.refusal import Refusal

POLISH = r"""
msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n<12 || n>14) ? 1 : 2);\n"

msgid "{names} found {sum}."
msgstr "{sum}: {names}."

msgid "{n} card"
msgid_plural "{n} cards"
msgstr[0] "{n} karta"
msgstr[1] "{n} karty"
msgstr[2] "{n} kart"

msgctxt "verb"
msgid "Roll"
msgstr "Rzuć"

#, fuzzy
msgid "Perhaps"
msgstr "Może"
"""


@pytest.fixture(autouse=True)
def polish(catalogues):
    (catalogues / "pl_PL").mkdir()
    (catalogues / "pl_PL" / "messages.po").write_text(POLISH, encoding="utf-8")


def test_a_refusal_is_worded_for_whoever_reads_it():
    refusal = Refusal("{names} found {sum}.", names=["Ann", "Bo", "{x}"], sum=12_000)
    assert str(refusal) == "Ann, Bo and {x} found 12,000."
    with speaking("pl"):
        assert str(refusal) == "12\xa0000: Ann, Bo i {x}."
    assert language.current() == "en"


def test_plurals_senses_lists_and_numbers_follow_the_language():
    with speaking("pl"):
        cards = [str(Plural("{n} card", "{n} cards", n)) for n in (1, 3, 5, 22)]
        assert cards == ["1 karta", "3 karty", "5 kart", "22 karty"]
        assert (str(Sense("verb", "Roll")), str(Phrase("Roll"))) == ("Rzuć", "Roll")
        assert (number(0.5, 2), joined("ab", either=True)) == ("0,50", "a lub b")


@pytest.mark.parametrize("text", ["Perhaps", "Not in the {catalogue}", ""])
def test_what_is_missing_or_fuzzy_stays_as_it_was_written(text):
    with speaking("pl"):
        assert str(Refusal(text)) == text


def test_a_corrected_catalogue_is_compiled_afresh(catalogues):
    for word in ("Rzuć", "Rzut", "Rzuć"):
        (catalogues / "pl_PL" / "messages.po").write_text(POLISH.replace("Rzuć", word), "utf-8")
        language.forget()
        with speaking("pl"):
            assert str(Sense("verb", "Roll")) == word


def test_a_locale_finds_its_language_or_english():
    assert [language_of(one) for one in ("pl-PL", "pl", "ja", "../pl_PL")] == ["pl_PL"] * 2 + [
        "en"
    ] * 2


def test_english_lists_numbers_and_days_are_british():
    assert [joined(""), joined("a"), joined("abc"), joined("abc", either=True)] == [
        "",
        "a",
        "a, b and c",
        "a, b or c",
    ]
    assert (number(-12_000), number(0.5, 2)) == ("-12,000", "0.50")
    assert day(1_777_800_000) == "3 May 2026"
