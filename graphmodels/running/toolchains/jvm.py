"""Java and Kotlin."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from graphmodels.running.building import Allowance, Build, CompileError, Language, tool
from graphmodels.running.guests import GUESTS
from graphmodels.running.missing_dependencies import NEWER, CannotRun
from graphmodels.running.project import Project
from graphmodels.running.run import Program
from graphmodels.running.scratch import TEMPLATE, TEMPORARY
from graphmodels.running.source import bare
from graphmodels.running.versions import version_of

_OPTIONS = (
    *("-Xss512m", "-Dfile.encoding=UTF-8", "-DONLINE_JUDGE=1", "-DBOJ=1"),  # as on BOJ
    # A small young heap keeps the memory that we measure near to what the program really holds.
    *("-Xms64m", "-Xmn32m", "-XX:+UseSerialGC"),
)
_QUICK_JIT = "-XX:TieredStopAtLevel=1"
#: The host loads the same classes thousands of times, and the fresh runs verify them.
_UNVERIFIED = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-PrintWarnings",
)
_PACKAGE = re.compile(r"(?m)^[ \t]*package\s+([\w.`]+)[ \t]*;?")
_CLASS = re.compile(r"\b(public\s+)?(?:(?:final|abstract)\s+)*(?:class|enum|record|object)\s+(\w+)")
_DECLARED = re.compile(
    r"(?m)^(?!private)(?:\w+ )*(?:fun|class|object|interface|typealias|va[lr]) "
    r"(?:<.*?> *)?(?:[^\s(=:]+(?:, [^\s(=:]+)*\.)?(\w+)"
)
#: What LeetCode imports for a solution.
_SITE_PACKAGES = (
    *("io", "math", "util", "util.concurrent", "util.concurrent.atomic", "util.function"),
    *("util.regex", "util.stream"),
)
_JAVA_IMPORTS = "".join(f"import java.{name}.*; " for name in _SITE_PACKAGES)
_KOTLIN_IMPORTS = ("java.util.*", "kotlin.math.*")
#: kotlinc quotes the line after each error.
_STRAY_IMPORT = re.compile(r"error: .*\n(?:import [\w.*]+; )*\s*import (?!kotlin\.)([\w.]+)")
_HARNESS = "LeetCodeMain"


def _java(job: Build) -> Program:
    """The file alone, as on a judge, or else with the classes that it needs from its project."""
    code = job.code
    # Names outside ASCII make class files that some locales cannot open, so rename those.
    for number, name in enumerate(n for _, n in _CLASS.findall(bare(code)) if not n.isascii()):
        code = re.sub(rf"\b{name}\b", f"Class{number}_", code)
    package = _package(code)
    if job.method or not package.isascii():
        code, package = _PACKAGE.sub("", code), ""
    owner, files = _owner(code, JAVA.main) or "Main", [str(GUESTS / "Host.java")]
    public = next((m[2] for m in _top_classes(code) if m[1]), owner)
    if job.method:
        code = _JAVA_IMPORTS + code.replace("import javafx.util.Pair;", "")
        owner = _HARNESS
        files.append(job.save(f"{_HARNESS}.java", job.harness(f"{_HARNESS}.java")))
        if not re.search(r"\b(class|record) Pair\b|import [\w.]+\.Pair;", code):
            files.append(str(GUESTS / "Pair.java"))
    command = [*_javac(job), *files, job.save(f"{public}.java", code)]
    roots = os.pathsep.join(str(job.project.copy_of(root)) for root in _roots(job))
    job.compile(command, [*command, "-sourcepath", roots], blame=-1)
    return _program(job, ".".join(filter(None, [package, owner])))


def _kotlin(job: Build) -> Program:
    """The file with the helpers that it seems to need, or else alone."""
    jar, own = job.folder / "solution.jar", job.copy.with_name("Program.kt")
    code, package = job.code, _package(job.code)
    if job.method or not package.isascii():
        code, package = _PACKAGE.sub("", code), ""
    if job.method:
        code = "".join(f"import {name}; " for name in _KOTLIN_IMPORTS if name not in code) + code
    own.write_text(code, "utf-8")  # a name that its class can be told from
    temporary = f"-Djava.io.tmpdir={job.temporary}"
    command = [job.tool, temporary, "-nowarn", "-include-runtime", "-d", str(jar), str(own)]
    helpers = [str(job.project.copy_of(path)) for path in _helpers(job)]
    try:
        job.compile(*([[*command, *helpers]] if helpers else []), command)
    except CompileError as error:
        said = re.sub(r"(?m)^.* VM warning: .*\n", "", str(error)).replace(own.name, job.path.name)
        stray = _STRAY_IMPORT.search(said)
        if stray:
            raise CannotRun(
                f"it imports {stray[1]}, which is neither installed nor in its project. If an "
                "editor added that line and nothing uses it, remove it"
            ) from None
        if re.search(r" 1\.[0-5]\b", version_of(job.tool)):  # Debian's has no readln, for one
            raise CannotRun(f"perhaps {NEWER.format('Kotlin')}\n{said}") from None
        raise CompileError(said) from None
    files, owner = [str(GUESTS / "Host.java")], _owner(code, KOTLIN.main) or "ProgramKt"
    if job.method:
        files.append(job.save(f"{_HARNESS}.java", job.harness(f"{_HARNESS}.java")))
        owner = _HARNESS
    if job.method or shutil.which("javac"):  # Kotlin itself needs only a runtime
        job.compile([*_javac(job), *files])
    return _program(job, ".".join(filter(None, [package, owner])), jar)


def _helpers(job: Build) -> list[Path]:
    """The nearest Kotlin files that declare what the code uses and does not declare itself."""
    codes = {path: bare(job.project.read(path)) for path in job.others()}
    chosen: list[Path] = []
    while True:
        code = "\n".join([bare(job.code), *map(codes.__getitem__, chosen)])
        lacking = set(re.findall(r"\w+", code)) - set(_DECLARED.findall(code))
        useful = (path for path, own in codes.items() if lacking & set(_DECLARED.findall(own)))
        if (nearest := next(useful, None)) is None:
            return chosen
        chosen.append(nearest)


def _javac(job: Build) -> list[str]:
    # Joining strings inline spares each new class loader the bootstrap of invokedynamic.
    options = ["-encoding", "UTF-8", "-nowarn", "-XDstringConcat=inline", f"-J{_QUICK_JIT}"]
    (classes := job.folder / "classes").mkdir(exist_ok=True)
    return [tool(job.language.name, "javac"), *options, "-cp", str(classes), "-d", str(classes)]


def _program(job: Build, main: str, *jars: Path) -> Program:
    resources = [folder / "resources" for folder in job.project.folders]
    folders = [*(folder for folder in resources if folder.is_dir()), *_roots(job)]
    places = [
        str(job.folder / "classes"),
        *map(str, jars),
        *(str(job.project.copy_of(folder)) for folder in folders),
    ]
    options = *_OPTIONS, *scratch_options(job.project)
    java = (tool(job.language.name, "java"), *options, "-cp", os.pathsep.join(places))
    has_host = (job.folder / "classes" / "graphmodels").exists()
    host = (*java, _QUICK_JIT, *_UNVERIFIED, "graphmodels.Host", main) if has_host else ()
    return Program((*java, main), job.language.name, host=host)


def scratch_options(project: Project) -> list[str]:
    """These keep a JVM's own files in our copy. It takes no notice of TMPDIR."""
    return ["-XX:-UsePerfData", f"-Djava.io.tmpdir={project.scratch / TEMPLATE / TEMPORARY}"]


