//! A single shader becomes a folder, with all that belongs to it.

use egui::{Key, PointerButton};
use shadepad_sketch::authoring::Template;

use super::{Fixture, GREEN, PLAIN, RED, VALUES, shader};
use crate::command::Command;

#[test]
fn a_single_shader_becomes_a_folder_with_its_values_and_its_unsaved_text() {
    let isf =
        r#"/*{"INPUTS": [{"NAME": "red", "TYPE": "float"}]}*/ void main() { gl_FragColor = vec4(red, 0.00, 0, 1); }"#;
    for code in [&shader("uniform float red;", "red, 0.00, 0, 1"), isf] {
        let values = "format = 1\n# Mine\n[values]\nred = 0.25\n[presets.full.values]\nred = 1\n";
        let mut fixture = Fixture::editing(&[("a.frag", code), (VALUES, values)]);
        fixture.retype("0.00", "0.50");
        fixture.click("Add a pass or a file");
        fixture.click("Blur");
        fixture.click("Save here");
        fixture.has_passes(&["a", "blur"]);
        fixture.shows([0.25, 0.5, 0.0, 1.0]);
        fixture.ask("full preset");
        fixture.shows([1.0, 0.5, 0.0, 1.0]);
        assert_eq!([fixture.read("a.frag"), fixture.read(VALUES)], [code, values]);
        assert!(fixture.read("a/shadepad.values.toml").contains("# Mine") && !fixture.path("a").join(VALUES).exists());
        assert_eq!(fixture.studio().session.engine.diagnostics().count(), 0);
    }
}

#[test]
fn a_shader_can_stay_where_it_is_when_its_folder_becomes_the_sketch() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "0, 1, 0, 1"))]);
    fixture.ask("add pass trails");
    fixture.fill("The folder", &fixture.path("").display().to_string());
    fixture.press(PLAIN, Key::Enter);
    fixture.has_passes(&["a", "trails"]);
    assert!(fixture.read("shadepad.toml").contains("fragment = \"a.frag\""));
}

#[test]
fn a_template_gets_a_folder_when_it_gets_a_pass() {
    let mut fixture = Fixture::open_image("", "1");
    fixture.ask(Template::ALL[3].title);
    fixture.has_passes(&["filter"]);
    fixture.ask("add pass tone mapping");
    fixture.fill("The folder", &fixture.path("mine").display().to_string());
    fixture.press(PLAIN, Key::Enter);
    fixture.has_passes(&["filter", "tone_mapping"]);
    assert!(fixture.path("mine/tone_mapping.frag").is_file() && !fixture.studio().session.has_unsaved_changes());
}

#[test]
fn shadertoy_json_gets_a_buffer_in_place_and_an_effect_as_a_folder() {
    let json = r#"{"Shader": {"renderpass": [{"code": "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 1, 0, 1); }",
        "type": "image", "name": "} \" {"}], "info": {"id": "x"}}}"#;
    let mut fixture = Fixture::editing(&[("p.json", json)]);
    for _ in 0..2 {
        fixture.ask("add pass buffer");
    }
    fixture.has_passes(&["buffer_a", "buffer_b", "image"]);
    fixture.ask("add pass include");
    fixture.wait("Common", |fixture| fixture.tabs() == ["Common", "Buffer A", "Buffer B", "Image"]);
    assert_eq!(fixture.studio().session.engine.sketch.plan.as_ref().unwrap().all_passes[1].feedback, ["buffer_b"]);
    for _ in 0..3 {
        fixture.command(Command::Undo);
    }
    assert_eq!(fixture.read("p.json"), json);

    fixture.ask("add pass blur");
    fixture.click("Save here");
    fixture.has_passes(&["image", "blur"]);
    fixture.shows(GREEN);
}

