// A line through several points, and the places along it.

import { clamp, lengthBetween } from "./geometry.js";

/** @import { Point } from "./geometry.js" */

export class Polyline {
  /** @param {Point[]} points Two or more. */
  constructor(points) {
    this.points = points;
    /** How far along the line each point is. */
    this.lengths = [0];
    this.length = 0;
    for (let index = 1; index < points.length; index++) {
      this.length += lengthBetween(points[index - 1], points[index]);
      this.lengths.push(this.length);
    }
  }

  /**
   * Return the point that lies some length along the line.
   * @param {number} length
   */
  pointAt(length) {
    const { points, lengths } = this;
    let before = 0;
    let after = points.length - 1;
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (lengths[middle] <= length) before = middle;
      else after = middle;
    }
    const share = (length - lengths[before]) / (lengths[after] - lengths[before] || 1);
    return pointBetween(points[before], points[after], share);
  }

  /**
   * Return how far a point is from the nearest place on the line.
   * @param {Point} point
   */
  gapTo(point) {
    let least = Infinity;
    for (let index = 1; index < this.points.length; index++) {
      const nearest = nearestBetween(this.points[index - 1], this.points[index], point);
      least = Math.min(least, lengthBetween(nearest, point));
    }
    return least;
  }
}

/**
 * Return the point that lies a share of the way from one point to another.
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 * @returns {Point}
 */
export function pointBetween([fromX, fromY], [toX, toY], share) {
  return [fromX + (toX - fromX) * share, fromY + (toY - fromY) * share];
}

/**
 * Return the point that lies some length from another, at an angle in radians.
 * @param {Point} point
 * @param {number} angle
 * @param {number} length It may be negative.
 * @returns {Point}
 */
export function stepFrom([x, y], angle, length) {
  return [x + length * Math.cos(angle), y + length * Math.sin(angle)];
}

/**
 * Return the angle in radians at which one point lies from another.
 * @param {Point} from
 * @param {Point} to
 */
export function angleBetween([fromX, fromY], [toX, toY]) {
  return Math.atan2(toY - fromY, toX - fromX);
}

/**
 * Return the three points of an arrowhead that points along an angle.
 * @param {Point} tip
 * @param {number} angle
 * @param {{length: number, spread: number}} sides Their length, and their angle to the shaft.
 */
export function arrowhead(tip, angle, { length, spread }) {
  return [stepFrom(tip, angle + spread, -length), tip, stepFrom(tip, angle - spread, -length)];
}

/**
 * Return the point of the straight line between two points that is nearest to a third.
 * @param {Point} from
 * @param {Point} to
 * @param {Point} point
 */
function nearestBetween(from, to, [x, y]) {
  const spanX = to[0] - from[0];
  const spanY = to[1] - from[1];
  const projection = (x - from[0]) * spanX + (y - from[1]) * spanY;
  const share = projection / (spanX ** 2 + spanY ** 2 || 1);
  return pointBetween(from, to, clamp(share, 0, 1));
}
