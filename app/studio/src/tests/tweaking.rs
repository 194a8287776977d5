//! Controls, presets and their undo.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;

use super::{Fixture, VALUES, shader};
use crate::command::{CTRL, CTRL_SHIFT};

#[test]
fn a_change_is_drawn_saved_reset_and_undone() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("uniform bool lit;", "lit, 0, 0, 1"))]);
    fixture.get_by_role_and_label(Role::CheckBox, "lit").click();
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    fixture.wait("the save", |fixture| fixture.read(VALUES) == "format = 1\n\n[values]\nlit = true\n");
    fixture.click("Reset all");
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    fixture.press(CTRL, Key::Z);
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
}

fn fixture(declarations: &str, color: &str) -> Fixture {
    Fixture::open(&[("a.frag", &shader(declarations, color))])
}

impl Fixture {
    /// Drags from the middle of a control to a point given as fractions of its width and height, and holds there.
    fn hold(&mut self, role: Role, label: &str, [x, y]: [f32; 2]) -> egui::Pos2 {
        let rect = self.get_by_role_and_label(role, label).rect();
        let to = rect.lerp_inside(egui::vec2(x, y));
        self.hover_at(rect.center());
        self.drag_at(rect.center());
        self.run_steps(2);
        self.hover_at(to);
        self.run_steps(2);
        to
    }

    pub(super) fn drag(&mut self, label: &str, to: [f32; 2]) {
        let to = self.hold(Role::Slider, label, to);
        self.drop_at(to);
        self.run_steps(3);
    }

