//! Constants and switches in the inspector, making them in the editor, and the panel's search, gradients and presets.

use egui::accesskit::Role;
use egui::{Key, PointerButton};
use egui_kittest::kittest::Queryable;

use super::{Fixture, PLAIN, SPOT, VALUES, shader};
use crate::command::{CTRL, Command};

const SWITCHED: &str = "#define RED 0.25\n//#define GREEN\n#define N 2\nconst float TWICE = 2.0 * RED;\nfloat a[N];\n\
    #ifdef GREEN\nconst bool G = true;\n#else\nconst bool G = false;\n#endif";

fn switched() -> Fixture {
    Fixture::open_image(SWITCHED, "TWICE, G, float(a.length()) / 4.0, 1")
}

#[test]
fn a_constant_and_a_switch_are_drawn_saved_undone_and_written_into_the_source() {
    let mut fixture = switched();
    let source = fixture.read("a.frag");
    fixture.type_number("RED", 0, "0.5");
    fixture.get_by_role_and_label(Role::CheckBox, "GREEN").click();
    fixture.shows([1.0, 1.0, 0.5, 1.0]);
    fixture.press(CTRL, Key::Z);
    fixture.shows([1.0, 0.0, 0.5, 1.0]);
    assert_eq!(
        (fixture.read(VALUES).as_str(), fixture.read("a.frag")),
        ("format = 1\n\n[values]\nRED = 0.5\n", source.clone())
    );

    let mut fixture = fixture.reopen("a.frag");
    fixture.wait("the first frame", |fixture| fixture.color().is_some());
    assert_eq!(fixture.color(), Some([1.0, 0.0, 0.5, 1.0]));
    fixture.get_by_role_and_label(Role::CheckBox, "GREEN").click();
    fixture.shows([1.0, 1.0, 0.5, 1.0]);
    fixture.command(Command::WriteValues);
    fixture.wait("the values forgotten", |fixture| !fixture.read(VALUES).contains("RED"));
    assert_eq!(fixture.read("a.frag"), source.replace("0.25\n//", "0.5\n"));
    fixture.shows([1.0, 1.0, 0.5, 1.0]);
}

#[test]
fn a_preset_from_before_a_control_keeps_its_look_when_values_are_written_into_the_source() {
    let values = "format = 1\n[presets.older.values]\nGREEN = 1.0";
    let source = super::shader("#define RED 0.25\n#define GREEN 0.5", "RED, GREEN, 0, 1");
    let mut fixture = Fixture::open(&[("a.frag", &source), (VALUES, values)]);
    fixture.shows([0.25, 0.5, 0.0, 1.0]);
    fixture.type_number("RED", 0, "0.75");
    fixture.command(Command::WriteValues);
    fixture.wait("the new default", |fixture| {
        fixture.studio().session.engine.sketch.plan.as_ref().unwrap().controls["RED"].default == [0.75]
    });
    fixture.studio_mut().session.engine.apply(shadepad_sketch::project::Edit::ApplyPreset("older".into())).unwrap();
    fixture.shows([0.25, 1.0, 0.0, 1.0]);
}

#[test]
fn a_value_that_breaks_the_build_is_shown_at_its_control_and_the_others_work_on() {
    let mut fixture = switched();
    fixture.click("Lower N");
    fixture.shows([0.5, 0.0, 0.25, 1.0]);
    fixture.click("Lower N");
    fixture.says("`N` cannot be 0");
    fixture.type_number("RED", 0, "0.5");
    fixture.shows([1.0, 0.0, 0.25, 1.0]);

    let mut fixture = fixture.reopen("a.frag");
    fixture.shows([1.0, 0.0, 0.5, 1.0]);
    fixture.click("Reset N");
    fixture.wait("no error", |fixture| fixture.studio().session.engine.diagnostics().next().is_none());
}

