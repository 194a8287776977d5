//! Encodes frames as video, through ffmpeg.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ChildStdin;

use image::Rgba32FImage;
use shadepad_sketch::error::Result;

use super::pixels::Alpha;
use super::settings::Settings;
use crate::media::ffmpeg::{self, Ffmpeg, Log};

/// Converts to BT.709, which players assume of any large video. The frames themselves are tagged, as newer versions of
/// ffmpeg ignore the encoder's colour options.
const BT709_COLOURS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
/// One palette for a whole GIF would keep all of its frames in memory.
const PALETTE_FOR_EACH_FRAME: &str =
    "-filter_complex split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Container {
    Mp4,
    WebM,
    Gif,
}

impl Container {
    pub(super) fn has_audio(self) -> bool {
        self != Self::Gif
    }

    pub(super) fn alpha(self, settings: Settings) -> Alpha {
        Alpha::new(settings.is_transparent, self != Self::Mp4)
    }

    fn options(self, settings: Settings) -> String {
        let [width, height] = settings.size;
        let vp9_pixels = if self.alpha(settings) == Alpha::Kept { "yuva420p" } else { "yuv420p" };
        // H.264 has colour for blocks of two by two pixels, or else for each, which fewer players can read.
        let pixels = if width.is_multiple_of(2) && height.is_multiple_of(2) { "yuv420p" } else { "yuv444p" };
        match self {
            Self::Mp4 => format!(
                "{BT709_COLOURS} -c:v libx264 -crf 16 -pix_fmt {pixels} -c:a aac -b:a 256k -movflags +faststart -f mp4"
            ),
            Self::WebM => format!(
                "{BT709_COLOURS} -c:v libvpx-vp9 -crf 22 -b:v 0 -row-mt 1 -cpu-used 4 -pix_fmt {vp9_pixels} \
                 -c:a libopus -b:a 192k -f webm"
            ),
            Self::Gif => format!("{PALETTE_FOR_EACH_FRAME} -f gif"),
        }
    }
}

pub(super) struct Encoder {
    input: Option<ChildStdin>,
    /// Present until the log has been read.
    log: Option<Log>,
    ffmpeg: Ffmpeg,
    alpha: Alpha,
}

impl Encoder {
    pub(super) fn start(
        container: Container,
        settings: Settings,
        audio: Option<&PathBuf>,
        path: &Path,
    ) -> Result<Self> {
        let (mut command, [width, height]) = (Ffmpeg::command(), settings.size);
        let input =
            format!("-f rawvideo -pix_fmt rgba -video_size {width}x{height} -framerate {} -i -", settings.frame_rate());
        command.args(input.split(' '));
        if let Some(audio) = audio {
            command.arg("-i").arg(ffmpeg::file(audio));
        }
        // `-bitexact` leaves out dates and versions, so the same frames give the same file.
        command.args(container.options(settings).split_whitespace()).args(["-bitexact", "-y"]).arg(ffmpeg::file(path));
        let (mut ffmpeg, log) = Ffmpeg::start(&mut command)?;
        Ok(Self { input: ffmpeg.0.stdin.take(), log: Some(log), ffmpeg, alpha: container.alpha(settings) })
    }

    pub(super) fn write(&mut self, image: &Rgba32FImage) -> Result<(), String> {
        let bytes = self.alpha.quantise(image);
        match self.input.as_mut().map(|input| input.write_all(&bytes)) {
            Some(Ok(())) => Ok(()),
            _ => self.finish().and(Err("ffmpeg has stopped".into())),
        }
    }

    /// Some versions of ffmpeg exit with 0 though the file could not be finished, so any error in the log counts.
    pub(super) fn finish(&mut self) -> Result<(), String> {
        self.input = None;
        let status = self.ffmpeg.0.wait().map_err(|error| error.to_string())?;
        match self.log.take().and_then(|log| log.summary().first_error) {
            Some(cause) => Err(format!("ffmpeg says: {cause}")),
            None if status.success() => Ok(()),
            None => Err(format!("ffmpeg has ended with {status}")),
        }
    }
}
