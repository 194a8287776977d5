//! Values, keyframes and presets are not lost when their file cannot be written, or when their folder moves.

use std::fs;

use egui::accesskit::Role;
use egui::{Event, Key};
use egui_kittest::kittest::Queryable;
use shadepad_sketch::project::Edit;

use super::{BLUE, Fixture, GREEN, RED, VALUES, shader};
use crate::command::{CTRL, Command};

const DAMAGED: &str = "format = 1\n[values\n";

/// Red, until its checkbox makes it green.
fn switch() -> String {
    shader("uniform bool lit; uniform float blue;", "!lit && blue == 0.0, lit, blue, 1")
}

impl Fixture {
    fn toggle(&mut self) {
        self.get_by_role_and_label(Role::CheckBox, "lit").click();
        self.run_steps(3);
    }
}

/// With a value and a preset that its damaged values file could not take.
fn with_unsaved_values() -> Fixture {
    let mut fixture = Fixture::open(&[("a.frag", &switch()), (VALUES, DAMAGED), ("b.frag", &shader("", "0, 0, 1, 1"))]);
    fixture.toggle();
    fixture.command(Command::Edit(Edit::SavePreset("Lit".into())));
    fixture.shows(GREEN);
    fixture
}

#[test]
fn leaving_unsaved_values_asks_and_offers_a_copy() {
    let mut fixture = with_unsaved_values();
    assert_eq!(fixture.studio().title(), "a * - shadepad");
    fixture.drop_file("b.frag");
    fixture.says("There are unsaved values");
    fixture.click("Cancel");
    fixture.press(CTRL, Key::Q);
    fixture.click("Save changes");
    fixture.says("has an error");
    assert!(!fixture.studio().is_quitting);
    fixture.copy_to("c.frag");
    assert!(fixture.studio().is_quitting && fixture.read(VALUES) == DAMAGED);
    let mut fixture = fixture.reopen("c.frag");
    fixture.shows(GREEN);
    assert_eq!(Vec::from_iter(fixture.studio().session.engine.project.data().presets.keys()), ["Lit"]);
    assert_eq!(fixture.drafts(), "");
}

#[test]
fn discarded_values_do_not_come_back() {
    let mut fixture = with_unsaved_values();
    fixture.drop_file("b.frag");
    fixture.click("Discard");
    fixture.shows(BLUE);
    let mut fixture = fixture.reopen("a.frag");
    fixture.shows(RED);
    assert_eq!(fixture.drafts(), "");
}

#[test]
fn a_window_that_could_not_ask_offers_its_values_again() {
    let fixture = with_unsaved_values().reopen("b.frag");
    let mended = "format = 1\n[values]\nother = 3\n";
    fs::write(fixture.path(VALUES), mended).unwrap();
    // An offer that is not answered is made again.
    let mut fixture = fixture.reopen("a.frag").reopen("a.frag");
    fixture.shows(GREEN);
    assert_eq!(fixture.read(VALUES), mended);
    fixture.click("Keep them");
    let saved = fixture.read(VALUES);
    assert!(["other = 3", "lit = true", "[presets.Lit.values]"].iter().all(|part| saved.contains(part)), "{saved}");
    fixture.wait("the draft go", |fixture| fixture.drafts().is_empty());
}

#[test]
fn the_keyframes_of_a_gallery_sketch_are_recovered_and_can_be_discarded() {
    let open = |fixture: &mut Fixture| {
        fixture.command(Command::Open("<built-in>/paper-cut.frag".into()));
        fixture.wait("its build", |fixture| fixture.studio().session.engine.sketch.plan.is_some());
    };
    let mut fixture = Fixture::open(&[("a.frag", &switch())]);
    open(&mut fixture);
    let key = shadepad_sketch::timeline::Keyframe::new(2.0, 0.25, Default::default());
    let add = shadepad_sketch::timeline::Selection::single("level", key);
    fixture.command(Command::Edit(Edit::Keyframes { remove: Default::default(), add }));
    let timeline = fixture.studio().session.engine.project.data().timeline.clone();
    assert!(timeline.tracks.contains_key("level"));
    fixture.says("a sketch of the gallery, save a copy");

    let mut fixture = fixture.reopen("a.frag");
    open(&mut fixture);
    assert_eq!(fixture.studio().session.engine.project.data().timeline, timeline);
    fixture.click("Discard them");
    assert!(fixture.studio().session.engine.project.data().timeline.tracks.is_empty());
    fixture.press(CTRL, Key::Q);
    assert!(fixture.studio().is_quitting);
}

#[test]
fn ctrl_s_saves_a_copy_of_a_gallery_sketch_whose_values_have_changed() {
    let mut fixture = Fixture::open_in(tempfile::tempdir().unwrap(), shadepad_sketch::gallery::first());
    fixture.wait("the build", |fixture| fixture.studio().session.engine.sketch.plan.is_some());
    fixture.command(Command::Edit(Edit::SavePreset("mine".into())));
    fixture.says("a sketch of the gallery, save a copy");
    fixture.press(CTRL, Key::S);
    fixture.copy_to("copy.frag");
    assert!(fixture.read("copy.frag.values.toml").contains("[presets.mine"));
}

