// Which states the map shows: those of the selected state's layer, or those of all layers.

import { distance, everyState, layers, NO_SPOT, spots, states } from "./graph.js";
import { everyStep, route } from "./route.js";
import { isInShownLayer, selection } from "./selection.js";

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
    if (nearestSoFar === undefined || distance(state) < distance(nearestSoFar)) {
      contents.shown.set(spot, state);
    }
    if (states.start[state]) contents.startSpots.add(spot);
    if (states.starred[state]) contents.goalSpots.add(spot);
    if (states.best[state]) contents.bestSpots.add(spot);
  }
  return contents;
}

/**
 * Return the state that the reader means by pointing at a spot, if the spot has one.
 * That is the route's next visit to it, or else its last visit, or else the state that is shown.
 * @param {number} spot
 */
export function stateAt(spot) {
  const visits = everyStep.filter(
    (step) => spots[route[step]] === spot && isInShownLayer(route[step]),
  );
  const visit = visits.find((step) => step >= selection.step) ?? visits.at(-1);
  if (visit !== undefined) return route[visit];
  return mapContents().shown.get(spot);
}
