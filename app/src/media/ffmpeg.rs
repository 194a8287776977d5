//! Starts the ffmpeg program.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;

use ffmpeg_sidecar::child::FfmpegChild;
use ffmpeg_sidecar::command::FfmpegCommand;

use crate::fault::{Fault, Result};
use crate::files;

/// It is killed when it is dropped.
pub(crate) struct Ffmpeg(pub FfmpegChild);

impl Ffmpeg {
    pub(crate) fn command() -> FfmpegCommand {
        let mut command = FfmpegCommand::new_with_path("ffmpeg");
        command.hide_banner();
        command
    }

    pub(crate) fn start(command: &mut FfmpegCommand) -> Result<Self> {
        command.spawn().map(Self).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Fault::new("video needs the ffmpeg program, which is not on the PATH")
                .hint("install it with `sudo apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`"),
            _ => Fault::new(format!("cannot start ffmpeg: {error}")),
        })
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The argument for a file, which ffmpeg can take neither for an option nor for a protocol.
pub(crate) fn file(path: &Path) -> OsString {
    ["file:".as_ref(), files::absolute(path).as_os_str()].into_iter().collect()
}

/// The cause in a line of ffmpeg's log, without the parts in brackets before it.
pub(crate) fn cause(line: &str) -> &str {
    let mut rest = line.trim();
    while let Some((_, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once("] ")) {
        rest = after;
    }
    rest
}
