//! The conventions of other tools, each recognised from its content, and the built-in library.

use crate::support::{BLUE, Folder, GREEN, RED, WHITE, shader};

fn isf(header: &str, body: &str) -> String {
    format!("/*{{ \"ISFVSN\": \"2\", {header} }}*/\nvoid main() {{ {body} }}\n")
}

fn main_image(directives: &str, color: &str) -> String {
    format!("{directives}\nvoid mainImage(out vec4 c, vec2 p) {{ vec2 uv = p / iResolution.xy; c = vec4({color}); }}\n")
}

/// Red and green above, blue and white below.
fn with_photo(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write_image("photo.png", 2, &[RED, GREEN, BLUE, WHITE]);
    folder
}

#[test]
fn isf_inputs_start_at_their_defaults_however_they_are_spelt() {
    let header = r#""INPUTS": [
        {"NAME": "level", "TYPE": "float", "MIN": 0, "MAX": "0.5"}, {"NAME": "on", "TYPE": "bool", "DEFAULT": 1.0},
        {"name": "mode", "type": "long", "VALUES": [3, 5], "LABELS": ["a", "b"]}, {"NAME": "hit", "TYPE": "event"},
        {"NAME": "spot", "TYPE": "point2D", "DEFAULT": [7, 8]}, {"NAME": "ink", "TYPE": "color", "DEFAULT": [0, 0, 2]},
    ]"#;
    let body = "gl_FragColor = vec4(on && !hit ? level : 0.0, mode, spot.y, ink.b + ink.a);";
    let folder = Folder::with(&[("a.fs", &isf(header, body))]);
    folder.render("a.fs").has(0, 0, &[0.25, 3.0, 8.0, 3.0]);
    folder.render("a.fs --set mode=5 --set hit=true").has(0, 0, &[0.0, 5.0]);
}

#[test]
fn isf_feeds_its_uniforms() {
    let body = "gl_FragColor = vec4(isf_FragNormCoord * RENDERSIZE, TIME + TIMEDELTA, FRAMEINDEX);";
    let folder = Folder::with(&[("a.fs", &isf("", body))]);
    folder.render("a.fs --size 8x4 --time 2 --fps 2 --frames 3 --cold-start").has(5, 1, &[5.5, 1.5, 3.5, 2.0]);
}

#[test]
fn isf_images_are_upright_and_audio_is_silent() {
    let header = r#""IMPORTED": {"stamp": {"PATH": ".\\photo.png"}}, "INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "wave", "TYPE": "audio", "MAX": 16}, {"NAME": "bands", "TYPE": "audioFFT"}]"#;
    let sizes =
        "gl_FragColor = vec4(IMG_SIZE(wave).x, _stamp_imgRect.w, IMG_THIS_PIXEL(wave).r, IMG_THIS_PIXEL(bands).r);";
    let folder = with_photo(&[
        ("filter.fs", &isf(header, "gl_FragColor = IMG_PIXEL(inputImage, gl_FragCoord.xy);")),
        ("stamp.fs", &isf(header, "gl_FragColor = IMG_PIXEL(stamp, vec2(1.5, 1.5));")),
        ("sizes.fs", &isf(header, sizes)),
    ]);
    let fitted = folder.render("filter.fs photo.png --size 16x16");
    fitted.has(2, 13, &[1.0, 0.0, 0.0]).has(2, 2, &[0.0, 0.0, 1.0]);
    folder.render("filter.fs --texture inputImage=photo.png --size 16x16").has(2, 2, &[0.0, 1.0, 0.0]);
    folder.render("stamp.fs photo.png").has(0, 0, &[0.0, 1.0, 0.0]);
    folder.render("sizes.fs photo.png").has(0, 0, &[16.0, 2.0, 0.5, 0.0]);
}

