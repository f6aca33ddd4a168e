"""Build Go, with the files beside a program that it needs, and without using the network."""

from __future__ import annotations

import re
from pathlib import Path

from graphmodels.running.building import (
    BINARY_NAME,
    Allowance,
    BuildJob,
    CompileError,
    Language,
    make_executable,
)
from graphmodels.running.compiling import run_compiler
from graphmodels.running.missing_dependencies import CannotRun, needs_newer
from graphmodels.running.run import INPUT_VARIABLE, Program
from graphmodels.running.source import masked

_MAIN = r"\bfunc main\("
_PACKAGE_CLAUSE = re.compile(r"(?m)^package \w+")
_TOP_LEVEL_NAME = re.compile(r"(?m)^(?:func|type|var|const) (\w+)")
#: Names that several files of one package may declare.
_REPEATABLE_NAMES = {"init", "_"}
_EMBEDDED_FILE = re.compile(
    r"//go:embed (?P<name>\S+)\s*\n\s*var (?P<variable>\w+) (?P<type>string|\[\]byte)"
)
#: With these variables Go downloads nothing, neither modules nor another version of itself.
_OFFLINE = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "GOFLAGS": "-buildvcs=false"}

#: tracebacks.py knows the harness's frames by this name.
_HARNESS_NAME = "leetcode_main.go"
#: Standard packages that LeetCode has, and an older Go lacks.
_RECENT_PACKAGES = {"cmp", "iter", "maps", "slices"}
#: LeetCode also has gods, a library of data structures. These are its packages, by their folders.
_GODS = "github.com/emirpasic/gods"
_GODS_PACKAGES = {
    _GODS: ["utils"],
    f"{_GODS}/lists": ["arraylist", "doublylinkedlist", "singlylinkedlist"],
    f"{_GODS}/maps": ["hashbidimap", "hashmap", "linkedhashmap", "treebidimap", "treemap"],
    f"{_GODS}/queues": ["arrayqueue", "circularbuffer", "linkedlistqueue", "priorityqueue"],
    f"{_GODS}/sets": ["hashset", "linkedhashset", "treeset"],
    f"{_GODS}/stacks": ["arraystack", "linkedliststack"],
    f"{_GODS}/trees": ["avltree", "binaryheap", "btree", "redblacktree"],
}


def _build(job: BuildJob) -> Program:
    binary = job.output_folder / BINARY_NAME
    if job.leetcode_method:
        _compile_as_on_leetcode(job, binary)
    else:
        _compile(job, binary, [job.path.name])
    return Program(argv=(make_executable(binary),), language="Go")


def _compile(job: BuildJob, binary: Path, file_names: list[str]) -> None:
    """Compile the named files alone, or else together with the helper files beside them."""
    # With the root trimmed, runtime.Caller leads into the copy that a run is in.
    trim_option = f"-trimpath={job.project.copy_of(job.project.root)}"
    quote = "'" if '"' in trim_option else '"'  # Go splits flags at spaces, and has no escapes.
    compiler_flags = f"-gcflags=-e {quote}{trim_option}{quote}"  # -e reports all the errors.

    own_files = [f"./{name}" for name in file_names]
    alone = [job.tool, "build", "-o", str(binary), compiler_flags, *own_files]
    commands = [alone]
    helper_files = [f"./{path.name}" for path in _helper_files(job)]
    if helper_files:
        commands.append([*alone, *helper_files])
    run_compiler(job, *commands, env=_OFFLINE, quote_last=True)


def _helper_files(job: BuildJob) -> list[Path]:
    """Return the files beside the program that may declare what it uses.

    A file that declares a name that the program also declares is another solution, and is left out.
    """
    own_names = set(_TOP_LEVEL_NAME.findall(masked(job.code))) - _REPEATABLE_NAMES
    helpers = []
    for path in job.library_sources():
        if path.parent != job.path.parent or path.stem.endswith("_test"):
            continue
        code = masked(job.project.read(path))
        has_package_clause = re.search(r"(?m)^package ", code)
        if has_package_clause and own_names.isdisjoint(_TOP_LEVEL_NAME.findall(code)):
            helpers.append(path)
    return helpers


