import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.files import text_of
from engine.refusal import Refusal

TEXT = "name = “Café”\nnext – line\n"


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
        ("a\nсновидение".encode("cp1251"), "Line 2"),
        ("a\nb".encode("utf-16")[:-1], "Line 2"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        text_of(data)


@settings(derandomize=True, deadline=None)
@given(st.binary())
def test_any_bytes_give_storable_text_or_a_refusal(data):
    try:
        text = text_of(data)
    except Refusal as refusal:
        assert "UTF-8" in str(refusal)
    else:
        assert not {0, 13} & set(text.encode())
