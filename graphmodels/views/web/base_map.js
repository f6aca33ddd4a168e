// The base map: the grid or the chart on which the route and the markers are drawn.
//
// The rest of the page treats the two kinds alike, through the interface `BaseMap`.

import { ChartMap } from "./chart_map.js";
import { NO_SPOT, spots } from "./graph.js";
import { GridMap } from "./grid_map.js";
import { data } from "./payload.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Pen } from "./pen.js" */

/** @typedef {Map<number, number>} StateBySpot For each spot, the state that gives it its colour. */

/**
 * @typedef {object} BaseMap
 * @property {Camera} camera
 * @property {string} noun What the page calls a spot, such as "cell".
 * @property {boolean} round Whether spots are drawn as discs, and not as squares.
 * @property {boolean} isStreetMap Whether it is mostly lines, and its spots are only their ends.
 * @property {HTMLCanvasElement} [overview] A picture of all of it, with a pixel for each unit.
 * @property {number} readableScale A scale at which what is on a spot can be read.
 * @property {() => number} spotRadius Return half the width of a spot, in pixels.
 * @property {(spot: number) => Point} pointOf Return the middle of a spot, on the map.
 * @property {(screenPoint: Point) => number} spotAt Return the spot under a point, or NO_SPOT.
 * @property {(screenPoint: Point) => number} linkAt Return the link under a point, or NO_LINK.
 * @property {() => boolean} [showsDistances] Return whether nodes have labels such as "d=7" now.
 * @property {(spot: number) => string} spotName
 * @property {(spot: number) => string} symbolAt Return the symbol drawn on a spot, or "".
 * @property {(pen: Pen, shown: StateBySpot) => void} drawBackground Draw what is under the route.
 * @property {(pen: Pen, shown: StateBySpot) => void} drawDetails Draw what is over the route.
 * @property {(pen: Pen) => void} drawFrame Draw what is over everything else.
 */

/** It is undefined on a page that has no map, and shows the selected state's look instead. */
export const baseMap = makeBaseMap();

/** @returns {BaseMap | undefined} */
function makeBaseMap() {
  if (data.grid) return new GridMap(data.grid);
  if (data.chart) return new ChartMap(data.chart);
  return undefined;
}

/**
 * Return a state's point on the map, or undefined if its spot is not drawn.
 * @param {BaseMap} map
 * @param {number} state
 */
export function mapPointOf(map, state) {
  if (spots[state] === NO_SPOT) return undefined;
  return map.pointOf(spots[state]);
}

/**
 * Return a state's point on the screen, or undefined if its spot is not drawn.
 * @param {BaseMap} map
 * @param {number} state
 */
export function screenPointOf(map, state) {
  const point = mapPointOf(map, state);
  return point && map.camera.toScreen(point);
}
