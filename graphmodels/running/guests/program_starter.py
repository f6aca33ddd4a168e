"""Start a program's process for the supervisor: a command, or a Python script in a fork."""

from __future__ import annotations

import contextlib
import os
import signal
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING or __package__:
    from graphmodels.running.guests import launcher, supervisor_protocol as protocol
    from graphmodels.running.guests.script import Script
else:
    import launcher
    import supervisor_protocol as protocol

STDERR = 2
#: More file descriptors than a supervisor ever has open.
MAX_DESCRIPTORS = 32


class ProgramStarter:
    """Starts the program in a process group of its own, so that all of it can be killed.

    `environment` holds all the variables of a command. `script` is the program, if it is a Python
    script that can run in a fork of this process.
    """

    def __init__(
        self,
        settings: protocol.SupervisorSettings,
        environment: dict[str, str],
        script: Script | None,
    ) -> None:
        self.settings = settings
        self.environment = environment
        self.script = script
        #: What a fork loads before it runs the script. The supervisor adds to it.
        self.packages_to_preload = set(settings.imports)

    def start(self, start_mode: int, descriptors: list[int]) -> int:
        """Start the program, and return its pid. It gets `descriptors` as its 0, 1, 2 and so on."""
        # A sandbox needs a fork for a command too, since the process must first isolate itself.
        needs_fork = self._can_run_script(start_mode) or self.settings.sandbox
        if not needs_fork:
            return self._spawn(self.settings.commands[start_mode], descriptors)
        pid = os.fork()
        if pid == 0:
            self._become_program(start_mode, descriptors)
        return pid

    def _can_run_script(self, start_mode: int) -> bool:
        """Return whether a fork can run the script itself, so that no command is needed."""
        has_valid_script = self.script is not None and self.script.code is not None
        return has_valid_script and start_mode in (protocol.FORKED, protocol.REUSED)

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

    def _become_program(self, start_mode: int, descriptors: list[int]) -> NoReturn:
        """Turn this fork into the program: run the script in it, or replace it by the command."""
        status = launcher.CANNOT_START
        try:
            os.setpgid(0, 0)
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            # A program that held the supervisor's pipes could send false replies to the checker.
            close_all_except(descriptors)
            renumber(descriptors)
            if self.settings.sandbox:
                launcher.isolate()
            if self._can_run_script(start_mode):
                status = self._run_script(descriptors, is_reused=start_mode == protocol.REUSED)
            else:
                command = self.settings.commands[start_mode]
                signal.signal(signal.SIGPIPE, signal.SIG_DFL)
                os.execve(command[0], command, self.environment)
        except OSError as error:
            os.write(STDERR, protocol.TROUBLE + str(error).encode())
        finally:
            os._exit(status)  # a fork must never return into the supervisor's code

    def _run_script(self, descriptors: list[int], *, is_reused: bool) -> int:
        """Run the script, and return its exit status. If reused, go on until a run fails."""
        assert self.script
        os.environ.update(self.settings.extra_environment)
        self.script.preload(self.packages_to_preload)
        while True:
            status, packages = self.script.run()
            if status or not is_reused:
                return status
            renumber(descriptors)  # the run may have closed them
            os.write(protocol.DONE_DESCRIPTOR, b"." + " ".join(packages).encode())
            has_next_input = os.read(protocol.GO_DESCRIPTOR, 1)
            if not has_next_input:
                return 0


def close_all_except(descriptors: list[int]) -> None:
    """Close every file but these, stdin, stdout and stderr."""
    for descriptor in range(STDERR + 1, MAX_DESCRIPTORS):
        if descriptor not in descriptors:
            with contextlib.suppress(OSError):
                os.close(descriptor)


def renumber(descriptors: list[int]) -> None:
    """Make these files this process's descriptors 0, 1, 2 and so on.

    They also stay open under their own numbers, so this can be repeated. Those numbers are above
    4, since the supervisor's pipes to the checker took 3 and 4. So none is overwritten here.
    """
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
