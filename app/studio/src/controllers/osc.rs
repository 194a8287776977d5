//! Receives OSC messages: `/NAME` with numbers, or with one string.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use rosc::{OscMessage, OscPacket, OscType};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::threads;

/// How soon the thread notices that it is no longer wanted.
const TIMEOUT: Duration = Duration::from_millis(100);

/// Parses `PORT`, which is on the loopback address, or `ADDRESS:PORT`.
pub fn address(text: &str) -> Result<SocketAddr, String> {
    let on_loopback = text.trim().parse().map(|port: u16| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    on_loopback
        .or_else(|_| text.trim().parse())
        .map_err(|_| "expected a port, or ADDRESS:PORT such as 0.0.0.0:9000".into())
}

#[derive(Debug, PartialEq)]
pub(crate) enum Arguments {
    Numbers(Vec<f64>),
    Text(String),
}

/// A socket that is listened on until this is dropped.
pub(crate) struct Listener {
    pub address: SocketAddr,
    is_wanted: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Listener {
    /// `deliver` gets each message's name. Malformed packets and other arguments, such as NaN, are ignored.
    pub(crate) fn start(address: SocketAddr, deliver: impl Fn(String, Arguments) + Send + 'static) -> Result<Self> {
        let refused = |error| Error::new(format!("cannot listen for OSC on {address}: {error}"));
        let socket = UdpSocket::bind(address).map_err(refused)?;
        let address = socket.set_read_timeout(Some(TIMEOUT)).and_then(|()| socket.local_addr()).map_err(refused)?;
        let is_wanted = Arc::new(AtomicBool::new(true));
        let goes_on = Arc::clone(&is_wanted);
        let listen = move || {
            let mut buffer = vec![0; 1 << 16];
            while goes_on.load(Ordering::Relaxed) {
                if let Ok(length) = socket.recv(&mut buffer)
                    && let Ok((_, packet)) = rosc::decoder::decode_udp(&buffer[..length])
                {
                    unpack(packet, &deliver);
                }
            }
        };
        Ok(Self { address, is_wanted, thread: Some(threads::spawn("osc", listen)?) })
    }
}

/// Dropping waits for the thread, so that the port is free for the next listener.
impl Drop for Listener {
    fn drop(&mut self) {
        self.is_wanted.store(false, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

fn unpack(packet: OscPacket, deliver: &impl Fn(String, Arguments)) {
    match packet {
        OscPacket::Bundle(bundle) => {
            for packet in bundle.content {
                unpack(packet, deliver);
            }
        }
        OscPacket::Message(message) => {
            if let Some((name, arguments)) = read(&message) {
                deliver(name, arguments);
            }
        }
    }
}

/// OSC reserves brackets, so `/lights/1/power` also means `lights[1].power`. With no arguments the value is 1.
fn read(message: &OscMessage) -> Option<(String, Arguments)> {
    let mut name = String::new();
    for part in message.addr.strip_prefix('/')?.split('/') {
        match part.parse::<u32>() {
            Ok(index) => name += &format!("[{index}]"),
            Err(_) => name.extend([if name.is_empty() { "" } else { "." }, part]),
        }
    }
    if let [OscType::String(text)] = &message.args[..] {
        return Some((name, Arguments::Text(text.clone())));
    }
    let mut values = Vec::new();
    for argument in &message.args {
        add_numbers(argument, &mut values)?;
    }
    if message.args.is_empty() {
        values.push(1.0);
    }
    // A double may be finite and still overflow the 32 bits of a uniform.
    values.iter().all(|&value| (value as f32).is_finite()).then_some((name, Arguments::Numbers(values)))
}

fn add_numbers(argument: &OscType, into: &mut Vec<f64>) -> Option<()> {
    match argument {
        OscType::Float(number) => into.push((*number).into()),
        OscType::Double(number) => into.push(*number),
        OscType::Int(number) => into.push((*number).into()),
        OscType::Long(number) => into.push(*number as f64),
        OscType::Bool(flag) => into.push((*flag).into()),
        OscType::Color(color) => {
            into.extend([color.red, color.green, color.blue, color.alpha].map(|byte| f64::from(byte) / 255.0))
        }
        OscType::Array(array) => array.content.iter().try_for_each(|item| add_numbers(item, into))?,
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bytes of a message, written out by the specification.
    fn message(address: &str, tags: &str, words: &[u32]) -> Vec<u8> {
        let padded = |text: &str| [text.as_bytes(), &[0; 4][text.len() % 4..]].concat();
        [padded(address), padded(tags), words.iter().flat_map(|word| word.to_be_bytes()).collect()].concat()
    }

    fn bundle(content: &[u8]) -> Vec<u8> {
        [b"#bundle\0\0\0\0\0\0\0\0\x01", &(content.len() as u32).to_be_bytes()[..], content].concat()
    }

    #[test]
    fn numbers_arrive_by_name_and_malformed_packets_do_no_harm() {
        let (sender, received) = std::sync::mpsc::channel();
        let listener = Listener::start(address("0").unwrap(), move |name, it| _ = sender.send((name, it))).unwrap();
        assert!(listener.address.ip().is_loopback());
        let good = message("/lights/1/power", ",fiT", &[0.5_f32.to_bits(), 7]);
        let deep = (0..3000).fold(Vec::new(), |inner, _| bundle(&inner));
        let huge = message("/a", ",d", &[(1e39_f64.to_bits() >> 32) as u32, 0]);
        let [nan, infinite] = [f32::NAN, f32::INFINITY].map(|number| message("/a", ",f", &[number.to_bits()]));
        let bad = [vec![], vec![b'/'], deep, message("/a", ",si", &[0, 0]), nan, infinite, huge];
        let cut = (16..good.len()).map(|length| good[..length].to_vec()).skip(1);
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        for packet in bad.into_iter().chain(cut).chain([bundle(&good), message("/flash", ",", &[])]) {
            socket.send_to(&packet, listener.address).unwrap();
        }
        let next = || received.recv_timeout(Duration::from_secs(60)).unwrap();
        assert_eq!(
            [next(), next()],
            [("lights[1].power", vec![0.5, 7.0, 1.0]), ("flash", vec![1.0])]
                .map(|(name, it)| (name.into(), Arguments::Numbers(it)))
        );
    }

    #[test]
    fn a_port_that_is_taken_is_a_clear_error_and_is_free_once_dropped() {
        let first = Listener::start(address("0").unwrap(), |_, _| ()).unwrap();
        let taken = first.address;
        assert!(
            Listener::start(taken, |_, _| ())
                .err()
                .unwrap()
                .message()
                .starts_with("cannot listen for OSC on 127.0.0.1:")
        );
        drop(first);
        Listener::start(taken, |_, _| ()).unwrap();
    }
}
