"""Python's host: run a script many times in one process, as if its interpreter had just started.

The script is compiled and its imports are loaded once, so that no run pays for that. Each run gets
new globals and streams, and what it changed in the interpreter is undone as far as possible.

On Linux this runs in a fork of the supervisor (program_starter.py), and elsewhere in a new
interpreter (host.py).
"""

from __future__ import annotations

import atexit
import builtins
import contextlib
import gc
import io
import os
import sys
import types
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING or __package__:
    from graphmodels.running.guests import supervisor_protocol as protocol
else:
    import supervisor_protocol as protocol

#: Those of stdin, stdout and stderr.
STANDARD_DESCRIPTORS = (0, 1, 2)


class Script:
    """A compiled script. `argv` is its file and its arguments.

    `module_path` are the folders of its project in which it finds modules, and `workspace_root` is
    the folder that holds the project. `startup_modules` are the modules that a fresh interpreter
    has loaded. A script that does not compile raises SyntaxError.
    """

    def __init__(
        self,
        argv: Sequence[str],
        *,
        module_path: Sequence[str],
        workspace_root: str,
        startup_modules: set[str],
    ) -> None:
        self.argv = argv
        self.file = argv[0]
        self.code = compile(Path(self.file).read_bytes(), self.file, "exec", dont_inherit=True)
        # A module's description spells a path as repr() does, which doubles each backslash.
        self.spelled_root = repr(workspace_root)[1:-1]
        # The script's folder replaces ours, which is the first entry of sys.path.
        self.module_path = [str(Path(self.file).parent), *module_path, *sys.path[1:]]
        self.recursion_limit = sys.getrecursionlimit()
        # We still use the hidden modules, so they are kept alive here.
        self.hidden_modules = hide_modules(keep=startup_modules)

    def preload(self, packages: Iterable[str]) -> None:
        """Import the packages, and note the state to restore after each run.

        Call this in the process that will run the script, before its first run.
        """
        sys.path[:] = self.module_path
        import_all(packages)
        self.working_folder = Path.cwd()
        self.first_environment = dict(os.environ)
        self.first_encoded_environment = dict(encoded_environment())
        self.first_builtins = dict(vars(builtins))
        gc.freeze()  # otherwise the collection after each run would walk through those packages

    def serve(self) -> int:
        """Run the script on one input after another, as supervisor_protocol.py describes.

        Return the exit status of the first run that fails, or 0 once the supervisor has left.
        """
        go = os.open(os.environ[protocol.GO_VARIABLE], os.O_RDONLY)
        done = os.open(os.environ[protocol.DONE_VARIABLE], os.O_WRONLY)
        spares = {descriptor: os.dup(descriptor) for descriptor in STANDARD_DESCRIPTORS}
        while True:
            status, packages = self.run()
            if status:
                return status
            for descriptor, spare in spares.items():
                os.dup2(spare, descriptor)  # the run may have closed it
            os.write(done, b"." + " ".join(packages).encode())
            has_next_input = os.read(go, 1)
            if not has_next_input:
                return 0

    def run(self) -> tuple[int, set[str]]:
        """Run the script once.

        Return its exit status, and the installed packages from which it loaded a module.
        """
        main = self._new_main_module()
        self._reset_interpreter()
        streams = new_standard_streams()
        sys.stdin, sys.stdout, sys.stderr = streams
        module_count = len(sys.modules)

        status = execute(self.code, main)

        # Do what an interpreter does as it exits.
        wait_for_threads()
        atexit._run_exitfuncs()
        _, stdout, stderr = streams
        flush_all([sys.stdout, stdout, stderr, sys.__stdout__])
        # Drop all references to the program's objects, which flushes its own files.
        sys.stdin, sys.stdout, sys.stderr = streams
        vars(main).clear()

        new_modules = list(sys.modules)[module_count:]
        packages = self._unload_project_modules(new_modules)
        self._restore_environment()
        self._restore_builtins()
        gc.collect()
        return status, packages

    def _new_main_module(self) -> types.ModuleType:
        main = types.ModuleType("__main__")
        vars(main).update(__file__=self.file, __builtins__=builtins)
        sys.modules["__main__"] = main
        return main

    def _reset_interpreter(self) -> None:
        sys.argv = list(self.argv)
        sys.path[:] = self.module_path
        sys.setrecursionlimit(self.recursion_limit)
        os.chdir(self.working_folder)

    def _unload_project_modules(self, names: list[str]) -> set[str]:
        """Unload those of these modules that are the project's. Return the packages of the others.

        The others stay loaded, since an installed package may break if it is loaded twice.
        """
        packages = set()
        for name in names:
            spec = getattr(sys.modules[name], "__spec__", None)
            if self.spelled_root in repr(spec):
                del sys.modules[name]
            else:
                package, _, _ = name.partition(".")
                packages.add(package)
        return packages

    def _restore_environment(self) -> None:
        if encoded_environment() != self.first_encoded_environment:
            os.environ.clear()
            os.environ.update(self.first_environment)

    def _restore_builtins(self) -> None:
        names = builtins.__dict__  # the run may have replaced vars() itself
        names.update(self.first_builtins)
        has_new_names = len(names) > len(self.first_builtins)
        if has_new_names:
            for name in names.keys() - self.first_builtins.keys():
                del names[name]


def hide_modules(keep: set[str]) -> list[types.ModuleType]:
    """Take all modules but those to `keep` out of sys.modules, and return them.

    Otherwise a program could use a module that it forgot to import.
    """
    hidden = []
    for name in set(sys.modules) - keep:
        hidden.append(sys.modules.pop(name))
        package, _, submodule = name.rpartition(".")
        if package in keep:  # a submodule is also an attribute of its package
            vars(sys.modules[package]).pop(submodule, None)
    return hidden


def import_all(names: Iterable[str]) -> None:
    for name in names:
        with contextlib.suppress(Exception):  # the program will meet the same error
            __import__(name)


def encoded_environment() -> Any:
    """Return the plain dict behind os.environ, which is quick to compare."""
    return vars(os.environ)["_data"]


def new_standard_streams() -> list[io.TextIOWrapper]:
    """Return a new stdin, stdout and stderr. Closing them leaves their descriptors open."""
    return [
        io.TextIOWrapper(open(descriptor, mode, closefd=False), "utf-8")
        for descriptor, mode in [(0, "rb"), (1, "wb"), (2, "wb")]
    ]


def execute(code: types.CodeType, main: types.ModuleType) -> int:
    """Run the code, and return the exit status that an interpreter would end with."""
    try:
        exec(code, vars(main))
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        return 1
    return 0


def wait_for_threads() -> None:
    threading = sys.modules.get("threading")
    if threading is None:
        return
    for thread in threading.enumerate():
        if not thread.daemon and thread is not threading.current_thread():
            thread.join()


def flush_all(streams: Iterable[Any]) -> None:
    for stream in streams:
        with contextlib.suppress(Exception):  # the program may have closed or replaced it
            stream.flush()
