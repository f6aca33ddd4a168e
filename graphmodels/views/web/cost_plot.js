// The plot above the slider: the running cost, a band for each layer, and a dot for each event.

import { byId, byIdAs, fill, svgPath } from "./dom.js";
import { ourRoute } from "./route.js";
import { onSelectionChange, selection, selectStep } from "./selection.js";

// The plot's `viewBox` in page.html has this size.
const WIDTH = 1000;
const HEIGHT = 100;

/** The space below the lowest running cost, and above the highest. */
const PADDING = 4;

const { everyStep, lastStep, milestones, totals } = ourRoute;
const lowestTotal = totals.reduce((lowest, total) => Math.min(lowest, total), 0);
const highestTotal = totals.reduce((highest, total) => Math.max(highest, total), 0);

export function setUpCostPlot() {
  const plot = byIdAs("cost-plot", SVGSVGElement);
  const layerChanges = oneForEachX(milestones.filter((step) => ourRoute.changesLayer(step)));
  const curve = oneForEachX(everyStep).map(pointOf).join("L");
  // A line of no length is drawn as a dot, since page.css gives it round ends.
  const dots = oneForEachX(milestones.filter((step) => ourRoute.hasEvents(step)))
    .map((step) => `M${pointOf(step)}h0`)
    .join("");
  const cursor = svgPath("cursor", "");
  fill(plot, [
    svgPath("band", bands(layerChanges)),
    svgPath("total", `M${curve}`),
    svgPath("rim", dots),
    svgPath("event", dots),
    cursor,
  ]);

  const hasBands = layerChanges.length > 0;
  const title = hasBands ? "running cost, a band for each layer" : "running cost";
  byId("cost-plot-title").textContent = title;

  plot.onclick = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    selectStep(ourRoute, Math.round((lastStep * (event.clientX - left)) / width));
  };
  onSelectionChange(() => cursor.setAttribute("d", `M${xOf(selection.step)} 0V${HEIGHT}`));
}

/**
 * Return the path commands that shade every second stretch between changes of layer.
 * @param {number[]} layerChanges
 */
function bands(layerChanges) {
  let commands = "";
  for (let index = 0; index < layerChanges.length; index += 2) {
    const left = xOf(layerChanges[index]);
    const right = xOf(layerChanges[index + 1] ?? lastStep);
    commands += `M${left} 0V${HEIGHT}H${right}V0z`;
  }
  return commands;
}

/**
 * Keep only the last of the steps that share an x, so that a long route still makes a small plot.
 * @param {number[]} steps
 */
function oneForEachX(steps) {
  const stepAtX = new Map(steps.map((step) => [xOf(step), step]));
  return [...stepAtX.values()];
}

/** @param {number} step */
function xOf(step) {
  return Math.round((WIDTH * step) / (lastStep || 1));
}

/**
 * Return a step's point on the curve, as path commands write it.
 * @param {number} step
 */
function pointOf(step) {
  const share = (totals[step] - lowestTotal) / (highestTotal - lowestTotal || 1);
  const rise = (HEIGHT - 2 * PADDING) * share;
  return `${xOf(step)} ${HEIGHT - PADDING - rise}`;
}
