// The selected state: what is known of it, and the small graph of its moves in and out.

const MOST_MOVES = 8; // a side, until the reader asks for the rest

/** A look as a small table. The symbols that are not where they were `before` stand out. */
function boardElement(board, before = board) {
  const [rows, old] = [board, before].map(rowsOf);
  const cols = Math.max(...rows.map((row) => row.length));
  const cells = rows.flatMap((row, r) =>
    Array.from({ length: cols }, (_, c) => {
      const text = row[c] ?? "";
      const { wall, bare, token } = symbolOf(text);
      const classes = wall ? "wall" : bare ? "" : `${token ? "token" : ""} ${old[r]?.[c] === text ? "" : "changed"}`;
      const cell = element("span", { class: classes }, !wall && !bare && text);
      if (token && !bare) cell.style.background = token;
      return cell;
    }),
  );
  return element("span", { class: "board", style: `--rows: ${rows.length}; --cols: ${cols}`, "aria-hidden": true }, cells);
}

/** A state's look, if the map does not show it and it is small enough to stand for the state. */
function thumbnail(state, before) {
  const board = !data.looks?.onGrid && lookOf(state);
  return board && board.length <= 6 && board.every((row) => row.length <= 6) && boardElement(board, before);
}

function verdict(state) {
  const [reach, onward] = [states.distance[state], states.onward?.[state]];
  if (stepOf.has(state)) return `step ${stepOf.get(state)} of the route`;
  if (states.best[state]) return "on another best route";
  if (!(route.length && states.onward)) return route.length > 0 && "off the route";
  if (reach < 0 || onward < 0) return "no route passes here";
  return `the best way through here costs ${number(reach + onward)}, which is ${number(reach + onward - data.cost)} more`;
}

function drawFacts(state) {
  const onward = states.onward?.[state];
  const roles = [
    states.start[state] && "a start",
    states.goal[state] && "a goal",
    states.outside[state] && "not in the cut",
    states.unexpanded[state] && "not expanded",
    `id ${states.id[state]}`,
  ];
  const facts = [
    ["from the start", distanceText(state)],
    ["to a goal", onward !== undefined && (onward < 0 ? "none can be reached" : number(onward))],
    ["route", verdict(state)],
    ["event", isOnRoute() && eventsAt(chosen.step).join("; ")],
    ["state", roles.filter(Boolean).join(", ")],
  ];
  const lines = facts.filter(([, text]) => text);
  fill(byId("facts"), lines.flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]));
}

/** The moves into or out of a state: the route's first, then the tight, then the nearest. */
function movesOf(state, side) {
  const [near, far] = side === "in" ? [edges.target, edges.source] : [edges.source, edges.target];
  const moves = placesOf(near, state).map((edge) => {
    const [source, target, cost] = [edges.source[edge], edges.target[edge], edges.cost[edge]];
    const step = stepOf.get(source);
    const taken = step !== undefined && route[step + 1] === target;
    const kind = taken ? "route" : edges.tight[edge] ? "tight" : "slack";
    const loss = kind === "slack" && distance(source) + cost - distance(target);
    return { other: far[edge], name: taken ? moveInto(step + 1) : data.moves[edges.move[edge]], cost, kind, loss };
  });
  const rank = ({ kind }) => ["route", "tight", "slack"].indexOf(kind);
  return moves.sort((a, b) => rank(a) - rank(b) || distance(a.other) - distance(b.other) || 0);
}

function moveItem({ other, name, cost, kind, loss }) {
  const picture = thumbnail(other, lookOf(chosen.state));
  const reach = states.distance[other] < 0 ? "–" : (states.unproven[other] ? "≤" : "") + number(states.distance[other]);
  const title = `${label(other)}; distance: ${distanceText(other)}`;
  const role = { route: "on the route", tight: "tight", slack: "not tight" }[kind];
  const node = element(
    "button",
    { class: "node", title, "aria-label": `${name}, cost ${number(cost)}, ${role}: ${title}`, onclick: () => select(other) },
    picture || element("span", {}, clipped(contrast(other, chosen.state), 120)),
    element("b", {}, reach),
  );
  const price = `cost ${number(cost)}${loss > 0 && loss < Infinity ? ` (+${number(loss)})` : ""}`;
  return element("li", { "data-kind": kind }, node, element("span", { class: "move" }, element("span", {}, name), soft(price)));
}

/** At first, a reachable state's moves from unreachable ones are folded away: they explain nothing. */
function drawSide(side, asked) {
  const { state } = chosen;
  const moves = movesOf(state, side);
  const telling = moves.filter(({ other }) => states.distance[other] >= 0 || states.distance[state] < 0).length;
  const most = asked ?? Math.min(MOST_MOVES, telling);
  const rest = `${moves.length - most} more${most >= telling ? ", from unreachable states" : ""}…`;
  const cutAway = (side === "in" ? states.cutIn : states.cutOut)?.[state];
  const unknown = side === "in" ? data.isPartial : states.unexpanded[state];
  const more = () => {
    drawSide(side, most + 100);
    byId(side).children[most].querySelector("button").focus();
    drawWires();
  };
  const notes = [
    moves.length > most && element("button", { class: "more", onclick: more }, rest),
    cutAway > 0 && soft(`${plural(cutAway, "move")} ${side} cut away`),
    unknown && soft(side === "in" ? "unexpanded states may add moves in" : "its moves were never asked for"),
    !(moves.length || cutAway || unknown) && soft(`no moves ${side}`),
  ];
  refill(byId(side), [...moves.slice(0, most).map(moveItem), ...notes.map((note) => note && element("li", {}, note))]);
}

