//! Baking for Shadertoy from the window.

use egui_kittest::kittest::Queryable;

use super::{Fixture, RED, VALUES, shader};
use crate::command::Command;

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
    fixture.get_by_label("Copy Buffer A's code").click();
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
