//! Turns a request into a render graph: at once with [`Build::now`], or on other threads and again after every change
//! to the sketch's files with a [`Builder`].

#[expect(clippy::module_inception, reason = "the other files of the folder are its parts")]
mod build;
mod builder;
mod deferred;
mod file_watcher;
mod scheduler;
#[cfg(test)]
pub(crate) mod tests;
mod watcher;

pub use self::build::Build;
pub(crate) use self::build::Usage;
pub(crate) use self::builder::Builder;
pub use self::file_watcher::FileWatcher;
