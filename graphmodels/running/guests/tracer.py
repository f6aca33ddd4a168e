"""Run a command, and log which files it uses. Linux only.

    python tracer.py LOG COMMAND...

Whatever the language, and however a path was put together, the kernel is asked for it in the end.
So the command runs under ptrace, which stops it as it enters and as it leaves each system call.

LOG is a file descriptor. It gets an entry for each call that names a path: one of the letters
below, the absolute path, and a NUL. Where tracing is not allowed, the command just runs and the log
is empty.
"""

# pathlib and typing would double the time that this takes to start.
# ruff: noqa: PTH115, PTH118, PTH123
from __future__ import annotations

import contextlib
import ctypes
import errno
import os
import signal
import sys

# The letters of the log. `trace.Use` has the same ones.
ASKED = b"a"  # the program asked whether a file exists, or for its size, or it listed a folder
READ = b"r"
WRITTEN = b"w"  # or made, moved or removed
STOPPED = b"s"  # the kernel refused to let it be written

# From ptrace(2). The requests:
PTRACE_TRACEME = 0
PTRACE_SYSCALL = 24  # go on until the next entry to a system call, or the next exit from one
PTRACE_SETOPTIONS = 0x4200
PTRACE_GET_SYSCALL_INFO = 0x420E
# The options:
MARK_SYSTEM_CALLS = 0x1
FOLLOW_FORK = 0x2
FOLLOW_VFORK = 0x4
FOLLOW_CLONE = 0x8
FOLLOW_EXEC = 0x10
DIE_WITH_TRACER = 0x100000
OPTIONS = (
    MARK_SYSTEM_CALLS | FOLLOW_FORK | FOLLOW_VFORK | FOLLOW_CLONE | FOLLOW_EXEC | DIE_WITH_TRACER
)
# The signal of a stop at a system call, and the two moments at which it comes:
SYSTEM_CALL_STOP = signal.SIGTRAP | 0x80
ENTERING = 1
LEAVING = 2

WAIT_FOR_THREADS_TOO = 0x40000000  # __WALL, from waitpid(2)
PATH_MAX = 4096
OPENAT2_FLAGS_BYTES = 8
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
#: Landlock's errors. The second is for a link or a move that would give a file more rights.
REFUSALS = (errno.EACCES, errno.EXDEV)

# What a system call does with its paths.
OPENS = "opens"  # its flags are in the argument after the path
OPENS_BY_POINTER = "opens by pointer"  # the argument after the path points to its flags
ASKS = "asks"
CHANGES = "changes"


class FileCall:
    """A system call that takes paths.

    `paths` are the positions of those among its arguments. If it is an `at` call, the argument
    before each path is the descriptor of the folder from which that path starts. `x86_64` and
    `aarch64` are its numbers on those processors. ARM64 lacks the older calls.
    """

    def __init__(
        self,
        action: str,
        *,
        paths: list[int],
        at: bool = False,
        x86_64: int,
        aarch64: int | None = None,
    ) -> None:
        self.action = action
        self.path_positions = paths
        self.starts_from_folder = at
        self.numbers = {"x86_64": x86_64, "aarch64": aarch64}


FILE_CALLS = {
    "open": FileCall(OPENS, paths=[0], x86_64=2),
    "openat": FileCall(OPENS, paths=[1], at=True, x86_64=257, aarch64=56),
    "openat2": FileCall(OPENS_BY_POINTER, paths=[1], at=True, x86_64=437, aarch64=437),
    "stat": FileCall(ASKS, paths=[0], x86_64=4),
    "lstat": FileCall(ASKS, paths=[0], x86_64=6),
    "newfstatat": FileCall(ASKS, paths=[1], at=True, x86_64=262, aarch64=79),
    "statx": FileCall(ASKS, paths=[1], at=True, x86_64=332, aarch64=291),
    "access": FileCall(ASKS, paths=[0], x86_64=21),
    "faccessat": FileCall(ASKS, paths=[1], at=True, x86_64=269, aarch64=48),
    "faccessat2": FileCall(ASKS, paths=[1], at=True, x86_64=439, aarch64=439),
    "creat": FileCall(CHANGES, paths=[0], x86_64=85),
    "truncate": FileCall(CHANGES, paths=[0], x86_64=76, aarch64=45),
    "mkdir": FileCall(CHANGES, paths=[0], x86_64=83),
    "mkdirat": FileCall(CHANGES, paths=[1], at=True, x86_64=258, aarch64=34),
    "mknod": FileCall(CHANGES, paths=[0], x86_64=133),
    "mknodat": FileCall(CHANGES, paths=[1], at=True, x86_64=259, aarch64=33),
    "rmdir": FileCall(CHANGES, paths=[0], x86_64=84),
    "unlink": FileCall(CHANGES, paths=[0], x86_64=87),
    "unlinkat": FileCall(CHANGES, paths=[1], at=True, x86_64=263, aarch64=35),
    "rename": FileCall(CHANGES, paths=[0, 1], x86_64=82),
    "renameat": FileCall(CHANGES, paths=[1, 3], at=True, x86_64=264, aarch64=38),
    "renameat2": FileCall(CHANGES, paths=[1, 3], at=True, x86_64=316, aarch64=276),
    "link": FileCall(CHANGES, paths=[0, 1], x86_64=86),
    "linkat": FileCall(CHANGES, paths=[1, 3], at=True, x86_64=265, aarch64=37),
    "symlink": FileCall(CHANGES, paths=[1], x86_64=88),
    "symlinkat": FileCall(CHANGES, paths=[2], at=True, x86_64=266, aarch64=36),
}


