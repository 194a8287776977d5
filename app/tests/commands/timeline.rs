//! Keyframes, scenes and GNU Rocket, through `render`.

use std::io::{Read, Write};
use std::net::TcpListener;

use crate::support::{Folder, shader};

const VALUES: &str = "a.frag.values.toml";

/// A values file of format 1 with a timeline. It must open whole in every later release.
const FORMAT_1: &str = r#"format = 1

[values]
tint = [9, 8, 7]

[timeline]
bpm = 90
rows_per_beat = 4
length = 20

[timeline.tracks]
gain = [
    [0, 0, "linear"],
    [3, 1, "step"],
    [6, 5.5, "ramp"],
    [9, 9.5],
]
"tint.g" = [[0, 0, "smooth"], [6, 16]]
count = [[0, 0], [3, 3]]

[midi]
gain = { control = 7, channel = 1 }
"#;

fn keyed() -> Folder {
    let declarations = "uniform float gain, u_beat, u_bpm; uniform vec3 tint; uniform int count;";
    Folder::with(&[("a.frag", &shader(declarations, "gain, tint.g + 100.0 * tint.r, count, u_beat + u_bpm"))])
}

#[test]
fn keyframes_follow_the_beat_and_leave_other_components_to_their_values() {
    let folder = keyed();
    folder.write(VALUES, FORMAT_1);
    folder.render("a.frag --time 1").has(0, 0, &[0.5, 902.5, 2.0, 91.5]);
    folder.render("a.frag --time 3").has(0, 0, &[1.0, 913.5, 3.0, 94.5]);
    folder.render("a.frag --time 4 --fps 1 --frames 2").has(0, 0, &[6.5, 916.0]);
    folder.render("a.frag --time 1 --set gain=3").has(0, 0, &[3.0, 902.5]);
}

#[test]
fn a_wrong_timeline_is_reported_at_its_place() {
    let folder = keyed();
    for (line, message) in [
        ("bpm = 0", "above 0"),
        ("tracks.gain = [[0, 1, 'soft']]", "expected a key"),
        ("tracks.gain = [[0, nan]]", "expected a key"),
        ("scenes.a = [[4, 2]]", "FROM below TO"),
    ] {
        folder.write(VALUES, format!("format = 1\n[timeline]\n{line}\n"));
        folder.run("render a.frag -o a.png").fails(&["a.frag.values.toml:3:", message]);
    }
}

#[test]
fn a_spline_goes_through_its_keyframes_without_stopping() {
    let folder = keyed();
    folder.write(VALUES, "format = 1\n[timeline.tracks]\ngain = [[0, 0, 'spline'], [1, 25, 'Spline'], [2, 100]]");
    for (time, gain) in [(0.5, 25.0), (0.499, 24.9), (0.501, 25.1), (0.25, 9.375)] {
        folder.render(&format!("a.frag --time {time}")).has(0, 0, &[gain]);
    }
}

#[test]
fn a_scene_that_ends_within_another_cross_fades_to_it() {
    let manifest = "format = 1\npass = [{ fragment = 'red.frag' }, { fragment = 'green.frag', outputs = ['red'] }]";
    let folder = Folder::with(&[
        ("shadepad.toml", manifest),
        ("red.frag", &shader("", "4, uv.x, 0, 1")),
        ("green.frag", &shader("", "0, uv.x, 8, 1")),
    ]);
    folder.write(
        "shadepad.values.toml",
        "format = 1\n[timeline.scenes]\nred = [[0, 6], [8, 20]]\ngreen = [[2, 10], [14, 16]]",
    );
    for (time, green) in
        [(0.5, 0.0), (1.0, 0.0), (1.5, 0.25), (2.5, 0.75), (3.5, 1.0), (4.25, 0.75), (5.0, 0.0), (7.5, 1.0)]
    {
        folder.render(&format!(". --time {time}")).has(3, 0, &[4.0 * (1.0 - green), 0.875, 8.0 * green]);
    }
}

#[test]
fn scenes_choose_which_passes_run() {
    let manifest = "format = 1\npass = [{ fragment = 'red.frag' }, { fragment = 'green.frag', outputs = ['red'] }]";
    let folder = Folder::with(&[
        ("shadepad.toml", manifest),
        ("red.frag", &shader("", "1, 0, 0, 1")),
        ("green.frag", &shader("", "0, 1, 0, 1")),
        ("shadepad.values.toml", "format = 1\n[timeline.scenes]\ngreen = [[2, 4], [8, 9]]"),
    ]);
    for (time, green) in [(0.9, 0.0), (1.0, 1.0), (2.0, 0.0), (4.2, 1.0)] {
        folder.render(&format!(". --time {time}")).has(0, 0, &[1.0 - green, green]);
    }
}

