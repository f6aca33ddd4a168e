// The selected state's neighbours: its moves in, above it, and its moves out, below it.

import { drawArrows, setUpArrows } from "./arrows.js";
import { lookOf } from "./boards.js";
import { button, byId, element, fillKeepingFocus, softText, span } from "./dom.js";
import { differenceLabel, distancePhrase, isReached, label, states } from "./graph.js";
import { SMALL_THUMBNAIL_SIDE, thumbnail } from "./looks.js";
import { movesOf } from "./moves.js";
import { data } from "./payload.js";
import { streetName } from "./roads.js";
import { onSelectionChange, selection, selectState } from "./selection.js";
import { formatNumber, plural, truncate } from "./text.js";

/** @import { Move, Side } from "./moves.js" */

/** So many moves out are listed at first, and so many more each time that the reader asks. */
const MOVES_AT_FIRST = 8;
const MOVES_ON_REQUEST = 100;

const MAX_LABEL_LENGTH = 120;

export function setUpNeighbours() {
  setUpArrows();
  onSelectionChange(() => {
    drawSide("in");
    drawSide("out");
    drawArrows();
  });
}

/**
 * List the moves on one side of the selected state, and say what the list leaves out.
 * @param {Side} side It is also the id of the list.
 * @param {number} [requested] How many moves to list, if the reader has asked for more.
 */
function drawSide(side, requested) {
  const { state } = selection;
  const moves = movesOf(state, side);
  // A reachable state's moves from unreachable ones explain nothing, so they are hidden at first.
  // They come last in the list.
  const useful = moves.filter((move) => isReached(move.neighbour) || !isReached(state));
  // The moves out and the refused ones answer "why not?", so few moves in stand above them.
  const onRoutes = useful.filter((move) => move.kind === "route" || move.isTheirs);
  const atFirst = side === "in" ? Math.max(1, onRoutes.length) : MOVES_AT_FIRST;
  const limit = requested ?? Math.min(atFirst, useful.length);
  const items = moves.slice(0, limit).map(moveItem);

  if (moves.length > limit) {
    const source = limit >= useful.length ? ", from unreachable states" : "";
    const text = `${moves.length - limit} more${source}…`;
    const moreButton = button({ class: "more" }, () => showMore(side, limit), text);
    items.push(element("li", {}, moreButton));
  }
  const notes = notesOnMissingMoves(state, side);
  if (moves.length === 0 && notes.length === 0) notes.push(`no moves ${side}`);
  if (moves.length > 0 && side === "out" && data.isPartial) {
    notes.push("a partial graph cannot tell what other moves lose");
  }
  for (const note of notes) items.push(element("li", {}, softText(note)));
  fillKeepingFocus(byId(side), items);
}

/**
 * List more moves, and give the focus to the first new one.
 * @param {Side} side
 * @param {number} listed How many are listed so far.
 */
function showMore(side, listed) {
  drawSide(side, listed + MOVES_ON_REQUEST);
  byId(side).children[listed].querySelector("button")?.focus();
  drawArrows();
}

/**
 * Say which moves the page does not hold, because the graph is cut or partial.
 * @param {number} state
 * @param {Side} side
 */
function notesOnMissingMoves(state, side) {
  const notes = [];
  const cutCounts = side === "in" ? states.cutIn : states.cutOut;
  const cutAway = cutCounts?.[state] ?? 0;
  if (cutAway > 0) notes.push(`the cut lacks ${plural(cutAway, "move")} ${side}`);
  if (side === "in" && data.isPartial) notes.push("unexpanded states may add moves in");
  if (side === "out" && states.unexpanded[state]) notes.push("its moves were never asked for");
  return notes;
}

/**
 * Make the button that describes a move and the neighbour at its other end, and selects that.
 * @param {Move} move
 */
function moveItem({ neighbour, name, link, cost, kind, standing, isTheirs }) {
  const street = streetName(link);
  const title = truncate(street ? `${name} along ${street}` : name, MAX_LABEL_LENGTH);
  const costText = `cost ${formatNumber(cost)}`;
  const standings = [isTheirs && "their move", standing].filter(Boolean);
  const destination = `${label(neighbour)}; ${distancePhrase(neighbour)}`;
  const description = `${[title, costText, ...standings].join(", ")}: ${destination}`;

  const picture = thumbnail(neighbour, {
    maxSide: SMALL_THUMBNAIL_SIDE,
    comparedWith: lookOf(selection.state),
  });
  const difference = truncate(differenceLabel(neighbour, selection.state), MAX_LABEL_LENGTH);
  const tags = span(
    isTheirs && element("span", { class: "tag theirs" }, "their move"),
    " ",
    standing && element("span", { class: `standing ${kind}` }, standing),
  );
  const node = button(
    { class: "node", title: destination, "aria-label": description },
    () => selectState(neighbour),
    element("span", { class: "line" }, span(element("b", {}, title), `, ${costText}`), tags),
    element(
      "span",
      { class: "line" },
      picture ?? element("span", { class: "label" }, difference),
      softText(distancePhrase(neighbour)),
    ),
  );
  return element("li", { "data-kind": kind }, node);
}
