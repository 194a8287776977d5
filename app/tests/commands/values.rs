//! The values file, as `render` reads it. The window's tests write it.

use crate::support::{Folder, GREEN, RED, shader};

/// Every later release must read this as it is.
const FORMAT_1: &str = r#"format = 1

[values]
gain = 0.5
lit = true
pair = [0.25, 1]
gone = 3

[presets.Dawn.values]
gain = 0.01
lit = false

[presets."Late night".values]
gain = 1
lit = true
pair = [1, 1]

[unknown]
key = "is passed over"
"#;

fn sketch(values: &str) -> Folder {
    let declarations = "uniform float gain; // @log\nuniform bool lit;\nuniform vec2 pair = vec2(0.5);";
    Folder::with(&[("a.frag", &shader(declarations, "gain, lit, pair")), ("a.frag.values.toml", values)])
}

#[test]
fn saved_values_are_used_and_set_wins() {
    for text in [FORMAT_1.to_owned(), format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"))] {
        sketch(&text).render("a.frag --set lit=0").has(0, 0, &[0.5, 0.0, 0.25, 1.0]);
    }
}

#[test]
fn a_value_applies_only_to_a_control_that_it_fits() {
    let folder = sketch("format = 1\n[values]\ngain = 0.5\npair = [1, 1]\nu_time = 1");
    folder.write("a.frag", shader("uniform int gain = 2; uniform float pair, u_time;", "gain, pair, u_time, 1"));
    folder.render("a.frag").has(0, 0, &[2.0, 0.0, 0.0]);
}

#[test]
fn presets_are_applied_blended_and_suggested() {
    let folder = sketch(&FORMAT_1.replace("Late night", "Night"));
    folder.render("a.frag --preset Dawn --set lit=1").has(0, 0, &[0.01, 1.0, 0.5, 0.5]);
    folder.render("a.frag --preset Dawn --blend Night=0.5").has(0, 0, &[0.1, 1.0, 0.75, 0.75]);
    folder.run("render a.frag --preset nigth -o a.png").fails(&["no preset `nigth`", "did you mean `Night`?"]);
}

#[test]
fn a_damaged_or_newer_file_is_reported_with_its_line() {
    sketch("format = 1\n[values]\ngain = 'loud'").run("render a.frag -o a.png").fails(&["a.frag.values.toml:3:"]);
    sketch("format = 2").run("render a.frag -o a.png").fails(&["a.frag.values.toml:1:", "format 1, not 2"]);
}

#[test]
fn a_folder_and_its_manifest_share_saved_images() {
    let values = "format = 1\ntextures = { t = 'red.png', u = 'red.png', gone = 'gone.png' }\n\
                  passes.a.textures.u = 'green.png'";
    let folder = Folder::with(&[
        ("s/shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.frag'"),
        ("s/a.frag", &shader("uniform sampler2D t, u;", "texture(t, uv).rg, texture(u, uv).rg")),
        ("s/shadepad.values.toml", values),
    ]);
    folder.write_image("s/red.png", 1, &[RED]);
    folder.write_image("s/green.png", 1, &[GREEN]);
    folder.render("s").has(0, 0, &[1.0, 0.0, 0.0, 1.0]);
    folder.render("s/shadepad.toml --texture u=s/red.png").has(0, 0, &[1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn wiring_overrides_the_sketch_and_the_command_line_overrides_wiring() {
    let folder = Folder::with(&[("a.frag", &shader("uniform sampler2D t;", "textureSize(t, 0), 0, 1"))]);
    folder.write(
        "a.frag.values.toml",
        "format = 1\n[passes.main.wiring]\nt = { builtin = 'small-noise', wrap = 'clamp' }",
    );
    folder.render("a.frag").has(0, 0, &[64.0, 64.0]);
    folder.write_image("two.png", 2, &[RED, GREEN]);
    folder.render("a.frag --texture t=two.png").has(0, 0, &[2.0, 1.0]);
}

#[test]
fn a_shader_that_has_become_a_pass_gets_a_warning_about_its_values_file() {
    let folder = sketch(FORMAT_1);
    folder.write("shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.frag'");
    folder.run("check .").succeeds().reports(&["a.frag.values.toml", "rename it to shadepad.values.toml"]);
    folder.write("shadepad.values.toml", FORMAT_1);
    assert_eq!(folder.run("check .").succeeds().stderr, "");
    folder.render(".").has(0, 0, &[0.5, 1.0, 0.25, 1.0]);
}
