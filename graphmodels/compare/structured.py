"""Read a file that holds one nested value: a .npy array, JSON, or what Python printed."""

from __future__ import annotations

import contextlib
import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from graphmodels.decoding import read_text
from graphmodels.errors import InputError

#: How the text of a nested value may begin.
_OPENINGS = ("[", "(", "{", "None", "null")
#: No row of a table begins like this.
_SURE_OPENINGS = ("[[", "{")

#: A string in either kind of quotes. The group makes `split` keep it.
_STRING = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')""")
#: How numpy prints a number in a list, as in ``np.int64(3)``.
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_TRAILING_COMMA = re.compile(r",\s*(?=[\]}])")
#: Python's spellings, and JSON's for the same. JSON has no inf or nan, and both mean "unvisited".
_JSON_SPELLINGS = {
    "(": "[",
    ")": "]",
    "None": "null",
    "True": "true",
    "False": "false",
    "inf": "null",
    "nan": "null",
}


def read_structured(path: Path) -> Any:
    """Return the value that a file holds. For any other kind of file, return its text."""
    if path.suffix.lower() == ".npy":
        return _read_npy(path)
    whole_text = read_text(path)
    text = whole_text.strip(" \n")
    if not text.startswith(_OPENINGS):
        return whole_text

    as_json = _python_to_json(text)
    attempts = [as_json]
    if "\n" not in text:
        attempts.append(f"[{as_json}]")  # A line such as "(0, 0), (0, 1)" lacks only its brackets.
    for attempt in attempts:
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(attempt)

    if text.startswith(_SURE_OPENINGS):
        raise InputError("it is neither valid JSON nor a printed Python list")
    return whole_text


def _read_npy(path: Path) -> Any:
    path.stat()  # This raises for a missing file, which must not be reported as a damaged one.
    try:
        return np.load(path, allow_pickle=False)
    except Exception as error:
        raise InputError(f"it is not an array of numbers: {error}") from None


def _python_to_json(text: str) -> str:
    """Respell what Python printed as JSON.

    `ast.literal_eval` could read it as it is, but takes 400 bytes of memory for each character.
    """
    # The pieces alternate: what stands before a string, that string, and so on.
    pieces = _STRING.split(text)
    pieces[0::2] = [_code_to_json(code) for code in pieces[0::2]]
    pieces[1::2] = [_string_to_json(string) for string in pieces[1::2]]
    return "".join(pieces)


def _code_to_json(code: str) -> str:
    """Respell a piece of text that holds no string."""
    code = _NUMPY_SCALAR.sub(r"\1", code)
    for in_python, in_json in _JSON_SPELLINGS.items():
        code = code.replace(in_python, in_json)
    return _TRAILING_COMMA.sub("", code)


def _string_to_json(quoted: str) -> str:
    if quoted.startswith("'"):
        return json.dumps(quoted[1:-1])
    return quoted
