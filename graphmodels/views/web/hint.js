// The hint in the corner of the map: what is under the pointer, or what the map cannot show.

import { lookOf, looksAreOnGrid, styleOf } from "./boards.js";
import { byId } from "./dom.js";
import { distanceText, isReached, label, NO_SPOT, spots } from "./graph.js";
import { stateAt } from "./map_contents.js";
import { data } from "./payload.js";
import { selection } from "./selection.js";

/** @import { BaseMap } from "./base_map.js" */

export function clearHint() {
  byId("hint").textContent = "";
}

/**
 * Say what the map cannot show of the selected state, if anything.
 * @param {BaseMap} map
 */
export function showSelectionHint(map) {
  const hint = byId("hint");
  if (spots[selection.state] === NO_SPOT) {
    hint.textContent = `The selected ${map.noun} is not among those drawn.`;
  } else if (looksAreOnGrid && !lookOf(selection.state)) {
    hint.textContent = "The page had no room for this state's look: the grid is the input's.";
  } else {
    clearHint();
  }
}

/**
 * Say what is on a spot, as in "row=2 col=4 · door · distance 7".
 * @param {BaseMap} map
 * @param {number} spot
 */
export function showSpotHint(map, spot) {
  if (spot === NO_SPOT) {
    clearHint();
    return;
  }
  const state = stateAt(spot);
  const name = state === undefined ? map.spotName(spot) : label(state);
  const kindOfCell = styleOf(map.symbolAt(spot)).name;
  const phrases = [name, kindOfCell, describeDistance(state)];
  byId("hint").textContent = phrases.filter(Boolean).join(" · ");
}

/** @param {number | undefined} state */
function describeDistance(state) {
  if (state === undefined) return data.isCut ? "not in the cut" : data.blank;
  if (!isReached(state)) return data.blank;
  return `distance ${distanceText(state)}`;
}
