"""Run a Python script with a large stack, on Windows.

    python large_stack.py SCRIPT [ARGUMENT...]

python.exe has a stack of a few megabytes, and nothing can enlarge it once the file is built. A new
thread can have a larger one, so the script runs in a thread. This process then ends as any Python
does, with the script's exception if it raised one.
"""

from __future__ import annotations

import builtins
import os
import sys
import threading
import types

#: Windows sets this much memory aside for each run at once, and many runs are made side by side.
STACK_BYTES = 64 << 20
DEFAULT_STACK = 0


def main() -> None:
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


def run_as_main(file: str) -> None:
    with open(file, "rb") as source:  # noqa: PTH123
        code = compile(source.read(), file, "exec", dont_inherit=True)
    module = types.ModuleType("__main__")
    vars(module).update(__file__=file, __builtins__=builtins)
    sys.modules["__main__"] = module
    exec(code, vars(module))


if __name__ == "__main__":
    main()
