// The marks that the map and its legend are made of. Points are in pixels.

const DARK_INK = "#1f2329"; // on tokens, which are light in either theme
const colours = {};

function readColours() {
  const style = getComputedStyle(document.documentElement);
  for (const name of "paper ink soft line route event chosen wall blank unproven outside link moved".split(
    " ",
  )) {
    colours[name] = style.getPropertyValue(`--${name}`).trim();
  }
  colours.stops = style.getPropertyValue("--ramp").match(/#\w+/g) ?? data.ramp;
  colours.ramp = Array.from({ length: 256 }, (_, level) => {
    const at = (level / 255) * (colours.stops.length - 1);
    const low = Math.min(Math.floor(at), colours.stops.length - 2);
    return mixed(colours.stops[low], colours.stops[low + 1], at - low);
  });
}

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

function mixed(one, other, share) {
  const [from, to] = [one, other].map(channels);
  const digits = from.map((value, i) =>
    Math.round(value + (to[i] - value) * share)
      .toString(16)
      .padStart(2, "0"),
  );
  return `#${digits.join("")}`;
}

/** The colour of a place that holds this state, or none. */
function colourOf(state) {
  if (state === undefined) return data.isCut ? colours.outside : colours.blank;
  if (states.distance[state] < 0) return colours.blank;
  if (states.unproven[state]) return colours.unproven;
  return colours.ramp[Math.round((255 * states.distance[state]) / (data.farthest || 1))];
}

class Pen {
  constructor(surface, width, height) {
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (surface.width !== across || surface.height !== down)
      Object.assign(surface, { width: across, height: down });
    this.context = surface.getContext("2d");
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, width, height);
    Object.assign(this.context, { textBaseline: "middle", lineCap: "round", lineJoin: "round" });
  }

  /** Fill and outline the shape that `trace` makes. */
  shape(trace, { fill, stroke, width = 1, dash = [], alpha = 1 }) {
    const { context } = this;
    context.beginPath();
    trace(context);
    Object.assign(context, {
      fillStyle: fill,
      strokeStyle: stroke,
      lineWidth: width,
      globalAlpha: alpha,
    });
    context.setLineDash(dash);
    if (fill) context.fill();
    if (stroke) context.stroke();
    context.globalAlpha = 1;
  }

  discs(points, radius, style) {
    for (const [x, y] of points)
      this.shape((path) => path.arc(x, y, radius, 0, 2 * Math.PI), style);
  }

  square([x, y], radius, style) {
    this.shape((path) => path.rect(x - radius, y - radius, 2 * radius, 2 * radius), style);
  }

  /** A polygon round a point, whose corners take turns among `radii`. */
  star([x, y], corners, radii, style) {
    this.shape((path) => {
      for (let i = 0; i < corners; i++) {
        const [angle, radius] = [(2 * Math.PI * i) / corners, radii[i % radii.length]];
        path.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
      }
      path.closePath();
    }, style);
  }

  /** Each of `lines` is a list of points. */
  lines(lines, style) {
    this.shape((path) => {
      for (const line of lines) line.forEach((point, i) => path[i ? "lineTo" : "moveTo"](...point));
    }, style);
  }

  /** Diagonal strokes across the squares round these points. */
  hatch(points, radius) {
    const strokesOn = ([x, y]) => [
      [
        [x - radius, y],
        [x, y - radius],
      ],
      [
        [x - radius, y + radius],
        [x + radius, y - radius],
      ],
      [
        [x, y + radius],
        [x + radius, y],
      ],
    ];
    this.lines(points.flatMap(strokesOn), { stroke: "#000000", width: 1.5, alpha: 0.45 });
  }

  text(
    text,
    [x, y],
    size,
    { fill = colours.ink, bold = false, align = "center", room, halo } = {},
  ) {
    const { context } = this;
    const font = `${bold ? 600 : 400} ${size}px system-ui, sans-serif`;
    Object.assign(context, {
      font,
      textAlign: align,
      fillStyle: fill,
      strokeStyle: halo,
      lineWidth: 3,
    });
    context.setLineDash([]);
    if (halo) context.strokeText(text, x, y, room);
    context.fillText(text, x, y, room);
  }

  token(text, point, radius, fill) {
    this.discs([point], radius, { fill, stroke: DARK_INK });
    this.text(text, point, radius * 1.3, { fill: DARK_INK, bold: true, room: radius * 1.7 });
  }

  start(point, radius) {
    this.discs([point], radius, {
      fill: "#ffffff",
      stroke: colours.route,
      width: Math.max(2, radius / 2.5),
    });
  }

  goal(point, radius) {
    this.star(point, 10, [radius * 1.4, radius * 0.62], { fill: colours.route, stroke: "#ffffff" });
  }

  /** An event. One that is still to come is hollow. */
  event(text, point, radius, happened = true) {
    const style = happened
      ? { fill: colours.event, stroke: DARK_INK }
      : { fill: "#ffffff", stroke: "#b07d00" };
    this.star(point, 4, [radius * 1.35], style);
    this.text(text, point, radius * 1.35, { fill: DARK_INK, bold: true, room: radius * 1.6 });
  }

  /** A place on a best route: a frame inside a cell, or a ring round a node. */
  best(point, radius, round) {
    const style = { stroke: colours.route, width: Math.min(radius, 3), alpha: 0.6 };
    if (round) this.discs([point], radius + 3, style);
    else this.square(point, Math.max(radius - 2, radius / 2), style);
  }

  /** A light ring inside a dark one, so that it stands out from walls and floor alike. */
  selection(point, radius, round) {
    for (const [stroke, width] of [
      ["#ffffff", 7],
      ["#6d28d9", 3.5],
    ]) {
      if (round) this.discs([point], radius, { stroke, width });
      else this.square(point, radius, { stroke, width });
    }
  }
}

/** The kinds of line that a route is drawn in. */
const strokes = (width) => ({
  done: { stroke: colours.route, width },
  ahead: { stroke: colours.route, width: Math.max(2, width / 2.5) },
  elsewhere: { stroke: colours.route, width: 1.5, dash: [1, 5] },
  detour: { stroke: colours.chosen, width: Math.max(2, width * 0.6), dash: [7, 6] },
});
