//! Moving through time, and through the history of builds.

use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, pos2};
use egui_kittest::kittest::Queryable;

use super::{Desk, SPOT, shader};
use crate::command::{Command, play, stage};

const MANIFEST: &str = "format = 1\npass = [{ fragment = 'a.frag' }]";

/// Red counts the frames that have been fed back, green is a checkbox, and blue is given.
fn counter(blue: &str) -> String {
    shader("uniform sampler2D a; uniform bool lit;", &format!("texelFetch(a, ivec2(0), 0).r + 1.0, lit, {blue}, 1"))
}

#[test]
fn a_paused_simulation_shows_changes_and_moves_only_by_steps() {
    let mut desk = Desk::open(&[("shadepad.toml", MANIFEST), ("a.frag", &counter("0"))]);
    desk.wait("some frames", |desk| desk.color().is_some_and(|[red, ..]| red > 5.0));
    desk.press(Modifiers::NONE, Key::Space);
    desk.rest();
    let ([count, ..], drawn) =
        (desk.color().unwrap(), desk.studio().session.engine.playback.player.renderer.frames_drawn());
    desk.hover_at(SPOT);
    desk.run_steps(10);
    assert_eq!(desk.studio().session.engine.playback.player.renderer.frames_drawn(), drawn);

    desk.get_by_role_and_label(Role::CheckBox, "lit").click();
    desk.shows([count, 1.0, 0.0, 1.0]);
    desk.edit_on_disk(&counter("1"));
    desk.shows([count, 1.0, 1.0, 1.0]);
    desk.press(Modifiers::NONE, Key::F1);
    desk.press(Modifiers::NONE, Key::F1);
    desk.click("Step forwards");
    desk.press(Modifiers::NONE, Key::Period);
    desk.rest();
    assert_eq!(desk.color(), Some([count + 2.0, 1.0, 1.0, 1.0]));
    for back in [1.0, 0.0, 0.0] {
        desk.click("Step back");
        desk.rest();
        assert_eq!(desk.color(), Some([count + back, 1.0, 1.0, 1.0]));
    }
    desk.click("Restart");
    desk.shows([1.0, 1.0, 1.0, 1.0]);
}

#[test]
fn time_is_typed_stepped_and_dragged() {
    let mut desk = Desk::open(&[("a.frag", &shader("uniform float u_time;", "60.0 * u_time, 0, 0, 1"))]);
    desk.pause();
    desk.set_number("Time", 2.0);
    desk.shows([120.0, 0.0, 0.0, 1.0]);
    desk.click("Step back");
    desk.shows([119.0, 0.0, 0.0, 1.0]);
    desk.set_number("Speed", 3.0);
    desk.click("Step forwards");
    desk.shows([122.0, 0.0, 0.0, 1.0]);

    for held in [125.0, 128.0] {
        desk.key_down(Key::Period);
        desk.shows([held, 0.0, 0.0, 1.0]);
    }

    let line = desk.get_by_label("Position").rect();
    desk.sweep([line.right_center() - egui::vec2(9.0, 0.0), line.center()], PointerButton::Primary, Modifiers::NONE);
    desk.shows([300.0, 0.0, 0.0, 1.0]);
    desk.sweep([line.center(), pos2(0.0, 0.0)], PointerButton::Primary, Modifiers::NONE);
    desk.click("Step back");
    desk.rest();
    assert_eq!(desk.time(), 0.0);
}

#[test]
fn a_loop_keeps_time_within_its_range() {
    let mut desk = Desk::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    desk.click("Loop");
    desk.set_number("Loop start", 4.0);
    desk.set_number("Loop end", 4.25);
    desk.wait("the loop", |desk| desk.time() >= 4.0 && desk.time() < 4.25);
    for has_come in [|time| time > 4.15, |time| time < 4.1] {
        desk.wait("the time go round", |desk| {
            assert!((4.0..4.25).contains(&desk.time()));
            has_come(desk.time())
        });
    }
    desk.pause();
    let grip = desk.get_by_label("Drag the loop's start").rect().left_center() + egui::vec2(1.0, 0.0);
    desk.sweep([grip, pos2(0.0, grip.y)], PointerButton::Primary, Modifiers::NONE);
    desk.click("Restart");
    assert_eq!(desk.time(), 0.0);
    desk.click("Step back");
    desk.wait("the loop's end", |desk| desk.time() > 4.2);
}

