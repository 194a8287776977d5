//! Gives a number or a colour in the code a name, which makes it a control.
//!
//! The name is a `#define` near the top of the file. Unlike a uniform, that needs nothing of the host, and unlike a
//! `const` it needs no precision and may stand anywhere, so the file stays valid wherever it was before.

use std::ops::Range;

use shadepad_engine::explore::Literal;
use shadepad_sketch::assist::{Colour, is_name};
use shaderc_core::{TokenKind, Tokens};

use super::buffer::Buffer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LiteralKind {
    Number,
    Colour,
}

/// A literal that can be given a name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Extraction {
    pub kind: LiteralKind,
    /// The places that the name replaces.
    places: Range<usize>,
    /// The macro's body.
    pub value: String,
    /// What the name is multiplied by, for a colour that is brighter than a colour control can be.
    scale: Option<f64>,
}

impl Extraction {
    /// The literal of this kind that the caret is in or touches.
    pub(crate) fn at_caret(buffer: &mut Buffer, kind: LiteralKind) -> Option<Self> {
        let (line, character) = buffer.position(buffer.selection().range().start);
        let text = buffer.line(line);
        // No macro is expanded in other directives.
        if directive(&text).is_some_and(|name| !["define", "if", "elif"].contains(&name)) {
            return None;
        }
        if kind == LiteralKind::Number {
            let found = buffer.number_at(line, character).or_else(|| buffer.number_at(line, character.checked_sub(1)?));
            let (places, mut value) = found.map(|(places, number)| (places, number.written))?;
            let end = places.end - buffer.place(line, 0);
            let literal = Literal::all("", &text).find(|literal| text[..literal.bytes.end].chars().count() == end);
            // The `1` of `vec3(1, y, z)` is to get a float's control.
            if literal.is_some_and(|it| !it.is_integer()) && value.chars().all(|c| c == '-' || c.is_ascii_digit()) {
                value += ".0";
            }
            return Some(Self { kind, places, value, scale: None });
        }
        let colour =
            buffer.colours(line).into_iter().find(|it| (it.name.start..=it.extent().end).contains(&character))?;
        let components = buffer.place(line, colour.components().start)..buffer.place(line, colour.components().end);
        let scale = scale_of(&colour);
        let value = match scale {
            Some(scale) => {
                let [red, green, blue] = colour.values().map(|value| (value / scale) as f32);
                format!("vec3({red:?}, {green:?}, {blue:?})")
            }
            None => format!("vec3({})", buffer.text().slice(components.clone())),
        };
        // A `vec4` keeps its alpha, which may be any expression.
        let end = components.end + buffer.text().chars_at(components.end).position(|c| c == ')' || c == ',')?;
        let is_vec3 = buffer.text().char(end) == ')';
        Some(Self {
            kind,
            places: if is_vec3 { buffer.place(line, colour.name.start)..end + 1 } else { components },
            value,
            scale,
        })
    }

    /// A name after the variable that the line assigns to. That of the function is added to a short one.
    pub(crate) fn likely_name(&self, buffer: &Buffer, is_free: impl Fn(&str) -> bool) -> String {
        let before = buffer.text().slice(..self.places.start).to_string();
        let (mut function, mut variable, mut previous, mut depth) = (None, None, "", 0);
        for token in Tokens::new(&before).filter(|it| !matches!(it.kind, TokenKind::Comment | TokenKind::Newline)) {
            match token.text {
                "(" if depth == 0 => function = Some(previous),
                "{" | "}" => depth += if token.text == "{" { 1 } else { -1 },
                "=" | "+=" | "-=" | "*=" | "/=" => variable = Some(previous),
                _ => {}
            }
            if matches!(token.text, ";" | "{" | "}") {
                variable = None;
            }
            previous = token.text;
        }
        let noun = if self.kind == LiteralKind::Colour { "color" } else { "value" };
        let stem =
            match (function.filter(|name| depth > 0 && !name.starts_with("main")), variable.filter(|it| is_name(it))) {
                (_, Some(variable)) if variable.len() > 2 && !variable.contains("ragColor") => {
                    upper_snake_case(variable)
                }
                (Some(function), variable) => upper_snake_case(&format!("{function}_{}", variable.unwrap_or(noun))),
                (None, _) => noun.to_uppercase(),
            };
        let numbered = (2..1000).map(|number| format!("{stem}_{number}"));
        [stem.clone()].into_iter().chain(numbered).find(|name| is_name(name) && is_free(name)).unwrap_or_default()
    }

