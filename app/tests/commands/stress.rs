//! Large sketches, broken media, a full disk, and files from other systems.

use std::fs;

use crate::support::{Folder, GREEN, RED, shader};

const SHOW: &str = "uniform sampler2D u_tex0; varying vec2 uv; void main() { gl_FragColor = texture(u_tex0, uv); }";

#[test]
fn sixty_four_passes_each_add_to_the_one_before() {
    let folder = Folder::with(&[("p0.frag", &shader("", "1"))]);
    let mut manifest = String::from("format = 1\n[[pass]]\nfragment = 'p0.frag'\n");
    for pass in 1..64 {
        let before = format!("p{}", pass - 1);
        let code = shader(&format!("uniform sampler2D {before};"), &format!("texture({before}, uv) + {pass}.0"));
        folder.write(&format!("p{pass}.frag"), code);
        manifest += &format!("[[pass]]\nfragment = 'p{pass}.frag'\n");
    }
    folder.write("shadepad.toml", manifest);
    folder.render(". --baseline").has(3, 3, &[1.0 + 63.0 * 32.0]);
}

#[test]
fn a_thousand_uniforms_each_get_their_value() {
    let declarations = String::from_iter((0..1000).map(|index| format!("uniform float v{index} = 1.0;\n")));
    let sum = Vec::from_iter((0..1000).map(|index| format!("v{index}"))).join(" + ");
    let values = String::from_iter((0..500).map(|index| format!("v{} = 3\n", 2 * index)));
    let folder = Folder::with(&[("a.frag", &shader(&declarations, &sum))]);
    folder.write("a.frag.values.toml", format!("format = 1\n[values]\n{values}"));
    folder.render("a.frag --baseline --set v999=11").has(0, 0, &[2010.0]);
}

#[test]
fn an_image_of_8k_goes_out_and_comes_in_on_the_baseline() {
    let corner = "all(equal(ivec2(gl_FragCoord), ivec2(7679, 4319))), 1, 0, 1";
    let fetch = "texelFetch(u_tex0, ivec2(gl_FragCoord) + ivec2(7676, 4316), 0)";
    let folder =
        Folder::with(&[("a.frag", &shader("", corner)), ("b.frag", &shader("uniform sampler2D u_tex0;", fetch))]);
    folder.run("render a.frag --baseline --size 7680x4320 -o a.png").succeeds();
    folder.render("b.frag a.png --baseline").has(3, 3, &[1.0, 1.0]).has(2, 3, &[0.0, 1.0]).has(3, 2, &[0.0, 1.0]);
}

#[test]
fn media_that_break_off_play_in_part_or_are_named() {
    let folder = Folder::with(&[("a.frag", SHOW)]);
    let images = ["png", "jpg", "gif", "webp", "exr"].map(|kind| (kind, "testsrc=s=64x48 -frames:v 1"));
    let sounds = ["wav", "mp3", "ogg", "flac"].map(|kind| (kind, "sine=d=1"));
    let videos = ["mp4", "webm"].map(|kind| (kind, "testsrc=s=64x48:d=1"));
    for (kind, source) in [&images[..], &sounds, &videos].concat() {
        let name = format!("a.{kind}");
        folder.ffmpeg(&format!("-f lavfi -i {source} {name}"));
        let whole = fs::read(folder.path(&name)).unwrap();
        for length in [0, 20, whole.len() * 2 / 3] {
            folder.write(&name, &whole[..length]);
            let outcome = folder.run(&format!("render a.frag {name} --time 0.9 --size 2x2 -o out.png"));
            if length <= 20 || outcome.status != Some(0) {
                outcome.fails(&[&format!("{name}: cannot be read as")]);
            }
        }
    }
}

#[test]
fn media_beyond_a_limit_are_refused_by_name() {
    let folder = Folder::with(&[("a.frag", SHOW)]);
    folder.write_image("wide.png", 8193, &[RED; 8193]);
    folder.ffmpeg("-f lavfi -i color=s=8200x2:d=0.1 -c:v ffv1 wide.mkv");
    for name in ["huge.png", "huge.wav"] {
        fs::File::create(folder.path(name)).unwrap().set_len((1 << 30) + 1).unwrap();
    }
    for (name, limit) in
        [("wide.png", "8192"), ("wide.mkv", "8192"), ("huge.png", "1024 MiB"), ("huge.wav", "1024 MiB")]
    {
        folder.run(&format!("render a.frag {name} --baseline -o out.png")).fails(&[&format!("{name}:"), limit]);
    }
}

