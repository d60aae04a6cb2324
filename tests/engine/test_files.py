import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import files
from engine.refusal import Refusal

TEXT = "name = “Café”\nnext – line\n"


def text_of(data, doubts=None):
    return files.text_of(data, 10**6, [] if doubts is None else doubts)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"],
)
def test_every_way_of_saving_reads_the_same(encoding, newline):
    assert text_of(TEXT.replace("\n", newline).encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04rest", "workbook"),
        (b"%PDF-1.7", "PDF"),
        (b"\0\0\0\0", "isn't text"),
        ("é\r\nb\r\n".encode() + b"\xe9", "Line 3"),
        pytest.param(b"a\r" * 30_000 + b"\0", "Line 30,001", id="late"),
        ("a\nb".encode("utf-16")[:-1], "Line 2"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        text_of(data)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Twoje łóżko płynie. Kto śpi obok?"),
        ("cp1250", "łóżko"),
        ("cp1250", "Příliš žluťoučký kůň. Kdo tě čeká?"),
        ("cp1251", "Кто ждёт тебя во сне у двери?"),
        ("cp1252", "Où est la fenêtre? Très tôt, à côté."),
        ("cp1252", "¿Quién sueña aquí? El niño."),
        ("cp1252", "Hvem står på øya? Blåbær"),
        ("cp1253", "Ποιος σε περιμένει στην πόρτα;"),
        ("cp949", "꿈속에서 누가 기다리고 있나요"),
        ("mac_roman", "Who’s there?"),
    ],
)
def test_a_code_page_is_read_and_said_to_be_in_doubt(encoding, text):
    text = f"Section,Card,Text\nDreamscape,QH,{text}"
    assert text_of(text.encode(encoding), doubts := []) == text
    assert "encoding is in doubt" in str(doubts.pop())
    assert text_of(text.encode(), doubts) == text and not doubts


def test_a_code_fence_goes_and_its_lines_stay():
    assert text_of(b"```toml \r\na = '```'\r\n```") == "\na = '```'\n"


def test_utf8_is_known_by_an_accent_far_into_the_file():
    text = "plain\n" * 100_000 + "Café\n"
    assert text_of(text.encode(), doubts := []) == text and not doubts


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (files.toml_of, "a = " + "[" * 10_000, "too deep"),
        (files.toml_of, "a = 0x" + "f" * 10_000, "too long"),
        (files.toml_of, "a = " + "1" * 10_000, "too long"),
    ],
    ids=range(3),
)
def test_what_is_past_a_plain_limit_is_refused(read, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251", "mac_roman"])
def test_a_code_page_is_known_by_letters_far_into_the_file(encoding):
    last = {"cp1250": "Twoje łóżko płynie.", "cp1251": "Кто ждёт тебя?", "mac_roman": "Who’s it?"}
    text = "Dreamscape,QH,A plain row of words\n" * 600 + f"Dreamscape,KH,{last[encoding]}\n"
    assert text_of(text.encode(encoding)) == text


@settings(derandomize=True, deadline=None)
@given(st.binary())
def test_any_bytes_give_storable_text_or_a_refusal(data):
    try:
        text = text_of(data)
    except Refusal as refusal:
        assert "UTF-8" in str(refusal)
    else:
        assert not {0, 13} & set(text.encode())
