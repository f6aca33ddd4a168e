// Looking up a route, ours or theirs: its steps, and what happens at each. Step 0 is the start.

import { states } from "./graph.js";
import { groupBy } from "./lists.js";
import { data } from "./payload.js";
import { NO_LINK, streetName } from "./roads.js";

/** @import { Mark, RouteColumns } from "./payload.js" */

/** The symbol of a mark on a cell that was changed, such as a broken wall. */
const CHANGED_CELL = "X";

export class Route {
  #columns;
  #numbers;
  #marksByStep;
  #stepOfState;

  /**
   * @param {RouteColumns} columns
   * @param {number[]} [numbers] What each step is called, if not by its position.
   */
  constructor(columns, numbers) {
    this.#numbers = numbers;
    this.#columns = columns;
    this.#marksByStep = groupBy(columns.marks, (mark) => mark.step);
    this.#stepOfState = new Map(columns.states.map((state, step) => [state, step]));

    /** The state at each step. */
    this.states = columns.states;
    /** The cost so far at each step. */
    this.totals = columns.totals;
    this.marks = columns.marks;
    this.exists = this.states.length > 0;
    this.lastStep = this.states.length - 1;
    this.everyStep = [...this.states.keys()];
    /** The two ends, each event, and each change of layer or street. */
    this.milestones = this.everyStep.filter((step) => this.#isMilestone(step));
  }

  /** @param {number} state */
  includes(state) {
    return this.#stepOfState.has(state);
  }

  /**
   * Return a step at which the route is in a state. A route may come to a state twice, so the
   * `preferred` step is returned if it is one of them. It is also returned if there is none.
   * @param {number} state
   * @param {number} preferred
   */
  stepAt(state, preferred) {
    if (this.states[preferred] === state) return preferred;
    return this.#stepOfState.get(state) ?? preferred;
  }

  /**
   * Return the number that a step is known by. Their own list leaves out moves on the spot.
   * @param {number} step
   */
  numberOf(step) {
    return this.#numbers?.[step] ?? step;
  }

  /**
   * Return the name of the move that leads to a step.
   * @param {number} step
   */
  moveInto(step) {
    if (step === 0) return "start";
    return data.moves[this.#columns.moves[step - 1]];
  }

  /** @param {number} step It is not the start. */
  costInto(step) {
    return this.#columns.costs[step - 1];
  }

  /** @param {number} step */
  linkInto(step) {
    return this.#columns.links?.[step - 1] ?? NO_LINK;
  }

  /** @param {number} step */
  streetInto(step) {
    return streetName(this.linkInto(step));
  }

  /**
   * Return whether a step is in another layer than the step before it.
   * @param {number} step
   */
  changesLayer(step) {
    return step > 0 && states.layer[this.states[step]] !== states.layer[this.states[step - 1]];
  }

  /** @param {number} step */
  hasEvents(step) {
    return this.#marksByStep.has(step);
  }

  /**
   * Return a description of each event at a step.
   * @param {number} step
   */
  eventsAt(step) {
    const marks = this.#marksByStep.get(step) ?? [];
    return marks.map(describeEvent);
  }

  /** @param {number} step */
  #isMilestone(step) {
    if (step === 0 || step === this.lastStep) return true;
    const changesStreet = this.streetInto(step) !== this.streetInto(step - 1);
    return changesStreet || this.hasEvents(step) || this.changesLayer(step);
  }
}

/** The best route. It has no steps if there is none. */
export const ourRoute = new Route(data.route);

/** Another program's route, for as long as it is legal. */
export const theirRoute = data.theirs ? new Route(data.theirs.route, data.theirs.steps) : undefined;

/**
 * Return our route if it passes a state, or else theirs if that does.
 * @param {number} state
 */
export function routeThrough(state) {
  return [ourRoute, theirRoute].find((route) => route?.includes(state));
}

/**
 * Return a description of an event, such as "key collected: a".
 * @param {Mark} mark
 */
export function describeEvent({ text, symbol }) {
  const textSaysAll = text.split(" ").includes(symbol) || symbol === CHANGED_CELL;
  return textSaysAll ? text : `${text}: ${symbol}`;
}
