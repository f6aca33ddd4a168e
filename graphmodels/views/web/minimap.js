// A small picture of a whole grid, which shows where the view is. A click on it moves the view.

import { mapPointOf, screenPointOf } from "./base_map.js";
import { colours, WHITE } from "./colours.js";
import { byIdAs } from "./dom.js";
import { mapContents } from "./map_contents.js";
import { SELECTION_PURPLE } from "./markers.js";
import { Pen } from "./pen.js";
import { ourRoute } from "./route.js";
import { selection } from "./selection.js";

/** @import { BaseMap } from "./base_map.js" */
/** @import { Box, Point } from "./geometry.js" */

const MIN_CELLS = 900;
/** It is shown once the grid has this many times the cells that are in view. */
const MIN_ZOOM = 3;

// Sizes in pixels.
const MAX_SIDE = 110;
const MIN_SIDE = 12;
const MARGIN = 8;
/** It keeps so far from the selected state, and if it can, from other markers and the route. */
const CLEARANCE = 30;

const MAX_SHARE_OF_VIEW = 0.25;
/** More starts and goals than this cannot all be kept clear. */
const MAX_MARKERS_AVOIDED = 100;

export class Minimap {
  canvas = byIdAs("minimap", HTMLCanvasElement);

  /** An index into the result of `#corners`. It stays for as long as nothing is under it. */
  #corner = 0;

  /**
   * @param {BaseMap} map
   * @param {HTMLCanvasElement} image The grid, with one pixel for each cell.
   * @param {(mapPoint: Point) => void} goTo
   */
  constructor(map, image, goTo) {
    this.map = map;
    this.image = image;
    this.routeLine = ourRoute.states
      .map((state) => mapPointOf(map, state))
      .filter((point) => point !== undefined);

    /** @param {PointerEvent} event */
    const follow = ({ buttons, offsetX, offsetY }) => {
      const { clientWidth, clientHeight } = this.canvas;
      const col = (offsetX / clientWidth) * image.width;
      const row = (offsetY / clientHeight) * image.height;
      if (buttons) goTo([col, row]);
    };
    this.canvas.onpointerdown = follow;
    this.canvas.onpointermove = follow;
  }

  draw() {
    const { camera } = this.map;
    const { image } = this;
    const colsInView = Math.min(image.width, camera.width / camera.scale);
    const rowsInView = Math.min(image.height, camera.height / camera.scale);
    const cellCount = image.width * image.height;
    const isZoomedIn = colsInView * rowsInView * MIN_ZOOM <= cellCount;

    const longSide = Math.min(MAX_SIDE, Math.min(camera.width, camera.height) * MAX_SHARE_OF_VIEW);
    const scale = longSide / Math.max(image.width, image.height);
    const size = {
      width: Math.max(MIN_SIDE, image.width * scale),
      height: Math.max(MIN_SIDE, image.height * scale),
    };
    const box = isZoomedIn && cellCount >= MIN_CELLS ? this.#freeCorner(size) : undefined;
    this.canvas.hidden = !box;
    if (!box) return;

    Object.assign(this.canvas.style, {
      left: `${box.left}px`,
      top: `${box.top}px`,
      width: `${size.width}px`,
      height: `${size.height}px`,
    });
    this.#paint(size);
  }

  /** @param {{width: number, height: number}} size */
  #paint(size) {
    const { camera } = this.map;
    const { image } = this;
    /** @type {(mapPoint: Point) => Point} */
    const shrunk = ([x, y]) => [(x * size.width) / image.width, (y * size.height) / image.height];

    const pen = new Pen(this.canvas, size);
    pen.context.drawImage(image, 0, 0, size.width, size.height);
    if (this.routeLine.length > 1) {
      pen.lines([this.routeLine.map(shrunk)], { stroke: colours.route, width: 1.5 });
    }
    const [x, y] = shrunk(camera.toMap([0, 0]));
    const [right, bottom] = shrunk(camera.toMap([camera.width, camera.height]));
    const view = { x, y, width: right - x, height: bottom - y };
    pen.rectangle(view, { stroke: WHITE, width: 4 });
    pen.rectangle(view, { stroke: SELECTION_PURPLE, width: 2 });
  }

  /**
   * Return a corner of the view that is clear of the selected state, if there is one.
   * @param {{width: number, height: number}} size
   */
  #freeCorner(size) {
    const { map } = this;
    const { startSpots, goalSpots } = mapContents();
    const selected = [screenPointOf(map, selection.state)].filter((point) => point !== undefined);
    const markers = [...startSpots, ...goalSpots]
      .slice(0, MAX_MARKERS_AVOIDED)
      .map((spot) => map.camera.toScreen(map.pointOf(spot)));

    const route = this.routeLine.map((point) => map.camera.toScreen(point));

    const corners = this.#corners(size);
    const inOrder = [this.#corner, ...corners.keys()];
    for (const avoided of [
      [...selected, ...markers, ...route],
      [...selected, ...markers],
      selected,
    ]) {
      const free = inOrder.find((index) => !avoided.some((point) => isNear(corners[index], point)));
      if (free !== undefined) {
        this.#corner = free;
        return corners[free];
      }
    }
    return undefined;
  }

  /**
   * Return the boxes that it may have, best first. They leave the rulers free.
   * @param {{width: number, height: number}} size
   * @returns {Box[]}
   */
  #corners({ width, height }) {
    const { camera } = this.map;
    const nearSide = camera.margin + MARGIN;
    const lefts = [camera.width - width - MARGIN, nearSide];
    const tops = [nearSide, camera.height - height - MARGIN];
    return tops.flatMap((top) =>
      lefts.map((left) => ({ left, top, right: left + width, bottom: top + height })),
    );
  }
}

/**
 * @param {Box} box
 * @param {Point} point
 */
function isNear({ left, top, right, bottom }, [x, y]) {
  const isBetweenSides = x > left - CLEARANCE && x < right + CLEARANCE;
  return isBetweenSides && y > top - CLEARANCE && y < bottom + CLEARANCE;
}
