//! One undo history covers presets, wiring, MIDI bindings and keyframes, and reverses only its own edits.

use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use shadepad_sketch::files;
use shadepad_sketch::midi::Motion;

use super::{Desk, GREEN, RED, VALUES, shader};
use crate::command::{CTRL, CTRL_SHIFT};

impl Desk {
    fn undo(&mut self) {
        self.press(CTRL, Key::Z);
    }
}

#[test]
fn deleting_a_preset_and_saving_over_one_are_undone() {
    let values = "format = 1\n[presets.dim.values]\nred = 0.25\n";
    let mut desk = Desk::open(&[("a.frag", &shader("uniform float red = 1.0;", "red, 0, 0, 1")), (VALUES, values)]);
    desk.click("Delete dim");
    assert!(!desk.read(VALUES).contains("dim"));
    desk.undo();
    assert!(desk.read(VALUES).contains("[presets.dim.values]\nred = 0.25\n"), "{}", desk.read(VALUES));

    desk.fill("Name of the preset", "dim");
    desk.click("Replace");
    assert!(desk.read(VALUES).contains("red = 1\n"), "{}", desk.read(VALUES));
    desk.undo();
    desk.get_by_role_and_label(Role::Button, "dim").click();
    desk.shows([0.25, 0.0, 0.0, 1.0]);
}

#[test]
fn a_texture_and_its_wiring_are_undone_and_redone() {
    let mut desk = Desk::open_image("uniform sampler2D t;", "texture(t, vec2(1.25, 0.5))");
    for (name, pixels) in [("blue.png", [[0, 0, 255]; 2]), ("halves.png", [[0, 255, 0], [255, 0, 0]])] {
        image::RgbImage::from_fn(2, 1, |x, _| pixels[x as usize].into()).save(desk.path(name)).unwrap();
        desk.drop_file(name);
        desk.says(name);
    }
    desk.shows(GREEN);
    desk.click("Texture of t");
    desk.click("Clamp");
    desk.shows(RED);
    desk.undo();
    desk.shows(GREEN);
    assert!(!desk.read(VALUES).contains("clamp"));
    desk.undo();
    desk.shows(super::BLUE);
    desk.press(CTRL_SHIFT, Key::Z);
    desk.press(CTRL_SHIFT, Key::Z);
    desk.shows(RED);
}

#[test]
fn an_unlearnt_knob_comes_back_and_works() {
    let values = "format = 1\n[midi]\nred = { control = 7 }\n";
    let mut desk = Desk::at_start(&[("a.frag", &shader("uniform float red;", "red, 0, 0, 1")), (VALUES, values)]);
    desk.get_by_label("Add a keyframe to red").click_secondary();
    desk.click("Unlearn red (CC 7)");
    assert!(!desk.read(VALUES).contains("control"));
    desk.undo();
    assert_eq!(desk.read(VALUES), values);
    desk.studio().panels.remote.midi.receiver()(Motion::parse(&[0xb0, 7, 127]).unwrap());
    desk.shows(RED);
}

#[test]
fn undoing_a_keyframe_keeps_one_that_was_added_to_its_track_by_hand() {
    let mut desk = Desk::with_tracks("red = [[4, 0.5]]");
    desk.click("Add a keyframe to red");
    assert_eq!(desk.saved_keys("red"), [(0.0, 0.5), (4.0, 0.5)]);
    let by_hand = desk.read(VALUES).replace("red = [", "red = [\n    # mine\n    [2, 1],");
    files::write(&desk.path(VALUES), by_hand.as_bytes()).unwrap();
    desk.undo();
    assert_eq!(desk.saved_keys("red"), [(2.0, 1.0), (4.0, 0.5)]);
    assert!(desk.read(VALUES).contains("# mine\n    [2, 1"), "{}", desk.read(VALUES));
    desk.shows(RED);
}
