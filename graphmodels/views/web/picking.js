// The one rule that turns a place into a state. Clicks, hovering, keys and Find all follow it.

import { isReached, nearestOf, NO_SPOT, spots } from "./graph.js";
import { indicesOf, lowestBy } from "./lists.js";
import { data } from "./payload.js";
import { ourRoute, theirRoute } from "./route.js";
import { selection, stepOn } from "./selection.js";

/** @import { Route } from "./route.js" */

/**
 * Return the state that the reader means, of several that fit what they said.
 *
 * That is one of our route, or else one of theirs, or else any that is reached. If none is reached,
 * return undefined: an unreachable state may be nonsense, such as a marble inside a wall.
 * @param {number[]} candidates
 */
export function pickState(candidates) {
  for (const route of [ourRoute, theirRoute]) {
    const visited = candidates.filter((state) => route?.includes(state));
    if (route && visited.length > 0) return nearestOnRoute(route, mostLikeSelected(visited));
  }
  const reached = candidates.filter(isReached);
  return reached.length > 0 ? nearestOf(mostLikeSelected(reached)) : undefined;
}

/**
 * Do the same where the reader has asked for these states, even if none is reached.
 * @param {number[]} candidates There is at least one.
 */
export function pickAnyState(candidates) {
  return pickState(candidates) ?? mostLikeSelected(candidates)[0];
}

/**
 * Return the state that the reader means by pointing at a spot, if any is reached there.
 * @param {number} spot
 */
export function stateAt(spot) {
  return spot === NO_SPOT ? undefined : pickState(indicesOf(spots, spot));
}

/**
 * Return the state that is the fewest steps from the route's selected one. Of two, return the last.
 * @param {Route} route
 * @param {number[]} candidates States of that route.
 */
function nearestOnRoute(route, candidates) {
  const now = stepOn(route);
  const nearest = lowestBy(candidates, (state) => Math.abs(route.stepAt(state, now) - now));
  return nearest.at(-1);
}

/**
 * Return the states that differ from the selected one on the fewest axes.
 * @param {number[]} candidates
 */
function mostLikeSelected(candidates) {
  return lowestBy(
    candidates,
    (state) => data.axes.filter((axis) => axis.of[state] !== axis.of[selection.state]).length,
  );
}
