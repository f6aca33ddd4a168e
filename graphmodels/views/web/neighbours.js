// The small graph of the selected state's moves in and out.

const MOST_MOVES = 8; // a side, until the reader asks for the rest

/** The moves into or out of a state: the route's first, then the tight, then the nearest. */
function movesOf(state, side) {
  const [near, far] = side === "in" ? [edges.target, edges.source] : [edges.source, edges.target];
  const moves = placesOf(near, state).map((edge) => {
    const [source, target, cost] = [edges.source[edge], edges.target[edge], edges.cost[edge]];
    const step = stepOf.get(source);
    const taken = step !== undefined && route[step + 1] === target;
    const kind = taken ? "route" : edges.tight[edge] ? "tight" : "slack";
    const loss = kind === "slack" && distance(source) + cost - distance(target);
    return {
      other: far[edge],
      name: taken ? moveInto(step + 1) : data.moves[edges.move[edge]],
      cost,
      kind,
      loss,
    };
  });
  const rank = ({ kind }) => ["route", "tight", "slack"].indexOf(kind);
  return moves.sort((a, b) => rank(a) - rank(b) || distance(a.other) - distance(b.other) || 0);
}

function moveItem({ other, name, cost, kind, loss }) {
  const picture = thumbnail(other, 6, lookOf(chosen.state));
  const reach =
    states.distance[other] < 0
      ? "–"
      : (states.unproven[other] ? "≤" : "") + number(states.distance[other]);
  const title = `${label(other)}; distance: ${distanceText(other)}`;
  const role = { route: "on the route", tight: "tight", slack: "not tight" }[kind];
  const node = element(
    "button",
    {
      class: "node",
      title,
      "aria-label": `${name}, cost ${number(cost)}, ${role}: ${title}`,
      onclick: () => select(other),
    },
    picture || element("span", {}, clipped(contrast(other, chosen.state), 120)),
    element("b", {}, reach),
  );
  const price = `cost ${number(cost)}${loss > 0 && loss < Infinity ? ` (+${number(loss)})` : ""}`;
  return element(
    "li",
    { "data-kind": kind },
    node,
    element("span", { class: "move" }, element("span", {}, name), soft(price)),
  );
}

/** At first, a reachable state's moves from unreachable ones are folded away: they explain nothing. */
function drawSide(side, asked) {
  const { state } = chosen;
  const moves = movesOf(state, side);
  const telling = moves.filter(
    ({ other }) => states.distance[other] >= 0 || states.distance[state] < 0,
  ).length;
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
    unknown &&
      soft(side === "in" ? "unexpanded states may add moves in" : "its moves were never asked for"),
    !(moves.length || cutAway || unknown) && soft(`no moves ${side}`),
  ];
  refill(byId(side), [
    ...moves.slice(0, most).map(moveItem),
    ...notes.map((note) => note && element("li", {}, note)),
  ]);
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
        return [
          svgPath(classes, line),
          svgPath(`${classes} head`, `M${x - 4} ${end - 7}l4 7l4 -7`),
        ];
      }
      const [x, end] = [16 + gap * (items.length - 1 - i), node.left - origin.left - 2];
      const line = `M${x} ${centre.bottom - origin.top}V${y - 12}q0 12 12 12H${end}`;
      return [svgPath(classes, line), svgPath(`${classes} head`, `M${end - 7} ${y - 4}l7 4l-7 4`)];
    }),
  );
  fill(byId("wires"), wires);
}

function startNeighbours() {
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
  new ResizeObserver(drawWires).observe(byId("neighbours"));
  watchers.push(() => {
    drawSide("in");
    drawSide("out");
    drawWires();
  });
}
