//! Cues of presets and sketches, and the live tempo. A step of the fixture is a sixtieth of a second.

use std::net::{Ipv4Addr, UdpSocket};
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use rosc::{OscMessage, OscPacket, OscType};
use shadepad_engine::explore::Preview;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::modulation::{Period, Source};
use shadepad_sketch::timeline::{Cue, Modulator, Tempo};
use shadepad_sketch::values::Assignment;

use super::{BLUE, Fixture, GREEN, PLAIN, RED, SPOT, VALUES, shader};
use crate::command::{CTRL, Command, timeline};

const PRESETS: &str = "format = 1\n[presets.a.values]\nred = 1\n[presets.b.values]\ngreen = 1\n";

impl Fixture {
    fn with_presets() -> Self {
        let mut fixture =
            Self::open(&[("a.frag", &shader("uniform float red, green;", "red, green, 0, 1")), (VALUES, PRESETS)]);
        fixture.show_live_tab();
        fixture
    }

    /// The menu has the same name as the tab.
    fn show_live_tab(&mut self) {
        self.get_all_by_label("Live").last().unwrap().click();
        self.run_steps(3);
    }

    fn tempo(&self) -> Tempo {
        self.studio().session.engine.controls().timeline.tempo
    }

    pub(super) fn run_until(&mut self, time: f64) {
        self.wait("the time", |fixture| fixture.time() > time - 1e-4);
    }
}

#[test]
fn a_number_key_cues_a_preset_on_the_next_bar_with_its_fade() {
    let mut fixture = Fixture::with_presets();
    fixture.press(PLAIN, Key::Num2);
    assert_eq!(fixture.color(), Some(GREEN));
    fixture.click("Bar");
    fixture.set(Role::SpinButton, "Fade", 1.0);
    fixture.press(CTRL, Key::R);
    fixture.press(PLAIN, Key::Num1);
    fixture.run_until(1.95);
    assert_eq!(fixture.color(), Some(GREEN));
    fixture.run_until(2.5);
    let [red, green, ..] = fixture.color().unwrap();
    assert!((red - 0.5).abs() < 0.04 && (red + green - 1.0).abs() < 1e-5, "{red} {green}");
    fixture.shows(RED);
    fixture.run_steps(3);
    fixture.press(CTRL, Key::Z);
    fixture.shows(GREEN);
    fixture.press(PLAIN, Key::Num9);
    fixture.says("there is no preset number 9");
}

#[test]
fn cues_are_recorded_played_back_overridden_and_deleted() {
    let mut fixture = Fixture::with_presets();
    fixture.click("Bar");
    fixture.press(CTRL, Key::R);
    fixture.press(Modifiers::ALT, Key::K);
    fixture.press(PLAIN, Key::Num1);
    fixture.shows(RED);
    assert!((fixture.time() - 2.0).abs() < 0.02);
    fixture.press(Modifiers::ALT, Key::K);
    assert_eq!(
        fixture.read(VALUES),
        format!("{PRESETS}\n[opening.values]\n\n[timeline]\ncues = [\n    [4, \"a\"],\n]\n")
    );
    fixture.pause();
    fixture.press(PLAIN, Key::Num2);
    fixture.shows(GREEN);
    fixture.prepare_export("f%d.png");
    fixture.set_number("End of the export", 3.0);
    fixture.click("Export");
    fixture.says("Exported");
    let exported = |name| image::open(fixture.path(name)).unwrap().into_rgb8()[(0, 0)].0;
    assert_eq!(["f0.png", "f5.png"].map(exported), [[0; 3], [255, 0, 0]], "the opening, and the cue");
    fixture.ask("Release all overrides");
    fixture.shows(RED);
    let active = |fixture: &Fixture| {
        let engine = &fixture.studio().session.engine;
        ["a", "b"].map(|name| engine.shown_look().matches_preset(&engine.project.data().presets[name]))
    };
    assert_eq!(active(&fixture), [true, false]);
    let mut thumbnail = Preview::new(fixture.studio().session.engine.project.data().presets["b"].values.clone());
    assert_eq!(thumbnail.draw(&mut fixture.explorer()).unwrap().colors[0].to_array(), [0.0, 1.0, 0.0]);
    // A control that no cue changes can still be adjusted.
    fixture.command(Command::Edit(Edit::SetValue(Assignment { name: "green".into(), values: vec![0.5] })));
    fixture.shows([1.0, 0.5, 0.0, 1.0]);
    assert!(fixture.studio().session.engine.controls().overridden.is_empty());
    fixture.wait("the save", |fixture| fixture.read(VALUES).contains("[adjustments]\ngreen = 0.5"));
    fixture.press(PLAIN, Key::Num2);
    fixture.shows([0.0, 0.5, 0.0, 1.0]);
    assert_eq!(active(&fixture), [false, true], "a preset is shown with the adjustment");
    fixture.ask("Release all overrides");
    fixture.shows([1.0, 0.5, 0.0, 1.0]);
    assert_eq!(active(&fixture), [true, false]);
    fixture.command(Command::Edit(Edit::ResetValue("green".into())));
    fixture.shows(RED);
    fixture.get_by_label("Cue a at beat 4").click_secondary();
    fixture.click("Delete the cue");
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    assert!(!fixture.read(VALUES).contains("opening"));
}

