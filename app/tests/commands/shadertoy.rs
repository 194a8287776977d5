//! Shadertoy's shaders and projects, and importing them.

use std::fs;

use serde_json::{Value, json};

use crate::support::{BLUE, Folder, GREEN, RED, WHITE};

fn image(color: &str) -> String {
    format!("void mainImage(out vec4 c, in vec2 p) {{ vec2 uv = p / iResolution.xy; c = vec4({color}); }}")
}

fn input(channel: u32, kind: &str, id: u32, src: &str) -> Value {
    let sampler = json!({"filter": "nearest", "wrap": "clamp", "vflip": "true", "srgb": "false", "internal": "byte"});
    json!({"channel": channel, "ctype": kind, "id": id, "src": src, "sampler": sampler})
}

fn pass(kind: &str, id: u32, code: &str, inputs: &[Value]) -> Value {
    json!({"type": kind, "name": "", "code": code, "inputs": inputs, "outputs": [{"id": id, "channel": 0}]})
}

fn project(passes: &[Value]) -> Value {
    json!({"Shader": {"ver": "0.1", "info": {"id": "abc123", "name": "Trial", "username": ""}, "renderpass": passes}})
}

fn folder(passes: &[Value]) -> Folder {
    Folder::with(&[("p.json", &project(passes).to_string())])
}

/// Buffer B is listed before Buffer A, and so runs before it.
fn chain() -> Vec<Value> {
    let buffers = [input(0, "buffer", 257, ""), input(1, "buffer", 258, "")];
    vec![
        pass("image", 37, &image("texture(iChannel0, uv).ra, texture(iChannel1, uv).r, 0"), &buffers),
        pass("buffer", 258, &image("texture(iChannel0, uv).r"), &buffers),
        pass("buffer", 257, &image("texture(iChannel0, uv).r + STEP, 0, 0, 0.25"), &buffers),
        pass("common", 0, "#define STEP 2.0 // and no line end", &[]),
    ]
}

#[test]
fn a_single_shader_gets_the_sites_uniforms() {
    let render =
        |color: &str, options: &str| Folder::with(&[("a.glsl", &image(color))]).render(&format!("a.glsl {options}"));
    render("iTime, iFrame, iResolution.z, 0", "--time 2 --frames 2 --fps 4").has(0, 0, &[2.25, 9.0, 1.0, 1.0]);
    render("iTime, iFrame, 0, 0", "--time 2 --frames 2 --fps 4 --cold-start").has(0, 0, &[2.25, 1.0]);
    render("iTimeDelta, iFrameRate, iSampleRate, 0", "--fps 4").has(0, 0, &[0.25, 4.0, 44100.0]);
    render("iGlobalTime, HW_PERFORMANCE, iDate.x > 2000.0 && iDate.y < 12.0, 0", "--time 3").has(
        0,
        0,
        &[3.0, 1.0, 1.0],
    );
    render("iMouse.xzw, 0", "--mouse 2,3").has(0, 0, &[2.0, 2.0, 3.0]);
    render("iMouse.xzw, 0", "--mouse 2,3 --frames 2").has(0, 0, &[2.0, 2.0, -3.0]);
}

#[test]
fn shaders_from_every_age_of_the_site_open() {
    for code in [
        "uniform vec2 iResolution; uniform float iTime; void mainImage(out vec4 c, vec2 p) { \
            c = vec4(iResolution.x / 8.); }",
        "const float iFrameRate = .5; void mainImage(out vec4 c, vec2 p) { c = vec4(iFrameRate); }",
        "#define iGlobalTime .5\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(iGlobalTime); }",
        "#define a .5\n#define mainImage(c, p) c = vec4(a)",
        "void mainImage(inout vec4 c, const in vec2 p) { c += .5; }",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(.5); }\n#define vec4 float\n#define xy nonsense",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(.5); st_assert(p.x > 0.); }\n#ifdef ELSEWHERE\n\
            void main() {}\n#endif",
        "uniform vec3 iResolution;\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(iResolution.z); }\n\
         void main() { mainImage(gl_FragColor, gl_FragCoord.xy); gl_FragColor *= .5; }",
    ] {
        Folder::with(&[("a.frag", code)]).render("a.frag").has(0, 0, &[0.5]);
    }
}

