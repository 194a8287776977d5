//! Runs the ffmpeg program. Its log also repeats a file's metadata, which cannot be trusted, so little is parsed from
//! it.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::{files, threads};

pub(crate) const HOW_TO_INSTALL: &str = cfg_select! {
    windows => "install it with `winget install ffmpeg`",
    target_os = "macos" => "install it with `brew install ffmpeg`",
    _ => "install it with your package manager, as in `sudo apt install ffmpeg`",
};

/// The demuxers that read nothing but the file itself. ffmpeg chooses by content, and some of its others, such as
/// `hls`, `dash` and `concat`, open whatever the file names.
const SELF_CONTAINED_FORMATS: &str = "mov,matroska,avi,mpeg,mpegts,ogg,asf,flv,nut,mxf,dv,ivf,gif,apng,yuv4mpegpipe,\
                                      h264,hevc,m4v,mpegvideo,aac,ac3,eac3,aiff,caf,flac,mp3,w64,wav";

/// An ffmpeg process, which is killed when this is dropped.
pub struct Ffmpeg(pub Child);

/// A thread that reads all of ffmpeg's log, so that ffmpeg never blocks on writing it.
pub struct Log(JoinHandle<Summary>);

#[derive(Debug, Default, PartialEq)]
pub struct Summary {
    pub first_error: Option<String>,
    /// The duration of the first input, if ffmpeg knows it.
    pub seconds: Option<f64>,
    /// The name of the first input's demuxer.
    pub format: Option<String>,
    /// The timestamp of the first frame that a `showinfo` filter saw, in its stream's time base.
    pub first_timestamp: Option<i64>,
    /// That frame does not name its colour space.
    pub is_untagged: bool,
    /// A stream that the log lists is one of audio.
    pub has_audio: bool,
}

impl Ffmpeg {
    pub fn command() -> Command {
        let mut command = Command::new("ffmpeg");
        command.args(["-hide_banner", "-nostdin", "-nostats", "-loglevel", "level+info"]);
        command.env("AV_LOG_FORCE_NOCOLOR", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(command: &mut Command) -> Result<(Self, Log)> {
        let mut ffmpeg = Self::spawn(command)?;
        let log = ffmpeg.0.stderr.take();
        Ok((ffmpeg, Log(threads::spawn("ffmpeg", move || log.map(summarise).unwrap_or_default())?)))
    }

    /// Runs a command whose result is its log, and gives the lines without their tags.
    pub(super) fn info_lines(command: &mut Command) -> Result<Vec<String>> {
        let mut ffmpeg = Self::spawn(command)?;
        let mut found = Vec::new();
        for line in ffmpeg.0.stderr.take().into_iter().flat_map(lines) {
            if let Some(("info", text)) = level(&line) {
                found.push(text.trim_end().to_owned());
            }
        }
        Ok(found)
    }

    fn spawn(command: &mut Command) -> Result<Self> {
        command.spawn().map(Self).map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                Error::new("this needs the ffmpeg program, which is not on the PATH").hint(HOW_TO_INSTALL)
            }
            _ => Error::new(format!("cannot start ffmpeg: {error}")),
        })
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Log {
    /// Waits for ffmpeg to end.
    pub fn summary(self) -> Summary {
        self.0.join().unwrap_or_default()
    }
}

/// The argument for a file, which ffmpeg can take neither for an option nor for a protocol.
pub fn file(path: &Path) -> OsString {
    ["file:".as_ref(), files::absolute(path).as_os_str()].into_iter().collect()
}

/// Adds a user's file as an input, from which ffmpeg can reach neither another file nor the network.
pub fn input<'a>(command: &'a mut Command, path: &Path) -> &'a mut Command {
    command.args(["-protocol_whitelist", "file", "-format_whitelist", SELF_CONTAINED_FORMATS, "-i"]).arg(file(path))
}

fn lines(log: impl Read) -> impl Iterator<Item = String> {
    BufReader::new(log).split(b'\n').map_while(std::io::Result::ok).map(|line| files::decode(&line))
}

fn summarise(log: impl Read) -> Summary {
    let mut summary = Summary::default();
    for line in lines(log) {
        match level(&line) {
            Some(("error" | "fatal", text)) => _ = summary.first_error.get_or_insert_with(|| explain(text.trim())),
            Some(("info", text)) if line.starts_with("[Parsed_showinfo") => {
                summary.first_timestamp = summary.first_timestamp.or_else(|| timestamp(text));
                summary.is_untagged |= text.contains("color_space:unknown");
            }
            Some(("info", text)) => {
                summary.seconds = summary.seconds.or_else(|| duration(text));
                summary.format = summary.format.or_else(|| format_name(text));
                summary.has_audio |= text.trim_start().starts_with("Stream #") && text.contains(": Audio: ");
            }
            _ => {}
        }
    }
    summary
}

/// Rewords the errors that speak of our options and not of the user's file.
fn explain(error: &str) -> String {
    if error.starts_with("Format not on whitelist") {
        "it is a playlist, or in another format that is not read".into()
    } else if error.starts_with("Stream map") && error.contains("matches no streams") {
        "it has no such track".into()
    } else {
        error.into()
    }
}

fn format_name(text: &str) -> Option<String> {
    Some(text.strip_prefix("Input #0, ")?.split_once(", from ")?.0.into())
}

/// From `n:   0 pts:  48600 pts_time:0.54`. The seconds there have only six digits.
fn timestamp(text: &str) -> Option<i64> {
    text.strip_prefix("n:")?.split_once(" pts:")?.1.split_whitespace().next()?.parse().ok()
}

/// The level of a line such as `[mov @ 0x1] [error] no atom`, and what follows it.
fn level(mut line: &str) -> Option<(&str, &str)> {
    loop {
        let (tag, rest) = line.strip_prefix('[')?.split_once("] ")?;
        if !tag.contains('@') {
            return Some((tag, rest));
        }
        line = rest;
    }
}

/// The indentation must match exactly, since a file's own metadata is indented further.
fn duration(text: &str) -> Option<f64> {
    let (clock, _) = text.strip_prefix("  Duration: ")?.split_once(',')?;
    clock.split(':').try_fold(0.0, |seconds, part| Some(60.0 * seconds + part.parse::<f64>().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_files_own_notes_are_neither_errors_nor_its_duration() {
        let log = b"[info]     title  : [error] caf\xe9\r\n[info]     Duration: 00:00:09.00, x\r\n\
                    [info]   Duration: 01:02:03.50, start: 0\r\n[a @ 0x1] [b @ 0x2] [error] bad\r\n[fatal] worse\r\n";
        let expected = Summary { first_error: Some("bad".into()), seconds: Some(3723.5), ..Summary::default() };
        assert_eq!(summarise(&log[..]), expected);
    }
}
