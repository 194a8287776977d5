//! Renaming, references, going places, searching all tabs, and the keys that VS Code has.

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use shadepad_sketch::project::Edit;

use super::{Fixture, PLAIN, VALUES, shader};
use crate::command::{CTRL, CTRL_SHIFT, Command};

const ALT_SHIFT: Modifiers = Modifiers::ALT.plus(Modifiers::SHIFT);

/// With the caret in the first `glow` of `a.frag`.
fn two_files() -> Fixture {
    let code =
        shader("#include \"b.glsl\"\nfloat half_(float glowing) { return glowing / 2.; }", "glow, half_(glow), 0, 1");
    let files = [
        ("a.frag", code.as_str()),
        ("b.glsl", "\nuniform float glow;\n"),
        (VALUES, "format = 1\n[values]\nglow = 0.5\n"),
    ];
    let mut fixture = Fixture::editing(&files);
    fixture.press(CTRL, Key::F);
    fixture.write("glow,");
    fixture.press(PLAIN, Key::Escape);
    fixture.press(PLAIN, Key::ArrowLeft);
    fixture
}

#[test]
fn a_rename_covers_every_tab_keeps_the_value_and_is_one_undo_step() {
    let mut fixture = two_files();
    fixture.press(PLAIN, Key::F2);
    fixture.says("Rename glow in 3 places");
    for name in ["half_", "shine"] {
        fixture.fill("New name", name);
        fixture.press(PLAIN, Key::Enter);
        if name == "half_" {
            fixture.says("`glow` cannot become `half_`");
        }
    }
    fixture.wait("the build", |it| {
        it.studio().session.engine.sketch.plan.as_ref().is_some_and(|it| it.control("shine").is_some())
    });
    fixture.shows([0.5, 0.25, 0.0, 1.0]);
    assert_eq!(fixture.buffer("a.frag").line(4), "    gl_FragColor = vec4(shine, half_(shine), 0, 1);");
    assert_eq!(fixture.buffer("b.glsl").line(1), "uniform float shine;");

    // A later change of a value is undone first, and does not take the rename apart.
    fixture.command(Command::Edit(Edit::ResetValue("shine".into())));
    fixture.shows([0.0, 0.0, 0.0, 1.0]);
    fixture.press(CTRL, Key::Z);
    fixture.shows([0.5, 0.25, 0.0, 1.0]);
    fixture.press(CTRL, Key::Z);
    assert!(!fixture.studio().session.editor.has_unsaved_text());
    fixture.press(CTRL_SHIFT, Key::Z);
    assert_eq!(fixture.studio().session.editor.workspace.modified().count(), 2);
}

#[test]
fn a_renamed_control_keeps_its_former_name_in_the_values_file_only_while_the_source_file_has_it() {
    let mut fixture = two_files();
    let holds = |fixture: &mut Fixture, entries: &str| {
        fixture.wait(entries, |fixture| fixture.read(VALUES).trim_end().ends_with(&format!("[values]\n{entries}")));
    };
    fixture.press(PLAIN, Key::F2);
    fixture.says("Rename glow");
    fixture.fill("New name", "shine");
    fixture.press(PLAIN, Key::Enter);
    holds(&mut fixture, "glow = 0.5\nshine = 0.5");
    fixture.command(Command::Save);
    holds(&mut fixture, "shine = 0.5");
    fixture.press(CTRL, Key::Z);
    fixture.command(Command::Save);
    holds(&mut fixture, "glow = 0.5");
    fixture.shows([0.5, 0.25, 0.0, 1.0]);
}

#[test]
fn renaming_there_and_back_and_undoing_that_loses_no_value_and_spares_a_namesake() {
    let values = "format = 1\n[values]\nbloom = 0.5\n'bloom.gain' = 1\n";
    let mut fixture = Fixture::editing(&[
        (
            "shadepad.toml",
            "format = 1\npass = [{ fragment = 'bloom.frag', standalone = true }, { fragment = 'a.frag' }]",
        ),
        ("a.frag", &shader("uniform float bloom;", "bloom, 0, 0, 1")),
        ("bloom.frag", &shader("uniform float gain;", "gain")),
        ("shadepad.values.toml", values),
    ]);
    let settles_on = |fixture: &mut Fixture, name: &str| {
        fixture.command(Command::Save);
        fixture.wait(name, |fixture| {
            let values = fixture.studio().session.engine.project.data().values.by_name();
            let other = if name == "glow" { "bloom" } else { "glow" };
            values.contains_key(name) && values.contains_key("bloom.gain") && !values.contains_key(other)
        });
        fixture.shows([0.5, 0.0, 0.0, 1.0]);
    };
    for [old, new] in [["bloom", "glow"], ["glow", "bloom"]] {
        fixture.press(CTRL, Key::F);
        fixture.write(&format!("{old},"));
        fixture.press(PLAIN, Key::Escape);
        fixture.press(PLAIN, Key::ArrowLeft);
        fixture.press(PLAIN, Key::F2);
        fixture.says(&format!("Rename {old}"));
        fixture.fill("New name", new);
        fixture.press(PLAIN, Key::Enter);
        fixture.wait("the rename", |fixture| fixture.studio().session.editor.has_unsaved_text());
        settles_on(&mut fixture, new);
    }
    for name in ["glow", "bloom"] {
        fixture.press(CTRL, Key::Z);
        settles_on(&mut fixture, name);
    }
}

