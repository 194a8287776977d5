//! Finds out how a video file must be decoded. Headers are often missing or wrong, so the answers come from its first
//! frame and from the timestamps of its packets.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use shadepad_sketch::error::{Error, Result};

use super::ffmpeg::{self, Ffmpeg, Summary};

/// A recording whose frames come at uneven times claims the rate of its clock, such as 1000.
const FASTEST_RATE: f64 = 240.0;
/// Such a recording is resampled to at least this many frames a second.
const UNEVEN_RATE: f64 = 60.0;
/// Of a file with an index, this many packets at the start stand for the rest.
const HEAD_PACKETS: usize = 600;
/// Audio encoders pad a file's duration by less than so many seconds.
const AUDIO_PADDING: f64 = 0.25;
/// A frame is decoded at most so many seconds before it is shown.
const REORDER_DELAY: f64 = 0.5;
/// An MPEG stream stamps only one frame in each pack of 2 KiB, and the first stamp after a seek can go to the wrong
/// frame. So decoding begins at least this many bytes early.
const PREROLL_BYTES: u64 = 16 << 10;
/// In an MPEG stream, ffmpeg takes a gap of more seconds for a join between two recordings.
const LONGEST_GAP: f64 = 10.0;

/// The first video stream of a file.
#[derive(Debug)]
pub struct VideoStream {
    pub path: PathBuf,
    pub has_audio: bool,
    /// Upright, and in square pixels.
    pub size: [u32; 2],
    /// Frames a second.
    pub rate: f64,
    pub frames: u64,
    /// The number of the last frame that differs from the one before. It holds for the rest of `frames`.
    pub last_frame: u64,
    /// The timestamp of the first frame, in seconds. `None` if timestamps jump, as in recordings that were joined.
    start: Option<f64>,
    seeking: Seeking,
    /// The decoder to use in place of ffmpeg's default.
    decoder: Option<&'static str>,
    color_matrix: &'static str,
}

#[derive(Debug)]
enum Seeking {
    /// The demuxer goes to the keyframe before a time.
    Indexed,
    /// The demuxer goes to any packet, and decoding begins only at the next keyframe.
    Keyframes(Vec<Keyframe>),
}

#[derive(Debug)]
struct Keyframe {
    decoded_at: f64,
    /// The bytes of video before it.
    offset: u64,
}

impl VideoStream {
    pub fn probe(path: &Path) -> Result<Self> {
        let (Header { size, pixel_aspect, rate: claimed_rate }, summary) = first_frame(path)?;
        let is_mpeg = matches!(summary.format.as_deref(), Some("mpeg" | "mpegts"));
        // A bare stream has no duration, and neither has a recording that was written as it went.
        let duration = if is_mpeg { None } else { summary.seconds };
        let is_indexed = duration.is_some() || summary.format.as_deref() == Some("matroska,webm");

        let mut scan = Scan::of(path, &["-copyts"], duration.map(|_| HEAD_PACKETS))?;
        let has_jumps = is_mpeg && scan.has_jumps();
        if has_jumps {
            scan = Scan::of(path, &[], None)?;
        }
        let mut times = scan.times();
        let rate = constant_rate(claimed_rate, &times);
        if duration.is_some() && scan.packets.len() >= HEAD_PACKETS {
            let tail = Scan::of(path, &["-copyts", "-sseof", "-1"], None)?.times();
            // A file that breaks off has nothing where its duration says that it ends.
            times.extend(if tail.is_empty() { Scan::of(path, &["-copyts"], None)?.times() } else { tail });
            times.sort_by(f64::total_cmp);
        }

        let start = summary.first_timestamp.unwrap_or(0) as f64 * scan.time_base;
        let mut seconds = span(&times, rate);
        // The last frame holds for as long as the audio goes on.
        if let Some(whole) = duration.map(|duration| duration - start.max(0.0))
            && whole > seconds + AUDIO_PADDING
        {
            seconds = whole;
        }
        Ok(Self {
            path: path.into(),
            has_audio: summary.has_audio,
            size: in_square_pixels(size, pixel_aspect),
            rate,
            frames: ((seconds * rate).round() as u64).max(1),
            last_frame: times.last().map_or(0, |last| ((last - times[0]) * rate).round() as u64),
            start: (!has_jumps).then_some(start),
            seeking: if is_indexed {
                Seeking::Indexed
            } else if is_mpeg {
                Seeking::Keyframes(scan.keyframes())
            } else {
                Seeking::Keyframes(Vec::new())
            },
            decoder: scan.alpha_decoder(),
            color_matrix: if summary.is_untagged && is_high_definition(size) { "bt709" } else { "auto" },
        })
    }

    /// The command that decodes from this frame on, up to its output options.
    pub(super) fn frames_from(&self, frame: u64) -> Command {
        self.filtered_from(frame, "null")
    }

