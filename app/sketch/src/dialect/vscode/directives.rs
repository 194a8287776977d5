//! Reads the extension's directives, and takes them out of a shader and the files that it includes.

use std::collections::BTreeMap;
use std::sync::Arc;

use shaderc_core::{Includes, Location, Source};

use crate::dialect::clues::{Clues, Directive, is_name};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::model::{DefaultSite, Filter, Hints, Sampling, Style, Wrap};
use crate::places::place;

pub(super) const CHANNELS: usize = 10;
const NAMES: [&str; 5] = ["iUniform", "iKeyboard", "iVertex", "iFirstPersonControls", "StrictCompatibility"];
const INCLUDE_LIMIT: usize = 256;

/// The name in a directive, the name in GLSL, and the number of components.
const TYPES: [(&str, (&str, usize)); 9] = [
    ("float", ("float", 1)),
    ("vec2", ("vec2", 2)),
    ("vec3", ("vec3", 3)),
    ("vec4", ("vec4", 4)),
    ("int", ("int", 1)),
    ("ivec2", ("ivec2", 2)),
    ("ivec3", ("ivec3", 3)),
    ("ivec4", ("ivec4", 4)),
    ("color3", ("vec3", 3)),
];
const FILTERS: [(&str, Filter); 2] = [("Nearest", Filter::Nearest), ("Linear", Filter::Linear)];
const MIN_FILTERS: [(&str, (Filter, Option<Filter>)); 6] = [
    ("Nearest", (Filter::Nearest, None)),
    ("Linear", (Filter::Linear, None)),
    ("NearestMipMapNearest", (Filter::Nearest, Some(Filter::Nearest))),
    ("NearestMipMapLinear", (Filter::Nearest, Some(Filter::Linear))),
    ("LinearMipMapNearest", (Filter::Linear, Some(Filter::Nearest))),
    ("LinearMipMapLinear", (Filter::Linear, Some(Filter::Linear))),
];
const WRAPS: [(&str, Wrap); 3] = [("Repeat", Wrap::Repeat), ("Clamp", Wrap::Clamp), ("Mirror", Wrap::Mirror)];

/// What the directives of one shader and its includes say.
#[derive(Default)]
pub(super) struct Directives {
    /// The shader and then what it includes, with spaces in place of the directives.
    pub sources: Vec<Source>,
    pub channels: BTreeMap<usize, Channel>,
    pub uniforms: Vec<Uniform>,
    pub vertex: Option<Address>,
    pub has_keyboard: bool,
    /// `mainImage` is the entry point even if there is a `main`.
    pub is_strict: bool,
    pub has_camera: bool,
}

pub(super) struct Channel {
    pub address: Option<Address>,
    pub sampling: Sampling,
    pub is_cube: bool,
}

/// A path or URL, which is relative to the file that it is written in.
pub(super) struct Address {
    pub text: String,
    pub origin: Location,
}

pub(super) struct Uniform {
    pub ty: &'static str,
    pub name: String,
    pub hints: Hints,
    pub default_site: DefaultSite,
}

pub(super) fn is_directive(line: &Directive) -> bool {
    NAMES.contains(&line.name) || line.name.starts_with("iChannel")
}

impl Directives {
    pub(super) fn read(source: Source, files: &mut Files) -> Result<Self> {
        let mut directives = Self::default();
        directives.take_from(source, files)?;
        Ok(directives)
    }

    fn take_from(&mut self, source: Source, files: &mut Files) -> Result<()> {
        let index = self.sources.len();
        self.sources.push(source.clone());
        let source = Arc::new(source);
        for line in Clues::new(&source.text).directives() {
            if is_directive(&line) {
                let origin = place(&source, line.span.clone());
                self.apply(&line, &source, &origin).map_err(|error| error.at(origin))?;
                let blank = |byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' };
                let blanks: String = source.text[line.span.clone()].bytes().map(blank).collect();
                self.sources[index].text.replace_range(line.span, &blanks);
            } else if line.name == "include" && self.sources.len() < INCLUDE_LIMIT {
                // The compiler will report a file that is missing, unless it is in a branch that is skipped.
                let path = line.rest.trim_matches(['"', '<', '>']);
                let Ok(included) = files.scanning(|files| files.read(path, &source.name)) else { continue };
                if self.sources.iter().all(|known| known.name != included.name) {
                    self.take_from(included, files)?;
                }
            }
        }
        Ok(())
    }

    fn apply(&mut self, line: &Directive, source: &Arc<Source>, origin: &Location) -> Result<()> {
        match line.name {
            "iUniform" => {
                let uniform = uniform(line, source)?;
                self.uniforms.retain(|earlier| earlier.name != uniform.name);
                self.uniforms.push(uniform);
            }
            "iVertex" => self.vertex = Some(Address { text: quoted(line.rest)?.into(), origin: origin.clone() }),
            "iKeyboard" => self.has_keyboard = true,
            "iFirstPersonControls" => self.has_camera = true,
            "StrictCompatibility" => self.is_strict = true,
            name => self.channel(name)?.apply(line.rest, origin)?,
        }
        Ok(())
    }

    fn channel(&mut self, name: &str) -> Result<&mut Channel> {
        let index = name.strip_prefix("iChannel").and_then(|digits| digits.parse().ok());
        let index = index.filter(|&index| index < CHANNELS);
        let index =
            index.ok_or_else(|| Error::new(format!("there is no `{name}`, only `iChannel0` to `iChannel9`")))?;
        let sampling = Sampling::new(Filter::Linear, Wrap::Repeat);
        Ok(self.channels.entry(index).or_insert(Channel { address: None, sampling, is_cube: false }))
    }
}

