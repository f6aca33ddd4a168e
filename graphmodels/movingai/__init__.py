"""The Moving AI Lab's grid benchmarks: .map and .scen files, and agreement with their lengths."""

from graphmodels.movingai.judging import Judged, judge_scenarios
from graphmodels.movingai.maps import read_map
from graphmodels.movingai.scenarios import Scenario, read_scenarios

__all__ = ["Judged", "Scenario", "judge_scenarios", "read_map", "read_scenarios"]
