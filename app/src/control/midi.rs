//! Knobs, faders and keys of MIDI controllers.

use std::collections::BTreeMap;

/// By the name of a track, the knob that moves that number.
pub(crate) type Bindings = BTreeMap<String, Knob>;

/// Anything on a controller that has a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Knob {
    /// From 1 to 16; `None` answers to all.
    pub channel: Option<u8>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Control(u8),
    /// Its position is the velocity while it is held.
    Note(u8),
    Bend,
}

/// A knob that has moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motion {
    pub knob: Knob,
    /// From 0 to 1.
    pub position: f64,
}

impl Knob {
    pub(crate) fn answers_to(self, moved: Self) -> bool {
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
        self.channel.map_or(Ok(()), |channel| write!(f, ", channel {channel}"))
    }
}

impl Motion {
    /// `None` for any other message, and for a malformed one.
    pub(crate) fn parse(message: &[u8]) -> Option<Self> {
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

#[cfg(feature = "devices")]
pub(crate) use devices::Controllers;

#[cfg(feature = "devices")]
mod devices {
    use std::collections::HashMap;
    use std::sync::mpsc::{self, RecvTimeoutError, Sender};
    use std::sync::{Arc, Mutex, PoisonError};
    use std::time::Duration;

    use midir::{MidiInput, MidiInputConnection, MidiInputPort};

    use super::Motion;
    use crate::error::{Error, Result};

    /// How often it looks for controllers that have been plugged in or pulled out.
    const SURVEY_INTERVAL: Duration = Duration::from_secs(1);

    /// A port's id and its name. On Windows the id is that of the device, which all of its ports share.
    type PortKey = (String, String);

    /// Listens to every controller until it is dropped.
    pub(crate) struct Controllers {
        names: Arc<Mutex<Vec<String>>>,
        _stop: Sender<()>,
    }

    impl Controllers {
        pub(crate) fn open(deliver: impl Fn(Motion) + Clone + Send + 'static) -> Result<Self> {
            let missing = |error| Error::new(format!("there is no MIDI on this system: {error}"));
            let surveyor = MidiInput::new("shadepad").map_err(missing)?;
            let (names, (stop, stopped)) = (Arc::new(Mutex::new(Vec::new())), mpsc::channel());
            let known = Arc::clone(&names);
            let listen = move || {
                let mut connections = HashMap::new();
                loop {
                    *known.lock().unwrap_or_else(PoisonError::into_inner) =
                        survey(&surveyor, &mut connections, &deliver);
                    if stopped.recv_timeout(SURVEY_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                        return;
                    }
                }
            };
            crate::threads::spawn("midi", listen)?;
            Ok(Self { names, _stop: stop })
        }

        /// Of those that are connected.
        pub(crate) fn names(&self) -> Vec<String> {
            self.names.lock().unwrap_or_else(PoisonError::into_inner).clone()
        }
    }

    /// One that cannot be opened, as when another program has it, is tried again the next time.
    fn survey(
        surveyor: &MidiInput,
        connections: &mut HashMap<PortKey, MidiInputConnection<()>>,
        deliver: &(impl Fn(Motion) + Clone + Send + 'static),
    ) -> Vec<String> {
        let keyed = |port: MidiInputPort| Some(((port.id(), surveyor.port_name(&port).ok()?), port));
        let ports = Vec::from_iter(surveyor.ports().into_iter().filter_map(keyed));
        connections.retain(|key, _| ports.iter().any(|(other, _)| other == key));
        for (key, port) in &ports {
            if !connections.contains_key(key) {
                let deliver = deliver.clone();
                let receive =
                    move |_, message: &[u8], (): &mut ()| Motion::parse(message).into_iter().for_each(&deliver);
                let connection =
                    MidiInput::new("shadepad").ok().and_then(|it| it.connect(port, "in", receive, ()).ok());
                connections.extend(connection.map(|connection| (key.clone(), connection)));
            }
        }
        ports.into_iter().filter(|(key, _)| connections.contains_key(key)).map(|((_, name), _)| name).collect()
    }
}

#[cfg(not(feature = "devices"))]
pub(crate) enum Controllers {}

#[cfg(not(feature = "devices"))]
impl Controllers {
    pub(crate) fn open(_: impl Fn(Motion) + Clone + Send + 'static) -> crate::error::Result<Self> {
        Err(crate::error::Error::new("this shadepad was built without MIDI"))
    }

    pub(crate) fn names(&self) -> Vec<String> {
        match *self {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_notes_and_the_bend_have_positions_and_nothing_else_does() {
        let told = |message: &[u8]| Motion::parse(message).map(|it| format!("{} {}", it.knob, it.position));
        assert_eq!(told(&[0xb2, 7, 127]).unwrap(), "CC 7, channel 3 1");
        assert_eq!(told(&[0x80, 60, 99]).unwrap(), "note 60, channel 1 0");
        assert_eq!(told(&[0xef, 127, 127]).unwrap(), "pitch bend, channel 16 1");
        for message in [&[][..], &[0xf8], &[0xb0, 7], &[0xb0, 200, 1], &[7, 7, 7], &[0xf0, 1, 2], &[0xb0, 1, 2, 3]] {
            assert_eq!(told(message), None);
        }
    }
}
