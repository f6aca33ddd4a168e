"""Find out where a program wants to be run, and where it reads its input.

A name only suggests that a file is the input. It is, if the program's answers follow what we put
there. So each way of feeding it is tried, the likeliest first, until they do.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from graphmodels.checking.answer_file import answer_file
from graphmodels.checking.false_failures import refuse_if_hindered, trace_of
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.rehearsal import has_an_answer, numbers_of, probes, rehearsed
from graphmodels.checking.seeking import files_sought
from graphmodels.running.filenames import is_sample, missing_file
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.project import Project
from graphmodels.running.run import Program
from graphmodels.running.toolchains.python import with_module

SAMPLE_BYTES = 2000  # a stored input of up to this size may be a sample
_ROUNDS = 8  # of looking for files, since a program stops at the first that it misses
_SINGLES = 4  # files that are tried one by one
_ASSERTION = re.compile(r"Assertion(Failed)?Error|[Aa]ssertion .*failed|Check failed")
_SETTLE = "name the file that should hold the puzzle's input with --input"


class Attempt(NamedTuple):
    program: Program
    runs: list[Outcome]
    answers: int  # how many different ones it gave without crashing
    doubled: bool  # whether it seems to answer twice, since a sample holds the input too

    @property
    def follows(self) -> bool:
        """Whether its answers follow the input."""
        return (self.answers > 1 and not self.doubled) or not any(run.failed for run in self.runs)

    @property
    def merit(self) -> tuple[int, ...]:
        return not missing_file(self.runs[0].stderr), self.runs[0].verdict != "RE"


def with_input(
    judge: Judge, project: Project, input: Path | None, output: Path | None
) -> tuple[Judge, list[str]]:
    """The judge that feeds its program as that needs, and notes on how. Raises CannotRun."""
    assert isinstance(judge.program, Program)
    feeder = Feeder(judge, judge.program, project, input, output)
    attempts = []
    if not probes(judge.problem):
        return judge, []
    for attempt in feeder.attempts():
        attempts.append(attempt)
        if attempt.follows and feeder.convincing(attempt.runs):
            best = attempt
            break
    else:
        following = [attempt for attempt in attempts if attempt.follows]
        fed = [attempt for attempt in following if attempt.program.inputs]
        best = [*fed, *following][0] if following else feeder.least_bad(attempts)
    judge = replace(judge, program=best.program)
    trace_of(judge, best.runs[0])  # it may try to change a file, and not mind failing
    return judge, feeder.notes(best.program)


@dataclass
class Feeder:
    judge: Judge
    program: Program
    project: Project
    input: Path | None
    output: Path | None
    #: The data files that it looked for, in order, and those outside the copy.
    sought: dict[Path, None] = field(default_factory=dict)
    outside: dict[Path, None] = field(default_factory=dict)
    modules: list[str] = field(default_factory=list)

    def attempts(self) -> Iterator[Attempt]:
        """In each folder: with no file; with those that it lacks; with each that it reads."""
        for folder in self._folders():
            crashed = False
            for arguments in self._arguments():
                named = self._named_by_user(folder)
                output = self.output and Path(os.path.normpath(folder / self.output))
                program = self.program.given(arguments)
                program = replace(program, folder=folder, inputs=named, output=output)
                yield (first := self._attempt(program))
                crashed |= first.runs[0].verdict == "RE"
                program, read = self._discover(first.program)
                if any(self._lies_elsewhere(path, folder) for path in read):
                    break
                singles = sorted(read, key=self._is_sample)[:_SINGLES] if not named else []
                for inputs in dict.fromkeys([program.inputs, *((path,) for path in singles)]):
                    if read or program != first.program:
                        yield self._attempt(replace(program, inputs=inputs))
            if not (crashed or self.sought):
                return  # no other folder would make a difference

    def convincing(self, runs: list[Outcome]) -> bool:
        """A puzzle's solver may vary only in its timings, so it must be right once."""
        judge = self.judge
        return not judge.problem.input_file or any(has_an_answer(judge, run) for run in runs)

    def _arguments(self) -> list[tuple[str, ...]]:
        """Puzzle solvers often take the input's name as their argument."""
        return [(), ("input.txt",)] if self.judge.problem.input_file else [()]

    def _folders(self) -> list[Path]:
        """Where it would start, where the user is, and each from its own up to the root."""
        folders = [self.program.folder, self.project.current, *self.project.folders]
        return [p for p in dict.fromkeys(folders) if p.is_relative_to(self.project.root)]

    def _named_by_user(self, folder: Path) -> tuple[Path, ...]:
        """--input is a path from the current folder; or if there is none, as the program has it."""
        if self.input is None:
            return ()
        given = self.project.current / self.input
        given = given.parent.resolve() / given.name
        return (given,) if given.exists() else (given, Path(os.path.normpath(folder / self.input)))

    def _attempt(self, program: Program) -> Attempt:
        judge = replace(self.judge, program=program)
        runs: list[Outcome] = []
        try:
            for run in rehearsed(judge):
                runs.append(run)
                answers = {self._answer(run) for run in runs if run.verdict in ("OK", "WA")}
                if len(answers - {()}) > 1 and self.convincing(runs):
                    break
        except CannotRun as lack:
            return self._attempt(self._mended(program, lack))
        output = answer_file(judge, runs)
        if output:
            return self._attempt(replace(program, output=output))
        surplus = len(self._answer(runs[0])) > len(self.judge.problem.parts)
        fed = [path for path in program.inputs if not self.input]
        doubled = surplus and (len(fed) > 1 or any(map(self._is_sample, fed)))
        return Attempt(program, runs, len(answers - {()}), doubled)

    def _mended(self, program: Program, lack: CannotRun) -> Program:
        if not (mended := lack.module and with_module(program, lack.module, self.project)):
            raise lack
        self.modules.append(lack.module)
        self.program = replace(self.program, path=mended.path)
        return mended

    def _answer(self, run: Outcome) -> tuple[str, ...]:
        return tuple(numbers_of(self.judge, run).values())

    def _discover(self, program: Program) -> tuple[Program, list[Path]]:
        """Give it each file that it misses: the input, or else what is stored. List those read."""
        for _ in range(_ROUNDS):
            sought = files_sought(replace(self.judge, program=program))
            read = sought.data
            self.outside |= dict.fromkeys(sought.outside)
            lacking = (path for path in sought.files if not self.project.has(path))
            absent = [path for path in lacking if path not in program.inputs]
            inputs = [path for path in absent if path in read and self._may_be_input(path)]
            fetched = [path for path in absent if path not in inputs and self.project.fetch(path)]
            fetched += [p for p in sought.to_write if self.project.make_room(p, program.folder)]
            if not (inputs or fetched):
                break
            # One at a time, since the others may only be where it looks next.
            fed = (*program.inputs, *inputs[:1])
            program = replace(program, inputs=fed, revision=self.project.revision)
        self.sought |= dict.fromkeys(read)
        return program, read

    def _lies_elsewhere(self, path: Path, folder: Path) -> bool:
        """Whether a file that is missing would have been found from a later one of the folders."""
        name, folders = os.path.relpath(path, folder), self._folders()
        later = folders[folders.index(folder) + 1 :]
        return not os.path.exists(path) and any(os.path.exists(p / name) for p in later)

    def _may_be_input(self, path: Path) -> bool:
        """Whether it is the input, if missing. A puzzle's real input is larger than a sample."""
        small = os.path.isfile(path) and path.stat().st_size <= SAMPLE_BYTES
        return not (
            self.input or self._is_sample(path) or (small and self.judge.problem.input_file)
        )

    def _is_sample(self, path: Path) -> bool:
        return is_sample(path, self.project.home)

    def least_bad(self, attempts: list[Attempt]) -> Attempt:
        """No way works. Either the program is wrong on every input, or we cannot judge it."""
        from_file = bool(self.judge.problem.input_file)
        best = max(
            attempts, key=lambda each: (*each.merit, from_file and bool(each.program.inputs))
        )
        refuse_if_hindered(replace(self.judge, program=best.program), best.runs[0])
        stderr, fed = best.runs[0].stderr, best.program.inputs
        if name := missing_file(stderr):
            other_way = "" if self.input else f", or {_SETTLE}"
            raise CannotRun(f"it opens {name}, which is not there. Restore that file{other_way}")
        if not from_file:
            return best
        if all(_ASSERTION.search(run.stderr) for run in best.runs):
            self._refuse_if_a_sample_is_missing()
            raise CannotRun(
                "it stops at an assertion, whatever the input. Remove any that holds the answer to "
                f"your own input. One about a sample shows that it is wrong there.\n{stderr[-600:]}"
            )
        seen = [self._shown(path) for path in (*self.sought, *self.outside)]
        candidates = [path for path in self.sought if not self._is_sample(path)]
        unclear = not self.input and len({path.name for path in candidates} - {"input.txt"}) > 1
        if unclear or (best.answers and not (fed and candidates)) or (self.outside and not fed):
            reads = f"It looks for {', '.join(seen[:8])}" if seen else "It opens no data file"
            raise CannotRun(
                f"its answers do not follow the input that we give. {reads}. {self._way_out()}"
            )
        return best

    def _refuse_if_a_sample_is_missing(self) -> None:
        for path in self.sought:
            if self._is_sample(path) and not os.path.exists(path):
                raise CannotRun(
                    f"it looks for the sample {self._shown(path)}, which is not there, and then "
                    "stops at an assertion. Restore that file"
                )

    def _way_out(self) -> str:
        if self.outside:
            return (
                "An absolute path leads to your own file, which we never replace: have it use a "
                "relative path, or read stdin"
            )
        if self.input:
            return f"The input was in {self.input}, as --input says: have it read that, or stdin"
        return f"Have it read stdin or a file in its project, or {_SETTLE}"

    def notes(self, program: Program) -> list[str]:
        notes = [f"its folder for the module {name} was put on the path" for name in self.modules]
        if program.inputs and not self.input:
            names = " and ".join(map(self._shown, program.inputs[:3]))
            judges = "" if self.judge.problem.input_file else "; most judges give only stdin"
            notes.append(f"it reads {names}, so the input was put there in our copy{judges}")
        if program.output and not self.output:
            notes.append(
                f"it writes {self._shown(program.output)}, so its answer was read from there; "
                "most judges read only stdout"
            )
        return notes

    def _shown(self, path: Path) -> str:
        root = self.project.root
        return str(path.relative_to(root) if path.is_relative_to(root) else path)
