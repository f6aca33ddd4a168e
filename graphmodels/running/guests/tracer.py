"""Run a command and write down which files it looks for. Linux only.

    python tracer.py LOG COMMAND...

Whatever the language, and however a path was put together, the system is asked for it in the end.
The log has an entry for each such call: "r" (read), "w" (written) or "s" (only asked about), the
absolute path, and a NUL. Where tracing is not allowed, the command just runs and the log is empty.
"""

# pathlib would double the time that this takes to start.
# ruff: noqa: PTH115, PTH118, PTH123
from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import sys
from typing import BinaryIO

# From ptrace(2).
TRACEME, SYSCALL, SETOPTIONS, GET_SYSCALL_INFO = 0, 24, 0x4200, 0x420E
OPTIONS = 0x1 | 0x2 | 0x4 | 0x8 | 0x10 | 0x100000  # mark calls, follow all children, die with us
ENTERING = 1
#: For each machine's system calls: the argument that is the path, and the one with open's flags.
CALLS: dict[str, dict[int, tuple[int, int | None]]] = {
    "x86_64": {2: (0, 1), 257: (1, 2)}
    | dict.fromkeys([4, 6, 21], (0, None))
    | dict.fromkeys([262, 269, 332, 439], (1, None)),
    "aarch64": {56: (1, 2)} | dict.fromkeys([48, 79, 291, 439], (1, None)),
}
libc = ctypes.CDLL(None)


def ptrace(request: int, pid: int = 0, address: int = 0, data: int = 0) -> int:
    return int(libc.ptrace(request, pid, ctypes.c_long(address), ctypes.c_long(data)))


def note_call(pid: int, log: BinaryIO) -> None:
    info = (ctypes.c_uint64 * 11)()
    ptrace(GET_SYSCALL_INFO, pid, ctypes.sizeof(info), ctypes.addressof(info))
    calls, number, arguments = CALLS.get(os.uname().machine, {}), info[3], info[4:10]
    if info[0] & 0xFF != ENTERING or number not in calls:
        return
    path_at, flags_at = calls[number]
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        name = os.pread(memory.fileno(), 4096, arguments[path_at]).partition(b"\0")[0]
    folder = ctypes.c_int(arguments[0]).value if path_at else -1
    base = os.readlink(f"/proc/{pid}/{f'fd/{folder}' if folder >= 0 else 'cwd'}".encode())
    flags = os.O_DIRECTORY if flags_at is None else arguments[flags_at]
    use = b"s" if flags & os.O_DIRECTORY else b"w" if flags & (os.O_WRONLY | os.O_CREAT) else b"r"
    log.write(use + os.path.normpath(os.path.join(base, name)) + b"\0")


def main(log_name: str, *command: str) -> int:
    if not (child := os.fork()):
        ptrace(TRACEME)
        os.execv(command[0], command)
    with open(log_name, "wb", buffering=0) as log:
        while True:
            pid, status = os.waitpid(-1, 0x40000000)  # threads too
            if not os.WIFSTOPPED(status):
                if pid == child:
                    return os.waitstatus_to_exitcode(status)
                continue
            stop = os.WSTOPSIG(status)
            if stop == signal.SIGTRAP:
                ptrace(SETOPTIONS, pid, 0, OPTIONS)
            elif stop == signal.SIGTRAP | 0x80:
                with contextlib.suppress(OSError, OverflowError):
                    note_call(pid, log)
            ours = stop in (signal.SIGTRAP, signal.SIGTRAP | 0x80, signal.SIGSTOP)
            ptrace(SYSCALL, pid, 0, 0 if ours else stop)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
