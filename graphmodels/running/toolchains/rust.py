"""Build Rust: by Cargo if the file is one of a package's programs, and else by rustc alone."""

from __future__ import annotations

import json
import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from graphmodels.running.building import (
    Allowance,
    BuildJob,
    CompileError,
    Language,
    make_executable,
)
from graphmodels.running.compiling import run_compiler
from graphmodels.running.run import INPUT_VARIABLE, Program
from graphmodels.running.source import masked

#: A file alone does not say which edition it is written in, so these are tried in turn.
_EDITIONS = (2021, 2018, 2024)
#: A main function, or a macro that may write one, such as ``advent_of_code::solution!(17)``.
_MAIN = r"\bfn main\(|\bmain!|\w+::\w+!\(\d"

_EMBEDDED_FILE = r'include_(?P<kind>str|bytes)!\(\s*"(?P<name>[^"]+)"\s*\)'
_EMBEDDED_CONSTANT = rf"(?:pub )?(?:const|static) (?P<constant>\w+): &[^=]+= *{_EMBEDDED_FILE};"
_READ_INPUT = f'std::fs::read_to_string(std::env::var("{INPUT_VARIABLE}").unwrap()).unwrap()'
#: The input as a ``&'static str``, which is the type that include_str! gives.
_INPUT_AS_STR = f"(&*Box::leak({_READ_INPUT}.into_boxed_str()))"

#: The white space, comments and ``#![...]`` attributes with which a file begins.
_FILE_HEADER = re.compile(r"(\s|//.*|#!\[.*\])*")
#: LeetCode judges only what is returned. This has no line break, so that line numbers stay.
_PRINT_TO_STDERR = (
    "macro_rules! print { ($($all:tt)*) => { eprint!($($all)*) } } "
    "macro_rules! println { ($($all:tt)*) => { eprintln!($($all)*) } } "
)


class _CargoTarget(NamedTuple):
    """One of a package's programs, and the command that builds it."""

    name: str
    command: list[str]


def _build(job: BuildJob) -> Program:
    if job.leetcode_method:
        job.project.write(job.path, _with_harness(job))

    # rustc is told to write its program in the folder where Cargo puts its own.
    name = "solution.exe" if os.name == "nt" else "solution"
    output = job.temporary_folder / "release" / name
    output.parent.mkdir(exist_ok=True)
    commands = _rustc_commands(job, output)
    target = _cargo_target(job)
    if target:
        commands = [target.command, *commands]
    run_compiler(job, *commands, cwd=job.project.root)

    if target and not output.exists():  # It was Cargo that built it.
        output = output.with_stem(target.name)
    binary = output.replace(job.output_folder / name)
    return Program(argv=(make_executable(binary),), language="Rust")


def _rustc_commands(job: BuildJob, output: Path) -> list[list[str]]:
    """Return the command that builds the file alone, for each edition."""
    # The path is relative to the root, so that file!() leads into the copy that a run is in.
    source = job.copy.relative_to(job.project.copy_of(job.project.root))
    rustc = [job.tool, "-O", "-Awarnings", "--crate-name=solution", f".{os.sep}{source}"]
    return [[*rustc, f"--edition={edition}", "-o", str(output)] for edition in _EDITIONS]


def _cargo_target(job: BuildJob) -> _CargoTarget | None:
    """Return the program of a Cargo package whose source is the job's file, if there is one."""
    manifest = _nearest_manifest(job)
    cargo = shutil.which("cargo")
    if manifest is None or cargo is None:
        return None
    options = ["--offline", "--quiet", f"--manifest-path={manifest}"]
    try:
        metadata = json.loads(run_compiler(job, [cargo, "metadata", "--no-deps", *options]))
    except CompileError:
        return None

    for package in metadata["packages"]:
        for target in package["targets"]:
            if Path(target["src_path"]) == job.copy and "bin" in target["kind"]:
                name = target["name"]
                command = [cargo, "build", "--release", *options]
                command += [f"--bin={name}", f"--target-dir={job.temporary_folder}"]
                return _CargoTarget(name=name, command=command)
    return None


def _nearest_manifest(job: BuildJob) -> Path | None:
    """Return the copy of the Cargo.toml in the program's folder, or in the nearest one above it."""
    for folder in job.project.folders:
        manifest = job.project.copy_of(folder / "Cargo.toml")
        if manifest.exists():
            return manifest
    return None


def _with_harness(job: BuildJob) -> str:
    """Return LeetCode's ``impl Solution``, with what the site declares and a main that calls it."""
    code = re.sub(r"\bfn main\(", "fn own_main(", job.code)
    if not re.search(r"\bstruct Solution\b", masked(code)):
        code += "\npub struct Solution;"
    harness = job.harness_code(
        "leetcode.rs",
        function=_snake_case(str(job.leetcode_method)),
        arguments=", ".join(["text.field()"] * job.parameter_count),
    )
    # Attributes of the whole file must come before all else, so our macros go after them.
    header = _FILE_HEADER.match(code)
    header_end = header.end() if header else 0
    return code[:header_end] + _PRINT_TO_STDERR + code[header_end:] + harness


def _snake_case(camel_case: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", camel_case)


def _read_input_at_run_time(job: BuildJob, path: Path, code: str) -> str:
    """Return the code with an input that a macro compiles in read at run time instead."""

    def replacement(embedded: re.Match[str]) -> str:
        if not job.embeds_input(path.parent, embedded["name"]):
            return embedded[0]
        if embedded["kind"] == "bytes":
            return f"{_INPUT_AS_STR}.as_bytes()"
        return _INPUT_AS_STR

    # A constant cannot be read at run time. So it is removed, and each use of it reads the input.
    for declaration in re.finditer(_EMBEDDED_CONSTANT, code):
        expression = replacement(declaration)
        if expression != declaration[0]:
            code = code.replace(declaration[0], "")
            code = re.sub(rf"(?:super::)?\b{declaration['constant']}\b", expression, code)
    code = re.sub(_EMBEDDED_FILE, replacement, code)

    # This macro would compile in the folder of the build, but each run has a copy of its own.
    return code.replace('env!("CARGO_MANIFEST_DIR")', '"."')


RUST = Language(
    name="Rust",
    suffixes=(".rs",),
    tools=("rustc",),
    build=_build,
    adapt=_read_input_at_run_time,
    main_pattern=_MAIN,
    input_pattern="stdin",
    has_harness=True,
    allowance=Allowance(extra_megabytes=16),
)
