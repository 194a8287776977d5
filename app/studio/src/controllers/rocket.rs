//! A client for the GNU Rocket track editor. It reconnects by itself.

use std::io::{self, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::time::{Duration, Instant};

use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::files::Files;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::threads;
use shadepad_sketch::timeline::{self, Easing, Keyframe, Tempo, Timeline, Tracks, track_name};

pub(crate) const DEFAULT_ADDRESS: &str = "127.0.0.1:1338";
const GREETING: &[u8] = b"hello, synctracker!";
const ANSWER: &[u8] = b"hello, demo!";
const RETRY: Duration = Duration::from_millis(500);
/// The timeout for connecting, for the greeting, and for a write to an editor that has stopped reading.
const TIMEOUT: Duration = Duration::from_secs(2);
/// The editor does not say when it has sent all keys. They count as complete after this much silence.
const KEYS_SETTLE_TIME: Duration = Duration::from_millis(300);
/// The most tracks for one control. A long array would fill the editor with columns.
const MAX_NUMBERS: usize = 16;

const SET_KEY: u8 = 0;
const DELETE_KEY: u8 = 1;
const GET_TRACK: u8 = 2;
const SET_ROW: u8 = 3;
const PAUSE: u8 = 4;
const SAVE_TRACKS: u8 = 5;

/// Where tracks come from in place of the sketch's own.
#[derive(Clone, Debug, PartialEq)]
pub enum TrackSource {
    File(PathBuf),
    /// `HOST:PORT`
    Editor(String),
}

impl From<PathBuf> for TrackSource {
    fn from(path: PathBuf) -> Self {
        let has_port = |text: &&str| text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        match path.to_str().filter(has_port) {
            Some(address) if !path.exists() => Self::Editor(address.into()),
            _ => Self::File(path),
        }
    }
}

impl TrackSource {
    /// The `saved` timeline with this origin's current tracks laid over it. This waits for an editor to answer.
    pub fn timeline(&self, plan: &Plan, saved: &Timeline, files: &mut Files) -> Result<Timeline> {
        match self {
            Self::File(path) => {
                let mut warnings = Vec::new();
                timeline::rocket::read(&files.source(path)?, plan, saved, &mut warnings)
                    .inspect(|_| print_diagnostics(&warnings))
            }
            Self::Editor(address) => Ok(saved.overlaid(&Link::fetch(address, plan, saved.tempo)?)),
        }
    }
}

enum Message {
    Connected(TcpStream),
    Lost(io::Error),
    /// Without a value and an easing, the key is deleted.
    Key {
        track: usize,
        row: u32,
        content: Option<(f32, Easing)>,
    },
    Row(u32),
    Pause(bool),
    Save,
}

/// What the editor wants of the player.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EditorEvent {
    /// [`Link::tracks`] has changed.
    TracksChanged,
    /// In seconds.
    Seek(f64),
    Pause(bool),
    /// The tracks are to be stored with the sketch.
    Save,
}

pub(crate) struct Link {
    pub address: String,
    /// The tracks as the editor has them. They outlast a lost connection, and are cleared on reconnecting.
    pub tracks: Tracks,
    /// Why there is no connection; `None` while there is one, and until the first attempt has ended.
    pub last_error: Option<String>,
    stream: Option<TcpStream>,
    /// The names of the requested tracks, in the order of their numbers. The protocol cannot withdraw a request.
    requested: Vec<String>,
    /// The row that either side last sent.
    row: Option<u32>,
    messages: Receiver<Message>,
    /// Nothing is sent on this. Dropping it stops the connection's thread.
    _alive: Sender<()>,
}

impl Link {
    /// `wake` is called whenever [`Self::poll`] has something new.
    pub(crate) fn open(address: &str, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let (sender, messages) = mpsc::sync_channel(1 << 16);
        let (alive, dropped) = mpsc::channel();
        let target = address.to_owned();
        threads::spawn("rocket", move || connection_loop(&target, &sender, &dropped, &wake))?;
        Ok(Self {
            address: address.into(),
            tracks: Tracks::new(),
            last_error: None,
            stream: None,
            requested: Vec::new(),
            row: None,
            messages,
            _alive: alive,
        })
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.stream.is_some()
    }

