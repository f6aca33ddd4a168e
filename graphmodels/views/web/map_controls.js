// The controls of the map: its buttons, the mouse, fingers and the arrow keys.

import { mapPointOf } from "./base_map.js";
import { byId, byIdAs } from "./dom.js";
import { clamp, lengthBetween } from "./geometry.js";
import { everyState, isReached, NO_SPOT, spots } from "./graph.js";
import { showPointerHint, showSelectionHint } from "./hint.js";
import { stateAt } from "./picking.js";
import { onSelectionChange, selection, selectState } from "./selection.js";
import { addShortcut } from "./shortcuts.js";
import { Viewport } from "./viewport.js";

/** @import { BaseMap } from "./base_map.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Cause } from "./selection.js" */

/** A pointer that moves fewer pixels than this while it is down has clicked, and not dragged. */
const MIN_DRAG_PIXELS = 5;

/** Scrolling by this many pixels doubles or halves the scale. */
const WHEEL_PIXELS_TO_DOUBLE = 250;

/** One event of the wheel counts as at most this many pixels. */
const MAX_WHEEL_PIXELS = 150;

/** Some browsers measure the wheel in lines. */
const WHEEL_PIXELS_PER_LINE = 30;

/** How far Shift and an arrow key pan. */
const PAN_PIXELS = 80;

// An arrow key selects the nearest spot in its direction. A distance to the side counts so many
// times as much as one straight ahead. On a grid, that keeps to the row or column if it can.
const SIDEWAYS_WEIGHT_ON_CHART = 2;
const SIDEWAYS_WEIGHT_ON_GRID = 1e5;

/** @type {Map<string, Point>} */
const ARROW_DIRECTIONS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

/** @param {BaseMap} map */
export function setUpMap(map) {
  const viewport = new Viewport(byIdAs("map", HTMLCanvasElement), map);
  setUpZoomControls(viewport);
  setUpPointers(viewport);
  setUpWheel(viewport);
  setUpArrowKeys(viewport);
  onSelectionChange(() => showSelectionHint(map));
}

/** @param {Viewport} viewport */
function setUpZoomControls(viewport) {
  byId("zoom-in").onclick = () => viewport.zoomIn();
  byId("zoom-out").onclick = () => viewport.zoomOut();
  byId("fit").onclick = () => viewport.fit();
  byId("follow").onclick = () => viewport.toggleFollowing();
  addShortcut(["+", "="], () => viewport.zoomIn());
  addShortcut(["-"], () => viewport.zoomOut());
  addShortcut(["0"], () => viewport.fit());
}

/**
 * Let a pointer hover for a hint, click to select and drag to pan, and let two pinch to zoom.
 * @param {Viewport} viewport
 */
function setUpPointers(viewport) {
  const { canvas, map } = viewport;
  /**
   * Where each pointer that is down was last seen, by its id.
   * @type {Map<number, Point>}
   */
  const pressed = new Map();
  let pixelsDragged = 0;

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, positionOf(event));
    const isPinch = pressed.size > 1;
    pixelsDragged = isPinch ? Infinity : 0; // A pinch never ends in a click.
  };

  canvas.onpointermove = (event) => {
    const from = pressed.get(event.pointerId);
    const to = positionOf(event);
    if (!from) {
      showPointerHint(map, to);
      return;
    }
    pressed.set(event.pointerId, to);
    pixelsDragged += lengthBetween(from, to);
    if (pixelsDragged < MIN_DRAG_PIXELS) return;

    viewport.stopFollowing();
    const otherFinger = [...pressed.values()].find((point) => point !== to);
    if (otherFinger) viewport.zoomAt(otherFinger, pinchFactor({ from, to, otherFinger }));
    else viewport.panBy(from[0] - to[0], from[1] - to[1]);
  };

  canvas.onpointerup = (event) => {
    const wasPressed = pressed.delete(event.pointerId);
    if (!wasPressed || pixelsDragged >= MIN_DRAG_PIXELS) return;
    selectSpot(map.spotAt(positionOf(event)), "choice");
    showPointerHint(map, positionOf(event));
  };

  canvas.onpointercancel = (event) => {
    pressed.delete(event.pointerId);
  };
  canvas.onmouseleave = () => showSelectionHint(map);

  // One finger may scroll the page, as page.css says. Two are always for the map.
  /** @param {TouchEvent} event */
  const keepPinch = (event) => {
    if (event.touches.length > 1) event.preventDefault();
  };
  canvas.addEventListener("touchmove", keepPinch, { passive: false });
}

/**
 * Return by what factor one finger's move has changed the gap between two fingers.
 * @param {{from: Point, to: Point, otherFinger: Point}} pinch
 */
function pinchFactor({ from, to, otherFinger }) {
  // Two fingers on one point count as a pixel apart, so that the factor is finite and not 0.
  const oldGap = lengthBetween(from, otherFinger) || 1;
  const newGap = lengthBetween(to, otherFinger) || 1;
  return newGap / oldGap;
}

/** @param {Viewport} viewport */
function setUpWheel(viewport) {
  viewport.canvas.onwheel = (event) => {
    // Where the page itself scrolls, the wheel is left to that. A touchpad's pinch holds Ctrl.
    const pageScrolls = document.documentElement.scrollHeight > innerHeight;
    if (pageScrolls && !event.ctrlKey) return;
    event.preventDefault();
    const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const pixelsPerUnit = isInPixels ? 1 : WHEEL_PIXELS_PER_LINE;
    const pixels = clamp(event.deltaY * pixelsPerUnit, -MAX_WHEEL_PIXELS, MAX_WHEEL_PIXELS);
    viewport.stopFollowing();
    viewport.zoomAt(positionOf(event), 2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE));
  };
}

/** @param {Viewport} viewport */
function setUpArrowKeys(viewport) {
  viewport.canvas.onkeydown = (event) => {
    const direction = ARROW_DIRECTIONS.get(event.key);
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [right, down] = direction;
    if (event.shiftKey) viewport.panBy(PAN_PIXELS * right, PAN_PIXELS * down);
    else selectSpot(nextSpot(viewport.map, direction), "step");
  };
}

/**
 * Return the nearest spot with a reached state in a direction from the selected one, over any gap.
 * @param {BaseMap} map
 * @param {Point} direction
 */
function nextSpot(map, [right, down]) {
  const [fromX, fromY] = mapPointOf(map, selection.state) ?? [map.camera.x, map.camera.y];
  const sidewaysWeight = map.round ? SIDEWAYS_WEIGHT_ON_CHART : SIDEWAYS_WEIGHT_ON_GRID;
  let bestSpot = NO_SPOT;
  let bestScore = Infinity;
  for (const state of everyState) {
    const spot = spots[state];
    if (spot === NO_SPOT || !isReached(state)) continue;
    const [x, y] = map.pointOf(spot);
    const ahead = (x - fromX) * right + (y - fromY) * down;
    const sideways = Math.abs((x - fromX) * down + (y - fromY) * right);
    const score = ahead + sideways * sidewaysWeight;
    if (ahead > 0 && score < bestScore) {
      bestSpot = spot;
      bestScore = score;
    }
  }
  return bestSpot;
}

/**
 * Select the state on a spot, if one is reached there.
 * @param {number} spot
 * @param {Cause} cause
 */
function selectSpot(spot, cause) {
  const state = stateAt(spot);
  if (state !== undefined) selectState(state, cause);
}

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
function positionOf(event) {
  return [event.offsetX, event.offsetY];
}
