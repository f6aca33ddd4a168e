// Looking up the moves into a state and out of it, and how good each is.
//
// A move in is judged as a way from the start, and a move out as a way on to a goal.

import { byDistance, distance, edgesFrom, joined, states } from "./graph.js";
import { indicesOf } from "./lists.js";
import { data } from "./payload.js";
import { NO_LINK } from "./roads.js";
import { ourRoute, theirRoute } from "./route.js";
import { stepOn } from "./selection.js";
import { formatNumber } from "./text.js";

/** @import { Route } from "./route.js" */

/** @typedef {"in" | "out"} Side */

/**
 * @typedef {object} Judgement
 * @property {"route" | "best" | "worse" | "unknown"} kind
 * @property {string} standing The same in words, or "" if there is nothing to say.
 * @property {number} extraCost How much worse than the best it is, or Infinity if that is unknown.
 */

/**
 * @typedef {object} MoveFacts
 * @property {number} neighbour The state at the other end.
 * @property {string} name
 * @property {number} link
 * @property {number} cost
 * @property {boolean} isTheirs Whether their route makes this move, and ours does not.
 */

/** @typedef {MoveFacts & Judgement} Move */

const { edges } = data;

/** @type {Judgement} */
const ON_ROUTE = { kind: "route", standing: "on the route", extraCost: -Infinity };
/** @type {Judgement} */
const UNKNOWN = { kind: "unknown", standing: "", extraCost: Infinity };
/** @type {Judgement} */
const LOSES_NOTHING = { kind: "best", standing: "loses nothing", extraCost: 0 };

/**
 * Return the moves on one side of a state: those of the routes, and then the best first.
 * @param {number} state
 * @param {Side} side
 */
export function movesOf(state, side) {
  const own = side === "in" ? indicesOf(edges.target, state) : edgesFrom(state);
  return own.map((edge) => moveAlong(edge, side)).sort(byMerit);
}

/**
 * @param {Move} one
 * @param {Move} other
 */
function byMerit(one, other) {
  const bothAreOffOurs = one.kind !== "route" && other.kind !== "route";
  if (bothAreOffOurs && one.isTheirs !== other.isTheirs) return one.isTheirs ? -1 : 1;
  if (one.extraCost !== other.extraCost) return one.extraCost - other.extraCost;
  return byDistance(one.neighbour, other.neighbour);
}

/**
 * @param {number} edge
 * @param {Side} side
 * @returns {Move}
 */
function moveAlong(edge, side) {
  const isOurs = isMadeBy(ourRoute, edge, side);
  const judge = side === "in" ? judgeMoveIn : judgeMoveOut;
  return {
    neighbour: side === "in" ? edges.source[edge] : edges.target[edge],
    name: data.moves[edges.move[edge]],
    link: edges.link?.[edge] ?? NO_LINK,
    cost: edges.cost[edge],
    isTheirs: !isOurs && theirRoute !== undefined && isMadeBy(theirRoute, edge, side),
    ...(isOurs ? ON_ROUTE : judge(edge)),
  };
}

/**
 * Return whether a route makes a move into the selected state, or out of it.
 * @param {Route} route
 * @param {number} edge
 * @param {Side} side
 */
function isMadeBy(route, edge, side) {
  const step = side === "in" ? stepOn(route) : stepOn(route) + 1;
  return (
    route.states[step - 1] === edges.source[edge] &&
    route.states[step] === edges.target[edge] &&
    route.moveInto(step) === data.moves[edges.move[edge]] &&
    route.costInto(step) === edges.cost[edge] &&
    route.linkInto(step) === (edges.link?.[edge] ?? NO_LINK)
  );
}

/**
 * @param {number} edge
 * @returns {Judgement}
 */
function judgeMoveIn(edge) {
  if (edges.tight[edge]) return { kind: "best", standing: "a cheapest way in", extraCost: 0 };
  const offered = joined(distance(edges.source[edge]), edges.cost[edge]);
  const extraCost = offered - distance(edges.target[edge]);
  // The difference is not finite unless both ends have a proven distance.
  if (!Number.isFinite(extraCost)) return UNKNOWN;
  return { kind: "worse", standing: `${formatNumber(extraCost)} more`, extraCost };
}

/**
 * @param {number} edge
 * @returns {Judgement}
 */
function judgeMoveOut(edge) {
  const loss = edges.loss[edge];
  if (Number.isNaN(loss)) {
    // Even a partial graph knows that a tight edge into a best route is part of one.
    const isOnBestRoute = edges.tight[edge] && states.best[edges.target[edge]];
    return isOnBestRoute ? LOSES_NOTHING : UNKNOWN;
  }
  if (loss === 0) return LOSES_NOTHING;
  const standing = loss === Infinity ? "no goal after it" : `loses ${formatNumber(loss)}`;
  return { kind: "worse", standing, extraCost: loss };
}
