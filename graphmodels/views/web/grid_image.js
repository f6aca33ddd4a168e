// An image of the grid with one pixel for each cell.
//
// A grid can have millions of cells. They are painted only when their colours change, and each
// frame then copies the area in view from this image.

import { rowsOf, styleOf } from "./boards.js";
import { channelsOf, colourOf, colours, mix } from "./colours.js";
import { isReached } from "./graph.js";
import { contextOf } from "./pen.js";
import { selection } from "./selection.js";

/** @import { StateBySpot } from "./base_map.js" */
/** @import { Board, Grid } from "./payload.js" */

/**
 * @typedef {object} BoardContents
 * @property {Board | null} board
 * @property {string[]} symbols The symbol on each spot.
 * @property {boolean[]} walls Whether each spot is a wall.
 * @property {{spot: number, symbol: string, fill: string}[]} tokens
 */

/** The share of the wall's colour in a wall that can be entered. The rest shows its distance. */
export const ENTERED_WALL_SHARE = 0.62;

const OPAQUE = 255;

export class GridImage {
  canvas = document.createElement("canvas");

  /** @type {{shown: StateBySpot, dark: boolean} | undefined} */
  #paintedFor;

  /** @param {Grid} grid */
  constructor({ shape: [rows, cols], board }) {
    this.canvas.width = cols;
    this.canvas.height = rows;
    /** What is on the board that was painted last. */
    this.contents = readBoard(board);
  }

  /**
   * Paint a board and the states on it, unless the image already shows them in this theme.
   * @param {Board | null} board
   * @param {StateBySpot} shown
   */
  update(board, shown) {
    const sameBoard = this.contents.board === board;
    const sameColours =
      this.#paintedFor?.shown === shown && this.#paintedFor.dark === selection.dark;
    if (sameBoard && sameColours) return;
    if (!sameBoard) this.contents = readBoard(board);
    this.#paintedFor = { shown, dark: selection.dark };
    this.#paint(shown);
  }

  /** @param {StateBySpot} shown */
  #paint(shown) {
    const { walls } = this.contents;
    const floorPixel = pixelMaker({ wallShare: 0 });
    const enteredWallPixel = pixelMaker({ wallShare: ENTERED_WALL_SHARE });
    const wallPixel = toPixel(colours.wall);

    const image = new ImageData(this.canvas.width, this.canvas.height);
    const pixels = new Uint32Array(image.data.buffer);
    pixels.fill(floorPixel(colourOf(undefined)));
    walls.forEach((isWall, spot) => {
      if (isWall) pixels[spot] = wallPixel;
    });
    shown.forEach((state, spot) => {
      if (!walls[spot]) pixels[spot] = floorPixel(colourOf(state));
      else if (isReached(state)) pixels[spot] = enteredWallPixel(colourOf(state));
    });
    contextOf(this.canvas).putImageData(image, 0, 0);
  }
}

/**
 * @param {Board | null} board
 * @returns {BoardContents}
 */
function readBoard(board) {
  const symbols = rowsOf(board ?? []).flat();
  const walls = symbols.map((symbol) => styleOf(symbol).wall);
  /** @type {BoardContents["tokens"]} */
  const tokens = [];
  symbols.forEach((symbol, spot) => {
    const fill = styleOf(symbol).token;
    if (fill) tokens.push({ spot, symbol, fill });
  });
  return { board, symbols, walls, tokens };
}

/**
 * Return a function that mixes a colour with the wall's, and gives the result as a pixel.
 * It remembers its results, since many cells share few colours.
 * @param {{wallShare: number}} options
 * @returns {(colour: string) => number}
 */
function pixelMaker({ wallShare }) {
  /** @type {Map<string, number>} */
  const known = new Map();
  return (colour) => {
    let pixel = known.get(colour);
    if (pixel === undefined) {
      pixel = toPixel(mix(colour, colours.wall, wallShare));
      known.set(colour, pixel);
    }
    return pixel;
  };
}

/**
 * Return a colour's four bytes as one number, in the byte order of this machine.
 * @param {string} colour
 */
function toPixel(colour) {
  const bytes = Uint8Array.of(...channelsOf(colour), OPAQUE);
  return new Uint32Array(bytes.buffer)[0];
}
