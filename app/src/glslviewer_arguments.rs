//! Turns glslViewer's arguments into shadepad's, so that a Makefile needs only the program's name changed.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;

use shadepad_sketch::dialect::{CUBE_MAP, SKYBOX};
use shadepad_sketch::error::Error;
use shadepad_sketch::files;
use shaderc_core::Diagnostic;

/// The side of glslViewer's window, if only the other side is given.
const DEFAULT_SIDE: u32 = 512;
const DEFAULT_FRAME_RATE: &str = "24";
/// These arrange glslViewer's window and console, and do not change the image.
const HARMLESS: [&str; 8] =
    ["-l", "--life-coding", "--headless", "--noncurses", "--nocursor", "--verbose", "-fullFps", "--undecorated"];
/// Each has the number of values that it takes.
const UNSUPPORTED: [(&str, usize); 16] = [
    ("-x", 1),
    ("-y", 1),
    ("-r", 1),
    ("-f", 0),
    ("--fullscreen", 0),
    ("-ss", 0),
    ("--screensaver", 0),
    ("--nofloor", 0),
    ("--fxaa", 0),
    ("-msaa", 0),
    ("-vFlip", 0),
    ("-major", 1),
    ("-minor", 1),
    ("--quilt", 1),
    ("--quilt_tile", 1),
    ("--lenticular", 0),
];

/// Only the window and `render` take glslViewer's arguments. Those that cannot be followed give warnings.
pub(crate) fn translate(
    arguments: impl IntoIterator<Item = OsString>,
    is_command: fn(&str) -> bool,
) -> (Vec<OsString>, Vec<Diagnostic>) {
    let mut rest = VecDeque::from_iter(arguments);
    let command = rest.get(1).and_then(|word| word.to_str()).filter(|word| is_command(word)).map(String::from);
    if command.as_ref().is_some_and(|command| command != "render") {
        return (rest.into(), Vec::new());
    }
    let done = Vec::from_iter(rest.pop_front());
    let mut translator = Translator { rest, done, renders: command.is_some(), ..Translator::default() };
    while let Some(word) = translator.rest.pop_front() {
        if word == "--" {
            translator.rest.push_front(word);
            break;
        } else if word.to_str().and_then(|flag| translator.flag(flag)).is_none() {
            translator.done.push(word);
        }
    }
    let Translator { mut done, rest, size, warnings, .. } = translator;
    if size != [None; 2] {
        let [width, height] = size.map(|side| side.unwrap_or(DEFAULT_SIDE));
        done.push(format!("--size={width}x{height}").into());
    }
    done.extend(rest);
    (done, warnings)
}

#[derive(Default)]
struct Translator {
    rest: VecDeque<OsString>,
    done: Vec<OsString>,
    renders: bool,
    size: [Option<u32>; 2],
    warnings: Vec<Diagnostic>,
}

impl Translator {
    /// `None`, with nothing taken, if the word is not one of glslViewer's flags here.
    fn flag(&mut self, flag: &str) -> Option<()> {
        match flag {
            "-w" | "--width" => self.size[0] = Some(self.number()?),
            "-h" | "--height" => self.size[1] = Some(self.number()?),
            "-s" | "--size" => {
                let width = self.number()?;
                self.size = [width, self.number().unwrap_or(width)].map(Some);
            }
            "-p" | "--port" => self.done.push("--osc".into()),
            "-c" | "-C" | "-sh" => {
                self.bind(CUBE_MAP)?;
                self.done.extend((flag == "-C").then(|| format!("-D{SKYBOX}").into()));
            }
            // shadepad's own `--audio` is followed by a file.
            "-a" | "--audio"
                if flag == "-a"
                    || self.next_is(|word| word.starts_with('-')) != Some(false)
                    || self.number().is_some() =>
            {
                self.number();
                self.done.push("--microphone".into());
            }
            "-e" | "-E" => {
                let line = self.rest.pop_front()?.to_string_lossy().into_owned();
                if self.command(&Vec::from_iter(line.split(','))).is_none() {
                    self.leave_out(&format!("command `{line}`"));
                }
            }
            _ if HARMLESS.contains(&flag) => {}
            _ if let Some((_, values)) = UNSUPPORTED.iter().find(|(name, _)| *name == flag) => {
                self.rest.drain(..self.rest.len().min(*values));
                self.leave_out(&format!("option `{flag}`"));
            }
            _ => {
                let is_name = |it: &&str| it.len() > 1 && it.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
                let name = flag.strip_prefix('-').filter(is_name).filter(|name| !name.starts_with(['D', 'I']))?;
                self.next_is(|word| files::is_image(Path::new(word)) || files::is_video(Path::new(word)))
                    .filter(|&it| it)?;
                self.bind(name)?;
            }
        }
        Some(())
    }

