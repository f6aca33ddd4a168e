"""The jobs of jobs.py on roads and timetables.

The nodes have no coordinates, so no contender has a heuristic.
"""

import math
from bisect import bisect_left
from heapq import heappop, heappush

import numpy as np
from jobs_base import Job, NoRouteError, Outcome, best_cost, combined
from scipy.sparse import csr_array

import graphmodels as gm

SECONDS_PER_HOUR = 3600
MINUTES_PER_HOUR = 60
HOURS_PER_DAY = 24
PERCENT = 100

#: The rows and columns of a town of 100,000 nodes.
CITY = (250, 400)
STREET_SECONDS = (20, 90)
MISSING_STREET_SHARE = 0.25
#: Every so many rows and columns, the streets form a main road, which is twice as fast.
MAIN_ROAD_SPACING = 10


class Town:
    """Crossings in rows and columns, joined by two-way streets. Some streets in rows are missing.

    `tails`, `heads`, `seconds` and `is_main` have an entry for each direction of each street.
    """

    def __init__(self, shape, rng):
        self.nodes = np.arange(math.prod(shape)).reshape(shape)
        self.n_nodes = self.nodes.size
        rows, cols = np.indices(shape)
        on_main_row = rows[:, :-1] % MAIN_ROAD_SPACING == 0
        on_main_col = cols[:-1] % MAIN_ROAD_SPACING == 0
        exists = on_main_row | (rng.random(on_main_row.shape) > MISSING_STREET_SHARE)

        one_end = np.append(self.nodes[:, :-1][exists], self.nodes[:-1])
        other_end = np.append(self.nodes[:, 1:][exists], self.nodes[1:])
        is_main = np.append(on_main_row[exists], on_main_col)
        seconds = rng.integers(*STREET_SECONDS, size=len(is_main))
        seconds[is_main] //= 2

        self.tails = np.append(one_end, other_end)
        self.heads = np.append(other_end, one_end)
        self.seconds = np.tile(seconds, 2)
        self.is_main = np.tile(is_main, 2)
        self.n_roads = len(self.tails)

    def long_trips(self):
        """Return four trips, one from each corner to the opposite one."""
        corners = self.nodes[[0, 0, -1, -1], [0, -1, 0, -1]].tolist()
        return list(zip(corners, reversed(corners), strict=True))

    def network(self, **columns):
        return gm.Network.from_edges(self.tails, self.heads, nodes=range(self.n_nodes), **columns)

    def adjacency(self, *columns):
        return adjacency_lists(self.n_nodes, self.tails, self.heads, *columns)

    def compile(self):
        """Return the graph whose states are just the nodes."""
        roads = self.network(seconds=self.seconds)
        return driving_model(roads).compile()


def as_ends(nodes):
    return [{"node": node} for node in nodes]


def driving_model(roads):
    def drive(state):
        for road in roads.leaving(state):
            yield gm.Move("drive", road.to, cost=road["seconds"])

    return gm.Model({"node": roads}, drive, start={"node": 0})


def rows_of(*columns):
    """Turn arrays into a list of tuples of Python's own numbers."""
    return list(zip(*(column.tolist() for column in columns), strict=True))


def adjacency_lists(n_nodes, tails, *columns):
    """For each node, list the edges that leave it, each as a tuple of its values."""
    leaving = [[] for _ in range(n_nodes)]
    # In this order, the tuples of one node lie together in memory, which is faster to search.
    order = np.argsort(tails, kind="stable")
    edges = rows_of(*(column[order] for column in columns))
    for tail, edge in zip(tails[order].tolist(), edges, strict=True):
        leaving[tail].append(edge)
    return leaving


def dijkstra(leaving, start, limit=math.inf):
    """Yield each node within the limit and its distance, the nearest first."""
    best = [math.inf] * len(leaving)
    best[start] = 0
    heap = [(0, start)]
    while heap:
        cost, node = heappop(heap)
        if cost > limit:
            return
        if cost > best[node]:
            continue
        yield node, cost
        for to, seconds in leaving[node]:
            new_cost = cost + seconds
            if new_cost < best[to]:
                best[to] = new_cost
                heappush(heap, (new_cost, to))


def costs_to(leaving, start, goals):
    """List the cost to each goal. The search stops at the last of them."""
    wanted = set(goals)
    found = {}
    for node, cost in dijkstra(leaving, start):
        if node in wanted:
            found[node] = cost
            if len(found) == len(wanted):
                return [found[goal] for goal in goals]
    raise NoRouteError


