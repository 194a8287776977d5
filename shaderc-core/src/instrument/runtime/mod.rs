//! The functions that instruments call. They are written in GLSL, and checked after the stage that they serve.

use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::inspect::Question;
use crate::language::Language;
use crate::syntax::ast::Tree;
use crate::{NoIncludes, Options, Source, Stage, preprocess, syntax};

/// `None` if the stage needs none.
pub(crate) fn parse(context: &mut Context, options: &Options, stage: Stage) -> Outcome<Option<(Tree, Language)>> {
    let (mut sources, mut macros) = (Vec::new(), Vec::new());
    if let Some(budget) = options.loop_budget {
        sources.push(Source::new("<loop budget>", include_str!("budget.glsl")));
        macros.extend((stage != Stage::Vertex || budget.vertex_stage_reports).then_some("REPORTS"));
    }
    if let Some(question) = options.question.as_ref().filter(|_| stage == Stage::Fragment) {
        sources.push(Source::new("<trace>", include_str!("trace.glsl")));
        macros.extend(matches!(question, Question::Value { .. }).then_some("VALUE"));
        macros.extend(matches!(question, Question::Cost).then_some("COST"));
    }
    if options.partial_dispatch && stage == Stage::Compute {
        sources.push(Source::new("<partial dispatch>", include_str!("dispatch.glsl")));
    }
    sources.extend(options.live_numbers.then(|| Source::new("<live numbers>", include_str!("numbers.glsl"))));
    if sources.is_empty() {
        return Ok(None);
    }
    let defines = macros.into_iter().map(|name| (name.into(), String::new())).collect();
    let (tokens, language) =
        preprocess::preprocess(context, &sources, &Options { defines, ..Options::default() }, &mut NoIncludes)?;
    Ok(Some((syntax::parse(context, &tokens)?, language)))
}
