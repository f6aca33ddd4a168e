// The base map of a chart: nodes joined by links. A spot is the index of a node.

import { Camera } from "./camera.js";
import { colourOf, colours } from "./colours.js";
import { boundingBox, lengthBetween, scaled } from "./geometry.js";
import { distance, hasProvenDistance, NO_SPOT } from "./graph.js";
import { LabelWriter } from "./label_writer.js";
import { groupBy } from "./lists.js";
import { NO_LINK } from "./roads.js";
import { formatNumber, truncate } from "./text.js";

/** @import { BaseMap, StateBySpot } from "./base_map.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Chart } from "./roads.js" */

/** A node's radius in pixels: a share of a usual link's length, within limits. */
const NODE_RADIUS = { share: 0.17, min: 1.5, max: 17 };

// Each of these details is drawn once a node has a radius of so many pixels.
const MIN_RADIUS_FOR_DISCS = 4;
const MIN_RADIUS_FOR_ARROWS = 5;
const MIN_RADIUS_FOR_NAMES = 7;
const MIN_RADIUS_FOR_NUMBERS = 10;

// Longer texts are shortened to so many characters.
const MAX_NAME_LENGTH = 24;
const MAX_DISTANCE_LENGTH = 5;
const MAX_CAPTION_LENGTH = 28;

/** With more links in view than this, each is only one pixel of the device wide. */
const MAX_WIDE_LINKS = 3000;
const LINK_WIDTH = 1.3;

// A loop is a circle at the top right of its node, and its caption is beyond that. These lengths
// are multiples of the node's radius.
const LOOP_RADIUS = 0.8;
const LOOP_CAPTION_OFFSET = { right: 2, up: 2.3 };

/** The space round the outermost nodes. Without it, a straight chart would have no area. */
const BOUNDS_PADDING = 0.05;

/** How many pixels outside a node a click may be, and still pick it. */
const CLICK_TOLERANCE = 12;

/** How many pixels outside the view a node may be, and still be drawn. */
const VIEW_SLACK = 40;

/** The length in pixels of each side of an arrowhead, and its angle to the link in radians. */
const ARROW_LENGTH = 9;
const ARROW_ANGLE = 0.4;

/** How many pixels before a node its arrowheads stop. */
const ARROW_GAP = 2;

/** How far along a directed link its caption is: nearer to the arrow that it belongs to. */
const DIRECTED_CAPTION_SHARE = 0.62;
const CAPTION_LINE_HEIGHT = 13;

// The pixels from a node to the nearer end of a name beside it, or to the middle of one above or
// below it. A name is not measured, so its width is estimated from its length.
const NAME_GAP = { beside: 9, aboveOrBelow: 13 };
const NAME_CHARACTER_WIDTH = 6.8;

