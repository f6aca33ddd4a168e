// Searching and grouping arrays.

/**
 * Return every index at which a column holds a value.
 * @param {number[]} column
 * @param {number} value
 */
export function indicesOf(column, value) {
  const indices = [];
  let index = column.indexOf(value);
  while (index >= 0) {
    indices.push(index);
    index = column.indexOf(value, index + 1);
  }
  return indices;
}

/**
 * Return the first index at which an ascending column is at least a value, or else its length.
 * @param {number[]} column
 * @param {number} value
 */
export function firstAtLeast(column, value) {
  let low = 0;
  let high = column.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (column[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Return the items that have the lowest score.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} scoreOf
 */
export function lowestBy(items, scoreOf) {
  const scores = items.map(scoreOf);
  const lowest = scores.reduce((least, score) => Math.min(least, score), Infinity);
  return items.filter((_, index) => scores[index] === lowest);
}

/**
 * Return the items that have each key, in order. This is `Map.groupBy`, for older browsers.
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
