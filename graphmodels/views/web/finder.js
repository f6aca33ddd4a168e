// The Find box, which selects a state by any name that the page shows for it.

import { button, byId, byIdAs, fill } from "./dom.js";
import { label, states } from "./graph.js";
import { data } from "./payload.js";
import { pickAnyState, pickState } from "./picking.js";
import { readQuery } from "./query.js";
import { onSelectionChange, selectState } from "./selection.js";
import { addShortcut } from "./shortcuts.js";
import { truncate } from "./text.js";

const MAX_EXAMPLE_LENGTH = 60;
const MAX_MEANING_LENGTH = 120;

const example = truncate(label(data.focus), MAX_EXAMPLE_LENGTH);
const message = byId("not-found");

export function setUpFinder() {
  const input = byIdAs("query", HTMLInputElement);
  input.placeholder = example;
  addShortcut(["/"], () => input.focus());
  input.onkeydown = ({ key }) => {
    if (key === "Escape") input.blur();
  };

  byId("finder").onsubmit = (event) => {
    event.preventDefault();
    find(input.value);
  };
  onSelectionChange(() => fill(message, []));
}

/** @param {string} query */
function find(query) {
  const reading = readQuery(query);
  if (!reading) {
    fill(message, [`Not understood. Try “${example}”, or “id ${states.id[data.focus]}”.`]);
    return;
  }
  const meaning = truncate(reading.meaning, MAX_MEANING_LENGTH);
  if (reading.states.length === 0) {
    const holder = data.isCut ? "the cut" : "the graph";
    const cause = data.isPartial ? " The search may have ended before it." : "";
    fill(message, [`Not here: ${holder} has no state ${meaning}.${cause}`]);
    return;
  }
  const state = reading.isComplete ? pickAnyState(reading.states) : pickState(reading.states);
  if (state !== undefined) {
    selectState(state);
    return;
  }
  const showOne = () => selectState(pickAnyState(reading.states));
  fill(message, [
    `Every state ${meaning} is ${data.blank}. `,
    button({ type: "button", class: "more" }, showOne, "Show one anyway"),
  ]);
}
