// Points, boxes and ranges. As on a screen, x grows to the right and y grows downwards.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * Return the number from `low` to `high` that is nearest to a value.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * Return a share of a length, kept within limits. Sizes on the map follow the zoom in this way.
 * @param {number} length
 * @param {{share: number, min: number, max: number}} rule
 */
export function scaled(length, { share, min, max }) {
  return clamp(length * share, min, max);
}

/**
 * Return the length of the straight line between two points.
 * @param {Point} from
 * @param {Point} to
 */
export function lengthBetween([fromX, fromY], [toX, toY]) {
  return Math.hypot(fromX - toX, fromY - toY);
}

/**
 * Return the smallest box that holds some points, with padding round each.
 * @param {Point[]} points
 * @param {number} padding
 * @returns {Box}
 */
export function boundingBox(points, padding) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x - padding);
    box.top = Math.min(box.top, y - padding);
    box.right = Math.max(box.right, x + padding);
    box.bottom = Math.max(box.bottom, y + padding);
  }
  return box;
}

/**
 * Return the area that two boxes share.
 * @param {Box} one
 * @param {Box} other
 * @returns {Box}
 */
export function intersection(one, other) {
  return {
    left: Math.max(one.left, other.left),
    top: Math.max(one.top, other.top),
    right: Math.min(one.right, other.right),
    bottom: Math.min(one.bottom, other.bottom),
  };
}
