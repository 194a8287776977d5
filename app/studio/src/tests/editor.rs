//! Typing, finding, and what the editor shows.

use egui::accesskit::Role;
use egui::{Event, ImeEvent, Key, Modifiers, OutputCommand, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

use super::{BLUE, Fixture, GREEN, PLAIN, RED, shader};
use crate::command::{CTRL, CTRL_SHIFT, Command};

impl Fixture {
    /// The line of the caret, as a screen reader gets it.
    fn line_in(&self, label: &str) -> String {
        self.get_by_role_and_label(Role::MultilineTextInput, label).value().unwrap_or_default()
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.event(Event::PointerMoved(pos));
        self.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: PLAIN });
        self.step();
    }
}

#[test]
fn typing_changes_the_image_and_only_saving_the_file() {
    let original = shader("", "1, 0, 0, 1").replace('\n', "\r\n");
    let mut fixture = Fixture::open(&[("a.frag", &format!("\u{feff}{original}"))]);
    assert!(fixture.query_by_label("Source code").is_none());
    fixture.click("Editor");
    fixture.retype("1, 0, 0", "0, 1, 0");
    fixture.shows(GREEN);
    assert_eq!(
        (fixture.read("a.frag"), fixture.studio().title()),
        (format!("\u{feff}{original}"), "a * - shadepad".into())
    );

    fixture.press(PLAIN, Key::End);
    fixture.press(PLAIN, Key::Enter);
    fixture.write("discard");
    fixture.says("1 error");
    fixture.shows(GREEN);
    fixture.press(CTRL, Key::Slash);
    fixture.press(CTRL, Key::S);
    let saved = original.replace("1, 0, 0, 1);", "0, 1, 0, 1);\r\n    // discard");
    assert_eq!(fixture.read("a.frag"), format!("\u{feff}{saved}"));
    assert!(!fixture.path("a-001.png").exists());

    for _ in 0..4 {
        fixture.press(CTRL, Key::Z);
    }
    fixture.shows(RED);
    fixture.press(CTRL_SHIFT, Key::Z);
    fixture.shows(GREEN);
}