#[test]
fn saving_over_a_cued_preset_or_the_opening_one_keeps_the_look_that_is_shown() {
    let values = "format = 1\npresets.a.values = { red = 1, blue = 0.25 }\nopening.values = { red = 1, blue = 0.25 }\n\
        presets.b = { values.green = 1, modulation.red = { source = 'square', beats = 64, depth = 0.5 } }\n\
        timeline = { length = 8, cues = [[4, 'b']] }";
    let code = shader("uniform float red, green, blue;", "red, green, blue, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, values)]);
    let looks = [(3.0, "b", [0.5, 1.0, 0.5, 1.0]), (1.0, "a", [1.0, 0.0, 0.75, 1.0])];
    for (time, preset, color) in looks {
        fixture.set_number("Time", time);
        fixture
            .command(Command::Edit(Edit::SetValue(Assignment { name: "blue".into(), values: vec![color[2].into()] })));
        fixture.command(Command::Edit(Edit::SavePreset(preset.into())));
    }
    assert!(fixture.studio().session.engine.controls().overridden.is_empty());
    for (time, _, color) in looks {
        fixture.set_number("Time", time);
        fixture.shows(color);
    }
}

#[test]
fn an_adjustment_goes_into_a_cued_preset_alone_if_it_was_made_within_that_look() {
    let values = format!("{PRESETS}\n[opening.values]\n[timeline]\nlength = 8\ncues = [[4, 'a'], [8, 'b']]");
    let code = shader("uniform float red, green, blue;", "red, green, blue, 1");
    for (time_of_adjustment, blue_of_b) in [(3.0, 0.0), (5.0, 0.5)] {
        let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
        fixture.set_number("Time", time_of_adjustment);
        fixture.command(Command::Edit(Edit::SetValue(Assignment { name: "blue".into(), values: vec![0.5] })));
        fixture.set_number("Time", 3.0);
        fixture.command(Command::Edit(Edit::SavePreset("a".into())));
        fixture.shows([1.0, 0.0, 0.5, 1.0]);
        fixture.set_number("Time", 5.0);
        fixture.shows([0.0, 1.0, blue_of_b, 1.0]);
    }
}

#[test]
fn a_look_is_polished_from_its_card_and_the_cues_are_resumed() {
    let values = format!("{PRESETS}\n[opening.values]\n[timeline]\nlength = 8\ncues = [[4, 'a'], [8, 'b']]");
    let code = shader("uniform float red, green;", "red, green, 0, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    fixture.command(Command::Edit(Edit::ApplyPreset("a".into())));
    fixture.command(Command::Edit(Edit::SetValue(Assignment { name: "red".into(), values: vec![0.5] })));
    fixture.get_by_role_and_label(Role::Button, "a").click_secondary();
    fixture.click("Replace with the current values");
    fixture.click("Resume the cues");
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    fixture.set_number("Time", 3.0);
    fixture.shows([0.5, 0.0, 0.0, 1.0]);
}

#[test]
fn leaving_asks_about_a_look_that_cues_would_replace_and_saves_it_as_a_preset() {
    let values = format!("{PRESETS}\n[opening.values]\n[timeline]\nlength = 8\ncues = [[4, 'a'], [8, 'b']]");
    let code = shader("uniform float red, green;", "red, green, 0, 1");
    for (are_cues_resting, is_changed) in [(false, true), (true, true), (true, false)] {
        let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
        fixture.set_number("Time", 3.0);
        if are_cues_resting {
            fixture.command(Command::Edit(Edit::ApplyPreset("a".into())));
        }
        if is_changed {
            fixture.command(Command::Edit(Edit::SetValue(Assignment { name: "green".into(), values: vec![0.5] })));
        }
        fixture.command(Command::Quit);
        if is_changed {
            fixture.says("a look that the cues will replace");
            fixture.click("Save changes");
        }
        fixture.wait("the end", |fixture| fixture.studio().is_quitting);
        let kept = "[presets.\"Kept 1\".values]\ngreen = 0.5\nred = 1";
        assert_eq!(fixture.read(VALUES).contains(kept), is_changed, "{}", fixture.read(VALUES));
    }
}

#[test]
fn a_modulator_is_for_all_cued_looks_unless_they_differ_in_it() {
    let values = format!("{PRESETS}\n[opening.values]\n[timeline]\nlength = 8\ncues = [[4, 'a'], [8, 'b']]");
    let code = shader("uniform float red, green, blue;", "red, green, blue, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    let modulate = |fixture: &mut Fixture, depth| {
        let modulator = Modulator { depth, period: Period::Beats(64.0), ..Modulator::new(Source::Square) };
        fixture.command(Command::Edit(Edit::Modulate("blue".into(), Some(modulator))));
    };
    let has_blues = |fixture: &mut Fixture, [opening, a, b]: [f32; 3]| {
        for (time, color) in [(1.0, [0.0, 0.0, opening, 1.0]), (5.0, [0.0, 1.0, b, 1.0]), (3.0, [1.0, 0.0, a, 1.0])] {
            fixture.set_number("Time", time);
            fixture.shows(color);
        }
    };
    fixture.set_number("Time", 3.0);
    modulate(&mut fixture, 0.5);
    has_blues(&mut fixture, [0.5; 3]);

    fixture.command(Command::Edit(Edit::ApplyPreset("b".into())));
    modulate(&mut fixture, 0.25);
    fixture.command(Command::Edit(Edit::SavePreset("b".into())));
    fixture.click("Resume the cues");
    fixture.click("Stop modulating blue");
    has_blues(&mut fixture, [0.5, 0.0, 0.25]);
    assert!(fixture.query_by_label("Modulation of blue").is_none());

    fixture.set_number("Time", 5.0);
    fixture.command(Command::Timeline(timeline::Action::KeyModulation { control: "blue".into(), name: "blue".into() }));
    has_blues(&mut fixture, [0.5, 0.0, 0.25]);
    assert!(!fixture.read(VALUES).contains("square"));
}

#[test]
fn a_modulator_that_no_preset_has_outlasts_presets_and_their_cues() {
    let values = format!("{PRESETS}\n[timeline]\nlength = 8");
    let code = shader("uniform float red, green, blue;", "red, green, blue, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    let modulate = |depth: Option<f64>| {
        let modulator = |depth| Modulator { depth, period: Period::Beats(64.0), ..Modulator::new(Source::Square) };
        Command::Edit(Edit::Modulate("blue".into(), depth.map(modulator)))
    };
    let has_blues = |fixture: &mut Fixture, [opening, b]: [f32; 2]| {
        for (time, color) in [(1.0, [1.0, 0.0, opening, 1.0]), (3.0, [0.0, 1.0, b, 1.0])] {
            fixture.set_number("Time", time);
            fixture.shows(color);
        }
    };
    fixture.set_number("Time", 1.0);
    fixture.command(modulate(Some(0.5)));
    for (preset, color) in [("b", [0.0, 1.0, 0.5, 1.0]), ("a", [1.0, 0.0, 0.5, 1.0])] {
        fixture.command(Command::Edit(Edit::ApplyPreset(preset.into())));
        fixture.shows(color);
    }
    fixture.command(Command::Edit(Edit::AddCue(Cue::rounded(4.0, "b".into(), 0.0))));
    has_blues(&mut fixture, [0.5; 2]);
    fixture.get_by_label("Modulation of blue");
    fixture.command(modulate(Some(0.25)));
    fixture.command(Command::Edit(Edit::SavePreset("b".into())));
    has_blues(&mut fixture, [0.25; 2]);

    // A preset that is saved with the modulator makes it one of presets, and the recording stays as it was.
    fixture.command(Command::Edit(Edit::ApplyPreset("a".into())));
    fixture.command(Command::Edit(Edit::SavePreset("c".into())));
    fixture.click("Resume the cues");
    has_blues(&mut fixture, [0.25; 2]);
    fixture.command(Command::Edit(Edit::DeletePreset("c".into())));
    fixture.command(modulate(None));
    has_blues(&mut fixture, [0.0; 2]);
    fixture.command(Command::Edit(Edit::ApplyPreset("a".into())));
    fixture.shows(RED);
}

#[test]
fn the_opening_follows_its_preset_after_a_modulator_has_been_added() {
    let values = format!("{PRESETS}\n[opening.values]\nred = 1\n[timeline]\nlength = 8\ncues = [[4, 'b']]");
    let code = shader("uniform float red, green, blue;", "red, green, blue, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    let modulator = Modulator { depth: 0.5, period: Period::Beats(64.0), ..Modulator::new(Source::Square) };
    fixture.set_number("Time", 1.0);
    fixture.command(Command::Edit(Edit::Modulate("blue".into(), Some(modulator))));
    fixture.command(Command::Edit(Edit::SetValue(Assignment { name: "red".into(), values: vec![0.25] })));
    fixture.command(Command::Edit(Edit::SavePreset("a".into())));
    let mut fixture = fixture.reopen("a.frag");
    fixture.pause();
    fixture.set_number("Time", 1.0);
    fixture.shows([0.25, 0.0, 0.5, 1.0]);
}

#[test]
fn a_first_keyframe_keeps_what_cues_did_to_its_control() {
    let values = format!("{PRESETS}\n[opening.values]\n[timeline]\nlength = 8\ncues = [[4, 'a'], [8, 'b']]");
    let code = shader("uniform float red, green;", "red, green, 0, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    for (time, green) in [(7.0, 0.0), (6.0, 1.0)] {
        fixture.set_number("Time", time);
        fixture.command(Command::Edit(Edit::SetValue(Assignment { name: "green".into(), values: vec![green] })));
        fixture.click("Add a keyframe to green");
    }
    for (time, color) in [(3.0, RED), (5.0, GREEN), (6.5, [0.0, 0.5, 0.0, 1.0])] {
        fixture.set_number("Time", time);
        fixture.shows(color);
    }
}

#[test]
fn a_keyframe_with_the_value_that_is_shown_leaves_the_cuts_of_cues_as_they_are() {
    let values = format!("{PRESETS}\n[opening.values]\n[timeline]\nlength = 8\ncues = [[4, 'a'], [8, 'b']]");
    let code = shader("uniform float red, green;", "red, green, 0, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    // The second is on a cue, which is not yet a keyframe of that control.
    for (time, name) in [(0.0, "red"), (4.0, "green")] {
        fixture.set_number("Time", time);
        fixture.click(&format!("Add a keyframe to {name}"));
    }
    assert_eq!(fixture.saved_keys("green"), [(0.0, 0.0), (8.0, 1.0)]);
    for (time, color) in [(1.0, [0.0, 0.0, 0.0, 1.0]), (3.0, RED)] {
        fixture.set_number("Time", time);
        fixture.shows(color);
    }
}

#[test]
fn a_selected_cue_is_moved_and_deleted_by_keys_and_takes_its_own_keyframes_along() {
    let timeline = "[timeline]\nlength = 8\ncues = [[4, 'a'], [4.125, 'b']]";
    let tracks = "[timeline.tracks]\nred = [[0, 0, 'step', 'cue'], [4, 1, 'step', 'cue'], [4.125, 0, 'step', 'cue'], [4.25, 0.5]]\
                  \nblue = [[4, 0]]";
    let values = format!("{PRESETS}\n[opening.values]\n{timeline}\n{tracks}");
    let code = shader("uniform float red, green, blue;", "red, green, blue, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    let beats = |fixture: &Fixture| {
        Vec::from_iter(fixture.studio().session.engine.project.data().timeline.cues.all().iter().map(|cue| cue.beat))
    };
    fixture.click("Track blue");
    fixture.tap(fixture.get_by_label("Cue a at beat 4").rect().left_center() + egui::vec2(1.0, 0.0), 1);
    fixture.press(PLAIN, Key::ArrowRight);
    // The other cue is in the way. At the last keyframe, the cue's own steps aside.
    assert_eq!(beats(&fixture), [4.125, 4.25]);
    assert_eq!(fixture.saved_keys("red"), [(0.0, 0.0), (4.25, 0.5), (4.251, 1.0)]);
    fixture.set_number("Beat", 4.125);
    fixture.says("the cue `b` is already at beat 4.125");
    fixture.set_number("Beat", 2.0);
    assert_eq!(beats(&fixture), [2.0, 4.125]);
    assert_eq!(fixture.saved_keys("red"), [(0.0, 0.0), (2.0, 1.0), (4.125, 0.0), (4.25, 0.5)]);
    fixture.press(PLAIN, Key::Delete);
    assert_eq!((beats(&fixture), fixture.saved_keys("blue")), (vec![4.125], vec![(4.0, 0.0)]));
    fixture.set_number("Time", 1.5);
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn several_cues_are_moved_together_and_get_another_fade_and_preset() {
    let timeline = "[timeline]\nlength = 8\ncues = [[2, 'a'], [6, 'b'], [12, 'a']]";
    let tracks = "[timeline.tracks]\nred = [[0, 0, 'step', 'cue'], [2, 1, 'step', 'cue'], [6, 0, 'step', 'cue'], [12, 1, 'cue']]";
    let values = format!("{PRESETS}\n[opening.values]\n{timeline}\n{tracks}");
    let code = shader("uniform float red, green;", "red, green, 0, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    let cues = |fixture: &Fixture| {
        let cues = fixture.studio().session.engine.project.data().timeline.cues.all().iter();
        Vec::from_iter(cues.map(|cue| format!("{} {} {}", cue.beat, cue.preset, cue.fade)))
    };
    let [a, b] = ["Cue a at beat 2", "Cue b at beat 6"].map(|label| fixture.get_by_label(label).rect());
    fixture.tap(a.center(), 1);
    fixture.get_by_label("Cue b at beat 6").click_modifiers(Modifiers::SHIFT);
    fixture.run_steps(40);
    fixture.pull(a.center(), a.center() + 0.5 * (b.min - a.min));
    fixture.set_number("Fade in beats", 2.0);
    assert_eq!(cues(&fixture), ["4 a 2", "8 b 2", "12 a 0"]);
    fixture.set_number("Time", 4.5);
    fixture.shows([0.5, 0.5, 0.0, 1.0]);

    fixture.press(CTRL, Key::A);
    fixture.press(PLAIN, Key::ArrowLeft);
    fixture.click("The preset of the cue");
    fixture.get_all_by_label("b").last().unwrap().click();
    fixture.shows(GREEN);
    assert_eq!(cues(&fixture), ["3.875 b 2", "7.875 b 2", "11.875 b 0"]);

    let copied = fixture.studio().session.engine.project.data().timeline.cues.to_text();
    fixture.command(Command::Timeline(timeline::Action::Cut));
    fixture.set_number("Time", 0.5);
    fixture.command(Command::Timeline(timeline::Action::Paste(None)));
    fixture.set_number("Time", 1.0);
    fixture.send(egui::Event::Paste(copied.replace('\n', "\r\n")));
    assert_eq!(cues(&fixture), ["1 b 2", "2 b 2", "5 b 2", "6 b 2", "9 b 0", "10 b 0"]);
    fixture.send(egui::Event::Paste(copied));
    fixture.says("the cue `b` is already at beat 2");
    fixture.press(CTRL, Key::Z);
    assert_eq!(cues(&fixture), ["1 b 2", "5 b 2", "9 b 0"]);
}

#[test]
fn a_cue_that_moves_away_from_the_fade_before_it_leaves_that_whole() {
    let timeline = "[timeline]\nlength = 8\ncues = [[4, 'a', 4], [8, 'b', 4]]";
    let tracks = "[timeline.tracks]\nred = [[4, 0, 'cue'], [8, 1, 'cue'], [12, 0, 'cue']]";
    let values = format!("{PRESETS}\n[opening.values]\n{timeline}\n{tracks}");
    let code = shader("uniform float red, green;", "red, green, 0, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    fixture.command(Command::Edit(Edit::ChangeCues(vec![(8.0, Cue::rounded(10.0, "b".into(), 4.0))])));
    assert_eq!(fixture.saved_keys("red"), [(4.0, 0.0), (8.0, 1.0), (10.0, 1.0), (14.0, 0.0)]);
    let mut fixture = fixture.reopen("a.frag");
    fixture.command(Command::Edit(Edit::ChangeCues(vec![(10.0, Cue::rounded(8.0, "b".into(), 4.0))])));
    assert_eq!(fixture.saved_keys("red"), [(4.0, 0.0), (8.0, 1.0), (12.0, 0.0)]);
}

#[test]
fn the_modulator_of_a_deleted_preset_does_not_spread_to_other_cues() {
    let wave = "blue = { source = 'square', beats = 64 }";
    let modulation = format!("[presets.a.modulation]\n{wave}\n[opening.modulation]\n{wave}");
    let values = format!("{PRESETS}\n{modulation}\n[timeline]\nlength = 8\ncues = [[4, 'b']]");
    let code = shader("uniform float red, green, blue;", "red, green, blue, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    fixture.set_number("Time", 1.0);
    fixture.shows(BLUE);
    fixture.command(Command::Edit(Edit::DeletePreset("a".into())));
    fixture.set_number("Time", 3.0);
    fixture.shows(GREEN);
}

#[test]
fn a_cue_is_dragged_past_another_in_one_step() {
    let values = format!("{PRESETS}\n[timeline]\nlength = 8\ncues = [[4, 'a'], [8, 'b']]");
    let code = shader("uniform float red, green;", "red, green, 0, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, &values)]);
    let [a, b] = ["Cue a at beat 4", "Cue b at beat 8"].map(|label| fixture.get_by_label(label).rect());
    fixture.pull(a.center(), a.center() + 2.0 * (b.min - a.min));
    let beats = |fixture: &Fixture| {
        Vec::from_iter(fixture.studio().session.engine.project.data().timeline.cues.all().iter().map(|cue| cue.beat))
    };
    assert_eq!(beats(&fixture), [8.0, 12.0]);
    fixture.press(CTRL, Key::Z);
    assert_eq!(beats(&fixture), [4.0, 8.0]);
}

#[test]
fn a_recording_of_cues_and_moves_plays_back_as_it_was_performed() {
    // The second time, the first cue leaves red as it is.
    for (first_cue, fade) in [(Key::Num1, 0.5), (Key::Num2, 0.0)] {
        let mut fixture = Fixture::with_presets();
        fixture.set(Role::SpinButton, "Fade", fade);
        fixture.press(CTRL, Key::R);
        fixture.press(Modifiers::ALT, Key::K);
        let mut seen = Vec::new();
        let mut watch = |fixture: &mut Fixture, times: &[f64]| {
            for &time in times {
                fixture.run_until(time);
                seen.push((fixture.time(), fixture.color().unwrap()));
            }
            // A gesture is stamped with the time of the frame before it, so none follows a frame that is compared.
            fixture.run_steps(2);
        };
        watch(&mut fixture, &[0.4]);
        fixture.press(PLAIN, first_cue);
        watch(&mut fixture, &[0.75, 1.2]);
        for red in [0.5, 0.25] {
            fixture.command(Command::Edit(Edit::SetValue(Assignment { name: "red".into(), values: vec![red] })));
        }
        watch(&mut fixture, &[1.6]);
        fixture.press(PLAIN, Key::Num1);
        watch(&mut fixture, &[1.95, 2.6]);
        fixture.press(Modifiers::ALT, Key::K);
        assert_eq!([0, 3, 5].map(|index| seen[index].1[0]), [0.0, 0.25, 1.0]);
        assert!(!fixture.studio().session.engine.has_logged_input(), "all of it has been recorded");
        assert!(
            fixture.studio().session.engine.playback.player.length().of_content() > Some(2.5),
            "it lasts until it was stopped"
        );
        fixture.pause();
        for (time, color) in seen {
            fixture.studio_mut().session.engine.playback.seek(time);
            fixture.shows(color);
        }
        // Without the later cues, the move holds to the end.
        let later = &fixture.studio().session.engine.project.data().timeline.cues.all()[1..];
        fixture.command(Command::Edit(Edit::RemoveCues(later.iter().map(|cue| cue.beat).collect())));
        fixture.wait("the move's value", |fixture| fixture.color().is_some_and(|[red, ..]| red == 0.25));
    }
}

#[test]
fn a_recording_of_moves_lasts_until_it_is_stopped() {
    let mut fixture = Fixture::with_presets();
    fixture.press(CTRL, Key::R);
    fixture.press(Modifiers::ALT, Key::K);
    fixture.run_until(0.3);
    fixture.command(Command::Edit(Edit::SetValue(Assignment { name: "red".into(), values: vec![0.5] })));
    fixture.run_until(2.0);
    fixture.press(Modifiers::ALT, Key::K);
    fixture.pause();
    assert!(fixture.studio().session.engine.playback.player.length().of_content() >= Some(2.0));
    fixture.studio_mut().session.engine.playback.seek(1.5);
    fixture.shows([0.5, 0.0, 0.0, 1.0]);
}

#[test]
fn a_midi_note_and_osc_cue_presets() {
    let mut fixture = Fixture::with_presets();
    let send = fixture.studio().panels.remote.midi.receiver();
    fixture.get_by_label("1  a").click_secondary();
    fixture.click("MIDI learn a");
    send(&[0x90, 36, 100]);
    fixture.wait("the save", |it| it.read(VALUES).contains("midi = { note = 36, channel = 1 }"));
    // The key goes down and up within one frame.
    send(&[0x90, 36, 20]);
    send(&[0x80, 36, 0]);
    fixture.shows(RED);

    fixture.ask("Listen for OSC");
    fixture.fill("A port on this computer alone, or ADDRESS:PORT for the network", "0");
    fixture.press(PLAIN, Key::Enter);
    let (address, socket) =
        (fixture.studio().panels.remote.osc.address().unwrap(), UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    let send = |argument: OscType| {
        let message = OscPacket::Message(OscMessage { addr: "/preset".into(), args: vec![argument] });
        socket.send_to(&rosc::encoder::encode(&message).unwrap(), address).unwrap();
    };
    send("b".into());
    fixture.shows(GREEN);
    send("c".into());
    fixture.says("there is no preset `c`");
    send(1.into());
    fixture.shows(RED);
    fixture.edit_on_disk(&shader("uniform float preset;", "0, 0, preset, 1"));
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    send(1.into());
    fixture.shows(BLUE);
}

fn red_green_and_blue_set() -> Fixture {
    let files = [("a.frag", "1, 0, 0, 1"), ("b.frag", "0, 1, 0, 1"), ("c.frag", "0, 0, 1, 1")]
        .map(|(name, it)| (name, shader("", it)));
    let mut fixture = Fixture::open(&files.each_ref().map(|(name, code)| (*name, code.as_str())));
    fixture.show_live_tab();
    fixture
}

#[test]
fn the_next_sketch_is_built_ahead_and_cross_faded_and_keeps_a_tapped_tempo() {
    let mut fixture = red_green_and_blue_set();
    for _ in 0..4 {
        fixture.key_press_modifiers(Modifiers::ALT, Key::T);
        let tapped = fixture.ctx.time();
        fixture.wait("the next tap", |it| it.ctx.time() - tapped > 0.399);
    }
    assert_eq!(fixture.tempo().bpm, 150.0);
    assert!(fixture.read(VALUES).contains("bpm = 150"));
    let first_beat = fixture.tempo().first_beat;
    fixture.press(Modifiers::ALT, Key::CloseBracket);
    assert!((fixture.tempo().first_beat - first_beat - 0.01).abs() < 1e-9);

    fixture.press(PLAIN, Key::PageDown);
    fixture.sees(SPOT, [0, 255, 0]);
    fixture.says("c is ready");
    fixture.set(Role::SpinButton, "Fade", 2.0);
    fixture.press(PLAIN, Key::PageDown);
    assert_eq!(fixture.color(), Some(BLUE));
    fixture.run_until(1.0);
    let [red, green, blue] = fixture.seen_at(SPOT);
    assert!(red == 0 && green.abs_diff(128) < 8 && blue.abs_diff(128) < 8, "{red} {green} {blue}");
    fixture.sees(SPOT, [0, 0, 255]);
    assert!(fixture.tempo().bpm == 150.0 && fixture.read("c.frag.values.toml").is_empty());
    fixture.click("Use the sketch's");
    assert_eq!(fixture.tempo().bpm, 120.0);
}

#[test]
fn a_step_during_a_cross_fade_goes_on_from_the_mix() {
    let mut fixture = red_green_and_blue_set();
    fixture.set(Role::SpinButton, "Fade", 4.0);
    fixture.press(PLAIN, Key::PageDown);
    fixture.shows(GREEN);
    fixture.says("c is ready");
    let [before, ..] = fixture.seen_at(SPOT);
    fixture.press(PLAIN, Key::PageDown);
    let [red, green, blue] = fixture.seen_at(SPOT).map(u32::from);
    assert!(before > 60 && red.abs_diff(before.into()) < 20, "{before} {red}");
    assert!((red + green + blue).abs_diff(255) < 4, "{red} {green} {blue}");
    fixture.sees(SPOT, [0, 0, 255]);
}

#[test]
fn a_held_simulation_goes_on_from_its_state() {
    let counter = |step: &str| {
        shader(
            "uniform sampler2D a; uniform int u_frame;",
            &format!("u_frame == 0 ? 0.0 : min(texelFetch(a, ivec2(0), 0).r + {step}, 1.0), 0, 0, 1"),
        )
    };
    let mut fixture =
        Fixture::open(&[("shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.frag'"), ("a.frag", &counter("0.002"))]);
    fixture.press(Modifiers::SHIFT, Key::F11);
    fixture.run_until(1.0);
    // With no real output window, the viewport shows what that would.
    let before = fixture.seen_at(SPOT)[0];
    fixture.press(Modifiers::ALT, Key::H);
    fixture.edit_on_disk(&shader("", "0, 1, 0, 1"));
    fixture.shows(GREEN);
    let [red, green, _] = fixture.seen_at(SPOT);
    assert!(before > 20 && red >= before && green == 0, "{before} {red} {green}");
    // Reading the viewport after each of these frames would take far longer than drawing them.
    fixture.run_steps(500);
    fixture.sees(SPOT, [255, 0, 0]);
    fixture.click("Held");
    fixture.sees(SPOT, [0, 255, 0]);
}

#[test]
fn a_held_sketch_keeps_its_shape_when_another_is_opened() {
    let code = shader("", "u_resolution.x > 64.0, u_resolution.x == 64.0, 0, 1");
    let values = "format = 1\nshape = { fixed = [64, 64] }";
    let mut fixture = Fixture::open(&[("a.frag", &code), ("b.frag", &code), ("b.frag.values.toml", values)]);
    fixture.press(Modifiers::SHIFT, Key::F11);
    fixture.press(Modifiers::ALT, Key::H);
    fixture.command(crate::command::Command::Open(fixture.path("b.frag")));
    fixture.shows(GREEN);
    fixture.run_steps(10);
    assert_eq!(fixture.seen_at(egui::pos2(450.0, SPOT.y)), [255, 0, 0]);
}

#[test]
fn a_midi_clock_is_followed_only_if_asked_and_is_not_saved() {
    let mut fixture = Fixture::with_presets();
    assert!(fixture.query_by_label("MIDI").is_none());
    fixture.click("MIDI clock");
    fixture.says("No clock is running");
    let (send, (_stop, stopped)) = (fixture.studio().panels.remote.midi.receiver(), std::sync::mpsc::channel::<()>());
    let (mut due, period) = (Instant::now(), Duration::from_secs_f64(60.0 / 150.0 / 24.0));
    std::thread::spawn(move || {
        while stopped.recv_timeout(due.saturating_duration_since(Instant::now()))
            == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
        {
            send(&[0xf8]);
            due += period;
        }
    });
    fixture.wait("the tempo", |it| (it.tempo().bpm - 150.0).abs() < 1.5);
    assert_eq!(fixture.read(VALUES), PRESETS);
}

#[test]
fn a_dropped_soundtrack_gets_its_tempo_suggested() {
    let mut fixture = Fixture::with_presets();
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(fixture.path("a.wav"), spec).unwrap();
    for time in (0..160_000).map(|index| f64::from(index) / 8000.0) {
        let since = (time - 0.25).rem_euclid(60.0 / 132.0);
        writer.write_sample((f64::from(time >= 0.25) * (500.0 * since).sin() * (-20.0 * since).exp()) as f32).unwrap();
    }
    writer.finalize().unwrap();
    fixture.drop_file("a.wav");
    fixture.says("seems to have 132 bpm");
    assert_eq!(fixture.tempo(), Tempo::default());
    fixture.click("Use it");
    assert!(fixture.read(VALUES).contains("bpm = 132") && (fixture.tempo().first_beat - 0.25).abs() < 0.02);
}
