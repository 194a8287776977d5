//! Runs compiled programs, binding all that they need from their reflection alone.

mod bindings;
mod draw;
mod inputs;
mod layout;
mod outcome;
mod texels;
mod textures;

use std::sync::LazyLock;

use shaderc_core::Program;

use self::bindings::Bindings;
pub(crate) use self::draw::Target;
pub(crate) use self::inputs::{Image, Inputs};
use self::layout::Layout;
pub(crate) use self::outcome::Outcome;
use self::outcome::Readback;

/// A device and its queue.
pub(crate) struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    /// Opens a device with all that the adapter offers.
    ///
    /// # Panics
    /// Without an adapter: a test that could not run has not passed.
    pub(crate) fn open() -> Self {
        let mut settings = wgpu::InstanceDescriptor::new_without_display_handle();
        settings.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(settings.with_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .expect("these tests need a GPU, or a software driver such as Mesa's lavapipe");
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() - wgpu::Features::all_experimental_mask(),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).expect("the device opens");
        Self { device, queue }
    }

    /// The device that all tests of a binary share.
    pub(crate) fn shared() -> &'static Self {
        static GPU: LazyLock<Gpu> = LazyLock::new(Gpu::open);
        &GPU
    }

    /// Runs a compute program in this many workgroups.
    pub(crate) fn dispatch(&self, program: &Program, groups: [u32; 3], inputs: &Inputs) -> Result<Outcome, String> {
        let layout = self.scoped(|| Ok(Layout::new(self, &program.reflection)))?;
        let pipeline = self.scoped(|| {
            Ok(self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout.pipeline),
                module: &self.module(&program.wgsl),
                entry_point: Some(&program.reflection.entry_points[0].name),
                compilation_options: Default::default(),
                cache: None,
            }))
        })?;
        let bindings = self.scoped(|| Bindings::new(self, &program.reflection, &layout, inputs))?;
        self.submit(program, |encoder, readback| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            (0..).zip(&bindings.groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
            pass.dispatch_workgroups(groups[0], groups[1], groups[2]);
            drop(pass);
            bindings.read_back(encoder, readback);
        })
    }

    /// Submits what `record` encodes and waits for what it asks to have read back.
    fn submit(
        &self,
        program: &Program,
        record: impl FnOnce(&mut wgpu::CommandEncoder, &mut Readback),
    ) -> Result<Outcome, String> {
        let mut readback = Readback::new(&self.device);
        let submission = self.scoped(|| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            record(&mut encoder, &mut readback);
            Ok(self.queue.submit([encoder.finish()]))
        })?;
        readback.finish(submission, &program.reflection)
    }

    fn module(&self, wgsl: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// Returns the first error that wgpu raises during `work`, which would otherwise be a panic.
    fn scoped<T>(&self, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
        let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        errors.first().map_or(result, |error| Err(format!("wgpu: {error}")))
    }
}