def igraph_graph(n_nodes, tails, heads):
    import igraph

    return igraph.Graph(n_nodes, rows_of(tails, heads), directed=True)


def rustworkx_graph(n_nodes, tails, heads, payloads):
    import rustworkx

    graph = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(n_nodes))
    graph.add_edges_from(rows_of(tails, heads, payloads))
    return graph


def cspy_graph(town, start, goal, resource):
    """Return the roads in the form that cspy takes. The resources are the time and one more."""
    import networkx as nx

    names = {start: "Source", goal: "Sink"}
    graph = nx.DiGraph(n_res=2)
    for tail, head, seconds, amount in rows_of(town.tails, town.heads, town.seconds, resource):
        if head != start and tail != goal:
            # The first resource must grow along every edge.
            resources = np.array([seconds, amount], dtype=float)
            ends = (names.get(tail, tail), names.get(head, head))
            graph.add_edge(*ends, weight=seconds, res_cost=resources)
    return graph


#: How heavy the traffic is at some hours, in percent. Between them it changes evenly.
TRAFFIC_BY_HOUR = {0: 0, 6: 0, 8: 100, 10: 20, 15: 20, 17: 100, 20: 0}
#: Traffic changes by at most 1% a second. With delays below 100 s, leaving later then never means
#: arriving earlier.
RUSH_DELAY_SECONDS = (0, 100)
DEPARTURE_HOURS = (6, 7, 14, 16)


class RushHour(Job):
    """Find the earliest arrival of four trips across a town, on roads that slow down at rush hour.

    We have the Network ready, and plain Python its adjacency lists. We compile for each trip.
    """

    name = "rush-hour"
    title = "rush-hour roads of 100,000 nodes, 4 trips"
    target = 3

    def __init__(self, shape=CITY):
        rng = np.random.default_rng(1)
        self.town = Town(shape, rng)
        self.delays = rng.integers(*RUSH_DELAY_SECONDS, size=self.town.n_roads)
        hours = np.arange(HOURS_PER_DAY * SECONDS_PER_HOUR) / SECONDS_PER_HOUR
        traffic = np.interp(hours, list(TRAFFIC_BY_HOUR), list(TRAFFIC_BY_HOUR.values()))
        self.traffic = traffic.astype(int)
        self.trips = [
            (start, goal, hour * SECONDS_PER_HOUR)
            for (start, goal), hour in zip(self.town.long_trips(), DEPARTURE_HOURS, strict=True)
        ]

    def prepare_ours(self):
        self.roads = self.town.network(seconds=self.town.seconds, delay=self.delays)

    def ours(self):
        return combined([self.our_trip(*trip) for trip in self.trips])

    def our_trip(self, start, goal, departure):
        def drive(state):
            traffic = state.on(self.traffic, axes=["time"])
            for road in self.roads.leaving(state):
                seconds = road["seconds"] + road["delay"] * traffic // PERCENT
                yield gm.Move("drive", road.to.replace(time=state.time + seconds), cost=seconds)

        model = gm.Model(
            axes={"time": len(self.traffic), "node": self.roads},
            moves=drive,
            start={"time": departure, "node": start},
            goal={"node": goal},
            prefer={"time": "less"},
            until_goal=True,
        )
        return best_cost(model.compile())

    def prepare_plain(self):
        self.leaving = self.town.adjacency(self.town.seconds, self.delays)
        self.traffic_list = self.traffic.tolist()

    def plain(self):
        return Outcome([self.plain_trip(*trip) for trip in self.trips])

    def plain_trip(self, start, goal, departure):
        leaving = self.leaving
        earliest = [math.inf] * len(leaving)
        earliest[start] = departure
        heap = [(departure, start)]
        while heap:
            time, node = heappop(heap)
            if node == goal:
                return time - departure
            if time > earliest[node]:
                continue
            traffic = self.traffic_list[time]
            for to, seconds, delay in leaving[node]:
                arrival = time + seconds + delay * traffic // PERCENT
                if arrival < earliest[to]:
                    earliest[to] = arrival
                    heappush(heap, (arrival, to))
        raise NoRouteError


STREET_WATT_HOURS = (100, 300)
CHARGER_SHARE = 0.01
CHARGING_SECONDS = 1200


