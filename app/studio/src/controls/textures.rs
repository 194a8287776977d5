//! A row for each sampler, with a thumbnail of what it reads.

use egui::{Align, Label, Layout, Popup, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use shadepad_engine::player::Player;
use shadepad_sketch::model::{Content, Input, Stream};
use shadepad_sketch::plan::{Plan, is_users};
use shadepad_sketch::request::Request;
use shaderc_core::reflect::Texture;

use super::sampler_menu;
use crate::command::{Command, Sampler};
use crate::subject::Binding;
use crate::theme;
use crate::thumbnails::Thumbnails;
use crate::widgets::{Icon, icon_button};

const REMOVAL: &str = "Back to what the sketch binds";
const THUMBNAIL: Vec2 = vec2(84.0, 56.0);

struct Row<'a> {
    sampler: Sampler,
    texture: &'a Texture,
    input: &'a Input,
    /// In the first step that has it.
    binding: Binding,
}

/// Returns the sampler that the pointer is over.
pub(super) fn show(
    ui: &mut Ui,
    plan: &Plan,
    request: &Request,
    player: &Player,
    thumbnails: &mut Thumbnails,
    commands: &mut Vec<Command>,
) -> Option<Sampler> {
    let rows = rows(plan);
    if !rows.is_empty() {
        ui.add_space(10.0);
        ui.label(theme::section("Textures"));
    }
    rows.into_iter()
        .filter(|row| sampler(ui, row, plan, request, player, thumbnails, commands))
        .last()
        .map(|row| row.sampler)
}

/// The first that reads a picture or a video, and not another pass.
pub(crate) fn first_sampler(plan: &Plan) -> Option<Sampler> {
    rows(plan)
        .into_iter()
        .find(|row| matches!(row.input.content, Content::Image(_) | Content::Stream(Stream::Video { .. })))
        .map(|row| row.sampler)
}

fn rows(plan: &Plan) -> Vec<Row<'_>> {
    let mut rows: Vec<Row> = Vec::new();
    for (step_index, step) in plan.passes().iter().enumerate() {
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
fn sampler(
    ui: &mut Ui,
    row: &Row,
    plan: &Plan,
    request: &Request,
    player: &Player,
    thumbnails: &mut Thumbnails,
    commands: &mut Vec<Command>,
) -> bool {
    let (step, texture) = row.binding;
    let size = player.renderer.texture(step, texture).map(|texture| texture.size());
    let whole = ui.horizontal(|ui| {
        let (frame, response) = ui.allocate_exact_size(THUMBNAIL, Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Picture of {}", row.sampler.name))
        });
        ui.painter().rect_filled(frame, 0, theme::WELL);
        if let Some(size) = size.filter(|_| ui.is_rect_visible(frame)) {
            thumbnails.paint(ui, row.binding, size, frame);
        }
        let edge = if response.hovered() { theme::ACCENT } else { theme::LINE };
        ui.painter().rect_stroke(frame, 0, Stroke::new(1.0, edge), StrokeKind::Inside);
        let response =
            response.on_hover_text("Click to choose what it reads, or drop a picture, a video or a sound here");
        let menu = Popup::menu(&response).show(|ui| sampler_menu::show(ui, plan, &row.sampler));
        commands.extend(menu.and_then(|menu| menu.inner));

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let removal = Command::BindImage(row.sampler.clone(), None);
            let is_chosen = request.overrides.texture_choices().any(|choice| row.sampler.is_chosen_by(choice))
                || row.sampler.keys().any(|key| request.overrides.saved.wiring.contains_key(&key));
            if is_chosen && icon_button(ui, Icon::Reset, REMOVAL).on_hover_text(REMOVAL).clicked() {
                commands.push(removal);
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
    let passes = if plan.passes().len() > 1 { format!(" in {}", row.sampler.passes.join(", ")) } else { String::new() };
    ui.add(Label::new(RichText::new(format!("{}{passes}", row.sampler.name)).color(theme::BRIGHT)).truncate());
    for line in [describe(&row.input.content), format!("{}{size}", row.texture.ty)] {
        ui.add(Label::new(RichText::new(line).small().color(theme::DIM)).truncate());
    }
}

fn describe(content: &Content) -> String {
    match content {
        Content::Target(name) => format!("Reads {name}"),
        Content::Keyboard { .. } => "Keyboard".into(),
        Content::Stream(Stream::Audio { file: Some(file), .. } | Stream::Video { file: Some(file), .. }) => {
            file.file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
        Content::Stream(Stream::Audio { .. }) => "The soundtrack or the microphone".into(),
        Content::Stream(Stream::Video { .. }) => "The webcam, once it is on in Inputs".into(),
        Content::Image(image) => match (image.files.first(), image.generated) {
            (Some(file), _) => file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            (None, _) if image.stand_in.is_some() => "Stand-in".into(),
            (None, generated) => sampler_menu::title(generated).into(),
        },
    }
}
