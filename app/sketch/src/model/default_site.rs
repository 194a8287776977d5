//! Where a control's default is written, if that is not in GLSL.

use std::ops::Range;
use std::sync::Arc;

use shaderc_core::Source;

/// The place of a default in a manifest, a header or a directive. It says all that is needed to write a new default.
#[derive(Clone, Debug)]
pub struct DefaultSite {
    pub source: Arc<Source>,
    /// The bytes to replace. They are empty if no default is written yet.
    pub bytes: Range<usize>,
    /// The text that goes before the value.
    pub prefix: &'static str,
    /// The name of the constructor in which a vector is written. Without one, a vector is a list in square brackets.
    pub constructor: Option<String>,
}

impl DefaultSite {
    /// The place of a value in TOML or JSON.
    pub(crate) fn value(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        Self { source: source.clone(), bytes, prefix: "", constructor: None }
    }
}