#[test]
fn constants_change_the_last_good_version_while_the_source_has_an_error() {
    let mut fixture = switched();
    let source = fixture.read("a.frag");
    std::fs::write(fixture.path("a.frag"), source.replace("TWICE, G", "THRICE, G")).unwrap();
    let has_error = |fixture: &Fixture| {
        let sketch = &fixture.studio().session.engine.sketch;
        sketch.is_out_of_date && sketch.diagnostics.iter().any(|it| it.message.contains("THRICE"))
    };
    fixture.wait("the error", has_error);
    fixture.type_number("RED", 0, "0.5");
    fixture.shows([1.0, 0.0, 0.5, 1.0]);
    fixture.get_by_role_and_label(Role::CheckBox, "GREEN").click();
    fixture.shows([1.0, 1.0, 0.5, 1.0]);
    assert!(has_error(&fixture) && fixture.buffer("a.frag").text().to_string().contains("THRICE"));
    std::fs::write(fixture.path("a.frag"), source.replace("TWICE, G", "RED, G")).unwrap();
    fixture.shows([0.5, 1.0, 0.5, 1.0]);
}

#[test]
fn editing_a_constant_in_the_source_takes_the_place_of_its_value() {
    let mut fixture = switched();
    fixture.type_number("RED", 0, "0.5");
    fixture.click("Raise N");
    fixture.shows([1.0, 0.0, 0.75, 1.0]);
    fixture.edit_on_disk(&fixture.read("a.frag").replace("0.25", "0.125"));
    fixture.shows([0.25, 0.0, 0.75, 1.0]);
    fixture.press(CTRL, Key::Z);
    fixture.shows([1.0, 0.0, 0.75, 1.0]);
}

#[test]
fn a_constant_gets_its_value_back_with_its_text() {
    let mut fixture = switched();
    fixture.type_number("RED", 0, "0.5");
    fixture.shows([1.0, 0.0, 0.5, 1.0]);
    let original = fixture.read("a.frag");
    // The second time, the text is first given the control's own value.
    for (number, red) in [("0.125", 0.25), ("0.375", 0.75), ("0.25", 1.0), ("0.5", 1.0), ("0.25", 1.0)] {
        let text = original.replace("0.25", number);
        fixture.edit_on_disk(&text);
        fixture.wait("the build", |it| it.studio().session.engine.sketch.texts.values().any(|built| **built == text));
        assert_eq!(fixture.value("RED"), [f64::from(red) / 2.0]);
        fixture.shows([red, 0.0, 0.5, 1.0]);
    }
}

#[test]
fn a_keyframed_constant_follows_the_playhead_without_a_build() {
    let values = "format = 1\n[timeline.tracks]\nRED = [[0, 0], [4, 1]]";
    let mut fixture =
        Fixture::at_start(&[("a.frag", &shader("const float RED = 0.1;", "RED, 0, 0, 1")), (VALUES, values)]);
    let plan = fixture.studio().session.engine.sketch.plan.clone().unwrap();
    fixture.studio_mut().session.engine.playback.seek(1.5);
    fixture.shows([0.75, 0.0, 0.0, 1.0]);
    assert!(std::sync::Arc::ptr_eq(&plan, fixture.studio().session.engine.sketch.plan.as_ref().unwrap()));
}

#[test]
fn a_right_click_makes_a_number_a_control_as_one_step() {
    let code =
        "void mainImage(out vec4 c, vec2 p) {\r\n    float glow = 0.25;\r\n    c = vec4(glow, 0, 0, 1);\r\n}\r\n";
    let mut fixture = Fixture::editing(&[("a.frag", code)]);
    let at = fixture.point_of("0.25");
    fixture.sweep([at, at], PointerButton::Secondary, PLAIN);
    assert!(fixture.query_by_label("Make this colour a control…").is_none());
    fixture.click("Make this number a control…");
    assert_eq!(fixture.get_by_role_and_label(Role::TextInput, "Name of the control").value().as_deref(), Some("GLOW"));
    fixture.write("iTime");
    fixture.press(PLAIN, Key::Enter);
    fixture.says("the sketch already has a `iTime`");
    fixture.fill("Name of the control", "SHINE");
    fixture.press(PLAIN, Key::Enter);
    assert_eq!(fixture.text("a.frag"), format!("#define SHINE 0.25\r\n\r\n{}", code.replace("0.25", "SHINE")));
    fixture.wait("its control", |fixture| fixture.query_by_role_and_label(Role::Slider, "SHINE").is_some());
    fixture.press(CTRL, Key::Z);
    assert_eq!(fixture.text("a.frag"), code);
}

