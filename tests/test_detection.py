"""The guesses about a program's input and answers, made from invented records of its runs.

No process is started here, and none of the paths exists. test_projects.py runs real programs.
"""

from dataclasses import FrozenInstanceError, replace
from pathlib import Path

import pytest
from helpers import FIXTURES

from graphmodels import get_problem
from graphmodels.checking.detection import answer_location, candidates, input_source
from graphmodels.checking.detection.answer_file import choose_answer_file, may_answer_in_file
from graphmodels.checking.detection.file_use import files_used
from graphmodels.checking.detection.plan import Plan
from graphmodels.checking.detection.records import (
    Attempt,
    DataFile,
    InputOption,
    ProbeContext,
    ProbeLog,
    TracedProbe,
)
from graphmodels.checking.judge import Judge, Outcome
from graphmodels.checking.verdict import Verdict
from graphmodels.generating.trial import Trial
from graphmodels.problems.answer_finding import Slot
from graphmodels.running.missing_dependencies import CannotRun
from graphmodels.running.run import Limits, Program, Warmth
from graphmodels.running.scratch import COPY, path_in_copy
from graphmodels.running.trace import Trace, Use

ROOT = Path("/advent")
HOME = ROOT / "day16"
SCRATCH = Path("/scratch")
PROGRAM = Program(argv=("solve",), language="Python", folder=HOME)

REINDEER_MAZE = get_problem("aoc-2024-16")
#: A puzzle in two parts whose solvers read files, and a problem of a judge that gives stdin.
PUZZLE = ProbeContext(REINDEER_MAZE, root=ROOT, home=HOME, folders=(HOME, ROOT))
CONTEST = PUZZLE._replace(problem=get_problem(2665))
#: The right answers to both parts of the puzzle, on each of four probes.
ANSWERS = [(1004, 5), (2008, 9), (3012, 13), (4016, 17)]
ASSERTION = "AssertionError"


def outcome(verdict, got="", *, expected="1004\n5\n", stderr=""):
    return Outcome(
        trial=Trial(cases=(), text="", expected=expected),
        verdict=verdict,
        got=got,
        stderr=stderr,
        status=1 if verdict == Verdict.RE else 0,
        seconds=0.01,
        megabytes=10,
        warmth=Warmth.FORKED,
    )


def runs_printing(template):
    """Return a run on each probe, whose output is this template.

    `one` and `two` are the right answers, `wrong` is a wrong answer to part 2, and `count` is
    another number that changes from run to run.
    """
    runs = []
    for number, (one, two) in enumerate(ANSWERS):
        expected = f"{one}\n{two}\n"
        got = template.format(one=one, two=two, wrong=two + 1, count=700 + number)
        verdict = Verdict.OK if got.split() == expected.split() else Verdict.WA
        runs.append(outcome(verdict, got, expected=expected))
    return tuple(runs)


def crashes(stderr):
    """Return a run on each probe that crashes with this error output."""
    return (outcome(Verdict.RE, stderr=stderr),) * len(ANSWERS)


def attempt(runs, *input_names):
    """Return an attempt in which these files, beside the program, held the input."""
    inputs = tuple(HOME / name for name in input_names)
    return Attempt(replace(PROGRAM, inputs=inputs), runs)


def stored(name, size=5000):
    """Return a data file that the user has. By default it is too large for a sample."""
    return DataFile(HOME / name, exists=True, size=size, found_from=(HOME,))


def missing(name, found_from=()):
    return DataFile(HOME / name, exists=False, found_from=found_from)


def with_input_option(context, name, *, exists=True):
    """Return the context of a user who is in ROOT and gives --input NAME."""
    option = InputOption(as_typed=Path(name), from_current=ROOT / name, exists=exists)
    return context._replace(input_option=option)


#: The runs of a right program, of one that ignores its input, and of one that prints nothing.
RIGHT = runs_printing("{one}\n{two}")
CONSTANT = runs_printing("7036\n45")
SILENT = runs_printing("")


# Which files a run used


def in_copy(name):
    """Return the name that a file beside the program has in a worker's copy of the project."""
    return str(path_in_copy(SCRATCH / "worker" / COPY, HOME / name))