const TRACKS: &str = r#"<track name="gain"><key row="0" value="0" interpolation="1"/><key row="32" value="2,5" interpolation="0"/></track>
<track name="light:tint.y"><key row="16" value="4" interpolation="0"/></track>
<track name="count"/>"#;

#[test]
fn a_rocket_file_of_any_editor_gives_the_tracks() {
    let folder = keyed();
    for (file, gain) in [
        (format!("<sync rows=\"128\"><tracks>{TRACKS}</tracks><bookmarks/></sync>"), 1.25),
        (format!("\u{feff}<?xml version=\"1.0\"?>\n<tracks>{TRACKS}</tracks>").replace('\n', "\r\n"), 1.25),
        (format!("<rootElement><tracks rowsPerBeat=\"4\" beatsPerMin=\"60\">{TRACKS}</tracks></rootElement>"), 0.3125),
    ] {
        folder.write("é.rocket", file);
        folder.render("a.frag --rocket é.rocket --time 1").has(0, 0, &[gain, 4.0]);
    }
}

#[test]
fn a_wrong_rocket_file_is_reported_at_its_place() {
    let folder = keyed();
    let run = |text: &str| {
        folder.write("a.rocket", text);
        folder.run("render a.frag -o a.png --size 1x1 --rocket a.rocket")
    };
    run("<sync>\n<track></sync>").fails(&["a.rocket:2:", "no Rocket file"]);
    run("<sync>\n<track name='gain'>\n<key row='x' value='1'/></track></sync>")
        .fails(&["a.rocket:3:", "`row` cannot be"]);
    run("<sync><track name='gian'><key row='0' value='1'/></track></sync>").succeeds().reports(&["`gian`", "`gain`"]);
    folder.run("render a.frag -o a.png --rocket none.rocket").fails(&["none.rocket: there is no such file"]);
}

#[test]
fn a_running_editor_gives_the_tracks() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let editor = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let (mut greeting, mut head, mut names) = ([0; 19], [0; 5], Vec::new());
        stream.read_exact(&mut greeting).unwrap();
        assert_eq!(&greeting, b"hello, synctracker!");
        stream.write_all(b"hello, demo!\x04\x01\x03\0\0\0\0").unwrap();
        while stream.read_exact(&mut head).is_ok() {
            let mut name = vec![0; head[4].into()];
            assert_eq!(head[..4], [2, 0, 0, 0]);
            stream.read_exact(&mut name).unwrap();
            let keyframes: &[(u32, f32)] = if name == b"tint.g" { &[(0, 0.0), (32, 8.0)] } else { &[] };
            for (row, value) in keyframes {
                let track = (names.len() as u32).to_be_bytes();
                stream.write_all(&[&[0][..], &track, &row.to_be_bytes(), &value.to_be_bytes(), &[3]].concat()).unwrap();
            }
            names.push(String::from_utf8(name).unwrap());
        }
        names
    });
    let folder = keyed();
    folder.render(&format!("a.frag --rocket {address} --time 1")).has(0, 0, &[0.0, 2.0]);
    assert_eq!(editor.join().unwrap(), ["gain", "tint.r", "tint.g", "tint.b", "count"]);
}

#[test]
fn an_editor_that_disconnects_while_it_sends_keys_gives_no_partial_animation() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let editor = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        stream.read_exact(&mut [0; 19]).unwrap();
        stream.write_all(b"hello, demo!").unwrap();
        stream.read_exact(&mut [0; 9]).unwrap();
        stream.write_all(&[0; 14]).unwrap();
    });
    keyed().run(&format!("render a.frag -o a.png --rocket {address}")).fails(&["Rocket editor"]);
    editor.join().unwrap();
}

#[test]
fn something_else_at_that_address_is_a_clear_error() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let server = std::thread::spawn(move || listener.accept().unwrap().0.write_all(b"HTTP/1.1 400 Bad Request\r\n"));
    keyed()
        .run(&format!("render a.frag -o a.png --rocket {address}"))
        .fails(&["no Rocket editor answers at 127.0.0.1:"]);
    server.join().unwrap().unwrap();
}
