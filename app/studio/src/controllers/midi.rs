//! Listens to MIDI controllers.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use midir::{MidiInput, MidiInputConnection, MidiInputPort};
use shadepad_sketch::error::{Error, Result};

/// How often to look for controllers that have been plugged in or pulled out.
const SCAN_INTERVAL: Duration = Duration::from_secs(1);

/// A port's id and its name. On Windows the id is that of the device, which all of its ports share.
type PortKey = (String, String);

/// Listens to every controller until it is dropped.
pub(crate) struct Controllers {
    names: Arc<Mutex<Vec<String>>>,
    _stop: Sender<()>,
}

impl Controllers {
    pub(crate) fn open(deliver: impl Fn(&[u8]) + Clone + Send + 'static) -> Result<Self> {
        let missing = |error| Error::new(format!("there is no MIDI on this system: {error}"));
        let client = MidiInput::new("shadepad").map_err(missing)?;
        let (names, (stop, stopped)) = (Arc::new(Mutex::new(Vec::new())), mpsc::channel());
        let known = Arc::clone(&names);
        let listen = move || {
            let mut connections = HashMap::new();
            loop {
                *known.lock().unwrap_or_else(PoisonError::into_inner) =
                    connect_new_ports(&client, &mut connections, &deliver);
                if stopped.recv_timeout(SCAN_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
            }
        };
        shadepad_sketch::threads::spawn("midi", listen)?;
        Ok(Self { names, _stop: stop })
    }

    /// The names of the controllers that are connected.
    pub(crate) fn names(&self) -> Vec<String> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Connects to new ports, and returns the names of all. One that another program holds is tried again the next time.
fn connect_new_ports(
    client: &MidiInput,
    connections: &mut HashMap<PortKey, MidiInputConnection<()>>,
    deliver: &(impl Fn(&[u8]) + Clone + Send + 'static),
) -> Vec<String> {
    let keyed = |port: MidiInputPort| Some(((port.id(), client.port_name(&port).ok()?), port));
    let ports = Vec::from_iter(client.ports().into_iter().filter_map(keyed));
    connections.retain(|key, _| ports.iter().any(|(other, _)| other == key));
    for (key, port) in &ports {
        if !connections.contains_key(key) {
            let deliver = deliver.clone();
            let receive = move |_, message: &[u8], (): &mut ()| deliver(message);
            let connection = MidiInput::new("shadepad").ok().and_then(|it| it.connect(port, "in", receive, ()).ok());
            connections.extend(connection.map(|connection| (key.clone(), connection)));
        }
    }
    ports.into_iter().filter(|(key, _)| connections.contains_key(key)).map(|((_, name), _)| name).collect()
}
