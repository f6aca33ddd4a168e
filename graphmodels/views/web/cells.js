// The ground of a map that is a grid. A spot is a cell, counted in reading order.

/** How much of a wall's colour covers one that can be entered: its distance shines through. */
const ENTERED = 0.62;

function cellGround({ shape: [rows, cols], rulers, names, board: input }) {
  const pointOf = (spot) => [(spot % cols) + 0.5, Math.floor(spot / cols) + 0.5];
  const image = Object.assign(document.createElement("canvas"), { width: cols, height: rows });
  let painted = read(input); // what `image` shows, with one pixel a cell

  // With no input beneath them, layers share no walls, as the floors of a dungeon do not.
  const hasLooks = () => data.looks?.onGrid && (input || !chosen.merged || !data.inPhases);
  const boardOf = (state) => (hasLooks() && lookOf(state)) || input;
  const textAt = (spot) => painted.texts[spot] ?? "";

  /** A function from a colour to its pixel, under so much of the walls' colour. */
  function pixelsUnder(share) {
    const known = new Map();
    const pixel = (colour) =>
      new Uint32Array(
        Uint8Array.of(...channels(mixed(colour, colours.wall, share)), 255).buffer,
      )[0];
    return (colour) => known.get(colour) ?? known.set(colour, pixel(colour)).get(colour);
  }

  /** A board's symbols and walls by spot, and the spots of its pieces. */
  function read(board) {
    const texts = rowsOf(board ?? []).flat();
    const walls = texts.map((text) => symbolOf(text).wall);
    return {
      board,
      texts,
      walls,
      pieces: [...texts.keys()].filter((spot) => symbolOf(texts[spot]).token),
    };
  }

  function paint(visible) {
    const board = boardOf(chosen.state);
    if (painted.visible === visible && painted.board === board && painted.dark === chosen.dark)
      return;
    painted = { ...(painted.board === board ? painted : read(board)), visible, dark: chosen.dark };
    const [open, entered, solid] = [0, ENTERED, 1].map(pixelsUnder);
    const picture = new ImageData(cols, rows);
    const pixels = new Uint32Array(picture.data.buffer).fill(open(colourOf(undefined)));
    painted.walls.forEach((wall, spot) => wall && (pixels[spot] = solid(colours.wall)));
    visible.forEach((state, spot) => {
      if (!painted.walls[spot]) pixels[spot] = open(colourOf(state));
      else if (states.distance[state] >= 0) pixels[spot] = entered(colourOf(state));
    });
    image.getContext("2d").putImageData(picture, 0, 0);
  }

  /** The first row and column in view, and those after the last. */
  function inView() {
    const [[left, top], [right, bottom]] = [toMap([0, 0]), toMap([camera.width, camera.height])];
    const [first, last] = [Math.floor, Math.ceil].map(
      (round) => (at, most) => clamp(round(at), 0, most),
    );
    return [first(top, rows), first(left, cols), last(bottom, rows), last(right, cols)];
  }

  function forCellsInView(visible, visit) {
    const [top, left, bottom, right] = inView();
    for (let row = top; row < bottom; row++) {
      for (let spot = row * cols + left; spot < row * cols + right; spot++) {
        visit(toScreen(pointOf(spot)), textAt(spot), visible.get(spot));
      }
    }
  }

  function drawGround(pen, visible) {
    paint(visible);
    const [top, left, bottom, right] = inView();
    const [width, height, { scale }] = [right - left, bottom - top, camera];
    pen.context.imageSmoothingEnabled = scale < 1;
    pen.context.drawImage(
      image,
      left,
      top,
      width,
      height,
      ...toScreen([left, top]),
      width * scale,
      height * scale,
    );
    if (scale < 12) return;
    const across = Array.from({ length: height + 1 }, (_, i) => [
      [left, top + i],
      [right, top + i],
    ]);
    const down = Array.from({ length: width + 1 }, (_, i) => [
      [left + i, top],
      [left + i, bottom],
    ]);
    pen.lines(
      [...across, ...down].map((line) => line.map(toScreen)),
      { stroke: "#808080", alpha: 0.25 },
    );
    const entered = [];
    forCellsInView(
      visible,
      (point, text, state) =>
        symbolOf(text).wall && states.distance[state] >= 0 && entered.push(point),
    );
    pen.hatch(entered, scale / 2);
  }

  function writeOn(pen, [x, y], text, state) {
    const [{ scale }, { wall, bare, token }] = [camera, symbolOf(text)];
    if (!(wall || bare || token))
      pen.text(text, [x, y], clamp(scale * 0.5, 9, 22), { bold: true, room: scale });
    if (scale < 30 || state === undefined || distance(state) === Infinity) return;
    const size = clamp(scale / 5, 9, 12);
    const style = { fill: wall ? "#ffffff" : colours.ink, align: "left", room: scale - 6 };
    pen.text(
      clipped(number(distance(state)), 8),
      [x - scale / 2 + 3, y + scale / 2 - size * 0.7],
      size,
      style,
    );
  }

  /** What lies over the route: symbols, distances and pieces. */
  function drawDetail(pen, visible) {
    const { scale } = camera;
    if (scale >= 11) forCellsInView(visible, (...cell) => writeOn(pen, ...cell));
    const few = painted.pieces.length <= 60; // these stay legible however far out the view is
    const radius = clamp(scale * 0.34, few ? 7 : 0, 22);
    for (const spot of painted.pieces) {
      const [point, text] = [toScreen(pointOf(spot)), textAt(spot)];
      if (radius >= 1 && isInView(point, radius))
        pen.token(radius >= 4 ? text : "", point, radius, symbolOf(text).token);
    }
  }

  /** The rulers, and when zoomed in, the whole grid in small. */
  function drawFrame(pen) {
    const [top, left, bottom, right] = inView();
    const origin = toScreen([0, 0]);
    const corner = origin.map((at) => Math.max(at, extent.margin));
    const covers = [
      [0, 0, corner[0], camera.height],
      [0, 0, camera.width, corner[1]],
    ];
    const needed = covers.filter((_, side) => origin[side] < extent.margin - 1);
    pen.shape((path) => needed.forEach((box) => path.rect(...box)), { fill: colours.paper });
    const every = (pixels) =>
      [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000].find((n) => n * camera.scale >= pixels);
    const across = every(8 * Math.min(8, rulers[1].at(-1).length) + 14);
    for (let col = Math.ceil(left / across) * across; col < right; col += across) {
      const [x] = toScreen([col + 0.5, 0]);
      if (x > corner[0])
        pen.text(clipped(rulers[1][col], 9), [x, corner[1] - 9], 11, { fill: colours.soft });
    }
    for (let down = every(22), row = Math.ceil(top / down) * down; row < bottom; row += down) {
      const [, y] = toScreen([0, row + 0.5]);
      const style = { fill: colours.soft, align: "right", room: corner[0] - 6 };
      if (y > corner[1]) pen.text(clipped(rulers[0][row], 9), [corner[0] - 5, y], 11, style);
    }
    if ((bottom - top) * (right - left) * 3 > rows * cols || rows * cols < 900) return;
    const scale = Math.min(110, camera.width / 4) / Math.max(rows, cols);
    const [x, y] = [camera.width - cols * scale - 8, camera.height - rows * scale - 8];
    pen.shape((path) => path.rect(x, y, cols * scale, rows * scale), {
      stroke: colours.paper,
      width: 6,
    });
    pen.context.imageSmoothingEnabled = true;
    pen.context.drawImage(image, x, y, cols * scale, rows * scale);
    const view = [
      x + left * scale,
      y + top * scale,
      (right - left) * scale,
      (bottom - top) * scale,
    ];
    for (const style of [
      { stroke: "#ffffff", width: 4 },
      { stroke: "#6d28d9", width: 2 },
    ]) {
      pen.shape((path) => path.rect(...view), style);
    }
  }

  function spotAt(point) {
    const [col, row] = toMap(point).map(Math.floor);
    return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : -1;
  }

  const placeName = (spot) =>
    [Math.floor(spot / cols), spot % cols]
      .flatMap((at, i) => (names[i] ? [`${names[i]}=${rulers[i][at]}`] : []))
      .join(" ");

  Object.assign(extent, { whole: [0, 0, cols, rows], margin: 28 });
  return {
    noun: "cell",
    closeScale: 26,
    radius: () => camera.scale / 2,
    ...{ pointOf, textAt, spotAt, placeName, drawGround, drawDetail, drawFrame },
  };
}
