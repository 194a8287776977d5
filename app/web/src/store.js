// The render targets and storage buffers that passes write.

import { Texture } from "./gpu.js";
import { count } from "./maths.js";

/** @typedef {{ front: Texture, back: Texture | null, fade: Texture[] }} Target */

export class Store {
  /**
   * @param {import("./gpu.js").Gpu} gpu
   * @param {TargetDesc[]} targetDescs
   * @param {BufferDesc[]} bufferDescs
   */
  constructor(gpu, targetDescs, bufferDescs) {
    this.gpu = gpu;
    this.targetDescs = targetDescs;
    this.bufferDescs = bufferDescs;
    /** @type {Target[]} */
    this.targets = [];
    /** @type {GPUBuffer[]} */
    this.buffers = [];
    /** For each pass that runs once and has run, its inputs at that time. @type {Map<string, string>} */
    this.done = new Map();
    /** What has been replaced, and may be in use until the next submission. @type {{ destroy: () => void }[]} */
    this.retired = [];
  }

  /** Empties everything. */
  clear() {
    for (const target of this.targets.splice(0)) this.retire(target);
    this.retired.push(...this.buffers.splice(0));
    this.done.clear();
  }

  /** @param {Target} target */
  retire({ front, back, fade }) {
    this.retired.push(...[front, back ?? front, ...fade].map((texture) => texture.raw));
  }

  /**
   * Gives every target and buffer the size that it is to have now. Each keeps what fits.
   * @param {import("./maths.js").Scope} scope
   * @param {GPUCommandEncoder} encoder
   */
  prepare(scope, encoder) {
    for (const resource of this.retired.splice(0)) resource.destroy();
    for (const [index, desc] of this.targetDescs.entries()) {
      const [width, height, depth] = desc.size.map((side) => Math.max(count(side, scope), 1));
      const size = desc.shape.startsWith("cube") ? [width, width, 6] : [width, height, desc.shape === "2d" ? 1 : depth];
      const old = this.targets.at(index);
      if (old?.front.size.join() === size.join()) continue;
      const usage =
        (desc.isDrawn ? GPUTextureUsage.RENDER_ATTACHMENT : 0) | (desc.isStored ? GPUTextureUsage.STORAGE_BINDING : 0);
      const front = new Texture(this.gpu, size, desc, usage);
      this.targets[index] = {
        front,
        back: desc.hasFeedback ? new Texture(this.gpu, size, desc, usage) : null,
        fade: [],
      };
      if (old) {
        front.copyFrom(old.front, encoder);
        front.makeMipmaps(encoder);
        this.retire(old);
      }
    }
    for (const [index, desc] of this.bufferDescs.entries()) {
      const [size, old] = [
        desc.size + desc.stride * Math.max(count(desc.elements, scope) - 1, 0),
        this.buffers.at(index),
      ];
      if (old?.size === size) continue;
      this.buffers[index] = this.gpu.buffer(GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC, size);
      if (old) {
        encoder.copyBufferToBuffer(old, 0, this.buffers[index], 0, Math.min(size, old.size));
        this.retired.push(old);
      }
    }
  }
}
