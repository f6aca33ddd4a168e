// The line under the map. It says what is under the pointer, or else which state is selected.

import { lookOf, looksAreOnGrid, styleOf } from "./boards.js";
import { byId } from "./dom.js";
import { distancePhrase, label, NO_SPOT, spots } from "./graph.js";
import { data } from "./payload.js";
import { stateAt } from "./picking.js";
import { closedSpotsOf, refusalsOf } from "./refusals.js";
import { linkFacts, NO_LINK, nodeTitle, streetName } from "./roads.js";
import { selection } from "./selection.js";

/** @import { BaseMap } from "./base_map.js" */
/** @import { Point } from "./geometry.js" */

/**
 * Name the selected state, or say what the map cannot show of it.
 * @param {BaseMap} map
 */
export function showSelectionHint(map) {
  const { state } = selection;
  if (spots[state] === NO_SPOT) {
    showHint([`The selected ${map.noun} is not among those drawn.`]);
  } else if (looksAreOnGrid && !lookOf(state)) {
    showHint(["The page had no room for this state's look: the grid is the input's."]);
  } else {
    showHint([label(state), nodeTitle(spots[state]), distancePhrase(state)]);
  }
}

/**
 * Say what is at a point of the screen, as in "row=2 col=4 · door · distance 7".
 * @param {BaseMap} map
 * @param {Point} point
 */
export function showPointerHint(map, point) {
  const spot = map.spotAt(point);
  if (spot !== NO_SPOT) {
    showHint(describeSpot(map, spot));
    return;
  }
  const link = map.linkAt(point);
  if (link === NO_LINK) showSelectionHint(map);
  else showHint([streetName(link), ...linkFacts(link).map(({ name, text }) => `${name} ${text}`)]);
}

/**
 * @param {BaseMap} map
 * @param {number} spot
 */
function describeSpot(map, spot) {
  const state = stateAt(spot);
  const kind = styleOf(map.symbolAt(spot)).name || nodeTitle(spot);
  const isClosed = closedSpotsOf(selection.state).includes(spot);
  const refusals = refusalsOf(selection.state)
    .filter((refusal) => isClosed && refusal.spot === spot)
    .map(({ name, reason }) => `${name} is refused: ${reason}`);
  if (state !== undefined) return [label(state), kind, distancePhrase(state), ...refusals];

  const isInCut = !data.isCut || spots.includes(spot);
  return [map.spotName(spot), kind, isInCut ? data.blank : "not in the cut", ...refusals];
}

/** @param {string[]} phrases Those that are empty are left out. */
function showHint(phrases) {
  byId("hint").textContent = phrases.filter(Boolean).join(" · ");
}
