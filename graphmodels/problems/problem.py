"""A problem: a layout, a model, and how a solution is printed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, lru_cache
from itertools import count
from typing import NamedTuple

from graphmodels.errors import InputError, ModelError, declared_at, users_code
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.audit import PROBES
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.model import Model, compiled
from graphmodels.portable import Portable
from graphmodels.problems.layout import Case, Layout
from graphmodels.problems.marks import Mark, entered_marks
from graphmodels.problems.pasted import Paste
from graphmodels.problems.read_json import read_json
from graphmodels.problems.read_lines import read_lines
from graphmodels.solving.solution import Solution, solve

Builder = Callable[[Case], Model]
Printer = Callable[[Case, Solution], object]


class Reading(NamedTuple):
    """An input's cases, what was skipped or inferred, and where it passes the judge's limits."""

    cases: tuple[Case, ...]
    notes: tuple[str, ...]
    excesses: tuple[InputError, ...]


@dataclass(frozen=True, eq=False)
class Result:
    """One line of the judge's output, with the case and the solution behind it."""

    problem: Problem = field(repr=False)
    case: Case
    part: int
    solution: Solution
    line: str

    @property
    def on_grid(self) -> bool:
        """Whether the model's cells are those of the input's grid, so that a route can be drawn."""
        return bool(self.case.codes.shape == self.solution.graph.space.layered_shape[1:])

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        """What the route did."""
        if not (self.solution.found and self.on_grid):
            return ()
        with users_code():
            marks = tuple(Mark(*mark) for mark in self.problem.marks(self.case, self.solution))
        for mark in marks:
            if not (0 <= mark.row < self.case.rows and 0 <= mark.col < self.case.cols):
                raise ModelError(f"{mark} is off the grid: marks count from 0", self.problem.place)
        return marks

    def _repr_html_(self) -> str:
        return self.solution._repr_html_()


def _cost(case: Case, solution: Solution) -> object:
    return solution.cost


