//! Interned spellings of names and numbers.

use std::hash::Hasher;
use std::ops::{Index, RangeInclusive};
use std::sync::LazyLock;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// A spelling, compared by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(u32);

impl Symbol {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

macro_rules! known_symbols {
    ($($name:ident = $text:literal,)*) => {
        /// Spellings that every compilation interns first, so that code can match on them.
        #[expect(dead_code, reason = "some are only known as part of a range")]
        pub(crate) mod sym {
            #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "the variants only number the constants")]
            enum Order { $($name,)* }
            $(pub(crate) const $name: super::Symbol = super::Symbol(Order::$name as u32);)*
            pub(super) const TEXTS: &[&str] = &[$($text,)*];
        }
    };
}

known_symbols! {
    EMPTY = "",
    // No version lets these be names. `is_keyword` relies on their standing together.
    BREAK = "break", CASE = "case", CONST = "const", CONTINUE = "continue", DEFAULT = "default", DISCARD = "discard",
    DO = "do", ELSE = "else", FALSE = "false", FOR = "for", IF = "if", IN = "in", INOUT = "inout", OUT = "out",
    RETURN = "return", STRUCT = "struct", SWITCH = "switch", TRUE = "true", UNIFORM = "uniform", WHILE = "while",
    // Qualifiers that some version lets be names.
    ATTRIBUTE = "attribute", VARYING = "varying", LOWP = "lowp", MEDIUMP = "mediump", HIGHP = "highp",
    INVARIANT = "invariant", PRECISE = "precise", BUFFER = "buffer", SHARED = "shared", FLAT = "flat",
    SMOOTH = "smooth", NOPERSPECTIVE = "noperspective", CENTROID = "centroid", SAMPLE = "sample", PATCH = "patch",
    COHERENT = "coherent", VOLATILE = "volatile", RESTRICT = "restrict", READONLY = "readonly",
    WRITEONLY = "writeonly", SUBROUTINE = "subroutine", LAYOUT = "layout", PRECISION = "precision",
    // The types that every version has. `CORE_TYPES` relies on their standing together.
    VOID = "void", BOOL = "bool", INT = "int", FLOAT = "float", VEC2 = "vec2", VEC3 = "vec3", VEC4 = "vec4",
    IVEC2 = "ivec2", IVEC3 = "ivec3", IVEC4 = "ivec4", BVEC2 = "bvec2", BVEC3 = "bvec3", BVEC4 = "bvec4",
    MAT2 = "mat2", MAT3 = "mat3", MAT4 = "mat4", SAMPLER_2D = "sampler2D", SAMPLER_CUBE = "samplerCube",
    DEFINED = "defined", LINE_MACRO = "__LINE__", FILE_MACRO = "__FILE__", VERSION = "version",
    MAIN = "main", LENGTH = "length", ZERO = "0", ONE = "1",
}

const CORE_TYPES: RangeInclusive<usize> = sym::VOID.0 as usize..=sym::SAMPLER_CUBE.0 as usize;

pub(crate) fn core_type_names<'a>() -> impl Iterator<Item = &'a str> {
    sym::TEXTS[CORE_TYPES].iter().copied()
}

impl Symbol {
    pub(crate) fn is_core_type(self) -> bool {
        CORE_TYPES.contains(&self.index())
    }

    /// Whether this can never be a name.
    pub(crate) fn is_keyword(self) -> bool {
        (sym::BREAK.0..=sym::WHILE.0).contains(&self.0)
    }
}

/// The spellings of one compilation.
#[derive(Clone)]
pub(crate) struct Symbols {
    spellings: Spellings,
    table: HashTable<Symbol>,
}

/// One after another in one text, so that a new one needs no allocation.
#[derive(Clone)]
struct Spellings {
    text: String,
    /// Where each starts, and where the last ends.
    bounds: Vec<u32>,
}

impl Spellings {
    fn range(&self, symbol: Symbol) -> std::ops::Range<usize> {
        let bounds = &self.bounds[symbol.index()..][..2];
        bounds[0] as usize..bounds[1] as usize
    }

    fn bytes(&self, symbol: Symbol) -> &[u8] {
        &self.text.as_bytes()[self.range(symbol)]
    }
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

/// Enough for most shaders.
const DEFAULT_COUNT: usize = 800;

impl Default for Symbols {
    fn default() -> Self {
        static KNOWN: LazyLock<Symbols> = LazyLock::new(|| {
            let spellings = Spellings { text: String::new(), bounds: vec![0] };
            let mut known = Symbols { spellings, table: HashTable::with_capacity(DEFAULT_COUNT) };
            sym::TEXTS.iter().for_each(|text| _ = known.intern(text));
            known
        });
        let mut symbols = KNOWN.clone();
        symbols.spellings.text.reserve(8 * DEFAULT_COUNT);
        symbols.spellings.bounds.reserve(DEFAULT_COUNT);
        symbols
    }
}

impl Symbols {
    #[inline]
    pub(crate) fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash(text.as_bytes());
        let known = self.table.find(hash, |&symbol| self.spellings.bytes(symbol) == text.as_bytes());
        known.copied().unwrap_or_else(|| self.add(text, hash))
    }

    fn add(&mut self, text: &str, its_hash: u64) -> Symbol {
        let Self { spellings, table } = self;
        let symbol = Symbol(table.len() as u32);
        spellings.text.push_str(text);
        spellings.bounds.push(spellings.text.len() as u32);
        table.insert_unique(its_hash, symbol, |&other| hash(spellings.bytes(other)));
        symbol
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.spellings.text[self.spellings.range(symbol)]
    }
}

/// A table with a value for each symbol, the default until set.
#[derive(Default)]
pub(crate) struct SymbolMap<T>(Vec<T>);

impl<T: Default> SymbolMap<T> {
    pub(crate) fn get(&self, symbol: Symbol) -> Option<&T> {
        self.0.get(symbol.index())
    }

    pub(crate) fn entry(&mut self, symbol: Symbol) -> &mut T {
        if symbol.index() >= self.0.len() {
            self.0.reserve(DEFAULT_COUNT.saturating_sub(self.0.len()));
            self.0.resize_with(symbol.index() + 1, T::default);
        }
        &mut self.0[symbol.index()]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Symbol, &T)> {
        (0..).map(Symbol).zip(&self.0)
    }
}
