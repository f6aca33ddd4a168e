// Writing numbers, and shortening text.

const SIGNIFICANT_DIGITS = 10;
const DIGITS_ON_MAP = 4;

/**
 * Write a whole number exactly, and round any other so that 0.1 + 0.2 is written as 0.3.
 * @param {number} value
 */
export function formatNumber(value) {
  if (value === -Infinity) return "-inf";
  if (Number.isInteger(value)) return String(value);
  return String(Number(value.toPrecision(SIGNIFICANT_DIGITS)));
}

/**
 * Write a number for a map, where there is little room. It keeps its whole part.
 * @param {number} value
 */
export function shortNumber(value) {
  const isLarge = Math.abs(value) >= 10 ** DIGITS_ON_MAP;
  return formatNumber(isLarge ? Math.round(value) : Number(value.toPrecision(DIGITS_ON_MAP)));
}

/**
 * Write a count with its noun, such as "1 step" or "1,200 steps".
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  const ending = count === 1 ? "" : "s";
  return `${count.toLocaleString("en")} ${noun}${ending}`;
}

/**
 * Shorten a text that is too long, and end it with an ellipsis.
 * @param {string} text
 * @param {number} maxLength
 */
export function truncate(text, maxLength) {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1)}…`;
}
