//! The numbers and colours in a line of GLSL, and how to write others in their place and in their style.

use std::ops::Range;

use shaderc_core::{Location, TokenClass, TokenKind, Tokens};

use super::buffer::{Buffer, UndoGroup};
use super::syntax::Token;

/// How many lines are searched for the token before a minus that starts a line.
const LOOK_BACK: usize = 16;

/// A number as it is written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Number {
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
    fn parse(written: &str) -> Option<Self> {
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
    pub(crate) fn dragged(&self, points: f64, finer: u8) -> String {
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
    fn with_value(&self, value: f64) -> String {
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
pub(crate) struct Colour {
    /// The characters of the type's name.
    pub name: Range<usize>,
    /// Three, or one for a grey.
    parts: Vec<(Range<usize>, Number)>,
}

impl Colour {
    pub(crate) fn all_in(line: &str, tokens: &[Token]) -> Vec<Self> {
        let tokens = Vec::from_iter(tokens.iter().filter(|token| token.1 != TokenClass::Comment));
        let text = |index: usize| tokens.get(index).map_or("", |token| &line[token.0.clone()]);
        let colour = |at: usize| {
            let count = match (text(at), [1, 3, 5, 7].map(|offset| text(at + offset))) {
                ("vec3", ["(", ",", ",", ")"]) | ("vec4", ["(", ",", ",", ","]) => 3,
                ("vec3", ["(", ")", ..]) => 1,
                _ => return None,
            };
            let part = |index: usize| Some((characters(line, &tokens[index].0), Number::parse(text(index))?));
            let parts = (1..=count).map(|nth| part(at + 2 * nth)).collect::<Option<_>>()?;
            Some(Self { name: characters(line, &tokens[at].0), parts })
        };
        (0..tokens.len()).filter_map(colour).collect()
    }

    /// The characters from the type's name to just after the blue component.
    pub(crate) fn extent(&self) -> Range<usize> {
        self.name.start..self.parts.last().map_or(self.name.end, |part| part.0.end + 1)
    }

    /// The characters from the red component to the blue one.
    pub(crate) fn components(&self) -> Range<usize> {
        self.parts.first().map_or(self.name.end, |part| part.0.start)..self.extent().end - 1
    }

    /// Whether the vector is more likely a colour than a position.
    pub(crate) fn is_plausible(&self) -> bool {
        self.parts.len() == 3 && self.brightness() == 1.0
    }

    /// The divisor that brings a colour brighter than white into range for display.
    pub(crate) fn brightness(&self) -> f64 {
        self.parts.iter().map(|part| part.1.full_value()).fold(1.0, f64::max)
    }

    pub(crate) fn bytes(&self) -> [u8; 3] {
        [0, 1, 2].map(|index| {
            (255.0 * self.parts[index % self.parts.len()].1.full_value() / self.brightness()).round() as u8
        })
    }

    /// The edits that give the colour these `bytes` at this `brightness`. An unchanged component is not rewritten.
    pub(crate) fn edits(&self, bytes: [u8; 3], brightness: f64) -> Vec<(Range<usize>, String)> {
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

impl Buffer {
    /// The number at this character of a line, and its places in the buffer.
    pub(crate) fn number_at(&mut self, line: usize, character: usize) -> Option<(Range<usize>, Number)> {
        let text = self.line(line);
        let tokens = self.tokens(line, &text);
        let byte = text.char_indices().nth(character)?.0;
        let mut at = tokens.iter().position(|token| token.0.contains(&byte))?;
        at += usize::from(&text[tokens[at].0.clone()] == "-" && tokens.get(at + 1)?.0.start == byte + 1);
        let (mut bytes, TokenClass::Literal) = tokens[at].clone() else { return None };
        if text[..bytes.start].ends_with('-') && self.is_negation(line, &text, &tokens[..at - 1]) {
            bytes.start -= 1;
        }
        let number =
            Number { preceded_by: text[..bytes.start].chars().next_back(), ..Number::parse(&text[bytes.clone()])? };
        let Range { start, end } = characters(&text, &bytes);
        Some((self.place(line, start)..self.place(line, end), number))
    }

    /// Rewrites the number that was at `place` when its line was last built. Its value may have changed since, and so may
    /// those of the line's other numbers. Returns `None` if the line has been edited in any other way.
    pub(crate) fn set_number(&mut self, place: &Location, value: f64) -> Option<()> {
        /// How many lines it may have moved by.
        const MAX_DRIFT: usize = 30;
        fn without_numbers(line: &str) -> Vec<&str> {
            Tokens::new(line).map(|token| if token.kind == TokenKind::Number { "" } else { token.text }).collect()
        }
        let (byte, _) = place.source_line.char_indices().nth(place.column as usize - 1)?;
        let index = Tokens::new(&place.source_line).position(|token| token.start == byte)?;
        let (was, code) = (place.line as usize - 1, without_numbers(&place.source_line));
        let nearby = (0..MAX_DRIFT).flat_map(|distance| [Some(was + distance), was.checked_sub(distance)]).flatten();
        let line = nearby.filter(|&it| it < self.line_count()).find(|&it| without_numbers(&self.line(it)) == code)?;

        let text = self.line(line);
        let token = Tokens::new(&text).nth(index)?;
        let original = Number::parse(Tokens::new(&place.source_line).nth(index)?.text)?;
        let Range { start, end } = characters(&text, &token.span());
        let preceded_by = text[..token.start].chars().next_back();
        let new = Number { preceded_by, ..original }.with_value(value);
        self.edit(&[(self.place(line, start)..self.place(line, end), new)], Some(UndoGroup::Tuning));
        Some(())
    }

    pub(crate) fn colours(&mut self, line: usize) -> Vec<Colour> {
        let text = self.line(line);
        Colour::all_in(&text, &self.tokens(line, &text))
    }

    /// Whether a minus after the tokens `before` certainly has no left operand.
    fn is_negation(&mut self, line: usize, text: &str, before: &[Token]) -> bool {
        let precedes_negation = |text: &str, tokens: &[Token]| {
            let (bytes, class) = tokens.iter().rfind(|token| token.1 != TokenClass::Comment)?;
            let opens = *class == TokenClass::Punctuation && !matches!(&text[bytes.clone()], ")" | "]" | "++" | "--");
            Some(opens || *class == TokenClass::Keyword)
        };
        let names_a_macro =
            matches!(before, [.., (word, TokenClass::Directive), _] if text[word.clone()].ends_with("define"));
        let earlier = |line| {
            let text = self.line(line);
            precedes_negation(&text, &self.tokens(line, &text))
        };
        names_a_macro
            || precedes_negation(text, before).or_else(|| (0..line).rev().take(LOOK_BACK).find_map(earlier))
                == Some(true)
    }
}

fn characters(line: &str, bytes: &Range<usize>) -> Range<usize> {
    let start = line[..bytes.start].chars().count();
    start..start + line[bytes.clone()].chars().count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::Language;

    /// `text` after a drag that began on the character after its `|`.
    fn dragged(text: &str, points: f64, finer: u8) -> Option<String> {
        let mut buffer = Buffer::new(&text.replace('|', ""), Language::Glsl);
        let (line, character) = buffer.position(text.chars().position(|c| c == '|').unwrap());
        let (places, number) = buffer.number_at(line, character)?;
        buffer.edit(&[(places, number.dragged(points, finer))], None);
        Some(buffer.text().into())
    }

    #[test]
    fn a_number_moves_by_its_size_and_keeps_its_style() {
        let cases = [
            ("|0.5", 10.0, "0.60"),
            (".|5", 10.0, ".60"),
            ("|1.", 0.4, "1."),
            ("|12.f", -3.0, "11.7f"),
            ("|3.14159", 1.0, "3.24159"),
            ("|800.", 2.0, "820."),
            ("|0.03", 5.0, "0.035"),
            ("|0.", -7.0, "-0.07"),
            ("|1e-3", 50.0, "1.50e-3"),
            ("|64", 20.0, "66"),
            ("|1000", -8.0, "990"),
            ("|2u", -80.0, "0u"),
            ("|0x0Fu", 8.0, "0x10u"),
            ("|017", 8.0, "020"),
            ("/* é */ |1", -16.0, "/* é */ -1"),
        ];
        for (text, points, expected) in cases {
            assert_eq!(dragged(text, points, 0).as_deref(), Some(expected), "{text}");
        }
        assert_eq!(dragged("|0.5", 1.3, 1).as_deref(), Some("0.513"));
    }

    #[test]
    fn passing_zero_leaves_valid_code() {
        let cases = [
            ("f(|-0.5)", 100.0, "f(0.50)"),
            ("return -|0.5;", 50.0, "return 0.00;"),
            ("#define K -|0.5", 100.0, "#define K 0.50"),
            ("f(a, // b\r\n\r\n-|0.5)", 100.0, "f(a, // b\r\n\r\n0.50)"),
            ("return-|1.;", 200.0, "return 1.00;"),
            ("return.|5;", 60.0, "return 1.10;"),
            ("#if N-|1", -16.0, "#if N- -1"),
            ("a-|0.5", -100.0, "a- -0.50"),
            ("a[0] -|0.5", 10.0, "a[0] -0.60"),
            ("a\n-|0.5", -100.0, "a\n- -0.50"),
            ("a - |0.5", -100.0, "a - -0.50"),
        ];
        for (text, points, expected) in cases {
            assert_eq!(dragged(text, points, 0).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn only_numbers_can_be_dragged() {
        for text in ["vec|3", "|true", "// |1.0", "/*\n|1.0 */", "a |- 1", "|09", "1| ", "|-"] {
            assert_eq!(dragged(text, 50.0, 0), None, "{text}");
        }
    }

    #[test]
    fn a_colour_rewrites_only_what_changes() {
        let picked = |text: &str, bytes| {
            let mut buffer = Buffer::new(text, Language::Glsl);
            let colour = buffer.colours(0).pop()?;
            buffer.edit(&colour.edits(bytes, colour.brightness()), None);
            Some(buffer.text().to_string())
        };
        assert_eq!(picked("/*é*/vec3( 1 ,.5,/**/0.2f)", [255, 64, 0]).unwrap(), "/*é*/vec3( 1 ,.251,/**/0.0f)");
        assert_eq!(picked("vec4(0, 0, 0, a * b)", [51, 0, 255]).unwrap(), "vec4(0.2, 0, 1.0, a * b)");
        assert_eq!(picked("vec3(0.2)", [255, 51, 51]).unwrap(), "vec3(1.0, 0.2, 0.2)");
        assert_eq!(picked("vec3(4., 2., 1e0)", [255, 51, 64]).unwrap(), "vec3(4., 0.8, 1e0)");
        assert_eq!(
            ["vec3(a, 0, 0)", "vec3(-1, 0, 0)", "vec2(1, 0)", "vec3(1, 0, 0"].map(|it| picked(it, [0; 3])),
            [const { None }; 4]
        );
    }
}