#[test]
fn references_symbols_and_tabs_are_gone_to_and_come_back_from() {
    let mut fixture = two_files();
    fixture.press(Modifiers::SHIFT, Key::F12);
    fixture.says("3 references to glow");
    fixture.get_by_label_contains("b.glsl:2").click();
    fixture.says("Line 2, column 19");
    fixture.press(Modifiers::ALT, Key::ArrowLeft);
    fixture.says("Line 5, column 25");

    fixture.press(CTRL_SHIFT, Key::O);
    fixture.says("float half_(float glowing)");
    fixture.write("half");
    fixture.press(PLAIN, Key::Enter);
    fixture.says("Line 3, column 7");
    fixture.ask("b.gl");
    assert_eq!(fixture.get_by_label("Source code").value().as_deref(), Some("uniform float glow;"));
    for (key, place) in [(Key::ArrowLeft, "Line 3, column 7"), (Key::ArrowRight, "Line 2, column 19")] {
        fixture.press(Modifiers::ALT, key);
        fixture.says(place);
    }
}

#[test]
fn a_regular_expression_finds_and_replaces_in_all_tabs() {
    let mut fixture = two_files();
    fixture.press(CTRL_SHIFT, Key::F);
    fixture.click("Regular expression");
    fixture.fill("Text to find", r"gl(ow)\b");
    fixture.says("3 found");
    fixture.says("b.glsl:2");
    fixture.press(CTRL, Key::H);
    fixture.fill("Replace with", "fl$1");
    fixture.click("Replace all");
    assert!(
        fixture.buffer("a.frag").line(4).contains("(flow, half_(flow)")
            && fixture.buffer("a.frag").line(2).contains("glowing")
    );
    assert_eq!(fixture.buffer("b.glsl").line(1), "uniform float flow;");
}

#[test]
fn the_keys_of_vs_code_select_copy_delete_fold_and_format() {
    let mut fixture = two_files();
    fixture.press(CTRL, Key::D);
    fixture.press(CTRL, Key::D);
    fixture.write("1.");
    assert_eq!(fixture.buffer("a.frag").line(4), "    gl_FragColor = vec4(1., half_(1.), 0, 1);");
    fixture.press(PLAIN, Key::Escape);
    fixture.press(PLAIN, Key::Escape);
    fixture.get_by_label("Source code").focus();
    fixture.press(ALT_SHIFT, Key::ArrowDown);
    assert_eq!(fixture.buffer("a.frag").line(5), fixture.buffer("a.frag").line(4));
    fixture.press(CTRL_SHIFT, Key::K);
    fixture.press(PLAIN, Key::ArrowUp);
    fixture.press(CTRL_SHIFT, Key::OpenCurlyBracket);
    fixture.press(PLAIN, Key::ArrowDown);
    assert_eq!(fixture.get_by_label("Source code").value().as_deref(), Some("}"));
    fixture.write("int  a=1;");
    fixture.press(ALT_SHIFT, Key::F);
    assert_eq!(fixture.buffer("a.frag").line(6), "int a = 1;");
}

#[test]
fn a_key_with_alt_types_nothing_unless_it_is_altgr() {
    let mut fixture = Fixture::editing(&[("a.frag", &shader("", "1"))]);
    for (modifiers, text) in [(Modifiers::ALT, "q"), (ALT_SHIFT, "Q"), (Modifiers::ALT | Modifiers::CTRL, "@")] {
        let key = |pressed| Event::Key { key: Key::Q, physical_key: None, pressed, repeat: false, modifiers };
        fixture.input_mut().events.extend([key(true), Event::Text(text.into()), key(false)]);
        fixture.run_steps(3);
    }
    assert_eq!(fixture.buffer("a.frag").line(0), "@uniform vec2 u_resolution;");
}

#[test]
fn chinese_japanese_and_korean_have_glyphs() {
    let fixture = Fixture::editing(&[("a.frag", &shader("// 色彩 かな 한글", "1"))]);
    assert!(fixture.ctx.fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::monospace(13.0), "色彩かな한글")));
}
