// Drawing the map: the base map, and on it the route, the selected state and the markers.

import { styleOf } from "./boards.js";
import { clamp } from "./geometry.js";
import { NO_SPOT, pathTo, spots } from "./graph.js";
import { mapContents } from "./map_contents.js";
import {
  drawBestPlace,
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

const MIN_SELECTION_RADIUS = 9;
const MIN_RADIUS_FOR_EVENT_SYMBOL = 5;

// How many pixels outside the view these may be, and still be drawn.
const MARKER_SLACK = 20;
const BEST_PLACE_SLACK = 50;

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
  const routeIsOnTop = map.round && map.placeRadius() < MIN_RADIUS_OVER_ROUTE;

  map.drawBackground(pen, shown);
  if (selection.best) markBestPlaces(pen, map);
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
 * Return a state's point on the map, or undefined if its place is not drawn.
 * @param {BaseMap} map
 * @param {number} state
 */
export function mapPointOf(map, state) {
  if (spots[state] === NO_SPOT) return undefined;
  return map.pointOf(spots[state]);
}

/**
 * Return a state's point on the screen, or undefined if its place is not drawn.
 * @param {BaseMap} map
 * @param {number} state
 */
export function screenPointOf(map, state) {
  const point = mapPointOf(map, state);
  return point && map.camera.toScreen(point);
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

  const styles = lineStyles(clamp(map.placeRadius() * 0.3, 3.5, 6));
  for (const kind of LINES_FROM_BOTTOM_TO_TOP) pen.lines(lines[kind], styles[kind]);
}

/**
 * @param {Pen} pen
 * @param {BaseMap} map
 */
function markBestPlaces(pen, map) {
  const options = { radius: map.placeRadius(), round: map.round };
  for (const spot of mapContents().bestSpots) {
    const point = middleOf(map, spot);
    if (map.camera.isInView(point, BEST_PLACE_SLACK)) drawBestPlace(pen, point, options);
  }
}

/**
 * @param {Pen} pen
 * @param {BaseMap} map
 */
function markSelectedState(pen, map) {
  const point = screenPointOf(map, selection.state);
  if (!point) return;
  const gap = map.round ? 4 : 2;
  const radius = Math.max(map.placeRadius() + gap, MIN_SELECTION_RADIUS);
  drawSelection(pen, point, { radius, round: map.round });
}

/**
 * @param {Pen} pen
 * @param {BaseMap} map
 */
function markStartsAndGoals(pen, map) {
  const { startSpots, goalSpots } = mapContents();
  let radius = markerRadius(map);
  if (startSpots.size + goalSpots.size > MAX_LARGE_MARKERS) {
    radius = Math.min(radius, map.placeRadius() * 0.6);
  }
  for (const point of markerPointsInView(map, startSpots)) drawStart(pen, point, { radius });
  for (const point of markerPointsInView(map, goalSpots)) drawGoal(pen, point, { radius });
}

/**
 * Return where to mark some spots. On a place that already shows something, that is a corner.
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
 * @param {Pen} pen
 * @param {BaseMap} map
 * @param {Grid} grid
 */
function markEvents(pen, map, { shape: [, cols], board }) {
  const minRadius = data.marks.length > MAX_LARGE_MARKERS ? 2 : 6;
  const fullRadius = clamp(map.placeRadius() * 0.6, minRadius, 16);
  const symbolFits = fullRadius >= MIN_RADIUS_FOR_EVENT_SYMBOL;

  for (const { row, col, symbol, step } of data.marks) {
    const spot = row * cols + col;
    const inputRow = [...(board?.[row] ?? [])];
    const cellShowsSymbol = inputRow[col] === symbol;
    const point = cellShowsSymbol ? cornerOf(map, spot, TOP_RIGHT) : middleOf(map, spot);
    if (!map.camera.isInView(point, MARKER_SLACK)) continue;

    const happened = step === null || !isOnRoute() || step <= selection.step;
    if (cellShowsSymbol) drawEvent(pen, point, { radius: markerRadius(map) * 0.7, happened });
    else drawEvent(pen, point, { radius: fullRadius, happened, symbol: symbolFits ? symbol : "" });
  }
}

/** @param {BaseMap} map */
function markerRadius(map) {
  return clamp(map.placeRadius() * 0.42, 5, 11);
}

/**
 * Return the point of the screen in the middle of a place.
 * @param {BaseMap} map
 * @param {number} spot
 */
function middleOf(map, spot) {
  return map.camera.toScreen(map.pointOf(spot));
}

/**
 * Return the point of the screen for a marker in a corner of a place.
 * @param {BaseMap} map
 * @param {number} spot
 * @param {Point} direction
 * @returns {Point}
 */
function cornerOf(map, spot, [right, down]) {
  const [x, y] = middleOf(map, spot);
  const share = map.round ? 0.85 : 0.6;
  const shift = clamp(map.placeRadius() * share, 6, 22);
  return [x + right * shift, y + down * shift];
}
