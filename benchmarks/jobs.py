"""Whole jobs from puzzles, robotics and routing, beside plain Python and other libraries.

    python benchmarks/jobs.py [--rounds N] [--time-limit SECONDS] [NAME ...]

With names, only those jobs are run. Each contender of each job has a process of its own, so the
peak memory is its own. The contenders take turns, and their answers must agree. Times are CPU
seconds, and a ratio is the median of the rounds' ratios. It needs Linux.

The exit status is 1 if a job failed. A missed target is not a failure.
"""

import argparse
import gc
import importlib.util
import math
import multiprocessing
import signal
import sys
import time
from contextlib import ExitStack, closing
from statistics import geometric_mean, median
from typing import NamedTuple

import jobs_on_grids
import jobs_on_puzzles
import jobs_on_roads
import numpy as np
from jobs_base import OURS, PEERS, PLAIN, MissingDataError, Outcome
from markdown_table import print_header, print_row, print_title
from timing import peak_megabytes

import graphmodels as gm

JOBS = {job.name: job for job in [*jobs_on_grids.JOBS, *jobs_on_puzzles.JOBS, *jobs_on_roads.JOBS]}
INSTALLED_PEERS = [peer for peer in PEERS if importlib.util.find_spec(peer)]

ROUNDS = 3
TIME_LIMIT_SECONDS = 10
TARGET_MEAN = 0.5
#: Sums of floats may differ by this share, since the contenders add them in different orders.
TOLERANCE = 1e-9

COLUMNS = (
    "job",
    "plain Python, s",
    "ours, s",
    "ours ÷ plain",
    "target",
    "our states",
    "our peak MB",
    "others ÷ plain",
)


class JobFailedError(Exception):
    """A contender raised an error, or gave a different answer."""


class Run(NamedTuple):
    """One run of one contender."""

    seconds: float
    #: The peak of its whole process so far.
    megabytes: float
    outcome: Outcome


# In a contender's process


def serve(job_name, contender, time_limit, connection):
    """Prepare a contender, and then run it once for each request."""
    try:
        job = JOBS[job_name]()
    except MissingDataError as error:
        connection.send(error)
        return
    if contender == OURS:
        gm.solve(gm.models.entry_costs([[1, 2]]))  # This does the imports, which are not timed.
    if contender in PEERS:
        importlib.import_module(contender)
    search = job.ready(contender)
    # Otherwise the garbage collector would walk through the input during the timing.
    gc.freeze()
    connection.send("ready")
    while connection.recv():
        connection.send(timed_run(search, time_limit))


def timed_run(search, time_limit):
    gc.collect()
    # The timer's signal ends the process, even in the middle of a library's compiled code.
    signal.setitimer(signal.ITIMER_PROF, time_limit)
    began = time.process_time()
    outcome = search()
    seconds = time.process_time() - began
    signal.setitimer(signal.ITIMER_PROF, 0)
    return Run(seconds, peak_megabytes(), outcome)


# In the main process


class Contender:
    """A contender's process, and its runs so far."""

    def __init__(self, job, name, time_limit):
        self.name = name
        self.time_limit = time_limit
        self.runs = []
        self.timed_out = False
        # A forked process would begin with this one's memory.
        context = multiprocessing.get_context("spawn")
        self.connection, its_end = context.Pipe()
        self.process = context.Process(target=serve, args=(job.name, name, time_limit, its_end))
        self.process.start()
        its_end.close()
        # No other contender may be timed while this one still prepares.
        self.receive()

    def take_turn(self):
        if self.timed_out:
            return
        self.connection.send("run")
        run = self.receive()
        if not self.timed_out:
            self.runs.append(run)

    def receive(self):
        try:
            reply = self.connection.recv()
        except EOFError:
            self.process.join()
            self.timed_out = self.process.exitcode == -signal.SIGPROF
            if self.timed_out:
                return None
            status = self.process.exitcode
            raise JobFailedError(f"{self.name} ended with exit status {status}") from None
        if isinstance(reply, MissingDataError):
            raise reply
        return reply

    def close(self):
        self.process.kill()
        self.process.join()


def measure(job, rounds, time_limit):
    """Let the contenders of a job take turns, and return them by name."""
    peers = [peer for peer in INSTALLED_PEERS if hasattr(job, peer)]
    contenders = {}
    with ExitStack() as stack:
        for name in [PLAIN, OURS, *peers]:
            contenders[name] = stack.enter_context(closing(Contender(job, name, time_limit)))
        for _ in range(rounds):
            for contender in contenders.values():
                contender.take_turn()
    check_answers(contenders)
    return contenders


