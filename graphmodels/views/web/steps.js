// The list of the route's steps. With no route, it lists the states that best explain why.

import { baseMap } from "./base_map.js";
import { button, byId, currentItem, element, fillKeepingFocus, softText, span } from "./dom.js";
import { clamp } from "./geometry.js";
import {
  distance,
  distanceText,
  everyState,
  hasProvenDistance,
  isLayered,
  label,
  layerLabel,
  NO_SPOT,
  spots,
  states,
} from "./graph.js";
import { indicesOf } from "./lists.js";
import { data } from "./payload.js";
import {
  changesLayer,
  eventsAt,
  everyStep,
  hasRoute,
  lastStep,
  milestones,
  moveInto,
  route,
} from "./route.js";
import { onSelectionChange, selection, selectState, selectStep, stepBy } from "./selection.js";
import { formatNumber, plural, truncate } from "./text.js";

// Of a longer route, the list has so many steps and milestones on each side of the selected step.
const MAX_STEPS_LISTED_IN_FULL = 100;
const NEARBY_STEPS = 8;
const NEARBY_MILESTONES = 30;

// The list scrolls when the top of the current row comes within so many pixels of its ends.
const TOP_SCROLL_MARGIN = 20;
const BOTTOM_SCROLL_MARGIN = 60;

/** With no route, the list has up to so many starts, and as many goals. */
const MAX_ENDS_LISTED = 8;

const MAX_SPOT_NAME_LENGTH = 60;
const MAX_LABEL_LENGTH = 200;

const STEPS_BY_KEY = new Map([
  ["ArrowUp", -1],
  ["ArrowDown", 1],
  ["Home", -Infinity],
  ["End", Infinity],
]);

const list = byId("steps");

export function setUpSteps() {
  if (!hasRoute) {
    byId("route-title").textContent = "No route";
    onSelectionChange(drawKeyStates);
    return;
  }
  list.onkeydown = (event) => {
    const steps = STEPS_BY_KEY.get(event.key);
    if (steps === undefined) return;
    event.preventDefault();
    stepBy(steps);
  };
  onSelectionChange(drawSteps);
}

function drawSteps() {
  const columnNames = [span("step"), span("move"), span("cost so far")];
  /** @type {HTMLElement[]} */
  const rows = [element("div", { class: "row heading" }, columnNames)];
  let previousStep = -1;
  for (const step of stepsToList()) {
    const skipped = step - previousStep - 1;
    if (skipped > 0) rows.push(gapRow({ skipped, nextStep: step }));
    rows.push(stepRow(step));
    previousStep = step;
  }
  showRows(rows);
  scrollToCurrentRow();
}

/** Return all steps of a short route. Of a long one, return its ends and what is nearby. */
function stepsToList() {
  if (route.length <= MAX_STEPS_LISTED_IN_FULL) return everyStep;
  const next = milestones.findIndex((step) => step >= selection.step);
  const first = Math.max(0, next - NEARBY_MILESTONES);
  const steps = new Set([0, lastStep, ...milestones.slice(first, next + NEARBY_MILESTONES)]);
  for (let offset = -NEARBY_STEPS; offset <= NEARBY_STEPS; offset++) {
    steps.add(clamp(selection.step + offset, 0, lastStep));
  }
  return [...steps].sort((one, other) => one - other);
}

/**
 * Make the row for steps that are not listed. A click on it selects the middle one.
 * @param {{skipped: number, nextStep: number}} gap
 */
function gapRow({ skipped, nextStep }) {
  const middleStep = nextStep - Math.ceil(skipped / 2);
  return button(
    { class: "row soft", tabindex: -1 },
    () => selectStep(middleStep),
    span("⋮"),
    span(plural(skipped, "step")),
  );
}

/** @param {number} step */
function stepRow(step) {
  const state = route[step];
  const attributes = {
    class: states.outside[state] ? "row outside" : "row",
    "aria-current": state === selection.state,
    // Tab stops at only one row. From there, the arrow keys move through the list.
    tabindex: step === selection.step ? 0 : -1,
  };
  return button(
    attributes,
    () => selectStep(step),
    span(String(step)),
    span(moveInto(step), arrivalNote(step)),
    span(formatNumber(data.route.totals[step])),
    element("span", { class: "notes" }, tagsOf(step)),
  );
}

/**
 * On a chart, name the node that a step comes to, unless the step stays on the same node.
 * @param {number} step
 */
function arrivalNote(step) {
  const spot = spots[route[step]];
  if (!data.chart || !baseMap || spot === NO_SPOT) return undefined;
  const name = truncate(baseMap.spotName(spot), MAX_SPOT_NAME_LENGTH);
  if (step === 0) return softText(` at ${name}`);
  if (spot === spots[route[step - 1]]) return undefined;
  return softText(` → ${name}`);
}

/**
 * Make the tags under a step: its events, the layer that it enters, and "goal".
 * @param {number} step
 */
function tagsOf(step) {
  const tags = eventsAt(step).map((text) => element("span", { class: "tag event" }, text));
  const entersLayer = changesLayer(step) || (step === 0 && isLayered);
  if (entersLayer) tags.push(element("span", { class: "tag" }, layerLabel(route[step])));
  if (step === lastStep) tags.push(element("span", { class: "tag" }, "goal"));
  return tags;
}

function scrollToCurrentRow() {
  const row = currentItem(list);
  if (!row) return;
  const top = row.offsetTop - list.scrollTop;
  const isNearAnEnd = top < TOP_SCROLL_MARGIN || top > list.clientHeight - BOTTOM_SCROLL_MARGIN;
  if (isNearAnEnd) list.scrollTop += top - list.clientHeight / 2;
}

/** List the starts, the farthest state that they reach, and the goals. */
function drawKeyStates() {
  const starts = indicesOf(states.start, 1).slice(0, MAX_ENDS_LISTED);
  const goals = indicesOf(states.goal, 1).slice(0, MAX_ENDS_LISTED);
  const farthest = farthestState();

  const rows = starts.map((state) => keyStateRow("start", state));
  if (farthest !== undefined) rows.push(keyStateRow("farthest reached", farthest));
  for (const state of goals) rows.push(keyStateRow("goal", state));
  showRows(rows);
}

/** Return the first of the states with the largest proven distance, if any state has one. */
function farthestState() {
  const reached = everyState.filter(hasProvenDistance);
  if (reached.length === 0) return undefined;
  return reached.reduce((best, state) => (distance(state) > distance(best) ? state : best));
}

/**
 * @param {string} role
 * @param {number} state
 */
function keyStateRow(role, state) {
  const emptyStepColumn = softText("");
  return button(
    { class: "row key-state", "aria-current": state === selection.state },
    () => selectState(state),
    emptyStepColumn,
    span(role),
    distanceText(state),
    element("span", { class: "notes soft" }, truncate(label(state), MAX_LABEL_LENGTH)),
  );
}

/** @param {HTMLElement[]} rows */
function showRows(rows) {
  const items = rows.map((row) => element("li", {}, row));
  fillKeepingFocus(list, items);
}
