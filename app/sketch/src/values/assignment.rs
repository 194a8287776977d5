//! A value as the command line and OSC give it.

use std::str::FromStr;

/// `NAME=V[,V...]`.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub values: Vec<f64>,
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, values) = text.split_once('=').ok_or("expected NAME=VALUE, such as tint=1,0.5,0")?;
        let value = |text: &str| match text.trim().to_lowercase().as_str() {
            "true" => Ok(1.0),
            "false" => Ok(0.0),
            number => number.parse().map_err(|_| format!("`{text}` is not a number, `true` or `false`")),
        };
        Ok(Self { name: name.trim().into(), values: values.split(',').map(value).collect::<Result<_, _>>()? })
    }
}
