// What lies on top of the base map for the current selection: lines, events and crosses.
//
// The map draws exactly this, and the legend lists exactly this. Points are the map's own.

import { isReached, linkBetween, NO_SPOT, spots } from "./graph.js";
import { data } from "./payload.js";
import { closedSpotsOf } from "./refusals.js";
import { courseOf, linkJoining } from "./roads.js";
import { ourRoute, theirRoute } from "./route.js";
import { isInShownLayer, isOnRoute, selection } from "./selection.js";
import { selectedWay, wayOnFrom, wayTo } from "./ways.js";

/** @import { BaseMap } from "./base_map.js" */
/** @import { Point } from "./geometry.js" */
/** @import { LineKind } from "./markers.js" */
/** @import { Mark } from "./payload.js" */

/**
 * @typedef {object} Overlay
 * @property {Map<LineKind, Point[][]>} lines It has only the kinds that occur.
 * @property {(Mark & {happened: boolean})[]} events Those of the selected state's own way.
 * @property {Point[][]} closed The line to each spot that the selected state may not move to.
 * @property {number} fault The spot at which their route goes wrong, or NO_SPOT.
 */

/** @type {{key: string, overlay: Overlay} | undefined} */
let cache;

/**
 * @param {BaseMap} map
 * @returns {Overlay}
 */
export function overlayOf(map) {
  const key = JSON.stringify(selection);
  if (cache?.key !== key) {
    const overlay = {
      lines: linesOn(map),
      events: data.grid ? eventsOfWay() : [],
      closed: closedLines(map),
      fault: faultySpot(),
    };
    cache = { key, overlay };
  }
  return cache.overlay;
}

/** @param {BaseMap} map */
function linesOn(map) {
  const lines = new LineCollector(map);
  lines.addPath(ourRoute.states, kindOfRouteStep, (step) => ourRoute.linkInto(step));
  if (theirRoute && data.theirs) {
    const route = theirRoute;
    lines.addPath(
      route.states,
      () => "theirs",
      (step) => route.linkInto(step),
    );
    const lastLegal = route.states.slice(-1).map((state) => spots[state]);
    lines.addSpots([...lastLegal, ...data.theirs.unfollowed], "illegal");
  }

  const { state } = selection;
  if (!isOnRoute() && isReached(state)) {
    // A state of their route is there by that route, which is drawn already.
    if (!theirRoute?.includes(state)) lines.addWay(wayTo(state), "wayTo");
    lines.addWay(wayOnFrom(state), "wayOn");
  }
  return lines.byKind;
}

/**
 * @param {number} step
 * @returns {LineKind}
 */
function kindOfRouteStep(step) {
  if (!isInShownLayer(ourRoute.states[step])) return "elsewhere";
  if (isOnRoute() && step <= selection.step) return "done";
  return "ahead";
}

/** Collects moves as lines. Moves of one kind in a row are joined into one line. */
class LineCollector {
  /** @type {Map<LineKind, Point[][]>} */
  byKind = new Map();

  /** @type {{kind: LineKind, spot: number, line: Point[]} | undefined} */
  #open;

  /** @param {BaseMap} map */
  constructor(map) {
    this.map = map;
  }

  /**
   * @param {number[]} path The states.
   * @param {(step: number) => LineKind} kindInto
   * @param {(step: number) => number} linkInto
   */
  addPath(path, kindInto, linkInto) {
    for (let step = 1; step < path.length; step++) {
      const ends = { from: spots[path[step - 1]], to: spots[path[step]] };
      this.#addMove(ends, linkInto(step), kindInto(step));
    }
  }

  /**
   * @param {number[]} path The states.
   * @param {LineKind} kind
   */
  addWay(path, kind) {
    this.addPath(
      path,
      () => kind,
      (step) => linkBetween(path[step - 1], path[step]),
    );
  }

  /**
   * @param {number[]} path The spots.
   * @param {LineKind} kind
   */
  addSpots(path, kind) {
    for (let step = 1; step < path.length; step++) {
      const ends = { from: path[step - 1], to: path[step] };
      this.#addMove(ends, linkJoining(ends.from, ends.to), kind);
    }
  }

  /**
   * @param {{from: number, to: number}} ends
   * @param {number} link
   * @param {LineKind} kind
   */
  #addMove({ from, to }, link, kind) {
    if (from === NO_SPOT || to === NO_SPOT) return;
    const staysOnSpot = from === to && !courseOf(link, from);
    if (staysOnSpot) return;
    const [first, ...others] = lineBetween(this.map, { from, to }, link);
    if (this.#open?.kind !== kind || this.#open.spot !== from) {
      this.#open = { kind, spot: from, line: [first] };
      if (!this.byKind.has(kind)) this.byKind.set(kind, []);
      this.byKind.get(kind)?.push(this.#open.line);
    }
    this.#open.line.push(...others);
    this.#open.spot = to;
  }
}

/**
 * @param {BaseMap} map
 * @param {{from: number, to: number}} ends
 * @param {number} link
 */
function lineBetween(map, { from, to }, link) {
  return courseOf(link, from) ?? [map.pointOf(from), map.pointOf(to)];
}

function eventsOfWay() {
  const { step, marks = [] } = selectedWay();
  // An event with no step has no place in time, so it is never shown as still to come.
  return marks.map((mark) => ({ ...mark, happened: mark.step === null || mark.step <= step }));
}

/** @param {BaseMap} map */
function closedLines(map) {
  const from = spots[selection.state];
  if (from === NO_SPOT) return [];
  return closedSpotsOf(selection.state).map((to) =>
    lineBetween(map, { from, to }, linkJoining(from, to)),
  );
}

function faultySpot() {
  const { theirs } = data;
  if (!theirs || theirs.isRight) return NO_SPOT;
  // A route that begins at no start has no state to blame, but it has a first spot.
  if (!theirs.fault) return theirs.unfollowed[0] ?? NO_SPOT;
  const { spot, state } = theirs.fault;
  return spot === NO_SPOT ? spots[state] : spot;
}
