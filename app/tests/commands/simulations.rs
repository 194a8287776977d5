//! The state at a time is what a run from 0 reaches: run-ups, step rates, parts of a sequence, and takes.

use std::fs;

use crate::support::{Folder, shader};

const VALUES: &str = "shadepad.values.toml";

/// Red counts the steps, green adds up their deltas, blue is the frame number and alpha the time that is shown.
fn counter(settings: &str) -> Folder {
    let step = shader("uniform sampler2D a; uniform float u_delta;", "texture(a, uv) + vec4(1, u_delta, 0, 0)");
    let show =
        shader("uniform sampler2D a; uniform float u_time; uniform int u_frame;", "texture(a, uv).rg, u_frame, u_time");
    let manifest = format!("format = 1\n{settings}\npass = [{{ fragment = 'a.frag' }}, {{ fragment = 'b.frag' }}]");
    Folder::with(&[("shadepad.toml", &manifest), ("a.frag", &step), ("b.frag", &show)])
}

/// It paints where the mouse is held, on a canvas of 4 by 4 cells at any size. Blue counts the presses of A.
fn painting(take: &str) -> Folder {
    let declarations = "uniform sampler2D a, keys; uniform vec4 iMouse;";
    let is_hit = "float(iMouse.z > 0. && floor(4. * iMouse.xy / u_resolution) == floor(4. * uv))";
    let color =
        format!("texture(a, uv) + vec4({is_hit}, float(iMouse.w > 0.), texelFetch(keys, ivec2(65, 1), 0).r, 0)");
    let manifest = "format = 1\npass = [{ fragment = 'a.frag', textures.keys.builtin = 'keyboard' }]";
    let values = format!("format = 1\n{take}");
    Folder::with(&[("shadepad.toml", manifest), ("a.frag", &shader(declarations, &color)), (VALUES, &values)])
}

/// A take of format 1. It must play the same in every later release.
const FORMAT_1: &str = r#"[take]
format = 1
steps = """
clip rate=60 start=29
30..39 size=400,200 hover=50,25 buttons=1,0,0 click=50,25 drag=50,25
40 hover=350,175 drag=350,175 held=65 pressed=65 toggled=65
55 delta=0.25
56..60 buttons=0,0,0 held= released=65
"""
"#;

#[test]
fn a_time_is_reached_by_running_from_zero_unless_the_start_is_cold() {
    let folder = counter("");
    folder.render(". --time 5").has(0, 0, &[301.0, 5.0167, 300.0, 5.0]);
    folder.render(". --time 0.51").has(0, 0, &[31.0, 0.5167, 30.0, 0.51]);
    folder.render(". --time -1 --frames 3").has(0, 0, &[3.0, 0.05, 2.0, -0.9667]);
    folder.render(". --time 5 --cold-start --frames 3 --fps 10").has(0, 0, &[3.0, 0.3, 2.0, 5.2]);
    folder.run("render . -o a.png --time 1e9").fails(&["beyond the limit", "--cold-start"]);
    let probed = folder.run("probe . --pass a --pixel 0,0 --line 4 --time 1 --size 4x4").succeeds().stdout;
    assert!(probed.contains("\"result\":[61.0,"), "{probed}");
}

#[test]
fn a_sketch_without_state_has_the_frame_number_of_its_time_and_needs_no_run_up() {
    let folder =
        Folder::with(&[("a.frag", &shader("uniform float u_time; uniform int u_frame;", "u_frame, u_time, 0, 1"))]);
    folder.render("a.frag --time 100000 --frames 2").has(0, 0, &[6_000_001.0]);
    folder.render("a.frag --time 2 --fps 25").has(0, 0, &[50.0, 2.0]);
    folder.render("a.frag --time 2 --cold-start").has(0, 0, &[0.0, 2.0]);
}

#[test]
fn every_frame_of_an_export_gets_the_same_number_of_steps_and_they_cover_its_time() {
    let folder = counter("");
    for (fps, steps) in [(24, 3.0), (25, 2.0), (30, 2.0), (50, 1.0), (10, 6.0)] {
        folder.run(&format!("render . --fps {fps} --time 1 --frames 4 --size 2x2 -o f%d.exr")).succeeds();
        for frame in 0..4_u8 {
            let [count, seconds, _, time] =
                image::open(folder.path(format!("f{frame}.exr"))).unwrap().into_rgba32f()[(0, 0)].0;
            assert_eq!(count, steps * (fps as f32 + f32::from(frame)) + 1.0, "at {fps}");
            assert!((seconds - time - (steps * fps as f32).recip()).abs() < 1e-4, "at {fps}: {seconds} at {time}");
        }
    }
    folder.render(". --fps 144 --frames 146").has(0, 0, &[61.0, 1.0167, 60.0, 1.0069]);
}

