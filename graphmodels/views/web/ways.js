// The selected state's own way: how it is best reached, how it best goes on, and the events there.

import { isReached, states } from "./graph.js";
import { data } from "./payload.js";
import { routeThrough } from "./route.js";
import { selection, stepOn } from "./selection.js";

/** @import { Mark } from "./payload.js" */

/**
 * @typedef {object} Way
 * @property {number} step The selected state's step on it.
 * @property {Mark[] | undefined} marks Its events, unless the page had no room for them.
 */

const marksOfWays = new Map(data.wayMarks ?? []);

/**
 * Return the route that the selected state is on, or else the best way through it.
 * @returns {Way}
 */
export function selectedWay() {
  const { state } = selection;
  const route = routeThrough(state);
  if (route) return { step: stepOn(route), marks: route.marks };

  const path = wayTo(state);
  const step = path.length - 1;
  if (!data.wayMarks || !isReached(state)) return { step, marks: [] };

  // A state shares the way of the one before it, if that way goes on to it.
  let first = step;
  while (first > 0 && states.after[path[first - 1]] === path[first]) first--;
  return { step, marks: marksOfWays.get(path[first]) };
}

/**
 * Return the states of a cheapest path to a state. It is empty unless the page holds all of it.
 * @param {number} state
 */
export function wayTo(state) {
  const path = chain(states.before, state).reverse();
  return states.start[path[0]] ? path : [];
}

/**
 * Return the same for a cheapest path from a state to a goal.
 * @param {number} state
 */
export function wayOnFrom(state) {
  const path = chain(states.after, state);
  return states.goal[path[path.length - 1]] ? path : [];
}

/**
 * @param {number[]} following
 * @param {number} first
 */
function chain(following, first) {
  const path = [];
  for (let state = first; state >= 0; state = following[state]) path.push(state);
  return path;
}
