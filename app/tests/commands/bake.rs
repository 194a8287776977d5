//! `bake`: the file that it writes draws what the sketch does.

use std::fs;

use crate::support::{BLUE, Folder, GREEN, RED, WHITE, shader};

/// Bakes `sketch`, and compares it at several times. Returns the text.
#[track_caller]
fn bake(folder: &Folder, sketch: &str, textures: &str) -> String {
    folder.run(&format!("bake {sketch} -o baked.glsl")).succeeds();
    let mut lit = 0;
    for time in [0.0, 0.7, 2.0, 2.9, 3.5, 9.0] {
        let moment = format!("--time {time} --frames 2 --fps 4 --mouse 5,2 --size 8x6");
        let original = folder.render(&format!("{sketch} {moment}")).0;
        let baked = folder.render(&format!("baked.glsl --dialect shadertoy {textures} {moment}")).0;
        for (a, b) in original.pixels().zip(baked.pixels()) {
            assert!((0..3).all(|at| (a[at] - b[at]).abs() <= 1e-4 * a[at].abs().max(1.0)), "at {time}: {a:?} {b:?}");
            lit += usize::from(a[0] != 0.0);
        }
    }
    assert!(lit > 0, "the sketch draws nothing to compare");
    fs::read_to_string(folder.path("baked.glsl")).expect("the baked file")
}

#[test]
fn keyframes_repeat_over_the_timelines_length_while_time_runs_on() {
    let values = "format = 1\n[timeline]\nlength = 2\ntracks.level = [[0, 0], [4, 1]]";
    let code = shader("uniform float level, u_time;", "level, u_time, 0, 1");
    let folder = Folder::with(&[("a.frag", &code), ("a.frag.values.toml", values)]);
    folder.run("bake a.frag -o baked.glsl").succeeds();
    folder.render("baked.glsl --dialect shadertoy --time 4.5").has(0, 0, &[0.25, 4.5]);
}

#[test]
fn oscillators_and_cues_are_baked_and_audio_is_refused() {
    let values = "format = 1\ntimeline = { bpm = 101, first_beat = 0.2, cues = [[4, 'p', 2]] }\n\
        presets.p = { values.a = 3, modulation.a = { source = 'pulse', beats = 2 } }\n[modulation]\n\
        a = { source = 'sine', depth = 0.5 }\nn = { source = 'noise', seconds = 0.3, seed = 4 }\n\
        's.x' = { source = 'saw', phase = 0.3 }\n's.y' = { source = 'triangle' }\nk = { source = 'square', depth = 2 }";
    let code =
        shader("uniform float a; uniform vec2 n, s; uniform int k;", "a + float(k), n.x + 2.0 * n.y, s.x + s.y, 1");
    let folder = Folder::with(&[("a.frag", &code), ("a.frag.values.toml", values)]);
    bake(&folder, "a.frag", "");
    folder.write("a.frag.values.toml", "format = 1\nmodulation.a = { source = 'square', attack = 0.1, release = 0.3 }");
    folder.run("bake a.frag -o baked.glsl").succeeds();
    for time in [0.03, 0.3, 7.4] {
        let original = folder.render(&format!("a.frag --time {time}")).at(0, 0);
        folder.render(&format!("baked.glsl --time {time}")).has(0, 0, &original[..1]);
    }
    folder.write("a.frag.values.toml", "format = 1\nmodulation.a.source = 'level'");
    folder.run("bake a.frag").fails(&["`a`", "follows audio", "Turn into keyframes"]);
}

#[test]
fn constants_are_baked_with_their_values_and_keyframes() {
    let declarations = "#define GAIN 1.\n#define N 2\n//#define LIT\nconst vec2 AT = vec2(1, 2);\nconst float TWICE = 2. * GAIN;\n\
        float a[N];\nfloat f() { const float HALF = GAIN / 2.; return HALF; }\n#ifdef LIT\n#define B 1.\n#else\n#define B 0.\n#endif";
    let values = "format = 1\n[values]\nLIT = true\nN = 5\n[timeline.tracks]\nGAIN = [[0, 1], [4, 3]]\n'AT.y' = [[0, 0], [8, 1]]\n";
    let folder = Folder::with(&[
        ("a.frag", &shader(declarations, "TWICE + f(), AT.x + AT.y, float(a.length()) + B, 1")),
        ("a.frag.values.toml", values),
    ]);
    folder.render("a.frag --time 1").has(0, 0, &[5.0, 1.25, 6.0]);
    bake(&folder, "a.frag", "");
    folder.write("a.frag.values.toml", format!("{values}N = [[0, 1], [4, 3]]"));
    folder.run("bake a.frag").fails(&["the keyframes of `N` cannot be baked", "a.frag:3:9"]);
    bake(&folder, "a.frag --set N=3", "");
}

