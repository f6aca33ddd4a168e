// Putting the parts together: the switches, the keys, and the first drawing.

fill(
  byId("remarks"),
  data.remarks.map((text) => element("p", {}, `${text} `)),
);
byId("remarks").append(
  ...data.caveats.map((text) => element("p", { class: "caveat" }, `${text} `)),
);
document.querySelector("main").hidden = false;
byId("layers").hidden = byId("merged").hidden = !(isLayered && ground);
byId("best").hidden = !(route.length && ground);
byId("map").hidden = byId("toolbar").hidden = !ground;
byId("portrait").hidden = Boolean(ground);

for (const name of SWITCHES) byId(name).onclick = () => choose({ [name]: !chosen[name] });
watchers.push((changes) => {
  for (const name of SWITCHES) byId(name).ariaPressed = chosen[name];
  document.documentElement.classList.toggle("dark", chosen.dark);
  const anew = !colours.ramp || SWITCHES.some((name) => name in changes);
  if (anew) readColours();
  if (anew) drawLegend();
  const layer = chosen.merged ? "Least distance in any layer" : `Layer ${layerLabel(chosen.state)}`;
  const sides =
    data.grid &&
    data.grid.names[0] !== "row" &&
    `${data.grid.names[0]} down, ${data.grid.names[1]} across`;
  byId("showing").textContent = [isLayered && layer, sides].filter(Boolean).join("; ");
});

startTimeline();
watchers.push(drawState, drawLook);
startNeighbours();
startFinder();
if (ground) startMap();
if (ground && isLayered) startLayers();

const KEYS = {
  ArrowLeft: () => stepBy(-1),
  ArrowRight: () => stepBy(1),
  ",": () => stepBy(-1),
  ".": () => stepBy(1),
  "[": () => goTo(milestones.findLast((step) => step < chosen.step) ?? 0),
  "]": () => goTo(milestones.find((step) => step > chosen.step) ?? lastStep),
  "/": () => byId("wanted").focus(),
  ...(ground && {
    "+": () => zoom(1.6),
    "=": () => zoom(1.6),
    "-": () => zoom(1 / 1.6),
    0: fitAll,
  }),
};
addEventListener("keydown", (event) => {
  const modified =
    (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (!KEYS[event.key] || modified || event.defaultPrevented || event.target === byId("wanted"))
    return;
  event.preventDefault();
  KEYS[event.key]();
});

addEventListener("hashchange", readAddress);
addEventListener("pageshow", () => choose({})); // a browser may put old values back in the controls
readAddress();
