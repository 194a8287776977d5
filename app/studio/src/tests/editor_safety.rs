//! No text is lost, on disk or in the editor.

use std::fs;

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::{BLUE, Fixture, GREEN, RED, shader};
use crate::command::{CTRL, CTRL_SHIFT, Command};

/// A red file that is green in the editor.
fn edited() -> Fixture {
    let mut fixture = Fixture::editing(&[("a.frag", &shader("", "1, 0, 0, 1")), ("b.frag", &shader("", "0, 0, 1, 1"))]);
    fixture.retype("1, 0, 0", "0, 1, 0");
    fixture.shows(GREEN);
    fixture
}

impl Fixture {
    /// Answers the question where a copy goes.
    pub(super) fn copy_to(&mut self, name: &str) {
        self.says("Where it goes");
        self.press(CTRL, Key::A);
        self.write(&self.path(name).display().to_string());
        self.press(Modifiers::NONE, Key::Enter);
    }
}

#[test]
fn a_clean_buffer_follows_the_disk_and_an_edited_one_asks() {
    let mut fixture = edited();
    fixture.press(CTRL, Key::S);
    fs::write(fixture.path("a.frag"), shader("", "0, 0, 1, 1")).unwrap();
    fixture.shows(BLUE);
    fixture.retype("0, 0, 1", "1, 0, 0");
    fixture.shows(RED);

    let theirs = shader("", "0, 1, 0, 1");
    fs::write(fixture.path("a.frag"), &theirs).unwrap();
    fixture.says("has changed on disk");
    fixture.press(CTRL, Key::S);
    assert_eq!(fixture.read("a.frag"), theirs);
    fixture.shows(RED);
    fixture.click("Keep both");
    fixture.shows(GREEN);
    assert_eq!((fixture.read("a.frag"), fixture.read("a.mine-1.frag")), (theirs, shader("", "1, 0, 0, 1")));
}

#[test]
fn undo_brings_back_a_draft_that_gave_way_to_the_disk() {
    let fixture = edited().reopen("b.frag");
    fs::write(fixture.path("a.frag"), shader("", "0, 0, 1, 1")).unwrap();
    let mut fixture = fixture.reopen("a.frag");
    fixture.says("has changed on disk");
    fixture.click("Take the disk's");
    fixture.shows(BLUE);
    fixture.press(CTRL, Key::Z);
    fixture.shows(GREEN);
}

#[test]
fn leaving_unsaved_text_asks() {
    let mut fixture = edited();
    fixture.press(CTRL, Key::Q);
    fixture.click("Cancel");
    fixture.drop_file("b.frag");
    fixture.says("Save your changes?");
    assert!(!fixture.studio().is_quitting && fixture.color() == Some(GREEN));
    fixture.run_steps(2);
    fixture.press(Modifiers::NONE, Key::Enter);
    fixture.shows(BLUE);
    assert_eq!(fixture.read("a.frag"), shader("", "0, 1, 0, 1"));

    fixture.retype("0, 0, 1", "1, 0, 0");
    fixture.press(CTRL, Key::Q);
    fixture.click("Discard");
    assert!(fixture.studio().is_quitting);
    let mut fixture = fixture.reopen("b.frag");
    fixture.shows(BLUE);
    assert!(!fixture.studio().session.editor.has_unsaved_text());
}

#[test]
fn a_window_that_could_not_ask_leaves_a_draft() {
    let mut fixture = edited().reopen("b.frag");
    fixture.shows(BLUE);
    fixture.drop_file("a.frag");
    fixture.shows(GREEN);
    fixture.click("Discard it");
    fixture.shows(RED);
    fixture.wait("the draft go", |fixture| fixture.path("state/drafts").read_dir().unwrap().count() == 0);
}

#[test]
fn what_cannot_be_saved_gives_a_notice_and_can_be_copied() {
    let mut fixture = edited();
    let mut permissions = fixture.path("a.frag").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(fixture.path("a.frag"), permissions).unwrap();
    fixture.press(CTRL, Key::S);
    fixture.says("a.frag: is read-only");
    fixture.press(CTRL_SHIFT, Key::S);
    fixture.copy_to("b.frag");
    fixture.says("b.frag: already exists");
    fixture.copy_to("b.frag/c.frag");
    fixture.says("cannot be written");
    fixture.copy_to("new é/c");
    let files = ["a.frag", "b.frag", "new é/c.frag"].map(|name| fixture.read(name));
    assert_eq!(files, ["1, 0, 0, 1", "0, 0, 1, 1", "0, 1, 0, 1"].map(|color| shader("", color)));
}

