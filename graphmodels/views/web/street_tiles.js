// Drawing a view that has too many streets to draw for every frame.
//
// The streets are drawn once onto square tiles, at a scale that is a power of two. A frame then
// only copies the tiles that it shows, shrunk by up to a half.

import { Camera } from "./camera.js";
import { colours } from "./colours.js";
import { intersection } from "./geometry.js";
import { areaInView } from "./link_shapes.js";
import { Pen } from "./pen.js";
import { drawStreets, STREET_WIDTH } from "./street_lines.js";

/** @import { StateBySpot } from "./base_map.js" */
/** @import { LinkShapes } from "./link_shapes.js" */

/** @typedef {{scale: number, row: number, col: number}} TilePlace */

/** In pixels. */
const TILE_SIDE = 256;

/** How many tiles are kept besides those in view. */
const SPARE_TILES = 100;

export class StreetTiles {
  /**
   * The tiles by their places, with the last used last.
   * @type {Map<string, HTMLCanvasElement>}
   */
  #tiles = new Map();

  /**
   * What the tiles' colours and sharpness depend on.
   * @type {unknown[]}
   */
  #drawnFor = [];

  /** @param {LinkShapes} shapes */
  constructor(shapes) {
    this.shapes = shapes;
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   * @param {StateBySpot} shown
   */
  draw(pen, camera, shown) {
    const wanted = [shown, colours.shades, devicePixelRatio];
    if (wanted.some((value, index) => value !== this.#drawnFor[index])) this.#tiles.clear();
    this.#drawnFor = wanted;

    const places = placesInView(camera);
    for (const place of places) {
      const side = TILE_SIDE / place.scale;
      // Edges between two pixels of the device would show as seams.
      const [left, top] = camera.toScreen([place.col * side, place.row * side]).map(toWholePixel);
      const [right, bottom] = camera
        .toScreen([(place.col + 1) * side, (place.row + 1) * side])
        .map(toWholePixel);
      pen.context.drawImage(this.#tileAt(place, shown), left, top, right - left, bottom - top);
    }

    for (const key of this.#tiles.keys()) {
      if (this.#tiles.size <= places.length + SPARE_TILES) break;
      this.#tiles.delete(key);
    }
  }

  /**
   * @param {TilePlace} place
   * @param {StateBySpot} shown
   */
  #tileAt(place, shown) {
    const key = JSON.stringify(place);
    const tile = this.#tiles.get(key) ?? this.#newTile(place, shown);
    this.#tiles.delete(key);
    this.#tiles.set(key, tile);
    return tile;
  }

  /**
   * @param {TilePlace} place
   * @param {StateBySpot} shown
   */
  #newTile({ scale, row, col }, shown) {
    const { shapes } = this;
    const camera = new Camera({ bounds: shapes.bounds, margin: 0, maxFitScale: scale });
    camera.width = TILE_SIDE;
    camera.height = TILE_SIDE;
    camera.scale = scale;
    camera.x = ((col + 0.5) * TILE_SIDE) / scale;
    camera.y = ((row + 0.5) * TILE_SIDE) / scale;

    const tile = document.createElement("canvas");
    const links = shapes.within(areaInView(camera, STREET_WIDTH.max));
    drawStreets(new Pen(tile, camera), links, { shapes, camera, shown });
    return tile;
  }
}

/** @param {Camera} camera */
function placesInView(camera) {
  const scale = 2 ** Math.ceil(Math.log2(camera.scale));
  const side = TILE_SIDE / scale;
  const { left, top, right, bottom } = intersection(areaInView(camera, 0), camera.bounds);
  /** @type {TilePlace[]} */
  const places = [];
  for (let row = Math.floor(top / side); row * side <= bottom; row++) {
    for (let col = Math.floor(left / side); col * side <= right; col++) {
      places.push({ scale, row, col });
    }
  }
  return places;
}

/** @param {number} cssPixels */
function toWholePixel(cssPixels) {
  return Math.round(cssPixels * devicePixelRatio) / devicePixelRatio;
}
