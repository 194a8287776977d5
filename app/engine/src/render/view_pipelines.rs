//! The pipelines of `viewer.wgsl`, one for each kind of texture and target. Each is created when it is first needed.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use wgpu::{BlendComponent, BlendFactor, BlendState, ColorTargetState, RenderPipeline, TextureFormat};

use super::blit;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    /// The WGSL type of the texture's channels.
    pub scalar: &'static str,
    pub is_volume: bool,
    pub entry_point: &'static str,
    /// The format of the target.
    pub format: TextureFormat,
    pub is_additive: bool,
}

impl Variant {
    fn wgsl(self) -> String {
        let scalar = self.scalar;
        let (dimension, at) = if self.is_volume { ("3d", "vec3(at, view.slice)") } else { ("2d", "at") };
        format!(
            "alias Source = texture_{dimension}<{scalar}>;
             fn load(at: vec2i) -> vec4<{scalar}> {{ return textureLoad(source, {at}, 0); }}
             {}",
            include_str!("viewer.wgsl")
        )
    }
}

#[derive(Default)]
pub(super) struct ViewPipelines(Mutex<HashMap<Variant, RenderPipeline>>);

impl ViewPipelines {
    pub(super) fn get(&self, device: &wgpu::Device, variant: Variant) -> RenderPipeline {
        let create = || {
            let source = wgpu::ShaderSource::Wgsl(variant.wgsl().into());
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            let sum = BlendComponent {
                src_factor: BlendFactor::Constant,
                dst_factor: BlendFactor::One,
                ..Default::default()
            };
            let blend = variant.is_additive.then_some(BlendState { color: sum, alpha: BlendComponent::REPLACE });
            blit::pipeline(device, &module, variant.entry_point, ColorTargetState { blend, ..variant.format.into() })
        };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(variant).or_insert_with(create).clone()
    }
}