def check_answers(contenders):
    plain = contenders[PLAIN]
    if plain.timed_out:
        raise JobFailedError(f"plain Python took over {plain.time_limit:g} s")
    expected = plain.runs[0].outcome.answer
    for contender in contenders.values():
        for run in contender.runs:
            answer = run.outcome.answer
            if not agree(answer, expected):
                print(f"plain: {expected}\n{contender.name}: {answer}", file=sys.stderr)
                raise JobFailedError(f"the answers of {contender.name} and plain Python differ")


def agree(answer, expected):
    # None, for no route, becomes NaN, which agrees with nothing.
    answer = np.array(answer, dtype=float)
    expected = np.array(expected, dtype=float)
    return answer.shape == expected.shape and np.allclose(answer, expected, rtol=TOLERANCE, atol=0)


def median_seconds(contender):
    return median(run.seconds for run in contender.runs)


def ratio(contender, plain):
    """Return a contender's time ÷ plain Python's. After a timeout, it is a lower bound."""
    if contender.timed_out:
        return contender.time_limit / median_seconds(plain)
    rounds = zip(contender.runs, plain.runs, strict=True)
    return median(run.seconds / plain_run.seconds for run, plain_run in rounds)


# The table


def label(job):
    return f"`{job.name}`: {job.title}"


def timeout_text(contender):
    return f"over {contender.time_limit:g} s"


def target_text(job):
    if job.target is None:
        return ""
    if job.target_megabytes is None:
        return f"{job.target:g}"
    return f"{job.target:g}, in {job.target_megabytes} MB"


def peers_text(contenders):
    texts = []
    for name, contender in contenders.items():
        if name not in PEERS:
            continue
        if contender.timed_out:
            texts.append(f"{name} {timeout_text(contender)}")
        else:
            texts.append(f"{name} {ratio(contender, contenders[PLAIN]):.2f}")
    return ", ".join(texts)


def print_job(job, contenders):
    ours = contenders[OURS]
    plain = contenders[PLAIN]
    if ours.timed_out:
        times = [timeout_text(ours), f"over {ratio(ours, plain):.2f}"]
        sizes = ["", ""]
    else:
        last_run = ours.runs[-1]
        times = [f"{median_seconds(ours):.2f}", f"{ratio(ours, plain):.2f}"]
        sizes = [f"{last_run.outcome.states:,}", f"{last_run.megabytes:.0f}"]
    plain_seconds = f"{median_seconds(plain):.2f}"
    print_row(label(job), plain_seconds, *times, target_text(job), *sizes, peers_text(contenders))


def print_remark(job, remark):
    cells = [label(job), remark]
    print_row(*cells, *[""] * (len(COLUMNS) - len(cells)))


def print_mean(measured, n_chosen):
    """`measured` has the contenders of each job that neither failed nor was skipped."""
    ratios = [ratio(contenders[OURS], contenders[PLAIN]) for contenders in measured]
    mean = f"{geometric_mean(ratios):.2f}"
    if any(contenders[OURS].timed_out for contenders in measured):
        mean = f"over {mean}"
    print(f"\nThe geometric mean of ours ÷ plain, on {len(ratios)} of {n_chosen} jobs, is {mean}.")
    print(f"The target for all jobs is {TARGET_MEAN}.")


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(JOBS))
    parser.add_argument("--rounds", type=int, default=ROUNDS, metavar="N")
    parser.add_argument(
        "--time-limit",
        type=float,
        default=TIME_LIMIT_SECONDS,
        metavar="SECONDS",
        help="for one run of one contender",
    )
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in JOBS:
            parser.error(f"there is no job {name!r}; the jobs are {', '.join(JOBS)}")
    if arguments.rounds < 1 or not 0 < arguments.time_limit < math.inf:
        parser.error("--rounds and --time-limit must be positive numbers")
    return arguments


def main():
    arguments = parse_arguments()
    chosen = [JOBS[name] for name in arguments.names or JOBS]
    for peer in PEERS:
        if peer not in INSTALLED_PEERS:
            print(f"{peer} is not installed, so it is left out.", file=sys.stderr)

    print_title("Whole jobs")
    print_header(*COLUMNS)
    measured = []
    exit_status = 0
    for job in chosen:
        try:
            contenders = measure(job, arguments.rounds, arguments.time_limit)
        except MissingDataError as error:
            print_remark(job, f"skipped: {error}")
        except JobFailedError as error:
            print_remark(job, f"**failed**: {error}")
            exit_status = 1
        else:
            print_job(job, contenders)
            measured.append(contenders)
    if measured:
        print_mean(measured, len(chosen))
    return exit_status


if __name__ == "__main__":
    sys.exit(main())
