//! Reads audio files. WAV, AIFF, MP3, Ogg Vorbis and FLAC are decoded here, and all else by ffmpeg.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Cursor;
use std::path::Path;

use shadepad_sketch::error::{Error, Result, catch_panic};
use shadepad_sketch::files::{self, Files};
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_VORBIS};
use symphonia::core::errors::Error as DecodeError;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::FORMAT_ID_AIFF;
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::clip::{Clip, ClipBuilder};
use super::sample::Frame;
use crate::media::VideoStream;
use crate::media::ffmpeg::{self, Ffmpeg};

const MAX_MINUTES: u64 = 30;
/// Half an hour at this rate takes 1.4 GB, so higher rates are allowed less time.
const HIGHEST_FULL_RATE: u64 = 96_000;
/// In frames. It is FLAC's limit, and those of the other codecs are lower.
const LONGEST_PACKET: u64 = 65_535;

/// Whether a file's extension is that of a format which only ffmpeg decodes.
pub fn needs_ffmpeg(path: &Path) -> bool {
    files::is_video(path) || matches!(files::extension(path).as_str(), "m4a" | "aac" | "opus")
}

/// A truncated file gives what came before the cut. More than two channels are mixed down to stereo.
pub fn decode(path: &Path, files: &mut Files) -> Result<Clip> {
    decode_until(path, files, None)
}

/// With an `end` in seconds, ffmpeg stops there, so the start of a video can be read however long that is.
pub(crate) fn decode_until(path: &Path, files: &mut Files, end: Option<f64>) -> Result<Clip> {
    let outcome = if needs_ffmpeg(path) {
        files.stamp(path)?;
        read_with_ffmpeg(path, end)
    } else {
        match read(Box::new(Cursor::new(files.bytes(path)?))) {
            // An extension does not identify the codec: Ogg may hold Opus, and WAV almost anything.
            Err(Failure::Unsupported) => read_with_ffmpeg(path, end),
            outcome => outcome,
        }
    };
    outcome.map_err(|failure| {
        let unreadable = |cause: &str| Error::in_file(path, format_args!("cannot be read as audio: {cause}"));
        match failure {
            Failure::Unsupported => unreadable("its format is unknown"),
            Failure::Damaged(cause) => unreadable(&cause),
            Failure::NoFfmpeg(error) => unreadable(error.message()).hint(ffmpeg::HOW_TO_INSTALL),
            Failure::TooLong(limit) => {
                Error::in_file(path, format_args!("cannot be played: it is longer than the limit of {limit}"))
            }
        }
    })
}

#[derive(Debug)]
enum Failure {
    Unsupported,
    Damaged(String),
    NoFfmpeg(Error),
    /// This holds the limit, in words.
    TooLong(String),
}

impl From<DecodeError> for Failure {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::Unsupported(_) => Self::Unsupported,
            error => Self::Damaged(error.to_string()),
        }
    }
}

/// ffmpeg hands over WAV with the file's own channels and rate, so that every format is mixed down in the same way.
fn read_with_ffmpeg(path: &Path, end: Option<f64>) -> Result<Clip, Failure> {
    let video = if files::is_video(path) { VideoStream::probe(path).ok() } else { None };
    let video_start = video.as_ref().and_then(VideoStream::start);
    let mut command = Ffmpeg::command();
    ffmpeg::input(command.args(video_start.map(|_| "-copyts")), path);
    if let Some((start, video)) = video_start.zip(video) {
        // Time 0 is the video's first frame, and gaps in the audio stay gaps. An encoder's padding would make the sketch
        // longer than the video, whose first frame would then come again.
        let end = video.frames as f64 / video.rate;
        command.args(["-af", &format!("asetpts=PTS-({start:.6})/TB,aresample=async=1:first_pts=0,atrim=end={end:.6}")]);
    }
    if let Some(end) = end {
        command.args(["-t", &format!("{end:.6}")]);
    }
    command.args("-map 0:a:0 -map_metadata -1 -c:a pcm_f32le -f wav -".split(' '));
    let (mut ffmpeg, log) = Ffmpeg::start(&mut command).map_err(Failure::NoFfmpeg)?;
    let output = ffmpeg.0.stdout.take().ok_or(Failure::Unsupported)?;
    let outcome = read(Box::new(ReadOnlySource::new(output)));
    drop(ffmpeg);
    match (outcome, log.summary().first_error) {
        (Err(Failure::Unsupported | Failure::Damaged(_)), Some(cause)) => Err(Failure::Damaged(cause)),
        (outcome, _) => outcome,
    }
}

fn read(source: Box<dyn MediaSource>) -> Result<Clip, Failure> {
    catch_panic(|| read_packets(source)).unwrap_or_else(|_| Err(Failure::Damaged("it is damaged".into())))
}

