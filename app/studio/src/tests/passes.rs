//! Adding, changing and wiring passes.

use egui::{Key, PointerButton};
use egui_kittest::kittest::{NodeT, Queryable};
use shadepad_sketch::authoring::PassEdit;
use shadepad_sketch::project::Edit;

use super::{BLUE, Fixture, GREEN, PLAIN, RED, shader};
use crate::command::Command;
use crate::command::passes::Action;
use crate::edit::Document;

const MANIFEST: &str =
    "format = 1\n\n# Red\n[[pass]]\nfragment = 'z.frag'\n\n[[pass]]\nfragment = 'a.frag' # Swaps\nstandalone = true\n";

/// A red pass, and a filter that turns red into green by its control `gain`.
pub(super) fn two_passes() -> Fixture {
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
    pub(super) fn tabs(&self) -> Vec<String> {
        self.studio().session.editor.workspace.documents.iter().map(Document::title).collect()
    }

    #[track_caller]
    pub(super) fn has_passes(&mut self, names: &[&str]) {
        self.wait(&names.join(", "), |fixture| {
            let passes = fixture.studio().session.engine.sketch.plan.iter().flat_map(|plan| plan.passes());
            passes.map(|pass| pass.desc.name.as_str()).filter(|name| !name.starts_with('<')).eq(names.iter().copied())
        });
    }

    pub(super) fn change(&mut self, pass: &str, item: &str) {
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
    fixture.click("Inputs of effects");
    fixture.says("inputImage");
    assert!(fixture.query_by_label_contains("copy").is_none());
    fixture.click("Passes");
    let inputs = |fixture: &Fixture| fixture.query_all_by_label_contains("Input ").count();
    assert!(fixture.query_by_label("Input inputImage of swap").is_some() && inputs(&fixture) == 1);
    fixture.click("Show its 2 passes");
    assert_eq!(inputs(&fixture), 4);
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

#[test]
fn a_checkbox_bypasses_a_pass_and_the_one_before_it_is_then_the_output() {
    let mut fixture = two_passes();
    let is_output = |fixture: &Fixture, pass: &str| {
        let label = format!("View {pass}");
        fixture.get_by_label(&label).accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
    };
    for (color, expected) in [(RED, [true, false]), (GREEN, [false, true])] {
        fixture.click("Run a");
        fixture.shows(color);
        fixture.wait("the output's mark", |fixture| ["z", "a"].map(|pass| is_output(fixture, pass)) == expected);
    }
}

#[test]
fn an_effects_controls_are_under_its_name_and_its_constants_and_its_input_are_folded() {
    let declarations = "uniform sampler2D u_previous;\nuniform float gain;\nconst float BIAS = 0.5;";
    let mut fixture = Fixture::open(&[
        ("shadepad.toml", &MANIFEST.replace("standalone", "name = 'Two words'\nstandalone")),
        ("z.frag", &shader("", "1, 0, 0, 1")),
        ("a.frag", &shader(declarations, "gain * texture(u_previous, vec2(BIAS))")),
    ]);
    let has = |fixture: &Fixture, label| fixture.query_all_by_label(label).next().is_some();
    let labels = ["Two words", "gain", "Twowords", "BIAS", "Texture of u_previous"];
    assert_eq!(labels.map(|label| has(&fixture, label)), [true, true, false, false, false]);
    for (header, label) in [("Constants", "BIAS"), ("Inputs of effects", "Texture of u_previous")] {
        fixture.click(header);
        fixture.wait(label, |fixture| has(fixture, label));
    }
}

#[test]
fn the_librarys_tabs_give_way_before_the_tabs_wrap() {
    let code = shader("#include \"lib/sdf.glsl\"", "1, 0, 0, 1");
    for (name, is_listed) in [("a.frag", true), ("a shader with a long name that fills the row.frag", false)] {
        let fixture = Fixture::editing(&[(name, &code)]);
        assert_eq!(fixture.tabs(), [name, "sdf.glsl"]);
        assert_eq!(fixture.query_by_label("sdf.glsl").is_some(), is_listed, "{name}");
    }
}
