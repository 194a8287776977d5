//! The system's speakers and microphone.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use shadepad_engine::audio::{ClipPlayer, Recording};
use shadepad_sketch::error::{Error, Result};

/// A stream that runs until it is dropped.
struct Running {
    _stream: Stream,
    has_failed: Arc<AtomicBool>,
}

impl Running {
    fn start(
        what: &str,
        build: impl FnOnce(Box<dyn FnMut(cpal::Error) + Send>) -> Result<Stream, String>,
    ) -> Result<Self> {
        let has_failed = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_failed);
        let report = move |error: cpal::Error| {
            let is_passing =
                matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied);
            flag.fetch_or(!is_passing, Ordering::Relaxed);
        };
        let stream = build(Box::new(report)).and_then(|stream| stream.play().map(|()| stream).map_err(text));
        Ok(Self { _stream: stream.map_err(|cause| Error::new(format!("{what}: {cause}")))?, has_failed })
    }
}

fn text(error: cpal::Error) -> String {
    error.to_string()
}

/// Calls a generic function with the type of a device's samples.
macro_rules! for_format {
    ($format:expr, $function:ident $arguments:tt) => {
        match $format {
            SampleFormat::F32 => $function::<f32> $arguments.map_err(text),
            SampleFormat::I16 => $function::<i16> $arguments.map_err(text),
            SampleFormat::I24 => $function::<cpal::I24> $arguments.map_err(text),
            SampleFormat::I32 => $function::<i32> $arguments.map_err(text),
            SampleFormat::U8 => $function::<u8> $arguments.map_err(text),
            SampleFormat::U16 => $function::<u16> $arguments.map_err(text),
            SampleFormat::U32 => $function::<u32> $arguments.map_err(text),
            SampleFormat::F64 => $function::<f64> $arguments.map_err(text),
            other => Err(format!("its samples are of type {other}")),
        }
    };
}

pub(crate) struct Speaker {
    clip_player: Arc<Mutex<ClipPlayer>>,
    running: Running,
}

impl Speaker {
    pub(crate) fn open() -> Result<Self> {
        let clip_player = Arc::<Mutex<ClipPlayer>>::default();
        let running = Running::start("there is no device to play audio on", |report| {
            let device = cpal::default_host().default_output_device().ok_or("the system has none")?;
            let config = device.default_output_config().map_err(text)?;
            for_format!(config.sample_format(), play(&device, config.into(), Arc::clone(&clip_player), report))
        })?;
        Ok(Self { clip_player, running })
    }

    /// The device waits while this lock is held, so hold it briefly.
    pub(crate) fn clip_player(&self) -> MutexGuard<'_, ClipPlayer> {
        self.clip_player.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the stream has ended, as when the device has been unplugged.
    pub(crate) fn has_failed(&self) -> bool {
        self.running.has_failed.load(Ordering::Relaxed)
    }
}

fn play<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    clip_player: Arc<Mutex<ClipPlayer>>,
    report: impl FnMut(cpal::Error) + Send + 'static,
) -> Result<Stream, cpal::Error> {
    let (channels, rate) = (usize::from(config.channels).max(1), config.sample_rate);
    let fill = move |samples: &mut [T], info: &cpal::OutputCallbackInfo| {
        let latency = info.timestamp().playback.saturating_duration_since(info.timestamp().callback);
        samples.fill(T::EQUILIBRIUM);
        let mut slots = samples.chunks_exact_mut(channels);
        clip_player.lock().unwrap_or_else(PoisonError::into_inner).fill(
            slots.len(),
            rate,
            Instant::now() + latency,
            |[left, right]| {
                let sides = if channels == 1 { [0.5 * (left + right); 2] } else { [left, right] };
                for (slot, side) in slots.next().into_iter().flatten().zip(sides) {
                    *slot = T::from_sample(side);
                }
            },
        );
    };
    device.build_output_stream(config, fill, report, None)
}

pub(crate) struct Microphone {
    pub recording: Arc<Recording>,
    running: Running,
}

impl Microphone {
    /// The names of the audio inputs.
    pub(crate) fn names() -> Vec<String> {
        cpal::default_host().input_devices().into_iter().flatten().map(|device| device.to_string()).collect()
    }

    /// Opens the input of this name, or else the system's default.
    pub(crate) fn open(name: Option<&str>) -> Result<Self> {
        let mut recording = Arc::new(Recording::new(0));
        let running = Running::start("there is no microphone", |report| {
            let host = cpal::default_host();
            let device = match name {
                Some(name) => (host.input_devices().map_err(text)?.find(|device| device.to_string() == name))
                    .ok_or_else(|| format!("`{name}` is not connected; choose another in the Live tab"))?,
                None => host.default_input_device().ok_or("the system has none")?,
            };
            let config = device.default_input_config().map_err(text)?;
            recording = Arc::new(Recording::new(config.sample_rate()));
            for_format!(config.sample_format(), record(&device, config.into(), Arc::clone(&recording), report))
        })?;
        Ok(Self { recording, running })
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.running.has_failed.load(Ordering::Relaxed)
    }
}

fn record<T: SizedSample>(
    device: &Device,
    config: StreamConfig,
    recording: Arc<Recording>,
    report: impl FnMut(cpal::Error) + Send + 'static,
) -> Result<Stream, cpal::Error>
where
    f32: FromSample<T>,
{
    let channels = usize::from(config.channels).max(1);
    let take = move |samples: &[T], _: &cpal::InputCallbackInfo| {
        let frame = |frame: &[T]| [frame[0], frame[1.min(channels - 1)]].map(T::to_sample);
        recording.append(samples.chunks_exact(channels).map(frame));
    };
    device.build_input_stream(config, take, report, None)
}
