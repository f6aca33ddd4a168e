// The legend. It draws its samples with the map's own markers, and lists only what the map shows.

import { baseMap } from "./base_map.js";
import { declaredSymbols, rowsOf, styleOf } from "./boards.js";
import { colours, mix } from "./colours.js";
import { byId, element, fill } from "./dom.js";
import { isReached, NO_SPOT, spots, states } from "./graph.js";
import { ENTERED_WALL_SHARE } from "./grid_image.js";
import { groupBy } from "./lists.js";
import { mapContents, shownBoard } from "./map_contents.js";
import {
  drawBestSpot,
  drawCross,
  drawEvent,
  drawFault,
  drawGoal,
  drawHatching,
  drawLines,
  drawSelection,
  drawStart,
  drawToken,
} from "./markers.js";
import { overlayOf } from "./overlay.js";
import { data } from "./payload.js";
import { Pen } from "./pen.js";
import { isOnRoute, selection } from "./selection.js";
import { formatNumber, truncate } from "./text.js";

/** @import { StateBySpot } from "./base_map.js" */
/** @import { Point } from "./geometry.js" */
/** @import { LineKind } from "./markers.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { Board } from "./payload.js" */

/**
 * @typedef {"distance" | "blank" | "unproven" | "spoiled" | "outside"} Colouring
 */

/**
 * @typedef {object} Survey What the base map shows.
 * @property {StateBySpot} shown
 * @property {Board | null} board
 * @property {Set<Colouring>} colourings
 * @property {Set<string>} symbols Those that are drawn as themselves.
 * @property {Set<string>} enteredWalls What the walls that can be entered are called.
 */

/** The size in pixels that page.css gives to a sample. */
const SAMPLE_SIZE = { width: 22, height: 18 };

/** @type {Point} */
const MIDDLE = [SAMPLE_SIZE.width / 2, SAMPLE_SIZE.height / 2];

const SWATCH_RADIUS = 7;
const LINE_WIDTH = 4;
const MAX_SYMBOL_LIST_LENGTH = 20;
const MAX_EVENTS_NAMED = 2;

/** Whether spots are drawn as discs, and not as squares. */
const round = baseMap?.round ?? false;

/**
 * A survey looks at every spot, so it is kept until another layer or board is shown.
 * @type {Survey | undefined}
 */
let lastSurvey;

export function drawLegend() {
  if (!baseMap) {
    const hasChangedCell = byId("portrait").querySelector(".changed") !== null;
    fill(byId("legend"), [
      hasChangedCell && swatchEntry("changed by the last move", colours.moved),
    ]);
    return;
  }
  const { shown } = mapContents();
  const board = shownBoard();
  if (lastSurvey?.shown !== shown || lastSurvey.board !== board) lastSurvey = survey(shown, board);
  const overlay = overlayOf(baseMap);
  fill(byId("legend"), [
    ...distanceEntries(lastSurvey),
    ...lineEntries(overlay),
    ...markerEntries(overlay),
    ...eventEntries(overlay),
    ...cellEntries(lastSurvey),
  ]);
}

/**
 * @param {StateBySpot} shown
 * @param {Board | null} board
 * @returns {Survey}
 */
function survey(shown, board) {
  const symbols = rowsOf(board ?? []).flat();
  /** @param {string} symbol */
  const isWall = (symbol = "") => styleOf(symbol).wall;
  const spotCount = data.grid ? data.grid.shape[0] * data.grid.shape[1] : data.chart?.points.length;
  let emptyFloorCount = (spotCount ?? 0) - symbols.filter(isWall).length;

  /** @type {Set<Colouring>} */
  const colourings = new Set();
  /** @type {Set<number>} */
  const entered = new Set();
  for (const [spot, state] of shown) {
    if (!isWall(symbols[spot])) {
      colourings.add(colouringOf(state));
      emptyFloorCount--;
    } else if (isReached(state)) {
      colourings.add(colouringOf(state));
      entered.add(spot);
    }
  }
  if (emptyFloorCount > 0) colourings.add(data.isCut ? "outside" : "blank");
  return {
    shown,
    board,
    colourings,
    symbols: new Set(symbols.filter((_, spot) => !entered.has(spot))),
    enteredWalls: new Set([...entered].map((spot) => styleOf(symbols[spot]).name)),
  };
}

/**
 * @param {number} state
 * @returns {Colouring}
 */
function colouringOf(state) {
  if (!isReached(state)) return "blank";
  if (states.distance[state] === -Infinity) return "spoiled";
  return states.unproven[state] ? "unproven" : "distance";
}

/** @param {Survey} survey */
function distanceEntries({ colourings }) {
  const ramp = element("span", { class: "ramp" });
  ramp.style.background = `linear-gradient(to right, ${colours.rampStops.join(",")})`;
  const quantity = selection.merged ? "least distance" : "distance";
  const scaleStart = `${quantity} from the start: ${formatNumber(data.nearest)}`;
  return [
    colourings.has("distance") && element("li", {}, scaleStart, ramp, formatNumber(data.farthest)),
    colourings.has("distance") &&
      baseMap?.showsDistances?.() &&
      element("li", {}, "d=7: distance 7"),
    colourings.has("blank") && swatchEntry(data.blank, colours.blank),
    colourings.has("unproven") && swatchEntry("distance not proven", colours.unproven),
    colourings.has("spoiled") && swatchEntry(data.spoiled, colours.unproven),
    colourings.has("outside") && swatchEntry("not in the cut", colours.outside),
  ];
}

