// Finding and making elements.
//
// Text from the graph reaches the page only as text nodes or on a canvas, and never as markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * A child that is false, undefined or empty is left out, so that `isWanted && child` is a child.
 * @typedef {Node | string | false | undefined} Child
 */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * Return an element of page.html.
 * @param {string} id
 */
export function byId(id) {
  return byIdAs(id, HTMLElement);
}

/**
 * Return an element of page.html that must be of a certain class.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byIdAs(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new TypeError(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * Make an HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  setAttributes(node, attributes);
  fill(node, children.flat());
  return node;
}

/**
 * Make a button.
 * @param {Attributes} attributes
 * @param {() => void} onClick
 * @param {...(Child | Child[])} children
 */
export function button(attributes, onClick, ...children) {
  const node = element("button", attributes, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/**
 * Make a span that has no attributes.
 * @param {...Child} children
 */
export function span(...children) {
  return element("span", {}, children);
}

/**
 * Make a span of grey text.
 * @param {string} text
 */
export function softText(text) {
  return element("span", { class: "soft" }, text);
}

/**
 * Make an SVG path.
 * @param {string} classes
 * @param {string} commands
 */
export function svgPath(classes, commands) {
  const node = document.createElementNS(SVG_NAMESPACE, "path");
  setAttributes(node, { class: classes, d: commands });
  return node;
}

/**
 * Replace the children of an element.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) {
    if (child) parent.append(child);
  }
}

/**
 * Replace the children of an element, one of which may have the keyboard's focus.
 * The focus then goes to the new current item, or else to the box of the selected state.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fillKeepingFocus(parent, children) {
  const hadFocus = parent.contains(document.activeElement);
  fill(parent, children);
  if (hadFocus) {
    const target = currentItem(parent) ?? byId("state");
    target.focus({ preventScroll: true });
  }
}

/**
 * Return the item of a list that is marked as the current one, if any is.
 * @param {Element} list
 * @returns {HTMLElement | null}
 */
export function currentItem(list) {
  return list.querySelector("[aria-current=true]");
}

/**
 * @param {Element} node
 * @param {Attributes} attributes
 */
function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
}
