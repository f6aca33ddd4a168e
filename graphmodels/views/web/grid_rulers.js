// What tells the reader where on a grid the view is: the rulers, and a minimap of the whole grid.
//
// Here `cells` is the box of the columns and rows that are in view. Other sizes are in pixels.

import { colours, WHITE } from "./colours.js";
import { SELECTION_PURPLE } from "./markers.js";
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

const MIN_CELLS_FOR_MINIMAP = 900;
/** The minimap is shown once the grid has this many times the cells that are in view. */
const MIN_ZOOM_FOR_MINIMAP = 3;
const MAX_MINIMAP_SIDE = 110;
const MAX_MINIMAP_SHARE_OF_VIEW = 0.25;
const MINIMAP_MARGIN = 8;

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

/**
 * When zoomed in on a large grid, draw all of it in the bottom right corner and outline the view.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Box} cells
 * @param {HTMLCanvasElement} image The grid, with one pixel for each cell.
 */
export function drawMinimap(pen, camera, cells, image) {
  const colsInView = cells.right - cells.left;
  const rowsInView = cells.bottom - cells.top;
  const cellCount = image.width * image.height;
  const isZoomedIn = colsInView * rowsInView * MIN_ZOOM_FOR_MINIMAP <= cellCount;
  if (!isZoomedIn || cellCount < MIN_CELLS_FOR_MINIMAP) return;

  const longSide = Math.min(MAX_MINIMAP_SIDE, camera.width * MAX_MINIMAP_SHARE_OF_VIEW);
  const scale = longSide / Math.max(image.width, image.height);
  const width = image.width * scale;
  const height = image.height * scale;
  const x = camera.width - width - MINIMAP_MARGIN;
  const y = camera.height - height - MINIMAP_MARGIN;
  pen.rectangle({ x, y, width, height }, { stroke: colours.paper, width: 6 });
  pen.context.imageSmoothingEnabled = true;
  pen.context.drawImage(image, x, y, width, height);

  const view = {
    x: x + cells.left * scale,
    y: y + cells.top * scale,
    width: colsInView * scale,
    height: rowsInView * scale,
  };
  pen.rectangle(view, { stroke: WHITE, width: 4 });
  pen.rectangle(view, { stroke: SELECTION_PURPLE, width: 2 });
}
