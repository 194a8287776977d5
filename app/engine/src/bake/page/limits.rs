//! Finds what a sketch needs beyond WebGPU's defaults. The player asks for all that an adapter has, so such a page plays
//! on some devices and not on others.

use naga::AddressSpace;
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::Error;
use shadepad_sketch::model::Blend;
use shadepad_sketch::plan::{LinkedPass, Plan, program};
use shaderc_core::Diagnostic;
use shaderc_core::reflect::{Access, BlockKind, EntryPoint, ViewDimension};
use wgpu::{Features, Limits, TextureFormatFeatureFlags, TextureUsages};

use super::webgpu::is_float32;

const DEFAULTS: Limits = Limits::defaults();
/// Sizes that follow the screen are judged at this one.
const SCREEN: [u32; 2] = [1920, 1080];

/// What is counted, how much of it is needed, and the limit.
type Need = (&'static str, u64, u64);

pub(super) fn warnings(plan: &Plan, controls: &Controls) -> Vec<Diagnostic> {
    let (scope, mut warnings) = (controls.scope(plan, SCREEN), Vec::new());
    for pass in plan.passes() {
        let stages = pass.program.reflection.entry_points.iter().flat_map(|entry| needs_of_stage(pass, entry));
        let errors = stages.chain(needs_of_pass(plan, pass)).filter_map(|need| excess(&pass.desc.name, need));
        warnings.extend(errors.chain(features(plan, pass)).map(|error| error.at(pass.origin()).into_warning()));
    }
    for desc in plan.targets.values() {
        warnings.extend(of_texture(&desc.name, desc.extent(&scope), desc.shape));
    }
    for buffer in plan.buffers.values() {
        let need = ("bytes", buffer.bytes(&scope), DEFAULTS.max_storage_buffer_binding_size);
        warnings.extend(excess(&buffer.name, need).map(|error| error.at(buffer.origin.clone()).into_warning()));
    }
    warnings
}

pub(super) fn of_texture(name: &str, [width, height, depth]: [u32; 3], shape: ViewDimension) -> Option<Diagnostic> {
    let (side, layers) = match shape {
        ViewDimension::D3 => (DEFAULTS.max_texture_dimension_3d, DEFAULTS.max_texture_dimension_3d),
        _ => (DEFAULTS.max_texture_dimension_2d, DEFAULTS.max_texture_array_layers),
    };
    let needs = [("pixels a side", width.max(height).into(), side.into()), ("layers", depth.into(), layers.into())];
    needs.into_iter().find_map(|need| excess(name, need)).map(Error::into_warning)
}

fn excess(name: &str, (what, amount, limit): Need) -> Option<Error> {
    let message = || format!("`{name}` needs {amount} {what}, and WebGPU guarantees only {limit}");
    (amount > limit).then(|| Error::new(message()).hint("the page will play only where the adapter allows more"))
}

fn needs_of_stage(pass: &LinkedPass, entry: &EntryPoint) -> [Need; 5] {
    let reflection = &pass.program.reflection;
    let blocks =
        |kind| reflection.blocks.iter().filter(|it| it.kind == kind && entry.resources.contains(&it.name)).count();
    let textures = || reflection.textures.iter().filter(|texture| entry.resources.contains(&texture.name));
    let atomic = textures().filter(|texture| texture.is_buffer).count();
    let stored = textures().filter(|texture| texture.storage.is_some()).count();
    let samplers = textures().filter(|texture| texture.sampler_binding.is_some()).count();
    [
        ("textures in a shader", textures().count() - stored, DEFAULTS.max_sampled_textures_per_shader_stage),
        ("samplers in a shader", samplers, DEFAULTS.max_samplers_per_shader_stage),
        ("images in a shader", stored - atomic, DEFAULTS.max_storage_textures_per_shader_stage),
        ("buffers in a shader", blocks(BlockKind::Storage) + atomic, DEFAULTS.max_storage_buffers_per_shader_stage),
        ("uniform blocks in a shader", blocks(BlockKind::Uniform), DEFAULTS.max_uniform_buffers_per_shader_stage),
    ]
    .map(|(what, count, limit)| (what, count as u64, limit.into()))
}

fn needs_of_pass(plan: &Plan, pass: &LinkedPass) -> [Need; 5] {
    let uniforms = pass.program.reflection.blocks.iter().filter(|it| it.used && it.kind == BlockKind::Uniform);
    let outputs = pass.desc.draw().into_iter().flat_map(|draw| &draw.outputs).filter_map(|name| plan.target(name));
    let output_bytes = outputs.filter_map(|desc| desc.format.0.target_pixel_byte_cost()).sum::<u32>();
    let workgroup = pass.workgroup_size();
    let largest_block = uniforms.map(|block| block.size).max().unwrap_or(0);
    [
        ("bytes in a uniform block", largest_block, DEFAULTS.max_uniform_buffer_binding_size as u32),
        ("bytes of output for a pixel", output_bytes, DEFAULTS.max_color_attachment_bytes_per_sample),
        ("invocations in a workgroup", workgroup.iter().product(), DEFAULTS.max_compute_invocations_per_workgroup),
        ("invocations along z in a workgroup", workgroup[2], DEFAULTS.max_compute_workgroup_size_z),
        ("bytes of shared memory", shared_bytes(pass), DEFAULTS.max_compute_workgroup_storage_size),
    ]
    .map(|(what, amount, limit)| (what, amount.into(), limit.into()))
}

fn shared_bytes(pass: &LinkedPass) -> u32 {
    let Some((module, _)) = pass.desc.draw().is_none().then(|| program::validate(&pass.program).ok()).flatten() else {
        return 0;
    };
    let shared = module.global_variables.iter().filter(|(_, global)| global.space == AddressSpace::WorkGroup);
    shared.map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx())).fold(0, u32::saturating_add)
}

/// The uses of a format that need an optional feature.
fn features(plan: &Plan, pass: &LinkedPass) -> Vec<Error> {
    let mut errors = Vec::new();
    for desc in pass.writes.iter().filter_map(|name| plan.target(name)) {
        let guaranteed = desc.format.0.guaranteed_format_features(Features::empty());
        let draw = pass.desc.draw().filter(|draw| draw.outputs.contains(&desc.name));
        let images =
            pass.textures().filter(|(texture, _)| texture.used && !texture.is_buffer && texture.name == desc.name);
        let accesses = Vec::from_iter(images.filter_map(|(texture, _)| Some(texture.storage?.access)));
        let is_read_too = accesses.iter().any(|access| !matches!(access, Access::Read | Access::Write));
        let lacks = |usage| !desc.format.0.required_features().is_empty() || !guaranteed.allowed_usages.contains(usage);
        let uses = [
            ("draws to", draw.is_some() && lacks(TextureUsages::RENDER_ATTACHMENT)),
            ("blends into", draw.is_some_and(|draw| draw.blend != Blend::None) && is_float32(desc.format.0)),
            ("stores to", !accesses.is_empty() && lacks(TextureUsages::STORAGE_BINDING)),
            (
                "loads and stores",
                is_read_too && !guaranteed.flags.contains(TextureFormatFeatureFlags::STORAGE_READ_WRITE),
            ),
        ];
        if let Some((verb, _)) = uses.iter().find(|(_, is_optional)| *is_optional) {
            let (pass, format) = (&pass.desc.name, desc.format.name());
            errors.push(Error::new(format!("`{pass}` {verb} the format {format}, which not every browser can do")));
        }
    }
    errors
}
