//! Animated GIFs, the webcam and files that cannot be read, in the window.

use egui_kittest::kittest::Queryable;
use image::codecs::gif::GifEncoder;
use image::{Delay, Frame, Rgba, RgbaImage};

use super::{Fixture, shader};
use crate::command::Command;
use crate::command::devices::Action;

#[test]
fn a_dropped_gif_plays_in_a_sketch_that_reads_no_time() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("uniform sampler2D t;", "texture(t, vec2(0.5))"))]);
    let frames = [[255, 0, 0, 255], [0, 255, 0, 255]].map(|color| {
        Frame::from_parts(RgbaImage::from_pixel(1, 1, Rgba(color)), 0, 0, Delay::from_numer_denom_ms(200, 1))
    });
    GifEncoder::new(std::fs::File::create(fixture.path("a.gif")).unwrap()).encode_frames(frames).unwrap();
    fixture.drop_file("a.gif");
    for color in [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]] {
        fixture.shows(color);
    }
}

#[test]
fn the_hint_about_missing_stock_media_can_be_closed() {
    let project = r#"{"renderpass": [{"type": "image", "name": "Image",
        "code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }",
        "inputs": [{"channel": 0, "ctype": "texture", "src": "/media/a/wood.png"}]}]}"#;
    let mut fixture = Fixture::open(&[("a.json", project)]);
    let has_hint = |fixture: &Fixture| fixture.query_by_label_contains("Generated images stand in").is_some();
    fixture.wait("the hint", has_hint);
    fixture.click("Close the hint");
    fixture.wait("no hint", |fixture| !has_hint(fixture));
}

#[test]
fn the_chosen_webcam_is_remembered_and_no_other_is_opened_in_its_place() {
    let mut fixture = Fixture::open_image("", "1");
    fixture.command(Command::Devices(Action::UseWebcam("No such camera".into())));
    fixture.says("the webcam `No such camera` is not connected");
    let mut fixture = fixture.reopen("a.frag");
    assert_eq!(fixture.studio().panels.memory.now.webcam.as_deref(), Some("No such camera"));
    assert!(fixture.query_by_label("Webcam on").is_none());
    fixture.command(Command::Devices(Action::ToggleWebcam));
    fixture.says("the webcam `No such camera` is not connected");
}

#[cfg(unix)]
#[test]
fn reloading_goes_on_after_an_include_was_a_pipe() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    assert!(std::process::Command::new("mkfifo").arg(fixture.path("color.glsl")).status().unwrap().success());
    fixture.edit_on_disk(&shader("#include \"color.glsl\"", "COLOR"));
    fixture.wait("the error", |fixture| {
        fixture.studio().session.engine.diagnostics().any(|it| it.message.contains("not a regular file"))
    });
    std::fs::remove_file(fixture.path("color.glsl")).unwrap();
    std::fs::write(fixture.path("color.glsl"), "#define COLOR 0, 1, 0, 1").unwrap();
    fixture.shows([0.0, 1.0, 0.0, 1.0]);
}
