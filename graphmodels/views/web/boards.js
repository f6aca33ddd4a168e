// Looking up boards and their symbols. A board is the input's grid, or the look of a state.

import { data } from "./payload.js";

/** @import { Board, SymbolStyle } from "./payload.js" */

/** The style of each symbol that the problem declares. */
export const declaredSymbols = new Map(data.symbols);

/** @type {SymbolStyle} */
const UNDECLARED_STYLE = { name: "", wall: false, bare: false, token: "#ffffff" };

/** Whether the looks have the grid's shape. If so, the map shows them in place of the input. */
export const looksAreOnGrid = data.looks?.onGrid ?? false;

/** @param {string} symbol */
export function styleOf(symbol) {
  return declaredSymbols.get(symbol) ?? UNDECLARED_STYLE;
}

/**
 * Return how a state looks, if the problem has looks and the page had room for this one.
 * @param {number} state
 * @returns {Board | undefined}
 */
export function lookOf(state) {
  return data.looks?.boards[data.looks.of[state]];
}

/**
 * Return a board's rows, each as an array of symbols.
 * @param {Board} board
 */
export function rowsOf(board) {
  return board.map((row) => [...row]);
}
