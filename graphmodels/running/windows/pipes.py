"""The pipes between a supervisor and a program. No read from them ever waits."""

from __future__ import annotations

import msvcrt
import os
import secrets
from typing import Any

import pywintypes
import win32event
import win32file
import win32pipe

from graphmodels.running.guests.supervisor_protocol import DONE_VARIABLE, GO_VARIABLE

#: Output is collected only at each poll, so its pipe must hold what a program writes in between.
_OUTPUT_BYTES = 1 << 20
_MESSAGE_BYTES = 1 << 16
_MAX_MILLISECONDS_TO_CANCEL = 1000
_RANDOM_BYTES_IN_NAME = 16


class OutputPipe:
    """Carries a program's stdout or stderr. The program gets the descriptor `write_end`."""

    def __init__(self) -> None:
        self.read_end, handle = win32pipe.CreatePipe(None, _OUTPUT_BYTES)
        # We keep this end open too. So the pipe never breaks, and can always be looked into.
        self.write_end: int = msvcrt.open_osfhandle(handle.Detach(), os.O_WRONLY)  # type: ignore[attr-defined]

    def read(self) -> bytes:
        """Return all that is in the pipe now."""
        _, available, _ = win32pipe.PeekNamedPipe(self.read_end, 0)
        if not available:
            return b""
        _, data = win32file.ReadFile(self.read_end, available)
        return bytes(data)

    def close(self) -> None:
        self.read_end.Close()
        os.close(self.write_end)


class HostPipes:
    """The two named pipes over which a host takes turns with its supervisor.

    `variables` tell the host their paths. `event` is set when `read_message` has something to do.
    """

    def __init__(self) -> None:
        prefix = rf"\\.\pipe\graphmodels-{secrets.token_hex(_RANDOM_BYTES_IN_NAME)}"
        self.variables = {GO_VARIABLE: f"{prefix}-go", DONE_VARIABLE: f"{prefix}-done"}
        self.go = _named_pipe(self.variables[GO_VARIABLE], win32pipe.PIPE_ACCESS_OUTBOUND)
        self.done = _named_pipe(
            self.variables[DONE_VARIABLE],
            win32pipe.PIPE_ACCESS_INBOUND | win32file.FILE_FLAG_OVERLAPPED,
        )

        # One operation on the "done" pipe is always under way: first the wait for the host to open
        # it, and from then on a read.
        needs_reset = True
        is_set = False
        self.event = win32event.CreateEvent(None, needs_reset, is_set, None)
        self.operation = pywintypes.OVERLAPPED()
        self.operation.hEvent = self.event
        self.buffer = win32file.AllocateReadBuffer(_MESSAGE_BYTES)
        self.is_connected = False
        self.is_broken = False
        win32pipe.ConnectNamedPipe(self.done, self.operation)

    def send_go(self) -> bool:
        """Tell the host that its next input is ready. Return False if it has ended."""
        try:
            win32file.WriteFile(self.go, b".")
        except pywintypes.error:
            return False
        return True

    def read_message(self) -> bytes:
        """Return what the host has written, if anything, and begin to wait for its next message."""
        message = b""
        should_wait = False
        try:
            byte_count = win32file.GetOverlappedResult(self.done, self.operation, should_wait)
            if self.is_connected:
                message = bytes(self.buffer[:byte_count])
            self.is_connected = True
            win32file.ReadFile(self.done, self.buffer, self.operation)
        except pywintypes.error:  # The host is ending.
            self.is_broken = True
            win32event.ResetEvent(self.event)
        return message

    def close(self) -> None:
        self.go.Close()
        self.done.Close()
        if not self.is_broken:
            # Closing cancels the operation. Until it has ended, Windows may write to its buffer.
            win32event.WaitForSingleObject(self.event, _MAX_MILLISECONDS_TO_CANCEL)


def _named_pipe(path: str, access: int) -> Any:
    """Make a pipe that one process on this machine can open by its path."""
    mode = win32pipe.PIPE_TYPE_BYTE | win32pipe.PIPE_REJECT_REMOTE_CLIENTS
    max_clients = 1
    default_timeout = 0
    return win32pipe.CreateNamedPipe(
        path, access, mode, max_clients, _MESSAGE_BYTES, _MESSAGE_BYTES, default_timeout, None
    )