def _compile_as_on_leetcode(job: BuildJob, binary: Path) -> None:
    """Compile LeetCode's function with our harness, and with the imports that the site would add.

    Go forbids an unused import, so we cannot import every package. The code is compiled with none
    first, and the names that the compiler calls undefined tell which ones it needs.
    """
    job.project.write(job.path.with_name(_HARNESS_NAME), job.harness_code("leetcode.go"))
    code = re.sub(_MAIN, "func ownMain(", job.code)
    code = _PACKAGE_CLAUSE.sub("", code)

    def compile_with(import_paths: list[str]) -> None:
        # All that is added goes on the first line, so that line numbers stay.
        imports = "".join(f'import "{path}"; ' for path in import_paths)
        job.project.write(job.path, f"package main; {imports}{code}\n")
        _compile(job, binary, [job.path.name, _HARNESS_NAME])

    try:
        compile_with([])
    except CompileError as error:
        undefined = set(re.findall(r"undefined: (\w+)", str(error)))
        used_as_packages = set(re.findall(r"\b(\w+)\.[A-Z]", masked(code)))
        import_paths = _import_paths(job, undefined & used_as_packages)
        if not import_paths:
            raise
        compile_with(import_paths)


def _import_paths(job: BuildJob, names: set[str]) -> list[str]:
    """Return the import path of each of the names that is a package on LeetCode."""
    if not names:
        return []
    known_paths = _gods_packages() | _standard_packages(job)
    too_recent = (names & _RECENT_PACKAGES) - known_paths.keys()
    if too_recent:
        raise CannotRun(f"it uses the package {min(too_recent)}, so {needs_newer('Go')}")
    return sorted(known_paths[name] for name in names if name in known_paths)


def _gods_packages() -> dict[str, str]:
    """Return the import path of each package of the library gods, by its name."""
    paths = {}
    for folder, names in _GODS_PACKAGES.items():
        for name in names:
            paths[name] = f"{folder}/{name}"
    return paths


def _standard_packages(job: BuildJob) -> dict[str, str]:
    """Return the import path of each public package that this Go comes with, by its name."""
    listed = run_compiler(job, [job.tool, "list", "std"], env=_OFFLINE).split()
    paths = {}
    # Of two packages with one name the shorter path wins: math/rand, and not crypto/rand.
    for path in sorted(listed, key=len, reverse=True):
        components = path.split("/")
        if "internal" not in components and "vendor" not in components:
            paths[components[-1]] = path
    return paths


def _read_input_at_run_time(job: BuildJob, path: Path, code: str) -> str:
    """Return the code with an input that //go:embed compiles in read at start-up instead."""

    def replacement(embedded: re.Match[str]) -> str:
        if not job.embeds_input(path.parent, embedded["name"].strip('"')):
            return embedded[0]
        variable = embedded["variable"]
        type_name = embedded["type"]
        read = f'data, _ := runtimeOS.ReadFile(runtimeOS.Getenv("{INPUT_VARIABLE}"))'
        # The line break stands for the directive's line, so that line numbers stay.
        return f"\nvar {variable} = func() {type_name} {{ {read}; return {type_name}(data) }}()"

    changed = _EMBEDDED_FILE.sub(replacement, code)
    if changed == code:
        return code
    # The import has a name of its own, since the file may import os already.
    return _PACKAGE_CLAUSE.sub(r'\g<0>; import runtimeOS "os"', changed, count=1)


GO = Language(
    name="Go",
    suffixes=(".go",),
    tools=("go",),
    build=_build,
    adapt=_read_input_at_run_time,
    main_pattern=_MAIN,
    input_pattern=r"os\.Stdin|fmt\.Scan",
    has_harness=True,
    allowance=Allowance(extra_seconds=2, extra_megabytes=512),
)
