"""Nothing is skipped, misread or overwritten in silence."""

import csv
import json
import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import FIXTURES, ROOT, lines, run, solution_file, solved

from graphmodels import (
    InputError,
    Model,
    Move,
    compare_route,
    export_graph,
    get_problem,
    load_graph,
    models,
)
from graphmodels.checking.verdict import Verdict
from graphmodels.decoding import decode

#: A right solution of problem 2665, and that problem's smallest input, whose answer is 0.
RIGHT = solution_file("boj-2665/right.py")
ONE_ROOM = "1\n1\n"

#: The exit statuses of a command.
SUCCESS = 0
FAULT_FOUND = 1
REFUSED = 2


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    """Write text or bytes to a file below the current folder."""
    if isinstance(content, str):
        content = content.encode()
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


# No file in a folder is skipped in silence


@pytest.mark.parametrize("answer_name", ["1.ans", "1.OUT", "secret/group1/1.ans"])
@pytest.mark.parametrize("solution", [[], [RIGHT, "--tests"]], ids=["alone", "with a solution"])
def test_a_wrong_stored_answer_is_found_wherever_it_is(answer_name, solution):
    answer_file = Path("data", answer_name)
    write(answer_file, "5\n")
    write(answer_file.with_suffix(".in"), ONE_ROOM)
    write("data/._1.in", b"\0\5\x16\7")  # macOS keeps a file's attributes in such a file.

    result = run("check", 2665, *solution, "data")
    assert result.exit_code == FAULT_FOUND
    assert f"{answer_name} says 5" in result.stdout
    assert "._1.in" in result.stderr


def test_a_run_that_checked_nothing_is_bad_usage():
    write("data/1.in", ONE_ROOM)
    write("data/2.out", "0\n")
    result = run("check", 2665, "data")
    assert result.exit_code == REFUSED
    assert "nothing was checked" in result.stderr
    assert "1.in has no" in result.stderr
    assert "2.out" in result.stderr


def test_every_file_of_a_class_gets_a_row_or_a_note():
    not_in_utf_8 = os.fsdecode("김".encode("cp949"))
    judged = ["lee.py.txt", "__park.py", f"{not_in_utf_8}.py", "sub/zed.py"]
    skipped = ["choi.hs", ".kim.py"]
    for name in judged + skipped:
        write(f"class/{name}", RIGHT.read_text())

    result = run("check", 2665, "class", "--cases", 3, "-o", "r.csv")
    assert "4 of 4 passed; 4 judged; 2 skipped" in result.stdout
    for name in skipped:
        assert name in result.stderr
    with Path("r.csv").open(newline="") as file:
        verdicts = [row["verdict"] for row in csv.DictReader(file)]
    assert verdicts == [Verdict.OK] * len(judged)


# No file is overwritten in silence

PROBLEM_THAT_READS_A_FILE = """\
import graphmodels
open('data.json').close()
PROBLEM = graphmodels.get_problem(2665)
"""


def files_in_current_folder():
    return {path: path.read_bytes() for path in Path().glob("*.*")}


@pytest.mark.parametrize(
    "command",
    [
        "export 2665 grid.csv -o grid.csv",
        "export 2665 grid.csv -o link/grid.csv",
        "export 2665 g.nodes.csv -o g.csv",  # An export to g.csv also writes g.nodes.csv.
        "export g.npz --around 0 -o g.npz",
        "export mine.py grid.csv -o data.json",
    ],
)
def test_no_command_writes_over_a_file_that_it_read(command):
    write("grid.csv", ONE_ROOM)
    write("g.nodes.csv", ONE_ROOM)
    write("data.json", "{}")
    write("mine.py", PROBLEM_THAT_READS_A_FILE)
    shutil.copy(FIXTURES / "version-1.npz", "g.npz")
    Path("link").symlink_to(".")
    before = files_in_current_folder()

    result = run(*command.split())
    assert result.exit_code == REFUSED
    assert "this command reads it" in result.stderr
    assert files_in_current_folder() == before


# Tables and routes are not misread

