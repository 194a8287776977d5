//! One undo history covers presets, wiring, MIDI bindings and keyframes, and reverses only its own edits.

use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use shadepad_sketch::files;

use super::{Fixture, GREEN, RED, VALUES, shader};
use crate::command::{CTRL, CTRL_SHIFT, Command, editor, passes};

impl Fixture {
    fn undo(&mut self) {
        self.press(CTRL, Key::Z);
    }
}

#[test]
fn deleting_a_preset_and_saving_over_one_are_undone() {
    let values = "format = 1\n[presets.dim.values]\nred = 0.25\n";
    let mut fixture =
        Fixture::open(&[("a.frag", &shader("uniform float red = 1.0;", "red, 0, 0, 1")), (VALUES, values)]);
    fixture.click("Delete dim");
    assert!(!fixture.read(VALUES).contains("dim"));
    fixture.undo();
    assert!(fixture.read(VALUES).contains("[presets.dim.values]\nred = 0.25\n"), "{}", fixture.read(VALUES));

    fixture.fill("Name of the preset", "dim");
    fixture.click("Replace");
    assert!(fixture.read(VALUES).contains("red = 1\n"), "{}", fixture.read(VALUES));
    fixture.undo();
    fixture.get_by_role_and_label(Role::Button, "dim").click();
    fixture.shows([0.25, 0.0, 0.0, 1.0]);
}

#[test]
fn a_texture_and_its_wiring_are_undone_and_redone() {
    let mut fixture = Fixture::open_image("uniform sampler2D t;", "texture(t, vec2(1.25, 0.5))");
    for (name, pixels) in [("blue.png", [[0, 0, 255]; 2]), ("halves.png", [[0, 255, 0], [255, 0, 0]])] {
        image::RgbImage::from_fn(2, 1, |x, _| pixels[x as usize].into()).save(fixture.path(name)).unwrap();
        fixture.drop_file(name);
        fixture.says(name);
    }
    fixture.shows(GREEN);
    fixture.click("Texture of t");
    fixture.click("Clamp");
    fixture.shows(RED);
    fixture.undo();
    fixture.shows(GREEN);
    assert!(!fixture.read(VALUES).contains("clamp"));
    fixture.undo();
    fixture.shows(super::BLUE);
    fixture.press(CTRL_SHIFT, Key::Z);
    fixture.press(CTRL_SHIFT, Key::Z);
    fixture.shows(RED);
}

#[test]
fn an_unlearnt_knob_comes_back_and_works() {
    let values = "format = 1\n[midi]\nred = { control = 7 }\n";
    let mut fixture = Fixture::at_start(&[("a.frag", &shader("uniform float red;", "red, 0, 0, 1")), (VALUES, values)]);
    fixture.get_by_label("Add a keyframe to red").click_secondary();
    fixture.click("Unlearn red (CC 7)");
    assert!(!fixture.read(VALUES).contains("control"));
    fixture.undo();
    assert_eq!(fixture.read(VALUES), values);
    fixture.studio().panels.remote.midi.receiver()(&[0xb0, 7, 127]);
    fixture.shows(RED);
}

#[test]
fn undoing_a_keyframe_keeps_one_that_was_added_to_its_track_by_hand() {
    let mut fixture = Fixture::with_tracks("red = [[4, 0.5]]");
    fixture.click("Add a keyframe to red");
    assert_eq!(fixture.saved_keys("red"), [(0.0, 0.5), (4.0, 0.5)]);
    let by_hand = fixture.read(VALUES).replace("red = [", "red = [\n    # mine\n    [2, 1],");
    files::write(&fixture.path(VALUES), by_hand.as_bytes()).unwrap();
    fixture.undo();
    assert_eq!(fixture.saved_keys("red"), [(2.0, 1.0), (4.0, 0.5)]);
    assert!(fixture.read(VALUES).contains("# mine\n    [2, 1"), "{}", fixture.read(VALUES));
    fixture.shows(RED);
}

#[test]
fn edits_of_the_text_from_other_panels_take_their_turn_among_the_values() {
    let mut fixture =
        Fixture::open(&[("a.frag", &shader("#define RED 0.25\n#define BLUE 0.25", "RED, 0.125, BLUE, 1"))]);
    let is_at = |fixture: &mut Fixture, ([red, green, blue], default): ([f32; 3], f64)| {
        fixture.wait("the default", |fixture| {
            fixture.studio().session.engine.sketch.plan.as_ref().unwrap().controls["RED"].default == [default]
        });
        fixture.shows([red, green, blue, 1.0]);
    };
    let states = [
        ([0.25, 0.125, 0.25], 0.25),
        ([0.75, 0.125, 0.25], 0.25),
        ([0.75, 0.125, 0.25], 0.75),
        ([0.75, 0.5, 0.25], 0.75),
        ([0.75, 0.5, 1.0], 0.75),
    ];
    is_at(&mut fixture, states[0]);
    fixture.type_number("RED", 0, "0.75");
    is_at(&mut fixture, states[1]);
    fixture.command(Command::WriteValues);
    is_at(&mut fixture, states[2]);
    let plan = fixture.studio().session.engine.sketch.plan.clone().unwrap();
    let file = &plan.controls["RED"].declaration.file;
    let text = plan.source(file).unwrap();
    let place = shaderc_core::Location::new(file, text, text.find("0.125").map(|at| at..at + 5).unwrap());
    for (value, begins_drag) in [(0.375, true), (0.5, false)] {
        fixture.command(Command::Editor(editor::Action::SetNumber { place: place.clone(), value, begins_drag }));
    }
    is_at(&mut fixture, states[3]);
    fixture.type_number("BLUE", 0, "1");
    is_at(&mut fixture, states[4]);
    for _ in 0..2 {
        for (command, state) in
            [3, 2, 1, 0].map(|at| (Command::Undo, at)).into_iter().chain((1..5).map(|at| (Command::Redo, at)))
        {
            fixture.command(command);
            is_at(&mut fixture, states[state]);
        }
    }
}

