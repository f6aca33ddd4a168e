// Reading what the reader typed into Find. It may be any name that the page shows for a state.

import {
  arrivalAxis,
  distanceText,
  everyState,
  label,
  spotAxes,
  spots,
  states,
  stateWithId,
} from "./graph.js";
import { data } from "./payload.js";
import { spotsNamed } from "./roads.js";
import { ourRoute, theirRoute } from "./route.js";
import { selection } from "./selection.js";

/** @import { Axis } from "./payload.js" */

/**
 * @typedef {object} Reading What a query was taken to mean.
 * @property {string} meaning The same in words, such as "with row=2 col=7".
 * @property {number[]} states The states of this page that fit it. There may be none.
 * @property {boolean} isComplete Whether it names one state in full, and not only a place.
 */

/** @typedef {{axis: Axis, value: string}} Condition */

/** An id, as in "id 236", "id=236", "a start, id 236", or an address that ends in "#state=236". */
const ID = /(?:\bid\s*=?\s*|#state=)(?<digits>\d+)(?:&.*)?$/;
const STEP = /^(?<theirs>their\s+)?step\s*(?<digits>\d+)\b/i;
const DISTANCE = /\bdistance (?<text>(?:at most )?\S+)$/;
const WHOLE_NUMBER = /^\d+$/;

/** What lists write before a name, and what the hint and the chips write after one. */
const LEADING_WORD = /^(?:→|at|to|along)\s+/;
const TRAILING_FACTS = /(?:\s*[·;]\s.*|\s+(?:distance\b.*|unreachable))$/s;

// One "name=value" of a query such as "row=2, col=7". A value may itself hold commas and spaces,
// so it goes on up to the next "name=", or to the end.
const LETTER = String.raw`[\p{L}\w]`;
const NEXT_NAME = String.raw`(?<!${LETTER})${LETTER}+\s*=`;
const ASSIGNMENT = new RegExp(String.raw`(${LETTER}+)\s*=\s*(.*?)[,\s]*(?=${NEXT_NAME}|$)`, "gu");

const QUOTES_AND_BRACKETS = /['"()[\]{}]/g;
const SEPARATORS = /[\s,]+/;

/** The axis whose values name the spots, if a single one does: the nodes, or explored states. */
const namingAxis = spotAxes.length === 1 ? spotAxes[0] : undefined;

/** The ways to read a query. Of those that apply, the first that finds a state is taken. */
const READERS = [
  asAssignments,
  asName,
  asId,
  asStep,
  asLandmark,
  asValuesInOrder,
  asLoneValue,
  asStreet,
  asLabel,
];

/**
 * Return what a query means, or undefined if it is not understood.
 * @param {string} query
 */
export function readQuery(query) {
  const typed = query.trim();
  const bare = typed.replace(LEADING_WORD, "").replace(TRAILING_FACTS, "");
  // A name may itself look as if it had words round it, so the whole query is tried first.
  let reading = bestReading(typed);
  if (!reading?.states.length && bare !== typed) reading = bestReading(bare);
  if (reading?.states.length) return narrowedByDistance(reading, typed);
  return reading ?? asUnknownName(bare);
}

/**
 * Return the first reading of a text that finds a state, or else the first that understands it.
 * @param {string} text
 */
function bestReading(text) {
  if (text === "") return undefined;
  /** @type {Reading | undefined} */
  let firstUnderstood;
  for (const read of READERS) {
    const reading = read(text);
    if (reading?.states.length) return reading;
    firstUnderstood ??= reading;
  }
  return firstUnderstood;
}

/**
 * Keep the states at the distance that a query ends with, as in "keys=a · distance 7". A chip with
 * such a text stands for a state on the selected spot, so those come first.
 * @param {Reading} reading
 * @param {string} query
 */
function narrowedByDistance(reading, query) {
  const wanted = query.match(DISTANCE)?.groups?.text;
  if (wanted === undefined) return reading;
  const atDistance = reading.states.filter((state) => distanceText(state) === wanted);
  const here = atDistance.filter((state) => spots[state] === spots[selection.state]);
  const meaning = `${reading.meaning} at distance ${wanted}`;
  return { ...reading, meaning, states: here.length > 0 ? here : atDistance };
}

/**
 * Read "row=2,col=7", "row 2 col 7", or "node=5 arrived from 3".
 * @param {string} text
 */
function asAssignments(text) {
  let spelled = text.includes("=") ? text : withEqualsSigns(text);
  if (arrivalAxis) spelled = spelled.replace(/\barrived from\s+/, `${arrivalAxis.name}=`);
  const matches = [...spelled.matchAll(ASSIGNMENT)];
  // Text before the first name would be ignored, though it may have been meant as a value.
  if (matches[0]?.index !== 0) return undefined;
  const conditions = [];
  for (const [, name, value] of matches) {
    const axis = data.axes.find((candidate) => candidate.name === name);
    if (!axis || value === "") return undefined;
    conditions.push({ axis, value });
  }
  return readingOf(conditions);
}

/**
 * Put an equals sign after each word that names an axis.
 * @param {string} text
 */
function withEqualsSigns(text) {
  const names = data.axes.map(({ name }) => name).filter(Boolean);
  const words = text.split(" ").map((word) => (names.includes(word) ? `${word}=` : word));
  return words.join(" ");
}

/**
 * Read the name of a node, or an explored state.
 * @param {string} text
 */
function asName(text) {
  const reading = namingAxis && readingOf([{ axis: namingAxis, value: text }]);
  return reading?.states.length ? reading : undefined;
}

/**
 * Return that nothing has this name, if the text could be one.
 * @param {string} text
 * @returns {Reading | undefined}
 */
function asUnknownName(text) {
  if (!namingAxis || text === "" || text.includes("=")) return undefined;
  const advice = WHOLE_NUMBER.test(text) ? ` (for an id, type “id ${text}”)` : "";
  return { meaning: `called ${text}${advice}`, states: [], isComplete: false };
}

/**
 * @param {string} text
 * @returns {Reading | undefined}
 */
function asId(text) {
  // Where numbers are names, one that names nothing here must not lead to some other state.
  const numbersAreNames = () => namingAxis?.texts.some((name) => WHOLE_NUMBER.test(name));
  const isBareId = WHOLE_NUMBER.test(text) && !numbersAreNames();
  const digits = isBareId ? text : text.match(ID)?.groups?.digits;
  if (digits === undefined) return undefined;
  return oneState(stateWithId(Number(digits)), `with the id ${digits}`);
}

/** @param {string} text */
function asStep(text) {
  const { theirs, digits } = text.match(STEP)?.groups ?? {};
  const route = theirs ? theirRoute : ourRoute;
  if (digits === undefined || !route) return undefined;
  const step = route.everyStep.find((position) => route.numberOf(position) === Number(digits));
  const meaning = `at step ${digits} of ${theirs ? "their" : "the"} route`;
  return oneState(step === undefined ? undefined : route.states[step], meaning);
}

/**
 * Read "start", "goal", "first loses here", or an event such as "key collected: a".
 * @param {string} text
 */
function asLandmark(text) {
  let found = ourRoute.milestones
    .filter((step) => ourRoute.eventsAt(step).includes(text))
    .map((step) => ourRoute.states[step]);
  if (/^(?:a )?start$/i.test(text)) found = everyState.filter((state) => states.start[state]);
  if (/^(?:a )?goal$/i.test(text)) found = everyState.filter((state) => states.goal[state]);
  if (/^first loses/i.test(text) && data.theirs?.fault) found = [data.theirs.fault.state];
  if (found.length === 0) return undefined;
  return { meaning: `that is called “${text}”`, states: found, isComplete: false };
}

/**
 * Read a value that only one axis has, such as a board. Its digits may have spaces between them.
 * @param {string} text
 */
function asLoneValue(text) {
  // On a map, a lone number is more likely a mistyped place than a count such as the walls broken.
  const value = wordsOf(text).join("");
  if (data.spots && WHOLE_NUMBER.test(value)) return undefined;
  const holders = data.axes.filter((axis) => indicesOfValue(axis, value).size > 0);
  return holders.length === 1 ? readingOf([{ axis: holders[0], value }]) : undefined;
}

/**
 * Read the name of a street, or of a crossing.
 * @param {string} text
 */
function asStreet(text) {
  const named = new Set(spotsNamed(text));
  if (named.size === 0) return undefined;
  const found = everyState.filter((state) => named.has(spots[state]));
  return { meaning: `at ${text}`, states: found, isComplete: false };
}

/**
 * Read "4,3" as a cell, or a value for each axis as a state.
 * @param {string} text
 */
function asValuesInOrder(text) {
  const values = wordsOf(text);
  const axes = [spotAxes, data.axes].find((some) => some.length === values.length);
  if (!axes || axes.length === 1) return undefined;
  // Any two words could be taken for a cell. So each must at least be of its axis's kind.
  const conditions = axes.map((axis, index) => ({ axis, value: values[index] }));
  const isPlausible = conditions.every(
    ({ axis, value }) =>
      indicesOfValue(axis, value).size > 0 || (isNumber(value) && isNumber(axis.texts[0])),
  );
  return isPlausible ? readingOf(conditions) : undefined;
}

/**
 * Read a whole label. This is slow, but also works where values look like "name=".
 * @param {string} text
 */
function asLabel(text) {
  if (!text.includes("=")) return undefined;
  const state = everyState.find((candidate) => label(candidate) === text);
  return state === undefined ? undefined : oneState(state, text);
}

/**
 * @param {number | undefined} state
 * @param {string} meaning
 * @returns {Reading}
 */
function oneState(state, meaning) {
  return { meaning, states: state === undefined ? [] : [state], isComplete: true };
}

/**
 * @param {Condition[]} conditions
 * @returns {Reading}
 */
function readingOf(conditions) {
  let fitting = everyState;
  for (const { axis, value } of conditions) {
    const indices = indicesOfValue(axis, value);
    fitting = fitting.filter((state) => indices.has(axis.of[state]));
  }
  const words = conditions.map(({ axis, value }) => `${axis.name}=${value}`);
  const isComplete = data.axes.every((axis) => conditions.some((one) => one.axis === axis));
  return { meaning: `with ${words.join(" ")}`, states: fitting, isComplete };
}

/**
 * Return the index of a value among an axis's texts. Failing that, return those of like spellings.
 * @param {Axis} axis
 * @param {string} value
 */
function indicesOfValue({ texts }, value) {
  const exact = texts.indexOf(value);
  if (exact >= 0) return new Set([exact]);
  const wanted = plainSpelling(value);
  return new Set([...texts.keys()].filter((index) => plainSpelling(texts[index]) === wanted));
}

/**
 * Write a value without quotes, brackets, capitals and leading zeros, so `2, 07` equals `(2, 7)`.
 * @param {string} value
 */
function plainSpelling(value) {
  const words = wordsOf(value).map((word) => word.replace(/^0+(?=\d+$)/, ""));
  return words.join(",").toLowerCase();
}

/** @param {string} text */
function wordsOf(text) {
  return text.replace(QUOTES_AND_BRACKETS, " ").split(SEPARATORS).filter(Boolean);
}

/** @param {string} text */
function isNumber(text) {
  return !Number.isNaN(Number(text));
}
