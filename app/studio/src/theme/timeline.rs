//! The colours and sizes of the timeline.

use egui::{Color32, Rangef};

const fn white(alpha: u8) -> Color32 {
    Color32::from_rgba_unmultiplied_const(0xff, 0xff, 0xff, alpha)
}

/// The lines of the grid, from the faintest.
pub(crate) const ROW: Color32 = white(0x08);
pub(crate) const BEAT: Color32 = white(0x12);
pub(crate) const BAR: Color32 = white(0x2a);
pub(crate) const FAINT_TEXT: Color32 = Color32::from_rgb(0x6a, 0x6f, 0x7c);
pub(crate) const WAVEFORM: Color32 = Color32::from_rgb(0x1b, 0x24, 0x32);
/// The shade over the time after the end.
pub(crate) const BEYOND: Color32 = Color32::from_black_alpha(0x70);
pub(crate) const LOOP: Color32 = Color32::from_rgba_unmultiplied_const(0xf0, 0xa3, 0x5e, 0x28);
pub(crate) const CURVE: Color32 = Color32::from_rgb(0x6f, 0xcf, 0xd6);
/// The fill of the selection rectangle that is dragged around keyframes.
pub(crate) const FRAME: Color32 = white(0x10);
pub(crate) const SPAN: Color32 = Color32::from_rgba_unmultiplied_const(0x9a, 0x86, 0xe8, 0x70);
pub(crate) const SPAN_EDGE: Color32 = Color32::from_rgb(0x9a, 0x86, 0xe8);
pub(crate) const ALWAYS: Color32 = Color32::from_rgba_unmultiplied_const(0x9a, 0x86, 0xe8, 0x1c);
/// The line under the time that a simulation can be rewound to at once.
pub(crate) const CACHED: Color32 = Color32::from_rgb(0x4f, 0xa8, 0x78);
pub(crate) const TAKE: Color32 = Color32::from_rgba_unmultiplied_const(0xe8, 0x7a, 0x86, 0x48);
pub(crate) const TAKE_EDGE: Color32 = Color32::from_rgb(0xe8, 0x7a, 0x86);

pub(crate) const NAME_WIDTH: f32 = 140.0;
pub(crate) const BAR_HEIGHT: f32 = 32.0;
pub(crate) const MIN_HEIGHT: f32 = 140.0;
/// Lanes share the room that there is, within these heights.
pub(crate) const LANE_HEIGHTS: Rangef = Rangef { min: 42.0, max: 240.0 };
