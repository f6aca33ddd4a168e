// The graph, as payload.py describes it. A state is its place in the columns of `states`.

async function unpack(text) {
  const packed = atob(text);
  const bytes = new Uint8Array(packed.length).map((_, at) => packed.charCodeAt(at));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).json();
}

const data = await unpack(byId("data").textContent);
const { states, edges, spots } = data;
const route = data.route.states;
const lastStep = route.length - 1;
const stepOf = new Map(route.map((state, step) => [state, step]));
const everyState = states.id.map((_, state) => state);

const spelled = (axes, state) =>
  axes.map(({ name, texts, of }) => (name ? `${name}=` : "") + texts[of[state]]).join(" ");
const label = (state) => spelled(data.axes, state);
const layerLabel = (state) =>
  spelled(
    data.axes.filter((axis) => axis.layered),
    state,
  );
/** The part of a state's label that differs from another state's. */
const contrast = (state, other) =>
  spelled(
    data.axes.filter((axis) => axis.of[state] !== axis.of[other]),
    state,
  ) || "itself";

/** The proven distance, or Infinity. */
const distance = (state) =>
  states.distance[state] < 0 || states.unproven[state] ? Infinity : states.distance[state];
const isNearer = (state, other) => other === undefined || distance(state) < distance(other);
const nearestOf = (some) =>
  some.reduce((best, state) => (isNearer(state, best) ? state : best), undefined);

function distanceText(state) {
  if (states.distance[state] < 0) return data.blank;
  return (states.unproven[state] ? "at most " : "") + number(states.distance[state]);
}

/** Every place in a column that holds a value. */
function placesOf(column, value) {
  const places = [];
  for (let at = column.indexOf(value); at >= 0; at = column.indexOf(value, at + 1)) places.push(at);
  return places;
}

/** The states of a cheapest way to a state, as far back as the page holds them. */
function wayTo(state) {
  const way = [];
  for (let at = state; at >= 0; at = states.before[at]) way.push(at);
  return way.reverse();
}

/** The states of each layer that are inside the cut. */
const layers = [];
for (const state of everyState) {
  const members = (layers[states.layer[state]] ??= []);
  if (!states.outside[state]) members.push(state);
}
const isLayered = data.axes.some((axis) => axis.layered);

const marksAt = new Map();
for (const mark of data.marks) marksAt.set(mark.step, [...(marksAt.get(mark.step) ?? []), mark]);
const changesLayer = (step) =>
  step > 0 && states.layer[route[step]] !== states.layer[route[step - 1]];
/** The steps at which something happens. */
const milestones = [...route.keys()].filter(
  (step) => step === 0 || step === lastStep || marksAt.has(step) || changesLayer(step),
);

// Boards are rows of symbols: the input's grid, or how a state looks.

const symbols = new Map(data.symbols);
const symbolOf = (text) => symbols.get(text) ?? { name: "", token: "#ffffff" };
const lookOf = (state) => data.looks?.boards[data.looks.of[state]];
const rowsOf = (board) => board.map((row) => [...row]);
