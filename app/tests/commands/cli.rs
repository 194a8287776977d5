//! Each command, as a script would use it.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, shader};

const BROKEN: &str = "void main() {\n    gl_FragColor = vec4(missing);\n}\n";

#[test]
fn render_puts_the_origin_at_the_bottom_left_and_converts_no_colour() {
    let folder = Folder::with(&[("a.frag", &shader("", "uv, 0.5, 0.25"))]);
    folder.run("render a.frag --alpha -o a.PNG --size 3x2").succeeds();
    let image = image::open(folder.path("a.PNG")).unwrap().into_rgba8();
    assert_eq!(image.dimensions(), (3, 2));
    assert_eq!(image[(1, 1)].0, [128, 64, 128, 64]);
    assert_eq!(image[(1, 0)].0, [128, 191, 128, 64]);

    folder.run("render a.frag -o a.jpg --size 64x64").succeeds();
    let corner = image::open(folder.path("a.jpg")).unwrap().into_rgb8()[(63, 0)].0;
    assert!(corner[0] > 245 && corner[1] > 245 && corner[2].abs_diff(128) < 8, "{corner:?}");
}

#[test]
fn frame_k_has_its_time_and_number() {
    let declarations = "uniform float u_time, u_delta; uniform int u_frame; uniform vec2 u_mouse;";
    let folder = Folder::with(&[("a.frag", &shader(declarations, "u_time, u_frame, u_delta, u_mouse.y"))]);
    folder.render("a.frag").has(0, 0, &[0.0, 0.0, 1.0 / 60.0, 0.0]);
    folder.render("a.frag --time -2 --frames 4 --fps 2 --mouse 1,3").has(0, 0, &[-0.5, 3.0, 0.5, 3.0]);

    folder.run("render a.frag --size 1x1 --frames 3 --fps 5 -o frames/f%03d.png").succeeds();
    let red = |frame: u32| image::open(folder.path(format!("frames/f{frame:03}.png"))).unwrap().into_rgba8()[(0, 0)][0];
    assert_eq!([red(0), red(1), red(2)], [0, 51, 102]);
    assert_eq!(fs::read_dir(folder.path("frames")).unwrap().count(), 3);
}

#[test]
fn set_reaches_every_kind_of_uniform() {
    let declarations = "struct Light { float power; vec3 colour; }; uniform Light lights[2]; uniform mat2 turn;
        uniform float weights[3]; uniform bool on; layout(std140) uniform Scene { int count; } scene;
        uniform float kept = 0.25;";
    let color = "lights[1].colour.y + turn[1][0], weights[0] + weights[2], on ? scene.count : 0, kept";
    let folder = Folder::with(&[("a.frag", &shader(declarations, color))]);
    folder.render("a.frag").has(0, 0, &[0.0, 0.0, 0.0, 0.25]);
    let values =
        "--set lights[1].colour=1,20,3 --set turn=1,2,3,4 --set weights=1,2,3 --set weights[2]=7 --set on=true";
    folder.render(&format!("a.frag {values} --set Scene.count=-5")).has(0, 0, &[23.0, 8.0, -5.0, 0.25]);

    let set = |assignment: &str| folder.run(&format!("render a.frag -o a.png --set {assignment}"));
    set("lights[1].color=1,0,0").fails(&["there is no control `lights[1].color`", "did you mean `lights[1].colour`?"]);
    set("turn=1,2").fails(&["mat2", "2 values"]);
    set("weights[3]=1").fails(&["beyond the 3 elements"]);
    set("Scene.count=1.5").fails(&["cannot hold 1.5"]);
    assert!(!folder.path("a.png").exists());
}