    /// Takes in what the editor has sent, and asks it for the tracks of any uniforms that are new. It never waits for
    /// input, but a write can block for [`TIMEOUT`] if the editor has stalled.
    pub(crate) fn poll(&mut self, plan: &Plan, tempo: Tempo) -> Vec<EditorEvent> {
        let messages = Vec::from_iter(self.messages.try_iter());
        let mut events: Vec<EditorEvent> =
            messages.into_iter().filter_map(|message| self.receive(message, tempo)).collect();
        events.dedup();
        self.request(plan);
        events
    }

    /// While playing, moves the editor's cursor along.
    pub(crate) fn send_time(&mut self, seconds: f64, tempo: Tempo) {
        // The small term keeps a rounding error from giving the previous row.
        let row = (tempo.row(tempo.beat(seconds)) + 1e-6) as u32;
        if self.is_connected() && self.row.replace(row) != Some(row) {
            self.send(&[&[SET_ROW], &row.to_be_bytes()[..]].concat());
        }
    }

    /// Keeps the keyframes on their rows when the number of rows in a beat changes.
    pub(crate) fn regrid(&mut self, old: Tempo, new: Tempo) {
        for track in self.tracks.values_mut() {
            *track = track
                .keyframes()
                .iter()
                .map(|key| Keyframe { beat: new.beat_of_row(old.row(key.beat).round()), ..*key })
                .collect();
        }
    }

