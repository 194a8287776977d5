//! Sound and video for tests, made here or by ffmpeg, and what ffprobe says of ours.

use std::process::Command;

use super::{Folder, Outcome};

impl Folder {
    /// Each side is a function of the time.
    pub fn write_audio(&self, name: &str, rate: u32, seconds: f64, sides: impl Fn(f64) -> [f64; 2]) {
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: rate,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let mut writer = hound::WavWriter::create(self.path(name), spec).expect("a sound file");
        for index in 0..(seconds * f64::from(rate)) as u32 {
            sides(f64::from(index) / f64::from(rate))
                .into_iter()
                .try_for_each(|it| writer.write_sample(it as f32))
                .expect("room");
        }
    }

    /// The rate, and the frames.
    pub fn read_audio(&self, name: &str) -> (u32, Vec<[f64; 2]>) {
        let mut reader = hound::WavReader::open(self.path(name)).expect("a sound file");
        let samples: Vec<f64> = reader.samples::<i16>().map(|it| f64::from(it.expect("a sample")) / 32767.0).collect();
        (reader.spec().sample_rate, samples.as_chunks().0.into())
    }

    /// The arguments are split at spaces.
    #[track_caller]
    pub fn ffmpeg(&self, arguments: &str) {
        Outcome::of(
            Command::new("ffmpeg").args(["-v", "error", "-y"]).args(arguments.split(' ')).current_dir(self.path("")),
        )
        .succeeds();
    }

    #[cfg(unix)]
    #[track_caller]
    pub fn make_pipe(&self, name: &str) {
        Outcome::of(Command::new("mkfifo").arg(self.path(name))).succeeds();
    }

    /// What is known of each stream, with its frames counted.
    #[track_caller]
    pub fn streams(&self, name: &str) -> Vec<serde_json::Value> {
        let mut ffprobe = Command::new("ffprobe");
        ffprobe.args(["-v", "error", "-count_frames", "-show_streams", "-of", "json"]).arg(self.path(name));
        let report: serde_json::Value =
            serde_json::from_str(&Outcome::of(&mut ffprobe).succeeds().stdout).expect("JSON");
        report["streams"].as_array().expect("streams").clone()
    }
}
