// The controls that move along the route: the buttons, the slider, Play and their keys.

import { setUpCostPlot } from "./cost_plot.js";
import { byId, byIdAs } from "./dom.js";
import { layerLabel } from "./graph.js";
import { data } from "./payload.js";
import {
  changesLayer,
  eventsAt,
  hasRoute,
  lastStep,
  milestones,
  moveInto,
  route,
} from "./route.js";
import { isOnRoute, onSelectionChange, selection, selectStep, stepBy } from "./selection.js";
import { addShortcut } from "./shortcuts.js";
import { formatNumber } from "./text.js";

// Play goes faster on a long route. On a very long one it also skips steps, so that no route takes
// much over a minute.
const MAX_STEPS_PLAYED_SLOWLY = 60;
const SLOW_TICK_MS = 400;
const FAST_TICK_MS = 100;
const MAX_TICKS = 600;

const slider = byIdAs("step", HTMLInputElement);

/**
 * It is undefined unless the route is being played.
 * @type {number | undefined}
 */
let playTimer;

export function setUpTimeline() {
  addShortcut(["ArrowLeft", ","], () => stepBy(-1));
  addShortcut(["ArrowRight", "."], () => stepBy(1));
  addShortcut(["["], selectPreviousMilestone);
  addShortcut(["]"], selectNextMilestone);
  if (!hasRoute) {
    byId("timeline").hidden = true;
    return;
  }

  setUpCostPlot();
  slider.max = String(lastStep);
  slider.oninput = () => selectStep(Number(slider.value));
  byId("back").onclick = () => stepBy(-1);
  byId("next").onclick = () => stepBy(1);
  byId("play").onclick = togglePlaying;
  onSelectionChange(() => {
    if (!isOnRoute()) pause();
    updateControls();
  });
}

function selectPreviousMilestone() {
  selectStep(milestones.findLast((step) => step < selection.step) ?? 0);
}

function selectNextMilestone() {
  selectStep(milestones.find((step) => step > selection.step) ?? lastStep);
}

function updateControls() {
  const description = describeSelectedStep();
  slider.value = String(selection.step);
  slider.ariaValueText = description;
  byId("step-text").textContent = description;
  byId("timeline").classList.toggle("off-route", !isOnRoute());
  byId("back").ariaDisabled = String(isOnRoute() && selection.step === 0);
  byId("next").ariaDisabled = String(isOnRoute() && selection.step === lastStep);
}

/** Return a line such as "Step 3 of 4: right, cost 1 · total 3 of 4 · wall broken". */
function describeSelectedStep() {
  if (!isOnRoute()) return "The selected state is off the route.";
  const { step } = selection;
  const { costs, totals } = data.route;
  let move = moveInto(step);
  if (step > 0) move += `, cost ${formatNumber(costs[step - 1])}`;
  const phrases = [
    `Step ${step} of ${lastStep}: ${move}`,
    `total ${formatNumber(totals[step])} of ${formatNumber(totals[lastStep])}`,
    ...eventsAt(step),
  ];
  if (changesLayer(step)) phrases.push(`now ${layerLabel(route[step])}`);
  return phrases.join(" · ");
}

function togglePlaying() {
  if (playTimer === undefined) play();
  else pause();
}

/** Play the route from the selected step, or from its start if the last step is selected. */
function play() {
  if (selection.step === lastStep) selectStep(0);
  const stepsPerTick = Math.ceil(lastStep / MAX_TICKS);
  const tickMs = lastStep > MAX_STEPS_PLAYED_SLOWLY ? FAST_TICK_MS : SLOW_TICK_MS;
  playTimer = setInterval(() => {
    if (selection.step < lastStep) stepBy(stepsPerTick);
    else pause();
  }, tickMs);
  byId("play").textContent = "Pause";
}

function pause() {
  clearInterval(playTimer);
  playTimer = undefined;
  byId("play").textContent = "Play";
}
