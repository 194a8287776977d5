// The device, textures with their views, and copies between textures.

import { times } from "./maths.js";

/** The features that sketches can need beyond WebGPU's core. */
const FEATURES = [
  "float32-filterable",
  "float32-blendable",
  "rg11b10ufloat-renderable",
  "texture-formats-tier1",
  "texture-formats-tier2",
];

export class Gpu {
  /** Opens a device with all that the adapter has. @param {string} blitWgsl */
  static async open(blitWgsl) {
    if (!("gpu" in navigator)) {
      throw new Error(
        `This browser has no WebGPU${isSecureContext ? "" : " on a page without HTTPS"}, which the sketch needs.`,
      );
    }
    const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) throw new Error("This browser offers no WebGPU on this device, which the sketch needs.");
    /** @type {Record<string, number>} */
    const requiredLimits = {};
    for (const name in adapter.limits) {
      if (name.startsWith("max")) requiredLimits[name] = Number(Reflect.get(adapter.limits, name));
    }
    const requiredFeatures = /** @type {GPUFeatureName[]} */ (FEATURES.filter((name) => adapter.features.has(name)));
    return new Gpu(await adapter.requestDevice({ requiredFeatures, requiredLimits }), blitWgsl);
  }

  /**
   * @param {GPUDevice} device
   * @param {string} blitWgsl
   */
  constructor(device, blitWgsl) {
    this.device = device;
    this.filtersFloat32 = device.features.has("float32-filterable");
    this.blitModule = device.createShaderModule({ code: blitWgsl });
    /** @type {Map<string, GPURenderPipeline>} */
    this.blitPipelines = new Map();
  }

  /**
   * @param {GPUBufferUsageFlags} usage
   * @param {number | Uint8Array<ArrayBuffer>} content A size, or the bytes.
   */
  buffer(usage, content) {
    const size = typeof content === "number" ? content : content.length;
    const buffer = this.device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    if (typeof content !== "number") this.device.queue.writeBuffer(buffer, 0, content);
    return buffer;
  }

  /** @param {(encoder: GPUCommandEncoder) => void} encode */
  submit(encode) {
    const encoder = this.device.createCommandEncoder();
    encode(encoder);
    this.device.queue.submit([encoder.finish()]);
  }

  /**
   * Fills a target with one of the fragment shaders of the engine's `blit.wgsl`.
   * @param {GPUCommandEncoder} encoder
   * @param {string} entryPoint
   * @param {[number, GPUTextureView][]} sources Each with its binding.
   * @param {{ view: GPUTextureView, depthSlice?: number } & GPUColorTargetState} target
   * @param {number} parameter
   */
  blit(encoder, entryPoint, sources, { view, depthSlice, ...target }, parameter = 0) {
    const [key, module] = [JSON.stringify([entryPoint, target]), this.blitModule];
    const pipeline =
      this.blitPipelines.get(key) ??
      this.device.createRenderPipeline({
        layout: "auto",
        vertex: { module },
        fragment: { module, entryPoint, targets: [target] },
      });
    this.blitPipelines.set(key, pipeline);
    const entries = sources.map(([binding, resource]) => ({ binding, resource }));
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, depthSlice, loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3, 1, 0, parameter);
    pass.end();
  }

  /**
   * Waits for the bytes that `copy` puts into a buffer.
   * @param {number} size
   * @param {(encoder: GPUCommandEncoder, buffer: GPUBuffer) => void} copy
   */
  async read(size, copy) {
    const buffer = this.buffer(GPUBufferUsage.MAP_READ, size);
    this.submit((encoder) => {
      copy(encoder, buffer);
    });
    await buffer.mapAsync(GPUMapMode.READ);
    const bytes = buffer.getMappedRange().slice(0);
    buffer.destroy();
    return bytes;
  }
}

export class Texture {
  /**
   * @param {Gpu} gpu
   * @param {number[]} size
   * @param {{ shape: GPUTextureViewDimension, format: GPUTextureFormat, hasMipmaps?: boolean, samples?: number }} desc
   * @param {GPUTextureUsageFlags} usage Besides sampling and copying.
   */
  constructor(gpu, size, { shape, format, hasMipmaps = false, samples = 1 }, usage = 0) {
    this.gpu = gpu;
    this.size = size;
    this.isVolume = shape === "3d";
    /** The faces of a cube do not count as depth. */
    this.sizeInShader = shape === "cube" ? [size[0], size[1], 1] : size;
    const { TEXTURE_BINDING, COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
    this.raw = gpu.device.createTexture({
      size,
      format,
      dimension: this.isVolume ? "3d" : "2d",
      sampleCount: samples,
      mipLevelCount: hasMipmaps ? 32 - Math.clz32(Math.max(...size.slice(0, this.isVolume ? 3 : 2))) : 1,
      usage: usage | TEXTURE_BINDING | COPY_SRC | COPY_DST | (hasMipmaps || samples > 1 ? RENDER_ATTACHMENT : 0),
    });
    this.whole = this.raw.createView({ dimension: shape });
    this.base = this.raw.createView({ dimension: shape, mipLevelCount: 1 });
  }

  /** One level of a layer or a slice, to draw to. @type {(layer: number, level?: number) => { view: GPUTextureView, depthSlice?: number }} */
  attachment(layer, level = 0) {
    const levels = { baseMipLevel: level, mipLevelCount: 1 };
    if (this.isVolume) return { view: this.raw.createView(levels), depthSlice: layer };
    return { view: this.raw.createView({ ...levels, dimension: "2d", baseArrayLayer: layer, arrayLayerCount: 1 }) };
  }

  /** @param {ArrayBufferView<ArrayBuffer>} texels */
  upload(texels) {
    const [, height, layers] = this.size;
    const layout = { bytesPerRow: texels.byteLength / height / layers, rowsPerImage: height };
    this.gpu.device.queue.writeTexture({ texture: this.raw }, texels, layout, this.size);
    if (this.raw.mipLevelCount > 1) this.gpu.submit(this.makeMipmaps.bind(this));
  }

  /** @param {GPUCommandEncoder} encoder */
  makeMipmaps(encoder) {
    for (let level = 1; level < this.raw.mipLevelCount; level++) {
      for (let layer = 0; layer < (this.isVolume ? Math.max(this.size[2] >> level, 1) : this.size[2]); layer++) {
        const [from, target] = [
          this.attachment(layer, level - 1).view,
          { ...this.attachment(layer, level), format: this.raw.format },
        ];
        this.gpu.blit(
          encoder,
          this.isVolume ? "halve_volume" : "scale",
          [[Number(this.isVolume), from]],
          target,
          layer,
        );
      }
    }
  }

  /**
   * Copies as much as fits. Depth can only be copied whole.
   * @param {Texture} other
   * @param {GPUCommandEncoder} encoder
   */
  copyFrom(other, encoder) {
    if (this.raw.format.startsWith("depth") && this.size.join() !== other.size.join()) return;
    const shared = times(3, (axis) => Math.min(this.size[axis], other.size[axis]));
    encoder.copyTextureToTexture({ texture: other.raw }, { texture: this.raw }, shared);
  }
}
