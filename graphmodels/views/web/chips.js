// Lists of chips: the small buttons that each lead to a layer.

import { element, softText } from "./dom.js";
import { layerLabel } from "./graph.js";
import { truncate } from "./text.js";

const MAX_LABEL_LENGTH = 80;

/**
 * Make a list with a chip for each of the first items, and a count of the items that have none.
 * @param {number[]} items
 * @param {{limit: number, makeChip: (item: number) => HTMLElement}} options
 */
export function chipList(items, { limit, makeChip }) {
  const chips = items.slice(0, limit).map((item) => makeChip(item));
  const omitted = items.length - chips.length;
  const note = omitted > 0 && softText(`and ${omitted.toLocaleString("en")} more: use Find`);
  return element("div", { class: "chips" }, chips, note);
}

/**
 * Return the text for the chip of a state's layer.
 * @param {number} state
 */
export function chipLabel(state) {
  return truncate(layerLabel(state), MAX_LABEL_LENGTH);
}
