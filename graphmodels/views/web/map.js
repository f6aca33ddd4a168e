// Drawing the map: the base map, and on it the route, the selected state and the markers.

import { screenPointOf } from "./base_map.js";
import { styleOf } from "./boards.js";
import { scaled } from "./geometry.js";
import { pathTo } from "./graph.js";
import { mapContents } from "./map_contents.js";
import {
  drawBestSpot,
  drawEvent,
  drawGoal,
  drawSelection,
  drawStart,
  lineStyles,
  MAX_LARGE_MARKERS,
} from "./markers.js";
import { data } from "./payload.js";
import { Pen } from "./pen.js";
import { route } from "./route.js";
import { isInShownLayer, isOnRoute, selection } from "./selection.js";

/** @import { BaseMap } from "./base_map.js" */
/** @import { Point } from "./geometry.js" */
/** @import { LineKind } from "./markers.js" */
/** @import { Grid } from "./payload.js" */

/** Nodes with a smaller radius would hide the route, so they are drawn under it. */
const MIN_RADIUS_OVER_ROUTE = 7;

// Sizes in pixels. Each is a share of a spot's radius, within limits.
const ROUTE_WIDTH = { share: 0.3, min: 3.5, max: 6 };
const MARKER_RADIUS = { share: 0.42, min: 5, max: 11 };
const EVENT_RADIUS = { share: 0.6, min: 6, max: 16 };
const CROWDED_EVENT_RADIUS = { ...EVENT_RADIUS, min: 2 };
const CELL_CORNER_OFFSET = { share: 0.6, min: 6, max: 22 };
const NODE_CORNER_OFFSET = { ...CELL_CORNER_OFFSET, share: 0.85 };

/** Where starts and goals are many, a marker's radius is at most this share of a spot's. */
const CROWDED_MARKER_SHARE = 0.6;

/** The radius of an event in the corner of a cell, as a share of a marker's. */
const CORNER_EVENT_SHARE = 0.7;

// How many pixels outside a spot the selection's outline is.
const SELECTION_GAP_ON_GRID = 2;
const SELECTION_GAP_ON_CHART = 4;

const MIN_SELECTION_RADIUS = 9;
const MIN_RADIUS_FOR_EVENT_SYMBOL = 5;

// How many pixels outside the view these may be, and still be drawn.
const MARKER_SLACK = 20;
const BEST_SPOT_SLACK = 50;

/** @type {Point} */
const TOP_LEFT = [-1, -1];
/** @type {Point} */
const TOP_RIGHT = [1, -1];

/** @type {LineKind[]} */
const LINES_FROM_BOTTOM_TO_TOP = ["elsewhere", "ahead", "done", "detour"];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {BaseMap} map
 */
export function drawMap(canvas, map) {
  const pen = new Pen(canvas, map.camera);
  const { shown } = mapContents();
  const routeIsOnTop = map.round && map.spotRadius() < MIN_RADIUS_OVER_ROUTE;

  map.drawBackground(pen, shown);
  if (selection.best) markBestSpots(pen, map);
  if (routeIsOnTop) map.drawDetails(pen, shown);
  drawPath(pen, map, route, kindOfRouteStep);
  if (!isOnRoute()) drawPath(pen, map, pathTo(selection.state), () => "detour");
  if (!routeIsOnTop) map.drawDetails(pen, shown);
  markSelectedState(pen, map);
  markStartsAndGoals(pen, map);
  if (data.grid) markEvents(pen, map, data.grid);
  map.drawFrame(pen);
}

/**
 * @param {number} step
 * @returns {LineKind}
 */
function kindOfRouteStep(step) {
  if (!isInShownLayer(route[step])) return "elsewhere";
  if (isOnRoute() && step <= selection.step) return "done";
  return "ahead";
}

/**
 * Draw the moves of a path that are in view. Moves of one kind in a row are joined into one line.
 * @param {Pen} pen
 * @param {BaseMap} map
 * @param {number[]} path
 * @param {(step: number) => LineKind} kindOf Return the kind of the move into a step.
 */
function drawPath(pen, map, path, kindOf) {
  const points = path.map((state) => screenPointOf(map, state));
  /** @type {Record<LineKind, Point[][]>} */
  const lines = { elsewhere: [], ahead: [], done: [], detour: [] };
  /** @type {{kind: LineKind, points: Point[]} | undefined} */
  let currentLine;
  for (let step = 1; step < path.length; step++) {
    const from = points[step - 1];
    const to = points[step];
    if (!from || !to || !map.camera.mayShowLine(from, to)) {
      currentLine = undefined;
      continue;
    }
    const kind = kindOf(step);
    if (currentLine?.kind !== kind) {
      currentLine = { kind, points: [from] };
      lines[kind].push(currentLine.points);
    }
    currentLine.points.push(to);
  }

  const styles = lineStyles(scaled(map.spotRadius(), ROUTE_WIDTH));
  for (const kind of LINES_FROM_BOTTOM_TO_TOP) pen.lines(lines[kind], styles[kind]);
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
    const isEmpty = !map.round && styleOf(map.symbolAt(spot)).bare;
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
 */
function markEvents(pen, map, { shape: [, cols], board }) {
  const isCrowded = data.marks.length > MAX_LARGE_MARKERS;
  const fullRadius = scaled(map.spotRadius(), isCrowded ? CROWDED_EVENT_RADIUS : EVENT_RADIUS);
  const cornerRadius = scaled(map.spotRadius(), MARKER_RADIUS) * CORNER_EVENT_SHARE;
  const symbolFits = fullRadius >= MIN_RADIUS_FOR_EVENT_SYMBOL;

  for (const { row, col, symbol, step } of data.marks) {
    const spot = row * cols + col;
    const inputRow = [...(board?.[row] ?? [])];
    const cellShowsSymbol = inputRow[col] === symbol;
    const point = cellShowsSymbol ? cornerOf(map, spot, TOP_RIGHT) : middleOf(map, spot);
    if (!map.camera.isInView(point, MARKER_SLACK)) continue;

    const happened = step === null || !isOnRoute() || step <= selection.step;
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