#[test]
fn isf_passes_have_their_own_size_and_format_and_persist() {
    let header = r#""INPUTS": [{"NAME": "cell", "TYPE": "float", "DEFAULT": 2}], "PASSES": [
        {"TARGET": "count", "PERSISTENT": true, "FLOAT": true, "WIDTH": "floor($WIDTH / $cell)", "HEIGHT": 1},
        {"TARGET": "bytes"}, {}]"#;
    let body = "if (PASSINDEX == 0) gl_FragColor = vec4(IMG_THIS_PIXEL(count).r + 1.0, RENDERSIZE, 1);
        else if (PASSINDEX == 1) gl_FragColor = IMG_THIS_PIXEL(count);
        else gl_FragColor = vec4(IMG_THIS_PIXEL(count).rgb, IMG_THIS_PIXEL(bytes).r);";
    Folder::with(&[("a.fs", &isf(header, body))]).render("a.fs --frames 5").has(1, 1, &[5.0, 2.0, 1.0, 1.0]);
}

#[test]
fn isf_1_has_its_own_names_and_may_have_a_vertex_file() {
    let fragment = "\u{feff}\r\n/* {\"PERSISTENT_BUFFERS\": {\"sum\": {\"FLOAT\": true}},\r\n\
        \"PASSES\": [{\"TARGET\": \"sum\"}]} */\r\n\
        varying vec2 mirrored;\r\n\
        void main() { gl_FragColor = IMG_THIS_PIXEL(sum) + vec4(mirrored, vv_FragNormCoord); }";
    let vertex = "varying vec2 mirrored; void main() { vv_vertShaderInit(); mirrored = 1.0 - vv_FragNormCoord; }";
    let folder = Folder::with(&[("a.fs", fragment), ("a.vs", vertex)]);
    folder.render("a.fs --frames 2").has(0, 1, &[1.75, 1.25, 0.25, 0.75]);
    folder.write("other.vs", vertex.replace("1.0 -", "2.0 -"));
    folder.render("a.fs other.vs").has(0, 1, &[1.875, 1.625]);
}

#[test]
fn an_error_in_an_isf_file_is_reported_at_its_line() {
    for (header, parts) in [
        ("\n\"INPUTS\": [}", &["a.fs:2:12", "JSON"][..]),
        ("\"INPUTS\": [\n{\"NAME\": \"a\", \"TYPE\": \"flaot\"}]", &["a.fs:2:23", "did you mean `float`"]),
        ("\"INPUTS\": [\n{\"NAME\": \"a; float b\", \"TYPE\": \"float\"}]", &["a.fs:2:10", "cannot be a name"]),
        ("\"INPUTS\": [\n{\"NAME\": \"TIME\", \"TYPE\": \"float\"}]", &["a.fs:2:10", "the host declares"]),
        ("\"PASSES\": [{\"TARGET\": \"t\",\n\"WIDTH\": \"$WIDTH /\"}]", &["a.fs:2:10", "`WIDTH` of `t`"]),
        ("\"PASSES\": [\n{\"TARGET\": \"t\", \"WIDTH\": \"$cell\"}]", &["a.fs:2:", "no shader has a uniform `cell`"]),
        ("\"IMPORTED\": {\"p\":\n{\"PATH\": \"gone.png\"}}", &["a.fs:2:10", "gone.png: there is no such file"]),
        (&format!("\"INPUTS\": {}", "[".repeat(100_000)), &["a.fs:1:", "nests"]),
    ] {
        Folder::with(&[("a.fs", &isf(header, ""))]).run("render a.fs --size 4x4 -o a.png").fails(parts);
    }
    Folder::with(&[("a.fs", &isf("", "\ngl_FragColor = nothing;"))]).run("check a.fs").fails(&["a.fs:3:16"]);
}

