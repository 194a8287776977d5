//! Completion, hover and going to a definition.

use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use super::{Desk, GREEN, shader};
use crate::command::CTRL;

impl Desk {
    fn type_keys(&mut self, text: &str) {
        for key in text.chars() {
            self.write(&key.to_string());
        }
    }
}

#[test]
fn names_members_and_signatures_are_offered_while_typing() {
    let declarations = "struct Lamp { vec3 tint; float power; };\nconst Lamp lantern = Lamp(vec3(0, 2, 0), 1.);";
    let mut desk = Desk::editing(&[("a.frag", &shader(declarations, "1, 0, 0, 1"))]);
    desk.retype("1, 0, 0", "  ");
    desk.type_keys("norm");
    desk.says("genF normalize(genF v)");
    desk.press(Modifiers::NONE, Key::Tab);
    desk.type_keys("(");
    desk.says("genF normalize(genF v)");
    desk.type_keys("lant");
    desk.click("const Lamp lantern = Lamp(vec3(0, 2, 0), 1.)");
    desk.type_keys(".");
    desk.says("float power");
    for key in [Key::ArrowDown, Key::ArrowUp, Key::Enter] {
        desk.press(Modifiers::NONE, key);
    }
    desk.type_keys(")");
    desk.shows(GREEN);
    assert_eq!(desk.buffer("a.frag").line(4), "    gl_FragColor = vec4(  normalize(lantern.tint), 1);");

    // A list that the user has not touched leaves Enter alone.
    desk.type_keys(".x");
    desk.says("vec2 xy");
    desk.press(Modifiers::NONE, Key::Enter);
    assert!(desk.buffer("a.frag").line(4).ends_with(").x"));
}

#[test]
fn a_name_shows_what_it_is_and_leads_to_its_definition() {
    let code = "#include \"b.glsl\"\nconst vec4 color = GRASS;\nvoid main() { gl_FragColor = color; }";
    let mut desk = Desk::editing(&[("a.frag", code), ("b.glsl", "\n#define GRASS vec4(0, 1, 0, 1) // Freshly cut")]);
    let name = desk.get_by_label("Source code").rect().min + vec2(215.0, 30.0);
    desk.event(Event::PointerMoved(name));
    desk.says("Freshly cut");
    desk.press(CTRL, Key::F);
    desk.write("GRASS");
    desk.press(Modifiers::NONE, Key::Escape);
    desk.press(Modifiers::NONE, Key::F12);
    desk.says("Line 2, column 9");
    assert_eq!(
        desk.get_by_label("Source code").value().as_deref(),
        Some("#define GRASS vec4(0, 1, 0, 1) // Freshly cut")
    );
}
