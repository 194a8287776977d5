//! Values, keyframes and presets are not lost when their file cannot be written, or when their folder moves.

use std::fs;

use egui::accesskit::Role;
use egui::{Event, Key};
use egui_kittest::kittest::Queryable;
use shadepad_sketch::project::Edit;

use super::{BLUE, Desk, GREEN, RED, VALUES, shader};
use crate::command::{CTRL, Command};

const DAMAGED: &str = "format = 1\n[values\n";

/// Red, until its checkbox makes it green.
fn switch() -> String {
    shader("uniform bool lit; uniform float blue;", "!lit && blue == 0.0, lit, blue, 1")
}

impl Desk {
    fn toggle(&mut self) {
        self.get_by_role_and_label(Role::CheckBox, "lit").click();
        self.run_steps(3);
    }
}

/// With a value and a preset that its damaged values file could not take.
fn with_unsaved_values() -> Desk {
    let mut desk = Desk::open(&[("a.frag", &switch()), (VALUES, DAMAGED), ("b.frag", &shader("", "0, 0, 1, 1"))]);
    desk.toggle();
    desk.command(Command::Edit(Edit::SavePreset("Lit".into())));
    desk.shows(GREEN);
    desk
}

#[test]
fn leaving_unsaved_values_asks_and_offers_a_copy() {
    let mut desk = with_unsaved_values();
    assert_eq!(desk.studio().title(), "a * - shadepad");
    desk.drop_file("b.frag");
    desk.says("There are unsaved values");
    desk.click("Cancel");
    desk.press(CTRL, Key::Q);
    desk.click("Save changes");
    desk.says("has an error");
    assert!(!desk.studio().is_quitting);
    desk.copy_to("c.frag");
    assert!(desk.studio().is_quitting && desk.read(VALUES) == DAMAGED);
    let mut desk = desk.reopen("c.frag");
    desk.shows(GREEN);
    assert_eq!(Vec::from_iter(desk.studio().session.engine.project.data().presets.keys()), ["Lit"]);
    assert_eq!(desk.drafts(), "");
}

#[test]
fn discarded_values_do_not_come_back() {
    let mut desk = with_unsaved_values();
    desk.drop_file("b.frag");
    desk.click("Discard");
    desk.shows(BLUE);
    let mut desk = desk.reopen("a.frag");
    desk.shows(RED);
    assert_eq!(desk.drafts(), "");
}

#[test]
fn a_window_that_could_not_ask_offers_its_values_again() {
    let desk = with_unsaved_values().reopen("b.frag");
    let mended = "format = 1\n[values]\nother = 3\n";
    fs::write(desk.path(VALUES), mended).unwrap();
    // An offer that is not answered is made again.
    let mut desk = desk.reopen("a.frag").reopen("a.frag");
    desk.shows(GREEN);
    assert_eq!(desk.read(VALUES), mended);
    desk.click("Keep them");
    let saved = desk.read(VALUES);
    assert!(["other = 3", "lit = 1", "[presets.Lit.values]"].iter().all(|part| saved.contains(part)), "{saved}");
    desk.wait("the draft go", |desk| desk.drafts().is_empty());
}

#[test]
fn the_keyframes_of_a_gallery_sketch_are_recovered_and_can_be_discarded() {
    let open = |desk: &mut Desk| {
        desk.command(Command::Open("<built-in>/paper-cut.frag".into()));
        desk.wait("its build", |desk| desk.studio().session.engine.sketch.plan.is_some());
    };
    let mut desk = Desk::open(&[("a.frag", &switch())]);
    open(&mut desk);
    let key = shadepad_sketch::timeline::Keyframe { beat: 2.0, value: 0.25, easing: Default::default() };
    let add = shadepad_sketch::timeline::Selection::single("level", key);
    desk.command(Command::Edit(Edit::Keyframes { remove: Default::default(), add }));
    let timeline = desk.studio().session.engine.project.data().timeline.clone();
    assert!(timeline.tracks.contains_key("level"));
    desk.says("the gallery is built in");

    let mut desk = desk.reopen("a.frag");
    open(&mut desk);
    assert_eq!(desk.studio().session.engine.project.data().timeline, timeline);
    desk.click("Discard them");
    assert!(desk.studio().session.engine.project.data().timeline.tracks.is_empty());
    desk.press(CTRL, Key::Q);
    assert!(desk.studio().is_quitting);
}

