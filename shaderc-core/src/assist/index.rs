//! Every name in a shader with what it stands for, from which an editor finds references.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::ir::Module;
use crate::occurrence::{Meaning, Mention, SymbolKind};
use crate::{Includes, Options, Shader, Source, check, limits, preprocess, syntax};

/// The names of a shader. Code that `#if` leaves out, and macros that are never used, add none.
///
/// ```
/// use shaderc_core::assist::Index;
/// use shaderc_core::{NoIncludes, Options, Shader, Source, Stage};
///
/// let text = "float x; float f(float x) { return x; }";
/// let shader = Shader::new(Stage::Fragment, Source::new("a.frag", text));
/// let index = Index::new(&shader, &Options::default(), &mut NoIncludes);
/// let named_x = index.occurrences.iter().filter(|it| &text[it.bytes.clone()] == "x");
/// let symbols = Vec::from_iter(named_x.map(|it| it.symbol));
/// assert!(symbols[0] != symbols[1] && symbols[1] == symbols[2]);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Index {
    /// Every source and included file that was read.
    pub sources: Vec<Source>,
    /// In an order that does not depend on how the names are spelled.
    pub occurrences: Vec<Occurrence>,
}

/// One use or declaration of a name. A name in a macro's body has one for each expansion, and they may differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occurrence {
    /// An index into [`Index::sources`].
    pub source: usize,
    /// The name's bytes there. For a name that `##` has made, they are those of its first part.
    pub bytes: Range<usize>,
    /// A number that all occurrences of one symbol share, and the symbol's kind. A built-in has neither.
    pub symbol: Option<(usize, SymbolKind)>,
    /// Whether it declares the symbol, or defines the macro.
    pub is_declaration: bool,
}

impl Index {
    /// The shader need not compile. The names in the parts that do not are missing.
    pub fn new(shader: &Shader, options: &Options, includes: &mut dyn Includes) -> Self {
        let mut context = Context { mentions: Some(Vec::new()), ..Context::default() };
        _ = limits::with_stack(|| {
            let (tokens, language) = preprocess::preprocess(&mut context, &shader.sources, options, includes)?;
            let tree = syntax::parse(&mut context, &tokens)?;
            check::check(&mut context, &mut Module::default(), &tree, &language, shader.stage, None).map(drop)
        });
        let sources = context.sources.files().iter().map(|file| Source::new(&file.name, &*file.text)).collect();
        Self { sources, occurrences: resolve(&context) }
    }
}

/// A symbol's number is the position of its first mention.
fn resolve(Context { sources, symbols, mentions, .. }: &Context) -> Vec<Occurrence> {
    let (mut by_place, mut macros) = (FxHashMap::default(), FxHashMap::default());
    let mut occurrences = Vec::new();
    for (number, &Mention { symbol: name, span, meaning }) in mentions.iter().flatten().enumerate() {
        let symbol = match meaning {
            Meaning::Declares(kind) => Some((number, kind)),
            Meaning::RefersTo(declared) => by_place.get(&(declared.start, name)).copied(),
            Meaning::Macro { .. } => Some((*macros.entry(name).or_insert(number), SymbolKind::Macro)),
            Meaning::BuiltIn => None,
        };
        // A call refers to the overload that it takes, which in turn refers to the first.
        if let Some(symbol) = symbol {
            by_place.insert((span.start, name), symbol);
        }
        let Some(source) = sources.files().partition_point(|file| file.base <= span.start).checked_sub(1) else {
            continue;
        };
        let file = &sources.files()[source];
        let Range { start, end } = file.bytes(span);
        let bytes = start..file.text.floor_char_boundary(end.min(start + symbols[name].len())).max(start);
        let is_declaration = matches!(meaning, Meaning::Declares(_) | Meaning::Macro { is_definition: true });
        occurrences.push(Occurrence { source, bytes, symbol, is_declaration });
    }
    occurrences
}