    /// Makes both edits as one undo step.
    pub(crate) fn apply(&self, buffer: &mut Buffer, name: &str) {
        let text = buffer.text().to_string();
        let line = definition_line(&text).min(buffer.line_of(self.places.start));
        let is_code = |line: usize| {
            let text = buffer.line(line);
            !text.trim().is_empty() && directive(&text) != Some("define")
        };
        let [above, below] = [line > 0 && is_code(line - 1), is_code(line)].map(|it| if it { "\n" } else { "" });
        let annotation = if self.kind == LiteralKind::Colour { " // @color" } else { "" };
        let definition =
            buffer.with_own_line_ends(&format!("{above}#define {name} {}{annotation}\n{below}", self.value));

        // As in `return.5`, the literal may touch a word.
        let previous = self.places.start.checked_sub(1).map(|place| buffer.text().char(place));
        let space = if previous.is_some_and(|c| c.is_alphanumeric() || c == '_') { " " } else { "" };
        let start = buffer.place(line, 0);
        let name = self.scale.map_or_else(|| name.into(), |scale| format!("({scale:?} * {name})"));
        buffer.edit(&[(start..start, definition), (self.places.clone(), format!("{space}{name}"))], None);
    }
}

/// The white of a colour that has components above 1. Whole numbers that are too large for a light are bytes.
fn scale_of(colour: &Colour) -> Option<f64> {
    let is_bytes = (32.0..=255.0).contains(&colour.brightness()) && colour.values().iter().all(|it| it.fract() == 0.0);
    Some(if is_bytes { 255.0 } else { colour.brightness() }).filter(|&scale| scale > 1.0)
}

fn directive(line: &str) -> Option<&str> {
    let mut tokens = Tokens::new(line);
    tokens.next().filter(|token| token.text == "#").and(tokens.next()).map(|token| token.text)
}

/// The line for a new definition: after the comments and the unconditional directives that open the text, but above a
/// comment that belongs to the first declaration.
fn definition_line(text: &str) -> usize {
    let tokens = Vec::from_iter(Tokens::new(text));
    let (mut end, mut comments_end) = (0, None);
    for line in tokens.split_inclusive(|token| token.kind == TokenKind::Newline) {
        let Some(line_end) = line.last().filter(|it| it.kind == TokenKind::Newline).map(|it| it.span().end) else {
            break;
        };
        let code = Vec::from_iter(line.iter().filter(|it| !matches!(it.kind, TokenKind::Comment | TokenKind::Newline)));
        let is_isf_header = line[0].text.strip_prefix("/*").is_some_and(|it| it.trim_start().starts_with('{'));
        match &code[..] {
            [] if line.len() > 1 && !is_isf_header => comments_end = Some(line_end),
            [] => (end, comments_end) = (line_end, None),
            [hash, name, ..] if hash.text == "#" && !name.text.starts_with("if") && name.text != "include" => {
                (end, comments_end) = (line_end, None);
            }
            [first, ..] => {
                // A comment that opens the file has its title or its licence, unless it describes a control.
                let is_header = end == 0 && !["uniform", "const"].contains(&first.text);
                if is_header {
                    end = comments_end.unwrap_or(end);
                }
                break;
            }
        }
    }
    shaderc_core::Location::new("", text, end..end).line as usize - 1
}

fn upper_snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (previous, next) in std::iter::once('_').chain(name.chars()).zip(name.chars()) {
        if previous.is_lowercase() && next.is_uppercase() {
            snake.push('_');
        }
        snake.push(next.to_ascii_uppercase());
    }
    snake
}

