"""leetcode-787: Cheapest Flights Within K Stops."""

from graphmodels import Case, Edges, Index, Layout, Model, Number, Problem
from graphmodels.models import budget

FLIGHTS = Edges(
    "n", "count", loops=False, parallel=False, first=0, name="flights", price=Number(1, 10_000)
)


def model(case: Case) -> Model:
    stops = min(case.k, case.n)  # A best route never needs more stops than there are cities.
    flights = stops + 1
    return budget(case.network, flights, weight="price", start=case.src, goal=case.dst)


PROBLEM = Problem(
    "leetcode-787",
    "Cheapest Flights Within K Stops",
    source="https://leetcode.com/problems/cheapest-flights-within-k-stops",
    statement="Return the least price from src to dst with at most k stops between them, or -1.",
    layout=Layout(
        fields=["n", FLIGHTS, "src dst k"],
        numbers={
            "n": Number(1, 100),
            "count": Number(0, lambda n: n * (n - 1) // 2),
            "src": Index("n", first=0),
            "dst": Index("n", first=0),
            "k": Number(0, lambda n: n - 1),
        },
        style="json",
        rule=lambda case: "src and dst must differ" if case.src == case.dst else None,
    ),
    model=model,
    method="findCheapestPrice",
)
