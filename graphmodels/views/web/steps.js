// The list of a route's steps.

import { baseMap } from "./base_map.js";
import { button, currentItem, element, fillKeepingFocus, softText, span } from "./dom.js";
import { clamp } from "./geometry.js";
import { isLayered, layerLabel, NO_SPOT, spots, states } from "./graph.js";
import { data } from "./payload.js";
import { ownTitle } from "./roads.js";
import { ourRoute } from "./route.js";
import { onSelectionChange, selection, selectStep, stepBy, stepOn } from "./selection.js";
import { formatNumber, plural, truncate } from "./text.js";

/** @import { Route } from "./route.js" */

// Of a longer route, the list has so many steps and milestones on each side of the selected step.
const MAX_STEPS_LISTED_IN_FULL = 100;
const NEARBY_STEPS = 8;
const NEARBY_MILESTONES = 30;

// The list scrolls when the top of the current row comes within so many pixels of its ends.
const TOP_SCROLL_MARGIN = 20;
const BOTTOM_SCROLL_MARGIN = 60;

const MAX_NAME_LENGTH = 60;

const STEPS_BY_KEY = new Map([
  ["ArrowUp", -1],
  ["ArrowDown", 1],
  ["Home", -Infinity],
  ["End", Infinity],
]);

export class StepList {
  /**
   * @param {HTMLElement} list
   * @param {Route} route
   */
  constructor(list, route) {
    this.list = list;
    this.route = route;
    /** Whether it lists only where each street begins, as directions do. */
    this.isByStreet = route.everyStep.some((step) => route.streetInto(step));

    list.onkeydown = (event) => {
      const steps = STEPS_BY_KEY.get(event.key);
      if (steps === undefined) return;
      event.preventDefault();
      stepBy(route, steps);
    };
    onSelectionChange(() => this.#draw());
  }

  #draw() {
    const columnNames = [span("step"), span("move"), span("cost so far")];
    /** @type {HTMLElement[]} */
    const rows = [element("div", { class: "row heading" }, columnNames)];
    let previousStep = -1;
    for (const step of this.#stepsToList()) {
      if (this.#needsGapRow(previousStep, step)) rows.push(this.#gapRow(previousStep, step));
      rows.push(this.#stepRow(step));
      previousStep = step;
    }
    const items = rows.map((row) => element("li", {}, row));
    fillKeepingFocus(this.list, items);
    this.#scrollToCurrentRow();
  }

  /** Return all steps of a short route. Of a long one, return its ends and what is nearby. */
  #stepsToList() {
    const { everyStep, lastStep, milestones } = this.route;
    if (everyStep.length <= MAX_STEPS_LISTED_IN_FULL && !this.isByStreet) return everyStep;
    const now = stepOn(this.route);
    const next = milestones.findIndex((step) => step >= now);
    const first = Math.max(0, next - NEARBY_MILESTONES);
    const steps = new Set([0, lastStep, ...milestones.slice(first, next + NEARBY_MILESTONES)]);
    const reach = this.isByStreet ? 0 : NEARBY_STEPS;
    for (let offset = -reach; offset <= reach; offset++) {
      steps.add(clamp(now + offset, 0, lastStep));
    }
    if (this.#faultyStep !== undefined) steps.add(this.#faultyStep);
    return [...steps].sort((one, other) => one - other);
  }

  /**
   * Return whether the steps between two rows need a row. Those along one street do not.
   * @param {number} above
   * @param {number} below
   */
  #needsGapRow(above, below) {
    if (!this.isByStreet) return below > above + 1;
    return this.route.milestones.some((step) => above < step && step < below);
  }

  /**
   * Make the row for steps that are not listed. A click on it selects the middle one.
   * @param {number} above
   * @param {number} below
   */
  #gapRow(above, below) {
    return button(
      { class: "row soft", tabindex: -1 },
      () => selectStep(this.route, Math.floor((above + below) / 2)),
      span("⋮"),
      span(plural(below - above - 1, "step")),
    );
  }

  /** @param {number} step */
  #stepRow(step) {
    const { route } = this;
    const state = route.states[step];
    const street = truncate(route.streetInto(step), MAX_NAME_LENGTH);
    const isChosen = step === stepOn(route);
    const attributes = {
      class: states.outside[state] ? "row outside" : "row",
      "aria-current": isChosen && state === selection.state,
      // Tab stops at only one row. From there, the arrow keys move through the list.
      tabindex: isChosen ? 0 : -1,
    };
    return button(
      attributes,
      () => selectStep(route, step),
      span(String(route.numberOf(step))),
      span(route.moveInto(step), this.#placeNote(step)),
      span(formatNumber(route.totals[step])),
      street && element("b", { class: "notes" }, street),
      element("span", { class: "notes" }, this.#tagsOf(step)),
    );
  }

  /** The step at which their route first loses, if this list is theirs. */
  get #faultyStep() {
    const { theirs } = data;
    if (this.route === ourRoute || !theirs?.fault || !theirs.isLegal) return undefined;
    return theirs.fault.position + (theirs.fault.isMove ? 1 : 0);
  }

  /**
   * On a chart, name the node that a step comes to, unless its street has a name.
   * @param {number} step
   */
  #placeNote(step) {
    const { route } = this;
    const spot = spots[route.states[step]];
    if (!data.chart || !baseMap || spot === NO_SPOT) return undefined;
    if (route.streetInto(step)) return undefined;

    const name = truncate(ownTitle(spot) || baseMap.spotName(spot), MAX_NAME_LENGTH);
    if (step === 0) return softText(` at ${name}`);
    if (spot === spots[route.states[step - 1]]) return undefined;
    return softText(` → ${name}`);
  }

  /**
   * Make the tags under a step: its events, the layer that it enters, and how it stands.
   * @param {number} step
   */
  #tagsOf(step) {
    const { route } = this;
    const state = route.states[step];
    const tags = route.eventsAt(step).map((text) => tag(text, "event"));
    const entersLayer = route.changesLayer(step) || (step === 0 && isLayered);
    if (entersLayer) tags.push(tag(layerLabel(state)));
    if (step === this.#faultyStep) tags.push(tag("first loses here", "theirs"));

    const wasOutside = step > 0 && states.outside[route.states[step - 1]];
    if (states.outside[state] && !wasOutside) tags.push(tag("grey steps are not in the cut"));
    if (step === route.lastStep) tags.push(this.#lastTag());
    return tags;
  }

  #lastTag() {
    const { theirs } = data;
    if (this.route === ourRoute || !theirs?.fault || theirs.isLegal) return tag("goal");
    const text = theirs.fault.isMove ? `step ${theirs.fault.step} is illegal` : "short of a goal";
    return tag(text, "theirs");
  }

  #scrollToCurrentRow() {
    const { list } = this;
    const row = currentItem(list);
    if (!row) return;
    const top = row.offsetTop - list.scrollTop;
    const isNearAnEnd = top < TOP_SCROLL_MARGIN || top > list.clientHeight - BOTTOM_SCROLL_MARGIN;
    if (isNearAnEnd) list.scrollTop += top - list.clientHeight / 2;
  }
}

/**
 * @param {string} text
 * @param {string} kind
 */
function tag(text, kind = "") {
  return element("span", { class: `tag ${kind}` }, text);
}
