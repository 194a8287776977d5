//! Everything that the user can ask the window to do. A command is only data, so a panel can ask anything of any other
//! without knowing it.

pub(crate) mod browser;
pub(crate) mod debug;
pub(crate) mod devices;
pub(crate) mod editor;
pub(crate) mod explore;
pub(crate) mod includes;
mod kinds;
pub(crate) mod live;
mod menus;
pub(crate) mod passes;
pub(crate) mod play;
pub(crate) mod remote;
mod shortcuts;
mod status;
pub(crate) mod timeline;
pub(crate) mod viewport;

pub(crate) use self::kinds::{Command, History};
pub(crate) use self::menus::{ADD_PASS_MENU, ENTRIES, Entry, MENUS};
#[cfg(test)]
pub(crate) use self::menus::{CTRL, CTRL_SHIFT};
pub(crate) use self::status::Status;
