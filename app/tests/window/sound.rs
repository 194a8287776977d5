//! Sound and presentations, with ALSA configured to have no device, or one that is a file.

use std::time::Instant;

use super::support::{Folder, GREEN, RED, shader};
use super::{Desktop, PATIENCE, VALUES};

const TONE: &str = "vec2 mainSound(float t) { return vec2(0.5, -0.25); }
void mainImage(out vec4 c, vec2 p) { c = vec4(iTime < 0.5, iTime >= 0.5, 0, 1); }";

#[test]
fn without_a_device_it_plays_on_after_one_notice_and_a_silent_sketch_asks_for_none() {
    let folder = Folder::with(&[("a.frag", &shader("", "1, 0, 0, 1")), (VALUES, "format = 1\n[timeline]\nlength = 2")]);
    let mut desktop = Desktop::open(&folder, "a.frag", "1");
    desktop.shows(RED);
    assert!(!desktop.log().contains("silence"));
    folder.write("a.frag", TONE);
    desktop.tells("plays in silence");
    desktop.drive("key alt+m key alt+m");
    desktop.shows(GREEN);
    folder.write("a.frag", TONE.replace("0, 1);", "1, 1);"));
    desktop.shows([0, 255, 255, 255]);
    assert_eq!(desktop.log().matches("plays in silence").count(), 1);
}

#[test]
#[cfg(feature = "devices")]
fn a_presentation_plays_its_sound_and_exits() {
    let device = "pcm.!default { type file; slave.pcm { type null }; file heard.raw; format raw }";
    let folder =
        Folder::with(&[("a.frag", TONE), (VALUES, "format = 1\n[timeline]\nlength = 1"), ("alsa.conf", device)]);
    let (mut desktop, start) = (Desktop::open(&folder, "a.frag --present", "1"), Instant::now());
    while desktop.app.0.try_wait().expect("a process").is_none() {
        assert!(start.elapsed() < PATIENCE, "it never ended\n{}", desktop.log());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(desktop.app.0.wait().expect("a process").success(), "{}", desktop.log());
    let heard = std::fs::read(folder.path("heard.raw")).expect("what was played");
    let frame = [0.5_f32, -0.25].map(f32::to_ne_bytes).concat();
    assert!(heard.chunks_exact(8).any(|other| other == frame), "{}", desktop.log());
}
