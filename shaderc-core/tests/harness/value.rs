//! Scalars, vectors and matrices as tests write them.

use std::fmt;

use shaderc_core::reflect::{Scalar, ValueType};

/// Every scalar, vector and matrix type.
pub(crate) fn all_types() -> impl Iterator<Item = ValueType> {
    let scalars = [Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Bool];
    let vectors = scalars.into_iter().flat_map(|scalar| (1..=4).map(move |rows| (scalar, 1, rows)));
    let matrices = (2..=4).flat_map(|columns| (2..=4).map(move |rows| (Scalar::Float, columns, rows)));
    vectors.chain(matrices).map(|(scalar, columns, rows)| ValueType { scalar, columns, rows })
}

pub(crate) fn type_named(name: &str) -> Result<ValueType, String> {
    all_types().find(|ty| ty.to_string() == name).ok_or_else(|| format!("`{name}` is no type"))
}

/// The GLSL for each component of `variable`, column by column.
pub(crate) fn components_of(variable: &str, ty: ValueType) -> Vec<String> {
    let component = |column, row| match (ty.columns, ty.rows) {
        (1, 1) => variable.to_owned(),
        (1, _) => format!("{variable}[{row}]"),
        _ => format!("{variable}[{column}][{row}]"),
    };
    (0..ty.columns).flat_map(|column| (0..ty.rows).map(move |row| component(column, row))).collect()
}

/// A typed value. `Display` writes it as a constructor.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Value {
    pub ty: ValueType,
    pub components: Vec<f64>,
}

impl Value {
    /// Reads a literal (`1.5`, `-2`, `0xffu`, `true`) or a constructor of literals (`vec2(1, 2)`, `ivec3(0)`).
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let name = match text.split_once('(') {
            Some((name, _)) => name,
            None if text == "true" || text == "false" => "bool",
            None if text.ends_with('u') => "uint",
            None if text.contains('.') => "float",
            None => "int",
        };
        Self::parse_as(type_named(name)?, text)
    }

    pub(crate) fn parse_as(ty: ValueType, text: &str) -> Result<Self, String> {
        let list = text.split_once('(').map_or(text, |(_, rest)| rest.trim_end_matches(')'));
        let numbers: Option<Vec<_>> = list.split(',').map(|literal| number(literal.trim())).collect();
        match numbers {
            Some(components) if components.len() == ty.components() => Ok(Self { ty, components }),
            Some(one) if one.len() == 1 && ty.columns == 1 => Ok(Self { ty, components: one.repeat(ty.components()) }),
            _ => Err(format!("`{text}` is no {ty}")),
        }
    }

    /// Whether `actual` is this value: floats within `tolerance` x (1 + magnitude), anything else exactly.
    pub(crate) fn matches(&self, actual: &Self, tolerance: f64) -> bool {
        let tolerance = if self.ty.scalar == Scalar::Float { tolerance } else { 0.0 };
        let close = |(expected, actual): (&f64, &f64)| (expected - actual).abs() <= tolerance * (1.0 + expected.abs());
        self.ty == actual.ty && self.components.iter().zip(&actual.components).all(close)
    }
}

fn number(literal: &str) -> Option<f64> {
    let digits = literal.trim_end_matches('u');
    match (literal, digits.strip_prefix("0x")) {
        ("true", _) => Some(1.0),
        ("false", _) => Some(0.0),
        (_, Some(hex)) => u32::from_str_radix(hex, 16).ok().map(f64::from),
        (_, None) => digits.parse().ok(),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = if self.ty.scalar == Scalar::Uint { "u" } else { "" };
        let literal = |&component: &f64| match self.ty.scalar {
            Scalar::Float => format!("{component:?}"),
            _ => format!("{component}{suffix}"),
        };
        write!(f, "{}({})", self.ty, self.components.iter().map(literal).collect::<Vec<_>>().join(", "))
    }
}
