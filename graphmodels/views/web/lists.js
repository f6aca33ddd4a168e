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
