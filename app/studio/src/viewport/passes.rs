//! The tab that lists passes and textures, and says how they are viewed.

use egui::{Align, DragValue, Label, Layout, RichText, Slider, Ui, vec2};
use shadepad_engine::player::Player;
use shadepad_engine::render::{Channel, Texture};
use shadepad_sketch::model::{Content, Format, Generated, Schedule, Work};
use shadepad_sketch::plan::{Plan, Step};
use shaderc_core::reflect::ViewDimension;

use super::timings::{self, Timings};
use super::view::{View, layer_name, layer_noun};
use crate::command::Command;
use crate::command::viewport::Action;
use crate::texture_ref::TextureRef;
use crate::theme;
use crate::thumbnails::Thumbnails;
use crate::widgets::{Card, choices, named, note, range_fields, row, slide, swatch};

const CHANNELS: [(Channel, &str); 5] =
    [(Channel::Rgb, "RGB"), (Channel::Red, "R"), (Channel::Green, "G"), (Channel::Blue, "B"), (Channel::Alpha, "A")];
const NUMBER_WIDTH: f32 = 56.0;

pub(super) fn show(
    ui: &mut Ui,
    player: &Player,
    view: &mut View,
    timings: &mut Timings,
    thumbnails: &mut Thumbnails,
    commands: &mut Vec<Command>,
) {
    let Some(plan) = player.plan() else { return };
    ui.label(theme::section("Viewing"));
    display(ui, view, commands);
    if let Some(texture) = view.texture_ref.resolve(player).filter(|texture| texture.size()[2] > 1) {
        layer(ui, texture, &mut view.layer);
    }

    ui.add_space(theme::GAP);
    ui.horizontal(|ui| {
        ui.label(theme::section("GPU time"));
        let total = RichText::new(timings.text(None).unwrap_or_default()).monospace().color(theme::BRIGHT);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(total));
    });
    ui.scope(|ui| timings.plot(ui, player.gpu.has_timestamps()));
    ui.add_space(2.0);

    let mut list = List { player, view, thumbnails };
    for (index, step) in plan.passes().iter().enumerate() {
        ui.push_id(index, |ui| list.step(ui, &plan, step, (index, timings.text(Some(index)))));
    }
    let textures = textures(&plan);
    if !textures.is_empty() {
        ui.add_space(theme::GAP);
        ui.label(theme::section("Textures"));
    }
    for (texture_ref, title) in textures {
        ui.push_id(&texture_ref, |ui| list.card(ui, Some(&texture_ref), &title, "", |_| {}));
    }
}

fn display(ui: &mut Ui, view: &mut View, commands: &mut Vec<Command>) {
    let display = &mut view.display;
    row(ui, "Channel", |ui, _| choices(ui, &mut display.channel, CHANNELS));
    row(ui, "Exposure", |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - theme::GAP;
        let slider = Slider::new(&mut display.exposure, -10.0..=10.0).clamping(egui::SliderClamping::Never);
        slide(ui, slider.show_value(false).trailing_fill(false)).labelled_by(label.id);
        let stops = DragValue::new(&mut display.exposure).range(-100.0..=100.0).speed(0.05).fixed_decimals(1);
        named(ui.add_sized(vec2(NUMBER_WIDTH, theme::ROW_HEIGHT), stops), "Exposure in stops");
    });
    row(ui, "Range", |ui, _| {
        _ = range_fields(ui, &mut display.range, ["Value shown as black", "Value shown as white"])
    });
    row(ui, "", |ui, _| {
        ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, theme::DIM.gamma_multiply(0.5));
        if ui.checkbox(&mut display.marks.is_some(), "Mark NaN and infinity").changed() {
            commands.push(Command::Viewport(Action::ToggleNanMarks));
        }
    });
}

fn layer(ui: &mut Ui, texture: &Texture, layer: &mut u32) {
    row(ui, layer_noun(texture), |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - theme::GAP;
        slide(ui, Slider::new(layer, 0..=texture.size()[2] - 1).show_value(false)).labelled_by(label.id);
        ui.add_sized(vec2(NUMBER_WIDTH, theme::ROW_HEIGHT), Label::new(layer_name(texture, *layer)).truncate());
    });
}