fn read_packets(source: Box<dyn MediaSource>) -> Result<Clip, Failure> {
    let stream = MediaSourceStream::new(source, Default::default());
    let mut format =
        symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default())?;
    let track = format.default_track(TrackType::Audio).ok_or(Failure::Unsupported)?;
    let parameters = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or(Failure::Unsupported)?;
    // With surround sound, symphonia 0.6 ignores the layout of AIFF and undoes Vorbis's coupling in the wrong order.
    let is_surround = parameters.channels.as_ref().is_some_and(|channels| channels.count() > 2);
    if is_surround && (format.format_info().format == FORMAT_ID_AIFF || parameters.codec == CODEC_ID_VORBIS) {
        return Err(Failure::Unsupported);
    }
    // Other formats' headers give lengths that are estimates or placeholders.
    if let (CODEC_ID_FLAC | CODEC_ID_VORBIS, Some(frames), Some(rate)) =
        (parameters.codec, track.num_frames, parameters.sample_rate)
    {
        check_length(frames, rate)?;
    }
    let (id, mut decoder) =
        (track.id, symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?);

    let (mut clip, mut samples, mut rate, mut is_downmix) = (ClipBuilder::default(), Vec::<f32>::new(), 0, false);
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            // Another stream follows in a chained Ogg file, and ffmpeg joins them.
            Err(DecodeError::ResetRequired) => return Err(Failure::Unsupported),
            Ok(None) | Err(_) => break,
        };
        let Ok(buffer) = decoder.decode(&packet) else {
            // Silence takes the place of a damaged packet, so that what follows stays in time.
            for _ in 0..packet.dur.get().min(LONGEST_PACKET) {
                clip.push([0.0; 2]);
            }
            check_length(clip.frame_count() as u64, rate.max(HIGHEST_FULL_RATE as u32))?;
            continue;
        };
        let gains = stereo_gains(buffer.spec().channels());
        rate = buffer.spec().rate();
        is_downmix |= gains.len() > 2;
        buffer.copy_to_vec_interleaved(&mut samples);
        for frame in samples.chunks_exact(gains.len()) {
            let [mut left, mut right] = [0.0; 2];
            for (sample, gain) in frame.iter().zip(&gains) {
                left += sample * gain[0];
                right += sample * gain[1];
            }
            clip.push([left, right]);
        }
        check_length(clip.frame_count() as u64, rate)?;
    }
    if clip.frame_count() == 0 || rate == 0 {
        return Err(Failure::Damaged("it holds none".into()));
    }
    if is_downmix {
        clip.fit_to_full_scale();
    }
    Ok(clip.finish(rate))
}

fn check_length(frames: u64, rate: u32) -> Result<(), Failure> {
    let rate = u64::from(rate);
    let most_frames = MAX_MINUTES * 60 * rate.min(HIGHEST_FULL_RATE);
    if frames <= most_frames || rate == 0 {
        Ok(())
    } else if rate <= HIGHEST_FULL_RATE {
        Err(Failure::TooLong(format!("{MAX_MINUTES} minutes")))
    } else {
        Err(Failure::TooLong(format!("{:.1} minutes at {rate} Hz", most_frames as f64 / rate as f64 / 60.0)))
    }
}

/// For each channel, how much of it goes to the left and to the right. There is at least one.
fn stereo_gains(channels: &Channels) -> Vec<Frame> {
    match channels {
        _ if channels.count() <= 1 => vec![[1.0; 2]],
        _ if channels.count() == 2 => vec![[1.0, 0.0], [0.0, 1.0]],
        Channels::Positioned(positions) => positions.iter().map(speaker_gains).collect(),
        _ => (0..channels.count()).map(|index| if index % 2 == 0 { [1.0, 0.0] } else { [0.0, 1.0] }).collect(),
    }
}

/// The downmix of ITU-R BS.775: centre and surround speakers at -3 dB, and no low-frequency effects.
fn speaker_gains(speaker: Position) -> Frame {
    let left = Position::REAR_LEFT | Position::SIDE_LEFT | Position::TOP_FRONT_LEFT | Position::TOP_REAR_LEFT;
    let right = Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::TOP_FRONT_RIGHT | Position::TOP_REAR_RIGHT;
    match speaker {
        Position::FRONT_LEFT | Position::FRONT_LEFT_CENTER => [1.0, 0.0],
        Position::FRONT_RIGHT | Position::FRONT_RIGHT_CENTER => [0.0, 1.0],
        Position::FRONT_CENTER => [FRAC_1_SQRT_2; 2],
        Position::LFE1 | Position::LFE2 => [0.0; 2],
        _ if left.contains(speaker) => [FRAC_1_SQRT_2, 0.0],
        _ if right.contains(speaker) => [0.0, FRAC_1_SQRT_2],
        _ => [0.5; 2],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_half_an_hour_up_to_96_khz_and_is_named_truly_above() {
        let refusal = |minutes: u64, rate: u32| match check_length(minutes * 60 * u64::from(rate), rate) {
            Err(Failure::TooLong(limit)) => limit,
            _ => String::new(),
        };
        assert_eq!([refusal(17, 96_000), refusal(30, 96_000), refusal(15, 192_000)], ["", "", ""]);
        assert_eq!([refusal(31, 8000), refusal(16, 192_000)], ["30 minutes", "15.0 minutes at 192000 Hz"]);
    }
}
