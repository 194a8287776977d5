//! The sketch that is being copied.

use std::path::Path;

use shadepad_sketch::dialect;
use shadepad_sketch::error::catch_panic;
use shadepad_sketch::files::Files;
use shadepad_sketch::plan::{Plan, Programs};
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::request::Request;

/// What the window knows of the sketch beyond its texts.
pub(crate) struct Original<'a> {
    pub request: &'a Request,
    pub saved: &'a ProjectData,
    pub values_file: &'a Path,
    /// The plan of the last good build.
    pub plan: Option<&'a Plan>,
}

pub(super) fn compiles(request: &Request, mut files: Files) -> bool {
    let plan = catch_panic(|| {
        let sketch = dialect::open(request, &mut files).ok()?;
        Plan::unvalidated(sketch, &mut files, &mut Programs::default(), &mut Vec::new())
    });
    matches!(plan, Ok(Some(_)))
}