#[test]
fn a_keyed_controls_idle_value_is_not_written_into_the_source() {
    let values = "format = 1\nvalues = { RED = 0.5, BLUE = 0.5 }\ntimeline.tracks.RED = [[0, 1]]";
    let code = shader("#define RED 0.25\n#define BLUE 0.25", "RED, 0, BLUE, 1");
    let mut fixture = Fixture::open(&[("a.frag", &code), (VALUES, values)]);
    fixture.shows([1.0, 0.0, 0.5, 1.0]);
    fixture.command(Command::WriteValues);
    assert_eq!(fixture.read("a.frag"), code.replace("BLUE 0.25", "BLUE 0.5"));
}

#[test]
fn typing_takes_its_turn_and_a_value_that_was_tuned_after_writing_is_never_lost() {
    let mut fixture = Fixture::editing(&[("a.frag", &shader("#define RED 0.25", "RED, 0.125, 0, 1"))]);
    fixture.type_number("RED", 0, "0.5");
    fixture.shows([0.5, 0.125, 0.0, 1.0]);
    fixture.studio_mut().session.editor.open_and_focus();
    fixture.run_steps(2);
    fixture.retype("0.125", "0.375");
    fixture.shows([0.5, 0.375, 0.0, 1.0]);
    fixture.type_number("RED", 0, "0.75");
    for (command, [red, green]) in [
        (Command::Undo, [0.5, 0.375]),
        (Command::Undo, [0.5, 0.125]),
        (Command::Undo, [0.25, 0.125]),
        (Command::Redo, [0.5, 0.125]),
        (Command::Redo, [0.5, 0.375]),
        (Command::Redo, [0.75, 0.375]),
    ] {
        fixture.command(command);
        fixture.shows([red, green, 0.0, 1.0]);
    }
    fixture.command(Command::WriteValues);
    fixture.wait("the value forgotten", |it| it.studio().session.engine.project.data().values.by_name().is_empty());
    fixture.type_number("RED", 0, "1");
    fixture.studio_mut().session.editor.open_and_focus();
    fixture.run_steps(2);
    for (modifiers, red) in [(CTRL, 0.75), (CTRL_SHIFT, 1.0)] {
        fixture.press(modifiers, Key::Z);
        fixture.shows([red, 0.375, 0.0, 1.0]);
    }
}

#[test]
fn values_that_were_written_twice_come_back_when_both_are_undone_before_a_build() {
    let mut fixture = Fixture::open(&[("a.frag", &shader("#define RED 0.25\n#define BLUE 0.25", "RED, 0, BLUE, 1"))]);
    fixture.shows([0.25, 0.0, 0.25, 1.0]);
    for (name, color) in [("RED", [0.5, 0.0, 0.25, 1.0]), ("BLUE", [0.5, 0.0, 0.5, 1.0])] {
        fixture.type_number(name, 0, "0.5");
        fixture.shows(color);
        fixture.command(Command::WriteValues);
        fixture.wait("the value forgotten", |fixture| !fixture.read(VALUES).contains(name));
    }
    fixture.studio_mut().commands.extend([Command::Undo, Command::Undo, Command::Undo]);
    fixture.wait("the first value", |fixture| fixture.read(VALUES).contains("RED = 0.5"));
    assert!(fixture.read("a.frag").contains("RED 0.25"));
}

#[test]
fn typing_is_undone_and_redone_around_an_include_and_not_redone_after_a_new_value() {
    let mut fixture = Fixture::editing(&[("a.frag", &shader("#define RED 0.25", "RED, 0.125, 0, 1"))]);
    let text = |fixture: &Fixture| fixture.buffer("a.frag").text().to_string();
    let mut texts = vec![text(&fixture)];
    fixture.retype("0.125", "0.375");
    texts.push(text(&fixture));
    fixture.command(Command::Passes(passes::Action::AddInclude("b".into())));
    texts.push(text(&fixture));
    fixture.click("a.frag, unsaved");
    fixture.retype("0.375", "0.625");
    texts.push(text(&fixture));
    for (command, at) in [2, 1, 0].map(|at| (Command::Undo, at)).into_iter().chain((1..4).map(|at| (Command::Redo, at)))
    {
        fixture.command(command);
        assert_eq!(text(&fixture), texts[at]);
    }
    fixture.command(Command::Undo);
    fixture.shows([0.25, 0.375, 0.0, 1.0]);
    fixture.type_number("RED", 0, "0.5");
    fixture.command(Command::Undo);
    fixture.command(Command::Redo);
    fixture.shows([0.5, 0.375, 0.0, 1.0]);
}