#[test]
fn the_search_box_finds_names_and_help_and_long_names_are_never_cut() {
    let declarations =
        "#define SEA_CHOPPY 0.5\n#define SEA_WATER_COLOUR_STRENGTH 0.5\nuniform float sky; // Clouds over the sea";
    let mut fixture = Fixture::open_image(declarations, "SEA_CHOPPY, SEA_WATER_COLOUR_STRENGTH, sky, 1");
    let names = ["SEA_CHOPPY", "SEA_WATER_COLOUR_STRENGTH"];
    let widths = |fixture: &Fixture| names.map(|name| fixture.get_by_role_and_label(Role::Label, name).rect().width());
    let before = widths(&fixture);
    for name in names {
        fixture.type_number(name, 0, "1");
    }
    assert!(widths(&fixture) == before && before[1] > 2.0 * before[0], "{before:?}");
    for (search, found) in [("cloud SEA", [false, true]), ("chop", [true, false]), ("sea", [true, true])] {
        fixture.fill("Search the controls", search);
        assert_eq!(
            ["SEA_CHOPPY", "sky"].map(|name| fixture.query_by_role_and_label(Role::Slider, name).is_some()),
            found
        );
    }
}

#[test]
fn gradients_are_reversed_and_cosine_palettes_shifted() {
    let declarations = "const vec3 COLORS[2] = vec3[](vec3(1, 0, 0), vec3(0));\n\
        uniform vec3 waves[4]; // @cosine @default(.5, .5, .5, .5, .5, .5, 1, 1, 1, 0, 0, 0)";
    let palette = "(waves[0] + waves[1] * cos(6.2831853 * waves[3])).g + 0.0 * waves[2].g";
    let mut fixture = Fixture::open_image(declarations, &format!("COLORS[0].r, {palette}, COLORS[1].r, 1"));
    fixture.shows([1.0, 1.0, 0.0, 1.0]);
    fixture.click("Reverse COLORS");
    fixture.drag("Palette of waves", [1.0, 0.5]);
    fixture.shows([0.0, 0.0, 1.0, 1.0]);
    fixture.get_by_label("Colour 2 of COLORS");
}

#[test]
fn presets_have_thumbnails_and_a_mark_and_are_renamed_and_compared() {
    let values = "format = 1\n[presets.dim.values]\nRED = 0.2\nblue = 0\n[presets.lit.values]\nRED = 1\nblue = 1\n";
    let code = shader("#define RED 1.0\nuniform float blue = 1.0;", "RED, 0, blue, 1");
    let mut fixture = Fixture::open(&[("a.frag", &code), (VALUES, values)]);
    fixture.wait("the thumbnails", |fixture| fixture.studio().panels.explore.images.presets.textures.len() == 2);
    let marked = |fixture: &Fixture| {
        let y = fixture.get_by_label("active").rect().center().y;
        ["dim", "lit"].map(|name| fixture.get_by_role_and_label(Role::Button, name).rect().y_range().contains(y))
    };
    assert_eq!(marked(&fixture), [false, true]);

    fixture.click("Compare with dim");
    fixture.sees(SPOT, [51, 0, 0]);
    assert_eq!(fixture.seen_at(egui::pos2(500.0, 300.0)), [255, 0, 255]);
    fixture.click("Compare with dim");
    fixture.sees(SPOT, [255, 0, 255]);

    for (name, outcome) in [("lit", "already a preset `lit`"), ("dusk", "Rename dusk")] {
        fixture.click("Rename dim");
        fixture.run_steps(2);
        fixture.send(egui::Event::Text(name.into()));
        fixture.press(PLAIN, Key::Enter);
        fixture.says(outcome);
    }
    assert!(fixture.read(VALUES).contains("[presets.dusk.values]") && !fixture.read(VALUES).contains("dim"));
    fixture.press(CTRL, Key::Z);
    assert!(fixture.read(VALUES).contains("[presets.dim.values]") && !fixture.read(VALUES).contains("dusk"));
}

