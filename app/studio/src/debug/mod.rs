//! The shader debugger: which debug views the next build gets, and what is done with their results.

mod debug_image;
mod debugger;
mod legend;
mod origin_search;
mod tab;
mod trace_result;

pub(crate) use self::debugger::Debugger;
pub(crate) use self::legend::area_above as area_above_legend;
pub(crate) use self::tab::show as show_tab;
