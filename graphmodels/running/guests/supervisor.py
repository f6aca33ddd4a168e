"""A small process that runs one program again and again under limits. POSIX only.

It is run as a script and imports nothing of graphmodels, for three reasons: a small process forks
quickly; a child's peak memory starts from its parent's; and if the checker dies, however abruptly,
this process sees its pipe close and still kills the program.

Its argument is a file of settings. Each request is ``(input, seconds, warmth)``, marshalled, and is
answered by the fields of a `Run`. `run.Warmth` explains the three ways to start a program.

A reused process takes turns with us over two pipes: it writes a byte to file 4 when a run has ended
well, and reads one from file 3 when the next input is in place. Otherwise it exits.
"""

# ruff: noqa: E402
from __future__ import annotations

import sys

STARTUP = set(sys.modules)  # what a fresh interpreter has loaded
STACKS = 256 << 20, 63 << 20  # what judges give, and the most that macOS does

import os
import resource


def limit(which: int, value: int) -> bool:
    """Lower or raise a soft limit, as far as the hard one. Say whether the system agreed."""
    hard = resource.getrlimit(which)[1]
    try:
        resource.setrlimit(which, (value if hard < 0 else min(value, hard), hard))
    except (ValueError, OSError):
        return False
    return True


if __name__ == "__main__" and len(sys.argv) == 2:  # a stack's room is set aside at the start
    limit(resource.RLIMIT_CORE, 0)
    any(limit(resource.RLIMIT_STACK, size) for size in STACKS)
    os.execv(sys.executable, [sys.executable, *sys.argv, "restarted"])

import atexit
import builtins
import contextlib
import gc
import io
import marshal
import select
import signal
import time
import types
from pathlib import Path
from typing import Any, NoReturn

TROUBLE = b"\0trouble: "  # opens the error output of a run that we failed to make
TICK = 0.01  # seconds between looks at a running program
STDERR_KEPT = 1 << 14
FRESH, FORKED, REUSED = range(3)
GO, DONE = 3, 4
REUSE_SHARE = 0.7  # of the memory limit, past which a reused process is replaced


class Child:
    """A running program, with our ends of its pipes."""

    def __init__(self, pid: int, stdout: int, stderr: int, done: int, go: int) -> None:
        self.pid, self.outputs, self.done, self.go = pid, (stdout, stderr), done, go
        self.seconds = 0.0  # of CPU, in its earlier runs
        for pipe in self.outputs:  # a process that escaped may hold the other end for ever
            os.set_blocking(pipe, False)


