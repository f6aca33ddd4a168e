"""Where the terminal's drawing puts its characters, and which way its arrows point."""

from dataclasses import replace

from helpers import lines, solved
from sights import DETOUR, ONE_WALL, sliding_tiles

from graphmodels import Model, Move, get_problem
from graphmodels.views.terminal import draw

GAP_BETWEEN_GRIDS = "     "


def route_grid(result):
    """The grid with the route on it, without the copy of the input on its left."""
    rows = draw(result).splitlines()[: result.case.rows]
    return [row.split(GAP_BETWEEN_GRIDS)[1] for row in rows]


def one_move(name, walls, *, start, goal):
    """A result on a grid of 0 and 1, whose route is a single move between two cells."""

    def moves(state):
        yield Move(name, state.replace(row=goal[0], col=goal[1]))

    def model(case):
        axes = {"row": case.rows, "col": case.cols}
        return Model(
            axes,
            moves,
            start={"row": start[0], "col": start[1]},
            goal={"row": goal[0], "col": goal[1]},
        )

    [result] = replace(get_problem(2206), model=model).solve(lines(walls))
    return result


def test_each_arrow_points_to_the_next_cell_of_the_route():
    spiral = "5 5/0..../####./.1.#./.###./....."
    assert route_grid(solved(1194, spiral)) == [
        "S > > > v",
        "# # # # v",
        "> G . # v",
        "^ # # # v",
        "^ < < < <",
    ]


def test_a_mark_is_on_its_own_row_and_column():
    assert route_grid(solved(2206, ONE_WALL)) == [
        "S v # #",
        "# > X G",
    ]


def test_a_cell_that_is_left_in_two_ways_has_a_plus():
    # The route goes right for the key, and comes back over (0, 3).
    assert route_grid(solved(1194, DETOUR)) == [
        "# v S + a",
        "G A # # #",
    ]


def test_a_slide_has_an_arrow_on_each_cell_that_it_passes():
    result = one_move("slide left", "2 4/0000/0000", start=(1, 3), goal=(1, 0))
    assert route_grid(result) == [
        ". . . .",
        "G < < S",
    ]


def test_a_long_move_that_may_be_a_jump_has_no_arrows():
    not_named_for_its_direction = one_move("warp", "1 4/0000", start=(0, 3), goal=(0, 0))
    assert route_grid(not_named_for_its_direction) == ["G . . S"]
    over_a_wall = one_move("slide left", "1 4/0100", start=(0, 3), goal=(0, 0))
    assert route_grid(over_a_wall) == ["G # . S"]


def test_with_no_route_the_reached_cells_lie_around_the_start():
    assert route_grid(solved(1194, "2 4/.#.0/1#..")) == [
        ". # ~ S",
        "G # ~ ~",
    ]


def test_the_boards_of_a_film_go_from_left_to_right():
    assert draw(sliding_tiles()).splitlines() == [
        "0: start   1: on      2: on",
        "0 so far   1 so far   2 so far",
        "1   2      1 2        1 2 3",
        "4 5 3      4 5 3      4 5",
    ]


def test_the_edges_of_a_network_are_listed_in_their_direction_with_the_steps_along_them():
    # Three cities, three buses, and a trip from city 3 to city 2.
    result = solved(11779, "3/3/1 2 4/2 3 9/3 1 5/3 2")
    assert draw(result).splitlines() == [
        "1 -> 2  weight 4   <= step 2: ride to 2, 9 in all",
        "2 -> 3  weight 9",
        "3 -> 1  weight 5   <= step 1: ride to 1, 5 in all",
        "route: 3 -> 1 -> 2, cost 9",
    ]
