// Which states the map shows: those of the selected state's layer, or those of all layers.

import { lookOf, looksAreOnGrid } from "./boards.js";
import { distance, everyState, layers, NO_SPOT, spots, states } from "./graph.js";
import { data } from "./payload.js";
import { selection } from "./selection.js";

/** @import { StateBySpot } from "./base_map.js" */

/**
 * @typedef {object} MapContents
 * @property {StateBySpot} shown Of several states on one spot, it has the nearest to the start.
 * @property {Set<number>} startSpots
 * @property {Set<number>} goalSpots
 * @property {Set<number>} bestSpots The spots that hold a state of some best route.
 */

/** @type {{layer: number | "all", contents: MapContents} | undefined} */
let cache;

/**
 * Return what the map shows. The result is the same object until another layer is shown.
 * @returns {MapContents}
 */
export function mapContents() {
  const layer = selection.merged ? "all" : states.layer[selection.state];
  if (cache?.layer !== layer) {
    const candidates = layer === "all" ? everyState : layers[layer];
    cache = { layer, contents: collectContents(candidates) };
  }
  return cache.contents;
}

/** @param {number[]} candidates */
function collectContents(candidates) {
  /** @type {MapContents} */
  const contents = {
    shown: new Map(),
    startSpots: new Set(),
    goalSpots: new Set(),
    bestSpots: new Set(),
  };
  for (const state of candidates) {
    const spot = spots[state];
    if (spot === NO_SPOT || states.outside[state]) continue;
    const nearestSoFar = contents.shown.get(spot);
    if (nearestSoFar === undefined || isNearer(state, nearestSoFar))
      contents.shown.set(spot, state);
    if (states.start[state]) contents.startSpots.add(spot);
    if (states.starred[state]) contents.goalSpots.add(spot);
    if (states.best[state]) contents.bestSpots.add(spot);
  }
  return contents;
}

/**
 * A proven distance comes before one that is not, and that before none.
 * @param {number} state
 * @param {number} other
 */
function isNearer(state, other) {
  if (distance(state) !== distance(other)) return distance(state) < distance(other);
  return states.distance[state] < states.distance[other];
}

/** Return the board to draw: the selected state's look if the grid can show it, or the input's. */
export function shownBoard() {
  const input = data.grid?.board ?? null;
  // If the input has no grid, each layer may have its own walls, like the floors of a building.
  // One layer's look would then be wrong for a map of all layers.
  const mergesUnlikeLayers = !input && selection.merged && data.inPhases;
  if (!looksAreOnGrid || mergesUnlikeLayers) return input;
  return lookOf(selection.state) ?? input;
}
