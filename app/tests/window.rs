//! The real window on a virtual display, driven by edits and by xdotool and judged by its pixels.
#![cfg(target_os = "linux")]

#[path = "window/editing.rs"]
mod editing;
#[path = "window/resting.rs"]
mod resting;
#[path = "window/saving.rs"]
mod saving;
#[path = "window/sound.rs"]
mod sound;
pub mod support;

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use support::{BLUE, Folder, GREEN, Outcome, RED, shader};

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(90);
const SIZE: [usize; 2] = [800, 600];
/// A pixel of the picture, and one of the card that errors put over it.
const PICTURE: [usize; 2] = [200, 100];
const CARD: [usize; 2] = [22, 530];
const VALUES: &str = "a.frag.values.toml";
const BLACK: [u8; 4] = [0, 0, 0, 255];
const CLICK_FIRST_CHECKBOX: &str = "mousemove 612 114 click 1";

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop<'a> {
    app: Process,
    _server: Process,
    display: String,
    folder: &'a Folder,
}

impl<'a> Desktop<'a> {
    fn open(folder: &'a Folder, arguments: &str, scale: &str) -> Self {
        Self::open_with(folder, arguments, &[("WINIT_X11_SCALE_FACTOR", scale)])
    }

    fn open_with(folder: &'a Folder, arguments: &str, environment: &[(&str, &str)]) -> Self {
        folder.write("screen/log", "");
        let size = format!("{}x{}", SIZE[0], SIZE[1]);
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-nocursor",
            "-noreset",
            "-screen",
            "0",
            &format!("{size}x24"),
            "-fbdir",
        ]);
        let server = server.arg(folder.path("screen")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().expect("a pipe")).lines().next();
        let display = format!(":{}", number.expect("Xvfb starts").expect("a display number"));

        let log = fs::File::create(folder.path("screen/log")).expect("a log file");
        let mut app = folder.command(&format!("{arguments} --size {size}"));
        // With no desktop portal to be found, file dialogs go to a `zenity` that a test may have put in the folder.
        let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap_or_default());
        app.env("PATH", path).env("DBUS_SESSION_BUS_ADDRESS", "none:");
        // Likewise there is no sound device, unless a test has described one. ALSA splits a path at spaces.
        app.env("ALSA_CONFIG_PATH", "./alsa.conf");
        let app = app.env("DISPLAY", &display).envs(environment.iter().copied()).stderr(log).spawn();
        Self { app: Process(app.expect("shadepad starts")), _server: server, display, folder }
    }

    /// Xvfb keeps its screen in a file: a header, a colour map, and rows of BGRX.
    fn pixel(&self, [x, y]: [usize; 2]) -> [u8; 4] {
        let dump = fs::read(self.folder.path("screen/Xvfb_screen0")).expect("Xvfb's screen");
        let field = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]) as usize;
        let at = field(0) + 12 * field(19) + y * field(12) + 4 * x;
        [dump[at + 2], dump[at + 1], dump[at], 255]
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path("screen/log")).expect("the log")
    }

    #[track_caller]
    fn wait(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            let is_running = matches!(self.app.0.try_wait(), Ok(None));
            assert!(
                is_running && start.elapsed() < PATIENCE,
                "never saw {what}, but {:?}\n{}",
                self.pixel(PICTURE),
                self.log()
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn shows(&mut self, color: [u8; 4]) {
        self.wait(&format!("{color:?}"), |desktop| desktop.pixel(PICTURE) == color);
    }

    #[track_caller]
    fn shows_error_over(&mut self, color: [u8; 4], message: &str) {
        self.wait(message, |desktop| desktop.log().contains(message) && desktop.pixel(CARD) != color);
        self.shows(color);
    }

    /// Empty while there is no values file.
    fn saved(&self) -> String {
        fs::read_to_string(self.folder.path(VALUES)).unwrap_or_default()
    }

    #[track_caller]
    fn saves(&mut self, text: &str) {
        self.wait(text, |desktop| desktop.saved().contains(text));
    }

    #[track_caller]
    fn tells(&mut self, text: &str) {
        self.wait(text, |desktop| desktop.log().contains(text));
    }

    /// Without a window manager, nothing has the focus until it is given.
    fn drive(&self, actions: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(["search", "--name", " - shadepad$", "windowfocus", "--sync"]).args(actions.split(' '));
        Outcome::of(xdotool.env("DISPLAY", &self.display)).succeeds();
    }
}

#[test]
fn saves_change_the_picture_and_a_broken_one_keeps_it() {
    let folder = Folder::with(&[("a.frag", &shader("", "1, 0, 0, 1")), ("parts/tint.glsl", "#define TINT 0, 0, 1")]);
    let mut desktop = Desktop::open(&folder, "a.frag", "1");
    desktop.shows(RED);
    assert_eq!(desktop.pixel(CARD), RED);

    folder.write("a.frag", shader("", "oops"));
    desktop.shows_error_over(RED, "a.frag:4:");

    folder.write("a.frag", shader("", "0, 1, 0, 1"));
    desktop.shows(GREEN);
    desktop.wait("the error go", |desktop| desktop.pixel(CARD) == GREEN);

    folder.write("a.frag", shader("#include \"parts/tint.glsl\"", "TINT, 1"));
    desktop.shows(BLUE);
    folder.write("parts/tint.glsl", "#define TINT 1, 0, 1");
    desktop.shows([255, 0, 255, 255]);
}

#[test]
fn every_way_of_saving_is_noticed() {
    let grey = |level: u8| shader("", &format!("vec3({level}) / 255.0, 1"));
    let folder = Folder::with(&[("real/a.frag", &grey(10))]);
    std::os::unix::fs::symlink("real/a.frag", folder.path("link.frag")).unwrap();
    let mut desktop = Desktop::open(&folder, "link.frag --no-ui", "1");
    let mut shows = |level: u8| desktop.shows([level, level, level, 255]);
    shows(10);

    for level in [20, 30] {
        folder.write("real/new", grey(level));
        fs::rename(folder.path("real/new"), folder.path("real/a.frag")).unwrap();
        shows(level);
    }
    folder.write("real/a.frag", "");
    folder.write("real/a.frag", grey(40));
    shows(40);
    fs::remove_dir_all(folder.path("real")).unwrap();
    folder.write("real/a.frag", grey(50));
    shows(50);
    folder.write("other/b.frag", grey(60));
    fs::remove_file(folder.path("link.frag")).unwrap();
    std::os::unix::fs::symlink("other/b.frag", folder.path("link.frag")).unwrap();
    shows(60);
    folder.write("other/b.frag", grey(70));
    shows(70);
}

#[test]
fn the_manifest_and_its_pictures_are_watched_and_the_rest_runs_without_one() {
    let manifest = |file: &str| format!("format = 1\n[[pass]]\nfragment = 'a.frag'\ntextures.t = '{file}'");
    let picture = |blue: u32| shader("uniform sampler2D t;", &format!("texture(t, uv).rg, {blue}, 1"));
    let folder = Folder::with(&[("shadepad.toml", &manifest("a.png")), ("a.frag", &picture(0))]);
    folder.write_picture("a.png", 1, &[RED]);
    let mut desktop = Desktop::open(&folder, ".", "1");
    desktop.shows(RED);
    folder.write_picture("a.png", 1, &[GREEN]);
    desktop.shows(GREEN);

    folder.write("a.png", "no picture");
    desktop.shows_error_over(GREEN, "a.png: cannot be read");
    folder.write("a.frag", picture(1));
    desktop.shows([0, 255, 255, 255]);

    folder.write("shadepad.toml", manifest("later.png"));
    desktop.wait("the missing file named", |desktop| desktop.log().contains("later.png: there is no such file"));
    folder.write_picture("later.png", 1, &[RED]);
    desktop.shows([255, 0, 255, 255]);
}

#[test]
fn time_values_and_contents_survive_a_reload_and_a_resize() {
    // Red is painted on frame 0 only, green shows that the clock was not reset, and blue is the checkbox.
    let code = |brightness: &str| {
        let declarations = "uniform bool lit; uniform float u_time; uniform int u_frame; uniform sampler2D a;";
        let kept = "u_frame == 0 ? u_time / 100.0 : texelFetch(a, ivec2(0), 0).a";
        shader(declarations, &format!("{brightness} * vec3({kept}, u_time >= 100.0, lit), {kept}"))
    };
    let folder =
        Folder::with(&[("shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.frag'"), ("a.frag", &code("1.0"))]);
    let mut desktop = Desktop::open(&folder, ". --time 100", "1");
    desktop.shows([255, 255, 0, 255]);
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.shows([255, 255, 255, 255]);

    folder.write("a.frag", code("0.2"));
    desktop.shows([51, 51, 51, 255]);
    desktop.drive("key F1");
    desktop.wait("the picture fill the window", |desktop| desktop.pixel([790, 590]) == [51, 51, 51, 255]);
    desktop.drive("key ctrl+r");
    desktop.shows([0, 0, 51, 255]);
}

#[test]
fn a_seed_runs_again_only_when_its_own_code_changes() {
    // The seed's red tells whether it last ran on frame 0.
    let seed = |green: u32| shader("uniform int u_frame;", &format!("u_frame == 0, {green}, 0, 1"));
    let keep = |blue: u32| shader("uniform sampler2D seed;", &format!("texelFetch(seed, ivec2(0), 0).rg, {blue}, 1"));
    let manifest = "format = 1\npass = [{ fragment = 'seed.frag', once = true }, \
                    { fragment = 'keep.frag', outputs = ['seed'] }]";
    let folder = Folder::with(&[("shadepad.toml", manifest), ("seed.frag", &seed(0)), ("keep.frag", &keep(0))]);
    let mut desktop = Desktop::open(&folder, ". --no-ui", "1");
    desktop.shows(RED);
    desktop.drive("windowsize 400 300");
    folder.write("keep.frag", keep(1));
    desktop.shows([255, 0, 255, 255]);
    folder.write("seed.frag", seed(1));
    desktop.shows([0, 255, 255, 255]);
}

#[test]
fn a_paused_picture_follows_edits_and_saves_as_a_still() {
    let code = |red: u32| shader("uniform int u_frame;", &format!("{red}, u_frame > 0, 0, 1"));
    let folder = Folder::with(&[("a.frag", &code(0))]);
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui", "1");
    desktop.shows(GREEN);
    desktop.drive("key space key ctrl+r");
    desktop.shows([0, 0, 0, 255]);
    folder.write("a.frag", code(1));
    desktop.shows(RED);

    desktop.drive("key ctrl+s");
    desktop.wait("a still", |desktop| desktop.folder.path("a-001.png").exists());
    let still = image::open(folder.path("a-001.png")).unwrap().into_rgba8();
    assert_eq!((still.dimensions(), still[(0, 0)].0), ((800, 600), RED));
}

#[test]
fn a_thumbnail_shows_its_picture_and_takes_another_by_dialog() {
    let code = shader("uniform float spare; uniform sampler2D t;", "texture(t, uv)");
    let folder = Folder::with(&[("a.frag", &code), ("bin/zenity", "#!/bin/sh\necho green.png")]);
    fs::set_permissions(folder.path("bin/zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    folder.write_picture("red.png", 1, &[RED]);
    folder.write_picture("green.png", 1, &[GREEN]);
    let mut desktop = Desktop::open(&folder, "a.frag --texture t=red.png", "1");
    desktop.wait("a red thumbnail", |desktop| desktop.pixel([546, 185]) == RED);
    desktop.drive("mousemove 546 185 click 1");
    desktop.shows(GREEN);
    desktop.wait("a green thumbnail", |desktop| desktop.pixel([546, 185]) == GREEN);
    desktop.saves("[textures]\nt = \"green.png\"");
}

#[test]
fn the_mouse_and_the_keyboard_reach_the_shader_in_physical_pixels() {
    let manifest = "format = 1\n[[pass]]\nfragment = 'a.frag'\ntextures.iChannel0 = { builtin = 'keyboard' }";
    let code = "void mainImage(out vec4 c, vec2 p) {
        float keys = texelFetch(iChannel0, ivec2(37, 0), 0).r + 2.0 * texelFetch(iChannel0, ivec2(37, 2), 0).r;
        c = vec4(iMouse.xy, 10.0 * keys + float(iMouse.z > 0.0) + iResolution.y / 6.0, 0) / 255.0;
    }";
    let folder = Folder::with(&[("shadepad.toml", manifest), ("a.frag", code)]);
    let mut desktop = Desktop::open(&folder, ". --no-ui", "2");
    desktop.shows([0, 0, 100, 255]);
    desktop.drive("mousemove 30 559 mousedown 1");
    desktop.shows([30, 40, 101, 255]);
    desktop.drive("mousemove 71 509 mouseup 1 mousemove 5 5 keydown Left");
    desktop.shows([71, 90, 130, 255]);
    desktop.drive("keyup Left");
    desktop.shows([71, 90, 120, 255]);
}

#[test]
fn without_a_path_the_first_sketch_of_the_gallery_plays() {
    let folder = Folder::with(&[]);
    let mut desktop = Desktop::open(&folder, "", "1");
    desktop
        .wait("a blue sky", |desktop| matches!(desktop.pixel([20, 50]), [red, _, blue, _] if blue > 100 && blue > red));
    assert_eq!(desktop.log(), "");
    desktop.drive("key ctrl+d");
    desktop.tells("changes are not saved: the gallery is built in");
}

#[test]
fn only_movement_with_a_button_held_turns_the_camera() {
    let yaw = "floor(atan(-u_camera.x, u_camera.z) * 10.0 + 0.5) / 255.0, abs(u_camera.y), 1, 1";
    let folder = Folder::with(&[("a.frag", &shader("uniform vec3 u_camera;", yaw))]);
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui", "1");
    desktop.shows(BLUE);
    // The height of the picture is four radians.
    desktop.drive("mousemove 700 30 mousemove 100 300 mousedown 1 mousemove 250 300 mouseup 1 mousemove 600 500");
    desktop.shows([10, 0, 255, 255]);
    desktop.drive("key ctrl+shift+r");
    desktop.shows(BLUE);
}

#[test]
fn a_narrow_window_keeps_its_width_for_the_picture() {
    let folder = Folder::with(&[("a.frag", &shader("", "u_resolution.x == 300.0, u_resolution.x != 300.0, 0, 1"))]);
    let mut desktop = Desktop::open(&folder, "a.frag", "1");
    desktop.shows(GREEN);
    desktop.drive("windowsize 300 400");
    desktop.shows(RED);
}

#[test]
fn a_long_number_does_not_widen_the_panel() {
    let declarations = "uniform int u_frame, seed = 1234567890; uniform vec4 far = vec4(-1e30);";
    let folder = Folder::with(&[("a.frag", &shader(declarations, "0, u_frame > 9 && u_resolution.x == 490.0, 0, 1"))]);
    Desktop::open(&folder, "a.frag", "1").shows(GREEN);
}

/// Red is its first control, a checkbox.
fn switch() -> Folder {
    Folder::with(&[("a.frag", &shader("uniform bool lit; uniform float green, blue;", "lit, green, blue, 1"))])
}

#[test]
fn a_change_is_saved_and_the_file_is_followed() {
    let folder = switch();
    let mut desktop = Desktop::open(&folder, "a.frag --set blue=1", "1");
    desktop.shows(BLUE);
    assert!(!folder.path(VALUES).exists());
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.saves("lit");
    assert_eq!(desktop.saved(), "format = 1\n\n[values]\nlit = true\n");

    folder.write(VALUES, "format = 1\n[values]\nlit = true # mine\ngreen = 1\ngone = 2\n");
    desktop.shows([255; 4]);
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.saves("lit = false # mine\ngreen = 1\ngone = 2\n");
    drop(desktop);
    Desktop::open(&folder, "a.frag", "1").shows(GREEN);
}

#[test]
fn saving_builds_nothing() {
    // Every build tells the manifest's warning again.
    let code = shader("uniform bool lit; uniform sampler2D scenes;", "lit, 0, 1, 1 + texture(scenes, uv).r");
    let manifest = "format = 1\n[[pass]]\nname = 'scene'\nfragment = 'a.frag'";
    let folder = Folder::with(&[("a.frag", &code), ("a.frag.toml", manifest)]);
    let mut desktop = Desktop::open(&folder, "a.frag.toml", "1");
    desktop.shows(BLUE);
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.saves("lit = true");
    folder.write(VALUES, "format = 1");
    desktop.shows(BLUE);
    assert_eq!(desktop.log().matches("no pass is named").count(), 1);
}

#[test]
fn a_damaged_or_read_only_file_is_left_alone() {
    let (folder, damaged) = (switch(), "format = 1\n[values\n");
    folder.write(VALUES, damaged);
    let mut desktop = Desktop::open(&folder, "a.frag --set blue=1", "1");
    desktop.shows_error_over(BLUE, "a.frag.values.toml:2:");
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.tells("changes are not saved");
    assert_eq!(desktop.saved(), damaged);

    folder.write(VALUES, "format = 1\n");
    desktop.saves("lit = true");
    fs::set_permissions(folder.path(VALUES), PermissionsExt::from_mode(0o444)).unwrap();
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.tells("is read-only");
    desktop.shows(BLUE);
    desktop.saves("lit = true");
}

#[test]
fn a_mesh_joins_a_single_shader_and_leaves_any_other_sketch_playing() {
    let folder = Folder::with(&[
        ("a.frag", &shader("", "1, 0, 0, 1")),
        ("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 1, 0, 1); }"),
        ("sliver.obj", "v 0 -1 0\nv 0.1 -1 0\nv 0 1 0\nf 1 2 3\n"),
        ("bin/zenity", "#!/bin/sh\necho sliver.obj"),
    ]);
    fs::set_permissions(folder.path("bin/zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui", "1");
    desktop.shows(RED);
    desktop.drive("key ctrl+o");
    desktop.wait("the mesh", |desktop| desktop.pixel(PICTURE) == BLACK && desktop.pixel([400, 450]) == RED);
    drop(desktop);

    let mut desktop = Desktop::open(&folder, "toy.frag --no-ui", "1");
    desktop.shows(GREEN);
    desktop.drive("key ctrl+o");
    desktop.tells("the mesh is left out");
    folder.write("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 0, 1, 1); }");
    desktop.shows(BLUE);
}
