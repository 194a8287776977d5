//! The commands for how the viewport shows the frame.

use std::cmp::Ordering;

use shadepad_engine::render::Channel;
use shadepad_sketch::project::Shape;

const RATIOS: [[u32; 2]; 7] = [[16, 9], [21, 9], [4, 3], [1, 1], [4, 5], [2, 3], [9, 16]];
const SIZES: [[u32; 2]; 6] = [[640, 360], [1280, 720], [1920, 1080], [3840, 2160], [512, 512], [1080, 1080]];
/// The size of an export unless the user chooses another. The image beside the editor has its proportions.
pub(crate) const EXPORT_SIZE: [u32; 2] = [1920, 1080];
pub(crate) const RENDER_SCALES: [f32; 5] = [0.25, 0.5, 0.75, 1.0, 2.0];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    ZoomIn,
    ZoomOut,
    Fit,
    ActualSize,
    Shape(Shape),
    /// Multiplies the resolution that the sketch is drawn at.
    RenderScale(f32),
    /// Goes back to the former size. A simulation gets the state that it would have had.
    UndoResize,
    RedoResize,
    /// Switches the camera between orbiting and flying.
    ToggleFlying,
    /// Choosing the channel that is already shown goes back to all three colours.
    Channel(Channel),
    /// Highlights the pixels that hold NaN or infinity.
    ToggleNanMarks,
    /// Shows the values of the pixel under the pointer.
    ToggleReadout,
    /// Resets the zoom, the channel, the exposure and the range, and goes back to viewing the sketch's output.
    ResetView,
    /// Compares the current build with an earlier one, by its number in the history.
    Compare(u32),
    StopComparing,
}

pub(crate) fn offered_shapes() -> impl Iterator<Item = Shape> {
    [Shape::Automatic].into_iter().chain(RATIOS.map(Shape::Ratio)).chain(SIZES.map(Shape::Fixed))
}

/// A shape's label with its orientation, which is what people search the palette for.
pub(crate) fn shape_name(shape: Shape) -> String {
    match shape.ratio().map(|[width, height]| width.cmp(&height)) {
        Some(Ordering::Less) => format!("{} portrait", shape.label()),
        Some(Ordering::Equal) => format!("{} square", shape.label()),
        Some(Ordering::Greater) | None => shape.label(),
    }
}

pub(crate) fn percent(fraction: f32) -> String {
    format!("{:.0}%", 100.0 * fraction)
}
