"""Turn a source file or a command into a Program, compiling a copy of it once."""

from __future__ import annotations

import ast
import os
import re
import shutil
import subprocess
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from graphmodels.errors import GraphModelsError, InputError, MachineError
from graphmodels.problems.problem import Problem
from graphmodels.running import leetcode
from graphmodels.running.run import HERE, MACHINE_TROUBLE, Limits, Program
from graphmodels.running.source import (
    DEFAULT_INPUTS,
    Source,
    bare,
    damage,
    input_names,
    localised,
)

LANGUAGES = {
    ".py": "Python",
    ".c": "C",
    **dict.fromkeys([".cpp", ".cc", ".cxx"], "C++"),
    ".java": "Java",
    **dict.fromkeys([".js", ".mjs", ".cjs"], "JavaScript"),
    ".rs": "Rust",
}
#: BOJ allows some languages more: (times, plus seconds, times, plus megabytes).
_ALLOWANCES = {
    "Python": (3, 2, 2, 32),
    "PyPy": (3, 2, 2, 128),
    "Java": (2, 1, 2, 16),
    "JavaScript": (3, 2, 2, 0),
    "Rust": (1, 0, 1, 16),
}
_INTERPRETERS = {"python": "Python", "pypy": "PyPy", "java": "Java", "node": "JavaScript"}
_JAVA_OPTIONS = (
    *("-Xss512m", "-Dfile.encoding=UTF-8", "-DONLINE_JUDGE=1", "-DBOJ=1"),  # as on BOJ
    # A small young heap keeps the memory that we measure near to what the program really holds.
    *("-Xms64m", "-Xmn32m", "-XX:+UseSerialGC", "-XX:-UsePerfData"),
)
#: Tried in turn, since judges offer them all. In C++14 a global `size` clashes with nothing.
_STANDARDS = {
    "C": ["-std=gnu11"],
    "C++": ["-std=gnu++20", "-std=gnu++17", "-std=gnu++14", "-std=gnu++2b", "-std=gnu++11"],
    "Rust": ["--edition=2021", "--edition=2018"],
}
_CLASS_PATH = {"-cp", "-classpath", "--class-path", "-jar"}
_COMPILE_SECONDS = 120


class CompileError(Exception):
    """The solution does not compile. The message names any damage, then quotes the compiler."""


def limits_for(problem: Problem, language: str) -> Limits:
    times, seconds, memory_times, megabytes = _ALLOWANCES.get(language, (1, 0, 1, 0))
    return Limits(
        problem.time_limit * times + seconds, problem.memory_limit * memory_times + megabytes
    )


def language_of(name: str) -> str | None:
    """By a file's extension, or by the one before the .txt that Notepad adds."""
    return LANGUAGES.get(Path(name.lower().removesuffix(".txt")).suffix)


def build(source: Source, problem: Problem, folder: Path) -> Program:
    """Compile `source` in `folder`. The user's own file is never touched."""
    language = language_of(source.name)
    source = replace(source, name=re.sub(r"(?i)\.txt$", "", source.name))
    if language is None:
        raise GraphModelsError(
            f"cannot tell the language of {source.name} (known: {' '.join(LANGUAGES)}); "
            "to run any other program, put its command after --"
        )
    try:
        code, encoding = source.text(language)
    except (InputError, SyntaxError, UnicodeError) as error:
        raise CompileError(f"{source.name}: {error}") from None
    job = _Build(source, code := localised(code), encoding, problem, folder)
    try:
        program = {"Python": job.python, "Java": job.java, "JavaScript": job.node}.get(
            language, lambda: job.native(language)
        )()
    except CompileError as error:
        compilers = str(error).replace(f"{folder}{os.sep}", "")
        raise CompileError("\n".join([*damage(code, language == "Python"), compilers])) from None
    named = tuple(name.lstrip("/") for name in input_names(code))
    # Advent of Code solutions often take the input's name as their argument.
    argument = ("input.txt",) if problem.input_file else ()
    return replace(program, argv=program.argv + argument, input_names=named + argument)