    pub(super) fn type_number(&mut self, label: &str, index: usize, text: &str) {
        self.get_all_by_role_and_label(Role::SpinButton, label).nth(index).unwrap().click();
        self.run_steps(3);
        self.event(egui::Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }
}

#[test]
fn a_number_that_is_half_typed_changes_nothing() {
    let mut fixture = fixture("uniform float red = 0.5;", "red, 0, 0, 1");
    fixture.get_by_role_and_label(Role::SpinButton, "red").click();
    for text in ["0", ".25"] {
        fixture.run_steps(3);
        fixture.event(Event::Text(text.into()));
        fixture.run_steps(3);
        assert!(!fixture.studio().session.engine.project.can_undo());
    }
    fixture.press(Modifiers::NONE, Key::Enter);
    fixture.shows([0.25, 0.0, 0.0, 1.0]);
}

#[test]
fn a_drag_is_one_step_and_so_is_randomising() {
    let mut fixture = fixture("uniform float red;", "red, 0, 1, 1");
    let to = fixture.hold(Role::Slider, "red", [2.0, 0.5]);
    fixture.shows([1.0, 0.0, 1.0, 1.0]);
    assert_eq!(fixture.read(VALUES), "");
    fixture.drop_at(to);
    fixture.wait("the save", |fixture| fixture.read(VALUES).contains("red = 1\n"));
    fixture.press(CTRL, Key::Z);
    fixture.shows([0.0, 0.0, 1.0, 1.0]);
    assert!(!fixture.read(VALUES).contains("red"));
    fixture.press(CTRL_SHIFT, Key::Z);
    fixture.click("Randomise");
    assert!(fixture.read(VALUES).contains("red = 0."));
    fixture.press(CTRL, Key::Z);
    assert!(fixture.read(VALUES).contains("red = 1\n"));
}

#[test]
fn a_pad_has_y_up_and_its_numbers_go_beyond_it() {
    let mut fixture = fixture("uniform vec2 at;", "at / 4.0 + 0.5, 0, 1");
    fixture.drag("Move at", [-1.0, -1.0]);
    fixture.shows([0.25, 0.75, 0.0, 1.0]);
    fixture.type_number("at", 1, "-1.625");
    assert!(fixture.read(VALUES).contains("at = [-1, -1.625]"), "{}", fixture.read(VALUES));
}

#[test]
fn a_dial_turns_anticlockwise_in_the_unit_of_its_uniform() {
    let declarations = "uniform float sunAngle, triangles;\nuniform float tilt; // @angle(degrees)";
    let mut fixture = fixture(declarations, "sunAngle / 3.14159, tilt / 180.0, triangles, 1");
    assert!(fixture.query_by_label("Turn triangles").is_none());
    fixture.drag("Turn sunAngle", [0.5, -2.0]);
    fixture.drag("Turn tilt", [2.5, -1.5]);
    fixture.shows([0.5, 0.25, 0.0, 1.0]);
}

#[test]
fn steppers_menus_matrices_and_colours_set_their_values() {
    let declarations = "uniform int n = 2;\nuniform int mode; // @menu(Off, On)\nuniform mat2 m;\nuniform vec3 tint;";
    let mut fixture = fixture(declarations, "float(n) / 10.0, mode, m[1][0], tint.g / 4.0");
    fixture.click("Raise n");
    fixture.get_by_role_and_label(Role::ComboBox, "mode").click();
    fixture.click("On");
    fixture.type_number("m", 1, "0.75");
    fixture.click("Numbers of tint");
    fixture.type_number("tint", 1, "4");
    fixture.shows([0.3, 1.0, 0.75, 1.0]);
}

#[test]
fn a_colour_takes_a_hex_code_and_keeps_its_alpha() {
    let mut fixture = fixture("uniform vec4 tint = vec4(0.1234, 0.5, 0.5, 0.4);", "tint.rg, tint.a, 1");
    fixture.get_by_role(Role::ColorWell).click();
    fixture.run_steps(5);
    assert_eq!(fixture.read(VALUES), "", "opening the picker rounds nothing");
    for (typed, red_and_green) in [("#FF3300", [1.0, 0.2]), (" 33cc00", [0.2, 0.8]), ("99zz00", [0.2, 0.8])] {
        fixture.type_number("Hex", 0, typed);
        fixture.shows([red_and_green[0], red_and_green[1], 0.4, 1.0]);
    }
}

#[test]
fn an_array_has_a_control_for_each_element() {
    let mut fixture = fixture("uniform float w[8];", "w[5], w[6], w[7], 1");
    fixture.click("Elements of w");
    fixture.type_number("w", 6, "0.5");
    fixture.shows([0.0, 0.5, 0.0, 1.0]);
    fixture.click("Reset w");
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn structs_arrays_and_blocks_are_trees() {
    let code = "#version 330\nstruct Lamp {\n  bool lit;\n  float power; // @range(0, 8)\n};\nuniform Lamp lamps[3];\n\
                uniform Scene { bool foggy; };\nout vec4 c;\n\
                void main() { c = vec4(lamps[2].lit, lamps[2].power / 16.0, foggy, 1); }";
    let mut fixture = Fixture::open(&[("a.frag", code)]);
    for branch in ["[0]", "[1]", "[2]"] {
        fixture.click(branch);
        fixture.run_steps(20);
    }
    fixture.get_by_role_and_label(Role::CheckBox, "lit").click();
    fixture.drag("power", [2.0, 0.5]);
    fixture.get_by_role_and_label(Role::CheckBox, "foggy").click();
    fixture.shows([1.0, 0.5, 1.0, 1.0]);
    fixture.click("Scene");
    fixture.wait("the block fold", |fixture| fixture.query_by_label("foggy").is_none());
}

#[test]
fn presets_are_saved_applied_blended_and_deleted() {
    let values = "format = 1\n[presets.dark.values]\nred = 0\n";
    let mut fixture =
        Fixture::open(&[("a.frag", &shader("uniform float red = 1.0;", "red, 0, 0, 1")), (VALUES, values)]);
    fixture.click("Name of the preset");
    fixture.event(egui::Event::Text("lit \"é\"".into()));
    fixture.press(Modifiers::NONE, Key::Enter);
    assert!(fixture.read(VALUES).contains("[presets.'lit \"é\"'.values]\nred = 1\n"), "{}", fixture.read(VALUES));
    fixture.get_by_role_and_label(Role::Button, "dark").click();
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    fixture.drag("Blend between the presets", [0.5, 0.5]);
    fixture.shows([0.5, 0.0, 0.0, 1.0]);
    fixture.click("Delete dark");
    assert!(!fixture.read(VALUES).contains("dark") && fixture.read(VALUES).contains("lit"));
}

#[test]
fn a_value_outlasts_its_uniform_being_renamed_or_retyped() {
    let mut fixture = fixture("uniform float red;", "red, 0, 0, 1");
    fixture.type_number("red", 0, "0.5");
    for (declaration, color, seen) in [
        ("uniform float other;", "other, 1, 0, 1", [0.0, 1.0, 0.0, 1.0]),
        ("uniform vec2 red;", "red, 1, 1", [0.0, 0.0, 1.0, 1.0]),
        ("uniform float red;", "red, 1, 1, 1", [0.5, 1.0, 1.0, 1.0]),
    ] {
        shadepad_sketch::files::write(&fixture.path("a.frag"), shader(declaration, color).as_bytes()).unwrap();
        fixture.shows(seen);
        fixture.press(CTRL, Key::D);
        fixture.press(CTRL, Key::Z);
    }
}

/// Permissions do not bind an administrator, so the folder is made unwritable by turning it into a file.
#[test]
fn where_nothing_can_be_saved_there_is_a_notice_and_the_controls_work_on() {
    let mut fixture = Fixture::open(&[("folder/a.frag", &shader("uniform bool lit;", "lit, 0, 0, 1"))]);
    std::fs::remove_dir_all(fixture.path("folder")).unwrap();
    std::fs::write(fixture.path("folder"), "").unwrap();
    fixture.get_by_role_and_label(Role::CheckBox, "lit").click();
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
    fixture.wait("the notice", |fixture| fixture.query_by_label_contains("changes are not saved").is_some());

    // Closing the window tries again.
    std::fs::remove_file(fixture.path("folder")).unwrap();
    std::fs::create_dir(fixture.path("folder")).unwrap();
    fixture.studio_mut().session.commit();
    assert!(fixture.read("folder/a.frag.values.toml").contains("lit = true"));
}

#[test]
fn a_click_that_begins_and_ends_within_one_frame_moves_a_slider() {
    let mut fixture = fixture("uniform float gain; // @range(0, 1) @step(0.5)", "gain, 0, 0, 1");
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    let pos = fixture.get_by_role_and_label(Role::Slider, "gain").rect().center();
    fixture.hover_at(pos);
    fixture.run_steps(2);
    let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
    fixture.input_mut().events.extend([true, false].map(|pressed| egui::Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers,
    }));
    fixture.shows([0.5, 0.0, 0.0, 1.0]);
}

#[test]
fn a_drag_that_ends_within_a_slow_frame_still_moves_its_slider() {
    let mut fixture = Fixture::open_image("uniform float red;", "red, 0, 0, 1");
    let rail = fixture.get_by_role_and_label(Role::Slider, "red").rect();
    let (from, to) = (rail.center(), rail.right_center());
    fixture.hover_at(from);
    fixture.drag_at(from);
    fixture.run_steps(2);
    let release =
        Event::PointerButton { pos: to, button: PointerButton::Primary, pressed: false, modifiers: Modifiers::NONE };
    fixture.input_mut().events.extend([Event::PointerMoved(to), Event::ModifiersChanged(Modifiers::NONE), release]);
    fixture.run_steps(4);
    assert!(fixture.read(VALUES).contains("red = 1\n"), "{}", fixture.read(VALUES));
}
