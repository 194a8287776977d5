//! No text is lost, on disk or in the editor.

use std::fs;

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::{BLUE, Desk, GREEN, RED, shader};
use crate::command::{CTRL, CTRL_SHIFT, Command};

/// A red file that is green in the editor.
fn edited() -> Desk {
    let mut desk = Desk::editing(&[("a.frag", &shader("", "1, 0, 0, 1")), ("b.frag", &shader("", "0, 0, 1, 1"))]);
    desk.retype("1, 0, 0", "0, 1, 0");
    desk.shows(GREEN);
    desk
}

impl Desk {
    /// Answers the question where a copy goes.
    pub(super) fn copy_to(&mut self, name: &str) {
        self.says("Where the copy goes");
        self.press(CTRL, Key::A);
        self.write(&self.path(name).display().to_string());
        self.press(Modifiers::NONE, Key::Enter);
    }
}

#[test]
fn a_clean_buffer_follows_the_disk_and_an_edited_one_asks() {
    let mut desk = edited();
    desk.press(CTRL, Key::S);
    fs::write(desk.path("a.frag"), shader("", "0, 0, 1, 1")).unwrap();
    desk.shows(BLUE);
    desk.retype("0, 0, 1", "1, 0, 0");
    desk.shows(RED);

    let theirs = shader("", "0, 1, 0, 1");
    fs::write(desk.path("a.frag"), &theirs).unwrap();
    desk.says("has changed on disk");
    desk.press(CTRL, Key::S);
    assert_eq!(desk.read("a.frag"), theirs);
    desk.shows(RED);
    desk.click("Keep both");
    desk.shows(GREEN);
    assert_eq!((desk.read("a.frag"), desk.read("a.mine-1.frag")), (theirs, shader("", "1, 0, 0, 1")));
}

#[test]
fn undo_brings_back_a_draft_that_gave_way_to_the_disk() {
    let desk = edited().reopen("b.frag");
    fs::write(desk.path("a.frag"), shader("", "0, 0, 1, 1")).unwrap();
    let mut desk = desk.reopen("a.frag");
    desk.says("has changed on disk");
    desk.click("Take the disk's");
    desk.shows(BLUE);
    desk.press(CTRL, Key::Z);
    desk.shows(GREEN);
}

#[test]
fn leaving_unsaved_text_asks() {
    let mut desk = edited();
    desk.press(CTRL, Key::Q);
    desk.click("Cancel");
    desk.drop_file("b.frag");
    desk.says("Save your changes?");
    assert!(!desk.studio().is_quitting && desk.color() == Some(GREEN));
    desk.run_steps(2);
    desk.press(Modifiers::NONE, Key::Enter);
    desk.shows(BLUE);
    assert_eq!(desk.read("a.frag"), shader("", "0, 1, 0, 1"));

    desk.retype("0, 0, 1", "1, 0, 0");
    desk.press(CTRL, Key::Q);
    desk.click("Discard");
    assert!(desk.studio().is_quitting);
    let mut desk = desk.reopen("b.frag");
    desk.shows(BLUE);
    assert!(!desk.studio().session.editor.has_unsaved_text());
}

#[test]
fn a_window_that_could_not_ask_leaves_a_draft() {
    let mut desk = edited().reopen("b.frag");
    desk.shows(BLUE);
    desk.drop_file("a.frag");
    desk.shows(GREEN);
    desk.click("Discard it");
    desk.shows(RED);
    desk.wait("the draft go", |desk| desk.path("state/drafts").read_dir().unwrap().count() == 0);
}

#[test]
fn what_cannot_be_saved_gives_a_notice_and_can_be_copied() {
    let mut desk = edited();
    let mut permissions = desk.path("a.frag").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path("a.frag"), permissions).unwrap();
    desk.press(CTRL, Key::S);
    desk.says("a.frag: is read-only");
    desk.press(CTRL_SHIFT, Key::S);
    desk.copy_to("b.frag");
    desk.says("b.frag: already exists");
    desk.copy_to("b.frag/c.frag");
    desk.says("cannot be written");
    desk.copy_to("new é/c");
    let files = ["a.frag", "b.frag", "new é/c.frag"].map(|name| desk.read(name));
    assert_eq!(files, ["1, 0, 0, 1", "0, 0, 1, 1", "0, 1, 0, 1"].map(|color| shader("", color)));
}

