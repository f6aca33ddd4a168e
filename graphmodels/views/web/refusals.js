// Looking up the moves that a state does not have, and the model's reason for each.

import { edgesFrom, NO_SPOT, spots, states } from "./graph.js";
import { indicesOf } from "./lists.js";
import { data } from "./payload.js";

/**
 * @typedef {object} Refusal
 * @property {string} name The name of the move.
 * @property {number} spot Where it would lead, or NO_SPOT.
 * @property {string} reason
 */

/**
 * @param {number} state
 * @returns {Refusal[]}
 */
export function refusalsOf(state) {
  const { source, spot, name, reason } = data.refused;
  return indicesOf(source, state).map((row) => ({
    name: name.texts[name.of[row]],
    spot: spot[row],
    reason: reason.texts[reason.of[row]],
  }));
}

/**
 * Return the other spots that a refused move would lead to, and that no move does lead to.
 * @param {number} state
 */
export function closedSpotsOf(state) {
  // A move that was cut away might lead to any of them.
  if (states.cutOut?.[state]) return [];
  const open = edgesFrom(state).map((edge) => spots[data.edges.target[edge]]);
  const closed = new Set(refusalsOf(state).map(({ spot }) => spot));
  for (const spot of [NO_SPOT, spots[state], ...open]) closed.delete(spot);
  return [...closed];
}
