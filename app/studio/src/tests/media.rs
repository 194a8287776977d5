//! Animated GIFs, the webcam and files that cannot be read, in the window.

use egui_kittest::kittest::Queryable;
use image::codecs::gif::GifEncoder;
use image::{Delay, Frame, Rgba, RgbaImage};

use super::{Desk, shader};
use crate::command::Command;
use crate::command::sound::Action;

#[test]
fn a_dropped_gif_plays_in_a_sketch_that_reads_no_time() {
    let mut desk = Desk::open(&[("a.frag", &shader("uniform sampler2D t;", "texture(t, vec2(0.5))"))]);
    let frames = [[255, 0, 0, 255], [0, 255, 0, 255]].map(|color| {
        Frame::from_parts(RgbaImage::from_pixel(1, 1, Rgba(color)), 0, 0, Delay::from_numer_denom_ms(200, 1))
    });
    GifEncoder::new(std::fs::File::create(desk.path("a.gif")).unwrap()).encode_frames(frames).unwrap();
    desk.drop_file("a.gif");
    for color in [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]] {
        desk.shows(color);
    }
}

#[test]
fn the_chosen_webcam_is_remembered_and_no_other_is_opened_in_its_place() {
    let mut desk = Desk::open_image("", "1");
    desk.command(Command::Sound(Action::UseWebcam("No such camera".into())));
    desk.says("the webcam `No such camera` is not connected");
    let mut desk = desk.reopen("a.frag");
    assert_eq!(desk.studio().panels.memory.now.webcam.as_deref(), Some("No such camera"));
    assert!(desk.query_by_label("Webcam on").is_none());
    desk.command(Command::Sound(Action::ToggleWebcam));
    desk.says("the webcam `No such camera` is not connected");
}

#[cfg(unix)]
#[test]
fn reloading_goes_on_after_an_include_was_a_pipe() {
    let mut desk = Desk::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    assert!(std::process::Command::new("mkfifo").arg(desk.path("color.glsl")).status().unwrap().success());
    desk.edit_on_disk(&shader("#include \"color.glsl\"", "COLOR"));
    desk.wait("the error", |desk| {
        desk.studio().session.engine.diagnostics().any(|it| it.message.contains("not a regular file"))
    });
    std::fs::remove_file(desk.path("color.glsl")).unwrap();
    std::fs::write(desk.path("color.glsl"), "#define COLOR 0, 1, 0, 1").unwrap();
    desk.shows([0.0, 1.0, 0.0, 1.0]);
}
