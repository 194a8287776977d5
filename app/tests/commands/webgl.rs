//! Shadertoy projects in a real browser's WebGL 2: those from `bake`, and inputs that `render` has to read as it does.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::baked_projects::{baked, tab_names};
use crate::browser::{Browser, share_alike, swiftshader};
use crate::drivers::with_gallery;
use crate::support::{Folder, Outcome, shader};

/// Compares the last of each number of `frames` of a project in WebGL 2 with `render` of a sketch on the same driver.
#[track_caller]
fn compare(folder: &Folder, project: &Value, sketch: &str, [width, height]: [u32; 2], frames: &[u32]) {
    let mut browser = Browser::start(folder);
    for count in frames {
        let mut render =
            folder.command(&format!("render {sketch} --size {width}x{height} --frames {count} -o out.png"));
        Outcome::of(render.env("VK_ICD_FILENAMES", swiftshader())).succeeds();
        let wanted = image::open(folder.path("out.png")).expect("an image").into_rgba8();
        assert!(wanted.pixels().any(|pixel| *pixel != wanted[(0, 0)]), "{sketch} is flat after {count} frames");
        let share = share_alike(&browser.shadertoy_frame(project, [width, height], *count), &wanted);
        assert!(share >= 0.98, "{sketch} after {count} frames: only {share} of the pixels are alike");
    }
}

#[track_caller]
fn plays_in_webgl(folder: &Folder, sketch: &str, size: [u32; 2], frames: &[u32]) -> Value {
    let project = baked(folder, sketch);
    compare(folder, &project, sketch, size, frames);
    project
}

/// `color` is an expression of `uv` and `at`. Each input has its id, its kind, its file and its filter.
fn tab(kind: &str, id: u32, color: &str, inputs: &[(u32, &str, &str, &str)]) -> Value {
    let input = |(channel, &(id, kind, path, filter)): (usize, _)| {
        let sampler = json!({ "filter": filter, "wrap": "repeat", "vflip": "false" });
        json!({ "id": id, "ctype": kind, "src": path, "channel": channel, "sampler": sampler })
    };
    let entry = if kind == "cubemap" {
        "mainCubemap(out vec4 c, vec2 at, vec3 o, vec3 ray)"
    } else {
        "mainImage(out vec4 c, vec2 at)"
    };
    let code = format!("void {entry} {{ vec2 uv = at / iResolution.xy; c = vec4({color}); }}");
    json!({ "type": kind, "code": code, "inputs": Vec::from_iter(inputs.iter().enumerate().map(input)), "outputs": [{ "id": id }] })
}

