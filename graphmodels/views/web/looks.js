// How states look, where the map does not show it.

/** A look as a small table. The symbols that are not where they were `before` stand out. */
function boardElement(board, before = board) {
  const [rows, old] = [board, before].map(rowsOf);
  const cols = Math.max(...rows.map((row) => row.length));
  const cells = rows.flatMap((row, r) =>
    Array.from({ length: cols }, (_, c) => {
      const text = row[c] ?? "";
      const { wall, bare, token } = symbolOf(text);
      const classes = wall
        ? "wall"
        : bare
          ? ""
          : `${token ? "token" : ""} ${old[r]?.[c] === text ? "" : "changed"}`;
      const cell = element("span", { class: classes }, !wall && !bare && text);
      if (token && !bare) cell.style.background = token;
      return cell;
    }),
  );
  return element(
    "span",
    { class: "board", style: `--rows: ${rows.length}; --cols: ${cols}`, "aria-hidden": true },
    cells,
  );
}

/** A state's look, if the map does not show it and no side is longer than `most`. */
function thumbnail(state, most, before) {
  const board = !data.looks?.onGrid && lookOf(state);
  return (
    board &&
    board.length <= most &&
    board.every((row) => row.length <= most) &&
    boardElement(board, before)
  );
}

function drawLook() {
  const { state } = chosen;
  const look = lookOf(state);
  byId("look").textContent = look
    ? look.map((row) => (Array.isArray(row) ? row.join(" ") : row)).join("\n")
    : "";
  if (ground) return;
  const before = lookOf(isOnRoute() ? route[chosen.step - 1] : states.before[state]);
  fill(byId("portrait"), [
    look ? boardElement(look, before) : soft("The page had no room for this state's look."),
  ]);
}