/** @param {Survey} survey */
function cellEntries({ symbols, enteredWalls }) {
  const declared = [...declaredSymbols.keys()];
  const listed = declared.filter((symbol) => symbols.has(symbol) && !styleOf(symbol).bare);
  const symbolsByKind = groupBy(listed, (symbol) => styleOf(symbol).name);
  return [
    ...[...symbolsByKind].map(([kind, ofKind]) => kindOfCellEntry(kind, ofKind)),
    ...[...enteredWalls].map((kind) => entry(`${kind} that can be entered`, drawEnteredWall)),
  ];
}

/**
 * @param {string} kind
 * @param {string[]} symbols
 */
function kindOfCellEntry(kind, symbols) {
  const [symbol] = symbols;
  const { wall, token } = styleOf(symbol);
  if (wall) return swatchEntry(kind, colours.wall);

  let text = kind;
  if (symbols.length > 1) text += ` (${truncate(symbols.join(" "), MAX_SYMBOL_LIST_LENGTH)})`;
  return entry(text, (pen) => {
    if (token) drawToken(pen, MIDDLE, { radius: 8, symbol, fill: token });
    else pen.text(symbol, MIDDLE, { size: 13, bold: true, maxWidth: 20 });
  });
}

/** @param {Pen} pen */
function drawEnteredWall(pen) {
  const middleShade = colours.shades[colours.shades.length / 2];
  pen.square(MIDDLE, SWATCH_RADIUS, { fill: mix(middleShade, colours.wall, ENTERED_WALL_SHARE) });
  drawHatching(pen, [MIDDLE], { radius: SWATCH_RADIUS });
}

/** @param {Overlay} overlay */
function lineEntries({ lines }) {
  const routeName = data.theirs ? "our route" : "route";
  const isUnderWay = isOnRoute() && selection.step > 0;
  const wayName = states.unproven[selection.state] ? "best known way" : "best way";
  /** @type {[LineKind, string][]} */
  const names = [
    ["done", `${routeName} so far`],
    ["ahead", isUnderWay ? "still to go" : routeName],
    ["elsewhere", `${routeName} in other layers`],
    ["theirs", "their route"],
    ["illegal", "theirs, once illegal"],
    ["wayTo", `${wayName} to the selected state`],
    ["wayOn", "best way on to a goal"],
  ];
  return names.map(([kind, text]) => lines.has(kind) && lineEntry(text, kind));
}

/** @param {Overlay} overlay */
function markerEntries({ closed, fault }) {
  const { startSpots, goalSpots, bestSpots } = mapContents();
  const faultText = data.theirs?.isLegal ? "theirs first loses" : "theirs becomes illegal";
  const showsSelection = spots[selection.state] !== NO_SPOT;
  const showsBest = selection.best && bestSpots.size > 0;
  const bestSpot = { radius: round ? 4 : 8, round };
  return [
    fault !== NO_SPOT && entry(faultText, (pen) => drawFault(pen, MIDDLE, { radius: 8 })),
    showsSelection && entry("selected", (pen) => drawSelection(pen, MIDDLE, { radius: 6, round })),
    closed.length > 0 && entry("refused move", (pen) => drawCross(pen, MIDDLE, { radius: 4 })),
    startSpots.size > 0 && entry("start state", (pen) => drawStart(pen, MIDDLE, { radius: 5 })),
    goalSpots.size > 0 && entry("goal state", (pen) => drawGoal(pen, MIDDLE, { radius: 6 })),
    showsBest && entry("on a best route", (pen) => drawBestSpot(pen, MIDDLE, bestSpot)),
  ];
}

/** @param {Overlay} overlay */
function eventEntries({ events }) {
  return [true, false].map((happened) => {
    const ofKind = events.filter((event) => event.happened === happened);
    const texts = [...new Set(ofKind.map(({ text }) => text))];
    if (texts.length === 0) return false;
    if (texts.length > MAX_EVENTS_NAMED) texts.splice(MAX_EVENTS_NAMED, Infinity, "…");
    const text = happened ? texts.join(", ") : `later: ${texts.join(", ")}`;
    return entry(text, (pen) => drawEvent(pen, MIDDLE, { radius: 6, happened }));
  });
}

/**
 * Make an entry for the colour of a spot.
 * @param {string} text
 * @param {string} colour
 */
function swatchEntry(text, colour) {
  const style = { fill: colour, stroke: colours.link };
  return entry(text, (pen) => {
    if (round) pen.disc(MIDDLE, SWATCH_RADIUS, style);
    else pen.square(MIDDLE, SWATCH_RADIUS, style);
  });
}

/**
 * @param {string} text
 * @param {LineKind} kind
 */
function lineEntry(text, kind) {
  const [, y] = MIDDLE;
  /** @type {Point} */
  const from = [2, y];
  /** @type {Point} */
  const to = [SAMPLE_SIZE.width - 2, y];
  const lines = new Map([[kind, [[from, to]]]]);
  return entry(text, (pen) => drawLines(pen, lines, { width: LINE_WIDTH }));
}

/**
 * @param {string} text
 * @param {(pen: Pen) => void} drawSample
 */
function entry(text, drawSample) {
  const sample = element("canvas", { "aria-hidden": true });
  drawSample(new Pen(sample, SAMPLE_SIZE));
  return element("li", {}, sample, text);
}
