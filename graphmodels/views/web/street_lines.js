// Drawing the streets of a street map, each in the colour of the distance at its farther end.

import { colourOf, colours, mix } from "./colours.js";
import { scaled } from "./geometry.js";
import { distance } from "./graph.js";
import { groupBy } from "./lists.js";

/** @import { StateBySpot } from "./base_map.js" */
/** @import { Camera } from "./camera.js" */
/** @import { LinkShapes } from "./link_shapes.js" */
/** @import { Pen } from "./pen.js" */

/** A street's width in pixels: a share of the usual gap between nodes, within limits. */
export const STREET_WIDTH = { share: 0.1, min: 1, max: 9 };

/** How many pixels a street's outline adds to its width. */
const OUTLINE_WIDTH = 1.4;

/** Round a thinner street, an outline would hide the colour. */
const MIN_WIDTH_FOR_OUTLINE = 1.8;

/** A street with no outline has this share of the ink's colour, or the palest would not show. */
const INK_SHARE = 0.2;

/**
 * @param {Pen} pen
 * @param {number[]} links
 * @param {{shapes: LinkShapes, camera: Camera, shown: StateBySpot}} view
 */
export function drawStreets(pen, links, { shapes, camera, shown }) {
  const linksByColour = groupBy(links, (link) => colourOfLink(shapes.chart.links[link], shown));
  const groups = [...linksByColour].map(([colour, sameColour]) => ({
    colour,
    lines: sameColour.map((link) => shapes.pointsOf(link).map((point) => camera.toScreen(point))),
  }));

  const widthFactor = shapes.chart.streetMap?.widthFactor ?? 1;
  const width = Math.max(STREET_WIDTH.min, scaled(camera.scale, STREET_WIDTH) * widthFactor);
  const hasOutlines = width >= MIN_WIDTH_FOR_OUTLINE;
  if (hasOutlines) {
    const outline = { stroke: colours.link, width: width + OUTLINE_WIDTH };
    for (const { lines } of groups) pen.lines(lines, outline);
  }
  for (const { colour, lines } of groups) {
    const stroke = hasOutlines ? colour : mix(colour, colours.ink, INK_SHARE);
    pen.lines(lines, { stroke, width });
  }
}

/**
 * @param {[number, number]} ends
 * @param {StateBySpot} shown
 */
function colourOfLink([source, target], shown) {
  const one = shown.get(source);
  const other = shown.get(target);
  if (one === undefined || other === undefined) return colourOf(undefined);
  return colourOf(distance(one) > distance(other) ? one : other);
}
