//! Values of any GLSL type, as a trace gives them.

use serde::Serialize;
use serde::ser::Serializer;

use crate::reflect::Scalar;

/// It serialises to numbers, lists and maps. JSON has no NaN and no infinity, so those become `"NaN"`, `"Infinity"`
/// and `"-Infinity"`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An `int` or a `uint`.
    Integer(i64),
    /// A `float`.
    Float(f32),
    /// A vector's components, a matrix's columns or an array's elements.
    List(Vec<Value>),
    /// A struct's members.
    Struct(Vec<(String, Value)>),
}

impl Value {
    /// All of its scalars, in order.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Bool(value) => vec![(*value).into()],
            Self::Integer(value) => vec![*value as f64],
            Self::Float(value) => vec![(*value).into()],
            Self::List(items) => items.iter().flat_map(Self::numbers).collect(),
            Self::Struct(members) => members.iter().flat_map(|(_, value)| value.numbers()).collect(),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Integer(value) => serializer.serialize_i64(*value),
            Self::Float(value) if value.is_finite() => serializer.serialize_f32(*value),
            Self::Float(value) if value.is_nan() => serializer.serialize_str("NaN"),
            Self::Float(value) => serializer.serialize_str(if *value > 0.0 { "Infinity" } else { "-Infinity" }),
            Self::List(items) => serializer.collect_seq(items),
            Self::Struct(members) => serializer.collect_map(members.iter().map(|(name, value)| (name, value))),
        }
    }
}

/// How a run of words makes a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Scalar(Scalar),
    List(Box<Shape>, u32),
    Struct(Vec<(String, Shape)>),
}

impl Shape {
    /// `None` if the words end too soon.
    pub(super) fn read(&self, words: &mut impl Iterator<Item = u32>) -> Option<Value> {
        Some(match self {
            Self::Scalar(Scalar::Bool) => Value::Bool(words.next()? != 0),
            Self::Scalar(Scalar::Int) => Value::Integer(words.next()?.cast_signed().into()),
            Self::Scalar(Scalar::Uint) => Value::Integer(words.next()?.into()),
            Self::Scalar(Scalar::Float) => Value::Float(f32::from_bits(words.next()?)),
            Self::List(item, count) => Value::List((0..*count).map(|_| item.read(words)).collect::<Option<_>>()?),
            Self::Struct(members) => {
                let member = |(name, shape): &(String, Self)| Some((name.clone(), shape.read(words)?));
                Value::Struct(members.iter().map(member).collect::<Option<_>>()?)
            }
        })
    }
}