#[test]
fn glslviewer_runs_buffers_then_double_buffers_then_postprocessing() {
    let text = "uniform sampler2D u_buffer0; // 8x2
        uniform sampler2D u_doubleBuffer0; // 0.5
        uniform sampler2D u_scene;
        uniform vec2 u_resolution;
        varying vec2 v_texcoord;
        void main() {
        #if defined(DOUBLE_BUFFER_0)
            gl_FragColor = texture2D(u_doubleBuffer0, v_texcoord);
            gl_FragColor += vec4(texture2D(u_buffer0, v_texcoord).xy, u_resolution);
        #elif defined( BUFFER_0 )
            gl_FragColor = vec4(u_resolution, 0, 0);
        #elif defined(POSTPROCESSING)
            gl_FragColor = -texture2D(u_scene, v_texcoord);
        #else
            gl_FragColor = texture2D(u_doubleBuffer0, v_texcoord) * float(GLSLVIEWER);
        #endif
        }";
    Folder::with(&[("a.frag", text)]).render("a.frag --frames 3").has(2, 2, &[-24.0, -6.0, -6.0, -6.0]);
}

#[test]
fn glslviewer_includes_each_file_once_and_binds_images() {
    let text = "#include \"lygia/first.glsl\"\n#include \"lygia/more/second.glsl\"
        uniform sampler2D u_tex0, u_tex1;
        uniform sampler2D u_texture_0; // photo.png?filtering=nearest
        uniform vec2 u_tex0Resolution;
        void main() { gl_FragColor = vec4(texture2D(u_texture_0, vec2(0.55)).rg, second(), u_tex0Resolution.x); }";
    let folder = with_photo(&[
        ("a.frag", text),
        ("lygia/first.glsl", "float first() { return 3.0; }"),
        ("lygia/more/second.glsl", "#include \"../first.glsl\"\nfloat second() { return 2.0 * first(); }"),
    ]);
    folder.render("a.frag photo.png song.mp3").has(0, 0, &[0.0, 1.0, 6.0, 2.0]);
}

#[test]
fn glslviewer_draws_a_mesh_over_its_background() {
    let text = "#ifdef MODEL_VERTEX_NORMAL\nvarying vec3 v_normal;\n#endif\nvoid main() {
        #ifdef BACKGROUND\ngl_FragColor = vec4(1, 0, 0, 1);\n#else\ngl_FragColor = vec4(v_normal, 1);\n#endif\n}";
    let folder = Folder::with(&[("a.frag", text), ("a.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")]);
    folder.render("a.frag a.obj --size 16x16").has(8, 7, &[0.0, 0.0, 1.0]).has(0, 15, &[1.0, 0.0, 0.0]);
}

#[test]
fn vscode_channels_join_files_into_passes_that_feed_back() {
    let directives = "#include \"shared/channels.glsl\"\r\n#iChannel0 \"self\" // the last frame";
    let folder = Folder::with(&[
        ("a.glsl", &main_image(directives, "texture(iChannel7, uv).ra, texture(iChannel0, uv).a, iFrame + 5")),
        ("shared/channels.glsl", "#iChannel7 \"file://count.glsl\""),
        ("shared/count.glsl", &main_image("#iChannel0 \"file://count.glsl\"", "texture(iChannel0, uv) + 2.0")),
    ]);
    folder.render("a.glsl --frames 3").has(1, 2, &[6.0, 6.0, 6.0, 1.0]);
}

#[test]
fn vscode_images_take_their_settings() {
    let flat = "#iChannel1::WrapMode \"Mirror\"\n#iChannel1 \"file://photo.png\"\n#iChannel1::MagFilter \"Nearest\"";
    let cube = "#iChannel0 \"sky_{}.png\"\n#iChannel0::Type \"CubeMap\"";
    let folder = with_photo(&[
        ("flat.glsl", &main_image(flat, "texture(iChannel1, vec2(1.45, 0.55)).rg, iChannelResolution[1].x, 1")),
        ("cube.glsl", &main_image(cube, "texture(iChannel0, vec3(0, -1, 0))")),
    ]);
    for face in ["px", "nx", "py", "ny", "pz", "nz"] {
        folder.write_image(&format!("sky_{face}.png"), 1, &[if face == "ny" { GREEN } else { RED }]);
    }
    folder.render("flat.glsl").has(0, 0, &[0.0, 1.0, 2.0]);
    folder.render("cube.glsl").has(0, 0, &[0.0, 1.0, 0.0]);
}

