//! What the first release stored in its state folder opens whole. The keys are those that it wrote.

use serde_json::json;
use shadepad_sketch::project::Shape;

use super::{Fixture, GREEN, RED, shader};
use crate::command::Command;
use crate::command::viewport::Action;
use crate::memory::Memory;

const WINDOW: &str = r#"format = 1
recent = ["/sketches/a.frag"]
shape = { fixed = [640, 360] }
window = { size = [1000, 700], position = [-5, 20], maximised = true }
inspector = { open = false, width = 333, tab = "history" }
editor = { open = true, overlay = true, wgsl = true, live = false, wrap = false, width = 386, font_size = 17 }
timeline = { open = true, height = 222, snaps = false }
volume = { percent = 40, muted = true }
"#;

#[test]
fn every_key_of_the_windows_file_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("window.toml"), WINDOW).unwrap();
    let read = toml::Table::try_from(Memory::load(folder.path()).now).unwrap();
    for (key, value) in WINDOW.parse::<toml::Table>().unwrap() {
        assert_eq!(read[&key], value, "{key}");
    }
}

#[test]
fn the_windows_shape_applies_until_another_is_chosen() {
    let code = shader("", "u_resolution, 0, 1");
    let window = "format = 1\nshape = { fixed = [640, 360] }";
    let mut fixture = Fixture::open(&[("a.frag", &code), ("b.frag", &code), ("state/window.toml", window)]);
    fixture.shows([640.0, 360.0, 0.0, 1.0]);
    let mut fixture = fixture.reopen("b.frag");
    fixture.shows([640.0, 360.0, 0.0, 1.0]);
    fixture.command(Command::Viewport(Action::Shape(Shape::Fixed([8, 8]))));
    fixture.shows([8.0, 8.0, 0.0, 1.0]);
    let mut fixture = fixture.reopen("a.frag");
    fixture.wait("the viewport's size", |fixture| fixture.color().is_some_and(|it| ![8.0, 640.0].contains(&it[0])));
}

#[test]
fn a_draft_is_recovered() {
    let [base, text] = ["1, 0, 0, 1", "0, 1, 0, 1"].map(|color| shader("", color));
    let mut fixture = Fixture::open(&[("a.frag", &base)]);
    fixture.shows(RED);
    let file = shadepad_sketch::files::identity(&fixture.path("a.frag"));
    let document = json!({ "file": file, "tab": null, "base": base, "text": text });
    let draft = json!({ "format": 1, "sketch": file, "project": null, "untitled": null, "documents": [document] });
    std::fs::create_dir_all(fixture.path("state/drafts")).unwrap();
    for (extension, content) in [("json", draft.to_string()), ("lock", String::new())] {
        std::fs::write(fixture.path(&format!("state/drafts/1798787045382890320-25330.{extension}")), content).unwrap();
    }
    fixture.reopen("a.frag").shows(GREEN);
}