#[test]
fn a_shader_with_companions_draws_the_same_as_a_folder() {
    let p5 = "attribute vec3 aPosition; void main() { gl_Position = vec4(aPosition.xy * 2.0 - 1.0, 0, 1); }";
    let quad = "attribute vec4 a_position; uniform mat4 u_modelViewProjectionMatrix;
        void main() { gl_Position = u_modelViewProjectionMatrix * a_position; }";
    let green = |head: &str, value: &str| format!("{head}\nvoid main() {{ gl_FragColor = vec4(0, {value}, 0, 1); }}");
    let sound = "vec2 mainSound(int s, float t) { return vec2(0.5); } void mainImage(out vec4 c, vec2 p) { c = vec4(0, 1, 0, 1); }";
    for (fragment, companion) in [
        (green("uniform vec2 uResolution;", "sign(uResolution.x)"), Some(("a.vert", p5))),
        (green("", "1"), Some(("a.vert", quad))),
        (green("uniform vec2 resolution; uniform float time;", "sign(resolution.x)"), Some(("a.vert", quad))),
        (
            green("#ifdef GLSLVIEWER\n#define G 1.0\n#endif", "G"),
            Some(("t.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")),
        ),
        (sound.into(), None),
    ] {
        let mut fixture = Fixture::open(&Vec::from_iter([("a.frag", &*fragment)].into_iter().chain(companion)));
        let companions = Vec::from_iter(companion.map(|(name, _)| fixture.path(name)));
        let sketch = &mut fixture.studio_mut().session.engine.sketch;
        sketch.request.source.companions = companions;
        sketch.rebuild();
        let coverage = |fixture: &Fixture| {
            let image = fixture.studio().session.engine.playback.player.read_frame().ok()?;
            let (right, bottom) = (image.width() - 1, image.height() - 1);
            Some([(0, 0), (right, bottom), (right / 2, bottom / 2)].map(|at| image[at][1] > 0.5))
        };
        let is_mesh = companion.is_some_and(|(name, _)| name == "t.obj");
        fixture.wait("the image", |it| coverage(it) == Some([!is_mesh, !is_mesh, true]));
        fixture.studio_mut().session.engine.playback.transport.is_playing = false;
        let (before, time) = (coverage(&fixture), fixture.time());
        fixture.ask("add pass cube");
        fixture.click("Save here");
        fixture.wait("the new pass", |it| {
            it.studio()
                .session
                .engine
                .sketch
                .plan
                .iter()
                .flat_map(|plan| plan.passes())
                .any(|it| it.desc.name == "cube")
        });
        fixture.rest();
        let playback = &fixture.studio().session.engine.playback;
        assert_eq!(
            (coverage(&fixture), playback.player.soundtrack().is_some()),
            (before, companion.is_none()),
            "{fragment}"
        );
        assert_eq!((playback.transport.is_playing, fixture.time()), (false, time));
    }
}

#[test]
fn a_pass_is_still_added_after_the_report_of_the_new_folder() {
    let mut fixture = Fixture::open(&[
        ("own/a.frag", &shader("#include \"../far.glsl\"", "RED")),
        ("far.glsl", "#define RED 1, 0, 0, 1"),
    ]);
    fixture.ask("add pass blur");
    fixture.click("Save here");
    fixture.says("Taken from outside");
    fixture.click("OK");
    fixture.has_passes(&["a", "blur"]);
}

#[test]
fn a_painting_goes_along_into_a_new_folder() {
    let code = "uniform sampler2D backbuffer; uniform vec2 resolution; uniform float time; uniform vec4 iMouse;
        void main() { gl_FragColor = vec4(max(texture2D(backbuffer, vec2(0.5)).r, float(iMouse.z > 0.)), 0, 0, 1); }";
    let mut fixture = Fixture::open(&[("a.frag", code)]);
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    fixture.sweep([super::SPOT, super::SPOT + egui::vec2(20.0, 0.0)], PointerButton::Primary, PLAIN);
    fixture.shows(RED);
    fixture.ask("add pass blur");
    fixture.click("Save here");
    fixture.has_passes(&["a", "blur"]);
    assert!(!fixture.studio().session.engine.project.data().timeline.take.is_empty());
    fixture.shows(RED);
}

#[test]
fn a_single_shaders_menu_makes_a_folder_whose_settings_are_in_the_palette() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "0, 1, 0, 1"))]);
    fixture.click("Passes");
    fixture.change("main", "Import into a folder…");
    fixture.click("Save here");
    fixture.has_passes(&["a"]);
    for setting in ["a: half size", "a: format rgba8", "a: repeat 4"] {
        fixture.ask(setting);
    }
    let manifest = fixture.read("a/shadepad.toml");
    assert!(manifest.ends_with("size = 0.5\nformat = \"rgba8\"\nrepeat = 4\n"), "{manifest}");
}
