//! The device, and the errors that it reports.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pollster::block_on;
use shadepad_sketch::error::{Error, Result, catch_panic, with_causes};
use wgpu::{ErrorFilter, Features};

use super::adapter::{AdapterOptions, no_adapter};
use super::blit::Blitter;
use super::encoder::Encoder;
use super::view_pipelines::ViewPipelines;

/// Clones share the device.
#[derive(Clone)]
pub struct Gpu {
    /// The options that this device was opened with, for opening another like it.
    pub options: AdapterOptions,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub blitter: Arc<Blitter>,
    pub(super) view_pipelines: Arc<ViewPipelines>,
    /// The first error that no error scope has caught. Later ones are usually its consequences, and are dropped.
    uncaptured_error: Arc<Mutex<Option<Error>>>,
    is_lost: Arc<AtomicBool>,
}

impl Gpu {
    #[cfg(test)]
    pub fn for_tests() -> Self {
        Self::headless(&AdapterOptions::default()).expect("a graphics adapter")
    }

    pub fn headless(options: &AdapterOptions) -> Result<Self> {
        Self::new(options, &options.instance(wgpu::InstanceDescriptor::new_without_display_handle()), None)
    }

    pub fn new(options: &AdapterOptions, instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let adapter = options.find(instance, surface)?;
        let (device, queue) =
            block_on(adapter.request_device(&options.device_descriptor(&adapter))).map_err(no_adapter)?;

        Ok(Self { options: options.clone(), ..Self::from_device(adapter, device, queue) })
    }

    /// Draws with a device that the caller has made. This takes over the device's handlers for uncaptured errors and
    /// for its loss, so that an error in a shader becomes a diagnostic and not a panic.
    pub fn from_device(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let uncaptured_error = Arc::new(Mutex::new(None));
        let report = {
            let uncaptured_error = Arc::clone(&uncaptured_error);
            move |error| _ = uncaptured_error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error)
        };
        let (report_loss, is_lost) = (report.clone(), Arc::new(AtomicBool::new(false)));
        let note_loss = Arc::clone(&is_lost);
        device.on_uncaptured_error(Arc::new(move |error| report(describe(&error))));
        device.set_device_lost_callback(move |_, cause| {
            note_loss.store(true, Ordering::Relaxed);
            let error = Error::new(format!("the graphics device was lost: {cause}").trim_end_matches([':', ' ']));
            report_loss(error.hint("a shader may have run for too long"));
        });
        Self {
            blitter: Arc::new(Blitter::new(&device)),
            view_pipelines: Arc::default(),
            options: AdapterOptions::default(),
            adapter,
            device,
            queue,
            uncaptured_error,
            is_lost,
        }
    }

    /// Catches the errors of what `work` does with the device on this thread.
    pub fn with_error_scope<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let value = work();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| block_on(scope.pop())).collect();
        errors.first().map_or(Ok(value), |error| Err(describe(error)))
    }

    pub fn take_error(&self) -> Result<()> {
        self.uncaptured_error.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }

    /// Waits for all work that has been submitted.
    pub fn finish(&self) -> Result<()> {
        let waited = self.poll(wgpu::PollType::wait_indefinitely());
        self.take_error().and(waited)
    }

    /// wgpu panics if polling finds the device lost, so this turns that into an error.
    pub(super) fn poll(&self, wait: wgpu::PollType) -> Result<()> {
        let polled = catch_panic(|| self.device.poll(wait))?;
        polled.map(drop).map_err(|error| Error::new(format!("the graphics device did not finish: {error}")))
    }

    /// Whether the device is lost, in which case nothing that was made with it works any more.
    pub fn is_lost(&self) -> bool {
        // wgpu may report a loss only when the device is polled.
        if !self.is_lost.load(Ordering::Relaxed) {
            _ = self.poll(wgpu::PollType::Poll);
        }
        self.is_lost.load(Ordering::Relaxed)
    }

    pub fn encoder(&self) -> Encoder {
        Encoder::new(&self.device, &self.queue)
    }

    pub(super) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(Features::TIMESTAMP_QUERY)
    }

    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Whether the driver leaves a quotient undefined when it can prove that the divisor is zero.
    pub(crate) fn needs_guarded_division(&self) -> bool {
        self.adapter.get_info().driver == "llvmpipe"
    }

    /// Whether this is Mesa's software driver in a version that needs several workarounds. Each says why.
    pub(crate) fn is_old_lavapipe(&self) -> bool {
        let info = self.adapter.get_info();
        is_old_lavapipe(&info.driver, &info.driver_info)
    }

    pub(crate) fn can_filter(&self, format: wgpu::TextureFormat) -> bool {
        format.sample_type(None, Some(self.device.features()))
            == Some(wgpu::TextureSampleType::Float { filterable: true })
    }
}

/// Logs a time for `RUST_LOG=shadepad=debug`, which the reload benchmark reads.
pub(super) fn log_driver_time(time: Duration, what: impl std::fmt::Display) {
    log::debug!("the driver took {:.2} ms over {what}", 1000.0 * time.as_secs_f64());
}

/// Mesa 22's lavapipe can take time exponential in the iterations that it unrolls, and ends all loops after 65,535
/// iterations. Mesa 26's is known to do neither.
fn is_old_lavapipe(driver: &str, version: &str) -> bool {
    let major = version.strip_prefix("Mesa ").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
    driver == "llvmpipe" && major.is_some_and(|major| major < 26)
}

fn describe(error: &wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::new("the graphics adapter is out of memory"),
        wgpu::Error::Validation { source, .. } | wgpu::Error::Internal { source, .. } => {
            // The outermost layer only names the wgpu function.
            let cause = with_causes(source.source().unwrap_or(source.as_ref()));
            Error::new(format!("the graphics adapter refused this: {cause}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_old_software_driver_is_kept_from_unrolling() {
        assert!(is_old_lavapipe("llvmpipe", "Mesa 22.3.6 (LLVM 15.0.6)"));
        assert!(!is_old_lavapipe("llvmpipe", "Mesa 26.2.3 (LLVM 23.1.1)"));
        assert!(!is_old_lavapipe("radv", "Mesa 22.3.6"));
    }
}
