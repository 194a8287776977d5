//! The commands for exploring a sketch's numbers.

use std::path::PathBuf;

use shadepad_engine::render::Region;
use shadepad_sketch::values::Values;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    /// Opens the Explore tab, where a click on the image chooses a region.
    Show,
    /// Ranks the numbers by their influence on a region.
    Rank(Region),
    Vary,
    /// Takes the unlocked controls' values from a variation, and makes new ones around it.
    MoveTo(Values),
    Randomise,
    /// Fits the mean colour of the chosen region.
    FitColor([f32; 3]),
    ChooseReference,
    FitImage(PathBuf),
    /// Stops the ranking, the variations or the fit that is under way.
    Cancel,
    /// Shows a wipe between these values, which have this name, and the current ones.
    Compare(String, Values),
    /// Whether resting the pointer on a number highlights the pixels that it affects.
    ToggleHighlight,
}
