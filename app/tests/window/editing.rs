//! The editor in the real window, and what is left when the process is killed or the disk is full.

use std::fs;
use std::process::Command;
use std::time::Instant;

use crate::desktop::{CLICK_FIRST_CHECKBOX, Desktop, IMAGE, PATIENCE, Process, VALUES, drafts, hidden_files};
use crate::support::{BLUE, Folder, GREEN, RED, shader};

/// A pixel of the image while the editor is open, with or without the gallery.
const BESIDE_EDITOR: [usize; 2] = [420, 268];

impl Desktop<'_> {
    pub(crate) fn open_editor(&mut self) {
        self.drive("key ctrl+e");
        self.wait("the editor", |desktop| desktop.pixel(IMAGE) != RED && desktop.pixel(BESIDE_EDITOR) == RED);
    }

    /// From now on no file can grow past so many bytes, as if the disk were then full.
    fn limit_files(&self, bytes: &str) {
        self.run("prlimit", ["--pid", &self.app.0.id().to_string(), &format!("--fsize={bytes}:")]);
    }

    /// Makes the app save `name` over and over, and kills it as soon as a save is seen to be under way, or else after
    /// a few. What is read at any moment is what a kill at that moment would have left, so all of it must be whole.
    fn kill_while_saving(mut self, keys: &str, name: &str, is_whole: impl Fn(&str) -> bool) {
        let read = || fs::read_to_string(self.folder.path(name)).expect("the file is always there");
        let entries = || self.folder.path("").read_dir().expect("the folder").count();
        let (mut last, at_rest, mut saves, start) = (read(), entries(), 0, Instant::now());
        let mut typist = Command::new("xdotool");
        typist.args(["key", "--repeat", "100000", "--repeat-delay", "40"]).args(keys.split(' '));
        let _typist = Process(typist.env("DISPLAY", &self.display).spawn().expect("xdotool is installed"));
        while saves < 2 || saves < 8 && entries() == at_rest {
            let now = read();
            assert!(is_whole(&now), "{name} was seen with {} bytes", now.len());
            assert!(start.elapsed() < PATIENCE, "{name} was saved only {saves} times\n{}", self.log());
            saves += usize::from(now != last);
            last = now;
        }
        self.app.0.kill().expect("the app is running");
        self.app.0.wait().expect("the app ends");
        assert!(is_whole(&read()));
    }
}

#[test]
fn killing_it_during_saves_damages_no_source() {
    // Long, so that writing it takes a while.
    let code = shader("", "1, 0, 0, 1") + &format!("// {}\n", "x".repeat(70)).repeat(3000);
    let folder = Folder::with(&[("a.frag", &code)]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    desktop.open_editor();
    desktop.kill_while_saving("space ctrl+s", "a.frag", |text| text.trim_start() == code);
}

#[test]
fn killing_it_during_saves_damages_no_values_file() {
    let notes = format!("# {}\n", "x".repeat(70)).repeat(3000);
    let values = format!("{notes}format = 1\n[values]\nlevel = 0.5\n# The end\n");
    let folder =
        Folder::with(&[("a.frag", &shader("uniform float level;", "1, 0, 0, 1.0 + level")), (VALUES, &values)]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    desktop.drive("key ctrl+d");
    desktop.wait("the first save", |desktop| desktop.saved() != values);
    desktop.kill_while_saving("ctrl+d", VALUES, |text| text.starts_with(&notes) && text.ends_with("# The end\n"));
    folder.render("a.frag").has(0, 0, &[1.0, 0.0, 0.0]);
}

#[test]
fn unsaved_text_is_back_after_a_kill() {
    let code = format!("\n{}", shader("#ifndef G\n#define G 0\n#endif", "1 - G, G, 0, 1"));
    let folder = Folder::with(&[("a.frag", &code)]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    desktop.open_editor();
    desktop.drive("key numbersign d e f i n e space G space 1");
    desktop.wait("the draft", |_| drafts(&folder).contains("#define G 1"));
    drop(desktop);
    assert_eq!(fs::read_to_string(folder.path("a.frag")).unwrap(), code);

    // Without a path, it goes back to the sketch that has a draft.
    let mut desktop = Desktop::open(&folder, "");
    desktop.wait("the recovered text play", |desktop| desktop.pixel(BESIDE_EDITOR) == GREEN);
    desktop.drive("key ctrl+s");
    desktop.wait("the save", |_| fs::read_to_string(folder.path("a.frag")).unwrap() == format!("#define G 1{code}"));
}

#[test]
fn a_full_disk_loses_nothing_says_why_and_saving_works_once_there_is_room() {
    let filler = |sign: &str| format!("{sign} {}\n", "x".repeat(70)).repeat(2000);
    let code = shader("uniform bool lit;", "!lit, 0, lit, 1") + &filler("//");
    let values = filler("#") + "format = 1\n";
    let folder = Folder::with(&[("a.frag", &code), (VALUES, &values)]);
    let mut desktop = Desktop::open(&folder, "a.frag");
    desktop.shows(RED);
    desktop.open_editor();
    desktop.limit_files("100000");
    desktop.drive("key space ctrl+s");
    desktop.reports("a.frag: cannot be written: File too large");
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.reports("changes are not saved");
    desktop.wait("the value play", |desktop| desktop.pixel(BESIDE_EDITOR) == BLUE);
    let source = || fs::read_to_string(folder.path("a.frag")).unwrap();
    assert!(source() == code && desktop.saved() == values);
    assert_eq!(hidden_files(&folder), 0);

    desktop.limit_files("unlimited");
    desktop.drive("key ctrl+s");
    desktop.wait("the save", |_| source() == format!(" {code}"));
    desktop.drive("key ctrl+q");
    assert!(desktop.ends().success() && desktop.saved().contains("lit = true"));
}
