//! Manifests whose passes are in different dialects.

use crate::support::{Folder, shader};

/// The sketch is the folder `s`. Each file is also beside it, to be opened alone.
fn sketch(manifest: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("s/shadepad.toml", format!("format = 1\n{manifest}"));
    for (name, text) in files {
        folder.write(&format!("s/{name}"), text);
    }
    folder
}

const SANDBOX: &str = "uniform float time; uniform vec2 resolution; uniform sampler2D backbuffer;
    varying vec2 surfacePosition;
    void main() {
        float last = texture2D(backbuffer, gl_FragCoord.xy / resolution).b;
        gl_FragColor = vec4(time, surfacePosition.y, last + 0.4, 1.0);
    }";

const FILTER: &str = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "gain", "TYPE": "float", "DEFAULT": 2}, {"NAME": "lift", "TYPE": "float", "DEFAULT": 5}]}*/
    void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(inputImage).r * gain + lift, isf_FragNormCoord.x, TIME, 1); }"#;

#[test]
fn one_sketch_chains_passes_of_every_dialect() {
    let manifest = "common = 'common.glsl'\nvalues = { 'filter.lift' = 1 }\npass = [
        { fragment = 'golf.frag' },
        { fragment = 'filter.fs', textures.inputImage = { pass = 'golf' } },
        { fragment = 'code.frag', textures.iChannel0 = { pass = 'filter' } },
        { fragment = 'viewer.frag', dialect = 'glslviewer', defines = { STEP = 30 } },
        { fragment = 'toy.frag', textures.iChannel0 = { pass = 'viewer' } },
        { fragment = 'live.frag', dialect = 'bonzomatic' },
        { fragment = 'last.frag' }]";
    let viewer = "#ifdef GLSLVIEWER\nuniform sampler2D code;\n#endif
        void main() { gl_FragColor = texelFetch(code, ivec2(gl_FragCoord), 0) + float(STEP); }";
    let live = "#version 410 core\nuniform float fGlobalTime; uniform vec2 v2Resolution; out vec4 color;
        void main() { color = vec4(fGlobalTime / v2Resolution.x, 7, 0, 0); }";
    let last = "texture(toy, uv).rg, texture(live, uv).rg";
    let folder = sketch(
        manifest,
        &[
            ("common.glsl", "const float t = 100.0;"),
            ("golf.frag", "o.r = FC.x / r.x + t;"),
            ("filter.fs", FILTER),
            (
                "code.frag",
                "#iUniform float more = 4.0
                void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy) + more; }",
            ),
            ("viewer.frag", viewer),
            ("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + t; }"),
            ("live.frag", live),
            ("last.frag", &shader("uniform sampler2D toy, live;", last)),
        ],
    );
    // Bonzomatic's target has 8 bits, which clamp its green to 1.
    folder.render("s --time 3").has(1, 0, &[(0.375 + 3.0) * 2.0 + 1.0 + 134.0, 0.375 + 134.0, 0.75, 1.0]);
    folder.render("s --time 3 --set gain=0 --set more=0").has(1, 0, &[1.0 + 130.0]);
}

#[test]
fn a_pass_draws_what_its_file_draws_alone() {
    let persistent = r#"/*{"PASSES": [{"TARGET": "trail", "PERSISTENT": true, "FLOAT": true, "WIDTH": "$WIDTH / 2"}]}*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(trail) + vec4(RENDERSIZE, 0.3, 1); }"#;
    let bonzomatic = "uniform vec2 v2Resolution; uniform sampler2D texPreviousFrame; out vec4 c;
        void main() { c = vec4(texture(texPreviousFrame, gl_FragCoord.xy / v2Resolution).r + 0.2, 0, 0, 0); }";
    for (dialect, code, red) in [
        ("sandbox", SANDBOX, 1.0),
        ("isf", persistent, 6.0),
        ("bonzomatic", bonzomatic, 0.6),
        ("twigl", "o = texture(b, FC.xy / r) + vec4(t, 1, 2, 0);", 1.5),
        ("vscode", "#iChannel0 'self'\nvoid main() { gl_FragColor = texture(iChannel0, vec2(0.5)) + iTime; }", 1.5),
    ] {
        let folder = sketch(&format!("pass = [{{ fragment = 'a.frag', dialect = '{dialect}' }}]"), &[("a.frag", code)]);
        let [alone, as_pass] =
            ["a.frag", "s"].map(|path| folder.render(&format!("{path} --fps 2 --frames 3 --cold-start")));
        assert_eq!(as_pass.has(0, 0, &[red]), &alone, "{dialect}");
    }
}

