//! Input that has piled up during a stall applies in the order in which it was given.

use std::fs;

use crate::desktop::{CLICK_FIRST_CHECKBOX, Desktop, VALUES};
use crate::support::{Folder, GREEN, RED, shader};

/// Clicks beyond the ends of the editor's first lines.
const LINE_1: &str = "mousemove 200 76 click 1";
const LINE_2: &str = "mousemove 200 95 click 1";

impl Desktop<'_> {
    /// The process gets all of the input at once.
    fn drive_while_stopped(&self, actions: &str) {
        self.drive("mousemove 400 300");
        self.app.signal("STOP");
        self.run("xdotool", actions.split(' '));
        self.app.signal("CONT");
    }

    #[track_caller]
    fn saves_source(&mut self, start: &str) {
        let read = |desktop: &Self| fs::read_to_string(desktop.folder.path("a.frag")).expect("the source");
        self.wait("the save", |desktop| !read(desktop).starts_with(LINES));
        assert!(read(self).starts_with(start), "{}", read(self));
    }
}

const LINES: &str = "// one\n// two\n";

fn two_lines() -> Folder {
    Folder::with(&[("a.frag", &format!("{LINES}{}", shader("uniform bool lit;", "1, 0, 0, 1.0 + float(lit)")))])
}

#[test]
fn each_letter_goes_where_the_click_before_it_was() {
    let folder = two_lines();
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    desktop.open_editor();
    desktop.drive_while_stopped(&format!("{LINE_1} key A {LINE_2} key B {LINE_1} key C ctrl+s"));
    desktop.saves_source("// oneAC\n// twoB\n");
}

#[test]
fn a_paste_has_what_was_cut_before_it_and_a_click_finds_the_panel_that_a_key_opened() {
    let folder = two_lines();
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    desktop.drive_while_stopped(&format!("key ctrl+e {LINE_2} key ctrl+x ctrl+Home ctrl+v ctrl+s"));
    desktop.saves_source("// two\n// one\n");
}

#[test]
fn every_click_counts() {
    let folder = two_lines();
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    desktop.drive_while_stopped(&format!("{CLICK_FIRST_CHECKBOX} click 1 mousemove 300 300 key ctrl+q"));
    assert!(desktop.ends().success());
    assert_eq!(fs::read_to_string(folder.path(VALUES)).unwrap(), "format = 1\n\n[values]\nlit = false\n");
}

#[test]
fn the_sketch_gets_only_the_keys_that_were_not_typed_into_the_editor() {
    let manifest = "format = 1\n[[pass]]\nfragment = 'a.frag'\ntextures.keys = { builtin = 'keyboard' }";
    let toggled = |code: u8| format!("texelFetch(keys, ivec2({code}, 2), 0).r");
    let color = format!("1.0 - {0}, {0}, {1}, 1", toggled(b'B'), toggled(b'A'));
    let code = format!("{LINES}{}", shader("uniform sampler2D keys;", &color));
    let folder = Folder::with(&[("shadepad.toml", manifest), ("a.frag", &code)]);
    let mut desktop = Desktop::open(&folder, ".");
    desktop.shows(RED);
    desktop.drive_while_stopped(&format!("key ctrl+e {LINE_1} key a mousemove 420 300 click 1 key b"));
    desktop.wait("only the second key", |desktop| desktop.pixel([420, 300]) == GREEN);
}

#[test]
fn typing_waits_for_the_dialog_that_a_key_has_opened() {
    let folder = two_lines();
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    desktop.drive_while_stopped("key ctrl+e ctrl+shift+s ctrl+a b Return ctrl+q");
    assert!(desktop.ends().success());
    assert!(fs::read_to_string(folder.path("b.frag")).unwrap().contains("// one"));
}
