//! Rewinding a painting, and recording, keeping, trimming and exporting its take.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use egui_kittest::kittest::Queryable;
use shadepad_sketch::project::Shape;

use super::{Fixture, PLAIN, shader};
use crate::command::{CTRL, Command, play, timeline, viewport};

const VALUES: &str = "shadepad.values.toml";
const MANIFEST: &str = "format = 1\npass = [{ fragment = 'a.frag' }]";
const LEFT: Pos2 = pos2(60.0, 150.0);
const RIGHT: Pos2 = pos2(520.0, 150.0);

/// Red and green count the steps with the button down on the left and on the right, times `gain`.
fn code(gain: &str) -> String {
    let declarations = "uniform sampler2D a; uniform vec4 iMouse; uniform float ink = 1.0;";
    let sides = "vec2(iMouse.x < 0.5 * u_resolution.x, iMouse.x > 0.5 * u_resolution.x)";
    shader(declarations, &format!("texture(a, vec2(0)).rg + {gain} * ink * float(iMouse.z > 0.) * {sides}, 0, 1"))
}

fn canvas(values: &str) -> Fixture {
    Fixture::open(&[("shadepad.toml", MANIFEST), ("a.frag", &code("1.0")), (VALUES, values)])
}

/// The saved take holds the button on the right for ten steps, at 5 s.
fn paused_before_a_stroke() -> Fixture {
    let steps =
        "clip rate=60 start=-1\n0..299 size=100,100\n300..309 buttons=1,0,0 click=90,50 drag=90,50\n310 buttons=0,0,0";
    let mut fixture = canvas(&format!("format = 1\n[take]\nformat = 1\nsteps = '''\n{steps}\n'''"));
    fixture.pause();
    fixture
}

impl Fixture {
    /// Holds the button for so many steps. Returns a time just after that.
    fn paint(&mut self, pos: Pos2, steps: usize) -> f64 {
        self.hover_at(pos);
        self.run_steps(2);
        for (pressed, steps) in [(true, steps), (false, 3)] {
            self.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: PLAIN });
            self.run_steps(steps);
        }
        let time = self.time();
        self.run_steps(15);
        time
    }

    /// Paints five steps on the left, and six on the right with `ink` at 0.5, and pauses.
    fn paint_in_two_inks(&mut self) {
        self.paint(LEFT, 5);
        self.run_steps(20);
        self.set(egui::accesskit::Role::Slider, "ink", 0.5);
        self.paint(RIGHT, 6);
        self.pause();
    }

    #[track_caller]
    fn has_at(&mut self, time: f64, [left, right]: [f32; 2]) {
        self.command(Command::Timeline(timeline::Action::Scrub(time)));
        self.rest();
        assert_eq!(self.color(), Some([left, right, 0.0, 1.0]), "at {time} s");
    }

    fn exported(&mut self, name: &str) -> [f32; 2] {
        self.click("Export");
        self.wait(name, |fixture| fixture.path(name).exists() && fixture.query_by_label("Cancel the export").is_none());
        let [left, right, ..] = image::open(self.path(name)).unwrap().into_rgba32f()[(0, 0)].0;
        [left, right]
    }
}

#[test]
fn a_painting_is_rewound_played_again_painted_over_and_replayed_through_new_code() {
    let mut fixture = canvas("");
    let [first, second] = [fixture.paint(LEFT, 5), fixture.paint(RIGHT, 7)];
    fixture.pause();
    fixture.has_at(first, [5.0, 0.0]);
    fixture.has_at(0.0, [0.0, 0.0]);
    fixture.press(PLAIN, Key::Space);
    fixture.hover_at(LEFT);
    fixture.shows([5.0, 7.0, 0.0, 1.0]);
    fixture.pause();

    fixture.edit_on_disk(&code("3.0"));
    fixture.wait("the build", |fixture| fixture.studio().session.engine.playback.history.versions.len() > 1);
    fixture.press(Modifiers::ALT, Key::P);
    fixture.has_at(second, [15.0, 21.0]);

    fixture.has_at(first, [15.0, 0.0]);
    fixture.press(PLAIN, Key::Space);
    fixture.paint(LEFT, 1);
    fixture.pause();
    fixture.has_at(second + 1.0, [18.0, 0.0]);
    assert_eq!(fixture.read(VALUES), "");
}

