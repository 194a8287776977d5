//! What the window system and its manager do to the window.

use std::process::{Command, Stdio};

use crate::desktop::{Desktop, Process};
use crate::support::{BLUE, Folder, GREEN, RED, shader};

impl Desktop<'_> {
    pub(crate) fn window(&self) -> String {
        self.run("xdotool", ["search", "--name", " - shadepad$"]).trim().into()
    }

    /// Starts a window manager.
    pub(crate) fn manage(&mut self) -> Process {
        // A search may miss the window while the manager adopts it.
        let (window, mut openbox) = (self.window(), Command::new("openbox"));
        openbox.arg("--sm-disable").env("DISPLAY", &self.display).stderr(Stdio::null());
        openbox.envs(["XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, self.folder.path("screen"))));
        let openbox = Process(openbox.spawn().expect("Openbox is installed"));
        self.has_state(&window, "Normal");
        openbox
    }

    #[track_caller]
    pub(crate) fn has_state(&mut self, window: &str, state: &str) {
        self.wait(state, |desktop| desktop.run("xprop", ["-id", window, "WM_STATE"]).contains(state));
    }

    /// winit reads the root's property, but hears of changes only from its own window or from a settings daemon.
    fn set_dpi(&self, dpi: u32) {
        let setting = ["-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", &format!("Xft.dpi: {dpi}")];
        self.run("xprop", ["-root"].into_iter().chain(setting));
        self.run("xprop", ["-id", &self.window()].into_iter().chain(setting));
    }
}

#[test]
fn the_window_has_the_class_that_the_desktop_entry_names() {
    let entry = include_str!("../../../assets/shadepad.desktop");
    let class = entry.lines().find_map(|line| line.strip_prefix("StartupWMClass=")).unwrap();
    let folder = Folder::with(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui");
    desktop.shows(RED);
    let property = desktop.run("xprop", ["-id", &desktop.window(), "WM_CLASS"]);
    assert!(property.trim().ends_with(&format!("\"{class}\"")), "{property}");
}

#[test]
fn a_minimised_window_takes_builds_and_comes_back_with_them() {
    // The warning shows that the build has arrived.
    let code = |hint: &str, color: &str| shader(&format!("uniform float u_time; // {hint}"), color);
    let folder = Folder::with(&[("a.frag", &code("", "1.0 + u_time, 0, 0, 1"))]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    let (_manager, window) = (desktop.manage(), desktop.window());
    desktop.run("xdotool", ["windowminimize", &window]);
    desktop.has_state(&window, "Iconic");
    folder.write("a.frag", code("@range(meanwhile)", "0, 1.0 + u_time, 0, 1"));
    desktop.reports("@range(meanwhile)");
    desktop.run("xdotool", ["windowactivate", &window]);
    desktop.shows(GREEN);
}

#[test]
fn a_change_of_scale_scales_the_window_its_panels_and_the_pointer() {
    // The image has the 490, and then the 330, points that the inspector leaves.
    let scaled = "abs(u_resolution.x - 1.25 * 330.0) < 1.0";
    let color = format!("u_resolution.x == 330.0, {scaled} && !lit, lit || u_resolution.x == 490.0, 1");
    let folder = Folder::with(&[("a.frag", &shader("uniform bool lit;", &color))]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(BLUE);
    let _manager = desktop.manage();
    desktop.drive("windowsize 640 480");
    desktop.shows(RED);
    desktop.set_dpi(120);
    desktop.shows(GREEN);
    desktop.drive("mousemove --window %1 554 171 click 1");
    desktop.shows(BLUE);
    desktop.set_dpi(96);
    desktop.shows([255, 0, 255, 255]);
}

#[test]
fn a_window_may_be_a_single_pixel_or_larger_than_any_texture() {
    let color = "u_resolution.x == 800.0, u_resolution.x == 8192.0, u_resolution.x == 1.0, 1";
    let folder = Folder::with(&[("a.frag", &shader("", color))]);
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui --baseline");
    desktop.shows(RED);
    desktop.drive("windowsize 1 1");
    desktop.wait("one pixel", |desktop| desktop.pixel([0, 0]) == BLUE);
    desktop.drive("windowsize 9000 110");
    desktop.shows(GREEN);
    desktop.drive("windowsize 800 600");
    desktop.shows(RED);
    assert_eq!(desktop.log(), "");
}
