"""A supervisor in a small process of its own, for Linux and macOS.

It is run as a script, and imports nothing of graphmodels but its neighbours, for three reasons:

- A small process forks quickly.
- A child's peak memory starts from its parent's.
- If the checker dies, however abruptly, this process sees its pipe close and kills the program.

It is confined like the program, so a link that the program leaves behind cannot lead it to the
user's files. supervisor_protocol.py describes its messages.
"""

# ruff: noqa: E402
from __future__ import annotations

import sys

#: The modules that a fresh interpreter has loaded. They must be noted before any other import.
STARTUP_MODULES = set(sys.modules)

import contextlib
import gc
import marshal
import os
import select
import signal
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING or __package__:
    from graphmodels.running.guests import (
        program_starter,
        supervisor,
        supervisor_protocol as protocol,
        workspace,
    )
else:
    import program_starter
    import supervisor
    import supervisor_protocol as protocol
    import workspace

STDIN = 0
STDOUT = 1
#: How often an idle supervisor looks whether its scratch folder is still there.
IDLE_POLL_SECONDS = 0.1


def main() -> None:
    try:
        server = RequestServer()
    except OSError as error:
        os.write(STDOUT, marshal.dumps(str(error)))
    else:
        server.serve()


class RequestServer:
    """Answers the checker's requests for runs."""

    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(STDIN), "rb")
        self.replies = os.fdopen(os.dup(STDOUT), "wb")
        settings = protocol.SupervisorSettings(**marshal.load(self.requests))
        clean_folder = workspace.Workspace(**settings.workspace)
        starter = program_starter.ProgramStarter(settings, STARTUP_MODULES)
        self.supervisor = supervisor.Supervisor(
            settings,
            clean_folder,
            start_child=starter.start,
            raise_if_cancelled=self._raise_if_checker_has_left,
        )
        signal.signal(signal.SIGINT, signal.default_int_handler)
        gc.freeze()  # otherwise a child's garbage collections would copy every page
        self._reply("")

    def serve(self) -> None:
        """Answer requests until the checker closes the pipe or removes the scratch folder."""
        try:
            while self._scratch_folder_exists():
                if not self._has_request(timeout=IDLE_POLL_SECONDS):
                    continue
                request = marshal.load(self.requests)
                try:
                    reply = self.supervisor.run(*request)
                except OSError as error:
                    reply = supervisor.reply_for_trouble(error)
                self._reply(reply)
        finally:
            self.supervisor.close()

    def _has_request(self, timeout: float) -> bool:
        readable, _, _ = select.select([self.requests], [], [], timeout)
        return bool(readable)

    def _raise_if_checker_has_left(self) -> None:
        if self._has_request(timeout=0):
            raise EOFError  # the checker sends nothing during a run, so it has closed the pipe

    def _scratch_folder_exists(self) -> bool:
        """Return whether the input file, which lies in that folder, still has a name."""
        return os.fstat(self.supervisor.input).st_nlink > 0

    def _reply(self, message: Any) -> None:
        marshal.dump(message, self.replies)
        self.replies.flush()


if __name__ == "__main__":
    with contextlib.suppress(EOFError, BrokenPipeError):  # the checker has closed its pipes
        main()
    os._exit(0)
