"""Let a Python script that was written for a judge do on Windows what it does on Linux."""

from __future__ import annotations

import _thread
import builtins
import os
import sys

TYPE_CHECKING = False  # Importing it from typing would slow every run.
if TYPE_CHECKING:
    from typing import Any

#: Windows refuses a thread's stack of 256 MB or more.
MAX_THREAD_STACK_BYTES = 255 << 20


def install() -> None:
    """Call this before the script runs. It does nothing on other systems."""
    if sys.platform == "win32":
        allow_any_stack_size()
        provide_dev_stdin()


def allow_any_stack_size() -> None:
    set_stack_size = _thread.stack_size

    def stack_size(size: int = 0, /) -> int:
        return set_stack_size(min(size, MAX_THREAD_STACK_BYTES))

    # The module threading takes its function from _thread, but it may be loaded already.
    for name in {"_thread", "threading"} & sys.modules.keys():
        vars(sys.modules[name])["stack_size"] = stack_size


def provide_dev_stdin() -> None:
    open_file = builtins.open
    input_file = os.environ["GRAPHMODELS_INPUT"]

    def open_with_stdin(file: Any, *arguments: Any, **options: Any) -> Any:
        return open_file(input_file if file == "/dev/stdin" else file, *arguments, **options)

    vars(builtins)["open"] = open_with_stdin