@dataclass(frozen=True, eq=False, repr=False)
class Problem(Portable):
    """A judge's problem.

    Parameters
    ----------
    id, title, statement, source
        How it is listed and described.
    layout
        The form, limits and guarantees of its input.
    model
        A function from a Case to its Model.
    output
        A function from a Case and a Solution that has a route, to what is printed; by default the
        cost. For a puzzle in several parts, `model`, `output` or both are lists, one entry a part.
    no_route
        What is printed where there is no route.
    solvable
        Whether the judge's inputs always have a route.
    line
        The form of a line of output. ``{case}`` counts the input's cases from 1.
    marks
        A function from a Case and a Solution to the Marks that say what the route did.
    method
        The method that a LeetCode-style ``class Solution`` defines.
    time_limit, memory_limit
        In seconds and megabytes, for a compiled language.
    """

    id: str
    title: str
    _: KW_ONLY
    layout: Layout
    model: Builder | Sequence[Builder]
    output: Printer | Sequence[Printer] = _cost
    statement: str = ""
    source: str = ""
    no_route: str = "-1"
    solvable: bool = False
    line: str = "{answer}"
    marks: Callable[[Case, Solution], Iterable[Mark]] = entered_marks
    method: str | None = None
    time_limit: float = 2
    memory_limit: int = 256
    place: str = field(default_factory=declared_at)

    def __post_init__(self) -> None:
        if not isinstance(self.layout, Layout):
            raise ModelError("layout must be a Layout", self.place)
        if not self.parts or not all(callable(f) for part in self.parts for f in part):
            raise ModelError("model and output must be functions, or lists of them", self.place)
        try:
            self.line.format(answer="", case=1)
        except (LookupError, ValueError):
            raise ModelError("line may use only {answer} and {case}", self.place) from None

    @cached_property
    def parts(self) -> tuple[tuple[Builder, Printer], ...]:
        models = list(self.model) if isinstance(self.model, Sequence) else [self.model]
        outputs = list(self.output) if isinstance(self.output, Sequence) else [self.output]
        if len(models) == 1:
            models *= len(outputs)
        elif len(outputs) == 1:
            outputs *= len(models)
        if len(models) != len(outputs):
            raise ModelError("model and output list different numbers of parts", self.place)
        return tuple(zip(models, outputs, strict=True))

    def read(self, text: str | bytes) -> Reading:
        """Read an input as people save and paste them. Raises InputError where it is unclear."""
        paste = Paste.of(self.layout, text)
        cases = read_json(paste) if self.layout.style.startswith("json") else read_lines(paste)
        return Reading(tuple(cases), tuple(paste.notes), tuple(paste.excesses))

    def graph(self, case: Case, part: int = 1, *, max_edges: int = MAX_EDGES) -> StateGraph:
        """The state graph of one case."""
        return compiled(self._model(case, part), max_edges)

    def _model(self, case: Case, part: int) -> Model:
        if not 1 <= part <= len(self.parts):
            raise InputError(f"{self.id} has no part {part}")
        with users_code():
            model = self.parts[part - 1][0](case)
        if not isinstance(model, Model):
            raise ModelError(f"the model function returned {model!r}, not a Model", self.place)
        return model

    def solve(
        self,
        text: str | bytes | Sequence[Case],
        backend: str = "scipy",
        *,
        max_edges: int = MAX_EDGES,
    ) -> list[Result]:
        """A Result for each case and part of an input, given as text or as cases."""
        cases = self.read(text).cases if isinstance(text, str | bytes) else text
        solutions = (solve(graph, backend) for graph in self.graphs(cases, max_edges, PROBES))
        return self.results(cases, solutions)

    def answer(self, text: str | bytes, backend: str = "scipy") -> str:
        """Exactly the judge's output, final newline included."""
        return output_of(self.solve(text, backend))

    def graphs(
        self, cases: Sequence[Case], max_edges: int = MAX_EDGES, probes: int = 0
    ) -> Iterator[StateGraph]:
        """The graphs that `results` needs solved. Parts that share a model share a graph."""
        for case in cases:
            for part in range(1, len(self.parts) + 1):
                if self._has_own_model(part):
                    yield compiled(self._model(case, part), max_edges, probes)

    def results(self, cases: Sequence[Case], solutions: Iterator[Solution]) -> list[Result]:
        """Print the solutions of `graphs`, taking from the iterator only as many as are needed."""
        results = []
        for number, case in enumerate(cases, 1):
            for part in range(1, len(self.parts) + 1):
                if self._has_own_model(part):
                    solution = next(solutions)
                results.append(self.result(case, solution, part, number))
        return results

    def result(self, case: Case, solution: Solution, part: int = 1, number: int = 1) -> Result:
        """Print the solution of one part of the input's case `number`."""
        with users_code():
            answer = self.parts[part - 1][1](case, solution) if solution.found else self.no_route
        return Result(self, case, part, solution, self.line.format(answer=answer, case=number))

    def _has_own_model(self, part: int) -> bool:
        return part == 1 or self.parts[part - 1][0] is not self.parts[part - 2][0]

    def validate(self, text: str | bytes) -> list[InputError]:
        """Every reason why the judge would never give exactly this input; none if it is legal."""
        try:
            cases, _, excesses = self.read(text)
        except InputError as error:
            return [error]
        given = text if isinstance(text, bytes) else text.encode()
        faults = [*_difference(given, self.layout.write(cases).encode()), *excesses]
        promised = self.solvable and self.layout.official and not excesses
        if promised and not all(result.solution.found for result in self.solve(cases)):
            faults.append(InputError("there is no route, but the statement guarantees one"))
        return faults

    #: Unpickling once gives each worker one object, which its caches of inputs are keyed by.
    _unpack = staticmethod(lru_cache(maxsize=8)(Portable._unpack))

    def __repr__(self) -> str:
        return f"<Problem {self.id}: {self.title}>"


def output_of(results: Iterable[Result]) -> str:
    return "".join(f"{result.line}\n" for result in results)


def _difference(given: bytes, exact: bytes) -> Iterator[InputError]:
    if given != exact:
        at = next(i for i in count() if given[i : i + 1] != exact[i : i + 1])
        found, wanted = (
            repr(text[at : at + 8])[1:] if text[at:] else "nothing" for text in (given, exact)
        )
        cause = f"the judge's exact format has {wanted} here, but this file has {found}"
        yield InputError(cause, given.count(b"\n", 0, at) + 1, at - given.rfind(b"\n", 0, at))
