//! Reads the JSON in the comment that opens an ISF file. It accepts versions 1 and 2 of ISF.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use shaderc_core::{Location, Source};

use crate::dialect::clues::is_name;
use crate::dialect::lenient_json::{Document, Json};
use crate::dialect::top_level::TopLevel;
use crate::error::{Error, Result};
use crate::model::{DefaultSite, Formula, Hints, Size, Style};

pub(super) const PRELUDE: &str = include_str!("prelude.glsl");
const PASS_LIMIT: usize = 256;
const DEFAULT_AUDIO_WIDTH: f64 = 512.0;
const AUDIO_WIDTH_LIMIT: f64 = 8192.0;

const TYPES: [(&str, Kind); 9] = [
    ("float", Kind::Value("float")),
    ("bool", Kind::Value("bool")),
    ("event", Kind::Value("bool")),
    ("long", Kind::Value("int")),
    ("point2D", Kind::Value("vec2")),
    ("color", Kind::Value("vec4")),
    ("image", Kind::Image),
    ("audio", Kind::Waveform),
    ("audioFFT", Kind::Spectrum),
];

pub(super) struct Header {
    pub credit: Option<String>,
    pub inputs: Vec<InputEntry>,
    pub imports: Vec<Import>,
    /// There is at least one pass.
    pub passes: Vec<PassEntry>,
    /// One buffer for each name that a pass draws to.
    pub buffers: Vec<Buffer>,
}

/// An entry of `INPUTS`.
pub(super) struct InputEntry {
    pub name: String,
    pub kind: Kind,
    pub hints: Hints,
    /// Where *Write values into the source* puts a new `DEFAULT`: over the old one, or else after `NAME`.
    pub default_site: DefaultSite,
    /// The number of samples or bands, if it is audio.
    pub audio_width: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A control, with its GLSL type.
    Value(&'static str),
    Image,
    Waveform,
    Spectrum,
}

pub(super) struct Import {
    pub name: String,
    /// One path, or six for a cube map.
    pub paths: Vec<String>,
    pub is_cube: bool,
    pub origin: Location,
}

pub(super) struct PassEntry {
    /// An index into the buffers; `None` for the screen.
    pub buffer: Option<usize>,
}

pub(super) struct Buffer {
    pub name: String,
    pub size: Size,
    pub is_float: bool,
    pub is_persistent: bool,
    pub origin: Location,
}

/// What is inside the first block comment, if that looks like a JSON object and no code stands before it.
pub(super) fn find(text: &str) -> Option<Range<usize>> {
    let mut rest = text.trim_start();
    while rest.starts_with("//") {
        rest = rest[rest.find(['\n', '\r'])?..].trim_start();
    }
    let inside = rest.strip_prefix("/*")?.trim_start();
    let start = text.len() - inside.len();
    inside.starts_with('{').then(|| start..start + inside.find("*/").unwrap_or(inside.len()))
}

impl Header {
    pub(super) fn read(source: &Source) -> Result<Self> {
        let document = match find(&source.text) {
            Some(span) => Document::parse(source, span)?,
            None => Document::empty(source),
        };
        let shared = Arc::new(source.clone());
        let inputs = document.root.get("INPUTS").items().map(|entry| input_entry(&document, entry, &shared));
        let inputs = inputs.collect::<Result<_>>()?;
        let credit = document.root.get("CREDIT").text().filter(|it| !it.is_empty());
        let mut header = Self { credit, inputs, imports: imports(&document)?, passes: Vec::new(), buffers: Vec::new() };
        for entry in document.root.get("PASSES").items() {
            header.add_pass(&document, entry)?;
        }
        if header.passes.is_empty() {
            header.passes.push(PassEntry { buffer: None });
        }
        header.check_names(&document)?;
        Ok(header)
    }

    fn add_pass(&mut self, document: &Document, entry: &Json) -> Result<()> {
        if self.passes.len() == PASS_LIMIT {
            return Err(Error::new(format!("there may be at most {PASS_LIMIT} passes")).at(document.place("PASSES")));
        }
        let mut index = None;
        if let Some(name) = entry.get("TARGET").text().filter(|name| !name.is_empty()) {
            index = self.buffers.iter().position(|buffer| buffer.name == name);
            if index.is_none() {
                index = Some(self.buffers.len());
                self.buffers.push(buffer(document, name)?);
            }
        }
        self.passes.push(PassEntry { buffer: index });
        Ok(())
    }

