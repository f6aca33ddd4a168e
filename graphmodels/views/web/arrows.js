// The arrows that join the selected state to its neighbours.
//
// The browser lays out the boxes, and the arrows are then drawn to wherever the boxes are. An arrow
// in goes right and then down to the state. An arrow out goes down from the state and then right.
// Each has its own vertical lane, and the lanes are spread over the padding that page.css leaves.

import { byId, byIdAs, fill, svgPath } from "./dom.js";

/** @import { Box } from "./geometry.js" */

/** @typedef {{line: string, head: string}} Arrow The commands of two SVG paths. */

// The outermost lane is this far from the border, and the others share this width beside it.
const LANE_MARGIN = 12;
const LANES_WIDTH = 28;
const MAX_LANE_GAP = 9;

/** The radius of an arrow's corner. */
const BEND = 6;

// An arrowhead has this length and half-width, and stops this far before the box that it points at.
const HEAD_LENGTH = 7;
const HEAD_SPREAD = 4;
const HEAD_GAP = 2;

export function setUpArrows() {
  new ResizeObserver(drawArrows).observe(byId("neighbours"));
}

export function drawArrows() {
  const panel = byId("neighbours").getBoundingClientRect();
  const stateBox = boxWithin(panel, byId("state"));
  const paths = [];

  const movesIn = listedMoves("in", panel);
  for (const [index, { kind, box }] of movesIn.entries()) {
    const laneX = panel.width - LANE_MARGIN - laneGap(movesIn.length) * index;
    paths.push(...pathsOf(arrowIn({ from: box, laneX, to: stateBox }), kind));
  }

  const movesOut = listedMoves("out", panel);
  for (const [index, { kind, box }] of movesOut.entries()) {
    const laneX = LANE_MARGIN + laneGap(movesOut.length) * (movesOut.length - 1 - index);
    paths.push(...pathsOf(arrowOut({ from: stateBox, laneX, to: box }), kind));
  }
  fill(byIdAs("arrows", SVGSVGElement), paths);
}

/**
 * Return the kind of each move in a list, and the box of its neighbour.
 * @param {string} listId
 * @param {DOMRect} panel
 */
function listedMoves(listId, panel) {
  const items = [...byId(listId).querySelectorAll("[data-kind]")];
  return items.map((item) => ({
    kind: String(item.getAttribute("data-kind")),
    box: boxWithin(panel, item.children[0]),
  }));
}

/**
 * Return an element's box, measured from the top left corner of the panel.
 * @param {DOMRect} panel
 * @param {Element} node
 * @returns {Box}
 */
function boxWithin(panel, node) {
  const { left, top, right, bottom } = node.getBoundingClientRect();
  return {
    left: left - panel.left,
    top: top - panel.top,
    right: right - panel.left,
    bottom: bottom - panel.top,
  };
}

/** @param {number} laneCount */
function laneGap(laneCount) {
  return Math.min(MAX_LANE_GAP, LANES_WIDTH / laneCount);
}

/**
 * Return an arrow from the right side of one box to the top of another.
 * @param {{from: Box, laneX: number, to: Box}} course
 * @returns {Arrow}
 */
function arrowIn({ from, laneX, to }) {
  const startY = (from.top + from.bottom) / 2;
  const tipY = to.top - HEAD_GAP;
  const bendDown = `q${BEND} 0 ${BEND} ${BEND}`;
  const headSides = `l${HEAD_SPREAD} ${HEAD_LENGTH}l${HEAD_SPREAD} ${-HEAD_LENGTH}`;
  return {
    line: `M${from.right} ${startY}H${laneX - BEND}${bendDown}V${tipY}`,
    head: `M${laneX - HEAD_SPREAD} ${tipY - HEAD_LENGTH}${headSides}`,
  };
}

/**
 * Return an arrow from the bottom of one box to the left side of another.
 * @param {{from: Box, laneX: number, to: Box}} course
 * @returns {Arrow}
 */
function arrowOut({ from, laneX, to }) {
  const tipX = to.left - HEAD_GAP;
  const tipY = (to.top + to.bottom) / 2;
  const bendRight = `q0 ${BEND} ${BEND} ${BEND}`;
  const headSides = `l${HEAD_LENGTH} ${HEAD_SPREAD}l${-HEAD_LENGTH} ${HEAD_SPREAD}`;
  return {
    line: `M${laneX} ${from.bottom}V${tipY - BEND}${bendRight}H${tipX}`,
    head: `M${tipX - HEAD_LENGTH} ${tipY - HEAD_SPREAD}${headSides}`,
  };
}

/**
 * @param {Arrow} arrow
 * @param {string} kind
 */
function pathsOf({ line, head }, kind) {
  return [svgPath(`arrow ${kind}`, line), svgPath(`arrow ${kind} head`, head)];
}
