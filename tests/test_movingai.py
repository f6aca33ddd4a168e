"""Moving AI maps and scenarios."""

import json

import pytest
from helpers import run, shared

from graphmodels.movingai import judge_scenarios

# "@" and "T" are blocked, "W" is water, and the rest is ground.
SMALL_MAP = """\
type octile
height 3
width 5
map
..@WW
.S@.W
T.@G."""

# The ends of scenarios on that map, as "start_x start_y goal_x goal_y".
ONE_DIAGONAL = "0 0 1 1"
ROUND_THE_TREE = "0 1 1 2"

# Exit statuses.
AGREES = 0
DISAGREES = 1
BAD_FILE = 2


def run_movingai(folder, *rows, version="version 1.0\n", size="5 3", flags=(), map=SMALL_MAP):
    """Run the command on scenarios, each given as its ends and its length.

    Blank lines stand between them, and they name the map by a path that does not exist.
    """
    lines = [f"0 other/set/m.map {size} {row}" for row in rows]
    (folder / "m.map").write_text(map)
    (folder / "m.scen").write_text(version + "\n\n".join(lines))
    return run("movingai", folder / "m.scen", *flags)


@pytest.mark.parametrize(
    ("name", "every", "count"),
    [("arena", 1, 160), ("Berlin_0_256", 3, 310), ("maze512-32-9", 120, 62)],
)
def test_the_published_lengths_agree(name, every, count):
    rows = judge_scenarios(shared("movingai") / f"{name}.map.scen", every=every)
    assert [row.agrees for row in rows] == [True] * count


def test_the_published_lengths_that_a_float32_diagonal_rounds_down_agree(tmp_path):
    map_file = shared("movingai") / "maze512-32-9.map"
    lines = map_file.with_suffix(".map.scen").read_text().splitlines()
    version = lines[0]
    line_numbers = [225, 230, 468, 841, 950, 1003, 1333, 2034, 2332]
    chosen = [lines[number - 1] for number in line_numbers]
    scenario_file = tmp_path / "nine.scen"
    scenario_file.write_text("\n".join([version, *chosen]))

    rows = judge_scenarios(scenario_file, map=map_file)
    assert [row.agrees for row in rows] == [True] * 9


def test_routes_keep_to_their_terrain_and_cut_no_corner(tmp_path):
    rows = [
        f"{ONE_DIAGONAL} 1.41",
        f"{ROUND_THE_TREE} 2.00",
        "3 0 4 1 2.00",  # The diagonal through the water would cut a corner of ground.
        "3 1 4 1 0",  # Ground does not lead into water, and 0 claims that there is no route.
        "0 0 3 1 0.00",  # A wall lies between them.
    ]
    assert "5 of 5" in run_movingai(tmp_path, *rows).stdout
    assert "5 of 5" in run_movingai(tmp_path, *rows, version="", size="").stdout


@pytest.mark.parametrize(
    ("length", "status"),
    [
        ("1.41", AGREES),
        ("1.42", DISAGREES),
        ("1.41421", AGREES),
        ("1.41422", DISAGREES),
        ("1.41421356", AGREES),
        ("1", DISAGREES),
        ("0", DISAGREES),
    ],
)
def test_the_tolerance_is_the_files_own_precision(length, status, tmp_path):
    assert run_movingai(tmp_path, f"{ONE_DIAGONAL} {length}").exit_code == status


@pytest.mark.parametrize(
    ("length", "status"),
    [
        ("67.8823", AGREES),
        ("67.8822", AGREES),
        ("67.8821", DISAGREES),
        ("67.8824", DISAGREES),
        ("67.88224983", DISAGREES),
    ],
)
def test_six_digits_may_come_from_a_float32_diagonal(length, status, tmp_path):
    """48 diagonals are 67.88225099 long, or 67.88224983 with √2 as a float32."""
    open_row = "." * 49 + "\n"
    open_map = "type octile\nheight 49\nwidth 49\nmap\n" + open_row * 49
    result = run_movingai(tmp_path, f"0 0 48 48 {length}", size="49 49", map=open_map)
    assert result.exit_code == status


def test_rows_that_do_not_fit_are_reported_and_the_rest_go_on(tmp_path):
    result = run_movingai(tmp_path, "2 0 0 0 2", "0 0 9 9 2", "0 0 1 0 1")
    assert result.stdout.splitlines() == [
        "line 2: its start x=2 y=0 is blocked",
        "line 4: its goal x=9 y=9 is off the map",
        "1 of 3 scenarios agree with their published lengths; 2 do not fit their map",
    ]


@pytest.fixture
def two_diagonals(tmp_path):
    """The lengths of a pathfinder that cuts corners, for ONE_DIAGONAL and ROUND_THE_TREE."""
    path = tmp_path / "mine.csv"
    path.write_text("query,length\n0,1.4142135623730951\n1,1.4142135623730951\n")
    return path


def test_another_pathfinders_lengths_replace_the_files_own(two_diagonals, tmp_path):
    rows = [f"{ONE_DIAGONAL} 9", f"{ROUND_THE_TREE} 9"]
    result = run_movingai(tmp_path, *rows, flags=["--lengths", two_diagonals, "--json"])
    judged = json.loads(result.stdout)["results"]
    assert [row["agrees"] for row in judged] == [True, False]


def test_there_must_be_a_length_for_each_scenario(two_diagonals, tmp_path):
    result = run_movingai(tmp_path, f"{ONE_DIAGONAL} 9", flags=["--lengths", two_diagonals])
    assert "1 scenarios, but 2 lengths" in result.stderr


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("octile", "octile-corner", "line 1"),
        ("S", "x", "line 6, column 2"),
        ("G.", "G", "4 cells"),
        ("height 3", "height 4", "4 rows"),
    ],
)
def test_the_fault_of_a_bad_map_is_named(right, wrong, cause, tmp_path):
    result = run_movingai(tmp_path, f"{ONE_DIAGONAL} 1", map=SMALL_MAP.replace(right, wrong))
    assert result.exit_code == BAD_FILE
    assert cause in result.stderr
