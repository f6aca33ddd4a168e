"""What a solution and its compiler may touch. Every such process is started through here.

This module chooses the paths, landlock.py turns them into a ruleset, and guests/launcher.py puts
the new process under that ruleset before the program starts. See docs/protection.md.
"""

from __future__ import annotations

import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from graphmodels.errors import GraphModelsError, MachineError
from graphmodels.running import landlock
from graphmodels.running.guests import GUESTS, guest_command
from graphmodels.running.missing_dependencies import CannotRun

#: What a sandbox may read, beside its toolchain.
_SYSTEM_FOLDERS = (
    "/bin",
    "/etc",
    "/lib",
    "/lib32",
    "/lib64",
    "/opt",
    "/sbin",
    "/usr",
    "/proc",
    "/sys",
    "/gnu/store",
    "/nix/store",
)
#: What a sandbox may write, beside its own folder.
_HARMLESS_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
#: The environment variables that a sandbox gets. Others may hold the user's passwords and tokens.
_PASSED_VARIABLES = (
    "PATH",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "LD_LIBRARY_PATH",
    "TZ",
    "GOROOT",
    "JAVA_HOME",
    "PYENV_VERSION",
    "RUSTUP_TOOLCHAIN",
)
#: What belongs to a toolchain, in a folder where the rest is the user's.
_TOOLCHAIN_ENTRIES = ("bin", "include", "lib", "lib64", "libexec", "pyvenv.cfg")
#: The launcher takes this in place of a ruleset's file descriptor.
_NO_RULESET = -1


@dataclass(frozen=True)
class Confinement:
    """The rules for a solution's processes.

    `private` are the user's folders and files, with links resolved. They cannot be written.

    In a `sandbox`, a process can write only in the folder that it is given. It can read that
    folder, the system's folders and the `toolchains`, but nothing private that lies within those.
    """

    private: tuple[Path, ...] = ()
    sandbox: bool = False
    toolchains: tuple[Path, ...] = ()

    def protects(self, path: Path) -> bool:
        """Return whether the path leads to something private."""
        resolved = Path(os.path.realpath(path))
        return any(resolved.is_relative_to(private) for private in self.private)

    def with_tools(self, tools: Iterable[str]) -> Confinement:
        """Return the same rules, except that a sandbox can also run these programs."""
        if not self.sandbox:
            return self
        toolchains = list(self.toolchains)
        for tool in tools:
            toolchains += _installation_of(tool)
        return replace(self, toolchains=tuple(toolchains))

    @contextmanager
    def launching(
        self,
        command: Sequence[str | Path],
        *,
        writable: Sequence[Path],
        readable: Sequence[Path] = (),
        options: Sequence[str] = (),
    ) -> Iterator[tuple[list[str], list[int]]]:
        """Yield a command that runs `command` confined, and the file descriptors to pass to it.

        Start the process within the block, since the descriptors are closed after it. `writable`
        and `readable` are the process's own paths. `options` are those of guests/launcher.py.
        """
        words = list(map(str, command))
        if os.name != "posix":
            yield words, []
        elif self.sandbox or landlock.version():  # a sandbox must fail rather than do without
            with landlock.ruleset(
                writable=self._all_writable(writable), readable=self._all_readable(readable)
            ) as ruleset:
                yield _through_launcher(words, ruleset, options), [ruleset]
        else:
            yield _through_launcher(words, _NO_RULESET, options), []

    def environment(self, temporary: Path) -> dict[str, str]:
        """Return the environment of a process whose own temporary folder is `temporary`."""
        if self.sandbox:
            variables = {name: os.environ[name] for name in _PASSED_VARIABLES if name in os.environ}
            variables["HOME"] = str(temporary)
            variables["RUSTUP_HOME"] = str(_rustup_home())
        else:
            variables = dict(os.environ)
            variables.pop("OLDPWD", None)
            cache = variables.get("XDG_CACHE_HOME") or users_home() / ".cache"
            can_use_cache = os.path.isdir(cache) and not self.protects(Path(cache))
            if not can_use_cache:
                variables["XDG_CACHE_HOME"] = str(temporary)  # Go cannot build without a cache
        for name in ("TMPDIR", "TEMP", "TMP"):
            variables[name] = str(temporary)
        return variables

    def _all_writable(self, own: Sequence[Path]) -> list[Path]:
        """Return the paths at and below which a process may write."""
        if self.sandbox:
            return [*own, *map(Path, _HARMLESS_DEVICES)]
        return [
            *own,
            *landlock.all_but(Path("/"), excluded=self.private),
            # The current folder is private, and may be the root. The devices must still work.
            *landlock.all_but(Path("/dev"), excluded=self.private),
        ]

    def _all_readable(self, own: Sequence[Path]) -> list[Path] | None:
        """Return the paths at and below which a process may read, or None if it may read all."""
        if not self.sandbox:
            return None
        hidden = {*self.private, users_home(), Path(tempfile.gettempdir()).resolve()}
        roots = [Path(folder) for folder in _SYSTEM_FOLDERS]
        for toolchain in (Path(sys.prefix), Path(sys.base_prefix), *self.toolchains):
            roots += _readable_in_toolchain(toolchain.resolve(), hidden)

        readable = [*own, GUESTS.resolve()]
        for root in roots:
            readable += landlock.all_but(root.resolve(), excluded=hidden)
        return readable