def traced(*uses, program=PROGRAM, **fields):
    return TracedProbe(program, Trace(uses, SCRATCH), **fields)


def test_files_in_the_copy_are_known_by_the_users_paths_and_data_by_its_name():
    use = files_used(traced((Use.READ, in_copy("util.py")), (Use.READ, in_copy("input.txt"))))
    assert use.looked_for == (HOME / "util.py", HOME / "input.txt")
    assert use.data == (HOME / "input.txt",)


def test_a_file_that_is_only_asked_about_counts_if_it_is_named_like_data():
    use = files_used(traced((Use.ASKED, in_copy("setup.cfg")), (Use.ASKED, in_copy("real.txt"))))
    assert use.looked_for == (HOME / "real.txt",)


def test_folders_bytecode_and_the_runs_own_files_are_not_looked_for():
    probe = traced(
        (Use.READ, in_copy("input")),
        (Use.READ, in_copy("util.pyc")),
        (Use.WRITTEN, in_copy("cache.txt")),
        (Use.READ, in_copy("cache.txt")),
        folders=frozenset([in_copy("input")]),
        changed=(in_copy("cache.txt"),),
    )
    use = files_used(probe)
    assert use.looked_for == ()
    assert use.tried_to_write == (HOME / "cache.txt",)
    assert use.written == (HOME / "cache.txt",)


def test_data_outside_the_copy_is_noted_unless_it_belongs_to_the_system():
    use = files_used(traced((Use.READ, "/usr/share/words.txt"), (Use.READ, "/inputs/16.txt")))
    assert use.outside == (Path("/inputs/16.txt"),)


def test_without_a_trace_the_error_and_the_names_in_the_code_tell():
    program = replace(PROGRAM, data_files=("../sample.txt",))
    use = files_used(traced(program=program, stderr="No such file or directory: 'reindeer.maze'"))
    assert use.data == (HOME / "reindeer.maze", ROOT / "sample.txt")


# What is tried


def test_each_folder_of_the_project_is_tried_once_and_none_outside_it():
    folders = candidates.working_folders(
        start=HOME, current=Path("/elsewhere"), up_to_root=[HOME, ROOT], root=ROOT
    )
    assert folders == (HOME, ROOT)


def test_only_a_puzzles_solver_is_offered_the_name_of_its_input():
    assert candidates.argument_lists(PUZZLE) == [(), ("input.txt",)]
    assert candidates.argument_lists(CONTEST) == [()]


@pytest.mark.parametrize(
    ("exists", "inputs"),
    [(True, (ROOT / "maze",)), (False, (ROOT / "maze", HOME / "maze"))],
)
def test_an_input_option_that_names_no_file_may_be_the_programs_own_path(exists, inputs):
    context = with_input_option(PUZZLE, "maze", exists=exists)
    assert candidates.first_try(context, PROGRAM, HOME, arguments=()).inputs == inputs


@pytest.mark.parametrize(
    ("context", "file", "is_input"),
    [
        pytest.param(PUZZLE, missing("16.txt"), True, id="missing"),
        pytest.param(PUZZLE, stored("16.txt", size=2001), True, id="too large for a sample"),
        pytest.param(PUZZLE, stored("16.txt", size=2000), False, id="small enough for a sample"),
        pytest.param(CONTEST, stored("16.txt", size=2000), True, id="small, in a contest"),
        pytest.param(PUZZLE, missing("example.txt"), False, id="named like a sample"),
        pytest.param(with_input_option(PUZZLE, "maze"), missing("16.txt"), False, id="overruled"),
    ],
)
def test_an_absent_data_file_gets_the_input_unless_it_may_be_a_sample(context, file, is_input):
    inputs = candidates.likely_inputs(context, [file], absent=[file.path])
    assert (file.path in inputs) == is_input


def test_a_folder_is_given_up_if_a_later_one_has_the_missing_file():
    assert candidates.is_wrong_folder(PUZZLE, HOME, [missing("16.txt", found_from=(ROOT,))])
    assert not candidates.is_wrong_folder(PUZZLE, ROOT, [missing("16.txt", found_from=(HOME,))])
    assert not candidates.is_wrong_folder(PUZZLE, HOME, [missing("16.txt")])


