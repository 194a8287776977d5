//! Runs the real binary in a scratch folder. Whatever renders needs a graphics driver, and fails without one.

mod media;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use image::{Rgba32FImage, RgbaImage};
use tempfile::TempDir;

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];

/// A fragment shader that gives `color`, in which `uv` runs from 0 to 1.
pub fn shader(declarations: &str, color: &str) -> String {
    format!(
        "uniform vec2 u_resolution;\n{declarations}\nout vec4 result;\n\
         void main() {{ vec2 uv = gl_FragCoord.xy / u_resolution; result = vec4({color}); }}\n"
    )
}

/// Its path has a space and an accent, as users' do.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::with_prefix("shade pâd ").expect("a temporary folder"));
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a file in the folder")).expect("a writable folder");
        fs::write(path, content).expect("a writable file");
    }

    /// The top row comes first.
    pub fn write_image(&self, name: &str, width: u32, pixels: &[[u8; 4]]) {
        let image = RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).expect("whole rows");
        self.write(name, "");
        image.save(self.path(name)).expect("a known format");
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        // Under `nohup` the binary would inherit an ignored SIGHUP, which tests send it. A handler is not inherited.
        #[cfg(unix)]
        {
            static HANGUP: std::sync::Once = std::sync::Once::new();
            let always = std::sync::Arc::new(true.into());
            HANGUP
                .call_once(|| _ = signal_hook::flag::register_conditional_default(signal_hook::consts::SIGHUP, always));
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadepad"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("XDG_CONFIG_HOME", self.path("config")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("APPDATA", self.path("config"));
        // Mesa complains on standard error if there is none.
        command.env("XDG_RUNTIME_DIR", self.0.path()).env("XDG_STATE_HOME", self.path("state"));
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// Renders 4x4 pixels, unless the arguments give a size.
    pub fn render(&self, arguments: &str) -> Image {
        self.render_with(arguments, &[])
    }

    pub fn render_with(&self, arguments: &str, environment: &[(&str, &str)]) -> Image {
        let size = if arguments.contains("--size") { "" } else { "--size 4x4" };
        Outcome::of(self.command(&format!("render {arguments} {size} -o out.exr")).envs(environment.iter().copied()))
            .succeeds();
        Image(image::open(self.path("out.exr")).expect("an image").into_rgba32f())
    }
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().expect("the program starts");
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// An error in the input, reported with all of `parts`.
    #[track_caller]
    pub fn fails(self, parts: &[&str]) -> Self {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        self.reports(parts)
    }

    #[track_caller]
    pub fn reports(self, parts: &[&str]) -> Self {
        for part in parts {
            let with_own_separators = part.replace('/', std::path::MAIN_SEPARATOR_STR);
            assert!(
                self.stderr.contains(part) || self.stderr.contains(&with_own_separators),
                "`{part}` is not in:\n{}",
                self.stderr
            );
        }
        self
    }
}

#[derive(Debug, PartialEq)]
pub struct Image(pub Rgba32FImage);

impl Image {
    /// Counted from the bottom left.
    pub fn at(&self, x: u32, y: u32) -> [f32; 4] {
        self.0[(x, self.0.height() - 1 - y)].0
    }

    /// Compares as many channels as are given, to within one level of eight bits.
    #[track_caller]
    pub fn has(&self, x: u32, y: u32, expected: &[f32]) -> &Self {
        let actual = self.at(x, y);
        let is_near = actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() <= 1.0 / 255.0);
        assert!(is_near, "pixel {x},{y} is {actual:?}, not {expected:?}");
        self
    }
}
