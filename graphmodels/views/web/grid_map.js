// The base map of a grid. A spot is a cell, counted in reading order.

import { styleOf } from "./boards.js";
import { Camera } from "./camera.js";
import { colours, WHITE } from "./colours.js";
import { clamp, scaled } from "./geometry.js";
import { distance, hasProvenDistance, isReached, NO_SPOT } from "./graph.js";
import { GridImage } from "./grid_image.js";
import { drawRulers } from "./grid_rulers.js";
import { shownBoard } from "./map_contents.js";
import { drawHatching, drawToken, MAX_LARGE_MARKERS } from "./markers.js";
import { NO_LINK } from "./roads.js";
import { shortNumber, truncate } from "./text.js";

/** @import { BaseMap, StateBySpot } from "./base_map.js" */
/** @import { Box, Point } from "./geometry.js" */
/** @import { Grid } from "./payload.js" */
/** @import { Pen } from "./pen.js" */

// Each of these details is drawn once a cell is so many pixels wide.
const MIN_SCALE_FOR_SYMBOLS = 11;
const MIN_SCALE_FOR_LINES = 12;
const MIN_SCALE_FOR_DISTANCES = 26;

// Sizes in pixels. Each is a share of a cell's width, within limits.
const SYMBOL_SIZE = { share: 0.5, min: 9, max: 22 };
const DISTANCE_SIZE = { share: 0.2, min: 9, max: 12 };
const TOKEN_RADIUS = { share: 0.34, min: 7, max: 22 };
const CROWDED_TOKEN_RADIUS = { ...TOKEN_RADIUS, min: 0 };

// A distance starts so many pixels from its cell's left side. Its middle is above the cell's bottom
// by a share of its size.
const DISTANCE_PADDING = 3;
const DISTANCE_RISE = 0.7;

/** A faint grey, which shows in either theme. */
const GRID_LINE_STYLE = { stroke: "#808080", alpha: 0.25 };

const MIN_RADIUS_FOR_TOKEN_SYMBOL = 4;
const MAX_DISTANCE_LENGTH = 8;

/** @implements {BaseMap} */
export class GridMap {
  noun = "cell";
  round = false;
  isStreetMap = false;
  readableScale = MIN_SCALE_FOR_DISTANCES;

  /** @param {Grid} grid */
  constructor(grid) {
    const [rows, cols] = grid.shape;
    this.grid = grid;
    this.rows = rows;
    this.cols = cols;
    this.image = new GridImage(grid);
    this.overview = this.image.canvas;
    const bounds = { left: 0, top: 0, right: cols, bottom: rows };
    this.camera = new Camera({ bounds, margin: 28, maxFitScale: 96 });
  }

  spotRadius() {
    return this.camera.scale / 2;
  }

  /**
   * @param {number} spot
   * @returns {Point}
   */
  pointOf(spot) {
    const row = Math.floor(spot / this.cols);
    const col = spot % this.cols;
    return [col + 0.5, row + 0.5];
  }

  /** @param {Point} screenPoint */
  spotAt(screenPoint) {
    const [col, row] = this.camera.toMap(screenPoint).map(Math.floor);
    const isOnGrid = row >= 0 && row < this.rows && col >= 0 && col < this.cols;
    return isOnGrid ? row * this.cols + col : NO_SPOT;
  }

  /** Return no link, since only charts have them. */
  linkAt() {
    return NO_LINK;
  }

  /** @param {number} spot */
  spotName(spot) {
    const [rowAxis, colAxis] = this.grid.names;
    const [rowLabels, colLabels] = this.grid.rulers;
    const words = [];
    if (rowAxis) words.push(`${rowAxis}=${rowLabels[Math.floor(spot / this.cols)]}`);
    if (colAxis) words.push(`${colAxis}=${colLabels[spot % this.cols]}`);
    return words.join(" ");
  }

  /** @param {number} spot */
  symbolAt(spot) {
    return this.image.contents.symbols[spot] ?? "";
  }

  /**
   * Draw the cells in their colours, and the lines between them.
   * @param {Pen} pen
   * @param {StateBySpot} shown
   */
  drawBackground(pen, shown) {
    this.image.update(shownBoard(), shown);
    this.#drawImage(pen);
    if (this.camera.scale >= MIN_SCALE_FOR_LINES) {
      this.#drawGridLines(pen);
      this.#hatchEnteredWalls(pen, shown);
    }
  }

  /**
   * Draw the symbols, the distances and the tokens.
   * @param {Pen} pen
   * @param {StateBySpot} shown
   */
  drawDetails(pen, shown) {
    if (this.camera.scale >= MIN_SCALE_FOR_SYMBOLS) {
      for (const spot of this.#spotsInView()) {
        this.#writeSymbol(pen, spot);
        this.#writeDistance(pen, spot, shown.get(spot));
      }
    }
    this.#drawTokens(pen);
  }

