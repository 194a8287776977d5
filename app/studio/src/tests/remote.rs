//! GNU Rocket's editor and OSC's sender are the tests' own, on loopback.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream, UdpSocket};

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::{Fixture, PATIENCE, VALUES, shader};
use crate::command::remote::Action;
use crate::command::{CTRL, Command};

impl Fixture {
    /// Greets the studio as an editor does.
    fn accept(&mut self, listener: &TcpListener) -> TcpStream {
        let (mut stream, _) = listener.accept().unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut greeting = [0; 19];
        stream.read_exact(&mut greeting).unwrap();
        assert_eq!(&greeting, b"hello, synctracker!");
        stream.write_all(b"hello, demo!").unwrap();
        self.says("Rocket connected");
        stream
    }
}

#[track_caller]
fn expect(stream: &mut TcpStream, wanted: &[u8]) {
    let mut bytes = vec![0; wanted.len()];
    stream.read_exact(&mut bytes).unwrap();
    assert_eq!(bytes, wanted);
}

fn linear_key(track: u32, row: u32, value: f32) -> Vec<u8> {
    [&[0][..], &track.to_be_bytes(), &row.to_be_bytes(), &value.to_be_bytes(), &[1]].concat()
}

#[test]
fn an_editor_gives_keyframes_seeks_pauses_saves_and_is_found_again() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let mut fixture = Fixture::at_start(&[("a.frag", &shader("uniform float red;", "red, 0, 0, 1"))]);
    fixture.ask("Connect to GNU Rocket");
    fixture.fill("The editor's host and port", &listener.local_addr().unwrap().to_string());
    fixture.click("Connect");
    let mut editor = fixture.accept(&listener);
    expect(&mut editor, b"\x02\0\0\0\x03red");
    editor.write_all(&[linear_key(0, 4, f32::INFINITY), linear_key(0, 12, f32::NAN)].concat()).unwrap();
    editor.write_all(&[linear_key(0, 0, 0.0), linear_key(0, 32, 1.0), vec![3, 0, 0, 0, 8]].concat()).unwrap();
    fixture.shows([0.25, 0.0, 0.0, 1.0]);
    assert!(fixture.time() == 0.5 && fixture.read(VALUES).is_empty());

    fixture.edit_on_disk(&shader("uniform float red, blue = 1.0;", "red, 0, blue, 1"));
    fixture.shows([0.25, 0.0, 1.0, 1.0]);
    expect(&mut editor, b"\x02\0\0\0\x04blue");
    editor.write_all(&[4, 0]).unwrap();
    fixture.wait("it play", |fixture| fixture.time() > 0.8);
    expect(&mut editor, &[3, 0, 0, 0, 9]);
    editor.write_all(&[4, 1, 5]).unwrap();
    fixture.wait("the save", |fixture| fixture.saved_keys("red") == [(0.0, 0.0), (4.0, 1.0)]);
    assert!(!fixture.studio().session.engine.playback.transport.is_playing);

    drop(editor);
    fixture.says("Waiting for Rocket");
    let mut editor = fixture.accept(&listener);
    expect(&mut editor, b"\x02\0\0\0\x03red\x02\0\0\0\x04blue");
    editor.write_all(&[linear_key(1, 0, 0.5), vec![3, 0, 0, 0, 32]].concat()).unwrap();
    fixture.shows([1.0, 0.0, 0.5, 1.0]);
    fixture.click("Rocket connected");
    fixture.shows([1.0, 0.0, 1.0, 1.0]);
    editor.read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn a_rocket_file_is_exported_watched_and_imported() {
    let mut fixture = Fixture::with_tracks("red = [[0, 0.25]]");
    let file = fixture.path("sync.rocket");
    fixture.command(Command::Remote(Action::Export(fixture.path("sync"))));
    let xml = fixture.read("sync.rocket");
    fixture.ask("Connect to GNU Rocket");
    fixture.fill("The editor's host and port", &file.display().to_string());
    fixture.click("Connect");
    shadepad_sketch::files::write(&file, xml.replace("0.25", "0.75").as_bytes()).unwrap();
    fixture.shows([0.75, 0.0, 0.0, 1.0]);
    shadepad_sketch::files::write(&file, b"<sync>").unwrap();
    fixture.wait("the error", |fixture| !fixture.studio().panels.remote.rocket.problems().is_empty());
    fixture.shows([0.75, 0.0, 0.0, 1.0]);
    fixture.click("Rocket file");
    fixture.shows([0.25, 0.0, 0.0, 1.0]);
    shadepad_sketch::files::write(&file, xml.replace("red", "green").as_bytes()).unwrap();
    fixture.drop_file("sync.rocket");
    fixture.shows([0.25, 0.25, 0.0, 1.0]);
    assert_eq!(fixture.saved_keys("green"), [(0.0, 0.25)]);
}