#[test]
fn the_manifest_overrides_a_dialects_size_format_inputs_and_feeds() {
    let manifest = "feeds = { time = 'frame' }
        pass = [{ fragment = 'a.frag', dialect = 'sandbox', format = 'rgba32f', size = [2, 2] }]";
    let folder = sketch(manifest, &[("a.frag", SANDBOX)]);
    folder.render("s --frames 4").has(0, 0, &[3.0, -0.25, 1.6]);

    let manifest = "pass = [{ fragment = 'backbuffer.frag' }, { fragment = 'a.frag', dialect = 'sandbox' }]";
    let folder = sketch(manifest, &[("a.frag", SANDBOX), ("backbuffer.frag", &shader("", "0.2"))]);
    folder.render("s --frames 4").has(0, 3, &[0.05, 0.375, 0.6]);
}

#[test]
fn an_isf_filter_with_nothing_bound_reads_a_generated_image() {
    let folder = sketch("pass = [{ fragment = 'a.fs', format = 'rgba32f' }]", &[("a.fs", FILTER)]);
    let red = folder.render("s").at(1, 1)[0];
    assert!(red > 5.0 && red <= 7.0, "{red}");
}

#[test]
fn a_pass_that_compiles_as_plain_glsl_stays_plain_unless_its_dialect_is_named() {
    let timed = "uniform float time; void main() { gl_FragColor = vec4(time); }";
    sketch("pass = [{ fragment = 'a.frag' }]", &[("a.frag", timed)]).render("s --time 2").has(0, 0, &[0.0]);

    let ported = "/*{\"INPUTS\": []}*/ void main() { gl_FragColor = vec4(TIME); }";
    let files = [("a.fs", ported), ("c.glsl", "const float TIME = 7.0;")];
    sketch("common = 'c.glsl'\npass = [{ fragment = 'a.fs' }]", &files).render("s --time 2").has(0, 0, &[7.0]);
    let named = "common = 'c.glsl'\npass = [{ fragment = 'a.fs', dialect = 'isf' }]";
    sketch(named, &files).render("s --time 2").has(0, 0, &[2.0]);

    let both = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }
        #ifndef HW_PERFORMANCE
        void main() { gl_FragColor = vec4(2); }
        #endif";
    for (key, value) in [("", 1.0), (", dialect = 'shadertoy'", 1.0), (", dialect = 'glsl'", 2.0)] {
        let manifest = format!("pass = [{{ fragment = 'a.frag'{key} }}]");
        sketch(&manifest, &[("a.frag", both)]).render("s").has(0, 0, &[value]);
    }
}

#[test]
fn a_file_that_cannot_be_one_pass_is_an_error_in_the_manifest() {
    let isf = r#"/*{"PASSES": [{"TARGET": "a"}, {}]}*/ void main() { gl_FragColor = vec4(TIME); }"#;
    for (keys, code, message) in [
        ("", "o0 = o1 = FC;", "name each of them in `outputs`"),
        ("dialect = 'sandbx'", SANDBOX, "did you mean `sandbox`"),
        ("dialect = 'isf'\nvertex = 'a.frag'\nvertices = 3", isf, "can only have the dialect `glsl`"),
    ] {
        let folder = sketch(&format!("[[pass]]\nfragment = 'a.frag'\n{keys}"), &[("a.frag", code)]);
        folder.run("check s").fails(&["shadepad.toml:", message]);
    }
}

/// An ISF filter that scales its input by its control `gain`, and moves it right by a pixel, in two passes.
const TWO_PASSES: &str = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "gain", "TYPE": "float", "DEFAULT": 0.5}],
    "PASSES": [{"TARGET": "scaled", "FLOAT": true}, {}]}*/
    void main() {
        vec4 first = vec4(gain * IMG_THIS_PIXEL(inputImage).rgb, 1);
        gl_FragColor = PASSINDEX == 0 ? first : IMG_PIXEL(scaled, gl_FragCoord.xy - vec2(1, 0));
    }"#;

