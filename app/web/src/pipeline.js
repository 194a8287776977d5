// Creates the layouts and the pipeline of a pass.

import { times } from "./maths.js";

/**
 * A binding's layout and its sampler. An adapter that cannot filter a texture gets code that does.
 * @param {Binding} binding
 * @param {boolean} filtersFloat32
 * @returns {{ layout: GPUBindGroupLayoutEntry, sampler?: GPUSamplerDescriptor }}
 */
export function forAdapter({ layout, sampler, isFloat32 }, filtersFloat32) {
  if (!isFloat32 || filtersFloat32) return { layout, sampler };
  if (layout.texture)
    return { layout: { ...layout, texture: { ...layout.texture, sampleType: "unfilterable-float" } } };
  return {
    layout: { ...layout, sampler: { type: "non-filtering" } },
    sampler: { ...sampler, minFilter: "nearest", magFilter: "nearest", mipmapFilter: "nearest" },
  };
}

/**
 * @param {import("./gpu.js").Gpu} gpu
 * @param {PassDesc} desc
 */
export async function createPipeline({ device, filtersFloat32 }, desc) {
  const bindGroupLayouts = times(Math.max(-1, ...desc.bindings.map(({ group }) => group)) + 1, (index) => {
    const entries = desc.bindings
      .filter(({ group }) => group === index)
      .map((it) => forAdapter(it, filtersFloat32).layout);
    return device.createBindGroupLayout({ entries });
  });
  const layout = device.createPipelineLayout({ bindGroupLayouts });
  const module = device.createShaderModule({ code: (filtersFloat32 ? null : desc.unfilteredWgsl) ?? desc.wgsl });
  const refusal = (await module.getCompilationInfo()).messages.find(({ type }) => type === "error");
  if (refusal) throw new Error(`This browser refuses the pass ${desc.name}: ${refusal.message}`);
  const { draw } = desc;
  if (!draw)
    return { bindGroupLayouts, pipeline: await device.createComputePipelineAsync({ layout, compute: { module } }) };
  const pipeline = await device.createRenderPipelineAsync({
    layout,
    vertex: {
      module: draw.vertexWgsl ? device.createShaderModule({ code: draw.vertexWgsl }) : module,
      buffers: draw.mesh ? [draw.mesh.layout] : [],
    },
    fragment: draw.hasFragment ? { module, targets: draw.targets } : undefined,
    primitive: draw.primitive,
    depthStencil: draw.depthStencil ?? undefined,
  });
  return { bindGroupLayouts, pipeline };
}
