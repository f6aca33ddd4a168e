// The entry point of the page's script, which sets up each panel and then draws the page.
//
// The modules form four groups, and each imports only from its own group and those above it:
//
//   helpers    dom, text, lists, geometry, shortcuts
//   data       payload, graph, route, boards
//   selection  selection, address
//   panels     all others
//
// The map is the largest panel. map.js draws it, and map_controls.js takes its input.
//
// bundle.py joins the modules into one script. It says which forms of import and export it accepts.

import { readAddress, setUpAddress } from "./address.js";
import { baseMap } from "./base_map.js";
import { byId, element, fill } from "./dom.js";
import { setUpFinder } from "./finder.js";
import { isLayered } from "./graph.js";
import { setUpInspector } from "./inspector.js";
import { setUpLayers } from "./layers.js";
import { setUpLooks } from "./looks.js";
import { setUpMap } from "./map_controls.js";
import { setUpNeighbours } from "./neighbours.js";
import { data } from "./payload.js";
import { hasRoute } from "./route.js";
import { changeSelection } from "./selection.js";
import { setUpShortcuts } from "./shortcuts.js";
import { setUpSteps } from "./steps.js";
import { setUpSwitches } from "./switches.js";
import { setUpTimeline } from "./timeline.js";

showRemarks();
showPanelsThatApply();

// After a change of selection, the panels are drawn in this order. It matters where one measures
// another: the arrows to the neighbours are drawn to the box that the inspector fills.
setUpAddress();
setUpSwitches();
setUpSteps();
setUpTimeline();
setUpInspector();
setUpLooks();
setUpNeighbours();
setUpFinder();
if (baseMap) setUpMap(baseMap);
if (baseMap && isLayered) setUpLayers();
setUpShortcuts();

// A browser may put old values back in the controls when the reader returns, so draw them again.
addEventListener("pageshow", () => changeSelection({}));

// This is the first change of selection, and so it draws every panel.
readAddress();

function showRemarks() {
  const remarks = data.remarks.map((text) => element("p", {}, `${text} `));
  const caveats = data.caveats.map((text) => element("p", { class: "caveat" }, `${text} `));
  fill(byId("remarks"), [...remarks, ...caveats]);
}

function showPanelsThatApply() {
  const hasMap = baseMap !== undefined;
  byId("main").hidden = false;
  byId("map").hidden = !hasMap;
  byId("toolbar").hidden = !hasMap;
  byId("portrait").hidden = hasMap;
  byId("best").hidden = !(hasMap && hasRoute);
  byId("merged").hidden = !(hasMap && isLayered);
  byId("layers").hidden = !(hasMap && isLayered);
}
