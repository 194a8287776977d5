//! `shadepad adapters`: lists the graphics adapters, with their features and limits.

use std::collections::BTreeMap;
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use shadepad_engine::render::{AdapterOptions, no_adapter};
use shadepad_sketch::error::Result;

use super::options::GraphicsOptions;
use super::output::{print, print_json};

#[derive(Args)]
pub(crate) struct Adapters {
    /// Print one line of JSON for each
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    graphics: GraphicsOptions,
}

#[derive(Serialize)]
struct Entry {
    number: usize,
    name: String,
    backend: &'static str,
    kind: &'static str,
    driver: String,
    /// This is the adapter that the same options would choose.
    chosen: bool,
    /// The optional features that shadepad would use.
    features: Vec<String>,
    limits: BTreeMap<&'static str, u64>,
}

impl Adapters {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let options = self.graphics.adapter_options();
        let instance = options.instance(wgpu::InstanceDescriptor::new_without_display_handle());
        let (chosen, all) = (options.find(&instance, None)?.get_info(), AdapterOptions::all(&instance));
        if all.is_empty() {
            return Err(no_adapter("the system lists none"));
        }
        for (number, adapter) in (1..).zip(&all) {
            let entry = Entry::new(number, adapter, &options, adapter.get_info() == chosen);
            if self.json { print_json(&entry) } else { print(entry.text()) }?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Entry {
    fn new(number: usize, adapter: &wgpu::Adapter, options: &AdapterOptions, chosen: bool) -> Self {
        let (info, asked) = (adapter.get_info(), options.device_descriptor(adapter));
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete",
            wgpu::DeviceType::IntegratedGpu => "integrated",
            wgpu::DeviceType::VirtualGpu => "virtual",
            wgpu::DeviceType::Cpu => "software",
            wgpu::DeviceType::Other => "other",
        };
        Self {
            number,
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            name: info.name,
            backend: info.backend.to_str(),
            kind,
            chosen,
            features: asked.required_features.iter_names().map(|(name, _)| name.to_lowercase()).collect(),
            limits: limits(&asked.required_limits),
        }
    }

    fn text(&self) -> String {
        let Self { number, name, backend, kind, driver, .. } = self;
        let mark = if self.chosen { " (chosen)" } else { "" };
        let features = if self.features.is_empty() { "none".into() } else { self.features.join(", ") };
        let limits = String::from_iter(self.limits.iter().map(|(name, value)| format!("   {name:<40}{value:>12}\n")));
        format!("{number}. {name} on {backend}{mark}\n   {kind}; {driver}\n   features: {features}\n{limits}\n")
    }
}

/// The limits that a sketch can run into, by wgpu's names.
fn limits(limits: &wgpu::Limits) -> BTreeMap<&'static str, u64> {
    macro_rules! named {
        ($($name:ident),*) => { BTreeMap::from([$((stringify!($name), u64::from(limits.$name))),*]) };
    }
    named!(
        max_texture_dimension_2d,
        max_texture_dimension_3d,
        max_texture_array_layers,
        max_color_attachments,
        max_color_attachment_bytes_per_sample,
        max_bind_groups,
        max_sampled_textures_per_shader_stage,
        max_samplers_per_shader_stage,
        max_storage_textures_per_shader_stage,
        max_storage_buffers_per_shader_stage,
        max_uniform_buffers_per_shader_stage,
        max_uniform_buffer_binding_size,
        max_storage_buffer_binding_size,
        max_compute_invocations_per_workgroup,
        max_compute_workgroup_storage_size,
        max_compute_workgroups_per_dimension
    )
}
