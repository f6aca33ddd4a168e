"""Prepare JavaScript to be run by Node, as CommonJS or as an ES module."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from graphmodels.running.building import Allowance, BuildJob, Language
from graphmodels.running.compiling import run_compiler
from graphmodels.running.executables import stack_bytes
from graphmodels.running.guests import GUESTS
from graphmodels.running.run import Program
from graphmodels.running.source import masked

#: The stack that Node may use. It is within what a process is given: 256 MB, or 63 MB on macOS.
_STACK_KILOBYTES = 200_000 if sys.platform == "linux" else 60_000
#: On Windows, node.exe has a fixed stack. Scripts may use this share, and Node needs the rest.
_SHARE_OF_FIXED_STACK = 0.9
_KILOBYTE = 1024
#: A statement that only an ES module may have.
_MODULE_SYNTAX = re.compile(r"(?m)^\s*(import\s*[\s{*]|export\s)")
#: An import of anything but a module that is built into Node, as far as its name shows.
_IMPORTS_A_FILE = re.compile(
    r"""\bimport\s*\(|\b(from|import)\s*["'](?!node:|(fs|readline|path|process|url|util)["'/])"""
)
#: The ways in which a script asks which system it runs on.
_PLATFORM_QUESTION = re.compile(
    r"""(?<![\w.$])(process\.platform\b|(os|require\(["'](node:)?os["']\))\.platform\(\))"""
)


def _build(job: BuildJob) -> Program:
    has_module_syntax = bool(_MODULE_SYNTAX.search(masked(job.code)))
    if has_module_syntax:
        _declare_module_type(job)
    script = _write_script(job)
    run_compiler(job, [job.tool, "--check", str(script)])

    node = [job.tool, *_stack_options(job.tool), *options_for_system()]
    arguments = [*harness_arguments(job), str(script)]
    host = _host_arguments(job, is_module=has_module_syntax or script.suffix == ".mjs")
    return Program(
        argv=(*node, *arguments),
        language="JavaScript",
        host=(*node, *host, *arguments),
        interpreter=job.tool,
    )


def as_on_linux(code: str) -> str:
    """Return the code with "linux" as the answer wherever it asks for the name of the system.

    Many solutions read stdin only on Linux, which they take for the judge, and elsewhere a sample.
    """
    outside_strings = masked(code)

    def answer(question: re.Match[str]) -> str:
        is_code = outside_strings[question.start()] != " "
        return '"linux"' if is_code else question[0]

    return _PLATFORM_QUESTION.sub(answer, code)


def adapt(job: BuildJob, path: Path, code: str) -> str:
    """Return the code as it must be on this system, to behave as it does on a judge."""
    return code if sys.platform == "linux" else as_on_linux(code)


def options_for_system() -> list[str]:
    """Return the options with which a script that was written for a judge works on this system."""
    if sys.platform == "win32":
        return ["--require", str(GUESTS / "dev_stdin.cjs")]
    return []


def _stack_options(node: str) -> list[str]:
    if sys.platform != "win32":
        return [f"--stack-size={_STACK_KILOBYTES}"]
    fixed_bytes = stack_bytes(Path(node))
    if fixed_bytes is None:  # It is a script that starts Node.
        return []
    return [f"--stack-size={int(_SHARE_OF_FIXED_STACK * fixed_bytes / _KILOBYTE)}"]


def harness_arguments(job: BuildJob) -> list[str]:
    """Return what Node must be given before the script: LeetCode's harness, or nothing."""
    if not job.leetcode_method:
        return []
    return [job.save("leetcode.cjs", job.harness_code("leetcode.cjs"))]


def _declare_module_type(job: BuildJob) -> None:
    """Tell Node that the script is an ES module, unless the project has a package.json to say."""
    project = job.project
    if not any(project.has(folder / "package.json") for folder in project.folders):
        project.write(job.path.with_name("package.json"), '{"type": "module"}')


def _write_script(job: BuildJob) -> Path:
    """Write the code to the copy under a name that is valid UTF-8, since Node opens no other."""
    name = job.path.name.encode(errors="replace").decode()
    path = job.path.with_name(name)
    job.project.write(path, job.code)
    return job.project.copy_of(path)


def _host_arguments(job: BuildJob, *, is_module: bool) -> list[str]:
    """Return the warm host's script and its two settings, which guests/host.cjs describes."""
    # The harness is CommonJS, whatever the solution is.
    starts_with_module = is_module and not job.leetcode_method
    loading = "import" if starts_with_module else "require"

    # The hook that loads ES modules anew slows every case, so it is used only where it may matter.
    other_codes = [job.project.read(path) for path in job.other_sources()]
    imports_files = any(_IMPORTS_A_FILE.search(code) for code in [job.code, *other_codes])
    hook = "hooked" if imports_files else "unhooked"
    return [str(GUESTS / "host.cjs"), loading, hook]


JAVASCRIPT = Language(
    name="JavaScript",
    suffixes=(".js", ".mjs", ".cjs"),
    tools=("node", "nodejs"),
    build=_build,
    adapt=adapt,
    main_pattern="",
    input_pattern=r"stdin|readFileSync",
    has_harness=True,
    allowance=Allowance(time_factor=3, extra_seconds=2, memory_factor=2),
)
