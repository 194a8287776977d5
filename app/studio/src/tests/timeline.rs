//! Keyframes, scenes and recording.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use egui_kittest::kittest::Queryable;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::{Easing, Selection, Tempo};

use super::{EIGHT_SECONDS, Fixture, PLAIN, VALUES, shader};
use crate::command::timeline::Action;
use crate::command::{CTRL, CTRL_SHIFT, Command};

impl Fixture {
    /// In the row with this label, at a value from 0 to 1.
    pub(super) fn spot(&self, label: &str, beat: f32, value: f32) -> Pos2 {
        let rect = self.get_by_label(label).rect();
        pos2(
            rect.lerp_inside([0.012 + beat / 16.0 / 1.024, 0.0]).x,
            rect.bottom() - 8.0 - value * (rect.height() - 16.0),
        )
    }

    pub(super) fn pull(&mut self, from: Pos2, to: Pos2) {
        self.hover_at(from);
        self.drag_at(from);
        self.run_steps(2);
        for fraction in [0.5, 1.0] {
            self.hover_at(from.lerp(to, fraction));
            self.run_steps(2);
        }
        self.drop_at(to);
        self.run_steps(3);
    }

    /// After a pause, so that it is not taken with earlier clicks.
    pub(super) fn tap(&mut self, at: Pos2, times: usize) {
        self.run_steps(40);
        for _ in 0..times {
            self.sweep([at; 2], PointerButton::Primary, PLAIN);
        }
    }
}

#[test]
fn a_control_is_keyed_follows_its_curve_and_can_be_overridden() {
    let mut fixture = Fixture::with_tracks("");
    fixture.click("Add a keyframe to red");
    fixture.set_number("Time", 2.01);
    fixture.set(Role::SpinButton, "red", 1.0);
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    fixture.click("Add a keyframe to red");
    assert_eq!((fixture.saved_keys("red"), fixture.time()), (vec![(0.0, 0.0), (4.0, 1.0)], 2.0));
    fixture.set_number("Time", 0.5);
    let end = fixture.get_by_role_and_label(Role::Slider, "red").rect().right_center() - egui::vec2(4.0, 0.0);
    fixture.sweep([end; 2], PointerButton::Secondary, PLAIN);
    fixture.says("Remove all keyframes");
    fixture.press(PLAIN, Key::Escape);
    assert!(fixture.studio().session.engine.playback.player.input.controls.overridden.is_empty());
    fixture.shows([0.25, 0.0, 0.0, 1.0]);
    fixture.set(Role::SpinButton, "red", 0.9);
    fixture.set_number("Time", 1.0);
    fixture.shows([0.9, 0.0, 0.0, 1.0]);
    fixture.click("Release the override of red");
    fixture.shows([0.5, 0.0, 0.0, 1.0]);
    fixture.press(Modifiers::ALT, Key::Period);
    fixture.click("Remove the keyframe of red");
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    fixture.press(CTRL, Key::Z);
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    fixture.rest();
    let drawn = fixture.studio().session.engine.playback.player.renderer.frames_drawn();
    fixture.run_steps(10);
    assert_eq!(fixture.studio().session.engine.playback.player.renderer.frames_drawn(), drawn);
}

#[test]
fn a_keyframe_is_added_dragged_typed_and_eased_and_each_is_a_step() {
    let mut fixture = Fixture::with_tracks("red = [[0, 0], [6, 0.25]]");
    fixture.tap(fixture.spot("Keyframes of red", 4.02, 0.5), 2);
    assert_eq!(fixture.saved_keys("red"), [(0.0, 0.0), (4.0, 0.5), (6.0, 0.25)]);
    // On its way it lies on the key at beat 6.
    fixture.pull(fixture.spot("Keyframes of red", 4.0, 0.5), fixture.spot("Keyframes of red", 8.03, 1.3));
    assert_eq!(fixture.saved_keys("red"), [(0.0, 0.0), (6.0, 0.25), (8.0, 1.0)]);
    fixture.set(Role::SpinButton, "Beat", 2.0);
    fixture.set(Role::SpinButton, "Value", 0.75);
    fixture.click("Step");
    fixture.tap(fixture.spot("Ruler", 5.0, 0.5), 1);
    fixture.shows([0.75, 0.0, 0.0, 1.0]);
    assert!(fixture.time() == 2.5 && fixture.read(VALUES).contains("[2, 0.75, \"step\"]"));
    for _ in 0..4 {
        fixture.press(CTRL, Key::Z);
    }
    assert_eq!(fixture.saved_keys("red"), [(0.0, 0.0), (4.0, 0.5), (6.0, 0.25)]);
    fixture.press(CTRL_SHIFT, Key::Z);
    assert_eq!(fixture.saved_keys("red")[2], (8.0, 1.0));
}