#[test]
fn an_earlier_build_plays_beside_the_present_one_with_the_same_state_and_values() {
    let code = |blue: &str| {
        let count = "float count = texelFetch(a, ivec2(0), 0).a + 1.0;";
        let body = format!("{count} gl_FragColor = vec4(mod(count, 200.0) / 255.0, lit, {blue}, count);");
        format!("uniform sampler2D a; uniform bool lit;\nvoid main() {{ {body} }}")
    };
    let mut desk = Desk::open(&[("shadepad.toml", MANIFEST), ("a.frag", &code("0"))]);
    desk.wait("some frames", |desk| desk.color().is_some_and(|[.., count]| count > 5.0));
    desk.edit_on_disk(&code("1"));
    desk.click("History");
    desk.click("Compare with build 1");
    desk.run_steps(5);
    desk.pause();
    let (left, right, red) = (SPOT, pos2(500.0, SPOT.y), (desk.color().unwrap()[3] % 200.0) as u8);
    assert_eq!((desk.seen_at(left), desk.seen_at(right)), ([red, 0, 0], [red, 0, 255]));

    desk.click("Controls");
    desk.get_by_role_and_label(Role::CheckBox, "lit").click();
    desk.sees(left, [red, 255, 0]);
    let grip = desk.get_by_label("Wipe").rect().center();
    desk.sweep([grip, pos2(520.0, grip.y)], PointerButton::Primary, Modifiers::NONE);
    desk.rest();
    assert_eq!([519.0, 520.0].map(|x| desk.seen_at(pos2(x, SPOT.y))), [[red, 255, 0], [red, 255, 255]]);
    desk.click("Stop comparing");
    assert_eq!(desk.seen_at(left), [red, 255, 255]);
    desk.click("History");
    desk.click("Compare with build 1");
    desk.sees(left, [red, 255, 0]);
}

#[test]
fn a_click_in_the_history_restores_a_build() {
    let mut desk = Desk::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    desk.edit_on_disk(&shader("", "0, 1, 0, 1"));
    desk.shows([0.0, 1.0, 0.0, 1.0]);
    desk.click("History");
    desk.get_by_label("a.frag:4  gl_FragColor = vec4(0, 1, 0, 1);");
    desk.click("Restore build 1");
    desk.shows([1.0, 0.0, 0.0, 1.0]);
    desk.click("Restore build 2");
    desk.shows([0.0, 1.0, 0.0, 1.0]);
    assert!(desk.query_by_label("Restore build 3").is_none());
}

#[test]
fn time_passes_for_a_still_sketch_up_to_its_pause_and_for_a_hidden_one() {
    let mut desk = Desk::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    desk.shows([1.0, 0.0, 0.0, 1.0]);
    let (before, later) = (desk.time(), desk.ctx.input(|input| input.time) + 30.0);
    desk.input_mut().time = Some(later);
    desk.input_mut().events.push(egui::Event::Key {
        key: Key::Space,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    });
    desk.step();
    assert!(
        !desk.studio().session.engine.playback.transport.is_playing && (desk.time() - before - 30.0).abs() < 0.1,
        "{}",
        desk.time()
    );

    let studio = desk.studio_mut();
    (studio.session.engine.playback.is_hidden, studio.session.engine.playback.transport.is_playing) = (true, true);
    let times = [(); 2].map(|()| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        studio.update();
        studio.session.engine.playback.player.input.clock.time
    });
    assert!(times[1] - times[0] >= 0.02, "{times:?}");
}

#[test]
fn a_change_of_layout_changes_no_texel_of_a_simulation_and_a_restart_or_a_chosen_size_fits_it() {
    let painted_once = "u_frame == 0 ? gl_FragCoord : texelFetch(a, ivec2(gl_FragCoord), 0)";
    let code = shader("uniform sampler2D a; uniform int u_frame;", painted_once);
    let mut desk = Desk::open(&[("shadepad.toml", MANIFEST), ("a.frag", &code)]);
    let frame = |desk: &mut Desk| {
        desk.run_steps(3);
        desk.studio().session.engine.playback.player.read_frame().unwrap()
    };
    let first = frame(&mut desk);
    for panel in ["Editor", "Timeline", "Inspector", "Editor", "Timeline"] {
        desk.get_by_role_and_label(Role::Button, panel).click();
        assert!(frame(&mut desk) == first, "{panel}");
    }
    desk.set_size(egui::vec2(500.0, 300.0));
    assert!(frame(&mut desk) == first);

    desk.command(Command::Play(play::Action::Restart));
    let restarted = frame(&mut desk);
    // The harness has a margin of 8 points on each side.
    assert_eq!((restarted.width(), restarted[(483, 0)][0]), (484, 483.5));
    desk.command(Command::Stage(stage::Action::Scale(0.5)));
    assert_eq!(frame(&mut desk).width(), 242);
}
