//! Shadertoy's JSON as it is written, in the API's spelling and in the site's.

use std::ops::Range;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use shaderc_core::Source;

use crate::error::{Error, Result};
use crate::places::{byte_at, place};

/// A project, or a wrapper around one or several.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Document {
    #[serde(rename = "Shader")]
    shader: Option<Box<Document>>,
    #[serde(rename = "Error")]
    error: Option<String>,
    shaders: Vec<Document>,
    pub info: Info,
    pub renderpass: Vec<RenderPass>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Info {
    pub id: Text,
    pub name: Text,
    pub username: Text,
}

#[derive(Debug, Deserialize)]
pub(crate) struct RenderPass {
    pub code: Code,
    #[serde(default)]
    pub name: Text,
    #[serde(default, rename = "type")]
    pub kind: Text,
    #[serde(default)]
    pub inputs: Vec<Input>,
    #[serde(default)]
    pub outputs: Vec<Output>,
}

/// A tab's text.
#[derive(Debug)]
pub(crate) struct Code {
    pub text: String,
    /// The addresses of the string literal in the parsed text. serde gives no offsets, so they are worked out from
    /// these.
    addresses: Range<usize>,
}

impl Code {
    /// The bytes of its literal, quotes included, in the text that it was parsed from.
    pub(crate) fn literal(&self, json: &str) -> Range<usize> {
        self.addresses.start - json.as_ptr().addr()..self.addresses.end - json.as_ptr().addr()
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let literal = <&RawValue>::deserialize(deserializer)?.get();
        let text = serde_json::from_str(literal).map_err(|error| D::Error::custom(cause(&error)))?;
        Ok(Self { text, addresses: literal.as_ptr().addr()..literal.as_ptr().addr() + literal.len() })
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Input {
    pub id: Text,
    pub channel: Text,
    pub sampler: Sampler,
    ctype: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    src: Option<String>,
    filepath: Option<String>,
}

impl Input {
    pub(crate) fn kind(&self) -> &str {
        self.ctype.as_deref().or(self.kind.as_deref()).unwrap_or_default()
    }

    pub(crate) fn path(&self) -> &str {
        self.src.as_deref().or(self.filepath.as_deref()).unwrap_or_default()
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Sampler {
    pub filter: Text,
    pub wrap: Text,
    pub vflip: Text,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Output {
    pub id: Text,
}

/// A value that one spelling writes as a string and another as a number or a boolean.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Value")]
pub(crate) struct Text(pub String);

impl From<Value> for Text {
    fn from(value: Value) -> Self {
        Self(match value {
            Value::String(text) => text,
            Value::Null => String::new(),
            // Tools that keep every number as a float write channel 0 as `0.0`. Adding zero makes -0 into 0.
            Value::Number(number) if number.is_f64() => (number.as_f64().unwrap_or_default() + 0.0).to_string(),
            other => other.to_string(),
        })
    }
}

/// The projects in a file, unwrapped. There is at least one.
pub(crate) fn parse(source: &Source) -> Result<Vec<Document>> {
    let documents = if source.text.trim_start().starts_with('[') {
        serde_json::from_str(&source.text)
    } else {
        serde_json::from_str(&source.text).map(|document| vec![document])
    };
    let mut pending: Vec<Document> = documents.map_err(|error| malformed(source, &error))?;
    pending.reverse();

    let mut projects = Vec::new();
    let mut error_reply = None;
    while let Some(mut document) = pending.pop() {
        pending.extend(document.shaders.drain(..).rev().chain(document.shader.take().map(|inner| *inner)));
        error_reply = error_reply.or(document.error.take());
        if !document.renderpass.is_empty() {
            projects.push(document);
        }
    }
    if projects.is_empty() {
        let message = match error_reply {
            Some(reply) => format!("this is no project but an error reply from Shadertoy: {reply}"),
            None => "this is no Shadertoy project: it has no `renderpass`".into(),
        };
        return Err(Error::new(message).at(place(source, 0..0)));
    }
    Ok(projects)
}

fn malformed(source: &Source, error: &serde_json::Error) -> Error {
    // serde_json's columns count bytes.
    let at = byte_at(&source.text, error.line().saturating_sub(1), 0) + error.column().saturating_sub(1);
    Error::new(format!("this is not Shadertoy's JSON: {}", cause(error))).at(place(source, at..at + 1))
}

/// serde_json's message, without its line and column.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).into()
}
