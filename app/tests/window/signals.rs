//! What a signal leaves behind, even if the window's thread is stuck.

use std::os::unix::process::ExitStatusExt;

use crate::desktop::{CLICK_FIRST_CHECKBOX, Desktop, VALUES, drafts, fake, hidden_files};
use crate::support::{Folder, RED, shader};

#[test]
fn a_stuck_window_ends_with_its_draft_kept_and_no_part_of_an_export() {
    for (name, number) in [("HUP", 1), ("TERM", 15)] {
        let code = shader("uniform float u_time;", "1.0 + u_time, 0, 0, 1");
        let folder = Folder::with(&[("a.frag", &code), (VALUES, "format = 1\n[timeline]\nlength = 10000\n")]);
        // It takes no frame, so the export's thread is stuck too, until the window's process has gone.
        fake(&folder, "ffmpeg", "touch begun; while kill -0 $PPID; do sleep 0.1; done");
        let mut desktop = Desktop::open(&folder, "a.frag");
        desktop.shows(RED);
        desktop.export();
        desktop.wait("the export begin", |_| folder.path("begun").exists() && hidden_files(&folder) > 0);
        desktop.open_editor();
        desktop.drive("key slash slash q z");
        desktop.wait("the draft", |_| drafts(&folder).contains("//qz"));
        // The next frame waits for the display.
        desktop.server.signal("STOP");
        desktop.app.signal(name);
        assert_eq!(desktop.ends().signal(), Some(number));
        assert!(hidden_files(&folder) == 0 && drafts(&folder).contains("//qz"));
    }
}

#[test]
fn values_that_could_not_be_saved_are_back_after_a_hangup() {
    let folder = Folder::with(&[("a.frag", &shader("uniform bool lit;", "!lit, lit, 0, 1")), (VALUES, "[values")]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.reports("changes are not saved");
    desktop.app.signal("HUP");
    assert_eq!(desktop.ends().signal(), Some(1));
    drop(desktop);
    Desktop::open(&folder, "a.frag").shows(crate::support::GREEN);
}
