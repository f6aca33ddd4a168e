// The controls that move along the route: the buttons, the slider, Play and their keys.

import { setUpCostPlot } from "./cost_plot.js";
import { byId, byIdAs } from "./dom.js";
import { layerLabel } from "./graph.js";
import { ourRoute } from "./route.js";
import {
  isOnRoute,
  onSelectionChange,
  routeInUse,
  selection,
  selectStep,
  stepBy,
  stepOn,
} from "./selection.js";
import { addShortcut } from "./shortcuts.js";
import { formatNumber } from "./text.js";

// Play goes faster on a long route. On a very long one it also skips steps, so that no route takes
// much over a minute.
const MAX_STEPS_PLAYED_SLOWLY = 60;
const SLOW_TICK_MS = 400;
const FAST_TICK_MS = 100;
const MAX_TICKS = 600;

const { lastStep, milestones } = ourRoute;
const slider = byIdAs("step", HTMLInputElement);

/**
 * It is undefined unless the route is being played.
 * @type {number | undefined}
 */
let playTimer;

export function setUpTimeline() {
  addShortcut(["ArrowLeft", ","], () => stepBy(routeInUse(), -1));
  addShortcut(["ArrowRight", "."], () => stepBy(routeInUse(), 1));
  addShortcut(["["], selectPreviousMilestone);
  addShortcut(["]"], selectNextMilestone);
  if (!ourRoute.exists) {
    byId("timeline").hidden = true;
    return;
  }

  setUpCostPlot();
  slider.max = String(lastStep);
  slider.oninput = () => selectStep(ourRoute, Number(slider.value), "step");
  byId("back").onclick = () => stepBy(routeInUse(), -1);
  byId("next").onclick = () => stepBy(routeInUse(), 1);
  byId("play").onclick = togglePlaying;
  // Each step draws the lists anew. A button that goes between the press and the release of a
  // pointer is never clicked, so Play stops at the press.
  addEventListener("pointerdown", ({ target }) => {
    if (target !== byId("play")) pause();
  });
  onSelectionChange((changes, cause) => {
    if ("state" in changes && cause !== "step") pause();
    updateControls();
  });
}

function selectPreviousMilestone() {
  selectStep(ourRoute, milestones.findLast((step) => step < selection.step) ?? 0, "step");
}

function selectNextMilestone() {
  selectStep(ourRoute, milestones.find((step) => step > selection.step) ?? lastStep, "step");
}

function updateControls() {
  const description = describeSelectedStep();
  slider.value = String(selection.step);
  slider.ariaValueText = description;
  byId("step-text").textContent = description;
  byId("timeline").classList.toggle("off-route", !isOnRoute());
  const route = routeInUse();
  const isOnIt = route.includes(selection.state);
  byId("back").ariaDisabled = String(isOnIt && stepOn(route) === 0);
  byId("next").ariaDisabled = String(isOnIt && stepOn(route) === route.lastStep);
}

/** Return a line such as "Step 3 of 4: right, cost 1 · total 3 of 4 · wall broken". */
function describeSelectedStep() {
  const route = routeInUse();
  if (!route.includes(selection.state)) return "The selected state is off the route.";
  const step = stepOn(route);
  const title = route === ourRoute ? "Step" : "Their step";
  const total = formatNumber(route.totals[step]);
  let move = route.moveInto(step);
  if (route.streetInto(step)) move += ` along ${route.streetInto(step)}`;
  if (step > 0) move += `, cost ${formatNumber(route.costInto(step))}`;
  const phrases = [
    `${title} ${route.numberOf(step)} of ${route.numberOf(route.lastStep)}: ${move}`,
    `total ${total} of ${formatNumber(route.totals[route.lastStep])}`,
    ...route.eventsAt(step),
  ];
  if (route.changesLayer(step)) phrases.push(`now ${layerLabel(selection.state)}`);
  return phrases.join(" · ");
}

function togglePlaying() {
  if (playTimer === undefined) play();
  else pause();
}

/** Play the route from the selected step, or from its start if the last step is selected. */
function play() {
  if (selection.step === lastStep) selectStep(ourRoute, 0, "step");
  const stepsPerTick = Math.ceil(lastStep / MAX_TICKS);
  const tickMs = lastStep > MAX_STEPS_PLAYED_SLOWLY ? FAST_TICK_MS : SLOW_TICK_MS;
  playTimer = setInterval(() => {
    if (selection.step < lastStep) stepBy(ourRoute, stepsPerTick);
    else pause();
  }, tickMs);
  byId("play").textContent = "Pause";
}

function pause() {
  clearInterval(playTimer);
  playTimer = undefined;
  byId("play").textContent = "Play";
}
