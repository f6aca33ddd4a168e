"""Measure the time and memory of functions and of whole processes."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

PROCESS_TIMER = Path(__file__).with_name("process_timer.py")
BYTES_PER_KIB = 1024
BYTES_PER_MEGABYTE = 1e6


class ProcessRun(NamedTuple):
    """One run of a command, from the start of its process to the end."""

    seconds: float
    megabytes: float
    #: The numbers that the command printed.
    printed: list[float]


def time_process(command, stdin=os.devnull):
    """Run a command that prints only numbers. `stdin` is the path of its input."""
    with Path(stdin).open() as file:
        output = subprocess.check_output(
            [sys.executable, "-S", PROCESS_TIMER, *command], stdin=file
        )
    *printed, seconds, kibibytes = map(float, output.split())
    return ProcessRun(seconds, as_megabytes(kibibytes), printed)


def time_in_turns(contenders, *, rounds):
    """Return the CPU seconds of some functions, with a row for each and a column for each round.

    The machine's speed drifts. The functions take turns, so that the drift affects them alike.
    """
    seconds = np.empty((len(contenders), rounds))
    for round_number in range(rounds):
        for index, contender in enumerate(contenders):
            began = time.process_time()
            contender()
            seconds[index, round_number] = time.process_time() - began
    return seconds


def peak_megabytes():
    """Return the most memory that this process has held so far."""
    status = Path("/proc/self/status").read_text()
    _, _, after_label = status.partition("VmHWM:")
    kibibytes = int(after_label.split()[0])
    return as_megabytes(kibibytes)


def as_megabytes(kibibytes):
    return kibibytes * BYTES_PER_KIB / BYTES_PER_MEGABYTE
