"""Find where a file first differs from the judge's exact format."""

from __future__ import annotations

from graphmodels.errors import InputError

_BYTES_SHOWN = 8


def first_difference(given: bytes, exact: bytes) -> InputError | None:
    """Return an error at the first byte where the texts differ, or None if they are equal."""
    if given == exact:
        return None
    offset = _common_prefix_length(given, exact)
    wanted = _excerpt(exact, offset)
    found = _excerpt(given, offset)
    return InputError(
        f"the judge's exact format has {wanted} here, but this file has {found}",
        line=given.count(b"\n", 0, offset) + 1,
        column=offset - given.rfind(b"\n", 0, offset),
    )


def _common_prefix_length(given: bytes, exact: bytes) -> int:
    for offset, (given_byte, exact_byte) in enumerate(zip(given, exact, strict=False)):
        if given_byte != exact_byte:
            return offset
    return min(len(given), len(exact))


def _excerpt(text: bytes, offset: int) -> str:
    """Quote the bytes from `offset` on, with escapes for those that cannot be seen."""
    shown = text[offset : offset + _BYTES_SHOWN]
    if not shown:
        return "nothing"
    return repr(shown).removeprefix("b")
