// Vectors, matrices in OpenGL's conventions and column by column, and formulas for sizes.

/** Times this close, in seconds, count as the same. */
export const EPSILON = 1e-6;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(value: number, period: number) => number} */
export const wrap = (value, period) => value - period * Math.floor(value / period);
/** A half rounds away from zero. @type {(value: number) => number} */
export const nearest = (value) => Math.sign(value) * Math.round(Math.abs(value));
/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** @type {(a: number[], b: number[], factor?: number) => number[]} */
export const add = (a, b, factor = 1) => a.map((value, index) => value + factor * b[index]);
/** @type {(a: number[], factor: number) => number[]} */
export const scale = (a, factor) => a.map((value) => value * factor);
/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
/** @type {(a: number[], b: number[]) => number[]} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: number[], otherwise: number[]) => number[]} */
export const normalise = (a, otherwise) => (dot(a, a) > 0 ? scale(a, 1 / Math.hypot(...a)) : otherwise);

/**
 * The number of items at the start of a sorted list for which `isBefore` holds.
 * @type {<T>(items: T[], isBefore: (item: T) => boolean) => number}
 */
export function partitionPoint(items, isBefore) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {number[][]} matrices */
export function multiply(...matrices) {
  return matrices.reduce((a, b) =>
    times(16, (at) =>
      dot(
        times(4, (k) => a[4 * k + (at % 4)]),
        b.slice(at - (at % 4)),
      ),
    ),
  );
}

/**
 * @param {number[][]} basis The directions right, up and backwards.
 * @param {number[]} eye
 */
export function viewMatrix(basis, eye) {
  const columns = [0, 1, 2].flatMap((axis) => [...basis.map((direction) => direction[axis]), 0]);
  return [...columns, ...basis.map((direction) => -dot(direction, eye)), 1];
}

/** @type {Record<string, (a: number, b: number) => number>} */
const OPERATORS = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  min: Math.min,
  max: Math.max,
  pow: Math.pow,
  floor: Math.floor,
  ceil: Math.ceil,
  round: nearest,
  abs: Math.abs,
  sqrt: Math.sqrt,
};

/** @typedef {{ screen: number[], value: (control: string) => number[] | undefined }} Scope */

/** @type {(formula: Formula, scope: Scope) => number} */
export function evaluate(formula, scope) {
  if (typeof formula === "string") return scope.screen[formula === "width" ? 0 : 1];
  if ("number" in formula) return formula.number;
  if ("control" in formula) return scope.value(formula.control)?.[0] ?? 0;
  const [a = 0, b = 0] = formula.apply[1].map((operand) => evaluate(operand, scope));
  return OPERATORS[formula.apply[0]](a, b);
}

/** @type {(formula: Formula, scope: Scope) => number} */
export const count = (formula, scope) => Math.max(Math.floor(evaluate(formula, scope) + EPSILON), 0) || 0;
