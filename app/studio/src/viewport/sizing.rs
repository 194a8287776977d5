//! The resolution that the sketch is drawn at, and the menu that chooses it.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, DragValue, PopupCloseBehavior, Rect, RichText, Ui, Vec2, vec2};
use shadepad_sketch::project::Shape;

use crate::command::Command;
use crate::command::viewport::{Action, RENDER_SCALES, offered_shapes, percent};
use crate::theme;
use crate::widgets::{choice, named};

const MENU_WIDTH: f32 = 346.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sizing {
    pub shape: Shape,
    /// The fraction of the shape's width and height that is drawn.
    pub scale: f32,
}

impl Default for Sizing {
    fn default() -> Self {
        Self { shape: Shape::Automatic, scale: 1.0 }
    }
}

impl Sizing {
    /// Where in `area` the image lies, and its resolution. All are in pixels.
    pub(super) fn place(self, area: Rect) -> (Rect, [u32; 2]) {
        let frame = match self.shape {
            Shape::Automatic => area,
            Shape::Ratio(size) | Shape::Fixed(size) => letterbox(area, to_vec(size)),
        };
        let full = if let Shape::Fixed(size) = self.shape { to_vec(size) } else { frame.size() };
        (frame, [full.x, full.y].map(|side| (side * self.scale).round().max(1.0) as u32))
    }

    /// Whether a frame of `size` has the chosen shape, which the `fitting` size has.
    pub(super) fn allows(self, size: [u32; 2], fitting: [u32; 2]) -> bool {
        match self.shape {
            Shape::Automatic => true,
            Shape::Fixed(_) => size == fitting,
            // Each side has been rounded to whole pixels, before and after scaling.
            Shape::Ratio(ratio) => {
                let (size, ratio) = (to_vec(size), to_vec(ratio));
                (size - ratio * (size / ratio).min_elem()).max_elem() <= 1.0 + 2.0 * self.scale.max(1.0)
            }
        }
    }

    /// Shows the resolution, as a button that opens the menu. That also offers the size of a `photo`.
    pub(super) fn show(
        self,
        ui: &mut Ui,
        ([width, height], photo): ([u32; 2], Option<[u32; 2]>),
        is_locked: bool,
        commands: &mut Vec<Command>,
    ) {
        let color = if self.scale == 1.0 && !is_locked { theme::DIM } else { theme::ACCENT };
        let text = RichText::new(format!("{width} × {height}")).monospace().color(color);
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let button = MenuButton::from_button(Button::new(text).frame_when_inactive(false)).config(config);
        let menu = |ui: &mut Ui| self.menu(ui, [width, height], photo, commands);
        let (response, _) = button.ui(ui, |ui| theme::padding().inner_margin(8).show(ui, menu));
        let response = named(response, "Image size");
        if is_locked {
            response.on_hover_text("The simulation keeps its size. To fit the window, restart it or choose a size.");
        }
    }

    fn menu(self, ui: &mut Ui, screen: [u32; 2], photo: Option<[u32; 2]>, commands: &mut Vec<Command>) {
        ui.set_style(ui.ctx().global_style());
        ui.set_width(MENU_WIDTH);
        let photo = photo.filter(|size| size.iter().all(|&side| side <= Shape::LONGEST_SIDE)).map(Shape::Fixed);
        let mut ask = |action| commands.push(Command::Viewport(action));
        for (title, is_fixed) in [("Proportions", false), ("Fixed size", true)] {
            ui.label(theme::section(title));
            ui.horizontal_wrapped(|ui| {
                for shape in offered_shapes().filter(|shape| matches!(shape, Shape::Fixed(_)) == is_fixed) {
                    if choice(ui, &shape.label(), shape == self.shape).clicked() {
                        ask(Action::Shape(shape));
                    }
                }
                if let (Some(shape), true) = (photo, is_fixed)
                    && choice(ui, "As the photo", shape == self.shape).on_hover_text(shape.label()).clicked()
                {
                    ask(Action::Shape(shape));
                }
            });
            ui.add_space(if is_fixed { 0.0 } else { theme::GAP });
        }
        let present = match self.shape {
            Shape::Fixed(size) => size,
            _ => screen.map(|side| (side as f32 / self.scale).round() as u32),
        };
        let size = ui.horizontal(|ui| own_size(ui, present)).inner;
        if size != present {
            ask(Action::Shape(Shape::Fixed(size)));
        }
        ui.add_space(theme::GAP);
        ui.label(theme::section("Resolution"));
        ui.horizontal(|ui| {
            for scale in RENDER_SCALES {
                if choice(ui, &percent(scale), scale == self.scale).clicked() {
                    ask(Action::RenderScale(scale));
                }
            }
        });
    }
}

fn own_size(ui: &mut Ui, mut size: [u32; 2]) -> [u32; 2] {
    for (side, name) in size.iter_mut().zip(["Width", "Height"]) {
        let label = ui.label(name);
        let field = DragValue::new(side).range(1..=Shape::LONGEST_SIDE).clamp_existing_to_range(false);
        ui.add(field.update_while_editing(false)).labelled_by(label.id);
    }
    size
}

/// The largest rectangle of whole pixels with the proportions of `size`, in the middle of `area`.
pub(super) fn letterbox(area: Rect, size: Vec2) -> Rect {
    let fitted = (size * (area.size() / size).min_elem()).round().max(Vec2::splat(1.0));
    Rect::from_min_size((area.center() - fitted / 2.0).floor(), fitted)
}

pub(super) fn to_vec([width, height]: [u32; 2]) -> Vec2 {
    vec2(width as f32, height as f32)
}
