// Drawing the map: the base map, and on it the route, the selected state and the markers.

import { screenPointOf } from "./base_map.js";
import { styleOf } from "./boards.js";
import { scaled } from "./geometry.js";
import { NO_SPOT } from "./graph.js";
import { mapContents } from "./map_contents.js";
import {
  drawBestSpot,
  drawCross,
  drawEvent,
  drawFault,
  drawGoal,
  drawLines,
  drawSelection,
  drawStart,
  MAX_LARGE_MARKERS,
} from "./markers.js";
import { overlayOf } from "./overlay.js";
import { data } from "./payload.js";
import { Pen } from "./pen.js";
import { Polyline } from "./polyline.js";
import { selection } from "./selection.js";

/** @import { BaseMap } from "./base_map.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { Grid } from "./payload.js" */

/** Nodes with a smaller radius would hide the route, so they are drawn under it. */
const MIN_RADIUS_OVER_ROUTE = 7;

// Sizes in pixels. Each is a share of a spot's radius, within limits.
const ROUTE_WIDTH = { share: 0.3, min: 3.5, max: 6 };
const MARKER_RADIUS = { share: 0.42, min: 5, max: 11 };
const EVENT_RADIUS = { share: 0.6, min: 6, max: 16 };
const CROWDED_EVENT_RADIUS = { ...EVENT_RADIUS, min: 2 };
const CROSS_RADIUS = { share: 0.22, min: 3.5, max: 6 };
const FAULT_RADIUS = { share: 0.4, min: 8, max: 13 };
const CELL_CORNER_OFFSET = { share: 0.6, min: 6, max: 22 };
const NODE_CORNER_OFFSET = { ...CELL_CORNER_OFFSET, share: 0.85 };

/** Where starts and goals are many, a marker's radius is at most this share of a spot's. */
const CROWDED_MARKER_SHARE = 0.6;

/** The radius of an event in the corner of a cell, as a share of a marker's. */
const CORNER_EVENT_SHARE = 0.7;

// How many pixels outside a spot the selection's outline is.
const SELECTION_GAP_ON_GRID = 2;
const SELECTION_GAP_ON_CHART = 4;

// A cross is drawn only on a line of so many pixels or more. On a chart it stays near its node.
const MIN_LENGTH_FOR_CROSS = 14;
const MAX_CROSS_DISTANCE = 42;

const MIN_SELECTION_RADIUS = 9;
const MIN_RADIUS_FOR_CORNER_FAULT = 12;
const MIN_RADIUS_FOR_EVENT_SYMBOL = 5;

// How many pixels outside the view these may be, and still be drawn.
const MARKER_SLACK = 20;
const BEST_SPOT_SLACK = 50;

/** @type {Point} */
const TOP_LEFT = [-1, -1];
/** @type {Point} */
const TOP_RIGHT = [1, -1];
/** @type {Point} */
const BOTTOM_RIGHT = [1, 1];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {BaseMap} map
 */
export function drawMap(canvas, map) {
  const pen = new Pen(canvas, map.camera);
  const { shown } = mapContents();
  const overlay = overlayOf(map);
  const routeIsOnTop = map.isStreetMap || (map.round && map.spotRadius() < MIN_RADIUS_OVER_ROUTE);

  map.drawBackground(pen, shown);
  if (selection.best) markBestSpots(pen, map);
  if (routeIsOnTop) map.drawDetails(pen, shown);
  drawOverlayLines(pen, map, overlay);
  if (!routeIsOnTop) map.drawDetails(pen, shown);
  if (data.grid) markEvents(pen, map, data.grid, overlay);
  markSelectedState(pen, map);
  markStartsAndGoals(pen, map);
  markClosedSpots(pen, map, overlay);
  markFault(pen, map, overlay);
  map.drawFrame(pen);
}

/**
 * @param {Pen} pen
 * @param {BaseMap} map
 * @param {Overlay} overlay
 */
function drawOverlayLines(pen, map, { lines }) {
  /** @type {Overlay["lines"]} */
  const onScreen = new Map();
  for (const [kind, ofKind] of lines) {
    onScreen.set(
      kind,
      ofKind.flatMap((line) => partsInView(map, line)),
    );
  }
  drawLines(pen, onScreen, { width: scaled(map.spotRadius(), ROUTE_WIDTH) });
}

/**
 * Return the parts of a line that may be in view, on the screen. Dashes out of view take time too.
 * @param {BaseMap} map
 * @param {Point[]} line
 */
function partsInView({ camera }, line) {
  const points = line.map((point) => camera.toScreen(point));
  /** @type {Point[][]} */
  const parts = [];
  let isOpen = false;
  for (let index = 1; index < points.length; index++) {
    const isInView = camera.mayShowLine(points[index - 1], points[index]);
    if (isInView && !isOpen) parts.push([points[index - 1]]);
    if (isInView) parts[parts.length - 1].push(points[index]);
    isOpen = isInView;
  }
  return parts;
}

/**
 * Draw a cross on the way to each spot that the selected state may not move to.
 * @param {Pen} pen
 * @param {BaseMap} map
 * @param {Overlay} overlay
 */
