// The layers: first those of the route, in its order; then the reached; then, folded, the empty.

const MOST_CHIPS = 200;
const chipNote = (hidden) =>
  hidden > 0 && soft(`and ${hidden.toLocaleString("en")} more: use Find`);

/** A layer opens where the route enters it, or on the selected place, or at its nearest state. */
function openLayer(layer) {
  const members = layers[layer];
  const twin = members.find((state) => spots[state] === spots[chosen.state]);
  const nearest = nearestOf(members);
  const stays = twin !== undefined && (distance(twin) < Infinity || distance(nearest) === Infinity);
  const entry = route.find((state) => states.layer[state] === layer);
  choose({ state: entry ?? (stays ? twin : nearest), merged: false });
}

function startLayers() {
  const firstSteps = new Map();
  route.forEach(
    (state, step) =>
      firstSteps.has(states.layer[state]) || firstSteps.set(states.layer[state], step),
  );
  const others = [...layers.keys()].filter(
    (layer) => !firstSteps.has(layer) && layers[layer].length,
  );
  const least = new Map(others.map((layer) => [layer, nearestOf(layers[layer])]));
  const isReached = (layer) => layers[layer].some((state) => states.distance[state] >= 0);
  const reached = others
    .filter(isReached)
    .sort((a, b) => distance(least.get(a)) - distance(least.get(b)));
  const empty = others.filter((layer) => !isReached(layer));

  const buttons = new Map();
  function chips(id, some) {
    const made = some.slice(0, MOST_CHIPS).map((layer) => {
      const step = firstSteps.get(layer);
      const name = clipped(layerLabel(route[step] ?? layers[layer][0]), 80);
      const title =
        step === undefined
          ? `nearest state: ${distanceText(least.get(layer))}`
          : `from step ${step}`;
      return buttons
        .set(layer, element("button", { title, onclick: () => openLayer(layer) }, name))
        .get(layer);
    });
    return element("div", { id, class: "chips" }, made, chipNote(some.length - MOST_CHIPS));
  }
  function fold(id, some, words, open) {
    const summary = element(
      "summary",
      {},
      `${plural(some.length, route.length ? "other layer" : "layer")} ${words}${data.isCut ? " in the cut" : ""}`,
    );
    return (
      some.length > 0 && element("details", open ? { open: "" } : {}, summary, chips(id, some))
    );
  }

  fill(byId("layers"), [
    element("h2", {}, route.length ? "Layers on the route" : "Layers"),
    chips("route-layers", [...firstSteps.keys()]),
    fold("reached-layers", reached, "reached", !route.length),
    fold("empty-layers", empty, data.isPartial ? "not reached so far" : "with no reachable state"),
  ]);
  watchers.push(() => {
    for (const [layer, button] of buttons)
      button.ariaCurrent = layer === states.layer[chosen.state];
  });
}
