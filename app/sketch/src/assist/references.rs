//! Finds every place in a sketch that names one symbol, and renames it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::path::Path;

use shaderc_core::assist::{Index, Occurrence, SymbolKind};
use shaderc_core::{Diagnostic, Highlighter, Source, Token, TokenClass, TokenKind, Tokens};

use super::SourcePosition;
use crate::dialect;
use crate::error::{Error, Result, catch_panic, first_error};
use crate::files::{Files, built_in};
use crate::model::{Sketch, is_user_defined};
use crate::plan::{Control, LinkedPass, Plan, Programs};
use crate::request::Request;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The name of a source, as diagnostics give it.
    pub source: String,
    pub bytes: Range<usize>,
    pub is_declaration: bool,
}

/// All that a sketch has of the symbol at one place.
pub struct References {
    pub name: String,
    /// By source, and then in the order of the text.
    pub places: Vec<Reference>,
    /// The place that was asked about.
    pub asked: Reference,
    /// The text of each source that `places` names.
    pub texts: BTreeMap<String, String>,
    /// `None` for a built-in.
    kind: Option<SymbolKind>,
    request: Request,
    sketch: Sketch,
    indices: Vec<ShaderIndex>,
}

/// What else changes when a symbol gets a new name.
pub struct Renamed {
    /// The old and the new name of each control that the symbol is, or is a part of.
    pub controls: Vec<[String; 2]>,
}

struct ShaderIndex {
    pass: usize,
    index: Index,
}

impl ShaderIndex {
    fn of_all(sketch: &Sketch, files: &mut Files) -> Vec<Self> {
        let mut indices = Vec::new();
        for (number, pass) in sketch.passes.iter().enumerate() {
            let of_shader = |shader| Self { pass: number, index: Index::new(shader, &pass.options, files) };
            indices.extend(pass.shaders.iter().map(of_shader));
        }
        indices
    }

    fn spelling(&self, occurrence: &Occurrence) -> &str {
        &self.index.sources[occurrence.source].text[occurrence.bytes.clone()]
    }

    fn place(&self, occurrence: &Occurrence) -> Place<'_> {
        (&self.index.sources[occurrence.source].name, occurrence.bytes.start)
    }

    fn symbols(&self) -> impl Iterator<Item = Option<(usize, SymbolKind)>> {
        self.index.occurrences.iter().map(|occurrence| occurrence.symbol)
    }
}

/// A source's name, and the byte at which a name starts in it.
type Place<'a> = (&'a str, usize);

/// What makes occurrences the same symbol, besides being at the same place.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Identity<'a> {
    /// The index of a shader, and a symbol's number in it.
    InShader(usize, usize),
    /// A uniform is shared by all passes that have the same prefix for their controls.
    Uniform(Option<&'a str>),
    /// A varying joins the stages of the pass with this index.
    Varying(usize),
    BuiltIn,
}

impl References {
    /// `None` if there is no name at the position, or none in code that a shader reads.
    pub fn find(request: &Request, position: SourcePosition) -> Option<Self> {
        catch_panic(|| Self::search(request, position)).ok().flatten()
    }

    fn search(request: &Request, position: SourcePosition) -> Option<Self> {
        let mut files = request.source.files();
        // A file keeps the name under which it is first read.
        let own = format!("{}{}", files.source(position.file).ok()?.name, position.tab.unwrap_or_default());
        let sketch = dialect::open(request, &mut files).ok()?;
        let indices = ShaderIndex::of_all(&sketch, &mut files);
        let sources = indices.iter().flat_map(|shader| &shader.index.sources);
        let sources = BTreeMap::from_iter(sources.map(|source| (source.name.as_str(), source.text.as_str())));
        let is_touched = |token: &Token| (token.start..=token.span().end).contains(&position.byte);
        let word = Tokens::new(sources.get(own.as_str())?).find(|it| it.kind == TokenKind::Word && is_touched(it))?;

        let mentions = mentions(&sketch, &indices, word.text);
        let mut places = connected(&mentions, (&own, word.start));
        let kind = mentions.iter().find(|mention| places.contains(&mention.place))?.kind;
        let resolved = BTreeSet::from_iter(mentions.iter().map(|mention| mention.place));
        for (source, text) in sources_beside(&indices, &places) {
            let unresolved = Unresolved { source, name: word.text, kind, places: &places, resolved: &resolved };
            places.extend(unresolved.find_in(text).into_iter().map(|start| (source, start)));
        }

        let declarations = BTreeSet::from_iter(mentions.iter().filter(|it| it.is_declaration).map(|it| it.place));
        let reference = |place: Place| Reference {
            source: place.0.into(),
            bytes: place.1..place.1 + word.text.len(),
            is_declaration: declarations.contains(&place),
        };
        let named = BTreeSet::from_iter(places.iter().map(|place| place.0));
        Some(Self {
            name: word.text.into(),
            asked: reference((&own, word.start)),
            texts: named.into_iter().map(|source| (source.into(), sources[source].into())).collect(),
            places: places.into_iter().map(reference).collect(),
            kind,
            request: request.clone(),
            sketch,
            indices,
        })
    }

