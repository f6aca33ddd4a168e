// Keeping the selection in the address, as in `maze.html#state=236&best=1`, so that Back, a reload
// and a link all return to it.

import { states, stateWithId } from "./graph.js";
import { data } from "./payload.js";
import { changeSelection, onSelectionChange, selection, SWITCHES } from "./selection.js";

/** @import { Changes } from "./selection.js" */

/** Browsers refuse an address that changes many times a second, so it is written after a pause. */
const WRITE_DELAY_MS = 120;

/**
 * The switches that the reader has set. The others are not in the address.
 * @type {Record<string, string>}
 */
const switchesSet = {};

/** @type {number | undefined} */
let writeTimer;

export function setUpAddress() {
  onSelectionChange(writeAddress);
  addEventListener("hashchange", readAddress);
}

/** Select what the address says. If it names no state of this page, select the opening state. */
export function readAddress() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  /** @type {Changes} */
  const changes = { state: data.focus };
  if (parameters.has("state")) {
    changes.state = stateWithId(Number(parameters.get("state"))) ?? data.focus;
  }
  for (const name of SWITCHES) {
    if (parameters.has(name)) changes[name] = parameters.get(name) === "1";
  }
  changeSelection(changes);
}

/** @param {Changes} changes */
function writeAddress(changes) {
  for (const name of SWITCHES) {
    if (name in changes) switchesSet[name] = changes[name] ? "1" : "0";
  }
  const id = states.id[selection.state];
  const parameters = new URLSearchParams({ state: String(id), ...switchesSet });
  clearTimeout(writeTimer);
  writeTimer = setTimeout(() => history.replaceState(null, "", `#${parameters}`), WRITE_DELAY_MS);
}
