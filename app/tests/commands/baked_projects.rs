//! Shadertoy projects from `bake`.

use serde_json::{Value, json};

use crate::browser::{Browser, share_alike, swiftshader};
use crate::in_repository;
use crate::support::{Folder, Outcome, shader};

fn baked(folder: &Folder, arguments: &str) -> Value {
    folder.run(&format!("bake {arguments} -o baked.json")).succeeds();
    serde_json::from_slice(&std::fs::read(folder.path("baked.json")).expect("a project")).expect("JSON")
}

fn tab_names(project: &Value) -> Vec<&str> {
    project["Shader"]["renderpass"].as_array().into_iter().flatten().filter_map(|tab| tab["name"].as_str()).collect()
}

#[test]
fn passes_with_feedback_keyframes_and_sound_become_tabs_that_draw_the_same() {
    let manifest = "format = 1\npass = [{ fragment = 'tone.frag' }, { fragment = 'sum.frag', format = 'rgba8' }, \
                    { fragment = 'shown.frag' }]";
    let folder = Folder::with(&[
        ("demo/shadepad.toml", manifest),
        ("demo/shadepad.values.toml", "format = 1\n[timeline]\nbpm = 60\ntracks.level = [[0, 0], [1, 1]]"),
        (
            "demo/tone.frag",
            "const float LOUD = 0.5; // As it was\nvec2 mainSound(int n, float t) { return vec2(LOUD); }",
        ),
        ("demo/sum.frag", &shader("uniform sampler2D sum;", "texture(sum, uv) + 1.4 / 255.")),
        ("demo/shown.frag", &shader("uniform sampler2D sum; uniform float level;", "texture(sum, uv).r, level, uv")),
    ]);
    let project = baked(&folder, "demo --set LOUD=0.25");
    assert_eq!(tab_names(&project), ["Image", "Buffer A", "Sound"]);
    let sound = project["Shader"]["renderpass"][2]["code"].as_str().unwrap();
    assert!(sound.starts_with("const float LOUD = 0.25; // As it was"), "{sound}");
    folder.render("baked.json --time 0.5").has(0, 0, &[31.0 / 255.0, 0.5, 0.125]);
}

#[test]
fn a_screen_that_is_read_becomes_a_buffer_and_what_the_site_lacks_is_refused() {
    let code = "uniform float time; uniform sampler2D backbuffer;\n\
                void main() { gl_FragColor = texture2D(backbuffer, vec2(0.5)) + 0.2; }";
    let textured = shader("uniform sampler2D picture;", "texture(picture, uv)");
    let folder = Folder::with(&[("a.frag", code), ("b.frag", &textured)]);
    assert_eq!(tab_names(&baked(&folder, "a.frag")), ["Image", "Buffer A"]);
    folder.render("baked.json --frames 3").has(0, 0, &[0.6; 3]);
    folder.run("bake b.frag -o refused.json").fails(&["`picture` reads an image", "b.frag:2"]);
    assert!(!folder.path("refused.json").exists());
}

#[test]
fn a_project_from_the_site_goes_back_with_only_its_values_changed() {
    let image = "// Zoë's \"image\"\r\n#define ID(x) x\r\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(ID(GAIN)); }";
    let project = |gain: &str, [kind, path]: [&str; 2], id: Value| {
        let input = json!({ "id": id, "channel": 0, kind: "buffer", path: "/media/previz/buffer00.png" });
        json!({ "info": { "id": "second", "tags": ["kept"] }, "renderpass": [
            { "type": "image", "code": image, "inputs": [input] },
            { "type": "common", "code": format!("/* é */\n#define GAIN {gain} // bright") },
        ]})
    };
    let first = json!({ "info": { "id": "first" }, "renderpass": [{ "type": "image", "code": "" }] });
    let export = json!({ "shaders": [first, project("0.5", ["type", "filepath"], "4dXGR8".into())] });
    let folder = Folder::with(&[("all.json", &format!("\u{feff}{export}"))]);
    let wanted = project("0.75", ["ctype", "src"], 257.into());
    assert_eq!(baked(&folder, "all.json --project second --set GAIN=0.75"), json!({ "Shader": wanted }));
}

