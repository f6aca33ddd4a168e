// The ground of a map that is a chart of points and links. A spot is a point.

function pointGround({ noun, points, names, sides, links, texts, directed }) {
  const radius = () => clamp(camera.scale * 0.17, 1.5, 17);
  const onScreen = () => points.map(toScreen);

  /** The texts of the links between each two points. */
  const captions = new Map();
  texts.forEach((text, link) => {
    const key = String(links[link].toSorted());
    if (text) captions.set(key, [...(captions.get(key) ?? []), link]);
  });

  function arrowhead([x, y], [toX, toY]) {
    const angle = Math.atan2(toY - y, toX - x);
    const back = (from, turn, length) => [
      from[0] - length * Math.cos(angle + turn),
      from[1] - length * Math.sin(angle + turn),
    ];
    const tip = back([toX, toY], 0, radius() + 2);
    return [back(tip, 0.4, 9), tip, back(tip, -0.4, 9)];
  }

  function drawGround(pen) {
    const at = onScreen();
    const seen = links.filter(([one, other]) => mayCross(at[one], at[other]));
    const style = { stroke: colours.link, width: seen.length > 3000 ? 1 / devicePixelRatio : 1.3 };
    pen.lines(
      seen.map(([one, other]) => [at[one], at[other]]),
      style,
    );
    if (radius() < 5) return;
    const loops = seen.filter(([one, other]) => one === other);
    pen.discs(
      loops.map(([one]) => [at[one][0] + radius(), at[one][1] - radius()]),
      radius() * 0.8,
      style,
    );
    if (directed)
      pen.lines(
        seen
          .filter(([one, other]) => one !== other)
          .map(([one, other]) => arrowhead(at[one], at[other])),
        style,
      );
  }

  function drawDetail(pen, visible) {
    const [at, size] = [onScreen(), radius()];
    const seen = [...at.keys()].filter((spot) => isInView(at[spot], 40));
    for (const spot of seen) {
      const fill = colourOf(visible.get(spot));
      if (size >= 4) pen.discs([at[spot]], size, { fill, stroke: colours.soft });
      else
        Object.assign(pen.context, { fillStyle: fill }).fillRect(
          at[spot][0] - size,
          at[spot][1] - size,
          2 * size,
          2 * size,
        );
    }
    const write = writer(pen, size >= 7 ? seen.map((spot) => [...at[spot], size]) : []);
    for (const spot of size >= 7 ? seen : []) {
      const [[x, y], state] = [at[spot], visible.get(spot)];
      const [name, [right, down]] = [clipped(names[spot], 24), sides[spot]];
      write(
        name,
        [x + right * (size + 9 + name.length * 3.4), y + down * (size + 13)],
        12,
        colours.ink,
      );
      if (size >= 10 && state !== undefined && distance(state) < Infinity) {
        pen.text(clipped(number(distance(state)), 5), [x, y], 11, { room: size * 1.8 });
      }
    }
    for (const between of size >= 10 ? captions.values() : []) {
      between.forEach((link, i) => {
        const [[x, y], [toX, toY]] = links[link].map((spot) => at[spot]);
        const loop = links[link][0] === links[link][1];
        const share = directed ? 0.62 : 0.5; // nearer the arrow that it belongs to
        const middle = loop
          ? [x + 2 * size, y - 2.3 * size]
          : [x + (toX - x) * share, y + (toY - y) * share];
        write(clipped(texts[link], 28), [middle[0], middle[1] + 13 * i], 10, colours.soft);
      });
    }
  }

  /** A function that writes a text, unless it would lie over what is `taken`: [x, y, half a width]. */
  function writer(pen, taken) {
    return (text, [x, y], size, fill) => {
      const half = text.length * size * 0.28;
      if (
        taken.some(
          ([atX, atY, other]) => Math.abs(atY - y) < 12 && Math.abs(atX - x) < half + other,
        )
      )
        return;
      taken.push([x, y, half]);
      pen.text(text, [x, y], size, { fill, halo: colours.paper });
    };
  }

  function spotAt([x, y]) {
    const gaps = onScreen().map(([atX, atY]) => Math.hypot(atX - x, atY - y));
    const least = gaps.reduce((a, b) => Math.min(a, b));
    return least <= radius() + 12 ? gaps.indexOf(least) : -1;
  }

  Object.assign(extent, { whole: boundsOf(points, 0.05), margin: 44, largest: 220 });
  return {
    noun,
    round: true,
    closeScale: 70,
    pointOf: (spot) => points[spot],
    placeName: (spot) => names[spot],
    textAt: () => "",
    drawFrame: () => {},
    ...{ radius, spotAt, drawGround, drawDetail },
  };
}

/** False for a line that lies wholly to one side of the view. */
const mayCross = ([x, y], [toX, toY]) =>
  Math.max(x, toX) >= 0 &&
  Math.max(y, toY) >= 0 &&
  Math.min(x, toX) <= camera.width &&
  Math.min(y, toY) <= camera.height;
