// The entry point of the page's script, which sets up each panel and then draws the page.
//
// The modules form four groups, and each imports only from its own group and those above it:
//
//   helpers    dom, text, lists, geometry, shortcuts
//   data       payload, roads, graph, route, boards, refusals
//   selection  selection, address, picking, query, ways, moves
//   panels     all others
//
// The map is the largest panel. map.js draws it, and map_controls.js takes its input.
//
// bundle.py joins the modules into one script. It says which forms of import and export it accepts.

import { readAddress, setUpAddress } from "./address.js";
import { baseMap } from "./base_map.js";
import { button, byId, element, fill } from "./dom.js";
import { setUpFinder } from "./finder.js";
import { isLayered } from "./graph.js";
import { setUpInspector } from "./inspector.js";
import { setUpKeyStates } from "./key_states.js";
import { setUpLayers } from "./layers.js";
import { drawLegend } from "./legend.js";
import { setUpLooks } from "./looks.js";
import { setUpMap } from "./map_controls.js";
import { setUpNeighbours } from "./neighbours.js";
import { data } from "./payload.js";
import { ourRoute, theirRoute } from "./route.js";
import { changeSelection, onSelectionChange, openingSelection } from "./selection.js";
import { setUpShortcuts } from "./shortcuts.js";
import { StepList } from "./steps.js";
import { setUpSwitches } from "./switches.js";
import { setUpTimeline } from "./timeline.js";
import { setUpWhyNot } from "./why_not.js";

showRemarks();
showVerdict();
showPanelsThatApply();

// After a change of selection, the panels are drawn in this order. It matters where one measures
// another: the arrows to the neighbours are drawn to the box that the inspector fills.
setUpAddress();
setUpSwitches();
if (ourRoute.exists) new StepList(byId("steps"), ourRoute);
else setUpKeyStates(byId("steps"));
if (theirRoute?.exists) new StepList(byId("their-steps"), theirRoute);
setUpTimeline();
setUpInspector();
setUpLooks();
setUpNeighbours();
setUpWhyNot();
setUpFinder();
onSelectionChange(drawLegend);
if (baseMap) setUpMap(baseMap);
if (baseMap && isLayered) setUpLayers();
setUpShortcuts();

// A browser may put old values back in the controls when the reader returns, so draw them again.
addEventListener("pageshow", () => changeSelection({}, "address"));

// This is the first change of selection, and so it draws every panel.
readAddress();

function showRemarks() {
  const remarks = data.remarks.map((text) => element("p", {}, `${text} `));
  const caveats = data.caveats.map((text) => element("p", { class: "caveat" }, `${text} `));
  fill(byId("remarks"), [...caveats, ...remarks]);
}

function showVerdict() {
  if (!data.theirs) return;
  const { verdict, fault } = data.theirs;
  // The page opens at the fault.
  const { state, theirStep } = openingSelection;
  const goThere = () => {
    changeSelection({ state, theirStep, onTheirs: true });
    byId("refused").scrollIntoView({ block: "nearest" });
  };
  const link = fault !== null && button({ class: "more" }, goThere, "Go there");
  fill(byId("verdict"), [`${verdict} `, link]);
}

function showPanelsThatApply() {
  const hasMap = baseMap !== undefined;
  byId("main").hidden = false;
  byId("map").hidden = !hasMap;
  byId("toolbar").hidden = !hasMap;
  byId("hint").hidden = !hasMap;
  byId("portrait").hidden = hasMap;
  byId("best").hidden = !(hasMap && ourRoute.exists);
  byId("merged").hidden = !(hasMap && isLayered);
  byId("layers").hidden = !(hasMap && isLayered);
  byId("theirs").hidden = !theirRoute?.exists;
  byId("route-title").textContent = routeTitle();
  byId("main").classList.toggle("compares", data.theirs !== null);
}

function routeTitle() {
  if (!ourRoute.exists) return data.aboutDistances ? "Distances" : "No route";
  return theirRoute ? "Our route" : "Route";
}