def test_each_data_file_is_tried_alone_and_samples_come_last():
    tries = candidates.further_tries(PUZZLE, PROGRAM, [stored("example.txt"), stored("16.txt")])
    assert [each.inputs for each in tries] == [(), (HOME / "16.txt",), (HOME / "example.txt",)]


# Which attempt gave the program its input


def test_a_program_that_reads_stdin_needs_no_file_and_no_note():
    assert input_source.plan_input(PUZZLE, ProbeLog((attempt(RIGHT),))) == Plan(PROGRAM)


@pytest.mark.parametrize(
    ("context", "warning"), [(PUZZLE, ""), (CONTEST, "; most judges give only stdin")]
)
def test_the_file_that_the_answers_follow_is_the_input(context, warning):
    log = ProbeLog((attempt(CONSTANT), attempt(CONSTANT, "a.txt"), attempt(RIGHT, "b.txt")))
    plan = input_source.plan_input(context, log)
    assert plan.program.inputs == (HOME / "b.txt",)
    assert plan.notes == (f"it reads day16/b.txt, so the input was put there in our copy{warning}",)


def test_a_guess_gets_a_note_and_an_option_does_not():
    context = with_input_option(CONTEST, "maze")._replace(output_option=Path("answer"))
    program = replace(PROGRAM, inputs=(ROOT / "maze",), output=HOME / "answer")
    log = ProbeLog((Attempt(program, RIGHT),), modules=("util",))
    plan = input_source.plan_input(context, log)
    assert plan.notes == ("its folder for the module util was put on the path",)


def test_a_puzzles_solver_whose_output_changes_must_also_be_right_once():
    changing = runs_printing("{count}")
    assert input_source.is_conclusive(CONTEST, attempt(changing))
    assert not input_source.is_conclusive(PUZZLE, attempt(changing))
    assert input_source.is_conclusive(PUZZLE, attempt(runs_printing("{one}\n{wrong}")))


def test_two_different_answers_are_enough_runs():
    assert not input_source.has_enough_runs(PUZZLE, RIGHT[:1])
    assert input_source.has_enough_runs(PUZZLE, RIGHT[:2])


def test_a_fraction_that_changes_is_a_timing_and_not_an_answer():
    assert not input_source.follows_input(PUZZLE, attempt(runs_printing("7036\n45\n0.{count}")))


def test_answering_twice_shows_that_the_input_replaced_a_sample():
    twice = runs_printing("{one}\n{two}\n{one}\n{two}")
    assert not input_source.follows_input(PUZZLE, attempt(twice, "example.txt"))
    assert not input_source.follows_input(PUZZLE, attempt(twice, "a.txt", "b.txt"))
    assert input_source.follows_input(PUZZLE, attempt(twice, "b.txt"))


def test_of_attempts_that_are_never_right_one_with_a_file_is_preferred():
    changing = runs_printing("{count}")
    with_file = attempt(changing, "16.txt")
    assert input_source.best_attempt(PUZZLE, [attempt(changing), with_file]) is with_file


def test_of_attempts_that_all_fail_the_one_that_got_furthest_is_judged():
    misses_file = attempt(crashes("No such file or directory: '16.txt'"))
    crashes_later = attempt(crashes("IndexError"), "16.txt")
    plan = input_source.plan_input(PUZZLE, ProbeLog((misses_file, crashes_later)))
    assert plan.program == crashes_later.program


def test_a_constant_answer_is_judged_if_the_program_surely_had_the_input():
    assert input_source.plan_input(CONTEST, ProbeLog((attempt(CONSTANT),))) == Plan(PROGRAM)
    log = ProbeLog((attempt(CONSTANT, "16.txt"),), data_files=(missing("16.txt"),))
    assert input_source.plan_input(PUZZLE, log).program.inputs == (HOME / "16.txt",)