#[test]
fn includes_and_macros_come_from_the_options() {
    let folder = Folder::with(&[
        (
            "src/a.frag",
            &shader(
                "#include \"near.glsl\"\n#include \"../src/near.glsl\"\n#include \"sub\\far.glsl\"",
                "near(), FAR, A, B",
            ),
        ),
        ("src/near.glsl", "#pragma once\nfloat near() { return 2.0; }"),
        ("lib/sub/far.glsl", "#include \"beside.glsl\""),
        ("lib/sub/beside.glsl", "#define FAR 3.0"),
    ]);
    folder.render("src/a.frag -I lib -D A -DB=0.5").has(0, 0, &[2.0, 3.0, 1.0, 0.5]);
    folder.run("check src/a.frag -D A -D B").fails(&["a.frag:4:", "far.glsl"]);
}

#[test]
fn a_shader_means_the_same_however_it_was_saved() {
    let text = "// Größe\n#define HALF \\\n 0.5\nvoid mainImage(out vec4 c, vec2 p) {\n c = vec4(HALF);\n}";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let folder = Folder::with(&[]);
    for saved in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16, latin1] {
        folder.write("Größe.FRAG", saved);
        folder.render("Größe.FRAG").has(0, 0, &[0.5, 0.5, 0.5, 1.0]);
    }
}

#[test]
fn a_fragment_input_gets_texture_coordinates() {
    let folder =
        Folder::with(&[("a.frag", "varying vec2 v_texcoord; void main() { gl_FragColor = v_texcoord.xyxy; }")]);
    folder.render("a.frag").has(0, 3, &[0.125, 0.875]);
}

#[test]
fn check_goes_on_after_a_bad_path_and_keeps_the_order() {
    let folder = Folder::with(&[("bad.frag", BROKEN), ("good.vert", "void main() { gl_Position = vec4(0); }")]);
    let outcome = folder.run("check --json bad.frag absent.frag good.vert").fails(&[]);
    let lines: Vec<Value> = outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let verdicts: Vec<Value> = lines.iter().map(|line| json!([line["path"], line["ok"]])).collect();
    assert_eq!(json!(verdicts), json!([["bad.frag", false], ["absent.frag", false], ["good.vert", true]]));
    let first = &lines[0]["diagnostics"][0];
    assert_eq!(
        json!([first["severity"], first["file"], first["line"], first["column"]]),
        json!(["error", "bad.frag", 2, 25])
    );
}

#[test]
fn an_error_is_reported_at_its_place_and_leaves_the_output_alone() {
    let folder = Folder::with(&[("bad.frag", BROKEN), ("kept.png", "old")]);
    for command in ["render bad.frag -o kept.png", "compile bad.frag -o kept.png", "reflect bad.frag"] {
        let outcome = folder.run(command).fails(&["bad.frag:2:25", "gl_FragColor = vec4(missing);"]);
        assert_eq!(outcome.stdout, "");
    }
    assert_eq!(fs::read_to_string(folder.path("kept.png")).unwrap(), "old");
}

#[test]
fn a_wrong_call_has_status_2() {
    let folder = Folder::with(&[("a.frag", &shader("", "1"))]);
    for options in
        ["", "-o a.txt", "-o a.png --size 0x4", "-o a.png --frames 0", "-o a.png --fps 0", "-o a.png --set x"]
    {
        assert_eq!(folder.run(&format!("render a.frag {options}")).status, Some(2), "{options}");
    }
}

#[test]
fn compile_writes_each_language() {
    let compute = "#version 310 es\nlayout(local_size_x = 8) in;\nbuffer B { uint n[]; };\nvoid main() { n[0] = 1u; }";
    let folder = Folder::with(&[("a.comp", compute), ("a.txt", compute)]);
    for (target, expected) in [("wgsl", "@workgroup_size(8"), ("msl", "kernel void"), ("hlsl", "[numthreads(8, 1, 1)]")]
    {
        let text = folder.run(&format!("compile a.comp --target {target}")).succeeds().stdout;
        assert!(text.contains(expected), "{text}");
    }
    assert_eq!(folder.run("check --target spirv,msl --target hlsl a.comp").succeeds().stdout, "a.comp: ok\n");
    folder.run("compile a.txt --stage compute --target spirv -o a.spv").succeeds();
    assert_eq!(fs::read(folder.path("a.spv")).unwrap()[..4], 0x0723_0203_u32.to_le_bytes());
}

