//! The harness: opens a studio, and reads what it shows and saves.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Key, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use shadepad_engine::player::Start;
use shadepad_engine::render::{self, Gpu};
use shadepad_sketch::request::Request;
use tempfile::TempDir;

use super::{EIGHT_SECONDS, VALUES, shader};
use crate::Launch;
use crate::command::CTRL;
use crate::edit::Buffer;
use crate::memory::Memory;
use crate::studio::Studio;
use crate::viewport::Painter;

/// Only a test that is going to fail waits this long.
pub(super) const PATIENCE: Duration = Duration::from_secs(90);

/// A studio on a temporary folder. It gives the methods of kittest's harness.
pub(super) struct Fixture {
    /// Its state is `None` only until the first frame, which brings the context.
    harness: Harness<'static, Option<Studio>>,
    pub folder: TempDir,
}

impl Fixture {
    /// Opens the first of `files`, and waits for its build.
    pub(super) fn open(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("shadepad é ").tempdir().expect("a temporary folder");
        for (name, text) in files {
            shadepad_sketch::files::write(&folder.path().join(name), text.as_bytes()).expect("a file");
        }
        let path = folder.path().join(files[0].0);
        Self::open_in(folder, path)
    }

    pub(super) fn open_in(folder: TempDir, path: PathBuf) -> Self {
        Self::launch(folder, path, false)
    }

    pub(super) fn launch(folder: TempDir, path: PathBuf, shows_gallery: bool) -> Self {
        let gpu = Gpu::headless(&Default::default()).expect("a graphics adapter");
        let request = Request::new(path);
        let state_folder = folder.path().join("state");
        let mut launch = Some(Launch {
            request,
            size: None,
            start: Start::default(),
            remote: Default::default(),
            graphics: gpu.options.clone(),
            shows_ui: true,
            shows_gallery,
            presents: false,
            opens_output: false,
            rewind_bytes: shadepad_engine::playback::DEFAULT_REWIND_BYTES,
            webcam: None,
            microphone: false,
            state_folder,
            program: None,
        });
        let frame = move |ui: &mut egui::Ui, studio: &mut Option<Studio>| {
            if let Some(launch) = launch.take() {
                *studio = Some(
                    Studio::new(gpu.clone(), Memory::load(&launch.state_folder), launch, ui.ctx()).expect("a studio"),
                );
            }
            let studio = studio.as_mut().expect("a studio");
            studio.handle_events();
            studio.show(ui);
            studio.update();
            // A frame that a busy machine has cut into slices would hold the clock back by some steps.
            while studio.session.engine.playback.is_drawing() {
                studio.session.engine.playback.proceed();
            }
        };
        let builder = Harness::builder().with_size([900.0, 640.0]).with_step_dt(1.0 / 60.0);
        let mut fixture = Self { harness: builder.build_ui_state(frame, None), folder };
        fixture.wait("a build", |fixture| {
            fixture.studio().session.engine.sketch.plan.is_some()
                || fixture.studio().session.engine.sketch.is_out_of_date
        });
        fixture.run_steps(2);
        fixture
    }

    /// With the editor open, and the keyboard in it.
    pub(super) fn editing(files: &[(&str, &str)]) -> Self {
        let mut fixture = Self::open(files);
        fixture.press(CTRL, Key::E);
        fixture
    }

    pub(super) fn open_image(declarations: &str, color: &str) -> Self {
        let mut fixture = Self::open(&[("a.frag", &shader(declarations, color))]);
        fixture.pause();
        fixture
    }

    /// Paused at time 0, with the panel open. The frame's colour is `red` and `green`.
    pub(super) fn with_tracks(tracks: &str) -> Self {
        let values = format!("{EIGHT_SECONDS}[timeline.tracks]\n{tracks}");
        Self::at_start(&[("a.frag", &shader("uniform float red, green;", "red, green, 0, 1")), (VALUES, &values)])
    }

    pub(super) fn at_start(files: &[(&str, &str)]) -> Self {
        let mut fixture = Self::open(files);
        fixture.pause();
        fixture.press(CTRL, Key::R);
        fixture.press(CTRL, Key::T);
        fixture
    }

    /// Closes the studio and opens another on the same folder.
    pub(super) fn reopen(self, name: &str) -> Self {
        let (path, Self { harness, folder }) = (self.path(name), self);
        drop(harness);
        Self::open_in(folder, path)
    }

