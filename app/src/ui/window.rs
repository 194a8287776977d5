//! Joins winit, the surface and egui.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ViewportId;
use wgpu::CurrentSurfaceTexture;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Icon, WindowAttributes};

use super::event_loop::no_display;
use super::keys::Held;
use super::stage::{Painter, Stage};
use super::studio::Studio;
use crate::fault::{Fault, Result};
use crate::render::{Gpu, begin_on_black};

/// Keeps a driver that does not wait for the display from spinning.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// How often a window that cannot be drawn to is tried again.
const RETRY: Duration = Duration::from_millis(100);
const CONFIGURE_ATTEMPTS: u32 = 100;

pub(crate) struct Window {
    pub gpu: Gpu,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    /// Its size is zero while the surface has to be configured.
    configuration: wgpu::SurfaceConfiguration,
    input: egui_winit::State,
    held_keys: Held,
    painter: egui_wgpu::Renderer,
    stage_painter: Painter,
    pub window: Arc<winit::window::Window>,
    title: String,
}

impl Window {
    pub(crate) fn new(
        event_loop: &ActiveEventLoop,
        attributes: WindowAttributes,
        context: &egui::Context,
    ) -> Result<Self> {
        let attributes = attributes.with_title("shadepad");
        let window = Arc::new(event_loop.create_window(attributes.with_window_icon(icon())).map_err(no_display)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = instance.create_surface(Arc::clone(&window)).map_err(Gpu::missing)?;
        let gpu = Gpu::new(&instance, Some(&surface))?;

        let configuration = surface.get_default_config(&gpu.adapter, 0, 0);
        let mut configuration = configuration.ok_or_else(|| Gpu::missing("none can draw to this window"))?;
        // Shaders give colours as they are to be shown, so the surface must not encode them again.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        configuration.format =
            offered.into_iter().find(|format| plain.contains(format)).unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;

        let (scale, side_limit) = (window.scale_factor() as f32, gpu.device.limits().max_texture_dimension_2d as usize);
        let input =
            egui_winit::State::new(context.clone(), ViewportId::ROOT, &window, Some(scale), None, Some(side_limit));
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let painter = egui_wgpu::Renderer::new(&gpu.device, configuration.format, options);
        let stage_painter = Painter::new(&gpu, configuration.format);
        Ok(Self {
            gpu,
            instance,
            surface,
            configuration,
            input,
            held_keys: Held::default(),
            painter,
            stage_painter,
            window,
            title: String::new(),
        })
    }

    pub(crate) fn request_redraw(&self) {
        self.window.request_redraw();
    }

    pub(crate) fn handle(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.request_redraw();
        }
    }

    /// Draws a frame, and says when the next is due.
    pub(crate) fn redraw(&mut self, studio: &mut Studio) -> Result<Option<Instant>> {
        let began = Instant::now();
        studio.read_mail();
        let Some(target) = self.acquire()? else { return Ok(Some(began + RETRY)) };
        let context = self.input.egui_ctx().clone();
        let mut input = self.input.take_egui_input(&self.window);
        self.held_keys.match_releases(&mut input.events);
        input.viewports.entry(ViewportId::ROOT).or_default().fullscreen = Some(self.window.fullscreen().is_some());
        let mut output = context.run_ui(input, |ui| studio.show(ui));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let is_moving = studio.update();
        self.follow(studio.title(), &context, &mut output);

        let delay = output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        self.paint(&mut studio.stage, &context, output, &target.texture);
        self.window.pre_present_notify();
        self.gpu.queue.present(target);
        Ok(began.checked_add(if is_moving { SHORTEST_FRAME } else { delay.max(SHORTEST_FRAME) }))
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let [width, height] = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(limit));
        if width == 0 || height == 0 {
            return Ok(None);
        }
        if [width, height] != [self.configuration.width, self.configuration.height] {
            self.configure(width, height)?;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(target) => return Ok(Some(target)),
            CurrentSurfaceTexture::Suboptimal(target) => {
                self.configuration.width = 0;
                return Ok(Some(target));
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Outdated => {}
            CurrentSurfaceTexture::Validation => self.gpu.take_error()?,
            CurrentSurfaceTexture::Lost => {
                self.gpu.take_error()?;
                let surface = self.instance.create_surface(Arc::clone(&self.window));
                self.surface =
                    surface.map_err(|error| Fault::new(format!("the window can no longer be drawn to: {error}")))?;
            }
        }
        self.configuration.width = 0;
        Ok(None)
    }

    fn configure(&mut self, width: u32, height: u32) -> Result<()> {
        (self.configuration.width, self.configuration.height) = (width, height);
        let attempt = || self.gpu.scoped(|| self.surface.configure(&self.gpu.device, &self.configuration));
        // wgpu refuses if the GPU does not come to rest, as when a build uploads a picture at this very moment.
        (1..CONFIGURE_ATTEMPTS).fold(attempt(), |outcome, _| outcome.or_else(|_| attempt()))
    }

    fn follow(&mut self, title: String, context: &egui::Context, output: &mut egui::FullOutput) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let commands = output.viewport_output.values_mut().flat_map(|viewport| viewport.commands.drain(..));
        egui_winit::process_viewport_commands(
            context,
            &mut Default::default(),
            commands,
            &self.window,
            &mut Vec::new(),
        );
    }

    fn paint(
        &mut self,
        stage: &mut Stage,
        context: &egui::Context,
        mut output: egui::FullOutput,
        target: &wgpu::Texture,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        let pixels_per_point = output.pixels_per_point;
        let primitives = context.tessellate(output.shapes, pixels_per_point);
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = self.gpu.encoder();
        stage.thumbnails.update(&stage.player, &mut self.painter, &mut encoder);
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &primitives, &screen);

        let view = target.create_view(&wgpu::TextureViewDescriptor::default());
        let mut pass = begin_on_black(&mut encoder, &view, None).forget_lifetime();
        self.stage_painter.draw(stage, screen.size_in_pixels, &mut pass);
        self.painter.render(&mut pass, &primitives, &screen);
        drop(pass);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
    }
}

fn icon() -> Option<Icon> {
    let picture = image::load_from_memory(include_bytes!("../../../assets/icon.png")).ok()?.into_rgba8();
    let (width, height) = picture.dimensions();
    Icon::from_rgba(picture.into_raw(), width, height).ok()
}
