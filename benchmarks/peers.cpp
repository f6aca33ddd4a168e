// Handwritten searches, tuned within reason: flat padded arrays, and an early exit at the goal.
// Usage: peers KIND < input. Prints the answers, then the seconds from text in memory to answer.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <deque>
#include <functional>
#include <iostream>
#include <queue>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

constexpr int NO_ROUTE = -1;
// The headings are 0 to 3: up, right, down and left.
constexpr int HEADINGS = 4;
constexpr char OUTSIDE = '\0';
// The height of a grid that goes on to the end of the input.
constexpr int ALL_LINES = -1;

int turned_right(int heading) { return (heading + 1) % HEADINGS; }
int turned_left(int heading) { return (heading + HEADINGS - 1) % HEADINGS; }

// A cell is an index into one string. A border of OUTSIDE saves every test of the bounds.
struct Grid {
    int rows;
    int cols;
    int width;  // with the border
    string cells;

    Grid(istream &in, int height) {
        vector<string> lines;
        string line;
        while ((int)lines.size() != height && in >> line) lines.push_back(line);
        rows = lines.size();
        cols = lines[0].size();
        width = cols + 2;
        cells.assign((rows + 2) * width, OUTSIDE);
        for (int row = 0; row < rows; row++) cells.replace(at(row, 0), cols, lines[row]);
    }

    int at(int row, int col) const { return (row + 1) * width + col + 1; }
    int first() const { return at(0, 0); }
    int last() const { return at(rows - 1, cols - 1); }

    // What one step adds to a cell: -width, 1, width or -1.
    int step(int heading) const {
        bool is_horizontal = heading % 2 == 1;
        return is_horizontal ? 2 - heading : (heading - 1) * width;
    }
};

// The two general searches. `moves(state, offer)` calls `offer(next_state, cost)` for each move.

// For costs of 0 and 1, a deque stays sorted if free moves join it at the front.
// A state is cell * layers + layer. Every layer of the start and of the goal counts.
template <class Moves>
int zero_one_search(const Grid &grid, int layers, int start, int goal, Moves moves) {
    constexpr int UNREACHED = 1 << 30;
    vector<int> distance(grid.cells.size() * layers, UNREACHED);
    deque<int> queue;
    for (int state = start * layers; state < (start + 1) * layers; state++) {
        distance[state] = 0;
        queue.push_back(state);
    }
    while (!queue.empty()) {
        int state = queue.front();
        queue.pop_front();
        if (state / layers == goal) return distance[state];
        moves(state, [&](int to, int cost) {
            if (distance[state] + cost >= distance[to]) return;
            distance[to] = distance[state] + cost;
            if (cost != 0) {
                queue.push_back(to);
            } else {
                queue.push_front(to);
            }
        });
    }
    return NO_ROUTE;
}

template <class IsGoal, class Moves>
double dijkstra(int n_states, vector<int> starts, IsGoal is_goal, Moves moves) {
    constexpr double UNREACHED = 1e18;
    using Entry = pair<double, int>;  // a distance and its state
    vector<double> distance(n_states, UNREACHED);
    priority_queue<Entry, vector<Entry>, greater<>> heap;
    for (int start : starts) {
        distance[start] = 0;
        heap.push({0, start});
    }
    while (!heap.empty()) {
        double spent = heap.top().first;
        int state = heap.top().second;
        heap.pop();
        if (is_goal(state)) return spent;
        if (spent > distance[state]) continue;
        moves(state, [&](int to, double cost) {
            if (spent + cost < distance[to]) {
                distance[to] = spent + cost;
                heap.push({distance[to], to});
            }
        });
    }
    return NO_ROUTE;
}

// boj-2206 and boj-14442: the cells on a shortest route that breaks up to `budget` walls.
// The search is breadth-first, so a later arrival at a cell is of use only if it has more breaks
// left. One number for each cell is therefore enough.
int break_walls(const Grid &grid, int budget) {
    vector<signed char> most_breaks_left(grid.cells.size(), -1);
    vector<pair<int, int>> level{{grid.first(), budget}};
    vector<pair<int, int>> next_level;
    for (int length = 1; !level.empty(); length++) {
        for (auto [cell, breaks_left] : level) {
            if (cell == grid.last()) return length;
            for (int heading = 0; heading < HEADINGS; heading++) {
                int to = cell + grid.step(heading);
                int left_after = grid.cells[to] == '1' ? breaks_left - 1 : breaks_left;
                if (grid.cells[to] != OUTSIDE && left_after > most_breaks_left[to]) {
                    most_breaks_left[to] = left_after;
                    next_level.push_back({to, left_after});
                }
            }
        }
        level.swap(next_level);
        next_level.clear();
    }
    return NO_ROUTE;
}

