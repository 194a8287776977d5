//! A window's surface, and the textures that it lends for each frame.

use std::sync::Arc;

use shadepad_engine::render::{Gpu, no_adapter};
use shadepad_sketch::error::{Error, Result};
use wgpu::{CurrentSurfaceTexture, PresentMode};

/// While a window is being resized, its surface may be out of date again by the time that it is configured.
const ACQUIRE_ATTEMPTS: u32 = 3;
const CONFIGURE_ATTEMPTS: u32 = 100;

pub(super) struct Swapchain {
    pub gpu: Gpu,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// The size that the surface has, unless it has to be configured again.
    configured: Option<[u32; 2]>,
    has_mailbox: bool,
    window: Arc<winit::window::Window>,
}

impl Swapchain {
    /// `open` gives the device, which has to be able to draw to the surface.
    pub(super) fn new(
        instance: wgpu::Instance,
        window: Arc<winit::window::Window>,
        open: impl FnOnce(&wgpu::Instance, &wgpu::Surface<'static>) -> Result<Gpu>,
    ) -> Result<Self> {
        let surface = instance.create_surface(Arc::clone(&window)).map_err(no_adapter)?;
        let gpu = open(&instance, &surface)?;
        let configuration = surface.get_default_config(&gpu.adapter, 0, 0);
        let mut configuration = configuration.ok_or_else(|| no_adapter("the chosen one cannot draw to this window"))?;
        // Shaders give colours as they are to be shown, so the surface must not encode them again.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&gpu.adapter);
        configuration.format =
            offered.formats.into_iter().find(|format| plain.contains(format)).unwrap_or(configuration.format);
        // Every surface has FIFO. `AutoVsync` prefers its relaxed form, which tears whenever a frame is late.
        configuration.present_mode = PresentMode::Fifo;
        let has_mailbox = offered.present_modes.contains(&PresentMode::Mailbox);
        Ok(Self { gpu, instance, surface, configuration, configured: None, has_mailbox, window })
    }

    /// The swapchain of a second window, on the same device.
    pub(super) fn for_another(&self, window: Arc<winit::window::Window>) -> Result<Self> {
        Self::new(self.instance.clone(), window, |_, _| Ok(self.gpu.clone()))
    }

    pub(super) fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// If two windows wait for their monitors, the slower sets the pace of both. One that does not wait drops frames,
    /// where the driver can do that without tearing.
    pub(super) fn set_waits_for_display(&mut self, waits: bool) {
        let mode = if waits || !self.has_mailbox { PresentMode::Fifo } else { PresentMode::Mailbox };
        if std::mem::replace(&mut self.configuration.present_mode, mode) != mode {
            self.configured = None;
        }
    }

    /// `None` if the window cannot be drawn to now.
    pub(super) fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        for _ in 0..ACQUIRE_ATTEMPTS {
            let limit = self.gpu.device.limits().max_texture_dimension_2d;
            let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(limit));
            if size.contains(&0) {
                break;
            }
            // A surface that has been lost refuses to be configured, before it could say so.
            if self.configured != Some(size) && self.configure(size).is_err() {
                self.replace()?;
                self.configure(size)?;
            }
            match self.surface.get_current_texture() {
                CurrentSurfaceTexture::Success(target) => return Ok(Some(target)),
                CurrentSurfaceTexture::Suboptimal(target) => {
                    self.configured = None;
                    return Ok(Some(target));
                }
                CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => break,
                CurrentSurfaceTexture::Outdated => {}
                CurrentSurfaceTexture::Validation => self.gpu.take_error()?,
                // If it is the device that is lost, the window makes everything anew.
                CurrentSurfaceTexture::Lost if self.gpu.is_lost() => break,
                CurrentSurfaceTexture::Lost => self.replace()?,
            }
            self.configured = None;
        }
        Ok(None)
    }

    fn replace(&mut self) -> Result<()> {
        let surface = self.instance.create_surface(Arc::clone(&self.window));
        self.surface = surface.map_err(|error| Error::new(format!("the window can no longer be drawn to: {error}")))?;
        Ok(())
    }

    fn configure(&mut self, size: [u32; 2]) -> Result<()> {
        [self.configuration.width, self.configuration.height] = size;
        let attempt = || self.gpu.with_error_scope(|| self.surface.configure(&self.gpu.device, &self.configuration));
        // wgpu refuses if the GPU does not become idle, as when a build uploads an image at this very moment.
        let mut outcome = attempt();
        for _ in 1..CONFIGURE_ATTEMPTS {
            outcome = outcome.or_else(|_| attempt());
        }
        outcome?;
        self.configured = Some(size);
        Ok(())
    }
}
