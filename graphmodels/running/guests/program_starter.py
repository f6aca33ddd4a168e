"""Start a program's process on Linux or macOS: a command, or a Python script in a fork.

A fork is only a quicker way to start Python. What runs in it is the host of script.py, which other
systems start as a command.
"""

from __future__ import annotations

import contextlib
import os
import signal
from collections.abc import Iterable
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING or __package__:
    from graphmodels.running.guests import (
        launcher,
        posix_child,
        processes,
        script,
        supervisor_protocol as protocol,
    )
else:
    import launcher
    import posix_child
    import processes
    import script
    import supervisor_protocol as protocol

STDERR = 2
#: More file descriptors than a supervisor ever has open.
MAX_DESCRIPTORS = 32
#: A host gets its two pipes as the descriptors after stderr.
HOST_VARIABLES = {protocol.GO_VARIABLE: "/dev/fd/3", protocol.DONE_VARIABLE: "/dev/fd/4"}


class ProgramStarter:
    """Starts the program in a process group of its own, so that all of it can be killed.

    `startup_modules` are the modules that a fresh interpreter has loaded.
    """

    def __init__(self, settings: protocol.SupervisorSettings, startup_modules: set[str]) -> None:
        self.settings = settings
        self.variables = {**settings.extra_environment, **HOST_VARIABLES}
        self.environment = {**os.environ, **self.variables}
        self.table = processes.ProcTable() if settings.is_linux else processes.PsutilTable()
        #: The program, if it is a Python script that can run in a fork of this process.
        self.script = load_script(settings, startup_modules)
        self.wakeup = wakeup_pipe()
        processes.adopt_orphans()

    def start(self, start_mode: int, stdin: int, packages: Iterable[str]) -> posix_child.PosixChild:
        """Start the program. If it is a Python script, the `packages` are loaded first."""
        # Every child has all the pipes, so that all are followed alike. A program that has no use
        # for a pipe does not get its end.
        ours, its = new_pipes()
        descriptors = [stdin, its.stdout, its.stderr]
        if start_mode == protocol.REUSED:
            descriptors += [its.go, its.done]
        elif start_mode == protocol.TRACED:
            descriptors.append(its.log)

        os.chdir(self.settings.working_folder)
        # A sandbox needs a fork for a command too, since the process must first isolate itself.
        if self._runs_in_fork(start_mode) or self.settings.sandbox:
            pid = os.fork()
            if pid == 0:
                self._become_program(start_mode, descriptors, packages)
        else:
            pid = self._spawn(self.settings.command(start_mode, packages), descriptors)
        for pipe in its:
            os.close(pipe)
        return posix_child.PosixChild(pid, ours, wakeup=self.wakeup, table=self.table)

    def _runs_in_fork(self, start_mode: int) -> bool:
        """Return whether a fork can run the script itself, so that no command is needed."""
        return self.script is not None and start_mode in (protocol.FORKED, protocol.REUSED)

    def _spawn(self, command: list[str], descriptors: list[int]) -> int:
        """Start a command without a fork, which would take longer than a small program does."""
        renumbering = [
            (os.POSIX_SPAWN_DUP2, descriptor, number)
            for number, descriptor in enumerate(descriptors)
        ]
        return os.posix_spawn(
            command[0],
            command,
            self.environment,
            file_actions=renumbering,
            setpgroup=0,
            setsigdef=[signal.SIGPIPE],  # Python ignores it, and that would be inherited
        )

    def _become_program(
        self, start_mode: int, descriptors: list[int], packages: Iterable[str]
    ) -> NoReturn:
        """Turn this fork into the program: run the script in it, or replace it by the command."""
        status = launcher.CANNOT_START
        try:
            os.setpgid(0, 0)
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            # A program that held the supervisor's pipes could send false replies to the checker.
            keep_only(descriptors)
            if self.settings.sandbox:
                launcher.isolate()
            if self._runs_in_fork(start_mode):
                status = self._run_script(packages, is_reused=start_mode == protocol.REUSED)
            else:
                command = self.settings.command(start_mode, packages)
                signal.signal(signal.SIGPIPE, signal.SIG_DFL)
                os.execve(command[0], command, self.environment)
        except OSError as error:
            os.write(STDERR, protocol.TROUBLE + str(error).encode())
        finally:
            os._exit(status)  # a fork must never return into the supervisor's code

    def _run_script(self, packages: Iterable[str], *, is_reused: bool) -> int:
        """Run the script, and return its exit status. If reused, go on until a run fails."""
        assert self.script
        os.environ.update(self.variables)
        self.script.preload(packages)
        if is_reused:
            return self.script.serve()
        status, _ = self.script.run()
        return status


def load_script(
    settings: protocol.SupervisorSettings, startup_modules: set[str]
) -> script.Script | None:
    """Return the program as a script to run in forks, or None if it must be started by a command.

    A fork is safe only on Linux. On macOS, system libraries such as the one behind numpy can crash
    in it.
    """
    if not (settings.script and settings.is_linux):
        return None
    try:
        loaded = script.Script(
            settings.script,
            module_path=settings.module_path,
            workspace_root=settings.workspace["root"],
            startup_modules=startup_modules,
        )
    except SyntaxError:
        return None  # A new interpreter will report it.
    # In a sandbox, nothing that the program names may run before its fork is isolated.
    if not settings.sandbox:
        script.import_all(settings.imports)
    return loaded


def wakeup_pipe() -> int:
    """Return a pipe that becomes readable when a child exits.

    With it, one select() can wait both for a program's output and for its exit.
    """
    read_end, write_end = os.pipe()
    os.set_blocking(write_end, False)
    signal.set_wakeup_fd(write_end, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)  # only a signal with a handler writes to it
    return read_end


def new_pipes() -> tuple[posix_child.ChildPipes, posix_child.ChildPipes]:
    """Return the supervisor's ends of a child's pipes, and the child's own."""
    stdout, its_stdout = os.pipe()
    stderr, its_stderr = os.pipe()
    log, its_log = os.pipe()
    its_go, go = os.pipe()
    done, its_done = os.pipe()
    return (
        posix_child.ChildPipes(stdout, stderr, log, go, done),
        posix_child.ChildPipes(its_stdout, its_stderr, its_log, its_go, its_done),
    )


def keep_only(descriptors: list[int]) -> None:
    """Make these files this process's descriptors 0, 1, 2 and so on, and close all others.

    Their present numbers are above 4, since the supervisor's pipes to the checker took 3 and 4. So
    none is overwritten here.
    """
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
    for descriptor in range(len(descriptors), MAX_DESCRIPTORS):
        with contextlib.suppress(OSError):
            os.close(descriptor)
