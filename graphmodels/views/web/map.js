// The map: a ground with the route on it, and the ways to move about it.

const ground = data.grid ? cellGround(data.grid) : data.chart && pointGround(data.chart);
const pointOf = (state) => spots[state] >= 0 && ground.pointOf(spots[state]);
const isShown = (state) => chosen.merged || states.layer[state] === states.layer[chosen.state];
let following = false;
let fitted = true;

let view = {};
/** For each spot, the state that colours it; and the spots that hold a start, a goal or a best state. */
function currentView() {
  const layer = chosen.merged ? -1 : states.layer[chosen.state];
  if (view.layer !== layer) {
    view = { layer, visible: new Map(), start: new Set(), goal: new Set(), best: new Set() };
    for (const state of chosen.merged ? everyState : layers[layer]) {
      const spot = spots[state];
      if (spot < 0 || states.outside[state]) continue;
      if (isNearer(state, view.visible.get(spot))) view.visible.set(spot, state);
      if (states.start[state]) view.start.add(spot);
      if (states.goal[state]) view.goal.add(spot);
      if (states.best[state]) view.best.add(spot);
    }
  }
  return view;
}

/** Draw the moves of a path, each in the style that `styleOf` names for its step. */
function drawPath(pen, path, styleOf) {
  const styles = strokes(clamp(ground.radius() * 0.3, 3.5, 6));
  const lines = { elsewhere: [], ahead: [], done: [], detour: [] };
  let [before, line, style] = [];
  path.forEach((state, step) => {
    const point = spots[state] >= 0 && toScreen(pointOf(state));
    if (!(before && point && mayCross(before, point))) line = undefined;
    else if (line && style === styleOf(step)) line.push(point);
    else lines[(style = styleOf(step))].push((line = [before, point]));
    before = point;
  });
  for (const name in lines) pen.lines(lines[name], styles[name]);
}

function drawMarks(pen, { start, goal }) {
  const size = clamp(ground.radius() * 0.42, 5, 11);
  // On a place that shows something already, a mark moves to the corner.
  const placed = (spot, [right, down], aside = ground.round || !symbolOf(ground.textAt(spot)).bare) => {
    const [x, y] = toScreen(ground.pointOf(spot));
    const shift = aside * Math.max(6, Math.min(ground.radius() * (ground.round ? 0.85 : 0.6), 22));
    return [x + right * shift, y + down * shift];
  };
  const few = start.size + goal.size <= 60;
  const draw = (kind, point) => isInView(point, 20) && pen[kind](point, few ? size : Math.min(size, ground.radius() * 0.6));
  for (const spot of start) draw("start", placed(spot, [-1, -1]));
  for (const spot of goal) draw("goal", placed(spot, [-1, -1]));
  for (const { row, col, symbol, step } of data.grid ? data.marks : []) {
    const spot = row * data.grid.shape[1] + col;
    const named = [...(data.grid.board[row] ?? [])][col] === symbol; // the cell says it already
    const point = placed(spot, [1, -1], named);
    const happened = step === null || !isOnRoute() || step <= chosen.step;
    const radius = named ? size * 0.7 : clamp(ground.radius() * 0.6, data.marks.length > 60 ? 2 : 6, 16);
    if (isInView(point, 20)) pen.event(named || radius < 5 ? "" : symbol, point, radius, happened);
  }
}

function drawMap() {
  const pen = new Pen(canvas, camera.width, camera.height);
  const { visible, best } = currentView();
  ground.drawGround(pen, visible);
  if (chosen.best) {
    const points = [...best].map((spot) => toScreen(ground.pointOf(spot))).filter((point) => isInView(point, 50));
    const style = { fill: colours.route, alpha: 0.35 };
    if (ground.round) pen.discs(points, ground.radius() + 6, style);
    else for (const point of points) pen.square(point, ground.radius(), style);
  }
  const covered = ground.round && ground.radius() < 7; // small nodes would hide the route
  if (covered) ground.drawDetail(pen, visible);
  const reached = isOnRoute() ? chosen.step : 0;
  drawPath(pen, route, (step) => (!isShown(route[step]) ? "elsewhere" : step <= reached ? "done" : "ahead"));
  if (!isOnRoute()) drawPath(pen, wayTo(chosen.state), () => "detour");
  if (!covered) ground.drawDetail(pen, visible);
  if (pointOf(chosen.state)) {
    const radius = ground.round ? ground.radius() + 4 : ground.radius() + 2;
    pen.selection(toScreen(pointOf(chosen.state)), Math.max(radius, 9), ground.round);
  }
  drawMarks(pen, currentView());
  ground.drawFrame(pen);
  byId("follow").ariaPressed = following;
}

let frame;
function redraw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(drawMap);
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
  redraw();
}

function zoom(factor) {
  const point = pointOf(chosen.state) && toScreen(pointOf(chosen.state));
  moveCamera(() => zoomAt(point && isInView(point) ? point : [camera.width / 2, camera.height / 2], factor));
  following &&= camera.scale >= ground.closeScale;
}

function fitAll() {
  fit();
  [fitted, following] = [true, false];
  redraw();
}

/** The state that picking a spot selects: the route's own if it passes, or else the one in view. */
function stateAt(spot) {
  const passing = route.filter((state) => spots[state] === spot && isShown(state));
  return passing.find((state) => stepOf.get(state) >= chosen.step) ?? passing.at(-1) ?? currentView().visible.get(spot);
}

/** Select the nearest state in a direction, over any gap. */
function moveSelection([right, down]) {
  const [x, y] = pointOf(chosen.state) || [camera.x, camera.y];
  let [least, found] = [Infinity];
  for (const spot of currentView().visible.keys()) {
    const [atX, atY] = ground.pointOf(spot);
    const [along, aside] = [(atX - x) * right + (atY - y) * down, Math.abs((atX - x) * down + (atY - y) * right)];
    const effort = along + aside * (ground.round ? 2 : 1e5);
    if (along > 0 && effort < least) [least, found] = [effort, spot];
  }
  if (found !== undefined) select(stateAt(found));
}

function describeSpot(spot) {
  if (spot < 0) return "";
  const [state, { name }] = [stateAt(spot), symbolOf(ground.textAt(spot))];
  const absent = data.isCut ? "not in the cut" : data.blank;
  const reach = state === undefined ? absent : (states.distance[state] < 0 ? "" : "distance ") + distanceText(state);
  return [state === undefined ? ground.placeName(spot) : label(state), name, reach].filter(Boolean).join(" · ");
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
    moveCamera(() => (other ? zoomAt(other, gap(now) / gap(before)) : panBy(before[0] - now[0], before[1] - now[1])));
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
    moveCamera(() => zoomAt(at(event), 2 ** (-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -150, 150) / 250)));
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
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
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
    redraw();
  };

  let opened = false;
  new ResizeObserver(() => {
    Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
    if (fitted) fit();
    // A map too fine to read opens whole, and closes in once a state is picked.
    if (!opened) following = camera.scale < ground.closeScale / 3;
    opened = true;
    drawMap();
  }).observe(canvas);

  watchers.push((changes) => {
    if (opened && "state" in changes) trackSelection();
    const lacksLook = data.looks?.onGrid && !lookOf(chosen.state);
    byId("hint").textContent = !pointOf(chosen.state)
      ? `The selected ${ground.noun} is not among those drawn.`
      : lacksLook ? "The page had no room for this state's look: the grid is the input's." : "";
    redraw();
  });
}
