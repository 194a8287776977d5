//! A damaged source is refused with an error or compiled to valid WGSL. It never panics.

use std::panic;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use shaderc_core::flatten::{Surroundings, flatten};
use shaderc_core::inspect::{LoopBudget, Question};
use shaderc_core::{NoIncludes, Options, Severity, Shader, Source, Stage};

use super::for_all;
use crate::harness::glsl::Glsl;
use crate::support::program;

const SEEDS: [(Stage, &str); 4] = [
    (Stage::Fragment, include_str!("seeds/march.frag")),
    (Stage::Fragment, include_str!("seeds/layers.frag")),
    (Stage::Vertex, include_str!("seeds/skin.vert")),
    (Stage::Compute, include_str!("seeds/histogram.comp")),
];

/// Tokens that may stand in for each other and still parse, which gets a mutant past the parser.
const KINDRED: [&str; 7] = [
    "float int uint bool vec2 vec3 vec4 ivec2 uvec3 bvec2 mat2 mat3 mat4x2 double void sampler2D",
    "0 1 2 3 32 0u 1u 0. 1. .5 1e39 2147483648 0xffffffffu true",
    "+ - * / % < > == != && || ^^ & | ^ << >> , = += *= %= <<=",
    "in out inout const uniform buffer shared flat highp readonly writeonly",
    "break continue return discard",
    "x y z w xy zx xyz rgb xyzw",
    "abs floor normalize length sqrt max min dot mod pow step cross mix clamp transpose inverse",
];

#[derive(Clone, Copy, Debug)]
enum Edit {
    Delete,
    /// Inserts a token from elsewhere in the source.
    Insert,
    /// Replaces a token by one of its kin or, if it has none, by another name from the source.
    Replace,
    DeleteLine,
    Truncate,
}

/// Splits into words, runs of operator marks, line ends and single other marks.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let is_operator = |byte: u8| b"+-*/%<>=!&|^".contains(&byte);
    let runs = text.as_bytes().chunk_by(|&a, &b| is_word(a) && is_word(b) || is_operator(a) && is_operator(b));
    runs.map(|run| str::from_utf8(run).expect("the seeds are ASCII")).collect()
}

fn mutate(seed: &str, edits: &[(Edit, Index, Index)]) -> String {
    let mut tokens = tokens(seed);
    let places: Vec<_> = (0..tokens.len()).filter(|&at| tokens[at] != " ").collect();
    let originals: Vec<_> = places.iter().map(|&at| tokens[at]).collect();
    let names: Vec<_> = originals.iter().copied().filter(|token| token.starts_with(char::is_alphabetic)).collect();
    for (edit, place, choice) in edits {
        let at = *place.get(&places);
        match edit {
            Edit::Delete => tokens[at] = "",
            Edit::Insert => tokens.insert(at, *choice.get(&originals)),
            Edit::Replace => {
                let mut families = KINDRED.iter().map(|family| family.split(' ').collect::<Vec<_>>());
                let kin = families.find(|family| family.contains(&tokens[at]));
                tokens[at] = *choice.get(kin.as_ref().unwrap_or(&names));
            }
            Edit::DeleteLine => tokens[at..].iter_mut().take_while(|it| **it != "\n").for_each(|it| *it = ""),
            Edit::Truncate => tokens[at..].fill(""),
        }
    }
    tokens.concat()
}

/// Says whether it was accepted.
fn judge(glsl: &Glsl) -> Result<bool, String> {
    let compiled = panic::catch_unwind(|| glsl.compile()).map_err(|_| "the compiler panicked")?;
    // Drawing the diagnostics must not panic either.
    let listing = compiled.to_string();
    let has_error = compiled.result.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    match (has_error, &compiled.result.program) {
        (true, None) => Ok(false),
        (true, Some(_)) => Err(format!("{listing}\nthere is a program despite an error")),
        (false, _) => compiled.validated().map(|_| true).map_err(|cause| format!("{listing}\n{cause}")),
    }
}

#[test]
fn the_seeds_are_valid() {
    for (stage, text) in SEEDS {
        assert_eq!(program(&Glsl::new(&[(stage, text)])).reflection.entry_points[0].stage, stage);
    }
}

/// Each with its stage.
fn mutants(seeds: &[(Stage, &'static str)]) -> impl Strategy<Value = (Stage, String)> {
    let others = select(vec![Edit::Delete, Edit::Insert, Edit::DeleteLine, Edit::Truncate]);
    let edit = (prop_oneof![3 => Just(Edit::Replace), 1 => others], any::<Index>(), any::<Index>());
    (select(seeds.to_vec()), vec(edit, 1..=2)).prop_map(|((stage, seed), edits)| (stage, mutate(seed, &edits)))
}

#[test]
fn a_mutant_is_refused_or_gives_valid_wgsl() {
    for_all(2000, mutants(&SEEDS), |(stage, text)| judge(&Glsl::new(&[(stage, &text)])).map(drop));
}

#[test]
fn an_accepted_mutant_can_be_instrumented() {
    let questions = select(vec![Question::Lines, Question::NonFinite, Question::Cost]);
    for_all(500, (mutants(&SEEDS[..2]), questions), |((stage, text), question)| {
        let mut glsl = Glsl::new(&[(stage, &text)]);
        if !judge(&glsl)? {
            return Ok(());
        }
        (glsl.options.loop_budget, glsl.options.question) = (Some(LoopBudget::default()), Some(question));
        judge(&glsl)?.then_some(()).ok_or_else(|| glsl.compile().to_string())
    });
}

#[test]
fn an_accepted_mutant_is_flattened_to_valid_glsl() {
    for_all(500, mutants(&SEEDS[..1]), |(stage, text)| {
        let shader = Shader::new(stage, Source::new("mutant", &text));
        let Ok(flat) = flatten(&shader, &Options::default(), &mut NoIncludes, &Surroundings::default()) else {
            return (!judge(&Glsl::new(&[(stage, &text)]))? || text.contains("sampler2D")).then_some(()).ok_or(text);
        };
        let whole =
            format!("#version 310 es\nprecision highp float;\n{}void main() {{ {}(); }}", flat.glsl, flat.entry);
        let glsl = Glsl::new(&[(stage, &whole)]);
        judge(&glsl)?.then_some(()).ok_or_else(|| glsl.compile().to_string())
    });
}
