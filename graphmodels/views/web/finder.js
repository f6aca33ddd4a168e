// Finding a state by what is typed.

/** The state with this label or id; or the nearest that has the given values, and else the selected's. */
function find(text) {
  if (!data.axes[0].name && data.axes[0].texts.includes(text))
    return data.axes[0].texts.indexOf(text);
  if (/^(id )?\d+$/.test(text)) return placesOf(states.id, Number(text.replace("id ", "")))[0];
  const given = [
    ...text.matchAll(/([\p{L}\w]+)\s*=\s*(.*?)[,\s]*(?=(?<![\p{L}\w])[\p{L}\w]+\s*=|$)/gu),
  ].map(([, name, value]) => {
    const axis = data.axes.find((each) => each.name === name);
    return { axis, index: axis?.texts.indexOf(value) };
  });
  const matches = everyState.filter(
    (state) => given.length && given.every(({ axis, index }) => axis && axis.of[state] === index),
  );
  const rest = data.axes.filter((axis) => !given.some((each) => each.axis === axis));
  return (
    matches.find((state) => rest.every(({ of }) => of[state] === of[chosen.state])) ??
    nearestOf(matches)
  );
}

function startFinder() {
  byId("wanted").placeholder = `an id, or ${clipped(label(data.focus), 60)}`;
  byId("finder").onsubmit = (event) => {
    event.preventDefault();
    const state = find(byId("wanted").value.trim());
    if (state === undefined) byId("not-found").textContent = "This page holds no such state.";
    else select(state);
  };
  watchers.push(() => (byId("not-found").textContent = ""));
}
