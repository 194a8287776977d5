//! Adding and changing include files.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::{BLUE, Fixture, GREEN, PLAIN, RED, shader};
use crate::command::Command;
use crate::command::passes::Action;

#[test]
fn an_include_is_created_renamed_and_removed() {
    let code = shader("", "0, 1, 0, 1");
    let mut fixture = Fixture::editing(&[("a.frag", &code)]);
    fixture.ask("add pass include");
    fixture.write("../shapes");
    fixture.press(PLAIN, Key::Enter);
    fixture.says("give a plain file name");
    fixture.fill("Name", "shapes");
    fixture.press(PLAIN, Key::Enter);
    fixture.wait("its tab", |fixture| fixture.tabs() == ["a.frag", "shapes.glsl"]);

    fixture.run_steps(3);
    fixture.get_by_label("shapes.glsl").click_secondary();
    fixture.click("Rename…");
    fixture.write("forms.glsl");
    fixture.press(PLAIN, Key::Enter);
    fixture.wait("its tab", |fixture| fixture.tabs() == ["a.frag", "forms.glsl"]);
    assert!(fixture.read("a.frag").starts_with("#include \"forms.glsl\"\n") && !fixture.path("shapes.glsl").exists());

    fixture.run_steps(3);
    fixture.get_by_label("forms.glsl").click_secondary();
    fixture.click("Stop including");
    assert!(fixture.read("a.frag").trim_start() == code && fixture.path("forms.glsl").is_file());
    for _ in 0..3 {
        fixture.command(Command::Undo);
    }
    assert!(fixture.read("a.frag") == code && fixture.path("shapes.glsl").is_file());
}

#[test]
fn a_missing_pass_or_include_is_created_with_one_click() {
    let manifest = "format = 1\npass = [{ fragment = 'a.frag' }, { fragment = 'b.frag' }]";
    let mut fixture =
        Fixture::open(&[("shadepad.toml", manifest), ("a.frag", &shader("#include \"lib/é.glsl\"", "0, 0, 1, 1"))]);
    fixture.click("Create b.frag");
    fixture.click("Create é.glsl");
    fixture.shows(BLUE);
    assert!(fixture.path("lib/é.glsl").is_file());
}

#[test]
fn an_include_is_bypassed_duplicated_and_moved() {
    let includes = "#include \"red.glsl\"\n#include \"blue.glsl\"\n";
    let first = |color: &str| format!("#ifndef COLOR\n#define COLOR vec3({color}) + 0.0\n#endif\n");
    let (code, red, blue) = (shader(&format!("\n{includes}"), "COLOR, 1"), first("1, 0, 0"), first("0, 0, 1"));
    let mut fixture = Fixture::editing(&[("a.frag", &code), ("red.glsl", &red), ("blue.glsl", &blue)]);
    let red = [1.0, 0.0, 0.0, 1.0];
    for (command, color) in
        [("red.glsl: Bypass", BLUE), ("red.glsl: Stop bypassing", red), ("red.glsl: Move down", BLUE)]
    {
        fixture.ask(command);
        fixture.shows(color);
    }
    fixture.ask("blue.glsl: Duplicate");
    fixture.wait("the copy's tab", |fixture| {
        fixture.tabs().iter().any(|tab| tab.starts_with("blue") && tab != "blue.glsl")
    });
    fixture.retype("0, 0, 1", "0, 1, 0");
    fixture.shows(GREEN);
    assert!(fixture.read("a.frag").contains("// #include \"blue.glsl\"") && fixture.read("blue.glsl") == blue);
}

#[test]
fn a_change_of_includes_keeps_what_another_editor_has_just_saved() {
    let code = shader("#include \"b.glsl\"", "1, 0, 0, 1");
    let mut fixture = Fixture::open(&[("a.frag", &code), ("b.glsl", "")]);
    fixture.shows(RED);
    std::fs::write(fixture.path("a.frag"), format!("{code}// From outside\n")).unwrap();
    let include = shadepad_sketch::files::identity(&fixture.path("b.glsl"));
    fixture.studio_mut().session.restructure(Action::RemoveInclude(include)).unwrap();
    let text = fixture.read("a.frag");
    assert!(text.contains("From outside") && !text.contains("b.glsl"), "{text}");
}
