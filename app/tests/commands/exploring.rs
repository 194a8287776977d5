//! `influence` and `fit`, on shaders whose answers are known.

use serde_json::{Value, json};

use crate::support::{Folder, shader};

fn run(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(arguments).succeeds().stdout).expect("JSON")
}

/// The name of each control, or the value of each literal, in the order of the ranking.
fn ranked(folder: &Folder, arguments: &str) -> Vec<String> {
    let name = |it: &Value| it["name"].as_str().map_or_else(|| it["value"][0].to_string(), String::from);
    run(folder, &format!("influence {arguments}"))["numbers"].as_array().expect("a list").iter().map(name).collect()
}

const HALVES: &str = "uniform vec2 u_resolution;
uniform float left = 0.8, idle = 0.5;
const float FAINT = 0.02;
float never() { return 0.77; }
void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    float level = uv.x < 0.5 ? left + FAINT : 0.35;
    gl_FragColor = vec4(vec3(level), 0.9);
}";

#[test]
fn a_pixel_is_ranked_by_what_changes_it_and_nothing_else_is_listed() {
    let folder = Folder::with(&[("a.frag", HALVES)]);
    assert_eq!(ranked(&folder, "a.frag --pixel 10,700"), ["left", "FAINT"]);
    // The edge reaches these pixels, in one direction each.
    assert_eq!(ranked(&folder, "a.frag --pixel 639,0"), ["0.5", "left", "FAINT"]);
    assert_eq!(ranked(&folder, "a.frag --pixel 640,0"), ["0.5", "0.35"]);
    assert_eq!(ranked(&folder, "a.frag"), ["0.5", "left", "0.35", "FAINT"]);

    let mut found = run(&folder, "influence a.frag --size 20x10 --pixel 19,0");
    let influence = found["numbers"][0]["influence"].take().as_f64().unwrap();
    assert!((influence - 0.035).abs() < 1e-6, "{influence}");
    let literal = json!({"name": null, "file": "a.frag", "line": 7, "column": 47, "value": [0.35], "influence": null});
    assert_eq!(found, json!({"numbers": [literal]}));
    folder.run("influence a.frag --size 20x10 --pixel 20,0").fails(&["the pixel 20,0 is outside the 20x10 pixels"]);
}

#[test]
fn the_edges_of_a_narrow_smoothstep_are_not_ranked_far_from_them() {
    for step in ["smoothstep(0.52, 0.51, uv.x)", "smoothstep (-.52,-.51, -uv.x)", "smoothstep(0., 0.01, 0.51 - uv.x)"] {
        let folder = Folder::with(&[("a.frag", &shader("", &format!("vec3(0.25 + {step} / 4.), 1")))]);
        assert_eq!(ranked(&folder, "a.frag --size 200x4 --pixel 190,0"), ["0.25"], "{step}");
        assert!(ranked(&folder, "a.frag --size 200x4").len() >= 4, "{step}");
    }
}

#[test]
fn switches_array_sizes_zeros_and_whole_numbers_are_ranked_too() {
    let declarations = "//#define RED\n//#define IDLE\n#define N 4\nfloat a[N];\n#ifdef IDLE\n#endif\n\
        #ifdef RED\nuniform bool on = true;\n#else\nuniform bool on;\n#endif";
    let folder = Folder::with(&[("a.frag", &shader(declarations, "on, float(a.length()) / 8., vec2(0)"))]);
    let mut found = ranked(&folder, "a.frag --size 4x4");
    found[..2].sort();
    assert_eq!(found, ["RED", "on", "N", "0.0", "8.0"]);
}

#[test]
fn a_shader_that_counts_in_pixels_is_ranked_at_a_resolution_that_shows_all_of_it() {
    let folder = Folder::with(&[("a.frag", &shader("#define FAR .9", "vec3(gl_FragCoord.x > 700. ? FAR : .1), 1"))]);
    assert!(ranked(&folder, "a.frag").contains(&"FAR".into()));
}

