"""Start Python's host as a command, on a system where it cannot run in a fork of the supervisor.

    python host.py ROOT PACKAGES SCRIPT [ARGUMENT...]

ROOT is the worker's folder. PACKAGES are those to load before the first run, with spaces between
their names.
"""

# ruff: noqa: E402
from __future__ import annotations

import sys

#: The modules that a fresh interpreter has loaded. They must be noted before any other import.
STARTUP_MODULES = set(sys.modules)

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING or __package__:
    from graphmodels.running.guests import like_linux
    from graphmodels.running.guests.script import Script
else:
    import like_linux
    from script import Script


def main(root: str, packages: str, *argv: str) -> int:
    like_linux.install()
    # The project's folders are on sys.path already, through PYTHONPATH.
    script = Script(argv, module_path=[], workspace_root=root, startup_modules=STARTUP_MODULES)
    script.preload(packages.split())
    return script.serve()


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))  # The script has already done all that Python does at its exit.
