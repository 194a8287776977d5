//! Adding, changing and wiring passes, and the files that go with them.

use egui::{Key, PointerButton};
use egui_kittest::kittest::Queryable;
use shadepad_sketch::authoring::{PassEdit, Template};
use shadepad_sketch::project::Edit;

use super::{BLUE, Fixture, GREEN, PLAIN, RED, VALUES, shader};
use crate::command::Command;
use crate::command::passes::Action;
use crate::edit::Document;

const MANIFEST: &str =
    "format = 1\n\n# Red\n[[pass]]\nfragment = 'z.frag'\n\n[[pass]]\nfragment = 'a.frag' # Swaps\nstandalone = true\n";

/// A red pass, and a filter that turns red into green by its control `gain`.
fn two_passes() -> Fixture {
    let swap =
        shader("uniform sampler2D u_previous;\nuniform float gain;", "gain * texture(u_previous, vec2(0.5)).brg, 1");
    let values = "format = 1\n[values]\n'a.gain' = 1\n";
    let files = [
        ("shadepad.toml", MANIFEST),
        ("z.frag", &shader("", "1, 0, 0, 1")),
        ("a.frag", &swap),
        ("shadepad.values.toml", values),
    ];
    let mut fixture = Fixture::open(&files);
    fixture.shows(GREEN);
    fixture.click("Passes");
    fixture
}

impl Fixture {
    fn tabs(&self) -> Vec<String> {
        self.studio().session.editor.workspace.documents.iter().map(Document::title).collect()
    }

    #[track_caller]
    pub(super) fn has_passes(&mut self, names: &[&str]) {
        self.wait(&names.join(", "), |fixture| {
            let passes = fixture.studio().session.engine.sketch.plan.iter().flat_map(|plan| plan.passes());
            passes.map(|pass| pass.desc.name.as_str()).filter(|name| !name.starts_with('<')).eq(names.iter().copied())
        });
    }

    fn change(&mut self, pass: &str, item: &str) {
        self.click(&format!("Change {pass}"));
        self.click(item);
    }
}

#[test]
fn passes_are_changed_from_their_menu_and_undone_in_order_with_values() {
    let mut fixture = two_passes();
    assert_eq!(fixture.tabs(), ["z.frag", "a.frag", "shadepad.toml"]);
    fixture.change("a", "Rename…");
    fixture.write("swap");
    fixture.press(PLAIN, Key::Enter);
    fixture.has_passes(&["z", "swap"]);
    fixture.shows(GREEN);
    fixture.change("swap", "Duplicate");
    fixture.shows(BLUE);
    fixture.click("Controls");
    fixture.command(Command::Edit(shadepad_sketch::project::Edit::ResetValue("swap2.gain".into())));
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    fixture.ask("swap2 bypass");
    fixture.shows(GREEN);
    fixture.ask("swap: remove");
    fixture.shows(RED);
    assert!(fixture.path("a.frag").is_file());

    for color in [GREEN, [0.0, 0.0, 0.0, 1.0], BLUE, GREEN] {
        fixture.command(Command::Undo);
        fixture.shows(color);
    }
    fixture.command(Command::Undo);
    fixture.has_passes(&["z", "a"]);
    fixture.shows(GREEN);
    assert_eq!(fixture.read("shadepad.toml"), MANIFEST);
    fixture.command(Command::Redo);
    fixture.command(Command::Redo);
    fixture.shows(BLUE);
}

#[test]
fn size_format_and_repeat_are_set_in_the_menu() {
    let mut fixture = two_passes();
    for (menu, item) in [("Size", "Half"), ("Format", "rgba8")] {
        fixture.click("Change z");
        fixture.get_by_label_contains(menu).click();
        fixture.click(item);
    }
    fixture.click("Change z");
    fixture.set_number("Times in a row", 3.0);
    fixture.says("3 times");
    assert_eq!(
        fixture.read("shadepad.toml"),
        MANIFEST.replace("'z.frag'\n", "'z.frag'\nsize = 0.5\nformat = \"rgba8\"\nrepeat = 3\n")
    );
}

