//! Runs the example that embeds the engine, and edits its sketch meanwhile.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// Only a test that is going to fail waits this long.
const TIMEOUT: Duration = Duration::from_secs(90);

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn the_example_sets_a_control_and_follows_saves() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.frag");
    let save = |blue: &str| {
        let code = format!("uniform vec2 tint;\nvoid main() {{ gl_FragColor = vec4(tint, {blue}, 1); }}");
        std::fs::write(&path, code).unwrap();
    };
    // The first pixel is the top left one, so this is 1 only if the image is upright and has the texture's size.
    save("gl_FragCoord.y == 179.5");

    // Cargo builds the examples with the tests, into a folder beside theirs.
    let example = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples/embed");
    let mut command = Command::new(&example);
    command.arg(&path).args(["tint", "1", "0.2"]).stdout(Stdio::piped());
    let mut running = Running(command.spawn().expect("`cargo test` without `--test` has built the example"));
    let (output, (sender, lines)) = (running.0.stdout.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap())));
    let next_line = || lines.recv_timeout(TIMEOUT).unwrap();

    assert_eq!(next_line(), "[255, 51, 255, 255]");
    save("nothing");
    assert_eq!(next_line(), "[255, 51, 255, 255]", "the last good build plays on");
    assert!(next_line().contains("`nothing`"));
    save("0.4");
    while next_line() != "[255, 51, 102, 255]" {}

    let values_file = folder.path().join("a.frag.values.toml");
    assert!(!values_file.exists(), "setting a control writes nothing");
    std::fs::write(values_file, "format = 1\nvalues.tint = [0, 1]").unwrap();
    assert_eq!(next_line(), "[0, 255, 102, 255]");
}
