//! Videos, supersampling, motion blur and tiles. ffprobe and ffmpeg check the videos.

use std::fs;

use crate::support::{Folder, Outcome, shader};

/// A sketch that flashes white at one second, when `a.wav` clicks.
fn flash() -> Folder {
    let code = shader("uniform float u_time;", "abs(u_time - 1.02) < 0.03 ? vec3(1) : vec3(0.8, 0.3, 0.1), 1");
    let folder = Folder::with(&[("a.frag", &code)]);
    folder.write_audio("a.wav", 48_000, 1.6, |time| [if time >= 1.0 { 0.8 * (3000.0 * time).sin() } else { 0.0 }; 2]);
    folder
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).expect("a folder");
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.expect("an entry").file_name().to_string_lossy().into_owned()));
    names.sort();
    names
}

#[test]
fn a_video_has_its_frames_its_colours_and_its_audio_in_step() {
    let folder = flash();
    for name in ["out.mp4", "out.webm"] {
        folder
            .run(&format!("render a.frag -o {name} --audio a.wav --size 32x18 --time 0.5 --fps 25 --frames 50"))
            .succeeds();
        let streams = folder.streams(name);
        assert_eq!((&streams[0]["nb_read_frames"], &streams[0]["r_frame_rate"]), (&"50".into(), &"25/1".into()));
        folder.ffmpeg(&format!("-i {name} -vn output.wav"));
        let (rate, frames) = folder.read_audio("output.wav");
        let click = frames.iter().position(|frame| frame[0].abs() > 0.3).unwrap();
        let [click, length] = [click, frames.len()].map(|count| count as f64 / f64::from(rate));
        assert!((click - 0.5).abs() < 0.01 && (length - 2.0).abs() < 0.04, "{name}: {click} of {length}");

        folder.ffmpeg(&format!("-i {name} -f rawvideo -pix_fmt rgb24 -fps_mode passthrough seen.rgb"));
        let seen = fs::read(folder.path("seen.rgb")).unwrap();
        assert_eq!(seen.chunks(32 * 18 * 3).position(|frame| frame[2] > 200), Some(13), "{name}");
        assert!(seen.iter().zip([204, 77, 26]).all(|(&seen, wanted)| seen.abs_diff(wanted) <= 3), "{:?}", &seen[..3]);
    }
}

#[test]
fn any_size_works_and_a_video_runs_to_the_end_of_its_soundtrack() {
    let folder = flash();
    for (name, [width, height]) in [("a.mp4", [33, 17]), ("b.webm", [33, 17]), ("c.gif", [33, 17]), ("d.MP4", [1, 1])] {
        folder.run(&format!("render a.frag -o {name} --audio a.wav --size {width}x{height} --fps 10")).succeeds();
        let video = &folder.streams(name)[0];
        assert_eq!(
            (&video["width"], &video["height"], &video["nb_read_frames"]),
            (&width.into(), &height.into(), &"16".into())
        );
    }
}

#[test]
fn a_video_that_is_made_from_a_video_keeps_its_rate() {
    let folder = Folder::with(&[("a.frag", &shader("uniform sampler2D u_tex0;", "texture(u_tex0, uv)"))]);
    folder.ffmpeg("-f lavfi -i testsrc=size=32x18:rate=24:duration=0.5 in.mp4");
    for (options, rate, frames) in [("", "24/1", "12"), ("--fps 10", "10/1", "5"), ("--frames 3", "60/1", "3")] {
        folder.run(&format!("render a.frag in.mp4 --size 32x18 -o out.mp4 {options}")).succeeds();
        let video = &folder.streams("out.mp4")[0];
        assert_eq!([&video["r_frame_rate"], &video["nb_read_frames"]], [rate, frames], "{options}");
    }
}

#[test]
fn two_renders_give_the_same_file() {
    let folder = flash();
    let [first, second] = ["a.mp4", "b.mp4"].map(|name| {
        folder.run(&format!("render a.frag -o {name} --audio a.wav --size 32x18 --duration 1.5")).succeeds();
        fs::read(folder.path(name)).unwrap()
    });
    assert!(first == second);
}

