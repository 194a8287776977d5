// Draws frames of a show. A frame is a function of its step, the gestures, the controls and what the store holds.

import { Analyser } from "./analyser.js";
import { CAMERA_CONTROLS, Camera } from "./camera.js";
import { Clip, SAMPLE_RATE } from "./clip.js";
import { Controls } from "./controls.js";
import { Gestures } from "./gestures.js";
import { Gpu, Texture } from "./gpu.js";
import { Media } from "./media.js";
import { Pass } from "./pass.js";
import { Store } from "./store.js";

/** @typedef {import("./feeds.js").Step} Step */
/** @typedef {"all" | "simulation" | "display"} Passes */

/** A sound shader computes its samples as the pixels of square blocks. */
const SOUND_SIDE = 256;
const SOUND_BLOCK = SOUND_SIDE ** 2;

export class Renderer {
  /** @param {import("./bundle.js").Bundle} bundle */
  static async create(bundle) {
    const gpu = await Gpu.open(bundle.show.blitWgsl);
    const renderer = new Renderer(gpu, bundle, await Media.load(gpu, bundle));
    await Promise.all([renderer.compile(bundle.show.passes), renderer.addSoundShader()]);
    return renderer;
  }

  /**
   * @param {Gpu} gpu
   * @param {import("./bundle.js").Bundle} bundle
   * @param {Media} media
   */
  constructor(gpu, bundle, media) {
    this.gpu = gpu;
    this.bundle = bundle;
    this.show = bundle.show;
    this.media = media;
    this.store = new Store(gpu, this.show.targets, this.show.buffers);
    this.controls = new Controls(this.show);
    this.gestures = new Gestures(this.show.take.gestures, this.show.hasBrush);
    /** @type {Pass[]} */
    this.passes = [];
    /** The size of the image in pixels, and the pixels to one of the page's. */
    this.screen = [1, 1];
    this.density = 1;
  }

  /** @param {PassDesc[]} descs */
  async compile(descs) {
    this.passes = await Promise.all(descs.map((desc) => Pass.create(this, this.bundle, desc)));
  }

  /** The sound shader's clip is filled a block at a time, with the values that the page was baked with. */
  async addSoundShader() {
    const { gpu, media, show } = this;
    if (!show.sound) return;
    const store = new Store(gpu, [show.sound.target], []);
    const [pass, controls] = [
      await Pass.create({ gpu, store, media }, this.bundle, show.sound.pass),
      new Controls(show),
    ];
    const length = Math.round(show.sound.seconds * SAMPLE_RATE);
    const sides = [new Float32Array(length), new Float32Array(length)];
    /** @param {number} number */
    const synthesise = async (number) => {
      const frame = this.frame({ number, time: 0, delta: 1 / 60 }, (name) => controls.byName.get(name)?.value);
      const bytes = await gpu.read(16 * SOUND_BLOCK, (encoder, buffer) => {
        store.prepare(frame, encoder);
        pass.record(frame, encoder);
        encoder.copyTextureToBuffer({ texture: store.targets[0].front.raw }, { buffer, bytesPerRow: 16 * SOUND_SIDE }, [
          SOUND_SIDE,
          SOUND_SIDE,
        ]);
      });
      const texels = new Float32Array(bytes);
      for (const [side, samples] of sides.entries()) {
        const block = samples.subarray(number * SOUND_BLOCK, (number + 1) * SOUND_BLOCK);
        block.set(block.map((_, index) => Math.min(Math.max(texels[4 * index + side] || 0, -1), 1)));
      }
      await pass.checkLoops();
    };
    /** @type {Promise<void>[]} */
    const blocks = [];
    /** @type {(from: number, to: number) => Promise<void>} */
    const fill = async (from, to) => {
      const [first, last] = [Math.max(from, 0) * SAMPLE_RATE, Math.min(to * SAMPLE_RATE, length - 1)];
      for (let block = Math.floor(first / SOUND_BLOCK); block * SOUND_BLOCK <= last; block++)
        await (blocks[block] ??= synthesise(block));
    };
    media.soundtrack = new Analyser(new Clip(sides, fill));
  }

