// One pass on the GPU, which records its work for each frame as the engine's `render/node.rs` does.

import { feedValues } from "./feeds.js";
import { Texture } from "./gpu.js";
import { count, times } from "./maths.js";
import { createPipeline, forAdapter } from "./pipeline.js";

/** @typedef {{ gpu: import("./gpu.js").Gpu, store: import("./store.js").Store, media: import("./media.js").Media }} Resources */
/** @typedef {import("./feeds.js").Frame} Frame */

/** An image with atomics is a buffer while its pass runs. Its extent comes before its texels. */
const ATOMIC_HEADER = 16;

/** @type {(view: DataView, offset: number, scalar: Control["scalar"], value: number) => void} */
function writeNumber(view, offset, scalar, value) {
  if (scalar === "float") view.setFloat32(offset, value, true);
  else if (scalar === "int") view.setInt32(offset, value, true);
  else view.setUint32(offset, scalar === "bool" ? Number(value !== 0) : Math.max(value, 0), true);
}

export class Pass {
  /** @type {(resources: Resources, bundle: import("./bundle.js").Bundle, desc: PassDesc) => Promise<Pass>} */
  static async create(resources, bundle, desc) {
    return new Pass(resources, bundle, desc, await createPipeline(resources.gpu, desc));
  }

  /**
   * @param {Resources} resources
   * @param {import("./bundle.js").Bundle} bundle
   * @param {PassDesc} desc
   * @param {Awaited<ReturnType<typeof createPipeline>>} compiled
   */
  constructor({ gpu, store, media }, bundle, desc, { pipeline, bindGroupLayouts }) {
    this.gpu = gpu;
    this.store = store;
    this.media = media;
    this.desc = desc;
    this.pipeline = pipeline;
    this.bindGroupLayouts = bindGroupLayouts;
    const { UNIFORM, STORAGE, COPY_SRC, VERTEX, INDEX } = GPUBufferUsage;
    this.uniforms = gpu.buffer(UNIFORM, desc.uniformStride);
    this.samplers = desc.bindings.map(
      (it) => it.sampler && gpu.device.createSampler(forAdapter(it, gpu.filtersFloat32).sampler),
    );
    const loops = desc.bindings.find((binding) => binding.loops)?.loops;
    /** Its first word is not zero once a loop has run out of budget. */
    this.loops = loops ? gpu.buffer(STORAGE | COPY_SRC, loops) : null;
    const mesh = desc.draw?.mesh;
    this.mesh = mesh && [
      gpu.buffer(VERTEX, bundle.bytes(mesh.vertices)),
      gpu.buffer(INDEX, bundle.bytes(mesh.indices)),
    ];
    /** By target. @type {Map<number, { texture: Texture, buffer: GPUBuffer, layout: GPUTexelCopyBufferInfo }>} */
    this.atomics = new Map();
  }

  /** @param {number} time */
  scene(time) {
    const segment = this.desc.scenes.findLast(({ from }) => from <= time + 1e-9) ?? this.desc.scenes[0];
    const [start, slope] = segment.progress ?? [0, 0];
    return { ...segment, progress: Math.min(Math.max(start + slope * time, 0), 1) };
  }

  /** @type {(frame: Frame, encoder: GPUCommandEncoder) => void} */
  record(frame, encoder) {
    const { desc, store } = this;
    const [scene, size] = [this.scene(frame.step.time), this.size(frame)];
    if (!scene.runs) return;
    if (desc.iterations === 0) {
      const values = desc.members.map(({ control }) => control && frame.value(control));
      const sources = desc.oncePasses.map((name) => store.done.get(name)).join();
      const inputs = desc.isSeed ? "" : JSON.stringify([size, values]) + sources;
      if (store.done.get(desc.name) === inputs) return;
      store.done.set(desc.name, inputs);
    }
    const outputs = scene.fades && desc.iterations > 0 ? (desc.draw?.outputs ?? []) : [];
    const faded = outputs
      .filter((index) => store.targetDescs[index].shape === "2d")
      .map((index) => store.targets[index]);
    for (const { front, fade } of faded) {
      while (fade.length < 2) fade.push(new Texture(this.gpu, front.size, { shape: "2d", format: front.raw.format }));
      fade[0].copyFrom(front, encoder);
    }
    this.recordRuns(frame, size, encoder);
    for (const { front, fade } of faded) {
      const weight = Math.round(65536 * (scene.isLeaving ? 1 - scene.progress : scene.progress));
      fade[1].copyFrom(front, encoder);
      this.gpu.blit(
        encoder,
        "mix_images",
        [
          [0, fade[0].base],
          [2, fade[1].base],
        ],
        { view: front.base, format: front.raw.format },
        weight,
      );
      front.makeMipmaps(encoder);
    }
  }

