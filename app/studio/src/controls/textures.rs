//! A row for each sampler, with a thumbnail of what it reads.

use std::path::PathBuf;

use egui::{
    Align, CollapsingHeader, Label, Layout, Popup, RichText, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};
use shadepad_engine::Engine;
use shadepad_sketch::model::{Content, Input, Sketch, Stream};
use shadepad_sketch::plan::{Plan, is_user_defined};
use shadepad_sketch::project::{Edit, Sampler};
use shadepad_sketch::request::{Request, TextureChoice};
use shaderc_core::reflect::Texture;

use super::sampler_menu;
use crate::command::Command;
use crate::texture_ref::Binding;
use crate::theme;
use crate::thumbnails::Thumbnails;
use crate::widgets::{Icon, icon_button};

const RESET_LABEL: &str = "Back to what the sketch binds";
const KEEP_HELP: &str = "This file is given only for now. Keep saves the choice with the sketch.";
const THUMBNAIL: Vec2 = vec2(84.0, 56.0);

struct Row<'a> {
    /// The sampler's name and its passes, as the user's code has them.
    name: &'a str,
    passes: Vec<&'a str>,
    /// The sampler that a choice is stored for. It may belong to a pass that the dialect has added.
    sampler: Sampler,
    texture: &'a Texture,
    input: &'a Input,
    /// The sampler's place in the first pass that has it.
    binding: Binding,
}

/// Returns the sampler that the pointer is over.
pub(super) fn show(
    ui: &mut Ui,
    plan: &Plan,
    engine: &Engine,
    thumbnails: &mut Thumbnails,
    commands: &mut Vec<Command>,
) -> Option<Sampler> {
    let rows = rows(plan);
    if !rows.is_empty() {
        ui.add_space(10.0);
        ui.label(theme::section("Textures"));
    }
    let mut hovered = None;
    let mut show_rows = |ui: &mut Ui, rows: Vec<Row>| {
        for row in rows {
            let rect = ui.horizontal(|ui| row.show(ui, plan, engine, thumbnails, commands)).response.rect;
            if ui.rect_contains_pointer(rect) {
                hovered = Some(row.sampler);
            }
        }
    };
    // These are seldom changed, and the Passes tab shows them better.
    let (of_effects, others): (Vec<_>, _) = rows.into_iter().partition(|row| row.joins_effect_to_pass(plan));
    show_rows(ui, others);
    if !of_effects.is_empty() {
        CollapsingHeader::new("Inputs of effects").show_unindented(ui, |ui| show_rows(ui, of_effects));
    }
    hovered
}

/// The first sampler that reads an image or a video, with its name in the user's code. One that the code uses comes first.
pub(crate) fn first_sampler(plan: &Plan) -> Option<(&str, Sampler)> {
    let rows = rows(plan).into_iter().filter(|row| row.input.is_image_or_video());
    rows.min_by_key(|row| !row.texture.used).map(|row| (row.name, row.sampler))
}

/// A sampler that reads the same input in several passes has one row.
fn rows(plan: &Plan) -> Vec<Row<'_>> {
    let mut rows: Vec<Row> = Vec::new();
    for (pass_index, pass) in plan.passes().iter().enumerate() {
        // Such a pass only hands on an image, as one that is bypassed does.
        let has_no_code = is_user_defined(&pass.desc.name) && !pass.desc.sources().any(|it| is_user_defined(&it.name));
        for (index, (texture, input)) in pass.textures().enumerate() {
            let is_fixed =
                (pass.desc.transition_of.is_some() || has_no_code) && matches!(input.content, Content::Target(_));
            let is_inner = matches!(&input.content, Content::Target(name) if is_inner_target(plan, name));
            if is_fixed
                || is_inner
                || texture.storage.is_some()
                || !(texture.used || is_user_defined(&texture.declaration.file))
            {
                continue;
            }
            let pass = &pass.desc.name;
            match rows
                .iter_mut()
                .find(|row| is_user_defined(pass) && row.name == texture.name && row.input.content == input.content)
            {
                Some(row) => {
                    row.passes.push(pass);
                    row.sampler.passes.push(pass.clone());
                }
                None => {
                    let sampler = Sampler { name: texture.name.clone(), passes: vec![pass.clone()] };
                    let binding = (pass_index, index);
                    rows.push(Row { name: &texture.name, passes: vec![pass], sampler, texture, input, binding });
                }
            }
        }
    }
    hide_added_passes(&mut rows);
    rows
}

/// Whether a target is one of the buffers that a filter in a manifest keeps for itself. The Passes tab lists those.
fn is_inner_target(plan: &Plan, name: &String) -> bool {
    let mut writers = plan.passes().iter().filter(|pass| pass.writes.contains(name)).peekable();
    is_user_defined(name) && writers.peek().is_some() && writers.all(|pass| pass.desc.part_of.is_some())
}

/// A dialect may add a pass that prepares an input, as ISF scales an image to the screen. The user knows only the
/// sampler that reads that pass's output, so the added pass's row takes that sampler's name and replaces its row.
fn hide_added_passes(rows: &mut Vec<Row>) {
    let mut index = 0;
    while let Some(Row { name, passes, input, .. }) = rows.get(index) {
        let (name, passes) = (*name, passes.clone());
        if let Content::Target(target) = &input.content
            && !is_user_defined(target)
            && let Some(added) = rows.iter().position(|row| row.passes == [target])
            && added != index
        {
            rows[added].name = name;
            rows[added].passes = passes;
            rows.remove(index);
        } else {
            index += 1;
        }
    }
    for row in rows.iter_mut() {
        row.passes.retain(|pass| is_user_defined(pass));
    }
    rows.retain(|row| !row.passes.is_empty() || !matches!(row.input.content, Content::Target(_)));
}

