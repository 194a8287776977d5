//! What egui draws over the image: its surround and grid, the wipe, and a caption while the view is not the default
//! one.

use egui::{
    Align, Align2, Color32, CursorIcon, Frame, Id, Layout, Rect, RichText, Role, Sense, Stroke, Ui, UiBuilder, Vec2,
    WidgetInfo, pos2, vec2,
};
use shadepad_engine::playback::Comparison;
use shadepad_engine::player::Player;
use shadepad_engine::render::{Channel, DisplayOptions};

use super::view::{MARKS, View, flat_size, flip_y, layer_name, layer_noun};
use crate::command::Command;
use crate::command::viewport::{Action, percent};
use crate::texture_ref::TextureRef;
use crate::theme;
use crate::widgets::{Icon, swatch};

/// The grid fades in between these sizes of a texel, in points.
const GRID_FADE: [f32; 2] = [8.0, 24.0];
const MARGIN: f32 = 10.0;

/// With `has_bars`, fills the room around the image. Draws lines between its texels when they are large.
pub(super) fn frame(ui: &Ui, view: &View, player: &Player, has_bars: bool) {
    let density = ui.pixels_per_point();
    let (area, image) = (view.area / density, view.image(player) / density);
    let (painter, seen) = (ui.painter_at(area), area.intersect(image));
    let bars = [
        area.with_max_x(seen.left()),
        area.with_min_x(seen.right()),
        area.with_max_y(seen.top()),
        area.with_min_y(seen.bottom()),
    ];
    for bar in bars.into_iter().filter(|bar| has_bars && bar.is_positive()) {
        painter.rect_filled(bar, 0, theme::WELL);
    }

    let (Some(texture), false) = (view.texture_ref.resolve(player), view.zoom.is_fitted()) else { return };
    let cell = image.size() / flat_size(texture);
    let strength = egui::remap_clamp(cell.min_elem(), GRID_FADE[0]..=GRID_FADE[1], 0.0..=0.35);
    if strength > 0.0 {
        let stroke = Stroke::new(density.recip(), theme::DIM.gamma_multiply(strength));
        let lines = |axis: usize| {
            let [first, last] = [seen.min, seen.max].map(|edge| ((edge - image.min)[axis] / cell[axis]).ceil() as u32);
            (first..last).map(move |index| ((image.min[axis] + index as f32 * cell[axis]) * density).round())
        };
        for x in lines(0) {
            painter.vline((x + 0.5) / density, seen.y_range(), stroke);
        }
        for y in lines(1) {
            painter.hline(seen.x_range(), (y + 0.5) / density, stroke);
        }
    }
}

/// Points out the pixel that is being debugged.
pub(super) fn marker(ui: &Ui, view: &View, player: &Player) {
    let cell =
        view.annotations.marker.zip(view.texture_ref.resolve(player)).map(|(texel, texture)| flip_y(texture, texel));
    let Some(rect) = cell.and_then(|cell| view.rect_of(player, cell)) else { return };
    let (rect, painter) = (rect / ui.pixels_per_point(), ui.painter_at(view.area / ui.pixels_per_point()));
    let frame = Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(9.0)));
    for stroke in [Stroke::new(3.0, theme::WELL), Stroke::new(1.0, theme::BRIGHT)] {
        painter.rect_stroke(frame, 0, stroke, egui::StrokeKind::Middle);
        for direction in [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT] {
            let edge = frame.center() + direction * frame.size() / 2.0;
            painter.line_segment([edge + 2.0 * direction, edge + 9.0 * direction], stroke);
        }
    }
}

/// Says how the view differs from the sketch's plain image, with a button that resets it.
pub(super) fn caption(ui: &mut Ui, area: Rect, view: &View, player: &Player, commands: &mut Vec<Command>) {
    if view.is_plain() {
        return;
    }
    let room = Rect::from_min_size(area.min, vec2(area.width(), 2.0 * MARGIN + 28.0)).shrink(MARGIN);
    chip(ui, "caption", room, Layout::right_to_left(Align::Center), |ui| {
        Command::Viewport(Action::ResetView).icon_button(Icon::Delete, ui, commands);
        if view.display.marks.is_some() {
            for (name, color) in MARKS.into_iter().rev() {
                ui.label(name);
                swatch(ui, color);
                ui.add_space(4.0);
            }
        }
        let text = differences(view, player).join("  ·  ");
        if !text.is_empty() {
            ui.add(egui::Label::new(RichText::new(text).color(theme::BRIGHT)).truncate());
        }
        ui.add_space(4.0);
    });
}

fn differences(view: &View, player: &Player) -> Vec<String> {
    let DisplayOptions { channel, exposure, range: [black, white], .. } = view.display;
    let mut parts = Vec::new();
    if view.texture_ref != TextureRef::Screen {
        parts.extend(player.plan().and_then(|plan| view.texture_ref.name(&plan)));
    }
    if let Some(texture) = view.texture_ref.resolve(player)
        && texture.size()[2] > 1
    {
        parts.push(format!("{} {}", layer_noun(texture), layer_name(texture, view.layer)));
    }
    if channel != Channel::Rgb {
        parts.push(format!("{channel:?}"));
    }
    if exposure != 0.0 {
        parts.push(format!("{exposure:+.1} EV"));
    }
    if view.display.range != DisplayOptions::default().range {
        parts.push(format!("{black} to {white}"));
    }
    if !view.zoom.is_fitted() {
        parts.push(percent(view.zoom.scale(view.layout(player))));
    }
    parts
}

