// The route as a timeline: the running cost, each change of layer, and each event.

const { totals } = data.route;
const moveInto = (step) => (step ? data.moves[data.route.moves[step - 1]] : "start");
const eventsAt = (step) =>
  (marksAt.get(step) ?? []).map(({ text, symbol }) =>
    text.includes(symbol) || symbol === "X" ? text : `${text}: ${symbol}`,
  );

function drawProfile() {
  const x = (step) => Math.round((1000 * step) / (lastStep || 1));
  const at = (step) => `${x(step)} ${96 - (92 * totals[step]) / (totals[lastStep] || 1)}`;
  const thinned = (steps) => [...new Map(steps.map((step) => [x(step), step])).values()];
  const changes = thinned(milestones.filter(changesLayer));
  const bands = changes.map((step, i) =>
    i % 2 ? "" : `M${x(step)} 0V100H${x(changes[i + 1] ?? lastStep)}V0z`,
  );
  const events = thinned(milestones.filter((step) => marksAt.has(step)))
    .map((step) => `M${at(step)}h0`)
    .join("");
  fill(byId("profile"), [
    svgPath("band", bands.join("")),
    svgPath(
      "total",
      `M${thinned([...route.keys()])
        .map(at)
        .join("L")}`,
    ),
    svgPath("rim", events),
    svgPath("event", events),
    svgPath("cursor", ""),
  ]);
  byId("profile-name").textContent =
    `running cost${changes.length ? ", a band for each layer" : ""}`;
  byId("profile").onclick = ({ clientX }) => {
    const { left, width } = byId("profile").getBoundingClientRect();
    goTo(Math.round((lastStep * (clientX - left)) / width));
  };
  watchers.push(() => byId("profile").lastChild.setAttribute("d", `M${x(chosen.step)} 0V100`));
}

/** All steps of a short route. Of a long one: its ends, and the steps and milestones nearby. */
function listedSteps() {
  if (route.length <= 100) return [...route.keys()];
  const next = milestones.findIndex((step) => step >= chosen.step);
  const near = Array.from({ length: 17 }, (_, i) => clamp(chosen.step + i - 8, 0, lastStep));
  const steps = [0, lastStep, ...near, ...milestones.slice(Math.max(0, next - 30), next + 30)];
  return [...new Set(steps)].sort((a, b) => a - b);
}

function stepRow(step) {
  const state = route[step];
  const arrival =
    data.chart && spots[state] >= 0 && (!step || spots[state] !== spots[route[step - 1]]);
  const notes = [
    ...eventsAt(step).map((text) => element("span", { class: "tag event" }, text)),
    (changesLayer(step) || (!step && isLayered)) &&
      element("span", { class: "tag" }, layerLabel(state)),
    step === lastStep && element("span", { class: "tag" }, "goal"),
  ];
  const attributes = {
    class: states.outside[state] ? "row outside" : "row",
    "aria-current": state === chosen.state,
    tabindex: step === chosen.step ? 0 : -1,
    onclick: () => goTo(step),
  };
  return element(
    "button",
    attributes,
    element("span", {}, String(step)),
    element(
      "span",
      {},
      moveInto(step),
      arrival && soft(` ${step ? "→" : "at"} ${clipped(ground.placeName(spots[state]), 60)}`),
    ),
    element("span", {}, number(totals[step])),
    element("span", { class: "notes" }, notes),
  );
}

const plainRow = (tag, attributes, ...texts) =>
  element(
    tag,
    attributes,
    texts.map((text) => element("span", {}, text)),
  );

function drawSteps() {
  const rows = listedSteps().flatMap((step, i, steps) => {
    const skipped = step - (steps[i - 1] ?? -1) - 1;
    const jump = {
      class: "row soft",
      tabindex: -1,
      onclick: () => goTo(step - Math.ceil(skipped / 2)),
    };
    return skipped
      ? [plainRow("button", jump, "⋮", plural(skipped, "step")), stepRow(step)]
      : [stepRow(step)];
  });
  const heading = plainRow("div", { class: "row heading" }, "step", "move", "cost so far");
  const list = byId("steps");
  refill(
    list,
    [heading, ...rows].map((row) => element("li", {}, row)),
  );
  const current = list.querySelector("[aria-current=true]");
  const top = current ? current.offsetTop - list.scrollTop : 0;
  if (current && (top < 20 || top > list.clientHeight - 60))
    list.scrollTop += top - list.clientHeight / 2;
}

function stepText() {
  const { step } = chosen;
  if (!isOnRoute()) return "The selected state is off the route.";
  const move = step ? `${moveInto(step)}, cost ${number(data.route.costs[step - 1])}` : "start";
  const notes = [
    ...eventsAt(step),
    ...(changesLayer(step) ? [`now ${layerLabel(route[step])}`] : []),
  ];
  const sofar = `total ${number(totals[step])} of ${number(totals[lastStep])}`;
  return [`Step ${step} of ${lastStep}: ${move}`, sofar, ...notes].join(" · ");
}

let player;
function play(playing) {
  clearInterval(player);
  const stride = Math.ceil(lastStep / 600); // no route takes much over a minute
  if (playing && chosen.step === lastStep) goTo(0);
  player =
    playing &&
    setInterval(
      () => (chosen.step < lastStep ? stepBy(stride) : play(false)),
      lastStep > 60 ? 100 : 400,
    );
  byId("play").textContent = playing ? "Pause" : "Play";
}

/** With no route, the states that tell most about why. */
function drawDeadEnd() {
  const reached = everyState.filter((state) => distance(state) < Infinity);
  const farthest = reached.reduce((far, state) => (isNearer(far, state) ? state : far), reached[0]);
  const some = (flag) =>
    placesOf(states[flag], 1)
      .slice(0, 8)
      .map((state) => [flag, state]);
  const sights = [
    ...some("start"),
    ...(reached.length ? [["farthest reached", farthest]] : []),
    ...some("goal"),
  ];
  const rows = sights.map(([role, state]) => {
    const attributes = {
      class: "row sight",
      "aria-current": state === chosen.state,
      onclick: () => select(state),
    };
    const notes = element("span", { class: "notes soft" }, clipped(label(state), 200));
    return element(
      "li",
      {},
      element(
        "button",
        attributes,
        soft(""),
        element("span", {}, role),
        distanceText(state),
        notes,
      ),
    );
  });
  refill(byId("steps"), rows);
}

function startTimeline() {
  if (!route.length) {
    byId("transport").hidden = true;
    byId("route-title").textContent = "No route";
    return watchers.push(drawDeadEnd);
  }
  drawProfile();
  const slider = Object.assign(byId("step"), {
    max: lastStep,
    oninput: () => goTo(Number(slider.value)),
  });
  byId("back").onclick = () => stepBy(-1);
  byId("next").onclick = () => stepBy(1);
  byId("play").onclick = () => play(!player);
  byId("steps").onkeydown = (event) => {
    const steps = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!steps) return;
    event.preventDefault();
    stepBy(steps);
  };
  watchers.push(drawSteps, () => {
    if (!isOnRoute()) play(false);
    slider.value = chosen.step;
    slider.ariaValueText = byId("step-text").textContent = stepText();
    byId("transport").classList.toggle("astray", !isOnRoute());
    byId("back").ariaDisabled = isOnRoute() && chosen.step === 0;
    byId("next").ariaDisabled = isOnRoute() && chosen.step === lastStep;
  });
}
