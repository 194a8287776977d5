//! Starts as the player of a sketch that has been baked as a program.

use std::env;
use std::ffi::OsString;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::TemporaryFolder;
use shadepad_studio::program::PlayerFile;

/// The command line. A player that is started without arguments takes those of its file, and gets a folder for its state,
/// so that it leaves nothing behind.
pub(crate) fn arguments() -> Result<(Vec<OsString>, Option<TemporaryFolder>)> {
    let mut arguments = Vec::from_iter(env::args_os());
    let file = if arguments.len() == 1 { PlayerFile::find()? } else { None };
    let Some((file, folder)) = file else { return Ok((arguments, None)) };
    arguments.push("--present".into());
    arguments.extend(file.arguments.into_iter().map(OsString::from));
    let state = env::set_current_dir(&folder).and_then(|()| TemporaryFolder::new_in(&env::temp_dir()));
    Ok((arguments, Some(state.map_err(|error| Error::new(format!("cannot start the player: {error}")))?)))
}
