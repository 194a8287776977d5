//! Shadertoy projects from `bake`.

use serde_json::{Value, json};

use crate::support::{Folder, shader};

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