#[test]
fn an_include_that_is_switched_off_leaves_no_trace() {
    let includes = "#if 0\n#include \"../private.glsl\"\n#else\nfloat one() { return 1.; }\n#endif";
    let folder = Folder::with(&[
        ("demo/a.frag", &format!("{includes}\nvoid main() {{ gl_FragColor = vec4(one()); }}")),
        ("private.glsl", "// Copyright PRIVATE\nfloat one() { return 1.; }"),
    ]);
    let project = baked(&folder, "demo/a.frag --dialect glslviewer").to_string();
    assert!(project.contains("one()") && !project.contains("PRIVATE"), "{project}");
}

/// Bakes a sketch, and compares the last of `frames` in WebGL 2 with `render` on the same driver.
#[track_caller]
fn plays_in_webgl(folder: &Folder, sketch: &str, [width, height]: [u32; 2], frames: &[u32]) -> Value {
    let (project, mut browser) = (baked(folder, sketch), Browser::start(folder));
    for count in frames {
        let mut render =
            folder.command(&format!("render {sketch} --size {width}x{height} --frames {count} -o out.png"));
        Outcome::of(render.env("VK_ICD_FILENAMES", swiftshader())).succeeds();
        let wanted = image::open(folder.path("out.png")).expect("an image").into_rgba8();
        let share = share_alike(&browser.shadertoy_frame(&project, [width, height], *count), &wanted);
        assert!(share >= 0.98, "{sketch} after {count} frames: only {share} of the pixels are alike");
    }
    project
}

#[test]
fn coral_fits_into_four_buffers_and_grows_the_same_in_webgl() {
    let folder = Folder::with(&[]);
    std::os::unix::fs::symlink(in_repository("shaders"), folder.path("shaders")).expect("a link");
    let project = plays_in_webgl(&folder, "shaders/coral", [300, 260], &[12]);
    assert_eq!(tab_names(&project), ["Image", "Buffer A", "Buffer B", "Buffer C", "Buffer D"]);
}

#[test]
fn sizes_formats_edges_seeds_and_iterations_are_the_same_in_webgl() {
    let manifest = "format = 1\n\
        [[pass]]\nfragment = 'seed.frag'\noutputs = ['state']\nsize = [7, 'height / 4']\nformat = 'rg8'\nonce = true\n\
        [[pass]]\nfragment = 'step.frag'\noutputs = ['state']\nrepeat = 5\n\
        textures.state = { pass = 'state', wrap = 'repeat', filter = 'nearest' }\n\
        [[pass]]\nfragment = 'shown.frag'\ntextures.state = { pass = 'state', wrap = 'mirror' }";
    let step = "uniform sampler2D state; uniform int u_iteration; uniform vec2 stateResolution; float calls = 0.;\n\
                vec4 read(vec2 at, sampler2D from) { calls++; return textureOffset(from, at, ivec2(1, 0)); }";
    let color =
        "read(uv + vec2(0, 1) / stateResolution, state).r, fract(read(uv, state).g + calls * u_iteration / 51.), 1, 0";
    let folder = Folder::with(&[
        ("demo/shadepad.toml", manifest),
        ("demo/seed.frag", &shader("", "uv.x * uv.y, uv.x, 1, 1")),
        ("demo/step.frag", &shader(step, color)),
        ("demo/shown.frag", &shader("uniform sampler2D state;", "texture(state, 3. * uv - 1.)")),
    ]);
    plays_in_webgl(&folder, "demo", [48, 36], &[1, 3]);
    folder.write("demo/shadepad.toml", manifest.replace("repeat = 5", "repeat = 9"));
    folder.run("bake demo -o refused.json").fails(&["needs 5 buffers", "two iterations"]);
}

