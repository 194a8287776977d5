//! Shadertoy projects from `bake`.

use serde_json::{Value, json};

use crate::support::{Folder, shader};

const NOISE: &str = "/media/a/0c7bf5fe9462d5bffbd11126e82908e39be3ce56220d900f633d58fb432e56f5.png";

pub(crate) fn baked(folder: &Folder, arguments: &str) -> Value {
    folder.run(&format!("bake {arguments} -o baked.json")).succeeds();
    serde_json::from_slice(&std::fs::read(folder.path("baked.json")).expect("a project")).expect("JSON")
}

pub(crate) fn tab_names(project: &Value) -> Vec<&str> {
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
    folder.run("bake b.frag -o built-in.json").succeeds().reports(&["`picture` reads a built-in image"]);
    assert_eq!(baked(&folder, "b.frag")["Shader"]["renderpass"][0]["inputs"][0]["id"], 5);
    folder.write_image("own.png", 1, &[[0; 4]]);
    folder
        .run("bake b.frag --texture picture=own.png -o refused.json")
        .fails(&["`picture` reads an image", "b.frag:2"]);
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
        let noise = input(1, 17, "texture", NOISE, ["mipmap", "repeat", "false"]);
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
fn a_shader_for_the_site_keeps_its_text_when_it_has_uniforms() {
    let main =
        "#define HALF 0.5 // kept\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(tint * HALF, level, 1) * gain; }";
    let code = |declarations: &str| format!("{declarations}\n{main}");
    let values = "format = 1\n[timeline]\nbpm = 60\ntracks.level = [[0, 0], [1, 1]]";
    let own_lines =
        "uniform float gain = 2., idle = 0.; // uniform\r\nuniform vec2 tint;\nuniform float level; // keyed";
    let folder = Folder::with(&[
        ("a.frag", &code(own_lines)),
        ("a.frag.values.toml", values),
        ("b.frag", &code("uniform vec2 tint; uniform float gain, level;")),
        ("b.frag.values.toml", values),
        ("c.frag", &code(&format!("{own_lines}\n#define iTime (iTime * 0.5)"))),
        ("c.frag.values.toml", values),
    ]);
    let image = |sketch: &str| {
        let project = baked(&folder, &format!("{sketch} --set gain=0.5 --set tint=1,0.5"));
        folder.render("baked.json --time 0.75").has(0, 0, &[0.25, 0.125, 0.375]);
        project["Shader"]["renderpass"][0]["code"].as_str().unwrap().to_owned()
    };
    let text = image("a.frag");
    let constants =
        "const float gain = 0.5, idle = 0.0; // uniform\r\nconst vec2 tint = vec2(1.0, 0.5);\n#define level (";
    assert!(text.contains(constants) && text.ends_with(&code(") // keyed")), "{text}");
    // A macro cannot take the place of one name in a list, nor read a time that the code has redefined.
    assert!(!image("b.frag").contains("HALF") && !image("c.frag").contains("HALF"));
}

#[test]
fn a_sound_shader_with_an_include_and_a_uniform_plays_the_same_samples() {
    let code = "#include \"wave.glsl\"\nuniform float pitch = 100.;\n\
                vec2 mainSound(int n, float t) { return vec2(wave(pitch * t), float(n % 1000) / 1000.); }";
    let folder = Folder::with(&[("a.frag", code), ("wave.glsl", "float wave(float x) { return fract(x) - 0.5; }")]);
    // A power of two rounds alike whether or not the driver folds it into the division by the sample rate.
    baked(&folder, "a.frag --set pitch=512");
    let [baked, own] = ["baked.json", "a.frag --set pitch=512"].map(|sketch| {
        folder.run(&format!("render {sketch} --duration 7 -o out.wav")).succeeds();
        std::fs::read(folder.path("out.wav")).expect("audio")
    });
    assert!(own.len() > 7 * 44_100 && own[1000..2000].iter().any(|&byte| byte != 0));
    assert!(baked == own);
}

#[test]
fn a_take_is_left_out_with_a_warning() {
    let take =
        "format = 1\n[take]\nformat = 1\nsteps = 'clip rate=60 start=0\\n1 size=8,4 hover=2,1'".replace('\'', "\"");
    let code = shader("uniform vec2 u_mouse;", "u_mouse, uv");
    let folder = Folder::with(&[("a.frag", &code), ("a.frag.values.toml", &take)]);
    for output in ["a.json", "a.glsl"] {
        folder.run(&format!("bake a.frag -o {output}")).succeeds().reports(&["the take is left out"]);
    }
}

#[test]
fn constants_with_keyframes_become_macros_in_the_projects_own_text() {
    let code = "// Ours\r\n#define RED 0.1 // warm\r\nconst vec2 REST = vec2(0.2, 0.3); // cool\r\n\
                void mainImage(out vec4 c, vec2 p) { c = vec4(RED, REST, 1); }";
    let values = "format = 1\n[timeline]\nbpm = 60\ntracks = { RED = [[0, 0], [1, 1]], 'REST.y' = [[0, 1], [2, 0]] }";
    let derived = code.replace("void", "const float TWICE = 2. * RED;\nvoid");
    let folder = Folder::with(&[
        ("a.glsl", code),
        ("a.glsl.values.toml", values),
        ("b.glsl", &derived),
        ("b.glsl.values.toml", values),
    ]);
    for (sketch, keeps_text) in [("a.glsl", true), ("b.glsl", false)] {
        let project = baked(&folder, sketch);
        let text = project["Shader"]["renderpass"][0]["code"].as_str().unwrap();
        assert_eq!(text.contains("(iTime)) // warm") && text.contains("#define REST vec2(0.2, "), keeps_text, "{text}");
        folder.render("baked.json --time 0.5").has(0, 0, &[0.5, 0.2, 0.75]);
    }
}

#[test]
fn the_audio_level_comes_from_a_channel() {
    let folder = Folder::with(&[("a.frag", &shader("uniform float u_audioLevel;", "u_audioLevel"))]);
    folder.write_audio("a.wav", 44_100, 2.0, |time| [0.6 * (std::f64::consts::TAU * 700.0 * time).sin(); 2]);
    folder.run("bake a.frag -o baked.json").succeeds().reports(&["the audio level is estimated"]);
    let [baked, own] =
        ["baked.json", "a.frag"].map(|it| folder.render(&format!("{it} --audio a.wav --time 1")).at(0, 0)[0]);
    assert!((own - 0.6).abs() < 0.01 && (baked - own).abs() < 0.02, "{baked} and {own}");
    folder.run("new demo --template demo").succeeds();
    assert_eq!(tab_names(&self::baked(&folder, "demo")), ["Image", "Buffer A", "Buffer B", "Sound"]);
}

#[test]
fn a_refusal_lists_all_that_is_in_the_way() {
    let manifest = "format = 1\npass = [{ fragment = 'a.frag', format = 'r32ui' }, { compute = 'b.comp' }, { fragment = 'c.frag' }]";
    let folder = Folder::with(&[
        ("shadepad.toml", manifest),
        ("a.frag", "out uvec4 count; void main() { count = uvec4(1); }"),
        ("b.comp", "layout(local_size_x = 1) in; void main() {}"),
        ("c.frag", "uniform float gain; void main() { gl_FragColor = vec4(gain); }"),
        ("shadepad.values.toml", "format = 1\nmodulation.gain = { source = 'level', depth = 1 }"),
    ]);
    folder.run("bake . -o out.json").fails(&["modulation of `gain`", "also, the pass `a`", "also, the pass `b`"]);
}

#[test]
fn a_layer_shows_the_one_under_it_where_it_discards_or_is_transparent() {
    let stamp =
        "uniform int u_frame; void main() { if (int(gl_FragCoord.x) != u_frame) HOLE; else gl_FragColor = vec4(1); }";
    for (hole, keys) in [("discard", ""), ("discard", "blend = 'alpha'"), ("gl_FragColor = vec4(0)", "blend = 'alpha'")]
    {
        let manifest = format!(
            "format = 1\n[[pass]]\nfragment = 'a.frag'\n[[pass]]\nfragment = 's.frag'\noutputs = ['a']\n{keys}"
        );
        let folder = Folder::with(&[
            ("demo/shadepad.toml", &manifest),
            ("demo/a.frag", &shader("", "0.25, 0.5, 0.75, 1")),
            ("demo/s.frag", &stamp.replace("HOLE", hole)),
        ]);
        baked(&folder, "demo");
        for sketch in ["demo", "baked.json"] {
            folder.render(&format!("{sketch} --frames 3")).has(0, 0, &[0.25, 0.5, 0.75]).has(2, 0, &[1.0; 3]);
        }
    }
}
