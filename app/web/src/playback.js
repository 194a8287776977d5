// Decides which steps and frames are drawn. After a seek, the frame is the one that a run from time 0 reaches.

import { EPSILON, partitionPoint } from "./maths.js";

/** @typedef {import("./feeds.js").Step} Step */

/** The frames in a second of the run that a sketch without a simulation counts its frames by. */
const FRAME_RATE = 60;
/** A frame takes no more steps than there are in so many seconds. Where the GPU is too slow, the steps get longer. */
const LONGEST_CATCHING_UP = 0.07;
/** Time that is overdue by more than so many seconds is left out, as a step that covered it would be far too long. */
const LONGEST_BACKLOG = 0.5;
/** So many slow frames in a row count as a hitch, and get all their steps. */
const HITCH_FRAMES = 1;
const STEPS_IN_FLIGHT = 8;

export class Playback {
  /** @param {import("./renderer.js").Renderer} renderer */
  constructor(renderer) {
    this.renderer = renderer;
    this.show = renderer.show;
    /** The latest step of a simulation, or else the latest frame. @type {Step | null} */
    this.step = null;
    this.slowFrames = 0;
  }

  restart() {
    this.step = null;
    this.renderer.store.clear();
  }

  /** The time and the delta of the take's next step, while that plays. @param {number} time */
  recordedTickAfter(time) {
    const { ticks } = this.show.take;
    if (this.renderer.gestures.hasTakenOver) return undefined;
    return ticks.at(partitionPoint(ticks, (tick) => tick[0] <= time + EPSILON));
  }

  /** @type {(step: Step | null, rate: number) => Step} */
  stepAfter(step, rate) {
    const [time, number] = step ? [step.time, step.number + 1] : [-1 / rate, 0];
    const regular = (Math.floor((time + EPSILON) * rate) + 1) / rate;
    const recorded = this.recordedTickAfter(time);
    if (recorded) return { number, time: recorded[0], delta: recorded[1] };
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
      await this.runUp(show.stepRate, time, { isExact: true, stride: 1 }, report);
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

  /**
   * Draws the frame for a time that playing has reached. Returns that time, or an earlier one if a take holds it back.
   * @param {number} time
   */
  async play(time) {
    const { step, show } = this;
    if (show.stepRate === null) {
      this.step = {
        number: (step?.number ?? -1) + 1,
        time,
        delta: Math.max(time - (step?.time ?? time), 0) || 1 / FRAME_RATE,
      };
      await this.renderer.draw(this.step, "all", { isExact: false });
      return time;
    }
    const from = step?.time ?? 0;
    const reach = Math.max(LONGEST_CATCHING_UP, 2 / show.stepRate);
    this.slowFrames = time - from > reach ? this.slowFrames + 1 : 0;
    const isSlow = this.slowFrames > HITCH_FRAMES || time - from > Math.max(LONGEST_BACKLOG, reach);
    const recorded = this.recordedTickAfter(from);
    let stride = 1;
    if (isSlow && recorded) {
      // Recorded steps cannot be left out, so time has to wait for them.
      time = Math.min(time, Math.max(from + reach, recorded[0]));
    } else if (isSlow) {
      const earliest = Math.floor((time - Math.max(LONGEST_BACKLOG, reach)) * show.stepRate) / show.stepRate;
      if (step && from < earliest) this.step = { ...step, time: earliest };
      stride = Math.ceil((time - Math.max(from, earliest)) / reach);
    }
    await this.runUp(show.stepRate, time, { isExact: false, stride }, () => true);
    return time;
  }

  /** Draws a paused frame again, without a step. @param {number} time */
  async redraw(time) {
    if (this.step)
      await this.renderer.draw(this.step, this.show.stepRate === null ? "all" : "display", { isExact: true, time });
  }

  /** @type {(rate: number, time: number, pace: { isExact: boolean, stride: number }, report: (fraction: number) => boolean) => Promise<void>} */
  async runUp(rate, time, { isExact, stride }, report) {
    const [{ renderer, show }, from] = [this, this.step?.time ?? 0];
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
