"""Where a search's time goes. The clock is simulated, so nothing here depends on speed."""

import pytest
from helpers import run, solution_file

from graphmodels import check, get_problem
from graphmodels.checking.budget import Budget
from graphmodels.checking.check import check_with
from graphmodels.checking.settings import Settings

MAZE = get_problem(2665)


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.time", lambda: now[0])
    monkeypatch.setattr("time.thread_time", lambda: now[0])
    return now


def spend(clock, seconds, largest):
    """The kinds of batch that one core gets through, where a largest input takes so long."""
    budget, kinds = Budget(Settings(time=seconds)), []
    for batch in budget.batches():
        took = largest if batch.kind == "extreme" else 0.01
        clock[0] += took
        budget.finished(batch, seconds=took, slowest=took)
        kinds.append(batch.kind)
    return kinds


@pytest.mark.parametrize("largest", [0.01, 0.5, 1, 3])
def test_large_inputs_never_starve_small_ones(largest, clock):
    kinds = spend(clock, 10, largest)
    assert kinds[0] == "tiny"
    assert 0.01 * sum(kind not in ("extreme", "medium") for kind in kinds) >= 3
    assert kinds.count("extreme") >= min(7, 4 / largest)


@pytest.mark.parametrize("largest", [0.5, 1, 3, 20])
def test_the_time_is_kept_but_for_a_few_largest_inputs(largest, clock):
    assert "extreme" in spend(clock, 4, largest)
    assert clock[0] <= 4 + 3 * largest


def test_the_smallest_input_comes_first():
    report = check(MAZE, lambda text: MAZE.answer(text) if text != "1\n1\n" else 1, cases=1)
    assert (report.cases, report.counterexample.input) == (1, "1\n1\n")


def test_the_progress_names_the_largest_inputs_and_the_report_those_left_out(clock):
    def slow(text):
        clock[0] += 1 if text.startswith("50") else 0.01
        return MAZE.answer(text)

    said = []
    report = check_with(MAZE, slow, Settings(time=1), said.append)
    assert any(line.endswith("running largest input 1 of 7 (random)") for line in said)
    assert f"time for only {report.coverage['extreme']} of the 7 largest" in str(report)


def test_a_small_wrong_answer_is_preferred_to_a_time_out(clock, monkeypatch):
    cpu = [0]
    monkeypatch.setattr("time.thread_time", lambda: cpu[0])

    def exponential(text):
        size = int(text.split()[0])
        cpu[0] += 99 if size > 4 else 0
        clock[0] += 0.45 if size > 4 else 0.001  # a real run is stopped early
        return int(MAZE.answer(text)) + (size == 4 and text.count("0") > 9)

    report = check(MAZE, exponential, seed=1)
    assert (report.verdict, report.counterexample.cells) == ("WA", 16)
    assert "it also passed a limit (TLE)" in str(report)


def test_a_saved_counterexample_opens_as_a_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(
        "check", 2665, solution_file("boj-2665/exponential.py"), "-j", 1, "--time-limit", 1
    )
    assert result.stdout.startswith("WA: wrong answer after 1 case")
    [words] = [line.split() for line in result.stdout.splitlines() if "graphmodels export" in line]
    assert run(*words[1:]).exit_code == 0
    assert "boj-2665" in (tmp_path / words[-1]).read_text()