  /** @param {Pen} pen */
  drawFrame(pen) {
    drawRulers(pen, this.camera, this.#cellsInView(), this.grid.rulers);
  }

  /**
   * Return the first column and row in view, and those after the last.
   * @returns {Box}
   */
  #cellsInView() {
    const { camera } = this;
    const [left, top] = camera.toMap([0, 0]);
    const [right, bottom] = camera.toMap([camera.width, camera.height]);
    return {
      left: clamp(Math.floor(left), 0, this.cols),
      top: clamp(Math.floor(top), 0, this.rows),
      right: clamp(Math.ceil(right), 0, this.cols),
      bottom: clamp(Math.ceil(bottom), 0, this.rows),
    };
  }

  #spotsInView() {
    const { left, top, right, bottom } = this.#cellsInView();
    const spots = [];
    for (let row = top; row < bottom; row++) {
      for (let col = left; col < right; col++) spots.push(row * this.cols + col);
    }
    return spots;
  }

  /**
   * Return the point of the screen in the middle of a cell.
   * @param {number} spot
   */
  #middleOf(spot) {
    return this.camera.toScreen(this.pointOf(spot));
  }

  /** @param {Pen} pen */
  #drawImage({ context }) {
    const { left, top, right, bottom } = this.#cellsInView();
    const { scale } = this.camera;
    const cols = right - left;
    const rows = bottom - top;
    const [x, y] = this.camera.toScreen([left, top]);
    // Cells that share a pixel are blended. Larger cells keep their sharp borders.
    context.imageSmoothingEnabled = scale < 1;
    context.drawImage(this.image.canvas, left, top, cols, rows, x, y, cols * scale, rows * scale);
  }

  /** @param {Pen} pen */
  #drawGridLines(pen) {
    const { camera } = this;
    const { left, top, right, bottom } = this.#cellsInView();
    const lines = [];
    for (let row = top; row <= bottom; row++) {
      lines.push([camera.toScreen([left, row]), camera.toScreen([right, row])]);
    }
    for (let col = left; col <= right; col++) {
      lines.push([camera.toScreen([col, top]), camera.toScreen([col, bottom])]);
    }
    pen.lines(lines, GRID_LINE_STYLE);
  }

  /**
   * @param {Pen} pen
   * @param {StateBySpot} shown
   */
  #hatchEnteredWalls(pen, shown) {
    const points = [];
    for (const spot of this.#spotsInView()) {
      const state = shown.get(spot);
      const isEntered = state !== undefined && isReached(state);
      if (isEntered && styleOf(this.symbolAt(spot)).wall) points.push(this.#middleOf(spot));
    }
    drawHatching(pen, points, { radius: this.spotRadius() });
  }

  /**
   * Write a cell's symbol, unless the cell is drawn as a wall, as floor or as a token.
   * @param {Pen} pen
   * @param {number} spot
   */
  #writeSymbol(pen, spot) {
    const symbol = this.symbolAt(spot);
    const { wall, bare, token } = styleOf(symbol);
    if (wall || bare || token) return;
    const { scale } = this.camera;
    const size = scaled(scale, SYMBOL_SIZE);
    pen.text(symbol, this.#middleOf(spot), { size, bold: true, maxWidth: scale });
  }

  /**
   * Write the distance of a cell's state in the bottom left corner of the cell.
   * @param {Pen} pen
   * @param {number} spot
   * @param {number | undefined} state
   */
  #writeDistance(pen, spot, state) {
    const { scale } = this.camera;
    if (scale < MIN_SCALE_FOR_DISTANCES) return;
    if (state === undefined || !hasProvenDistance(state)) return;
    const text = truncate(shortNumber(distance(state)), MAX_DISTANCE_LENGTH);
    const fill = styleOf(this.symbolAt(spot)).wall ? WHITE : colours.ink;
    const size = scaled(scale, DISTANCE_SIZE);
    const [centreX, centreY] = this.#middleOf(spot);
    const x = centreX - scale / 2 + DISTANCE_PADDING;
    const y = centreY + scale / 2 - size * DISTANCE_RISE;
    pen.text(text, [x, y], { size, fill, align: "left", maxWidth: scale - 2 * DISTANCE_PADDING });
  }

  /** @param {Pen} pen */
  #drawTokens(pen) {
    const { tokens } = this.image.contents;
    const isCrowded = tokens.length > MAX_LARGE_MARKERS;
    const radius = scaled(this.camera.scale, isCrowded ? CROWDED_TOKEN_RADIUS : TOKEN_RADIUS);
    if (radius < 1) return;
    const symbolFits = radius >= MIN_RADIUS_FOR_TOKEN_SYMBOL;
    for (const { spot, symbol, fill } of tokens) {
      const point = this.#middleOf(spot);
      if (!this.camera.isInView(point, radius)) continue;
      drawToken(pen, point, { radius, fill, symbol: symbolFits ? symbol : "" });
    }
  }
}
