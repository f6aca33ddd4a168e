// The colours to draw with on a canvas. Each is a string of the form "#rrggbb".
//
// A canvas cannot use CSS variables, so the theme's colours are copied from page.css.

import { isReached, states } from "./graph.js";
import { data } from "./payload.js";

export const WHITE = "#ffffff";

/** The ramp of distances has shades from 0, at the start, to this, at the farthest state. */
const LAST_SHADE = 255;

/** The colours of the current theme. */
export const colours = readTheme();

/** Bring `colours` up to date after a change of theme. */
export function reloadColours() {
  Object.assign(colours, readTheme());
}

function readTheme() {
  const style = getComputedStyle(document.documentElement);
  /** @param {string} name */
  const variable = (name) => style.getPropertyValue(name).trim();
  // Only the dark theme has a ramp in page.css. The light one is shared with the pictures.
  const rampStops = variable("--ramp").match(/#\w+/g) ?? data.ramp;
  return {
    paper: variable("--paper"),
    ink: variable("--ink"),
    soft: variable("--soft"),
    route: variable("--route"),
    theirs: variable("--theirs"),
    way: variable("--way"),
    event: variable("--event"),
    selection: variable("--selection"),
    wall: variable("--wall"),
    blank: variable("--blank"),
    unproven: variable("--unproven"),
    outside: variable("--outside"),
    link: variable("--link"),
    moved: variable("--moved"),
    rampStops,
    shades: shadesThrough(rampStops),
  };
}

/**
 * Return the shades of a gradient through evenly spaced colours.
 * @param {string[]} stops
 */
function shadesThrough(stops) {
  const lastStop = stops.length - 1;
  const shades = [];
  for (let shade = 0; shade <= LAST_SHADE; shade++) {
    const position = (shade / LAST_SHADE) * lastStop;
    const stop = Math.min(Math.floor(position), lastStop - 1);
    shades.push(mix(stops[stop], stops[stop + 1], position - stop));
  }
  return shades;
}

/**
 * Return the colour of a spot that holds a state, or that holds none.
 * @param {number | undefined} state
 */
export function colourOf(state) {
  if (state === undefined) return data.isCut ? colours.outside : colours.blank;
  if (!isReached(state)) return colours.blank;
  if (states.unproven[state] || states.distance[state] === -Infinity) return colours.unproven;
  const span = data.farthest - data.nearest || 1;
  const shade = (LAST_SHADE * (states.distance[state] - data.nearest)) / span;
  return colours.shades[Math.round(shade)];
}

/**
 * Return the colour that lies a share of the way from one colour to another.
 * @param {string} from
 * @param {string} to
 * @param {number} share From 0 to 1.
 */
export function mix(from, to, share) {
  const targets = channelsOf(to);
  const digits = channelsOf(from).map((value, channel) => {
    const mixed = Math.round(value + (targets[channel] - value) * share);
    return mixed.toString(16).padStart(2, "0");
  });
  return `#${digits.join("")}`;
}

/**
 * Return a colour's red, green and blue, each from 0 to 255.
 * @param {string} colour
 */
export function channelsOf(colour) {
  const pairs = [colour.slice(1, 3), colour.slice(3, 5), colour.slice(5, 7)];
  return pairs.map((pair) => parseInt(pair, 16));
}
