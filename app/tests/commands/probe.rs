//! `probe` and the loop budget, through the command line.

use serde_json::{Value, json};

use crate::support::{Folder, shader};

fn probe(folder: &Folder, arguments: &str) -> Vec<Value> {
    let report: Value =
        serde_json::from_str(&folder.run(&format!("probe {arguments}")).succeeds().stdout).expect("JSON");
    assert_eq!(report["truncated"], false);
    report["hits"].as_array().expect("hits").iter().map(|hit| hit["variables"].clone()).collect()
}

const MARCH: &str = "\
uniform float radius = 1.0;
float sphere(vec3 p) {
    return length(p - vec3(0, 0, 3)) - radius;
}

void mainImage(out vec4 color, vec2 at) {
    vec3 ray = normalize(vec3((2.0 * at - iResolution.xy) / iResolution.y, 2));
    float t = iTime;
    for (int i = 0; i < 64; i++) {
        float d = sphere(t * ray);
        if (d < 0.01) break;
        t += d;
    }
    color = vec4(t);
}
";

#[test]
fn a_ray_march_matches_the_same_march_on_the_cpu() {
    let folder = Folder::with(&[("a.frag", MARCH)]);
    let hits = probe(&folder, "a.frag --size 64x32 --pixel 39,20 --line 10 --time 0.25 --set radius=0.9");
    let ray = glam::vec3((79.0 - 64.0) / 32.0, (41.0 - 32.0) / 32.0, 2.0).normalize();
    let (mut t, mut steps) = (0.25, Vec::new());
    while steps.last().is_none_or(|&(_, d)| d >= 0.01) {
        let d = (t * ray).distance(glam::vec3(0.0, 0.0, 3.0)) - 0.9;
        steps.push((t, d));
        t += d;
    }
    assert!(steps.len() > 5 && hits.len() == steps.len());
    for (i, (hit, (t, d))) in hits.iter().zip(steps).enumerate() {
        assert_eq!((&hit["i"], &hit["at"]), (&json!(i), &json!([39.5, 20.5])));
        assert!(
            (hit["t"].as_f64().unwrap() as f32 - t).abs() < 1e-5
                && (hit["d"].as_f64().unwrap() as f32 - d).abs() < 1e-5
        );
        assert_eq!(Vec::from_iter(hit.as_object().unwrap().keys()), ["at", "color", "d", "i", "ray", "t"]);
    }
    assert_eq!(
        probe(&folder, "a.frag --size 64x32 --pixel 39,20 --line 3 --time 0.25 --set radius=0.9").len(),
        hits.len()
    );
}

#[test]
fn a_file_with_other_line_ends_and_a_byte_order_mark_gives_the_same() {
    let folder = Folder::with(&[("a.frag", MARCH), ("é.FRAG", &format!("\u{feff}{}", MARCH.replace('\n', "\r\n")))]);
    let [clean, other] = ["a.frag", "é.FRAG"].map(|name| probe(&folder, &format!("{name} --pixel 640,360 --line 12")));
    assert!(!clean.is_empty() && clean == other);
}

#[test]
fn derivatives_and_textures_are_the_real_ones() {
    let code = "uniform sampler2D t;\nvoid main() { vec4 c = texelFetch(t, ivec2(gl_FragCoord.xy), 0);\n\
                float slope = dFdx(c.g); }";
    let folder = Folder::with(&[("a.frag", code)]);
    folder.write_image(
        "t.png",
        2,
        &[crate::support::RED, crate::support::GREEN, crate::support::RED, crate::support::GREEN],
    );
    let hits = probe(&folder, "a.frag --texture t=t.png --size 2x2 --pixel 0,1 --line 3");
    assert_eq!(hits, [json!({"c": [1.0, 0.0, 0.0, 1.0], "slope": 1.0})]);
}

