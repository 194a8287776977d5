//! The harness: the program on an X server of its own.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Folder, Outcome};

/// Only a test that is going to fail waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(90);
const SIZE: &str = "800x600";
/// A pixel of the image, and one of the card that errors put over it.
pub(crate) const IMAGE: [usize; 2] = [200, 100];
pub(crate) const CARD: [usize; 2] = [22, 530];
pub(crate) const VALUES: &str = "a.frag.values.toml";
pub(crate) const CLICK_FIRST_CHECKBOX: &str = "mousemove 603 137 click 1";

pub(crate) struct Process(pub Child);

impl Process {
    /// By its name without `SIG`.
    pub(crate) fn signal(&self, name: &str) {
        Outcome::of(Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.0.id())])).succeeds();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Says whether it came to hold in time.
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !holds() {
        if start.elapsed() > PATIENCE {
            return false;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    true
}

/// Has the program find this shell script in place of another program.
pub(crate) fn fake(folder: &Folder, program: &str, script: &str) {
    let name = format!("bin/{program}");
    folder.write(&name, format!("#!/bin/sh\n{script}"));
    fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).expect("a file of our own");
}

/// Starts the program, with its standard error in the folder's log.
pub(crate) fn launch(folder: &Folder, arguments: &str, environment: &[(&str, &str)]) -> Process {
    // With this signal ignored, a write past the limit on a file's size fails as it does on a full disk.
    let (plain, mut app) = (folder.command(arguments), Command::new("sh"));
    app.args(["-c", "trap '' XFSZ; exec \"$0\" \"$@\""]).arg(plain.get_program()).args(plain.get_args());
    for (name, value) in plain.get_envs() {
        if let Some(value) = value {
            app.env(name, value)
        } else {
            app.env_remove(name)
        };
    }
    // With no desktop portal to be found, file dialogs go to a `zenity` that a test may have faked.
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap_or_default());
    app.current_dir(folder.path("")).env("PATH", path).env("DBUS_SESSION_BUS_ADDRESS", "none:");
    // Likewise there is no sound device, unless a test has described one. ALSA splits a path at spaces.
    app.env("ALSA_CONFIG_PATH", "./alsa.conf").envs(environment.iter().copied());
    let log = fs::File::create(folder.path("screen/log")).expect("a log file");
    Process(app.stderr(log).spawn().expect("shadepad starts"))
}

/// What is being written is one, until it is whole.
pub(crate) fn hidden_files(folder: &Folder) -> usize {
    let entries = folder.path("").read_dir().expect("the folder").flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().starts_with('.')).count()
}

/// The texts of all finished drafts.
pub(crate) fn drafts(folder: &Folder) -> String {
    let paths = folder.path("state/shadepad/drafts").read_dir().into_iter().flatten().flatten().map(|it| it.path());
    paths.filter(|path| path.extension() == Some("json".as_ref())).flat_map(fs::read_to_string).collect()
}

pub(crate) fn log(folder: &Folder) -> String {
    fs::read_to_string(folder.path("screen/log")).expect("the log")
}

pub(crate) struct Desktop<'a> {
    pub app: Process,
    pub server: Process,
    pub display: String,
    pub folder: &'a Folder,
}

impl<'a> Desktop<'a> {
    pub(crate) fn open(folder: &'a Folder, arguments: &str) -> Self {
        Self::open_with(folder, arguments, &[])
    }

    pub(crate) fn open_with(folder: &'a Folder, arguments: &str, environment: &[(&str, &str)]) -> Self {
        folder.write("screen/log", "");
        let mut server = Command::new("Xvfb");
        let options = format!("-displayfd 1 -nolisten tcp -nocursor -noreset -dpi 96 -screen 0 {SIZE}x24 -fbdir");
        server.args(options.split(' ')).arg(folder.path("screen")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().expect("a pipe")).lines().next();
        let display = format!(":{}", number.expect("Xvfb starts").expect("a display number"));
        let environment = [&[("DISPLAY", display.as_str())], environment].concat();
        let app = launch(folder, &format!("{arguments} --size {SIZE}"), &environment);
        Self { app, server, display, folder }
    }

    /// Xvfb keeps its screen in a file: a header, a colour map, and rows of BGRX.
    pub(crate) fn pixel(&self, [x, y]: [usize; 2]) -> [u8; 4] {
        let dump = fs::read(self.folder.path("screen/Xvfb_screen0")).expect("Xvfb's screen");
        let field = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]) as usize;
        let at = field(0) + 12 * field(19) + y * field(12) + 4 * x;
        [dump[at + 2], dump[at + 1], dump[at], 255]
    }

    pub(crate) fn log(&self) -> String {
        log(self.folder)
    }

    #[track_caller]
    pub(crate) fn wait(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let mut has_held = false;
        eventually(|| {
            has_held = holds(self);
            has_held || !matches!(self.app.0.try_wait(), Ok(None))
        });
        assert!(has_held, "never saw {what}, but {:?}\n{}", self.pixel(IMAGE), self.log());
    }

    #[track_caller]
    pub(crate) fn ends(&mut self) -> ExitStatus {
        assert!(eventually(|| !matches!(self.app.0.try_wait(), Ok(None))), "it never ended\n{}", self.log());
        self.app.0.wait().expect("a process")
    }

    #[track_caller]
    pub(crate) fn shows(&mut self, color: [u8; 4]) {
        self.wait(&format!("{color:?}"), |desktop| desktop.pixel(IMAGE) == color);
    }

    #[track_caller]
    pub(crate) fn shows_error_over(&mut self, color: [u8; 4], message: &str) {
        self.wait(message, |desktop| desktop.log().contains(message) && desktop.pixel(CARD) != color);
        self.shows(color);
    }

    /// Empty while there is no values file.
    pub(crate) fn saved(&self) -> String {
        fs::read_to_string(self.folder.path(VALUES)).unwrap_or_default()
    }

    #[track_caller]
    pub(crate) fn saves(&mut self, text: &str) {
        self.wait(text, |desktop| desktop.saved().contains(text));
    }

    #[track_caller]
    pub(crate) fn reports(&mut self, text: &str) {
        self.wait(text, |desktop| desktop.log().contains(text));
    }

    /// Runs a client of the display, and gives what it prints.
    #[track_caller]
    pub(crate) fn run<'b>(&self, program: &str, arguments: impl IntoIterator<Item = &'b str>) -> String {
        Outcome::of(Command::new(program).args(arguments).env("DISPLAY", &self.display)).succeeds().stdout
    }

    /// Without a window manager, nothing has the focus until it is given.
    #[track_caller]
    pub(crate) fn drive(&self, actions: &str) {
        self.run(
            "xdotool",
            ["search", "--name", " - shadepad$", "windowfocus", "--sync"].into_iter().chain(actions.split(' ')),
        );
    }
}