#[test]
fn an_undo_leaves_a_manifest_that_was_changed_by_hand() {
    let mut fixture = two_passes();
    fixture.command(Command::Passes(Action::Edit(PassEdit::Bypass("a".into(), true))));
    fixture.shows(RED);
    let by_hand = fixture.read("shadepad.toml") + "# By hand\n";
    std::fs::write(fixture.path("shadepad.toml"), &by_hand).unwrap();
    fixture.command(Command::Undo);
    assert_eq!(fixture.read("shadepad.toml"), by_hand);
}

#[test]
fn dragging_from_either_end_wires_a_sampler() {
    let mut fixture = two_passes();
    fixture.change("a", "Duplicate");
    fixture.shows(BLUE);
    for (labels, color) in
        [(["Output z", "Input u_previous of a2"], GREEN), (["Input u_previous of a2", "View a"], BLUE)]
    {
        fixture.says(labels[1]);
        let [from, to] = labels.map(|label| fixture.get_by_label(label).rect().center());
        fixture.sweep([from, to], PointerButton::Primary, PLAIN);
        fixture.shows(color);
    }
}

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
fn an_include_is_created_renamed_and_removed() {
    let code = shader("", "0, 1, 0, 1");
    let mut fixture = Fixture::editing(&[("a.frag", &code)]);
    fixture.ask("add pass include");
    fixture.write("../shapes");
    fixture.press(PLAIN, Key::Enter);
    fixture.says("give a plain file name");
    fixture.fill("Name", "shapes");
    fixture.press(PLAIN, Key::Enter);
    fixture.wait("its tab", |fixture| fixture.tabs() == ["a.frag", "shapes.glsl"]);

    fixture.run_steps(3);
    fixture.get_by_label("shapes.glsl").click_secondary();
    fixture.click("Rename…");
    fixture.write("forms.glsl");
    fixture.press(PLAIN, Key::Enter);
    fixture.wait("its tab", |fixture| fixture.tabs() == ["a.frag", "forms.glsl"]);
    assert!(fixture.read("a.frag").starts_with("#include \"forms.glsl\"\n") && !fixture.path("shapes.glsl").exists());

    fixture.run_steps(3);
    fixture.get_by_label("forms.glsl").click_secondary();
    fixture.click("Stop including");
    assert!(fixture.read("a.frag").trim_start() == code && fixture.path("forms.glsl").is_file());
    for _ in 0..3 {
        fixture.command(Command::Undo);
    }
    assert!(fixture.read("a.frag") == code && fixture.path("shapes.glsl").is_file());
}

#[test]
fn a_missing_pass_or_include_is_created_with_one_click() {
    let manifest = "format = 1\npass = [{ fragment = 'a.frag' }, { fragment = 'b.frag' }]";
    let mut fixture =
        Fixture::open(&[("shadepad.toml", manifest), ("a.frag", &shader("#include \"lib/é.glsl\"", "0, 0, 1, 1"))]);
    fixture.click("Create b.frag");
    fixture.click("Create é.glsl");
    fixture.shows(BLUE);
    assert!(fixture.path("lib/é.glsl").is_file());
}

#[test]
fn the_export_dialog_shows_shadertoys_tabs_to_copy_and_writes_the_project() {
    let manifest = "format = 1\npass = [{ fragment = 'sum.frag' }, { fragment = 'a.frag' }]";
    let [sum, shown] = ["texture(sum, uv) + 0.125", "texture(sum, uv)"]
        .map(|color| format!("uniform sampler2D sum; in vec2 uv; out vec4 color; void main() {{ color = {color}; }}"));
    let mut fixture = Fixture::open(&[("shadepad.toml", manifest), ("sum.frag", &sum), ("a.frag", &shown)]);
    fixture.command(Command::ChooseExport);
    fixture.click("Shadertoy");
    fixture.click("Buffer A");
    fixture.says("iChannel0: Buffer A (filter linear, wrap clamp)");
    fixture.get_by_label("Copy Buffer A").click();
    let copied = (0..3).find_map(|_| {
        fixture.step();
        fixture.output().platform_output.commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        })
    });
    let path = fixture.path("project.json");
    fixture.fill("File to export to", &path.display().to_string());
    fixture.click("Export");
    fixture.wait("the project", |_| path.exists());
    let tabs = shadepad_engine::bake::ProjectTab::all(fixture.read("project.json").as_bytes());
    assert!(tabs[1].code.contains("0.125"));
    assert_eq!(copied.as_ref(), Some(&tabs[1].code));
}

