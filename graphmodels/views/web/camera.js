// Which area of the map is in view.
//
// There are two systems of coordinates. On the map, the unit is one cell or about one link. On the
// screen, it is one CSS pixel from the top left corner of the canvas.

import { clamp } from "./geometry.js";

/** @import { Box, Point } from "./geometry.js" */

/** The reader can zoom in to this many times the largest scale that Fit uses. */
const MAX_ZOOM_BEYOND_FIT = 4;

export class Camera {
  /** The point of the map that is in the middle of the view. */
  x = 0;
  y = 0;

  /** The number of pixels in a unit of the map. */
  scale = 1;

  /** The size of the view, in pixels. */
  width = 1;
  height = 1;

  /**
   * @param {object} limits
   * @param {Box} limits.bounds The whole map.
   * @param {number} limits.margin The pixels to leave free on each side of the map.
   * @param {number} limits.maxFitScale The scale beyond which Fit does not enlarge a small map.
   */
  constructor({ bounds, margin, maxFitScale }) {
    this.bounds = bounds;
    this.margin = margin;
    this.maxFitScale = maxFitScale;
  }

  /**
   * @param {Point} mapPoint
   * @returns {Point}
   */
  toScreen([x, y]) {
    return [
      (x - this.x) * this.scale + this.width / 2,
      (y - this.y) * this.scale + this.height / 2,
    ];
  }

  /**
   * @param {Point} screenPoint
   * @returns {Point}
   */
  toMap([x, y]) {
    return [
      (x - this.width / 2) / this.scale + this.x,
      (y - this.height / 2) / this.scale + this.y,
    ];
  }

  /**
   * @param {Point} screenPoint
   * @param {number} slack The pixels to add to each side of the view. It may be negative.
   */
  isInView([x, y], slack = 0) {
    return x >= -slack && y >= -slack && x <= this.width + slack && y <= this.height + slack;
  }

  /**
   * Return false if the line between two points of the screen lies wholly to one side of the view.
   * @param {Point} from
   * @param {Point} to
   */
  mayShowLine([fromX, fromY], [toX, toY]) {
    return (
      Math.max(fromX, toX) >= 0 &&
      Math.max(fromY, toY) >= 0 &&
      Math.min(fromX, toX) <= this.width &&
      Math.min(fromY, toY) <= this.height
    );
  }

  /** Return whether all of the map is in view, so that there is nowhere to pan to. */
  showsWholeMap() {
    return this.scale <= this.#scaleToFit(this.bounds);
  }

  /**
   * Show all of an area of the map.
   * @param {Box} area
   */
  fit(area) {
    this.x = (area.left + area.right) / 2;
    this.y = (area.top + area.bottom) / 2;
    this.scale = this.#scaleToFit(area);
  }

  /**
   * Bring a point as near to the middle as it can be without the map leaving the view.
   * @param {Point} mapPoint
   */
  centreOn([x, y]) {
    const { left, top, right, bottom } = this.bounds;
    this.x = this.#limitCentre(x, { low: left, high: right, pixels: this.width });
    this.y = this.#limitCentre(y, { low: top, high: bottom, pixels: this.height });
  }

  /**
   * Move the view by some pixels.
   * @param {number} right
   * @param {number} down
   */
  panBy(right, down) {
    this.centreOn([this.x + right / this.scale, this.y + down / this.scale]);
  }

  /**
   * Zoom so that what is under a point of the screen stays there.
   * @param {Point} screenPoint
   * @param {number} factor
   */
  zoomAt(screenPoint, factor) {
    const minScale = this.#scaleToFit(this.bounds);
    const maxScale = MAX_ZOOM_BEYOND_FIT * this.maxFitScale;
    const [oldX, oldY] = this.toMap(screenPoint);
    this.scale = clamp(this.scale * factor, minScale, maxScale);
    const [newX, newY] = this.toMap(screenPoint);
    this.centreOn([this.x + oldX - newX, this.y + oldY - newY]);
  }

  /** @param {Box} area */
  #scaleToFit({ left, top, right, bottom }) {
    const freeWidth = Math.max(1, this.width - 2 * this.margin);
    const freeHeight = Math.max(1, this.height - 2 * this.margin);
    return Math.min(freeWidth / (right - left), freeHeight / (bottom - top), this.maxFitScale);
  }

  /**
   * Return the allowed centre on one axis that is nearest to the wanted one.
   * @param {number} wanted
   * @param {{low: number, high: number, pixels: number}} axis The map's ends, and the view's size.
   */
  #limitCentre(wanted, { low, high, pixels }) {
    const halfView = (pixels / 2 - this.margin) / this.scale;
    const mapFits = high - low <= 2 * halfView;
    if (mapFits) return (low + high) / 2;
    return clamp(wanted, low + halfView, high - halfView);
  }
}