    /// Fails if the symbol cannot be given any other name.
    pub fn check_is_renamable(&self) -> Result<()> {
        let is_foreign = |it: &Reference| !is_user_defined(&it.source) || built_in::is_library(Path::new(&it.source));
        let cause = match self.kind {
            None => "it is built in",
            Some(SymbolKind::Attribute) => "a mesh is bound to it by that name",
            Some(SymbolKind::Global) if self.name == "main" => "it is the entry point",
            _ if self.places.iter().any(is_foreign) => "the shader's dialect or the built-in library has that name",
            _ => return Ok(()),
        };
        Err(Error::new(format!("`{}` cannot be renamed, as {cause}", self.name)))
    }

    /// Checks that the sketch means the same with `new_name` in all [`Self::places`].
    pub fn check_rename(&self, new_name: &str) -> Result<Renamed> {
        self.check_is_renamable()?;
        if !is_name(new_name) {
            return Err(Error::new(format!("`{new_name}` cannot be a name in GLSL")));
        }
        if new_name != self.name && self.would_join_a_global(new_name) {
            let cause = "a shader that has it already declares that name";
            return Err(Error::new(format!("`{}` cannot become `{new_name}`: {cause}", self.name)));
        }
        catch_panic(|| self.compare_with(new_name))?
    }

    /// This compiler lets a variable and a function share a name, but others do not.
    fn would_join_a_global(&self, new_name: &str) -> bool {
        let is_global = |kind| !matches!(kind, SymbolKind::Local | SymbolKind::Member);
        let declares = |shader: &ShaderIndex, name: &str| {
            let mut declarations = shader.index.occurrences.iter().filter(|it| it.is_declaration);
            declarations.any(|it| shader.spelling(it) == name && it.symbol.is_some_and(|(_, kind)| is_global(kind)))
        };
        self.kind.is_some_and(is_global)
            && self.indices.iter().any(|it| declares(it, &self.name) && declares(it, new_name))
    }

    /// The text of a source with `new_name` in all of its places.
    pub fn renamed_text(&self, source: &str, text: &str, new_name: &str) -> String {
        let mut text = text.to_owned();
        for place in self.places.iter().rev().filter(|place| place.source == source) {
            text.replace_range(place.bytes.clone(), new_name);
        }
        text
    }

    fn compare_with(&self, new_name: &str) -> Result<Renamed> {
        let refuse = |cause: &str| Error::new(format!("`{}` cannot become `{new_name}`: {cause}", self.name));
        let (old_plan, _) = plan(self.sketch.clone(), &mut self.files(&self.name));
        let old_plan = old_plan.ok_or_else(|| refuse("the sketch has errors, so some of its uses may be unknown"))?;

        let (mut sketch, mut files) = (self.sketch.clone(), self.files(new_name));
        let shaders = sketch.passes.iter_mut().flat_map(|pass| &mut pass.shaders);
        for source in shaders.flat_map(|shader| &mut shader.sources) {
            source.text = self.renamed_text(&source.name, &source.text, new_name);
        }
        let indices = ShaderIndex::of_all(&sketch, &mut files);
        if !indices.iter().zip(&self.indices).all(|(new, old)| new.symbols().eq(old.symbols())) {
            return Err(refuse("that would change what a name stands for"));
        }
        let (new_plan, diagnostics) = plan(sketch, &mut files);
        let new_plan = new_plan.ok_or_else(|| refuse(first_error(diagnostics).message()))?;
        let is_bound_alike =
            |(old, new): (&LinkedPass, &LinkedPass)| old.inputs == new.inputs && old.feeds().eq(new.feeds());
        let controls = self.renamed_controls([&old_plan, &new_plan], new_name);
        match controls {
            Some(controls) if old_plan.all_passes.iter().zip(&new_plan.all_passes).all(is_bound_alike) => {
                Ok(Renamed { controls })
            }
            _ => Err(refuse("the sketch binds or sets one of these by its name")),
        }
    }