#[test]
fn a_sketch_is_baked_from_the_menu_with_its_values() {
    let mut fixture = Fixture::open(&[
        ("a.frag", &shader("uniform float red;", "red, 0, 0, 1")),
        (VALUES, "format = 1\n[values]\nred = 1\n"),
    ]);
    fixture.ask("bake");
    fixture.click("Save here");
    fixture.says("Saved");
    fixture.reopen("a.shadertoy.glsl").shows(RED);
}

#[test]
fn a_duplicated_isf_pass_has_its_vertex_shader_and_its_tab_lets_the_key_undo_it() {
    let isf = "/*{\"ISFVSN\": \"2\"}*/\nvarying float level;\nvoid main() { gl_FragColor = vec4(level, 0, 0, 1); }";
    let mut fixture = Fixture::editing(&[
        ("shadepad.toml", "format = 1\n[[pass]]\nfragment = 'a.fs'\ndialect = 'isf'\n"),
        ("a.fs", isf),
        ("a.vs", "varying float level;\nvoid main() { isf_vertShaderInit(); level = 1.0; }"),
    ]);
    fixture.shows(RED);
    fixture.command(Command::Passes(Action::Edit(PassEdit::Duplicate("a".into()))));
    fixture.has_passes(&["a", "a2"]);
    fixture.shows(RED);
    assert!(fixture.studio().session.editor.has_focus(&fixture.ctx));
    fixture.press(crate::command::CTRL, Key::Z);
    fixture.has_passes(&["a"]);
}

#[test]
fn the_undo_key_takes_back_a_command_before_the_text_that_was_typed_earlier() {
    let manifest = "format = 1\n[[pass]]\nfragment = 'z.frag'\n[[pass]]\nfragment = 'a.frag'\n";
    let (red, blue) = (shader("", "1, 0, 0, 1"), shader("", "0, 0, 1, 1"));
    let mut fixture = Fixture::editing(&[("shadepad.toml", manifest), ("z.frag", &red), ("a.frag", &blue)]);
    fixture.write("/*typed*/");
    fixture.command(Command::Passes(Action::Edit(PassEdit::Bypass("a".into(), true))));
    fixture.shows(RED);
    assert!(fixture.studio().session.editor.has_focus(&fixture.ctx));
    fixture.press(crate::command::CTRL, Key::Z);
    fixture.shows(BLUE);
    assert!(fixture.buffer("a.frag").text().to_string().contains("/*typed*/"));
}

