// The map: a ground with the route on it.

const ground = data.grid ? cellGround(data.grid) : data.chart && pointGround(data.chart);
const pointOf = (state) => spots[state] >= 0 && ground.pointOf(spots[state]);
const isShown = (state) => chosen.merged || states.layer[state] === states.layer[chosen.state];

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
      if (states.starred[state]) view.goal.add(spot);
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
  const placed = (
    spot,
    [right, down],
    aside = ground.round || !symbolOf(ground.textAt(spot)).bare,
  ) => {
    const [x, y] = toScreen(ground.pointOf(spot));
    const shift = aside * Math.max(6, Math.min(ground.radius() * (ground.round ? 0.85 : 0.6), 22));
    return [x + right * shift, y + down * shift];
  };
  const few = start.size + goal.size <= 60;
  const draw = (kind, point) =>
    isInView(point, 20) && pen[kind](point, few ? size : Math.min(size, ground.radius() * 0.6));
  for (const spot of start) draw("start", placed(spot, [-1, -1]));
  for (const spot of goal) draw("goal", placed(spot, [-1, -1]));
  for (const { row, col, symbol, step } of data.grid ? data.marks : []) {
    const spot = row * data.grid.shape[1] + col;
    const named = [...(data.grid.board[row] ?? [])][col] === symbol; // the cell says it already
    const point = placed(spot, [1, -1], named);
    const happened = step === null || !isOnRoute() || step <= chosen.step;
    const radius = named
      ? size * 0.7
      : clamp(ground.radius() * 0.6, data.marks.length > 60 ? 2 : 6, 16);
    if (isInView(point, 20)) pen.event(named || radius < 5 ? "" : symbol, point, radius, happened);
  }
}

function drawMap() {
  const pen = new Pen(canvas, camera.width, camera.height);
  const { visible, best } = currentView();
  ground.drawGround(pen, visible);
  if (chosen.best) {
    const points = [...best]
      .map((spot) => toScreen(ground.pointOf(spot)))
      .filter((point) => isInView(point, 50));
    for (const point of points) pen.best(point, ground.radius(), ground.round);
  }
  const covered = ground.round && ground.radius() < 7; // small nodes would hide the route
  if (covered) ground.drawDetail(pen, visible);
  const reached = isOnRoute() ? chosen.step : 0;
  drawPath(pen, route, (step) =>
    !isShown(route[step]) ? "elsewhere" : step <= reached ? "done" : "ahead",
  );
  if (!isOnRoute()) drawPath(pen, wayTo(chosen.state), () => "detour");
  if (!covered) ground.drawDetail(pen, visible);
  if (pointOf(chosen.state)) {
    const radius = ground.round ? ground.radius() + 4 : ground.radius() + 2;
    pen.selection(toScreen(pointOf(chosen.state)), Math.max(radius, 9), ground.round);
  }
  drawMarks(pen, currentView());
  ground.drawFrame(pen);
}

let frame;
function redraw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(drawMap);
}