class Supervisor:
    def __init__(self) -> None:
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self.settings: dict[str, Any] = marshal.loads(Path(sys.argv[1]).read_bytes())
        self.input = os.open(self.settings["input"], os.O_RDWR)
        self.child: Child | None = None
        self.environment = {**os.environ, **self.settings["environment"]}
        self.path = [*self.settings["path"], *sys.path[1:]]
        self.folder, self.files = Path.cwd(), set(os.listdir())  # noqa: PTH208
        self.depth = sys.getrecursionlimit()
        adopt_orphans()
        self.code = self.warm_up() if self.settings["script"] else None
        # A signal handler that writes to a pipe lets one select() wait for output and for exit.
        self.wakeup, self.waker = os.pipe()
        os.set_blocking(self.waker, False)
        signal.set_wakeup_fd(self.waker, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        gc.freeze()  # or a child's collections would copy every page

    def warm_up(self) -> types.CodeType | None:
        self.ours = {name: sys.modules.pop(name) for name in set(sys.modules) - STARTUP}
        for name in self.ours:  # or a program could use what it forgot to import
            package, _, module = name.rpartition(".")
            if package in STARTUP:
                vars(sys.modules[package]).pop(module, None)
        for module in self.settings["imports"]:
            with contextlib.suppress(Exception):
                __import__(module)
        script = self.settings["script"]
        with contextlib.suppress(SyntaxError):  # a fresh interpreter will report it
            return compile(Path(script).read_bytes(), script, "exec", dont_inherit=True)
        return None

    def serve(self) -> None:
        try:
            while os.fstat(self.input).st_nlink:  # until the scratch folder is removed
                if select.select([self.requests], [], [], 0.1)[0]:
                    request = marshal.load(self.requests)
                    try:
                        reply = self.run(*request)
                    except OSError as error:
                        reply = b"", TROUBLE + str(error).encode(), 1, 0, 0, ""
                    marshal.dump(reply, self.replies)
                    self.replies.flush()
        finally:
            self.dismiss()

    def run(self, data: bytes, seconds: float, warmth: int) -> tuple[Any, ...]:
        written = 0
        while written < len(data):  # a full disk takes part of it, and objects only the next time
            written += os.pwrite(self.input, data[written:], written)
        os.ftruncate(self.input, len(data))
        os.lseek(self.input, 0, os.SEEK_SET)
        for name in set(os.listdir()) - self.files:  # noqa: PTH208
            with contextlib.suppress(OSError):
                Path(name).unlink()  # an earlier run left it
        child = self.resumed() or self.started(warmth)
        stdout, stderr = bytearray(), bytearray()
        streams = dict(zip(child.outputs, (stdout, stderr)))  # noqa: B905 (runs on Python 3.9 too)
        stopped, ending = self.watch(child, streams, self.settings["grace"] * seconds)
        for pipe in select.select(child.outputs, [], [], 0)[0]:
            streams[pipe] += os.read(pipe, 1 << 20)
        before, exit_code = child.seconds, 0
        if ending:
            exit_code, usage = os.waitstatus_to_exitcode(ending[0]), ending[1]
            child.seconds = usage.ru_utime + usage.ru_stime
            megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
        else:
            child.seconds, megabytes = consumed([child.pid])
        if ending or megabytes > REUSE_SHARE * self.settings["megabytes"]:
            self.dismiss()
        return (
            bytes(stdout[: self.settings["output"] + 1]),
            bytes(stderr[-STDERR_KEPT:]),
            exit_code,
            child.seconds - before,
            megabytes,
            stopped,
        )

    def resumed(self) -> Child | None:
        try:
            if self.child:
                os.write(self.child.go, b".")
        except BrokenPipeError:  # something that the last run left behind has ended it
            self.dismiss()
        return self.child

    def started(self, warmth: int) -> Child:
        (stdout, its_stdout), (stderr, its_stderr) = os.pipe(), os.pipe()
        (done, its_done), (its_go, go) = os.pipe(), os.pipe()
        its = [its_stdout, its_stderr, its_go, its_done]
        files = [self.input, *its] if warmth == REUSED else [self.input, *its[:2]]
        if self.code and warmth != FRESH:
            if not (pid := os.fork()):
                os.close(go)
                self.become_program(self.code, files)
        else:  # no fork, which takes longer than a small program does
            argv = self.settings["host" if warmth == REUSED else "argv"]
            placing = [(os.POSIX_SPAWN_DUP2, file, number) for number, file in enumerate(files)]
            pid = os.posix_spawn(
                argv[0],
                argv,
                self.environment,
                file_actions=placing,
                setpgroup=0,
                setsigdef=[signal.SIGPIPE],
            )
        self.child = Child(pid, stdout, stderr, done, go)
        for pipe in its:
            os.close(pipe)
        return self.child

    def dismiss(self) -> None:
        if self.child:
            kill_all(self.child.pid)
            for pipe in (*self.child.outputs, self.child.done, self.child.go):
                os.close(pipe)
            self.child = None

    def watch(
        self, child: Child, streams: dict[int, bytearray], allowed: float
    ) -> tuple[str, tuple[int, resource.struct_rusage] | None]:
        """Collect output until the run ends or must be stopped.

        Say why it was stopped, if it was, and how the process ended, if it did.
        It is `allowed` so many seconds of CPU, and as many of waiting. Time in which it is ready
        to run but the core is busy counts as neither.
        """
        stdout, stderr = streams.values()
        pipes, looked, stopped = [*streams, child.done, self.wakeup], time.monotonic(), ""
        used, waited = child.seconds, 0.0
        while not stopped:
            for pipe in select.select([*pipes, self.requests.fileno()], [], [], TICK)[0]:
                if pipe not in pipes:
                    raise EOFError  # the checker speaks mid-run only by hanging up
                if not (chunk := os.read(pipe, 1 << 16)):
                    pipes.remove(pipe)
                elif pipe in streams:
                    streams[pipe] += chunk
                elif pipe == child.done:
                    return "", None
            del stderr[:-STDERR_KEPT]
            ended, status, usage = os.wait4(child.pid, os.WNOHANG)
            if ended:
                return "", (status, usage)
            if len(stdout) > self.settings["output"]:
                stopped = "OLE"
            elif (now := time.monotonic()) > looked + TICK:
                pids, before = descendants(os.getpid()), used
                used, megabytes = consumed(pids)
                if used <= before and not any(map(is_ready, pids)):
                    waited += min(now - looked, 5 * TICK)  # we too may have been kept waiting
                looked = now
                if megabytes > 1.1 * self.settings["megabytes"]:
                    stopped = "MLE"
                elif used - child.seconds > allowed or waited > allowed + 0.2:
                    stopped = "TLE"
        os.kill(child.pid, signal.SIGKILL)
        return stopped, os.wait4(child.pid, 0)[1:]

    def become_program(self, code: types.CodeType, files: list[int]) -> NoReturn:
        status = 127
        try:
            os.setpgid(0, 0)
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for file in (self.requests.fileno(), self.replies.fileno()):
                os.close(file)
            os.environ.update(self.settings["environment"])
            while True:
                for number, file in enumerate(files):  # the last run may have closed them
                    os.dup2(file, number)
                status = self.interpret(code)
                if status or len(files) <= DONE or not (os.write(DONE, b".") and os.read(GO, 1)):
                    break
        except OSError as error:
            status = 127
            os.write(2, TROUBLE + str(error).encode())
        finally:
            os._exit(status)

    def interpret(self, code: types.CodeType) -> int:
        """Do what ``python script`` does once it has started, and return its exit status."""
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        main.__file__, sys.argv = self.settings["script"], self.settings["argv"][1:]
        vars(main)["__builtins__"] = builtins
        sys.setrecursionlimit(self.depth)
        os.chdir(self.folder)
        sys.path[:] = [self.settings["script"].rpartition("/")[0], *self.path]
        sys.stdin, sys.stdout, sys.stderr = streams = [
            io.TextIOWrapper(open(file, mode, closefd=False), "utf-8")  # noqa: SIM115
            for file, mode in enumerate(("rb", "wb", "wb"))
        ]
        status, loaded = 0, len(sys.modules)
        try:
            exec(code, vars(main))
        except SystemExit as stop:
            status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        except BaseException as error:
            sys.excepthook(type(error), error, error.__traceback__)
            status = 1
        for thread in sys.modules["threading"].enumerate() if "threading" in sys.modules else ():
            if not thread.daemon and thread is not sys.modules["threading"].current_thread():
                thread.join()
        atexit._run_exitfuncs()
        for stream in (sys.stdout, *streams[1:], sys.__stdout__):
            with contextlib.suppress(Exception):
                stream.flush()  # type: ignore[union-attr]
        # Let go of everything, which flushes the program's own files and forgets its own modules.
        sys.stdin, sys.stdout, sys.stderr = streams
        vars(main).clear()
        for name in list(sys.modules)[loaded:]:
            if self.settings["top"] in repr(getattr(sys.modules[name], "__spec__", None)):
                del sys.modules[name]
        gc.collect()
        return status


def adopt_orphans() -> None:
    """On Linux, become the parent of daemons that leave the program's process group."""
    with contextlib.suppress(Exception):
        import ctypes

        ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER


def descendants(pid: int) -> list[int]:
    """The processes below `pid`; none where there is no /proc to tell."""
    try:
        tasks = Path(f"/proc/{pid}/task").iterdir()
        children = [int(c) for task in tasks for c in (task / "children").read_bytes().split()]
    except OSError:
        return []
    return children + [below for child in children for below in descendants(child)]


def status_of(folder: Path | str) -> list[bytes]:
    """The fields of a process's or thread's stat file, from its state on; see proc(5)."""
    try:
        with open(f"{folder}/stat", "rb", buffering=0) as file:  # noqa: PTH123 (asked on every run)
            return file.read().rpartition(b")")[2].split()
    except OSError:
        return [b"X", *[b"0"] * 21]


def consumed(pids: list[int]) -> tuple[float, float]:
    """The seconds of CPU and the megabytes of these processes."""
    fields = [status_of(f"/proc/{pid}") for pid in pids]
    ticks = sum(int(count) for each in fields for count in each[11:15])
    pages = sum(int(each[21]) for each in fields)
    return ticks / os.sysconf("SC_CLK_TCK"), pages * resource.getpagesize() / (1 << 20)


def is_ready(pid: int) -> bool:
    """Whether a thread of it runs, or waits only for a core or the disk."""
    with contextlib.suppress(OSError):
        return any(status_of(task)[0] in b"RD" for task in Path(f"/proc/{pid}/task").iterdir())
    return False


def kill_all(group: int) -> None:
    """Kill the program's process group, and whatever was adopted from it."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):  # raised once no child is left
        for _ in range(1000):
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for pid in descendants(os.getpid()):
                    with contextlib.suppress(ProcessLookupError, PermissionError):
                        os.kill(pid, signal.SIGKILL)
                time.sleep(0.001)


if __name__ == "__main__":
    with contextlib.suppress(EOFError, BrokenPipeError, FileNotFoundError):
        Supervisor().serve()
    os._exit(0)