    /// Connects once, and waits until the editor has sent its keys.
    fn fetch(address: &str, plan: &Plan, tempo: Tempo) -> Result<Tracks> {
        let (mut link, mut last_key) = (Self::open(address, || {})?, Instant::now());
        while link.last_error.is_none() && (!link.is_connected() || last_key.elapsed() < KEYS_SETTLE_TIME) {
            let was_connected = link.is_connected();
            if link.poll(plan, tempo).contains(&EditorEvent::TracksChanged) || !was_connected {
                last_key = Instant::now();
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        match link.last_error.take() {
            Some(cause) if link.tracks.is_empty() => {
                Err(Error::new(format!("no Rocket editor answers at {address}: {cause}")))
            }
            Some(cause) => {
                Err(Error::new(format!("the Rocket editor at {address} may not have sent all keys: {cause}")))
            }
            None => Ok(std::mem::take(&mut link.tracks)),
        }
    }

    fn receive(&mut self, message: Message, tempo: Tempo) -> Option<EditorEvent> {
        match message {
            Message::Connected(stream) => {
                self.stream = Some(stream);
                self.last_error = None;
                self.row = None;
                self.requested.clear();
                self.tracks.clear();
                Some(EditorEvent::TracksChanged)
            }
            Message::Lost(error) => {
                let is_end = error.kind() == io::ErrorKind::UnexpectedEof;
                self.stream = None;
                self.last_error = Some(if is_end { "it closed the connection".into() } else { error.to_string() });
                None
            }
            Message::Key { track, row, content } => {
                let track = self.tracks.entry(self.requested.get(track)?.clone()).or_default();
                let beat = tempo.beat_of_row(row.into());
                match content {
                    Some((value, _)) if !value.is_finite() => return None,
                    Some((value, easing)) => {
                        // Widening through the decimal form keeps 0.1 from becoming 0.10000000149.
                        track.set(Keyframe::new(beat, value.to_string().parse().ok()?, easing))
                    }
                    None => _ = track.remove(beat),
                }
                Some(EditorEvent::TracksChanged)
            }
            Message::Row(row) => {
                self.row = Some(row);
                Some(EditorEvent::Seek(tempo.seconds(tempo.beat_of_row(row.into()))))
            }
            Message::Pause(is_paused) => Some(EditorEvent::Pause(is_paused)),
            Message::Save => Some(EditorEvent::Save),
        }
    }

    fn request(&mut self, plan: &Plan) {
        if !self.is_connected() {
            return;
        }
        let numbers = plan.numbers().filter(|&(_, index)| index < MAX_NUMBERS);
        let known: std::collections::HashSet<&String> = self.requested.iter().collect();
        let new: Vec<String> =
            numbers.map(|(control, index)| track_name(control, index)).filter(|name| !known.contains(name)).collect();
        for name in new {
            self.send(&[&[GET_TRACK], &(name.len() as u32).to_be_bytes()[..], name.as_bytes()].concat());
            self.requested.push(name);
        }
    }

    /// After a failure the thread finds the connection closed, and makes another.
    fn send(&mut self, bytes: &[u8]) {
        if self.stream.as_mut().is_some_and(|stream| stream.write_all(bytes).is_err()) {
            self.disconnect();
        }
    }

    fn disconnect(&mut self) {
        if let Some(stream) = self.stream.take() {
            _ = stream.shutdown(Shutdown::Both);
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.disconnect();
        for message in self.messages.try_iter() {
            if let Message::Connected(stream) = message {
                _ = stream.shutdown(Shutdown::Both);
            }
        }
    }
}

/// Runs until the link is dropped.
fn connection_loop(address: &str, messages: &SyncSender<Message>, dropped: &Receiver<()>, wake: &impl Fn()) {
    let deliver =
        |message| messages.send(message).map(|()| wake()).map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe));
    let connect_and_read = || -> io::Result<()> {
        let stream = connect(address)?;
        deliver(Message::Connected(stream.try_clone()?))?;
        let mut reader = BufReader::new(stream);
        loop {
            deliver(read(&mut reader)?)?;
        }
    };
    let mut last = None;
    loop {
        // Every failure is reported except a repeated refusal, which only means that no editor runs yet.
        if let Err(error) = connect_and_read()
            && (last.replace(error.kind()) != Some(error.kind()) || error.kind() != io::ErrorKind::ConnectionRefused)
        {
            _ = deliver(Message::Lost(error));
        }
        if dropped.recv_timeout(RETRY) != Err(mpsc::RecvTimeoutError::Timeout) {
            return;
        }
    }
}

fn connect(address: &str) -> io::Result<TcpStream> {
    let mut outcome = Err(io::ErrorKind::AddrNotAvailable.into());
    for address in address.to_socket_addrs()? {
        outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, TIMEOUT));
    }
    let mut stream = outcome?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(TIMEOUT))?;
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.write_all(GREETING)?;
    match bytes::<{ ANSWER.len() }>(&mut stream) {
        Ok(answer) if answer == ANSWER => stream.set_read_timeout(None).map(|()| stream),
        Err(error) if matches!(error.kind(), io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset) => {
            Err(io::Error::other("it closed the connection, as an editor does while it serves another program"))
        }
        Err(_) => Err(io::Error::other("it has not answered the greeting")),
        Ok(_) => Err(io::Error::other("something else answers there")),
    }
}

fn read(stream: &mut impl Read) -> io::Result<Message> {
    let word = |stream: &mut _| bytes(stream).map(u32::from_be_bytes);
    let malformed = || io::Error::other("it has sent something that is not in the protocol");
    Ok(match bytes(stream)? {
        [SET_KEY] => {
            let (track, row, value) = (word(stream)? as usize, word(stream)?, f32::from_bits(word(stream)?));
            let easing = Easing::ROCKET.get(usize::from(bytes::<1>(stream)?[0])).ok_or_else(malformed)?;
            Message::Key { track, row, content: Some((value, *easing)) }
        }
        [DELETE_KEY] => Message::Key { track: word(stream)? as usize, row: word(stream)?, content: None },
        [SET_ROW] => Message::Row(word(stream)?),
        [PAUSE] => Message::Pause(bytes(stream)? != [0]),
        [SAVE_TRACKS] => Message::Save,
        _ => return Err(malformed()),
    })
}

fn bytes<const N: usize>(stream: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes).map(|()| bytes)
}
