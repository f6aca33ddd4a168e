// Writing the labels of a chart so that they do not overlap.

import { colours } from "./colours.js";
import { lengthBetween } from "./geometry.js";
import { distance, hasProvenDistance } from "./graph.js";
import { pointBetween, stepFrom } from "./polyline.js";
import { shortNumber } from "./text.js";

/** @import { Point } from "./geometry.js" */
/** @import { Pen } from "./pen.js" */

/**
 * @typedef {object} LabelStyle
 * @property {number} size
 * @property {string} fill
 * @property {boolean} [bold]
 * @property {number} [angle] In radians, clockwise.
 */

/** The screen is divided into square cells, each free or taken. This is their side, in pixels. */
const CELL = 3;

// As shares of the font's size. Labels are not measured.
const CHARACTER_WIDTH = 0.56;
const HALF_HEIGHT = 0.4;

/** Bold text is this many times as wide. */
const BOLD_WIDENING = 1.15;

/** Writes labels, and leaves out each that would overlap a reserved area or an earlier label. */
export class LabelWriter {
  /**
   * @param {Pen} pen
   * @param {{width: number, height: number}} size
   */
  constructor(pen, { width, height }) {
    this.pen = pen;
    this.cols = Math.ceil(width / CELL);
    this.rows = Math.ceil(height / CELL);
    this.isTaken = new Uint8Array(this.cols * this.rows);
  }

  /**
   * Keep later labels away from a straight line, or from a point if both its ends are the same.
   * @param {Point} from
   * @param {Point} to
   * @param {number} radius
   */
  reserve(from, to, radius) {
    for (const cell of this.#cellsNear(from, to, radius)) this.isTaken[cell] = 1;
  }

  /**
   * Write a label if it has room, and say whether it had.
   * @param {string} text
   * @param {Point} centre
   * @param {LabelStyle} style
   */
  write(text, centre, { size, fill, bold = false, angle = 0 }) {
    const radius = size * HALF_HEIGHT;
    const width = textWidth(text, size) * (bold ? BOLD_WIDENING : 1);
    const halfLength = Math.max(0, (width - radius) / 2);
    const from = stepFrom(centre, angle, -halfLength);
    const to = stepFrom(centre, angle, halfLength);
    for (const cell of this.#cellsNear(from, to, radius)) {
      if (this.isTaken[cell]) return false;
    }
    this.reserve(from, to, radius);

    const { context } = this.pen;
    context.save();
    context.translate(...centre);
    context.rotate(angle);
    this.pen.text(text, [0, 0], { size, fill, bold, halo: colours.paper });
    context.restore();
    return true;
  }

  /**
   * Yield the index of each cell of the screen that is near a line, some of them several times.
   * @param {Point} from
   * @param {Point} to
   * @param {number} radius
   */
  *#cellsNear(from, to, radius) {
    const steps = Math.ceil(lengthBetween(from, to) / radius) || 1;
    for (let step = 0; step <= steps; step++) {
      const [x, y] = pointBetween(from, to, step / steps);
      const firstCol = Math.max(0, Math.floor((x - radius) / CELL));
      const lastCol = Math.min(this.cols - 1, Math.floor((x + radius) / CELL));
      const firstRow = Math.max(0, Math.floor((y - radius) / CELL));
      const lastRow = Math.min(this.rows - 1, Math.floor((y + radius) / CELL));
      for (let row = firstRow; row <= lastRow; row++) {
        for (let col = firstCol; col <= lastCol; col++) yield row * this.cols + col;
      }
    }
  }
}

/**
 * Estimate the width of a text in pixels.
 * @param {string} text
 * @param {number} size
 */
export function textWidth(text, size) {
  return text.length * size * CHARACTER_WIDTH;
}

/**
 * Return a state's distance in a form that no reader takes for a node's name, or "" if it has none.
 * @param {number | undefined} state
 */
export function distanceLabel(state) {
  if (state === undefined || !hasProvenDistance(state)) return "";
  return `d=${shortNumber(distance(state))}`;
}