class Battery(Job):
    """Find the fastest trip of an electric car. A charger fills the battery in a fixed time.

    Main roads use twice the energy. Plain Python sets labels in order of time, and keeps one only
    if it has more charge than all earlier ones at its node. We have the Network ready, plain
    Python its adjacency lists, and cspy its networkx graph.
    """

    name = "battery"
    title = "a battery of 20,000 levels on 2,500 nodes, against label setting"
    target = 2

    def __init__(self, shape=(50, 50), levels=20_000):
        rng = np.random.default_rng(1)
        self.town = Town(shape, rng)
        self.energy = rng.integers(*STREET_WATT_HOURS, size=self.town.n_roads)
        self.energy[self.town.is_main] *= 2
        self.chargers = set(np.flatnonzero(rng.random(self.town.n_nodes) < CHARGER_SHARE).tolist())
        self.full = levels - 1
        self.start, self.goal = self.town.long_trips()[0]

    def prepare_ours(self):
        self.roads = self.town.network(seconds=self.town.seconds, energy=self.energy)

    def ours(self):
        def drive(state):
            for road in self.roads.leaving(state):
                to = road.to.replace(charge=state.charge - road["energy"])
                yield gm.Move("drive", to, cost=road["seconds"])
            charged = state.replace(charge=self.full)
            yield gm.Move("charge", charged, when=state.on(self.chargers), cost=CHARGING_SECONDS)

        model = gm.Model(
            axes={"charge": self.full + 1, "node": self.roads},
            moves=drive,
            start={"charge": self.full, "node": self.start},
            goal={"node": self.goal},
            prefer={"charge": "more"},
            until_goal=True,
        )
        return best_cost(model.compile())

    def prepare_plain(self):
        self.leaving = self.town.adjacency(self.town.seconds, self.energy)

    def plain(self):
        leaving = self.leaving
        # Labels hold the energy used, so that of two at the same time the better comes first.
        least_used = [self.full + 1] * len(leaving)
        heap = [(0, 0, self.start)]
        while heap:
            time, used, node = heappop(heap)
            if node == self.goal:
                return Outcome(time)
            if used >= least_used[node]:
                continue
            least_used[node] = used
            for to, seconds, energy in leaving[node]:
                if used + energy < least_used[to]:
                    heappush(heap, (time + seconds, used + energy, to))
            if node in self.chargers:
                heappush(heap, (time + CHARGING_SECONDS, 0, node))
        raise NoRouteError

    def prepare_cspy(self):
        self.graph = cspy_graph(self.town, self.start, self.goal, self.energy)
        # Charging is a detour that gives back a whole battery's energy.
        for node in self.chargers - {self.start, self.goal}:
            plug = f"plug at {node}"
            charging = np.array([CHARGING_SECONDS, -self.full], dtype=float)
            self.graph.add_edge(node, plug, weight=CHARGING_SECONDS, res_cost=charging)
            self.graph.add_edge(plug, node, weight=0, res_cost=np.zeros(2))

    def cspy(self):
        from cspy import BiDirectional, REFCallback

        class NeverOverfull(REFCallback):
            def REF_fwd(self, so_far, tail, head, on_edge, *_):
                time, used = so_far
                seconds, energy = on_edge
                return [time + seconds, max(0.0, used + energy)]

        most = [float(self.town.seconds.sum()), float(self.full)]
        rule = NeverOverfull()
        search = BiDirectional(self.graph, most, [0, 0], direction="forward", REF_callback=rule)
        search.run()
        return Outcome(search.total_cost)