struct List<'a> {
    player: &'a Player,
    view: &'a mut View,
    thumbnails: &'a mut Thumbnails,
}

impl List<'_> {
    /// Shows a card for each target that the step writes. The first has the pass's name and time.
    fn step(&mut self, ui: &mut Ui, plan: &Plan, step: &Step, (index, time): (usize, Option<String>)) {
        let mut texture_refs = step.writes.iter().map(|name| TextureRef::of_target(plan, name));
        let (schedule, time) = match (step.pass.schedule, &step.pass.work) {
            (_, Work::Sound) => ("audio".into(), None),
            (Schedule::Once, _) => ("once".into(), None),
            (Schedule::EachFrame(1), _) if step.writes.is_empty() => ("writes no texture".into(), time),
            (Schedule::EachFrame(1), _) => (String::new(), time),
            (Schedule::EachFrame(times), _) => (format!("{times} times"), time),
        };
        self.card(ui, texture_refs.next().as_ref(), &step.pass.name, &schedule, |ui| {
            if let Some(time) = time {
                ui.label(RichText::new(time).monospace());
                swatch(ui, timings::color(index));
            }
        });
        for texture_ref in texture_refs {
            let title = format!("{}: {}", step.pass.name, texture_ref.name(plan).unwrap_or_default());
            self.card(ui, Some(&texture_ref), &title, "", |_| {});
        }
    }

    fn card(
        &mut self,
        ui: &mut Ui,
        texture_ref: Option<&TextureRef>,
        title: &str,
        remark: &str,
        end: impl FnOnce(&mut Ui),
    ) {
        let shown = texture_ref.and_then(|texture_ref| Some((texture_ref, texture_ref.resolve(self.player)?)));
        let is_chosen = texture_ref == Some(&self.view.texture_ref);
        let mut card = Card::new(ui, &format!("View {title}"), shown.is_some(), is_chosen);
        card.title(RichText::new(title).color(if is_chosen { theme::ACCENT } else { theme::TEXT }), end);
        let mut facts = Vec::from_iter(shown.map(|(_, texture)| describe(texture)));
        if !remark.is_empty() {
            facts.push(remark.into());
        }
        card.text.label(note(facts.join(", ")));
        let Some((texture_ref, texture)) = shown else { return };
        if ui.is_rect_visible(card.thumbnail) {
            self.thumbnails.paint(ui, texture_ref.clone(), texture.size(), card.thumbnail);
        }
        if card.response.clicked() {
            self.view.switch_to(if is_chosen { TextureRef::Screen } else { texture_ref.clone() }, self.player);
        }
    }
}

/// The textures that passes read and none writes, each once.
fn textures(plan: &Plan) -> Vec<(TextureRef, String)> {
    let (mut seen, mut textures) = (Vec::new(), Vec::new());
    for (index, step) in plan.passes().iter().enumerate() {
        for (place, (sampler, input)) in step.textures().enumerate() {
            let is_listed = match &input.content {
                Content::Target(name) => !plan.passes().iter().any(|step| step.writes.contains(name)),
                Content::Image(image) => image.generated != Generated::Nothing || !image.files.is_empty(),
                Content::Keyboard { .. } | Content::Stream(_) => true,
            };
            let key = (&input.content, sampler.dimension);
            if sampler.used && is_listed && !seen.contains(&key) {
                seen.push(key);
                let pass = if plan.passes().len() > 1 { format!(" of {}", step.pass.name) } else { String::new() };
                textures.push((TextureRef::Input((index, place)), format!("{}{pass}", sampler.name)));
            }
        }
    }
    textures
}

fn describe(texture: &Texture) -> String {
    let ([width, height, depth], description) = (texture.size(), &texture.description);
    let more = match description.shape {
        ViewDimension::D2 => String::new(),
        ViewDimension::Cube => " cube".into(),
        ViewDimension::D3 | ViewDimension::D2Array | ViewDimension::CubeArray => format!(" × {depth}"),
    };
    format!("{width} × {height}{more}, {}", Format(description.format.remove_srgb_suffix()).name())
}
