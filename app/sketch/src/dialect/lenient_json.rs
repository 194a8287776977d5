//! Reads JSON as people write it by hand: with comments and trailing commas, keys in any letter case, and numbers,
//! booleans and strings standing in for one another.

use std::collections::BTreeMap;
use std::ops::Range;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use shaderc_core::{Location, Source};

use crate::error::{Error, Result};
use crate::places::place;

/// A piece of JSON within a file.
pub(crate) struct Document<'a> {
    source: &'a Source,
    pub root: Json,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(source: &'a Source, span: Range<usize>) -> Result<Self> {
        // Descriptions often hold tabs, which the parser refuses in a string.
        let text = source.text[span.clone()].replace(|c: char| c < ' ' && c != '\n' && c != '\r', " ");
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let parsed = parse_to_ast(&text, &CollectOptions::default(), &options).map_err(|error| {
            let cause = match error.kind() {
                ParseErrorKind::NestingDepthExceeded => "it nests too deeply".into(),
                kind => kind.to_string().to_lowercase(),
            };
            let start = span.start + error.range().start;
            Error::new(format!("this JSON cannot be read: {cause}")).at(place(source, start..start + 1))
        })?;
        Ok(Self { source, root: parsed.value.map(|value| Json::new(value, span.start)).unwrap_or_default() })
    }

    pub(crate) fn empty(source: &'a Source) -> Self {
        Self { source, root: Json::default() }
    }

    /// Where a string or key is first written, or else the start of the document.
    pub(crate) fn place(&self, string: &str) -> Location {
        let span = self.root.span.clone().unwrap_or_default();
        let quoted = serde_json::Value::from(string).to_string();
        let found = self.source.text[span.clone()].find(&quoted).map(|offset| span.start + offset);
        place(self.source, found.map_or(span.start..span.start, |start| start..start + quoted.len()))
    }
}

/// A value that may be absent or of an unexpected type, in which case it reads as nothing.
#[derive(Default)]
pub(crate) struct Json {
    /// The value's bytes in the file, unless it is absent.
    pub span: Option<Range<usize>>,
    /// The text of a string, a number or a boolean.
    text: Option<String>,
    items: Vec<Json>,
    entries: BTreeMap<String, Json>,
}

static ABSENT: Json = Json { span: None, text: None, items: Vec::new(), entries: BTreeMap::new() };

impl Json {
    /// `offset` is where the parsed text starts in the file.
    fn new(value: Value, offset: usize) -> Self {
        let mut json = Self { span: Some(offset + value.start()..offset + value.end()), ..Self::default() };
        match value {
            Value::StringLit(string) => json.text = Some(string.value.into_owned()),
            Value::NumberLit(_) | Value::BooleanLit(_) => json.text = Some(serde_json::Value::from(value).to_string()),
            Value::Array(array) => json.items.extend(array.elements.into_iter().map(|item| Self::new(item, offset))),
            Value::Object(object) => {
                for property in object.properties {
                    json.entries.insert(property.name.into_string(), Self::new(property.value, offset));
                }
            }
            Value::NullKeyword(_) => {}
        }
        json
    }

    pub(crate) fn get(&self, key: &str) -> &Self {
        self.entries().find(|(name, _)| name.eq_ignore_ascii_case(key)).map_or(&ABSENT, |(_, value)| value)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.entries.iter().map(|(key, value)| (key.as_str(), value))
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = &Self> {
        self.items.iter()
    }

    pub(crate) fn text(&self) -> Option<String> {
        self.text.clone()
    }

    pub(crate) fn number(&self) -> Option<f64> {
        match self.text.as_ref()?.trim().to_lowercase().as_str() {
            "true" => Some(1.0),
            "false" => Some(0.0),
            text => text.parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    pub(crate) fn is_true(&self) -> bool {
        self.number().is_some_and(|number| number != 0.0)
    }

    /// The numbers of a list, or a single number.
    pub(crate) fn numbers(&self) -> Vec<f64> {
        self.items().chain([self]).filter_map(Self::number).collect()
    }

    /// The texts of a list, or a single text.
    pub(crate) fn texts(&self) -> Vec<String> {
        self.items().chain([self]).filter_map(Self::text).collect()
    }
}
