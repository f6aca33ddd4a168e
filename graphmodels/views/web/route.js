// Looking up the route: its steps, and what happens at each. Step 0 is the start.

import { states } from "./graph.js";
import { groupBy } from "./lists.js";
import { data } from "./payload.js";

/** @import { Mark } from "./payload.js" */

/** The symbol of a mark on a cell that was changed, such as a broken wall. */
const CHANGED_CELL = "X";

/** The state at each step. */
export const route = data.route.states;
export const hasRoute = route.length > 0;
export const lastStep = route.length - 1;
export const everyStep = [...route.keys()];

/** The step of each state that is on the route. */
export const stepOf = new Map(route.map((state, step) => [state, step]));

const marksByStep = groupBy(data.marks, (mark) => mark.step);

/** The steps at which something happens: the two ends, each event, and each change of layer. */
export const milestones = everyStep.filter(
  (step) => step === 0 || step === lastStep || hasEvents(step) || changesLayer(step),
);

/**
 * Return the name of the move that leads to a step.
 * @param {number} step
 */
export function moveInto(step) {
  if (step === 0) return "start";
  return data.moves[data.route.moves[step - 1]];
}

/**
 * Return whether a step is in another layer than the step before it.
 * @param {number} step
 */
export function changesLayer(step) {
  return step > 0 && states.layer[route[step]] !== states.layer[route[step - 1]];
}

/** @param {number} step */
export function hasEvents(step) {
  return marksByStep.has(step);
}

/**
 * Return a description of each event at a step, such as "key collected: a".
 * @param {number} step
 */
export function eventsAt(step) {
  const marks = marksByStep.get(step) ?? [];
  return marks.map(describeEvent);
}

/** @param {Mark} mark */
function describeEvent({ text, symbol }) {
  const textSaysAll = text.includes(symbol) || symbol === CHANGED_CELL;
  return textSaysAll ? text : `${text}: ${symbol}`;
}
