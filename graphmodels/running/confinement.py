"""What a solution and its compiler may touch. Every such process is started through here."""

from __future__ import annotations

import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from graphmodels.errors import GraphModelsError, MachineError
from graphmodels.running import landlock
from graphmodels.running.guests import GUESTS, guest
from graphmodels.running.missing_dependencies import CannotRun

#: What a sandbox may read, beside its toolchain.
_SYSTEM_FOLDERS = (
    *("/bin", "/etc", "/lib", "/lib32", "/lib64", "/opt", "/sbin", "/usr"),
    *("/proc", "/sys", "/gnu/store", "/nix/store"),
)
_HARMLESS_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
#: The variables that a sandbox is told. Others may hold the user's passwords and tokens.
_PASSED_VARIABLES = (
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "TZ"),
    *("GOROOT", "JAVA_HOME", "PYENV_VERSION", "RUSTUP_TOOLCHAIN"),
)
#: The part of a folder that is a toolchain, where the rest of it is the user's.
_TOOLCHAIN_PARTS = ("bin", "include", "lib", "lib64", "libexec", "pyvenv.cfg")


@dataclass(frozen=True)
class Confinement:
    """`private` are the user's folders and files, with links resolved. They cannot be written.

    In a `sandbox` nothing can be written but the folder that a process is given. It can read that,
    the system's folders and the `toolchains`, but nothing private that lies within those.
    """

    private: tuple[Path, ...] = ()
    sandbox: bool = False
    toolchains: tuple[Path, ...] = ()

    def protects(self, path: Path) -> bool:
        resolved = Path(os.path.realpath(path))
        return any(resolved.is_relative_to(private) for private in self.private)

    def with_tools(self, tools: Iterable[str]) -> Confinement:
        """The same, but a sandbox can also run these programs."""
        if not self.sandbox:
            return self
        folders = [folder for tool in tools for folder in _installation_of(tool)]
        return replace(self, toolchains=(*self.toolchains, *folders))

    @contextmanager
    def launching(
        self,
        command: Sequence[str | Path],
        *,
        writable: Sequence[Path],
        readable: Sequence[Path] = (),
        options: Sequence[str] = (),
    ) -> Iterator[tuple[list[str], list[int]]]:
        """The command that runs `command` confined, and the file descriptors to pass to it.

        `options` are those of guests/launcher.py.
        """
        words = list(map(str, command))
        if os.name != "posix":
            yield words, []
            return
        with ExitStack() as stack:
            rulesets = []
            if self.sandbox or landlock.version():
                rules = landlock.ruleset(self._writable(writable), self._readable(readable))
                rulesets.append(stack.enter_context(rules))
            ruleset = rulesets[0] if rulesets else -1
            yield [*guest("launcher.py"), str(ruleset), ",".join(options), *words], rulesets

    def environment(self, temporary: Path) -> dict[str, str]:
        """The variables of a process whose own temporary folder is `temporary`."""
        if self.sandbox:
            variables = {name: os.environ[name] for name in _PASSED_VARIABLES if name in os.environ}
            variables["HOME"] = str(temporary)
            variables["RUSTUP_HOME"] = str(_rustup_home())
        else:
            variables = dict(os.environ)
            variables.pop("OLDPWD", None)
            cache = variables.get("XDG_CACHE_HOME") or users_home() / ".cache"
            if not os.path.isdir(cache) or self.protects(Path(cache)):
                variables["XDG_CACHE_HOME"] = str(temporary)  # Go cannot build without one
        return variables | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))

    def _writable(self, own: Sequence[Path]) -> list[Path]:
        if self.sandbox:
            return [*own, *map(Path, _HARMLESS_DEVICES)]
        # The devices are named apart, since the current folder may be the root.
        roots = Path("/"), Path("/dev")
        return [*own, *(path for root in roots for path in landlock.all_but(root, self.private))]

    def _readable(self, own: Sequence[Path]) -> list[Path] | None:
        if not self.sandbox:
            return None
        hidden = {*self.private, users_home(), Path(tempfile.gettempdir()).resolve()}
        # These hold programs, but also the user's data and credentials.
        mixed = {*hidden, users_home() / ".local", users_home() / ".cargo"}
        pythons = [Path(sys.prefix), Path(sys.base_prefix)]
        roots = [Path(folder) for folder in _SYSTEM_FOLDERS]
        for toolchain in (folder.resolve() for folder in (*pythons, *self.toolchains)):
            if any(folder.is_relative_to(toolchain) for folder in mixed):
                roots += [toolchain / part for part in _TOOLCHAIN_PARTS]
            else:
                roots.append(toolchain)
        allowed = [path for root in roots for path in landlock.all_but(root.resolve(), hidden)]
        return [*own, GUESTS.resolve(), *allowed]


def require_sandbox() -> None:
    """Raise MachineError unless this machine can keep all that a sandbox promises."""
    if landlock.version() < landlock.STOPS_SIGNALS:
        raise MachineError(
            "a sandbox needs Linux 6.12 or later with Landlock switched on, which this machine "
            "lacks, so nothing was run. Use a virtual machine or a container instead"
        )
    from graphmodels.running.guests.launcher import ARCHITECTURES

    if platform.machine() not in ARCHITECTURES or sys.maxsize < 2**32:
        raise MachineError("a sandbox needs 64-bit Python on x86-64 or ARM64, so nothing was run")


def machine_trouble(message: str, confinement: Confinement) -> GraphModelsError:
    """The error for trouble that a program tells of. A stranger must not stop a class run."""
    return CannotRun(message) if confinement.sandbox else MachineError(message)


def missing_protection() -> list[str]:
    """A note, if this kernel cannot stop every write to the user's files."""
    if not landlock.version():
        return [
            "your files were not protected: this system has no Landlock (Linux 5.13 or later), "
            "so a write outside our copy is not stopped"
        ]
    if landlock.version() < landlock.STOPS_TRUNCATING:
        return ["your files were not protected from truncate(), which needs Linux 6.2 or later"]
    return []


def _installation_of(tool: str) -> list[Path]:
    """The folder above a program's `bin`: where it is found, and where a link to it leads."""
    found = shutil.which(tool)
    if found is None:
        return []
    programs = Path(found).absolute(), Path(found).resolve()
    folders = [each.parent.parent for each in programs if each.parent.name in ("bin", "shims")]
    if programs[0].with_name("rustup").exists() and programs[0].stem in ("rustc", "cargo"):
        folders.append(_rustup_home())
    return [*folders, programs[1]]


def users_home() -> Path:
    return Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 (Path.home raises if there is none)


def _rustup_home() -> Path:
    return Path(os.environ.get("RUSTUP_HOME") or users_home() / ".rustup")