    /// Names are checked here, because the compiler's error would point into generated code.
    fn check_names(&self, document: &Document) -> Result<()> {
        let inputs = self.inputs.iter().map(|input| &input.name);
        let imports = self.imports.iter().map(|import| &import.name);
        let declared = TopLevel::new([PRELUDE]).globals();
        let mut seen = HashSet::new();
        for name in inputs.chain(imports).chain(self.buffers.iter().map(|buffer| &buffer.name)) {
            let error = |problem: &str| Error::new(format!("`{name}` {problem}")).at(document.place(name));
            if !is_name(name) {
                return Err(error("cannot be a name in GLSL").hint("use letters, digits and `_`"));
            }
            if declared.contains(name.as_str()) {
                return Err(error("is a built-in name that the host declares"));
            }
            if !seen.insert(name) {
                return Err(error("names more than one input, image or target"));
            }
        }
        Ok(())
    }
}

fn input_entry(document: &Document, entry: &Json, source: &Arc<Source>) -> Result<InputEntry> {
    let name = entry.get("NAME").text();
    let name = name.ok_or_else(|| Error::new("an input has no `NAME`").at(document.place("INPUTS")))?;
    let type_name = entry.get("TYPE").text();
    let type_name = type_name.ok_or_else(|| Error::new(format!("`{name}` has no `TYPE`")).at(document.place(&name)))?;
    let (ty, kind) = TYPES.into_iter().find(|(ty, _)| ty.eq_ignore_ascii_case(&type_name)).ok_or_else(|| {
        let error = Error::new(format!("ISF has no input type `{type_name}`"));
        error.at(document.place(&type_name)).suggest(&type_name, TYPES.map(|(ty, _)| ty))
    })?;
    let audio_width = entry.get("MAX").number().unwrap_or(DEFAULT_AUDIO_WIDTH).clamp(1.0, AUDIO_WIDTH_LIMIT) as u32;
    let default_site = match &entry.get("DEFAULT").span {
        Some(bytes) => DefaultSite::value(source, bytes.clone()),
        None => {
            let after_name = entry.get("NAME").span.as_ref().map_or(0, |bytes| bytes.end);
            DefaultSite { prefix: ", \"DEFAULT\": ", ..DefaultSite::value(source, after_name..after_name) }
        }
    };
    Ok(InputEntry { name, kind, hints: hints(ty, entry), default_site, audio_width })
}

fn hints(ty: &str, entry: &Json) -> Hints {
    let min_max_pairs = entry.get("MIN").numbers().into_iter().zip(entry.get("MAX").numbers());
    let mut ranges: Vec<[f64; 2]> = min_max_pairs.map(|(low, high)| [low.min(high), low.max(high)]).collect();
    if ty == "point2D" && ranges.is_empty() {
        // Such a point is in pixels, and this is the usual size.
        ranges = vec![[0.0, 1280.0], [0.0, 720.0]];
    }
    let identity = Vec::from_iter(entry.get("IDENTITY").numbers().iter().map(f64::to_string));
    let (values, labels) = (entry.get("VALUES").numbers(), entry.get("LABELS").texts());
    let label = |index: usize| labels.get(index).cloned().unwrap_or_else(|| values[index].to_string());
    let style = match ty {
        "event" => Some(Style::Trigger),
        "color" => Some(Style::Color),
        "long" if !values.is_empty() => Some(Style::Menu(values.iter().copied().zip((0..).map(label)).collect())),
        _ => None,
    };
    let mut default = entry.get("DEFAULT").numbers();
    match (ty, default.len()) {
        ("float", 0) => default.extend(ranges.first().map(|&[low, high]| low.midpoint(high))),
        ("long", 0) => default.extend(values.first().or(ranges.first().map(|[low, _]| low))),
        ("color", 3) => default.push(1.0),
        ("event", _) => default.clear(),
        _ => {}
    }
    Hints {
        default: Some(default),
        ranges: if ranges.iter().all(|[low, high]| low < high) { ranges } else { Vec::new() },
        label: entry.get("LABEL").text().filter(|label| !label.is_empty()),
        help: (!identity.is_empty()).then(|| format!("It has no effect at {}.", identity.join(", "))),
        style,
        ..Hints::default()
    }
}

/// `IMPORTED` is either an object by name, or a list of objects with `NAME`.
fn imports(document: &Document) -> Result<Vec<Import>> {
    let imported = document.root.get("IMPORTED");
    let by_key = imported.entries().map(|(name, entry)| (name.to_owned(), entry));
    let listed = imported.items().map(|entry| (entry.get("NAME").text().unwrap_or_default(), entry));
    let import = |(name, entry): (String, &Json)| {
        let paths = entry.get("PATH").texts();
        let error = || Error::new(format!("the image `{name}` has no `PATH`")).at(document.place(&name));
        let origin = document.place(paths.first().ok_or_else(error)?);
        let is_cube = entry.get("TYPE").text().is_some_and(|ty| ty.eq_ignore_ascii_case("cube"));
        Ok(Import { name, paths, is_cube, origin })
    };
    by_key.chain(listed).map(import).collect()
}

/// Version 1 describes a buffer in `PERSISTENT_BUFFERS`, and version 2 in any pass that draws to it.
fn buffer(document: &Document, name: String) -> Result<Buffer> {
    let persistent = document.root.get("PERSISTENT_BUFFERS");
    let version_1_entry = persistent.entries().find(|(key, _)| *key == name).map(|(_, entry)| entry);
    let passes =
        || document.root.get("PASSES").items().filter(|pass| pass.get("TARGET").text().as_ref() == Some(&name));
    let entries = || passes().chain(version_1_entry);
    let extent = |key: &str, default: Formula| {
        let Some(text) = entries().find_map(|entry| entry.get(key).text()) else { return Ok(default) };
        let error = |cause| Error::new(format!("the `{key}` of `{name}` cannot be read: {cause}"));
        Formula::parse(&text).map_err(|cause| error(cause).at(document.place(&text)))
    };
    Ok(Buffer {
        size: Size::flat(extent("WIDTH", Formula::Width)?, extent("HEIGHT", Formula::Height)?),
        is_float: entries().any(|entry| entry.get("FLOAT").is_true()),
        is_persistent: passes().any(|pass| pass.get("PERSISTENT").is_true())
            || version_1_entry.is_some()
            || persistent.texts().contains(&name),
        origin: document.place(&name),
        name,
    })
}
