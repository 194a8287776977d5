//! Completion, hover and going to a definition.

use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use super::{Fixture, GREEN, shader};
use crate::command::CTRL;

impl Fixture {
    fn type_keys(&mut self, text: &str) {
        for key in text.chars() {
            self.write(&key.to_string());
        }
    }
}

#[test]
fn names_members_and_signatures_are_offered_while_typing() {
    let declarations = "struct Lamp { vec3 tint; float power; };\nconst Lamp lantern = Lamp(vec3(0, 2, 0), 1.);";
    let mut fixture = Fixture::editing(&[("a.frag", &shader(declarations, "1, 0, 0, 1"))]);
    fixture.retype("1, 0, 0", "  ");
    fixture.type_keys("norm");
    fixture.says("genF normalize(genF v)");
    fixture.press(Modifiers::NONE, Key::Tab);
    fixture.type_keys("(");
    fixture.says("genF normalize(genF v)");
    fixture.type_keys("lant");
    fixture.click("const Lamp lantern = Lamp(vec3(0, 2, 0), 1.)");
    fixture.type_keys(".");
    fixture.says("float power");
    for key in [Key::ArrowDown, Key::ArrowUp, Key::Enter] {
        fixture.press(Modifiers::NONE, key);
    }
    fixture.type_keys(")");
    fixture.shows(GREEN);
    assert_eq!(fixture.buffer("a.frag").line(4), "    gl_FragColor = vec4(  normalize(lantern.tint), 1);");

    // Enter accepts a completion, unless the name is whole already.
    fixture.type_keys(".x");
    fixture.says("vec2 xy");
    fixture.press(Modifiers::NONE, Key::Enter);
    assert!(fixture.buffer("a.frag").line(4).ends_with(").x"));
    fixture.type_keys("*lant");
    fixture.says("const Lamp lantern");
    fixture.press(Modifiers::NONE, Key::Enter);
    assert!(fixture.buffer("a.frag").line(5).contains("*lantern, 1"));
}

#[test]
fn a_manifests_keys_and_values_are_completed() {
    let mut fixture = Fixture::editing(&[
        ("shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.frag'\n"),
        ("a.frag", &shader("", "1")),
    ]);
    fixture.click("shadepad.toml");
    fixture.press(CTRL, Key::End);
    for (typed, offered) in [("topo", "What the vertices form"), (" = \"line-", "line-strip")] {
        fixture.type_keys(typed);
        fixture.says(offered);
        fixture.press(Modifiers::NONE, Key::Enter);
    }
    assert_eq!(fixture.buffer("shadepad.toml").line(3), "topology = \"line-strip");
}

#[test]
fn a_name_shows_what_it_is_and_leads_to_its_definition() {
    let code = "#include \"b.glsl\"\nconst vec4 color = GRASS;\nvoid main() { gl_FragColor = color; }";
    let mut fixture =
        Fixture::editing(&[("a.frag", code), ("b.glsl", "\n#define GRASS vec4(0, 1, 0, 1) // Freshly cut")]);
    let name = fixture.get_by_label("Source code").rect().min + vec2(215.0, 30.0);
    fixture.event(Event::PointerMoved(name));
    fixture.says("Freshly cut");
    fixture.press(CTRL, Key::F);
    fixture.write("GRASS");
    fixture.press(Modifiers::NONE, Key::Escape);
    fixture.press(Modifiers::NONE, Key::F12);
    fixture.says("Line 2, column 9");
    assert_eq!(
        fixture.get_by_label("Source code").value().as_deref(),
        Some("#define GRASS vec4(0, 1, 0, 1) // Freshly cut")
    );
}

#[test]
fn enter_after_an_includes_path_ends_the_line() {
    let mut fixture = Fixture::editing(&[("a.frag", "\nvoid main() { gl_FragColor = vec4(1); }")]);
    fixture.press(CTRL, Key::Home);
    for text in ["#include \"lib/noise", ".", "g", "l", "s", "l", "\""] {
        fixture.write(text);
        fixture.rest();
    }
    fixture.press(super::PLAIN, Key::Enter);
    assert!(fixture.buffer("a.frag").text().to_string().starts_with("#include \"lib/noise.glsl\"\n\n"));
}

#[test]
fn tab_goes_from_the_search_to_the_replacement() {
    let mut fixture = Fixture::editing(&[("a.frag", "void main() { gl_FragColor = vec4(0.25); }")]);
    fixture.press(CTRL, Key::H);
    fixture.write("0.25");
    fixture.press(super::PLAIN, Key::Tab);
    fixture.write("0.5");
    fixture.click("Replace all");
    fixture.shows([0.5; 4]);
}
