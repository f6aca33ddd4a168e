// The list of layers. Those on the route come first, in its order. The others are folded away in
// two groups: the reached ones, nearest first, and those that have no reached state.

import { chipList } from "./chips.js";
import { button, byId, element, fill } from "./dom.js";
import { clamp } from "./geometry.js";
import {
  byDistance,
  distanceText,
  isReached,
  layerLabel,
  layers,
  nearestOf,
  states,
} from "./graph.js";
import { data } from "./payload.js";
import { pickAnyState } from "./picking.js";
import { ourRoute } from "./route.js";
import { changeSelection, onSelectionChange, selection } from "./selection.js";
import { plural, truncate } from "./text.js";

const MAX_CHIPS_PER_GROUP = 200;
const MAX_LABEL_LENGTH = 80;

/** The step at which the route first enters each of its layers, in the route's order. */
const entrySteps = findEntrySteps();

/** @type {Map<number, HTMLElement>} */
const chipOfLayer = new Map();

export function setUpLayers() {
  const offRoute = [...layers.keys()].filter(
    (layer) => !entrySteps.has(layer) && layers[layer].length > 0,
  );
  const reached = nearestFirst(offRoute.filter(isLayerReached));
  const unreached = offRoute.filter((layer) => !isLayerReached(layer));
  const unreachedText = data.isPartial ? "not reached so far" : "with no reachable state";

  fill(byId("layers"), [
    element("h2", {}, ourRoute.exists ? "Layers on the route" : "Layers"),
    layerChips([...entrySteps.keys()], "route-layers"),
    foldedGroup(reached, { id: "reached-layers", description: "reached", open: !ourRoute.exists }),
    foldedGroup(unreached, { id: "empty-layers", description: unreachedText, open: false }),
  ]);
  onSelectionChange(markCurrentChip);
}

function findEntrySteps() {
  /** @type {Map<number, number>} */
  const steps = new Map();
  for (const [step, state] of ourRoute.states.entries()) {
    const layer = states.layer[state];
    if (!steps.has(layer)) steps.set(layer, step);
  }
  return steps;
}

/** @param {number} layer */
function isLayerReached(layer) {
  return layers[layer].some(isReached);
}

/**
 * Return layers in the order of their least distances from the start.
 * @param {number[]} group
 */
function nearestFirst(group) {
  const nearestStates = group.map((layer) => nearestOf(layers[layer]));
  return nearestStates.sort(byDistance).map((state) => states.layer[state]);
}

/**
 * Make a section of chips that opens and closes, or nothing if the group is empty.
 * @param {number[]} group
 * @param {{id: string, description: string, open: boolean}} options
 */
function foldedGroup(group, { id, description, open }) {
  if (group.length === 0) return undefined;
  const noun = ourRoute.exists ? "other layer" : "layer";
  let summary = `${plural(group.length, noun)} ${description}`;
  if (data.isCut) summary += " in the cut";
  const details = element("details", {}, element("summary", {}, summary), layerChips(group, id));
  details.open = open;
  return details;
}

/**
 * @param {number[]} group
 * @param {string} id
 */
function layerChips(group, id) {
  const chips = chipList(group, { limit: MAX_CHIPS_PER_GROUP, makeChip: layerChip });
  chips.id = id;
  return chips;
}

/** @param {number} layer */
function layerChip(layer) {
  const step = entrySteps.get(layer);
  let state;
  let title;
  if (step === undefined) {
    state = nearestOf(layers[layer]);
    title = `nearest state: ${distanceText(state)}`;
  } else {
    state = ourRoute.states[step];
    title = `from step ${step}`;
  }
  const openLayer = () => changeSelection({ state: stateToOpen(layer), merged: false });
  const chip = button({ title }, openLayer, truncate(layerLabel(state), MAX_LABEL_LENGTH));
  chipOfLayer.set(layer, chip);
  return chip;
}

/**
 * Return the state at which a layer opens. That is where the route enters it, if it does.
 * @param {number} layer
 */
function stateToOpen(layer) {
  const step = entrySteps.get(layer);
  return step === undefined ? pickAnyState(layers[layer]) : ourRoute.states[step];
}

function markCurrentChip() {
  const currentLayer = states.layer[selection.state];
  for (const [layer, chip] of chipOfLayer) chip.ariaCurrent = String(layer === currentLayer);

  // On a phone the chips are in one row, which scrolls sideways.
  const panel = byId("layers");
  const chip = chipOfLayer.get(currentLayer);
  if (chip?.offsetParent) {
    const leastScroll = chip.offsetLeft + chip.offsetWidth - panel.clientWidth;
    panel.scrollLeft = clamp(panel.scrollLeft, leastScroll, chip.offsetLeft);
  }
}