class SystemCallInfo(ctypes.Structure):
    """The kernel's struct ptrace_syscall_info."""

    _fields_ = (
        ("moment", ctypes.c_uint8),
        ("architecture", ctypes.c_uint32),
        ("instruction_pointer", ctypes.c_uint64),
        ("stack_pointer", ctypes.c_uint64),
        ("number_or_result", ctypes.c_int64),  # the number on entering, and the result on leaving
        ("arguments", ctypes.c_uint64 * 6),
        ("seccomp_data", ctypes.c_uint64),
    )


libc = ctypes.CDLL(None)


def main(log: str, *command: str) -> int:
    child = os.fork()
    if child == 0:
        os.close(int(log))
        ptrace(PTRACE_TRACEME)
        os.execv(command[0], command)
    return Tracer(int(log)).follow(child)


class Tracer:
    """Follows a process and its descendants, and writes their uses of files to `log`."""

    def __init__(self, log: int) -> None:
        self.log = log
        machine = os.uname().machine
        self.calls_by_number: dict[int, FileCall] = {}
        for call in FILE_CALLS.values():
            number = call.numbers.get(machine)
            if number is not None:
                self.calls_by_number[number] = call
        #: For each thread that is inside a call, the paths that it asked to write. They are logged
        #: as it leaves the call, when we know whether the kernel allowed it.
        self.pending_writes: dict[int, list[bytes]] = {}

    def follow(self, child: int) -> int:
        """Let the child and its descendants run from call to call. Return its exit status."""
        while True:
            pid, status = os.waitpid(-1, WAIT_FOR_THREADS_TOO)
            if not os.WIFSTOPPED(status):
                if pid == child:
                    return os.waitstatus_to_exitcode(status)
                continue

            stop_signal = os.WSTOPSIG(status)
            if stop_signal == signal.SIGTRAP:  # it has started a program, or a new process
                ptrace(PTRACE_SETOPTIONS, pid, data=OPTIONS)
            elif stop_signal == SYSTEM_CALL_STOP:
                with contextlib.suppress(OSError, OverflowError):  # its path may be unreadable
                    self._on_system_call(pid)

            caused_by_tracing = stop_signal in (signal.SIGTRAP, SYSTEM_CALL_STOP, signal.SIGSTOP)
            signal_to_deliver = 0 if caused_by_tracing else stop_signal
            ptrace(PTRACE_SYSCALL, pid, data=signal_to_deliver)

    def _on_system_call(self, pid: int) -> None:
        info = SystemCallInfo()
        size = ctypes.sizeof(info)  # this request takes a size in place of an address
        ptrace(PTRACE_GET_SYSCALL_INFO, pid, address=size, data=ctypes.addressof(info))
        if info.moment == ENTERING and info.number_or_result in self.calls_by_number:
            call = self.calls_by_number[info.number_or_result]
            self._on_entering(pid, call, arguments=info.arguments[:])
        elif info.moment == LEAVING and pid in self.pending_writes:
            self._on_leaving(pid, result=info.number_or_result)

    def _on_entering(self, pid: int, call: FileCall, arguments: list[int]) -> None:
        paths = [absolute_path(pid, call, arguments, position) for position in call.path_positions]
        for use in uses_of(pid, call, arguments):
            if use == WRITTEN:
                self.pending_writes[pid] = paths
            else:
                self._log(use, paths)

    def _on_leaving(self, pid: int, result: int) -> None:
        paths = self.pending_writes.pop(pid)
        was_refused = -result in REFUSALS  # a call that fails returns minus its error number
        self._log(STOPPED if was_refused else WRITTEN, paths)

    def _log(self, use: bytes, paths: list[bytes]) -> None:
        for path in paths:
            os.write(self.log, use + path + b"\0")


def absolute_path(pid: int, call: FileCall, arguments: list[int], position: int) -> bytes:
    """Return the path that the argument at `position` points to, made absolute."""
    name, _, _ = read_memory(pid, arguments[position], PATH_MAX).partition(b"\0")
    link_to_folder = f"/proc/{pid}/cwd"
    if call.starts_from_folder:
        descriptor = ctypes.c_int(arguments[position - 1]).value
        if descriptor >= 0:  # a negative one stands for the current folder
            link_to_folder = f"/proc/{pid}/fd/{descriptor}"
    folder = os.readlink(link_to_folder.encode())
    return os.path.normpath(os.path.join(folder, name))


def uses_of(pid: int, call: FileCall, arguments: list[int]) -> list[bytes]:
    """Return the letters for what a call asks to do with its paths."""
    if call.action == ASKS:
        return [ASKED]
    if call.action == CHANGES:
        return [WRITTEN]

    flags = arguments[call.path_positions[0] + 1]
    if call.action == OPENS_BY_POINTER:
        flags = int.from_bytes(read_memory(pid, flags, OPENAT2_FLAGS_BYTES), sys.byteorder)
    if flags & WRITING_FLAGS:
        sees_old_content = not flags & (os.O_WRONLY | os.O_TRUNC)
        return [READ, WRITTEN] if sees_old_content else [WRITTEN]
    if flags & os.O_DIRECTORY:
        return [ASKED]
    return [READ]


def read_memory(pid: int, address: int, length: int) -> bytes:
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), length, address)


def ptrace(request: int, pid: int = 0, address: int = 0, data: int = 0) -> int:
    return int(libc.ptrace(request, pid, ctypes.c_long(address), ctypes.c_long(data)))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