#[test]
fn a_change_made_while_the_file_was_damaged_outlasts_its_mending() {
    let mut fixture = with_unsaved_values();
    fs::write(fixture.path(VALUES), "format = 1\n[values]\nlit = false\nblue = 1\n").unwrap();
    fixture.shows([0.0, 1.0, 1.0, 1.0]);
    fixture.wait("the save", |fixture| fixture.read(VALUES).contains("lit = true\nblue = 1\n"));
}

#[test]
fn a_moved_folder_is_time_shown_with_its_values_and_unsaved_text() {
    let code = format!("#include \"../lib.glsl\"\n{}", switch().replace("lit, blue", "lit, blue * ONE"));
    let mut fixture = Fixture::editing(&[
        ("work/old/a.frag", &code),
        ("work/lib.glsl", "#define ONE 1.0\n"),
        ("work/old/a.frag.values.toml", "format = 1\n[values]\nblue = 1\n"),
    ]);
    fixture.send(Event::Text("// mine\n".into()));
    for (from, to, sketch) in [("work/old", "work/new é", "work/new é/a.frag"), ("work", "play", "play/new é/a.frag")]
    {
        fs::rename(fixture.path(from), fixture.path(to)).unwrap();
        let moved = fixture.path(sketch).canonicalize().unwrap();
        fixture.wait("the move", |fixture| fixture.studio().session.engine.sketch.texts.contains_key(&moved));
        assert!(!fixture.studio().session.engine.sketch.is_out_of_date && fixture.color() == Some(BLUE));
    }
    assert_eq!(fixture.studio().session.editor.workspace.documents.len(), 2);
    fixture.press(CTRL, Key::S);
    assert_eq!(fixture.read("play/new é/a.frag"), format!("// mine\n{code}"));

    // No watcher has noticed this move yet.
    fs::rename(fixture.path("play"), fixture.path("last")).unwrap();
    fixture.toggle();
    assert_eq!(fixture.read("last/new é/a.frag.values.toml"), "format = 1\n[values]\nblue = 1\nlit = true\n");
    assert!(["work", "play", "last/old"].iter().all(|name| !fixture.path(name).exists()));
}

#[test]
fn a_moved_folder_is_time_shown_even_if_another_program_makes_the_old_one_again() {
    let mut fixture = Fixture::open(&[("old/a.frag", &switch())]);
    fs::rename(fixture.path("old"), fixture.path("new")).unwrap();
    fs::create_dir(fixture.path("old")).unwrap();
    fixture.toggle();
    assert!(fixture.read("new/a.frag.values.toml").contains("lit = true"));
    assert_eq!(fixture.path("old").read_dir().unwrap().count(), 0);
}

#[test]
fn a_deleted_folder_does_not_come_back_and_its_sketch_can_be_copied() {
    let mut fixture = Fixture::editing(&[
        ("it/shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }]"),
        ("it/a.frag", &switch()),
        ("it/shadepad.values.toml", "format = 1\n[values]\nblue = 1\n"),
    ])
    .reopen("it");
    fixture.shows(BLUE);
    fs::remove_dir_all(fixture.path("it")).unwrap();
    fixture.wait("the error", |fixture| fixture.studio().session.engine.sketch.is_out_of_date);
    fixture.toggle();
    fixture.says("its folder no longer exists");
    fixture.command(Command::SaveCopy(fixture.path("rescued")));
    assert!(!fixture.path("it").exists());
    fixture.reopen("rescued").shows([0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn a_saved_value_leaves_its_file_only_with_the_saving_of_the_text_that_replaces_it() {
    let code = super::shader("#define RED 0.25\nuniform float blue; // @default(0.125)", "RED, 0.375, blue, 1");
    let values = "format = 1\n\n[values]\nRED = 0.5\nblue = 0.75\n";
    for answer in ["Discard", "Save changes"] {
        let mut fixture = Fixture::editing(&[("a.frag", &code), (VALUES, values), ("b.frag", &code)]);
        fixture.retype("0.25", "0.625");
        fixture.shows([0.625, 0.375, 0.75, 1.0]);
        fixture.command(Command::WriteValues);
        fixture
            .wait("the values forgotten", |it| it.studio().session.engine.project.data().values.by_name().is_empty());
        fixture.studio_mut().session.commit();
        assert_eq!(fixture.read(VALUES), values);
        fixture.command(Command::Open(fixture.path("b.frag")));
        fixture.click(answer);
        let mut fixture = fixture.reopen("a.frag");
        fixture.shows([if answer == "Discard" { 0.5 } else { 0.625 }, 0.375, 0.75, 1.0]);
        assert_eq!(fixture.read(VALUES).contains("blue"), answer == "Discard");
    }
}
