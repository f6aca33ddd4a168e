// The selected state: its label, what is known of it, and the other states on its spot.

import { baseMap } from "./base_map.js";
import { chipList } from "./chips.js";
import { button, byId, element, fill, fillKeepingFocus, softText, span } from "./dom.js";
import {
  arrivalAxis,
  arrivalOf,
  byDistance,
  distancePhrase,
  distanceText,
  hasProvenDistance,
  isLayered,
  isReached,
  joined,
  label,
  labelWithinSpot,
  linkBetween,
  NO_SPOT,
  spots,
  states,
} from "./graph.js";
import { indicesOf } from "./lists.js";
import { SMALL_THUMBNAIL_SIDE, thumbnail } from "./looks.js";
import { data } from "./payload.js";
import { linkFacts, NO_LINK, nodeFacts, nodeTitle, streetName } from "./roads.js";
import { describeEvent, ourRoute, routeThrough, theirRoute } from "./route.js";
import { onSelectionChange, selection, selectState, stepOn } from "./selection.js";
import { formatNumber, truncate } from "./text.js";
import { selectedWay } from "./ways.js";

/** @import { Child } from "./dom.js" */

/** @typedef {{name: string, text: Child}} Fact A fact whose text is empty is left out. */

const LARGE_THUMBNAIL_SIDE = 40;
const MAX_LABEL_LENGTH = 2000;
const MAX_CHIP_LENGTH = 80;
const MAX_OTHER_STATES = 12;

export function setUpInspector() {
  onSelectionChange(() => {
    const { state } = selection;
    fill(byId("facts"), definitions(factsOf(state)));
    drawStateBox(state);
    drawAttributes(state);
    if (baseMap && (isLayered || arrivalAxis)) drawOthersOnSpot(state, baseMap.noun);
  });
}

/**
 * @param {number} state
 * @returns {Fact[]}
 */
function factsOf(state) {
  return [
    { name: "place", text: nodeTitle(spots[state]) },
    { name: "arrived", text: describeArrival(state) },
    { name: "from the start", text: distanceText(state) },
    { name: "to a goal", text: describeCostToGoal(state) },
    { name: "route", text: describeRelationToRoute(state) },
    { name: "their route", text: describeRelationToTheirs(state) },
    { name: "event", text: describeEvents() },
    { name: "not expanded", text: describeReasonToWait(state) },
    { name: "state", text: describeRoles(state) },
  ];
}

/**
 * Return the children of a `dl` element.
 * @param {Fact[]} facts
 */
function definitions(facts) {
  return facts
    .filter(({ text }) => text)
    .flatMap(({ name, text }) => [element("dt", {}, name), element("dd", {}, text)]);
}

/**
 * Add to what the state's label says of the node before.
 * @param {number} state
 */
function describeArrival(state) {
  if (!arrivalAxis) return "";
  const street = streetName(linkInto(state));
  if (street) return `along ${street}`;
  return arrivalOf(state) || states.start[state] ? "" : "by a way that no turn rule asks about";
}

/**
 * Return the link by which the state's own way comes to it.
 * @param {number} state
 */
function linkInto(state) {
  const route = routeThrough(state);
  if (route) return route.linkInto(stepOn(route));
  const before = states.before[state];
  return before >= 0 ? linkBetween(before, state) : NO_LINK;
}

/** @param {number} state */
function describeCostToGoal(state) {
  if (!states.onward || (data.aboutDistances && !ourRoute.exists)) return "";
  if (states.onward[state] === Infinity) return "none can be reached";
  return formatNumber(states.onward[state]);
}

/** @param {number} state */
function describeRelationToRoute(state) {
  if (ourRoute.includes(state)) return `step ${selection.step} of the route`;
  if (states.best[state]) return "the best way through here costs no more than the route";
  const routeCost = data.cost;
  if (routeCost === null) return "";
  if (!states.onward) return "off the route";
  if (!isReached(state) || states.onward[state] === Infinity)
    return "no way from a start to a goal passes here";

  const cost = joined(states.distance[state], states.onward[state]);
  const extra = formatNumber(cost - routeCost);
  return `the best way through here costs ${formatNumber(cost)}, which is ${extra} more`;
}

/** @param {number} state */
function describeRelationToTheirs(state) {
  if (!theirRoute?.includes(state)) return "";
  const step = stepOn(theirRoute);
  return `step ${theirRoute.numberOf(step)}, at a cost of ${formatNumber(theirRoute.totals[step])}`;
}

function describeEvents() {
  const { step, marks } = selectedWay();
  if (!marks) return "not known for the way through this state";
  const now = marks.filter((mark) => mark.step === step);
  return now.map(describeEvent).join("; ");
}

/**
 * Say why a partial graph did not need a state's moves.
 * @param {number} state
 */
function describeReasonToWait(state) {
  if (!states.unexpanded[state]) return "";
  const dominator = states.dominator?.[state] ?? -1;
  if (dominator >= 0) {
    const text = truncate(label(dominator), MAX_CHIP_LENGTH);
    const link = button({ class: "more" }, () => selectState(dominator), text);
    return span(link, " is at least as near, and no worse");
  }
  if (states.estimate) return `the heuristic says that ${states.estimate[state]} more is needed`;
  return "the search ended without it";
}

/** @param {number} state */
function describeRoles(state) {
  const roles = [];
  if (states.start[state]) roles.push("a start");
  if (states.goal[state]) roles.push("a goal");
  if (states.outside[state]) roles.push("not in the cut");
  roles.push(`id ${states.id[state]}`);
  return roles.join(", ");
}

/**
 * Draw the box between the moves in and the moves out.
 * @param {number} state
 */
function drawStateBox(state) {
  // A page with no map already shows the look at full size.
  const maxSide = baseMap ? LARGE_THUMBNAIL_SIDE : SMALL_THUMBNAIL_SIDE;
  const text = truncate(label(state), MAX_LABEL_LENGTH);
  fill(byId("state"), [thumbnail(state, { maxSide }), span(text)]);
}

/**
 * List what a network says of the state's node, and of the edge by which its way comes there.
 * @param {number} state
 */
function drawAttributes(state) {
  const tables = [
    { title: "The edge that led here", facts: linkFacts(linkInto(state)) },
    { title: "This node", facts: nodeFacts(spots[state]) },
  ];
  const children = tables
    .filter(({ facts }) => facts.length > 0)
    .flatMap(({ title, facts }) => [
      element("h2", {}, title),
      element("dl", {}, definitions(facts)),
    ]);
  fill(byId("attributes"), children);
}

/**
 * List the other states on the same spot that have a proven distance, nearest first.
 * @param {number} state
 * @param {string} noun What to call the spot.
 */
function drawOthersOnSpot(state, noun) {
  const onSpot = spots[state] === NO_SPOT ? [] : indicesOf(spots, spots[state]);
  const others = onSpot.filter((other) => other !== state && hasProvenDistance(other));
  const children = [];
  if (others.length > 0) {
    const title = isLayered ? `This ${noun} in other layers` : `This ${noun}, entered otherwise`;
    children.push(element("h2", {}, title));
    const chips = { limit: MAX_OTHER_STATES, makeChip: stateChip };
    children.push(chipList(others.sort(byDistance), chips));
  }
  fillKeepingFocus(byId("other-layers"), children);
}

/** @param {number} state */
function stateChip(state) {
  const text = truncate(labelWithinSpot(state), MAX_CHIP_LENGTH);
  return button({}, () => selectState(state), text, softText(` · ${distancePhrase(state)}`));
}
