// Deciding where the camera goes, and when the map is drawn again.
//
// The camera moves when the reader asks, when the canvas changes size, and when the selected state
// would be out of view.

import { mapPointOf, screenPointOf } from "./base_map.js";
import { byId } from "./dom.js";
import { boundingBox, intersection } from "./geometry.js";
import { layers } from "./graph.js";
import { drawLegend } from "./legend.js";
import { drawMap } from "./map.js";
import { Minimap } from "./minimap.js";
import { data } from "./payload.js";
import { onSelectionChange, selection } from "./selection.js";

/** @import { BaseMap } from "./base_map.js" */
/** @import { Point } from "./geometry.js" */

/** How much one press of a button or a key zooms. */
const ZOOM_STEP = 1.6;

/** A map is too small to read if its readable scale is over this many times its opening scale. */
const UNREADABLE_RATIO = 3;

// The space that Fit leaves round a cut or a partial graph, in units of the map.
const CUT_PADDING_ON_GRID = 2.5;
const CUT_PADDING_ON_CHART = 0.4;

export class Viewport {
  /** Whether the view stays close to the selected state. */
  #following = false;

  /** Whether the view is as Fit left it. If so, it is fitted again when its size changes. */
  #fitted = true;

  /** Whether the browser has laid out the canvas yet. Before that, the camera has no real size. */
  #hasSize = false;

  /** Whether the last frame had labels of distances, which the legend explains. */
  #showedDistances = false;

  #frameRequest = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {BaseMap} map
   */
  constructor(canvas, map) {
    this.canvas = canvas;
    this.map = map;
    this.camera = map.camera;
    this.areaToFit = areaToFit(map);
    this.minimap = map.overview && new Minimap(map, map.overview, (point) => this.#goTo(point));

    new ResizeObserver(() => this.#resize()).observe(canvas);
    onSelectionChange((changes) => {
      if (this.#hasSize && "state" in changes) this.#keepSelectionInView();
      this.#refresh();
    });
  }

  fit() {
    this.camera.fit(this.areaToFit);
    this.#fitted = true;
    this.#following = false;
    this.#refresh();
  }

  zoomIn() {
    this.#zoomAtSelection(ZOOM_STEP);
  }

  zoomOut() {
    this.#zoomAtSelection(1 / ZOOM_STEP);
  }

  /**
   * @param {Point} screenPoint
   * @param {number} factor
   */
  zoomAt(screenPoint, factor) {
    this.camera.zoomAt(screenPoint, factor);
    this.#fitted = false;
    this.#refresh();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  panBy(right, down) {
    this.camera.panBy(right, down);
    this.#fitted = false;
    this.#refresh();
  }

  toggleFollowing() {
    this.#following = !this.#following;
    this.#keepSelectionInView();
    this.#refresh();
  }

  /** Stop following the selected state. The Follow button shows this after the next move. */
  stopFollowing() {
    this.#following = false;
  }

  /**
   * Zoom at the selected state if it is in view, and else at the middle of the view.
   * @param {number} factor
   */
  #zoomAtSelection(factor) {
    const { camera } = this;
    const point = screenPointOf(this.map, selection.state);
    if (point && camera.isInView(point)) this.zoomAt(point, factor);
    else this.zoomAt([camera.width / 2, camera.height / 2], factor);
    if (factor < 1 && camera.scale < this.map.readableScale) this.stopFollowing();
    this.#refresh();
  }

  /** @param {Point} mapPoint */
  #goTo(mapPoint) {
    this.camera.centreOn(mapPoint);
    this.#fitted = false;
    this.#following = false;
    this.#refresh();
  }

  /** Centre on the selected state: always when following it, and else if it has left the view. */
  #keepSelectionInView() {
    const { camera } = this;
    const point = mapPointOf(this.map, selection.state);
    if (!point) return;
    if (this.#following) camera.scale = Math.max(camera.scale, this.map.readableScale);
    const isInsideMargins = camera.isInView(camera.toScreen(point), -camera.margin);
    if (this.#following || !isInsideMargins) {
      camera.centreOn(point);
      this.#fitted = false;
    }
  }

  #resize() {
    const { camera } = this;
    camera.width = this.canvas.clientWidth;
    camera.height = this.canvas.clientHeight;
    if (this.#fitted) camera.fit(this.areaToFit);
    if (!this.#hasSize) {
      // A map that is too small to read opens whole, and zooms in once a state is selected.
      this.#following = camera.scale < this.map.readableScale / UNREADABLE_RATIO;
      this.#hasSize = true;
      // A page that opens at a fault of their route, or at a link's state, opens close to it.
      const opensAtChosenState = Boolean(data.theirs?.fault) || selection.state !== data.focus;
      if (opensAtChosenState) this.#keepSelectionInView();
    }
    this.#draw(); // Draw at once, or the browser would show a stretched frame.
    this.#refresh();
  }

  /** Update the Follow button, and have the map drawn once before the next frame. */
  #refresh() {
    byId("follow").ariaPressed = String(this.#following);
    cancelAnimationFrame(this.#frameRequest);
    this.#frameRequest = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    drawMap(this.canvas, this.map);
    const showsDistances = this.map.showsDistances?.() ?? false;
    if (showsDistances !== this.#showedDistances) drawLegend();
    this.#showedDistances = showsDistances;
    this.minimap?.draw();
    this.canvas.classList.toggle("zoomed", !this.camera.showsWholeMap());
  }
}

/**
 * Return the area that Fit shows: the whole map, or the area that a cut or a partial graph covers.
 * @param {BaseMap} map
 */
function areaToFit(map) {
  const { bounds } = map.camera;
  if (!data.isCut && !data.isPartial) return bounds;
  const points = layers
    .flat()
    .map((state) => mapPointOf(map, state))
    .filter((point) => point !== undefined);
  if (points.length === 0) return bounds;
  const padding = map.round ? CUT_PADDING_ON_CHART : CUT_PADDING_ON_GRID;
  return intersection(boundingBox(points, padding), bounds);
}