#[test]
fn vscode_declares_uniforms_and_keys_for_a_main_too() {
    let text = "#iUniform float gain = 1.5 in { 0, 4 } step .5\n#iUniform color3 ink = color3(0.25)\n#iKeyboard
        #iUniform ivec2 cells = ivec2(3, -4)
        void main() { gl_FragColor = vec4(gain * ink.b, cells.y, isKeyDown(Key_A) ? 0 : Key_Z, iResolution.x); }";
    let folder = Folder::with(&[("a.glsl", text), ("bare.glsl", "void main() { gl_FragColor = vec4(iTime); }")]);
    folder.render("a.glsl").has(0, 0, &[0.375, -4.0, 90.0, 4.0]);
    folder.render("bare.glsl --time 3").has(0, 0, &[3.0]);
}

#[test]
fn a_vscode_vertex_shader_draws_one_triangle() {
    let vertex = "out float shade;
        void main() { shade = iTime; gl_Position = vec4(2 * ivec2(gl_VertexID & 1, gl_VertexID >> 1) - 1, 0, 1); }";
    let folder =
        Folder::with(&[("a.glsl", &main_image("#iVertex \"v.glsl\"\nin float shade;", "shade")), ("v.glsl", vertex)]);
    folder.render("a.glsl --time 2").has(0, 0, &[2.0]).has(3, 3, &[0.0]);
}

#[test]
fn an_error_in_a_vscode_directive_is_reported_at_its_line() {
    for (directive, cause) in [
        ("#iChannel12 \"self\"", "only `iChannel0` to `iChannel9`"),
        ("#iChannel0 self", "in quotes"),
        ("#iChannel0 \"gone.glsl\"", "gone.glsl: there is no such file"),
        ("#iChannel0::WrapMode \"Repaet\"", "did you mean `Repeat`"),
        ("#iUniform vec3 a = vec3(1, 2)", "expected 3 numbers, not 2"),
        ("#iUniform float a = 1 in { 0 }", "expected `,` before `}`"),
        ("float wrong = nothing;", "nothing"),
    ] {
        let folder = Folder::with(&[("a.glsl", &main_image(&format!("#iKeyboard\n{directive}"), "1"))]);
        folder.run("check a.glsl").fails(&["a.glsl:2:", cause]);
    }
}

#[test]
fn bonzomatic_reads_its_configuration_and_its_previous_frame() {
    let text = "#version 410 core
        uniform float fGlobalTime, knob;
        uniform sampler1D texFFT;
        uniform sampler2D texLogo, texPreviousFrame;
        in vec2 out_texcoord;
        layout(location = 0) out vec4 out_color;
        void main() {
            float count = texture(texPreviousFrame, out_texcoord).g + 0.2 + texture(texFFT, 0.1).r;
            out_color = vec4(texture(texLogo, vec2(0.5, 0.25)).r, count, knob * fGlobalTime, 0);
        }";
    let config = r#"{"textures": {"texLogo": "logo.png", "texUnused": "gone.png",}, "midi": {"knob": 16,},}"#;
    let folder = Folder::with(&[("shader.glsl", text), ("config.json", config)]);
    folder.write_image("logo.png", 1, &[[188, 0, 0, 255], BLUE]);
    folder.render("shader.glsl --frames 3 --fps 1 --set knob=0.4 --cold-start").has(1, 1, &[0.503, 0.6, 0.8, 1.0]);
    folder.write("config.json", "{\n\"textures\" }");
    folder.run("check shader.glsl").fails(&["config.json:2:"]);
}