#[test]
fn a_recording_is_saved_recorded_over_trimmed_and_removed() {
    let mut fixture = canvas("");
    fixture.press(Modifiers::ALT, Key::K);
    let times = [fixture.paint(LEFT, 5), fixture.paint(RIGHT, 7), fixture.paint(LEFT, 2)];
    fixture.press(Modifiers::ALT, Key::K);
    let mut fixture = fixture.reopen("shadepad.toml");
    fixture.pause();
    fixture.has_at(5.0, [7.0, 7.0]);

    fixture.has_at(times[0], [5.0, 0.0]);
    fixture.press(Modifiers::ALT, Key::K);
    fixture.press(PLAIN, Key::Space);
    fixture.paint(RIGHT, 1);
    fixture.press(Modifiers::ALT, Key::K);
    fixture.pause();
    fixture.has_at(5.0, [7.0, 1.0]);
    fixture.press(CTRL, Key::Z);
    fixture.has_at(5.0, [7.0, 7.0]);

    let lane = fixture.get_by_label("Clips of the take").rect();
    fixture.tap(pos2(lane.left() + 20.0, lane.center().y), 1);
    fixture.set_number("From second", times[0]);
    fixture.has_at(5.0, [2.0, 7.0]);
    fixture.press(PLAIN, Key::Delete);
    fixture.has_at(5.0, [0.0, 0.0]);
    assert!(!fixture.read(VALUES).contains("take"));
}

#[test]
fn an_export_has_the_strokes_and_offers_to_keep_them_with_the_moves_of_controls() {
    let mut fixture = canvas("");
    fixture.paint_in_two_inks();
    fixture.prepare_export("still.exr");
    fixture.says("The frame on the screen");
    assert_eq!(fixture.exported("still.exr"), [5.0, 3.0]);

    fixture.prepare_export("f%d.exr");
    fixture.set_number("Frames per second", 2.0);
    fixture.set_number("End of the export", 3.0);
    fixture.says("Your gestures are played, but are not saved");
    assert_eq!(fixture.exported("f5.exr"), [5.0, 3.0]);

    fixture.press(CTRL, Key::M);
    fixture.click("Keep what I just did");
    fixture.says("The take is played");
    let mut fixture = fixture.reopen("shadepad.toml");
    fixture.pause();
    fixture.has_at(5.0, [5.0, 3.0]);
}

#[test]
fn a_click_on_the_paused_image_leaves_the_rest_of_the_take() {
    let mut fixture = paused_before_a_stroke();
    fixture.has_at(1.5, [0.0, 0.0]);
    fixture.paint(LEFT, 1);
    fixture.press(PLAIN, Key::Space);
    fixture.wait("the saved stroke", |fixture| fixture.color().is_some_and(|[_, right, ..]| right == 10.0));

    // A button that is still down counts as painting, which an export includes.
    fixture.pause();
    fixture.has_at(1.0, [0.0, 0.0]);
    fixture.event(Event::PointerButton { pos: LEFT, button: PointerButton::Primary, pressed: true, modifiers: PLAIN });
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    let exported =
        crate::export::handover(&fixture.studio().session.engine, crate::handover::Format::Page, Default::default())
            .controls
            .timeline;
    assert!(exported.take.clip_at(5.1).is_some());
}

#[test]
fn a_click_during_a_take_is_added_to_it() {
    let mut fixture = paused_before_a_stroke();
    fixture.has_at(4.0, [0.0, 0.0]);
    fixture.press(PLAIN, Key::Space);
    assert!(fixture.paint(LEFT, 3) < 4.9);
    fixture.wait("a time after the take", |fixture| fixture.time() > 6.0);
    fixture.pause();
    fixture.has_at(6.0, [3.0, 10.0]);
    fixture.command(Command::Timeline(timeline::Action::Keep));
    fixture.reopen("shadepad.toml").wait("both", |fixture| fixture.color() == Some([3.0, 10.0, 0.0, 1.0]));
}

