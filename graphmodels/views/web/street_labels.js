// Writing the names of streets along them. Pictures follow like rules: see map_labels.py.

import { colours } from "./colours.js";
import { lengthBetween } from "./geometry.js";
import { textWidth } from "./label_writer.js";
import { data } from "./payload.js";
import { angleBetween, pointBetween, Polyline, stepFrom } from "./polyline.js";
import { streetName } from "./roads.js";
import { truncate } from "./text.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./geometry.js" */
/** @import { LabelWriter } from "./label_writer.js" */
/** @import { LinkShapes } from "./link_shapes.js" */
/** @import { Stretch } from "./roads.js" */

/** @typedef {{text: string, line: Polyline, isOnRoute: boolean}} NamedLine */

const FONT_SIZE = 11;
const MAX_NAME_LENGTH = 32;

/** A name needs a piece of street whose ends are at least this share of its length apart. */
const MIN_STRAIGHTNESS = 0.97;

/** A name may be longer than its street, if the street has at least this share of its length. */
const MIN_SUPPORT = 0.75;
const MIN_SUPPORT_ON_ROUTE = 0.4;

/** The most pixels between the middle of that piece and that of a straight line along it. */
const MAX_BOW = 5;

// In pixels.
const BETWEEN_TRIES = 20;
const BETWEEN_REPEATS = 380;
const BESIDE_ROUTE = 14;

/** A name is tried at most so many pixels from the middle of its street, however long that is. */
const MAX_OFFSET = 200_000;

/** The view has at most one name for so many square pixels, so that the streets still show. */
const AREA_PER_NAME = 9000;

export class StreetLabels {
  /**
   * The stretches that have been in view, by their indices.
   * @type {Map<number, NamedLine>}
   */
  #namedLines = new Map();

  /**
   * @param {Stretch[]} stretches
   * @param {LinkShapes} shapes
   * @param {Camera} camera
   */
  constructor(stretches, shapes, camera) {
    this.stretches = stretches;
    this.shapes = shapes;
    this.camera = camera;
    this.streetsOfRoute = new Set(data.route.links?.map(streetName));
    /** For each link, the index of its stretch, or -1 if it has no name. */
    this.stretchOf = new Int32Array(shapes.chart.links.length).fill(-1);
    for (const [index, [, links]] of stretches.entries()) {
      for (const link of links) this.stretchOf[link] = index;
    }
  }

  /**
   * Name the streets of some links: those of the route first, and then the longest.
   * @param {LabelWriter} labels
   * @param {number[]} links
   */
  write(labels, links) {
    const indices = new Set(links.map((link) => this.stretchOf[link]));
    indices.delete(-1);
    const namedLines = [...indices].map((index) => this.#namedLine(index));
    namedLines.sort(
      (one, other) =>
        Number(other.isOnRoute) - Number(one.isOnRoute) || other.line.length - one.line.length,
    );

    const mostNames = (this.camera.width * this.camera.height) / AREA_PER_NAME;
    /** @type {{text: string, centre: Point}[]} */
    const written = [];
    for (const namedLine of namedLines) {
      const { text, isOnRoute } = namedLine;
      const fill = isOnRoute ? colours.ink : colours.soft;
      const style = { size: FONT_SIZE, fill, bold: isOnRoute };
      for (const { centre, angle } of this.#candidates(namedLine)) {
        const isRepeat = written.some(
          (other) => other.text === text && lengthBetween(other.centre, centre) < BETWEEN_REPEATS,
        );
        if (isRepeat || !labels.write(text, centre, { ...style, angle })) continue;
        written.push({ text, centre });
        if (written.length >= mostNames) return;
      }
    }
  }

  /** @param {number} index */
  #namedLine(index) {
    const known = this.#namedLines.get(index);
    if (known) return known;

    const [start, links] = this.stretches[index];
    const points = [];
    let spot = start;
    for (const link of links) {
      for (const point of this.shapes.pointsOf(link, spot)) points.push(point);
      spot = this.shapes.otherEnd(link, spot);
    }
    const name = streetName(links[0]);
    const namedLine = {
      text: truncate(name, MAX_NAME_LENGTH),
      line: new Polyline(points),
      isOnRoute: this.streetsOfRoute.has(name),
    };
    this.#namedLines.set(index, namedLine);
    return namedLine;
  }

  /**
   * Yield the places in view where a street is straight enough for its name.
   * They are counted from its middle, so that a name stays where it is while the reader pans.
   * @param {NamedLine} namedLine
   */
  *#candidates({ text, line, isOnRoute }) {
    const { camera } = this;
    const width = textWidth(text, FONT_SIZE);
    const length = line.length * camera.scale;
    if (length < width * (isOnRoute ? MIN_SUPPORT_ON_ROUTE : MIN_SUPPORT)) return;

    /** @param {number} pixels */
    const pointAt = (pixels) => camera.toScreen(line.pointAt(pixels / camera.scale));
    const span = Math.min(width, length);
    const sides = isOnRoute ? [0, -BESIDE_ROUTE, BESIDE_ROUTE] : [0];
    for (const offset of offsetsUpTo((length - span) / 2)) {
      const middle = length / 2 + offset;
      const first = pointAt(middle - span / 2);
      const last = pointAt(middle + span / 2);
      const isInView = camera.isInView(first, -FONT_SIZE) && camera.isInView(last, -FONT_SIZE);
      if (!isInView) continue;
      const centre = pointAt(middle);
      const isWinding = lengthBetween(first, last) < MIN_STRAIGHTNESS * span;
      const isBowed = lengthBetween(centre, pointBetween(first, last, 0.5)) > MAX_BOW;
      if (isWinding || isBowed) continue;
      // Text is never upside down.
      const angle = first[0] <= last[0] ? angleBetween(first, last) : angleBetween(last, first);
      for (const side of sides) {
        yield { centre: stepFrom(centre, angle + Math.PI / 2, side), angle };
      }
    }
  }
}

/**
 * Yield 0, and then ever larger steps to either side of it.
 * @param {number} limit
 */
function* offsetsUpTo(limit) {
  yield 0;
  for (let offset = BETWEEN_TRIES; offset <= Math.min(limit, MAX_OFFSET); offset += BETWEEN_TRIES) {
    yield offset;
    yield -offset;
  }
}