#: An input of problem 2206, and a best route through it.
GRID = lines("2 3/001/100")
ROUTE = [(0, 0), (0, 1), (1, 1), (1, 2)]


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("row,col", "{row},{col}"),
        ("Col;Row", "{col};{row}"),
        (",col,row,note", "{step},{col}.0,{row}.0,x"),
        ("My route\n\nstep\trow\tcol", "{step}\t{row}\t{col}"),
        ("   row  col", "{step}   {row}   {col}"),
    ],
)
def test_a_route_is_read_by_its_header(header, template):
    table = [header]
    for step, (row, col) in enumerate(ROUTE):
        table.append(template.format(step=step, row=row, col=col))
    write("r.csv", "\n".join(table))

    result = run("compare", 2206, "--route", "r.csv", stdin=GRID)
    assert result.output == "legal; it costs 3, which is the best\n"


#: For each table: the option that takes it, its lines, the exit status, and some of the output.
TABLES = [
    ("--graph", "target,source,weight/1,0,5/0,1,0", SUCCESS, "2 equal"),
    ("--graph", ",source,target,weight/0,0,1,5/1,1,0,0", SUCCESS, "2 equal"),
    ("--graph", "minutes;to;from/5,0;1;0/0,0;0;1", SUCCESS, "2 equal"),
    ("--graph", 'source,target,cost/"(0, 0)","(0, 1)",5/"(0, 1)","(0, 0)",0', SUCCESS, "2 equal"),
    ("--graph", "source,target,a,b/0,1,5,5", REFUSED, "may be a or b"),
    ("--graph", "source,target,weight/0,1,5/1,0", REFUSED, "line 3"),
    ("--route", "x,y/0,0/1,0", REFUSED, "names no axis"),
    ("--route", "null", FAULT_FOUND, "it is empty"),
    ("--distances", "col,row,distance/1,0,5/0,0,0", SUCCESS, "all 2 entries"),
    ("--distances", ",0,1/0,0,5", SUCCESS, "all 2 entries"),
    ("--distances", "((np.int64(0), 5,),)", SUCCESS, "all 2 entries"),
]


@pytest.mark.parametrize(("option", "table", "status", "message"), TABLES)
def test_other_tables_are_read_by_their_headers(option, table, status, message):
    # The graph has two cells. The step to the right costs 5, and the step back is free.
    export_graph(models.entry_costs([[0, 5]]), "g.npz")
    write("t.csv", lines(table))

    result = run("compare", "g.npz", option, "t.csv")
    assert result.exit_code == status, result.output
    assert message in result.output


def road_with_a_small_tank():
    """Return the graph of three nodes in a line, for a car whose tank lasts for one drive."""

    def moves(state):
        yield Move("drive", state.replace(node=state.node + 1, fuel=state.fuel - 1))
        yield Move("refuel", state.replace(fuel=1), cost=10)

    model = Model({"node": 3, "fuel": 2}, moves, start={"node": 0, "fuel": 1}, goal={"node": 2})
    return model.compile()


def test_a_route_of_nodes_may_leave_out_the_moves_that_stay_at_a_node():
    comparison = compare_route(road_with_a_small_tank(), [0, 1, 2], axes=["node"])
    assert comparison.ok
    assert comparison.cost == 1 + 10 + 1
    assert comparison.implied == 1  # It refuels at node 1.


def test_a_route_of_nodes_may_not_skip_a_node():
    assert not compare_route(road_with_a_small_tank(), [0, 2], axes=["node"]).legal


def test_none_is_the_right_route_only_where_there_is_no_route():
    assert not compare_route(road_with_a_small_tank(), None).ok
    behind_two_walls = solved(2206, "1 4/0110").solution.graph
    assert compare_route(behind_two_walls, None).ok


def test_a_teleport_is_not_drawn_as_a_walk():
    result = run("solve", ROOT / "docs" / "ice.py", "--draw", stdin=lines("1 4/S##G"))
    assert result.stdout.splitlines()[-2:] == ["S # # G     S # # G", "moves: teleport"]


# Inputs are not misread


def test_grids_a_blank_line_apart_are_not_merged_in_silence():
    problem = get_problem("aoc-2023-17")
    with pytest.raises(InputError, match="line 4, column 1: a second grid"):
        problem.read(lines("12/34//56/78"))

    one_stray_blank_line = problem.read(lines("123//456/789"))
    assert "line 3: read on past a blank line" in one_stray_blank_line.notes[0]

    double_spaced = problem.read(lines("12//34//56"))
    assert double_spaced.notes == ()