#[test]
fn an_include_is_bypassed_duplicated_and_moved() {
    let includes = "#include \"red.glsl\"\n#include \"blue.glsl\"\n";
    let first = |color: &str| format!("#ifndef COLOR\n#define COLOR vec3({color}) + 0.0\n#endif\n");
    let (code, red, blue) = (shader(&format!("\n{includes}"), "COLOR, 1"), first("1, 0, 0"), first("0, 0, 1"));
    let mut fixture = Fixture::editing(&[("a.frag", &code), ("red.glsl", &red), ("blue.glsl", &blue)]);
    let red = [1.0, 0.0, 0.0, 1.0];
    for (command, color) in
        [("red.glsl: Bypass", BLUE), ("red.glsl: Stop bypassing", red), ("red.glsl: Move down", BLUE)]
    {
        fixture.ask(command);
        fixture.shows(color);
    }
    fixture.ask("blue.glsl: Duplicate");
    fixture.wait("the copy's tab", |fixture| {
        fixture.tabs().iter().any(|tab| tab.starts_with("blue") && tab != "blue.glsl")
    });
    fixture.retype("0, 0, 1", "0, 1, 0");
    fixture.shows(GREEN);
    assert!(fixture.read("a.frag").contains("// #include \"blue.glsl\"") && fixture.read("blue.glsl") == blue);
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
fn a_new_scene_runs_from_the_playhead_under_the_effects_and_is_undone_with_its_span() {
    let mut fixture = two_passes();
    fixture.click("+ Add pass");
    fixture.click("Scene");
    fixture.has_passes(&["z", "shot", "a"]);
    assert!(fixture.read("shadepad.toml").contains("fragment = \"shot.frag\"\noutputs = [\"z\"]"));
    fixture.wait("the scene", |fixture| fixture.color().is_some_and(|[red, ..]| red >= 0.2));
    fixture.get_by_label("Spans of shot");
    fixture.command(Command::Passes(Action::Edit(PassEdit::Remove("shot".into()))));
    fixture.has_passes(&["z", "a"]);
    assert!(fixture.studio().session.engine.project.data().timeline.scenes.is_empty());
    fixture.command(Command::Undo);
    fixture.has_passes(&["z", "shot", "a"]);
    fixture.get_by_label("Spans of shot");
    fixture.command(Command::Undo);
    fixture.has_passes(&["z", "a"]);
    assert!(fixture.studio().session.engine.project.data().timeline.scenes.is_empty());
}

#[test]
fn renaming_a_pass_leaves_a_uniform_of_the_same_name_alone() {
    let files = [
        ("shadepad.toml", MANIFEST),
        ("z.frag", &shader("uniform float a;", "a, 0, 0, 1")),
        (
            "a.frag",
            &shader("uniform sampler2D u_previous; uniform float gain;", "gain * texture(u_previous, vec2(0)).brg, 1"),
        ),
        ("shadepad.values.toml", "format = 1\nvalues = { a = 1, 'a.gain' = 1 }"),
    ];
    let mut fixture = Fixture::open(&files);
    fixture.shows(GREEN);
    fixture.command(Command::Passes(Action::Edit(PassEdit::Rename { from: "a".into(), to: "swap".into() })));
    fixture.has_passes(&["z", "swap"]);
    let values = fixture.studio().session.engine.project.data().values.by_name();
    assert_eq!(Vec::from_iter(values.keys()), ["a", "swap.gain"]);
}

#[test]
fn a_change_of_includes_keeps_what_another_editor_has_just_saved() {
    let code = shader("#include \"b.glsl\"", "1, 0, 0, 1");
    let mut fixture = Fixture::open(&[("a.frag", &code), ("b.glsl", "")]);
    fixture.shows(RED);
    std::fs::write(fixture.path("a.frag"), format!("{code}// From outside\n")).unwrap();
    let include = shadepad_sketch::files::identity(&fixture.path("b.glsl"));
    fixture.studio_mut().session.restructure(Action::RemoveInclude(include)).unwrap();
    let text = fixture.read("a.frag");
    assert!(text.contains("From outside") && !text.contains("b.glsl"), "{text}");
}

#[test]
fn a_transition_follows_its_scene_and_has_no_rows_or_cards_of_its_own() {
    let manifest = "format = 1\npass = [{ fragment = 'z.frag' }, { name = 'a', fragment = 'z.frag', outputs = ['z'], transition = 't.glsl' }]";
    let transition = "uniform float soft; // = 0.1\nvec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), soft); }";
    let values = "format = 1\nvalues.'a_transition.soft' = 0.5";
    let red = shader("", "1, 0, 0, 1");
    let mut fixture = Fixture::open(&[
        ("shadepad.toml", manifest),
        ("z.frag", &red),
        ("t.glsl", transition),
        ("shadepad.values.toml", values),
    ]);
    fixture.shows(RED);
    fixture.press(crate::command::CTRL, Key::T);
    assert_eq!(fixture.query_all_by_label_contains("Spans of").count(), 2);
    assert_eq!(fixture.query_all_by_label_contains("Texture of").count(), 0);
    fixture.command(Command::Passes(Action::Edit(PassEdit::Rename { from: "a".into(), to: "b".into() })));
    assert!(fixture.read("shadepad.values.toml").contains("b_transition.soft"));
}

#[test]
fn every_built_in_transition_leads_from_one_scene_to_the_other() {
    let manifest = "format = 1\npass = [{ fragment = 'z.frag' }, { fragment = 'a.frag', outputs = ['z'] }]";
    let mut fixture = Fixture::at_start(&[
        ("shadepad.toml", manifest),
        ("z.frag", &shader("", "1, 0, 0, 1")),
        ("a.frag", &shader("", "0, 0, 1, 1")),
        ("shadepad.values.toml", "format = 1\n[timeline]\nbpm = 60\nscenes = { z = [[0, 5]], a = [[1, 8]] }"),
    ]);
    fixture.click("Passes");
    for (transition, file) in [("Wipe", "wipe"), ("Iris", "iris"), ("Push", "push"), ("Dip to a colour", "dip")] {
        fixture.click("Change a");
        fixture.get_by_label_contains("Transition").click();
        fixture.click(transition);
        fixture.wait(file, |fixture| {
            let sketch = &fixture.studio().session.engine.sketch;
            sketch.texts.keys().any(|path| path.ends_with(format!("{file}.glsl"))) && sketch.diagnostics.is_empty()
        });
        for (time, color) in [(1.0, RED), (4.9999, BLUE)] {
            fixture.studio_mut().session.engine.playback.seek(time);
            fixture.shows(color);
        }
    }
    fixture.says("from: the other scene");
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
fn a_dropped_mesh_replaces_the_manifests_shape() {
    let mut fixture = Fixture::open(&[
        ("shadepad.toml", "format = 1\npass = [{ vertex = 'a.vert', fragment = 'a.frag', shape = 'cube' }]"),
        ("a.vert", "in vec3 position; void main() { gl_Position = vec4(position, 1); }"),
        ("a.frag", &shader("", "0, 1, 0, 1")),
        ("large.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n"),
    ]);
    fixture.drop_file("large.obj");
    fixture.shows(GREEN);
    let manifest = fixture.read("shadepad.toml");
    assert!(manifest.contains("large.obj") && !manifest.contains("cube"), "{manifest}");
}

#[test]
fn a_change_of_one_filters_image_leaves_the_rest_of_the_chain_alone() {
    let isf = r#"/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage).brga; }"#;
    let passes = ["a", "b", "c"].map(|name| format!("{{ name = '{name}', fragment = 'turn.fs' }}")).join(", ");
    let folder = tempfile::tempdir().unwrap();
    for (name, color) in [("red.png", [255, 0, 0]), ("blue.png", [0, 0, 255])] {
        image::RgbImage::from_pixel(1, 1, image::Rgb(color)).save(folder.path().join(name)).unwrap();
    }
    let (manifest, values) = (format!("format = 1\npass = [{passes}]"), "format = 1\ntextures.picture = 'red.png'");
    for (name, text) in [("shadepad.toml", &*manifest), ("turn.fs", isf), ("shadepad.values.toml", values)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let path = folder.path().to_owned();
    let mut fixture = Fixture::open_in(folder, path);
    fixture.shows(RED);
    assert_eq!(fixture.query_all_by_label("Back to what the sketch binds").count(), 1);
    fixture.command(Command::Open(fixture.path("blue.png")));
    fixture.shows(BLUE);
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

#[test]
fn the_editor_opens_on_the_last_pass_that_is_no_effect() {
    let fixture = two_passes();
    let plan = fixture.studio().session.engine.sketch.plan.as_ref().unwrap();
    assert!(plan.main_source().unwrap().ends_with("z.frag"));
}

#[test]
fn the_edit_menu_says_what_undo_and_redo_will_change() {
    let mut fixture = two_passes();
    fixture.change("a", "Bypass");
    fixture.shows(RED);
    assert_eq!(fixture.tabs(), ["z.frag", "a.frag", "shadepad.toml"]);
    let undo = |fixture: &mut Fixture, label| {
        fixture.click("Edit");
        fixture.get_by_label_contains(label).click();
    };
    undo(&mut fixture, "Undo: passes and includes");
    fixture.shows(GREEN);
    fixture.studio_mut().session.engine.apply(Edit::SetValue("a.gain=0".parse().unwrap())).unwrap();
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    undo(&mut fixture, "Undo: a.gain");
    fixture.shows(GREEN);
    fixture.click("Edit");
    fixture.says("Redo: a.gain");
}

#[test]
fn every_tab_of_a_sketch_with_many_passes_is_in_sight() {
    let names = Vec::from_iter((0..8).map(|index| format!("p{index}.frag")));
    let passes = String::from_iter(names.iter().map(|name| format!("[[pass]]\nfragment = '{name}'\n")));
    let (manifest, code) = (format!("format = 1\n{passes}"), shader("", "1, 0, 0, 1"));
    let mut files = vec![("shadepad.toml", manifest.as_str())];
    files.extend(names.iter().map(|name| (name.as_str(), code.as_str())));
    let mut fixture = Fixture::editing(&files);
    for name in ["p0.frag", "shadepad.toml", "p7.frag"] {
        fixture.click(name);
        fixture.wait(name, |it| it.studio().session.editor.front_address().is_some_and(|it| it.file.ends_with(name)));
    }
}

#[test]
fn a_filter_of_several_passes_is_one_entry_until_it_is_unfolded() {
    let filter = r#"/*{ "INPUTS": [{"NAME": "inputImage", "TYPE": "image"}], "PASSES": [{"TARGET": "copy"}, {}] }*/
        void main() { gl_FragColor = PASSINDEX == 0 ? IMG_THIS_PIXEL(inputImage) : IMG_THIS_PIXEL(copy).brga; }"#;
    let manifest = "format = 1\npass = [{ fragment = 'z.frag' }, { fragment = 'swap.fs' }]";
    let mut fixture =
        Fixture::open(&[("shadepad.toml", manifest), ("z.frag", &shader("", "1, 0, 0, 1")), ("swap.fs", filter)]);
    fixture.shows(GREEN);
    fixture.says("inputImage");
    assert!(fixture.query_by_label_contains("copy").is_none());
    fixture.click("Passes");
    let inputs = |fixture: &Fixture| fixture.query_all_by_label_contains("Input ").count();
    assert!(fixture.query_by_label("Input inputImage of swap").is_some() && inputs(&fixture) == 1);
    fixture.click("Show its 2 passes");
    assert_eq!(inputs(&fixture), 4);
}

#[test]
fn a_transition_between_scenes_that_only_touch_makes_them_overlap() {
    let manifest = "format = 1\npass = [{ fragment = 'z.frag' }, { fragment = 'a.frag', outputs = ['z'] }]";
    let values = "format = 1\ntimeline.scenes = { z = [[0, 8]], a = [[8, 16]] }";
    let code = shader("", "1, 0, 0, 1");
    let files = [("shadepad.toml", manifest), ("z.frag", &code), ("a.frag", &code), ("shadepad.values.toml", values)];
    let mut fixture = Fixture::open(&files);
    let spans = |fixture: &Fixture| fixture.studio().session.engine.project.data().timeline.scenes["z"].to_vec();
    fixture.command(Command::Passes(Action::Edit(PassEdit::SetTransition("a".into(), None))));
    assert_eq!(spans(&fixture), [[0.0, 10.0]]);
    fixture.command(Command::Undo);
    assert_eq!(spans(&fixture), [[0.0, 8.0]]);
}

#[test]
fn the_tab_of_a_bypassed_filter_with_a_vertex_shader_keeps_its_place() {
    let filter = r#"/*{ "INPUTS": [{"NAME": "inputImage", "TYPE": "image"}] }*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage).brga; }"#;
    let mut fixture = Fixture::open(&[
        ("shadepad.toml", "format = 1\npass = [{ fragment = 'z.frag' }, { fragment = 'a.fs' }]"),
        ("z.frag", &shader("", "1, 0, 0, 1")),
        ("a.fs", filter),
        ("a.vs", "void main() { isf_vertShaderInit(); }"),
    ]);
    fixture.shows(GREEN);
    fixture.command(Command::Passes(Action::Edit(PassEdit::Bypass("a".into(), true))));
    fixture.shows(RED);
    assert_eq!(fixture.tabs(), ["z.frag", "a.fs", "shadepad.toml"]);
}

#[test]
fn a_pass_that_nothing_reads_is_marked() {
    let mut fixture = two_passes();
    assert!(fixture.query_by_label_contains("nothing reads it").is_none());
    fixture.change("a", "Move up");
    fixture.says("nothing reads it");
}
