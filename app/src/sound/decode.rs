//! Reads WAV, MP3, Ogg Vorbis and FLAC.

use std::io::Cursor;
use std::path::Path;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use super::{Clip, Frame};
use crate::fault::{Fault, Result, contain};

/// Half an hour at 48 kHz, which takes 700 MB.
const MOST_FRAMES: usize = 30 * 60 * 48_000;
const TOO_LONG: &str = "it is longer than the limit of 30 minutes";

/// A file that breaks off gives what came before. Of more than two channels, the first two are kept.
pub(crate) fn decode(path: &Path, bytes: Vec<u8>) -> Result<Clip> {
    let outcome = contain(|| read(bytes)).unwrap_or(Err(Error::DecodeError("it is damaged")));
    outcome.map_err(|error| match error {
        Error::LimitError(cause) => Fault::in_file(path, format_args!("cannot be played: {cause}")),
        error => Fault::in_file(path, format_args!("cannot be read as sound: {error}"))
            .hint("shadepad reads WAV, MP3, Ogg Vorbis and FLAC"),
    })
}

fn read(bytes: Vec<u8>) -> Result<Clip, Error> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut format =
        symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default())?;
    let no_sound = || Error::DecodeError("it holds none");
    let track = format.default_track(TrackType::Audio).ok_or_else(no_sound)?;
    let parameters = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or_else(no_sound)?;
    let (id, mut decoder) =
        (track.id, symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?);

    let (mut frames, mut samples, mut rate) = (Vec::<Frame>::new(), Vec::<f32>::new(), 0);
    while let Ok(Some(packet)) = format.next_packet() {
        let Some(Ok(buffer)) = (packet.track_id == id).then(|| decoder.decode(&packet)) else { continue };
        let channels = buffer.spec().channels().count().max(1);
        rate = buffer.spec().rate();
        buffer.copy_to_vec_interleaved(&mut samples);
        frames.extend(samples.chunks_exact(channels).map(|frame| [frame[0], frame[1.min(channels - 1)]]));
        if frames.len() > MOST_FRAMES {
            return Err(Error::LimitError(TOO_LONG));
        }
    }
    if frames.is_empty() || rate == 0 { Err(no_sound()) } else { Ok(Clip::new(rate, &frames)) }
}
