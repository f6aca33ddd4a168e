"""boj-1162: Paving roads."""

from graphmodels import Edges, Layout, Number, Problem
from graphmodels.models import free_edges

PROBLEM = Problem(
    "boj-1162",
    "Paving roads",
    source="https://www.acmicpc.net/problem/1162",
    statement="Print the least time from the first city to the last, if up to k roads take none.",
    layout=Layout(
        fields=["nodes count k", Edges("nodes", "count", directed=False, weight=Number(1, 10**6))],
        numbers={"nodes": Number(1, 10_000), "count": Number(1, 50_000), "k": Number(1, 20)},
    ),
    model=lambda case: free_edges(case.network, case.k, start=1, goal=case.nodes),
    solvable=True,
    memory_limit=128,
)
