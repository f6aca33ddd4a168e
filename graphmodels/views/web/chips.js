// Lists of chips: the small buttons that each lead to a layer or to a state.

import { element, softText } from "./dom.js";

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