#[test]
fn a_folder_that_cannot_be_written_to_keeps_the_window_open() {
    let mut fixture = Fixture::editing(&[("sketch/a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.retype("1, 0, 0", "0, 1, 0");
    // Permissions would not stop a test that runs as root.
    fs::remove_dir_all(fixture.path("sketch")).unwrap();
    fs::write(fixture.path("sketch"), "").unwrap();
    fixture.press(CTRL, Key::Q);
    fixture.click("Save changes");
    fixture.says("a.frag: cannot be written");
    assert!(!fixture.studio().is_quitting && fixture.studio().session.editor.has_unsaved_text());
    fixture.shows(GREEN);
}

#[test]
fn a_new_sketch_is_saved_with_its_values_and_goes_on_there() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.press(CTRL, Key::N);
    fixture.says("rings");
    fixture.press(CTRL, Key::A);
    fixture.send(Event::Paste(shader("uniform bool lit;", "0, lit, !lit, 1")));
    fixture.shows(BLUE);
    fixture.get_by_role_and_label(egui::Role::CheckBox, "lit").click();
    fixture.shows(GREEN);
    fixture.press(CTRL, Key::S);
    fixture.copy_to("mine.frag");
    fixture.wait("the new name", |fixture| fixture.studio().title() == "mine - shadepad");
    assert_eq!(fixture.read("mine.frag.values.toml"), "format = 1\n\n[values]\nlit = true\n");

    fs::write(fixture.path("mine.frag"), fixture.read("mine.frag").replace("0, lit, !lit", "lit, 0, 0")).unwrap();
    fixture.shows(RED);
}

#[test]
fn a_folder_of_the_gallery_is_edited_and_copied() {
    let mut fixture = Fixture::editing(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.press(Modifiers::NONE, Key::Escape);
    fixture.studio_mut().commands.push(Command::Open("<built-in>/lamps".into()));
    fixture.says("lens.frag");
    fixture.run_steps(2);
    fixture.click("lens.frag");
    fixture.press(CTRL, Key::A);
    fixture.send(Event::Paste(shader("", "0, 1, 0, 1")));
    fixture.press(CTRL, Key::Q);
    fixture.click("Save changes");
    fixture.copy_to("my lamps");
    assert!(fixture.studio().is_quitting);
    let mut fixture = fixture.reopen("my lamps");
    fixture.shows(GREEN);
    assert!(!fixture.studio().session.editor.has_unsaved_text() && !fixture.path("my lamps/lib").exists());
}

#[test]
fn pasted_json_opens_and_its_tabs_are_saved_into_it() {
    let json = r##"{"info": {"name": "Pasted", "likes": 1.0}, "renderpass": [
        {"type": "image", "code": "void mainImage(out vec4 c, vec2 p) { c = TINT; }"},
        {"type": "common", "code": "#define TINT vec4(0, 1, 0, 1)"}]}"##;
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.send(Event::Paste("a shopping list".into()));
    fixture.says("neither a shader");
    fixture.send(Event::Paste(json.into()));
    fixture.shows(GREEN);
    fixture.press(CTRL, Key::S);
    fixture.copy_to("p");
    fixture.click("Common");
    fixture.retype("0, 1, 0", "oops");
    fixture.says("1 error");
    fixture.retype("oops", "0, 0, 1");
    fixture.shows(BLUE);
    fixture.press(CTRL, Key::S);
    assert_eq!(fixture.read("p.json"), json.replace("0, 1, 0", "0, 0, 1"));
}

/// The frame of the edit is the last, as if the driver had not returned from it.
#[test]
fn an_edit_reaches_its_draft_without_another_frame() {
    let mut fixture = Fixture::editing(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.input_mut().events.push(Event::Text("// last words".into()));
    fixture.step();
    let start = std::time::Instant::now();
    while !fixture.drafts().contains("// last words") {
        assert!(start.elapsed() < super::PATIENCE);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[test]
fn a_draft_without_values_as_the_first_release_wrote_it_is_recovered() {
    let fixture = Fixture::open(&[("b.frag", &shader("", "0, 0, 1, 1")), ("a.frag", &shader("", "1, 0, 0, 1"))]);
    let (file, base) = (fixture.path("a.frag").canonicalize().unwrap(), fixture.read("a.frag"));
    let document = serde_json::json!({"file": file, "tab": null, "base": base, "text": shader("", "0, 1, 0, 1")});
    let draft =
        serde_json::json!({"format": 1, "sketch": file, "project": null, "untitled": null, "documents": [document]});
    shadepad_sketch::files::write(&fixture.path("state/drafts/1-1.json"), draft.to_string().as_bytes()).unwrap();
    fixture.reopen("a.frag").shows(GREEN);
}
