//! The interface for programs that embed a sketch.

use std::path::PathBuf;
use std::time::Instant;

use glam::Vec2;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::request::Request;
use shadepad_sketch::saved::{self, Saved};
use shadepad_sketch::values::Assignment;
use shaderc_core::Diagnostic;

use crate::hot_reload::OpenSketch;
use crate::playback::Playback;
use crate::player::Start;
use crate::render::{Gpu, Look, Placed, Viewer, begin_on_black};

/// Plays a sketch in real time, and reloads it whenever one of its files changes.
///
/// Builds run on other threads. A build that fails leaves the last good one playing, and time, the controls' values and
/// the contents of buffers survive every reload.
pub struct Engine {
    /// The sketch's request and its latest builds.
    pub sketch: OpenSketch,
    /// The transport, and the input of the next frame, such as the pointer and the keyboard.
    pub playback: Playback,
    saved: Saved,
    /// Draws the sketch into the caller's textures, which have this format.
    viewer: Option<(wgpu::TextureFormat, Viewer)>,
    opened_at: Instant,
}

impl Engine {
    /// Starts to build the shader, sketch folder or Shadertoy JSON at `path`, with the values that are saved beside it.
    ///
    /// # Errors
    /// If the values file is damaged, or a thread cannot be started. Errors in the sketch are [`Self::diagnostics`].
    pub fn open(gpu: Gpu, path: impl Into<PathBuf>) -> Result<Self> {
        let mut request = Request::new(path);
        let saved = Saved::read(&saved::path_for(&request), &mut request.source.files())?;
        saved.inform(&mut request);
        let sketch = OpenSketch::new(gpu.clone(), request, Start::default(), || {})?;
        Ok(Self { sketch, playback: Playback::new(gpu), saved, viewer: None, opened_at: Instant::now() })
    }

    /// Sets a control, by the name that `--set` takes. Matrices go column by column.
    ///
    /// # Errors
    /// If the sketch has no such control, or the numbers do not fit its type. Before the first build that is not yet
    /// known, so the error is then one of the [`Self::diagnostics`].
    pub fn set(&mut self, name: &str, numbers: &[f64]) -> Result<()> {
        let assignment = Assignment { name: name.into(), values: numbers.into() };
        if let Some(start) = self.sketch.start_mut() {
            start.assignments.push(assignment);
        } else if let Some(plan) = &self.sketch.plan {
            self.playback.player.input.controls.set_by_name(plan, &assignment)?;
        }
        Ok(())
    }

    /// Installs any new build, draws the sketch at the size of `target`, and submits the latest complete frame to it,
    /// with its top row first. A slow frame is spread over several calls.
    ///
    /// Says whether there was such a frame. If not, `target` is left as it is.
    ///
    /// # Errors
    /// Unless `target` is a render attachment of a format that is not sRGB. Shaders give colours as they are to be
    /// shown, which such a format would encode a second time.
    pub fn render(&mut self, target: &wgpu::Texture) -> Result<bool> {
        let format = target.format();
        if format.is_srgb() || !target.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
            return Err(Error::new("the target must be a render attachment of a format that is not sRGB"));
        }
        while let Some(build) = self.sketch.poll() {
            self.sketch.offer(build);
        }
        self.sketch.install_offered(&mut self.playback, &self.saved);
        self.playback.player.input.screen = [target.width(), target.height()];
        self.playback.tick(self.opened_at.elapsed().as_secs_f64(), true);
        self.playback.update(None);
        self.playback.take_new_errors();

        let player = &self.playback.player;
        let Some(screen) = player.screen().ok().filter(|_| player.renderer.frames_drawn() > 0) else {
            return Ok(false);
        };
        self.viewer.take_if(|(own, _)| *own != format);
        let (_, viewer) = self.viewer.get_or_insert_with(|| (format, Viewer::new(&player.gpu, format)));
        let size = Vec2::new(target.width() as f32, target.height() as f32);
        let placed = Placed { texture: screen, layer: 0, origin: Vec2::ZERO, size };
        let view = target.create_view(&wgpu::TextureViewDescriptor::default());
        let mut encoder = player.gpu.encoder();
        viewer.draw(&player.gpu, placed, &Look::default(), &mut begin_on_black(&mut encoder, &view, None));
        encoder.submit();
        Ok(true)
    }

    /// The errors and warnings of the latest build, and the errors of playing it.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.sketch.diagnostics.iter().chain(self.playback.errors())
    }
}
