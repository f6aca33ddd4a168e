"""Go."""

from __future__ import annotations

import re
from pathlib import Path

from graphmodels.running.building import Allowance, Build, CompileError, Language
from graphmodels.running.missing_dependencies import NEWER, CannotRun
from graphmodels.running.run import INPUT_VARIABLE, Program
from graphmodels.running.source import bare

_MAIN = r"\bfunc main\("
_EMBEDDED = re.compile(r"//go:embed (\S+)\s*\n\s*var (\w+) (string|\[\]byte)")
_DECLARED = re.compile(r"(?m)^(?:func|type|var|const) (\w+)")
#: Nothing is downloaded.
_OFFLINE = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "GOFLAGS": "-buildvcs=false"}
#: Standard packages that LeetCode has, and an older Go lacks.
_RECENT_PACKAGES = {"cmp", "iter", "maps", "slices"}
#: The packages of the library gods, which LeetCode also has, by their folders.
_GODS = {
    "lists": "arraylist doublylinkedlist singlylinkedlist",
    "maps": "hashbidimap hashmap linkedhashmap treebidimap treemap",
    "queues": "arrayqueue circularbuffer linkedlistqueue priorityqueue",
    "sets": "hashset linkedhashset treeset",
    "stacks": "arraystack linkedliststack",
    "trees": "avltree binaryheap btree redblacktree",
    "": "utils",
}


def _build(job: Build) -> Program:
    binary = job.folder / "solution.exe"
    if job.method:
        _build_as_on_leetcode(job, binary)
    else:
        _compile(job, binary, [job.path.name])
    return Program((job.executable(binary),), "Go")


def _compile(job: Build, binary: Path, own: list[str]) -> None:
    """The files `own` alone, or else with their helpers."""
    # With the root trimmed, runtime.Caller leads into the copy that a run is in.
    trimming = f"-trimpath={job.project.copy_of(job.project.root)}"
    quote = "'" if '"' in trimming else '"'  # Go splits these flags at spaces, and has no escapes
    flags = f"-gcflags=-e {quote}{trimming}{quote}"
    alone = [job.tool, "build", "-o", str(binary), flags, *(f"./{name}" for name in own)]
    helpers = [f"./{path.name}" for path in _helpers(job)]
    commands = [alone, alone + helpers] if helpers else [alone]
    job.compile(*commands, blame=-1, env=_OFFLINE)


def _helpers(job: Build) -> list[Path]:
    """The files beside it that declare what it uses. Other solutions declare what it declares."""
    code = bare(job.code)
    declared = set(_DECLARED.findall(code)) - {"init", "_"}
    helpers = []
    for path in job.others():
        if path.parent != job.path.parent or path.stem.endswith("_test"):
            continue
        its_code = bare(job.project.read(path))
        is_a_package_file = re.search(r"(?m)^package ", its_code)
        if is_a_package_file and declared.isdisjoint(_DECLARED.findall(its_code)):
            helpers.append(path)
    return helpers


def _build_as_on_leetcode(job: Build, binary: Path) -> None:
    """The site imports each package that the code uses. The compiler tells which those are."""
    harness = job.path.with_name("leetcode_main.go")
    job.project.write(harness, job.harness("leetcode.go"))
    code = re.sub(r"(?m)^package \w+", "", re.sub(_MAIN, "func ownMain(", job.code))

    def compile_with(packages: list[str]) -> None:
        imports = "".join(f'import "{package}"; ' for package in packages)
        job.project.write(job.path, f"package main; {imports}{code}\n")
        _compile(job, binary, [job.path.name, harness.name])

    try:
        compile_with([])
    except CompileError as error:
        undefined = set(re.findall(r"undefined: (\w+)", str(error)))
        used_as_packages = set(re.findall(r"\b(\w+)\.[A-Z]", bare(code)))
        packages = _site_packages(job, undefined & used_as_packages)
        if not packages:
            raise
        compile_with(packages)


def _site_packages(job: Build, names: set[str]) -> list[str]:
    """The import path of each name that is a package on LeetCode."""
    paths = {
        name: "/".join(filter(None, ["github.com/emirpasic/gods", folder, name]))
        for folder, listed in _GODS.items()
        for name in listed.split()
    }
    standard = job.compile([job.tool, "list", "std"], env=_OFFLINE).split() if names else []
    # Of two packages with one name the shorter path wins: math/rand, and not crypto/rand.
    for path in sorted(standard, key=len, reverse=True):
        if not {"internal", "vendor"} & set(path.split("/")):
            paths[path.rpartition("/")[2]] = path
    too_recent = names & _RECENT_PACKAGES - paths.keys()
    if too_recent:
        raise CannotRun(f"it uses the package {min(too_recent)}, so {NEWER.format('Go')}")
    return sorted(paths[name] for name in names & paths.keys())


def _unembedded(job: Build, path: Path, code: str) -> str:
    """An input that is compiled in is read when the program starts instead."""

    def read(match: re.Match[str]) -> str:
        if not job.embeds_input(path.parent, match[1].strip('"')):
            return match[0]
        text = f'data, _ := runtimeOS.ReadFile(runtimeOS.Getenv("{INPUT_VARIABLE}"))'
        return f"\nvar {match[2]} = func() {match[3]} {{ {text}; return {match[3]}(data) }}()"

    if (changed := _EMBEDDED.sub(read, code)) == code:
        return code
    return re.sub(r"(?m)^package \w+", r'\g<0>; import runtimeOS "os"', changed, count=1)


GO = Language(
    "Go",
    (".go",),
    ("go",),
    _build,
    _MAIN,
    reads=r"os\.Stdin|fmt\.Scan",
    allowance=Allowance(1, 2, 1, 512),
    harnessed=True,
    adapt=_unembedded,
)
