import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdtutor import InputError
from cdtutor.files import decode

WORK = "第 1 轮：α = 3，φ′(α) = 0\n"
NAMED = [None, "utf-8", "gbk", "GB18030", "cp1252", "latin-1", "cp1251", "utf-16", "big5", "macintosh"]


@pytest.mark.parametrize("named", NAMED)
@pytest.mark.parametrize("text", [WORK, "x² − 2·x ≈ 0", "x = 1", ""])
def test_utf8_and_marked_files_are_read_whatever_is_named(text, named):
    assert decode(text.encode(), named) == decode(text.encode("utf-8-sig"), named) == text
    for encoding in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        assert decode(f"\ufeff{text}\r\n".encode(encoding), named) == f"{text}\n"


@pytest.mark.parametrize(
    ("text", "named"),
    [(WORK, "GBK"), ("Größe ½", "cp1252"), ("Größe", "macintosh"), ("шаг 1", "cp1251"), ("x = 1", "utf-16-le")],
)
def test_the_option_names_the_encoding_of_the_rest(text, named):
    assert decode(text.encode(named), named) == text
    with pytest.raises(InputError, match="--encoding"):
        decode(text.encode(named))


@pytest.mark.parametrize(
    ("data", "named", "key"),
    [
        (b"\xef\xbb\xbf" + WORK.encode("gbk"), "gbk", "file.other-encoding"),
        (b'<?xml version="1.0" encoding="cp1251"?>\xf8\xe0\xe3', None, "file.undecodable"),
        (b"x \x81 \xff", "gbk", "file.other-encoding"),
        (b"x = 1", "gkb", "file.unknown-encoding"),
        (b"\xff", "hex", "file.other-encoding"),
    ],
)
def test_nothing_is_guessed(data, named, key, caplog):
    with pytest.raises(InputError) as caught:
        decode(data, named)
    assert caught.value.key == key and not caplog.records


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")), st.sampled_from(NAMED))
def test_no_option_changes_a_utf8_file(text, named):
    assert decode(text.encode(), named) == text
