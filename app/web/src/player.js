// Plays a show on a canvas: the clock, the sound, the size of the image, and one queue for all that draws.

import { Playback } from "./playback.js";
import { Resolution } from "./resolution.js";
import { Speaker } from "./speaker.js";

/** A frame that comes later than so many seconds, as after a hidden tab, moves the clock by only this much. */
const LONGEST_FRAME = 0.25;
/** A simulation starts again at another size only within its first seconds. After that it is scaled. */
const SETTLING_TIME = 4;
/** @type {GPUBlendState} */
const PREMULTIPLY = { color: { srcFactor: "src-alpha" }, alpha: {} };

export class Player extends EventTarget {
  /**
   * @param {import("./renderer.js").Renderer} renderer
   * @param {HTMLCanvasElement} canvas
   * @param {number[] | null} size
   */
  constructor(renderer, canvas, size) {
    super();
    this.renderer = renderer;
    this.show = renderer.show;
    this.canvas = canvas;
    this.playback = new Playback(renderer);
    this.resolution = new Resolution(size, this.show.aspectRatio);
    const context = canvas.getContext("webgpu");
    if (!context) throw new Error("This browser cannot draw with WebGPU on a canvas.");
    this.context = context;
    const { device } = renderer.gpu;
    context.configure({
      device,
      format: navigator.gpu.getPreferredCanvasFormat(),
      alphaMode: this.show.isTransparent ? "premultiplied" : "opaque",
    });
    device.onuncapturederror = ({ error }) => {
      this.fail(`This graphics adapter cannot play the sketch: ${error.message.split("\n")[0]}`);
    };
    void device.lost.then(({ reason }) => {
      if (reason !== "destroyed") this.fail("The graphics device was lost. Reload the page to go on.");
    });
    this.time = 0;
    this.isPlaying = false;
    this.isInView = true;
    /** The fraction that is done of a run-up. @type {number | null} */
    this.progress = null;
    this.error = "";
    /** @type {Speaker | null} */
    this.speaker = null;
    /** All drawing waits its turn here. @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    this.seeks = 0;
    this.isRedrawQueued = false;
    this.isRunning = false;
  }

  /** The time after which the sketch starts again. */
  get length() {
    return this.show.length ?? this.renderer.media.soundtrack?.clip.seconds ?? null;
  }

  announce() {
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} message */
  fail(message) {
    this.error ||= message;
    this.pause();
  }

  /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
  enqueue(work) {
    const result = this.queue.then(work);
    this.queue = result.catch((/** @type {unknown} */ error) => {
      this.fail(error instanceof Error ? error.message : String(error));
    });
    return result;
  }

  /** Returns once the frame that `draw` makes is on the canvas. @param {() => Promise<void>} draw */
  async present(draw) {
    const { renderer, canvas } = this;
    await draw();
    const [width, height] = renderer.screen;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    renderer.gpu.submit((encoder) => {
      renderer.present(encoder, this.context.getCurrentTexture(), this.show.isTransparent ? PREMULTIPLY : undefined);
    });
    await renderer.finish();
    this.announce();
  }

  /** Says whether a simulation had to start again to take the size that fits. @param {boolean} mayRestart */
  resize(mayRestart) {
    const { renderer, playback } = this;
    const size = this.resolution.of(this.canvas);
    const hasState = this.show.stateDependsOnSize && playback.step !== null;
    if (size.join() === renderer.screen.join() || (hasState && !mayRestart)) return false;
    Object.assign(renderer, { screen: size, density: this.resolution.density });
    if (hasState) playback.restart();
    return hasState;
  }

  /** A later seek cuts this one short. @param {number} time */
  seek(time) {
    const seek = ++this.seeks;
    this.time = time;
    return this.enqueue(async () => {
      this.speaker?.stop();
      this.renderer.controls.resumeKeyframes();
      this.resize(time < (this.playback.step?.time ?? 0));
      /** @param {number} fraction */
      const report = (fraction) => {
        this.progress = fraction;
        this.announce();
        return seek === this.seeks;
      };
      await this.present(() => this.playback.seek(time, report).finally(() => (this.progress = null)));
    });
  }

  /** Call this after a change that even a paused frame is to show. */
  redraw() {
    if (this.isRedrawQueued || this.isRunning) return;
    this.isRedrawQueued = true;
    const work = () => {
      this.isRedrawQueued = false;
      this.resize(false);
      return this.present(() => this.playback.redraw(this.time));
    };
    this.enqueue(work).catch(() => undefined);
  }

  snapshot() {
    return this.enqueue(async () => {
      if (this.error) throw new Error(this.error);
      return this.renderer.snapshot();
    });
  }

  play() {
    [this.isPlaying, this.error] = [true, ""];
    void this.run();
  }

  pause() {
    this.isPlaying = false;
    this.announce();
  }

  /** Turns off the sound, the microphone and the webcam. */
  closeDevices() {
    const { media } = this.renderer;
    media.webcam?.close();
    media.microphone?.device.close();
    media.webcam = media.microphone = null;
    if (this.speaker) this.toggleSound();
  }

  toggleSound() {
    const clip = this.renderer.media.soundtrack?.clip;
    void this.speaker?.context.close();
    this.speaker = this.speaker || !clip ? null : new Speaker(clip);
    this.announce();
  }

  /** Draws frames for as long as the sketch plays and can be seen. A still sketch has none to draw. */
  async run() {
    this.announce();
    if (this.isRunning || this.show.isStill) return;
    this.isRunning = true;
    const goesOn = () => this.isPlaying && this.isInView && !document.hidden;
    for (let last = performance.now(); goesOn();) {
      await new Promise(requestAnimationFrame);
      const elapsed = Math.min((performance.now() - last) / 1000, LONGEST_FRAME);
      last = performance.now();
      const seeks = this.seeks;
      await this.enqueue(async () => {
        if (goesOn() && seeks === this.seeks) await this.advance(elapsed);
      }).catch(() => undefined);
    }
    this.speaker?.stop();
    this.renderer.media.pauseVideos();
    this.isRunning = false;
    this.redraw();
  }

  /** @param {number} elapsed */
  async advance(elapsed) {
    const seeks = this.seeks;
    const time = (await this.speaker?.play(this.time)) ?? this.time + elapsed;
    if (seeks !== this.seeks) return;
    this.time = time;
    const isOver = time >= (this.length ?? Infinity);
    const mayRestart = isOver || (time < SETTLING_TIME && !this.renderer.gestures.hasTakenOver);
    if (this.resize(mayRestart) || isOver) {
      this.seek(0).catch(() => undefined);
      return;
    }
    const began = performance.now();
    await this.present(async () => {
      const reached = await this.playback.play(time);
      if (reached === time || seeks !== this.seeks) return;
      this.time = reached;
      this.speaker?.stop();
    });
    // A simulation that has settled on a size cannot follow, and would be judged slower and slower.
    if (this.renderer.density === this.resolution.density) this.resolution.noteFrame(performance.now() - began);
  }
}
