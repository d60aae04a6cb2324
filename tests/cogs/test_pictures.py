from io import BytesIO

import pytest
from PIL import Image

from cogs import pictures
from cogs.pictures import Bar, RatedDie, Stop, Thrown
from cogs.pictures.lettering import font, legible, wrap
from engine.cards.playing import DECK, JOKERS

KINDS = {
    "a card": pictures.cards(["QH"]),
    "five cards": pictures.cards(DECK[8:13]),
    "the whole deck": pictures.cards(DECK + JOKERS),
    "a die": pictures.dice([Thrown(6, 6)]),
    "most dice": pictures.dice([Thrown(n, n, n % 3 > 0) for n in (*range(1, 11), 20, 10_000)]),
    "fate dice": pictures.dice([Thrown(3, face, fate=True) for face in (-1, 0, 1)]),
    "dream": pictures.sleepscape(["6D"], [5, 4, 2], nightmare=False),
    "nightmare": pictures.sleepscape(["KS", "10C"], [1, 1, 6], nightmare=True),
    "check": pictures.check(RatedDie("Reason", 10, 1, True), RatedDie("W" * 60, 1, 10, False)),
    "empty map": pictures.dream_map("", []),
    "longest map": pictures.dream_map("W" * 300, [Stop("x" * 300, n < 9) for n in range(30)]),
    "finished map": pictures.dream_map("月", [Stop("🌙", True)], achieved=True),
    "one bar": pictures.chart("Always 1", [Bar("1", 1)]),
    "thin bars": pictures.chart("Rising", [Bar(str(n), n**4 / 1e9, n > 9) for n in range(60)]),
}


def opened(picture):
    return Image.open(BytesIO(picture.draw()))


@pytest.mark.parametrize("kind", KINDS)
def test_each_picture_is_a_small_palette_png_with_alt_text(kind):
    picture = KINDS[kind]
    image = opened(picture)
    assert (image.format, image.mode) == ("PNG", "P")
    assert image.width <= 830 and image.height <= 1200
    assert len(picture.draw()) < 50_000
    assert 0 < len(picture.alt) <= 1024


@pytest.mark.parametrize(
    "family",
    [
        [pictures.cards([card]) for card in DECK + JOKERS],
        [pictures.dice([Thrown(6, face, kept)]) for face in range(1, 7) for kept in (True, False)],
        [pictures.sleepscape(["2S"], [1, 2, n], nightmare=n > 1) for n in (1, 2, 3)],
        [pictures.dream_map("Fly", [Stop("Run", done)]) for done in (True, False)],
    ],
)
def test_pictures_of_different_things_differ_in_look_key_and_alt_text(family):
    looks = {opened(picture).convert("RGBA").tobytes() for picture in family}
    assert len(looks) == len({p.key for p in family}) == len({p.alt for p in family}) == len(family)


def test_tiles_keep_their_own_colours():
    image = opened(pictures.dice([Thrown(4, 1), Thrown(6, 1)])).convert("RGBA")
    assert image.getpixel((44, 20)) == pytest.approx((0x1F, 0x9D, 0x73, 255), abs=12)
    assert image.getpixel((92 + 44, 16)) == pytest.approx((0x7A, 0x5C, 0xE6, 255), abs=12)
    assert image.getpixel((250, 44))[3] == 0


def test_a_heap_of_dice_gets_no_picture():
    assert pictures.dice([Thrown(6, 1)] * 13) is None


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("Café déjà vu", "Café déjà vu"),
        ("Море и θάλασσα", "Море и θάλασσα"),
        ("Fly 🌙 home\nnow ❤️", "Fly home now"),
        ("𝓕ly", "Fly"),
        ("Go to 東京", "stand-in"),
        ("🌙", "stand-in"),
    ],
)
def test_text_that_the_font_lacks_never_shows_as_boxes(typed, written):
    assert legible(typed, "stand-in") == written


@pytest.mark.parametrize("text", ["W" * 300, "many small words " * 20])
def test_long_text_keeps_to_its_space(text):
    lines = wrap(text, 21, 200, 2)
    assert len(lines) == 2 and lines[-1].endswith("…")
    assert all(font(21).getlength(line) <= 202 for line in lines)
