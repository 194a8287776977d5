//! The numbers and colours in a line of GLSL, and how to write others in their place and in their style.

use std::cell::LazyCell;
use std::ops::Range;

use shaderc_core::TokenClass;

/// A range of bytes in a line, and its class.
type Token = (Range<usize>, TokenClass);

/// A number as it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// The text, with its minus unless that may be a subtraction.
    pub written: String,
    /// The value without any exponent, which a drag leaves as it is.
    value: f64,
    form: Form,
    /// The exponent and the letters of the type.
    suffix: String,
    /// The character before the number, with which the new text must not merge into one token.
    preceded_by: Option<char>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Whole,
    Octal,
    Hex { digits: usize },
    Fraction { decimals: usize, has_leading_zero: bool },
}

impl Number {
    pub fn parse(written: &str) -> Option<Self> {
        let digits = written.trim_start_matches('-');
        let hex = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
        let is_digit = |c: char| if hex.is_some() { c.is_ascii_hexdigit() } else { c.is_ascii_digit() || c == '.' };
        let body = hex.unwrap_or(digits);
        let (body, suffix) = body.split_at(body.find(|c| !is_digit(c)).unwrap_or(body.len()));
        let whole = |radix| u32::from_str_radix(body, radix).ok().map(f64::from);
        let (magnitude, form) = if hex.is_some() {
            (whole(16)?, Form::Hex { digits: body.len() })
        } else if body.contains('.') || suffix.starts_with(['e', 'E', 'f', 'F']) {
            let decimals = body.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            (body.parse().ok()?, Form::Fraction { decimals, has_leading_zero: !body.starts_with('.') })
        } else if body.len() > 1 && body.starts_with('0') {
            (whole(8)?, Form::Octal)
        } else {
            (whole(10)?, Form::Whole)
        };
        let value = if written.starts_with('-') { -magnitude } else { magnitude };
        Some(Self { written: written.into(), value, form, suffix: suffix.into(), preceded_by: None })
    }

    pub fn is_integer(&self) -> bool {
        !matches!(self.form, Form::Fraction { .. })
    }

    /// The same number where this character stands before it.
    pub fn after(self, preceded_by: Option<char>) -> Self {
        Self { preceded_by, ..self }
    }

    /// The power of ten of one step of a drag. A hundred steps change the number by about its own size.
    fn scale(&self) -> i32 {
        let by_size = (self.value.abs() / 2.5).log10().ceil() as i32;
        match self.form {
            Form::Fraction { decimals, .. } if self.value == 0.0 => -(decimals.max(2) as i32),
            Form::Fraction { .. } => by_size - 2,
            _ => by_size.max(2) - 2,
        }
    }

    /// The text after a drag over `points`. A fraction moves in steps of `finer` more decimals.
    pub fn dragged(&self, points: f64, finer: u8) -> String {
        const POINTS_TO_A_WHOLE: f64 = 8.0;
        let (steps, scale) = match self.form {
            Form::Fraction { .. } => ((points * 10_f64.powi(finer.into())).round(), self.scale() - i32::from(finer)),
            _ => ((points / POINTS_TO_A_WHOLE).trunc(), self.scale()),
        };
        if steps == 0.0 { self.written.clone() } else { self.format(self.value + steps * 10_f64.powi(scale), -scale) }
    }

    /// Writes `value` in this number's style. A fraction gets at least `min_decimals`.
    fn format(&self, value: f64, min_decimals: i32) -> String {
        let value = if self.suffix.starts_with(['u', 'U']) { value.max(0.0) } else { value };
        let whole = value.abs() as u32;
        let digits = match self.form {
            Form::Whole => whole.to_string(),
            Form::Octal => format!("0{whole:o}"),
            Form::Hex { digits } => format!("0x{whole:0digits$x}"),
            Form::Fraction { decimals, has_leading_zero } => {
                let decimals = decimals.max(min_decimals.max(0) as usize);
                let text = format!("{:.decimals$}{}", value.abs(), if decimals == 0 { "." } else { "" });
                match text.strip_prefix('0') {
                    Some(rest) if !has_leading_zero => rest.into(),
                    _ => text,
                }
            }
        };
        let is_negative = value < 0.0 && digits.contains(|c: char| c.is_ascii_hexdigit() && c != '0');
        let is_joined = match self.preceded_by {
            Some('-') => is_negative,
            Some(last) => (last.is_alphanumeric() || last == '_') && !is_negative && !digits.starts_with('.'),
            None => false,
        };
        format!("{}{}{digits}{}", if is_joined { " " } else { "" }, if is_negative { "-" } else { "" }, self.suffix)
    }

    /// The text for another value, to three significant digits. Any exponent stays.
    pub fn with_value(&self, value: f64) -> String {
        let has_exponent = matches!(self.form, Form::Fraction { .. }) && self.value != 0.0;
        let value = if has_exponent { value * self.value / self.full_value() } else { value };
        self.format(value, if value == 0.0 { 0 } else { 2 - value.abs().log10().floor() as i32 })
    }

    /// The value, with the exponent.
    fn full_value(&self) -> f64 {
        self.written.trim_end_matches(['f', 'F', 'l', 'L']).parse().unwrap_or(self.value)
    }