#[test]
fn scenes_cross_fades_and_blending_are_the_same_in_webgl() {
    let pass = |name: &str, more: &str| format!("[[pass]]\nfragment = '{name}.frag'\noutputs = ['out']\n{more}\n");
    let passes = [("a", ""), ("b", ""), ("c", ""), ("d", "blend = 'alpha'"), ("e", "blend = 'add'")];
    let values = "format = 1\n[timeline]\nbpm = 600\n\
                  scenes = { a = [[0, 1]], b = [[0.5, 2]], c = [[2, 3]], d = [[0, 3]], e = [[1, 3]] }";
    let folder = Folder::with(&[
        ("demo/shadepad.toml", &format!("format = 1\n{}", passes.map(|(name, more)| pass(name, more)).concat())),
        ("demo/shadepad.values.toml", values),
        ("demo/a.frag", &shader("", "uv.x, 0, 0, 1")),
        ("demo/b.frag", &shader("", "0, 20. * fwidth(uv.y), 0, 1")),
        ("demo/c.frag", &shader("", "0, 0, uv.y, 1")),
        ("demo/d.frag", &shader("", "1, 1, 1, 0.5 * uv.y")),
        ("demo/e.frag", &shader("", "0.2, 0, 0.1, 0")),
    ]);
    plays_in_webgl(&folder, "demo", [48, 36], &[2, 5, 9, 15, 22]);
}

#[test]
fn an_imported_project_goes_back_with_its_own_text_and_the_sites_textures() {
    let input = |channel: u32, id: u32, kind: &str, path: &str, [filter, wrap, vflip]: [&str; 3]| {
        let sampler = json!({ "filter": filter, "wrap": wrap, "vflip": vflip, "srgb": "false", "internal": "byte" });
        json!({ "id": id, "src": path, "ctype": kind, "channel": channel, "sampler": sampler, "published": 1 })
    };
    let tab = |name: &str, kind: &str, id: Option<u32>, code: &str, inputs: &[Value]| {
        let outputs = Vec::from_iter(id.map(|id| json!({ "id": id, "channel": 0 })));
        json!({ "name": name, "type": kind, "description": "", "code": code, "inputs": inputs, "outputs": outputs })
    };
    let tabs = |gain: &str| {
        let buffer = input(2, 259, "buffer", "/media/previz/buffer02.png", ["nearest", "repeat", "true"]);
        let noise = input(1, 17, "texture", "/media/a/0c7bf5fe.png", ["mipmap", "repeat", "false"]);
        let cube = input(3, 41, "cubemap", "/media/previz/cubemap00.png", ["linear", "clamp", "true"]);
        let image = "// Ours\nvoid mainImage(out vec4 c, vec2 p) { c = T(iChannel2) + texture(iChannel3, p.xyx); }";
        let faces = "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = d.xyzz; }";
        json!([
            tab("Image", "image", Some(37), image, &[buffer, cube]),
            tab(
                "Buffer C",
                "buffer",
                Some(259),
                "void mainImage(out vec4 c, vec2 p) { c = GAIN * T(iChannel1); }",
                &[noise]
            ),
            tab("Cube A", "cubemap", Some(41), faces, &[]),
            tab("Common", "common", None, &format!("#define GAIN {gain} // bright\n#define T(s) texture(s, p)"), &[]),
        ])
    };
    let folder = Folder::with(&[("site.json", &json!({ "Shader": { "renderpass": tabs("0.5") } }).to_string())]);
    folder.run("import site.json -o imported").succeeds();
    assert_eq!(baked(&folder, "imported --set GAIN=0.75")["Shader"]["renderpass"], tabs("0.75"));
}

#[test]
fn a_sound_shader_with_an_include_and_a_uniform_plays_the_same_samples() {
    let code = "#include \"wave.glsl\"\nuniform float pitch = 100.;\n\
                vec2 mainSound(int n, float t) { return vec2(wave(pitch * t), float(n % 1000) / 1000.); }";
    let folder = Folder::with(&[("a.frag", code), ("wave.glsl", "float wave(float x) { return fract(x) - 0.5; }")]);
    baked(&folder, "a.frag --set pitch=441");
    let [baked, own] = ["baked.json", "a.frag --set pitch=441"].map(|sketch| {
        folder.run(&format!("render {sketch} --duration 7 -o out.wav")).succeeds();
        std::fs::read(folder.path("out.wav")).expect("audio")
    });
    assert!(own.len() > 7 * 44_100 && own[1000..2000].iter().any(|&byte| byte != 0));
    assert!(baked == own);
}
