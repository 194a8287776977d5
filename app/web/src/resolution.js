// Lowers the resolution while the GPU is slow, and raises it again once that has time to spare.

import { clamp } from "./maths.js";

/** In milliseconds: a frame that is too slow, and what a change of resolution aims for. */
const [SLOW_FRAME, AIM] = [45, 25];
/** Frames are judged together once there are so many, or they have taken so many milliseconds. */
const [FRAMES_JUDGED, TIME_JUDGED] = [30, 600];
const LOWEST_SCALE = 0.2;
/** A phone's screen has more pixels than anybody can tell apart in a moving image. */
const HIGHEST_DENSITY = 2;

/**
 * The factors by which the canvas's `object-fit` scales the width and the height of an image into a box.
 * @param {Element} canvas
 * @param {number[]} image
 * @param {number[]} box
 */
export function fitScale(canvas, image, box) {
  const factors = box.map((side, axis) => side / image[axis] || 0);
  const fit = getComputedStyle(canvas).objectFit;
  return fit === "fill" ? factors : factors.fill(fit === "cover" ? Math.max(...factors) : Math.min(...factors));
}

export class Resolution {
  /** @param {number[] | null} fixed @param {number[] | null} aspectRatio */
  constructor(fixed, aspectRatio) {
    this.fixed = fixed;
    this.aspectRatio = aspectRatio;
    this.scale = 1;
    /** @type {number[]} */
    this.frameTimes = [];
  }

  /** The pixels of the image to one of the page's. */
  get density() {
    return this.fixed ? 1 : this.scale * Math.min(devicePixelRatio, HIGHEST_DENSITY);
  }

  /** @param {Element} canvas */
  of(canvas) {
    const box = [canvas.clientWidth, canvas.clientHeight];
    const sides = this.aspectRatio ?? box;
    const zoom = fitScale(canvas, sides, box);
    return this.fixed ?? sides.map((side, axis) => clamp(Math.round(side * zoom[axis] * this.density), 1, 8192));
  }

  /** @param {number} milliseconds */
  noteFrame(milliseconds) {
    const all = this.frameTimes;
    all.push(milliseconds);
    if (all.length < 3 || (all.length < FRAMES_JUDGED && all.reduce((a, b) => a + b) < TIME_JUDGED)) return;
    const median = all.sort((a, b) => a - b)[all.length >> 1];
    if (median > SLOW_FRAME || median < AIM / 2) {
      this.scale = clamp(this.scale * Math.min(Math.sqrt(AIM / median), 1.25), LOWEST_SCALE, 1);
    }
    all.length = 0;
  }
}