#[test]
fn a_name_is_never_an_option_a_protocol_or_a_pattern() {
    let folder = flash();
    // Windows allows neither `:` nor `|` in a name.
    let protocols = if cfg!(windows) { &["é%d.gif"][..] } else { &["pipe:1.webm", "concat:é|%d.gif"] };
    for name in ["-y.mp4"].iter().chain(protocols) {
        Outcome::of(folder.command("render a.frag --size 8x8 --frames 2").arg(format!("--output={name}"))).succeeds();
        assert_eq!(folder.streams(name)[0]["nb_read_frames"], "2", "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_missing_or_failing_ffmpeg_leaves_the_old_file_and_nothing_else() {
    use std::os::unix::fs::PermissionsExt;
    let folder = flash();
    folder.write("out.mp4", "the good one");
    let with_path = |frames: u32| {
        let mut command =
            folder.command(&format!("render a.frag -o out.mp4 --audio a.wav --size 200x200 --frames {frames}"));
        Outcome::of(command.env("PATH", folder.path("bin")))
    };
    folder.write("bin/other", "");
    with_path(1).fails(&["needs the ffmpeg program"]);
    folder.write("bin/ffmpeg", "#!/bin/sh\necho '[mp4 @ 0x1] [error] No space left on device' >&2\nexit 1");
    fs::set_permissions(folder.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    with_path(99).fails(&["out.mp4: cannot be written: ffmpeg says: No space left on device"]);
    assert_eq!(fs::read_to_string(folder.path("out.mp4")).unwrap(), "the good one");
    assert!(names(&folder).iter().all(|name| !name.starts_with(".shadepad")));
}

#[cfg(unix)]
#[test]
fn a_signal_cancels_and_clears_up_even_in_the_middle_of_a_slow_frame() {
    let slow = "void main() { for (int i = 0; i < 60000; i++) gl_FragColor = sin(gl_FragColor + gl_FragCoord); }";
    for (signal, arguments) in [
        ("INT", "a.frag --size 64x64 --frames 10000000"),
        ("HUP", "a.frag --size 64x64 --frames 10000000"),
        ("TERM", "slow.frag --size 4000x4000 --frames 1"),
    ] {
        let folder = flash();
        folder.write("slow.frag", slow);
        folder.write("out.webm", "the good one");
        let mut command = folder.command(&format!("render {arguments} -o out.webm"));
        let child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
        let is_staging = || names(&folder).iter().any(|name| name.starts_with(".shadepad"));
        assert!((0..9000).any(|_| is_staging() || {
            std::thread::sleep(std::time::Duration::from_millis(10));
            false
        }));
        // By then the process is drawing.
        std::thread::sleep(std::time::Duration::from_millis(500));
        let kill = format!("kill -{signal} {}", child.id());
        Outcome::of(std::process::Command::new("sh").args(["-c", &kill])).succeeds();
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains("cancelled"), "{signal}: {said}");
        assert!(!is_staging() && fs::read_to_string(folder.path("out.webm")).unwrap() == "the good one");
    }
}

#[test]
fn an_input_is_not_replaced() {
    flash().run("render a.frag -o a.wav --audio a.wav").fails(&["a.wav: is an input"]);
}

#[test]
fn supersampling_averages_and_for_eight_bits_clips_first() {
    let code = shader("uniform vec2 u_mouse;", "uv.x < 0.125 ? 8 : 0, uv.y, u_mouse / u_resolution");
    let folder = Folder::with(&[("a.frag", &code)]);
    folder.render("a.frag --supersample 4 --mouse 1,2").has(0, 0, &[4.0, 0.125, 0.25, 0.5]).has(1, 3, &[0.0, 0.875]);
    folder.run("render a.frag -o a.png --size 4x4 --supersample 2").succeeds();
    assert!(image::open(folder.path("a.png")).unwrap().into_rgba8()[(0, 0)][0].abs_diff(128) <= 1);
}

#[test]
fn motion_blur_averages_moments_and_adds_no_steps_to_a_simulation() {
    let code = shader(
        "uniform float u_time; uniform sampler2D a;",
        "u_time > 2.1, u_time, texelFetch(a, ivec2(0), 0).b + 1.0, 1",
    );
    let folder = Folder::with(&[("shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.frag'"), ("a.frag", &code)]);
    folder.render(". --fps 1 --frames 3 --motion-blur 8 --shutter 1 --cold-start").has(0, 0, &[0.375, 2.0, 3.0]);
    folder.run("render . -o f%d.exr --size 1x1 --fps 1 --frames 3 --motion-blur 4 --cold-start").succeeds();
    assert_eq!(image::open(folder.path("f2.exr")).unwrap().into_rgba32f()[(0, 0)].0, [0.25, 2.0, 3.0, 1.0]);
}

#[test]
fn a_still_in_tiles_is_the_same_as_one_drawn_whole() {
    let plain = "in vec2 v_texcoord; uniform vec2 u_resolution;
        void main() { gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, v_texcoord.x + v_texcoord.y, dFdx(pow(gl_FragCoord.x, 2.))); }";
    let bonzomatic =
        "uniform vec2 v2Resolution; out vec4 c; void main() { c = vec4(gl_FragCoord.xy / v2Resolution, 0, 1); }";
    let folder = Folder::with(&[("a.frag", plain), ("b.frag", bonzomatic)]);
    for arguments in ["a.frag --size 37x21", "a.frag --size 18x9 --supersample 2", "b.frag --size 37x21"] {
        let (whole, tiled) =
            (folder.render(arguments), folder.render_with(arguments, &[("SHADEPAD_SIDE_LIMIT", "16")]));
        assert!(whole.0.iter().zip(tiled.0.iter()).all(|(a, b)| (a - b).abs() < 1e-4), "{arguments}");
    }
}

#[test]
fn a_still_wider_than_the_adapter_allows_is_drawn_unless_pixels_depend_on_each_other() {
    let blur = shader("uniform sampler2D a;", "texture(a, uv)");
    let folder = Folder::with(&[("a.frag", &shader("", "uv, 0, 1")), ("b.frag", &blur)]);
    folder.render("a.frag --size 40000x2").has(0, 0, &[0.0, 0.25]).has(30_000, 1, &[0.75, 0.75]);
    folder.write("shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }, { fragment = 'b.frag' }]");
    folder.run("render . -o a.png --size 40000x2").fails(&["beyond this graphics adapter's limit", "`b` reads `a`"]);
}

#[test]
fn timings_list_every_frame_and_pass_and_write_nothing() {
    let folder = Folder::with(&[("a.frag", &shader("", "1")), ("b.frag", "void main() { while (true); }")]);
    let outcome = folder.run("render a.frag --timings --frames 3 --size 8x8").succeeds();
    let timings: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert!(!timings["adapter"].as_str().unwrap().is_empty());
    let frames = timings["frames"].as_array().unwrap();
    assert_eq!(frames.len(), 3);
    for frame in frames {
        assert!(frame["milliseconds"].as_f64().unwrap() > 0.0, "{frame}");
        assert!(frame["passes"][0]["milliseconds"].is_f64() && frame["passes"][1].is_null(), "{frame}");
    }
    assert_eq!(names(&folder), ["a.frag", "b.frag"]);
    folder.run("render b.frag --timings --size 8x8 --loop-budget 10").fails(&["b.frag:1:"]);
}

#[test]
fn a_video_is_tagged_with_its_colour_space_and_warns_if_it_has_no_length() {
    let folder = flash();
    for name in ["a.mp4", "a.webm"] {
        folder.run(&format!("render a.frag -o {name} --size 32x18")).succeeds().reports(&["one frame", "--duration"]);
        let video = &folder.streams(name)[0];
        let tags = ["color_space", "color_primaries", "color_transfer", "color_range"].map(|key| &video[key]);
        assert_eq!(tags, ["bt709", "bt709", "iec61966-2-1", "tv"], "{name}");
    }
}

#[test]
fn a_speed_changes_the_length_of_video_and_audio_and_not_the_frame_rate() {
    let folder = flash();
    folder.run("render a.frag -o out.mp4 --audio a.wav --size 32x18 --time 0.6 --fps 25 --speed 0.5").succeeds();
    let streams = folder.streams("out.mp4");
    assert_eq!((&streams[0]["nb_read_frames"], &streams[0]["r_frame_rate"]), (&"50".into(), &"25/1".into()));
    folder.ffmpeg("-i out.mp4 -f rawvideo -pix_fmt rgb24 -fps_mode passthrough seen.rgb");
    let seen = fs::read(folder.path("seen.rgb")).unwrap();
    assert_eq!(seen.chunks(32 * 18 * 3).position(|frame| frame[2] > 200), Some(20));

    folder.run("render a.frag -o out.wav --audio a.wav --speed 2").succeeds();
    let (_, frames) = folder.read_audio("out.wav");
    assert_eq!((frames.len(), frames.iter().position(|frame| frame[0] != 0.0)), (38_400, Some(24_000)));
    folder.run("render a.frag -o out.mp4 --speed 0").reports(&["a speed from 0.01 to 100"]);
}