  /** The size of what the pass draws, or its invocations. @param {Frame} frame */
  size(frame) {
    const { invocations, writes, workgroup } = this.desc;
    if (invocations) return invocations.map((side) => Math.max(count(side, frame), 1));
    return writes.length > 0 ? this.store.targets[writes[0]].front.sizeInShader : workgroup;
  }

  /** A pass runs once for each iteration and each layer. @type {(frame: Frame, size: number[], encoder: GPUCommandEncoder) => void} */
  recordRuns(frame, size, encoder) {
    const { desc, store } = this;
    const layers = desc.draw ? store.targets[desc.draw.outputs.at(0) ?? desc.draw.depth ?? 0].front.size[2] : 1;
    const iterations = Math.max(desc.iterations, 1);
    this.writeUniforms(frame, size, iterations, layers);
    for (let iteration = 0; iteration < iterations; iteration++) {
      for (const [index, drawsOver] of desc.feedback) {
        const target = store.targets[index];
        const { front, back } = target;
        if (back) Object.assign(target, { front: back, back: front });
        if (drawsOver) back?.copyFrom(front, encoder);
      }
      const atomics = desc.bindings.flatMap(({ atomicTarget }) =>
        atomicTarget === undefined ? [] : [this.atomicImage(atomicTarget)],
      );
      for (const { texture, layout } of atomics)
        encoder.copyTextureToBuffer({ texture: texture.raw }, layout, texture.size);
      for (let layer = 0; layer < layers; layer++) {
        const groups = this.bindGroups(iteration * layers + layer);
        if (desc.draw) this.draw(desc.draw, groups, [frame, layer], encoder);
        else this.dispatch(groups, size, encoder);
      }
      for (const { texture, layout } of atomics)
        encoder.copyBufferToTexture(layout, { texture: texture.raw }, texture.size);
      for (const index of desc.writes) store.targets[index].front.makeMipmaps(encoder);
    }
  }

  /** @param {Source} source */
  texture({ texture = 0, target, isFeedback }) {
    if (target === undefined) return this.media.textures[texture];
    const { front, back } = this.store.targets[target];
    return (isFeedback ? back : null) ?? front;
  }

  /** @type {(frame: Frame, size: number[], iterations: number, layers: number) => void} */
  writeUniforms(frame, size, iterations, layers) {
    const { desc, gpu } = this;
    const view = new DataView(new ArrayBuffer(desc.uniformStride * iterations * layers));
    /** @type {(sampler: string) => Source | undefined} */
    const named = (sampler) => desc.sources.find(({ name, isNothing }) => name === sampler && !isNothing);
    /** @type {(sampler: string) => number[]} */
    const textureSize = (sampler) => {
      const source = named(sampler);
      return source ? this.texture(source).sizeInShader : [0, 0, 0];
    };
    /** @type {(sampler: string, name: string) => number} */
    const mediaValue = (sampler, name) => {
      const texture = named(sampler)?.texture;
      return texture === undefined ? 0 : this.media.value(texture, name, frame.step.time);
    };
    for (let index = 0; index < iterations * layers; index++) {
      const run = { size, iteration: Math.floor(index / layers), layer: index % layers, desc, textureSize, mediaValue };
      for (const { offsets, scalar, control, feed } of desc.members) {
        const values = feed ? feedValues(feed, frame, run) : (frame.value(control ?? "") ?? []);
        for (const [at, value] of values.slice(0, offsets.length).entries()) {
          writeNumber(view, index * desc.uniformStride + offsets[at], scalar, value);
        }
      }
    }
    if (this.uniforms.size < view.byteLength) this.uniforms = gpu.buffer(GPUBufferUsage.UNIFORM, view.byteLength);
    gpu.device.queue.writeBuffer(this.uniforms, 0, view.buffer);
  }