#[test]
fn a_change_made_while_the_file_was_damaged_outlasts_its_mending() {
    let mut desk = with_unsaved_values();
    fs::write(desk.path(VALUES), "format = 1\n[values]\nlit = false\nblue = 1\n").unwrap();
    desk.shows([0.0, 1.0, 1.0, 1.0]);
    desk.wait("the save", |desk| desk.read(VALUES).contains("lit = true\nblue = 1\n"));
}

#[test]
fn a_moved_folder_is_time_shown_with_its_values_and_unsaved_text() {
    let code = format!("#include \"../lib.glsl\"\n{}", switch().replace("lit, blue", "lit, blue * ONE"));
    let mut desk = Desk::editing(&[
        ("work/old/a.frag", &code),
        ("work/lib.glsl", "#define ONE 1.0\n"),
        ("work/old/a.frag.values.toml", "format = 1\n[values]\nblue = 1\n"),
    ]);
    desk.send(Event::Text("// mine\n".into()));
    for (from, to, sketch) in [("work/old", "work/new é", "work/new é/a.frag"), ("work", "play", "play/new é/a.frag")]
    {
        fs::rename(desk.path(from), desk.path(to)).unwrap();
        let moved = desk.path(sketch).canonicalize().unwrap();
        desk.wait("the move", |desk| desk.studio().session.engine.sketch.texts.contains_key(&moved));
        assert!(!desk.studio().session.engine.sketch.is_out_of_date && desk.color() == Some(BLUE));
    }
    assert_eq!(desk.studio().session.editor.workspace.documents.len(), 2);
    desk.press(CTRL, Key::S);
    assert_eq!(desk.read("play/new é/a.frag"), format!("// mine\n{code}"));

    // No watcher has noticed this move yet.
    fs::rename(desk.path("play"), desk.path("last")).unwrap();
    desk.toggle();
    assert_eq!(desk.read("last/new é/a.frag.values.toml"), "format = 1\n[values]\nblue = 1\nlit = true\n");
    assert!(["work", "play", "last/old"].iter().all(|name| !desk.path(name).exists()));
}

#[test]
fn a_moved_folder_is_time_shown_even_if_another_program_makes_the_old_one_again() {
    let mut desk = Desk::open(&[("old/a.frag", &switch())]);
    fs::rename(desk.path("old"), desk.path("new")).unwrap();
    fs::create_dir(desk.path("old")).unwrap();
    desk.toggle();
    assert!(desk.read("new/a.frag.values.toml").contains("lit = true"));
    assert_eq!(desk.path("old").read_dir().unwrap().count(), 0);
}

#[test]
fn a_deleted_folder_does_not_come_back_and_its_sketch_can_be_copied() {
    let mut desk = Desk::editing(&[
        ("it/shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }]"),
        ("it/a.frag", &switch()),
        ("it/shadepad.values.toml", "format = 1\n[values]\nblue = 1\n"),
    ])
    .reopen("it");
    desk.shows(BLUE);
    fs::remove_dir_all(desk.path("it")).unwrap();
    desk.wait("the error", |desk| desk.studio().session.engine.sketch.is_out_of_date);
    desk.toggle();
    desk.says("its folder no longer exists");
    desk.command(Command::SaveCopy(desk.path("rescued")));
    assert!(!desk.path("it").exists());
    desk.reopen("rescued").shows([0.0, 1.0, 1.0, 1.0]);
}
