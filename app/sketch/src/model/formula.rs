//! Arithmetic over the screen's size and the sketch's controls, for sizes and counts.

use serde::{Deserialize, Serialize};

/// Parsing and evaluation recurse, so this bounds their depth too.
const LENGTH_LIMIT: usize = 400;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "toml::Value", rename_all = "lowercase")]
pub enum Formula {
    Number(f64),
    Width,
    Height,
    /// The first component of the uniform with this name.
    Control(String),
    Apply(Operator, Vec<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Pow,
    Floor,
    Ceil,
    Round,
    Abs,
    Sqrt,
}

/// Name, operator and number of arguments.
const FUNCTIONS: [(&str, Operator, usize); 8] = [
    ("min", Operator::Min, 2),
    ("max", Operator::Max, 2),
    ("pow", Operator::Pow, 2),
    ("floor", Operator::Floor, 1),
    ("ceil", Operator::Ceil, 1),
    ("round", Operator::Round, 1),
    ("abs", Operator::Abs, 1),
    ("sqrt", Operator::Sqrt, 1),
];

/// What the names in a formula stand for.
pub trait Scope {
    fn screen(&self) -> [u32; 2];
    fn control(&self, name: &str) -> f64;
}

impl Formula {
    /// Reads text such as `ceil(width / cell)`. A name may begin with `$`.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > LENGTH_LIMIT {
            return Err(format!("a formula may have at most {LENGTH_LIMIT} characters"));
        }
        let mut parser = Parser { rest: text };
        let formula = parser.sum()?;
        if parser.rest.trim().is_empty() { Ok(formula) } else { Err(parser.expected("an operator")) }
    }

    pub fn times(self, factor: Self) -> Self {
        Self::Apply(Operator::Multiply, vec![self, factor])
    }

    pub fn over(self, divisor: Self) -> Self {
        Self::Apply(Operator::Divide, vec![self, divisor])
    }

    pub fn value(&self, scope: &dyn Scope) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Width => scope.screen()[0].into(),
            Self::Height => scope.screen()[1].into(),
            Self::Control(name) => scope.control(name),
            Self::Apply(operator, operands) => {
                let operand = |index: usize| operands.get(index).map_or(0.0, |operand| operand.value(scope));
                operator.apply(operand(0), operand(1))
            }
        }
    }

    /// The value, rounded down. A negative value or NaN counts as 0.
    pub fn count(&self, scope: &dyn Scope) -> u32 {
        // 0.29 * 100 is just below 29.
        (self.value(scope) + 1e-6) as u32
    }

    pub(crate) fn prefix_controls(&mut self, prefix: &str) {
        match self {
            Self::Control(name) => *name = format!("{prefix}.{name}"),
            Self::Apply(_, operands) => {
                for operand in operands {
                    operand.prefix_controls(prefix);
                }
            }
            Self::Number(_) | Self::Width | Self::Height => {}
        }
    }

    /// The names of the controls that the formula reads.
    pub fn controls(&self) -> Vec<&str> {
        match self {
            Self::Control(name) => vec![name],
            Self::Apply(_, operands) => operands.iter().flat_map(Self::controls).collect(),
            Self::Number(_) | Self::Width | Self::Height => Vec::new(),
        }
    }
}

impl TryFrom<toml::Value> for Formula {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::Integer(number) => Ok(Self::Number(number as f64)),
            toml::Value::Float(number) if number.is_finite() => Ok(Self::Number(number)),
            toml::Value::String(text) => Self::parse(&text),
            _ => Err("expected a number, or a formula such as \"width / 2\"".into()),
        }
    }
}

impl Operator {
    /// The operator's name in both formulas and GLSL, unless it is written as a sign.
    pub fn function_name(self) -> Option<&'static str> {
        FUNCTIONS.iter().find(|(_, operator, _)| *operator == self).map(|(name, ..)| *name)
    }

    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Pow => a.powf(b),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Round => a.round(),
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

type Parsed = Result<Formula, String>;

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Parsed {
        self.chain([('+', Operator::Add), ('-', Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain([('*', Operator::Multiply), ('/', Operator::Divide)], Self::operand)
    }

    fn chain(&mut self, operators: [(char, Operator); 2], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.into_iter().find(|&(sign, _)| self.eat(sign)) {
            left = Formula::Apply(operator, vec![left, operand(self)?]);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed {
        if self.eat('-') {
            return Ok(self.operand()?.times(Formula::Number(-1.0)));
        }
        if self.eat('(') {
            let inner = self.sum()?;
            self.close()?;
            return Ok(inner);
        }
        self.eat('$');
        match self.word() {
            "" => Err(self.expected("a number or a name")),
            "width" | "WIDTH" => Ok(Formula::Width),
            "height" | "HEIGHT" => Ok(Formula::Height),
            word if word.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                word.parse().map(Formula::Number).map_err(|_| format!("`{word}` is not a number"))
            }
            word if self.eat('(') => self.call(word),
            word => Ok(Formula::Control(word.into())),
        }
    }

    fn call(&mut self, name: &str) -> Parsed {
        let Some((_, operator, wanted)) = FUNCTIONS.into_iter().find(|function| function.0 == name) else {
            return Err(format!("there is no function `{name}`, only {}", FUNCTIONS.map(|entry| entry.0).join(", ")));
        };
        let mut operands = vec![self.sum()?];
        while self.eat(',') {
            operands.push(self.sum()?);
        }
        self.close()?;
        if operands.len() != wanted {
            return Err(format!("`{name}` is given {} arguments but takes {wanted}", operands.len()));
        }
        Ok(Formula::Apply(operator, operands))
    }

    fn close(&mut self) -> Result<(), String> {
        if self.eat(')') { Ok(()) } else { Err(self.expected("`)`")) }
    }

    fn eat(&mut self, sign: char) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(sign) else { return false };
        self.rest = rest;
        true
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {what} at the end of the formula"),
            rest => format!("expected {what} before `{rest}`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Fixed;

    impl Scope for Fixed {
        fn screen(&self) -> [u32; 2] {
            [100, 50]
        }

        fn control(&self, _: &str) -> f64 {
            8.0
        }
    }

    #[test]
    fn formulas_have_the_usual_meaning() {
        for (text, count) in [
            ("1 + 2 * 3", 7),
            ("(1 + 2) * 3", 9),
            ("20 - 5 - 3", 12),
            ("ceil(width / cell)", 13),
            ("max(floor($HEIGHT / 3.0), 1)", 16),
            ("width * .29", 29),
            ("-height", 0),
            ("0 / 0", 0),
        ] {
            assert_eq!(Formula::parse(text).unwrap().count(&Fixed), count, "{text}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, message) in [
            ("width /", "expected a number or a name at the end of the formula"),
            ("(1", "expected `)` at the end of the formula"),
            ("2 é", "expected an operator before `é`"),
            ("1.2.3", "`1.2.3` is not a number"),
            ("max(1)", "`max` is given 1 arguments but takes 2"),
            (&"(".repeat(100_000), "a formula may have at most 400 characters"),
        ] {
            assert_eq!(Formula::parse(text).unwrap_err(), message);
        }
    }
}