#[cfg(test)]
mod tests {
    use super::super::{Language, Selection};
    use super::LiteralKind::{Colour, Number};
    use super::*;

    /// Names the literal at the `|` as is suggested.
    fn extracted(text: &str, kind: LiteralKind) -> Option<String> {
        let mut buffer = Buffer::new(&text.replace('|', ""), Language::Glsl);
        buffer.select(Selection::at(text.chars().position(|c| c == '|')?));
        let extraction = Extraction::at_caret(&mut buffer, kind)?;
        let name = extraction.likely_name(&buffer, |name| !text.contains(name));
        extraction.apply(&mut buffer, &name);
        Some(buffer.text().to_string())
    }

    #[test]
    fn the_definition_goes_below_what_must_come_first_and_keeps_comments_with_their_subjects() {
        for (before, after) in [
            ("float f(){return-|.5;}", "#define F_VALUE -.5\n\nfloat f(){return F_VALUE;}"),
            (
                "#version 330\r\nfloat sunSize = 2.|;",
                "#version 330\r\n\r\n#define SUN_SIZE 2.\r\n\r\nfloat sunSize = SUN_SIZE;",
            ),
            ("// By é\nvoid main() { f(|1); }\n", "// By é\n\n#define VALUE 1\n\nvoid main() { f(VALUE); }\n"),
            ("vec2 sky = vec2(-|1, 0);", "#define SKY -1.0\n\nvec2 sky = vec2(SKY, 0);"),
            ("// @log\nuniform float a;\nint b = |1;", "#define VALUE 1\n\n// @log\nuniform float a;\nint b = VALUE;"),
            ("/*{\n}*/\nconst int b = |1;\n", "/*{\n}*/\n\n#define VALUE 1\n\nconst int b = VALUE;\n"),
            ("#define VALUE 1\n#define B (x*|2.)\n", "#define VALUE 1\n#define VALUE_2 2.\n#define B (x*VALUE_2)\n"),
            ("#ifdef A\n#define B\n#endif\nint c=|3;", "#define VALUE 3\n\n#ifdef A\n#define B\n#endif\nint c=VALUE;"),
        ] {
            assert_eq!(extracted(before, Number).as_deref(), Some(after));
        }
        assert_eq!([extracted("#version 3|30\n", Number), extracted("a|1; // 2", Number)], [None, None]);
    }

    #[test]
    fn a_colour_is_named_whole_and_an_alpha_stays() {
        let named = |line: &str| extracted(&format!("vec3 pal() {{ {line} }}"), Colour).unwrap();
        assert_eq!(
            named("a = vec3(.1, |.2, 1 );"),
            "#define PAL_A vec3(.1, .2, 1) // @color\n\nvec3 pal() { a = PAL_A; }"
        );
        assert_eq!(
            named("sky = v|ec4(0,.5,1, x);"),
            "#define SKY vec3(0,.5,1) // @color\n\nvec3 pal() { sky = vec4(SKY, x); }"
        );
    }

    #[test]
    fn a_colour_above_white_is_scaled_into_a_controls_range() {
        let named = |line: &str| extracted(line, Colour).unwrap();
        assert_eq!(
            named("top = v|ec3(204, 51, 0) / 255.;"),
            "#define TOP vec3(0.8, 0.2, 0.0) // @color\n\ntop = (255.0 * TOP) / 255.;"
        );
        assert_eq!(
            named("sun = v|ec4(4., 2., .5, 1);"),
            "#define SUN vec3(1.0, 0.5, 0.125) // @color\n\nsun = vec4((4.0 * SUN), 1);"
        );
    }

    #[test]
    fn keywords_built_ins_and_reserved_names_are_no_names() {
        assert!(["SPEED", "a1", "_x"].map(is_name) == [true; 3]);
        assert!(!["", "1a", "a b", "float", "sin", "if", "GL_A", "a__b", "é", "a("].into_iter().any(is_name));
    }
}
