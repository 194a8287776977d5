//! Constants and switches as controls: `controls`, `--set`, saved values, presets and keyframes.

use serde_json::{Value, json};

use crate::support::{Folder, shader};

const VALUES: &str = "a.frag.values.toml";
const DECLARATIONS: &str = "#define GAIN 0.2 // @range(0, 2) How bright
const vec3 TINT = vec3(1, 0.5, 0.25);
const float TWICE = 2.0 * GAIN;
//#define FLIP
#define N 2
uniform float level = 0.5;
float table[N];
#ifdef FLIP
#define SIGN -1.0
#else
#define SIGN 1.0
#endif";

fn folder() -> Folder {
    Folder::with(&[("a.frag", &shader(DECLARATIONS, "TWICE * SIGN, TINT.g * level, table.length(), 1"))])
}

fn controls(folder: &Folder, arguments: &str) -> Vec<Value> {
    let listing: Value =
        serde_json::from_str(&folder.run(&format!("controls {arguments}")).succeeds().stdout).expect("a listing");
    listing["controls"].as_array().expect("a listing").clone()
}

#[test]
fn the_range_of_an_array_holds_every_element() {
    let declaration = "uniform float steps[3] = float[](0., 7., -3.);";
    let folder = Folder::with(&[("a.frag", &shader(declaration, "steps[0], steps[1], steps[2], 1"))]);
    let listed: serde_json::Value = serde_json::from_str(&folder.run("controls a.frag").succeeds().stdout).unwrap();
    assert_eq!(listed["controls"][0]["range"], serde_json::json!([[-20.0, 20.0]]));
}

#[test]
fn controls_lists_each_with_its_origin_value_and_line() {
    let folder = folder();
    folder.write(VALUES, "format = 1\n[values]\nN = 3");
    let listed = controls(&folder, "a.frag --set FLIP=1");
    let brief = |it: &Value| json!([it["name"], it["origin"], it["type"], it["value"], it["file"], it["line"]]);
    assert_eq!(
        Vec::from_iter(listed.iter().map(brief)),
        [
            json!(["level", "uniform", "float", [0.5], "a.frag", 7]),
            json!(["GAIN", "constant", "float", [0.2], "a.frag", 2]),
            json!(["TINT", "constant", "vec3", [1.0, 0.5, 0.25], "a.frag", 3]),
            json!(["FLIP", "switch", "bool", [1.0], "a.frag", 5]),
            json!(["N", "constant", "int", [3.0], "a.frag", 6]),
            json!(["SIGN", "constant", "float", [-1.0], "a.frag", 10]),
        ]
    );
    assert_eq!(
        json!([listed[1]["help"], listed[1]["range"], listed[4]["default"]]),
        json!(["How bright", [[0.0, 2.0]], [2.0]])
    );
}

#[test]
fn values_come_from_the_file_presets_and_options_and_the_source_stays() {
    let folder = folder();
    let source = std::fs::read(folder.path("a.frag")).unwrap();
    folder.render("a.frag").has(0, 0, &[0.4, 0.25, 2.0]);
    folder.write(
        VALUES,
        "format = 1\n[values]\nGAIN = 1\n[presets.a.values]\nN = 4\n[presets.b.values]\nN = 8\nGAIN = 0.6",
    );
    folder.render("a.frag").has(0, 0, &[2.0, 0.25, 2.0]);
    folder.render("a.frag --set FLIP=1 --set SIGN=-3 --set TINT=0,1,0").has(0, 0, &[-6.0, 0.5, 2.0]);
    folder.render("a.frag --preset a --blend b=0.5").has(0, 0, &[0.8, 0.25, 6.0]);
    assert_eq!(std::fs::read(folder.path("a.frag")).unwrap(), source);
}

#[test]
fn keyframes_move_constants_array_sizes_and_switches_in_each_frame_of_an_export() {
    let folder = folder();
    let tracks = "GAIN = [[0, 0], [4, 1]]\nN = [[0, 1], [4, 3]]\nFLIP = [[0, 0, 'step'], [4, 1]]";
    folder.write(VALUES, format!("format = 1\n[timeline.tracks]\n{tracks}"));
    folder.run("render a.frag --size 2x2 --fps 1 --frames 3 -o f%d.exr").succeeds();
    let pixel = |frame: u32| image::open(folder.path(format!("f{frame}.exr"))).unwrap().into_rgba32f()[(0, 0)].0;
    assert_eq!([0, 1, 2].map(pixel), [[0.0, 0.25, 1.0, 1.0], [1.0, 0.25, 2.0, 1.0], [-2.0, 0.25, 3.0, 1.0]]);
    folder.render("a.frag --time 2 --set GAIN=4").has(0, 0, &[-8.0, 0.25, 3.0]);
}

#[test]
fn a_wrong_name_or_value_is_reported_at_its_control() {
    let set = |assignment: &str| folder().run(&format!("render a.frag -o a.png --set {assignment}"));
    set("gain=1").fails(&["there is no control `gain`", "did you mean `GAIN`?"]);
    set("N=0").fails(&["`N` cannot be 0", "a.frag:6:9", "the error is at a.frag:8"]);
    set("N=1.5").fails(&["`N` is of type int, which cannot hold 1.5"]);
}

#[test]
fn every_dialect_has_constants_and_they_can_have_keyframes() {
    let main = "void main() { gl_FragColor = vec4(K, 0, 0, 1); }";
    let main_image = "void mainImage(out vec4 c, vec2 p) { c = vec4(K, 0, 0, 1); }";
    let tab = |kind: &str, code: &str| json!({"name": kind, "type": kind, "inputs": [], "outputs": [], "code": code});
    let project = json!({"Shader": {"renderpass": [tab("image", main_image), tab("common", "const float K = .25;")]}});
    for (file, text) in [
        ("a.frag", format!("#version 100\nprecision mediump float;\nconst float K = .25;\n{main}")),
        ("a.frag", format!("\u{feff}// é\r\nfloat K = .25;\r\n{main_image}")),
        ("a.fs", format!("/*{{\"INPUTS\": []}}*/\n#define K .25\n{main}")),
        ("a.frag", format!("#iUniform float u = 1.\n#define K .25\n{main_image}")),
        ("a.frag", format!("uniform float time;\nuniform vec2 resolution;\n#define K .25\n{main}")),
        ("a.frag", "const float K = .25; o = vec4(K, 0. * FC.x, 0, 1);".into()),
        ("a.glsl", "#version 410 core\nuniform float fGlobalTime;\nconst float K = .25;\nout vec4 c;\nvoid main() { c = vec4(K, 0, 0, 1); }".into()),
        ("a.json", project.to_string()),
    ] {
        let folder = Folder::with(&[(file, &text)]);
        let listed = controls(&folder, file);
        assert_eq!(Vec::from_iter(listed.iter().filter(|it| it["origin"] != "uniform").map(|it| &it["name"])), ["K"], "{text}");
        folder.render(&format!("{file} --set K=0.75")).has(0, 0, &[0.75]);
        folder.write(&format!("{file}.values.toml"), "format = 1\n[timeline.tracks]\nK = [[0, 0], [4, 1]]");
        folder.render(&format!("{file} --time 1")).has(0, 0, &[0.5]);
    }
}
