// Keeping the selection in the address, as in `maze.html#state=236&best=1`. So a reload and a link
// return to it, and Back and Forward walk through the states that were selected.

import { byId } from "./dom.js";
import { states, stateWithId } from "./graph.js";
import {
  changeSelection,
  onSelectionChange,
  openingSelection,
  selection,
  SWITCHES,
} from "./selection.js";
import { truncate } from "./text.js";

/** @import { Cause, Changes } from "./selection.js" */

/** Browsers refuse an address that changes many times a second, so steps wait for a pause. */
const WRITE_DELAY_MS = 120;

const MAX_ID_LENGTH = 30;

/** The state of the latest entry of the history, and whether steps led to it. */
let entry = { state: openingSelection.state, isFromSteps: false };

/**
 * The address of the latest step, while it waits to be written.
 * @type {{address: string, timer: number} | undefined}
 */
let waiting;

export function setUpAddress() {
  onSelectionChange(writeAddress);
  // The theme is not a place to go back to.
  addEventListener("popstate", () => readAddress({ dark: selection.dark }));
}

/**
 * Select what the address says. For all that it leaves out, select what the page opens with.
 * @param {Changes} kept What stays as it is.
 */
export function readAddress(kept = {}) {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const id = parameters.get("state");
  const state = id !== null && /^\d+$/.test(id) ? stateWithId(Number(id)) : undefined;

  /** @type {Changes} */
  const changes = { state: state ?? openingSelection.state };
  for (const name of SWITCHES) {
    changes[name] = parameters.has(name) ? parameters.get(name) === "1" : openingSelection[name];
  }
  changeSelection({ ...changes, ...kept }, "address");

  if (id !== null && state === undefined) {
    const missing = `The link names the state ${truncate(id, MAX_ID_LENGTH)}, which is not here.`;
    byId("notice").textContent = `${missing} The page shows its first state instead.`;
  }
}

/**
 * Add an entry to the history for each state that is chosen, and one for each run of steps.
 * @param {Changes} changes
 * @param {Cause} cause
 */
function writeAddress(changes, cause) {
  if ("state" in changes) byId("notice").textContent = "";
  const isStep = cause === "step";
  const isNewState = selection.state !== entry.state;
  const continuesSteps = isStep && entry.isFromSteps;
  const unwritten = waiting?.address;
  clearTimeout(waiting?.timer);
  waiting = undefined;

  if (cause === "address") {
    entry = { state: selection.state, isFromSteps: false };
  } else if (isNewState && !continuesSteps) {
    if (unwritten) history.replaceState(null, "", unwritten);
    history.pushState(null, "", currentAddress());
    entry = { state: selection.state, isFromSteps: isStep };
  } else {
    const address = currentAddress();
    const timer = setTimeout(() => history.replaceState(null, "", address), WRITE_DELAY_MS);
    waiting = { address, timer };
    entry.state = selection.state;
  }
}

function currentAddress() {
  const parameters = new URLSearchParams({ state: String(states.id[selection.state]) });
  for (const name of SWITCHES) {
    const isChanged = selection[name] !== openingSelection[name];
    if (isChanged) parameters.set(name, selection[name] ? "1" : "0");
  }
  return `#${parameters}`;
}
