//! The main window's swapchain and all that draws to it. It belongs to one device, and is made anew if that is lost.

use std::sync::Arc;

use shadepad_engine::render::{AdapterOptions, Gpu};
use shadepad_sketch::error::Result;
use winit::event_loop::OwnedDisplayHandle;

use super::egui_painter::EguiPainter;
use super::swapchain::Swapchain;
use crate::studio::Studio;
use crate::viewport::Painter;

pub(super) struct Surface {
    pub gpu: Gpu,
    pub swapchain: Swapchain,
    pub painter: EguiPainter,
    viewport_painter: Painter,
}

impl Surface {
    pub(super) fn new(
        options: &AdapterOptions,
        display: OwnedDisplayHandle,
        window: Arc<winit::window::Window>,
    ) -> Result<Self> {
        let instance = options.instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display)));
        let swapchain =
            Swapchain::new(instance, window, |instance, surface| Gpu::new(options, instance, Some(surface)))?;
        let (gpu, format) = (swapchain.gpu.clone(), swapchain.format());
        Ok(Self {
            painter: EguiPainter::new(&gpu, format),
            viewport_painter: Painter::new(&gpu, format),
            gpu,
            swapchain,
        })
    }

    pub(super) fn paint(
        &mut self,
        studio: &mut Studio,
        interface: (&egui::Context, egui::FullOutput),
        target: &wgpu::Texture,
    ) {
        let (viewport, playback) = (&mut studio.panels.viewport, &studio.session.engine.playback);
        let (mut encoder, size) = (self.gpu.encoder(), [target.width(), target.height()]);
        viewport.thumbnails.update(&playback.player, &mut self.painter.renderer, &mut encoder);
        self.painter.paint(interface, (target, encoder), |pass| {
            viewport.paint(&mut self.viewport_painter, (playback, &studio.panels.live.mixer), size, pass);
        });
    }
}
