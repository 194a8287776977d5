// The pointer and the keyboard as shaders see them: the viewer's own, or those of the take.

import { EPSILON, partitionPoint } from "./maths.js";

/** The rows of the keyboard's texture, each with a column for every key code. */
const [HELD, PRESSED, TOGGLED, RELEASED] = [0, 256, 512, 768];

export class Gestures {
  /** @param {Gesture[]} take */
  constructor(take) {
    this.take = take;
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
    const gesture = recorded ?? this.live;
    /** @type {(value: number, index: number) => number} */
    const resize = (value, index) => (value * screen[index % 2]) / Math.max(gesture.screen[index % 2], 1);
    const [x, y, z, w] = gesture.drag.map(resize);
    return {
      ...gesture,
      hover: gesture.hover && [resize(gesture.hover[0], 0), resize(gesture.hover[1], 1)],
      drag: [x, y, z, w],
    };
  }

  /**
   * @param {[number, number]} position In pixels of `screen`, from its bottom left.
   * @param {number[]} screen
   * @param {number} held The bits of the buttons, as in a pointer event.
   */
  point(position, screen, held) {
    // The viewer goes on from where the take leaves the pointer, so that a view which follows it does not jump.
    const last = this.take.at(-1);
    if (last && this.live.hover === null) Object.assign(this.live, { screen: last.screen, drag: last.drag });
    const resized = this.live.drag.map((value, index) => (value * screen[index % 2]) / this.live.screen[index % 2]);
    let [x, y, fromX, fromY] = resized;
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
