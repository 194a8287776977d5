//! Answers the protocol's requests from the compiler's assistant.

use gen_lsp_types::{
    CompletionItemKind, DocumentFormattingParams, Position, SymbolKind, TextDocumentPositionParams as Place, Uri,
};
use serde_json::{Value, json};
use shadepad_sketch::assist::{first_of_each_name, manifest_completions};
use shaderc_core::assist::{Item, ItemKind};

use super::capabilities::Capabilities;
use super::places::{byte_at, range_in, range_of};
use super::texts::OpenTexts;

fn meaning(texts: &mut OpenTexts, place: &Place) -> Option<Vec<Item>> {
    texts.ask(&place.text_document.uri, place.position, |cursor, files| cursor.meaning(files))
}

pub(super) fn hover(texts: &mut OpenTexts, place: &Place, capabilities: Capabilities) -> Option<Value> {
    let items = meaning(texts, place)?;
    let code = Vec::from_iter(items.iter().map(|item| item.declaration.as_str())).join("\n");
    if !capabilities.markdown {
        let value = format!("{code}\n{}", items.first()?.description.as_deref().unwrap_or_default());
        return Some(json!({ "contents": { "kind": "plaintext", "value": value.trim_end() } }));
    }
    // A comment is plain text, so whatever Markdown would interpret is escaped.
    let mut value = format!("```glsl\n{code}\n```\n");
    for character in items.first()?.description.iter().flat_map(|text| text.chars()) {
        if "\\`*_<[#".contains(character) {
            value.push('\\');
        }
        value.push(character);
    }
    Some(json!({ "contents": { "kind": "markdown", "value": value.trim_end() } }))
}

pub(super) fn definition(texts: &mut OpenTexts, place: &Place) -> Option<Value> {
    let places = meaning(texts, place)?.into_iter().filter_map(|item| item.location);
    Some(places.filter_map(|it| Some(json!({ "uri": texts.uri_to_read(&it.file)?, "range": range_of(&it) }))).collect())
}

pub(super) fn completion(texts: &mut OpenTexts, place: &Place) -> Option<Value> {
    let items = match texts.text(&place.text_document.uri, true) {
        Some(manifest) => manifest_completions(manifest, byte_at(manifest, place.position)),
        None => texts.ask(&place.text_document.uri, place.position, |cursor, files| cursor.completions(files))?,
    };
    let entry = |(rank, item): (usize, Item)| {
        let mut entry = json!({
            "label": item.name,
            "kind": kinds(item.kind).0,
            "detail": item.declaration,
            "sortText": format!("{rank:05}"),
        });
        if let Some(text) = item.description {
            entry["documentation"] = text.into();
        }
        entry
    };
    Some(first_of_each_name(items).into_iter().enumerate().map(entry).collect())
}

pub(super) fn signature_help(texts: &mut OpenTexts, place: &Place, capabilities: Capabilities) -> Option<Value> {
    let call = texts.ask(&place.text_document.uri, place.position, |cursor, files| cursor.call(files))??;
    let signature = |item: &Item| {
        let units = |byte: usize| item.declaration[..byte].encode_utf16().count();
        let parameters = item.parameters.iter().map(|bytes| match capabilities.parameter_offsets {
            true => json!({ "label": [units(bytes.start), units(bytes.end)] }),
            false => json!({ "label": item.declaration[bytes.clone()] }),
        });
        let documentation = item.description.as_deref().unwrap_or_default();
        json!({ "label": item.declaration, "documentation": documentation, "parameters": Vec::from_iter(parameters) })
    };
    Some(json!({
        "signatures": Vec::from_iter(call.overloads.iter().map(signature)),
        "activeSignature": call.overloads.iter().position(|item| item.parameters.len() > call.argument).unwrap_or(0),
        "activeParameter": call.argument,
    }))
}

pub(super) fn formatting(texts: &OpenTexts, params: &DocumentFormattingParams) -> Option<Value> {
    /// An editor may ask for any width.
    const MAX_INDENT: u32 = 16;
    let (text, options) = (texts.text(&params.text_document.uri, false)?, &params.options);
    let unit = if options.insert_spaces { " ".repeat(options.tab_size.min(MAX_INDENT) as usize) } else { "\t".into() };
    let formatted = shaderc_core::format(text, &unit);
    let edit = json!({ "range": range_in(text, &(0..text.len())), "newText": formatted });
    Some(if formatted == text { json!([]) } else { json!([edit]) })
}

pub(super) fn symbols(texts: &mut OpenTexts, uri: &Uri, capabilities: Capabilities) -> Option<Value> {
    let items = texts.ask(uri, Position { line: 0, character: 0 }, |cursor, files| cursor.symbols(files))?;
    let flat = |item: &Item| {
        let location = json!({ "uri": uri, "range": range_of(item.location.as_ref()?) });
        Some(json!({ "name": item.name, "kind": kinds(item.kind).1, "location": location }))
    };
    Some(items.iter().filter_map(|item| if capabilities.nested_symbols { symbol(item) } else { flat(item) }).collect())
}

fn symbol(item: &Item) -> Option<Value> {
    let name = range_of(item.location.as_ref()?);
    let last = item.members.iter().filter_map(|member| member.location.as_ref()).next_back().map_or(name, range_of);
    let end =
        if (last.end.line, last.end.character) > (name.end.line, name.end.character) { last.end } else { name.end };
    Some(json!({
        "name": item.name,
        "detail": item.declaration,
        "kind": kinds(item.kind).1,
        "range": { "start": name.start, "end": end },
        "selectionRange": name,
        "children": Vec::from_iter(item.members.iter().filter_map(symbol)),
    }))
}

fn kinds(kind: ItemKind) -> (CompletionItemKind, SymbolKind) {
    match kind {
        ItemKind::Member => (CompletionItemKind::Field, SymbolKind::Field),
        ItemKind::Constant | ItemKind::Macro => (CompletionItemKind::Constant, SymbolKind::Constant),
        ItemKind::Function => (CompletionItemKind::Function, SymbolKind::Function),
        ItemKind::Type => (CompletionItemKind::Struct, SymbolKind::Struct),
        ItemKind::Keyword => (CompletionItemKind::Keyword, SymbolKind::Key),
        _ => (CompletionItemKind::Variable, SymbolKind::Variable),
    }
}
