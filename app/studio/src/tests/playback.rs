//! Moving through time, and through the history of builds.

use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, pos2};
use egui_kittest::kittest::Queryable;
use shadepad_sketch::project::Edit;
use shadepad_sketch::values::Assignment;

use super::{Fixture, SPOT, shader};
use crate::command::{Command, play, viewport};

const MANIFEST: &str = "format = 1\npass = [{ fragment = 'a.frag' }]";

/// Red counts the frames that have been fed back, green is a checkbox, and blue is given.
fn counter(blue: &str) -> String {
    shader("uniform sampler2D a; uniform bool lit;", &format!("texelFetch(a, ivec2(0), 0).r + 1.0, lit, {blue}, 1"))
}

#[test]
fn a_paused_simulation_shows_changes_and_moves_only_by_steps() {
    let mut fixture = Fixture::open(&[("shadepad.toml", MANIFEST), ("a.frag", &counter("0"))]);
    fixture.wait("some frames", |fixture| fixture.color().is_some_and(|[red, ..]| red > 5.0));
    fixture.press(Modifiers::NONE, Key::Space);
    fixture.rest();
    let ([count, ..], drawn) =
        (fixture.color().unwrap(), fixture.studio().session.engine.playback.player.renderer.frames_drawn());
    fixture.hover_at(SPOT);
    fixture.run_steps(10);
    assert_eq!(fixture.studio().session.engine.playback.player.renderer.frames_drawn(), drawn);

    fixture.get_by_role_and_label(Role::CheckBox, "lit").click();
    fixture.shows([count, 1.0, 0.0, 1.0]);
    fixture.edit_on_disk(&counter("1"));
    fixture.shows([count, 1.0, 1.0, 1.0]);
    fixture.press(Modifiers::NONE, Key::F1);
    fixture.press(Modifiers::NONE, Key::F1);
    fixture.click("Step forwards");
    fixture.press(Modifiers::NONE, Key::Period);
    fixture.rest();
    assert_eq!(fixture.color(), Some([count + 2.0, 1.0, 1.0, 1.0]));
    // The checkbox was off in the steps before the pause.
    for (back, lit) in [(1.0, 1.0), (0.0, 1.0), (-1.0, 0.0)] {
        fixture.click("Step back");
        fixture.rest();
        assert_eq!(fixture.color(), Some([count + back, lit, 1.0, 1.0]));
    }
    fixture.click("Restart");
    fixture.shows([1.0, 1.0, 1.0, 1.0]);
}

#[test]
fn time_is_typed_stepped_and_dragged() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("uniform float u_time;", "60.0 * u_time, 0, 0, 1"))]);
    fixture.pause();
    fixture.set_number("Time", 2.0);
    fixture.shows([120.0, 0.0, 0.0, 1.0]);
    fixture.click("Step back");
    fixture.shows([119.0, 0.0, 0.0, 1.0]);
    fixture.set_number("Speed", 3.0);
    fixture.click("Step forwards");
    fixture.shows([122.0, 0.0, 0.0, 1.0]);

    for held in [125.0, 128.0] {
        fixture.key_down(Key::Period);
        fixture.shows([held, 0.0, 0.0, 1.0]);
    }

    let line = fixture.get_by_label("Position").rect();
    fixture.sweep([line.right_center() - egui::vec2(9.0, 0.0), line.center()], PointerButton::Primary, Modifiers::NONE);
    fixture.shows([300.0, 0.0, 0.0, 1.0]);
    fixture.sweep([line.center(), pos2(0.0, 0.0)], PointerButton::Primary, Modifiers::NONE);
    fixture.click("Step back");
    fixture.rest();
    assert_eq!(fixture.time(), 0.0);
}

#[test]
fn a_loop_keeps_time_within_its_range() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.click("Loop");
    fixture.set_number("Loop start", 4.0);
    fixture.set_number("Loop end", 4.25);
    fixture.wait("the loop", |fixture| fixture.time() >= 4.0 && fixture.time() < 4.25);
    for has_come in [|time| time > 4.15, |time| time < 4.1] {
        fixture.wait("the time go round", |fixture| {
            assert!((4.0..4.25).contains(&fixture.time()));
            has_come(fixture.time())
        });
    }
    fixture.pause();
    let grip = fixture.get_by_label("Drag the loop's start").rect().left_center() + egui::vec2(1.0, 0.0);
    fixture.sweep([grip, pos2(0.0, grip.y)], PointerButton::Primary, Modifiers::NONE);
    fixture.click("Restart");
    assert_eq!(fixture.time(), 0.0);
    fixture.click("Step back");
    fixture.wait("the loop's end", |fixture| fixture.time() > 4.2);
}