#[test]
fn the_step_rate_is_the_manifests_unless_the_values_file_has_one() {
    let folder = counter("step_rate = 10");
    folder.render(". --time 2").has(0, 0, &[21.0, 2.1]);
    folder.write(VALUES, "format = 1\n[timeline]\nstep_rate = 'Unlimited'");
    folder.render(". --time 2 --fps 7").has(0, 0, &[15.0]);
    counter("step_rate = 0").run("check .").fails(&["shadepad.toml:2:13", "steps a second"]);
}

#[test]
fn the_parts_of_a_sequence_equal_the_whole() {
    let (folder, stateless) = (
        painting(FORMAT_1),
        shader("uniform vec4 iMouse, u_date; uniform int u_frame;", "iMouse.xw, u_date.w, u_frame"),
    );
    folder.write("b.frag", stateless);
    folder.write("b.frag.values.toml", format!("format = 1\n{FORMAT_1}"));
    for options in
        [". --fps 24", ". --fps 25 --motion-blur 3 --time 0.31", ". --fps 90 --time 0.4", "b.frag --fps 24 --time 0.3"]
    {
        let render = |rest: &str| {
            folder.run(&format!("render {options} --size 8x8 --date 2030-01-02T03:04:05 {rest}")).succeeds()
        };
        render("--frames 20 -o whole%d.exr");
        for range in ["13..99 --frames 20", "0..6", "6..13"] {
            render(&format!("--range {range} -o part%d.exr"));
        }
        let read = |name: &str| {
            Vec::from_iter((0..20).map(|frame| fs::read(folder.path(format!("{name}{frame}.exr"))).unwrap()))
        };
        assert!(read("whole") == read("part") && read("whole")[0] != read("whole")[19], "{options}");
        assert!(!folder.path("part20.exr").exists());
    }
    folder.run("render . --range 2..4 -o a.mp4").fails(&["`--range` needs a sequence"]);
    folder.run("render . --range 5..9 --frames 5 -o f%d.png").fails(&["the last frame is 4"]);
    assert_eq!(folder.run("render . --range 4..4 -o f%d.png").reports(&["has no frames"]).status, Some(2));
}

#[test]
fn motion_blur_leaves_the_state_as_it_would_be_without() {
    let step =
        shader("uniform sampler2D a; uniform float u_time;", "texture(a, uv).r + u_time, texture(a, uv).r, 0, 1");
    let folder = Folder::with(&[("shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }]"), ("a.frag", &step)]);
    folder.run("render . --fps 60 --frames 61 --motion-blur 4 --shutter 1 --size 2x2 -o f%d.exr").succeeds();
    let before_last = image::open(folder.path("f60.exr")).unwrap().into_rgba32f()[(0, 0)][1];
    assert!((before_last - 29.5).abs() < 1e-4, "{before_last}");
}

#[test]
fn a_take_is_played_with_its_own_steps_at_any_size() {
    let folder = painting(FORMAT_1);
    for size in [8, 32] {
        let image = folder.render(&format!(". --time 2 --size {size}x{size}"));
        image.has(0, 0, &[10.0, 1.0, 1.0]).has(size - 1, size - 1, &[2.0]).has(size - 1, 0, &[0.0]);
    }
    folder.render(". --time 0.4").has(0, 0, &[0.0, 0.0, 0.0]);
    folder.render(". --time 2 --mouse 3,0.5").has(0, 0, &[0.0, 1.0, 0.0]).has(3, 0, &[121.0]);
    // Without its step times, the pointer glides between the positions, and each press still counts once.
    let evened = painting(&FORMAT_1.replace("start=29", "start=29 even"));
    evened.render(". --time 2 --fps 50").has(0, 0, &[10.0, 1.0, 1.0]).has(3, 3, &[16.0]);
    folder.run("render . --size 16x16 --fps 10 -o a.gif").succeeds();
    let gif =
        image::codecs::gif::GifDecoder::new(std::io::Cursor::new(fs::read(folder.path("a.gif")).unwrap())).unwrap();
    assert_eq!(image::AnimationDecoder::into_frames(gif).count(), 10);
}