@pytest.mark.parametrize(
    ("runs", "seen", "message"),
    [
        pytest.param(
            crashes("No such file or directory: 'maze'"),
            {},
            "it opens maze, which is not there. Restore that file, or .* --input",
            id="a missing file",
        ),
        pytest.param(
            crashes(ASSERTION),
            {"data_files": (missing("sample.txt"),)},
            "the sample day16/sample.txt, which is not there",
            id="a missing sample",
        ),
        pytest.param(
            crashes(ASSERTION),
            {"data_files": (stored("sample.txt"),)},
            "stops at an assertion, whatever the input",
            id="an assertion",
        ),
        pytest.param(CONSTANT, {}, "It opens no data file.* --input", id="the input in its code"),
        pytest.param(
            crashes("IndexError"),
            {"data_files": (stored("a.txt"), stored("b.txt"))},
            "It looks for day16/a.txt, day16/b.txt.* --input",
            id="two files",
        ),
        pytest.param(
            SILENT,
            {"outside": (Path("/inputs/16.txt"),)},
            "It looks for /inputs/16.txt. An absolute path",
            id="a file outside the project",
        ),
    ],
)
def test_a_puzzles_solver_that_may_not_have_had_the_input_is_refused(runs, seen, message):
    log = ProbeLog((attempt(runs),), **seen)
    with pytest.raises(CannotRun, match=message):
        input_source.plan_input(PUZZLE, log)


def test_a_refusal_does_not_advise_an_option_that_was_given():
    context = with_input_option(PUZZLE, "maze")
    with pytest.raises(CannotRun, match="The input was in maze, as --input says"):
        input_source.plan_input(context, ProbeLog((attempt(CONSTANT, "maze"),)))


# Which file holds the answer


@pytest.mark.parametrize(
    ("context", "tried", "may_have_one"),
    [
        pytest.param(CONTEST, attempt(SILENT), False, id="it reads stdin"),
        pytest.param(CONTEST, attempt(SILENT, "input.txt"), True, id="it is silent"),
        pytest.param(CONTEST, attempt(CONSTANT, "input.txt"), False, id="it prints"),
        pytest.param(CONTEST, attempt(CONSTANT, "maze.in"), True, id="it reads NAME.in"),
        pytest.param(PUZZLE, attempt(CONSTANT, "maze.in"), False, id="a puzzle's solver prints"),
        pytest.param(CONTEST, attempt(crashes(""), "maze.in"), False, id="it crashes"),
    ],
)
def test_an_answer_file_is_looked_for_only_where_one_is_likely(context, tried, may_have_one):
    assert may_answer_in_file(context, tried) == may_have_one


def test_name_out_is_the_answer_to_name_in_whatever_is_printed():
    tried = attempt(CONSTANT, "maze.in")
    assert choose_answer_file(tried, [HOME / "a.out", HOME / "maze.out"]) == HOME / "maze.out"
    assert choose_answer_file(tried, [HOME / "a.out"]) is None


def test_a_silent_program_answers_in_the_only_file_that_is_named_like_an_output():
    tried = attempt(SILENT, "input.txt")
    assert choose_answer_file(tried, [HOME / "a.log", HOME / "output.txt"]) == HOME / "output.txt"
    assert choose_answer_file(tried, []) is None
    with pytest.raises(CannotRun, match=r"writes a\.out and b\.out.* --output-file"):
        choose_answer_file(tried, [HOME / "a.out", HOME / "b.out"])


# Which numbers are the answers


def plan_for(template, *, part=None, files=None):
    plan = Plan(PROGRAM, part=part)
    return answer_location.plan_answers(REINDEER_MAZE, plan, runs_printing(template), files or {})


def last_after(words):
    """Return the slot of the last number that follows these words on a line."""
    return Slot(words, -1)


@pytest.mark.parametrize("template", ["{one}\n{two}", "{one}\n{wrong}", "0\n{two}"])
def test_an_output_with_one_number_for_each_part_is_read_as_it_is(template):
    assert plan_for(template) == Plan(PROGRAM)


def test_each_part_stands_where_its_right_answer_does():
    plan = plan_for("tiles {two}\nseen {count}\nscore {one}")
    assert plan.slots == (last_after("score"), last_after("tiles"))
    assert plan.part is None
    assert plan.notes == (
        "it prints other numbers too, such as a sample's answers; those are ignored",
    )


def test_a_label_is_trusted_before_another_number_that_is_right():
    plan = plan_for("Part 1: {one}\nseen {two}\nPart 2: {wrong}")
    assert last_after("seen") not in plan.slots
    assert len(plan.slots) == 2


