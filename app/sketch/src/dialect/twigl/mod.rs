//! twigl, in all twelve modes. The mode is not in the text, so it is worked out from what the shader leaves undeclared.

use std::fmt::Write;

use shaderc_core::{Shader, Source, Stage};

use super::clues::Clues;
use super::parts;
use super::top_level::TopLevel;
use crate::error::Result;
use crate::files;
use crate::model::{Draw, Feed, Format, Input, Pass, Sketch, Work};
use crate::request::Request;

const HELPERS: &str = include_str!("helpers.glsl");
const TARGETS: [&str; 2] = ["frame0", "frame1"];

/// Classic name, geek name, and the target whose last frame it reads.
const BACK_BUFFERS: [(&str, &str, &str); 3] =
    [("backbuffer", "b", TARGETS[0]), ("backbuffer0", "b0", TARGETS[0]), ("backbuffer1", "b1", TARGETS[1])];

/// Type, classic name, geek name and value.
fn values() -> [(&'static str, &'static str, &'static str, Feed); 5] {
    [
        ("vec2", "resolution", "r", Feed::Resolution),
        ("vec2", "mouse", "m", Feed::PointerShare),
        ("float", "time", "t", Feed::Time),
        ("float", "frame", "f", Feed::FrameCount),
        ("float", "sound", "s", Feed::Level),
    ]
}

/// The host adds the `#version` line. A classic shader that uses only what GLSL Sandbox has too is left to that
/// dialect.
pub(crate) fn recognise(clues: &Clues) -> bool {
    let declares = |ty, names: &[&str]| names.iter().any(|name| clues.has_uniform(ty, name));
    let expects = |names: &[&str]| names.iter().any(|name| clues.expects(name));
    if clues.has_directive("version") || clues.has_directive("include") {
        false
    } else if clues.mentions("uniform") {
        let is_modern = ["outColor", "outColor0"].iter().any(|name| clues.mentions(name));
        let is_classic = declares("vec2", &["resolution"]) && (is_modern || declares("float", &["frame", "sound"]));
        is_classic || (declares("vec2", &["r"]) && declares("float", &["t"]))
    } else if clues.mentions("main") {
        expects(&["FC"]) || (expects(&["r"]) && clues.mentions("gl_FragCoord"))
    } else {
        expects(&["FC", "o", "o0"])
    }
}

/// Whether the shader is in the geeker or geekest style, which leave every declaration to the host.
pub(crate) fn needs_prelude(clues: &Clues) -> bool {
    !clues.mentions("uniform")
}

pub(crate) fn read(source: &Source, request: &Request) -> Result<Sketch> {
    request.source.refuse_companions()?;
    let clues = Clues::new(&source.text);
    let targets = &TARGETS[..1 + usize::from(has_two_targets(&clues))];

    let mut sources = Vec::new();
    if needs_prelude(&clues) {
        sources.push(Source::new("<twigl prelude>", prelude(&clues)));
    }
    if clues.mentions("main") {
        sources.push(source.clone());
    } else {
        sources.push(Source::new("<twigl main>", "void main() {\n"));
        sources.push(source.clone());
        sources.push(Source::new("<end of twigl main>", "}\n"));
    }

    let draw = Draw { outputs: targets.iter().map(|&name| name.into()).collect(), ..Draw::over(TARGETS[0]) };
    let mut pass = Pass::new("main", vec![Shader { stage: Stage::Fragment, sources }], Work::Draw(draw));
    for (_, classic, geek, feed) in values() {
        pass.feed([(classic, feed.clone()), (geek, feed)]);
    }
    for (classic, geek, target) in BACK_BUFFERS.into_iter().filter(|(.., target)| targets.contains(target)) {
        pass.inputs.extend([classic, geek].map(|name| (name.into(), Input::target(target))));
    }

    let mut sketch = Sketch { name: files::stem(&request.source.path), passes: vec![pass], ..Sketch::default() };
    for &name in targets {
        sketch.add_target(parts::target(name, Format::RGBA32F));
    }
    parts::show_opaque(&mut sketch, TARGETS[0]);
    Ok(sketch)
}

/// What the geeker and geekest styles leave out.
fn prelude(clues: &Clues) -> String {
    let (back_buffers, outputs) = if has_two_targets(clues) {
        (&BACK_BUFFERS[1..], &["o0", "o1"][..])
    } else if clues.mentions("gl_FragColor") {
        (&BACK_BUFFERS[..1], &[][..])
    } else {
        (&BACK_BUFFERS[..1], &["o"][..])
    };
    let mut prelude = String::new();
    for (ty, _, name, _) in values() {
        _ = writeln!(prelude, "uniform {ty} {name};");
    }
    for (_, name, _) in back_buffers {
        _ = writeln!(prelude, "uniform sampler2D {name};");
    }
    for (location, name) in outputs.iter().enumerate() {
        _ = writeln!(prelude, "layout(location = {location}) out vec4 {name};");
    }
    if is_geekest(clues) {
        prelude += HELPERS;
    }
    prelude
}

/// A geeker shader has a `main`, and is free to have its own `PI` or `hsv`.
fn is_geekest(clues: &Clues) -> bool {
    let helpers = TopLevel::new([HELPERS]).globals();
    !clues.mentions("main") || helpers.into_iter().chain(["FC"]).any(|name| clues.expects(name))
}

fn has_two_targets(clues: &Clues) -> bool {
    let declares_second = clues.mentions("location") && (clues.mentions("o1") || clues.mentions("outColor1"));
    declares_second || clues.expects("o0") || clues.expects("o1")
}
