"""Bytes to text, for inputs and for source files."""

import gzip

import pytest

from graphmodels import InputError, get_problem
from graphmodels.decoding import decode

CODE = "import sys\nn = int(input())\nprint(n)\n"
KOREAN_CODE = f"# 너비 우선 탐색\n{CODE}"
FRENCH_CODE = f"# café\n{CODE}"
#: Its only character outside ASCII comes after a megabyte.
LATE_ACCENT = ("01" * 500 + "\n") * 1000 + "é\n"


@pytest.mark.parametrize(
    ("text", "encoding", "expected_name"),
    [
        pytest.param(KOREAN_CODE, "cp949", "CP949", id="Korean"),
        pytest.param(KOREAN_CODE, "utf-8", "UTF-8", id="Korean in UTF-8"),
        pytest.param(KOREAN_CODE, "utf-8-sig", "UTF-8", id="UTF-8 with a mark"),
        pytest.param(KOREAN_CODE, "utf-16", "UTF-16", id="UTF-16 with a mark"),
        pytest.param(FRENCH_CODE, "cp1252", "CP1252", id="French"),
        pytest.param(CODE, "utf-16-le", "UTF-16-LE", id="UTF-16 with no mark"),
        pytest.param(LATE_ACCENT, "cp1252", "CP1252", id="a late accent"),
        pytest.param(LATE_ACCENT, "utf-8", "UTF-8", id="a late accent in UTF-8"),
        pytest.param("1 1\n0\n\x1a", "ascii", "UTF-8", id="the end-of-file mark of DOS"),
        pytest.param("", "ascii", "UTF-8", id="empty"),
        pytest.param("1", "ascii", "UTF-8", id="one byte"),
        pytest.param("MZ..\n", "ascii", "UTF-8", id="begins like a Windows program"),
    ],
)
def test_text_comes_back_with_the_name_of_its_encoding(text, encoding, expected_name):
    assert decode(text.encode(encoding)) == (text, expected_name)


@pytest.mark.parametrize("answer_line", ["답 3", "정답 3", "답: 3", "출력\n3"])
def test_a_korean_label_too_short_to_detect_is_still_skipped(answer_line):
    data = f"2 2\n00\n00\n{answer_line}\n".encode("cp949")
    assert get_problem(2206).answer(data) == "3\n"


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(gzip.compress(CODE.encode(), mtime=0), id="gzip"),
        pytest.param(bytes(range(256)), id="every byte"),
        pytest.param(b"\x81\n\x8d\n\x90\n", id="no encoding"),
        pytest.param(CODE.encode() + b"\0", id="a NUL"),
        pytest.param(CODE.encode("utf-16")[:-1], id="cut short"),
        pytest.param("1\n1\n".encode("utf-16-be"), id="too short to tell"),
    ],
)
def test_what_cannot_be_decoded_is_refused(data):
    with pytest.raises(InputError, match="not a text file"):
        decode(data)
