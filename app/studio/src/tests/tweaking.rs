//! Controls, presets and their undo.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;

use super::{Desk, VALUES, shader};
use crate::command::{CTRL, CTRL_SHIFT};

#[test]
fn a_change_is_drawn_saved_reset_and_undone() {
    let mut desk = Desk::open(&[("a.frag", &shader("uniform bool lit;", "lit, 0, 0, 1"))]);
    desk.get_by_role_and_label(Role::CheckBox, "lit").click();
    desk.shows([1.0, 0.0, 0.0, 1.0]);
    desk.wait("the save", |desk| desk.read(VALUES) == "format = 1\n\n[values]\nlit = true\n");
    desk.click("Reset all");
    desk.shows([0.0, 0.0, 0.0, 1.0]);
    desk.press(CTRL, Key::Z);
    desk.shows([1.0, 0.0, 0.0, 1.0]);
}

fn desk(declarations: &str, color: &str) -> Desk {
    Desk::open(&[("a.frag", &shader(declarations, color))])
}

impl Desk {
    /// Drags from the middle of a control to a point given as fractions of its width and height, and holds there.
    fn hold(&mut self, role: Role, label: &str, [x, y]: [f32; 2]) -> egui::Pos2 {
        let rect = self.get_by_role_and_label(role, label).rect();
        let to = rect.lerp_inside(egui::vec2(x, y));
        self.drag_at(rect.center());
        self.run_steps(2);
        self.hover_at(to);
        self.run_steps(2);
        to
    }

    fn drag(&mut self, label: &str, to: [f32; 2]) {
        let to = self.hold(Role::Slider, label, to);
        self.drop_at(to);
        self.run_steps(3);
    }