function markClosedSpots(pen, map, { closed }) {
  const radius = scaled(map.spotRadius(), CROSS_RADIUS);
  for (const line of closed) {
    const onScreen = new Polyline(line.map((point) => map.camera.toScreen(point)));
    const { length } = onScreen;
    if (length < MIN_LENGTH_FOR_CROSS) continue;
    // On a grid, the cross is on the border of the cell that may not be entered.
    const along = map.round ? Math.min(length / 2, MAX_CROSS_DISTANCE) : length - map.spotRadius();
    drawCross(pen, onScreen.pointAt(along), { radius });
  }
}

/**
 * @param {Pen} pen
 * @param {BaseMap} map
 * @param {Overlay} overlay
 */
function markFault(pen, map, { fault }) {
  if (fault === NO_SPOT) return;
  // In a corner, it leaves the spot's own name or symbol to be read.
  const isSmall = map.spotRadius() < MIN_RADIUS_FOR_CORNER_FAULT;
  const point = isSmall ? middleOf(map, fault) : cornerOf(map, fault, BOTTOM_RIGHT);
  drawFault(pen, point, { radius: scaled(map.spotRadius(), FAULT_RADIUS) });
}

/**
 * @param {Pen} pen
 * @param {BaseMap} map
 */
function markBestSpots(pen, map) {
  const options = { radius: map.spotRadius(), round: map.round };
  for (const spot of mapContents().bestSpots) {
    const point = middleOf(map, spot);
    if (map.camera.isInView(point, BEST_SPOT_SLACK)) drawBestSpot(pen, point, options);
  }
}

/**
 * @param {Pen} pen
 * @param {BaseMap} map
 */
function markSelectedState(pen, map) {
  const point = screenPointOf(map, selection.state);
  if (!point) return;
  const gap = map.round ? SELECTION_GAP_ON_CHART : SELECTION_GAP_ON_GRID;
  const radius = Math.max(map.spotRadius() + gap, MIN_SELECTION_RADIUS);
  drawSelection(pen, point, { radius, round: map.round });
}

/**
 * @param {Pen} pen
 * @param {BaseMap} map
 */
function markStartsAndGoals(pen, map) {
  const { startSpots, goalSpots } = mapContents();
  let radius = scaled(map.spotRadius(), MARKER_RADIUS);
  if (startSpots.size + goalSpots.size > MAX_LARGE_MARKERS) {
    radius = Math.min(radius, map.spotRadius() * CROWDED_MARKER_SHARE);
  }
  for (const point of markerPointsInView(map, startSpots)) drawStart(pen, point, { radius });
  for (const point of markerPointsInView(map, goalSpots)) drawGoal(pen, point, { radius });
}

/**
 * Return where to mark some spots. On a spot that already shows something, that is a corner.
 * @param {BaseMap} map
 * @param {Set<number>} markedSpots
 */
function markerPointsInView(map, markedSpots) {
  const points = [];
  for (const spot of markedSpots) {
    const isEmpty = map.isStreetMap || (!map.round && styleOf(map.symbolAt(spot)).bare);
    const point = isEmpty ? middleOf(map, spot) : cornerOf(map, spot, TOP_LEFT);
    if (map.camera.isInView(point, MARKER_SLACK)) points.push(point);
  }
  return points;
}

/**
 * Mark each event with its symbol. If the input's cell has that symbol, mark only its corner.
 * @param {Pen} pen
 * @param {BaseMap} map
 * @param {Grid} grid
 * @param {Overlay} overlay
 */
function markEvents(pen, map, { shape: [, cols], board }, { events }) {
  const isCrowded = events.length > MAX_LARGE_MARKERS;
  const fullRadius = scaled(map.spotRadius(), isCrowded ? CROWDED_EVENT_RADIUS : EVENT_RADIUS);
  const cornerRadius = scaled(map.spotRadius(), MARKER_RADIUS) * CORNER_EVENT_SHARE;
  const symbolFits = fullRadius >= MIN_RADIUS_FOR_EVENT_SYMBOL;

  for (const { row, col, symbol, happened } of events) {
    const spot = row * cols + col;
    const inputRow = [...(board?.[row] ?? [])];
    const cellShowsSymbol = inputRow[col] === symbol;
    const point = cellShowsSymbol ? cornerOf(map, spot, TOP_RIGHT) : middleOf(map, spot);
    if (!map.camera.isInView(point, MARKER_SLACK)) continue;

    if (cellShowsSymbol) drawEvent(pen, point, { radius: cornerRadius, happened });
    else drawEvent(pen, point, { radius: fullRadius, happened, symbol: symbolFits ? symbol : "" });
  }
}

/**
 * Return the point of the screen in the middle of a spot.
 * @param {BaseMap} map
 * @param {number} spot
 */
function middleOf(map, spot) {
  return map.camera.toScreen(map.pointOf(spot));
}

/**
 * Return the point of the screen for a marker in a corner of a spot.
 * @param {BaseMap} map
 * @param {number} spot
 * @param {Point} direction
 * @returns {Point}
 */
function cornerOf(map, spot, [right, down]) {
  const [x, y] = middleOf(map, spot);
  const offset = scaled(map.spotRadius(), map.round ? NODE_CORNER_OFFSET : CELL_CORNER_OFFSET);
  return [x + right * offset, y + down * offset];
}
