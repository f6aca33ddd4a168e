"""Ask a compiler or an interpreter for its version, which may explain why newer code fails."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.tools import run_tool

#: The argument that makes a tool print its version, where that is not --version.
_VERSION_ARGUMENTS = {
    "go": "version",
    "java": "-version",
    "javac": "-version",
    "kotlinc": "-version",
}
#: A number with dots in it, or a plain one at the end of a line, as in "javac 21".
_VERSION_NUMBER = re.compile(r"\d+(\.\d+)+|\d+$", re.MULTILINE)
#: How much of the output of a broken tool is quoted.
_QUOTED_CHARACTERS = 500


def version_of(tool: str) -> str:
    """Return a tool's name and version, such as "node 20.1.0". Raise CannotRun if it is broken."""
    path = Path(tool)
    name = path.stem.removesuffix("-jvm")  # kotlinc is also installed as kotlinc-jvm.
    result = run_tool(
        [tool, _VERSION_ARGUMENTS.get(name, "--version")],
        # In the user's project, Go and Rust would download the version that it asks for.
        cwd=path.anchor or None,
    )
    output = (result.stdout + result.stderr).decode(errors="replace").replace("\r", "").strip()
    if result.returncode != 0:  # macOS has a javac that only says where to get Java.
        raise CannotRun(f"{tool} does not work: {output[:_QUOTED_CHARACTERS]}")

    # A warning may hold the version of something else.
    lines = [line for line in output.splitlines() if "warning" not in line]
    number = _VERSION_NUMBER.search("\n".join(lines))
    shown_name = path.stem if sys.platform == "win32" else path.name
    if number is None:
        return shown_name
    return f"{shown_name} {number[0]}"
