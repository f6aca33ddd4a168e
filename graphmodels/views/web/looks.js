// Showing how states look, where the map does not show it.

import { baseMap } from "./base_map.js";
import { lookOf, looksAreOnGrid, rowsOf, styleOf } from "./boards.js";
import { byId, element, fill, softText, span } from "./dom.js";
import { states } from "./graph.js";
import { ourRoute } from "./route.js";
import { isOnRoute, onSelectionChange, selection } from "./selection.js";

/** @import { Board } from "./payload.js" */

/** The most rows or columns that a look may have, to be shown in a small box. */
export const SMALL_THUMBNAIL_SIDE = 6;

export function setUpLooks() {
  onSelectionChange(writeLookAsText);
  if (!baseMap) onSelectionChange(drawPortrait);
}

/**
 * Make a small picture of a state's look, unless it has none, it is too large or the map shows it.
 * @param {number} state
 * @param {{maxSide: number, comparedWith?: Board}} options
 */
export function thumbnail(state, { maxSide, comparedWith }) {
  const look = lookOf(state);
  if (!look || looksAreOnGrid) return undefined;
  const fits = look.length <= maxSide && look.every((row) => row.length <= maxSide);
  if (!fits) return undefined;
  return boardElement(look, comparedWith);
}

/** Write the selected state's look for screen readers, which cannot read the pictures. */
function writeLookAsText() {
  const look = lookOf(selection.state) ?? [];
  const lines = look.map((row) => (Array.isArray(row) ? row.join(" ") : row));
  byId("look").textContent = lines.join("\n");
}

/** Draw the selected state's look in place of a map, and highlight what the last move changed. */
function drawPortrait() {
  const look = lookOf(selection.state);
  if (look) fill(byId("portrait"), [boardElement(look, previousLook())]);
  else fill(byId("portrait"), [softText("The page had no room for this state's look.")]);
}

/** Return the look before the selected state, on the route or else on a cheapest path to it. */
function previousLook() {
  if (isOnRoute())
    return selection.step > 0 ? lookOf(ourRoute.states[selection.step - 1]) : undefined;
  const previous = states.before[selection.state];
  return previous >= 0 ? lookOf(previous) : undefined;
}

/**
 * Make a table of a board's symbols. Those that differ from another board's are highlighted.
 * @param {Board} board
 * @param {Board} comparedWith
 */
function boardElement(board, comparedWith = board) {
  const rows = rowsOf(board);
  const otherRows = rowsOf(comparedWith);
  const cols = Math.max(...rows.map((symbols) => symbols.length));
  const cells = [];
  for (const [row, symbols] of rows.entries()) {
    for (let col = 0; col < cols; col++) {
      const symbol = symbols[col] ?? "";
      cells.push(cellElement(symbol, { changed: otherRows[row]?.[col] !== symbol }));
    }
  }
  const style = `--rows: ${rows.length}; --cols: ${cols}`;
  return element("span", { class: "board", style, "aria-hidden": true }, cells);
}

/**
 * @param {string} symbol
 * @param {{changed: boolean}} options
 */
function cellElement(symbol, { changed }) {
  const { wall, bare, token } = styleOf(symbol);
  if (wall) return element("span", { class: "wall" });
  if (bare) return span();
  const cell = span(symbol);
  if (token) {
    cell.classList.add("token");
    cell.style.background = token;
  }
  if (changed) cell.classList.add("changed");
  return cell;
}
