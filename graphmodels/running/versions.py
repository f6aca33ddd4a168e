"""Which version of a compiler or an interpreter is installed. Newer code fails on an older one."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

from graphmodels.running.missing_dependencies import CannotRun

#: How a tool is asked, where that is not by --version.
_QUESTIONS = {"go": "version", "java": "-version", "javac": "-version", "kotlinc": "-version"}


def version_of(tool: str) -> str:
    """Such as "node 20.1.0". Raises CannotRun if the tool does not work at all."""
    path = Path(tool)
    question = _QUESTIONS.get(path.stem.removesuffix("-jvm"), "--version")
    # In the user's project, Go and Rust would download the version that it asks for.
    done = subprocess.run(
        [tool, question],
        cwd=path.anchor or None,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    said = done.stdout.decode(errors="replace").strip()
    if done.returncode:  # macOS has a javac that only says where to get Java
        raise CannotRun(f"{tool} does not work: {said[:500]}")
    lines = [line for line in said.splitlines() if "warning" not in line]
    number = re.search(r"\d+(\.\d+)+|\d+$", "\n".join(lines), re.MULTILINE)
    return f"{path.name} {number[0]}" if number else path.name
