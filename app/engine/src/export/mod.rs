//! Renders a sketch to files: stills, sequences, videos and audio.
//!
//! The GPU draws one frame while the last is read back and those before it are encoded on another thread.

mod frames;
mod images;
mod output;
mod pixels;
mod progress;
mod settings;
mod shutter;
mod staging;
mod tiles;
mod timings;
mod video;

use std::ops::ControlFlow;
use std::sync::mpsc;

use image::{Rgba32FImage, RgbaImage};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files;

use self::frames::Frames;
pub use self::images::Destination;
pub use self::output::Output;
use self::pixels::Alpha;
use self::progress::ProgressReporter;
pub use self::progress::{Progress, Stage};
pub use self::settings::Settings;
use self::staging::Staging;
pub use self::timings::time_frames;
pub use self::video::Container;
use self::video::Encoder;
use crate::audio;
use crate::player::Loaded;

/// How many frames may wait for the encoder.
const BACKLOG: usize = 2;
/// The name of the audio file in the staging folder.
const AUDIO: &str = "sound.wav";

pub struct Export<'a> {
    pub sketch: Loaded,
    pub settings: Settings,
    pub output: &'a Output,
    /// This is called as the export goes on, and cancels it by returning `Break`.
    pub observer: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
}

impl Export<'_> {
    /// Returns the number of frames that were removed from the end of an older, longer sequence.
    ///
    /// If it fails or is cancelled, a file that was there stays as it was. A sequence keeps its finished frames.
    pub fn run(self) -> Result<usize> {
        let Self { sketch, settings, output, .. } = &self;
        // The frames after a part belong to another part.
        let leftovers = if settings.part_start.is_some() { Vec::new() } else { output.leftovers(settings.frames) };
        for file in output.files(settings.range()).chain(leftovers.iter().cloned()) {
            sketch.files.protect_from(&file)?;
        }
        self.write()?;
        // A program that reads the sequence would take the rest of an older one for a part of it.
        for path in &leftovers {
            let failed = |error| Error::in_file(path, format_args!("is left from a longer sequence: {error}"));
            std::fs::remove_file(path).map_err(failed)?;
        }
        Ok(leftovers.len())
    }

    fn write(self) -> Result<()> {
        let Self { mut sketch, settings, output, observer } = self;
        let progress = &mut ProgressReporter { observer, stage: None };
        sketch.update_constants()?;
        match output {
            Output::Audio(path) => {
                let staging = Staging::beside(path)?;
                if !write_audio(&mut sketch, settings, &staging, progress)? {
                    return Err(Error::new("the sketch has neither a sound shader nor a soundtrack"));
                }
                staging.commit(AUDIO)
            }
            Output::Images(images) if tiles::are_needed(&sketch.player.gpu, settings) => {
                tiles::draw(sketch, settings, images, progress)
            }
            Output::Images(images) => {
                let is_transparent = settings.is_transparent;
                let averaging = images.averaging(is_transparent);
                let range = if images.is_sequence() { settings.range() } else { settings.last_frame() };
                let frames = Frames { settings, range, averaging };
                stream(&mut sketch, &frames, progress, |frame, image| images.write(frame, image, is_transparent))
            }
            Output::Video(path, kind) => {
                let staging = Staging::beside(path)?;
                let audio = staging.file(AUDIO);
                let has_audio =
                    kind.has_audio() && !settings.is_muted && write_audio(&mut sketch, settings, &staging, progress)?;
                let mut encoder = Encoder::start(*kind, settings, has_audio.then_some(&audio), &staging.file("video"))?;
                let frames = Frames { settings, range: settings.range(), averaging: kind.alpha(settings).averaging() };
                let failed = |cause| files::unwritable(path, cause);
                stream(&mut sketch, &frames, progress, |_, image| encoder.write(&image).map_err(failed))?;
                encoder.finish().map_err(failed)?;
                staging.commit("video")
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Still {
    pub image: RgbaImage,
    /// How many pixels have a NaN in their colour, which the image shows as 0.
    pub nan_pixels: usize,
}

/// The last frame of an export, opaque.
pub(crate) fn draw_still(sketch: &mut Loaded, settings: Settings) -> Result<Still> {
    let (alpha, mut still) = (Alpha::Ignored, Still::default());
    sketch.update_constants()?;
    let frames = Frames { settings, range: settings.last_frame(), averaging: alpha.averaging() };
    frames.draw(sketch, &mut |_, _, _| Ok(()), |_, image| {
        let nan_pixels = image.pixels().filter(|pixel| pixel.0[..3].iter().any(|value| value.is_nan())).count();
        still = Still { image: alpha.quantise(&image), nan_pixels };
        Ok(())
    })?;
    Ok(still)
}

/// Hands each frame to `write`, on another thread.
fn stream(
    sketch: &mut Loaded,
    frames: &Frames,
    progress: &mut ProgressReporter,
    mut write: impl FnMut(u32, Rgba32FImage) -> Result<()> + Send,
) -> Result<()> {
    let (sender, backlog) = mpsc::sync_channel(BACKLOG);
    std::thread::scope(|scope| {
        let writer = scope.spawn(move || backlog.into_iter().try_for_each(|(frame, image)| write(frame, image)));
        // If the writer has stopped, its own error is the one to report.
        let deliver = move |frame, image| sender.send((frame, image)).map_err(|_| Error::new("the writer has stopped"));
        let drawn = frames.draw(sketch, &mut |stage, done, total| progress.report(stage, done, total), deliver);
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(drawn)
    })
}

/// Writes the soundtrack to the staging folder, or else the audio of the first video. Says whether the sketch has either.
fn write_audio(
    Loaded { player, files, .. }: &mut Loaded,
    settings: Settings,
    staging: &Staging,
    progress: &mut ProgressReporter,
) -> Result<bool> {
    let (seconds, soundtrack) = (settings.seconds(), player.complete_soundtrack(0.0..0.0)?);
    let video = player.first_video().and_then(|video| Some((video.file_with_audio()?, video.seconds())));
    let (clip, period) = match (soundtrack, video) {
        (Some(soundtrack), _) => (soundtrack, None),
        (None, Some((file, period))) => {
            let clip = audio::decode_until(file, files, (seconds.start >= 0.0).then_some(seconds.end));
            let clip = clip.map_err(|error| {
                Error::new(format!("{}; turn the audio off to export without it", error.message()))
                    .hint("`--no-audio` does that")
            })?;
            (clip.into(), Some(period))
        }
        (None, None) => return Ok(false),
    };
    // The file has four bytes for each pair of samples, and counts its bytes in 32 bits.
    let longest = f64::from(u32::MAX / 4 - 64) / f64::from(clip.rate);
    if (seconds.end - seconds.start) / settings.speed > longest {
        return Err(Error::new(format!("the audio is beyond the limit of {:.1} hours", longest / 3600.0)));
    }
    let total = (seconds.end.min(clip.seconds()) - seconds.start.max(0.0)).ceil() as u32;
    for second in 0..total {
        progress.report(Stage::Audio, second, total)?;
        let from = seconds.start.max(0.0) + f64::from(second);
        player.complete_soundtrack(from..from + 1.0)?;
    }
    let written = std::fs::File::create(staging.file(AUDIO)).map_err(hound::Error::from);
    let written = written.and_then(|file| clip.write(seconds, settings.speed, period, std::io::BufWriter::new(file)));
    written.map(|()| true).map_err(|error| files::unwritable(staging.destination(), error))
}
