//! With no option given, an export holds what the window shows.

use std::fs;

use crate::support::{Folder, shader};

const TRANSPARENT: &str = "format = 1\ntransparent = true\n";

/// The frames of an image or a video of 16x16 pixels, as ffmpeg decodes them.
fn frames(folder: &Folder, name: &str) -> Vec<Vec<[u8; 4]>> {
    // Only this decoder reads the alpha of a WebM.
    let decoder = if name.ends_with("webm") { "-c:v libvpx-vp9 " } else { "" };
    folder.ffmpeg(&format!("{decoder}-i {name} -f rawvideo -pix_fmt rgba -fps_mode passthrough seen.rgba"));
    fs::read(folder.path("seen.rgba")).expect("frames").as_chunks().0.chunks(16 * 16).map(Vec::from).collect()
}

#[track_caller]
fn assert_near(seen: [u8; 4], expected: [u8; 4], what: &str) {
    assert!(seen.iter().zip(expected).all(|(seen, expected)| seen.abs_diff(expected) <= 4), "{what}: {seen:?}");
}

/// A green shader. The left half has an alpha of 1 in the first frame and 0 in later ones, and the right half the reverse.
fn flip_flop() -> Folder {
    Folder::with(&[("a.frag", &shader("uniform int u_frame;", "0, 1, 0, (uv.x < 0.5) == (u_frame == 0)"))])
}