    pub(super) fn studio_mut(&mut self) -> &mut Studio {
        self.harness.state_mut().as_mut().expect("a studio")
    }

    pub(super) fn studio(&self) -> &Studio {
        self.harness.state().as_ref().expect("a studio")
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Empty if there is no such file.
    pub(super) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The texts of all finished drafts.
    pub(super) fn drafts(&self) -> String {
        let paths = self.path("state/drafts").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| shadepad_sketch::files::extension(path) == "json").flat_map(fs::read_to_string).collect()
    }

    /// Runs frames until `holds`.
    #[track_caller]
    pub(super) fn wait(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(
                start.elapsed() < PATIENCE,
                "never saw {what}, but {:?} and {:?}",
                self.color(),
                self.studio().session.notice
            );
            std::thread::sleep(Duration::from_millis(5));
            self.step();
        }
    }

    #[track_caller]
    pub(super) fn says(&mut self, text: &str) {
        self.wait(text, |fixture| fixture.query_all_by_label_contains(text).next().is_some());
    }

    #[track_caller]
    pub(super) fn reads(&mut self, at: Pos2, lines: &[&str]) {
        self.hover_at(at);
        let has = |fixture: &Self, line: &&str| {
            fixture.query_all_by_role(Role::Label).any(|label| label.value().is_some_and(|text| text.trim() == *line))
        };
        self.wait(&lines.join(", "), |fixture| lines.iter().all(|line| has(fixture, line)));
    }

    /// What the viewport draws at a point of the window, in 255ths.
    pub(super) fn seen_at(&self, at: Pos2) -> [u8; 3] {
        let (viewport, playback) = (&self.studio().panels.viewport, &self.studio().session.engine.playback);
        let size = self.ctx.content_rect().size();
        let (gpu, format, size) =
            (&playback.player.gpu, wgpu::TextureFormat::Rgba8Unorm, [size.x as u32, size.y as u32]);
        let (window, mut encoder) = (render::canvas(gpu, size, format).unwrap(), gpu.encoder());
        viewport.paint(
            &mut Painter::new(gpu, format),
            (playback, &self.studio().panels.live.mixer),
            size,
            &mut render::begin_on_black(&mut encoder, &window.base, None),
        );
        gpu.queue.submit([encoder.finish()]);
        // Reading back turns it over.
        let pixel = render::read_back(gpu, &window, size).unwrap()[(at.x as u32, size[1] - 1 - at.y as u32)];
        [0, 1, 2].map(|channel| (255.0 * pixel[channel]).round() as u8)
    }

    #[track_caller]
    pub(super) fn sees(&mut self, at: Pos2, color: [u8; 3]) {
        self.wait(&format!("{color:?} on the viewport"), |fixture| fixture.seen_at(at) == color);
    }

    /// Waits until nothing is left to draw.
    pub(super) fn rest(&mut self) {
        self.run_steps(3);
        self.wait("the frame's end", |fixture| fixture.studio().session.engine.playback.is_at_rest());
    }

    pub(super) fn time(&self) -> f64 {
        self.studio().session.engine.playback.player.input.clock.time
    }

    pub(super) fn buffer(&self, title: &str) -> &Buffer {
        let documents = &self.studio().session.editor.workspace.documents;
        &documents.iter().find(|document| document.title() == title).expect("a tab of that name").buffer
    }

    /// The beats and values of a track in the values file.
    pub(super) fn saved_keys(&self, name: &str) -> Vec<(f64, f64)> {
        let saved = shadepad_sketch::project::read(&self.path(VALUES), &mut Default::default()).unwrap();
        saved.timeline.tracks.get(name).iter().flat_map(|it| it.keyframes()).map(|key| (key.beat, key.value)).collect()
    }

    /// The frame's top left pixel.
    pub(super) fn color(&self) -> Option<[f32; 4]> {
        self.studio().session.engine.playback.player.read_frame().ok().map(|image| image[(0, 0)].0)
    }

    #[track_caller]
    pub(super) fn shows(&mut self, color: [f32; 4]) {
        let is_near = |seen: [f32; 4]| seen.iter().zip(color).all(|(seen, wanted)| (seen - wanted).abs() < 0.005);
        self.wait(&format!("{color:?}"), |fixture| fixture.color().is_some_and(is_near));
    }
}

impl Deref for Fixture {
    type Target = Harness<'static, Option<Studio>>;

    fn deref(&self) -> &Self::Target {
        &self.harness
    }
}

impl DerefMut for Fixture {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.harness
    }
}
