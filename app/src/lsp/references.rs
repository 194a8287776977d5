//! Answers the requests about all places of one symbol: references, highlights and renaming.

use std::collections::BTreeMap;

use gen_lsp_types::{DocumentHighlightKind, Range, TextDocumentPositionParams as Place};
use serde_json::{Value, json};
use shadepad_sketch::assist::{Reference, References};
use shadepad_sketch::error::{Error, Result};

use super::places::range_in;
use super::texts::OpenTexts;

fn find(texts: &mut OpenTexts, place: &Place) -> Option<References> {
    texts.references(&place.text_document.uri, place.position)
}

fn range(references: &References, reference: &Reference) -> Range {
    range_in(&references.texts[&reference.source], &reference.bytes)
}

pub(super) fn all(texts: &mut OpenTexts, place: &Place, with_declarations: bool) -> Option<Value> {
    let references = find(texts, place)?;
    let wanted = references.places.iter().filter(|reference| with_declarations || !reference.is_declaration);
    let location =
        |it: &Reference| Some(json!({ "uri": texts.uri_to_read(&it.source)?, "range": range(&references, it) }));
    Some(wanted.filter_map(location).collect())
}

pub(super) fn highlights(texts: &mut OpenTexts, place: &Place) -> Option<Value> {
    let references = find(texts, place)?;
    let highlight = |reference: &Reference| {
        let kind = if reference.is_declaration { DocumentHighlightKind::Write } else { DocumentHighlightKind::Text };
        json!({ "range": range(&references, reference), "kind": kind })
    };
    Some(references.places.iter().filter(|it| it.source == references.asked.source).map(highlight).collect())
}

pub(super) fn prepare_rename(texts: &mut OpenTexts, place: &Place) -> Result<Option<Value>> {
    let Some(references) = find(texts, place) else { return Ok(None) };
    references.check_is_renamable()?;
    Ok(Some(json!(range(&references, &references.asked))))
}

pub(super) fn rename(texts: &mut OpenTexts, place: &Place, name: &str) -> Result<Value> {
    let references = find(texts, place).ok_or_else(|| Error::new("there is no symbol here"))?;
    references.check_rename(name)?;
    let mut changes = BTreeMap::<String, Vec<Value>>::new();
    for reference in &references.places {
        let uri =
            texts.uri(&reference.source).ok_or_else(|| Error::new(format!("{} cannot be edited", reference.source)))?;
        changes.entry(uri.0).or_default().push(json!({ "range": range(&references, reference), "newText": name }));
    }
    Ok(json!({ "changes": changes }))
}
