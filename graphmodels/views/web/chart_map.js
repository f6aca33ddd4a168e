// The base map of a chart: nodes joined by links. A spot is the index of a node.
//
// A painter draws it: as a street map if the network is one, and else as a diagram.

import { Camera } from "./camera.js";
import { DiagramPainter } from "./diagram_painter.js";
import { lengthBetween } from "./geometry.js";
import { NO_SPOT } from "./graph.js";
import { LinkShapes } from "./link_shapes.js";
import { StreetPainter } from "./street_painter.js";

/** @import { BaseMap, StateBySpot } from "./base_map.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Chart } from "./roads.js" */

/** How many pixels outside a node a click may be, and still pick it. */
const CLICK_TOLERANCE = 12;

/** How many pixels from a link the pointer may be, and still be on it. */
const LINK_TOLERANCE = 6;

// The pixels to leave free round the chart. A diagram has names there.
const DIAGRAM_MARGIN = 44;
const STREET_MAP_MARGIN = 24;

/** @implements {BaseMap} */
export class ChartMap {
  round = true;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.noun = chart.noun;
    this.isStreetMap = chart.streetMap !== undefined;
    this.shapes = new LinkShapes(chart);
    this.camera = new Camera({
      bounds: this.shapes.bounds,
      margin: this.isStreetMap ? STREET_MAP_MARGIN : DIAGRAM_MARGIN,
      maxFitScale: 220,
    });
    this.painter = chart.streetMap
      ? new StreetPainter(chart, chart.streetMap, this.shapes, this.camera)
      : new DiagramPainter(chart, this.camera);
    this.readableScale = this.painter.readableScale;
  }

  spotRadius() {
    return this.painter.nodeRadius();
  }

  /** Say whether distances are written beside the nodes at the current scale, as in "d=7". */
  showsDistances() {
    return this.painter.showsDistances();
  }

  /** @param {number} spot */
  pointOf(spot) {
    return this.chart.points[spot];
  }

  /** @param {Point} screenPoint */
  spotAt(screenPoint) {
    const { points } = this.chart;
    const target = this.camera.toMap(screenPoint);
    let nearest = NO_SPOT;
    let leastGap = (this.spotRadius() + CLICK_TOLERANCE) / this.camera.scale;
    for (let spot = 0; spot < points.length; spot++) {
      // This rules out nearly all nodes, in much less time than it takes to measure their gaps.
      if (Math.abs(points[spot][0] - target[0]) > leastGap) continue;
      const gap = lengthBetween(points[spot], target);
      if (gap < leastGap) {
        nearest = spot;
        leastGap = gap;
      }
    }
    return nearest;
  }

  /**
   * Return the link under a point, or NO_LINK.
   * @param {Point} screenPoint
   */
  linkAt(screenPoint) {
    return this.shapes.nearest(this.camera.toMap(screenPoint), LINK_TOLERANCE / this.camera.scale);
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
   * @param {Pen} pen
   * @param {StateBySpot} shown
   */
  drawBackground(pen, shown) {
    this.painter.drawLinks(pen, shown);
  }

  /**
   * @param {Pen} pen
   * @param {StateBySpot} shown
   */
  drawDetails(pen, shown) {
    this.painter.drawNodesAndLabels(pen, shown);
  }

  /** Draw nothing, since a chart has no rulers. */
  drawFrame() {}
}
