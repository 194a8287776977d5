//! Every colour and size of the interface. It stays dark and nearly grey, so that the sketch has the colour.

pub(crate) mod code;
pub(crate) mod timeline;

use std::sync::Arc;

use egui::{Color32, Context, FontId, Frame, Margin, RichText, Stroke, TextStyle, Vec2, Visuals, vec2};
use egui_system_font_provider::SystemFontProvider;

pub(crate) const PANEL: Color32 = Color32::from_rgb(0x15, 0x16, 0x1a);
pub(crate) const WELL: Color32 = Color32::from_rgb(0x0d, 0x0e, 0x11);
const CONTROL: Color32 = Color32::from_rgb(0x25, 0x27, 0x2e);
const HOVERED: Color32 = Color32::from_rgb(0x34, 0x37, 0x41);
pub(crate) const LINE: Color32 = Color32::from_rgb(0x28, 0x2a, 0x31);
pub(crate) const BRIGHT: Color32 = Color32::from_rgb(0xf2, 0xf3, 0xf5);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xc9, 0xcc, 0xd4);
pub(crate) const DIM: Color32 = Color32::from_rgb(0x86, 0x8b, 0x98);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xf0, 0xa3, 0x5e);
pub(crate) const ERROR: Color32 = Color32::from_rgb(0xff, 0x6b, 0x6b);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xe8, 0xc5, 0x62);
pub(crate) const GOOD: Color32 = Color32::from_rgb(0x72, 0xcf, 0x97);

pub(crate) const ROW_HEIGHT: f32 = 22.0;
pub(crate) const GAP: f32 = 6.0;
pub(crate) const RADIUS: u8 = 4;

pub(crate) fn apply(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    // The built-in fonts have no Chinese, Japanese or Korean.
    context.add_font_provider(Arc::new(SystemFontProvider::new()));
    context.global_style_mut(|style| {
        style.visuals = visuals();
        style.text_styles = [
            (TextStyle::Heading, FontId::proportional(15.0)),
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        style.drag_value_text_style = TextStyle::Monospace;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = Vec2::splat(GAP);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size = vec2(36.0, ROW_HEIGHT);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.icon_width = 18.0;
        style.spacing.icon_width_inner = 10.0;
    });
}

fn visuals() -> Visuals {
    let mut visuals = Visuals::dark();
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = WELL;
    visuals.error_fg_color = ERROR;
    visuals.warn_fg_color = WARNING;
    visuals.weak_text_color = Some(DIM);
    visuals.window_stroke = Stroke::new(1.0, LINE);
    visuals.selection.bg_fill = ACCENT.gamma_multiply(0.6);
    visuals.selection.stroke = Stroke::new(1.0, BRIGHT);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.4 };

    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, CONTROL, TEXT),
        (&mut widgets.hovered, HOVERED, BRIGHT),
        (&mut widgets.active, HOVERED, ACCENT),
        (&mut widgets.open, HOVERED, BRIGHT),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.0, text);
        widget.corner_radius = RADIUS.into();
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    visuals
}

pub(crate) fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 6))
}

pub(crate) fn panel() -> Frame {
    Frame::new().fill(PANEL)
}

/// This frame goes inside a panel's scroll area, so that the scroll bar lies in the margin.
pub(crate) fn padding() -> Frame {
    Frame::new().inner_margin(Margin::symmetric(14, 10))
}

/// The frame of anything that lies over the viewport.
pub(crate) fn card(edge: Color32) -> Frame {
    Frame::new()
        .fill(WELL.gamma_multiply(0.94))
        .stroke(Stroke::new(1.0, edge))
        .corner_radius(2 * RADIUS)
        .inner_margin(12)
}

pub(crate) fn section(title: &str) -> RichText {
    RichText::new(title.to_uppercase()).small().extra_letter_spacing(1.2).color(DIM)
}

pub(crate) fn heading(title: &str) -> RichText {
    RichText::new(title).heading().color(BRIGHT)
}