#[test]
fn a_sampler_that_a_constant_condition_rules_out_is_baked() {
    let declarations = "const bool PLAIN = true; uniform sampler2D a, b; float tap() { return texture(b, vec2(0)).r; }";
    let code = shader(declarations, "PLAIN ? 0.5 : texture(a, vec2(0)).r, PLAIN || tap() > 0.5, 0, 1");
    let text = bake(&Folder::with(&[("a.frag", &code)]), "a.frag", "");
    assert!(text.contains("texture(iChannel"), "{text}");
}

#[test]
fn includes_values_and_keyframes_are_folded_in() {
    let declarations = "#include \"lib.glsl\"
        struct Light { vec3 colour; float input; };
        uniform Light lights[2];
        layout(std140) uniform Scene { mat2 turn; float weights[2]; } scene;
        uniform float gain = 3.0, u_time, u_beat, curve0 = 0.5;
        uniform int count, u_frame;
        uniform bool on;
        uniform vec2 u_mouse;";
    let color = "twice(gain) + curve0 + lights[1].colour.g * uv.x + lights[0].input,
        (scene.turn * u_mouse).y + scene.weights[1] + u_beat, count + u_frame + int(on) + u_time, 1";
    let values = r#"format = 1
        [values]
        "lights[1].colour" = [1, 2, 3]
        "Scene.turn" = [1, 2, 3, 4]
        "Scene.weights" = [5, 6]
        [presets.loud]
        curve0 = 7
        [timeline]
        bpm = 90
        [timeline.tracks]
        gain = [[1, 4, "linear"], [2, 1, "step"], [3.375, 5, "ramp"], [5, 9, "smooth"], [8, -2]]
        "lights[0].input" = [[0, 1], [6, 2]]
        count = [[0, -4], [6, 4]]
        on = [[0, 0, "step"], [4, 1]]"#;
    let folder = Folder::with(&[
        ("a.frag", &format!("// By an author. \\\n\n{}", shader(declarations, color))),
        (
            "lib.glsl",
            "/* A licence.\n * Keep it. */\n#define TWO 2\nfloat twice(float x) { return TWO * x; }\nvoid idle() {}",
        ),
        ("a.frag.values.toml", values),
    ]);
    let text = bake(&folder, "a.frag", "");
    assert!(text.starts_with("// By an author.\n//\n// A licence.\n// Keep it.\n"), "{text}");
    assert!(!["#", "uniform", "idle"].iter().any(|word| text.contains(word)), "{text}");
    assert!(!bake(&folder, "a.frag --preset loud --set gain=2 --set u_time=1", "").contains("// gain"));
}

#[test]
fn desktop_glsl_becomes_glsl_es() {
    let source = "#version 450
        in vec2 v_texcoord; in vec4 position; layout(location = 0) out vec3 fragColor;
        uniform float u_time;
        const float table[] = {1, -2.5, 1e-7, 1. / 0.};
        float iTime = u_time * 2, a__b = 3, webgl_x = 4;
        float min(float a, float b, float c) { return min(a, min(b, c)); }
        int pick(int i, inout uint seen, out float half_) {
            half_ = i / 2.;
            switch (i) { case -1: case 0: seen |= 1; case 1: return 5; default: seen += 2u; break; case 9: break; }
            return - -i - -2147483647 - 1 + (i, 3);
        }
        void main() {
            struct Pair { float a; vec2 b; } pair = {iTime, v_texcoord};
            uint seen = 0; float sum = 0, h;
            for (int i = 0, j = 3; i < j; ++i, j--) sum += pick(i, seen, h) * h;
            do { float sum = sum + 1; seen += uint(sum); } while (seen < 20);
            while (bool more = h < 4) { h += more ? 1.5 : 0; if (h > 3) continue; else if (h > 2) sum--; else sum *= 2; }
            sum -= (pair.a - (a__b - webgl_x)) / (2 * (h = h + 1)) + (seen > 3 ? h : sum);
            fragColor = vec3(sum, seen, min(9, 8, table[int(pair.b.x * 2.9)])) + fma(position.x, 2, h).xxx + dFdxFine(pair.b.x);
        }";
    bake(&Folder::with(&[("a.frag", source)]), "a.frag", "");
}

