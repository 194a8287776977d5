//! Shadertoy projects from `bake`, in a real browser's WebGL 2.

use serde_json::Value;

use crate::baked_projects::{baked, tab_names};
use crate::browser::{Browser, share_alike, swiftshader};
use crate::drivers::with_gallery;
use crate::support::{Folder, Outcome, shader};

/// Bakes a sketch, and compares the last of `frames` in WebGL 2 with `render` on the same driver.
#[track_caller]
fn plays_in_webgl(folder: &Folder, sketch: &str, [width, height]: [u32; 2], frames: &[u32]) -> Value {
    let (project, mut browser) = (baked(folder, sketch), Browser::start(folder));
    for count in frames {
        let mut render =
            folder.command(&format!("render {sketch} --size {width}x{height} --frames {count} -o out.png"));
        Outcome::of(render.env("VK_ICD_FILENAMES", swiftshader())).succeeds();
        let wanted = image::open(folder.path("out.png")).expect("an image").into_rgba8();
        let share = share_alike(&browser.shadertoy_frame(&project, [width, height], *count), &wanted);
        assert!(share >= 0.98, "{sketch} after {count} frames: only {share} of the pixels are alike");
    }
    project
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