    /// One of the console's commands. `None` if there is nothing like it.
    fn command(&mut self, words: &[&str]) -> Option<()> {
        let numbers = |words: &[&str]| words.iter().map(|word| word.trim().parse().ok()).collect::<Option<Vec<f64>>>();
        let set = |name: &str, numbers: Vec<f64>| {
            format!("--set={name}={}", Vec::from_iter(numbers.iter().map(f64::to_string)).join(","))
        };
        let arguments = match *words {
            ["define", name] => vec![format!("-D{name}")],
            ["define", name, ref value @ ..] => vec![format!("-D{name}={}", value.join(","))],
            ["streams", "prevs", count] => vec![format!("-DSTREAMS_PREVS={count}")],
            ["cubemap", "on"] => vec![format!("-D{SKYBOX}")],
            // glslViewer's console has the position with the opposite sign.
            ["camera_position", ref at @ ..] => {
                vec![set("camera.eye", numbers(at)?.iter().map(|it| 0.0 - it).collect())]
            }
            ["camera_look_at", ref at @ ..] => vec![set("camera.target", numbers(at)?)],
            ["light_position", ref at @ ..] => vec![set("u_light", numbers(at)?)],
            ["screenshot", file] => self.render_to(file),
            ["record", file, from, to, ref rate @ ..] => self.record(file, numbers(&[from, to])?, rate),
            ["sequence", from, to, ref rate @ ..] => self.record("%05d.png", numbers(&[from, to])?, rate),
            [name, ref values @ ..] if name.starts_with("u_") && !values.is_empty() => {
                vec![set(name, numbers(values)?)]
            }
            _ => return None,
        };
        self.done.extend(arguments.into_iter().map(OsString::from));
        Some(())
    }

    fn render_to(&mut self, file: &str) -> Vec<String> {
        if !std::mem::replace(&mut self.renders, true) {
            self.done.insert(1, "render".into());
        }
        vec![format!("--output={file}")]
    }

    fn record(&mut self, file: &str, span: Vec<f64>, rate: &[&str]) -> Vec<String> {
        let (rate, mut arguments) = (rate.first().unwrap_or(&DEFAULT_FRAME_RATE), self.render_to(file));
        arguments.extend([
            format!("--time={}", span[0]),
            format!("--duration={}", span[1] - span[0]),
            format!("--fps={rate}"),
        ]);
        arguments
    }

    /// Binds the file that comes next.
    fn bind(&mut self, sampler: &str) -> Option<()> {
        let mut argument = OsString::from(format!("--texture={sampler}="));
        argument.push(self.rest.pop_front()?);
        self.done.push(argument);
        Some(())
    }

    /// Takes the next word if it is a number.
    fn number(&mut self) -> Option<u32> {
        let number = self.rest.front()?.to_str()?.parse().ok()?;
        self.rest.pop_front();
        Some(number)
    }

    /// `None` at the end.
    fn next_is(&self, holds: impl Fn(&str) -> bool) -> Option<bool> {
        self.rest.front().map(|word| holds(&word.to_string_lossy()))
    }

    fn leave_out(&mut self, what: &str) {
        self.warnings.push(Error::new(format!("glslViewer's {what} is not supported, and is left out")).into_warning());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glslviewers_arguments_become_ours_and_ours_stay_as_they_are() {
        for (given, expected, warnings) in [
            ("a.frag -w 576 -l -h 768", "a.frag --size=576x768", 0),
            ("a.frag -s 64 --audio -DX", "a.frag --microphone -DX --size=64x64", 0),
            (
                "a.frag -C s.hdr -u_map m.png",
                "a.frag --texture=u_cubeMap=s.hdr -DSHADEPAD_SKYBOX --texture=u_map=m.png",
                0,
            ),
            ("a.frag -e camera_position,1,0,-2 -e u_k,3", "a.frag --set=camera.eye=-1,0,2 --set=u_k=3", 0),
            ("a.frag -E record,o.mp4,1,3", "render a.frag --output=o.mp4 --time=1 --duration=2 --fps=24", 0),
            ("a.frag --quilt 0 -e debug,on b.png", "a.frag b.png", 2),
            ("render a.frag -h", "render a.frag -h", 0),
            (
                "a.frag --size 4x4 --audio t.wav -DA b.png -- -w 3",
                "a.frag --size 4x4 --audio t.wav -DA b.png -- -w 3",
                0,
            ),
            ("check -w 3", "check -w 3", 0),
        ] {
            let words =
                |text: &str| Vec::from_iter(["shadepad"].into_iter().chain(text.split(' ')).map(OsString::from));
            let (translated, reported) = translate(words(given), |word| ["render", "check"].contains(&word));
            assert_eq!((translated, reported.len()), (words(expected), warnings), "{given}");
        }
    }
}