impl Channel {
    /// Reads `"ADDRESS"` or `::SETTING "VALUE"`.
    fn apply(&mut self, text: &str, origin: &Location) -> Result<()> {
        let Some(text) = text.strip_prefix("::") else {
            self.address = Some(Address { text: quoted(text)?.into(), origin: origin.clone() });
            return Ok(());
        };
        let (setting, value) = split_name(text);
        let (value, sampling) = (quoted(value)?, &mut self.sampling);
        match setting {
            "MinFilter" => (sampling.minify, sampling.mipmaps) = choose("filter", value, MIN_FILTERS)?,
            "MagFilter" => sampling.magnify = choose("filter", value, FILTERS)?,
            "WrapMode" => sampling.wrap = choose("wrap mode", value, WRAPS)?,
            "Type" => self.is_cube = choose("type of texture", value, [("Texture2D", false), ("CubeMap", true)])?,
            _ => return Err(unknown("setting", setting, ["MinFilter", "MagFilter", "WrapMode", "Type"])),
        }
        Ok(())
    }
}

fn choose<T: Copy, const N: usize>(what: &str, written: &str, choices: [(&str, T); N]) -> Result<T> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(written));
    found.map(|&(_, value)| value).ok_or_else(|| unknown(what, written, choices.map(|(name, _)| name)))
}

fn unknown<'a>(what: &str, written: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    Error::new(format!("there is no {what} `{written}`")).suggest(written, known)
}

fn quoted(text: &str) -> Result<&str> {
    let text = text.trim().trim_end_matches(';');
    let inside = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    inside.ok_or_else(|| Error::new("expected a value in quotes"))
}

/// The word that `text` begins with, and the rest.
fn split_name(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()))
}

/// Reads `TYPE NAME [= VALUE] [in { LOW, HIGH }] [step VALUE]`.
fn uniform(line: &Directive, source: &Arc<Source>) -> Result<Uniform> {
    let (written, rest) = split_name(line.rest);
    let (ty, components) = choose("type of uniform", written, TYPES)?;
    let (name, rest) = split_name(rest);
    if !is_name(name) {
        return Err(Error::new(format!("expected a name after `{written}`")));
    }

    let mut cursor = Cursor { rest, components };
    let mut hints = Hints { style: (written == "color3").then_some(Style::Color), ..Hints::default() };
    let mut bytes = line.span.end - rest.len()..line.span.end - rest.len();
    if cursor.eat("=") {
        hints.default = Some(cursor.value()?);
        bytes.end = line.span.end - cursor.rest.len();
    }
    if cursor.eat("in") {
        let low = cursor.expect("{")?.value()?;
        let high = cursor.expect(",")?.value()?;
        cursor.expect("}")?;
        if low.iter().zip(&high).all(|(low, high)| low < high) {
            hints.ranges = low.iter().zip(&high).map(|(&low, &high)| [low, high]).collect();
        }
        hints.default.get_or_insert(low);
    }
    if cursor.eat("step") {
        hints.step = cursor.value()?.first().copied().filter(|&step| step > 0.0);
    }
    cursor.eat(";");
    if !cursor.rest.is_empty() {
        return Err(cursor.expected("the end of the line"));
    }
    let constructor = Some(written.to_lowercase());
    let default_site = DefaultSite { source: source.clone(), bytes, prefix: " = ", constructor };
    Ok(Uniform { ty, name: name.into(), hints, default_site })
}

struct Cursor<'a> {
    rest: &'a str,
    components: usize,
}

impl Cursor<'_> {
    /// A number, or a constructor of numbers. A single number fills every component.
    fn value(&mut self) -> Result<Vec<f64>> {
        let (word, after) = split_name(self.rest);
        if !TYPES.iter().any(|(name, _)| *name == word) {
            return Ok(vec![self.number()?; self.components]);
        }
        self.rest = after;
        let mut numbers = vec![self.expect("(")?.number()?];
        while self.eat(",") {
            numbers.push(self.number()?);
        }
        self.expect(")")?;
        match numbers.len() {
            1 => Ok(numbers.repeat(self.components)),
            count if count == self.components => Ok(numbers),
            count => Err(Error::new(format!("expected {} numbers, not {count}", self.components))),
        }
    }

    fn number(&mut self) -> Result<f64> {
        let text = self.rest.trim_start();
        let (digits, after) = text.split_at(text.find(|c| !"0123456789+-.eEf".contains(c)).unwrap_or(text.len()));
        let number = digits.trim_end_matches('f').parse().ok().filter(|number: &f64| number.is_finite());
        let number = number.ok_or_else(|| self.expected("a number"))?;
        self.rest = after;
        Ok(number)
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(sign) else { return false };
        self.rest = rest;
        true
    }

    fn expect(&mut self, sign: &str) -> Result<&mut Self> {
        if self.eat(sign) { Ok(self) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        let error = match self.rest.trim() {
            "" => Error::new(format!("expected {what} at the end of the line")),
            rest => Error::new(format!("expected {what} before `{rest}`")),
        };
        error.hint("the form is `#iUniform float gain = 1.0 in { 0.0, 4.0 } step 0.1`")
    }
}
