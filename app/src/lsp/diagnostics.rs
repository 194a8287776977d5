//! Checks the sketches of the open files, as `shadepad check` does, and publishes their diagnostics.

use std::collections::BTreeMap;

use gen_lsp_types::{CodeActionParams, DiagnosticSeverity, Position, Range};
use serde_json::{Value, json};
use shadepad_sketch::assist::fix_label;
use shadepad_sketch::authoring::MissingFile;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;
use shadepad_sketch::{dialect, files};
use shaderc_core::{Diagnostic, Location, Severity};

use super::capabilities::Capabilities;
use super::places::{range_in, range_of, uri_of};
use super::texts::OpenTexts;

/// The diagnostics that the editor has been given, by URI.
#[derive(Default)]
pub(super) struct Published(BTreeMap<String, Vec<(Range, Diagnostic)>>);

impl Published {
    /// Gives a notification's parameters for each file that is open, has problems, or had some before.
    pub(super) fn refresh(&mut self, texts: &mut OpenTexts) -> Vec<Value> {
        self.0.retain(|_, problems| !std::mem::take(problems).is_empty());
        let mut checked = Vec::new();
        for file in texts.open_files() {
            let (owner, request) = texts.owner(&file);
            if let Some(uri) = texts.uri(&file.to_string_lossy()) {
                self.0.entry(uri.0).or_default();
            }
            if checked.contains(&owner) {
                continue;
            }
            let mut problems = check(&request);
            problems.retain(|problem| !(owner.is_stray && dialect::is_missing_entry_point(problem)));
            for problem in problems {
                // What has no place in a file of the user's is shown where it was included, or else at the top.
                let mut places = problem.location.iter().chain(problem.related.iter().map(|related| &related.location));
                let placed = places.find_map(|place| Some((texts.uri(&place.file)?, range_of(place))));
                let top = Range { start: Position { line: 0, character: 0 }, end: Position { line: 0, character: 0 } };
                let Some((uri, range)) = placed.or_else(|| Some((texts.uri(&owner.path.to_string_lossy())?, top)))
                else {
                    continue;
                };
                let (known, entry) = (self.0.entry(uri.0).or_default(), (range, problem));
                if !known.iter().any(|(range, problem)| (range, &problem.message) == (&entry.0, &entry.1.message)) {
                    known.push(entry);
                }
            }
            checked.push(owner);
        }
        let converted =
            |problems: &[(Range, Diagnostic)]| Vec::from_iter(problems.iter().map(|problem| convert(problem, texts)));
        self.0.iter().map(|(uri, problems)| json!({ "uri": uri, "diagnostics": converted(problems) })).collect()
    }

    /// The quick fixes for the diagnostics on the lines that are asked about.
    pub(super) fn fixes(&self, texts: &OpenTexts, params: &CodeActionParams, capabilities: Capabilities) -> Value {
        let lines = params.range.start.line..=params.range.end.line;
        let problems = self.0.get(&params.text_document.uri.0).into_iter().flatten();
        let actions = problems.filter(|(range, _)| lines.contains(&range.start.line)).filter_map(|problem| {
            if capabilities.creates_files
                && let Some(missing) = MissingFile::of(&problem.1)
            {
                return Some(create_file(missing, convert(problem, texts)));
            }
            let fix = problem.1.fix.as_ref()?;
            let edit = json!({ "range": range_of(&fix.location), "newText": fix.replacement });
            Some(json!({
                "title": fix_label(fix),
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [convert(problem, texts)],
                "edit": { "changes": { texts.uri(&fix.location.file)?.0: [edit] } },
            }))
        });
        actions.collect()
    }
}

fn create_file(MissingFile { path, text }: MissingFile, diagnostic: Value) -> Value {
    let uri = uri_of(&files::normalised(&path));
    let edit = json!({ "range": range_in("", &(0..0)), "newText": text });
    json!({
        "title": format!("Create {}", path.file_name().unwrap_or_default().display()),
        "kind": "quickfix",
        "diagnostics": [diagnostic],
        "edit": { "documentChanges": [
            { "kind": "create", "uri": uri },
            { "textDocument": { "uri": uri, "version": null }, "edits": [edit] },
        ] },
    })
}

fn check(request: &Request) -> Vec<Diagnostic> {
    Plan::open(request, &mut request.source.files(), |_| {}).1
}

fn convert((range, problem): &(Range, Diagnostic), texts: &OpenTexts) -> Value {
    let location = |place: &Location| Some(json!({ "uri": texts.uri(&place.file)?, "range": range_of(place) }));
    let related = problem
        .related
        .iter()
        .filter_map(|it| Some(json!({ "location": location(&it.location)?, "message": it.message })));
    let elsewhere = problem
        .location
        .iter()
        .filter(|place| location(place).is_none())
        .map(|place| format!("in {}:{}", place.file, place.line));
    let lines = std::iter::once(problem.message.clone()).chain(elsewhere).chain(problem.hints.iter().cloned());
    let mut converted = json!({
        "range": range,
        "severity": if problem.severity == Severity::Error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning },
        "source": "shadepad",
        "message": Vec::from_iter(lines).join("\n"),
        "relatedInformation": Vec::from_iter(related),
    });
    if let Some(code) = &problem.code {
        converted["code"] = code.as_str().into();
    }
    converted
}
