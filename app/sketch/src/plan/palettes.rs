//! Finds the controls that make up a cosine palette, `a + b * cos(2π (c t + d))`.

use indexmap::IndexMap;

use super::control::Control;
use crate::model::Style;

/// Gives the first control of each palette that style, whether an annotation or the names say so. The other three become
/// plain numbers, as they are no colours.
pub(super) fn mark(controls: &mut IndexMap<String, Control>, calls_cosine: bool) {
    for first in 0..controls.len() {
        let is_annotated = controls[first].hints.style == Some(Style::Cosine);
        let four = Vec::from_iter(controls.values().skip(first).take(4));
        let is_vec3 = |it: &&Control| it.is_adjustable && Style::Cosine.fits(it.ty) && it.default.len() == 3;
        if four.len() == 4 && four.iter().all(is_vec3) && (is_annotated || (calls_cosine && are_named_a_to_d(&four))) {
            for (offset, style) in [Style::Cosine, Style::Plain, Style::Plain, Style::Plain].into_iter().enumerate() {
                controls[first + offset].hints.style = Some(style);
            }
        } else if is_annotated && controls[first].default.len() != 12 {
            controls[first].hints.style = Some(Style::Plain);
        }
    }
}

/// As `a` to `d` and `PALETTE_A` to `PALETTE_D` are. `COLOR_A` to `COLOR_D` are four colours.
fn are_named_a_to_d(four: &[&Control]) -> bool {
    let stem =
        |(control, letter): (&&Control, char)| control.name.to_lowercase().strip_suffix(letter).map(String::from);
    let stems = Vec::from_iter(four.iter().zip('a'..='d').map(stem));
    stems[0].as_ref().is_some_and(|stem| !stem.contains("col")) && stems.iter().all(|stem| *stem == stems[0])
}
