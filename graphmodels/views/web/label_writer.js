// Writing the labels of a chart so that they do not overlap.

import { colours } from "./colours.js";

/** @import { Point } from "./geometry.js" */
/** @import { Pen } from "./pen.js" */

/** Two labels can overlap if their heights on the screen differ by fewer pixels than this. */
const LABEL_HEIGHT = 12;

/** The usual width of a character, as a share of the font's size. Labels are not measured. */
const CHARACTER_WIDTH = 0.56;

/** Writes labels, and leaves out each that would overlap a reserved area or an earlier label. */
export class LabelWriter {
  /** @type {{x: number, y: number, halfWidth: number}[]} */
  #reserved = [];

  /** @param {Pen} pen */
  constructor(pen) {
    this.pen = pen;
  }

  /**
   * Keep later labels away from the area round a point.
   * @param {Point} centre
   * @param {number} halfWidth
   */
  reserve([x, y], halfWidth) {
    this.#reserved.push({ x, y, halfWidth });
  }

  /**
   * @param {string} text
   * @param {Point} centre
   * @param {{size: number, fill: string}} style
   */
  write(text, [x, y], { size, fill }) {
    const halfWidth = (text.length * size * CHARACTER_WIDTH) / 2;
    const overlaps = this.#reserved.some(
      (other) =>
        Math.abs(other.y - y) < LABEL_HEIGHT && Math.abs(other.x - x) < halfWidth + other.halfWidth,
    );
    if (overlaps) return;
    this.reserve([x, y], halfWidth);
    this.pen.text(text, [x, y], { size, fill, halo: colours.paper });
  }
}
