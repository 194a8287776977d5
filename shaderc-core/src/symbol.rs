//! Interned spellings of names and numbers.

use std::ops::{Index, RangeInclusive};
use std::rc::Rc;

use rustc_hash::FxHashMap;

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
pub(crate) struct Symbols {
    texts: Vec<Rc<str>>,
    numbers: FxHashMap<Rc<str>, Symbol>,
}

impl Default for Symbols {
    fn default() -> Self {
        const USUAL: usize = 400;
        let numbers = FxHashMap::with_capacity_and_hasher(USUAL, Default::default());
        let mut symbols = Self { texts: Vec::with_capacity(USUAL), numbers };
        for text in sym::TEXTS {
            symbols.intern(text);
        }
        symbols
    }
}

impl Symbols {
    pub(crate) fn intern(&mut self, text: &str) -> Symbol {
        if let Some(&symbol) = self.numbers.get(text) {
            return symbol;
        }
        let (symbol, text) = (Symbol(self.texts.len() as u32), Rc::<str>::from(text));
        self.texts.push(text.clone());
        self.numbers.insert(text, symbol);
        symbol
    }

    /// The spelling, for a caller that goes on to change the compilation.
    pub(crate) fn shared(&self, symbol: Symbol) -> Rc<str> {
        self.texts[symbol.index()].clone()
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.index()]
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
            self.0.resize_with(symbol.index() + 1, T::default);
        }
        &mut self.0[symbol.index()]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Symbol, &T)> {
        (0..).map(Symbol).zip(&self.0)
    }
}