#[test]
fn coral_fits_into_four_buffers_and_grows_the_same_in_webgl() {
    let folder = with_gallery().0;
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
fn cube_a_has_the_browsers_faces_feedback_and_mipmaps() {
    let cube = [(41, "cubemap", "", "mipmap")];
    let faces = "0.3 + 0.3 * sin(7. * ray) + 0.2 * uv.xyx + 0.4 * texture(iChannel0, ray.yzx).rgb, 1";
    let ray = "vec3(sin(3.14 * uv.y) * sin(6.28 * uv.x + vec2(0, 1.57)), cos(3.14 * uv.y))";
    let image = tab("image", 37, &format!("textureLod(iChannel0, {ray}, 7. * uv.x)"), &cube);
    let project = json!({ "Shader": { "renderpass": [image, tab("cubemap", 41, faces, &cube)] } });
    compare(&Folder::with(&[("a.json", &project.to_string())]), &project, "a.json", [64, 32], &[2]);
}

#[test]
fn a_volume_and_an_srgb_image_are_filtered_as_in_the_browser() {
    let bytes =
        Vec::from_iter((0..4 * 24u32).map(|index| if index % 4 == 3 { 255 } else { (index * 101 % 256) as u8 }));
    let color = "uv.y < 0.5 ? texture(iChannel0, vec3(2. * uv, 5. * uv.x * uv.y)) : texture(iChannel1, 2. * uv)";
    let image = tab("image", 37, color, &[(1, "volume", "", "linear"), (2, "texture", "", "linear")]);
    let media =
        json!({ "1": { "size": [4, 3, 2], "bytes": bytes }, "2": { "size": [6, 4], "bytes": bytes, "isSrgb": true } });
    let manifest = "format = 1\n[[pass]]\nfragment = 'a.frag'\n\
                    textures.iChannel0 = { file = 'volume.bin', kind = 'volume', flip = false, mipmaps = false }\n\
                    textures.iChannel1 = { file = 'image.png', srgb = true, flip = false, mipmaps = false }";
    let folder = Folder::with(&[("shadepad.toml", manifest), ("a.frag", image["code"].as_str().unwrap())]);
    let header = [*b"BIN\n", 4u32.to_le_bytes(), 3u32.to_le_bytes(), 2u32.to_le_bytes(), [4, 0, 0, 0]];
    folder.write("volume.bin", [header.as_flattened(), &bytes].concat());
    folder.write_image("image.png", 6, bytes.as_chunks().0);
    compare(&folder, &json!({ "Shader": { "renderpass": [image], "media": media } }), ".", [64, 32], &[1]);
}

#[test]
fn a_dragged_mouse_gives_the_sites_values_in_each_frame() {
    let buffer = [(257, "buffer", "", "nearest")];
    let log = tab("buffer", 257, "int(at.x) == iFrame ? iMouse : texture(iChannel0, uv)", &buffer);
    let image = tab("image", 37, "vec3(0.5 + texture(iChannel0, uv)[int(at.y)] / 16.), 1", &buffer);
    // Before the click, in its frame, while the button is held, and after it is let go.
    let mouse = [[0, 0, 0, 0], [2, 1, 2, 1], [5, 3, 2, -1], [6, 2, 2, -1], [6, 2, -2, -1], [6, 2, -2, -1]];
    let project = json!({ "Shader": { "renderpass": [image, log], "mouse": mouse } });
    let take = "format = 1\n[take]\nformat = 1\nsteps = \'\'\'\nclip rate=60 start=0\n\
                1 size=8,4 hover=2,1 buttons=1,0,0 click=2,1 drag=2,1\n2 hover=5,3 drag=5,3\n3 hover=6,2 drag=6,2\n\
                4..5 hover=7,0 buttons=0,0,0\n\'\'\'";
    let folder = Folder::with(&[("a.json", &project.to_string()), ("a.json.values.toml", take)]);
    compare(&folder, &project, "a.json", [8, 4], &[6]);
}

#[test]
fn the_audio_texture_is_what_the_browsers_analyser_gives() {
    let code = "void mainImage(out vec4 c, vec2 at) { c = texelFetch(iChannel0, ivec2(at), 0); }";
    let folder = Folder::with(&[("a.frag", code)]);
    let wave = |time: f64| 0.4 * time * (2500.0 * time).sin() + 0.02 * (9000.0 * time * (1.0 + time)).sin();
    folder.write_audio("tone.wav", 44_100, 1.0, |time| [wave(time); 2]);
    // The site reads the analyser once in each frame. An offline context stops only at multiples of 128 samples.
    let script = format!(
        "(async () => {{
            const context = new OfflineAudioContext(1, 44100, 44100), analyser = context.createAnalyser();
            const file = Uint8Array.from(atob('{}'), (it) => it.charCodeAt(0));
            const source = new AudioBufferSourceNode(context, {{ buffer: await context.decodeAudioData(file.buffer) }});
            source.connect(analyser).connect(context.destination);
            source.start();
            const spectrum = new Uint8Array(512);
            for (let frame = 1; frame <= 31; frame++) {{
                const time = Math.round(frame * 735 / 128) * 128 / 44100;
                context.suspend(time).then(() => (analyser.getByteFrequencyData(spectrum), context.resume()));
            }}
            await context.startRendering();
            return [...spectrum];
        }})()",
        BASE64_STANDARD.encode(std::fs::read(folder.path("tone.wav")).unwrap())
    );
    let wanted: Vec<u8> = serde_json::from_value(Browser::start(&folder).evaluate(&script)).unwrap();
    let image = folder.render(&format!("a.frag --texture iChannel0=tone.wav --size 512x2 --time {}", 31.0 / 60.0));
    let actual = Vec::from_iter((0..512).map(|bin| (255.0 * image.at(bin, 0)[0]).round() as u8));
    let alike = actual.iter().zip(&wanted).filter(|(a, b)| a.abs_diff(**b) <= 8).count();
    assert!(wanted.iter().filter(|&&level| level > 50).count() > 20 && alike >= 502, "{actual:?}\n{wanted:?}");
}

#[test]
fn a_sampler_that_the_shader_declares_reads_the_first_channel() {
    let mut image = tab("image", 37, "texture(unset, uv)", &[(257, "buffer", "", "linear")]);
    image["code"] = format!("uniform sampler2D unset;\n{}", image["code"].as_str().unwrap()).into();
    let project = json!({ "Shader": { "renderpass": [image, tab("buffer", 257, "uv, 0, 1", &[])] } });
    compare(&Folder::with(&[("a.json", &project.to_string())]), &project, "a.json", [8, 8], &[1]);
}

#[test]
fn what_would_clash_with_the_sites_prelude_is_baked_away() {
    let image = "void mainImage(out vec4 c, vec2 at) { c = vec4(at / iResolution.xy, 0, 1); }";
    for start in ["#version 300 es", "uniform vec3 iResolution;"] {
        plays_in_webgl(&Folder::with(&[("a.frag", &format!("{start}\n{image}"))]), "a.frag", [8, 8], &[1]);
    }
    let both = Folder::with(&[("a.frag", &format!("{image}\nvec2 mainSound(int n, float t) {{ return vec2(t); }}"))]);
    let sound = baked(&both, "a.frag")["Shader"]["renderpass"][1]["code"].to_string();
    assert!(sound.contains("mainSound") && !sound.contains("iResolution"), "{sound}");
}
