// Looking up the states of the graph: their labels, distances, spots and layers.
//
// Python has computed every distance. No script searches the graph.

import { firstAtLeast } from "./lists.js";
import { data } from "./payload.js";
import { NO_LINK } from "./roads.js";
import { formatNumber } from "./text.js";

/** @import { Axis } from "./payload.js" */

export const states = data.states;
export const everyState = [...states.id.keys()];

/** Stands for a spot that is not on the map. */
export const NO_SPOT = -1;

/** The spot of each state. */
export const spots = data.spots ?? everyState.map(() => NO_SPOT);

export const spotAxes = data.axes.filter((axis) => axis.role === "spot");
export const arrivalAxis = data.axes.find((axis) => axis.role === "arrival");
const layerAxes = data.axes.filter((axis) => axis.role === "layer");
export const isLayered = layerAxes.length > 0;

/** For each layer, its states that are inside the cut. */
export const layers = groupByLayer();

function groupByLayer() {
  /** @type {number[][]} */
  const groups = [];
  for (const state of everyState) {
    const layer = states.layer[state];
    groups[layer] ??= [];
    if (!states.outside[state]) groups[layer].push(state);
  }
  return groups;
}

/**
 * Return the state that has an id, if the page holds it.
 * @param {number} id
 */
export function stateWithId(id) {
  const state = states.id.indexOf(id);
  return state >= 0 ? state : undefined;
}

// Labels

/**
 * Return a state's label, such as "keys=a row=2 col=7".
 * @param {number} state
 */
export function label(state) {
  return labelOnAxes(state, data.axes);
}

/**
 * Return the label of a state's layer, such as "keys=a".
 * @param {number} state
 */
export function layerLabel(state) {
  return labelOnAxes(state, layerAxes);
}

/**
 * Return a state's label on only those axes in which it differs from another state.
 * @param {number} state
 * @param {number} other
 */
export function differenceLabel(state, other) {
  // A neighbour that was entered from the other's node need not say so.
  const comesFromOther = arrivalOf(state) === valueOf(other, spotAxes[0]);
  const differing = data.axes.filter(
    (axis) => axis.of[state] !== axis.of[other] && !(axis === arrivalAxis && comesFromOther),
  );
  return labelOnAxes(state, differing) || "itself";
}

/**
 * Return what tells a state from the others on its spot, such as "keys=a" or "arrived from 7".
 * @param {number} state
 */
export function labelWithinSpot(state) {
  const axes = data.axes.filter((axis) => axis.role !== "spot");
  return labelOnAxes(state, axes) || "by any other way";
}

/**
 * Return the name of the node from which a state was entered, or "" if the state does not say.
 * @param {number} state
 */
export function arrivalOf(state) {
  return arrivalAxis && states.arrived[state] ? valueOf(state, arrivalAxis) : "";
}

/**
 * @param {number} state
 * @param {Axis} axis
 */
function valueOf(state, axis) {
  return axis.texts[axis.of[state]];
}

/**
 * @param {number} state
 * @param {Axis[]} axes
 */
function labelOnAxes(state, axes) {
  const words = axes
    .filter((axis) => axis !== arrivalAxis)
    .map((axis) => (axis.name ? `${axis.name}=${valueOf(state, axis)}` : valueOf(state, axis)));
  const showsArrival = arrivalAxis && axes.includes(arrivalAxis) && arrivalOf(state);
  if (showsArrival) words.push(`arrived from ${arrivalOf(state)}`);
  return words.join(" ");
}

// Edges

/**
 * Return the edges out of a state.
 * @param {number} state
 */
export function edgesFrom(state) {
  const { source } = data.edges;
  const edges = [];
  for (let edge = firstAtLeast(source, state); source[edge] === state; edge++) edges.push(edge);
  return edges;
}

/**
 * Return the link that the cheapest edge between two states follows, or NO_LINK.
 * @param {number} from
 * @param {number} to
 */
export function linkBetween(from, to) {
  const { link, target } = data.edges;
  if (!link) return NO_LINK;
  const edge = edgesFrom(from).find((candidate) => target[candidate] === to);
  return edge === undefined ? NO_LINK : link[edge];
}

// Distances

/**
 * Return whether some path from the start is known, although it may not be the cheapest.
 * @param {number} state
 */
export function isReached(state) {
  return states.distance[state] < Infinity;
}

/** @param {number} state */
export function hasProvenDistance(state) {
  return isReached(state) && !states.unproven[state];
}

/**
 * Return a state's proven distance from the start, or else Infinity.
 * @param {number} state
 */
export function distance(state) {
  return hasProvenDistance(state) ? states.distance[state] : Infinity;
}

/**
 * Return the cost of a path that is made of two, given the cost of each.
 * @param {number} first
 * @param {number} second
 */
export function joined(first, second) {
  return data.isBottleneck ? Math.max(first, second) : first + second;
}

/**
 * Compare two states for `sort`, so that the one nearer to the start comes first.
 * @param {number} one
 * @param {number} other
 */
export function byDistance(one, other) {
  if (distance(one) === distance(other)) return 0;
  return distance(one) - distance(other);
}

/**
 * Return the first of the states that are nearest to the start. There must be at least one.
 * @param {number[]} candidates
 */
export function nearestOf(candidates) {
  return candidates.reduce((best, state) => (distance(state) < distance(best) ? state : best));
}

/**
 * Return a state's distance in words, such as "7", "at most 7" or "unreachable".
 * @param {number} state
 */
export function distanceText(state) {
  if (!isReached(state)) return data.blank;
  const text = formatNumber(states.distance[state]);
  return states.unproven[state] ? `at most ${text}` : text;
}

/**
 * Return a state's distance as a phrase, such as "distance 7" or "unreachable".
 * @param {number} state
 */
export function distancePhrase(state) {
  return isReached(state) ? `distance ${distanceText(state)}` : data.blank;
}
