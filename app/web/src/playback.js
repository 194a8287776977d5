// Decides which steps and frames are drawn. After a seek, the frame is the one that a run from time 0 reaches.

import { EPSILON, partitionPoint } from "./maths.js";

/** @typedef {import("./feeds.js").Step} Step */

/** The frames in a second of the run that a sketch without a simulation counts its frames by. */
const FRAME_RATE = 60;
/** A frame takes no more steps than there are in so many seconds. Where the GPU is too slow, the steps get longer. */
const LONGEST_CATCHING_UP = 0.07;
/** Time that is overdue by more than so many seconds is left out, as a step that covered it would be far too long. */
const LONGEST_BACKLOG = 0.5;
const STEPS_IN_FLIGHT = 8;

export class Playback {
  /** @param {import("./renderer.js").Renderer} renderer */
  constructor(renderer) {
    this.renderer = renderer;
    this.show = renderer.show;
    /** The latest step of a simulation, or else the latest frame. @type {Step | null} */
    this.step = null;
  }

  restart() {
    this.step = null;
    this.renderer.store.clear();
  }

  /** @type {(step: Step | null, rate: number) => Step} */
  stepAfter(step, rate) {
    const [time, number] = step ? [step.time, step.number + 1] : [-1 / rate, 0];
    const regular = (Math.floor((time + EPSILON) * rate) + 1) / rate;
    const { ticks } = this.show.take;
    const [recorded, delta] = ticks.at(partitionPoint(ticks, (tick) => tick[0] <= time + EPSILON)) ?? [Infinity, 0];
    if (recorded < Infinity && !this.renderer.gestures.hasTakenOver) return { number, time: recorded, delta };
    return { number, time: regular, delta: Math.abs((regular - time) * rate - 1) < 1e-3 ? 1 / rate : regular - time };
  }

  /** One step that stands for `stride` of them, as far as they are due by `time`.
   * @type {(rate: number, stride: number, time: number) => Step} */
  nextStep(rate, stride, time) {
    const step = this.stepAfter(this.step, rate);
    for (let count = 1; count < stride; count++) {
      const later = this.stepAfter(step, rate);
      if (later.time > time + EPSILON) break;
      Object.assign(step, { time: later.time, delta: step.delta + later.delta });
    }
    return step;
  }

  /**
   * @param {number} time
   * @param {(fraction: number) => boolean} report Says whether to go on with a run-up.
   */
  async seek(time, report) {
    const { renderer, show } = this;
    renderer.gestures.hasTakenOver = false;
    if (show.stepRate !== null) {
      if (this.step && this.step.time > time + EPSILON) this.restart();
      await this.runUp(show.stepRate, time, true, report);
      return;
    }
    // The first frame and the last of each scene may leave something in a render target that is still there.
    const keepsOutput = show.sceneEnds.length > 0 || show.passes.some(({ iterations }) => iterations === 0);
    const lastFrames = show.sceneEnds
      .filter((end) => end <= time + 1e-9)
      .map((end) => Math.floor((end - EPSILON) * FRAME_RATE));
    if (keepsOutput) this.restart();
    for (const number of keepsOutput && time > 0 ? [0, ...lastFrames] : []) {
      await renderer.draw({ number, time: number / FRAME_RATE, delta: 1 / FRAME_RATE }, "all", { isExact: true });
    }
    this.step = { number: Math.floor((time + EPSILON) * FRAME_RATE), time, delta: 1 / FRAME_RATE };
    await renderer.draw(this.step, "all", { isExact: true });
  }

  /** Draws the frame for a time that playing has reached. @param {number} time */
  async play(time) {
    const { step, show } = this;
    if (show.stepRate === null) {
      this.step = {
        number: (step?.number ?? -1) + 1,
        time,
        delta: Math.max(time - (step?.time ?? time), 0) || 1 / FRAME_RATE,
      };
      await this.renderer.draw(this.step, "all", { isExact: false });
      return;
    }
    const earliest = time - Math.max(LONGEST_BACKLOG, 1 / show.stepRate);
    if (step && step.time < earliest)
      this.step = { ...step, time: Math.floor(earliest * show.stepRate) / show.stepRate };
    await this.runUp(show.stepRate, time, false, () => true);
  }

  /** Draws a paused frame again, without a step. @param {number} time */
  async redraw(time) {
    if (this.step)
      await this.renderer.draw(this.step, this.show.stepRate === null ? "all" : "display", { isExact: true, time });
  }

  /** @type {(rate: number, time: number, isExact: boolean, report: (fraction: number) => boolean) => Promise<void>} */
  async runUp(rate, time, isExact, report) {
    const [{ renderer, show }, from] = [this, this.step?.time ?? 0];
    const stride = isExact ? 1 : Math.ceil((time - from) / LONGEST_CATCHING_UP);
    for (let step = this.nextStep(rate, stride, time); step.time <= time + EPSILON || !this.step;) {
      this.step = step;
      const next = this.nextStep(rate, stride, time);
      const isShown = Math.abs(step.time - time) <= EPSILON;
      const leavesOutput =
        step.number === 0 || show.sceneEnds.some((end) => step.time < end && end <= next.time + 1e-9);
      await renderer.draw(step, isShown || leavesOutput ? "all" : "simulation", { isExact });
      if (isShown) return;
      if (isExact && step.number % STEPS_IN_FLIGHT === 0) {
        await renderer.finish();
        if (!report((step.time - from) / (time - from))) return;
      }
      step = next;
    }
    await renderer.draw(this.step, "display", { isExact, time });
  }
}
