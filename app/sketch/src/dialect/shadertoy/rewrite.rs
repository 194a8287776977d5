//! Writes a project back in the form of the site's API, with its own text.

use serde_json::{Value, json};
use shaderc_core::{Replacement, Source};

use super::outputs::Output;
use super::project::Project;
use crate::error::{Error, Result};
use crate::request::Request;

/// The project that `request` opens from `source`. Its tabs change only by the replacements.
pub fn rewrite(source: &Source, request: &Request, replacements: &[Replacement]) -> Result<Value> {
    let lost = || Error::new("cannot find the project in its file");
    let project = Project::read_all(source, request)?.into_iter().next().ok_or_else(lost)?;
    let codes = project.common.iter().chain(project.tabs.iter().map(|tab| &tab.code));
    let literals = codes.zip(&project.literals).map(|(code, bytes)| {
        Replacement::new(&source.name, bytes.clone(), Value::from(replaced(code, replacements)).to_string())
    });
    let root = serde_json::from_str(&replaced(source, &Vec::from_iter(literals))).map_err(|_| lost())?;

    let is_wanted = |(index, document): &(usize, Value)| {
        let id = document["info"]["id"].as_str().filter(|id| !id.is_empty());
        id.map_or((index + 1).to_string(), String::from) == project.id
    };
    let (_, mut document) = documents(root).into_iter().enumerate().find(is_wanted).ok_or_else(lost)?;
    for pass in document["renderpass"].as_array_mut().into_iter().flatten() {
        for key in ["inputs", "outputs"] {
            for entry in pass.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten() {
                respell(entry);
            }
        }
    }
    Ok(json!({ "Shader": document }))
}

/// The source's text with those of the replacements that are in it. Several passes may list the same one.
pub fn replaced(source: &Source, replacements: &[Replacement]) -> String {
    let mut own = Vec::from_iter(replacements.iter().filter(|it| it.file == source.name));
    own.sort_by_key(|it| it.bytes.start);
    own.dedup();
    let mut text = source.text.to_string();
    for replacement in own.into_iter().rev() {
        text.replace_range(replacement.bytes.clone(), &replacement.text);
    }
    text
}

/// The projects in a file, unwrapped.
fn documents(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.into_iter().flat_map(documents).collect(),
        _ if value["renderpass"].as_array().is_some_and(|passes| !passes.is_empty()) => vec![value],
        Value::Object(mut wrapper) => {
            ["Shader", "shaders"].into_iter().filter_map(|key| wrapper.remove(key)).flat_map(documents).collect()
        }
        _ => Vec::new(),
    }
}

/// The site's own exports name some keys and the buffers differently from its API.
fn respell(entry: &mut Value) {
    let Some(entry) = entry.as_object_mut() else { return };
    for (site, api) in [("type", "ctype"), ("filepath", "src")] {
        if let Some(value) = entry.remove(site) {
            entry.entry(api).or_insert(value);
        }
    }
    if let Some(output) = Output::all().find(|output| entry.get("id").is_some_and(|id| id == output.key)) {
        entry.insert("id".into(), output.number.into());
    }
}
