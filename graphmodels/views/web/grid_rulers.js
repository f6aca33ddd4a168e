// The rulers of a grid, which number the columns and rows that are in view.
//
// Here `cells` is the box of the columns and rows that are in view. Other sizes are in pixels.

import { colours } from "./colours.js";
import { truncate } from "./text.js";

/** @import { Camera } from "./camera.js" */
/** @import { Box } from "./geometry.js" */
/** @import { Grid } from "./payload.js" */
/** @import { Pen } from "./pen.js" */

/** A ruler labels every cell, or every second, every fifth, and so on. */
const LABEL_INTERVALS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000];
const LABEL_SIZE = 11;
const MAX_LABEL_LENGTH = 9;
const LABEL_CHARACTER_WIDTH = 8;
const COLUMN_LABEL_GAP = 14;
const ROW_LABEL_SPACING = 22;

// How far outside the grid the middle of a column's label is, and the end of a row's.
const COLUMN_LABEL_OFFSET = 9;
const ROW_LABEL_OFFSET = 5;

/**
 * Label the columns above the grid, and the rows to the left of it.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Box} cells
 * @param {Grid["rulers"]} rulers
 */
export function drawRulers(pen, camera, cells, [rowLabels, colLabels]) {
  // The rulers follow the grid's top left corner, but stop at the margin so that they stay in view.
  const [gridX, gridY] = camera.toScreen([0, 0]);
  const cornerX = Math.max(gridX, camera.margin);
  const cornerY = Math.max(gridY, camera.margin);

  // Cover the cells that have moved under a ruler.
  const paper = { fill: colours.paper };
  pen.shape((path) => {
    if (gridX < camera.margin - 1) path.rect(0, 0, cornerX, camera.height);
    if (gridY < camera.margin - 1) path.rect(0, 0, camera.width, cornerY);
  }, paper);

  const style = { size: LABEL_SIZE, fill: colours.soft };
  const cols = { first: cells.left, end: cells.right, spacing: columnLabelSpacing(colLabels) };
  const rows = { first: cells.top, end: cells.bottom, spacing: ROW_LABEL_SPACING };
  for (const col of labelledIndices(cols, camera.scale)) {
    const [x] = camera.toScreen([col + 0.5, 0]);
    const text = truncate(colLabels[col], MAX_LABEL_LENGTH);
    if (x > cornerX) pen.text(text, [x, cornerY - COLUMN_LABEL_OFFSET], style);
  }
  for (const row of labelledIndices(rows, camera.scale)) {
    const [, y] = camera.toScreen([0, row + 0.5]);
    const text = truncate(rowLabels[row], MAX_LABEL_LENGTH);
    const x = cornerX - ROW_LABEL_OFFSET;
    if (y > cornerY) pen.text(text, [x, y], { ...style, align: "right", maxWidth: x - 1 });
  }
}

/**
 * Return the width that each column's label needs, to judge by the last label.
 * @param {string[]} labels
 */
function columnLabelSpacing(labels) {
  const lastLabel = labels[labels.length - 1];
  const characters = Math.min(lastLabel.length, MAX_LABEL_LENGTH - 1);
  return LABEL_CHARACTER_WIDTH * characters + COLUMN_LABEL_GAP;
}

/**
 * Return the rows or columns to label: round numbers that are far enough apart on the screen.
 * @param {object} ruler
 * @param {number} ruler.first
 * @param {number} ruler.end The one after the last.
 * @param {number} ruler.spacing The fewest pixels from one label to the next.
 * @param {number} scale
 */
function labelledIndices({ first, end, spacing }, scale) {
  const interval = LABEL_INTERVALS.find((cells) => cells * scale >= spacing);
  if (interval === undefined) return [];
  const indices = [];
  for (let index = Math.ceil(first / interval) * interval; index < end; index += interval) {
    indices.push(index);
  }
  return indices;
}