MINUTES_PER_DAY = HOURS_PER_DAY * MINUTES_PER_HOUR
FIRST_DEPARTURE = 5 * MINUTES_PER_HOUR
JOURNEYS_BEGIN = 7 * MINUTES_PER_HOUR
HEADWAY_MINUTES = (5, 30)
RIDE_MINUTES = (1, 5)
STOPS_PER_LINE = 25
#: How many rows or columns lie between two stops. One line in five is an express.
LINE_STRIDES = (1, 1, 1, 1, 4)
#: The ways in which a line can go, as (rows, columns), clockwise.
COMPASS = np.array([(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])


def random_line(shape, rng):
    """Return the stops of a line that keeps roughly to one way. It ends early at the border."""
    ways = rng.integers(len(COMPASS)) + rng.integers(-1, 2, size=STOPS_PER_LINE)
    steps = COMPASS[ways % len(COMPASS)] * rng.choice(LINE_STRIDES)
    places = rng.integers(shape) + steps.cumsum(axis=0)
    is_inside = ((places >= 0) & (places < shape)).all(axis=1)
    places = places[np.logical_and.accumulate(is_inside)]
    return np.ravel_multi_index(places.T, shape)


def random_departures(rng):
    """Return the minutes at which a line leaves its first stop, at uneven intervals."""
    most_departures = MINUTES_PER_DAY // min(HEADWAY_MINUTES)
    minutes = FIRST_DEPARTURE + rng.integers(*HEADWAY_MINUTES, size=most_departures).cumsum()
    return minutes[minutes < MINUTES_PER_DAY]


class Timetable(Job):
    """Find the earliest arrival of some journeys by bus and train. Changing takes no time.

    A hop joins two stops of a line. Its `offset` is the time from the line's first stop. A move
    waits for the next departure, which both sides find by bisection. We have the Network and one
    sorted array of departures ready, and plain Python its adjacency lists and a list for each line.
    We compile for each journey.
    """

    name = "timetable"
    title = "a day's timetable of 30,000 stops and 8,000 lines, 10 journeys"
    target = 3

    def __init__(self, shape=(150, 200), n_lines=8000, n_journeys=10):
        rng = np.random.default_rng(1)
        self.n_stops = math.prod(shape)
        self.departures = []
        hops = []
        for _ in range(n_lines // 2):
            outward = random_line(shape, rng)
            for stops in outward, outward[::-1]:
                tails = stops[:-1]
                line = np.full(len(tails), len(self.departures))
                rides = rng.integers(*RIDE_MINUTES, size=len(tails))
                hops.append([tails, stops[1:], line, rides.cumsum() - rides, rides])
                self.departures.append(random_departures(rng))
        self.tails, self.heads, self.lines, self.offsets, self.rides = np.hstack(hops)
        # A stop is drawn as often as lines serve it.
        self.journeys = rng.choice(self.tails, size=(n_journeys, 2)).tolist()

    def prepare_ours(self):
        self.hops = gm.Network.from_edges(
            self.tails,
            self.heads,
            nodes=range(self.n_stops),
            line=self.lines,
            offset=self.offsets,
            ride=self.rides,
        )
        # Each line has a span of numbers to itself. The last of them is a departure after the end
        # of the day, so a move that waits for it leaves the time axis.
        self.span = 2 * MINUTES_PER_DAY
        self.sorted_departures = np.concatenate(
            [
                line * self.span + np.append(minutes, self.span - 1)
                for line, minutes in enumerate(self.departures)
            ]
        )

    def ours(self):
        return combined([self.our_journey(*journey) for journey in self.journeys])

    def our_journey(self, start, goal):
        departures = self.sorted_departures

        def ride(state):
            for hop in self.hops.leaving(state):
                now = hop["line"] * self.span + state.time - hop["offset"]
                wait = departures[np.searchsorted(departures, now)] - now
                minutes = wait + hop["ride"]
                yield gm.Move("ride", hop.to.replace(time=state.time + minutes), cost=minutes)

        model = gm.Model(
            axes={"time": range(JOURNEYS_BEGIN, MINUTES_PER_DAY), "node": self.hops},
            moves=ride,
            start={"time": JOURNEYS_BEGIN, "node": start},
            goal={"node": goal},
            prefer={"time": "less"},
            until_goal=True,
        )
        return best_cost(model.compile())

    def prepare_plain(self):
        columns = (self.heads, self.lines, self.offsets, self.rides)
        self.leaving = adjacency_lists(self.n_stops, self.tails, *columns)
        self.departure_lists = [[*minutes.tolist(), math.inf] for minutes in self.departures]

    def plain(self):
        return Outcome([self.plain_journey(*journey) for journey in self.journeys])

    def plain_journey(self, start, goal):
        leaving = self.leaving
        departure_lists = self.departure_lists
        earliest = [MINUTES_PER_DAY] * len(leaving)
        earliest[start] = JOURNEYS_BEGIN
        heap = [(JOURNEYS_BEGIN, start)]
        while heap:
            time, stop = heappop(heap)
            if stop == goal:
                return time - JOURNEYS_BEGIN
            if time > earliest[stop]:
                continue
            for to, line, offset, ride in leaving[stop]:
                if time + ride >= earliest[to]:
                    continue
                departures = departure_lists[line]
                arrival = departures[bisect_left(departures, time - offset)] + offset + ride
                if arrival < earliest[to]:
                    earliest[to] = arrival
                    heappush(heap, (arrival, to))
        raise NoRouteError


BANNED_TURN_SHARE = 0.05


class ShortTrips(Job):
    """Find the routes of many short trips, where U-turns and some other turns are banned.

    We have the compiled graph ready. The others have a ready graph in which each road leads to the
    roads that may follow it. Routes can tie, so the answer is each route's cost and its two ends.
    """

    name = "trips"
    title = "200 short trips with turn bans on 100,000 nodes, with routes"
    target = 1

    def __init__(self, shape=CITY, n_trips=200, reach=25):
        rng = np.random.default_rng(1)
        self.town = Town(shape, rng)
        road_before, road_after = self.all_turns()
        is_banned = rng.random(len(road_before)) < BANNED_TURN_SHARE
        self.banned = (road_before[is_banned], road_after[is_banned])
        self.allowed = (road_before[~is_banned], road_after[~is_banned])

        # A goal is at most `reach` rows and columns from its start.
        starts = rng.integers(reach, np.subtract(shape, reach), size=(n_trips, 2))
        goals = starts + rng.integers(-reach, reach + 1, size=starts.shape)
        self.trips = rows_of(self.town.nodes[*starts.T], self.town.nodes[*goals.T])

    def all_turns(self):
        """Return the road before and the road after each turn that is not a U-turn."""
        town = self.town
        roads = np.arange(town.n_roads)
        ones = np.ones(town.n_roads)
        shape = (town.n_roads, town.n_nodes)
        ends_at = csr_array((ones, (roads, town.heads)), shape)
        begins_at = csr_array((ones, (roads, town.tails)), shape)
        before, after = (ends_at @ begins_at.T).sorted_indices().nonzero()
        is_u_turn = town.tails[before] == town.heads[after]
        return before[~is_u_turn], after[~is_u_turn]

    def prepare_ours(self):
        town = self.town
        before, after = self.banned
        banned = rows_of(town.tails[before], town.heads[before], town.heads[after])
        roads = town.network(seconds=town.seconds)
        self.graph = gm.models.turns(roads, "seconds", banned, u_turn=None, start=0).compile()

    def ours(self):
        starts = as_ends(start for start, _ in self.trips)
        goals = as_ends(goal for _, goal in self.trips)
        routes = gm.routes_between(self.graph, starts, goals)
        answer = [route_summary(route.cost, route.nodes) for route in routes]
        return Outcome(answer, self.graph.n_states)

    def prepare_plain(self):
        town = self.town
        before, after = self.allowed
        self.roads_after = adjacency_lists(town.n_roads, before, after, town.seconds[after])
        roads = np.arange(town.n_roads)
        self.roads_from = adjacency_lists(town.n_nodes, town.tails, roads, town.seconds)
        self.heads = town.heads.tolist()

    def plain(self):
        return Outcome([route_summary(*self.plain_trip(*trip)) for trip in self.trips])

    def plain_trip(self, start, goal):
        if start == goal:
            return 0, [start]
        heads = self.heads
        roads_after = self.roads_after
        # A road costs the same after every other, so the first way into it is the best.
        previous = {road: None for road, _ in self.roads_from[start]}
        heap = sorted((seconds, road) for road, seconds in self.roads_from[start])
        while heap:
            cost, road = heappop(heap)
            if heads[road] == goal:
                return cost, [start, *self.nodes_up_to(road, previous)]
            for after, seconds in roads_after[road]:
                if after not in previous:
                    previous[after] = road
                    heappush(heap, (cost + seconds, after))
        raise NoRouteError

    def nodes_up_to(self, road, previous):
        nodes = []
        while road is not None:
            nodes.append(self.heads[road])
            road = previous[road]
        return nodes[::-1]

    def graph_of_turns(self):
        """Return the number of vertices, and the tails, heads and costs of the edges.

        The vertices are the roads, then a departure for each node, then an arrival for each node.
        """
        town = self.town
        before, after = self.allowed
        roads = np.arange(town.n_roads)
        self.first_departure = town.n_roads
        self.first_arrival = town.n_roads + town.n_nodes
        tails = np.concatenate([before, self.first_departure + town.tails, roads])
        heads = np.concatenate([after, roads, self.first_arrival + town.heads])
        costs = np.concatenate([town.seconds[after], town.seconds, np.zeros(town.n_roads)])
        return self.first_arrival + town.n_nodes, tails, heads, costs

    def summary_of_vertices(self, vertices):
        departure, *roads, _ = vertices
        nodes = [departure - self.first_departure, *self.town.heads[roads].tolist()]
        return route_summary(self.town.seconds[roads].sum(), nodes)

    def prepare_igraph(self):
        n_vertices, tails, heads, costs = self.graph_of_turns()
        self.graph = igraph_graph(n_vertices, tails, heads)
        self.costs = costs.tolist()

    def igraph(self):
        answer = []
        for start, goal in self.trips:
            source = self.first_departure + start
            target = self.first_arrival + goal
            vertices = self.graph.get_shortest_path(source, target, self.costs)
            answer.append(self.summary_of_vertices(vertices))
        return Outcome(answer)

    def prepare_rustworkx(self):
        self.graph = rustworkx_graph(*self.graph_of_turns())

    def rustworkx(self):
        from rustworkx import dijkstra_shortest_paths

        answer = []
        for start, goal in self.trips:
            source = self.first_departure + start
            target = self.first_arrival + goal
            paths = dijkstra_shortest_paths(self.graph, source, target, weight_fn=float)
            answer.append(self.summary_of_vertices(paths[target]))
        return Outcome(answer)


def route_summary(cost, nodes):
    return cost, nodes[0], nodes[-1]


CLOSED_ROAD_SHARE = 0.01
SLOWEST_TRAFFIC_FACTOR = 3


class NewCosts(Job):
    """Find the cost of one trip across a town again, after each of some traffic reports.

    A report gives every road a new cost, and closes a few. We have the compiled graph ready, and
    the others their graphs. Each has the reports ready as it needs them: an array in the order of
    `edge_columns()` for us, and a list for the others.
    """

    name = "new-costs"
    title = "new costs and one more solve on 100,000 nodes, 4 times"
    target = 0.2

    def __init__(self, shape=CITY, n_reports=4):
        rng = np.random.default_rng(1)
        self.town = Town(shape, rng)
        factors = rng.uniform(1, SLOWEST_TRAFFIC_FACTOR, size=(n_reports, self.town.n_roads))
        self.reports = self.town.seconds * factors
        self.reports[rng.random(factors.shape) < CLOSED_ROAD_SHARE] = np.inf
        self.start, self.goal = self.town.long_trips()[0]

    def prepare_ours(self):
        town = self.town
        self.graph = town.compile().with_ends(start={"node": self.start}, goal={"node": self.goal})
        # The id of a state is its node here, since the nodes are the only axis.
        road_numbers = csr_array((np.arange(town.n_roads), (town.tails, town.heads)))
        edges = self.graph.edge_columns()
        roads = road_numbers[edges["source"], edges["target"]]
        self.edge_costs = [report[roads] for report in self.reports]

    def ours(self):
        answer = [gm.solve(self.graph.with_costs(costs)).cost for costs in self.edge_costs]
        return Outcome(answer, self.graph.n_states)

    def prepare_plain(self):
        self.leaving = self.town.adjacency(np.arange(self.town.n_roads))
        self.cost_lists = self.reports.tolist()

    def plain(self):
        return Outcome([self.plain_trip(costs) for costs in self.cost_lists])

    def plain_trip(self, costs):
        leaving = self.leaving
        best = [math.inf] * len(leaving)
        best[self.start] = 0
        heap = [(0, self.start)]
        while heap:
            cost, node = heappop(heap)
            if node == self.goal:
                return cost
            if cost > best[node]:
                continue
            for to, road in leaving[node]:
                new_cost = cost + costs[road]
                if new_cost < best[to]:
                    best[to] = new_cost
                    heappush(heap, (new_cost, to))
        raise NoRouteError

    def prepare_igraph(self):
        self.graph = igraph_graph(self.town.n_nodes, self.town.tails, self.town.heads)
        self.cost_lists = self.reports.tolist()

    def igraph(self):
        tables = [self.graph.distances(self.start, self.goal, costs) for costs in self.cost_lists]
        return Outcome([table[0][0] for table in tables])

    def prepare_rustworkx(self):
        town = self.town
        self.graph = rustworkx_graph(town.n_nodes, town.tails, town.heads, np.arange(town.n_roads))
        self.cost_lists = self.reports.tolist()

    def rustworkx(self):
        from rustworkx import dijkstra_shortest_path_lengths as lengths

        answer = []
        for costs in self.cost_lists:
            found = lengths(self.graph, self.start, costs.__getitem__, goal=self.goal)
            answer.append(found[self.goal])
        return Outcome(answer)


class CostMatrix(Job):
    """Find the cost from each of some places to each other.

    We have the compiled graph ready, and the others their graphs.
    """

    name = "matrix"
    title = "a 30×30 cost matrix on 30,000 nodes"

    def __init__(self, shape=(150, 200), n_places=30):
        rng = np.random.default_rng(1)
        self.town = Town(shape, rng)
        self.places = rng.choice(self.town.n_nodes, n_places, replace=False).tolist()

    def prepare_ours(self):
        self.graph = self.town.compile()

    def ours(self):
        ends = as_ends(self.places)
        return Outcome(gm.cost_matrix(self.graph, ends, ends), self.graph.n_states)

    def prepare_plain(self):
        self.leaving = self.town.adjacency(self.town.seconds)

    def plain(self):
        return Outcome([costs_to(self.leaving, start, self.places) for start in self.places])

    def prepare_igraph(self):
        self.graph = igraph_graph(self.town.n_nodes, self.town.tails, self.town.heads)
        self.costs = self.town.seconds.tolist()

    def igraph(self):
        return Outcome(self.graph.distances(self.places, self.places, self.costs))

    def prepare_rustworkx(self):
        town = self.town
        self.graph = rustworkx_graph(town.n_nodes, town.tails, town.heads, town.seconds)

    def rustworkx(self):
        from rustworkx import dijkstra_shortest_path_lengths as lengths

        matrix = []
        for start in self.places:
            found = lengths(self.graph, start, float)
            # The start itself is not among the nodes found.
            matrix.append([0 if goal == start else found[goal] for goal in self.places])
        return Outcome(matrix)


class Isochrones(Job):
    """For each of some depots, find the nodes within a time limit, as a dict of their distances.

    We have the Network ready and compile it once. The others have their graphs ready.
    The answer is the size of each dict, and the sum of its distances.
    """

    name = "isochrones"
    title = "100 isochrones of half an hour on 100,000 nodes"

    def __init__(self, shape=CITY, n_depots=100, limit=SECONDS_PER_HOUR // 2):
        rng = np.random.default_rng(1)
        self.town = Town(shape, rng)
        self.depots = rng.integers(self.town.n_nodes, size=n_depots).tolist()
        self.limit = limit

    def prepare_ours(self):
        self.roads = self.town.network(seconds=self.town.seconds)

    def ours(self):
        graph = driving_model(self.roads).compile()
        answer = []
        for depot in self.depots:
            solution = gm.solve(graph.with_ends(start={"node": depot}), limit=self.limit)
            answer.append(area_summary(solution.distances_by("node")))
        return Outcome(answer, graph.n_states)

    def prepare_plain(self):
        self.leaving = self.town.adjacency(self.town.seconds)

    def plain(self):
        areas = (dict(dijkstra(self.leaving, depot, self.limit)) for depot in self.depots)
        return Outcome([area_summary(area) for area in areas])

    def prepare_igraph(self):
        self.graph = igraph_graph(self.town.n_nodes, self.town.tails, self.town.heads)
        self.costs = self.town.seconds.tolist()

    def igraph(self):
        answer = []
        for depot in self.depots:
            # igraph's search takes no limit.
            (distances,) = self.graph.distances(depot, weights=self.costs)
            area = {node: cost for node, cost in enumerate(distances) if cost <= self.limit}
            answer.append(area_summary(area))
        return Outcome(answer)


def area_summary(distances):
    return len(distances), sum(distances.values())


class Waypoints(Job):
    """Leave a depot and visit some waypoints in any order, as fast as possible.

    Both sides first find the costs between the places, and then search over the set of places
    visited, as a bit mask. Plain Python does that by Held and Karp's dynamic program. We have the
    Network ready, and plain Python its adjacency lists.
    """

    name = "waypoints"
    title = "16 waypoints in any order on 10,000 nodes"

    def __init__(self, shape=(100, 100), n_waypoints=16):
        rng = np.random.default_rng(1)
        self.town = Town(shape, rng)
        # The depot is the last place, and has no bit in the mask.
        self.places = rng.choice(self.town.n_nodes, n_waypoints + 1, replace=False).tolist()
        self.depot = n_waypoints
        self.waypoints = range(n_waypoints)
        self.all_visited = (1 << n_waypoints) - 1

    def prepare_ours(self):
        self.roads = self.town.network(seconds=self.town.seconds)

    def ours(self):
        ends = as_ends(self.places)
        town_graph = driving_model(self.roads).compile()
        costs = gm.cost_matrix(town_graph, ends, ends)

        def moves(state):
            for waypoint in self.waypoints:
                to = state.replace(visited=state.visited | (1 << waypoint), place=waypoint)
                cost = state.on(costs[:, waypoint], axes=["place"])
                yield gm.Move(f"to {waypoint}", to, when=to.visited != state.visited, cost=cost)

        axes = {"visited": self.all_visited + 1, "place": len(self.places)}
        start = {"visited": 0, "place": self.depot}
        graph = gm.Model(axes, moves, start, goal={"visited": self.all_visited}).compile()
        return Outcome(gm.solve(graph).cost, town_graph.n_states + graph.n_states)

    def prepare_plain(self):
        self.leaving = self.town.adjacency(self.town.seconds)

    def plain(self):
        costs = [costs_to(self.leaving, start, self.places) for start in self.places]
        # For each set of waypoints, the places at which a route through it ends, and its cost.
        endings = [[(self.depot, 0)]]
        for visited in range(1, self.all_visited + 1):
            endings_here = []
            for last in self.waypoints:
                if visited >> last & 1:
                    before = endings[visited ^ (1 << last)]
                    best = min([cost + costs[place][last] for place, cost in before])
                    endings_here.append((last, best))
            endings.append(endings_here)
        return Outcome(min(cost for _, cost in endings[self.all_visited]))


MAIN_ROAD_TOLLS = (1, 10)


class TollRoads(Job):
    """The input of the two jobs in which main roads charge a toll."""

    def __init__(self, shape, most_toll):
        rng = np.random.default_rng(1)
        self.town = Town(shape, rng)
        self.tolls = self.town.is_main * rng.integers(*MAIN_ROAD_TOLLS, size=self.town.n_roads)
        self.most_toll = most_toll
        self.start, self.goal = self.town.long_trips()[0]

    def prepare_ours(self):
        self.roads = self.town.network(seconds=self.town.seconds, toll=self.tolls)

    def model(self, **options):
        def drive(state):
            for road in self.roads.leaving(state):
                to = road.to.replace(toll=state.toll + road["toll"])
                yield gm.Move("drive", to, cost=road["seconds"])

        return gm.Model(
            axes={"toll": self.most_toll + 1, "node": self.roads},
            moves=drive,
            start={"toll": 0, "node": self.start},
            goal={"node": self.goal},
            prefer={"toll": "less"},
            **options,
        )

    def prepare_plain(self):
        self.leaving = self.town.adjacency(self.town.seconds, self.tolls)

    def best_arrivals(self):
        """Yield the Pareto front as (time, toll), the fastest first. This is label setting."""
        leaving = self.leaving
        goal = self.goal
        least_toll = [self.most_toll + 1] * len(leaving)
        heap = [(0, 0, self.start)]
        while heap:
            time, paid, node = heappop(heap)
            if paid >= least_toll[node] or paid >= least_toll[goal]:
                continue
            least_toll[node] = paid
            if node == goal:
                yield time, paid
            for to, seconds, toll in leaving[node]:
                if paid + toll < least_toll[to]:
                    heappush(heap, (time + seconds, paid + toll, to))


class ParetoFront(TollRoads):
    """Find each time and toll of a trip that no other route beats in both.

    We have the Network ready, and plain Python its adjacency lists.
    """

    name = "pareto"
    title = "the Pareto front of time and toll on 3,600 nodes, against label setting"

    def __init__(self, shape=(60, 60), most_toll=10_000):
        super().__init__(shape, most_toll)

    def ours(self):
        graph = self.model().compile()
        times = gm.solve(graph).proven_distances[graph.goals].tolist()
        tolls = [graph.state(goal)["toll"] for goal in graph.goals]
        # The graph also holds some arrivals that others beat, most with no proven time.
        arrivals = [pair for pair in zip(times, tolls, strict=True) if not math.isnan(pair[0])]
        front = []
        least_toll = math.inf
        for time, toll in sorted(arrivals):
            if toll < least_toll:
                front.append((time, toll))
                least_toll = toll
        return Outcome(front, graph.n_states)

    def plain(self):
        return Outcome(list(self.best_arrivals()))


class TollBudget(TollRoads):
    """Find the fastest trip whose tolls stay within a budget. cspy is made for this question.

    We have the Network ready, plain Python its adjacency lists, and cspy its networkx graph.
    """

    name = "toll-budget"
    title = "the fastest trip within a toll budget on 4,900 nodes, against label setting"

    def __init__(self, shape=(70, 70), most_toll=200):
        super().__init__(shape, most_toll)

    def ours(self):
        return best_cost(self.model(until_goal=True).compile())

    def plain(self):
        time, _ = next(self.best_arrivals())
        return Outcome(time)

    def prepare_cspy(self):
        self.graph = cspy_graph(self.town, self.start, self.goal, self.tolls)

    def cspy(self):
        from cspy import BiDirectional

        most = [float(self.town.seconds.sum()), float(self.most_toll)]
        search = BiDirectional(self.graph, max_res=most, min_res=[0, 0], direction="forward")
        search.run()
        return Outcome(search.total_cost)


JOBS = [
    RushHour,
    Battery,
    Timetable,
    ShortTrips,
    NewCosts,
    CostMatrix,
    Isochrones,
    Waypoints,
    ParetoFront,
    TollBudget,
]
