// The Find box, which selects a state by its id, its label or some of its values.

import { byId, byIdAs } from "./dom.js";
import { everyState, label, nearestOf, stateWithId } from "./graph.js";
import { data } from "./payload.js";
import { onSelectionChange, selection, selectState } from "./selection.js";
import { addShortcut } from "./shortcuts.js";
import { truncate } from "./text.js";

const MAX_EXAMPLE_LENGTH = 60;

/** An id, written as "236" or as "id 236". */
const ID = /^(?:id )?(?<digits>\d+)$/;

// One "name=value" of a query such as "row=2, col=7". A value may itself hold commas and spaces,
// so it goes on up to the next "name=", or to the end.
const LETTER = String.raw`[\p{L}\w]`;
const NEXT_NAME = String.raw`(?<!${LETTER})${LETTER}+\s*=`;
const ASSIGNMENT = new RegExp(String.raw`(${LETTER}+)\s*=\s*(.*?)[,\s]*(?=${NEXT_NAME}|$)`, "gu");

export function setUpFinder() {
  const input = byIdAs("query", HTMLInputElement);
  const message = byId("not-found");
  input.placeholder = `an id, or ${truncate(label(data.focus), MAX_EXAMPLE_LENGTH)}`;
  addShortcut(["/"], () => input.focus());

  byId("finder").onsubmit = (event) => {
    event.preventDefault();
    const state = findState(input.value.trim());
    if (state === undefined) message.textContent = "This page holds no such state.";
    else selectState(state);
  };
  onSelectionChange(() => {
    message.textContent = "";
  });
}

/**
 * Return the state that a query names, if the page holds it.
 * @param {string} query
 */
function findState(query) {
  // An explored graph has one axis, with no name. Its texts are the labels, indexed by state.
  const [firstAxis] = data.axes;
  if (!firstAxis.name && firstAxis.texts.includes(query)) return firstAxis.texts.indexOf(query);

  const id = query.match(ID)?.groups?.digits;
  if (id !== undefined) return stateWithId(Number(id));
  return findByValues(query);
}

/**
 * Return a state that has the values in a query. Of several, prefer the one that agrees with the
 * selected state on all other axes, and then the nearest to the start.
 * @param {string} query
 */
function findByValues(query) {
  const conditions = parseConditions(query);
  if (!conditions) return undefined;
  const matches = everyState.filter((state) =>
    conditions.every(({ axis, valueIndex }) => axis.of[state] === valueIndex),
  );
  if (matches.length === 0) return undefined;

  const namedAxes = conditions.map(({ axis }) => axis);
  const otherAxes = data.axes.filter((axis) => !namedAxes.includes(axis));
  const likeSelected = matches.find((state) =>
    otherAxes.every((axis) => axis.of[state] === axis.of[selection.state]),
  );
  return likeSelected ?? nearestOf(matches);
}

/**
 * Return each "name=value" of a query, or undefined if it has none or names an unknown axis.
 * @param {string} query
 */
function parseConditions(query) {
  const conditions = [];
  for (const [, name, value] of query.matchAll(ASSIGNMENT)) {
    const axis = data.axes.find((candidate) => candidate.name === name);
    if (!axis) return undefined;
    conditions.push({ axis, valueIndex: axis.texts.indexOf(value) });
  }
  return conditions.length > 0 ? conditions : undefined;
}
