//! What is not drawn or laid out while nothing calls for it.

use egui::accesskit::Role;
use egui::{Event, Modifiers, MouseWheelSource, MouseWheelUnit, TouchPhase, vec2};
use egui_kittest::kittest::Queryable;

use super::{Fixture, SPOT, shader};

impl Fixture {
    /// Whether the sketch is drawn in any of the next few frames of the interface, or asks for more of them.
    fn goes_on(&mut self) -> bool {
        let drawn = self.studio().session.engine.playback.player.renderer.frames_drawn();
        self.run_steps(5);
        let playback = &self.studio().session.engine.playback;
        playback.player.renderer.frames_drawn() > drawn || !playback.is_at_rest()
    }
}

#[test]
fn an_unchanging_sketch_is_drawn_only_for_a_change_while_its_time_passes() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("uniform float u_time; uniform bool lit;", "1, lit, 0, 1"))]);
    fixture.rest();
    let time = fixture.time();
    fixture.hover_at(SPOT);
    assert!(!fixture.goes_on() && fixture.time() > time);
    fixture.get_by_role_and_label(Role::CheckBox, "lit").click();
    fixture.shows([1.0, 1.0, 0.0, 1.0]);
    fixture.rest();
    assert!(!fixture.goes_on());
    fixture.edit_on_disk(&shader("uniform float u_time;", "0, u_time > 0.0, 1, 1"));
    fixture.shows([0.0, 1.0, 1.0, 1.0]);
    assert!(fixture.goes_on());
}

#[test]
fn a_sketch_that_reads_the_pointer_is_drawn_when_that_moves() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("uniform vec2 u_mouse;", "u_mouse.x > 0.0, 0, 0, 1"))]);
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    fixture.hover_at(SPOT);
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    fixture.rest();
    assert!(!fixture.goes_on());
}

#[test]
fn feedback_triggers_sound_and_keyframes_each_keep_a_sketch_going() {
    let manifest = ("shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }]");
    for (declaration, red, values) in [
        ("uniform sampler2D a;", "texture(a, vec2(0)).r", ""),
        ("uniform bool flash; // @trigger", "flash", ""),
        ("uniform sampler2D u_audio;", "texture(u_audio, vec2(0)).r", ""),
        ("", "1", "format = 1\n[timeline]\nlength = 100"),
    ] {
        let code = shader(declaration, &format!("{red}, 0, 0, 1"));
        let mut fixture = Fixture::open(&[manifest, ("a.frag", &code), ("shadepad.values.toml", values)]);
        fixture.wait("many frames", |fixture| {
            fixture.studio().session.engine.playback.player.renderer.frames_drawn() > 10
        });
    }
}

#[test]
fn controls_far_out_of_sight_are_laid_out_only_once_scrolled_to() {
    let declarations: String = (0..150).map(|index| format!("uniform bool flag{index};\n")).collect();
    let mut fixture = Fixture::open(&[("a.frag", &shader(&declarations, "flag149, 0, 0, 1"))]);
    let has = |fixture: &Fixture, name| fixture.query_by_role_and_label(Role::CheckBox, name).is_some();
    assert!(has(&fixture, "flag0") && !has(&fixture, "flag149"));
    fixture.get_by_role_and_label(Role::CheckBox, "flag0").hover();
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
    fixture.event(Event::MouseWheel {
        unit,
        delta: vec2(0.0, -1e4),
        phase,
        source: MouseWheelSource::Wheel,
        modifiers,
    });
    fixture.run_steps(60);
    assert!(!has(&fixture, "flag0"));
    fixture.get_by_role_and_label(Role::CheckBox, "flag149").click();
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
}
