//! The values file, as the window writes and follows it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::desktop::{CLICK_FIRST_CHECKBOX, Desktop, VALUES};
use crate::support::{BLUE, Folder, GREEN, shader};

/// Red is its first control, a checkbox.
fn switch() -> Folder {
    Folder::with(&[("a.frag", &shader("uniform bool lit; uniform float green, blue;", "lit, green, blue, 1"))])
}

#[test]
fn a_change_is_saved_and_the_file_is_followed() {
    let folder = switch();
    let mut desktop = Desktop::open(&folder, "a.frag --set blue=1");
    desktop.shows(BLUE);
    assert!(!folder.path(VALUES).exists());
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.saves("lit");
    assert_eq!(desktop.saved(), "format = 1\n\n[values]\nlit = true\n");

    folder.write(VALUES, "format = 1\n[values]\nlit = true # mine\ngreen = 1\ngone = 2\n");
    desktop.shows([255; 4]);
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.saves("lit = false # mine\ngreen = 1\ngone = 2\n");
    drop(desktop);
    Desktop::open(&folder, "a.frag").shows(GREEN);
}

#[test]
fn saving_builds_nothing() {
    // Every build prints the manifest's warning again.
    let code = shader("uniform bool lit; uniform sampler2D scenes;", "lit, 0, 1, 1 + texture(scenes, uv).r");
    let manifest = "format = 1\n[[pass]]\nname = 'scene'\nfragment = 'a.frag'";
    let folder = Folder::with(&[("a.frag", &code), ("a.frag.toml", manifest)]);
    let mut desktop = Desktop::open(&folder, "a.frag.toml");
    desktop.shows(BLUE);
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.saves("lit = true");
    folder.write(VALUES, "format = 1");
    desktop.shows(BLUE);
    assert_eq!(desktop.log().matches("no pass is named").count(), 1);
}

#[test]
fn a_damaged_or_read_only_file_is_left_alone() {
    let (folder, damaged) = (switch(), "format = 1\n[values\n");
    folder.write(VALUES, damaged);
    let mut desktop = Desktop::open(&folder, "a.frag --set blue=1");
    desktop.shows_error_over(BLUE, "a.frag.values.toml:2:");
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.reports("changes are not saved");
    assert_eq!(desktop.saved(), damaged);

    folder.write(VALUES, "format = 1\n");
    desktop.saves("lit = true");
    fs::set_permissions(folder.path(VALUES), PermissionsExt::from_mode(0o444)).unwrap();
    desktop.drive(CLICK_FIRST_CHECKBOX);
    desktop.reports("is read-only");
    desktop.shows(BLUE);
    desktop.saves("lit = true");
}

#[test]
fn a_renamed_folder_keeps_its_values_and_the_old_one_stays_gone() {
    let code = shader("uniform bool lit; uniform float blue;", "lit, 0, blue, 1");
    let folder = Folder::with(&[("old/a.frag", &code), ("old/a.frag.values.toml", "format = 1\n[values]\nblue = 1\n")]);
    let mut desktop = Desktop::open(&folder, "old/a.frag");
    desktop.shows(BLUE);
    fs::rename(folder.path("old"), folder.path("new")).unwrap();
    folder.write("new/a.frag", code.replace("lit, 0", "lit, 1"));
    desktop.shows([0, 255, 255, 255]);
    desktop.drive(CLICK_FIRST_CHECKBOX);
    let saved = || fs::read_to_string(folder.path("new/a.frag.values.toml")).unwrap();
    desktop.wait("the save", |_| saved().ends_with("blue = 1\nlit = true\n"));
    assert!(!folder.path("old").exists() && desktop.log().is_empty(), "{}", desktop.log());
}

#[test]
fn a_copy_keeps_the_images_and_values_that_the_command_line_gave() {
    let code = shader("uniform sampler2D photo; uniform float blue;", "0, texture(photo, uv).g, blue, 1");
    let folder = Folder::with(&[("home/it/a.frag", &code)]);
    folder.write_image("home/green.png", 1, &[GREEN]);
    let mut desktop = Desktop::open(&folder, "home/it/a.frag --texture photo=home/green.png --set blue=1");
    desktop.shows([0, 255, 255, 255]);
    desktop.drive("key ctrl+e ctrl+shift+s ctrl+a b Return");
    desktop.reports("green.png");
    drop(desktop);
    fs::remove_dir_all(folder.path("home")).unwrap();
    folder.render("b.frag").has(0, 0, &[0.0, 1.0, 1.0]);
}
