"""Run a compiler under the job's confinement, and tell whose fault it is when it fails.

Only a fault of the code is a `CompileError`, and so a verdict. A full disk, a compiler that does
not start, and a write that we stopped say nothing about the code, and each has an error of its own.
"""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from graphmodels.errors import GraphModelsError
from graphmodels.running.building import BuildJob, CompileError
from graphmodels.running.code_page import as_tools_see_it
from graphmodels.running.confinement import Confinement, machine_trouble
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.run import MACHINE_TROUBLE, Program
from graphmodels.running.scratch import BUILD
from graphmodels.running.tools import run_tool
from graphmodels.running.trace import (
    DENIED,
    TRACING,
    Trace,
    refuse_if_denied,
    stopped_write,
    traced,
)
from graphmodels.text import printed_text

_TIMEOUT_SECONDS = 300
#: How much of a compiler's errors is quoted.
_QUOTED_BYTES = 6000
#: A compiler may be a wrapper script. A shell exits with these if it cannot run or find a program.
_SHELL_FAILURE_STATUSES = (126, 127)
#: How an older GCC or Clang refuses a newer standard. That says nothing about the code.
_UNKNOWN_STANDARD = re.compile(r"error: (unrecognized command.line option|invalid value).*-std=")


@dataclass(frozen=True, kw_only=True)
class _CompilerCall:
    """A command, the folder in which it runs, and the environment variables that it adds."""

    command: Sequence[str]
    folder: Path
    variables: Mapping[str, str]


def run_compiler(
    job: BuildJob,
    *commands: Sequence[str],
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    quote_last: bool = False,
) -> str:
    """Try the commands in turn, and return the output of the first one that succeeds.

    They run in our copy of the folder `cwd`, which is the source file's folder by default. If all
    of them fail, the `CompileError` quotes the first one, or with `quote_last` the last one.
    """
    folder = job.project.copy_of(cwd or job.project.home)
    all_errors = []
    for command in commands:
        call = _CompilerCall(command=command, folder=folder, variables=env or {})
        result = _run(job, call)
        if result.returncode == 0:
            return result.stdout.decode(errors="replace")

        output = result.stderr or result.stdout
        errors = printed_text(output[:_QUOTED_BYTES]).rstrip()
        _refuse_if_compiler_broke(job, result.returncode, errors)
        _refuse_if_stopped(job, call, errors)
        _refuse_if_path_was_garbled(job, errors)
        all_errors.append(errors)
    about_the_code = [each for each in all_errors if not _UNKNOWN_STANDARD.search(each)]
    quotable = about_the_code or all_errors
    raise CompileError(quotable[-1] if quote_last else quotable[0])


def _run(
    job: BuildJob, call: _CompilerCall, pass_fds: Sequence[int] = ()
) -> subprocess.CompletedProcess[bytes]:
    return _run_confined(call, job.confinement, job.project.scratch, pass_fds)


def compiles_again(
    program: Program, command: Sequence[str], *, folder: Path, scratch: Path
) -> bool:
    """Run a compiler for a program that is built already, and return whether it succeeds."""
    call = _CompilerCall(command=command, folder=folder, variables={})
    return _run_confined(call, program.confinement, scratch).returncode == 0


def _run_confined(
    call: _CompilerCall, confinement: Confinement, scratch: Path, pass_fds: Sequence[int] = ()
) -> subprocess.CompletedProcess[bytes]:
    """Run one command under a confinement, with the scratch folder writable."""
    environment = {
        **confinement.environment(scratch / BUILD),
        "PWD": str(call.folder),
        "CCACHE_DISABLE": "1",  # ccache would want to write in the user's home.
        **call.variables,
    }
    options = ["isolate"] if confinement.sandbox else []
    launching = confinement.launching(call.command, writable=[scratch], options=options)
    try:
        with launching as (confined_command, launcher_fds):
            return run_tool(
                confined_command,
                cwd=call.folder,
                env=environment,
                pass_fds=[*launcher_fds, *pass_fds],
                timeout=_TIMEOUT_SECONDS,
            )
    except subprocess.TimeoutExpired:
        raise GraphModelsError(f"compiling took over {_TIMEOUT_SECONDS} seconds") from None


def _refuse_if_compiler_broke(job: BuildJob, status: int, errors: str) -> None:
    """Raise if the compiler was killed, lacked disk space or the like, or did not start."""
    was_killed = status < 0
    if was_killed or MACHINE_TROUBLE.search(errors):
        reason = errors or "it was killed"
        raise machine_trouble(f"the compiler could not do its work: {reason}", job.confinement)
    if status in _SHELL_FAILURE_STATUSES:
        raise CannotRun(f"the compiler does not start: {errors}")


def _refuse_if_path_was_garbled(job: BuildJob, errors: str) -> None:
    """Raise CannotRun if the compiler complains of our scratch folder, whose path it misread."""
    scratch = job.project.scratch
    garbled = as_tools_see_it(str(scratch))
    is_misread = garbled != str(scratch)
    is_in_errors = garbled in errors.replace("/", os.sep)
    if is_misread and is_in_errors:
        raise CannotRun(
            f"its compiler cannot open {scratch.parent}, since the system's code page lacks some "
            "of those letters. Set the variable TEMP to a folder with a plain name"
        )


def _refuse_if_stopped(job: BuildJob, call: _CompilerCall, errors: str) -> None:
    """Raise CannotRun if the build failed because our confinement denied it something."""
    # Rust's build scripts and macros are the user's code, which may report a denial in any words.
    ran_users_code = "build command" in errors or "proc macro" in errors
    if not ran_users_code and not DENIED.search(errors):
        return
    if TRACING:
        stopped_paths = _trace(job, call).stopped_writes()
        if stopped_paths:
            raise stopped_write(stopped_paths[0], job.confinement, who="its build")
    refuse_if_denied(errors)


def _trace(job: BuildJob, call: _CompilerCall) -> Trace:
    """Repeat the command under the tracer, to learn which paths it uses."""
    with tempfile.TemporaryFile(dir=job.temporary_folder) as log:
        traced_call = replace(call, command=traced(list(call.command), log.fileno()))
        _run(job, traced_call, pass_fds=[log.fileno()])
        log.seek(0)
        return Trace.of(log.read(), job.project.scratch)