#[test]
fn a_presented_painting_stays_after_its_take() {
    let mut fixture = paused_before_a_stroke();
    fixture.press(CTRL, Key::F11);
    fixture.wait("a time after the take", |fixture| fixture.time() > 6.0);
    assert!(fixture.query_by_label("Time").is_none());
    assert_eq!(fixture.color(), Some([0.0, 10.0, 0.0, 1.0]));
}

#[test]
fn a_kept_painting_has_none_of_the_strokes_that_it_interrupted() {
    let mut fixture = paused_before_a_stroke();
    fixture.has_at(6.0, [0.0, 10.0]);
    fixture.has_at(0.0, [0.0, 0.0]);
    fixture.press(PLAIN, Key::Space);
    fixture.sweep([LEFT, LEFT + egui::vec2(30.0, 0.0)], PointerButton::Primary, PLAIN);
    fixture.run_steps(15);
    fixture.pause();
    let [painted, ..] = fixture.color().unwrap();
    assert!(painted > 0.0 && fixture.time() < 4.0);
    fixture.press(CTRL, Key::M);
    fixture.says("Your gestures replace the take's at ");
    fixture.click("Cancel");
    fixture.command(Command::Timeline(timeline::Action::Keep));
    fixture.has_at(6.0, [painted, 0.0]);
}

#[test]
fn gestures_in_a_sketch_without_state_are_kept_but_not_replayed_before_that() {
    let code = shader("uniform vec4 iMouse;", "iMouse.x > 0.5 * u_resolution.x, iMouse.z > 0., 0, 1");
    let mut fixture = Fixture::open(&[("a.frag", &code)]);
    let [first, second] = [fixture.paint(LEFT, 5), fixture.paint(RIGHT, 30)];
    fixture.pause();
    fixture.has_at(first, [1.0, 0.0]);
    fixture.press(Modifiers::ALT, Key::J);
    let mut fixture = fixture.reopen("a.frag");
    fixture.pause();
    fixture.has_at(second - 0.2, [1.0, 1.0]);
    fixture.has_at(first, [0.0, 0.0]);
    fixture.has_at(second + 9.0, [1.0, 0.0]);
}

#[test]
fn a_newer_take_is_reported_and_neither_recording_nor_saving_touches_it() {
    let take = "[take]\nformat = 2\ncurves = [1, 2]\n";
    let mut fixture = canvas(&format!("format = 1\n{take}"));
    fixture.says("reads takes of format 1, not 2");
    fixture.set(egui::accesskit::Role::Slider, "ink", 0.5);
    fixture.paint(pos2(RIGHT.x, 80.0), 4);
    fixture.press(Modifiers::ALT, Key::J);
    fixture.says("repair or delete `[take]`");
    let saved = fixture.read(VALUES);
    assert!(saved.contains(take) && saved.contains("ink = 0.5") && !saved.contains("steps"), "{saved}");
}

#[test]
fn a_change_of_size_keeps_what_fits_and_undo_brings_back_the_rest() {
    let painted_once = "u_frame == 0 ? gl_FragCoord : texelFetch(a, ivec2(gl_FragCoord), 0)";
    let code = shader("uniform sampler2D a; uniform int u_frame;", painted_once);
    let mut fixture = Fixture::open(&[("shadepad.toml", MANIFEST), ("a.frag", &code)]);
    let frame = |fixture: &mut Fixture| {
        fixture.run_steps(5);
        fixture.wait("the frame", |fixture| !fixture.studio().session.engine.playback.is_busy());
        fixture.studio().session.engine.playback.player.read_frame().unwrap()
    };
    fixture.press(PLAIN, Key::F1);
    fixture.press(PLAIN, Key::F1);
    let whole = frame(&mut fixture);
    for _ in 0..2 {
        fixture.command(Command::Viewport(viewport::Action::RenderScale(0.5)));
        let cropped = frame(&mut fixture);
        assert!(cropped.width() < whole.width() && cropped[(9, 0)][0] == 9.5);
        fixture.press(CTRL, Key::Z);
        assert!(frame(&mut fixture) == whole);
        fixture.command(Command::Play(play::Action::Toggle));
    }
}

