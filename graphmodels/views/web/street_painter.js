// Drawing a chart as a street map. The closer the view, the more it shows: first the streets, then
// their names, then their directions and the nodes, and last the distances.

import { colourOf, colours } from "./colours.js";
import { scaled } from "./geometry.js";
import { spots } from "./graph.js";
import { distanceLabel, LabelWriter, textWidth } from "./label_writer.js";
import { areaInView, LINK_STYLE } from "./link_shapes.js";
import { data } from "./payload.js";
import { angleBetween, arrowhead, Polyline } from "./polyline.js";
import { courseOf, NO_LINK, ownTitle } from "./roads.js";
import { StreetLabels } from "./street_labels.js";
import { drawStreets, STREET_WIDTH } from "./street_lines.js";
import { StreetTiles } from "./street_tiles.js";
import { truncate } from "./text.js";

/** @import { StateBySpot } from "./base_map.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./geometry.js" */
/** @import { LinkShapes } from "./link_shapes.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Chart, StreetMap } from "./roads.js" */

/** With this many streets in view, they are drawn from tiles, and nothing is written on them. */
const MANY_STREETS = 4000;

// Each of these details is drawn from this scale, which is the pixels between usual neighbours.
const MIN_SCALE_FOR_TITLES = 15;
const MIN_SCALE_FOR_ARROWS = 36;
const MIN_SCALE_FOR_NODES = 36;
const MIN_SCALE_FOR_DISTANCES = 150;

// Sizes in pixels. Each is a share of the scale, within limits.
const NODE_RADIUS = { share: 0.065, min: 1.5, max: 6.5 };
const ARROW_LENGTH = { share: 0.09, min: 5, max: 8 };

/** In radians, between each side of an arrowhead and its street. */
const ARROW_SPREAD = 0.55;

/** A link has an arrow if it is at least this many arrows long. */
const MIN_LINK_IN_ARROWS = 4;

// The pixels that labels keep from the middle of the route, and from its ends, which have markers.
const ROUTE_CLEARANCE = 2.5;
const END_CLEARANCE = 10;

/** The pixels between a node and the nearer end of its label, or the middle of one below it. */
const LABEL_GAP = 13;
const LABEL_SIZE = 11;
const MAX_NAME_LENGTH = 24;

/**
 * Where a label goes if the side that the chart gives is taken: below, above, right or left.
 * @type {Point[]}
 */
const FALLBACK_SIDES = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
];

/** A node such as 25345665 has a number from a database, which tells a reader nothing. */
const LONG_NUMBER = /^-?\d{6,}$/;

export class StreetPainter {
  readableScale = 45;

  /**
   * @param {Chart} chart
   * @param {StreetMap} streetMap
   * @param {LinkShapes} shapes
   * @param {Camera} camera
   */
  constructor(chart, { styles, stretches }, shapes, camera) {
    this.chart = chart;
    this.styles = styles;
    this.shapes = shapes;
    this.camera = camera;
    this.tiles = new StreetTiles(shapes);
    this.streetLabels = new StreetLabels(stretches, shapes, camera);
    this.allSpots = [...chart.points.keys()];
    this.linkedSpots = new Set(chart.links.flat());
    this.loneSpots = this.allSpots.filter((spot) => !this.linkedSpots.has(spot));
    this.routeSpots = data.route.states.map((state) => spots[state]);
    // Where streets have names, those say more than the names of nodes, and get the room first.
    this.minScaleForNames = stretches.length > 0 ? MIN_SCALE_FOR_DISTANCES : MIN_SCALE_FOR_NODES;
  }

  nodeRadius() {
    return scaled(this.camera.scale, NODE_RADIUS);
  }

  showsDistances() {
    return this.camera.scale >= MIN_SCALE_FOR_DISTANCES && this.#fewLinksInView() !== undefined;
  }

  /**
   * @param {Pen} pen
   * @param {StateBySpot} shown
   */
  drawLinks(pen, shown) {
    const { shapes, camera } = this;
    const links = this.#fewLinksInView();
    if (!links) {
      this.tiles.draw(pen, camera, shown);
      return;
    }
    drawStreets(pen, links, { shapes, camera, shown });
    if (camera.scale >= MIN_SCALE_FOR_ARROWS) this.#drawArrows(pen, links);
  }

  /**
   * @param {Pen} pen
   * @param {StateBySpot} shown
   */
  drawNodesAndLabels(pen, shown) {
    const { camera } = this;
    const links = this.#fewLinksInView();
    const spotsInView = this.#spotsInView();
    this.#drawNodes(pen, spotsInView, shown);
    if (!links) return;

    const labels = new LabelWriter(pen, camera);
    this.#reserveRoute(labels);
    const hasRoomForNodes = spotsInView.length < MANY_STREETS;
    const labelledSpots = hasRoomForNodes ? spotsInView : [];
    if (camera.scale >= MIN_SCALE_FOR_TITLES) {
      for (const spot of labelledSpots) {
        this.#writeBeside(labels, spot, this.#nameOf(spot), colours.ink);
      }
    }
    this.streetLabels.write(labels, links);
    if (this.showsDistances()) {
      for (const spot of labelledSpots) {
        this.#writeBeside(labels, spot, distanceLabel(shown.get(spot)), colours.soft);
      }
    }
  }

