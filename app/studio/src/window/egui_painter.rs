//! Draws what egui has laid out over an image.

use egui::epaint::{ImageDelta, TextureAtlas};
use shadepad_engine::render::{Encoder, Gpu, begin_on_black};

pub(super) struct EguiPainter {
    pub renderer: egui_wgpu::Renderer,
    gpu: Gpu,
}

impl EguiPainter {
    pub(super) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Self { renderer: egui_wgpu::Renderer::new(&gpu.device, format, options), gpu: gpu.clone() }
    }

    /// Uploads the whole font atlas. egui sends only additions, so a painter that is made later would lack the rest.
    pub(super) fn adopt_glyphs(&mut self, context: &egui::Context) {
        let glyphs = ImageDelta::full(context.fonts(|fonts| fonts.image()), TextureAtlas::texture_options());
        self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, egui::TextureId::default(), &glyphs);
    }

    /// Clears `target`, has `draw_image` draw into it, paints `output` over that, and submits the `encoder`.
    pub(super) fn paint(
        &mut self,
        (context, mut output): (&egui::Context, egui::FullOutput),
        (target, mut encoder): (&wgpu::Texture, Encoder),
        draw_image: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.renderer.update_texture(device, queue, id, delta);
            }
        }
        let pixels_per_point = output.pixels_per_point;
        let primitives = context.tessellate(output.shapes, pixels_per_point);
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, &primitives, &screen);

        let view = target.create_view(&wgpu::TextureViewDescriptor::default());
        let mut pass = begin_on_black(&mut encoder, &view, None).forget_lifetime();
        draw_image(&mut pass);
        self.renderer.render(&mut pass, &primitives, &screen);
        drop(pass);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
    }
}