#[test]
fn a_chosen_shape_comes_back_with_playing_or_a_replay_after_a_rewind() {
    for (shape, action) in
        [(Shape::Fixed([64, 128]), play::Action::Toggle), (Shape::Ratio([1, 2]), play::Action::Replay)]
    {
        let mut fixture = canvas("");
        let size = |fixture: &Fixture| fixture.studio().session.engine.playback.player.renderer.shown_screen().unwrap();
        fixture.pause();
        fixture.set_number("Time", 0.5);
        fixture.rest();
        let first = size(&fixture);
        fixture.command(Command::Viewport(viewport::Action::Shape(shape)));
        fixture.rest();
        let chosen = size(&fixture);
        assert!(chosen[1].abs_diff(2 * chosen[0]) <= 1);
        fixture.set_number("Time", 0.2);
        fixture.wait("the earlier size", |fixture| size(fixture) == first);
        fixture.command(Command::Play(action));
        fixture.wait("the chosen size", |fixture| size(fixture) == chosen);
    }
}

#[test]
fn the_export_dialog_offers_a_replay_of_a_simulation_whose_size_has_changed() {
    let mut fixture = canvas("");
    fixture.pause();
    fixture.set_number("Time", 2.5);
    fixture.rest();
    fixture.command(Command::Viewport(viewport::Action::Shape(Shape::Fixed([64, 64]))));
    fixture.rest();
    fixture.press(CTRL, Key::M);
    fixture.click("MP4");
    fixture.click("Replay at one size");
    fixture.rest();
    assert!(fixture.query_by_label("Replay at one size").is_none() && fixture.query_by_label("MP4").is_some());
}

#[test]
fn a_long_run_up_shows_its_progress_and_escape_stops_it() {
    let mut fixture = canvas("");
    fixture.set_number("Time", 3000.0);
    fixture.says("Running up to 3000.00 s");
    fixture.click("File");
    fixture.press(PLAIN, Key::Escape);
    assert!(!fixture.ctx.any_popup_open() && fixture.query_by_label("Run-up's progress").is_some());
    fixture.press(PLAIN, Key::Escape);
    fixture.rest();
    assert!((0.1..3000.0).contains(&fixture.time()) && fixture.query_by_label("Run-up's progress").is_none());
}

#[test]
fn leaving_a_painting_asks_and_saving_keeps_it() {
    let painted = || {
        let mut fixture = canvas("");
        let time = fixture.paint(LEFT, 5);
        fixture.pause();
        for answer in ["Cancel", "Save them as a take"] {
            fixture.command(Command::Quit);
            fixture.says("gestures that are not saved");
            fixture.click(answer);
        }
        assert!(!fixture.studio().is_quitting);
        (fixture, time)
    };
    let (mut fixture, _) = painted();
    fixture.click("Save changes");
    fixture.wait("the end", |fixture| fixture.studio().is_quitting);
    assert_eq!(fixture.read(VALUES), "");

    let (mut fixture, time) = painted();
    fixture.click("Save them as a take");
    fixture.click("Save changes");
    fixture.wait("the end", |fixture| fixture.studio().is_quitting);
    let mut fixture = canvas(&fixture.read(VALUES));
    fixture.pause();
    fixture.has_at(time, [5.0, 0.0]);
}

#[test]
fn a_failed_save_does_not_hide_the_next_question_about_a_painting() {
    let mut fixture = canvas("");
    fixture.paint(LEFT, 5);
    fixture.pause();
    fixture.retype("uniform", "/* Mine */ uniform");
    fixture.edit_on_disk(&code("2.0"));
    fixture.command(Command::Quit);
    fixture.click("Save them as a take");
    fixture.click("Save changes");
    assert!(!fixture.studio().is_quitting);
    fixture.command(Command::Quit);
    fixture.says("gestures that are not saved");
}

