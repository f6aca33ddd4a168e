"""Make the Plan for running a solution: first find its input, and then its answers.

Which run is needed next depends on the runs so far. So this module goes back and forth between
`probing`, which makes the runs, and `detection`, which says what they mean.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from graphmodels.checking import probing
from graphmodels.checking.detection import answer_location, candidates, input_source
from graphmodels.checking.detection.answer_file import (
    choose_answer_file,
    may_answer_in_file,
    may_ignore_problems_file,
)
from graphmodels.checking.detection.file_use import FileUse, files_used
from graphmodels.checking.detection.plan import Plan
from graphmodels.checking.detection.records import Attempt, DataFile, ProbeContext, ProbeLog
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.settings import Settings
from graphmodels.checking.verdict import Verdict
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.project import Project
from graphmodels.running.run import Program
from graphmodels.running.toolchains.python import with_module
from graphmodels.running.trace import TRACING

#: A program stops at the first file that it misses, so it may take a traced run to find each one.
_MAX_TRACED_RUNS = 8


def plan_for_program(judge: Judge, project: Project, settings: Settings) -> Plan:
    """Return the plan for the judge's program. Raise CannotRun if no guess is safe."""
    plan = _detect_input(judge, project, settings)
    plan = replace(plan, part=judge.part)  # The user may have chosen one, with --part.
    return _detect_answers(judge, plan, project)


def plan_for_function(judge: Judge) -> Plan:
    """Return the plan for the judge's function. It is handed its input, and has no project."""
    return _detect_answers(judge, Plan(judge.program, part=judge.part), project=None)


def _detect_input(judge: Judge, project: Project, settings: Settings) -> Plan:
    """Return a plan that says where the program runs, what it reads and what it writes."""
    program = judge.program
    assert isinstance(program, Program)
    context = _context_of(judge, program, project, settings)
    if not probing.probes(judge.problem):
        # Nothing can be found out, so the program gets only the files that are named.
        program = candidates.first_try(context, program, program.folder, arguments=())
        return Plan(replace(program, may_print_instead=not context.output_option))
    log = _InputSearch(judge, program, project, context).run()

    best = input_source.best_attempt(context, log.attempts)
    if not input_source.follows_input(context, best):
        probing.refuse_if_failure_is_ours(judge, best)
    plan = input_source.plan_input(context, log)
    probing.refuse_if_it_writes_users_files(judge, best)
    return plan


def _detect_answers(judge: Judge, plan: Plan, project: Project | None) -> Plan:
    """Return the plan, with where the answers stand in the output."""
    problem = judge.problem
    if answer_location.has_plain_output(problem):
        return plan
    judge = plan.applied_to(judge)
    runs = list(probing.run_probes(judge))

    if answer_location.may_assume_real_size(problem, runs):
        for run in probing.run_largest(judge):
            answer_location.refuse_if_real_size_is_assumed(problem, run)

    files = {}
    if project is not None and answer_location.may_print_other_numbers(problem, runs):
        files = probing.read_nearby_files(project)
    return answer_location.plan_answers(problem, plan, runs, files)


def _context_of(
    judge: Judge, program: Program, project: Project, settings: Settings
) -> ProbeContext:
    folders = candidates.working_folders(
        start=program.folder, current=project.current, up_to_root=project.folders, root=project.root
    )
    input_option = None
    if settings.input is not None:
        input_option = probing.look_up_input_option(settings.input, project.current)
    return ProbeContext(
        problem=judge.problem,
        root=project.root,
        home=project.home,
        folders=folders,
        input_option=input_option,
        output_option=settings.output_file,
        can_trace=TRACING,
    )


