//! Fed values that depend on what a sampler reads, or on the frame being the first.

use crate::support::{Folder, GREEN, shader};

/// A folder with a video of 3 s at 10 frames a second, and 5 s of audio.
fn with_media(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.ffmpeg("-f lavfi -i color=s=16x16:r=10:d=3 clip.mp4");
    folder.write_audio("tune.wav", 8000, 5.0, |_| [0.0; 2]);
    folder.write_image("photo.png", 1, &[GREEN]);
    folder
}

#[test]
fn a_channels_time_is_the_position_of_its_video_or_audio() {
    let folder = with_media(&[
        (
            "a.frag",
            "void mainImage(out vec4 c, vec2 p) { c.rgb = vec3(iChannelTime[0], iChannelTime[1], iChannelTime[2]); }",
        ),
        ("b.frag", "void mainImage(out vec4 c, vec2 p) { c.rgb = vec3(iCh0.time, iCh0.loaded, iCh1.loaded); }"),
    ]);
    folder.render("a.frag clip.mp4 tune.wav photo.png --time 2").has(0, 0, &[2.0, 2.0, 0.0]);
    folder.render("a.frag clip.mp4 tune.wav photo.png --time 7").has(0, 0, &[1.0, 5.0, 0.0]);
    folder.write("b.frag.values.toml", "format = 1\n[passes.main.wiring]\n'iCh1.sampler' = { builtin = 'nothing' }");
    folder.render("b.frag clip.mp4 --time 2").has(0, 0, &[2.0, 1.0, 0.0]);
}

#[test]
fn uniforms_that_are_named_after_a_video_describe_it() {
    let declarations = "uniform sampler2D u_tex0;
        uniform float u_tex0Time = 9.0, u_tex0Duration, u_tex0Fps, u_tex0CurrentFrame, u_tex0TotalFrames;";
    let color = "u_tex0Time, u_tex0Duration * u_tex0Fps, u_tex0CurrentFrame, u_tex0TotalFrames";
    let folder = with_media(&[("a.frag", &shader(declarations, color))]);
    folder.render("a.frag clip.mp4 --time 4.25").has(0, 0, &[1.25, 30.0, 12.0, 30.0]);
    folder.render("a.frag photo.png --time 4.25").has(0, 0, &[9.0, 0.0, 0.0, 0.0]);
}

#[test]
fn isfs_time_delta_starts_at_zero() {
    let folder = Folder::with(&[("a.fs", "/*{ \"ISFVSN\": \"2\" }*/ void main() { gl_FragColor = vec4(TIMEDELTA); }")]);
    folder.render("a.fs --fps 2").has(0, 0, &[0.0]);
    folder.render("a.fs --fps 2 --frames 2").has(0, 0, &[0.5]);
}

#[test]
fn a_sound_shader_has_the_date() {
    let folder =
        Folder::with(&[("a.frag", "vec2 mainSound(int i, float t) { return vec2(iDate.x > 2000.0 ? 0.5 : 0.0); }")]);
    folder.run("render a.frag -o a.wav --duration 0.1").succeeds();
    assert!((folder.read_audio("a.wav").1[9][0] - 0.5).abs() < 1e-3);
}