  /** @param {number} time */
  beat(time) {
    return ((time - this.show.tempo.firstBeat) * this.show.tempo.bpm) / 60;
  }

  /** @param {(control: string) => number[] | undefined} value */
  camera(value) {
    return new Camera(CAMERA_CONTROLS.map((name, index) => value(name) ?? this.show.camera[index]));
  }

  /** @type {(step: Step, value: (control: string) => number[] | undefined, gestureTime?: number) => import("./feeds.js").Frame} */
  frame(step, value, gestureTime = step.time) {
    const { screen, density, show } = this;
    return {
      step,
      value,
      screen,
      density,
      beat: this.beat(step.time),
      bpm: show.tempo.bpm,
      date: new Date(),
      levels: [],
      gesture: this.gestures.at(gestureTime, screen),
      camera: this.camera(value),
      overlap: (name) =>
        this.passes.find(({ desc }) => desc.name === name)?.scene(step.time) ?? { progress: 0, isLeaving: false },
    };
  }

  /**
   * @param {Step} step
   * @param {Passes} passes
   * @param {{ isExact: boolean, time?: number }} options With a `time`, a step's result is shown a little later.
   */
  async draw(step, passes, { isExact, time = step.time }) {
    const { show, controls, media } = this;
    if (controls.hasSetConstant && show.adjustablePasses && this.passes[0].desc !== show.adjustablePasses[0]) {
      await this.compile(show.adjustablePasses);
    }
    await media.update(time, this.gestures.at(step.time, this.screen).keys, isExact);
    const values = controls.at(time, this.beat(time), (band, ago) => media.heard.amplitude(band, ago));
    const frame = this.frame({ ...step, time }, (name) => values.get(name), step.time);
    if (show.usesLevels) frame.levels = media.heard.levels();
    this.gpu.submit((encoder) => {
      this.store.prepare(frame, encoder);
      for (const pass of this.passes) {
        if (passes === "all" || pass.desc.isSimulated === (passes === "simulation")) pass.record(frame, encoder);
      }
    });
    if (passes !== "display") {
      this.gestures.endStep();
      controls.releaseTriggers();
    }
  }

  /** Waits for the GPU, and fails if a loop has run out of budget. */
  async finish() {
    await Promise.all([this.gpu.device.queue.onSubmittedWorkDone(), ...this.passes.map((pass) => pass.checkLoops())]);
  }

  /**
   * Draws the latest frame into a texture, with its top row first.
   * @param {GPUCommandEncoder} encoder
   * @param {GPUTexture} texture
   * @param {GPUBlendState} [blend]
   */
  present(encoder, texture, blend) {
    const { front } = this.store.targets[this.show.screen];
    const entryPoint = front.size[0] === texture.width && front.size[1] === texture.height ? "flip" : "flip_and_scale";
    this.gpu.blit(encoder, entryPoint, [[0, front.attachment(0).view]], {
      view: texture.createView(),
      format: texture.format,
      blend,
    });
  }

  /** The latest frame as a PNG data URL. */
  async snapshot() {
    const [width, height] = this.screen;
    const { raw: texture } = new Texture(
      this.gpu,
      [width, height, 1],
      { shape: "2d", format: "rgba8unorm" },
      GPUTextureUsage.RENDER_ATTACHMENT,
    );
    const paddedWidth = 64 * Math.ceil(width / 64);
    const bytes = await this.gpu.read(4 * paddedWidth * height, (encoder, buffer) => {
      this.present(encoder, texture);
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * paddedWidth }, [width, height]);
    });
    texture.destroy();
    const pixels = new Uint8ClampedArray(bytes).map((byte, index) =>
      index % 4 === 3 && !this.show.isTransparent ? 255 : byte,
    );
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d")?.putImageData(new ImageData(pixels, paddedWidth), 0, 0);
    return canvas.toDataURL("image/png");
  }
}