#[test]
fn keyframes_of_several_tracks_are_framed_copied_nudged_and_deleted() {
    let mut fixture = Fixture::with_tracks("red = [[1, 0.5], [2, 1], [7, 0]]\ngreen = [[2, 0.25]]");
    fixture.pull(fixture.spot("Keyframes of red", 1.5, 1.05), fixture.spot("Keyframes of green", 3.0, 0.0));
    fixture.says("2 keyframes");
    fixture.send(Event::Copy);
    fixture.set_number("Time", 5.0);
    fixture.ask("Paste keyframes");
    fixture.press(PLAIN, Key::ArrowRight);
    assert_eq!(fixture.saved_keys("green"), [(2.0, 0.25), (10.125, 0.25)]);
    assert_eq!(fixture.saved_keys("red")[3], (10.125, 1.0));
    fixture.press(PLAIN, Key::Delete);
    assert_eq!([fixture.saved_keys("red").len(), fixture.saved_keys("green").len()], [3, 1]);

    let key = shadepad_sketch::timeline::Keyframe::new(1.0, 0.125, Easing::Ramp);
    fixture.click("Track green");
    fixture.send(Event::Paste(Selection::single("other", key).to_text()));
    fixture.run_steps(2);
    assert!(fixture.read(VALUES).contains("[10, 0.125, \"ramp\"]") && !fixture.read(VALUES).contains("other"));
    fixture.press(CTRL, Key::A);
    fixture.click("Delete what is selected");
    assert!(fixture.saved_keys("red").is_empty() && fixture.saved_keys("green").is_empty());
}

#[test]
fn a_keyframe_that_another_is_nudged_or_typed_past_comes_back() {
    let mut fixture = Fixture::with_tracks("red = [[2, 1], [2.125, 0.5], [2.25, 0.25]]");
    fixture.tap(fixture.spot("Keyframes of red", 2.0, 1.0), 1);
    fixture.press(PLAIN, Key::ArrowRight);
    assert_eq!(fixture.saved_keys("red"), [(2.125, 1.0), (2.25, 0.25)]);
    fixture.press(PLAIN, Key::ArrowRight);
    fixture.press(PLAIN, Key::ArrowRight);
    assert_eq!(fixture.saved_keys("red"), [(2.125, 0.5), (2.25, 0.25), (2.375, 1.0)]);
    fixture.set_number("Beat", 2.25);
    fixture.set_number("Beat", 1.0);
    assert_eq!(fixture.saved_keys("red"), [(1.0, 1.0), (2.125, 0.5), (2.25, 0.25)]);
}

#[test]
fn the_tempo_moves_keyframes_in_time_and_the_file_is_followed() {
    let mut fixture = Fixture::with_tracks("red = [[0, 0], [4, 1]]");
    fixture.set_number("Time", 1.0);
    fixture.set_number("Tempo", 60.0);
    fixture.shows([0.25, 0.0, 0.0, 1.0]);
    fixture.set_number("Length", 30.0);
    assert!(fixture.read(VALUES).contains("length = 30\nbpm = 60\n"), "{}", fixture.read(VALUES));
    shadepad_sketch::files::write(&fixture.path(VALUES), (fixture.read(VALUES) + "\ngreen = [[0, 1]]").as_bytes())
        .unwrap();
    fixture.shows([0.25, 1.0, 0.0, 1.0]);
    for _ in 0..2 {
        fixture.press(CTRL, Key::Z);
    }
    fixture.shows([0.5, 1.0, 0.0, 1.0]);
}

#[test]
fn moves_are_recorded_as_few_keyframes_and_one_step() {
    let mut fixture = Fixture::with_tracks("red = [[0, 0], [400, 0]]");
    fixture.press(Modifiers::ALT, Key::K);
    fixture.click("Play or pause");
    let mut moves = Vec::new();
    for step in 1..=40 {
        let value = 1.0 - (f64::from(step) / 20.0 - 1.0).abs();
        fixture.get_by_role_and_label(Role::SpinButton, "red").set_value_accesskit(value);
        moves.push((2.0 * fixture.time(), value));
        fixture.step();
    }
    fixture.wait("the take's end", |fixture| fixture.saved_keys("red").len() > 2);
    let keys = fixture.saved_keys("red");
    assert!(keys.len() < 30 && keys.last() == Some(&(400.0, 0.0)), "{keys:?}");
    assert!(keys.iter().any(|&(beat, value)| value == 1.0 && (beat - moves[19].0).abs() < 0.05), "{keys:?}");
    assert!(fixture.studio().session.engine.playback.player.input.controls.overridden.is_empty());
    fixture.press(CTRL, Key::Z);
    assert_eq!(fixture.saved_keys("red").len(), 2);
}

