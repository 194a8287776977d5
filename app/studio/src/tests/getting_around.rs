//! The palette, dropped files, the gallery and what is remembered.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::{Desk, GREEN, PLAIN, RED, VALUES, shader};
use crate::command::{CTRL, Command};

#[test]
fn the_palette_finds_commands_and_presets() {
    let values = "format = 1\n[presets.\"Zinc green\".values]\nlit = false\n";
    let code = shader("uniform bool lit = true;", "lit, !lit, 0, 1");
    let mut desk = Desk::open(&[("a.frag", &code), ("a.frag.values.toml", values)]);
    desk.ask("PRESET zinc");
    desk.shows(GREEN);
    desk.ask("all res");
    desk.shows(RED);

    desk.ask("no such thing");
    desk.get_by_label("Nothing of that name is available now.");
    desk.press(Modifiers::NONE, Key::Escape);
    assert!(desk.query_by_label("Find a command").is_none());
}

#[test]
fn a_dropped_sketch_opens_and_is_among_the_recent_ones_in_the_next_run() {
    let mut desk = Desk::open(&[("a.frag", &shader("", "1, 0, 0, 1")), ("bé c.frag", &shader("", "0, 1, 0, 1"))]);
    desk.drop_file("bé c.frag");
    desk.shows(GREEN);
    assert_eq!(desk.studio().title(), "bé c - shadepad");

    let mut desk = desk.reopen("a.frag");
    desk.shows(RED);
    desk.click("File");
    desk.get_by_label_contains("Open recent").click();
    desk.run_steps(3);
    desk.get_by_label_contains("bé c.frag").click();
    desk.shows(GREEN);
}

#[test]
fn a_dropped_image_goes_to_the_sampler_and_is_saved() {
    let mut desk = Desk::open(&[("a.frag", &shader("uniform sampler2D t;", "texture(t, vec2(0.5))"))]);
    image::RgbImage::from_pixel(2, 2, image::Rgb([0, 255, 0])).save(desk.path("Green leaf.PNG")).unwrap();
    desk.drop_file("Green leaf.PNG");
    desk.shows(GREEN);
    desk.wait("the save", |desk| desk.read("a.frag.values.toml").contains("t = \"Green leaf.PNG\""));
}

#[test]
fn panels_are_remembered() {
    let mut desk = Desk::open(&[("a.frag", &shader("uniform bool lit;", "lit, 0, 0, 1"))]);
    desk.click("Passes");
    desk.click("Inspector");
    let mut desk = desk.reopen("a.frag");
    assert!(desk.query_by_label("Controls").is_none());
    desk.click("Inspector");
    assert!(desk.query_by_label("Randomise").is_none());
    desk.click("Controls");
    desk.get_by_label("Randomise");
}

#[test]
fn what_a_newer_release_remembers_is_left_alone() {
    let newer = "format = 2\nrecent = []\n";
    let mut desk = Desk::open(&[("a.frag", &shader("", "1, 0, 0, 1")), ("state/window.toml", newer)]);
    desk.click("Passes");
    assert_eq!(desk.read("state/window.toml"), newer);
}

#[test]
fn a_card_of_the_gallery_opens_its_sketch() {
    let mut desk = Desk::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    desk.press(CTRL, Key::G);
    desk.click("Open aurora");
    desk.click("Gallery");
    desk.wait("the sketch", |desk| desk.query_by_label("Randomise").is_some());
    assert_eq!(desk.studio().title(), "aurora - shadepad");
}

#[test]
fn an_image_goes_to_the_sampler_that_it_is_dropped_on_and_one_that_is_opened_to_the_first() {
    let color = "texture(a, vec2(0.5)).b, texture(b, vec2(0.5)).g, 0, 1";
    let mut desk = Desk::open(&[("a.frag", &shader("uniform sampler2D a, b;", color))]);
    image::RgbImage::from_pixel(2, 2, image::Rgb([0, 255, 0])).save(desk.path("green.png")).unwrap();
    desk.drop_file_at("green.png", desk.get_by_label("Texture of b").rect().center());
    desk.wait("the save", |desk| desk.read(VALUES).contains("green.png"));
    assert!(desk.read(VALUES).ends_with("[textures]\nb = \"green.png\"\n"), "{}", desk.read(VALUES));
    desk.command(Command::Open(desk.path("green.png")));
    desk.shows(GREEN);
    assert_eq!(desk.studio().title(), "a - shadepad");
}

#[test]
fn a_command_that_fails_says_so_even_without_the_panels() {
    let mut desk = Desk::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    desk.press(PLAIN, Key::F1);
    desk.command(Command::SaveStillAs(desk.path("a.frag/still.png")));
    desk.says("cannot be written");
}
