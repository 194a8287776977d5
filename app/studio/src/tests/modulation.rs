//! Adding, editing and keying modulation, and MIDI knobs' modes.

use std::f64::consts::TAU;

use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use shadepad_engine::player::{Loaded, Start};
use shadepad_sketch::request::Request;

use super::{Fixture, VALUES, shader};
use crate::command::{CTRL, Command, timeline};

impl Fixture {
    fn red(&self) -> f32 {
        self.color().unwrap()[0]
    }

    fn scrub(&mut self, time: f64) {
        self.command(Command::Timeline(timeline::Action::Scrub(time)));
        self.rest();
    }
}

#[test]
fn a_constant_is_modulated_from_its_menu_saved_keyed_and_undone() {
    let mut fixture = Fixture::at_start(&[("a.frag", &shader("#define RED 0.5", "RED, 0, 0, 1"))]);
    fixture.get_by_label("Add a keyframe to RED").click_secondary();
    fixture.run_steps(3);
    fixture.get_by_label_contains("Modulate RED").click();
    fixture.click("Sine");
    fixture.wait("the save", |it| it.read(VALUES).contains("RED = { source = \"sine\", beats = 4, depth = 0.25 }"));
    fixture.scrub(0.5);
    fixture.shows([0.75, 0.0, 0.0, 1.0]);
    fixture.click("Modulation of RED");
    fixture.set(Role::SpinButton, "Depth", 0.4);
    fixture.shows([0.9, 0.0, 0.0, 1.0]);
    // The slider keeps the value that the modulation is added to.
    fixture.set(Role::SpinButton, "RED", 0.25);
    fixture.shows([0.65, 0.0, 0.0, 1.0]);

    fixture.click("Turn into keyframes");
    assert!(!fixture.read(VALUES).contains("sine") && (40..400).contains(&fixture.saved_keys("RED").len()));
    for time in [0.3, 1.7, 11.1] {
        fixture.scrub(time);
        fixture.shows([(0.25 + 0.4 * (TAU * time / 2.0).sin()) as f32, 0.0, 0.0, 1.0]);
    }
    fixture.press(CTRL, Key::Z);
    assert!(fixture.read(VALUES).contains("sine") && fixture.saved_keys("RED").is_empty());
    fixture.click("Stop modulating RED");
    fixture.shows([0.25, 0.0, 0.0, 1.0]);
}

#[test]
fn the_window_plays_what_is_rendered_at_any_frame_rate() {
    let values = "format = 1\nmodulation.red = { source = 'square', beats = 0.7, attack = 0.2, release = 0.5 }";
    let mut fixture = Fixture::open(&[("a.frag", &shader("uniform float red;", "red, 0, 0, 1")), (VALUES, values)]);
    let gpu = fixture.studio().session.engine.playback.player.gpu.clone();
    let mut rendered = Loaded::open(gpu, Request::new(fixture.path("a.frag")), &Start::default()).unwrap();
    rendered.player.input.screen = [1, 1];
    let mut seen = Vec::new();
    for fps in [60.0_f32, 24.0] {
        for _ in 0..12 {
            fixture.input_mut().time = Some(fixture.ctx.time() + f64::from(fps.recip()));
            fixture.step();
            rendered.player.input.clock.time = fixture.time();
            assert!(rendered.player.draw().is_empty());
            assert_eq!(fixture.red(), rendered.player.read_frame().unwrap()[(0, 0)][0]);
            seen.push(fixture.red());
        }
    }
    assert!(seen.iter().any(|&red| red > 0.5) && seen.iter().any(|&red| red < -0.5), "{seen:?}");
}

#[test]
fn soft_takeover_waits_for_the_knob_and_encoders_count_every_click() {
    let code = shader("uniform float a = 0.5, b = 0.5, c = 0.5; uniform int n = 3; // @range(0, 9)", "a, b, c, n");
    let values = "format = 1\n[midi]\na = { control = 1, mode = 'pickup' }\nb = { control = 2, mode = 'relative' }\n\
        c = { control = 3, mode = 'relative-sign' }\nn = { control = 4, mode = 'relative-offset' }";
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, values)]);
    let send = fixture.studio().panels.remote.midi.receiver();
    let messages = [[1, 10], [1, 40], [2, 1], [2, 1], [2, 1], [2, 127], [3, 74], [4, 65], [4, 65], [4, 63]];
    for [control, value] in messages {
        send(&[0xb0, control, value]);
    }
    for malformed in [&[][..], &[0xb0], &[0xb0, 1, 255], &[0xf0, 1, 2, 3], &[0xf2, 255, 255]] {
        send(malformed);
    }
    fixture.shows([0.5, 0.5 + 2.0 / 127.0, 0.5 - 10.0 / 127.0, 4.0]);
    for [control, value] in [[1, 90], [1, 20], [4, 127]] {
        send(&[0xb0, control, value]);
    }
    fixture.shows([20.0 / 127.0, 0.5 + 2.0 / 127.0, 0.5 - 10.0 / 127.0, 9.0]);
}
