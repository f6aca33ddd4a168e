// The markers and line styles that the map and its legend share. Sizes are in CSS pixels.

import { colours, WHITE } from "./colours.js";

/** @import { Point } from "./geometry.js" */
/** @import { Pen, ShapeStyle } from "./pen.js" */

/**
 * How a move is drawn.
 *
 * - Our route is `done` up to the selected step and `ahead` after it. It is `elsewhere` in a layer
 *   that is not shown.
 * - Another program's route is `theirs` for as long as it is legal, and `illegal` after that.
 * - A selected state that is off our route has its best `wayTo` it, and its best `wayOn` to a goal.
 * @typedef {"done" | "ahead" | "elsewhere" | "theirs" | "illegal" | "wayTo" | "wayOn"} LineKind
 */

/** Tokens and events are light in either theme, so the ink on them is always dark. */
const DARK_INK = "#1f2329";
const FUTURE_EVENT_OUTLINE = "#b07d00";

/** The selection's colour on the map. It has a white border, and so suits either theme. */
export const SELECTION_PURPLE = "#6d28d9";

/** With more markers of one kind than this, they shrink with the map as it zooms out. */
export const MAX_LARGE_MARKERS = 60;

/** How much wider than a line its border is. */
const BORDER_WIDTH = 2.5;

/**
 * Return the style of each kind of line, from the bottom to the top.
 * @param {number} width The width of our route.
 * @returns {Map<LineKind, ShapeStyle & {width: number}>}
 */
function lineStyles(width) {
  const thin = Math.max(2.5, width * 0.6);
  return new Map([
    // Their route is wide and lies under ours, so both show where they go the same way.
    ["theirs", { stroke: colours.theirs, width: width + 4 }],
    ["illegal", { stroke: colours.theirs, width: thin, dash: [3, 6] }],
    // So do the ways of a state off the route, which often share a part of it.
    ["wayTo", { stroke: colours.way, width: width + 3 }],
    ["wayOn", { stroke: colours.selection, width: width + 2, dash: [0.1, width + 5] }],
    ["elsewhere", { stroke: colours.route, width: 2, dash: [1, 5] }],
    ["ahead", { stroke: colours.route, width: thin }],
    ["done", { stroke: colours.route, width: width + 1 }],
  ]);
}

/**
 * Draw lines of several kinds. Each has a border, so that it shows on walls and on any colour.
 * @param {Pen} pen
 * @param {Map<LineKind, Point[][]>} lines
 * @param {{width: number}} options
 */
export function drawLines(pen, lines, { width }) {
  const styles = lineStyles(width);
  for (const [kind, style] of styles) {
    const border = { ...style, stroke: colours.paper, width: style.width + BORDER_WIDTH };
    pen.lines(lines.get(kind) ?? [], border);
  }
  for (const [kind, style] of styles) pen.lines(lines.get(kind) ?? [], style);
}

/**
 * Draw the cross that marks a move which is refused.
 * @param {Pen} pen
 * @param {Point} point
 * @param {{radius: number}} options
 */
export function drawCross(pen, [x, y], { radius }) {
  /** @type {Point[][]} */
  const strokes = [-radius, radius].map((rise) => [
    [x - radius, y - rise],
    [x + radius, y + rise],
  ]);
  pen.lines(strokes, { stroke: WHITE, width: 5.5 });
  pen.lines(strokes, { stroke: DARK_INK, width: 2.5 });
}

/**
 * Draw the sign that marks where their route goes wrong.
 * @param {Pen} pen
 * @param {Point} point
 * @param {{radius: number}} options
 */
export function drawFault(pen, point, { radius }) {
  pen.disc(point, radius, { fill: colours.theirs, stroke: colours.paper, width: 2 });
  pen.text("!", point, { size: radius * 1.6, fill: colours.paper, bold: true });
}

/**
 * Draw the ring that marks a start.
 * @param {Pen} pen
 * @param {Point} point
 * @param {{radius: number}} options
 */
export function drawStart(pen, point, { radius }) {
  pen.disc(point, radius, { fill: WHITE, stroke: colours.route, width: Math.max(2, radius / 2.5) });
}

/**
 * Draw the five-pointed star that marks a goal.
 * @param {Pen} pen
 * @param {Point} point
 * @param {{radius: number}} options
 */
export function drawGoal(pen, point, { radius }) {
  const star = { corners: 10, radii: [radius * 1.4, radius * 0.62] };
  pen.polygon(point, star, { fill: colours.route, stroke: WHITE });
}

/**
 * Draw a symbol on a coloured disc.
 * @param {Pen} pen
 * @param {Point} point
 * @param {{radius: number, symbol: string, fill: string}} options
 */
export function drawToken(pen, point, { radius, symbol, fill }) {
  pen.disc(point, radius, { fill, stroke: DARK_INK });
  const size = radius * 1.3;
  pen.text(symbol, point, { size, fill: DARK_INK, bold: true, maxWidth: radius * 1.7 });
}

/**
 * Draw the diamond that marks an event. It is hollow if the event is still to come.
 * @param {Pen} pen
 * @param {Point} point
 * @param {{radius: number, happened: boolean, symbol?: string}} options
 */
export function drawEvent(pen, point, { radius, happened, symbol = "" }) {
  const size = radius * 1.35;
  const diamond = { corners: 4, radii: [size] };
  if (happened) pen.polygon(point, diamond, { fill: colours.event, stroke: DARK_INK });
  else pen.polygon(point, diamond, { fill: WHITE, stroke: FUTURE_EVENT_OUTLINE });
  pen.text(symbol, point, { size, fill: DARK_INK, bold: true, maxWidth: radius * 1.6 });
}

/**
 * Mark a spot on a best route, with a ring round a node or a frame inside a cell.
 * @param {Pen} pen
 * @param {Point} point
 * @param {{radius: number, round: boolean}} options
 */
export function drawBestSpot(pen, point, { radius, round }) {
  const style = { stroke: colours.route, width: Math.min(radius, 3), alpha: 0.6 };
  if (round) pen.disc(point, radius + 3, style);
  else pen.square(point, Math.max(radius - 2, radius / 2), style);
}

/**
 * Mark the selected spot. A dark line on a light one stands out from walls and floor alike.
 * @param {Pen} pen
 * @param {Point} point
 * @param {{radius: number, round: boolean}} options
 */
export function drawSelection(pen, point, { radius, round }) {
  const light = { stroke: WHITE, width: 7 };
  const dark = { stroke: SELECTION_PURPLE, width: 3.5 };
  for (const style of [light, dark]) {
    if (round) pen.disc(point, radius, style);
    else pen.square(point, radius, style);
  }
}

/**
 * Draw three diagonal strokes across the square round each point.
 * @param {Pen} pen
 * @param {Point[]} points
 * @param {{radius: number}} options
 */
export function drawHatching(pen, points, { radius }) {
  const strokes = { stroke: "#000000", width: 1.5, alpha: 0.45 };
  pen.shape((path) => {
    for (const [x, y] of points) {
      path.moveTo(x - radius, y);
      path.lineTo(x, y - radius);
      path.moveTo(x - radius, y + radius);
      path.lineTo(x + radius, y - radius);
      path.moveTo(x, y + radius);
      path.lineTo(x + radius, y);
    }
  }, strokes);
}