#[test]
fn a_shader_that_writes_no_alpha_is_opaque_in_every_format_but_exr() {
    let folder = flip_flop();
    for name in ["a.png", "a.jpg", "a.gif", "a.webm", "a.mp4"] {
        folder.run(&format!("render a.frag -o {name} --size 16x16 --frames 2")).succeeds();
        assert_near(frames(&folder, name).pop().unwrap()[2], [0, 255, 0, 255], name);
    }
    folder.render("a.frag --frames 2").has(0, 0, &[0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn the_saved_setting_or_the_flag_keeps_alpha_from_frame_to_frame() {
    for flag in ["", "--alpha"] {
        let folder = flip_flop();
        if flag.is_empty() {
            folder.write("a.frag.values.toml", TRANSPARENT);
        }
        for name in ["a.png", "a.gif", "a.webm"] {
            folder.run(&format!("render a.frag -o {name} --size 16x16 --frames 2 {flag}")).succeeds();
            let last = frames(&folder, name).pop().unwrap();
            assert!(last[2][3] <= 4, "{name}: {:?}", last[2]);
            assert_near(last[13], [0, 255, 0, 255], name);
        }
        folder.run(&format!("render a.frag -o a.mp4 --size 16x16 --frames 1 {flag}")).succeeds();
        assert_near(frames(&folder, "a.mp4")[0][15], [0, 0, 0, 255], "a format without alpha is over black");
    }
}

#[test]
fn the_setting_lets_alpha_through_where_a_dialect_or_the_background_is_opaque() {
    let folder = Folder::with(&[
        ("toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(1, 0, 0, 0.25); }"),
        ("bonzo.glsl", "uniform float fGlobalTime; out vec4 c; void main() { c = vec4(1, 0, 0, 0.25); }"),
        ("hole.frag", "void main() { discard; }"),
    ]);
    for (name, alpha) in [("toy.glsl", 0.25), ("bonzo.glsl", 0.25), ("hole.frag", 0.0)] {
        assert_eq!(folder.render(name).at(0, 0)[3], 1.0, "{name}");
        folder.write(&format!("{name}.values.toml"), TRANSPARENT);
        assert!((folder.render(name).at(0, 0)[3] - alpha).abs() < 0.01, "{name}");
    }
}

#[test]
fn an_invisible_colour_leaves_no_fringe() {
    let code =
        shader("uniform float u_time;", "gl_FragCoord.x < 1.0 && u_time < 1.0 ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 0)");
    let folder = Folder::with(&[("a.frag", &code), ("a.frag.values.toml", TRANSPARENT)]);
    for options in ["--supersample 2", "--time 1 --motion-blur 2"] {
        folder.run(&format!("render a.frag -o a.png --size 16x16 {options}")).succeeds();
        let pixels = frames(&folder, "a.png").remove(0);
        assert_near(pixels[0], [255, 0, 0, 128], options);
        assert_near(pixels[1], [0, 255, 0, 0], options);
    }
}

#[test]
fn a_second_of_gif_plays_for_a_second() {
    use image::AnimationDecoder;
    let folder = Folder::with(&[("a.frag", &shader("uniform float u_time;", "u_time, 0, 0, 1"))]);
    for (rate, count) in [("", 25), ("--fps 60", 50), ("--fps 10", 10)] {
        folder.run(&format!("render a.frag -o a.gif --size 4x4 --duration 1 {rate}")).succeeds();
        let file = std::io::Cursor::new(fs::read(folder.path("a.gif")).unwrap());
        let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames();
        let delays = Vec::from_iter(frames.map(|frame| frame.unwrap().delay().numer_denom_ms()));
        assert_eq!(delays, vec![(1000 / count, 1); count as usize], "{rate}");
    }
}

#[test]
fn motion_blur_mixes_neither_scenes_nor_frames_of_a_video() {
    let folder = Folder::with(&[
        ("shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }, { fragment = 'b.frag', outputs = ['a'] }]"),
        ("shadepad.values.toml", "format = 1\n[timeline.scenes]\na = [[0, 2]]\nb = [[2, 4]]"),
        ("a.frag", &shader("", "1, 0, 0, 1")),
        ("b.frag", &shader("", "0, 0, 1, 1")),
        ("video.frag", &shader("uniform sampler2D u_tex0;", "texture(u_tex0, uv)")),
    ]);
    folder.render(". --motion-blur 8").has(0, 0, &[1.0, 0.0, 0.0]);
    folder.render(". --motion-blur 8 --time 1").has(0, 0, &[0.0, 0.0, 1.0]);
    folder.ffmpeg("-f lavfi -i color=s=16x16:r=10:d=1,format=gray,geq=lum=N*25 -c:v ffv1 clip.mkv");
    for time in [0.0, 0.4] {
        let arguments = format!("video.frag clip.mkv --fps 10 --time {time}");
        folder.render(&format!("{arguments} --motion-blur 8")).has(0, 0, &folder.render(&arguments).at(0, 0));
    }
}

#[test]
fn the_date_is_read_once_and_advances_with_the_frames() {
    // Each frame's seconds since midnight, in the same way for every tile.
    let folder = Folder::with(&[("a.frag", &shader("uniform vec4 u_date;", "u_date"))]);
    folder.run("render a.frag -o f%d.exr --size 1x1 --frames 3 --fps 0.01").succeeds();
    let seconds =
        [0, 1, 2].map(|frame| image::open(folder.path(format!("f{frame}.exr"))).unwrap().into_rgba32f()[(0, 0)][3]);
    for (later, expected) in [(seconds[1], 100.0), (seconds[2], 200.0)] {
        assert!(((later - seconds[0]).rem_euclid(86_400.0) - expected).abs() < 0.02, "{seconds:?}");
    }
    let tiled = folder.render_with("a.frag --size 64x64", &[("SHADEPAD_SIDE_LIMIT", "16")]);
    assert!(tiled.0.pixels().all(|pixel| pixel.0 == tiled.at(0, 0)));
}

#[test]
fn tiles_see_the_mouse_and_the_proportions_of_the_whole_image() {
    let code = "uniform vec2 mouse, surfaceSize; void main() { gl_FragColor = vec4(mouse, surfaceSize); }";
    let folder = Folder::with(&[("a.frag", code)]);
    let tiled = folder.render_with("a.frag --size 40x20 --mouse 30,5", &[("SHADEPAD_SIDE_LIMIT", "16")]);
    tiled.has(0, 0, &[0.75, 0.25, 2.0, 1.0]).has(39, 19, &[0.75, 0.25, 2.0, 1.0]);
}

#[test]
fn a_shorter_sequence_removes_the_old_tail_and_nothing_else() {
    let folder = Folder::with(&[("a.frag", &shader("", "1")), ("f2024.png", "unrelated"), ("f3.jpg", "unrelated")]);
    folder.run("render a.frag -o f%d.png --size 1x1 --frames 5").succeeds();
    folder.run("render a.frag -o f%d.png --size 1x1 --frames 2").succeeds().reports(&["removed 3"]);
    let names = ["f0.png", "f1.png", "f2.png", "f3.png", "f4.png", "f2024.png", "f3.jpg"];
    assert_eq!(names.map(|name| folder.path(name).exists()), [true, true, false, false, false, true, true]);
    folder.write("b.frag", shader("uniform sampler2D u_tex0;", "texture(u_tex0, uv)"));
    folder.run("render b.frag f1.png -o f%d.png --size 1x1").fails(&["f1.png: is an input"]);
}

#[test]
fn numbered_files_that_only_follow_a_new_sequence_stay() {
    let folder = Folder::with(&[("a.frag", &shader("", "1")), ("f2.png", "a photo"), ("f3.png", "another")]);
    folder.run("render a.frag -o f%d.png --size 1x1 --frames 2").succeeds();
    assert_eq!(
        ["f2.png", "f3.png"].map(|name| std::fs::read_to_string(folder.path(name)).unwrap()),
        ["a photo", "another"]
    );
}

#[test]
fn a_name_from_a_url_is_one_file() {
    let folder = Folder::with(&[("a.frag", &shader("", "1"))]);
    folder.run("render a.frag -o my%20demo.png --size 1x1").succeeds();
    assert!(folder.path("my%20demo.png").is_file());
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(&[("a.frag", &shader("", "1"))]);
    for name in ["a.mp4", "a.png"] {
        folder.write(name, "private");
        fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o600)).unwrap();
        folder.run(&format!("render a.frag -o {name} --size 16x16 --frames 1")).succeeds();
        assert_eq!(folder.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600, "{name}");
        assert_near(frames(&folder, name)[0][0], [255; 4], name);
    }
}

#[test]
fn a_divisor_that_the_driver_finds_to_be_zero_gives_infinity() {
    let code =
        shader("float over(float a, float b) { return a / b; }", "over(uv.x, 0.0), -uv.x / 0.0, over(1.0, uv.x), 1");
    let [red, green, blue, _] = Folder::with(&[("a.frag", &code)]).render("a.frag").at(0, 0);
    assert_eq!([red, green, blue], [f32::INFINITY, f32::NEG_INFINITY, 8.0]);
}

#[test]
fn a_filtered_video_keeps_its_length_and_its_audio_which_repeats_with_it() {
    let folder = Folder::with(&[("a.frag", &shader("uniform sampler2D video;", "texture(video, uv)"))]);
    folder.write_audio("beep.wav", 48_000, 1.0, |time| [if time < 0.5 { 0.5 } else { 0.0 }; 2]);
    folder.ffmpeg("-f lavfi -i color=red:s=16x16:d=1:r=10 -i beep.wav -c:a pcm_s16le loud.mkv");
    folder.write("a.frag.values.toml", "format = 1\ntimeline.tracks.other = [[0, 0], [0.5, 1]]");
    folder.ffmpeg("-i loud.mkv -an silent.mkv");
    let render = |options: &str| folder.run(&format!("render a.frag --size 16x16 --fps 10 {options}")).succeeds();
    for (options, streams) in [("loud.mkv", 2), ("loud.mkv --no-audio", 1), ("silent.mkv", 1)] {
        render(&format!("-o a.mp4 --texture video={options}"));
        assert_eq!((folder.streams("a.mp4").len(), frames(&folder, "a.mp4").len()), (streams, 10), "{options}");
    }
    render("-o a.mp4 --texture video=loud.mkv --cross-fade 0.2");
    assert_eq!(frames(&folder, "a.mp4").len(), 8);
    render("-o a.wav --texture video=loud.mkv --duration 2");
    let (_, audio) = folder.read_audio("a.wav");
    assert_eq!([12_000, 36_000, 60_000, 84_000].map(|at| (10.0 * audio[at][0]).round()), [5.0, 0.0, 5.0, 0.0]);
}

#[test]
fn a_render_holds_all_of_a_filtered_photo_or_of_a_video() {
    let filter = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage); }"#;
    let folder = Folder::with(&[("a.fs", filter), ("a.frag", &shader("uniform sampler2D t;", "texture(t, uv)"))]);
    folder.write_image("photo.png", 3, &[[255; 4]; 15]);
    folder.ffmpeg("-f lavfi -i color=s=16x32:d=0.1 clip.mp4");
    for (sketch, size) in [
        ("a.fs photo.png", (3, 5)),
        ("a.fs clip.mp4", (16, 32)),
        ("a.fs photo.png --size 8x4", (8, 4)),
        ("a.frag --texture t=clip.mp4", (720, 1440)),
        ("a.frag --texture t=photo.png", (1280, 720)),
    ] {
        folder.run(&format!("render {sketch} -o out.png")).succeeds();
        assert_eq!(image::image_dimensions(folder.path("out.png")).unwrap(), size, "{sketch}");
    }
}

#[test]
fn a_render_has_the_sketchs_shape_unless_a_size_is_given() {
    let folder = Folder::with(&[("a.frag", &shader("", "1"))]);
    for (shape, options, size) in [
        ("ratio = [4, 5]", "", (720, 900)),
        ("fixed = [30, 20]", "", (30, 20)),
        ("ratio = [4, 5]", " --size 8x2", (8, 2)),
    ] {
        folder.write("a.frag.values.toml", format!("format = 1\nshape = {{ {shape} }}"));
        folder.run(&format!("render a.frag -o a.png{options}")).succeeds();
        assert_eq!(image::image_dimensions(folder.path("a.png")).unwrap(), size);
    }
    folder.write("a.frag.values.toml", "format = 1\nshape = { ratio = [0, 5] }");
    folder.run("render a.frag -o a.png").fails(&["a.frag.values.toml:2:9", "from 1 to 8192"]);
}
