// The keys that work anywhere on the page. Each panel adds its own, and page.html lists them all.

import { byId } from "./dom.js";

/** @type {Map<string, () => void>} */
const actions = new Map();

/**
 * @param {string[]} keys Values of `KeyboardEvent.key`, any of which starts the action.
 * @param {() => void} action
 */
export function addShortcut(keys, action) {
  for (const key of keys) actions.set(key, action);
}

export function setUpShortcuts() {
  addEventListener("keydown", (event) => {
    const action = actions.get(event.key);
    const isTyping = event.target === byId("query");
    const isHandled = event.defaultPrevented; // The map and the steps have their own arrow keys.
    if (!action || isTyping || isHandled || hasModifier(event)) return;
    event.preventDefault();
    action();
  });
}

/**
 * Return whether Ctrl, Alt or Meta is held. AltGr does not count: some keyboards type "[" with it.
 * @param {KeyboardEvent} event
 */
function hasModifier(event) {
  if (event.getModifierState("AltGraph")) return false;
  return event.ctrlKey || event.altKey || event.metaKey;
}