  /** @param {number} target */
  atomicImage(target) {
    const texture = this.store.targets[target].front;
    let image = this.atomics.get(target);
    if (image?.texture.size.join() !== texture.size.join()) {
      const [width, height, depth] = texture.size;
      const bytesPerRow = 256 * Math.ceil(width / 64);
      const buffer = this.gpu.buffer(
        GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
        ATOMIC_HEADER + bytesPerRow * height * depth,
      );
      this.gpu.device.queue.writeBuffer(buffer, 0, Uint32Array.of(width, height, depth, bytesPerRow / 4));
      image = { texture, buffer, layout: { buffer, offset: ATOMIC_HEADER, bytesPerRow, rowsPerImage: height } };
      this.atomics.set(target, image);
    }
    return Object.assign(image, { texture });
  }

  /** @param {number} run */
  bindGroups(run) {
    const { desc } = this;
    /** @type {(binding: Binding, index: number) => GPUBindingResource} */
    const resource = ({ uniforms, buffer, source, hasLevels, atomicTarget }, index) => {
      if (uniforms) return { buffer: this.uniforms, offset: run * desc.uniformStride + uniforms[0], size: uniforms[1] };
      if (buffer !== undefined) return { buffer: this.store.buffers[buffer] };
      if (atomicTarget !== undefined) return { buffer: this.atomicImage(atomicTarget).buffer };
      if (source !== undefined) return this.texture(desc.sources[source])[hasLevels ? "whole" : "base"];
      return this.samplers[index] ?? { buffer: this.loops ?? this.uniforms };
    };
    return this.bindGroupLayouts.map((layout, group) => {
      const entries = desc.bindings.flatMap((it, index) =>
        it.group === group ? [{ binding: it.layout.binding, resource: resource(it, index) }] : [],
      );
      return this.gpu.device.createBindGroup({ layout, entries });
    });
  }

  /** @type {(draw: DrawDesc, groups: GPUBindGroup[], run: [Frame, number], encoder: GPUCommandEncoder) => void} */
  draw({ outputs, depth, clear, clearsDepth, hasFragment, vertices, instances }, groups, [frame, layer], encoder) {
    /** @type {(target: number) => { view: GPUTextureView }} */
    const attachment = (target) => this.store.targets[target].front.attachment(layer);
    const pass = encoder.beginRenderPass({
      colorAttachments: (hasFragment ? outputs : []).map((target) => {
        return {
          ...attachment(target),
          loadOp: clear ? "clear" : "load",
          clearValue: clear ?? undefined,
          storeOp: "store",
        };
      }),
      depthStencilAttachment:
        depth === null
          ? undefined
          : {
              ...attachment(depth),
              depthLoadOp: clearsDepth ? "clear" : "load",
              depthClearValue: 1,
              depthStoreOp: "store",
            },
    });
    pass.setPipeline(/** @type {GPURenderPipeline} */ (this.pipeline));
    for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
    const [vertexCount, instanceCount] = [count(vertices, frame), count(instances, frame)];
    if (this.mesh) {
      pass.setVertexBuffer(0, this.mesh[0]);
      pass.setIndexBuffer(this.mesh[1], "uint32");
    }
    if (vertexCount > 0 && instanceCount > 0) pass[this.mesh ? "drawIndexed" : "draw"](vertexCount, instanceCount);
    pass.end();
  }

  /** @type {(groups: GPUBindGroup[], size: number[], encoder: GPUCommandEncoder) => void} */
  dispatch(groups, size, encoder) {
    const pass = encoder.beginComputePass();
    pass.setPipeline(/** @type {GPUComputePipeline} */ (this.pipeline));
    for (const [index, group] of groups.entries()) pass.setBindGroup(index, group);
    const [x, y, z] = times(3, (axis) => Math.ceil(size[axis] / this.desc.workgroup[axis]));
    pass.dispatchWorkgroups(x, y, z);
    pass.end();
  }

  /** Fails if a loop has run out of budget, and restores that. */
  async checkLoops() {
    const { loops } = this;
    if (!loops) return;
    const word = await this.gpu.read(4, (encoder, buffer) => {
      encoder.copyBufferToBuffer(loops, 0, buffer, 0, 4);
      encoder.clearBuffer(loops, 0, 4);
    });
    if (new Uint32Array(word)[0])
      throw new Error(`A loop in the pass ${this.desc.name} seems endless, so the sketch is paused.`);
  }
}