#[test]
fn the_hlsl_of_two_kinds_of_image_defines_nothing_twice() {
    let copy = "#version 450\nlayout(rgba32f) readonly uniform image2D a;\nlayout(rgba16f) writeonly uniform image2D b;
        layout(local_size_x = 1) in;\nvoid main() { imageStore(b, imageSize(b) - 1, imageLoad(a, ivec2(0))); }";
    let hlsl = Folder::with(&[("a.comp", copy)]).run("compile a.comp --target hlsl").succeeds().stdout;
    assert_eq!(hlsl.matches("uint2 NagaRWDimensions2D(").count(), 1, "{hlsl}");
}

#[test]
fn stages_that_webgpu_lacks_get_one_error() {
    let folder = Folder::with(&[("a.geom", "layout(points) in;"), ("a.TESE", "layout(quads) in;")]);
    let outcome = folder.run("compile a.geom").fails(&["a.geom: WebGPU has no geometry stage"]);
    assert_eq!(outcome.stderr.matches("error").count(), 1);
    folder.run("check a.TESE").fails(&["WebGPU has no tessellation stage"]);
}

#[test]
fn reflect_prints_the_interface() {
    let folder =
        Folder::with(&[("a.frag", &shader("uniform sampler2D noise; uniform vec3 spare;", "texture(noise, uv)"))]);
    let reflection: Value = serde_json::from_str(&folder.run("reflect a.frag").succeeds().stdout).unwrap();
    let spare = &reflection["uniforms"][1];
    assert_eq!(json!([spare["name"], spare["type"], spare["used"]]), json!(["spare", "vec3", false]));
    assert_eq!(reflection["textures"][0]["name"], "noise");
}