    /// The same, with further filters after those that give RGBA frames.
    pub(super) fn filtered_from(&self, frame: u64, more_filters: &str) -> Command {
        let seconds = self.start.unwrap_or(0.0) + frame as f64 / self.rate;
        let mut command = Ffmpeg::command();
        if self.start.is_some() {
            command.arg("-copyts");
            if frame > 0
                && let Some(target) = self.seek_target(seconds)
            {
                // An accurate seek would drop the frame that began before the target and is still shown there.
                command.args(["-noaccurate_seek", "-seek_timestamp", "1", "-ss", &format!("{target:.6}")]);
            }
        }
        if let Some(decoder) = self.decoder {
            command.args(["-c:v", decoder]);
        }
        // Browsers change the size in the middle of a recording, which must not restart the `fps` filter.
        command.args(["-reinit_filter", "0"]);
        let Self { rate, color_matrix, size: [width, height], .. } = self;
        let filters = format!(
            "settb=AVTB,setpts=PTS-({:.0}),fps={rate}:start_time=0:eof_action=pass,\
             scale={width}:{height}:in_color_matrix={color_matrix},format=rgba,{more_filters}",
            seconds * 1e6
        );
        ffmpeg::input(&mut command, &self.path).args(["-map", "0:V:0", "-vf", &filters]);
        command
    }

    /// The timestamp that the file's audio must start from to be in step.
    pub fn start(&self) -> Option<f64> {
        self.start
    }

    /// `None` to decode from the start.
    fn seek_target(&self, seconds: f64) -> Option<f64> {
        match &self.seeking {
            Seeking::Indexed => Some(seconds),
            Seeking::Keyframes(keyframes) => {
                let needed = keyframes.iter().rfind(|keyframe| keyframe.decoded_at <= seconds - REORDER_DELAY)?;
                let earlier =
                    keyframes[1..].iter().rfind(|keyframe| keyframe.offset + PREROLL_BYTES <= needed.offset)?;
                Some(earlier.decoded_at)
            }
        }
    }
}

pub(super) fn unreadable(path: &Path, cause: Option<String>) -> Error {
    let cause = cause.as_deref().unwrap_or("it has no frames");
    Error::in_file(path, format_args!("cannot be read as video: {cause}"))
}

/// The properties of a video's frames, after ffmpeg has rotated them upright.
struct Header {
    size: [u32; 2],
    pixel_aspect: f64,
    rate: f64,
}

impl Header {
    /// From the first line of a YUV4MPEG stream, such as `YUV4MPEG2 W64 H48 F30000:1001 A4:3`.
    fn parse(line: &str) -> Option<Self> {
        let field = |letter| line.split(' ').skip(1).find_map(|word| word.strip_prefix(letter));
        Some(Self {
            size: [field('W')?.parse().ok()?, field('H')?.parse().ok()?],
            pixel_aspect: field('A').and_then(|text| ratio(text, ':')).unwrap_or(1.0),
            rate: field('F').and_then(|text| ratio(text, ':')).unwrap_or(UNEVEN_RATE),
        })
    }
}

/// `None` unless it is positive and finite. ffmpeg writes `0:0` for what it does not know.
fn ratio(text: &str, separator: char) -> Option<f64> {
    let (numerator, denominator) = text.split_once(separator)?;
    let ratio = numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?;
    (ratio.is_finite() && ratio > 0.0).then_some(ratio)
}

fn first_frame(path: &Path) -> Result<(Header, Summary)> {
    let mut command = Ffmpeg::command();
    ffmpeg::input(command.arg("-copyts"), path);
    command.args("-map 0:V:0 -frames:v 1 -vf showinfo,setpts=0 -pix_fmt gray -f yuv4mpegpipe -".split(' '));
    let (mut ffmpeg, log) = Ffmpeg::start(&mut command)?;
    let line = ffmpeg.0.stdout.take().and_then(|output| BufReader::new(output).lines().next()?.ok());
    let summary = log.summary();
    match line.as_deref().and_then(Header::parse) {
        Some(header) => Ok((header, summary)),
        None => Err(unreadable(path, summary.first_error)),
    }
}

/// One side is stretched, so that no detail is lost.
fn in_square_pixels([width, height]: [u32; 2], pixel_aspect: f64) -> [u32; 2] {
    let stretch = |side: u32, factor: f64| (f64::from(side) * factor.max(1.0)).round() as u32;
    [stretch(width, pixel_aspect), stretch(height, pixel_aspect.recip())]
}

/// Players take such a video for BT.709 if it does not say, while ffmpeg takes every video for BT.601.
fn is_high_definition([width, height]: [u32; 2]) -> bool {
    width.max(height) >= 1280 || width.min(height) > 576
}

/// The claimed rate if frames at these times keep to it, and otherwise one that is fine enough for any times.
fn constant_rate(claimed: f64, times: &[f64]) -> f64 {
    if claimed > FASTEST_RATE {
        return UNEVEN_RATE;
    }
    let (mut misfits, mut previous_tick) = (0, None);
    for time in times {
        let seconds = time - times[0];
        let tick = (seconds * claimed).round();
        if previous_tick.replace(tick) == Some(tick) || (seconds - tick / claimed).abs() > 1.0 / UNEVEN_RATE {
            misfits += 1;
        }
    }
    if misfits * 100 <= times.len() { claimed } else { claimed.max(UNEVEN_RATE) }
}

