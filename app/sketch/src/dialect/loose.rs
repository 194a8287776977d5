//! JSON as people write it by hand: with comments and trailing commas, keys in any letter case, and numbers,
//! booleans and strings standing in for one another.

use std::ops::Range;

use serde_json::Value;
use shaderc_core::{Location, Source};

use crate::error::{Error, Result};
use crate::places::{byte_at, place};

/// The parser recurses.
const DEPTH_LIMIT: usize = 128;

/// A piece of JSON within a file.
pub(crate) struct Document<'a> {
    source: &'a Source,
    span: Range<usize>,
    root: Value,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(source: &'a Source, span: Range<usize>) -> Result<Self> {
        let text = &source.text[span.clone()];
        let invalid = |cause: &str, offset: usize| {
            let start = span.start + offset;
            Error::new(format!("this JSON cannot be read: {cause}")).at(place(source, start..start + 1))
        };
        if let Some(offset) = too_deep(text) {
            return Err(invalid(&format!("it nests more than {DEPTH_LIMIT} deep"), offset));
        }
        let root = json5::from_str(text).map_err(|error| {
            let cause = error.code().map_or_else(|| error.to_string(), |code| code.to_string());
            invalid(&cause, error.position().map_or(text.len(), |at| byte_at(text, at.line, at.column)))
        })?;
        Ok(Self { source, span, root })
    }

    pub(crate) fn empty(source: &'a Source) -> Self {
        Self { source, span: 0..0, root: Value::Null }
    }

    pub(crate) fn root(&self) -> Loose<'_> {
        Loose(&self.root)
    }

    /// Where a string is first written, or else the start. The parser keeps no places.
    pub(crate) fn place(&self, string: &str) -> Location {
        let quoted = Value::from(string).to_string();
        let found = self.source.text[self.span.clone()].find(&quoted).map(|offset| self.span.start + offset);
        place(self.source, found.map_or(self.span.start..self.span.start, |start| start..start + quoted.len()))
    }
}

fn too_deep(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    text.bytes().position(|byte| {
        depth = (depth + usize::from(b"[{".contains(&byte))).saturating_sub(b"]}".contains(&byte).into());
        depth > DEPTH_LIMIT
    })
}

/// A value that may be absent or of an unexpected type, in which case it reads as nothing.
#[derive(Clone, Copy)]
pub(crate) struct Loose<'a>(&'a Value);

impl<'a> Loose<'a> {
    pub(crate) fn get(self, key: &str) -> Self {
        self.entries().find(|(name, _)| name.eq_ignore_ascii_case(key)).map_or(Self(&Value::Null), |(_, value)| value)
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.0.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), Self(value)))
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        self.0.as_array().into_iter().flatten().map(Self)
    }

    pub(crate) fn text(self) -> Option<String> {
        match self.0 {
            Value::String(text) => Some(text.clone()),
            Value::Number(_) | Value::Bool(_) => Some(self.0.to_string()),
            Value::Null | Value::Array(_) | Value::Object(_) => None,
        }
    }

    pub(crate) fn number(self) -> Option<f64> {
        match self.text()?.trim().to_lowercase().as_str() {
            "true" => Some(1.0),
            "false" => Some(0.0),
            text => text.parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    pub(crate) fn is_true(self) -> bool {
        self.number().is_some_and(|number| number != 0.0)
    }

    /// Those of a list, or a single one.
    pub(crate) fn numbers(self) -> Vec<f64> {
        self.items().chain([self]).filter_map(Self::number).collect()
    }

    /// Those of a list, or a single one.
    pub(crate) fn texts(self) -> Vec<String> {
        self.items().chain([self]).filter_map(Self::text).collect()
    }
}