#[test]
fn buffers_run_in_the_order_of_the_file_and_keep_their_alpha() {
    folder(&chain()).render("p.json --frames 3").has(0, 0, &[6.0, 0.25, 4.0, 1.0]);
}

#[test]
fn a_common_tab_that_was_saved_twice_counts_once() {
    let common = pass("common", 0, "const float level = 0.5;", &[]);
    folder(&[pass("image", 37, &image("level"), &[]), common.clone(), common]).render("p.json").has(0, 0, &[0.5]);
}

#[test]
fn every_spelling_and_wrapper_gives_the_same_image() {
    let api = project(&chain());
    let respell = |text: String, (from, to): (&str, &str)| text.replace(from, to);
    let changes =
        [("\"ctype\"", "\"type\""), ("\"src\"", "\"filepath\""), (":257", ":\"4dXGR8\""), (":258", ":\"XsXGR8\"")];
    let site = changes.into_iter().fold(api["Shader"].to_string(), respell);
    let folder = folder(&chain());
    let expected = folder.render("p.json --frames 2");
    for text in [site.clone(), format!("\u{feff}[{site}]\r\n"), format!("{{\"numShaders\": 1, \"shaders\": [{site}]}}")]
    {
        folder.write("export.txt", text);
        assert_eq!(folder.render("export.txt --frames 2"), expected);
    }
}

#[test]
fn a_bulk_export_is_checked_whole_and_played_by_choice() {
    let named =
        |id: &str, color: &str| json!({"info": {"id": id}, "renderpass": [pass("image", 37, &image(color), &[])]});
    let folder = Folder::with(&[(
        "all.json",
        &json!([named("one", "1"), named("two", "2"), named("bad", "nothing")]).to_string(),
    )]);
    folder.render("all.json").has(0, 0, &[1.0]);
    folder.render("all.json --project two").has(0, 0, &[2.0]);
    folder.run("check all.json").fails(&["all.json#bad/Image:1:"]);
}

fn cube_project() -> Vec<Value> {
    let cube = "void mainCubemap(out vec4 c, vec2 p, vec3 origin, vec3 ray) { c = vec4(ray, iResolution.x); }";
    let direction = "normalize(vec3[](vec3(3, 1, 2), vec3(-3, 1, 2), vec3(1, 3, 2), vec3(1, -3, 2), vec3(1, 2, 3), \
        vec3(1, 2, -3))[int(p.x)])";
    let error =
        format!("distance(texture(iChannel2, {direction}).xyz, {direction}), texture(iChannel2, vec3(1)).a, 0, 0");
    vec![
        pass("image", 37, &image(&error), &[input(2, "cubemap", 41, "/media/previz/cubemap00.png")]),
        pass("cubemap", 41, cube, &[]),
    ]
}

#[test]
fn the_cube_pass_holds_each_direction_where_it_is_looked_up() {
    let folder = folder(&cube_project());
    folder.run("import p.json -o out").succeeds();
    for path in ["p.json", "out"] {
        let image = folder.render(&format!("{path} --size 6x1"));
        for face in 0..6 {
            image.has(face, 0, &[0.0, 1024.0]);
        }
    }
}

#[test]
fn inputs_without_a_file_have_the_sites_sizes() {
    let inputs = [
        input(0, "keyboard", 33, ""),
        input(1, "musicstream", 9, "https://example.com/song"),
        input(2, "buffer", 260, ""),
    ];
    let color = "iChannelResolution[0].y + iChannelResolution[1].x + iChannelResolution[3].x, \
                 texelFetch(iChannel1, ivec2(0, 1), 0).r - texelFetch(iChannel1, ivec2(0), 0).r, texture(iChannel2, \
                     uv).a + texture(iChannel3, uv).r, 0";
    folder(&[pass("image", 37, &image(color), &inputs)]).render("p.json").has(0, 0, &[515.0, 0.5, 1.0]);
}