#[test]
fn any_pass_and_any_of_its_files_can_be_probed_on_the_last_frame() {
    let manifest = "format = 1\npass = [{ fragment = 'sum.frag', size = [4, 4] }, { fragment = 'show.frag' }]";
    let sum = "#include \"lib/next.glsl\"\nuniform sampler2D sum;\n\
               void main() { gl_FragColor = vec4(next(texelFetch(sum, ivec2(0), 0).r)); }";
    let show = "uniform sampler2D sum;\nvoid main() { float seen = texelFetch(sum, ivec2(0), 0).r; }";
    let next = "float next(float old) {\n    return old + 2.0;\n}";
    let folder =
        Folder::with(&[("shadepad.toml", manifest), ("sum.frag", sum), ("show.frag", show), ("lib/next.glsl", next)]);
    assert_eq!(probe(&folder, ". --pixel 9,9 --line 2 --frames 20"), [json!({"seen": 40.0})]);
    assert_eq!(probe(&folder, ". --pixel 3,3 --line 2 --frames 20 --file next.glsl")[0]["old"], 38.0);
    assert_eq!(probe(&folder, ". --pixel 3,3 --line 3 --pass sum"), [json!({"gl_FragColor": [2.0, 2.0, 2.0, 2.0]})]);
    folder.run("probe . --pixel 4,0 --line 3 --pass sum").fails(&["4,0 is outside the 4x4 pixels of `sum`"]);
    folder.run("probe . --pixel 0,0 --line 3 --pass sun").fails(&["no fragment pass `sun`", "`sum`"]);
    folder.run("probe . --pixel 0,0 --line 2 --pass show --file next.glsl").fails(&["no fragment pass has a file"]);
}

#[test]
fn a_shadertoy_tab_is_named_as_on_the_site() {
    let tab = |kind: &str, code: &str| json!({"type": kind, "name": kind, "code": code, "inputs": [], "outputs": []});
    let tabs = [
        tab("image", "void mainImage(out vec4 c, vec2 p) { c = vec4(f(p.y)); }"),
        tab("common", "\nfloat f(float y) { return y; }"),
    ];
    let folder =
        Folder::with(&[("a.json", &json!({"info": {"id": "a", "name": "a"}, "renderpass": tabs}).to_string())]);
    assert_eq!(probe(&folder, "a.json --pixel 1,7 --line 2 --file Common"), [json!({"y": 7.5})]);
}

#[test]
fn a_pass_that_stores_is_not_disturbed_by_its_probe() {
    let code = "#version 430\nlayout(r32f) uniform image2D tally;\nbuffer B { int runs; };\nvoid main() {\n\
                float before = imageLoad(tally, ivec2(0)).r; imageStore(tally, ivec2(0), vec4(before + 1.));\n\
                int earlier = runs++; }";
    let folder = Folder::with(&[("a.frag", code)]);
    assert_eq!(
        probe(&folder, "a.frag --size 1x1 --pixel 0,0 --line 6 --frames 4"),
        [json!({"before": 3.0, "earlier": 3})]
    );
}

#[test]
fn a_mesh_is_probed_at_its_nearest_surface_and_nowhere_beside_it() {
    let vertex = "out float depth;\nvoid main() { depth = gl_VertexID < 3 ? -0.5 : 0.5; int corner = gl_VertexID % 3;\n\
                  gl_Position = vec4(corner == 1 ? 1 : -1, corner == 2 ? 1 : -1, depth, 1); }";
    let manifest = "format = 1\n[[pass]]\nvertex = 'a.vert'\nfragment = 'a.frag'\nvertices = 6\ndepth = true";
    let fragment = "in float depth;\nvoid main() { float seen = depth; }";
    let folder = Folder::with(&[("shadepad.toml", manifest), ("a.vert", vertex), ("a.frag", fragment)]);
    assert_eq!(probe(&folder, ". --size 8x8 --pixel 1,1 --line 2"), [json!({"depth": -0.5, "seen": -0.5})]);
    assert!(probe(&folder, ". --size 8x8 --pixel 7,7 --line 2").is_empty());
}

