// The list of the moves that the selected state does not have, each with its reason.

import { baseMap } from "./base_map.js";
import { button, byId, element, fill, softText, span } from "./dom.js";
import { NO_SPOT, spots, states } from "./graph.js";
import { data } from "./payload.js";
import { refusalsOf } from "./refusals.js";
import { linkJoining, streetName } from "./roads.js";
import { onSelectionChange, selection } from "./selection.js";
import { truncate } from "./text.js";

/** @import { Refusal } from "./refusals.js" */

/** So many are listed at first, and so many more each time that the reader asks. */
const REFUSALS_AT_FIRST = 12;
const REFUSALS_ON_REQUEST = 100;

const MAX_TEXT_LENGTH = 200;

export function setUpWhyNot() {
  onSelectionChange(() => drawRefusals(REFUSALS_AT_FIRST));
}

/** @param {number} limit */
function drawRefusals(limit) {
  const { state } = selection;
  // Those that would lead somewhere on the map are the more likely to be asked about.
  const refusals = refusalsOf(state).sort((one, other) => rankOf(one) - rankOf(other));
  const items = refusals.slice(0, limit).map(refusalItem);
  if (refusals.length > limit) {
    const showMore = () => drawRefusals(limit + REFUSALS_ON_REQUEST);
    const more = button({ class: "more" }, showMore, `${refusals.length - limit} more…`);
    items.push(element("li", {}, more));
  }
  if (refusals.length === 0) items.push(element("li", {}, softText(whyNoneIsListed(state))));
  fill(byId("refused"), items);
}

/** @param {Refusal} refusal */
function rankOf(refusal) {
  if (isTheirMove(refusal)) return 0;
  return refusal.spot === NO_SPOT ? 2 : 1;
}

/** @param {number} state */
function whyNoneIsListed(state) {
  if (states.explained[state]) return "The model refuses no move here.";
  if (states.unexpanded[state]) return "Not known: the state was not expanded.";
  return `Not known: ${data.refused.unknown}.`;
}

/** @param {Refusal} refusal */
function refusalItem(refusal) {
  const { name, spot, reason } = refusal;
  const tag = isTheirMove(refusal) && element("span", { class: "tag theirs" }, "their move");
  const move = element("b", {}, truncate(name, MAX_TEXT_LENGTH));
  const heading = span(move, softText(destination(spot)), " ", tag);
  return element("li", {}, heading, " ", span(truncate(reason, MAX_TEXT_LENGTH)));
}

/**
 * Say where a move from the selected state would lead, unless it stays there or leaves the map.
 * @param {number} spot
 */
function destination(spot) {
  const here = spots[selection.state];
  if (!baseMap || spot === NO_SPOT || spot === here) return "";
  const street = streetName(linkJoining(here, spot));
  const along = street ? ` along ${street}` : "";
  return truncate(`${along} to ${baseMap.spotName(spot)}`, MAX_TEXT_LENGTH);
}

/**
 * Return whether their route becomes illegal by this move from the selected state.
 * @param {Refusal} refusal
 */
function isTheirMove({ spot }) {
  const fault = data.theirs?.fault;
  if (!fault?.isMove || data.theirs?.isLegal) return false;
  return fault.state === selection.state && fault.spot === spot && spot !== NO_SPOT;
}