/** @implements {BaseMap} */
export class ChartMap {
  round = true;
  readableScale = 70;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.noun = chart.noun;
    this.isStreetMap = chart.streetMap !== undefined;
    this.captionGroups = groupCaptionedLinks(chart);
    const bounds = boundingBox(chart.points, BOUNDS_PADDING);
    this.camera = new Camera({ bounds, margin: 44, maxFitScale: 220 });
  }

  spotRadius() {
    return scaled(this.camera.scale, NODE_RADIUS);
  }

  /** @param {number} spot */
  pointOf(spot) {
    return this.chart.points[spot];
  }

  /** @param {Point} screenPoint */
  spotAt(screenPoint) {
    const gaps = this.#screenPoints().map((point) => lengthBetween(point, screenPoint));
    const leastGap = gaps.reduce((least, gap) => Math.min(least, gap));
    const isNearEnough = leastGap <= this.spotRadius() + CLICK_TOLERANCE;
    return isNearEnough ? gaps.indexOf(leastGap) : NO_SPOT;
  }

  /** @param {Point} _screenPoint */
  linkAt(_screenPoint) {
    return NO_LINK;
  }

  showsDistances() {
    return this.spotRadius() >= MIN_RADIUS_FOR_NUMBERS;
  }

  /** @param {number} spot */
  spotName(spot) {
    return this.chart.names[spot];
  }

  /** Return no symbol, since only cells have them. */
  symbolAt() {
    return "";
  }

  /**
   * Draw the links.
   * @param {Pen} pen
   */
  drawBackground(pen) {
    const points = this.#screenPoints();
    const links = this.chart.links.filter(([from, to]) =>
      this.camera.mayShowLine(points[from], points[to]),
    );
    const width = links.length > MAX_WIDE_LINKS ? 1 / devicePixelRatio : LINK_WIDTH;
    const style = { stroke: colours.link, width };
    const lines = links.map(([from, to]) => [points[from], points[to]]);
    pen.lines(lines, style);

    const radius = this.spotRadius();
    if (radius < MIN_RADIUS_FOR_ARROWS) return;
    const arrowheads = [];
    for (const [from, to] of links) {
      const isLoop = from === to;
      if (isLoop) {
        const [x, y] = points[from];
        pen.disc([x + radius, y - radius], radius * LOOP_RADIUS, style);
      } else if (this.chart.directed) {
        arrowheads.push(arrowhead(points[from], points[to], radius));
      }
    }
    pen.lines(arrowheads, style);
  }

  /**
   * Draw the nodes, and as much text as there is room for.
   * @param {Pen} pen
   * @param {StateBySpot} shown
   */
  drawDetails(pen, shown) {
    const points = this.#screenPoints();
    const radius = this.spotRadius();
    const spots = [...points.keys()].filter((spot) =>
      this.camera.isInView(points[spot], VIEW_SLACK),
    );
    for (const spot of spots) {
      drawNode(pen, points[spot], { radius, fill: colourOf(shown.get(spot)) });
    }
    if (radius < MIN_RADIUS_FOR_NAMES) return;

    const showsNumbers = radius >= MIN_RADIUS_FOR_NUMBERS;
    const labels = new LabelWriter(pen);
    for (const spot of spots) labels.reserve(points[spot], radius);
    for (const spot of spots) {
      this.#writeName(labels, spot, points[spot]);
      if (showsNumbers) writeDistance(pen, points[spot], { radius, state: shown.get(spot) });
    }
    if (showsNumbers) this.#writeCaptions(labels, points);
  }

  /** Draw nothing, since a chart has no rulers. */
  drawFrame() {}

  #screenPoints() {
    return this.chart.points.map((point) => this.camera.toScreen(point));
  }

  /**
   * Write a node's name on the side of it that the chart gives.
   * @param {LabelWriter} labels
   * @param {number} spot
   * @param {Point} screenPoint
   */
  #writeName(labels, spot, [x, y]) {
    const name = truncate(this.chart.names[spot], MAX_NAME_LENGTH);
    const [right, down] = this.chart.sides[spot];
    const halfWidth = (name.length * NAME_CHARACTER_WIDTH) / 2;
    const offsetX = right * (this.spotRadius() + NAME_GAP.beside + halfWidth);
    const offsetY = down * (this.spotRadius() + NAME_GAP.aboveOrBelow);
    labels.write(name, [x + offsetX, y + offsetY], { size: 12, fill: colours.ink });
  }

  /**
   * Write the links' captions. Those between the same two nodes go one below another.
   * @param {LabelWriter} labels
   * @param {Point[]} points
   */
  #writeCaptions(labels, points) {
    for (const group of this.captionGroups) {
      for (const [line, link] of group.entries()) {
        const text = truncate(this.chart.texts[link], MAX_CAPTION_LENGTH);
        const [x, y] = this.#captionPoint(link, points);
        labels.write(text, [x, y + CAPTION_LINE_HEIGHT * line], { size: 10, fill: colours.soft });
      }
    }
  }

  /**
   * Return the point for a link's caption: on the link, or beside it if it is a loop.
   * @param {number} link
   * @param {Point[]} points
   * @returns {Point}
   */
  #captionPoint(link, points) {
    const [from, to] = this.chart.links[link];
    const [x, y] = points[from];
    if (from === to) {
      const radius = this.spotRadius();
      return [x + LOOP_CAPTION_OFFSET.right * radius, y - LOOP_CAPTION_OFFSET.up * radius];
    }
    const [toX, toY] = points[to];
    const share = this.chart.directed ? DIRECTED_CAPTION_SHARE : 0.5;
    return [x + (toX - x) * share, y + (toY - y) * share];
  }
}

/**
 * Group the links that have captions by the two nodes that they join, in either direction.
 * @param {Chart} chart
 */
function groupCaptionedLinks({ links, texts }) {
  const captioned = [...texts.keys()].filter((link) => texts[link] !== "");
  const groups = groupBy(captioned, (link) => String(links[link].toSorted()));
  return [...groups.values()];
}

/**
 * Return the three points of an arrowhead whose tip stops just short of the node at `to`.
 * @param {Point} from
 * @param {Point} to
 * @param {number} nodeRadius
 */
function arrowhead([fromX, fromY], [toX, toY], nodeRadius) {
  const angle = Math.atan2(toY - fromY, toX - fromX);
  const tip = stepBack([toX, toY], angle, nodeRadius + ARROW_GAP);
  return [
    stepBack(tip, angle + ARROW_ANGLE, ARROW_LENGTH),
    tip,
    stepBack(tip, angle - ARROW_ANGLE, ARROW_LENGTH),
  ];
}

/**
 * Return the point that lies some length before another, on a line that arrives at an angle.
 * @param {Point} point
 * @param {number} angle
 * @param {number} length
 * @returns {Point}
 */
function stepBack([x, y], angle, length) {
  return [x - length * Math.cos(angle), y - length * Math.sin(angle)];
}

/**
 * Draw a node as a disc, or as a plain square if it is very small.
 * @param {Pen} pen
 * @param {Point} point
 * @param {{radius: number, fill: string}} options
 */
function drawNode(pen, point, { radius, fill }) {
  if (radius >= MIN_RADIUS_FOR_DISCS) {
    pen.disc(point, radius, { fill, stroke: colours.soft });
  } else {
    const [x, y] = point;
    pen.context.fillStyle = fill;
    pen.context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }
}

/**
 * Write the distance of a node's state inside the node.
 * @param {Pen} pen
 * @param {Point} point
 * @param {{radius: number, state: number | undefined}} options
 */
function writeDistance(pen, point, { radius, state }) {
  if (state === undefined || !hasProvenDistance(state)) return;
  const text = truncate(formatNumber(distance(state)), MAX_DISTANCE_LENGTH);
  pen.text(text, point, { size: 11, maxWidth: radius * 1.8 });
}