#[test]
fn a_line_or_a_pixel_out_of_range_is_a_clear_error() {
    let folder = Folder::with(&[("a.frag", MARCH), ("a.comp", "layout(local_size_x = 1) in; void main() { int a; }")]);
    for (arguments, message) in [
        ("--pixel 0,0 --line 16", "a.frag: has no line 16; its lines are 1 to 15"),
        ("--pixel 0,0 --line 0", "has no line 0"),
        ("--pixel 0,0 --line 5", "a.frag:5:1"),
        ("--pixel 1280,0 --line 8", "1280,0 is outside the 1280x720 pixels"),
        ("--pixel 0,-1 --line 8", "0,-1 is outside"),
        ("--pixel 0,0 --line 8 --layer 1", "has no layer 1"),
    ] {
        assert_eq!(folder.run(&format!("probe a.frag {arguments}")).fails(&[message]).stdout, "");
    }
    folder.run("probe a.comp --pixel 0,0 --line 1").fails(&["has no fragment pass"]);
}

#[test]
fn more_hits_than_fit_are_said_to_be_cut_short() {
    let code = "void main() { float big[100], huge[2000];\nfor (int i = 0; i < 6000; i++) big[0] = 0.0 / 0.0; }";
    let outcome = Folder::with(&[("a.frag", code)]).run("probe a.frag --size 1x1 --pixel 0,0 --line 2").succeeds();
    let report: Value = serde_json::from_str(&outcome.reports(&["cut short", "of 6000 hits"]).stdout).unwrap();
    assert_eq!((&report["truncated"], &report["runs"]), (&json!(true), &json!(6000)));
    let last = report["hits"].as_array().unwrap().last().unwrap();
    assert_eq!((&last["omitted"], &last["variables"]["big"][0]), (&json!(["huge"]), &json!("NaN")));
}

/// Red counts the iterations of a loop on line 2, which is endless from the first second on.
fn counter() -> Folder {
    let count = "uniform float u_time; uniform int n; float count() { float turns;\n\
                 for (int i = 0; i < n; i += int(u_time < 1.0)) turns++; return turns; }";
    Folder::with(&[("lib.glsl", count), ("a.frag", &shader("#include \"lib.glsl\"", "count(), 0, 0, 1"))])
}

#[test]
fn a_loop_that_runs_out_is_an_error_at_its_line_and_nothing_is_written() {
    let folder = counter();
    folder.render("a.frag --size 2x2 --set n=100 --loop-budget 100").has(0, 0, &[100.0]);
    folder
        .run("render a.frag -o b.png --set n=101 --loop-budget 100")
        .fails(&["lib.glsl:2:1", "budget of 100 iterations"]);
    assert!(!folder.path("b.png").exists());
}

#[test]
fn a_loop_that_is_endless_for_one_frame_of_many_is_caught() {
    let code = shader("uniform int u_frame; float f() { float x;\nwhile (u_frame == 11) x++; return x; }", "f()");
    let folder = Folder::with(&[("a.frag", &code)]);
    folder.run("render a.frag -o a%d.png --size 8x8 --frames 11 --loop-budget 999").succeeds();
    folder
        .run("render a.frag -o a%d.png --size 8x8 --frames 30 --loop-budget 999")
        .fails(&["seems endless", "while (u_frame"]);
}

#[test]
fn an_endless_loop_can_be_probed_to_see_why() {
    let outcome = counter().run("probe a.frag --file lib.glsl --line 2 --pixel 0,0 --time 1 --set n=1 --loop-budget 3");
    let report: Value = serde_json::from_str(&outcome.fails(&["seems endless"]).stdout).unwrap();
    let last = &report["hits"][2]["variables"];
    assert_eq!((&report["runs"], &last["turns"], &last["i"]), (&json!(4), &json!(3.0), &json!(0)));
}