class _InputSearch:
    """Tries the ways to give a program its input, the likeliest first, and logs what happens.

    On the way, it adds to our copy of the project the files and modules that the program misses.
    """

    def __init__(
        self, judge: Judge, program: Program, project: Project, context: ProbeContext
    ) -> None:
        self.judge = judge
        self.program = program
        self.project = project
        self.context = context
        self.data_files: dict[Path, DataFile] = {}
        self.outside: list[Path] = []
        self.modules: list[str] = []

    def run(self) -> ProbeLog:
        """Make attempts until one is conclusive, or none is left."""
        attempts = []
        for attempt in self._attempts():
            attempts.append(attempt)
            if input_source.is_conclusive(self.context, attempt):
                break
        return ProbeLog(
            attempts=tuple(attempts),
            data_files=tuple(self.data_files.values()),
            outside=tuple(dict.fromkeys(self.outside)),
            modules=tuple(self.modules),
        )

    def _attempts(self) -> Iterator[Attempt]:
        """Yield the attempts. Each is made only when it is asked for.

        In each folder and with each list of arguments, the program is tried with no file, then with
        the files that it misses, and then with the input in each data file that it reads.
        """
        context = self.context
        for folder in context.folders:
            crashed = False
            for arguments in candidates.argument_lists(context):
                program = candidates.first_try(context, self.program, folder, arguments)
                first = self._attempt(program)
                yield first
                if first.runs[0].verdict == Verdict.RE:
                    crashed = True

                supplied, data_files = self._supply_missing_files(first.program)
                if candidates.is_wrong_folder(context, folder, data_files):
                    break
                has_more_to_try = bool(data_files) or supplied != first.program
                if has_more_to_try:
                    for variant in candidates.further_tries(context, supplied, data_files):
                        yield self._attempt(variant)

            folder_may_matter = crashed or bool(self.data_files)
            if not folder_may_matter:
                return

    def _attempt(self, program: Program) -> Attempt:
        """Run the program on the probes. Start again if it lacks a module or answers in a file."""
        try:
            attempt = Attempt(program, self._run_until_clear(program))
        except CannotRun as error:
            repaired = self._with_missing_module(program, error.module)
            if repaired is None:
                raise
            return self._attempt(repaired)

        if may_ignore_problems_file(self.context, attempt):
            return self._attempt(replace(program, may_print_instead=True))
        if may_answer_in_file(self.context, attempt):
            written = files_used(probing.trace_probe(self.judge, program)).written
            output = choose_answer_file(attempt, written)
            if output:
                return self._attempt(replace(program, output=output))
        return attempt

    def _run_until_clear(self, program: Program) -> tuple[Outcome, ...]:
        """Run the probes until it is clear that the answers follow the input, or none is left."""
        runs = []
        for run in probing.run_probes(replace(self.judge, program=program)):
            runs.append(run)
            if input_source.has_enough_runs(self.context, runs):
                break
        return tuple(runs)

    def _with_missing_module(self, program: Program, module: str) -> Program | None:
        """Return the program with a Python module of its project on its path, if there is one."""
        if not module:
            return None
        repaired = with_module(program, module, self.project)
        if repaired is not None:
            self.modules.append(module)
            self.program = replace(self.program, path=repaired.path)  # Later attempts need it too.
        return repaired

    def _supply_missing_files(self, program: Program) -> tuple[Program, list[DataFile]]:
        """Give the program each file that it misses: our input, or else the user's stored file.

        Return the program with its input files, and the data files that it then looks for.
        """
        for _ in range(_MAX_TRACED_RUNS):
            use = files_used(probing.trace_probe(self.judge, program))
            self.outside += use.outside
            data_files = self._look_up(use.data, running_in=program.folder)

            not_copied = [path for path in use.looked_for if not self.project.has(path)]
            absent = [path for path in not_copied if path not in program.inputs]
            inputs = candidates.likely_inputs(self.context, data_files, absent)
            stored = [path for path in absent if path not in inputs]
            copied_any = self._add_to_copy(stored, use, program.folder)
            if not inputs and not copied_any:
                break
            # Add one input file at a time, since the others may only be where it looks next.
            program = replace(
                program, inputs=(*program.inputs, *inputs[:1]), revision=self.project.revision
            )

        self.data_files.update((file.path, file) for file in data_files)
        return program, data_files

    def _look_up(self, paths: Iterable[Path], *, running_in: Path) -> list[DataFile]:
        folders = self.context.folders
        return [
            probing.look_up_data_file(path, running_in=running_in, folders=folders)
            for path in paths
        ]

    def _add_to_copy(self, stored: list[Path], use: FileUse, running_in: Path) -> bool:
        """Copy stored files, and prepare for the program's writes. Say whether the copy changed."""
        fetched = [self.project.fetch(path) for path in stored]
        prepared = [self.project.make_room(path, running_in) for path in use.tried_to_write]
        return any(fetched) or any(prepared)
