//! Sets the tempo while the sketch plays: by taps and nudges, from a MIDI clock, and from the last sketch of a set.

use shadepad_engine::Engine;
use shadepad_sketch::error::Result;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::Tempo;

/// After so many seconds without a tap, the next one begins a new count.
const LONGEST_TAP: f64 = 2.0;
const TAPS_KEPT: usize = 16;
const TAPPED_BPM: std::ops::RangeInclusive<f64> = 30.0..=400.0;
/// A MIDI clock changes the tempo once that differs by so many beats a minute, or the beat by so much of one.
const CLOCK_TOLERANCE: [f64; 2] = [0.05, 0.005];

#[derive(Default)]
pub(super) struct LiveTempo {
    /// The times of the latest taps, in the interface's seconds.
    taps: Vec<f64>,
    /// The taps since the one that began the count, which is the first beat of a bar.
    tap_count: u32,
    /// The performer has set the tempo, so it carries over to other sketches.
    is_set_by_hand: bool,
    latest: Option<Moment>,
}

/// Where the beat was in a frame.
#[derive(Clone, Copy)]
struct Moment {
    tempo: Tempo,
    beat: f64,
    /// In the interface's seconds.
    now: f64,
    /// That of the playback.
    generation: u64,
}

impl LiveTempo {
    pub(super) fn tap(&mut self, engine: &mut Engine) -> Result<()> {
        let (now, tempo) = (engine.playback.now(), engine.controls().timeline.tempo);
        if self.taps.last().is_some_and(|last| now - last > LONGEST_TAP) {
            self.taps.clear();
        }
        self.tap_count = if self.taps.is_empty() { 0 } else { self.tap_count + 1 };
        self.taps.drain(..self.taps.len().saturating_sub(TAPS_KEPT - 1));
        self.taps.push(now);
        let bpm = 60.0 * (self.taps.len() - 1) as f64 / (now - self.taps[0]) / engine.playback.transport.speed;
        let bpm = if TAPPED_BPM.contains(&bpm) { (bpm * 10.0).round() / 10.0 } else { tempo.bpm };
        if !engine.playback.transport.is_running() {
            return self.set(Tempo { bpm, ..tempo }, engine);
        }
        let tempo = tempo.aligned(bpm, time_now(engine, self.latest), self.tap_count.into());
        // Keyframes count from the start. Without any, it matters more that the count of beats does not jump.
        let has_timeline =
            engine.playback.player.length().of_content().is_some() || engine.controls().timeline.has_cues();
        self.set(if has_timeline { tempo.counted_from_start() } else { tempo }, engine)
    }

    pub(super) fn nudge(&mut self, seconds: f64, engine: &mut Engine) -> Result<()> {
        let tempo = engine.controls().timeline.tempo;
        self.set(Tempo { first_beat: tempo.first_beat + seconds, ..tempo }, engine)
    }

    /// The tempo is saved with the sketch, unless another than the sketch's is playing.
    pub(super) fn set(&mut self, tempo: Tempo, engine: &mut Engine) -> Result<()> {
        self.is_set_by_hand = true;
        if engine.live_tempo().is_some() {
            engine.set_live_tempo(Some(tempo));
            return Ok(());
        }
        engine.apply(Edit::SetTempo(Tempo { first_beat: (tempo.first_beat * 1e3).round() / 1e3, ..tempo }))
    }

    pub(super) fn drop_live_tempo(&mut self, engine: &mut Engine) {
        self.is_set_by_hand = false;
        engine.set_live_tempo(None);
    }

    /// Call this before each frame, with the tempo and the beat of a MIDI `clock` that is being followed.
    pub(super) fn update(&mut self, engine: &mut Engine, clock: Option<(f64, Option<f64>)>) {
        let Some(plan) = &engine.sketch.plan else { return };
        let (now, generation, tempo) =
            (engine.playback.now(), engine.playback.generation(), engine.controls().timeline.tempo);
        let time = time_now(engine, self.latest);
        let left =
            self.latest.filter(|it| it.generation != generation && self.is_set_by_hand && plan.soundtrack.is_none());
        if engine.playback.transport.is_running()
            && let Some((bpm, beat)) = clock
        {
            let wanted = tempo.aligned(bpm / engine.playback.transport.speed, time, beat.unwrap_or(tempo.beat(time)));
            let errors = [wanted.bpm - tempo.bpm, wanted.beat(time) - tempo.beat(time)];
            if errors.iter().zip(CLOCK_TOLERANCE).any(|(error, tolerance)| error.abs() > tolerance) {
                engine.set_live_tempo(Some(wanted));
            }
        } else if let Some(left) = left {
            engine.set_live_tempo(Some(tempo.aligned(
                left.tempo.bpm,
                time,
                left.beat + left.tempo.beats_in(now - left.now),
            )));
        }
        let tempo = engine.controls().timeline.tempo;
        self.latest = Some(Moment { tempo, beat: tempo.beat(time), now, generation });
    }
}

/// The sketch's time at this moment. Unless the sketch is still, its clock has the time of the frame before.
fn time_now(engine: &Engine, latest: Option<Moment>) -> f64 {
    let playback = &engine.playback;
    let lags = playback.transport.is_running() && !playback.transport.is_idle && !playback.is_hidden;
    let since =
        latest.filter(|it| lags && it.generation == playback.generation()).map_or(0.0, |it| playback.now() - it.now);
    playback.player.input.clock.time + since * playback.transport.speed
}
