//! Sound, video, exporting and presenting.

use std::process::Command as Program;

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::{Desk, SPOT, VALUES, shader};
use crate::command::{CTRL, Command};

impl Desk {
    fn generate(&self, source: &str, name: &str) {
        let mut ffmpeg = Program::new("ffmpeg");
        assert!(
            ffmpeg.args(["-v", "error", "-f", "lavfi", "-i", source]).arg(self.path(name)).status().unwrap().success()
        );
    }

    /// Small, and with the dialog left open.
    fn prepare_export(&mut self, name: &str) {
        self.press(CTRL, Key::M);
        self.set_small_export();
        self.fill("File to export to", &self.path(name).display().to_string());
    }

    fn set_small_export(&mut self) {
        for (label, value) in [("Width to export", 16.0), ("Height to export", 8.0), ("Frames per second", 2.0)] {
            self.set_number(label, value);
        }
    }

    fn hidden_files(&self) -> usize {
        let names = std::fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with('.')).count()
    }
}

#[test]
fn a_dropped_sound_is_the_soundtrack_which_undo_and_a_copy_keep_track_of() {
    let mut desk = Desk::at_start(&[("a.frag", &shader("", "1"))]);
    desk.generate("sine=440:d=3", "Tone é.WAV");
    desk.set_number("Time", 10.0);
    desk.drop_file("Tone é.WAV");
    desk.wait("the sound", |desk| desk.studio().session.engine.playback.player.length() == Some(3.0));
    assert!(desk.read(VALUES).contains("soundtrack = \"Tone é.WAV\""));
    let transport = &desk.studio().session.engine.playback.transport;
    assert_eq!((transport.is_looping, transport.loop_range()), (true, [0.0, 3.0]));
    assert_eq!(desk.time(), 0.0);
    desk.click("Remove the soundtrack");
    desk.wait("silence", |desk| desk.query_by_label("Mute").is_none());
    desk.press(CTRL, Key::Z);
    desk.click("Mute");
    assert!(desk.read("state/window.toml").contains("muted = true"));
    desk.command(Command::SaveCopy(desk.path("copy/b.frag")));
    assert!(desk.read("copy/b.frag.values.toml").contains("soundtrack = \"Tone é.WAV\""));
    assert!(desk.path("copy/Tone é.WAV").exists());
}

#[test]
fn a_paused_frame_gets_the_video_frame_of_its_time() {
    let mut desk = Desk::at_start(&[(
        "a.frag",
        &shader("uniform sampler2D video;", "texture(video, vec2(0.5)).r > 0.5, 0, 0, 1"),
    )]);
    desk.generate("color=black:s=16x16:d=2,negate=enable='gte(t,1)'", "video.mp4");
    desk.drop_file("video.mp4");
    desk.says("video.mp4");
    desk.shows([0.0, 0.0, 0.0, 1.0]);
    desk.set_number("Time", 1.5);
    desk.shows([1.0, 0.0, 0.0, 1.0]);
    desk.rest();
}

#[test]
fn an_export_has_the_keyframes_the_values_and_the_unsaved_text() {
    let mut desk = Desk::with_tracks("red = [[0, 0], [16, 1]]");
    desk.set(egui::accesskit::Role::SpinButton, "green", 0.2);
    desk.set(egui::accesskit::Role::SpinButton, "red", 0.9);
    desk.retype("green, 0", "green, 1");
    desk.shows([0.9, 0.2, 1.0, 1.0]);
    desk.prepare_export("out.mp4");
    desk.click("PNG");
    desk.says("16 numbered images");
    desk.click("Export");
    desk.says("Exported");
    let image = image::open(desk.path("out-0004.png")).unwrap().into_rgba8();
    assert_eq!((image.dimensions(), image[(0, 0)].0), ((16, 8), [64, 51, 255, 255]));
    assert!(desk.path("out-0015.png").exists() && !desk.path("out-0016.png").exists());
}

#[test]
fn an_export_has_the_mouse_at_the_same_point_of_the_image() {
    let mut desk = Desk::open_image("uniform vec2 u_mouse;", "u_mouse / u_resolution, 0, 1");
    let state = &mut desk.studio_mut().session.engine.playback.player.input;
    state.pointer.press(state.screen.map(|side| 0.75 * f64::from(side)));
    desk.prepare_export("out.png");
    desk.click("Export");
    desk.says("Exported");
    assert_eq!(image::open(desk.path("out.png")).unwrap().into_rgba8()[(0, 0)].0, [191, 191, 0, 255]);
}

#[test]
fn a_gif_is_offered_at_a_rate_that_players_keep() {
    let mut desk = Desk::open_image("", "1");
    desk.press(CTRL, Key::M);
    desk.says("600 frames");
    desk.click("GIF");
    desk.says("250 frames");
    desk.set_number("Frames per second", 60.0);
    desk.says("500 frames");
}

