// All that the reader has chosen. Every part of the page is drawn from this, and holds none of it.

const chosen = {
  state: data.focus,
  /** The step to go on from. It is that of the state, unless the state is off the route. */
  step: stepOf.get(data.focus) ?? 0,
  merged: isLayered && !(data.grid && data.inPhases),
  best: false,
  dark: matchMedia("(prefers-color-scheme: dark)").matches,
};
const watchers = [];

function choose(changes) {
  Object.assign(chosen, changes);
  chosen.step = stepOf.get(chosen.state) ?? chosen.step;
  for (const watcher of watchers) watcher(changes);
}

const select = (state) => choose({ state });
const isOnRoute = () => stepOf.has(chosen.state);

function goTo(step) {
  if (route.length) select(route[clamp(step, 0, lastStep)]);
}

/** From off the route, the first step only returns to it. */
const stepBy = (steps) => goTo(chosen.step + (isOnRoute() ? steps : 0));

// The address holds the selection, so that Back, a reload and a link all return to it.

const SWITCHES = ["merged", "best", "dark"];
const remembered = {};
let addressTimer;

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const state = given.has("state") ? states.id.indexOf(Number(given.get("state"))) : -1;
  const switches = SWITCHES.filter((name) => given.has(name)).map((name) => [
    name,
    given.get(name) === "1",
  ]);
  choose({ state: state < 0 ? data.focus : state, ...Object.fromEntries(switches) });
}

watchers.push((changes) => {
  for (const name of SWITCHES) if (name in changes) remembered[name] = Number(changes[name]);
  const address = `#${new URLSearchParams({ state: states.id[chosen.state], ...remembered })}`;
  clearTimeout(addressTimer); // browsers refuse an address that changes many times a second
  addressTimer = setTimeout(() => history.replaceState(null, "", address), 120);
});