/** Join each neighbour to the state, wherever the browser has put them. Outer wires pass outside. */
function drawWires() {
  const [origin, centre] = ["neighbours", "state"].map((id) => byId(id).getBoundingClientRect());
  const wires = ["in", "out"].flatMap((side) =>
    [...byId(side).querySelectorAll("[data-kind]")].flatMap((item, i, items) => {
      const node = item.firstChild.getBoundingClientRect();
      const [y, gap] = [node.top + node.height / 2 - origin.top, Math.min(12, 36 / items.length)];
      const classes = `wire ${item.dataset.kind}`;
      if (side === "in") {
        const [x, end] = [origin.width - 16 - gap * i, centre.top - origin.top - 2];
        const line = `M${node.right - origin.left} ${y}H${x - 12}q12 0 12 12V${end}`;
        return [svgPath(classes, line), svgPath(`${classes} head`, `M${x - 4} ${end - 7}l4 7l4 -7`)];
      }
      const [x, end] = [16 + gap * (items.length - 1 - i), node.left - origin.left - 2];
      const line = `M${x} ${centre.bottom - origin.top}V${y - 12}q0 12 12 12H${end}`;
      return [svgPath(classes, line), svgPath(`${classes} head`, `M${end - 7} ${y - 4}l7 4l-7 4`)];
    }),
  );
  fill(byId("wires"), wires);
}

/** The reachable states on the same place in other layers, nearest first. */
function drawTwins(state) {
  const here = isLayered && spots?.[state] >= 0 ? placesOf(spots, spots[state]) : [];
  const twins = here.filter((twin) => twin !== state && distance(twin) < Infinity).sort((a, b) => distance(a) - distance(b));
  const chips = twins.slice(0, 12).map((twin) =>
    element("button", { onclick: () => select(twin) }, `${clipped(layerLabel(twin), 80)} `, element("b", {}, distanceText(twin))),
  );
  const parts = () => [
    element("h2", {}, `This ${ground.noun} in other layers`),
    element("div", { class: "chips" }, chips, chipNote(twins.length - chips.length)),
  ];
  refill(byId("twins"), twins.length ? parts() : []);
}

function drawState() {
  const { state } = chosen;
  const look = lookOf(state);
  drawFacts(state);
  fill(byId("state"), [thumbnail(state), element("span", {}, clipped(label(state), 2000))]);
  drawSide("in");
  drawSide("out");
  drawWires();
  drawTwins(state);
  byId("look").textContent = look ? look.map((row) => (Array.isArray(row) ? row.join(" ") : row)).join("\n") : "";
  if (ground) return;
  const before = lookOf(isOnRoute() ? route[chosen.step - 1] : states.before[state]);
  fill(byId("portrait"), [look ? boardElement(look, before) : soft("The page had no room for this state's look.")]);
}

/** The state with this label or id; or the nearest that has the given values, and else the selected's. */
function find(text) {
  if (!data.axes[0].name && data.axes[0].texts.includes(text)) return data.axes[0].texts.indexOf(text);
  if (/^(id )?\d+$/.test(text)) return placesOf(states.id, Number(text.replace("id ", "")))[0];
  const given = [...text.matchAll(/([\p{L}\w]+)\s*=\s*(.*?)[,\s]*(?=(?<![\p{L}\w])[\p{L}\w]+\s*=|$)/gu)].map(([, name, value]) => {
    const axis = data.axes.find((each) => each.name === name);
    return { axis, index: axis?.texts.indexOf(value) };
  });
  const matches = everyState.filter((state) => given.length && given.every(({ axis, index }) => axis && axis.of[state] === index));
  const rest = data.axes.filter((axis) => !given.some((each) => each.axis === axis));
  return matches.find((state) => rest.every(({ of }) => of[state] === of[chosen.state])) ?? nearestOf(matches);
}

function startState() {
  const key = (kind, text) => {
    const sample = document.createElementNS(byId("wires").namespaceURI, "svg");
    return element("li", {}, fill(sample, [svgPath(`wire ${kind}`, "M0 9H22")]), text);
  };
  fill(byId("wire-legend"), [
    route.length > 0 && key("route", "the route"),
    key("tight", "tight: a cheapest way to its target"),
    key("slack", "not tight: (+2) is 2 dearer than the cheapest"),
    element("li", {}, element("b", {}, "bold:"), "distance from the start"),
  ]);
  byId("wanted").placeholder = `an id, or ${clipped(label(data.focus), 60)}`;
  byId("finder").onsubmit = (event) => {
    event.preventDefault();
    const state = find(byId("wanted").value.trim());
    if (state === undefined) byId("not-found").textContent = "This page holds no such state.";
    else select(state);
  };
  new ResizeObserver(drawWires).observe(byId("neighbours"));
  watchers.push(drawState, () => (byId("not-found").textContent = ""));
}