#[test]
fn replaying_moves_from_the_export_dialog_extends_the_range_to_them() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("uniform float red, u_time;", "red, u_time, 0, 1"))]);
    fixture.set_number("Time", 20.0);
    fixture.set(egui::accesskit::Role::Slider, "red", 0.5);
    fixture.press(CTRL, Key::M);
    fixture.says("10.00 s.");
    fixture.click("Replay my moves instead");
    fixture.says("frames, 20.");
    fixture.run_steps(5);
    assert!(fixture.query_by_label("Replay my moves instead").is_none());
}

#[test]
fn a_replay_in_other_proportions_keeps_the_shape_of_a_brushs_strokes() {
    let steps = "clip rate=60 start=-1\n0..9 size=200,100 buttons=1,0,0 click=150,75 drag=150,75\n10 buttons=0,0,0";
    let values = format!("format = 1\nshape = {{ fixed = [40, 80] }}\n[take]\nformat = 1\nsteps = '''\n{steps}\n'''");
    let brush = "max(texelFetch(a, ivec2(gl_FragCoord), 0), step(distance(gl_FragCoord.xy, iMouse.xy), 2.0))";
    let code = shader("uniform sampler2D a; uniform vec4 iMouse;", brush);
    let mut fixture = Fixture::at_start(&[("shadepad.toml", MANIFEST), ("a.frag", &code), (VALUES, &values)]);
    let painted = |fixture: &mut Fixture| {
        fixture.rest();
        let frame = fixture.studio().session.engine.playback.player.read_frame().unwrap();
        let lit = Vec::from_iter(frame.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 0.5).map(|(x, y, _)| [x, y]));
        (lit.len(), lit[0])
    };
    // The stroke is at (30, 45) from the bottom left. The pointer that rests after it must paint nowhere else.
    fixture.press(PLAIN, Key::Space);
    fixture.wait("a time after the take", |fixture| fixture.time() > 0.5);
    fixture.pause();
    assert_eq!(painted(&mut fixture), (12, [29, 33]));
    fixture.command(Command::Viewport(viewport::Action::Shape(Shape::Fixed([40, 40]))));
    fixture.rest();
    fixture.press(Modifiers::ALT, Key::P);
    assert_eq!(painted(&mut fixture), (12, [29, 13]));

    // A stroke in the margin of one shape is kept in the next, and stays beside the first.
    fixture.studio_mut().session.engine.playback.player.input.pointer.press([30.0, 35.0]);
    fixture.rest();
    fixture.studio_mut().session.engine.playback.player.input.pointer.buttons[0] = false;
    fixture.command(Command::Viewport(viewport::Action::Shape(Shape::Fixed([160, 80]))));
    fixture.rest();
    fixture.press(Modifiers::ALT, Key::P);
    assert_eq!(painted(&mut fixture), (24, [99, 8]));
    let shown = fixture.studio().session.engine.playback.player.read_frame().unwrap();

    fixture.press(Modifiers::ALT, Key::J);
    let mut fixture = fixture.reopen("shadepad.toml");
    fixture.pause();
    fixture.set_number("Time", 5.0);
    fixture.rest();
    assert!(fixture.studio().session.engine.playback.player.read_frame().unwrap() == shown);
}

#[test]
fn a_still_has_earlier_strokes_by_their_keyframes_and_later_ones_by_an_override() {
    let mut fixture = canvas("format = 1\ntimeline.tracks.ink = [[0, 2]]");
    fixture.paint_in_two_inks();
    fixture.prepare_export("still.exr");
    assert_eq!(fixture.exported("still.exr"), [10.0, 3.0]);
    fixture.command(Command::Quit);
    fixture.says("gestures that are not saved");
    assert!(fixture.query_by_label_contains("override the keyframes").is_none());
}
