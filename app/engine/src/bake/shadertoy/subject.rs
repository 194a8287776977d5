//! What every part of the baker is given.

use shadepad_sketch::controls::Controls;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;

/// A sketch with the values that it is baked with.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub request: &'a Request,
    pub plan: &'a Plan,
    pub controls: &'a Controls,
}