/// The x at which the other side of a comparison ends and the current frame begins.
pub(super) fn split_in(comparison: &Comparison, area: Rect) -> f32 {
    egui::lerp(area.x_range(), comparison.split).round()
}

/// Shows the draggable line between an earlier build or other values, on its left, and the current frame.
pub(super) fn wipe(ui: &mut Ui, area: Rect, comparison: &mut Comparison, commands: &mut Vec<Command>) {
    let grip = Rect::from_center_size(pos2(split_in(comparison, area), area.center().y), vec2(16.0, area.height()));
    let response = ui.interact(grip.intersect(area), Id::unique("wipe"), Sense::DRAG);
    let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    if let Some(at) = response.interact_pointer_pos() {
        comparison.split = ((at.x - area.left()) / area.width()).clamp(0.0, 1.0);
    }
    response.widget_info(|| WidgetInfo::slider(true, comparison.split.into(), "Wipe"));

    let (x, painter) = (split_in(comparison, area), ui.painter_at(area));
    let color = if response.hovered() || response.dragged() { theme::ACCENT } else { theme::BRIGHT };
    painter.vline(x, area.y_range(), Stroke::new(3.0, Color32::from_black_alpha(90)));
    painter.vline(x, area.y_range(), Stroke::new(1.0, color));
    painter.circle(pos2(x, area.center().y), 12.0, theme::WELL, Stroke::new(1.0, color));
    Icon::Wipe.paint(&painter, pos2(x, area.center().y), color);

    let row = Align2::CENTER_TOP.anchor_size(pos2(x, area.top() + 48.0), vec2(400.0, 28.0));
    chip(ui, "earlier", row.with_max_x(x - 8.0), Layout::right_to_left(Align::Center), |ui| {
        Command::Viewport(Action::StopComparing).icon_button(Icon::Delete, ui, commands);
        ui.add(egui::Label::new(comparison.label()).truncate());
        ui.add_space(4.0);
    });
    chip(ui, "present", row.with_min_x(x + 8.0), Layout::left_to_right(Align::Center), |ui| {
        ui.add_space(4.0);
        ui.label("Now");
        ui.add_space(4.0);
    });
}

/// Names the keys of the fly mode, with a button that ends it.
pub(super) fn flying(ui: &mut Ui, area: Rect, commands: &mut Vec<Command>) {
    let room = area.with_min_y(area.bottom() - 2.0 * MARGIN - 28.0).shrink(MARGIN);
    chip(ui, "flying", room, Layout::left_to_right(Align::Center), |ui| {
        ui.add_space(4.0);
        ui.add(egui::Label::new("Flying: drag to look, WASD to move, Q and E for down and up").truncate());
        Command::Viewport(Action::ToggleFlying).icon_button(Icon::Delete, ui, commands);
    });
}

/// Returns whether the hint has been closed.
pub(super) fn hint(ui: &mut Ui, area: Rect, message: &str) -> bool {
    let (room, mut is_closed) = (area.with_min_y(area.bottom() - 2.0 * MARGIN - 28.0).shrink(MARGIN), false);
    chip(ui, "hint", room, Layout::left_to_right(Align::Center), |ui| {
        is_closed = crate::widgets::icon_button(ui, Icon::Delete, "Close the hint").clicked();
        ui.add(egui::Label::new(message).truncate());
        ui.add_space(4.0);
    });
    is_closed
}

/// Shows how much of a slow frame has been drawn.
pub(super) fn progress(ui: &mut Ui, area: Rect, fraction: Option<f32>, player: &Player) {
    let Some(fraction) = fraction else { return };
    // There is no earlier frame to show meanwhile, so the slices can be seen as they come.
    if player.renderer.frames_drawn() == 0 {
        let room = area.shrink(12.0);
        chip(ui, "first frame", room, Layout::bottom_up(Align::Min), |ui| _ = ui.label("Drawing the first frame…"));
    }
    let bar = Rect::from_min_size(area.left_bottom() - vec2(0.0, 2.0), Vec2::new(fraction * area.width(), 2.0));
    ui.painter().rect_filled(bar, 0, theme::ACCENT);
    let response = ui.interact(bar, Id::unique("progress"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::ProgressIndicator, true, "Drawing the frame"));
}

/// Shows a small framed label at one end of `room`.
fn chip(ui: &mut Ui, name: &str, room: Rect, layout: Layout, content: impl FnOnce(&mut Ui)) {
    let frame: Frame = theme::card(theme::LINE).inner_margin(vec2(4.0, 2.0));
    frame.show(&mut ui.new_child(UiBuilder::new().id_salt(name).max_rect(room).layout(layout)), content);
}
