// Making elements. Text from the graph reaches the page only as text nodes or on the canvas.

const byId = (id) => document.getElementById(id);

/** Attributes that are functions become handlers, and children that are false are left out. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, children) {
  node.replaceChildren();
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const element = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
const soft = (text) => element("span", { class: "soft" }, text);
const svgPath = (classes, d) =>
  filled(document.createElementNS(byId("wires").namespaceURI, "path"), { class: classes, d }, []);

/** Replace what a box holds. If the focus was inside, it goes to the current item, or `otherwise`. */
function refill(box, children, otherwise = byId("state")) {
  const focused = box.contains(document.activeElement);
  fill(box, children);
  if (focused)
    (box.querySelector("[aria-current=true]") ?? otherwise).focus({ preventScroll: true });
}

const number = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(10)));
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const clipped = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