#[test]
fn the_sandbox_has_a_surface_a_centred_mouse_and_a_back_buffer_of_bytes() {
    let surface = "uniform vec2 mouse, surfaceSize; varying vec2 surfacePosition;
        void main() { gl_FragColor = vec4(surfacePosition, surfaceSize.x, mouse.x); }";
    let trail = "uniform float time; uniform vec2 resolution; uniform sampler2D backbuffer;
        void main() { gl_FragColor = texture2D(backbuffer, gl_FragCoord.xy / resolution) + vec4(0.2, 0.6, time, 0); }";
    let folder = Folder::with(&[("surface.frag", surface), ("trail.frag", trail)]);
    folder.render("surface.frag --size 8x4").has(0, 3, &[-0.875, 0.375, 2.0, 0.5]);
    folder.render("trail.frag --frames 2 --fps 5 --cold-start").has(0, 0, &[0.4, 1.0, 0.2]);
}

#[test]
fn every_style_of_twigl_draws_the_same() {
    for text in [
        "precision highp float; uniform vec2 resolution; uniform float time, frame; uniform sampler2D backbuffer;
         void main() { gl_FragColor = vec4(time, frame, texture2D(backbuffer, vec2(0)).b + resolution.x, 0); }",
        "precision highp float; uniform vec2 r; uniform float t, f; uniform sampler2D b; out vec4 o;
         void main() { o = vec4(t, f, texture(b, vec2(0)).b + r.x, 0); }",
        "const float PI = 3.; void main() { gl_FragColor = vec4(t, f, texture2D(b, gl_FragCoord.xy / r).b + r.x, 0); }",
        "o.rg += vec2(t, f); o.b = texture(b, FC.xy / r).b + r.x; // no line end",
        "o1.a = texture(b1, FC.xy / r).a + r.x; o0.rgb = vec3(t, f, o1.a);",
    ] {
        Folder::with(&[("a.glsl", text)]).render("a.glsl --time 1 --fps 1 --frames 3 --cold-start").has(
            1,
            1,
            &[3.0, 3.0, 12.0, 1.0],
        );
    }
}

#[test]
fn twigl_has_its_helpers() {
    let turns =
        "o.rgb = vec3((rotate2D(PI / 2.) * vec2(1, 0)).y, (rotate3D(PI2 / 4., vec3(0, 0, 2)) * vec3(1, 0, 0)).y, 0)
        + hsv(2. / 3., 1., 3.);";
    let noise =
        "vec2 p = FC.xy / 48.; o.rgb = vec3(snoise2D(p), snoise3D(p.xyx + .3), snoise4D(p.xyyx * vec4(1, 1, .3, .6)));";
    let folder = Folder::with(&[("turns.glsl", turns), ("noise.glsl", noise), ("wrong.glsl", "o += 1.;\no += q;")]);
    folder.render("turns.glsl").has(0, 0, &[1.0, 1.0, 3.0]);
    folder.run("check wrong.glsl").fails(&["wrong.glsl:2:6"]);
    assert_smooth(&folder.render("noise.glsl --size 256x128"), -1.0, 0.25);
}

/// Red, green and blue each stay between `lowest` and 1, use over half of that, and never leap between neighbours.
#[track_caller]
fn assert_smooth(image: &crate::support::Image, lowest: f32, leap: f32) {
    for channel in 0..3 {
        let values: Vec<f32> = image.0.pixels().map(|pixel| pixel[channel]).collect();
        let (low, high) = values.iter().fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)));
        assert!(low >= lowest && high <= 1.0 && high - low > 0.5 * (1.0 - lowest), "{channel}: {low} to {high}");
        let mut neighbours = values.chunks(image.0.width() as usize).flat_map(|row| row.windows(2));
        assert!(neighbours.all(|pair| (pair[0] - pair[1]).abs() < leap), "{channel} leaps");
    }
}