impl Row<'_> {
    fn show(
        &self,
        ui: &mut Ui,
        plan: &Plan,
        engine: &Engine,
        thumbnails: &mut Thumbnails,
        commands: &mut Vec<Command>,
    ) {
        let (pass, texture) = self.binding;
        let size = engine.playback.player.renderer.texture(pass, texture).map(|texture| texture.size());
        let (frame, response) = ui.allocate_exact_size(THUMBNAIL, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Texture of {}", self.name)));
        ui.painter().rect_filled(frame, 0, theme::WELL);
        if let Some(size) = size
            && ui.is_rect_visible(frame)
        {
            thumbnails.paint(ui, self.binding, size, frame);
        }
        let edge = if response.hovered() { theme::ACCENT } else { theme::LINE };
        ui.painter().rect_stroke(frame, 0, Stroke::new(1.0, edge), StrokeKind::Inside);
        let response =
            response.on_hover_text("Click to choose this sampler's input, or drop an image, video or audio file here");
        let menu =
            Popup::menu(&response).show(|ui| sampler_menu::show(ui, plan, &self.sampler, &mut thumbnails.built_in));
        commands.extend(menu.and_then(|menu| menu.inner));

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let overrides = &engine.sketch.request.overrides;
            let is_chosen = overrides.texture_choices().any(|choice| self.takes(choice, plan))
                || self.sampler.wiring_keys().any(|key| overrides.saved.wiring.contains_key(&key));
            if is_chosen && icon_button(ui, Icon::Reset, RESET_LABEL).on_hover_text(RESET_LABEL).clicked() {
                commands.push(Command::Edit(Edit::SetTexture(self.sampler.clone(), None)));
            }
            if let Some(file) = self.unsaved_file(&engine.sketch.request, plan)
                && ui.small_button("Keep").on_hover_text(KEEP_HELP).clicked()
            {
                commands.push(Command::Edit(Edit::SetTexture(self.sampler.clone(), Some(file.clone()))));
            }
            ui.vertical(|ui| self.show_caption(ui, size, plan));
        });
    }

    fn joins_effect_to_pass(&self, plan: &Plan) -> bool {
        let mut passes = plan.passes().iter().filter(|pass| self.passes.contains(&pass.desc.name.as_str()));
        matches!(self.input.content, Content::Target(_)) && passes.all(|pass| pass.desc.is_effect())
    }

    fn takes(&self, choice: &TextureChoice, plan: &Plan) -> bool {
        self.sampler.is_chosen_by(choice) && (choice.pass.is_some() || !self.sampler.is_chained(plan))
    }

    /// The sampler's file, if that is from the command line or the browser.
    fn unsaved_file(&self, Request { source, overrides, .. }: &Request, plan: &Plan) -> Option<&PathBuf> {
        let file = match &self.input.content {
            Content::Image(image) => image.files.first()?,
            Content::Stream(Stream::Audio { file, .. } | Stream::Video { file, .. }) => file.as_ref()?,
            Content::Target(_) | Content::Keyboard { .. } => return None,
        };
        let is_chosen = |choice: &TextureChoice| self.takes(choice, plan);
        let is_companion = source.companions.contains(file) && !overrides.texture_choices().any(is_chosen);
        (is_companion || overrides.textures.iter().any(is_chosen)).then_some(file)
    }

    fn show_caption(&self, ui: &mut Ui, size: Option<[u32; 3]>, plan: &Plan) {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.add_space(3.0);
        let has_several_passes = plan.passes().iter().filter(|pass| is_user_defined(&pass.desc.name)).count() > 1;
        let title = match &self.passes[..] {
            [pass] if has_several_passes => format!("{} (pass {pass})", self.name),
            passes @ [_, _, ..] => format!("{} (passes {})", self.name, passes.join(", ")),
            _ => self.name.into(),
        };
        ui.add(Label::new(RichText::new(title).color(theme::BRIGHT)).truncate());
        let size = size.map(|[width, height, _]| format!(", {width} × {height}")).unwrap_or_default();
        for line in [describe_input(&self.input.content), format!("{}{size}", self.texture.ty)] {
            ui.add(Label::new(RichText::new(line).small().color(theme::DIM)).truncate());
        }
    }
}

pub(crate) fn describe_input(content: &Content) -> String {
    match content {
        Content::Target(name) if name == Sketch::SCREEN => "The previous frame".into(),
        Content::Target(name) => format!("Render target {}", name.trim_matches(['<', '>'])),
        Content::Keyboard { .. } => "Keyboard".into(),
        Content::Stream(Stream::Audio { file: Some(file), .. } | Stream::Video { file: Some(file), .. }) => {
            file.file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
        Content::Stream(Stream::Audio { .. }) => "The soundtrack or the microphone".into(),
        Content::Stream(Stream::Video { .. }) => "The webcam, once it is on in Inputs".into(),
        Content::Image(image) => match (image.files.first(), image.generated) {
            (Some(file), _) => file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            (None, _) if image.stand_in.is_some() => "Stand-in for a missing file".into(),
            (None, generated) => sampler_menu::title(generated).into(),
        },
    }
}