fn media_project() -> Folder {
    let inputs = [
        input(0, "texture", 5, "/media/a/corners.png"),
        input(1, "texture", 15, "/media/a/corners.png"),
        input(2, "volume", 39, "/media/a/v.bin"),
    ];
    let color = "texture(iChannel0, uv).g, texture(iChannel1, uv).g, texelFetch(iChannel2, ivec3(0, 0, 1), \
        0).r * iChannelResolution[2].z, 0";
    let folder = folder(&[pass("image", 37, &image(color), &inputs)]);
    folder.write_image("stock/corners.png", 2, &[RED, GREEN, BLUE, WHITE]);
    folder.write(
        "stock/v.bin",
        [&b"BIN\n"[..], &[1, 1, 2].map(u32::to_le_bytes).concat(), &[1, 0, 0, 0], &[0, 255]].concat(),
    );
    folder
}

#[test]
fn stock_media_come_from_a_folder_or_are_stood_in_for() {
    let folder = media_project();
    let real = folder.render("p.json --media stock");
    real.has(3, 3, &[1.0, 0.0, 2.0]).has(0, 3, &[0.0]);
    folder
        .run("render p.json -o a.png --size 4x4")
        .succeeds()
        .reports(&["stand in for the stock media of iChannel0, iChannel1, iChannel2"]);
    assert!(folder.render("p.json").at(0, 3)[0] > 0.1);

    if cfg!(unix) {
        folder.write("config/shadepad/settings.toml", "format = 1\nmedia = 'stock'");
        assert_eq!(folder.render("p.json"), real);
    }
}

#[test]
fn an_imported_project_draws_the_same() {
    for (folder, media) in [(folder(&chain()), ""), (media_project(), ""), (media_project(), "--media stock")] {
        folder.run(&format!("import p.json -o out {media}")).succeeds();
        assert_eq!(folder.render("out --frames 3"), folder.render(&format!("p.json --frames 3 {media}")));
    }
}

#[test]
fn an_import_takes_the_values_keyframes_and_images_along() {
    let code = format!("uniform float red, green;\n{}", image("red, green, texture(iChannel0, uv).b, 1"));
    let folder = folder(&[pass("image", 37, &code, &[])]);
    folder.write_image("blue.png", 1, &[BLUE]);
    let values = "format = 1\nvalues.red = 0.5\ntextures.iChannel0 = 'blue.png'\ntimeline.tracks.green = [[0, 0.25]]";
    folder.write("p.json.values.toml", values);
    folder.run("import p.json -o far/out").succeeds();
    folder.render("far/out").has(0, 0, &[0.5, 0.25, 1.0]);
    folder.write("p.json.values.toml", "damaged");
    folder.run("import p.json -o other").succeeds().reports(&["p.json.values.toml:1:", "it is not imported"]);
}

#[test]
fn a_uniform_that_is_missing_or_has_an_initialiser_gets_advice() {
    let code = format!("uniform float speed = 1.0;\n{}", image("speed * u_audioLevel"));
    let advice = ["`// @default(0.5)`", "declare `uniform float u_audioLevel;`"];
    folder(&[pass("image", 37, &code, &[])]).run("check p.json").fails(&advice);
}

#[test]
fn names_in_an_imported_file_stay_text_and_nothing_is_overwritten() {
    let mut hostile = project(&[pass("image", 37, &image("1"), &[input(0, "texture", 1, "../../secret.png")])]);
    hostile["Shader"]["info"] = json!({"name": "../up\"\n[x", "username": "a\nformat = 9", "id": "../id"});
    hostile["Shader"]["renderpass"][0]["name"] = "../../escape".into();
    let folder = Folder::with(&[("p.json", &json!([hostile, hostile]).to_string())]);
    let written = folder.run("import p.json -o out").succeeds().stdout.replace('\\', "/");
    assert_eq!(
        written,
        "out/001-up-x/image.frag\nout/001-up-x/shadepad.toml\nout/002-up-x/image.frag\nout/002-up-x/shadepad.toml\n"
    );
    folder.render("out/002-up-x").has(0, 0, &[1.0]);

    folder.write("out/001-up-x/image.frag", "mine");
    folder.run("import p.json -o out").fails(&["already exists"]);
    assert_eq!(fs::read_to_string(folder.path("out/001-up-x/image.frag")).unwrap(), "mine");
}

