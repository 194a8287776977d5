//! Dragging numbers and picking colours in the editor.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use egui_kittest::kittest::Queryable;

use super::{Fixture, PLAIN};
use crate::command::CTRL;

impl Fixture {
    /// The middle of the first character of `text`, found by moving the caret there.
    pub(super) fn point_of(&mut self, text: &str) -> Pos2 {
        self.press(CTRL, Key::F);
        self.write(text);
        self.press(PLAIN, Key::Escape);
        self.press(PLAIN, Key::ArrowLeft);
        self.output().platform_output.ime.expect("the code has the keyboard").cursor_rect.center() + vec2(4.0, 0.0)
    }

    fn set_button(&mut self, pos: Pos2, modifiers: Modifiers, pressed: bool) {
        self.event(Event::ModifiersChanged(modifiers));
        self.send(Event::PointerMoved(pos));
        self.send(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
    }

    pub(super) fn text(&self, title: &str) -> String {
        self.buffer(title).text().into()
    }
}

const MAIN: &str = "#include \"k.glsl\"\r\nvoid main() { gl_FragColor = vec4(vec3(0.2, .4, 0.6) * K, 1); }\r\n";
const INCLUDE: &str = "#define HALF 0.5\nconst float K = 2.0 * HALF;";

#[test]
fn a_dragged_number_moves_the_image_and_is_one_step() {
    let mut fixture = Fixture::editing(&[("a.frag", MAIN), ("k.glsl", INCLUDE)]);
    fixture.ask("compile as you");
    fixture.press(Modifiers::CTRL, Key::Tab);
    let start = fixture.point_of("0.5");
    fixture.set_button(start, CTRL, true);
    for (points, k) in [(10.0, 1.2), (-25.0, 0.5), (-75.0, -0.5)] {
        fixture.send(Event::PointerMoved(start + vec2(points, 30.0)));
        fixture.shows([0.2 * k, 0.4 * k, 0.6 * k, 1.0]);
    }
    let (pos, button) = (start - vec2(75.0, 0.0), PointerButton::Primary);
    let release = Event::PointerButton { pos, button, pressed: false, modifiers: CTRL };
    fixture.input_mut().events.extend([release, Event::PointerMoved(start)]);
    fixture.run_steps(2);
    assert_eq!([fixture.text("k.glsl"), fixture.text("a.frag")], [INCLUDE.replace("0.5", "-0.25"), MAIN.into()]);
    assert_eq!(fixture.read("k.glsl"), INCLUDE);

    fixture.press(CTRL, Key::Z);
    assert!(fixture.text("k.glsl") == INCLUDE && !fixture.buffer("k.glsl").can_undo());
    fixture.shows([0.2, 0.4, 0.6, 1.0]);
}

#[test]
fn a_drag_that_is_given_up_or_goes_nowhere_leaves_no_trace_and_a_plain_one_selects() {
    let mut fixture = Fixture::editing(&[("a.frag", MAIN), ("k.glsl", INCLUDE)]);
    let start = fixture.point_of("0.2");
    for gives_up in [true, false] {
        fixture.set_button(start, CTRL, true);
        fixture.send(Event::PointerMoved(start + vec2(40.0, 0.0)));
        assert!(fixture.text("a.frag").contains("0.240,"));
        if gives_up {
            fixture.press(CTRL, Key::Escape);
        }
        fixture.set_button(start + Vec2::X * if gives_up { 60.0 } else { 0.0 }, CTRL, false);
        let buffer = fixture.buffer("a.frag");
        assert!(fixture.text("a.frag") == MAIN && !buffer.can_undo() && !buffer.can_redo());
    }
    fixture.set_button(start - vec2(3.0, 0.0), PLAIN, true);
    fixture.set_button(start + vec2(20.0, 0.0), PLAIN, false);
    assert_eq!((fixture.buffer("a.frag").selected(), fixture.text("a.frag")), ("0.2".into(), MAIN.into()));
}

#[test]
fn a_number_that_must_be_constant_can_be_dragged_too() {
    let code = "void main() { float a[3]; gl_FragColor = vec4(a.length()) / 10.0; }";
    let mut fixture = Fixture::editing(&[("a.frag", code)]);
    let start = fixture.point_of("3]");
    fixture.set_button(start, CTRL, true);
    fixture.send(Event::PointerMoved(start + vec2(17.0, 0.0)));
    fixture.shows([0.5; 4]);
}

#[test]
fn a_picked_colour_moves_the_image_and_is_one_step() {
    let mut fixture = Fixture::editing(&[("a.frag", MAIN), ("k.glsl", INCLUDE)]);
    let name = fixture.point_of("vec3");
    fixture.set_button(name, CTRL, true);
    fixture.set_button(name, CTRL, false);
    let red =
        fixture.get_all_by_role(Role::SpinButton).find(|field| field.value().is_some_and(|it| it.ends_with("51")));
    let start = red.expect("a field for red").rect().center();
    fixture.set_button(start, PLAIN, true);
    for step in 1..4 {
        fixture.send(Event::PointerMoved(start + vec2(200.0 * step as f32, 0.0)));
    }
    fixture.shows([1.0, 0.4, 0.6, 1.0]);
    fixture.set_button(start + vec2(600.0, 0.0), PLAIN, false);
    assert_eq!(fixture.text("a.frag"), MAIN.replace("0.2", "1.0"));

    let fields = fixture.query_all_by_role(Role::SpinButton).count();
    fixture.press(PLAIN, Key::Escape);
    assert_eq!(fixture.query_all_by_role(Role::SpinButton).count(), fields - 4, "red, green, blue and the hex code");
    fixture.press(Modifiers::ALT | Modifiers::SHIFT, Key::C);
    assert_eq!(fixture.query_all_by_role(Role::SpinButton).count(), fields);
    fixture.press(CTRL, Key::Z);
    assert!(fixture.text("a.frag") == MAIN && !fixture.buffer("a.frag").can_undo());
}

#[test]
fn a_drag_ends_when_another_tab_comes_to_the_front() {
    let mut fixture = Fixture::editing(&[("a.frag", MAIN), ("k.glsl", INCLUDE)]);
    let start = fixture.point_of("0.2");
    fixture.set_button(start, CTRL, true);
    fixture.send(Event::PointerMoved(start + vec2(40.0, 0.0)));
    fixture.press(Modifiers::CTRL, Key::Tab);
    fixture.set_button(start + vec2(90.0, 0.0), CTRL, false);
    fixture.press(Modifiers::CTRL, Key::Tab);
    assert_eq!(fixture.text("a.frag"), MAIN.replace("0.2", "0.240"));
}
