//! Evaluates the text of a constant's value, by compiling it as a shader of its own.

use std::f64::consts::{E, FRAC_1_PI, LN_2, PI, SQRT_2, TAU};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Candidate;
use crate::context::Context;
use crate::ir::{Module, StmtKind};
use crate::reflect::ValueType;
use crate::tokens::{TokenKind, Tokens};
use crate::{NoIncludes, Options, Source, Stage, check, preprocess, syntax};

const SQRT_3: f64 = 1.732_050_807_568_877_2;
const PHI: f64 = 1.618_033_988_749_895;
/// These and their reciprocals are mathematical constants.
#[rustfmt::skip]
const MATHEMATICAL: [f64; 18] = [
    PI / 6.0, PI / 4.0, PI / 3.0, PI / 2.0, PI, 1.5 * PI, TAU, 2.0 * TAU, PI / 180.0, 2.0 * FRAC_1_PI,
    E, LN_2, PHI, TAU / (PHI * PHI), SQRT_2, SQRT_3, SQRT_3 / 2.0, 2.236_067_977_499_79,
];
/// A name with one of these in it says that its value is mathematical, however roughly that is written.
const MATHEMATICAL_WORDS: [&str; 6] = ["pi", "tau", "phi", "sqrt", "2rad", "2deg"];
/// Longer arrays are tables, and not palettes or lists of positions.
const MAX_ELEMENTS: u32 = 16;

pub(super) struct Value {
    pub ty: ValueType,
    pub is_array: bool,
    pub numbers: Vec<f64>,
}

pub(super) struct Evaluator<'a> {
    /// The only names that a value may mention.
    mathematical: FxHashMap<&'a str, f64>,
    /// All names of candidates. A value that mentions any other of them need not be compiled to be refused.
    names: FxHashSet<&'a str>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(candidates: &[Candidate<'a>]) -> Self {
        let names = candidates.iter().map(|candidate| candidate.name).collect();
        let mut evaluator = Self { mathematical: FxHashMap::default(), names };
        // A macro may mention one that is defined after it, which the second round knows.
        for candidate in candidates.iter().chain(candidates) {
            if !evaluator.mathematical.contains_key(candidate.name)
                && let Some(value) = evaluator.value(candidate)
                && is_mathematical(candidate, &value)
            {
                evaluator.mathematical.insert(candidate.name, value.numbers[0]);
            }
        }
        evaluator
    }

    /// `None` if the candidate is mathematical, or its value depends on another name or cannot be replaced as a whole.
    pub(super) fn adjustable_value(&self, candidate: &Candidate) -> Option<Value> {
        if candidate.type_name.is_none() && !is_one_operand(candidate.value_text) {
            return None;
        }
        self.value(candidate).filter(|value| !is_mathematical(candidate, value))
    }

    fn value(&self, candidate: &Candidate) -> Option<Value> {
        let mut expression = String::new();
        for token in Tokens::new(candidate.value_text).filter(|token| token.kind != TokenKind::Comment) {
            match self.mathematical.get(token.text) {
                Some(number) => expression += &format!("{number:?} "),
                None if self.names.contains(token.text) || matches!(token.text, ";" | "#" | "{" | "}") => return None,
                None => expression.extend([token.text, " "]),
            }
        }
        // The constructor makes the conversion that the declaration would.
        evaluate(candidate.type_name.filter(|name| !name.contains('[')).unwrap_or_default(), &expression)
    }
}

fn evaluate(constructor: &str, expression: &str) -> Option<Value> {
    let (context, module) = (&mut Context::default(), &mut Module::default());
    let source = Source::new("", format!("void main() {{ {constructor}({expression}); }}"));
    let (tokens, language) = preprocess::preprocess(context, &[source], &Options::default(), &mut NoIncludes).ok()?;
    let tree = syntax::parse(context, &tokens).ok()?;
    check::check(context, module, &tree, &language, Stage::Fragment, None).ok()?;
    let (_, main) = module.functions.iter().next()?;
    let StmtKind::Evaluate(result) = main.body.first()?.kind else { return None };
    let (ty, length) = module.types.leaf(module.ty(result))?;
    let numbers = Vec::from_iter(module.constant_words(result)?.iter().map(|&bits| ty.scalar.number(bits)));
    let is_table = length.is_some_and(|length| length > MAX_ELEMENTS);
    let is_adjustable = ty.columns == 1 && !is_table && numbers.iter().all(|number| number.is_finite());
    is_adjustable.then_some(Value { ty, is_array: length.is_some(), numbers })
}

/// Whether a macro's body stays whole where it is used. In `2. * A`, a body such as `1. + 2.` does not.
fn is_one_operand(body: &str) -> bool {
    let (mut depth, mut is_after_operand) = (0, false);
    for token in Tokens::new(body).filter(|token| token.kind != TokenKind::Comment) {
        match token.text {
            "(" | "[" => depth += 1,
            ")" | "]" => depth -= 1,
            "*" | "/" => {}
            _ if depth == 0 && is_after_operand && token.kind == TokenKind::Punctuation => return false,
            _ => {}
        }
        is_after_operand = token.kind != TokenKind::Punctuation || matches!(token.text, ")" | "]");
    }
    true
}

/// `PI = 3.14` and `K = 0.86603` are mathematical. An angle that is written as `PI / 4.` or `radians(45.)` is not.
fn is_mathematical(candidate: &Candidate, value: &Value) -> bool {
    let &[number] = &value.numbers[..] else { return false };
    let is_within = |tolerance: f64| {
        let mut ratios = MATHEMATICAL.iter().flat_map(|known| [number / known, number * known]);
        number.fract() != 0.0 && ratios.any(|ratio| (ratio - 1.0).abs() < tolerance)
    };
    let name = candidate.name.to_ascii_lowercase();
    let begins_or_ends_with_word =
        |part: &str| MATHEMATICAL_WORDS.iter().any(|word| part.starts_with(word) || part.ends_with(word));
    let has_mathematical_name = name.split('_').any(begins_or_ends_with_word);
    let is_angle = Tokens::new(candidate.value_text)
        .any(|token| token.kind == TokenKind::Word && !matches!(token.text, "sqrt" | "acos" | "atan" | "exp" | "log"));
    let is_conversion = name.contains("deg") && name.contains("rad");
    if has_mathematical_name || is_conversion { is_within(1e-3) } else { is_within(3e-5) && !is_angle }
}
