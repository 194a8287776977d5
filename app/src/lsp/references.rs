//! Answers the requests about all places of one symbol: references, highlights and renaming.

use std::collections::BTreeMap;

use gen_lsp_types::{DocumentHighlightKind, Range, TextDocumentPositionParams as Place};
use serde_json::{Value, json};
use shadepad_sketch::assist::{Reference, References};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files;
use shadepad_sketch::project::{self, Renaming};
use shadepad_sketch::request::Request;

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
    let renamed = references.check_rename(name)?;
    let mut changes = BTreeMap::<String, Vec<Value>>::new();
    for reference in &references.places {
        let uri =
            texts.uri(&reference.source).ok_or_else(|| Error::new(format!("{} cannot be edited", reference.source)))?;
        changes.entry(uri.0).or_default().push(json!({ "range": range(&references, reference), "newText": name }));
    }
    if let Some((uri, edit)) = copy_saved_values(texts, references.request(), renamed.controls) {
        changes.insert(uri, vec![edit]);
    }
    Ok(json!({ "changes": changes }))
}

/// An edit of the values file that gives renamed controls their values, keyframes and bindings. The old names keep theirs.
fn copy_saved_values(texts: &OpenTexts, request: &Request, controls: Vec<[String; 2]>) -> Option<(String, Value)> {
    let (path, mut files) = (project::values_path(request), request.source.files());
    let (old_text, old) = (files.source(&path).ok()?, project::read(&path, &mut files).ok()?);
    let mut new = old.clone();
    Renaming { controls, keeps_old: true, ..Renaming::default() }.apply_to(&mut new);
    if new == old {
        return None;
    }
    let text = project::text_for_copy(&new, &path, &path).ok()?;
    let whole = range_in(&old_text.text, &(0..old_text.text.len()));
    Some((texts.uri(&old_text.name)?.0, json!({ "range": whole, "newText": files::decode(text.as_bytes()) })))
}