#[test]
fn other_dialects_can_be_baked() {
    let isf = r#"/*{ "INPUTS": [{"NAME": "level", "TYPE": "float", "DEFAULT": 0.25}] }*/
        void main() { gl_FragColor = vec4(isf_FragNormCoord * RENDERSIZE, level + TIME, 1.0); }"#;
    let sandbox = "uniform float time; uniform vec2 mouse; varying vec2 surfacePosition;
        void main() { gl_FragColor = vec4(surfacePosition, time + mouse.x, 1.0); }";
    let shadertoy =
        "void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, iMouse.z + iTime + float(iFrame), 0); }";
    for source in [isf, sandbox, shadertoy] {
        bake(&Folder::with(&[("a.fs", source)]), "a.fs", "");
    }
}

#[test]
fn a_discarded_pixel_is_cleared_although_the_site_keeps_earlier_frames() {
    let code = "uniform float u_time; void stop() { discard; }\n\
        void main() { while (gl_FragCoord.x < 1.0 + u_time) stop(); gl_FragColor = vec4(1); }";
    let text = bake(&Folder::with(&[("a.frag", code)]), "a.frag", "");
    assert!(!text.contains("discard;"), "{text}");
    let code = "void mainImage(out vec4 c, vec2 p) { if (p.x < 1.0 + iTime) discard; c = vec4(1); }";
    let manifest = "format = 1\npass = [{ fragment = 'a.frag', clear = [0.5, 0, 1, 1] }]";
    let folder = Folder::with(&[("a/a.frag", code), ("a/shadepad.toml", manifest)]);
    folder.run("bake a -o baked.json").succeeds();
    folder.render("baked.json --time 2").has(2, 0, &[0.5, 0.0, 1.0]).has(3, 0, &[1.0; 3]);
}

#[test]
fn samplers_become_channels() {
    let declarations = "uniform sampler2D photo, iChannel0, unused; uniform vec2 photoResolution;";
    let color = "texture2D(photo, uv).rg + textureLodOffset(iChannel0, uv, 0.0, ivec2(1)).gb, photoResolution.x, 1";
    let folder = Folder::with(&[("a.frag", &shader(declarations, color))]);
    folder.write_image("p.png", 2, &[RED, GREEN, BLUE, WHITE]);
    folder.write_image("q.png", 1, &[GREEN, BLUE]);
    let sketch = "a.frag --texture photo=p.png --texture iChannel0=q.png";
    let text = bake(&folder, sketch, "--texture iChannel1=p.png --texture iChannel0=q.png");
    assert!(text.contains("// iChannel1: \"p.png\" for photo (filter mipmap, wrap repeat)\n"), "{text}");
}

#[test]
fn what_shadertoy_cannot_do_is_refused_and_nothing_is_written() {
    let two =
        "format = 1\n[[pass]]\nname = \"a\"\nfragment = \"a.frag\"\n[[pass]]\nname = \"b\"\nfragment = \"a.frag\"";
    let five = shader("uniform sampler2D t[5];", "texture(t[0], uv)");
    let folder = Folder::with(&[
        ("two/shadepad.toml", two),
        ("two/a.frag", &shader("", "1")),
        ("level.frag", &shader("uniform vec4 u_audioBands;", "u_audioBands")),
        ("bits.frag", &shader("", "bitCount(int(uv.x))")),
        ("array.frag", &five),
        (
            "trail.frag",
            "uniform float time; uniform sampler2D backbuffer; void main() { gl_FragColor = texture2D(backbuffer, vec2(time)); }",
        ),
        ("out.glsl", "kept"),
    ]);
    folder.run("bake two -o out.glsl").fails(&["one pass", "a, b"]);
    folder.run("bake level.frag -o out.glsl").fails(&["level.frag:2", "--set u_audioBands=0,0,0,0"]);
    folder.run("bake bits.frag -o out.glsl").fails(&["bitCount", "GLSL ES 3.00"]);
    folder.run("bake array.frag -o out.glsl").fails(&["array.frag:2", "no plain sampler"]);
    folder.run("bake trail.frag -o out.glsl").fails(&["its own last frame"]);
    folder.run("bake level.frag --set u_audioBands=1,0,0,0 -o level.frag").fails(&["level.frag"]);
    assert_eq!(fs::read_to_string(folder.path("out.glsl")).expect("the old file"), "kept");
    assert!(
        folder
            .run("bake level.frag --set u_audioBands=1,0,0,0")
            .succeeds()
            .stdout
            .contains("u_audioBands = vec4(1.0, 0.0,")
    );
}