#[test]
fn a_transparent_sketch_shows_a_checkerboard_is_saved_so_and_keeps_its_alpha() {
    let mut desk = Desk::open_image("", "1, 0, 0, 0.5");
    let still = |desk: &mut Desk| {
        desk.command(Command::SaveStillAs(desk.path("still.png")));
        image::open(desk.path("still.png")).unwrap().into_rgba8()[(0, 0)].0
    };
    desk.sees(SPOT, [255, 0, 0]);
    assert_eq!(still(&mut desk), [255, 0, 0, 255]);

    desk.command(Command::ToggleTransparent);
    desk.wait("the checkerboard", |desk| desk.seen_at(SPOT)[1] > 0);
    let mut squares = [SPOT, SPOT + egui::vec2(8.0, 0.0)].map(|at| desk.seen_at(at)[1]);
    squares.sort_unstable();
    assert!(squares[0] == 51 && (76..=77).contains(&squares[1]), "{squares:?}");
    assert_eq!(still(&mut desk), [255, 0, 0, 128]);
    assert!(desk.read(VALUES).contains("transparent = true"));

    let mut desk = desk.reopen("a.frag");
    desk.prepare_export("out.png");
    desk.click("Export");
    desk.says("Exported");
    assert_eq!(image::open(desk.path("out.png")).unwrap().into_rgba8()[(0, 0)].0, [255, 0, 0, 128]);
    desk.command(Command::ToggleTransparent);
    desk.sees(SPOT, [255, 0, 0]);
    assert!(!desk.read(VALUES).contains("transparent"));
}

#[test]
fn an_export_spares_inputs_and_leaves_nothing_when_it_is_stopped() {
    let code = shader("uniform sampler2D photo;", "texture(photo, vec2(0))");
    let mut desk = Desk::at_start(&[("a.frag", &code), ("old.mp4", "good")]);
    desk.generate("color=blue:s=2x2:d=0.04", "photo.png");
    desk.drop_file("photo.png");
    desk.prepare_export("photo.png");
    desk.click("Export");
    desk.says("is an input");
    desk.click("Cancel");
    for quits in [false, true] {
        desk.prepare_export("old.mp4");
        desk.set_number("End of the export", 1e7);
        desk.says("It replaces what is there");
        desk.click("Export");
        desk.says(" left");
        assert_eq!(desk.hidden_files(), 1);
        if quits {
            desk.press(CTRL, Key::Q);
            desk.click("Stop and quit");
        } else {
            desk.click("Cancel the export");
            desk.says("The export was cancelled");
        }
        assert_eq!((desk.hidden_files(), desk.read("old.mp4"), desk.studio().is_quitting), (0, "good".into(), quits));
    }
}

#[test]
fn a_presentation_runs_from_start_to_end_or_until_escape() {
    let mut desk = Desk::with_tracks("");
    assert!(desk.studio().session.engine.playback.transport.is_looping);
    desk.set_number("Time", 5.0);
    desk.press(CTRL, Key::F11);
    assert!(desk.query_by_label("Time").is_none() && desk.time() < 1.0);
    desk.press(Modifiers::NONE, Key::Escape);
    desk.set_number("Length", 0.5);
    desk.press(CTRL, Key::F11);
    desk.wait("the end", |desk| desk.query_by_label("Time").is_some());
    assert!((0.5..1.5).contains(&desk.time()) && !desk.studio().is_quitting);
}

#[test]
fn a_second_export_gets_another_name_and_its_end_takes_the_question_away() {
    let mut desk = Desk::at_start(&[("a.frag", &shader("", "1"))]);
    desk.press(CTRL, Key::M);
    desk.set_small_export();
    desk.click("Export");
    desk.says("Exported");
    desk.press(CTRL, Key::M);
    desk.set_number("End of the export", 1e7);
    desk.click("Export");
    desk.says("Exporting a-002.mp4");
    desk.press(CTRL, Key::Q);
    desk.says("Stop the export?");
    desk.get_by_label("Cancel the export").click_accesskit();
    desk.says("The export was cancelled");
    desk.run_steps(2);
    assert!(desk.query_by_label("Stop the export?").is_none() && !desk.studio().is_quitting);
}

#[test]
fn a_sketch_that_listens_asks_for_sound_and_says_why_a_dropped_one_waits() {
    let code = shader("uniform float u_audioLevel;", "u_audioLevel");
    let mut desk = Desk::open(&[("a.frag", &code)]);
    desk.says("This sketch reacts to audio");
    desk.generate("sine=440:d=3", "tune.wav");
    desk.edit_on_disk("broken");
    desk.says("1 error");
    desk.drop_file("tune.wav");
    desk.says("tune will be used once the sketch compiles");
    desk.edit_on_disk(&code);
    desk.wait("the sound", |desk| desk.studio().session.engine.playback.player.length() == Some(3.0));
    assert!(desk.query_by_label_contains("This sketch reacts to audio").is_none());
}