#[test]
fn a_dialect_can_be_named_and_plain_glsl_stays_plain() {
    let folder = Folder::with(&[
        ("bare.fs", "void main() { gl_FragColor = vec4(TIME); }"),
        ("timed.frag", &shader("uniform float time;", "time")),
        ("annotated.frag", &shader("uniform float time; // @default(5)", "time")),
        ("own.frag", &shader("uniform float time = 7.0;", "time")),
    ]);
    folder.render("bare.fs --dialect isf --time 2").has(0, 0, &[2.0]);
    folder.render("timed.frag --time 2").has(0, 0, &[2.0]);
    folder.render("timed.frag --time 2 --dialect glsl").has(0, 0, &[0.0]);
    folder.render("timed.frag --time 2 --set time=3").has(0, 0, &[3.0]);
    folder.render("own.frag --time 2").has(0, 0, &[7.0]);
    folder.render("annotated.frag --time 2").has(0, 0, &[5.0]);
}

fn with_library(color: &str) -> Folder {
    let includes = ["color", "hash", "noise", "sdf"].map(|name| format!("#include \"lib/{name}.glsl\"\n")).concat();
    Folder::with(&[("a.frag", &format!("#version 300 es\nprecision highp float;\n{}", shader(&includes, color)))])
}

#[test]
fn the_library_measures_distances_and_converts_colours() {
    for (color, expected) in [
        (
            "sdBox(vec3(4, 5, 0), vec3(1)), sdBox(vec2(0.5, 0), vec2(1)),
             sdTorus(vec3(0), 3., 1.), smoothMin(1., 1., 2.)",
            [5.0, -0.5, 2.0, 0.5],
        ),
        (
            "sdPolygon(vec2(0, 3), 5, 1.), sdPolygon(vec2(0), 3, 1.),
             sdSegment(vec2(1, 2), vec2(0), vec2(4, 0)), sdCylinder(vec3(0, 3, 0), 1., 1.)",
            [2.0, -0.5, 2.0, 2.0],
        ),
        ("linearToOklab(vec3(1, 0, 0)), srgbToLinear(vec3(0.5)).r", [0.628, 0.225, 0.126, 0.214]),
        ("oklabToLinear(linearToOklab(vec3(0.1, 0.5, 0.9))), linearToSrgb(vec3(0.214)).r", [0.1, 0.5, 0.9, 0.5]),
        ("hsvToRgb(vec3(0.25, 1, 1)), toneMap(vec3(1000)).r", [0.5, 1.0, 0.0, 1.0]),
    ] {
        with_library(color).render("a.frag").has(0, 0, &expected);
    }
}

#[test]
fn the_librarys_noise_is_smooth_across_zero_and_its_hash_is_even() {
    let noises =
        "valueNoise(vec3(8. * uv - 4., 0.3)), fractalNoise(8. * uv - 4., 2), .5 + .5 * gradientNoise(8. * uv - 4.), 1";
    assert_smooth(&with_library(noises).render("a.frag --size 128x128"), 0.0, 0.2);

    let image = with_library("cellRandom(gl_FragCoord.xy)").render("a.frag --size 64x64").0;
    let mut quarters = [0; 4];
    for pixel in image.pixels() {
        quarters[(4.0 * pixel[0]) as usize] += 1;
    }
    assert!(quarters.iter().all(|count| (900..1150).contains(count)), "{quarters:?}");
}

#[test]
fn the_gallerys_path_tracer_converges_as_it_runs() {
    let folder = Folder::with(&[]);
    let [first, later, last] =
        [1, 24, 25].map(|frames| folder.render(&format!("<built-in>/marbles --size 32x18 --frames {frames}")).0);
    let change = |from: &[f32]| from.iter().zip(last.iter()).map(|(a, b)| (a - b).abs()).sum::<f32>();
    assert!(change(&later) < 0.2 * change(&first), "{} and {}", change(&later), change(&first));
}

#[test]
fn any_isf_pass_may_describe_the_buffer_that_it_draws_to() {
    let code = r#"/*{"PASSES": [{"TARGET": "sum"}, {"TARGET": "sum", "FLOAT": true}, {}]}*/
        void main() { gl_FragColor = PASSINDEX < 2 ? vec4(3.0) : IMG_THIS_PIXEL(sum) / 4.0; }"#;
    Folder::with(&[("a.fs", code)]).render("a.fs").has(0, 0, &[0.75]);
}
