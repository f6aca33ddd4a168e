"""Run a program through supervisors that live in this process."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

import pywintypes

from graphmodels.running.guests.supervisor import Supervisor, reply_for_trouble
from graphmodels.running.guests.workspace import Workspace
from graphmodels.running.run import Cancelled, Program, Request, Run, Warmth
from graphmodels.running.supervision import arguments_of_run, settings_for, start_mode_for
from graphmodels.running.windows.child import WindowsChild
from graphmodels.running.windows.watcher import TreeWatcher
from graphmodels.running.worker_folder import WorkerFolder

#: How often a runner looks whether its check is over.
_IDLE_POLL_SECONDS = 0.05
_SYSTEM_ERRORS = (OSError, pywintypes.error)


class WindowsRunner:
    """A `Runner`. A host has a supervisor of its own, so that it outlasts fresh runs in between.

    Windows cannot remove a folder that a process is using. So the runner closes itself as soon as
    the removal of the scratch folder has begun, which shows in the loss of the template.
    """

    def __init__(self, program: Program, folder: WorkerFolder, megabytes: int) -> None:
        self.program = program
        self.folder = folder
        self.settings = settings_for(program, folder, megabytes)
        self.environment = folder.environment(program) | self.settings.extra_environment
        #: The open supervisors, by whether each is for a host.
        self.supervisors: dict[bool, Supervisor] = {}
        #: The supervisors share it. It is None after an error, until the next run.
        self.workspace: Workspace | None = None
        with suppress(*_SYSTEM_ERRORS):  # The first run will meet the same error, and report it.
            self.workspace = self._new_workspace()
        self.wanted: Callable[[], bool] = lambda: True
        #: This is held while the supervisors are in use.
        self.lock = threading.Lock()
        self.closed = threading.Event()
        threading.Thread(target=self._close_when_check_is_over, daemon=True).start()

    def run(self, request: Request, wanted: Callable[[], bool]) -> Run:
        with self.lock:
            if self.closed.is_set():
                raise Cancelled
            self.wanted = wanted
            try:
                return self._run_with_one_retry(request)
            except _SYSTEM_ERRORS as error:
                return Run(*reply_for_trouble(error))

    def close(self) -> None:
        with self.lock:
            self.closed.set()
            self._close_supervisors()

    def _run_with_one_retry(self, request: Request) -> Run:
        try:
            return self._run(request)
        except PermissionError:
            # A host had left a file open, so the folder could not be cleaned. Now the host is gone.
            return self._run(request)

    def _run(self, request: Request) -> Run:
        """Make one run. After any error, all the program's processes have ended."""
        start_mode = start_mode_for(self.program, request)
        is_for_host = start_mode == Warmth.REUSED
        try:
            if is_for_host not in self.supervisors:
                self.supervisors[is_for_host] = self._new_supervisor()
            return Run(*self.supervisors[is_for_host].run(*arguments_of_run(request, start_mode)))
        except BaseException:
            self._close_supervisors()
            raise

    def _new_workspace(self) -> Workspace:
        return Workspace(**self.settings.workspace, new_watcher=TreeWatcher)

    def _new_supervisor(self) -> Supervisor:
        if self.workspace is None:
            self.workspace = self._new_workspace()
        return Supervisor(
            self.settings,
            self.workspace,
            start_child=self._start_child,
            raise_if_cancelled=self._raise_if_cancelled,
        )

    def _start_child(self, start_mode: int, stdin: int, packages: Iterable[str]) -> WindowsChild:
        return WindowsChild(
            self.settings.command(start_mode, packages),
            stdin=stdin,
            folder=self.settings.working_folder,
            environment=self.environment,
        )

    def _raise_if_cancelled(self) -> None:
        if not self.wanted():
            raise Cancelled

    def _close_supervisors(self) -> None:
        while self.supervisors:
            _, supervisor = self.supervisors.popitem()
            supervisor.close()
        if self.workspace is not None:
            self.workspace.watcher.close()
            self.workspace = None

    def _close_when_check_is_over(self) -> None:
        while not self.closed.wait(_IDLE_POLL_SECONDS):
            if not self.folder.template.exists():
                self.close()