def _roots(job: Build) -> list[Path]:
    """Where its packages begin, and its own folder."""
    depth = len(list(filter(None, _package(job.code).split("."))))
    folders = job.project.folders
    return list(dict.fromkeys([folders[min(depth, len(folders) - 1)], folders[0]]))


def _package(code: str) -> str:
    match = _PACKAGE.search(bare(code))
    return match[1].replace("`", "") if match else ""


def _top_classes(code: str) -> list[re.Match[str]]:
    code = bare(code)
    return [match for match in _CLASS.finditer(code) if not _depth(code, match.start())]


def _owner(code: str, main: str) -> str | None:
    """The outermost class round the main method, if there is one."""
    if not (entry := re.search(main, bare(code))) or not _depth(bare(code), entry.start()):
        return None
    return next((m[2] for m in _top_classes(code)[::-1] if m.start() < entry.start()), None)


def _depth(code: str, at: int) -> int:
    return code.count("{", 0, at) - code.count("}", 0, at)


_ALLOWANCE = Allowance(2, 1, 2, 16)
JAVA = Language(
    "Java",
    (".java",),
    ("javac",),
    _java,
    main=r"\bvoid\s+main\s*\(",
    reads=r"System\.in\b",
    allowance=_ALLOWANCE,
    harnessed=True,
    helpers=("java",),
)
KOTLIN = Language(
    "Kotlin",
    (".kt",),
    ("kotlinc", "kotlinc-jvm"),
    _kotlin,
    main=r"\bfun\s+main\s*\(",
    reads=r"System\.`in`|\breadln|\breadLine",
    allowance=_ALLOWANCE,
    harnessed=True,
    helpers=("java", "javac"),
)