def require_sandbox() -> None:
    """Raise MachineError unless this machine can enforce all that a sandbox promises."""
    if landlock.version() < landlock.STOPS_SIGNALS:
        raise MachineError(
            "a sandbox needs Linux 6.12 or later with Landlock switched on, which this machine "
            "lacks, so nothing was run. Use a virtual machine or a container instead"
        )
    # The launcher cannot be imported on Windows.
    from graphmodels.running.guests.launcher import ARCHITECTURES

    is_32_bit_python = sys.maxsize < 2**32
    if platform.machine() not in ARCHITECTURES or is_32_bit_python:
        raise MachineError("a sandbox needs 64-bit Python on x86-64 or ARM64, so nothing was run")


def missing_protection() -> list[str]:
    """Return a note for the report if this kernel cannot stop every write to the user's files."""
    if sys.platform != "linux":
        return ["your files were not protected: only Linux can stop a write outside our copy"]
    if not landlock.version():
        return [
            "your files were not protected: this system has no Landlock (Linux 5.13 or later), "
            "so a write outside our copy is not stopped"
        ]
    if landlock.version() < landlock.STOPS_TRUNCATING:
        return ["your files were not protected from truncate(), which needs Linux 6.2 or later"]
    return []


def machine_trouble(message: str, confinement: Confinement) -> GraphModelsError:
    """Return the error to raise when a program reports trouble of the machine's, as a full disk.

    A MachineError ends the check of a whole class. A stranger's program could lie to cause that, so
    in a sandbox the error concerns only that program.
    """
    if confinement.sandbox:
        return CannotRun(message)
    return MachineError(message)


def users_home() -> Path:
    """Return the user's home folder. Unlike `Path.home`, this does not raise if there is none."""
    return Path(os.path.expanduser("~")).resolve()  # noqa: PTH111


def _through_launcher(command: list[str], ruleset: int, options: Sequence[str]) -> list[str]:
    return [*guest_command("launcher.py"), str(ruleset), ",".join(options), *command]


def _readable_in_toolchain(toolchain: Path, hidden: set[Path]) -> list[Path]:
    """Return a toolchain's folder, or only its programs and libraries if it holds more."""
    # ~/.local and ~/.cargo hold programs, but also the user's data and credentials.
    users_folders = {*hidden, users_home() / ".local", users_home() / ".cargo"}
    if any(folder.is_relative_to(toolchain) for folder in users_folders):
        return [toolchain / name for name in _TOOLCHAIN_ENTRIES]
    return [toolchain]


def _installation_of(tool: str) -> list[Path]:
    """Return the paths that a program needs: itself, and the folder above its `bin`.

    If the program is a link, both the link's `bin` and its target's count.
    """
    found = shutil.which(tool)
    if found is None:
        return []
    program = Path(found).absolute()
    target = Path(found).resolve()
    paths = []
    for folder in (program.parent, target.parent):
        if folder.name in ("bin", "shims"):
            paths.append(folder.parent)
    is_from_rustup = program.with_name("rustup").exists() and program.stem in ("rustc", "cargo")
    if is_from_rustup:
        paths.append(_rustup_home())
    return [*paths, target]


def _rustup_home() -> Path:
    return Path(os.environ.get("RUSTUP_HOME") or users_home() / ".rustup")
