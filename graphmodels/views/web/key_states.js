// With no route, a list of the states that best explain why: the starts, the farthest state that
// they reach, and the goals.

import { button, element, fillKeepingFocus, softText, span } from "./dom.js";
import { distance, distanceText, everyState, hasProvenDistance, label, states } from "./graph.js";
import { indicesOf, lowestBy } from "./lists.js";
import { onSelectionChange, selection, selectState } from "./selection.js";
import { truncate } from "./text.js";

/** The list has up to so many starts, and as many goals. */
const MAX_ENDS_LISTED = 8;
const MAX_LABEL_LENGTH = 200;

/** @param {HTMLElement} list */
export function setUpKeyStates(list) {
  const starts = indicesOf(states.start, 1).slice(0, MAX_ENDS_LISTED);
  const reached = everyState.filter(hasProvenDistance);
  const farthest = lowestBy(reached, (state) => -distance(state)).slice(0, 1);
  const goals = indicesOf(states.goal, 1).slice(0, MAX_ENDS_LISTED);

  onSelectionChange(() => {
    fillKeepingFocus(list, [
      ...starts.map((state) => keyStateItem("start", state)),
      ...farthest.map((state) => keyStateItem("farthest reached", state)),
      ...goals.map((state) => keyStateItem("goal", state)),
    ]);
  });
}

/**
 * @param {string} role
 * @param {number} state
 */
function keyStateItem(role, state) {
  const emptyStepColumn = softText("");
  const row = button(
    { class: "row key-state", "aria-current": state === selection.state },
    () => selectState(state),
    emptyStepColumn,
    span(role),
    distanceText(state),
    element("span", { class: "notes soft" }, truncate(label(state), MAX_LABEL_LENGTH)),
  );
  return element("li", {}, row);
}