#[test]
fn osc_sets_controls_reports_a_mismatch_and_a_stream_is_one_step() {
    let mut fixture = Fixture::with_tracks("");
    fixture.set(Role::SpinButton, "green", 1.0);
    fixture.ask("Listen for OSC");
    fixture.fill("A port on this computer alone, or ADDRESS:PORT for the network", "0");
    fixture.press(Modifiers::NONE, Key::Enter);
    let (address, socket) =
        (fixture.studio().panels.remote.osc.address().unwrap(), UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    let send = |name: &str, values: &[f32]| {
        let message = rosc::OscMessage { addr: name.into(), args: values.iter().map(|&it| it.into()).collect() };
        socket.send_to(&rosc::encoder::encode(&rosc::OscPacket::Message(message)).unwrap(), address).unwrap();
    };
    send("/u_resolution", &[1.0, 1.0]);
    fixture.says("`u_resolution` has no control");
    send("/red", &[1.0, 2.0]);
    fixture.says("2 values do not fit");
    for value in [0.5, 0.75] {
        for step in 0..50_u8 {
            send("/red", &[f32::from(step) / 200.0]);
        }
        send("/red", &[value]);
        fixture.shows([value, 1.0, 0.0, 1.0]);
        fixture.wait("the save", |fixture| fixture.read(VALUES).contains(&format!("red = {value}")));
    }
    fixture.press(CTRL, Key::Z);
    fixture.shows([0.0, 1.0, 0.0, 1.0]);
    fixture.click(&format!("OSC {}", address.port()));
    UdpSocket::bind(address).unwrap();
}

#[test]
fn a_knob_is_learnt_for_one_number_saved_and_unlearnt() {
    let mut fixture = Fixture::at_start(&[("a.frag", &shader("uniform vec3 tint = vec3(0);", "tint, 1"))]);
    let turn = |fixture: &Fixture, message: [u8; 3]| fixture.studio().panels.remote.midi.receiver()(&message);
    assert!(fixture.query_by_label("MIDI").is_none());
    fixture.get_by_label("Add a keyframe to tint").click_secondary();
    fixture.click("MIDI learn tint.g");
    fixture.says("Move a knob or press a key for tint.g");
    turn(&fixture, [0xb1, 7, 127]);
    fixture.shows([0.0, 1.0, 0.0, 1.0]);
    fixture.wait("the save", |fixture| {
        fixture.read(VALUES).contains("\"tint.g\" = { control = 7, channel = 2, mode = \"pickup\" }")
    });

    let mut fixture = fixture.reopen("a.frag");
    for message in [[0xb1, 7, 127], [0xb1, 7, 51], [0xb0, 7, 0], [0xb1, 8, 0]] {
        turn(&fixture, message);
    }
    fixture.shows([0.0, 0.4, 0.0, 1.0]);
    fixture.get_by_label("Add a keyframe to tint").click_secondary();
    fixture.click("Unlearn tint.g (CC 7, channel 2)");
    assert!(!fixture.read(VALUES).contains("control") && fixture.query_by_label("MIDI").is_none());
}

#[test]
fn a_knob_stops_at_the_largest_float_however_wide_the_range_is() {
    let code = shader("uniform float gain; // @range(-1e300, 1e300)", "gain > 1e38, isinf(gain), 0, 1");
    let mut fixture = Fixture::at_start(&[("a.frag", &code), (VALUES, "format = 1\n[midi]\ngain = { control = 7 }")]);
    fixture.studio().panels.remote.midi.receiver()(&[0xb0, 7, 127]);
    fixture.wait("the save", |fixture| fixture.read(VALUES).contains("[values]"));
    assert!(!fixture.read(VALUES).contains("inf"), "{}", fixture.read(VALUES));
    fixture.shows([1.0, 0.0, 0.0, 1.0]);
}