#[test]
fn only_used_files_leave_a_trace_and_those_from_outside_are_listed() {
    let declarations = "#include \"../private/notes.txt\"\n#include \"../private/idle.glsl\"
        #include \"../lib/half.glsl\"\n#include \"lib/hash.glsl\"\nfloat unreached() { return idle(); }";
    let half = "#ifndef HALF_H\r\n#define HALF_H\r\n// Copyright An Author\r\n//\r\n// Pass it on.\u{1b}[2J\r\n\r\n\
                // PRIVATE words on the next function\r\nfloat spare() { return 1.0; }\r\n\
                const float HALF = 0.5;\r\n#endif";
    let folder = Folder::with(&[
        ("it/a.frag", &shader(declarations, "HALF, uv, 1")),
        ("it/a.frag.values.toml", "# PRIVATE\nformat = 1"),
        ("private/notes.txt", "// PRIVATE, by an author"),
        ("private/idle.glsl", "// PRIVATE licence\nfloat idle() { return 0.0; }"),
        ("lib/half.glsl", half),
    ]);
    let text = bake(&folder, "it/a.frag", "");
    assert!(text.starts_with("// Copyright An Author\n//\n// Pass it on.\\u001b[2J\n//\n// Baked"), "{text}");
    assert!(!text.contains("PRIVATE") && !text.contains("spare"), "{text}");
    let listed = folder.path("lib/half.glsl").canonicalize().unwrap();
    let note = format!("note: taken from outside the sketch's folder: {}\n", listed.display());
    assert_eq!(folder.run("bake it/a.frag").succeeds().stderr, note);
}

#[test]
fn import_takes_and_lists_only_the_stock_media_that_the_code_mentions() {
    let json = r#"{"info": {"name": "P"}, "renderpass": [{"type": "image",
        "code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p); } // iChannel0",
        "inputs": [{"channel": 0, "ctype": "texture", "src": "/media/a/idle.png"},
                   {"channel": 1, "ctype": "texture", "src": "/media/a/used.png"}]}]}"#;
    let folder = Folder::with(&[("downloads/p.json", json)]);
    folder.write_image("stock/idle.png", 1, &[RED]);
    folder.write_image("stock/used.png", 1, &[GREEN]);
    let outcome =
        folder.run("import downloads/p.json --media stock -o it").succeeds().reports(&["outside", "used.png"]);
    assert!(!outcome.stderr.contains("idle.png") && !folder.path("it/media/idle.png").exists());
    folder.render("it").has(0, 0, &[0.0, 1.0, 0.0]);
}

#[test]
fn the_camera_is_baked_as_it_stands_or_with_its_splines() {
    let declarations = "uniform vec3 u_camera; uniform mat3 u_cameraRays; uniform mat4 u_viewMatrix;";
    let color = "u_camera + u_cameraRays * vec3(uv, 1) + (u_viewMatrix * vec4(uv, 2, 1)).xyz, 1";
    let values = "format = 1\n[values]\n'camera.eye' = [1, 2, 3]\n'camera.target' = [0, 0.5, -1]\n";
    let folder = Folder::with(&[("a.frag", &shader(declarations, color)), ("a.frag.values.toml", values)]);
    assert!(!bake(&folder, "a.frag", "").contains("cameraBasis"));
    let tracks = "'camera.eye.x' = [[0, 1, 'spline'], [3, 2, 'spline', -1], [5, 2, 'ease-out'], [8, -4]]\n\
        'camera.fov' = [[0, 30, 'ease-in'], [9, 80]]";
    folder.write("a.frag.values.toml", format!("{values}[timeline.tracks]\n{tracks}"));
    assert!(bake(&folder, "a.frag", "").contains("cameraBasis"));
}
