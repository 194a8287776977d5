//! Chooses the graphics adapter, and the features and limits to request from it.

use pollster::block_on;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::named::by_number_or_name;
use wgpu::{Adapter, AdapterInfo, Backend, Backends, Features, Instance, InstanceDescriptor};

/// These features are requested if the adapter has them.
const WANTED: Features = Features::FLOAT32_FILTERABLE
    .union(Features::FLOAT32_BLENDABLE)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Features::TEXTURE_FORMAT_16BIT_NORM)
    .union(Features::RG11B10UFLOAT_RENDERABLE)
    .union(Features::VERTEX_WRITABLE_STORAGE)
    .union(Features::TIMESTAMP_QUERY)
    .union(Features::CLIP_DISTANCES)
    .union(Features::PRIMITIVE_INDEX);

/// The user's graphics options. The default is the most powerful adapter, with all its limits.
#[derive(Clone, Debug, Default)]
pub struct AdapterOptions {
    pub backend: Option<Backend>,
    /// A number in the list of adapters, from 1, or a part of a name.
    pub adapter: Option<String>,
    /// Use only what WebGPU guarantees: its default limits, and no optional feature.
    pub is_baseline: bool,
    /// In GiB, the limit for one sketch's render targets and buffers, if it is not the default.
    pub memory_limit: Option<f64>,
    /// Filter 32-bit floats in the shader, as on the many mobile adapters that cannot filter them.
    pub no_float_filter: bool,
    /// The longest side of a still that is drawn at once, if that is to be less than the adapter's limit.
    pub side_limit: Option<u32>,
}

impl AdapterOptions {
    /// wgpu's own validation is always on. The flags that debug builds add would switch off shader optimisation.
    pub fn instance(&self, mut descriptor: InstanceDescriptor) -> Instance {
        descriptor.flags = wgpu::InstanceFlags::empty();
        descriptor = descriptor.with_env();
        descriptor.backends = self.backend.map_or(descriptor.backends, Backends::from);
        Instance::new(descriptor)
    }

    /// The adapters, in the order in which `--adapter` numbers them.
    pub fn all(instance: &Instance) -> Vec<Adapter> {
        block_on(instance.enumerate_adapters(Backends::all()))
    }

    pub fn find(&self, instance: &Instance, surface: Option<&wgpu::Surface>) -> Result<Adapter> {
        let Some(wanted) = &self.adapter else {
            let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
            let options =
                wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
            return block_on(instance.request_adapter(&options)).map_err(no_adapter);
        };
        let mut all = Self::all(instance);
        let names = Vec::from_iter(all.iter().map(|adapter| adapter_name(&adapter.get_info())));
        by_number_or_name(&names, wanted).map(|index| all.swap_remove(index)).ok_or_else(|| {
            let error = Error::new(format!("there is no graphics adapter `{wanted}`"));
            (1..).zip(&names).fold(error, |error, (number, name)| error.hint(format!("adapter {number} is {name}")))
        })
    }

    pub fn device_descriptor(&self, adapter: &Adapter) -> wgpu::DeviceDescriptor<'static> {
        if self.is_baseline {
            return wgpu::DeviceDescriptor::default();
        }
        let mut required_features = WANTED & adapter.features();
        if self.no_float_filter {
            required_features.remove(Features::FLOAT32_FILTERABLE);
        }
        wgpu::DeviceDescriptor { required_features, required_limits: adapter.limits(), ..Default::default() }
    }
}

fn adapter_name(info: &AdapterInfo) -> String {
    format!("{} on {}", info.name, info.backend)
}

pub fn no_adapter(cause: impl std::fmt::Display) -> Error {
    let advice = cfg_select! {
        windows => "shadepad needs DirectX 12 or Vulkan: install the latest driver from the maker of your graphics card",
        target_os = "macos" => "shadepad needs a Mac with Metal",
        _ => "shadepad needs a Vulkan driver; on Debian and Ubuntu, `sudo apt install libvulkan1 mesa-vulkan-drivers` \
              brings one that needs no GPU",
    };
    Error::new(format!("found no usable graphics adapter: {cause}")).hint(advice)
}
