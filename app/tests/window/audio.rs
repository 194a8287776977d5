//! Sound and presentations, with ALSA configured to have no device, or one that is a file.

use crate::desktop::Desktop;
use crate::support::{Folder, GREEN, RED, shader};

const WITH_SOUND: &str = "format = 1\npass = [{ fragment = 'tone.frag' }, { fragment = 'a.frag' }]";

/// It lasts a second.
fn sketch(manifest: &str) -> Folder {
    Folder::with(&[
        ("shadepad.toml", manifest),
        ("shadepad.values.toml", "format = 1\n[timeline]\nlength = 1"),
        ("tone.frag", "vec2 mainSound(float t) { return vec2(0.5, -0.25); }"),
        ("a.frag", &shader("", "1, 0, 0, 1")),
    ])
}

#[test]
fn without_a_device_it_plays_on_after_one_notice_and_a_silent_sketch_asks_for_none() {
    let folder = sketch("format = 1\npass = [{ fragment = 'a.frag' }]");
    let mut desktop = Desktop::open(&folder, ".");
    desktop.shows(RED);
    assert!(!desktop.log().contains("silence"));
    folder.write("shadepad.toml", WITH_SOUND);
    desktop.reports("plays in silence");
    desktop.drive("key alt+m key alt+m");
    folder.write("a.frag", shader("uniform float u_time;", "0, u_time > 0.2, 0, 1"));
    desktop.shows(GREEN);
    assert_eq!(desktop.log().matches("plays in silence").count(), 1);
}

#[test]
#[cfg(feature = "devices")]
fn a_presentation_plays_its_sound_and_exits() {
    let device = "pcm.!default { type file; slave.pcm { type null }; file heard.raw; format raw }";
    let folder = sketch(WITH_SOUND);
    folder.write("alsa.conf", device);
    let mut desktop = Desktop::open(&folder, ". --present");
    assert!(desktop.ends().success(), "{}", desktop.log());
    let heard = std::fs::read(folder.path("heard.raw")).expect("what was played");
    let frame = [0.5_f32, -0.25].map(f32::to_ne_bytes).concat();
    assert!(heard.chunks_exact(8).any(|other| other == frame), "{}", desktop.log());
}
