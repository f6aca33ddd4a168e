// Which part of the map is in view. The map's unit is one cell, or about one link.

const canvas = byId("map");
const camera = { x: 0, y: 0, scale: 1, width: 1, height: 1 };
/** The whole map, and the part of it that Fit shows: [left, top, right, bottom]. */
const extent = { whole: [0, 0, 1, 1], fitted: [0, 0, 1, 1], margin: 0, largest: 96 };

const toScreen = ([x, y]) => [
  (x - camera.x) * camera.scale + camera.width / 2,
  (y - camera.y) * camera.scale + camera.height / 2,
];
const toMap = ([x, y]) => [
  (x - camera.width / 2) / camera.scale + camera.x,
  (y - camera.height / 2) / camera.scale + camera.y,
];
const isInView = ([x, y], slack = 0) =>
  x >= -slack && y >= -slack && x <= camera.width + slack && y <= camera.height + slack;

function boundsOf(points, slack) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    box[0] = Math.min(box[0], x - slack);
    box[1] = Math.min(box[1], y - slack);
    box[2] = Math.max(box[2], x + slack);
    box[3] = Math.max(box[3], y + slack);
  }
  return box;
}

function scaleFor([left, top, right, bottom]) {
  const [width, height] = [camera.width, camera.height].map((side) =>
    Math.max(1, side - 2 * extent.margin),
  );
  return Math.min(width / (right - left), height / (bottom - top), extent.largest);
}

function fit() {
  const [left, top, right, bottom] = extent.fitted;
  Object.assign(camera, {
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    scale: scaleFor(extent.fitted),
  });
}

/** The map never leaves the view, and is centred on any side on which it all fits. */
function centreOn([x, y]) {
  const [left, top, right, bottom] = extent.whole;
  const within = (value, low, high, pixels) => {
    const half = (pixels / 2 - extent.margin) / camera.scale;
    return high - low <= 2 * half ? (low + high) / 2 : clamp(value, low + half, high - half);
  };
  camera.x = within(x, left, right, camera.width);
  camera.y = within(y, top, bottom, camera.height);
}

const panBy = (right, down) =>
  centreOn([camera.x + right / camera.scale, camera.y + down / camera.scale]);

/** Zoom so that what is under a point of the screen stays there. */
function zoomAt(point, factor) {
  const before = toMap(point);
  camera.scale = clamp(camera.scale * factor, scaleFor(extent.whole), 4 * extent.largest);
  const after = toMap(point);
  centreOn([camera.x + before[0] - after[0], camera.y + before[1] - after[1]]);
}