#[test]
fn filters_stack_on_the_pass_before_them_and_keep_their_controls_and_buffers_apart() {
    let manifest = "pass = [{ fragment = 'toy.frag' }, { fragment = 'a.fs' }, { fragment = 'b.fs' }]";
    let toy = "void mainImage(out vec4 c, vec2 p) { c = vec4(p.x / 4., 9, -1, 0); }";
    let folder = sketch(manifest, &[("toy.frag", toy), ("a.fs", TWO_PASSES), ("b.fs", TWO_PASSES)]);
    // A filter gets the Shadertoy shader's image as that is shown, from 0 to 1.
    folder.render("s").has(3, 0, &[0.375 * 0.25, 0.25, 0.0, 1.0]);
    folder.render("s --set a.gain=1 --set b.gain=0.8").has(3, 0, &[0.375 * 0.8, 0.8]);
    folder.run("render s -o a.png --set gain=1").fails(&["gain"]);

    folder.write("s/shadepad.toml", format!("format = 1\n{}", manifest.replace("'a.fs'", "'a.fs', bypass = true")));
    folder.render("s").has(3, 0, &[0.625 * 0.5, 0.5]);
}

#[test]
fn a_photo_goes_to_the_first_filter_of_a_chain() {
    let plain = shader("uniform sampler2D u_tex0;", "texture(u_tex0, uv).gbr, 1");
    let manifest = "pass = [{ fragment = 'a.fs' }, { fragment = 'b.fs' }, { fragment = 'c.frag' }]";
    let half = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
        void main() { gl_FragColor = vec4(0.5 * IMG_THIS_PIXEL(inputImage).rgb, 1); }"#;
    let folder = sketch(manifest, &[("a.fs", half), ("b.fs", half), ("c.frag", &plain)]);
    folder.write_image("photo.png", 1, &[[255, 0, 0, 255]]);
    folder.render("s --texture inputImage=photo.png").has(1, 1, &[0.0, 0.0, 0.25, 1.0]);
}

#[test]
fn a_filters_photo_is_clamped_at_its_edges_however_it_is_given() {
    let beyond = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
        void main() { gl_FragColor = IMG_NORM_PIXEL(inputImage, vec2(1.25, 0.5)); }"#;
    let saved = "format = 1\n[textures]\ninputImage = '../photo.png'";
    let files = [("a.fs", beyond), ("saved.fs", beyond), ("saved.fs.values.toml", saved)];
    let folder = sketch("pass = [{ fragment = 'a.fs' }]", &files);
    folder.write_image("photo.png", 2, &[[255, 0, 0, 255], [0, 255, 0, 255]]);
    let chosen = "--texture inputImage=photo.png";
    for sketch in ["s/a.fs photo.png", &format!("s/a.fs {chosen}"), "s/saved.fs", &format!("s {chosen}")] {
        folder.render(&format!("{sketch} --size 2x1")).has(0, 0, &[0.0, 1.0, 0.0]);
    }
}

#[test]
fn a_shadertoy_project_with_a_buffer_is_one_pass() {
    let reads_buffer = serde_json::json!([{ "id": 257, "ctype": "buffer", "channel": 0 }]);
    let tab = |kind, color| {
        let code = format!("void mainImage(out vec4 c, vec2 p) {{ c = texture(iChannel0, vec2(0.5)) {color}; }}");
        serde_json::json!({ "type": kind, "code": code, "inputs": reads_buffer, "outputs": [{ "id": 257 }] })
    };
    let project = serde_json::json!({ "renderpass": [tab("image", "* 2."), tab("buffer", "+ 1.")] }).to_string();
    let last = shader("uniform sampler2D u_previous;", "texture(u_previous, uv).rgb + 0.5, 1");
    let folder =
        sketch("pass = [{ fragment = 'p.json' }, { fragment = 'a.frag' }]", &[("p.json", &project), ("a.frag", &last)]);
    folder.render("s --frames 3").has(0, 0, &[6.5]);
}

#[test]
fn a_texture_that_is_read_by_level_has_mipmaps_unless_something_says_otherwise() {
    let stripes = shader("", "mod(floor(gl_FragCoord.x), 2.0)");
    let files = [
        ("a.frag", stripes.as_str()),
        ("b.frag", &shader("uniform sampler2D a;", "textureLod(a, uv, 9.0)")),
        ("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = textureLod(iChannel0, p / 4., 9.); }"),
    ];
    for (last, red) in [
        ("fragment = 'b.frag'", 0.5),
        ("fragment = 'b.frag', textures.a = { pass = 'a', wrap = 'repeat' }", 0.5),
        ("fragment = 'b.frag', textures.a = { pass = 'a', mipmaps = false }", 0.0),
        ("fragment = 'toy.frag', textures.iChannel0 = { pass = 'a', filter = 'linear', mipmaps = false }", 0.0),
    ] {
        sketch(&format!("pass = [{{ fragment = 'a.frag' }}, {{ {last} }}]"), &files).render("s").has(0, 0, &[red]);
    }
}
