//! A damaged source is refused with an error or compiled to valid WGSL. It never panics.

use std::cell::RefCell;
use std::collections::BTreeSet;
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

/// Families of tokens that may stand in for each other and still parse, which gets a mutant past the parser.
const FAMILIES: [&str; 7] = [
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
    /// Replaces any token by a name from the source.
    Rename,
    /// Replaces a token by another of its family. Few mutants of the other kinds compile.
    Substitute,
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

fn family(token: &str) -> Option<Vec<&'static str>> {
    let family = FAMILIES.iter().find(|family| family.split(' ').any(|member| member == token))?;
    Some(family.split(' ').collect())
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
            Edit::Rename => tokens[at] = *choice.get(&names),
            Edit::Substitute => {
                let candidates = Vec::from_iter((0..tokens.len()).filter_map(|at| Some((at, family(tokens[at])?))));
                // An earlier edit may have cut them all off.
                if !candidates.is_empty() {
                    let (at, family) = place.get(&candidates);
                    tokens[*at] = *choice.get(family);
                }
            }
            Edit::DeleteLine => tokens[at..].iter_mut().take_while(|it| **it != "\n").for_each(|it| *it = ""),
            Edit::Truncate => tokens[at..].fill(""),
        }
    }
    tokens.concat()
}

/// Says whether the compiler accepts the source. A panic or invalid WGSL is an `Err`.
fn compiles(glsl: &Glsl) -> Result<bool, String> {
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

#[derive(Clone, Debug)]
struct Mutant {
    stage: Stage,
    seed: &'static str,
    text: String,
}

impl Mutant {
    fn glsl(&self) -> Glsl {
        Glsl::new(&[(self.stage, &self.text)])
    }
}

fn mutants(seeds: &[(Stage, &'static str)]) -> impl Strategy<Value = Mutant> {
    let others = select(vec![Edit::Rename, Edit::Delete, Edit::Insert, Edit::DeleteLine, Edit::Truncate]);
    let edit = (prop_oneof![Just(Edit::Substitute), others], any::<Index>(), any::<Index>());
    let mutant = |((stage, seed), edits): (_, Vec<_>)| Mutant { stage, seed, text: mutate(seed, &edits) };
    (select(seeds.to_vec()), vec(edit, 1..=2)).prop_map(mutant)
}

/// The distinct mutants that a property has checked to its end. A refused mutant satisfies every property here, so
/// without this count a compiler that refused them all would pass.
#[derive(Default)]
struct Checked(RefCell<BTreeSet<(&'static str, String)>>);

impl Checked {
    fn add(&self, mutant: &Mutant) {
        // An edit may replace a token by itself or only move white space, which tests nothing new.
        let without_space = |text: &str| String::from_iter(text.split_whitespace());
        let text = without_space(&mutant.text);
        if text != without_space(mutant.seed) {
            self.0.borrow_mut().insert((mutant.seed, text));
        }
    }

    /// A mutant changes one or two places, so covering a seed takes about one mutant for each of its statements.
    #[track_caller]
    fn assert_covers(&self, seeds: &[(Stage, &str)]) {
        for (index, &(_, seed)) in seeds.iter().enumerate() {
            let checked = self.0.borrow().iter().filter(|(origin, _)| *origin == seed).count();
            let statements = seed.matches(';').count();
            println!("{checked} mutants of seed {index} were checked");
            assert!(
                checked >= statements,
                "only {checked} mutants of seed {index} compile, for {statements} statements"
            );
        }
    }
}

#[test]
fn a_mutant_is_refused_or_gives_valid_wgsl() {
    let checked = Checked::default();
    for_all(3000, mutants(&SEEDS), |mutant| {
        if compiles(&mutant.glsl())? {
            checked.add(&mutant);
        }
        Ok(())
    });
    checked.assert_covers(&SEEDS);
}

#[test]
fn an_accepted_mutant_can_be_instrumented() {
    let (fragment_seeds, checked) = (&SEEDS[..2], Checked::default());
    let questions = select(vec![Question::Lines, Question::NonFinite, Question::Cost]);
    for_all(1000, (mutants(fragment_seeds), questions), |(mutant, question)| {
        let mut glsl = mutant.glsl();
        if !compiles(&glsl)? {
            return Ok(());
        }
        (glsl.options.loop_budget, glsl.options.question) = (Some(LoopBudget::default()), Some(question));
        checked.add(&mutant);
        compiles(&glsl)?.then_some(()).ok_or_else(|| glsl.compile().to_string())
    });
    checked.assert_covers(fragment_seeds);
}

#[test]
fn an_accepted_mutant_is_flattened_to_valid_glsl() {
    let (seeds, checked) = (&SEEDS[..1], Checked::default());
    for_all(500, mutants(seeds), |mutant| {
        let shader = Shader::new(mutant.stage, Source::new("mutant", &mutant.text));
        let Ok(flat) = flatten(&shader, &Options::default(), &mut NoIncludes, &Surroundings::default()) else {
            let may_be_refused = !compiles(&mutant.glsl())? || mutant.text.contains("sampler2D");
            return may_be_refused.then_some(()).ok_or(mutant.text);
        };
        let whole =
            format!("#version 310 es\nprecision highp float;\n{}void main() {{ {}(); }}", flat.glsl, flat.entry);
        let glsl = Glsl::new(&[(mutant.stage, &whole)]);
        checked.add(&mutant);
        compiles(&glsl)?.then_some(()).ok_or_else(|| glsl.compile().to_string())
    });
    checked.assert_covers(seeds);
}
