"""Go."""

from __future__ import annotations

import re
from pathlib import Path

from graphmodels.running.building import Allowance, Build, Language
from graphmodels.running.run import INPUT_VARIABLE, Program

_MAIN = r"\bfunc main\("
_EMBEDDED = re.compile(r"//go:embed (\S+)\s*\n\s*var (\w+) (string|\[\]byte)")
#: Nothing is downloaded.
_OFFLINE = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "GOFLAGS": "-buildvcs=false"}
#: What LeetCode imports, each with a name that keeps the import in use.
_SITES = {
    "container/heap": "heap.Init",
    "container/list": "list.New",
    "fmt": "fmt.Print",
    "math": "math.Abs",
    "math/bits": "bits.Len",
    "slices": "slices.Sort[[]int]",
    "sort": "sort.Ints",
    "strconv": "strconv.Itoa",
    "strings": "strings.Join",
    "unicode": "unicode.IsUpper",
}


def _build(job: Build) -> Program:
    """The file alone, or else with those beside it that have no main."""
    project, binary, own = job.project, job.folder / "solution.exe", [f"./{job.path.name}"]
    if job.method:
        project.write(job.path, _as_on_leetcode(job.code))
        project.write(job.path.with_name("leetcode_main.go"), job.harness("leetcode.go"))
        own.append("./leetcode_main.go")
    beside = [
        f"./{path.name}"
        for path in job.others()
        if path.parent == job.path.parent and not path.stem.endswith("_test")
    ]
    # With the root trimmed, runtime.Caller leads into the copy that a run is in.
    command = [job.tool, "build", "-o", str(binary)]
    command.append(f"-gcflags=-trimpath={project.copy_of(project.root)}")
    job.compile([*command, *own], [*command, *own, *beside], blame=-1, env=_OFFLINE)
    return Program((str(binary),), "Go")


def _as_on_leetcode(code: str) -> str:
    code = re.sub(r"(?m)^package \w+", "", re.sub(_MAIN, "func ownMain(", code))
    used = [
        name for name, use in _SITES.items() if re.search(rf"\b{use.split('.')[0]}\.[A-Z]", code)
    ]
    lacking = [name for name in used if f'"{name}"' not in code]
    imports = "".join(f'import "{name}"; ' for name in lacking)
    uses = "".join(f"\nvar _ = {_SITES[name]}" for name in lacking)
    return f"package main; {imports}{code}\n{uses}\n"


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
