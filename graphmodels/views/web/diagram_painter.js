// Drawing a chart as a diagram: discs joined by straight lines, with names and captions.

import { colourOf, colours } from "./colours.js";
import { scaled } from "./geometry.js";
import { distanceLabel, LabelWriter, textWidth } from "./label_writer.js";
import { groupBy } from "./lists.js";
import { angleBetween, arrowhead, pointBetween, stepFrom } from "./polyline.js";
import { truncate } from "./text.js";

/** @import { StateBySpot } from "./base_map.js" */
/** @import { Camera } from "./camera.js" */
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
const MAX_CAPTION_LENGTH = 28;

/** With more links in view than this, each is only one pixel of the device wide. */
const MAX_WIDE_LINKS = 3000;
const LINK_WIDTH = 1.3;

// A loop is a circle at the top right of its node, and its caption is beyond that. These lengths
// are multiples of the node's radius.
const LOOP_RADIUS = 0.8;
const LOOP_CAPTION_OFFSET = { right: 2, up: 2.3 };

/** How many pixels outside the view a node may be, and still be drawn. */
const VIEW_SLACK = 40;

/** The length in pixels of each side of an arrowhead, and its angle to the link in radians. */
const ARROW_SIDES = { length: 9, spread: 0.4 };

/** How many pixels before a node its arrowheads stop. */
const ARROW_GAP = 2;

/** How far along a directed link its caption is: nearer to the arrow that it belongs to. */
const DIRECTED_CAPTION_SHARE = 0.62;
const CAPTION_LINE_HEIGHT = 14;

// The pixels from a node to the nearer end of a label beside it, or to the middle of one above or
// below it.
const LABEL_GAP = { beside: 9, aboveOrBelow: 13 };
const LABEL_LINE_HEIGHT = 15;
const NAME_SIZE = 12;
const DISTANCE_SIZE = 11;

/** A name goes inside its node if it is no wider than this many radii. */
const ROOM_INSIDE_NODE = 1.5;

/** The half side of the square that labels keep clear of, as a share of a node's radius. */
const NODE_CLEARANCE = 0.8;

export class DiagramPainter {
  readableScale = 70;

  /**
   * @param {Chart} chart
   * @param {Camera} camera
   */
  constructor(chart, camera) {
    this.chart = chart;
    this.camera = camera;
    this.captionGroups = groupCaptionedLinks(chart);
    this.widestName = Math.max(...chart.names.map((name) => textWidth(name, NAME_SIZE)));
  }

  nodeRadius() {
    return scaled(this.camera.scale, NODE_RADIUS);
  }

  showsDistances() {
    return this.nodeRadius() >= MIN_RADIUS_FOR_NUMBERS;
  }

  /** @param {Pen} pen */
  drawLinks(pen) {
    const points = this.#screenPoints();
    const links = this.chart.links.filter(([from, to]) =>
      this.camera.mayShowLine(points[from], points[to]),
    );
    const width = links.length > MAX_WIDE_LINKS ? 1 / devicePixelRatio : LINK_WIDTH;
    const style = { stroke: colours.link, width };
    const lines = links.map(([from, to]) => [points[from], points[to]]);
    pen.lines(lines, style);

    const radius = this.nodeRadius();
    if (radius < MIN_RADIUS_FOR_ARROWS) return;
    const arrowheads = [];
    for (const [from, to] of links) {
      const isLoop = from === to;
      if (isLoop) {
        const [x, y] = points[from];
        pen.disc([x + radius, y - radius], radius * LOOP_RADIUS, style);
      } else if (this.chart.directed) {
        const angle = angleBetween(points[from], points[to]);
        const tip = stepFrom(points[to], angle, -(radius + ARROW_GAP));
        arrowheads.push(arrowhead(tip, angle, ARROW_SIDES));
      }
    }
    pen.lines(arrowheads, style);
  }

  /**
   * Draw the nodes, and as much text as there is room for.
   * @param {Pen} pen
   * @param {StateBySpot} shown
   */
  drawNodesAndLabels(pen, shown) {
    const points = this.#screenPoints();
    const radius = this.nodeRadius();
    const spots = [...points.keys()].filter((spot) =>
      this.camera.isInView(points[spot], VIEW_SLACK),
    );
    for (const spot of spots) {
      drawNode(pen, points[spot], { radius, fill: colourOf(shown.get(spot)) });
    }
    if (radius < MIN_RADIUS_FOR_NAMES) return;

    const labels = new LabelWriter(pen, this.camera);
    for (const spot of spots) labels.reserve(points[spot], points[spot], radius * NODE_CLEARANCE);
    for (const spot of spots) this.#writeLabel(labels, spot, shown.get(spot));
    if (this.showsDistances()) this.#writeCaptions(labels, points);
  }

  #screenPoints() {
    return this.chart.points.map((point) => this.camera.toScreen(point));
  }

  /**
   * Write a node's name and its distance. Only a name is ever written inside a node.
   * @param {LabelWriter} labels
   * @param {number} spot
   * @param {number | undefined} state
   */
  #writeLabel(labels, spot, state) {
    const radius = this.nodeRadius();
    const [x, y] = this.camera.toScreen(this.chart.points[spot]);
    const name = truncate(this.chart.names[spot], MAX_NAME_LENGTH);
    const lines = [];
    if (this.widestName <= ROOM_INSIDE_NODE * radius) {
      labels.pen.text(name, [x, y], { size: NAME_SIZE, bold: true });
    } else {
      lines.push({ text: name, size: NAME_SIZE, fill: colours.ink });
    }
    const distance = this.showsDistances() ? distanceLabel(state) : "";
    if (distance) lines.push({ text: distance, size: DISTANCE_SIZE, fill: colours.soft });

    // The lines form one block, on the side of the node that the chart gives.
    const [right, down] = this.chart.sides[spot];
    const halfHeight = ((lines.length - 1) * LABEL_LINE_HEIGHT) / 2;
    const top = y + down * (radius + LABEL_GAP.aboveOrBelow + halfHeight) - halfHeight;
    for (const [index, { text, size, fill }] of lines.entries()) {
      const offsetX = right * (radius + LABEL_GAP.beside + textWidth(text, size) / 2);
      labels.write(text, [x + offsetX, top + index * LABEL_LINE_HEIGHT], { size, fill });
    }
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
      const radius = this.nodeRadius();
      return [x + LOOP_CAPTION_OFFSET.right * radius, y - LOOP_CAPTION_OFFSET.up * radius];
    }
    const share = this.chart.directed ? DIRECTED_CAPTION_SHARE : 0.5;
    return pointBetween(points[from], points[to], share);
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
