// The buttons All layers, Best routes and Dark, and the caption that says what the map shows.

import { reloadColours } from "./colours.js";
import { byId } from "./dom.js";
import { isLayered, layerLabel } from "./graph.js";
import { data } from "./payload.js";
import { changeSelection, onSelectionChange, selection, SWITCHES } from "./selection.js";

export function setUpSwitches() {
  for (const name of SWITCHES) {
    byId(name).onclick = () => changeSelection({ [name]: !selection[name] });
  }
  applySwitches();
  onSelectionChange((changes) => {
    if (SWITCHES.some((name) => name in changes)) applySwitches();
    byId("showing").textContent = mapCaption();
  });
}

function applySwitches() {
  for (const name of SWITCHES) byId(name).ariaPressed = String(selection[name]);
  document.documentElement.classList.toggle("dark", selection.dark);
  reloadColours();
}

/** Say which layer the map shows, and name its axes unless they are the usual rows and columns. */
function mapCaption() {
  const phrases = [];
  if (isLayered) {
    if (selection.merged) phrases.push("Least distance in any layer");
    else phrases.push(`Layer ${layerLabel(selection.state)}`);
  }
  if (data.grid) {
    const [rowAxis, colAxis] = data.grid.names;
    if (rowAxis !== "row") phrases.push(`${rowAxis} down, ${colAxis} across`);
  }
  return phrases.join("; ");
}