/// From the first of these times to the end of the last frame, which lasts as long as most do.
fn span(times: &[f64], rate: f64) -> f64 {
    let mut gaps = Vec::from_iter(times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0));
    gaps.sort_by(f64::total_cmp);
    let last_frame = gaps.get(gaps.len() / 2).map_or(rate.recip(), |gap| gap.max(rate.recip()));
    times.last().map_or(0.0, |last| last - times[0] + last_frame)
}

/// The packets of a stream, as ffmpeg's `framecrc` muxer lists them without decoding.
#[derive(Default)]
struct Scan {
    /// The seconds in one unit of a timestamp.
    time_base: f64,
    codec: String,
    packets: Vec<Packet>,
}

/// Times are in seconds.
struct Packet {
    decoded_at: f64,
    /// The presentation time, which AVI and MPEG streams leave out for some packets.
    shown_at: Option<f64>,
    bytes: u64,
    is_key: bool,
    /// An edit list has cut it, and it is there only for others to be decoded from.
    is_cut: bool,
    has_side_data: bool,
}

impl Scan {
    fn of(path: &Path, input_options: &[&str], most_packets: Option<usize>) -> Result<Self> {
        let mut command = Ffmpeg::command();
        ffmpeg::input(command.args(input_options), path).args(["-map", "0:V:0", "-c", "copy"]);
        if let Some(count) = most_packets {
            command.args(["-frames:v", &count.to_string()]);
        }
        let (mut ffmpeg, _log) = Ffmpeg::start(command.args(["-f", "framecrc", "-"]))?;
        let mut scan = Self::default();
        let Some(output) = ffmpeg.0.stdout.take() else { return Ok(scan) };
        for line in BufReader::new(output).lines().map_while(std::io::Result::ok) {
            if let Some(text) = line.strip_prefix("#tb 0: ") {
                scan.time_base = ratio(text, '/').unwrap_or(0.0);
            } else if let Some(codec) = line.strip_prefix("#codec_id 0: ") {
                scan.codec = codec.into();
            } else {
                scan.packets.extend(Packet::parse(&line, scan.time_base));
            }
        }
        Ok(scan)
    }

    /// The times of the frames that are shown, in order.
    fn times(&self) -> Vec<f64> {
        let shown = || self.packets.iter().filter(|packet| !packet.is_cut);
        let times: Option<Vec<f64>> = shown().map(|packet| packet.shown_at).collect();
        let mut times = times.unwrap_or_else(|| shown().map(|packet| packet.decoded_at).collect());
        times.sort_by(f64::total_cmp);
        times
    }

    fn keyframes(&self) -> Vec<Keyframe> {
        let (mut keyframes, mut offset) = (Vec::new(), 0);
        for packet in &self.packets {
            if packet.is_key {
                keyframes.push(Keyframe { decoded_at: packet.decoded_at, offset });
            }
            offset += packet.bytes;
        }
        keyframes
    }

    /// ffmpeg lists packets that go back in time as if time stood still.
    fn has_jumps(&self) -> bool {
        let gaps = || self.packets.windows(2).map(|pair| pair[1].decoded_at - pair[0].decoded_at);
        gaps().any(|gap| gap > LONGEST_GAP) || gaps().filter(|&gap| gap < 2.0 * self.time_base).count() > 4
    }

    /// WebM keeps alpha beside each packet, where only libvpx looks for it.
    fn alpha_decoder(&self) -> Option<&'static str> {
        let has_alpha = self.packets.iter().any(|packet| packet.has_side_data);
        match self.codec.as_str() {
            "vp8" if has_alpha => Some("libvpx"),
            "vp9" if has_alpha => Some("libvpx-vp9"),
            _ => None,
        }
    }
}

impl Packet {
    const KEY: u32 = 1;
    const DISCARD: u32 = 4;

    /// From `STREAM, DTS, PTS, DURATION, SIZE, CRC[, F=FLAGS][, S=...]`. A plain keyframe has no flags.
    fn parse(line: &str, time_base: f64) -> Option<Self> {
        let fields = Vec::from_iter(line.split(',').map(str::trim));
        let seconds = |index: usize| {
            let timestamp = fields.get(index)?.parse::<i64>().ok()?;
            (timestamp != i64::MIN).then_some(timestamp as f64 * time_base)
        };
        let flags = fields.iter().find_map(|field| u32::from_str_radix(field.strip_prefix("F=0x")?, 16).ok());
        let flags = flags.unwrap_or(Self::KEY);
        Some(Self {
            decoded_at: seconds(1).or(seconds(2))?,
            shown_at: seconds(2),
            bytes: fields.get(4)?.parse().ok()?,
            is_key: flags & Self::KEY != 0,
            is_cut: flags & Self::DISCARD != 0,
            has_side_data: fields.iter().any(|field| field.starts_with("S=")),
        })
    }
}