#[test]
fn influence_crosses_passes_and_follows_a_simulation_and_the_time() {
    let manifest = "format = 1\n[[pass]]\nname = 'table'\nfragment = 'table.frag'\nonce = true\n\
        [[pass]]\nname = 'sum'\nfragment = 'sum.frag'\n[[pass]]\nname = 'show'\nfragment = 'show.frag'";
    let sum = "uniform sampler2D sum, table;\nuniform float u_time;\n#define KEPT .9\n#define LATE .125";
    let folder = Folder::with(&[
        ("shadepad.toml", manifest),
        ("table.frag", &shader("#define STEP .1", "STEP")),
        ("sum.frag", &shader(sum, "texture(sum, uv) * KEPT + texture(table, uv) + LATE * u_time")),
        ("show.frag", &shader("uniform sampler2D sum;", "texture(sum, uv)")),
    ]);
    assert_eq!(ranked(&folder, ". --size 16x16 --pixel 3,3"), ["STEP"]);
    assert_eq!(ranked(&folder, ". --size 16x16 --time 2 --cold-start"), ["LATE", "STEP"]);
    assert_eq!(ranked(&folder, ". --size 16x16 --time 0.05"), ["KEPT", "STEP", "LATE"]);
    assert_eq!(ranked(&folder, ". --size 16x16 --frames 4"), ["KEPT", "STEP", "LATE"]);
}

fn assert_near(found: &Value, right: &[f64], tolerance: f64) {
    let numbers =
        Vec::from_iter(found.as_array().expect("numbers").iter().map(|number| number.as_f64().expect("numbers")));
    assert!(
        numbers.len() == right.len() && numbers.iter().zip(right).all(|(a, b)| (a - b).abs() < tolerance),
        "{found}"
    );
}

#[test]
fn a_disc_with_a_hard_edge_is_fitted_by_uniforms_and_constants() {
    let declarations =
        "#define RADIUS 0.1\nuniform vec2 at = vec2(0.3);\nuniform vec3 tint = vec3(1);\nuniform float sky = 0.2;";
    let folder = Folder::with(&[("a.frag", &shader(declarations, "distance(uv, at) < RADIUS ? tint : vec3(sky), 1"))]);
    folder
        .run("render a.frag --size 96x96 --set RADIUS=0.31 --set at=0.6,0.55 --set tint=1,0.5,0.2 -o goal.png")
        .succeeds();
    let found = run(&folder, "fit a.frag --target goal.png --free RADIUS,at,tint");
    assert_near(&found["values"]["RADIUS"], &[0.31], 0.005);
    assert_near(&found["values"]["at"], &[0.6, 0.55], 0.005);
    assert_near(&found["values"]["tint"], &[1.0, 0.5, 0.2], 0.01);
    assert!(found["error"].as_f64().unwrap() < 0.02 && found["values"].as_object().unwrap().len() == 3, "{found}");
    assert!(
        found["values"]["tint"].as_array().unwrap().iter().all(|it| it.to_string().len() <= "0.1234".len()),
        "{found}"
    );
}

#[test]
fn a_frequency_with_many_minima_is_found_and_an_unreachable_target_has_its_true_error() {
    let declarations = "uniform int waves = 4; // @range(1, 20)\nuniform float red;";
    let folder =
        Folder::with(&[("a.frag", &shader(declarations, "red, 0.5 + 0.5 * sin(6.283 * uv.x * float(waves)), 0, 1"))]);
    folder.run("render a.frag --size 96x8 --set waves=13 --set red=0.6 -o goal.png").succeeds();
    let found = run(&folder, "fit a.frag --target goal.png --free waves");
    assert_eq!(found["values"], json!({"waves": [13.0]}));
    assert_near(&json!([found["error"]]), &[0.6 / 3_f64.sqrt()], 0.002);

    folder
        .run("fit a.frag --target goal.png --free wave")
        .fails(&["there is no control `wave`", "did you mean `waves`?"]);
    folder.run("fit a.frag --target goal.png --free u_resolution").fails(&["`u_resolution` has no control"]);
    folder.run("fit a.frag --target none.png --free red").fails(&["none.png: there is no such file"]);
    folder.run("fit a.frag --target a.frag --free red").fails(&["a.frag: is not a PNG"]);
}

#[test]
fn each_of_many_literals_has_its_own_influence_even_if_it_is_folded_with_another() {
    let terms = String::from_iter((1..=40).map(|number| format!("sum += {:.4} * one;\n", 0.0005 * f64::from(number))));
    let text = format!(
        "void main() {{ float one = sign(gl_FragCoord.x), sum = one - one;\n{terms}sum += one * (0.3 * 0.7);
        gl_FragColor = vec4(sum); }}"
    );
    let ranking = run(&Folder::with(&[("a.frag", &text)]), "influence a.frag --size 4x4");
    let numbers = ranking["numbers"].as_array().unwrap();
    assert_eq!(numbers.len(), 42);
    for number in numbers {
        let value = number["value"][0].as_f64().unwrap();
        let term = if value > 0.1 { 0.21 } else { value };
        assert!((number["influence"].as_f64().unwrap() / (0.1 * term) - 1.0).abs() < 0.01, "{number}");
    }
}