  /** Return the links that may be in view, or undefined if they are many. */
  #fewLinksInView() {
    const links = this.shapes.within(areaInView(this.camera, STREET_WIDTH.max), MANY_STREETS);
    return links.length < MANY_STREETS ? links : undefined;
  }

  /** Return the nodes in view. From afar, only those that no street would show are returned. */
  #spotsInView() {
    const { points } = this.chart;
    const { left, top, right, bottom } = areaInView(this.camera, NODE_RADIUS.max);
    const isClose = this.camera.scale >= MIN_SCALE_FOR_TITLES;
    const candidates = isClose ? this.allSpots : this.loneSpots;
    return candidates.filter((spot) => {
      const point = points[spot];
      return point[0] >= left && point[0] <= right && point[1] >= top && point[1] <= bottom;
    });
  }

  /**
   * @param {Pen} pen
   * @param {number[]} spotsInView
   * @param {StateBySpot} shown
   */
  #drawNodes(pen, spotsInView, shown) {
    const showsAll = this.camera.scale >= MIN_SCALE_FOR_NODES;
    const radius = this.nodeRadius();
    for (const spot of spotsInView) {
      const isNeeded = showsAll || !this.linkedSpots.has(spot) || ownTitle(spot) !== "";
      if (!isNeeded) continue;
      const style = { fill: colourOf(shown.get(spot)), stroke: colours.soft, width: 0.8 };
      pen.disc(this.#screenPointOf(spot), radius, style);
    }
  }

  /**
   * Draw an arrowhead in the middle of each one-way link that has room for it.
   * @param {Pen} pen
   * @param {number[]} links
   */
  #drawArrows(pen, links) {
    const { camera } = this;
    const length = scaled(camera.scale, ARROW_LENGTH);
    const arrowheads = [];
    for (const link of links) {
      if (this.styles[link] !== LINK_STYLE.oneWay) continue;
      const line = new Polyline(this.shapes.pointsOf(link).map((point) => camera.toScreen(point)));
      if (line.length < MIN_LINK_IN_ARROWS * length) continue;
      const tail = line.pointAt((line.length - length) / 2);
      const tip = line.pointAt((line.length + length) / 2);
      arrowheads.push(arrowhead(tip, angleBetween(tail, tip), { length, spread: ARROW_SPREAD }));
    }
    pen.lines(arrowheads, { stroke: colours.soft, width: 1.3 });
  }

  /** @param {LabelWriter} labels */
  #reserveRoute(labels) {
    const { camera, routeSpots } = this;
    const { points } = this.chart;
    for (const [step, spot] of routeSpots.entries()) {
      if (!points[spot]) continue;
      const isEnd = step === 0 || step === routeSpots.length - 1;
      const point = this.#screenPointOf(spot);
      if (isEnd) labels.reserve(point, point, END_CLEARANCE);

      const next = points[routeSpots[step + 1]];
      if (!next) continue;
      const course = courseOf(data.route.links?.[step] ?? NO_LINK, spot) ?? [points[spot], next];
      for (let index = 1; index < course.length; index++) {
        const from = camera.toScreen(course[index - 1]);
        const to = camera.toScreen(course[index]);
        if (camera.mayShowLine(from, to)) labels.reserve(from, to, ROUTE_CLEARANCE);
      }
    }
  }

  /**
   * Return what to call a node at the current scale, or "".
   * @param {number} spot
   */
  #nameOf(spot) {
    const name = this.chart.names[spot];
    const showsName = this.camera.scale >= this.minScaleForNames && !LONG_NUMBER.test(name);
    return truncate(ownTitle(spot) || (showsName ? name : ""), MAX_NAME_LENGTH);
  }

  /**
   * Write a text on the first side of a node that has room.
   * @param {LabelWriter} labels
   * @param {number} spot
   * @param {string} text
   * @param {string} fill
   */
  #writeBeside(labels, spot, text, fill) {
    if (text === "") return;
    const [x, y] = this.#screenPointOf(spot);
    const upright = this.nodeRadius() + LABEL_GAP;
    const sideways = upright + textWidth(text, LABEL_SIZE) / 2;
    const sides = [this.chart.sides[spot], ...FALLBACK_SIDES];
    sides.some(([right, down]) =>
      labels.write(text, [x + right * sideways, y + down * upright], { size: LABEL_SIZE, fill }),
    );
  }

  /** @param {number} spot */
  #screenPointOf(spot) {
    return this.camera.toScreen(this.chart.points[spot]);
  }
}