#[test]
fn sound_passes_are_checked_in_both_forms() {
    let with_sound = |code: &str| folder(&[pass("image", 37, &image("1"), &[]), pass("sound", 38, code, &[])]);
    with_sound("vec2 mainSound(int n, float t) { return vec2(t * iSampleRate); }").render("p.json").has(0, 0, &[1.0]);
    let overloaded =
        "vec2 mainSound(int n) { return vec2(n); } vec2 mainSound(int n, float t) { return mainSound(n); }";
    with_sound(overloaded).run("check p.json").succeeds();
    with_sound("#if 1\nvec3 iResolution;\n#endif\nvec2 mainSound(float t) { return vec2(t); }")
        .run("check p.json")
        .succeeds();
    with_sound("vec2 mainSound(in float t) { return vec2(t); }").run("check p.json").succeeds();
    with_sound("vec2 mainSound(float t) {\n return silence; }").run("check p.json").fails(&["p.json#Sound:2:9"]);
}

#[test]
fn json_that_is_not_a_project_is_an_error() {
    for (text, parts) in [
        ("{\"Error\": \"Shader not found\"}", ["p.json:1:1", "error reply from Shadertoy: Shader not found"]),
        ("{\n\"renderpass\": [{\"code\": 1}]}", ["p.json:2:", "expected a string"]),
        ("{\"renderpass\": [", ["p.json:1:", "EOF"]),
        ("[]", ["p.json:1:1", "no `renderpass`"]),
    ] {
        Folder::with(&[("p.json", text)]).run("check p.json").fails(&parts);
    }
}

#[test]
fn the_channel_structs_read_what_their_channels_do() {
    let inputs = [input(1, "buffer", 257, "")];
    let folder = folder(&[
        pass(
            "image",
            37,
            &image("texture(iCh1.sampler, uv).r, iCh1.size.x, float(iCh1.loaded) + iCh1.time, 0"),
            &inputs,
        ),
        pass("buffer", 257, &image("0.5"), &[]),
    ]);
    folder.render("p.json").has(0, 0, &[0.5, 4.0, 1.0]);
    folder.write_image("white.png", 2, &[WHITE; 2]);
    folder.render("p.json --texture iChannel1=white.png").has(0, 0, &[1.0, 2.0, 1.0]);
    folder.write("own.frag", format!("const float iCh0 = 0.25;\n{}", image("iCh0")));
    folder.render("own.frag").has(0, 0, &[0.25]);
}

#[test]
fn a_failed_assertion_paints_its_pixel() {
    let code = "void mainImage(out vec4 c, vec2 p) { c = vec4(.5); st_assert(p.x > 1.); st_assert(p.y > 1., 2); }";
    let image = Folder::with(&[("a.frag", code)]).render("a.frag");
    image.has(1, 1, &[0.5; 3]).has(0, 1, &[1.0, 0.0, 0.0]).has(1, 0, &[0.0, 0.0, 1.0]);
}

#[test]
fn a_clash_with_the_sites_own_code_is_reported_in_the_users_tab() {
    for (code, place, cause) in [
        ("\n\nvoid main() {}", "Image:3:6", "`main` is defined twice"),
        ("void mainImage(out vec4 c, vec2 p) {\n  gl_FragColor = vec4(1);\n}", "Image:2:3", "`gl_FragColor`"),
        ("\n#define mainImage(c, p) c = vec4(t)", "Image:2:", "no variable named `t`"),
        ("float helper() { return 1.; }", "Image:1:1", "`mainImage`"),
    ] {
        let outcome = folder(&[pass("image", 37, code, &[])]).run("check p.json").fails(&[cause]);
        let first = outcome.stderr.lines().find(|line| line.contains("-->")).expect("a place");
        assert!(first.contains(&format!("p.json#{place}")), "{}", outcome.stderr);
    }
}
