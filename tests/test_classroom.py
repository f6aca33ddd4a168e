"""Many solutions at once: locally, and on a real Dask cluster."""

import csv
import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from distributed import Client, LocalCluster
from helpers import COMMAND, ROOT, run, solution_file
from test_running import spawner, survivors

from graphmodels import check_many
from graphmodels.checking.verdict import Verdict

pytestmark = pytest.mark.slow

#: The solutions in the fixture `folder`, and the verdict of each.
VERDICTS = {
    "=cmd.py": Verdict.RE,
    "always_breaks.py": Verdict.WA,
    "bad/binary.py": Verdict.CE,
    "hops_over_wall.py": Verdict.WA,
    "right.py": Verdict.OK,
    "vanished.py": Verdict.ERROR,
}
#: The same options, for `check_many` and for the command.
OPTIONS = {"seed": 3, "cases": 150, "max_cells": 400}
OPTION_WORDS = ["--seed", "3", "--cases", "150", "--max-cells", "400"]
#: With this limit, a solution that sleeps is still running when the test interrupts it.
LONG_LIMIT = ["--time-limit", "60"]

#: The exit statuses of the command.
NOT_JUDGED = 2
INTERRUPTED = 130


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Return a folder of a class's solutions, inside the current folder."""
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "class"
    folder.mkdir()
    for name in ("always_breaks.py", "hops_over_wall.py", "right.py"):
        shutil.copy(solution_file(f"boj-2206/{name}"), folder)
    (folder / "=cmd.py").write_text("raise ValueError")
    (folder / "bad").mkdir()
    (folder / "bad" / "binary.py").write_bytes(b"\0\1\x81\xff\0")
    (folder / "vanished.py").symlink_to("nowhere")
    return folder


def local_cluster(**options):
    return LocalCluster(host="127.0.0.1", dashboard_address=None, **options)


def wait_until(condition, *, while_running):
    """Wait for a condition, and fail if the process ends first."""
    while not condition():
        assert while_running.poll() is None
        time.sleep(0.05)


def test_a_table_and_a_csv_with_a_counterexample_for_each_failure(folder, tmp_path):
    result = run("check", 2206, folder, *OPTION_WORDS, "-o", "results.csv")
    assert result.exit_code == 1
    assert "1 of 6 passed" in result.stdout

    with (tmp_path / "results.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    # The quote keeps a spreadsheet from running the name as a formula.
    assert rows[0]["solution"] == "'=cmd.py"
    assert {row["solution"].lstrip("'"): row["verdict"] for row in rows} == VERDICTS
    for row in rows:
        if row["verdict"] in (Verdict.WA, Verdict.RE):
            saved_input = (tmp_path / row["saved"]).read_text()
            assert saved_input.strip() == row["input"]


def verdicts_in(results_file):
    """Return the verdict of each solution that a JSON file of results holds so far."""
    if not results_file.exists():
        return {}
    rows = json.loads(results_file.read_text())["results"]
    return {row["solution"]: row["verdict"] for row in rows}


def test_an_interrupted_run_keeps_what_it_finished(folder, tmp_path):
    (folder / "zzz.py").write_text("import time; time.sleep(99)")  # It is the last to be judged.
    results_file = tmp_path / "r.json"
    words = ["check", "2206", folder, *OPTION_WORDS, *LONG_LIMIT, "-o", results_file.name]
    process = subprocess.Popen([*COMMAND, *words], stdout=subprocess.PIPE, text=True)
    wait_until(lambda: len(verdicts_in(results_file)) >= len(VERDICTS), while_running=process)

    process.send_signal(signal.SIGINT)
    stdout, _ = process.communicate(timeout=30)
    assert "6 judged" in stdout
    assert verdicts_in(results_file) == VERDICTS


def summary(reports):
    """Return what must be the same for each solution, wherever it is judged."""
    facts = {}
    for path, report in reports:
        failing_input = report.counterexample.input if report.counterexample else None
        facts[path.name] = (report.verdict, report.cases, failing_input)
    return facts


def wait_for_a_busy_worker(client):
    """Return the address of a worker, as soon as one has a task."""
    while True:
        for worker, tasks in client.processing().items():
            if tasks:
                return worker
        time.sleep(0.01)


def test_dask_gives_the_same_verdicts_although_a_worker_is_killed(folder):
    paths = sorted(folder.glob("*.py"))
    judged_locally = summary(check_many(2206, paths, **OPTIONS))

    with local_cluster(n_workers=2, threads_per_worker=1) as cluster, Client(cluster) as client:
        pid_of = client.run(os.getpid)
        killed = []

        def paths_and_then_a_kill():
            yield from paths
            # Every solution has been handed out by now, and the workers must not need the files.
            shutil.rmtree(folder)
            worker = wait_for_a_busy_worker(client)
            os.kill(pid_of[worker], signal.SIGKILL)
            killed.append(worker)

        executor = client.get_executor(pure=False)
        reports = check_many(2206, paths_and_then_a_kill(), executor=executor, **OPTIONS)
        assert summary(reports) == judged_locally
        assert killed

        # The command works on the same cluster, with a problem that its workers have never seen.
        folder.mkdir()
        (folder / "zero.py").write_text("print(0)")
        problem_file = ROOT / "docs" / "ice.py"
        on_the_cluster = ["--scheduler", cluster.scheduler_address]
        result = run("check", problem_file, folder, *OPTION_WORDS, "--json", *on_the_cluster)
        [row] = json.loads(result.stdout)["results"]
        assert row["verdict"] == Verdict.WA


def press_ctrl_c(process, cluster):
    process.send_signal(signal.SIGINT)


def close_the_scheduler(process, cluster):
    cluster.sync(cluster.scheduler.close)


@pytest.mark.parametrize(
    ("break_off", "status"), [(press_ctrl_c, INTERRUPTED), (close_the_scheduler, NOT_JUDGED)]
)
def test_a_dask_run_that_breaks_off_blames_nobody_and_stops_its_workers(
    break_off, status, tmp_path, tmp_path_factory
):
    # The solution may not write in the current folder, so its list of pids is kept outside.
    pids = tmp_path_factory.mktemp("outside") / "pids"
    pids.touch()
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "hang.py").write_text(spawner(pids, "time.sleep(99)"))

    with local_cluster(n_workers=0) as cluster:
        words = ["check", "2206", "class", *LONG_LIMIT, "--scheduler", cluster.scheduler_address]
        process = subprocess.Popen(
            [*COMMAND, *words],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert "add --sandbox" in process.stderr.readline()
        assert "no workers: waiting" in process.stderr.readline()
        cluster.scale(1)
        # Each run of the solution adds two lines, so this waits until the second run has begun.
        wait_until(lambda: len(pids.read_text().splitlines()) >= 4, while_running=process)

        break_off(process, cluster)
        stdout, stderr = process.communicate(timeout=60)
        assert process.returncode == status
        assert stdout == ""
        assert "Traceback" not in stderr
        assert survivors(pids) == []
