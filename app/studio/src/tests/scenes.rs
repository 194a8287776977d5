//! Scenes, and the transitions between them.

use egui::Key;
use egui_kittest::kittest::Queryable;
use shadepad_sketch::authoring::PassEdit;

use super::passes::two_passes;
use super::{BLUE, Fixture, RED, shader};
use crate::command::Command;
use crate::command::passes::Action;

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
fn a_transition_between_scenes_that_only_cut_makes_them_overlap() {
    let manifest = "format = 1\npass = [{ fragment = 'z.frag' }, { fragment = 'a.frag', outputs = ['z'] }]";
    let code = shader("", "1, 0, 0, 1");
    for (timeline, expected) in [
        ("scenes = { z = [[0, 8]], a = [[8, 16]] }", &[[0.0, 10.0]][..]),
        ("scenes = { z = [[0, 24]], a = [[8, 16]] }", &[[0.0, 10.0], [16.0, 24.0]]),
        ("scenes = { a = [[8, 16]] }", &[[0.0, 10.0]]),
        ("scenes = { a = [[8, 16]] }\nlength = 10", &[[0.0, 10.0], [16.0, 20.0]]),
    ] {
        let values = format!("format = 1\n[timeline]\n{timeline}");
        let files =
            [("shadepad.toml", manifest), ("z.frag", &code), ("a.frag", &code), ("shadepad.values.toml", &values)];
        let mut fixture = Fixture::open(&files);
        let scenes = |fixture: &Fixture| fixture.studio().session.engine.project.data().timeline.scenes.clone();
        let before = scenes(&fixture);
        fixture.ask("a transition cross-fade");
        assert_eq!(scenes(&fixture)["z"].to_vec(), expected, "{timeline}");
        fixture.command(Command::Undo);
        assert_eq!(scenes(&fixture), before);
    }
}