#[test]
fn one_undo_takes_values_back_out_of_the_source() {
    let mut fixture = Fixture::open(&[("a.frag", &super::shader("#define RED 0.25", "RED, 0, 0, 1"))]);
    fixture.shows([0.25, 0.0, 0.0, 1.0]);
    fixture.type_number("RED", 0, "0.75");
    for (command, default) in
        [(Command::WriteValues, 0.75), (Command::Undo, 0.25), (Command::Redo, 0.75), (Command::Undo, 0.25)]
    {
        fixture.command(command);
        fixture.wait("the default", |fixture| {
            fixture.studio().session.engine.sketch.plan.as_ref().unwrap().controls["RED"].default == [default]
        });
        assert_eq!(fixture.read(VALUES).contains("RED = 0.75"), default == 0.25);
        assert!(fixture.read("a.frag").contains(&format!("RED {default}")));
        fixture.shows([0.75, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn the_build_before_values_were_written_has_them_in_a_wipe_and_is_restored_as_unsaved_text() {
    let code = super::shader("#define RED 0.2\nuniform float green = 0.2;", "RED, green, 0, 1");
    let mut fixture = Fixture::open(&[("a.frag", &code), (VALUES, "format = 1\nvalues = { RED = 0.8, green = 0.6 }")]);
    let has_default = |fixture: &Fixture, red: f32| {
        fixture.studio().session.engine.sketch.plan.as_ref().unwrap().controls["RED"].default[0] as f32 == red
    };
    fixture.pause();
    fixture.command(Command::WriteValues);
    fixture.wait("the new default", |fixture| has_default(fixture, 0.8) && !fixture.read(VALUES).contains("green"));
    fixture.click("History");
    fixture.click("Compare with build 1");
    fixture.wait("the wipe", |fixture| fixture.studio().session.engine.playback.history.compared().is_some());
    fixture.sees(super::SPOT, [204, 153, 0]);
    fixture.click("Restore build 1");
    fixture.wait("the old default", |fixture| has_default(fixture, 0.2));
    fixture.rest();
    assert!(fixture.read("a.frag").contains("RED 0.8") && fixture.text("a.frag") == code);
}

#[test]
fn undoing_the_restore_of_a_build_from_before_values_were_written_brings_back_later_values() {
    let code = super::shader(
        "#define RED 0.25\n#define LIT\n#ifdef LIT\nfloat lit() { return 1.0; }\n\
                              #else\nfloat lit() { return 0.0; }\n#endif",
        "RED, lit(), 0, 1",
    );
    let mut fixture = Fixture::open(&[("a.frag", &code), (VALUES, "format = 1\nvalues = { RED = 0.5, LIT = false }")]);
    let wait_for_default = |fixture: &mut Fixture, red: f64| {
        fixture.wait("the default", |it| {
            it.studio().session.engine.sketch.plan.as_ref().unwrap().controls["RED"].default == [red]
        });
        fixture.run_steps(3);
    };
    fixture.command(Command::WriteValues);
    wait_for_default(&mut fixture, 0.5);
    for (name, value) in [("RED", 0.75), ("LIT", 1.0)] {
        let assignment = shadepad_sketch::values::Assignment { name: name.into(), values: vec![value] };
        fixture.command(Command::Edit(shadepad_sketch::project::Edit::SetValue(assignment)));
    }
    fixture.click("History");
    fixture.click("Restore build 1");
    wait_for_default(&mut fixture, 0.25);
    fixture.command(Command::Undo);
    wait_for_default(&mut fixture, 0.5);
    assert_eq!([fixture.value("RED"), fixture.value("LIT")], [[0.75], [1.0]]);
    assert!(fixture.read(VALUES).contains("RED = 0.75") && fixture.read(VALUES).contains("LIT = true"));
}

#[test]
fn shortcuts_do_nothing_behind_a_dialog() {
    let values = "format = 1\n[presets.other.values]\nRED = 1.0";
    let mut fixture =
        Fixture::open(&[("a.frag", &super::shader("#define RED 0.25", "RED, 0, 0, 1")), (VALUES, values)]);
    fixture.shows([0.25, 0.0, 0.0, 1.0]);
    for (key, is_applied) in [(Key::A, false), (Key::Escape, true)] {
        fixture.command(Command::ChooseExport);
        fixture.press(super::PLAIN, key);
        fixture.rest();
        fixture.press(super::PLAIN, Key::Num1);
        assert_eq!(fixture.studio().session.engine.project.data().values.by_name().contains_key("RED"), is_applied);
    }
}