#[test]
fn a_damaged_or_newer_take_is_reported() {
    for (take, parts) in [
        (FORMAT_1.replace("hover=350,175", "hover=350"), ["the take is damaged: `350` should be two numbers", ":7:1"]),
        (FORMAT_1.replace("format = 1", "format = 2"), ["reads takes of format 1, not 2", ":2:1"]),
        ("take = 'yes'".into(), ["the take is damaged", ":2:8"]),
    ] {
        let folder = painting(&take);
        folder.run("render . -o a.png").fails(&parts);
        folder.render(". --mouse 1,1").has(1, 1, &[1.0]);
    }
}

#[test]
fn a_scenes_last_frame_and_a_pass_that_runs_once_are_as_in_a_run_from_zero() {
    let time = shader("uniform float u_time;", "u_time + 1.0");
    let manifest = "format = 1\npass = [{ fragment = 'early.frag' }, { fragment = 'once.frag', once = true }, { fragment = 'show.frag' }]";
    let show = shader("uniform sampler2D early, once;", "texture(early, uv).r, texture(once, uv).r, 0, 1");
    let folder =
        Folder::with(&[("shadepad.toml", manifest), ("early.frag", &time), ("once.frag", &time), ("show.frag", &show)]);
    folder.write(VALUES, "format = 1\n[timeline.scenes]\nearly = [[2, 4]]");
    folder.render(". --time 0.5 --fps 10").has(0, 0, &[0.0, 1.0]);
    folder.render(". --time 5 --fps 10").has(0, 0, &[2.9, 1.0]);
    // The same holds beside a simulation that they take no part in.
    folder.write("shadepad.toml", manifest.replace("pass = [", "pass = [{ fragment = 'count.frag' }, "));
    folder.write("count.frag", shader("uniform sampler2D count;", "texture(count, uv) + 1.0"));
    folder.render(". --time 5").has(0, 0, &[2.9833, 1.0]);
}

#[test]
fn a_pass_that_shows_the_last_steps_state_is_not_drawn_after_the_next() {
    let manifest = "format = 1\nscreen = 'b'\npass = [{ fragment = 'b.frag' }, { fragment = 'a.frag' }]";
    let folder = counter("");
    folder.write("shadepad.toml", manifest);
    for time in ["1", "1.01"] {
        folder.render(&format!(". --time {time}")).has(0, 0, &[60.0]);
    }
}

#[test]
fn what_a_discard_leaves_of_earlier_frames_is_state() {
    let code =
        "uniform int u_frame; void main() { if (int(gl_FragCoord.x) != u_frame) discard; gl_FragColor = vec4(1); }";
    let folder =
        Folder::with(&[("a/shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }]"), ("a/a.frag", code)]);
    folder.render("a --size 4x1 --time 0.04").has(0, 0, &[1.0]).has(2, 0, &[1.0]).has(3, 0, &[0.0]);
}

#[test]
fn shadertoys_image_keeps_what_it_discards_as_on_the_site() {
    let code = "void mainImage(out vec4 c, vec2 p) { if (int(p.x) != iFrame) discard; c = vec4(1); }";
    let folder = Folder::with(&[("a.frag", code)]);
    folder.run("bake a.frag -o a.json").succeeds();
    folder.run("import a.json -o imported").succeeds();
    for sketch in ["a.frag", "a.json", "imported"] {
        folder.render(&format!("{sketch} --size 4x1 --time 0.04")).has(0, 0, &[1.0]).has(2, 0, &[1.0]).has(
            3,
            0,
            &[0.0],
        );
    }
}

