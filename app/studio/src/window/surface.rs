//! The window's surface and all that draws to it. It belongs to one device, and is made anew if that is lost.

use std::sync::Arc;

use egui::epaint::{ImageDelta, TextureAtlas};
use shadepad_engine::playback::Playback;
use shadepad_engine::render::{AdapterOptions, Gpu, begin_on_black, no_adapter};
use shadepad_sketch::error::{Error, Result};
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;

use crate::viewport::{Painter, Viewport};

/// While a window is being resized, its surface may be out of date again by the time that it is configured.
const ACQUIRE_ATTEMPTS: u32 = 3;
const CONFIGURE_ATTEMPTS: u32 = 100;

pub(super) struct Surface {
    pub gpu: Gpu,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// The size that the surface has, unless it has to be configured again.
    configured: Option<[u32; 2]>,
    painter: egui_wgpu::Renderer,
    stage_painter: Painter,
    window: Arc<winit::window::Window>,
}

impl Surface {
    pub(super) fn new(
        options: &AdapterOptions,
        display: OwnedDisplayHandle,
        window: Arc<winit::window::Window>,
    ) -> Result<Self> {
        let instance = options.instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display)));
        let surface = instance.create_surface(Arc::clone(&window)).map_err(no_adapter)?;
        let gpu = Gpu::new(options, &instance, Some(&surface))?;

        let configuration = surface.get_default_config(&gpu.adapter, 0, 0);
        let mut configuration = configuration.ok_or_else(|| no_adapter("the chosen one cannot draw to this window"))?;
        // Shaders give colours as they are to be shown, so the surface must not encode them again.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        configuration.format =
            offered.into_iter().find(|format| plain.contains(format)).unwrap_or(configuration.format);
        // Every surface has FIFO. `AutoVsync` prefers its relaxed form, which tears whenever a frame is late.
        configuration.present_mode = wgpu::PresentMode::Fifo;

        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let painter = egui_wgpu::Renderer::new(&gpu.device, configuration.format, options);
        let stage_painter = Painter::new(&gpu, configuration.format);
        Ok(Self { gpu, instance, surface, configuration, configured: None, painter, stage_painter, window })
    }

    /// Uploads the whole font atlas. egui sends only additions, so a surface that is made later would lack the rest.
    pub(super) fn adopt_glyphs(&mut self, context: &egui::Context) {
        let glyphs = ImageDelta::full(context.fonts(|fonts| fonts.image()), TextureAtlas::texture_options());
        self.painter.update_texture(&self.gpu.device, &self.gpu.queue, egui::TextureId::default(), &glyphs);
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

    pub(super) fn paint(
        &mut self,
        viewport: &mut Viewport,
        playback: &Playback,
        context: &egui::Context,
        mut output: egui::FullOutput,
        target: &wgpu::Texture,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.painter.update_texture(device, queue, id, delta);
            }
        }
        let pixels_per_point = output.pixels_per_point;
        let primitives = context.tessellate(output.shapes, pixels_per_point);
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = self.gpu.encoder();
        viewport.thumbnails.update(&playback.player, &mut self.painter, &mut encoder);
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &primitives, &screen);

        let view = target.create_view(&wgpu::TextureViewDescriptor::default());
        let mut pass = begin_on_black(&mut encoder, &view, None).forget_lifetime();
        viewport.paint(&mut self.stage_painter, playback, screen.size_in_pixels, &mut pass);
        self.painter.render(&mut pass, &primitives, &screen);
        drop(pass);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in output.textures_delta.free.drain() {
            self.painter.free_texture(&id);
        }
    }
}