    /// Writes a component of a colour, to at most three decimals.
    fn format_component(&self, value: f64) -> String {
        let has_leading_zero = !self.written.starts_with('.');
        let decimals = format!("{value:.3}").trim_end_matches('0').split_once('.').map_or(0, |(_, rest)| rest.len());
        let form = Form::Fraction { decimals: decimals.max(1), has_leading_zero };
        let suffix = if self.suffix == "f" { "f" } else { "" }.into();
        Self { form, suffix, ..self.clone() }.format(value, 0)
    }
}

/// A `vec3` or `vec4` whose red, green and blue are plain numbers. Its ranges count from the start of its line.
#[derive(Clone, Debug, PartialEq)]
pub struct Colour {
    /// The characters of the type's name.
    pub name: Range<usize>,
    /// Three, or one for a grey.
    parts: Vec<(Range<usize>, Number)>,
    /// The code around it speaks of geometry, and not of colour.
    is_geometric: bool,
}

/// The beginnings of words in names that tell a colour from a position or a direction.
const COLOUR_WORDS: [&str; 12] =
    ["col", "rgb", "tint", "albedo", "diffuse", "ambient", "emiss", "glow", "sky", "fog", "background", "palette"];
const GEOMETRY_WORDS: [&str; 14] =
    ["pos", "cent", "dir", "norm", "axis", "offset", "origin", "target", "eye", "cam", "size", "cross", "length", "sd"];

/// Whether a word of one of the names begins with one of `beginnings`.
fn has_word<'a>(mut names: impl Iterator<Item = &'a str>, beginnings: &[&str]) -> bool {
    names.any(|name| {
        let is_start = |&(at, letter): &(usize, char)| at == 0 || letter.is_uppercase() || name[..at].ends_with('_');
        let mut words = name.char_indices().filter(is_start).map(|(at, _)| name[at..].to_lowercase());
        words.any(|word| beginnings.iter().any(|beginning| word.starts_with(beginning)))
    })
}

impl Colour {
    pub fn all_in(line: &str, tokens: &[Token]) -> Vec<Self> {
        let tokens = Vec::from_iter(tokens.iter().filter(|token| token.1 != TokenClass::Comment));
        let text = |index: usize| tokens.get(index).map_or("", |token| &line[token.0.clone()]);
        // Most lines have no vector, and a table has hundreds.
        let topics = LazyCell::new(|| {
            [&GEOMETRY_WORDS[..], &COLOUR_WORDS].map(|words| has_word((0..tokens.len()).map(text), words))
        });
        let colour = |at: usize| {
            let count = match (text(at), [1, 3, 5, 7].map(|offset| text(at + offset))) {
                ("vec3", ["(", ",", ",", ")"]) | ("vec4", ["(", ",", ",", ","]) => 3,
                ("vec3", ["(", ")", ..]) => 1,
                _ => return None,
            };
            let part = |index: usize| Some((characters(line, &tokens[index].0), Number::parse(text(index))?));
            let parts = (1..=count).map(|nth| part(at + 2 * nth)).collect::<Option<_>>()?;
            // A colour is seldom subtracted from, as a position is to move a shape.
            let is_subtracted = text(at.wrapping_sub(1)) == "-";
            let [names_geometry, names_colour] = *topics;
            let is_geometric = (is_subtracted || names_geometry) && !names_colour;
            Some(Self { name: characters(line, &tokens[at].0), parts, is_geometric })
        };
        (0..tokens.len()).filter_map(colour).collect()
    }

    /// The characters from the type's name to just after the blue component.
    pub fn extent(&self) -> Range<usize> {
        self.name.start..self.parts.last().map_or(self.name.end, |part| part.0.end + 1)
    }

    /// The characters from the red component to the blue one.
    pub fn components(&self) -> Range<usize> {
        self.parts.first().map_or(self.name.end, |part| part.0.start)..self.extent().end - 1
    }

    /// Whether the vector is more likely a colour than a position.
    pub fn is_plausible(&self) -> bool {
        self.parts.len() == 3 && self.brightness() == 1.0 && !self.is_geometric
    }

    /// The divisor that brings a colour brighter than white into range for display.
    pub fn brightness(&self) -> f64 {
        self.parts.iter().map(|part| part.1.full_value()).fold(1.0, f64::max)
    }

    pub fn values(&self) -> [f64; 3] {
        [0, 1, 2].map(|index| self.parts[index % self.parts.len()].1.full_value())
    }

    pub fn bytes(&self) -> [u8; 3] {
        self.values().map(|value| (255.0 * value / self.brightness()).round() as u8)
    }

    /// The edits that give the colour these `bytes` at this `brightness`. An unchanged component is not rewritten.
    pub fn edits(&self, bytes: [u8; 3], brightness: f64) -> Vec<(Range<usize>, String)> {
        let texts = [0, 1, 2].map(|index| {
            let (number, value) = (&self.parts[index % self.parts.len()].1, f64::from(bytes[index]));
            let stays = (255.0 * number.full_value() / brightness).round() == value;
            if stays { number.written.clone() } else { number.format_component(brightness * value / 255.0) }
        });
        match &self.parts[..] {
            [(range, _)] if bytes != [bytes[0]; 3] => vec![(range.clone(), texts.join(", "))],
            parts => parts.iter().map(|part| part.0.clone()).zip(texts).collect(),
        }
    }
}

/// The characters of a line that these bytes hold.
pub fn characters(line: &str, bytes: &Range<usize>) -> Range<usize> {
    let start = line[..bytes.start].chars().count();
    start..start + line[bytes.clone()].chars().count()
}