@pytest.mark.parametrize("constant", ["example 99", "year 2024"])
def test_a_part_that_is_never_right_is_the_one_number_that_is_left(constant):
    plan = plan_for(constant + "\nscore {one}\ntiles {wrong}")
    assert plan.slots == (last_after("score"), last_after("tiles"))


@pytest.mark.parametrize(("name", "form"), [("a.txt", "{}"), ("a.py", 'MAZE = """\\\n{}"""')])
def test_the_answer_to_a_sample_in_the_project_is_not_taken_for_a_wrong_part(name, form):
    sample = (FIXTURES / "projects/python-repository/2024/a.txt").read_text()
    sample_score = REINDEER_MAZE.answer(sample).split()[0]
    template = f"first {sample_score}\nscore {{one}}"
    assert plan_for(template).part is None

    plan = plan_for(template, files={HOME / name: form.format(sample)})
    assert plan.part == 1
    assert plan.slots == (last_after("score"),)


def test_one_right_part_among_other_numbers_is_refused_and_an_option_settles_it():
    template = "seen {count}\nscore {one}\ntiles {wrong}"
    with pytest.raises(CannotRun, match="--part 1"):
        plan_for(template)
    assert plan_for(template, part=1).slots == (last_after("score"),)


@pytest.mark.parametrize(("hits", "slots"), [(1, ()), (2, (last_after("score"),))])
def test_among_many_numbers_a_single_hit_is_taken_for_luck(hits, slots):
    right = runs_printing("seen {count}\nqueued 1{count}\nscore {one}")
    wrong = runs_printing("seen {count}\nqueued 1{count}\nscore {wrong}")
    runs = right[:hits] + wrong[hits:]
    plan = answer_location.plan_answers(REINDEER_MAZE, Plan(PROGRAM, part=1), runs, files={})
    assert plan.slots == slots


def test_two_runs_are_too_few_to_locate_answers():
    runs = runs_printing("seen {count}\n{one}\n{two}")
    assert answer_location.may_print_other_numbers(REINDEER_MAZE, runs[:3])
    assert not answer_location.may_print_other_numbers(REINDEER_MAZE, runs[:2])


@pytest.mark.parametrize(
    ("template", "part"), [("{one}", 1), ("{two}", 2), ("Part 2: {one}", 2), ("{count}", 1)]
)
def test_a_single_answer_is_for_the_part_it_is_labelled_as_or_gets_right(template, part):
    plan = plan_for(template)
    assert plan.part == part
    assert plan.notes == (f"it prints one answer, judged as part {part}; --part overrides this",)


def test_the_part_option_overrules_the_guess():
    assert plan_for("{two}", part=1) == Plan(PROGRAM, part=1)


def test_the_largest_input_is_tried_only_if_no_probe_was_answered_or_timed_out():
    assert answer_location.may_assume_real_size(REINDEER_MAZE, crashes("IndexError"))
    assert not answer_location.may_assume_real_size(REINDEER_MAZE, runs_printing("{two}"))
    assert not answer_location.may_assume_real_size(REINDEER_MAZE, [outcome(Verdict.TLE)])
    assert not answer_location.may_assume_real_size(CONTEST.problem, crashes("IndexError"))


def test_a_program_that_answers_only_the_largest_input_is_refused():
    answer_location.refuse_if_real_size_is_assumed(REINDEER_MAZE, outcome(Verdict.RE))
    with pytest.raises(CannotRun, match="assume the real size"):
        answer_location.refuse_if_real_size_is_assumed(REINDEER_MAZE, RIGHT[0])


# The plan


def test_a_plan_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        Plan(PROGRAM).part = 2


def test_a_judge_that_follows_a_plan_compares_only_the_answers():
    limits = Limits(seconds=1, megabytes=64)
    judge = Judge(REINDEER_MAZE, PROGRAM, limits, folder=SCRATCH, ticket=SCRATCH)
    judge = plan_for("tiles {two}\nseen {count}\nscore {one}").applied_to(judge)
    expected, got = judge.compared("10\n3\n", "tiles 4\nseen 99\nscore 10")
    assert expected == ["10", "3"]
    assert got == ["10", "4"]
