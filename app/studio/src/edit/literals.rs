//! Finds and rewrites the numbers and colours in a buffer.

use std::ops::Range;

use shadepad_sketch::assist::{Colour, Number, characters, signed_tokens};
use shaderc_core::{Location, TokenClass, TokenKind};

use super::buffer::{Buffer, UndoGroup};
use super::syntax::Token;

/// How many lines are searched for the token before a minus that starts a line.
const LOOK_BACK: usize = 16;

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
        let number = Number::parse(&text[bytes.clone()])?.after(text[..bytes.start].chars().next_back());
        let Range { start, end } = characters(&text, &bytes);
        Some((self.place(line, start)..self.place(line, end), number))
    }

    /// Rewrites the number, with its sign, that was at `place` when its line was last built. Its value may have changed
    /// since, and so may those of the line's other numbers. Returns `None` if the line has been edited in any other way.
    pub(crate) fn set_number(&mut self, place: &Location, value: f64) -> Option<()> {
        /// How many lines it may have moved by.
        const MAX_DRIFT: usize = 30;
        fn without_numbers(line: &str) -> Vec<&str> {
            signed_tokens(line).map(|(kind, bytes)| if kind == TokenKind::Number { "" } else { &line[bytes] }).collect()
        }
        let (byte, _) = place.source_line.char_indices().nth(place.column as usize - 1)?;
        let index = signed_tokens(&place.source_line).position(|(_, bytes)| bytes.start == byte)?;
        let (was, code) = (place.line as usize - 1, without_numbers(&place.source_line));
        let nearby = (0..MAX_DRIFT).flat_map(|distance| [Some(was + distance), was.checked_sub(distance)]).flatten();
        let line = nearby.filter(|&it| it < self.line_count()).find(|&it| without_numbers(&self.line(it)) == code)?;

        let text = self.line(line);
        let (_, bytes) = signed_tokens(&text).nth(index)?;
        let original = Number::parse(&place.source_line[signed_tokens(&place.source_line).nth(index)?.1])?;
        // The caller gives an integer a fraction only where a float may stand.
        let original = if original.is_integer() && value.fract() != 0.0 { Number::parse("0.0")? } else { original };
        let Range { start, end } = characters(&text, &bytes);
        let new = original.after(text[..bytes.start].chars().next_back()).with_value(value);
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