    /// The old and the new name of each control that has another. `None` if one is lost, or has another default.
    fn renamed_controls(&self, plans: [&Plan; 2], new_name: &str) -> Option<Vec<[String; 2]>> {
        let uniforms = plans.map(|plan| plan.controls.values().filter(|control| control.constant.is_none()));
        let [old, new] = uniforms.map(Vec::from_iter);
        if old.len() != new.len() {
            return None;
        }
        let mut pairs = Vec::from_iter(old.into_iter().zip(new));
        // Constants can change their order, and the names of their namesakes, so they are matched by their places.
        let is_same = |old: &Control, new: &Control| {
            let (file, start) = (&old.declaration.file, old.declaration.bytes.start);
            let before = self.places.iter().filter(|it| it.source == *file && it.bytes.start < start).count();
            *file == new.declaration.file
                && start + before * new_name.len() == new.declaration.bytes.start + before * self.name.len()
        };
        for old in plans[0].constants() {
            pairs.push((old, plans[1].constants().find(|new| is_same(old, new))?));
        }
        // Passes that each had a copy of a constant shared one control, and now have two.
        if let Some(shared) = plans[0].control(&self.name).filter(|control| control.constant.is_some()) {
            let is_copy =
                |new: &&Control| new.default == shared.default && !pairs.iter().any(|it| it.1.name == new.name);
            let copies = Vec::from_iter(plans[1].constants().filter(is_copy));
            pairs.extend(copies.into_iter().map(|copy| (shared, copy)));
        }
        let changed = pairs.iter().filter(|(old, new)| old.name != new.name);
        let names = changed.map(|(old, new)| [old.name.clone(), new.name.clone()]).collect();
        pairs.iter().all(|(old, new)| old.default == new.default).then_some(names)
    }

    /// The sketch in which the places were found.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// A reader whose includes have `name` in all places, under the names that the search has given them.
    fn files(&self, name: &str) -> Files {
        let mut files = self.request.source.files();
        for (source, text) in &self.texts {
            _ = files.source(Path::new(source));
            files.substitute(Source::new(source.as_str(), self.renamed_text(source, text, name)));
        }
        _ = dialect::open(&self.request, &mut files);
        files
    }
}

/// The constants keep the values that the source gives them, as the user's values go by name.
fn plan(sketch: Sketch, files: &mut Files) -> (Option<Plan>, Vec<Diagnostic>) {
    let (sketch, mut diagnostics) = (Sketch { constants: Default::default(), ..sketch }, Vec::new());
    (Plan::unvalidated(sketch, files, &mut Programs::default(), &mut diagnostics), diagnostics)
}

/// Whether a text is a name that a shader may define.
pub fn is_name(text: &str) -> bool {
    // The bracket makes the name of a built-in function count as one.
    let tokens = Highlighter::default().line(&format!("{text}("));
    let is_reserved = text.to_lowercase().starts_with("gl_") || text.contains("__");
    matches!(&tokens[..], [(bytes, TokenClass::Function), _] if *bytes == (0..text.len())) && !is_reserved
}

/// One occurrence of the name in one shader.
struct Mention<'a> {
    place: Place<'a>,
    identity: Identity<'a>,
    kind: Option<SymbolKind>,
    is_declaration: bool,
}

fn mentions<'a>(sketch: &'a Sketch, indices: &'a [ShaderIndex], name: &str) -> Vec<Mention<'a>> {
    let mut mentions = Vec::new();
    for (number, shader) in indices.iter().enumerate() {
        for occurrence in shader.index.occurrences.iter().filter(|it| shader.spelling(it) == name) {
            let identity = match occurrence.symbol {
                None => Identity::BuiltIn,
                Some((_, SymbolKind::Uniform)) => {
                    Identity::Uniform(sketch.passes[shader.pass].control_prefix.as_deref())
                }
                Some((_, SymbolKind::Varying)) => Identity::Varying(shader.pass),
                Some((symbol, _)) => Identity::InShader(number, symbol),
            };
            let (kind, is_declaration) = (occurrence.symbol.map(|(_, kind)| kind), occurrence.is_declaration);
            mentions.push(Mention { place: shader.place(occurrence), identity, kind, is_declaration });
        }
    }
    mentions
}