/// A limit on the size of files makes writes fail as a full disk does, and needs no privileges. It cannot be put on a
/// process that draws, as a software driver may keep its memory in a file.
#[cfg(unix)]
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 4; exec";

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file_and_no_half_sketch() {
    let terms = Vec::from_iter((0..400).map(|term| format!("sin({term}.0 * p.x)"))).join(" + ");
    let long = format!("void mainImage(out vec4 c, vec2 p) {{ c = vec4({terms}); }}");
    let passes = [("buffer", "void mainImage(out vec4 c, vec2 p) {}"), ("image", &long)];
    let passes = passes.map(|(kind, code)| serde_json::json!({ "type": kind, "code": code }));
    let project = serde_json::json!({ "renderpass": passes }).to_string();
    let folder = Folder::with(&[("p.json", &project), ("out/a.wgsl", "the good one")]);
    let on_full_disk = |arguments: &str| {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("{FULL_DISK} \"$0\" {arguments}"), env!("CARGO_BIN_EXE_shadepad")]);
        crate::support::Outcome::of(shell.current_dir(folder.path("")))
    };

    on_full_disk("compile p.json -o out/a.wgsl").fails(&["a.wgsl: cannot be written"]);
    on_full_disk("import p.json -o out").fails(&["image.frag: cannot be written"]);
    assert_holds_only(&folder, "a.wgsl");
    folder.run("import p.json -o out").succeeds();
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_under_ffmpeg_leaves_the_old_video() {
    use std::os::unix::fs::PermissionsExt;
    let noise = "fract(sin(gl_FragCoord.xyx * gl_FragCoord.yxx * vec3(12.9, 78.2, 37.7)) * 43758.5), 1";
    let folder = Folder::with(&[("a.frag", &shader("", noise)), ("out/a.mp4", "the good one")]);
    folder.write("bin/ffmpeg", format!("#!/bin/sh\nPATH=$DEFAULT_PATH\n{FULL_DISK} ffmpeg \"$@\""));
    fs::set_permissions(folder.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut render = folder.command("render a.frag --size 128x128 --frames 3 -o out/a.mp4");
    render.env("DEFAULT_PATH", std::env::var_os("PATH").unwrap()).env("PATH", folder.path("bin"));
    crate::support::Outcome::of(&mut render).fails(&["a.mp4: cannot be written: ffmpeg says"]);
    assert_holds_only(&folder, "a.mp4");
}

#[cfg(unix)]
#[track_caller]
fn assert_holds_only(folder: &Folder, name: &str) {
    assert_eq!(folder.path("out").read_dir().expect("a folder").count(), 1);
    assert_eq!(fs::read_to_string(folder.path("out").join(name)).expect("the file"), "the good one");
}

#[test]
fn a_sketch_from_windows_draws_the_same_in_any_locale() {
    let manifest = "format = 1\n# Größe\n[[pass]]\nfragment = 'Shaders\\Main.FRAG'\ntextures.t = 'BILDER\\Grün.png'\n";
    let main = "#include \"..\\Common.glsl\"\nuniform sampler2D t; uniform float a, b;\n\
                void main() { gl_FragColor = vec4(K, texture(t, vec2(0.5)).g, a, b); }\n";
    let project = r#"{"renderpass": [{"type": "image",
        "code": "// é\r\nvoid mainImage(out vec4 c, vec2 p) {\r\n c = vec4(0.5); }"}]}"#;
    let files = [
        ("ShadePad.toml", manifest),
        ("shaders/main.frag", main),
        ("common.glsl", "#define K \\\n 0.25\n"),
        ("shadepad.values.toml", "format = 1\n[values]\na = 0.5\n"),
        ("b.rocket", "<?xml version='1.0'?>\n<tracks><track name='b'>\n<key row='0' value='0,75'/></track></tracks>\n"),
        ("p.JSON", project),
    ];
    let encodings: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (encode, locale) in encodings.into_iter().zip(["de_DE.UTF-8", "tr_TR.ISO-8859-9", "C"]) {
        let folder = Folder::with(&[]);
        folder.write_image("bilder/grün.PNG", 1, &[GREEN]);
        for (name, text) in &files {
            folder.write(name, encode(format!("\u{feff}{}", text.replace('\n', "\r\n"))));
        }
        folder.render_with(". --rocket b.rocket", &[("LC_ALL", locale)]).has(0, 0, &[0.25, 1.0, 0.5, 0.75]);
        folder.render_with("p.JSON", &[("LC_ALL", locale)]).has(0, 0, &[0.5]);
    }
}
