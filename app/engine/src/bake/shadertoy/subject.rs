//! What every part of the baker is given.

use shadepad_sketch::controls::Controls;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;

use super::literal::float;

/// A sketch with the values that it is baked with.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub request: &'a Request,
    pub plan: &'a Plan,
    pub controls: &'a Controls,
}

impl Subject<'_> {
    /// The expression for the time on the timeline. The site's clock never loops, as the window's does over a length.
    pub(super) fn timeline_time(self) -> String {
        self.controls.timeline.length.map_or("iTime".into(), |length| format!("mod(iTime, {})", float(length)))
    }
}
