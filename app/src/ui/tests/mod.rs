//! Drives the studio by its labels and keys, without a window, and judges it by values, pixels and files.

mod debugging;
mod editor;
mod editor_help;
mod editor_safety;
mod getting_around;
mod performing;
mod remote;
mod resting;
mod stage;
mod stage_time;
mod timeline;
mod tuning;
mod tweaking;

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::Launch;
use super::memory::Memory;
use super::studio::Studio;
use crate::dialect::Request;
use crate::player::Start;
use crate::render::Gpu;

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// A fragment shader whose colour is `vec4(color)`.
fn shader(declarations: &str, color: &str) -> String {
    format!("uniform vec2 u_resolution;\n{declarations}\nvoid main() {{\n    gl_FragColor = vec4({color});\n}}\n")
}

/// A studio on a temporary folder. It gives the methods of kittest's harness.
struct Desk {
    /// Its state is `None` only until the first frame, which brings the context.
    harness: Harness<'static, Option<Studio>>,
    folder: TempDir,
}

impl Desk {
    /// Opens the first of `files`, and waits for its build.
    fn open(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("shadepad é ").tempdir().expect("a temporary folder");
        for (name, text) in files {
            crate::files::write(&folder.path().join(name), text.as_bytes()).expect("a file");
        }
        let path = folder.path().join(files[0].0);
        Self::open_in(folder, path)
    }

    fn open_in(folder: TempDir, path: PathBuf) -> Self {
        let gpu = Gpu::for_tests();
        let request = Request { path, ..Request::default() };
        let state_folder = folder.path().join("state");
        let mut launch = Some(Launch {
            request,
            size: None,
            start: Start::default(),
            graphics: gpu.choice.clone(),
            shows_ui: true,
            shows_gallery: false,
            presents: false,
            state_folder,
        });
        let frame = move |ui: &mut egui::Ui, studio: &mut Option<Studio>| {
            if let Some(launch) = launch.take() {
                *studio = Some(
                    Studio::new(gpu.clone(), Memory::load(&launch.state_folder), launch, ui.ctx()).expect("a studio"),
                );
            }
            let studio = studio.as_mut().expect("a studio");
            studio.read_mail();
            studio.show(ui);
            studio.update();
        };
        let builder = Harness::builder().with_size([900.0, 640.0]).with_step_dt(1.0 / 60.0);
        let mut desk = Self { harness: builder.build_ui_state(frame, None), folder };
        desk.wait("a build", |desk| desk.studio().session.plan.is_some() || desk.studio().session.is_out_of_date);
        desk.run_steps(2);
        desk
    }

    fn studio(&self) -> &Studio {
        self.harness.state().as_ref().expect("a studio")
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Empty if there is no such file.
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Runs frames until `holds`.
    #[track_caller]
    fn wait(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "never saw {what}, but {:?}", self.color());
            std::thread::sleep(Duration::from_millis(5));
            self.step();
        }
    }

    /// The picture's top left pixel.
    fn color(&self) -> Option<[f32; 4]> {
        self.studio().stage.player.picture().ok().map(|picture| picture[(0, 0)].0)
    }

    #[track_caller]
    fn shows(&mut self, color: [f32; 4]) {
        let is_near = |seen: [f32; 4]| seen.iter().zip(color).all(|(seen, wanted)| (seen - wanted).abs() < 0.005);
        self.wait(&format!("{color:?}"), |desk| desk.color().is_some_and(is_near));
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.wait(label, |desk| desk.query_by_label(label).is_some());
        self.get_by_label(label).click();
        self.run_steps(3);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.key_press_modifiers(modifiers, key);
        self.run_steps(3);
    }
}

impl Deref for Desk {
    type Target = Harness<'static, Option<Studio>>;

    fn deref(&self) -> &Self::Target {
        &self.harness
    }
}

impl DerefMut for Desk {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.harness
    }
}
