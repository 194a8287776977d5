//! However files are saved, and however fast, the window ends on their last version.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::desktop::Desktop;
use crate::support::{Folder, Outcome, shader};

/// Versions differ in their numbers, and every seventh in its code too.
fn version(count: u32, level: u8) -> String {
    let more = " + 0.0 * uv.x".repeat(count as usize / 7 % 5);
    shader("", &format!("vec3({level}) / 255.0{more}, 1"))
}

fn grey(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

type Save = fn(&Path, &[u8]) -> std::io::Result<()>;

const STYLES: [Save; 5] = [
    // In place, and in two pieces.
    |path, text| {
        let (mut file, (head, tail)) = (File::create(path)?, text.split_at(text.len() / 2));
        file.write_all(head).and_then(|()| file.write_all(tail))
    },
    // Emptied, closed and opened again.
    |path, text| fs::write(path, "").and_then(|()| File::options().append(true).open(path)?.write_all(text)),
    // Beside it, and then renamed over it.
    |path, text| {
        fs::write(path.with_extension("new"), text).and_then(|()| fs::rename(path.with_extension("new"), path))
    },
    // With the old one renamed to a backup first.
    |path, text| {
        fs::rename(path, path.with_extension("frag~"))?;
        fs::write(path, text).and_then(|()| fs::remove_file(path.with_extension("frag~")))
    },
    // Deleted and made anew, as git does.
    |path, text| fs::remove_file(path).and_then(|()| fs::write(path, text)),
];

#[test]
fn every_way_of_saving_is_noticed() {
    let grey = |level: u8| shader("", &format!("vec3({level}) / 255.0, 1"));
    let folder = Folder::with(&[("real/a.frag", &grey(10))]);
    std::os::unix::fs::symlink("real/a.frag", folder.path("link.frag")).unwrap();
    let mut desktop = Desktop::open(&folder, "link.frag --no-ui");
    let mut shows = |level: u8| desktop.shows([level, level, level, 255]);
    shows(10);

    for level in [20, 30] {
        folder.write("real/new", grey(level));
        fs::rename(folder.path("real/new"), folder.path("real/a.frag")).unwrap();
        shows(level);
    }
    folder.write("real/a.frag", "");
    folder.write("real/a.frag", grey(40));
    shows(40);
    fs::remove_dir_all(folder.path("real")).unwrap();
    folder.write("real/a.frag", grey(50));
    shows(50);
    folder.write("other/b.frag", grey(60));
    fs::remove_file(folder.path("link.frag")).unwrap();
    std::os::unix::fs::symlink("other/b.frag", folder.path("link.frag")).unwrap();
    shows(60);
    folder.write("other/b.frag", grey(70));
    shows(70);
}

#[test]
fn a_thousand_rapid_saves_in_each_style_end_on_the_last() {
    let folder = Folder::with(&[("a.frag", &version(0, 1))]);
    let mut desktop = Desktop::open(&folder, "a.frag --no-ui");
    desktop.shows(grey(1));
    for (save, last) in STYLES.into_iter().zip(200..) {
        for count in 0..1000 {
            let level = if count == 999 { last } else { count as u8 % 128 };
            save(&folder.path("a.frag"), version(count, level).as_bytes()).unwrap();
            // So that builds begin, and are overtaken, at all points of a save.
            std::thread::sleep(std::time::Duration::from_micros(u64::from(count % 10) * 200));
        }
        desktop.shows(grey(last));
    }
    assert!(!desktop.log().contains("panicked"), "{}", desktop.log());
}

#[test]
fn the_folder_may_be_deleted_replaced_or_switched_to_other_files() {
    let manifest = |file: &str| format!("format = 1\n[[pass]]\nfragment = '{file}'");
    let folder = Folder::with(&[("it/shadepad.toml", &manifest("a.frag")), ("it/a.frag", &version(0, 10))]);
    let mut desktop = Desktop::open(&folder, "it --no-ui");
    desktop.shows(grey(10));

    fs::remove_dir_all(folder.path("it")).unwrap();
    desktop.reports("there is no such file");
    desktop.shows(grey(10));
    folder.write("it/shadepad.toml", manifest("a.frag"));
    folder.write("it/a.frag", version(0, 20));
    desktop.shows(grey(20));

    folder.write("other/shadepad.toml", manifest("a.frag"));
    folder.write("other/a.frag", version(7, 30));
    fs::rename(folder.path("it"), folder.path("old")).unwrap();
    fs::rename(folder.path("other"), folder.path("it")).unwrap();
    desktop.shows(grey(30));

    fs::remove_file(folder.path("it/a.frag")).unwrap();
    folder.write("it/shadepad.toml", manifest("deep/b.frag"));
    desktop.reports("b.frag: there is no such file");
    folder.write("it/deep/b.frag", version(14, 40));
    desktop.shows(grey(40));
}

/// A write through a link in another folder raises no event here, and a network drive may go on telling the old time.
#[test]
fn polling_sees_a_change_that_neither_an_event_nor_the_time_tells_of() {
    let folder = Folder::with(&[("here/a.frag", &version(0, 10)), ("there/other", "")]);
    fs::hard_link(folder.path("here/a.frag"), folder.path("there/a.frag")).unwrap();
    let mut desktop = Desktop::open(&folder, "here/a.frag --no-ui --poll");
    desktop.shows(grey(10));
    let mut file = File::options().write(true).open(folder.path("there/a.frag")).unwrap();
    let time = file.metadata().unwrap().modified().unwrap();
    file.write_all(version(0, 20).as_bytes()).unwrap();
    file.set_modified(time).unwrap();
    desktop.shows(grey(20));
}

#[test]
fn git_switches_the_sketch_to_other_files_and_back() {
    let manifest = |file: &str| format!("format = 1\n[[pass]]\nfragment = '{file}'");
    let folder = Folder::with(&[("it/shadepad.toml", &manifest("a.frag")), ("it/a.frag", &version(0, 10))]);
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        // A hook that runs the tests has the project's own repository in its environment.
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).current_dir(folder.path(""));
        Outcome::of(git.args(["-c", "user.name=test", "-c", "user.email=test@localhost"]).args(arguments.split(' ')))
            .succeeds();
    };
    ["init -b first", "add it", "commit -m first", "checkout -b second", "rm it/a.frag"].into_iter().for_each(git);
    folder.write("it/shadepad.toml", manifest("deep/b.frag"));
    folder.write("it/deep/b.frag", version(7, 20));
    ["add it", "commit -m second", "checkout -b none", "rm -r it", "commit -m none", "checkout first"]
        .into_iter()
        .for_each(git);

    let mut desktop = Desktop::open(&folder, "it --no-ui");
    desktop.shows(grey(10));
    for (branches, level) in
        [(&["second"][..], 20), (&["none", "first"], 10), (&["second", "none", "first", "second"], 20)]
    {
        branches.iter().for_each(|branch| git(&format!("checkout {branch}")));
        desktop.shows(grey(level));
    }
}
