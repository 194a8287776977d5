//! Lists the colours in a text for an editor's swatches, and rewrites the one that its picker changes.

use gen_lsp_types::{ColorPresentationParams, Position, Range, Uri};
use serde_json::{Value, json};
use shadepad_sketch::assist::Colour;
use shaderc_core::Highlighter;

use super::texts::OpenTexts;

/// Each vector that is likely a colour, with its range and the text of its line.
fn colours(text: &str) -> Vec<(Range, Colour, String)> {
    let (mut highlighter, mut found) = (Highlighter::default(), Vec::new());
    for (number, line) in (0..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let position = |characters: usize| Position {
            line: number,
            character: line.chars().take(characters).map(|character| character.len_utf16() as u32).sum(),
        };
        for colour in Colour::all_in(line, &highlighter.line(line)).into_iter().filter(Colour::is_plausible) {
            let range = Range { start: position(colour.extent().start), end: position(colour.extent().end) };
            found.push((range, colour, line.to_owned()));
        }
    }
    found
}

pub(super) fn all(texts: &OpenTexts, uri: &Uri) -> Option<Value> {
    let information = |(range, colour, _): (Range, Colour, String)| {
        let [red, green, blue] = colour.values();
        json!({ "range": range, "color": { "red": red, "green": green, "blue": blue, "alpha": 1.0 } })
    };
    Some(colours(texts.text(uri, false)?).into_iter().map(information).collect())
}

pub(super) fn presentations(texts: &OpenTexts, params: &ColorPresentationParams) -> Option<Value> {
    let mut all = colours(texts.text(&params.text_document.uri, false)?).into_iter();
    let (range, colour, line) = all.find(|(range, ..)| range.start == params.range.start)?;
    let bytes = [params.color.red, params.color.green, params.color.blue].map(|value| (255.0 * value).round() as u8);
    let mut text = Vec::from_iter(line.chars().take(colour.extent().end));
    for (characters, number) in colour.edits(bytes, 1.0).into_iter().rev() {
        text.splice(characters, number.chars());
    }
    let label = String::from_iter(&text[colour.extent().start..]);
    Some(json!([{ "label": label, "textEdit": { "range": range, "newText": label } }]))
}