#[test]
fn a_folder_that_cannot_be_written_to_keeps_the_window_open() {
    let mut desk = Desk::editing(&[("sketch/a.frag", &shader("", "1, 0, 0, 1"))]);
    desk.retype("1, 0, 0", "0, 1, 0");
    // Permissions would not stop a test that runs as root.
    fs::remove_dir_all(desk.path("sketch")).unwrap();
    fs::write(desk.path("sketch"), "").unwrap();
    desk.press(CTRL, Key::Q);
    desk.click("Save changes");
    desk.says("a.frag: cannot be written");
    assert!(!desk.studio().is_quitting && desk.studio().session.editor.has_unsaved_text());
    desk.shows(GREEN);
}

#[test]
fn a_new_sketch_is_saved_with_its_values_and_goes_on_there() {
    let mut desk = Desk::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    desk.press(CTRL, Key::N);
    desk.says("rings");
    desk.press(CTRL, Key::A);
    desk.send(Event::Paste(shader("uniform bool lit;", "0, lit, !lit, 1")));
    desk.shows(BLUE);
    desk.get_by_role_and_label(egui::Role::CheckBox, "lit").click();
    desk.shows(GREEN);
    desk.press(CTRL, Key::S);
    desk.copy_to("mine.frag");
    desk.wait("the new name", |desk| desk.studio().title() == "mine - shadepad");
    assert_eq!(desk.read("mine.frag.values.toml"), "format = 1\n\n[values]\nlit = true\n");

    fs::write(desk.path("mine.frag"), desk.read("mine.frag").replace("0, lit, !lit", "lit, 0, 0")).unwrap();
    desk.shows(RED);
}

#[test]
fn a_folder_of_the_gallery_is_edited_and_copied() {
    let mut desk = Desk::editing(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    desk.press(Modifiers::NONE, Key::Escape);
    desk.studio_mut().commands.push(Command::Open("<built-in>/lamps".into()));
    desk.click("lens.frag");
    desk.press(CTRL, Key::A);
    desk.send(Event::Paste(shader("", "0, 1, 0, 1")));
    desk.press(CTRL, Key::Q);
    desk.click("Save changes");
    desk.copy_to("my lamps");
    assert!(desk.studio().is_quitting);
    let mut desk = desk.reopen("my lamps");
    desk.shows(GREEN);
    assert!(!desk.studio().session.editor.has_unsaved_text() && !desk.path("my lamps/lib").exists());
}

#[test]
fn pasted_json_opens_and_its_tabs_are_saved_into_it() {
    let json = r##"{"info": {"name": "Pasted", "likes": 1.0}, "renderpass": [
        {"type": "image", "code": "void mainImage(out vec4 c, vec2 p) { c = TINT; }"},
        {"type": "common", "code": "#define TINT vec4(0, 1, 0, 1)"}]}"##;
    let mut desk = Desk::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    desk.send(Event::Paste("a shopping list".into()));
    desk.says("neither a shader");
    desk.send(Event::Paste(json.into()));
    desk.shows(GREEN);
    desk.press(CTRL, Key::S);
    desk.copy_to("p");
    desk.click("Common");
    desk.retype("0, 1, 0", "oops");
    desk.says("1 error");
    desk.retype("oops", "0, 0, 1");
    desk.shows(BLUE);
    desk.press(CTRL, Key::S);
    assert_eq!(desk.read("p.json"), json.replace("0, 1, 0", "0, 0, 1"));
}

/// The frame of the edit is the last, as if the driver had not returned from it.
#[test]
fn an_edit_reaches_its_draft_without_another_frame() {
    let mut desk = Desk::editing(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    desk.input_mut().events.push(Event::Text("// last words".into()));
    desk.step();
    let start = std::time::Instant::now();
    while !desk.drafts().contains("// last words") {
        assert!(start.elapsed() < super::PATIENCE);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[test]
fn a_draft_without_values_as_the_first_release_wrote_it_is_recovered() {
    let desk = Desk::open(&[("b.frag", &shader("", "0, 0, 1, 1")), ("a.frag", &shader("", "1, 0, 0, 1"))]);
    let (file, base) = (desk.path("a.frag").canonicalize().unwrap(), desk.read("a.frag"));
    let document = serde_json::json!({"file": file, "tab": null, "base": base, "text": shader("", "0, 1, 0, 1")});
    let draft =
        serde_json::json!({"format": 1, "sketch": file, "project": null, "untitled": null, "documents": [document]});
    shadepad_sketch::files::write(&desk.path("state/drafts/1-1.json"), draft.to_string().as_bytes()).unwrap();
    desk.reopen("a.frag").shows(GREEN);
}