@dataclass
class _Build:
    source: Source
    code: str
    encoding: str
    problem: Problem
    folder: Path

    def python(self) -> Program:
        code, content = self.code, self.code.encode(self.encoding)
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(content, self.source.name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            line = f", line {error.lineno}" if isinstance(error, SyntaxError) else ""
            message = f"{type(error).__name__}: {error.args[0]}"
            raise CompileError(f"{self.source.name}{line}: {message}") from None
        files, imports = {self.source.name: content}, _imports(code)
        arguments = [f"{HERE}{os.sep}{self.source.name}"]
        if self.problem.method and re.search(r"(?m)^class Solution\b", code):
            files["_leetcode.py"] = Path(leetcode.__file__).read_bytes()
            arguments = [f"{HERE}{os.sep}_leetcode.py", *arguments, self.problem.method]
            imports += leetcode.MODULES
        path = (self.source.home,) if self.source.home else ()
        argv = sys.executable, *arguments
        return Program(argv, "Python", files, python=sys.executable, imports=imports, path=path)

    def node(self) -> Program:
        self.source = replace(self.source, name=self.source.name.encode(errors="replace").decode())
        node = _tool("JavaScript", "node", "nodejs")
        self._compile([node, "--check", self._copy(self.source.name)])
        argv = node, "--stack-size=200000", f"{HERE}{os.sep}{self.source.name}"
        return Program(argv, "JavaScript", {self.source.name: self.code.encode()})

    def java(self) -> Program:
        self._needs_main()
        # Names outside ASCII make class files that some locales cannot open, so rename classes.
        foreign = [n for n in re.findall(r"\bclass\s+(\w+)", bare(self.code)) if not n.isascii()]
        for number, name in enumerate(foreign):
            self.code = re.sub(rf"\b{name}\b", f"Class{number}_", self.code)
        self.code = re.sub(r"(?m)^[ \t]*package\s+[\w.]+\s*;", "", self.code)
        code = bare(self.code)
        classes = [
            match
            for match in re.finditer(r"\b(public\s+)?(?:final\s+)?(?:class|enum)\s+(\w+)", code)
            if code.count("{", 0, match.start()) == code.count("}", 0, match.start())
        ]
        main = re.search(r"\bvoid\s+main\s*\(", code)
        owner = next((m[2] for m in classes[::-1] if main and m.start() < main.start()), "Main")
        file = self._copy(next((m[2] for m in classes if m[1]), owner) + ".java")
        self._compile([_tool("Java", "javac"), "-encoding", "UTF-8", "-nowarn", "-d", ".", file])
        return Program(
            (_tool("Java", "java"), *_JAVA_OPTIONS, "-cp", str(self.folder), owner), "Java"
        )

    def native(self, language: str) -> Program:
        self._needs_main()
        binary = str(self.folder / "solution.exe")
        file = self._copy("solution.rs" if language == "Rust" else self.source.name)
        common = [
            "-O2",
            "-w",
            "-DONLINE_JUDGE",
            "-DBOJ",
            "-iquote",
            self.source.home or ".",
            file,
            "-lm",
        ]
        if language == "Rust":
            command = [_tool(language, "rustc"), "-O", "-Awarnings", file]
        elif language == "C":
            command = [_tool(language, "gcc", "clang", "cc"), *common]
        else:
            command = [_tool(language, "g++", "clang++", "c++"), *common]
        errors = []
        for standard in _STANDARDS[language]:
            try:
                self._compile([*command, standard, "-o", binary])
                return Program((binary,), language)
            except CompileError as error:
                errors.append(error)
        raise errors[0]

    def _needs_main(self) -> None:
        if self.problem.method and not re.search(r"\bmain\s*\(", bare(self.code)):
            raise CompileError(
                f"{self.source.name} has no main(). A bare `class Solution` is run only in Python: "
                "add a main() that reads the `grid = ...` line and prints the answer"
            )

    def _copy(self, name: str) -> str:
        (self.folder / name).write_bytes(self.code.encode(errors="surrogateescape"))
        return str(self.folder / name)

    def _compile(self, command: list[str]) -> None:
        try:
            done = subprocess.run(
                command,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_COMPILE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise GraphModelsError(f"compiling took more than {_COMPILE_SECONDS} seconds") from None
        said = (done.stderr + done.stdout)[:6000].decode(errors="replace").rstrip()
        if done.returncode < 0 or (done.returncode and MACHINE_TROUBLE.search(said)):
            raise MachineError(f"the compiler could not do its work: {said or 'it was killed'}")
        if done.returncode:
            raise CompileError(said)


def command(words: Sequence[str]) -> Program:
    """Any command. It runs in a scratch folder, so paths in it are made absolute."""
    found = shutil.which(words[0]) if words else None
    if found is None:
        raise GraphModelsError(f"cannot run {words[0] if words else ''!r}: no such program")
    executable = str(Path(found).absolute())
    language = _INTERPRETERS.get(Path(found).stem.rstrip("0123456789."), "")
    arguments = [word if flag == "-m" else _anchored(word) for flag, word in pairwise(words)]
    if language == "Java" and not _CLASS_PATH & set(arguments):
        arguments = ["-cp", str(Path.cwd()), *arguments]
    program = Program((executable, *arguments), language, input_names=DEFAULT_INPUTS)
    if language not in ("Python", "PyPy"):
        return program
    # Ask the interpreter where it lives: a pyenv shim would cost 0.3 s on every run.
    ask = "import sys; print(sys.executable); print(sys.version_info >= (3, 9))"
    reply = subprocess.run([executable, "-c", ask], capture_output=True, text=True)
    if reply.returncode:
        raise GraphModelsError(f"cannot run {words[0]!r}: {reply.stderr.strip()}")
    real, recent = reply.stdout.splitlines()[-2:]
    program = replace(program, argv=(real, *arguments))
    if recent == "True" and arguments and Path(arguments[0]).is_file():
        code = Path(arguments[0]).read_text("utf-8", "replace")
        names = (*DEFAULT_INPUTS, *input_names(code))
        python = real if language == "Python" else None
        return replace(program, python=python, imports=_imports(code), input_names=names)
    return replace(program, path=(str(Path.cwd()),))  # for -m and -c


def _anchored(word: str) -> str:
    try:
        is_path = word and word not in DEFAULT_INPUTS and Path(word).exists()
    except OSError:  # too long for a path, as the text of a script may be
        return word
    return str(Path(word).absolute()) if is_path else word


def _imports(code: str) -> tuple[str, ...]:
    """The modules that the code imports, of those that are safe to load ahead of it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return ()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    safe = sys.stdlib_module_names - {"this", "antigravity"} | {"numpy", "scipy", "networkx"}
    return tuple(name for name in names if name.partition(".")[0] in safe)


def _tool(language: str, *names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return found
    raise GraphModelsError(f"checking {language} needs {' or '.join(names)} on the PATH")
