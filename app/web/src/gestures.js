// The pointer and the keyboard as shaders see them: the viewer's own, or those of the take.

import { EPSILON, partitionPoint } from "./maths.js";

/** The rows of the keyboard's texture, each with a column for every key code. */
const [HELD, PRESSED, TOGGLED, RELEASED] = [0, 256, 512, 768];

/**
 * @param {Gesture} gesture
 * @param {number[]} screen
 * @param {boolean} isLetterboxed The gesture's own screen keeps its proportions, in the middle of the new one.
 * @returns {Gesture} With its positions in pixels of `screen`.
 */
function resized(gesture, screen, isLetterboxed) {
  const from = gesture.screen.map((side) => Math.max(side, 1));
  const fitted = screen.map((side, axis) =>
    isLetterboxed ? Math.min(side, (from[axis] * screen[1 - axis]) / from[1 - axis]) : side,
  );
  /** @type {(value: number, axis: number) => number} */
  const place = (value, axis) => (value * fitted[axis]) / from[axis] + (screen[axis] - fitted[axis]) / 2;
  const { hover, drag } = gesture;
  // The signs of a press say whether it is held, and zeros that there has been none.
  const [x, y] = drag[0] || drag[1] ? [place(drag[0], 0), place(drag[1], 1)] : [0, 0];
  const [z, w] = drag.slice(2).map((value, axis) => Math.sign(value) * place(Math.abs(value), axis));
  return { ...gesture, hover: hover && [place(hover[0], 0), place(hover[1], 1)], drag: [x, y, z, w] };
}

export class Gestures {
  /**
   * @param {Gesture[]} take
   * @param {boolean} hasBrush
   */
  constructor(take, hasBrush) {
    this.take = take;
    this.hasBrush = hasBrush;
    /** @type {Gesture} */
    this.live = { time: 0, screen: [1, 1], hover: null, drag: [0, 0, 0, 0], buttons: [0, 0, 0], keys: [] };
    /** The viewer has pressed something, and so has taken over from the take. */
    this.hasTakenOver = false;
  }

  /**
   * @param {number} time
   * @param {number[]} screen
   * @returns {Gesture} With its positions in pixels of `screen`.
   */
  at(time, screen) {
    const next = partitionPoint(this.take, (gesture) => gesture.time <= time + EPSILON);
    const isOver = next === this.take.length && this.live.hover !== null;
    const recorded = this.hasTakenOver || isOver ? undefined : this.take.at(Math.max(next - 1, 0));
    return resized(recorded ?? this.live, screen, this.hasBrush);
  }

  /**
   * @param {[number, number]} position In pixels of `screen`, from its bottom left.
   * @param {number[]} screen
   * @param {number} held The bits of the buttons, as in a pointer event.
   */
  point(position, screen, held) {
    // The viewer goes on from where the take leaves the pointer, so that a view which follows it does not jump.
    const last = this.take.at(-1);
    const before = last && this.live.hover === null ? last : this.live;
    let [x, y, fromX, fromY] = resized(before, screen, this.hasBrush).drag;
    if (held & 1) [x, y] = position.map(Math.floor);
    if (held & 1 && !this.live.buttons[0]) [fromX, fromY] = [Math.max(x, 1), Math.max(y, 1)];
    this.hasTakenOver ||= held !== 0;
    /** @type {Triple} */
    const buttons = [held & 1, (held >> 1) & 1, (held >> 2) & 1];
    // A click counts as held for one step, however short it was.
    const drag = [x, y, held & 1 || fromY > 0 ? fromX : -Math.abs(fromX), fromY];
    Object.assign(this.live, { hover: position, screen, buttons, drag });
  }

  /**
   * @param {number} code
   * @param {boolean} isDown
   */
  key(code, isDown) {
    const keys = new Set(this.live.keys);
    if (code > 255 || keys.has(HELD + code) === isDown) return;
    for (const row of isDown ? [HELD, TOGGLED] : [HELD]) {
      if (!keys.delete(row + code)) keys.add(row + code);
    }
    this.live.keys = [...keys.add((isDown ? PRESSED : RELEASED) + code)];
    this.hasTakenOver = true;
  }

  releaseKeys() {
    for (const code of this.live.keys.filter((key) => key < PRESSED)) this.key(code, false);
  }

  /** Clears what lasts for one step. */
  endStep() {
    const { drag, buttons, keys } = this.live;
    drag[2] = buttons[0] ? drag[2] : 0 - Math.abs(drag[2]);
    drag[3] = 0 - Math.abs(drag[3]);
    this.live.keys = keys.filter((key) => key < PRESSED || (key >= TOGGLED && key < RELEASED));
  }
}
