//! The palette, dropped files, the gallery and what is remembered.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::{Fixture, GREEN, PLAIN, RED, VALUES, shader};
use crate::command::{CTRL, Command};

#[test]
fn the_palette_finds_commands_and_presets() {
    let values = "format = 1\n[presets.\"Zinc green\".values]\nlit = false\n";
    let code = shader("uniform bool lit = true;", "lit, !lit, 0, 1");
    let mut fixture = Fixture::open(&[("a.frag", &code), ("a.frag.values.toml", values)]);
    fixture.ask("PRESET zinc");
    fixture.shows(GREEN);
    fixture.ask("all res");
    fixture.shows(RED);

    fixture.ask("no such thing");
    fixture.get_by_label("Nothing of that name is available now.");
    fixture.press(Modifiers::NONE, Key::Escape);
    assert!(fixture.query_by_label("Find a command").is_none());
}

#[test]
fn a_dropped_sketch_opens_and_is_among_the_recent_ones_in_the_next_run() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1")), ("bé c.frag", &shader("", "0, 1, 0, 1"))]);
    fixture.drop_file("bé c.frag");
    fixture.shows(GREEN);
    assert_eq!(fixture.studio().title(), "bé c - shadepad");

    let mut fixture = fixture.reopen("a.frag");
    fixture.shows(RED);
    fixture.click("File");
    fixture.get_by_label_contains("Open recent").click();
    fixture.run_steps(3);
    fixture.click("Open bé c.frag");
    fixture.shows(GREEN);
}

#[test]
fn a_dropped_image_goes_to_the_sampler_and_is_saved() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("uniform sampler2D t;", "texture(t, vec2(0.5))"))]);
    image::RgbImage::from_pixel(2, 2, image::Rgb([0, 255, 0])).save(fixture.path("Green leaf.PNG")).unwrap();
    fixture.drop_file("Green leaf.PNG");
    fixture.shows(GREEN);
    fixture.wait("the save", |fixture| fixture.read("a.frag.values.toml").contains("t = \"Green leaf.PNG\""));
}

#[test]
fn panels_are_remembered() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("uniform bool lit;", "lit, 0, 0, 1"))]);
    fixture.click("Passes");
    fixture.click("Inspector");
    let mut fixture = fixture.reopen("a.frag");
    assert!(fixture.query_by_label("Controls").is_none());
    fixture.click("Inspector");
    assert!(fixture.query_by_label("Randomise").is_none());
    fixture.click("Controls");
    fixture.get_by_label("Randomise");
}

#[test]
fn what_a_newer_release_remembers_is_left_alone() {
    let newer = "format = 2\nrecent = []\n";
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1")), ("state/window.toml", newer)]);
    fixture.click("Passes");
    assert_eq!(fixture.read("state/window.toml"), newer);
}

#[test]
fn a_card_of_the_gallery_opens_its_sketch() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.press(CTRL, Key::G);
    fixture.click("Open aurora");
    fixture.click("Gallery");
    fixture.wait("the sketch", |fixture| fixture.query_by_label("Randomise").is_some());
    assert_eq!(fixture.studio().title(), "aurora - shadepad");
}

#[test]
fn an_image_goes_to_the_sampler_that_it_is_dropped_on_and_one_that_is_opened_to_the_first() {
    let color = "texture(a, vec2(0.5)).b, texture(b, vec2(0.5)).g, 0, 1";
    let mut fixture = Fixture::open(&[("a.frag", &shader("uniform sampler2D a, b;", color))]);
    image::RgbImage::from_pixel(2, 2, image::Rgb([0, 255, 0])).save(fixture.path("green.png")).unwrap();
    fixture.drop_file_at("green.png", fixture.get_by_label("Texture of b").rect().center());
    fixture.wait("the save", |fixture| fixture.read(VALUES).contains("green.png"));
    assert!(fixture.read(VALUES).ends_with("[textures]\nb = \"green.png\"\n"), "{}", fixture.read(VALUES));
    fixture.command(Command::Open(fixture.path("green.png")));
    fixture.shows(GREEN);
    assert_eq!(fixture.studio().title(), "a - shadepad");
}

#[test]
fn a_command_that_fails_says_so_even_without_the_panels() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.press(PLAIN, Key::F1);
    fixture.command(Command::SaveStillAs(fixture.path("a.frag/still.png")));
    fixture.says("cannot be written");
}

#[test]
fn a_start_with_the_gallery_does_not_forget_that_the_timeline_was_open() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| shadepad_sketch::files::write(&folder.path().join(name), text.as_bytes()).unwrap();
    write("a.frag", &shader("", "1, 0, 0, 1"));
    write("state/window.toml", "format = 1\n[timeline]\nopen = true");
    let path = folder.path().join("a.frag");
    let mut fixture = Fixture::launch(folder, path, true);
    assert!(fixture.studio().panels.memory.now.timeline.open);
    fixture.press(CTRL, Key::T);
    fixture.press(CTRL, Key::T);
    assert!(!fixture.studio().panels.memory.now.timeline.open);
}
