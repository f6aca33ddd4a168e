// Moving about the map: by pointer, by keyboard, and after the selection.

let following = false; // whether the view stays close on the selected state
let fitted = true; // whether it is as Fit left it

function refresh() {
  byId("follow").ariaPressed = following;
  redraw();
}

/** Keep the selected state in view: in the middle when following it, and else only just. */
function trackSelection() {
  const point = pointOf(chosen.state);
  if (point && following) camera.scale = Math.max(camera.scale, ground.closeScale);
  if (point && (following || !isInView(toScreen(point), -extent.margin))) {
    centreOn(point);
    fitted = false;
  }
}

function moveCamera(move) {
  move();
  fitted = false;
  refresh();
}

function zoom(factor) {
  const point = pointOf(chosen.state) && toScreen(pointOf(chosen.state));
  moveCamera(() =>
    zoomAt(point && isInView(point) ? point : [camera.width / 2, camera.height / 2], factor),
  );
  following &&= camera.scale >= ground.closeScale;
}

function fitAll() {
  fit();
  [fitted, following] = [true, false];
  refresh();
}

/** The state that picking a spot selects: the route's own if it passes, or else the one in view. */
function stateAt(spot) {
  const passing = route.filter((state) => spots[state] === spot && isShown(state));
  return (
    passing.find((state) => stepOf.get(state) >= chosen.step) ??
    passing.at(-1) ??
    currentView().visible.get(spot)
  );
}

/** Select the nearest state in a direction, over any gap. */
function moveSelection([right, down]) {
  const [x, y] = pointOf(chosen.state) || [camera.x, camera.y];
  let [least, found] = [Infinity];
  for (const spot of currentView().visible.keys()) {
    const [atX, atY] = ground.pointOf(spot);
    const [along, aside] = [
      (atX - x) * right + (atY - y) * down,
      Math.abs((atX - x) * down + (atY - y) * right),
    ];
    const effort = along + aside * (ground.round ? 2 : 1e5);
    if (along > 0 && effort < least) [least, found] = [effort, spot];
  }
  if (found !== undefined) select(stateAt(found));
}

function describeSpot(spot) {
  if (spot < 0) return "";
  const [state, { name }] = [stateAt(spot), symbolOf(ground.textAt(spot))];
  const absent = data.isCut ? "not in the cut" : data.blank;
  const reach =
    state === undefined
      ? absent
      : (states.distance[state] < 0 ? "" : "distance ") + distanceText(state);
  return [state === undefined ? ground.placeName(spot) : label(state), name, reach]
    .filter(Boolean)
    .join(" · ");
}

function listenToPointers() {
  const pointers = new Map();
  let travelled = 0;
  const at = (event) => [event.offsetX, event.offsetY];

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, at(event));
    travelled = pointers.size > 1 ? Infinity : 0;
  };
  canvas.onpointermove = (event) => {
    const [now, before] = [at(event), pointers.get(event.pointerId)];
    if (!before) return void (byId("hint").textContent = describeSpot(ground.spotAt(now)));
    pointers.set(event.pointerId, now);
    travelled += Math.hypot(now[0] - before[0], now[1] - before[1]);
    if (travelled < 5) return;
    const other = [...pointers.values()].find((point) => point !== now);
    const gap = (point) => Math.hypot(point[0] - other[0], point[1] - other[1]) || 1;
    following = false;
    moveCamera(() =>
      other ? zoomAt(other, gap(now) / gap(before)) : panBy(before[0] - now[0], before[1] - now[1]),
    );
  };
  canvas.onpointerup = (event) => {
    if (!pointers.delete(event.pointerId) || travelled >= 5) return;
    const spot = ground.spotAt(at(event));
    if (spot >= 0 && stateAt(spot) !== undefined) select(stateAt(spot));
    byId("hint").textContent = describeSpot(spot);
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onmouseleave = () => (byId("hint").textContent = "");
  canvas.onwheel = (event) => {
    event.preventDefault();
    following = false;
    moveCamera(() =>
      zoomAt(at(event), 2 ** (-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -150, 150) / 250)),
    );
  };
}

function startMap() {
  const inside = data.isCut || data.isPartial ? layers.flat().map(pointOf).filter(Boolean) : [];
  extent.fitted = extent.whole;
  if (inside.length) {
    const box = boundsOf(inside, ground.round ? 0.4 : 2.5);
    extent.fitted = box.map((side, i) => (i < 2 ? Math.max : Math.min)(side, extent.whole[i]));
  }
  listenToPointers();
  canvas.onkeydown = (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
      event.key
    ];
    if (!way || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (event.shiftKey) moveCamera(() => panBy(...way.map((sign) => 80 * sign)));
    else moveSelection(way);
  };
  byId("zoom-in").onclick = () => zoom(1.6);
  byId("zoom-out").onclick = () => zoom(1 / 1.6);
  byId("fit").onclick = fitAll;
  byId("follow").onclick = () => {
    following = !following;
    trackSelection();
    refresh();
  };

  let opened = false;
  new ResizeObserver(() => {
    Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
    if (fitted) fit();
    // A map too fine to read opens whole, and closes in once a state is picked.
    if (!opened) following = camera.scale < ground.closeScale / 3;
    opened = true;
    drawMap(); // at once, or a stretched frame would show
    refresh();
  }).observe(canvas);

  watchers.push((changes) => {
    if (opened && "state" in changes) trackSelection();
    const lacksLook = data.looks?.onGrid && !lookOf(chosen.state);
    byId("hint").textContent = !pointOf(chosen.state)
      ? `The selected ${ground.noun} is not among those drawn.`
      : lacksLook
        ? "The page had no room for this state's look: the grid is the input's."
        : "";
    refresh();
  });
}
