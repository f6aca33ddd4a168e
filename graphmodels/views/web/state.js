// The selected state: what is known of it, and of its place in other layers.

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
  fill(
    byId("facts"),
    lines.flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]),
  );
}

/** The reachable states on the same place in other layers, nearest first. */
function drawTwins(state) {
  const here = isLayered && spots?.[state] >= 0 ? placesOf(spots, spots[state]) : [];
  const twins = here
    .filter((twin) => twin !== state && distance(twin) < Infinity)
    .sort((a, b) => distance(a) - distance(b));
  const chips = twins
    .slice(0, 12)
    .map((twin) =>
      element(
        "button",
        { onclick: () => select(twin) },
        `${clipped(layerLabel(twin), 80)} `,
        element("b", {}, distanceText(twin)),
      ),
    );
  const parts = () => [
    element("h2", {}, `This ${ground.noun} in other layers`),
    element("div", { class: "chips" }, chips, chipNote(twins.length - chips.length)),
  ];
  refill(byId("twins"), twins.length ? parts() : []);
}

function drawState() {
  const { state } = chosen;
  drawFacts(state);
  fill(byId("state"), [
    thumbnail(state, ground ? 40 : 6),
    element("span", {}, clipped(label(state), 2000)),
  ]);
  drawTwins(state);
}
