// Video files, animated GIFs and the webcam, each of which refills a texture.

import { EPSILON, wrap } from "./maths.js";

/** While playing, a video that is off by more seconds than this seeks. */
const LONGEST_DRIFT = 0.25;

/** @type {(element: HTMLVideoElement, event: string) => Promise<void>} */
function videoEvent(element, event) {
  return new Promise((resolve, reject) => {
    element.addEventListener(event, resolve.bind(null, undefined), { once: true });
    element.onerror = () => {
      reject(new Error("This browser cannot play the sketch's video."));
    };
  });
}

/** The rows that a video or an image has now, scaled to a texture. */
export class Grabber {
  /** @param {number[]} size */
  constructor([width, height]) {
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("This browser has no 2D canvas.");
    this.context = context;
    context.globalCompositeOperation = "copy";
  }

  /** @type {(source: CanvasImageSource, flip?: boolean) => Uint8ClampedArray<ArrayBuffer>} */
  grab(source, flip = false) {
    const { width, height } = this.context.canvas;
    this.context.setTransform(1, 0, 0, flip ? -1 : 1, 0, flip ? height : 0);
    this.context.drawImage(source, 0, 0, width, height);
    return this.context.getImageData(0, 0, width, height).data;
  }
}

export class Video {
  /**
   * @param {VideoDesc} desc
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {import("./gpu.js").Texture} texture
   */
  constructor(desc, bytes, texture) {
    this.desc = desc;
    this.bytes = bytes;
    this.texture = texture;
    this.seconds = desc.frames / desc.rate;
    this.shown = -1;
    this.element = Object.assign(document.createElement("video"), { muted: true, loop: true, playsInline: true });
    this.grabber = new Grabber(texture.size);
    this.loaded = desc.ends ? Promise.resolve() : videoEvent(this.element, "loadeddata");
    if (!desc.ends) this.element.src = URL.createObjectURL(new Blob([bytes], { type: "video/webm" }));
  }

  /** @param {number} time */
  frameAt(time) {
    const { ends, rate, frames } = this.desc;
    if (!ends) return wrap(Math.floor(time * rate + EPSILON), frames);
    return Math.max(
      ends.findIndex((end) => end > wrap(time + EPSILON, this.seconds)),
      0,
    );
  }

  /**
   * @param {number} time
   * @param {boolean} isExact Whether to wait for the very frame of that time.
   */
  async update(time, isExact) {
    const { element, desc } = this;
    const frame = this.frameAt(time - desc.framesBehind / desc.rate);
    const middle = (frame + 0.5) / desc.rate;
    if (frame === this.shown) return;
    if (desc.ends) {
      const length = this.bytes.length / desc.frames;
      this.texture.upload(this.bytes.subarray(frame * length, (frame + 1) * length));
      this.shown = frame;
      return;
    }
    await this.loaded;
    if (isExact) element.pause();
    const drift = Math.abs(wrap(element.currentTime - middle + this.seconds / 2, this.seconds) - this.seconds / 2);
    if (isExact || drift > LONGEST_DRIFT) {
      element.currentTime = middle;
      await videoEvent(element, "seeked");
    }
    // A pause that comes before it has begun to play is no error.
    if (!isExact && element.paused) element.play().catch(() => undefined);
    this.texture.upload(this.grabber.grab(element));
    this.shown = isExact ? frame : -1;
  }

  /** @type {(name: string, time: number) => number} */
  value(name, time) {
    if (name === "time") return wrap(time, this.seconds);
    if (name === "current-frame") return this.frameAt(time);
    if (name === "duration") return this.seconds;
    return name === "frame-rate" ? this.desc.rate : this.desc.frames;
  }
}

export class Webcam {
  static async open() {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { aspectRatio: 4 / 3 } });
    const element = Object.assign(document.createElement("video"), {
      muted: true,
      playsInline: true,
      srcObject: stream,
    });
    await element.play();
    return new Webcam(stream, element);
  }

  /**
   * @param {MediaStream} stream
   * @param {HTMLVideoElement} element
   */
  constructor(stream, element) {
    this.stream = stream;
    this.element = element;
  }

  close() {
    for (const track of this.stream.getTracks()) track.stop();
  }
}