/// The places that must be spelt like `start`. One place can be several symbols, in a macro or in a file that several
/// shaders read, and then the places of all of them belong together.
fn connected<'a>(mentions: &[Mention<'a>], start: Place) -> BTreeSet<Place<'a>> {
    let mut places = BTreeSet::from_iter(mentions.iter().map(|mention| mention.place).filter(|place| *place == start));
    loop {
        let identities =
            BTreeSet::from_iter(mentions.iter().filter(|it| places.contains(&it.place)).map(|it| &it.identity));
        let count = places.len();
        places.extend(mentions.iter().filter(|it| identities.contains(&it.identity)).map(|it| it.place));
        if places.len() == count {
            return places;
        }
    }
}

/// The user's sources, with their texts, of every shader that has one of the places.
fn sources_beside<'a>(indices: &'a [ShaderIndex], places: &BTreeSet<Place>) -> HashMap<&'a str, &'a str> {
    let has_place =
        |shader: &&ShaderIndex| shader.index.occurrences.iter().any(|it| places.contains(&shader.place(it)));
    let sources = indices.iter().filter(has_place).flat_map(|shader| &shader.index.sources);
    let own = sources.filter(|it| is_user_defined(&it.name) && !built_in::is_library(Path::new(&it.name)));
    own.map(|source| (source.name.as_str(), source.text.as_str())).collect()
}

/// Finds the symbol in code that the compiler never sees: behind an `#if` that is off, in a macro that is not used, or in
/// a switch that is commented out. There, a name is taken to mean what it last meant in the same function, or else the
/// global of that name.
struct Unresolved<'a> {
    source: &'a str,
    name: &'a str,
    kind: Option<SymbolKind>,
    places: &'a BTreeSet<Place<'a>>,
    /// The places of every symbol that has this name.
    resolved: &'a BTreeSet<Place<'a>>,
}

impl Unresolved<'_> {
    /// Returns where each such name starts.
    fn find_in(&self, text: &str) -> Vec<usize> {
        let is_member = self.kind == Some(SymbolKind::Member);
        let is_swizzle =
            ["xyzw", "rgba", "stpq"].iter().any(|set| self.name.chars().all(|letter| set.contains(letter)));
        if self.kind.is_none() || is_member && is_swizzle {
            return Vec::new();
        }
        let at_file_scope = !matches!(self.kind, Some(SymbolKind::Local));
        let (mut found, mut is_ours, mut depth) = (Vec::new(), at_file_scope, 0_usize);
        let (mut previous, mut is_skipped, mut is_directive) = ("", false, false);
        for token in Tokens::new(text) {
            match (token.kind, token.text) {
                (TokenKind::Comment, comment) => {
                    found.extend(self.in_switch(comment).map(|at| token.start + at));
                    continue;
                }
                (TokenKind::Newline, _) => {
                    is_skipped = false;
                    if std::mem::take(&mut is_directive) && depth == 0 {
                        is_ours = at_file_scope;
                    }
                    continue;
                }
                (_, "#") => is_directive = true,
                (_, "version" | "extension" | "pragma" | "include" | "error") if previous == "#" => is_skipped = true,
                (_, "layout") => is_skipped = true,
                (_, ")") if !is_directive => is_skipped = false,
                (_, "{") if !is_directive => depth += 1,
                (_, "}" | ";") if !is_directive => {
                    depth = depth.saturating_sub(usize::from(token.text == "}"));
                    is_ours = if depth == 0 { at_file_scope } else { is_ours };
                }
                (TokenKind::Word, word) if word == self.name && previous != "#" && !is_skipped => {
                    let place = (self.source, token.start);
                    let fits = self.kind == Some(SymbolKind::Macro) || (previous == ".") == is_member;
                    if !self.resolved.contains(&place) {
                        found.extend((fits && is_ours).then_some(token.start));
                    } else if previous != "." && !is_member {
                        is_ours = self.places.contains(&place);
                    }
                }
                _ => {}
            }
            previous = token.text;
        }
        found
    }

    /// Where the name starts in a comment such as `//#define NAME`.
    fn in_switch(&self, comment: &str) -> Option<usize> {
        if self.kind != Some(SymbolKind::Macro) {
            return None;
        }
        let mut tokens = Tokens::new(comment.strip_prefix("//")?);
        let [hash, word, name] = [tokens.next()?, tokens.next()?, tokens.next()?];
        ([hash.text, word.text, name.text] == ["#", "define", self.name]).then_some(name.start + 2)
    }
}
