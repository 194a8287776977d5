//! The preprocessor's part in answering an editor's question.

use super::{Macros, OpenFile, Preprocessor, Token};
use crate::context::Context;
use crate::diagnostic::{Outcome, Reported};
use crate::language::Language;
use crate::source::Span;
use crate::survey::{Item, ItemKind, MARKER};
use crate::{Includes, Location, Options, Source};

/// The tokens before the survey's cursor, and those that `lead` expands to there. The survey is given the macros.
pub(crate) fn until_cursor(
    context: &mut Context,
    sources: &[Source],
    options: &Options,
    includes: &mut dyn Includes,
    lead: &str,
) -> Outcome<(Vec<Token>, Vec<Token>, Language)> {
    let (mut preprocessor, files) = Preprocessor::new(context, sources, options, includes)?;
    // Stopping is a failure, which unwinds whatever directive or macro call the cursor is in.
    _ = preprocessor.read_all(files);
    let macros = preprocessor.macro_items();
    preprocessor.context.survey.as_mut().filter(|survey| survey.has_stopped).ok_or(Reported)?.found = macros;

    let before = std::mem::take(&mut preprocessor.tokens);
    let mut macros = Macros::default();
    preprocessor.macros.iter().for_each(|(name, slot)| macros.entry(name).definition.clone_from(&slot.definition));
    let mut preprocessor =
        Preprocessor { macros, pending: Vec::new(), in_condition: false, nesting: 0, ..preprocessor };
    let lead = OpenFile::new(preprocessor.context, &Source::new(MARKER, lead), None, &[])?;
    preprocessor.read(lead)?;
    Ok((before, preprocessor.tokens, preprocessor.language))
}

impl Preprocessor<'_> {
    fn macro_items(&self) -> Vec<Item> {
        let Context { sources, symbols, .. } = &*self.context;
        let defined = self.macros.iter().filter_map(|(name, slot)| Some((&symbols[name], slot.definition.as_ref()?)));
        let items = defined.map(|(name, definition)| {
            let mut item = match &definition.parameters {
                Some(names) => {
                    Item::callable(ItemKind::Macro, "#define", name, names.iter().map(|&it| symbols[it].into()))
                }
                None => Item::new(ItemKind::Macro, name, format!("#define {name}")),
            };
            for (at, token) in definition.body.iter().enumerate().take(60) {
                item.declaration +=
                    &format!("{}{}", if at == 0 || token.spaced { " " } else { "" }, token.text(symbols));
            }
            item.declared_at(sources, definition.name)
        });
        items.collect()
    }

    /// `span` is the path of an `#include`.
    pub(super) fn survey_include(&mut self, span: Span, source: &Source) {
        let Context { sources, survey, .. } = &mut *self.context;
        if let Some(survey) = survey.as_mut().filter(|survey| survey.is_in(sources, span)) {
            let location = Some(Location::new(&source.name, &source.text, 0..0));
            survey.found = vec![Item {
                location,
                ..Item::new(ItemKind::File, &source.name, format!("#include \"{}\"", source.name))
            }];
        }
    }
}