#[test]
fn a_cross_fade_leads_from_what_would_follow_the_last_frame_into_the_first_ones() {
    let code = "uniform sampler2D a; uniform float u_time;\n\
                void main() { gl_FragColor = vec4(u_time, texelFetch(a, ivec2(0), 0).g + 1., 0, 1); }";
    let manifest = "format = 1\nstep_rate = 1\npass = [{ fragment = 'a.frag' }]";
    let folder = Folder::with(&[("a/shadepad.toml", manifest), ("a/a.frag", code)]);
    let render = |options: &str| folder.run(&format!("render a --size 1x1 --duration 8 --fps 1 {options}"));
    render("--cross-fade 4 -o f%d.exr").succeeds();
    for (frame, time) in [8.0, 7.0, 6.0, 5.0, 4.0, 5.0, 6.0, 7.0].into_iter().enumerate() {
        let image = image::open(folder.path(format!("f{frame}.exr"))).unwrap().into_rgba32f();
        assert_eq!(image[(0, 0)].0, [time, time + 1.0, 0.0, 1.0], "frame {frame}");
    }
    render("--cross-fade 9 -o f%d.exr").fails(&["longer than the export"]);
    render("--cross-fade 1 -o still.png").fails(&["a video or a sequence"]);
}

#[test]
fn a_loop_begins_with_the_state_of_its_end() {
    let code = "uniform sampler2D a; uniform float u_time; uniform int u_frame;\n\
                void main() { gl_FragColor = vec4(u_time, texelFetch(a, ivec2(0), 0).r, u_frame, 1); }";
    let folder =
        Folder::with(&[("a/shadepad.toml", "format = 1\npass = [{ fragment = 'a.frag' }]"), ("a/a.frag", code)]);
    folder.run("render a --size 1x1 --time 1 --duration 0.5 --fps 20 --loop -o f%d.exr").succeeds();
    let frame = |number| {
        image::open(folder.path(format!("f{number}.exr"))).unwrap().into_rgba32f()[(0, 0)]
            .0
            .map(|it| (60.0 * it).round())
    };
    assert_eq!(
        [0, 1, 9].map(frame),
        [[60.0, 89.0, 5400.0, 60.0], [63.0, 62.0, 5580.0, 60.0], [87.0, 86.0, 7020.0, 60.0]]
    );
}

#[test]
fn a_brush_keeps_the_proportions_of_its_take_and_a_view_follows_each_axis() {
    let take = "format = 1\n[take]\nformat = 1\nsteps = '''\nclip rate=60 start=-1\n\
                0..9 size=200,100 buttons=1,0,0 click=150,75 drag=150,75\n'''";
    let (letterboxed, stretched) = ([30.0, 45.0], [30.0, 60.0]);
    for (functions, use_of_pointer, wanted) in [
        ("", "distance(gl_FragCoord.xy, iMouse.xy)", letterboxed),
        (
            "float d(vec2 p, vec2 a, vec2 b) { vec2 q = p - a; q -= (b - a) * .5; return dot(q, q); }",
            "d(uv, texture(a, uv).xy, iMouse.xy)",
            letterboxed,
        ),
        ("vec2 get(vec2 p) { return p - iMouse.xy / u_resolution; }", "length(get(uv))", letterboxed),
        ("", "length(uv * cos(iMouse.x) + sin(iMouse.y))", stretched),
        ("", "length(iMouse.xy) + length(iMouse.z > 0. ? uv : -uv)", stretched),
        ("", "length(vec3(uv, iMouse.x))", stretched),
    ] {
        let declarations = format!("uniform sampler2D a; uniform vec4 iMouse; {functions}");
        let code = shader(&declarations, &format!("iMouse.xy, {use_of_pointer}, texture(a, uv).a"));
        let manifest = "format = 1\npass = [{ fragment = 'a.frag' }]";
        let folder = Folder::with(&[("shadepad.toml", manifest), ("a.frag", &code), (VALUES, take)]);
        folder.render(". --size 40x80 --time 0.1").has(0, 0, &wanted);
        folder.render(". --size 40x20 --time 0.1").has(0, 0, &[30.0, 15.0]);
    }
}

#[test]
fn a_painted_simulation_that_ignores_the_delta_takes_the_same_steps_at_any_frame_rate() {
    let code = shader("uniform sampler2D a; uniform vec4 iMouse;", "texture(a, uv) + vec4(1, iMouse.z > 0., 0, 0)");
    let manifest = "format = 1\npass = [{ fragment = 'a.frag' }]";
    let values = format!("format = 1\n{FORMAT_1}").replace("55 delta=0.25\n56..60", "41..60");
    let folder = Folder::with(&[("shadepad.toml", manifest), ("a.frag", &code), (VALUES, &values)]);
    for fps in [24, 25, 60] {
        folder.render(&format!(". --time 2 --fps {fps}")).has(0, 0, &[121.0, 11.0]);
    }
}