#[test]
fn the_quick_form_has_one_call_of_a_large_function_and_the_same_bindings() {
    let field = format!("float field(float x) {{ {} return x; }}", "x = 0.5 * x + cos(x);".repeat(150));
    let folder =
        Folder::with(&[("a.frag", &shader(&field, "field(uv.x), field(uv.y), field(uv.x * uv.y), field(-uv.x)"))]);
    let [usual, quick] =
        ["", "--quick"].map(|option| folder.run(&format!("compile a.frag {option}")).succeeds().stdout);
    assert_eq!([&usual, &quick].map(|wgsl| wgsl.matches("field(").count()), [5, 2]);
    let bindings =
        |wgsl: &str| Vec::from_iter(wgsl.lines().filter(|line| line.starts_with("@group")).map(String::from));
    assert_eq!(bindings(&usual), bindings(&quick));
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_display_or_adapter_comes_with_advice() {
    let folder = Folder::with(&[("a.frag", &shader("", "1"))]);
    folder.run("a.frag").fails(&["cannot open a window", "shadepad render"]);
    let without_adapter =
        |arguments| crate::support::Outcome::of(folder.command(arguments).env("WGPU_BACKEND", "metal"));
    without_adapter("render a.frag -o a.png").fails(&["no usable graphics adapter", "mesa-vulkan-drivers"]);
    without_adapter("check a.frag").succeeds();
}

#[test]
fn a_size_beyond_the_adapter_is_refused() {
    let folder = Folder::with(&[("a.frag", &shader("", "1"))]);
    folder.run("render a.frag -o a.png --size 100000x100000").fails(&["100000x100000", "pixels a side"]);
}

#[test]
fn new_makes_a_sketch_that_draws_and_overwrites_nothing() {
    let folder = Folder::with(&[("taken/screen.frag", "mine")]);
    folder.run("new fresh").succeeds();
    let image = folder.render("fresh --size 64x64");
    assert!(image.at(32, 32)[0] > image.at(0, 0)[0] + 0.3, "the light starts in the middle");

    folder.run("new taken").fails(&["screen.frag: already exists"]);
    assert_eq!(fs::read_dir(folder.path("taken")).unwrap().count(), 1);
}

#[test]
fn every_sketch_in_the_gallery_draws_an_image_without_a_warning() {
    let folder = Folder::with(&[]);
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../shaders")).unwrap();
    let names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert!(names.len() >= 4);
    for name in names.iter().filter(|&name| name != "lib" && name != "templates") {
        assert_eq!(folder.run(&format!("check <built-in>/{name}")).succeeds().stderr, "");
        let image = folder.render(&format!("<built-in>/{name} --size 64x36 --frames 3")).0;
        assert!(image.iter().all(|value| value.is_finite()), "{name}");
        let mut colors: Vec<_> = image.pixels().map(|pixel| pixel.0.map(|value| (value * 255.0) as u8)).collect();
        colors.sort_unstable();
        colors.dedup();
        assert!(colors.len() > 30, "{name} has only {} colours", colors.len());
    }
}

#[test]
fn an_unknown_command_is_named() {
    let folder = Folder::with(&[("a.frag", &shader("", "1"))]);
    let outcome = folder.run("rendr a.frag -o a.png").reports(&["no command or file named `rendr`", "render, check"]);
    assert_eq!(outcome.status, Some(2));
    folder.run("sketch").fails(&["no command or file named `sketch`"]);
    assert!(folder.run("help").succeeds().stdout.contains("render"));
}

#[test]
fn an_output_never_replaces_an_input() {
    let code = shader("#include \"b.glsl\"", "texture(photo, uv)");
    let folder = Folder::with(&[("a.frag", &code), ("b.glsl", "uniform sampler2D photo;")]);
    folder.write_image("p1.png", 1, &[crate::support::RED]);
    let contents = || ["a.frag", "b.glsl", "p1.png"].map(|name| fs::read(folder.path(name)).unwrap());
    let before = contents();
    for command in [
        "compile a.frag -o ./a.frag",
        "compile a.frag -o b.glsl",
        "render a.frag --texture photo=p1.png -o p1.png",
        "render a.frag --texture photo=p1.png --frames 2 -o p%d.png",
    ] {
        folder.run(command).fails(&["is an input"]);
    }
    assert_eq!(contents(), before);
    assert!(!folder.path("p0.png").exists());
}

#[test]
fn set_reports_what_a_uniform_takes() {
    let folder =
        Folder::with(&[("a.frag", &shader("uniform sampler2D photo; uniform vec2 at;", "texture(photo, at)"))]);
    folder.run("render a.frag -o a.png --set photo=1").fails(&["--texture photo=FILE"]);
    folder.run("render a.frag -o a.png --set at=1").fails(&["vec2, which one value does not fit"]);
}

#[test]
fn a_wrong_annotation_is_a_warning_at_its_place() {
    let declarations = "uniform float a; // é @rnage(0, 1) by me@home, @author
// @range(4, 1)
uniform float b;
uniform float c; /* @color */
uniform vec3 d; // @default(1, 2) @Range(0, 2f)
uniform float e = 1.; // @default(2)
uniform float f, g; // @default(gg = 1) @slider(3)
struct S {
    bool m; // @log
};
uniform S s[2];";
    let folder = Folder::with(&[("a.frag", &format!("{declarations}\nvoid main() {{ gl_FragColor = vec4(1); }}"))]);
    let output = folder.command("check --json a.frag").output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let describe =
        |it: &serde_json::Value| format!("{}:{} {}", it["line"], it["column"], it["message"].as_str().unwrap());
    assert_eq!(report["ok"], true);
    assert_eq!(
        Vec::from_iter(report["diagnostics"].as_array().unwrap().iter().map(describe)),
        [
            "1:23 there is no annotation `@rnage`",
            "2:4 this `@range` is malformed, and is ignored",
            "4:21 `@color` does not fit `c`, which is of type float",
            "5:20 `@default` gives 2 values, but `d` takes 3",
            "6:26 `@default` is ignored, as `e` has an initialiser",
            "7:24 `gg` is not declared here",
            "7:41 there is no annotation `@slider`",
            "9:16 `@log` does not fit `m`, which is of type bool",
        ]
    );
}

#[cfg(unix)]
#[test]
fn control_characters_from_files_and_their_names_are_escaped() {
    let (name, hostile) = ("a\u{1b}[2J\n\u{9b}.frag", "\u{1b}]0;title\u{7}\u{9b}\u{202e}");
    let presets = "format = 1\n[presets.\"dusk\\u001b[2J\\u009b\".values]\n";
    let folder = Folder::with(&[
        (name, &format!("void main() {{ oops; }} // {hostile}")),
        ("b.frag", &shader(&format!("uniform float gain; // {hostile}"), "gain")),
        ("b.frag.values.toml", presets),
    ]);
    let run = |arguments: &[&str]| {
        let outcome = crate::support::Outcome::of(folder.command("").args(arguments));
        let text = outcome.stdout.clone() + &outcome.stderr;
        assert!(!text.contains(|it: char| it.is_control() && it != '\n' || it == '\u{202e}'), "{text:?}");
        outcome
    };
    let checked = run(&["check", name]).fails(&["\\u000a\\u009b.frag:1:15"]);
    assert_eq!(checked.stdout, "a\\u001b[2J\\u000a\\u009b.frag: failed\n");
    run(&["bake", "b.frag", "--preset", "dusk"]).fails(&["`dusk\\u001b[2J\\u009b`"]);
    run(&["check", &format!("--{hostile}")]).reports(&["\\u009b"]);
    run(&["new", hostile]).succeeds();
    assert!(run(&["reflect", "b.frag"]).succeeds().stdout.contains("title\\u0007\\u009b\\u202e"));
    let verdict: serde_json::Value = serde_json::from_str(&run(&["check", "--json", name]).stdout).unwrap();
    assert_eq!(verdict["path"], name);
}

#[test]
fn check_gives_the_code_of_a_diagnostic_that_has_one() {
    for (text, code) in [
        (BROKEN, Some("unknown-variable")),
        ("void main() { f(); }", Some("unknown-function")),
        ("void f(); void main() { f(); }", Some("undefined-function")),
        ("void f() {}", Some("missing-main")),
        ("#version 100\nuniform int a = 1; void main() {}", Some("uniform-initialiser")),
        ("void main() { int a = vec2(1); }", None),
    ] {
        let output = Folder::with(&[("a.frag", text)]).run("check --json a.frag").stdout;
        let report: serde_json::Value = serde_json::from_str(&output).unwrap();
        assert_eq!(report["ok"], false);
        assert_eq!(report["diagnostics"][0].get("code").map(|code| code.as_str().unwrap()), code, "{output}");
    }
}

#[test]
fn compile_adds_the_loop_budget_on_request() {
    let code =
        "uniform int n; void main() { gl_FragColor = vec4(0); for (int i = 1; i != n; i *= 3) gl_FragColor += 0.1; }";
    let folder = Folder::with(&[("a.frag", code)]);
    for (option, has_budget) in [("", false), ("--budget", true)] {
        let [wgsl, msl] =
            ["wgsl", "msl"].map(|it| folder.run(&format!("compile a.frag --target {it} {option}")).succeeds().stdout);
        assert_eq!((wgsl.contains("loop_runs_out"), msl.contains("loop_bound")), (has_budget, !has_budget));
    }
}

#[test]
fn check_warns_of_an_attribute_that_nothing_feeds() {
    let folder = Folder::with(&[
        ("shadepad.toml", "format = 1\npass = [{ vertex = 'a.vert', fragment = 'a.frag', shape = 'cube' }]"),
        ("a.vert", "in vec4 weights; void main() { gl_Position = weights; }"),
        ("a.frag", "void main() { gl_FragColor = vec4(1); }"),
    ]);
    folder.run("check .").succeeds().reports(&["nothing feeds the attribute `weights`"]);
    assert_eq!(folder.run("check a.vert").succeeds().stderr, "");
}
