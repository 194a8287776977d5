//! Spells wgpu's descriptors as the dictionaries of WebGPU's JavaScript API.

use std::fmt::Debug;

use heck::ToKebabCase;
use serde_json::{Value, json};
use shadepad_sketch::model::Format;
use shaderc_core::reflect::ViewDimension;
use wgpu::{BindingType, BufferBindingType, TextureFormat, TextureSampleType, TextureViewDimension};

use crate::render::view_dimension;

/// wgpu names most values of enums as WebGPU does, but for the letter case.
fn name(value: impl Debug) -> String {
    format!("{value:?}").to_kebab_case()
}

/// WebGPU takes a missing member for the default, and refuses `null`.
fn without_nulls(mut dictionary: Value) -> Value {
    if let Some(members) = dictionary.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    dictionary
}

pub(super) fn is_float32(format: TextureFormat) -> bool {
    matches!(format, TextureFormat::R32Float | TextureFormat::Rg32Float | TextureFormat::Rgba32Float)
}

pub(super) fn format_name(format: TextureFormat) -> &'static str {
    if format == TextureFormat::Rgba8UnormSrgb { "rgba8unorm-srgb" } else { Format(format).webgpu_name() }
}

pub(super) fn shape_name(shape: ViewDimension) -> &'static str {
    dimension_name(view_dimension(shape))
}

fn dimension_name(dimension: TextureViewDimension) -> &'static str {
    match dimension {
        TextureViewDimension::D1 => "1d",
        TextureViewDimension::D2 => "2d",
        TextureViewDimension::D2Array => "2d-array",
        TextureViewDimension::D3 => "3d",
        TextureViewDimension::Cube => "cube",
        TextureViewDimension::CubeArray => "cube-array",
    }
}

pub(super) fn layout_entry(entry: wgpu::BindGroupLayoutEntry) -> Value {
    let mut dictionary = match entry.ty {
        BindingType::Buffer { ty, .. } => {
            let kind = match ty {
                BufferBindingType::Uniform => "uniform",
                BufferBindingType::Storage { read_only: true } => "read-only-storage",
                BufferBindingType::Storage { read_only: false } => "storage",
            };
            json!({ "buffer": { "type": kind } })
        }
        BindingType::Sampler(kind) => json!({ "sampler": { "type": name(kind) } }),
        BindingType::Texture { sample_type, view_dimension, multisampled } => {
            let kind = match sample_type {
                TextureSampleType::Float { filterable: true } => "float".into(),
                TextureSampleType::Float { filterable: false } => "unfilterable-float".into(),
                other => name(other),
            };
            let shape = dimension_name(view_dimension);
            json!({ "texture": { "sampleType": kind, "viewDimension": shape, "multisampled": multisampled } })
        }
        BindingType::StorageTexture { access, format, view_dimension } => {
            let (format, shape) = (format_name(format), dimension_name(view_dimension));
            json!({ "storageTexture": { "access": name(access), "format": format, "viewDimension": shape } })
        }
        // GLSL has no declaration that would give any other type.
        _ => json!({}),
    };
    dictionary["binding"] = entry.binding.into();
    dictionary["visibility"] = entry.visibility.bits().into();
    dictionary
}

pub(super) fn sampler(sampler: &wgpu::SamplerDescriptor) -> Value {
    without_nulls(json!({
        "addressModeU": name(sampler.address_mode_u),
        "addressModeV": name(sampler.address_mode_v),
        "addressModeW": name(sampler.address_mode_w),
        "minFilter": name(sampler.min_filter),
        "magFilter": name(sampler.mag_filter),
        "mipmapFilter": name(sampler.mipmap_filter),
        "compare": sampler.compare.map(name),
    }))
}

pub(super) fn attribute(attribute: &wgpu::VertexAttribute) -> Value {
    json!({ "format": name(attribute.format), "offset": attribute.offset, "shaderLocation": attribute.shader_location })
}

pub(super) fn primitive(state: wgpu::PrimitiveState) -> Value {
    without_nulls(json!({
        "topology": name(state.topology),
        "stripIndexFormat": state.strip_index_format.map(name),
        "frontFace": name(state.front_face),
        "cullMode": state.cull_mode.map(name),
    }))
}

pub(super) fn depth_stencil(state: wgpu::DepthStencilState) -> Value {
    without_nulls(json!({
        "format": format_name(state.format),
        "depthWriteEnabled": state.depth_write_enabled,
        "depthCompare": state.depth_compare.map(name),
    }))
}

pub(super) fn color_target(state: wgpu::ColorTargetState) -> Value {
    let component = |wgpu::BlendComponent { src_factor, dst_factor, operation }| json!({ "srcFactor": name(src_factor), "dstFactor": name(dst_factor), "operation": name(operation) });
    without_nulls(json!({
        "format": format_name(state.format),
        "writeMask": state.write_mask.bits(),
        "blend": state.blend.map(|blend| json!({ "color": component(blend.color), "alpha": component(blend.alpha) })),
    }))
}
