//! The relation between seconds, beats and rows.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tempo {
    /// Above zero.
    pub bpm: f64,
    /// The time of beat 0, in seconds.
    pub first_beat: f64,
    /// The grid that keyframes snap to, and that GNU Rocket counts in. At least 1.
    pub rows_per_beat: u32,
}

impl Default for Tempo {
    fn default() -> Self {
        Self { bpm: 120.0, first_beat: 0.0, rows_per_beat: 8 }
    }
}

impl Tempo {
    pub const BEATS_PER_BAR: f64 = 4.0;

    /// The beat at a time.
    pub fn beat(self, seconds: f64) -> f64 {
        self.beats_in(seconds - self.first_beat)
    }

    /// The time of a beat.
    pub fn seconds(self, beat: f64) -> f64 {
        self.first_beat + self.duration_of(beat)
    }

    pub fn beats_in(self, seconds: f64) -> f64 {
        seconds * self.bpm / 60.0
    }

    pub fn duration_of(self, beats: f64) -> f64 {
        beats * 60.0 / self.bpm
    }

    pub fn row(self, beat: f64) -> f64 {
        beat * f64::from(self.rows_per_beat)
    }

    pub fn beat_of_row(self, row: f64) -> f64 {
        row / f64::from(self.rows_per_beat)
    }

    /// Another `bpm`, at which the time `seconds` lies as far into its bar as `beat` does. The count of beats at that
    /// time changes as little as it can.
    pub fn aligned(self, bpm: f64, seconds: f64, beat: f64) -> Self {
        let bars = ((self.beat(seconds) - beat) / Self::BEATS_PER_BAR).round();
        let tempo = Self { bpm, ..self };
        Self { first_beat: seconds - tempo.duration_of(beat + bars * Self::BEATS_PER_BAR), ..tempo }
    }

    /// The same bars, counted from the one that begins nearest to time 0.
    pub fn counted_from_start(self) -> Self {
        let bar = self.duration_of(Self::BEATS_PER_BAR);
        Self { first_beat: self.first_beat - (self.first_beat / bar).round() * bar, ..self }
    }
}