#[test]
fn a_track_that_a_recording_begins_is_scrolled_into_view() {
    let tracks = String::from_iter((0..12).map(|index| format!("'many[{index}]' = [[0, 0], [400, 1]]\n")));
    let values = format!("format = 1\n[timeline.tracks]\n{tracks}");
    let code = shader("uniform float many[12]; uniform float red;", "red, many[int(gl_FragCoord.x) % 12], 0, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), ("a.frag.values.toml", &values)]);
    fixture.press(Modifiers::ALT, Key::K);
    fixture.click("Play or pause");
    fixture.run_steps(2);
    assert!(fixture.query_by_label("Keyframes of many[0]").is_some());
    fixture.get_by_role_and_label(Role::SpinButton, "red").set_value_accesskit(0.5);
    fixture.wait("its lane", |fixture| fixture.query_by_label("Keyframes of red").is_some());
    assert!(fixture.query_by_label("Keyframes of many[0]").is_none());
}

#[test]
fn a_loop_that_is_turned_on_spans_the_length_that_is_shown_until_it_is_moved() {
    let values = "format = 1\ntimeline.tracks.red = [[0, 0], [25, 1]]";
    let code = shader("uniform float red;", "red, 0, 0, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), ("a.frag.values.toml", values)]);
    let range = |fixture: &Fixture| fixture.studio().session.engine.playback.transport.loop_range();
    fixture.press(Modifiers::ALT, Key::L);
    assert_eq!(range(&fixture), [0.0, 12.5]);
    fixture.studio_mut().session.engine.playback.transport.set_loop_bound(1, 3.0);
    for _ in 0..2 {
        fixture.press(Modifiers::ALT, Key::L);
    }
    assert_eq!(range(&fixture), [0.0, 3.0]);
}

#[test]
fn entering_the_length_that_follows_from_the_keyframes_sets_it() {
    let values = "format = 1\ntimeline.tracks.red = [[0, 0], [8, 1]]";
    let code = shader("uniform float red;", "red, 0, 0, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, values)]);
    fixture.type_number("Length", 0, "4");
    assert_eq!(fixture.studio().session.engine.project.data().timeline.length, Some(4.0));
}

#[test]
fn a_length_that_ends_with_a_keyframe_follows_the_tempo() {
    for (beat, length) in [(16, 6.4), (12, 8.0)] {
        let mut fixture = Fixture::with_tracks(&format!("red = [[0, 0], [{beat}, 1], [40, 0]]"));
        let timeline = |fixture: &Fixture| fixture.studio().session.engine.project.data().timeline.clone();
        fixture.command(Command::Edit(Edit::SetTempo(Tempo { bpm: 150.0, ..timeline(&fixture).tempo })));
        assert_eq!(timeline(&fixture).length, Some(length));
        fixture.press(CTRL, Key::Z);
        assert_eq!((timeline(&fixture).tempo.bpm, timeline(&fixture).length), (120.0, Some(8.0)));
    }
}

#[test]
fn a_pass_is_limited_to_spans_that_are_drawn_moved_and_deleted() {
    let manifest = "format = 1\npass = [{ fragment = 'red.frag' }, { fragment = 'green.frag', outputs = ['red'] }]";
    let [red, green] = ["1, 0, 0, 1", "0, 1, 0, 1"].map(|color| shader("", color));
    let values = "shadepad.values.toml";
    let mut fixture = Fixture::at_start(&[
        ("shadepad.toml", manifest),
        ("red.frag", &red),
        ("green.frag", &green),
        (values, EIGHT_SECONDS),
    ]);
    for ([from, to], saved) in
        [([2.0, 4.0], "[[2, 4]]"), ([4.0, 6.0], "[[2, 6]]"), ([4.0, 7.0], "[[5, 9]]"), ([12.0, 8.0], "[[5, 12]]")]
    {
        fixture.pull(fixture.spot("Spans of green", from, 0.5), fixture.spot("Spans of green", to, 0.5));
        assert!(fixture.read(values).contains(&format!("green = {saved}")), "{}", fixture.read(values));
    }
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    fixture.set_number("Time", 3.0);
    fixture.shows([0.0, 1.0, 0.0, 1.0]);
    fixture.press(PLAIN, Key::Delete);
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    assert!(fixture.read(values).contains("green = []"), "{}", fixture.read(values));
    fixture.get_by_label("Spans of green").click_secondary();
    fixture.click("Always run green");
    fixture.shows([0.0, 1.0, 0.0, 1.0]);
    fixture.press(CTRL, Key::Z);
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_preset_and_a_control_that_loses_its_keyframes_have_the_value_that_is_shown() {
    let mut fixture = Fixture::with_tracks("red = [[0, 0.5], [8, 0.5]]");
    fixture.set_number("Time", 6.0);
    fixture.set(egui::accesskit::Role::Slider, "red", 0.25);
    fixture.click("Add a keyframe to red");
    fixture.set_number("Time", 1.0);
    fixture.shows([0.5, 0.0, 0.0, 1.0]);
    fixture.command(Command::Edit(shadepad_sketch::project::Edit::SavePreset("../Dusk 2".into())));
    fixture.command(Command::SaveStill);
    assert!(fixture.path("a-Dusk-2-001.png").exists());
    fixture.command(Command::Timeline(Action::RemoveAllKeyframes("red".into())));
    fixture.wait("the save", |fixture| fixture.read(VALUES).matches("red = 0.5").count() == 2);
    fixture.press(CTRL, Key::Z);
    assert_eq!(fixture.saved_keys("red").len(), 3);
}

#[test]
fn leaving_asks_about_an_override_and_adds_it_where_it_was_set() {
    for (has_unsaved_text, wanted) in [(false, &[(0.0, 0.5), (4.0, 0.25)][..]), (true, &[(0.0, 0.5)])] {
        let mut fixture = Fixture::with_tracks("red = [[0, 0.5]]");
        fixture.set_number("Time", 2.0);
        fixture.set(egui::accesskit::Role::Slider, "red", 0.25);
        fixture.set_number("Time", 3.0);
        if has_unsaved_text {
            fixture.retype("uniform", "/* Mine */ uniform");
        }
        fixture.command(Command::Quit);
        fixture.says("override the keyframes of red");
        fixture.click("Save changes");
        fixture.wait("the end", |fixture| fixture.studio().is_quitting);
        assert_eq!(fixture.saved_keys("red"), wanted);
    }
}

#[test]
fn keyframes_and_their_history_outlast_the_device() {
    let mut fixture = Fixture::with_tracks("red = [[0, 0.5]]");
    fixture.click("Remove the keyframe of red");
    fixture.lose_device();
    fixture.press(CTRL, Key::Z);
    fixture.click("Run it again");
    fixture.shows([0.5, 0.0, 0.0, 1.0]);
}

#[test]
fn a_keyframe_has_the_digits_that_the_source_gives() {
    let mut fixture = Fixture::at_start(&[("a.frag", &shader("uniform float red = 0.05;", "red"))]);
    fixture.command(Command::Timeline(Action::AddKeyframe("red".into())));
    assert_eq!(fixture.saved_keys("red"), [(0.0, 0.05)]);
}

#[test]
fn a_spline_has_handles_that_tilt_it() {
    let mut fixture = Fixture::with_tracks("red = [[0, 0], [8, 0.5], [16, 1]]");
    fixture.click("Track red");
    fixture.click("Spline");
    let handle = fixture.get_by_label("Right handle of red at beat 8").rect().center();
    let keyframe = fixture.spot("Keyframes of red", 8.0, 0.5);
    fixture.pull(handle, keyframe + egui::vec2(60.0, 0.0));
    assert!(fixture.read(VALUES).contains("[8, 0.5, \"spline\", 0]"), "{}", fixture.read(VALUES));
    fixture.set_number("Time", 6.0);
    fixture.shows([0.6875, 0.0, 0.0, 1.0]);
    let handle = fixture.get_by_label("Left handle of red at beat 8").rect().center();
    fixture.tap(handle, 2);
    fixture.shows([0.75, 0.0, 0.0, 1.0]);
}

#[test]
fn a_seek_shows_the_last_frame_of_a_scene_that_has_ended_and_nothing_of_one_to_come() {
    let values = format!("{EIGHT_SECONDS}[timeline.scenes]\na = [[2, 4]]");
    let mut fixture = Fixture::at_start(&[
        ("shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }, { fragment = 'b.frag' }]"),
        ("a.frag", &shader("uniform float u_time;", "u_time")),
        ("b.frag", &shader("uniform sampler2D a; uniform float u_time;", "texture(a, vec2(0)).r, u_time, 0, 1")),
        ("shadepad.values.toml", &values),
    ]);
    for (time, held) in [(5.0, 1.983), (1.5, 1.5), (0.5, 0.0)] {
        fixture.set_number("Time", time);
        fixture.shows([held, time as f32, 0.0, 1.0]);
    }
}
