// Looking up what a network says of its links and nodes: street names, and other attributes.

import { data } from "./payload.js";

/** @import { Point } from "./geometry.js" */

/** @typedef {[number, number]} Link The two spots that a line of a chart joins. */

/**
 * @typedef {object} Chart
 * @property {string} noun What a point stands for: "node" or "state".
 * @property {Point[]} points
 * @property {string[]} names The name of each point.
 * @property {Point[]} sides The direction from each point in which to write its name.
 * @property {Link[]} links
 * @property {string[]} texts The caption of each link.
 * @property {boolean} directed
 * @property {NameColumn} [streets] The names of each link. Only a network has this and the next 3.
 * @property {NameColumn} [titles] The names that each node's attributes give it.
 * @property {FactColumn[]} [linkFacts]
 * @property {FactColumn[]} [nodeFacts]
 * @property {StreetMap} [streetMap] It is there if the chart is to be drawn as a street map.
 */

/**
 * @typedef {object} StreetMap
 * @property {number[]} bendCounts How many points each link passes between its two spots.
 * @property {number[]} bends The x and y of those points in turn, one link after another.
 * @property {number} widthFactor Below 1 if so many links meet that they must be drawn thinner.
 * @property {number[]} styles How each link is drawn, as one of `LINK_STYLE` in link_shapes.js.
 * @property {Stretch[]} stretches
 */

/** @typedef {[start: number, links: number[]]} Stretch Links of one street, in order. */

/**
 * @typedef {object} NameColumn
 * @property {string[][]} texts Each distinct list of names. Most have one name, or none.
 * @property {number[]} of The names of each link or node, as an index into `texts`.
 */

/**
 * @typedef {object} FactColumn One attribute.
 * @property {string} name
 * @property {string[]} texts Its distinct values. A missing value is "".
 * @property {number[]} of The value of each link or node, as an index into `texts`.
 */

/** @typedef {{name: string, text: string}} Fact */

/** Stands for the link of a move that follows none, or follows one that is not drawn. */
export const NO_LINK = -1;

const BETWEEN_NAMES = " / ";
const MIN_BEGINNING_LENGTH = 4;

const { chart } = data;
const firstBends = runningSums(chart?.streetMap?.bendCounts ?? []);

/** @type {Map<number, string[]> | undefined} */
let streetsBySpot;

/**
 * Return the name of the street that a link is part of, or "".
 * @param {number} link
 */
export function streetName(link) {
  return namesAt(chart?.streets, link).join(BETWEEN_NAMES);
}

/**
 * Return a link's attributes, but not the one that names it.
 * @param {number} link
 */
export function linkFacts(link) {
  const street = streetName(link);
  return factsAt(chart?.linkFacts, link).filter(
    ({ name, text }) => name !== "ref" || text !== street,
  );
}

/**
 * Return a node's attributes, but not the one that names it.
 * @param {number} spot
 */
export function nodeFacts(spot) {
  const title = ownTitle(spot);
  return factsAt(chart?.nodeFacts, spot).filter(
    ({ name, text }) => name !== "label" || text !== title,
  );
}

/**
 * Return what people call a node: its own name, or else the streets that meet there, or else "".
 * @param {number} spot
 */
export function nodeTitle(spot) {
  return ownTitle(spot) || streetsAt(spot).join(BETWEEN_NAMES);
}

/**
 * Return the name that a node's attributes give it, or "".
 * @param {number} spot
 */
export function ownTitle(spot) {
  return namesAt(chart?.titles, spot).join(BETWEEN_NAMES);
}

/**
 * Return the spots that have a name, or that lie on a street of that name. For "A / B", return
 * those that have both. Capitals and accents are ignored, and the beginning of a name will do
 * if it begins no other.
 * @param {string} text
 */
export function spotsNamed(text) {
  if (!chart) return [];
  const everyName = [chart.streets, chart.titles].flatMap((column) => column?.texts.flat() ?? []);
  const whole = namesMatching(text, everyName);
  // A name may itself hold a slash.
  const wanted =
    whole.size > 0 ? [whole] : text.split("/").map((part) => namesMatching(part, everyName));
  if (wanted.some((names) => names.size === 0)) return [];
  return [...chart.points.keys()].filter((spot) => {
    const own = [...namesAt(chart.titles, spot), ...streetsAt(spot)];
    return wanted.every((names) => own.some((name) => names.has(name)));
  });
}

/**
 * @param {string} text
 * @param {string[]} names
 */
function namesMatching(text, names) {
  const wanted = plainLetters(text);
  const same = names.filter((name) => plainLetters(name) === wanted);
  const isTooShort = wanted.length < MIN_BEGINNING_LENGTH;
  if (same.length > 0 || isTooShort) return new Set(same);
  const longer = new Set(names.filter((name) => plainLetters(name).startsWith(wanted)));
  return longer.size === 1 ? longer : new Set();
}

/** @param {string} text */
function plainLetters(text) {
  return text
    .trim()
    .normalize("NFD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
}

/**
 * Return a link's points on the map, from one of its spots to the other, unless it is straight.
 * @param {number} link
 * @param {number} fromSpot
 * @returns {Point[] | undefined}
 */
export function courseOf(link, fromSpot) {
  if (!chart?.streetMap?.bendCounts[link]) return undefined;
  const [source, target] = chart.links[link];
  if (fromSpot !== source && fromSpot !== target) return undefined;
  const { bends } = chart.streetMap;
  const course = [chart.points[source]];
  for (let bend = firstBends[link]; bend < firstBends[link + 1]; bend++) {
    course.push([bends[2 * bend], bends[2 * bend + 1]]);
  }
  course.push(chart.points[target]);
  return fromSpot === source ? course : course.reverse();
}

/**
 * Return a link from one spot to another, or else one that leads back, or else NO_LINK.
 * @param {number} from
 * @param {number} to
 */
export function linkJoining(from, to) {
  const links = chart?.links ?? [];
  const forward = links.findIndex((ends) => ends[0] === from && ends[1] === to);
  return forward >= 0 ? forward : links.findIndex((ends) => ends[0] === to && ends[1] === from);
}

/**
 * Return the distinct names of the streets that meet at a spot, in alphabetical order.
 * @param {number} spot
 */
function streetsAt(spot) {
  streetsBySpot ??= collectStreetsBySpot();
  return streetsBySpot.get(spot)?.toSorted() ?? [];
}

function collectStreetsBySpot() {
  /** @type {Map<number, string[]>} */
  const collected = new Map();
  for (const [link, ends] of chart?.links.entries() ?? []) {
    for (const name of namesAt(chart?.streets, link)) {
      for (const spot of ends) {
        const names = collected.get(spot) ?? [];
        if (!names.includes(name)) names.push(name);
        collected.set(spot, names);
      }
    }
  }
  return collected;
}

/**
 * @param {NameColumn | undefined} column
 * @param {number} row
 */
function namesAt(column, row) {
  return column?.texts[column.of[row]] ?? [];
}

/**
 * @param {FactColumn[] | undefined} columns
 * @param {number} row
 * @returns {Fact[]}
 */
function factsAt(columns, row) {
  const facts = (columns ?? []).map(({ name, texts, of }) => ({ name, text: texts[of[row]] }));
  return facts.filter(({ text }) => text);
}

/**
 * Return 0, and then the sum of the counts up to and including each.
 * @param {number[]} counts
 */
function runningSums(counts) {
  const sums = new Int32Array(counts.length + 1);
  for (const [index, count] of counts.entries()) sums[index + 1] = sums[index] + count;
  return sums;
}
