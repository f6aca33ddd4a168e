// Looking up the route: its steps, and what happens at each. Step 0 is the start.

import { states } from "./graph.js";
import { data } from "./payload.js";

/** The symbol of a mark on a cell that was changed, such as a broken wall. */
const CHANGED_CELL = "X";

/** The state at each step. */
export const route = data.route.states;
export const hasRoute = route.length > 0;
export const lastStep = route.length - 1;
export const everyStep = [...route.keys()];

/** The step of each state that is on the route. */
export const stepOf = new Map(route.map((state, step) => [state, step]));

/** The descriptions of the events at each step that has any. */
const eventsByStep = describeEvents();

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
  return eventsByStep.has(step);
}

/**
 * Return a description of each event at a step, such as "key collected: a".
 * @param {number} step
 */
export function eventsAt(step) {
  return eventsByStep.get(step) ?? [];
}

function describeEvents() {
  /** @type {Map<number, string[]>} */
  const events = new Map();
  for (const { step, text, symbol } of data.marks) {
    if (step === null) continue;
    const textSaysAll = text.includes(symbol) || symbol === CHANGED_CELL;
    const descriptions = events.get(step) ?? [];
    descriptions.push(textSaysAll ? text : `${text}: ${symbol}`);
    events.set(step, descriptions);
  }
  return events;
}
