// All that the reader has chosen: one state, and three switches.
//
// Every panel is drawn from the selection, and keeps no copy of it. A control calls
// `changeSelection`, which then calls each panel's listener. So no panel needs to know another.

import { clamp } from "./geometry.js";
import { isLayered, states } from "./graph.js";
import { data } from "./payload.js";
import { ourRoute, theirRoute } from "./route.js";

/** @import { Route } from "./route.js" */

/**
 * @typedef {object} Choices
 * @property {number} state
 * @property {number} step The state's step on our route. Off that, it is the step to return to.
 * @property {number} theirStep The same for their route.
 * @property {boolean} onTheirs Whether it was their route on which a step was last selected.
 * @property {boolean} merged Whether the map shows all layers at once.
 * @property {boolean} best Whether the map marks the states of every best route.
 * @property {boolean} dark Whether the page has the dark theme.
 */

/** @typedef {Partial<Choices>} Changes */

/**
 * What made a change: one choice, one of many small steps such as those of Play, or the address.
 * @typedef {"choice" | "step" | "address"} Cause
 */

/** @typedef {(changes: Changes, cause: Cause) => void} Listener */

/** The choices that are on or off. Each name is also a button's id and a key in the address. */
export const SWITCHES = /** @type {const} */ (["merged", "best", "dark"]);

/** On a grid with a longer side, the dotted parts of a route in other layers are hard to see. */
const MAX_SIDE_FOR_ONE_LAYER = 40;

const isSmallGrid =
  data.grid !== undefined && Math.max(...data.grid.shape) <= MAX_SIDE_FOR_ONE_LAYER;
// Where each layer has walls of its own, like the floors of a building, no one map shows them all.
const hasUnlikeLayers = data.looks?.onGrid === true && !data.grid?.board;
const opensOnOneLayer = data.inPhases && (hasUnlikeLayers || (isSmallGrid && !theirRoute));

/** @type {Readonly<Choices>} */
export const openingSelection = {
  state: data.focus,
  step: 0,
  theirStep: data.theirs?.fault?.position ?? 0,
  onTheirs: Boolean(data.theirs?.fault),
  merged: isLayered && !opensOnOneLayer,
  best: data.aboutAllBest,
  dark: matchMedia("(prefers-color-scheme: dark)").matches,
};

const current = { ...openingSelection };

/** @type {Readonly<Choices>} */
export const selection = current;

/** @type {Listener[]} */
const listeners = [];

/**
 * Have a function called after each change. Listeners are called in the order they were added.
 * @param {Listener} listener
 */
export function onSelectionChange(listener) {
  listeners.push(listener);
}

/**
 * @param {Changes} changes
 * @param {Cause} cause
 */
export function changeSelection(changes, cause = "choice") {
  Object.assign(current, changes);
  current.step = ourRoute.stepAt(current.state, current.step);
  current.theirStep = theirRoute?.stepAt(current.state, current.theirStep) ?? 0;
  for (const listener of listeners) listener(changes, cause);
}

/**
 * @param {number} state
 * @param {Cause} cause
 */
export function selectState(state, cause = "choice") {
  changeSelection({ state }, cause);
}

/**
 * Return the selected step of a route, or the step to return to if the selection is off it.
 * @param {Route} route
 */
export function stepOn(route) {
  return route === ourRoute ? selection.step : selection.theirStep;
}

/**
 * Select a step of a route. A step beyond either end stands for that end.
 * @param {Route} route
 * @param {number} wanted
 * @param {Cause} cause
 */
export function selectStep(route, wanted, cause = "choice") {
  if (!route.exists) return;
  const step = clamp(wanted, 0, route.lastStep);
  const state = route.states[step];
  if (route === ourRoute) changeSelection({ state, step, onTheirs: false }, cause);
  else changeSelection({ state, theirStep: step, onTheirs: true }, cause);
}

/** Return the route that the arrows step along. Where both pass, it is the one chosen last. */
export function routeInUse() {
  const prefersTheirs = selection.onTheirs || !isOnRoute();
  return prefersTheirs && theirRoute?.includes(selection.state) ? theirRoute : ourRoute;
}

/**
 * Move forwards or backwards along a route. From off the route, only return to it.
 * @param {Route} route
 * @param {number} steps
 */
export function stepBy(route, steps) {
  const offset = route.includes(selection.state) ? steps : 0;
  selectStep(route, stepOn(route) + offset, "step");
}

/** Return whether the selected state is on our route. */
export function isOnRoute() {
  return ourRoute.includes(selection.state);
}

/**
 * Return whether the map shows the layer that a state is in.
 * @param {number} state
 */
export function isInShownLayer(state) {
  return selection.merged || states.layer[state] === states.layer[selection.state];
}
