// The legend. It draws its samples with the map's own pen, and lists only what this page can show.

const present = new Set();
for (const board of data.grid
  ? [data.grid.board ?? [], ...(data.looks?.onGrid ? data.looks.boards : [])]
  : []) {
  for (const row of board) for (const text of row) present.add(text);
}
const holds = Object.fromEntries(
  ["start", "starred", "unproven"].map((flag) => [flag, states[flag].includes(1)]),
);

function entry(text, draw) {
  const sample = element("canvas", { "aria-hidden": true });
  draw(new Pen(sample, 22, 18), [11, 9]);
  return element("li", {}, sample, text);
}

function swatch(text, fill) {
  const style = { fill, stroke: colours.link };
  return entry(text, (pen, point) =>
    ground?.round ? pen.discs([point], 7, style) : pen.square(point, 7, style),
  );
}

const lineEntry = (text, name) =>
  entry(text, (pen) =>
    pen.lines(
      [
        [
          [2, 9],
          [20, 9],
        ],
      ],
      strokes(4)[name],
    ),
  );

/** One entry for each kind of cell, with the symbols of it that occur. */
function symbolEntries() {
  const kinds = new Map();
  for (const [text, { name, bare }] of symbols) {
    if (present.has(text) && !bare) kinds.set(name, [...(kinds.get(name) ?? []), text]);
  }
  return [...kinds].map(([name, texts]) => {
    const { wall, token } = symbolOf(texts[0]);
    const all = texts.length > 1 ? `${name} (${clipped(texts.join(" "), 20)})` : name;
    if (wall) return swatch(name, colours.wall);
    return entry(all, (pen, point) =>
      token
        ? pen.token(texts[0], point, 8, token)
        : pen.text(texts[0], point, 13, { bold: true, room: 20 }),
    );
  });
}

const entersWalls =
  Boolean(data.grid?.board) &&
  (() => {
    const texts = rowsOf(data.grid.board).flat();
    return everyState.some(
      (state) => states.distance[state] >= 0 && symbolOf(texts[spots[state]]).wall,
    );
  })();

function drawLegend() {
  if (!ground) return fill(byId("legend"), [swatch("changed by the last move", colours.moved)]);
  const ramp = element("span", { class: "ramp" });
  ramp.style.background = `linear-gradient(to right, ${colours.stops})`;
  const least = chosen.merged ? "least distance" : "distance";
  fill(byId("legend"), [
    element("li", {}, `${least} from the start: 0`, ramp, number(data.farthest)),
    swatch(data.blank, colours.blank),
    holds.unproven && swatch("distance not proven", colours.unproven),
    data.isCut && swatch("not in the cut", colours.outside),
    ...symbolEntries(),
    entersWalls &&
      entry("wall that can be entered", (pen, point) => {
        pen.square(point, 7, { fill: mixed(colours.ramp[128], colours.wall, ENTERED) });
        pen.hatch([point], 7);
      }),
    holds.start && entry("start state", (pen, point) => pen.start(point, 5)),
    holds.starred && entry("goal state", (pen, point) => pen.goal(point, 6)),
    entry("selected", (pen, point) => pen.selection(point, 6, ground.round)),
    lastStep > 0 && [lineEntry("route so far", "done"), lineEntry("still to go", "ahead")],
    lastStep > 0 && isLayered && !chosen.merged && lineEntry("in other layers", "elsewhere"),
    lineEntry(
      route.length ? "way to a state off the route" : "way to the selected state",
      "detour",
    ),
    chosen.best &&
      entry("on a best route", (pen, point) => pen.best(point, ground.round ? 4 : 8, ground.round)),
    data.marks.length > 0 && entry(data.events, (pen, point) => pen.event("", point, 6)),
    data.marks.length > 0 &&
      entry("later on the route", (pen, point) => pen.event("", point, 6, false)),
  ]);
}