@pytest.mark.parametrize(
    "sizes", [{"header": "rows"}, {"header": "cols"}, {"header": "", "footer": "rows cols"}]
)
@pytest.mark.parametrize("style", ["packed", "spaced", "json"])
def test_whatever_a_layout_writes_it_reads(sizes, style):
    problem = get_problem(2206)
    cases = problem.read(lines("2 3/010/000")).cases
    layout = replace(problem.layout, style=style, **sizes)
    assert replace(problem, layout=layout).answer(layout.write(cases)) == "4\n"


GRID_WITH_A_KOREAN_WORD = "3\n#*!\n!!*\n.*#\n답 3"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("a\xa0b\xa0A\xa0B\n", "cp1252"),
        ("grid = [\u201c@a\u201d,\u201cA.\u201d]", "cp1252"),
        ("3\n#\xa0*\xa0!\n!\xa0!\xa0*\n.\xa0*\xa0#\n", "cp1252"),
        ("Entrée:\n1 1\n0\n", "cp1252"),
        (GRID_WITH_A_KOREAN_WORD, "utf-8"),
        (GRID_WITH_A_KOREAN_WORD, "utf-16-le"),
        (GRID_WITH_A_KOREAN_WORD, "utf-16-be"),
        (GRID_WITH_A_KOREAN_WORD, "utf-32"),
        ("■□■\n□□■\n", "cp949"),
        ("·█·\n██·\n", "utf-8"),
        ("", "utf-8"),
    ],
)
def test_grids_are_decoded_although_they_are_not_prose(text, encoding):
    decoded, _ = decode(text.encode(encoding))
    assert decoded == text


@pytest.mark.parametrize(
    ("problem_id", "text"),
    [
        pytest.param(2206, "1 1\n0\n" + "ab" * 200_000, id="a long word"),
        pytest.param(2206, "1 1\n0\nab" + " " * 200_000 + "!", id="a long space"),
        pytest.param(2206, "1 1\n0\n" + "see this\n" * 50_000 + "00", id="many lines"),
        pytest.param(1293, "[[0]]\n" + "see this\n" * 50_000, id="many lines after JSON"),
    ],
)
def test_long_junk_is_read_or_refused_in_linear_time(problem_id, text):
    # In quadratic time, each of these would outlast the timeout of the tests.
    try:
        reading = get_problem(problem_id).read(text)
    except InputError as error:
        assert error.line
    else:
        assert reading.notes


def test_any_error_of_a_decompressor_means_that_the_file_is_damaged(monkeypatch):
    class ZstdError(Exception):
        """Stands for the error of a decompressor that we do not know."""

    def fail(*_):
        raise ZstdError("bad frame")

    monkeypatch.setattr(zipfile.ZipExtFile, "read", fail)
    with pytest.raises(InputError, match="bad frame"):
        load_graph(FIXTURES / "version-1.npz")


# Moving AI's maps and scenarios

MAP = "type octile\nheight 1\nwidth 2\nmap\n..\n"


@pytest.mark.parametrize(
    ("name_in_scenario", "map_file"),
    [("a.map", "maps/dao/a.map"), ("sets/dao/a.map", "sets/dao/a.map")],
)
def test_a_map_is_found_where_the_sets_keep_it(name_in_scenario, map_file):
    scenario_file = "x/scenarios/dao/a.scen"
    write(f"x/{map_file}", MAP)
    write(scenario_file, f"version 1\n0 {name_in_scenario} 2 1 0 0 1 0 1\n")
    write("mine.csv", "length,seconds\n1,0.5\n")

    result = run("movingai", scenario_file, "--lengths", "mine.csv", "--json")
    assert json.loads(result.stdout)["agree"] == 1


def test_a_number_of_thousands_of_digits_is_refused():
    # By default, Python's int() raises ValueError beyond 4,300 digits.
    huge_number = "1" * 5000
    write("a.map", MAP.replace("height 1", f"height {huge_number}"))
    write("a.scen", "0 a.map 0 0 1 0 1\n")
    assert "height H" in run("movingai", "a.scen").stderr
    assert run("inspect", 2665, "--state", huge_number, stdin=ONE_ROOM).exit_code == REFUSED
