//! Asks the author's GPU what it makes of `pow` of a negative number, which GLSL leaves undefined. The sketch was tuned
//! with that result, so its page should give viewers the same.

use shadepad_sketch::error::{Result, first_error};
use shadepad_sketch::files::built_in;
use shadepad_sketch::request::Request;

use crate::export::{self, Settings};
use crate::player::Loaded;
use crate::render::Gpu;

/// The first pixel has a whole exponent, and the second a fraction.
const PROBE: &str = "void main() { gl_FragColor = vec4(pow(-gl_FragCoord.y, 3.0 + 0.5 * floor(gl_FragCoord.x))); }";

pub(super) fn are_nan(gpu: Gpu) -> Result<bool> {
    let mut request = Request::new(built_in::untitled("frag"));
    request.source.unsaved.insert(request.source.path.clone(), PROBE.into());
    let mut sketch = Loaded::build(gpu, request).map_err(first_error)?;
    Ok(export::draw_still(&mut sketch, Settings { size: [2, 1], ..Settings::default() })?.nan_pixels == 2)
}
