//! Knobs, faders and keys of MIDI controllers.

mod clock;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::clock::{ClockFollower, ClockMessage};

/// The knob that moves each number of a control, by that number's track name.
pub type Bindings = BTreeMap<String, Knob>;

/// Anything on a controller that has a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Knob {
    /// From 1 to 16; `None` matches every channel.
    pub channel: Option<u8>,
    pub kind: Kind,
    /// Only a binding has another than the default.
    pub mode: Mode,
}

/// How a knob's messages move a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The number goes to the knob's position at once.
    #[default]
    Jump,
    /// Soft takeover: the number stays until the knob has reached it.
    Pickup,
    /// An endless encoder that sends 1 for a click up, and 127 for a click down.
    Relative,
    /// One that sends 65 and 63.
    RelativeOffset,
    /// One that sends 1 and 65.
    RelativeSign,
}

impl Mode {
    /// The clicks of an encoder that a position stands for. `None` for any other knob.
    pub(crate) fn steps(self, position: f64) -> Option<f64> {
        let byte = (position * 127.0).round();
        match self {
            Self::Jump | Self::Pickup => None,
            Self::RelativeOffset => Some(byte - 64.0),
            _ if byte < 64.0 => Some(byte),
            Self::Relative => Some(byte - 128.0),
            Self::RelativeSign => Some(64.0 - byte),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Control(u8),
    /// A note's position is its velocity while it is held.
    Note(u8),
    Bend,
}

/// A knob that has moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub knob: Knob,
    /// From 0 to 1.
    pub position: f64,
}

/// The messages that shadepad acts on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Message {
    Motion(Motion),
    Clock(ClockMessage),
}

impl Message {
    /// `None` for any other message, and for a malformed one.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        Motion::parse(bytes).map(Self::Motion).or_else(|| ClockMessage::parse(bytes).map(Self::Clock))
    }
}

impl Knob {
    pub fn new(channel: Option<u8>, kind: Kind) -> Self {
        Self { channel, kind, mode: Mode::default() }
    }

    pub fn matches(self, moved: Self) -> bool {
        self.kind == moved.kind && self.channel.is_none_or(|channel| Some(channel) == moved.channel)
    }
}

impl std::fmt::Display for Knob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.kind {
            Kind::Control(number) => write!(f, "CC {number}"),
            Kind::Note(number) => write!(f, "note {number}"),
            Kind::Bend => write!(f, "pitch bend"),
        }?;
        if let Some(channel) = self.channel {
            write!(f, ", channel {channel}")?;
        }
        Ok(())
    }
}

impl Motion {
    fn parse(message: &[u8]) -> Option<Self> {
        let &[status, first @ ..0x80, second @ ..0x80] = message else { return None };
        let level = f64::from(second) / 127.0;
        let (kind, position) = match status >> 4 {
            0x8 => (Kind::Note(first), 0.0),
            0x9 => (Kind::Note(first), level),
            0xb => (Kind::Control(first), level),
            0xe => (Kind::Bend, f64::from(u16::from(second) << 7 | u16::from(first)) / 16383.0),
            _ => return None,
        };
        Some(Self { knob: Knob::new(Some(1 + (status & 0xf)), kind), position })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_notes_and_the_bend_have_positions_and_nothing_else_does() {
        let describe = |message: &[u8]| Motion::parse(message).map(|it| format!("{} {}", it.knob, it.position));
        assert_eq!(describe(&[0xb2, 7, 127]).unwrap(), "CC 7, channel 3 1");
        assert_eq!(describe(&[0x80, 60, 99]).unwrap(), "note 60, channel 1 0");
        assert_eq!(describe(&[0xef, 127, 127]).unwrap(), "pitch bend, channel 16 1");
        for message in [&[][..], &[0xf8], &[0xb0, 7], &[0xb0, 200, 1], &[7, 7, 7], &[0xf0, 1, 2], &[0xb0, 1, 2, 3]] {
            assert_eq!(describe(message), None);
        }
    }
}
