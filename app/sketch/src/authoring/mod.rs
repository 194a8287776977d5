//! Creates sketches, and changes which passes and files they have. Nothing here writes to disk.

mod conversion;
mod includes;
mod manifest_document;
mod pass_edit;
mod templates;
#[cfg(test)]
mod tests;

pub use self::conversion::{Conversion, import};
pub use self::includes::{IncludeEdit, IncludeLine, MissingFile, with_include, with_include_renamed};
pub use self::pass_edit::{EditedManifest, NewPass, PassEdit, PassSize};
pub use self::templates::{PassTemplate, Template, TransitionTemplate};
