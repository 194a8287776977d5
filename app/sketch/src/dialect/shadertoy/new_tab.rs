//! Adds a tab to a project's JSON, and leaves the rest of the text as it is.

use serde_json::json;
use shaderc_core::Source;

use super::outputs::{Output, title};
use super::prelude::PassKind;
use super::project::Project;
use crate::error::{Error, Result};
use crate::request::Request;

/// Returns the new text of the JSON, and the title of the tab. A `kind` of `None` stands for Common. A new buffer reads
/// itself through `iChannel0`.
pub fn with_new_tab(source: &Source, request: &Request, kind: Option<PassKind>, code: &str) -> Result<[String; 2]> {
    let project = Project::read_all(source, request)?.swap_remove(0);
    let is_free = |name: &str| project.tabs.iter().all(|tab| tab.name != name);
    let (type_name, free) = match kind {
        None => ("common", project.common.is_none().then_some(("common", None))),
        Some(PassKind::Sound) => ("sound", is_free("sound").then_some(("sound", None))),
        Some(PassKind::Image) => ("image", is_free("image").then_some(("image", None))),
        Some(kind) => {
            let (type_name, outputs) = if kind == PassKind::Cube {
                ("cubemap", &[Output::CUBE][..])
            } else {
                ("buffer", &Output::BUFFERS[..])
            };
            (type_name, outputs.iter().find(|output| is_free(output.name)).map(|output| (output.name, Some(output))))
        }
    };
    let (name, output) =
        free.ok_or_else(|| Error::new(format!("a Shadertoy project has no room for another {type_name} tab")))?;

    // The site's API writes ids as numbers, and has other names for two keys.
    let is_api = source.text.contains("\"Shader\"");
    let id = output.map(|output| if is_api { json!(output.number) } else { json!(output.key) });
    let feedback = if kind == Some(PassKind::Buffer) { output } else { None };
    let own_input = feedback.map(|output| {
        let [path_key, type_key] = if is_api { ["src", "ctype"] } else { ["filepath", "type"] };
        let sampler =
            json!({ "filter": "linear", "wrap": "clamp", "vflip": "true", "srgb": "false", "internal": "byte" });
        json!({ "id": id, path_key: output.path(), type_key: "buffer", "channel": 0, "sampler": sampler })
    });
    let tab = json!({
        "inputs": Vec::from_iter(own_input),
        "outputs": Vec::from_iter(id.map(|id| json!({ "id": id, "channel": 0 }))),
        "code": code,
        "name": title(name),
        "description": "",
        "type": type_name,
    });

    let last_code = project.literals.iter().map(|literal| literal.end).max().unwrap_or_default();
    let at = last_code + end_of_object(&source.text[last_code..]);
    Ok([format!("{},{tab}{}", &source.text[..at], &source.text[at..]), title(name)])
}

/// The length of what is left of the object in which `rest` begins, with its closing brace.
fn end_of_object(rest: &str) -> usize {
    let (mut depth, mut is_in_string, mut is_escaped) = (1, false, false);
    let is_end = |byte: u8| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => is_in_string ^= true,
            b'{' if !is_in_string => depth += 1,
            b'}' if !is_in_string => depth -= 1,
            _ => {}
        }
        depth == 0
    };
    rest.bytes().position(is_end).map_or(rest.len(), |at| at + 1)
}
