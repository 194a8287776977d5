//! The output window, which lies over the bottom left of the main one.

use crate::desktop::{Desktop, IMAGE};
use crate::support::{BLUE, Folder, GREEN, RED, WHITE, shader};

const OUTPUT: [usize; 2] = [200, 560];
const BLACK: [u8; 4] = [0, 0, 0, 255];

impl Desktop<'_> {
    #[track_caller]
    fn shows_both(&mut self, main: [u8; 4], output: [u8; 4]) {
        self.wait(&format!("{main:?} and {output:?}"), |it| (it.pixel(IMAGE), it.pixel(OUTPUT)) == (main, output));
    }

    /// Whether the output has nothing but one colour, down a column and along a row.
    fn is_output_plain(&self, color: [u8; 4]) -> bool {
        let (column, row) = ((375..600).step_by(5).map(|y| [30, y]), (0..400).step_by(10).map(|x| [x, 560]));
        column.chain(row).all(|at| self.pixel(at) == color)
    }

    /// Waits until the output has shown both colours since now.
    #[track_caller]
    fn output_blinks(&mut self, colors: [[u8; 4]; 2]) {
        for color in [colors[0], colors[1], colors[0]] {
            self.wait(&format!("{color:?} in the output"), |it| it.pixel(OUTPUT) == color);
        }
    }
}

/// A shader that changes between a colour and white every half second.
fn blinking(color: &str) -> String {
    shader("uniform float u_time;", &format!("fract(u_time) < 0.5 ? vec3({color}) : vec3(1), 1"))
}

#[test]
fn the_output_has_its_own_size_and_shows_no_error_and_no_gap_between_sketches() {
    let sized = shader("", "u_resolution == vec2(400, 225), 0, 0, 1");
    let folder = Folder::with(&[("a.frag", &sized), ("b.frag", "broken"), ("c.frag", &shader("", "0, 0, 1, 1"))]);
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui --projector");
    desktop.shows_both(RED, RED);
    assert_eq!(desktop.run("xdotool", ["search", "--name", "output"]).lines().count(), 1);
    folder.write("a.frag", shader("", "oops"));
    desktop.reports("oops");
    desktop.drive("key F1");
    desktop.wait("the panels", |it| it.pixel([790, 300]) != RED);
    assert!(desktop.is_output_plain(RED));
    desktop.drive("key F1");
    folder.write("a.frag", shader("", "0, 1, 0, 1"));
    desktop.shows_both(GREEN, GREEN);

    desktop.drive("key Next");
    desktop.reports("b.frag:1");
    desktop.shows_both(BLACK, GREEN);
    desktop.drive("key Next");
    desktop.wait("the next sketch", |it| {
        assert!([GREEN, BLUE].contains(&it.pixel(OUTPUT)), "{:?}", it.pixel(OUTPUT));
        (it.pixel(IMAGE), it.pixel(OUTPUT)) == (BLUE, BLUE)
    });
    desktop.drive("key F9");
    desktop.shows_both(BLUE, BLACK);
    desktop.drive("key F9 key F10 key Next");
    desktop.shows_both(GREEN, BLUE);
    desktop.drive("key F10");
    desktop.shows_both(GREEN, GREEN);
    // Views for debugging are the main window's alone.
    desktop.drive("key alt+g");
    desktop.shows_both(WHITE, GREEN);
}

#[test]
fn a_held_build_plays_on_while_another_is_previewed() {
    let folder = Folder::with(&[("a.frag", &blinking("1, 0, 0")), ("b.frag", &shader("", "0, 0, 1, 1"))]);
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui --projector");
    desktop.output_blinks([RED, WHITE]);
    // The channel shows that the key before it has been handled.
    desktop.drive("key alt+h key alt+b");
    desktop.shows(BLACK);
    desktop.drive("key alt+b key space");
    folder.write("a.frag", shader("", "0, 1, 0, 1"));
    desktop.shows(GREEN);
    desktop.output_blinks([RED, WHITE]);
    desktop.drive("key Next");
    desktop.shows(BLUE);
    desktop.output_blinks([RED, WHITE]);
    desktop.drive("key alt+h");
    desktop.shows_both(BLUE, BLUE);
}

#[test]
fn the_output_plays_on_and_takes_builds_while_the_main_window_is_minimised() {
    let folder = Folder::with(&[("a.frag", &blinking("1, 0, 0"))]);
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui --projector");
    desktop.output_blinks([RED, WHITE]);
    let (_manager, window) = (desktop.manage(), desktop.window());
    desktop.run("xdotool", ["windowminimize", &window]);
    desktop.has_state(&window, "Iconic");
    desktop.shows(BLACK);
    desktop.output_blinks([RED, WHITE]);
    folder.write("a.frag", blinking("0, 1, 0"));
    desktop.output_blinks([GREEN, WHITE]);

    let output = desktop.run("xdotool", ["search", "--name", "output"]);
    // A key that is down while the focus arrives counts as held, not as pressed.
    desktop.run("xdotool", ["windowactivate", "--sync", output.trim(), "sleep", "1", "key", "F9"]);
    desktop.shows_both(BLACK, BLACK);
    desktop.run("xdotool", ["key", "Escape", "windowactivate", &window]);
    desktop.shows_both(GREEN, GREEN);
}

#[test]
fn the_code_is_shown_only_if_that_is_asked_for() {
    let folder = Folder::with(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    folder.write("state/shadepad/window.toml", "format = 1\n[live]\nshows_code = true");
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui --projector");
    desktop.shows_both(RED, RED);
    desktop.wait("the code", |it| !it.is_output_plain(RED));
}

#[test]
#[cfg(feature = "devices")]
fn the_audio_input_has_its_gain_and_drives_modulation() {
    let values = "format = 1\n[modulation]\nlevel = { source = 'level' }";
    let code = shader("uniform float level;", "level < 0.15, abs(level - 0.2) < 0.02, 0, 1");
    let folder = Folder::with(&[("a.frag", &code), ("a.frag.values.toml", values)]);
    // ALSA's device that has no hardware reads this file, and then repeats its end.
    let sine =
        (0..4_000_000_u32).map(|index| 0.02 * (f64::from(index / 2) * std::f64::consts::TAU / 32.0).sin() as f32);
    folder.write("spoken.raw", Vec::from_iter(sine.flat_map(f32::to_ne_bytes)));
    folder.write("alsa.conf", "pcm.!default { type file; slave.pcm { type null }; file /dev/null; infile spoken.raw }");
    folder.write("state/shadepad/window.toml", "format = 1\n[audio_input]\ngain = 20");
    Desktop::open(&folder, "a.frag --no-ui").shows(RED);
    Desktop::open(&folder, "a.frag --no-ui --microphone").shows(GREEN);
}
