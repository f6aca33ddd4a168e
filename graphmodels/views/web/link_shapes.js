// Where the links of a chart lie on the map, and finding those in an area.
//
// Each link's box is kept in one typed array. To scan that takes about a millisecond for 200,000
// links, so no tree is needed.

import { boundingBox } from "./geometry.js";
import { Polyline } from "./polyline.js";
import { courseOf, NO_LINK } from "./roads.js";

/** @import { Camera } from "./camera.js" */
/** @import { Box, Point } from "./geometry.js" */
/** @import { Chart } from "./roads.js" */

/** How a link of a street map is drawn. street_map.py has the same numbers, and explains them. */
export const LINK_STYLE = { repeat: 0, oneWay: 1, twoWay: 2 };

/** The space round the outermost nodes. Without it, a straight chart would have no area. */
const BOUNDS_PADDING = 0.05;

const NUMBERS_PER_BOX = 4;

export class LinkShapes {
  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
    /** The links that are drawn. Of several that share a line, that is the first. */
    this.links = [...chart.links.keys()].filter(
      (link) => chart.streetMap?.styles[link] !== LINK_STYLE.repeat,
    );
    /** The left, top, right and bottom of each of `links` in turn. */
    this.boxes = new Float64Array(NUMBERS_PER_BOX * this.links.length);
    /** The box round all nodes and links. */
    this.bounds = boundingBox(chart.points, BOUNDS_PADDING);

    const { bounds } = this;
    for (const [index, link] of this.links.entries()) {
      const { left, top, right, bottom } = boundingBox(this.pointsOf(link), 0);
      this.boxes.set([left, top, right, bottom], NUMBERS_PER_BOX * index);
      bounds.left = Math.min(bounds.left, left);
      bounds.top = Math.min(bounds.top, top);
      bounds.right = Math.max(bounds.right, right);
      bounds.bottom = Math.max(bounds.bottom, bottom);
    }
  }

  /**
   * Return the points of a link, from one of its spots to the other.
   * @param {number} link
   * @param {number} [fromSpot] By default, its source.
   */
  pointsOf(link, fromSpot = this.chart.links[link][0]) {
    const { points } = this.chart;
    return courseOf(link, fromSpot) ?? [points[fromSpot], points[this.otherEnd(link, fromSpot)]];
  }

  /**
   * @param {number} link
   * @param {number} spot
   */
  otherEnd(link, spot) {
    const [source, target] = this.chart.links[link];
    return spot === source ? target : source;
  }

  /**
   * Return the links that may pass through an area.
   * @param {Box} area
   * @param {number} most The search stops once it has found so many.
   */
  within({ left, top, right, bottom }, most = Infinity) {
    const { boxes, links } = this;
    const found = [];
    for (let index = 0; index < links.length && found.length < most; index++) {
      const at = NUMBERS_PER_BOX * index;
      const overlaps =
        boxes[at] <= right &&
        boxes[at + 1] <= bottom &&
        boxes[at + 2] >= left &&
        boxes[at + 3] >= top;
      if (overlaps) found.push(links[index]);
    }
    return found;
  }

  /**
   * Return the link that is nearest to a point, or NO_LINK if none is within reach.
   * @param {Point} point
   * @param {number} reach
   */
  nearest(point, reach) {
    let nearest = NO_LINK;
    let leastGap = reach;
    for (const link of this.within(boundingBox([point], reach))) {
      const gap = new Polyline(this.pointsOf(link)).gapTo(point);
      if (gap < leastGap) {
        nearest = link;
        leastGap = gap;
      }
    }
    return nearest;
  }
}

/**
 * Return the area of the map that a camera shows.
 * @param {Camera} camera
 * @param {number} slack The pixels to add on each side.
 */
export function areaInView(camera, slack) {
  const corners = [camera.toMap([0, 0]), camera.toMap([camera.width, camera.height])];
  return boundingBox(corners, slack / camera.scale);
}
