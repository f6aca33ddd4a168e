"""Write a command so that it can be pasted into the user's shell."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Sequence

from graphmodels.text import printable

IS_WINDOWS = sys.platform == "win32"

#: Neither cmd.exe nor PowerShell changes such a word. PowerShell splits an option at a dot or a
#: colon, so a word that begins with a dash may have neither.
_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\][\w./\\:+-]*|-[\w-]*")
#: Between double quotes, cmd.exe reads % and PowerShell reads the others. It also takes curly
#: quotes for straight ones.
_SPECIAL_IN_DOUBLE_QUOTES = re.compile('[%$`"\u201c\u201d\u201e]')
_POWERSHELL_SINGLE_QUOTE = re.compile("['\u2018\u2019\u201a\u201b]")
#: A program's start-up code reads the backslashes before a quote in pairs.
_BACKSLASHES_BEFORE_QUOTE = re.compile(r'(\\+)(?=["%]|$)')


def shell_line(words: Sequence[str]) -> str:
    """Return a printable line that the system's shell, sh or cmd.exe, reads as these words."""
    if IS_WINDOWS:
        return printable(" ".join(_cmd_word(word) for word in words))
    return " ".join(_posix_word(word) for word in words)


def lines_to_paste(words: Sequence[str]) -> list[str]:
    """Return the lines that show a command to the user.

    That is one line, unless cmd.exe and PowerShell need different quotes for it.
    """
    shells_differ = IS_WINDOWS and any(_SPECIAL_IN_DOUBLE_QUOTES.search(word) for word in words)
    if not shells_differ:
        return [shell_line(words)]
    for_powershell = printable(" ".join(_powershell_word(word) for word in words))
    return ["In cmd.exe:", f"  {shell_line(words)}", "In PowerShell:", f"  {for_powershell}"]


def _posix_word(word: str) -> str:
    if printable(word) == word:
        return shlex.quote(word)
    # Within $'...', the shell turns each escape back into its byte.
    escapes = "".join(f"\\x{byte:02x}" for byte in os.fsencode(word))
    return f"$'{escapes}'"


def _cmd_word(word: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    word = _BACKSLASHES_BEFORE_QUOTE.sub(r"\1\1", word)
    word = word.replace('"', '""')
    word = word.replace("%", '"%"')  # Now no variable's name stands between two of these.
    return f'"{word}"'


def _powershell_word(word: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    doubled = _POWERSHELL_SINGLE_QUOTE.sub(r"\g<0>\g<0>", word)
    return f"'{doubled}'"