#[test]
fn compiling_can_wait_to_be_asked_for() {
    let mut fixture = Fixture::editing(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.ask("compile as you");
    fixture.retype("1, 0, 0", "0, 1, 0");
    // The draft is due later than a build would be.
    fixture.wait("the draft", |fixture| fixture.path("state/drafts").exists());
    assert!(fixture.studio().session.engine.sketch.request.source.unsaved.is_empty());
    fixture.press(CTRL, Key::Enter);
    fixture.shows(GREEN);
}

#[test]
fn without_the_keyboard_or_unsaved_text_the_save_keys_make_a_still() {
    let mut fixture = Fixture::editing(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    fixture.press(CTRL, Key::S);
    assert!(!fixture.path("a-001.png").exists());
    fixture.press(PLAIN, Key::Escape);
    fixture.press(CTRL, Key::S);
    fixture.wait("the still", |fixture| fixture.path("a-001.png").exists());
}

#[test]
fn every_text_of_a_sketch_has_a_tab() {
    let code = shader("#include \"parts/tint.glsl\"\n#include \"lib/hash.glsl\"", "TINT, LEVEL, 1");
    let manifest = "format = 1\n[[pass]]\nfragment = 'a.frag'\ndefines.LEVEL = '0'\n";
    let files = [("shadepad.toml", manifest), ("a.frag", &code), ("parts/tint.glsl", "#define TINT 1, 0\n")];
    let mut fixture = Fixture::editing(&files);
    fixture.click("tint.glsl");
    fixture.retype("1,", "0,");
    fixture.click("shadepad.toml");
    fixture.retype("'0'", "'1'");
    fixture.shows(BLUE);

    fixture.click("hash.glsl");
    fixture.write("x");
    assert!(fixture.query_by_label("hash.glsl, unsaved").is_none());
    fixture.click("Save the text");
    assert_eq!(fixture.read("parts/tint.glsl"), "#define TINT 0, 0\n");
    assert_eq!(fixture.read("shadepad.toml"), manifest.replace("'0'", "'1'"));
}

#[test]
fn a_problem_opens_its_place_and_its_fix_mends_it() {
    let code = shader("#include \"b.glsl\"", "tint(), 1");
    let mut fixture = Fixture::open(&[("a.frag", &code), ("b.glsl", "vec3 tint() {\n    return vec3(0, 1, 0)\n}\n")]);
    fixture.get_by_label_contains("expected `;`").click();
    fixture.says("Line 2, column 25");
    assert_eq!(fixture.line_in("Source code"), "    return vec3(0, 1, 0)");
    fixture.click("Fix line 2");
    fixture.shows(GREEN);

    fixture.retype("vec3(0, 1, 0)", "normalise(vec3(0, 0, 1))");
    fixture.says("Change to normalize");
    let gutter = fixture.get_by_label("Source code").rect().min + vec2(8.0, 30.0);
    fixture.event(Event::PointerMoved(gutter));
    fixture.says("Alt+Enter: Change to normalize");
    fixture.press(Modifiers::ALT, Key::Enter);
    fixture.shows(BLUE);
}

#[test]
fn text_is_found_and_replaced() {
    let mut fixture =
        Fixture::editing(&[("a.frag", &shader("const float on = 0., On = 1., once = 0.;", "On, on, once, 1"))]);
    fixture.press(CTRL, Key::H);
    fixture.write("on");
    fixture.says("1 of 8");
    fixture.click("Whole words only");
    fixture.click("Match case");
    fixture.click("Previous match");
    fixture.says("2 of 2");
    fixture.click("Replace with");
    fixture.write("1. - on");
    fixture.click("Replace");
    fixture.shows([1.0, 1.0, 0.0, 1.0]);
    fixture.click("Replace all");
    assert_eq!(fixture.buffer("a.frag").text().to_string().matches("1. - ").count(), 3);
}

#[test]
fn the_mouse_the_clipboard_and_an_input_method_edit() {
    let mut fixture = Fixture::editing(&[("a.frag", &format!("// marvellous words\n{}", shader("", "1, 0, 0, 1")))]);
    // The built-in fonts have no Japanese.
    fixture.ctx.set_missing_glyph_policy(egui::MissingGlyphPolicy::Tofu);
    let word = fixture.get_by_label("Source code").rect().min + vec2(110.0, 12.0);
    for selected in ["", "marvellous", "// marvellous words\n"] {
        fixture.button(word, true);
        fixture.button(word, false);
        assert_eq!(fixture.buffer("a.frag").selected(), selected);
    }
    fixture.button(word + vec2(200.0, 0.0), true);
    fixture.button(word + vec2(200.0, 18.0), false);
    fixture.event(Event::Cut);
    fixture.step();
    assert!(
        fixture
            .output()
            .platform_output
            .commands
            .contains(&OutputCommand::CopyText("\nuniform vec2 u_resolution;".into()))
    );

    fixture.send(Event::Ime(ImeEvent::Preedit { text: "にほ".into(), active_range_chars: None }));
    fixture.press(PLAIN, Key::Backspace);
    fixture.send(Event::Ime(ImeEvent::Commit("日本".into())));
    fixture.send(Event::Paste(" void main".into()));
    assert_eq!(fixture.line_in("Source code"), "// marvellous words日本 void main");
}

#[test]
fn up_and_down_go_by_rows_and_keep_their_column() {
    let long = format!("//{}", "-".repeat(60));
    let mut fixture = Fixture::editing(&[("a.frag", &format!("// abc\n\n{long}\n\t//\n{}", shader("", "1, 0, 0, 1")))]);
    let visits = |fixture: &mut Fixture| {
        fixture.press(CTRL, Key::Home);
        fixture.press(PLAIN, Key::End);
        [(); 3].map(|()| {
            fixture.press(PLAIN, Key::ArrowDown);
            fixture.buffer("a.frag").position(fixture.buffer("a.frag").selection().caret)
        })
    };
    let wrapped = visits(&mut fixture);
    assert!(matches!(wrapped, [(1, 0), (2, 6), (2, 20..)]), "{wrapped:?}");
    fixture.ask("wrap long");
    assert_eq!(visits(&mut fixture), [(1, 0), (2, 6), (3, 3)]);
}

#[test]
fn what_is_typed_for_the_search_stays_out_of_the_code_in_a_slow_frame() {
    let mut fixture = Fixture::editing(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    for (opening, text, key, outcome) in [
        (Key::G, "2", Key::Enter, "Line 2, column 1"),
        (Key::F, "main", Key::Escape, "Line 3, column 10"),
        (Key::P, "cost map", Key::Enter, "No loop runs in this pass"),
    ] {
        let stroke = |modifiers, key| {
            [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
        };
        let events = [&stroke(CTRL, opening)[..], &[Event::Text(text.into())], &stroke(PLAIN, key)].concat();
        fixture.input_mut().events.extend(events);
        fixture.run_steps(8);
        assert!(!fixture.studio().session.editor.has_unsaved_text(), "{key:?}");
        fixture.says(outcome);
    }
}

#[test]
fn the_wgsl_and_the_glsl_follow_each_other() {
    let mut fixture =
        Fixture::editing(&[("a.frag", &shader("float one() {\n    return 0.125 * u_resolution.x;\n}", "one()"))]);
    fixture.click("WGSL");
    fixture.press(CTRL, Key::G);
    fixture.write("3");
    fixture.press(PLAIN, Key::Enter);
    assert!(fixture.line_in("Generated WGSL").contains("0.125"));

    fixture.get_by_label("Generated WGSL").focus();
    fixture.run_steps(2);
    fixture.write("x");
    for _ in 0..30 {
        if !fixture.line_in("Generated WGSL").contains("= vec4") {
            fixture.press(PLAIN, Key::ArrowDown);
        }
    }
    assert_eq!(fixture.line_in("Source code"), "    gl_FragColor = vec4(one());");
    assert!(!fixture.studio().session.editor.has_unsaved_text());
}

#[test]
fn over_the_image_it_takes_no_room_and_is_remembered() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    let size = |fixture: &Fixture| fixture.studio().session.engine.playback.player.input.screen;
    let whole = size(&fixture);
    fixture.press(CTRL, Key::E);
    assert!(size(&fixture)[0] < whole[0]);
    fixture.click("Overlay");
    let mut fixture = fixture.reopen("a.frag");
    assert_eq!(size(&fixture), whole);
    fixture.press(PLAIN, Key::F1);
    fixture.retype("1, 0, 0", "0, 1, 0");
    fixture.shows(GREEN);
}

#[test]
fn restored_texts_are_one_step_to_undo() {
    let code = |level| shader("#include \"b.glsl\"", &format!("LEVEL, {level}, 0, 1"));
    let mut fixture = Fixture::open(&[("a.frag", &code(0)), ("b.glsl", "#define LEVEL 1")]);
    let texts = [(fixture.path("a.frag"), code(1).into()), (fixture.path("b.glsl"), "#define LEVEL 0".into())];
    fixture.studio_mut().commands.push(Command::Restore(texts.into()));
    fixture.shows(GREEN);
    assert_eq!(fixture.read("a.frag"), code(0));
    fixture.press(CTRL, Key::Z);
    fixture.shows(RED);
    fixture.press(CTRL_SHIFT, Key::Z);
    fixture.shows(GREEN);
    std::fs::write(fixture.path("b.glsl"), "#define LEVEL 0.5").unwrap();
    fixture.says("b.glsl has changed on disk, but its unsaved text is playing");
}

#[test]
fn only_what_is_in_sight_is_drawn() {
    let shapes = |lines: usize| {
        let mut fixture = Fixture::editing(&[("a.frag", &(shader("", "1, 0, 0, 1") + &"// A line\n".repeat(lines)))]);
        fixture.press(CTRL, Key::End);
        fixture.run_steps(30);
        let last = (lines + 6).to_string();
        let is_last = |it: &&egui::epaint::ClippedShape| matches!(&it.shape, egui::Shape::Text(text) if text.galley.text() == last);
        assert_eq!(fixture.output().shapes.iter().filter(is_last).count(), 1);
        fixture.output().shapes.len()
    };
    assert!(shapes(10_000) <= shapes(100) + 4);
}

#[test]
fn values_are_written_into_the_source_as_a_step_to_undo() {
    let code = |lit| shader(&format!("uniform bool lit = {lit};"), "lit, !lit, 0, 1").replace('\n', "\r\n");
    let mut fixture =
        Fixture::open(&[("a.frag", &code(true)), ("a.frag.values.toml", "format = 1\n[values]\nlit = false\n")]);
    fixture.ask("write values");
    assert_eq!(fixture.read("a.frag"), code(false));
    fixture.wait("the saved value go", |fixture| !fixture.read("a.frag.values.toml").contains("lit"));
    fixture.shows(GREEN);
    fixture.press(CTRL, Key::Z);
    fixture.wait("the saved value", |fixture| fixture.read("a.frag.values.toml").contains("lit = false"));
    assert_eq!(fixture.buffer("a.frag").text().to_string(), code(true));
    fixture.shows(GREEN);
}

#[test]
fn a_picked_value_is_time_shown_through_edits_in_the_compiled_bytes() {
    let code = shader("// é\nfloat level = 0.5;", "level * 2.0").replace('\n', "\r\n");
    let mut fixture = Fixture::editing(&[("a.frag", &code)]);
    fixture.press(CTRL, Key::F);
    fixture.write("level * 2.0");
    fixture.press(PLAIN, Key::F6);
    fixture.press(PLAIN, Key::Escape);
    fixture.retype("0.5", "0.125");
    fixture.retype("* 2", "* 4");
    fixture.shows([0.5; 4]);
    let compiled = |fixture: &Fixture| {
        let (pick, plan) =
            (fixture.studio().session.editor.picked()?, fixture.studio().session.engine.sketch.plan.as_ref()?);
        Some(plan.all_passes[0].program.source(&pick.file)?.get(pick.bytes.clone())?.to_owned())
    };
    assert_eq!(compiled(&fixture).as_deref(), Some("level * 4.0"));
    fixture.press(CTRL, Key::Z);
    fixture.wait("the pick follow", |fixture| compiled(fixture).as_deref() == Some("level * 2.0"));
}

#[test]
fn a_trace_stays_beside_its_lines() {
    use shaderc_core::inspect::{Aim, Question};
    let code = "void main() {\n    float sum = 0.25;\n    if (sum > 1.0)\n        sum = 2.0;\n}\n";
    let mut fixture = Fixture::editing(&[("a.frag", code)]);
    let mut options = shaderc_core::Options::default();
    options.question = Some(Question::Lines);
    let source = shaderc_core::Source::new(fixture.path("a.frag").display().to_string(), code);
    let shader = shaderc_core::Shader::new(shaderc_core::Stage::Fragment, source);
    let program = shaderc_core::compile(&[shader], &options, &mut shaderc_core::NoIncludes).program.unwrap();
    // A buffer as the GPU leaves it after the declaration has run twice.
    let instruments = program.instruments().unwrap();
    let site = instruments.sites.iter().position(|site| site.location.line == 2).unwrap();
    let mut slots = vec![[0_u32; 4]; instruments.buffer_size() / 16 - 2];
    (slots[0][0], slots[1 + site][0]) = (1, 2);
    for (iteration, value) in [0.5_f32, 0.123_456].into_iter().enumerate() {
        slots[1 + instruments.sites.len() + iteration] = [site as u32 + 1, value.to_bits(), 0, 0];
    }
    let trace = instruments.read(&[&instruments.header(&Aim::default()), bytemuck::cast_slice(&slots)].concat());
    fixture.studio_mut().session.editor.show_trace(Some((&program, &trace)));
    fixture.says("Line 2: sum = 0.123");
    fixture.press(PLAIN, Key::Enter);
    fixture.click("Line 3: sum = 0.123");
    fixture.says("1  0.5");
    fixture.says("2  0.123456");
}

#[test]
fn a_shortcut_with_alt_types_no_letter_and_the_caret_goes_to_a_bracket() {
    let mut fixture = Fixture::editing(&[("a.frag", &shader("", "1, 0, 0, 1"))]);
    let press = Event::Key { key: Key::L, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::ALT };
    fixture.input_mut().events.extend([press, Event::Text("l".into())]);
    fixture.run_steps(2);
    assert!(
        fixture.studio().session.engine.playback.transport.is_looping
            && !fixture.studio().session.editor.has_unsaved_text()
    );
    for key in [Key::ArrowDown, Key::ArrowDown, Key::End] {
        fixture.press(PLAIN, key);
    }
    fixture.press(CTRL, Key::B);
    fixture.says("Line 5, column 1");
}
