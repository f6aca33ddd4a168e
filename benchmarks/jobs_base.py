"""What all the jobs of jobs.py share."""

from typing import NamedTuple

import graphmodels as gm

OURS = "ours"
PLAIN = "plain"
#: The other libraries, by the names that import them.
PEERS = ("cspy", "igraph", "rustworkx")


class MissingDataError(Exception):
    """A job needs a file that is not there."""


class NoRouteError(Exception):
    """A search found no route, though the job was made to have one."""


class Outcome(NamedTuple):
    """What a contender found."""

    #: A number, or nested lists of numbers. All contenders must agree on it.
    answer: object
    #: How many states graphmodels built, in all of the job's graphs together.
    states: int | None = None


class Job:
    """One question, and each contender's way to answer it.

    The constructor makes the input from a fixed seed. Its arguments are the sizes.

    A contender is a method that returns an Outcome: `ours`, `plain`, or one named after a peer.
    Only that method is timed. What it has ready beforehand is made by `prepare_ours`,
    `prepare_plain` and so on, where the job has such a method.
    """

    #: The job's name on the command line.
    name: str
    #: Its description in the table.
    title: str
    #: The most that our time ÷ plain Python's should be.
    target: float | None = None
    #: The most memory that our whole process should take.
    target_megabytes: int | None = None

    def ready(self, contender):
        """Prepare a contender, and return the function to time."""
        prepare = getattr(self, f"prepare_{contender}", None)
        if prepare is not None:
            prepare()
        return getattr(self, contender)


def best_cost(graph):
    return Outcome(gm.solve(graph).cost, graph.n_states)


def combined(outcomes):
    """Return one outcome for several of ours, each of which had a graph of its own."""
    answers = [outcome.answer for outcome in outcomes]
    return Outcome(answers, sum(outcome.states for outcome in outcomes))