#[test]
fn an_earlier_build_plays_beside_the_present_one_with_the_same_state_and_values() {
    let code = |blue: &str| {
        let count = "float count = texelFetch(a, ivec2(0), 0).a + 1.0;";
        let body = format!("{count} gl_FragColor = vec4(mod(count, 200.0) / 255.0, lit, {blue}, count);");
        format!("uniform sampler2D a; uniform bool lit;\nvoid main() {{ {body} }}")
    };
    let mut fixture = Fixture::open(&[("shadepad.toml", MANIFEST), ("a.frag", &code("0"))]);
    fixture.wait("some frames", |fixture| fixture.color().is_some_and(|[.., count]| count > 5.0));
    fixture.edit_on_disk(&code("1"));
    fixture.click("History");
    fixture.click("Compare with build 1");
    fixture.run_steps(5);
    fixture.pause();
    let (left, right, red) = (SPOT, pos2(500.0, SPOT.y), (fixture.color().unwrap()[3] % 200.0) as u8);
    assert_eq!((fixture.seen_at(left), fixture.seen_at(right)), ([red, 0, 0], [red, 0, 255]));

    fixture.click("Controls");
    fixture.get_by_role_and_label(Role::CheckBox, "lit").click();
    fixture.sees(left, [red, 255, 0]);
    let grip = fixture.get_by_label("Wipe").rect().center();
    fixture.sweep([grip, pos2(520.0, grip.y)], PointerButton::Primary, Modifiers::NONE);
    fixture.rest();
    assert_eq!([519.0, 520.0].map(|x| fixture.seen_at(pos2(x, SPOT.y))), [[red, 255, 0], [red, 255, 255]]);
    fixture.click("Stop comparing");
    assert_eq!(fixture.seen_at(left), [red, 255, 255]);
    fixture.click("History");
    fixture.click("Compare with build 1");
    fixture.sees(left, [red, 255, 0]);
}

#[test]
fn an_earlier_build_in_a_wipe_has_the_current_values_of_its_constants_and_switches() {
    let code = |blue: &str| {
        let declarations = "#define RED 0.2\n//#define LIT\n#ifdef LIT\nfloat lit() { return 1.0; }\n\
                            #else\nfloat lit() { return 0.0; }\n#endif";
        shader(declarations, &format!("RED, lit(), {blue}, 1"))
    };
    let set = |name: &str, value| Command::Edit(Edit::SetValue(Assignment { name: name.into(), values: vec![value] }));
    let mut fixture = Fixture::open(&[("a.frag", &code("0"))]);
    fixture.pause();
    fixture.edit_on_disk(&code("1"));
    fixture.shows([0.2, 0.0, 1.0, 1.0]);
    fixture.command(set("RED", 0.4));
    fixture.click("History");
    fixture.click("Compare with build 1");
    fixture.sees(SPOT, [102, 0, 0]);
    fixture.command(set("RED", 0.8));
    fixture.command(set("LIT", 1.0));
    fixture.sees(SPOT, [204, 255, 0]);
    fixture.sees(pos2(500.0, SPOT.y), [204, 255, 255]);
}

#[test]
fn a_wipe_with_a_preset_stays_open_and_gets_new_code() {
    let code = |blue: &str| shader("#define RED 0.2", &format!("RED, 0, {blue}, 1"));
    let mut fixture =
        Fixture::open(&[("a.frag", &code("0")), (super::VALUES, "format = 1\npresets.a.values.RED = 0.8")]);
    fixture.pause();
    fixture.click("Compare with a");
    fixture.sees(SPOT, [204, 0, 0]);
    fixture.edit_on_disk(&code("1"));
    fixture.sees(SPOT, [204, 0, 255]);
    fixture.sees(pos2(500.0, SPOT.y), [51, 0, 255]);
}

#[test]
fn a_replaced_build_gets_its_thumbnail_even_while_paused() {
    let mut fixture = Fixture::open_image("", "1, 0, 0, 1");
    fixture.shows(super::RED);
    fixture.edit_on_disk(&shader("", "0, 1, 0, 1"));
    fixture.shows(super::GREEN);
    fixture.wait("the thumbnail", |it| it.studio().session.engine.playback.history.versions[0].thumbnail.is_some());
}

#[test]
fn a_click_in_the_history_restores_a_build() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.edit_on_disk(&shader("", "0, 1, 0, 1"));
    fixture.shows([0.0, 1.0, 0.0, 1.0]);
    fixture.click("History");
    fixture.get_by_label("a.frag:4  gl_FragColor = vec4(0, 1, 0, 1);");
    fixture.click("Restore build 1");
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    fixture.click("Restore build 2");
    fixture.shows([0.0, 1.0, 0.0, 1.0]);
    assert!(fixture.query_by_label("Restore build 3").is_none());
}

#[test]
fn time_passes_for_a_still_sketch_up_to_its_pause_and_for_a_hidden_one() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    let (before, later) = (fixture.time(), fixture.ctx.input(|input| input.time) + 30.0);
    fixture.input_mut().time = Some(later);
    fixture.input_mut().events.push(egui::Event::Key {
        key: Key::Space,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    });
    fixture.step();
    assert!(
        !fixture.studio().session.engine.playback.transport.is_playing && (fixture.time() - before - 30.0).abs() < 0.1,
        "{}",
        fixture.time()
    );

    let studio = fixture.studio_mut();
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
    let mut fixture = Fixture::open(&[("shadepad.toml", MANIFEST), ("a.frag", &code)]);
    let frame = |fixture: &mut Fixture| {
        fixture.run_steps(3);
        fixture.studio().session.engine.playback.player.read_frame().unwrap()
    };
    let first = frame(&mut fixture);
    for panel in ["Editor", "Timeline", "Inspector", "Editor", "Timeline"] {
        fixture.get_by_role_and_label(Role::Button, panel).click();
        assert!(frame(&mut fixture) == first, "{panel}");
    }
    fixture.set_size(egui::vec2(500.0, 300.0));
    assert!(frame(&mut fixture) == first);

    fixture.command(Command::Play(play::Action::Restart));
    let restarted = frame(&mut fixture);
    // The harness has a margin of 8 points on each side.
    assert_eq!((restarted.width(), restarted[(483, 0)][0]), (484, 483.5));
    fixture.command(Command::Viewport(viewport::Action::RenderScale(0.5)));
    assert_eq!(frame(&mut fixture).width(), 242);
}
