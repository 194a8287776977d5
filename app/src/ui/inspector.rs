//! The panel beside the picture: a control for each parameter and a thumbnail for each sampler.

use egui::{Align, CollapsingHeader, Label, Layout, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use shaderc_core::reflect::Texture;

use super::command::{Command, Tweak};
use super::controls::{self, Change};
use super::studio::Studio;
use super::theme::{self, Icon};
use super::thumbnails::Binding;
use crate::dialect::TextureChoice;
use crate::plan::{Parameter, Plan, is_users};
use crate::player::Player;
use crate::sketch::{Content, Generated, Input};

const THUMBNAIL: Vec2 = vec2(84.0, 56.0);

/// A sampler's name, and those passes in which it reads the same thing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sampler {
    pub name: String,
    pub passes: Vec<String>,
}

impl Sampler {
    pub(crate) fn is_chosen_by(&self, choice: &TextureChoice) -> bool {
        self.is(choice.pass.as_ref(), &choice.sampler)
    }

    /// No pass stands for every pass.
    pub(crate) fn is(&self, pass: Option<&String>, name: &str) -> bool {
        name == self.name && pass.is_none_or(|pass| self.passes.contains(pass))
    }
}

struct Row<'a> {
    sampler: Sampler,
    texture: &'a Texture,
    input: &'a Input,
    /// In the first step that has it.
    binding: Binding,
}

/// Returns the sampler that the pointer is over.
pub(crate) fn show(ui: &mut Ui, studio: &mut Studio) -> Option<Sampler> {
    let plan = studio.player.plan();
    let content = |ui: &mut Ui| {
        let plan = plan.as_deref()?;
        parameters(ui, plan, studio);
        let rows = rows(plan);
        if !rows.is_empty() {
            ui.add_space(10.0);
            ui.label(theme::section("Textures"));
        }
        let pointed_at = rows.into_iter().filter(|row| sampler(ui, row, plan, studio)).last();
        if plan.settings().next().is_some() {
            let names = Vec::from_iter(studio.tweaks.keeper.live.presets.keys());
            studio.presets.show(ui, &names, &mut studio.commands);
        }
        pointed_at.map(|row| row.sampler)
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| theme::padding().show(ui, content).inner).inner
}

/// The first that reads a picture, and not another pass.
pub(crate) fn first_sampler(player: &Player) -> Option<Sampler> {
    let plan = player.plan()?;
    rows(&plan).into_iter().find(|row| matches!(row.input.content, Content::Picture(_))).map(|row| row.sampler)
}

fn parameters(ui: &mut Ui, plan: &Plan, studio: &mut Studio) {
    ui.horizontal(|ui| {
        ui.label(theme::section("Uniforms"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for command in [Tweak::Randomise, Tweak::ResetAll].map(Command::Tweak) {
                if studio.allows(&command) && ui.button(RichText::new(command.label()).small()).clicked() {
                    studio.commands.push(command);
                }
            }
        });
    });
    let groups = groups(plan);
    if groups.is_empty() {
        ui.label(RichText::new("Declare a uniform, save, and its control appears here:").color(theme::DIM));
        ui.label(RichText::new("uniform float speed;\nuniform vec3 tint;").monospace());
    }
    for (name, members) in groups {
        let mut content = |ui: &mut Ui| members.iter().for_each(|parameter| control(ui, parameter, studio));
        match name {
            Some(name) => _ = CollapsingHeader::new(name).default_open(true).show_unindented(ui, content),
            None => content(ui),
        }
    }
}

/// The controls without a group, and then each group in order of appearance.
fn groups(plan: &Plan) -> Vec<(Option<&str>, Vec<&Parameter>)> {
    let mut groups: Vec<(_, Vec<_>)> = Vec::new();
    for parameter in plan.parameters.iter().filter(|parameter| parameter.has_control) {
        let name = parameter.hints.group.as_deref();
        match groups.iter_mut().find(|(other, _)| *other == name) {
            Some((_, members)) => members.push(parameter),
            None => groups.push((name, vec![parameter])),
        }
    }
    groups.sort_by_key(|(name, _)| name.is_some());
    groups
}