// boj-2665: the fewest black rooms on a route. A state is a cell.
int black_rooms(const Grid &grid) {
    auto moves = [&](int cell, auto offer) {
        for (int heading = 0; heading < HEADINGS; heading++) {
            int to = cell + grid.step(heading);
            if (grid.cells[to] != OUTSIDE) offer(to, grid.cells[to] == '0' ? 1 : 0);
        }
    };
    return zero_one_search(grid, /*layers=*/1, grid.first(), grid.last(), moves);
}

// boj-2151: the fewest mirrors that lead the light from door to door. A layer is a heading.
int mirrors(const Grid &grid) {
    auto moves = [&](int state, auto offer) {
        int heading = state % HEADINGS;
        int to = state / HEADINGS + grid.step(heading);
        if (grid.cells[to] == OUTSIDE || grid.cells[to] == '*') return;
        offer(to * HEADINGS + heading, 0);
        if (grid.cells[to] == '!') {
            offer(to * HEADINGS + turned_right(heading), 1);
            offer(to * HEADINGS + turned_left(heading), 1);
        }
    };
    return zero_one_search(grid, HEADINGS, grid.cells.find('#'), grid.cells.rfind('#'), moves);
}

// aoc-2023-17: the least heat loss. One move is a whole straight run, and a turn follows it.
// So a state is only cell * AXES + the axis of the next run: 0 for vertical, 1 for horizontal.
double crucible(const Grid &grid, int shortest, int longest) {
    constexpr int AXES = 2;
    auto is_goal = [&](int state) { return state / AXES == grid.last(); };
    auto moves = [&](int state, auto offer) {
        int axis = state % AXES;
        int other_axis = 1 - axis;
        for (int heading = axis; heading < HEADINGS; heading += AXES) {
            int to = state / AXES;
            int heat_loss = 0;
            for (int run = 1; run <= longest; run++) {
                to += grid.step(heading);
                if (grid.cells[to] == OUTSIDE) break;
                heat_loss += grid.cells[to] - '0';
                if (run >= shortest) offer(to * AXES + other_axis, heat_loss);
            }
        }
    };
    int start = grid.first() * AXES;
    return dijkstra(grid.cells.size() * AXES, {start, start + 1}, is_goal, moves);
}

// Moving AI: the length of a route in eight directions that cuts no corner. A state is a cell.
double octile(const Grid &grid, int start, int goal) {
    auto is_free = [&](int cell) { return grid.cells[cell] == '.'; };
    auto is_goal = [&](int cell) { return cell == goal; };
    auto moves = [&](int cell, auto offer) {
        for (int heading = 0; heading < HEADINGS; heading++) {
            int ahead = cell + grid.step(heading);
            if (!is_free(ahead)) continue;
            offer(ahead, 1);
            int sideways = grid.step(turned_right(heading));
            int diagonal = ahead + sideways;
            if (is_free(cell + sideways) && is_free(diagonal)) offer(diagonal, M_SQRT2);
        }
    };
    return dijkstra(grid.cells.size(), {start}, is_goal, moves);
}

int read_number(istream &in) {
    int number;
    in >> number;
    return number;
}

void print_answers(const string &kind, istream &in) {
    if (kind == "aoc-2023-17") {
        Grid grid(in, ALL_LINES);
        printf("%.0f ", crucible(grid, /*shortest=*/1, /*longest=*/3));
        printf("%.0f ", crucible(grid, /*shortest=*/4, /*longest=*/10));
        return;
    }

    int height = read_number(in);
    if (kind == "boj-2206" || kind == "boj-14442") {
        read_number(in);  // the width, which the rows show too
        int budget = kind == "boj-14442" ? read_number(in) : 1;
        printf("%d ", break_walls(Grid(in, height), budget));
    } else if (kind == "boj-2665") {
        printf("%d ", black_rooms(Grid(in, height)));
    } else if (kind == "boj-2151") {
        printf("%d ", mirrors(Grid(in, height)));
    } else {
        Grid grid(in, height);
        int start_row, start_col, goal_row, goal_col;
        while (in >> start_row >> start_col >> goal_row >> goal_col) {
            int start = grid.at(start_row, start_col);
            int goal = grid.at(goal_row, goal_col);
            printf("%.9f ", octile(grid, start, goal));
        }
    }
}

int main(int, char **argv) {
    stringstream input;
    input << cin.rdbuf();

    auto began = chrono::steady_clock::now();
    print_answers(argv[1], input);
    chrono::duration<double> elapsed = chrono::steady_clock::now() - began;
    printf("%.6f\n", elapsed.count());
}