    fn type_number(&mut self, label: &str, index: usize, text: &str) {
        self.get_all_by_role_and_label(Role::SpinButton, label).nth(index).unwrap().click();
        self.run_steps(3);
        self.event(egui::Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }
}

#[test]
fn a_drag_is_one_step_and_so_is_randomising() {
    let mut desk = desk("uniform float red;", "red, 0, 1, 1");
    let to = desk.hold(Role::Slider, "red", [2.0, 0.5]);
    desk.shows([1.0, 0.0, 1.0, 1.0]);
    assert_eq!(desk.read(VALUES), "");
    desk.drop_at(to);
    desk.wait("the save", |desk| desk.read(VALUES).contains("red = 1\n"));
    desk.press(CTRL, Key::Z);
    desk.shows([0.0, 0.0, 1.0, 1.0]);
    assert!(!desk.read(VALUES).contains("red"));
    desk.press(CTRL_SHIFT, Key::Z);
    desk.click("Randomise");
    assert!(desk.read(VALUES).contains("red = 0."));
    desk.press(CTRL, Key::Z);
    assert!(desk.read(VALUES).contains("red = 1\n"));
}

#[test]
fn a_pad_has_y_up_and_its_numbers_go_beyond_it() {
    let mut desk = desk("uniform vec2 at;", "at / 4.0 + 0.5, 0, 1");
    desk.drag("Move at", [-1.0, -1.0]);
    desk.shows([0.25, 0.75, 0.0, 1.0]);
    desk.type_number("at", 1, "-1.625");
    assert!(desk.read(VALUES).contains("at = [-1, -1.625]"), "{}", desk.read(VALUES));
}

#[test]
fn a_dial_turns_anticlockwise_in_the_unit_of_its_uniform() {
    let declarations = "uniform float sunAngle, triangles;\nuniform float tilt; // @angle(degrees)";
    let mut desk = desk(declarations, "sunAngle / 3.14159, tilt / 180.0, triangles, 1");
    assert!(desk.query_by_label("Turn triangles").is_none());
    desk.drag("Turn sunAngle", [0.5, -2.0]);
    desk.drag("Turn tilt", [2.5, -1.5]);
    desk.shows([0.5, 0.25, 0.0, 1.0]);
}

#[test]
fn steppers_menus_matrices_and_colours_set_their_values() {
    let declarations = "uniform int n = 2;\nuniform int mode; // @menu(Off, On)\nuniform mat2 m;\nuniform vec3 tint;";
    let mut desk = desk(declarations, "float(n) / 10.0, mode, m[1][0], tint.g / 4.0");
    desk.click("Raise n");
    desk.get_by_role_and_label(Role::ComboBox, "mode").click();
    desk.click("On");
    desk.type_number("m", 1, "0.75");
    desk.click("Numbers of tint");
    desk.type_number("tint", 1, "4");
    desk.shows([0.3, 1.0, 0.75, 1.0]);
}

#[test]
fn an_array_has_a_control_for_each_element() {
    let mut desk = desk("uniform float w[8];", "w[5], w[6], w[7], 1");
    desk.click("Elements of w");
    desk.type_number("w", 6, "0.5");
    desk.shows([0.0, 0.5, 0.0, 1.0]);
    desk.click("Reset w");
    desk.shows([0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn structs_arrays_and_blocks_are_trees() {
    let code = "#version 330\nstruct Lamp {\n  bool lit;\n  float power; // @range(0, 8)\n};\nuniform Lamp lamps[3];\n\
                uniform Scene { bool foggy; };\nout vec4 c;\n\
                void main() { c = vec4(lamps[2].lit, lamps[2].power / 16.0, foggy, 1); }";
    let mut desk = Desk::open(&[("a.frag", code)]);
    for branch in ["[0]", "[1]", "[2]"] {
        desk.click(branch);
        desk.run_steps(20);
    }
    desk.get_by_role_and_label(Role::CheckBox, "lit").click();
    desk.drag("power", [2.0, 0.5]);
    desk.get_by_role_and_label(Role::CheckBox, "foggy").click();
    desk.shows([1.0, 0.5, 1.0, 1.0]);
    desk.click("Scene");
    desk.wait("the block fold", |desk| desk.query_by_label("foggy").is_none());
}

#[test]
fn presets_are_saved_applied_blended_and_deleted() {
    let values = "format = 1\n[presets.dark.values]\nred = 0\n";
    let mut desk = Desk::open(&[("a.frag", &shader("uniform float red = 1.0;", "red, 0, 0, 1")), (VALUES, values)]);
    desk.click("Name of the preset");
    desk.event(egui::Event::Text("lit \"é\"".into()));
    desk.press(Modifiers::NONE, Key::Enter);
    assert!(desk.read(VALUES).contains("[presets.'lit \"é\"'.values]\nred = 1\n"), "{}", desk.read(VALUES));
    desk.get_by_role_and_label(Role::Button, "dark").click();
    desk.shows([0.0, 0.0, 0.0, 1.0]);
    desk.drag("Blend between the presets", [0.5, 0.5]);
    desk.shows([0.5, 0.0, 0.0, 1.0]);
    desk.click("Delete dark");
    assert!(!desk.read(VALUES).contains("dark") && desk.read(VALUES).contains("lit"));
}

#[test]
fn a_value_outlasts_its_uniform_being_renamed_or_retyped() {
    let mut desk = desk("uniform float red;", "red, 0, 0, 1");
    desk.type_number("red", 0, "0.5");
    for (declaration, color, seen) in [
        ("uniform float other;", "other, 1, 0, 1", [0.0, 1.0, 0.0, 1.0]),
        ("uniform vec2 red;", "red, 1, 1", [0.0, 0.0, 1.0, 1.0]),
        ("uniform float red;", "red, 1, 1, 1", [0.5, 1.0, 1.0, 1.0]),
    ] {
        shadepad_sketch::files::write(&desk.path("a.frag"), shader(declaration, color).as_bytes()).unwrap();
        desk.shows(seen);
        desk.press(CTRL, Key::D);
        desk.press(CTRL, Key::Z);
    }
}

/// Permissions do not bind an administrator, so the folder is made unwritable by turning it into a file.
#[test]
fn where_nothing_can_be_saved_there_is_a_notice_and_the_controls_work_on() {
    let mut desk = Desk::open(&[("folder/a.frag", &shader("uniform bool lit;", "lit, 0, 0, 1"))]);
    std::fs::remove_dir_all(desk.path("folder")).unwrap();
    std::fs::write(desk.path("folder"), "").unwrap();
    desk.get_by_role_and_label(Role::CheckBox, "lit").click();
    desk.shows([1.0, 0.0, 0.0, 1.0]);
    desk.wait("the notice", |desk| desk.query_by_label_contains("changes are not saved").is_some());

    // Closing the window tries again.
    std::fs::remove_file(desk.path("folder")).unwrap();
    std::fs::create_dir(desk.path("folder")).unwrap();
    desk.studio_mut().session.commit();
    assert!(desk.read("folder/a.frag.values.toml").contains("lit = true"));
}

#[test]
fn a_click_that_begins_and_ends_within_one_frame_moves_a_slider() {
    let mut desk = desk("uniform float gain; // @range(0, 1) @step(0.5)", "gain, 0, 0, 1");
    desk.shows([0.0, 0.0, 0.0, 1.0]);
    let pos = desk.get_by_role_and_label(Role::Slider, "gain").rect().center();
    desk.hover_at(pos);
    desk.run_steps(2);
    let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
    desk.input_mut().events.extend([true, false].map(|pressed| egui::Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers,
    }));
    desk.shows([0.5, 0.0, 0.0, 1.0]);
}

#[test]
fn a_drag_that_ends_within_a_slow_frame_still_moves_its_slider() {
    let mut desk = Desk::open_image("uniform float red;", "red, 0, 0, 1");
    let rail = desk.get_by_role_and_label(Role::Slider, "red").rect();
    let (from, to) = (rail.center(), rail.right_center());
    desk.hover_at(from);
    desk.drag_at(from);
    desk.run_steps(2);
    let release =
        Event::PointerButton { pos: to, button: PointerButton::Primary, pressed: false, modifiers: Modifiers::NONE };
    desk.input_mut().events.extend([Event::PointerMoved(to), Event::ModifiersChanged(Modifiers::NONE), release]);
    desk.run_steps(4);
    assert!(desk.read(VALUES).contains("red = 1\n"), "{}", desk.read(VALUES));
}
