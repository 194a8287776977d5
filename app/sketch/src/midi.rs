//! Knobs, faders and keys of MIDI controllers.

use std::collections::BTreeMap;

/// The knob that moves each number of a control, by that number's track name.
pub type Bindings = BTreeMap<String, Knob>;

/// Anything on a controller that has a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Knob {
    /// From 1 to 16; `None` matches every channel.
    pub channel: Option<u8>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl Knob {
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
    /// `None` for any other message, and for a malformed one.
    pub fn parse(message: &[u8]) -> Option<Self> {
        let &[status, first @ ..0x80, second @ ..0x80] = message else { return None };
        let level = f64::from(second) / 127.0;
        let (kind, position) = match status >> 4 {
            0x8 => (Kind::Note(first), 0.0),
            0x9 => (Kind::Note(first), level),
            0xb => (Kind::Control(first), level),
            0xe => (Kind::Bend, f64::from(u16::from(second) << 7 | u16::from(first)) / 16383.0),
            _ => return None,
        };
        Some(Self { knob: Knob { channel: Some(1 + (status & 0xf)), kind }, position })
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
