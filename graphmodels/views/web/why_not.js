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

/** The order of the list. A move to a spot of the map is the more likely to be asked about. */
const RANKS = { theirs: 0, toSpot: 1, offMap: 2 };

export function setUpWhyNot() {
  onSelectionChange(() => drawRefusals(REFUSALS_AT_FIRST));
}

/** @param {number} limit */
function drawRefusals(limit) {
  const { state } = selection;
  const refusals = refusalsOf(state).sort((one, other) => rankOf(one) - rankOf(other));
  const theirs = theirIllegalMove();
  if (theirs && !refusals.some(isTheirMove)) refusals.unshift(theirs);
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
  if (isTheirMove(refusal)) return RANKS.theirs;
  return refusal.spot === NO_SPOT ? RANKS.offMap : RANKS.toSpot;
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
 * Return the move by which their route becomes illegal, if it is made from the selected state.
 * @returns {Refusal | undefined}
 */
function theirIllegalMove() {
  const { theirs } = data;
  if (!theirs?.fault?.isMove || theirs.isLegal) return undefined;
  const { state, spot, step } = theirs.fault;
  if (state !== selection.state || spot === NO_SPOT) return undefined;
  return { name: `step ${step}`, spot, reason: "no move leads to the state that they list" };
}

/** @param {Refusal} refusal */
function isTheirMove({ spot }) {
  return theirIllegalMove()?.spot === spot;
}
