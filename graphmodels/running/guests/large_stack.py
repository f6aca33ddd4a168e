"""Run a Python script with a large stack, on Windows and macOS.

    python large_stack.py SCRIPT [ARGUMENT...]

On these systems, the size of the main stack is fixed when Python is built. A new thread can have a
larger one, so the script runs in a thread. This process then ends as any Python does, with the
script's exception if it raised one.
"""

from __future__ import annotations

import builtins
import os
import sys
import threading
import types

TYPE_CHECKING = False  # Importing it from typing would slow every run.

if TYPE_CHECKING or __package__:
    from graphmodels.running.guests import like_linux
else:
    import like_linux

#: Windows sets this much memory aside for each run at once, and many runs are made side by side.
STACK_BYTES = 64 << 20
DEFAULT_STACK = 0


def main() -> None:
    like_linux.install()
    ignore_signal_handlers()
    del sys.argv[0]
    file = sys.argv[0]
    sys.path[0] = os.path.dirname(file)  # noqa: PTH120 (importing pathlib would slow every run)
    errors: list[BaseException] = []

    def run() -> None:
        threading.stack_size(DEFAULT_STACK)  # for the script's own threads
        try:
            run_as_main(file)
        except BaseException as error:
            errors.append(error)

    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=run)
    thread.start()
    thread.join()
    if errors:
        raise errors.pop()


def ignore_signal_handlers() -> None:
    """Let the script set a signal's handler with no effect, since only the main thread can."""
    builtin_module = vars(sys.modules["_signal"])  # The module signal calls this one.
    current_handler = builtin_module["getsignal"]
    builtin_module["signal"] = lambda number, handler: current_handler(number)


def run_as_main(file: str) -> None:
    with open(file, "rb") as source:  # noqa: PTH123
        code = compile(source.read(), file, "exec", dont_inherit=True)
    module = types.ModuleType("__main__")
    vars(module).update(__file__=file, __builtins__=builtins)
    sys.modules["__main__"] = module
    exec(code, vars(module))


if __name__ == "__main__":
    main()
