//! The editor's colours.

use egui::{Color32, Frame, Margin};
use shaderc_core::TokenClass;

pub(crate) const PAGE: Color32 = Color32::from_rgb(0x10, 0x11, 0x14);
/// The background of text that lies over the image.
pub(crate) const GROUND: Color32 = Color32::from_black_alpha(0xde);
pub(crate) const LINE_NUMBER: Color32 = Color32::from_rgb(0x5c, 0x61, 0x6e);
pub(crate) const CURRENT_LINE: Color32 = Color32::from_rgba_unmultiplied_const(0xff, 0xff, 0xff, 0x0b);
pub(crate) const ERROR_LINE: Color32 = Color32::from_rgba_unmultiplied_const(0xff, 0x6b, 0x6b, 0x16);
pub(crate) const LINKED_LINE: Color32 = Color32::from_rgba_unmultiplied_const(0xf0, 0xa3, 0x5e, 0x24);
pub(crate) const SELECTION: Color32 = Color32::from_rgba_unmultiplied_const(0x6c, 0x9c, 0xf0, 0x58);
pub(crate) const IDLE_SELECTION: Color32 = Color32::from_rgba_unmultiplied_const(0xc9, 0xcc, 0xd4, 0x40);
pub(crate) const OCCURRENCE: Color32 = Color32::from_rgba_unmultiplied_const(0xc9, 0xcc, 0xd4, 0x24);
pub(crate) const MATCH: Color32 = Color32::from_rgba_unmultiplied_const(0xe8, 0xc5, 0x62, 0x38);
/// The colours of a probe's values, of their background, and of the curves of a vector's components.
pub(crate) const VALUE: Color32 = Color32::from_rgb(0xa8, 0xe6, 0xc0);
pub(crate) const CHIP: Color32 = Color32::from_rgb(0x1b, 0x25, 0x24);
pub(crate) const COMPONENTS: [Color32; 4] =
    [Color32::from_rgb(0xf0, 0x86, 0x86), super::GOOD, Color32::from_rgb(0x7f, 0xb0, 0xf0), super::TEXT];
/// The opacity of a line that did not run or is switched off.
pub(crate) const DIMMED: f32 = 0.45;

pub(crate) fn color(class: TokenClass) -> Color32 {
    match class {
        TokenClass::Comment => Color32::from_rgb(0x73, 0x7b, 0x8c),
        TokenClass::Directive => Color32::from_rgb(0xe3, 0x8c, 0xa6),
        TokenClass::Keyword => Color32::from_rgb(0xbd, 0x9c, 0xee),
        TokenClass::Type => Color32::from_rgb(0x6f, 0xc5, 0xc0),
        TokenClass::Builtin => Color32::from_rgb(0x7f, 0xb0, 0xf0),
        TokenClass::Function => Color32::from_rgb(0xe6, 0xd3, 0x9a),
        TokenClass::Literal => super::ACCENT,
        TokenClass::Quoted => Color32::from_rgb(0x9f, 0xcf, 0x8a),
        TokenClass::Punctuation => Color32::from_rgb(0x98, 0x9e, 0xab),
        _ => super::TEXT,
    }
}

/// The frame of the strips above and below the code.
pub(crate) fn header(is_overlay: bool) -> Frame {
    Frame::new().fill(if is_overlay { GROUND } else { super::PANEL }).inner_margin(Margin::symmetric(10, 4))
}

/// The frame of a completion list or a signature at the caret.
pub(crate) fn popup() -> Frame {
    super::card(super::LINE).fill(super::PANEL).inner_margin(5)
}