fn control(ui: &mut Ui, parameter: &Parameter, studio: &mut Studio) {
    let values = &mut studio.player.state.values;
    let is_tweaked = values.tweaked(parameter).is_some();
    match ui.push_id(&parameter.name, |ui| controls::show(ui, parameter, values.get(parameter), is_tweaked)).inner {
        Some(Change::Set(new)) => values.set(parameter, new),
        Some(Change::Reset) => values.reset(parameter),
        None => return,
    }
    (studio.is_stale, studio.tweaks.is_touched) = (true, true);
}

fn rows(plan: &Plan) -> Vec<Row<'_>> {
    let mut rows: Vec<Row> = Vec::new();
    for (step_index, step) in plan.steps.iter().enumerate() {
        for (index, (texture, input)) in step.textures().enumerate() {
            if texture.storage.is_some() || !(texture.used || is_users(&texture.declaration.file)) {
                continue;
            }
            let pass = step.pass.name.clone();
            match rows.iter_mut().find(|row| row.sampler.name == texture.name && row.input.content == input.content) {
                Some(row) => row.sampler.passes.push(pass),
                None => {
                    let sampler = Sampler { name: texture.name.clone(), passes: vec![pass] };
                    rows.push(Row { sampler, texture, input, binding: (step_index, index) });
                }
            }
        }
    }
    rows
}

/// Says whether the pointer is over it.
fn sampler(ui: &mut Ui, row: &Row, plan: &Plan, studio: &mut Studio) -> bool {
    let (step, texture) = row.binding;
    let size = studio.player.texture(step, texture).map(|texture| texture.size());
    let whole = ui.horizontal(|ui| {
        let (frame, response) = ui.allocate_exact_size(THUMBNAIL, Sense::click());
        let command = Command::ChoosePicture(row.sampler.clone());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Picture of {}", row.sampler.name))
        });
        ui.painter().rect_filled(frame, 0, theme::WELL);
        if let Some(size) = size.filter(|_| ui.is_rect_visible(frame)) {
            studio.thumbnails.paint(ui, row.binding, size, frame);
        }
        let edge = if response.hovered() { theme::ACCENT } else { theme::LINE };
        ui.painter().rect_stroke(frame, 0, Stroke::new(1.0, edge), StrokeKind::Inside);
        if response.on_hover_text("Click to choose a picture, or drop one here").clicked() {
            studio.commands.push(command);
        }

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let removal = Command::BindPicture(row.sampler.clone(), None);
            let is_chosen = studio.request.texture_choices().any(|choice| row.sampler.is_chosen_by(choice));
            if is_chosen
                && controls::icon_button(ui, Icon::Reset, removal.label()).on_hover_text(removal.label()).clicked()
            {
                studio.commands.push(removal);
            }
            ui.vertical(|ui| caption(ui, row, size, plan));
        });
    });
    ui.rect_contains_pointer(whole.response.rect)
}

fn caption(ui: &mut Ui, row: &Row, size: Option<[u32; 3]>, plan: &Plan) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.add_space(3.0);
    let size = size.map(|[width, height, _]| format!(", {width} × {height}")).unwrap_or_default();
    let passes = if plan.steps.len() > 1 { format!(", in {}", row.sampler.passes.join(", ")) } else { String::new() };
    ui.add(Label::new(RichText::new(&row.sampler.name).color(theme::BRIGHT)).truncate());
    for line in [describe(&row.input.content), format!("{}{size}{passes}", row.texture.ty)] {
        ui.add(Label::new(RichText::new(line).small().color(theme::DIM)).truncate());
    }
}

fn describe(content: &Content) -> String {
    match content {
        Content::Target(name) => format!("Reads {name}"),
        Content::Keyboard { .. } => "Keyboard".into(),
        Content::Picture(picture) => match (picture.files.first(), picture.generated) {
            (Some(file), _) => file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            (None, _) if picture.stand_in.is_some() => "Stand-in".into(),
            (None, Generated::TestPattern) => "Test pattern; drop a picture".into(),
            (None, Generated::Nothing) => "Nothing".into(),
            (None, Generated::Silence { .. }) => "Silence".into(),
            (None, _) => "Built in".into(),
        },
    }
}
