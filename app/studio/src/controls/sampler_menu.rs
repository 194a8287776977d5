//! The menu that chooses a sampler's input, filter and wrap mode.

use egui::{Atom, Button, Image, ScrollArea, Ui, Vec2};
use shadepad_sketch::model::{Builtin, Content, Filter, Generated, Input, Sampling, Wiring, Wrap};
use shadepad_sketch::plan::{Plan, is_sampler_2d, is_user_defined};
use shadepad_sketch::project::{Edit, Sampler};
use shaderc_core::reflect::Texture;

use crate::built_in_previews::{BuiltInPreviews, OFFERED};
use crate::command::Command;
use crate::theme;
use crate::widgets::choice;

const WIDTH: f32 = 220.0;
const INPUTS: [(&str, Builtin); 3] =
    [("Soundtrack or microphone", Builtin::Audio), ("Keyboard", Builtin::Keyboard), ("Webcam", Builtin::Webcam)];
const PREVIEW: Vec2 = Vec2::splat(28.0);
const FILTERS: [(&str, Filter, bool); 3] =
    [("Nearest", Filter::Nearest, false), ("Linear", Filter::Linear, false), ("Mipmaps", Filter::Linear, true)];
const WRAPS: [(&str, Wrap); 3] = [("Clamp", Wrap::Clamp), ("Repeat", Wrap::Repeat), ("Mirror", Wrap::Mirror)];

/// Passes that share the sampler can be changed together, or one by one.
pub(super) fn show(ui: &mut Ui, plan: &Plan, sampler: &Sampler, previews: &mut BuiltInPreviews) -> Option<Command> {
    if sampler.passes.len() == 1 {
        return choices(ui, plan, sampler, previews);
    }
    let alone =
        |pass: &String| (format!("Only in pass {pass}"), Sampler { passes: vec![pass.clone()], ..sampler.clone() });
    let all = sampler.passes.iter().map(alone).chain([("In all these passes".into(), sampler.clone())]);
    all.filter_map(|(label, sampler)| ui.menu_button(label, |ui| choices(ui, plan, &sampler, previews)).inner.flatten())
        .last()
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

fn choices(ui: &mut Ui, plan: &Plan, sampler: &Sampler, previews: &mut BuiltInPreviews) -> Option<Command> {
    let (texture, input) = sampler.find(plan)?;
    ui.set_max_width(WIDTH);
    let is_file_clicked = ui.button("Image, video or audio file…").clicked();
    let builtin = if is_sampler_2d(texture) { builtins(ui, input, previews) } else { None };
    let target = targets(ui, plan, texture, input);
    let sampling = if input.content.has_free_sampling() { sampling(ui, input.sampling) } else { None };
    if is_file_clicked {
        return Some(Command::ChooseImage(sampler.clone()));
    }
    builtin.or(target).or(sampling).map(|wiring| Command::Edit(Edit::Wire(sampler.clone(), wiring)))
}

fn builtins(ui: &mut Ui, input: &Input, previews: &mut BuiltInPreviews) -> Option<Wiring> {
    let is_read = |builtin: Builtin| builtin.input().content == input.content;
    let images = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let is_clicked = |&image: &Generated| {
            let preview = match previews.get(ui.ctx(), image) {
                Some(texture) => Image::new((texture.id(), PREVIEW)).into(),
                None => Atom { size: Some(PREVIEW), ..Atom::default() },
            };
            ui.add(Button::selectable(is_read(Builtin::Generated(image)), (preview, title(image)))).clicked()
        };
        OFFERED.into_iter().filter(is_clicked).last().map(Builtin::Generated)
    };
    let image = ui.menu_button("Built-in image", images).inner.flatten();
    let clicked = INPUTS.into_iter().filter(|&(label, builtin)| ui.selectable_label(is_read(builtin), label).clicked());
    let builtin = clicked.last().map(|(_, builtin)| builtin).or(image)?;
    Some(Wiring { builtin: Some(builtin), ..Wiring::default() })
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
