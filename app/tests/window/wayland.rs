//! The window under a headless Weston, which has no input devices.

use std::fs;
use std::process::{Command, Stdio};

use crate::desktop::{Process, eventually, launch, log};
use crate::support::{Folder, GREEN, Outcome, RED, shader};

const SOCKET: (&str, &str) = ("WAYLAND_DISPLAY", "wayland-test");

/// Its screen is 400 by 300 points, of two pixels each.
fn start_weston(folder: &Folder) -> Process {
    folder.write("screen/weston.ini", "[shell]\npanel-position=none\nstartup-animation=none\n[input-method]\npath=\n");
    let options = "--backend=headless-backend.so --use-pixman --debug --idle-time=0 --width=400 --height=300 --scale=2";
    let mut weston = Command::new("weston");
    weston.args(options.split(' ')).args(["--socket", SOCKET.1, "--config"]).arg(folder.path("screen/weston.ini"));
    weston.env("XDG_RUNTIME_DIR", folder.path("")).stderr(Stdio::null());
    let weston = Process(weston.spawn().expect("Weston is installed"));
    assert!(eventually(|| folder.path(SOCKET.1).exists()), "Weston did not start");
    weston
}

/// The pixel in the middle of the screen.
fn middle(folder: &Folder) -> [u8; 4] {
    let shots = tempfile::tempdir().expect("a temporary folder");
    let mut camera = Command::new("weston-screenshooter");
    camera.envs([SOCKET]).env("XDG_RUNTIME_DIR", folder.path("")).env("XDG_PICTURES_DIR", shots.path());
    Outcome::of(camera.current_dir(&shots)).succeeds();
    let shot = fs::read_dir(&shots).expect("the folder").flatten().next().expect("a screenshot");
    image::open(shot.path()).expect("an image").into_rgba8()[(400, 300)].0
}

#[test]
fn a_sketch_is_drawn_to_scale_and_reloads_even_while_it_is_not_told_to_draw() {
    // It is black unless it has every pixel, and its warning shows that its build has arrived.
    let code = |name: &str, color: &str| {
        shader(
            &format!("uniform float spare; // @range({name})"),
            &format!("vec3({color}) * float(u_resolution.x == 800.0), 1"),
        )
    };
    let remembered = "format = 1\n[window]\nsize = [400, 300]";
    let folder = Folder::with(&[("a.frag", &code("first", "1, 0, 0")), ("state/shadepad/window.toml", remembered)]);
    let weston = start_weston(&folder);
    let _app = launch(&folder, "a.frag --no-ui --baseline", &[SOCKET, ("WAYLAND_DEBUG", "client")]);
    let shows = |color| assert!(eventually(|| middle(&folder) == color), "never saw {color:?}\n{}", log(&folder));
    shows(RED);
    assert!(log(&folder).contains("set_app_id(\"shadepad\")"));

    // A compositor that is stopped calls for no frame, like one in which the window is hidden.
    weston.signal("STOP");
    for name in ["second", "third", "fourth"] {
        folder.write("a.frag", code(name, "0, 1, 0"));
        assert!(eventually(|| log(&folder).contains(&format!("@range({name})"))), "the {name} build never came");
    }
    weston.signal("CONT");
    shows(GREEN);
}
