//! The menu that chooses a sampler's input, filter and wrap mode.

use egui::{ScrollArea, Ui};
use shadepad_sketch::model::{Builtin, Content, Filter, Generated, Input, Sampling, Wiring, Wrap};
use shadepad_sketch::plan::{Plan, is_sampler_2d, is_user_defined};
use shadepad_sketch::project::{Edit, Sampler};
use shaderc_core::reflect::Texture;

use crate::command::Command;
use crate::theme;
use crate::widgets::choice;

const WIDTH: f32 = 220.0;
const INPUTS: [(&str, Builtin); 3] =
    [("Soundtrack or microphone", Builtin::Audio), ("Keyboard", Builtin::Keyboard), ("Webcam", Builtin::Webcam)];
const IMAGES: [Generated; 12] = {
    use Generated::*;
    [Noise, SmallNoise, BlueNoise, Bayer, Font, Stone, Wood, Rust, Pebbles, Stars, Landscape, Nothing]
};
const FILTERS: [(&str, Filter, bool); 3] =
    [("Nearest", Filter::Nearest, false), ("Linear", Filter::Linear, false), ("Mipmaps", Filter::Linear, true)];
const WRAPS: [(&str, Wrap); 3] = [("Clamp", Wrap::Clamp), ("Repeat", Wrap::Repeat), ("Mirror", Wrap::Mirror)];

/// Passes that share the sampler can be changed together, or one by one.
pub(super) fn show(ui: &mut Ui, plan: &Plan, sampler: &Sampler) -> Option<Command> {
    if sampler.passes.len() == 1 {
        return choices(ui, plan, sampler);
    }
    let alone =
        |pass: &String| (format!("Only in pass {pass}"), Sampler { passes: vec![pass.clone()], ..sampler.clone() });
    let all = sampler.passes.iter().map(alone).chain([("In all these passes".into(), sampler.clone())]);
    all.filter_map(|(label, sampler)| ui.menu_button(label, |ui| choices(ui, plan, &sampler)).inner.flatten()).last()
}

pub(super) fn title(image: Generated) -> &'static str {
    match image {
        Generated::TestPattern => "Test pattern; drop an image",
        Generated::Nothing => "Nothing",
        Generated::Noise => "Noise",
        Generated::SmallNoise => "Small noise",
        Generated::BlueNoise => "Blue noise",
        Generated::Bayer => "Bayer matrix",
        Generated::Font => "Font",
        Generated::Stone => "Stone",
        Generated::Wood => "Wood",
        Generated::Rust => "Rust",
        Generated::RockTiles => "Rock tiles",
        Generated::Pebbles => "Pebbles",
        Generated::Lichen => "Lichen",
        Generated::Organic => "Organic",
        Generated::Stars => "Stars",
        Generated::Forest => "Forest",
        Generated::Landscape => "Landscape",
        Generated::Silence => "Silence",
    }
}

fn choices(ui: &mut Ui, plan: &Plan, sampler: &Sampler) -> Option<Command> {
    let (texture, input) = sampler.find(plan)?;
    ui.set_max_width(WIDTH);
    let is_file_clicked = ui.button("Image, video or audio file…").clicked();
    let builtin = if is_sampler_2d(texture) { builtins(ui, input) } else { None };
    let target = targets(ui, plan, texture, input);
    let sampling = if input.content.has_free_sampling() { sampling(ui, input.sampling) } else { None };
    if is_file_clicked {
        return Some(Command::ChooseImage(sampler.clone()));
    }
    builtin.or(target).or(sampling).map(|wiring| Command::Edit(Edit::Wire(sampler.clone(), wiring)))
}

fn builtins(ui: &mut Ui, input: &Input) -> Option<Wiring> {
    let list = |ui: &mut Ui, items: &[(&str, Builtin)]| {
        let is_read = |builtin: &Builtin| builtin.input().content == input.content;
        let clicked = items.iter().filter(|(label, builtin)| ui.selectable_label(is_read(builtin), *label).clicked());
        clicked.last().map(|&(_, builtin)| Wiring { builtin: Some(builtin), ..Wiring::default() })
    };
    let images = IMAGES.map(|image| (title(image), Builtin::Generated(image)));
    ui.menu_button("Built-in image", |ui| list(ui, &images)).inner.flatten().or(list(ui, &INPUTS))
}

fn targets(ui: &mut Ui, plan: &Plan, texture: &Texture, input: &Input) -> Option<Wiring> {
    let fitting = plan.targets.values().filter(|desc| desc.fits(texture) && is_user_defined(&desc.name));
    let mut names = fitting.map(|desc| &desc.name).peekable();
    names.peek()?;
    ui.label(theme::section("Render targets"));
    let is_read = |name: &String| matches!(&input.content, Content::Target(read) if read == name);
    let list = |ui: &mut Ui| names.filter(|&name| ui.selectable_label(is_read(name), name).clicked()).last();
    let name = ScrollArea::vertical().max_height(WIDTH).show(ui, list).inner?;
    Some(Wiring { pass: Some(name.clone()), ..Wiring::default() })
}

fn sampling(ui: &mut Ui, now: Sampling) -> Option<Wiring> {
    let row = |ui: &mut Ui, title: &str, items: [(&str, bool, Wiring); 3]| {
        ui.label(theme::section(title));
        let clicked =
            |ui: &mut Ui| items.into_iter().filter(|(label, is_on, _)| choice(ui, label, *is_on).clicked()).last();
        ui.horizontal(clicked).inner.map(|(.., wiring)| wiring)
    };
    let filters = FILTERS.map(|(label, filter, mipmaps)| {
        let wiring = Wiring { filter: Some(filter), mipmaps: Some(mipmaps), ..Wiring::default() };
        (label, (now.minify, now.mipmaps.is_some()) == (filter, mipmaps), wiring)
    });
    let wraps = WRAPS.map(|(label, wrap)| (label, now.wrap == wrap, Wiring { wrap: Some(wrap), ..Wiring::default() }));
    row(ui, "Filter", filters).or(row(ui, "Wrap", wraps))
}
