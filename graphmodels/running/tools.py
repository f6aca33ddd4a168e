"""Run a tool, such as a compiler, and collect what it prints."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Sequence
from typing import Any


def run_tool(command: Sequence[str], **options: Any) -> subprocess.CompletedProcess[bytes]:
    """Run a command with no input. The `options` are those of `subprocess.run`.

    Its output goes to files. With pipes, we would also wait for any service that it starts and that
    keeps them open.
    """
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, **options
        )
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(command, result.returncode, stdout.read(), stderr.read())
