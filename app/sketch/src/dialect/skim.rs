//! A rough look at a shader's top level, to decide what a prelude must hold before anything can be compiled.

use std::collections::BTreeSet;

/// The words and signs that are in no comment, directive or braces.
pub(crate) struct Skim<'a> {
    tokens: Vec<Token<'a>>,
}

struct Token<'a> {
    text: &'a str,
    /// Inside an `#if`, so perhaps meant for another tool.
    conditional: bool,
}

impl<'a> Skim<'a> {
    pub(crate) fn new(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut tokens = Vec::new();
        for text in texts {
            scan(text, &mut tokens);
        }
        Self { tokens }
    }

    /// The variables and functions that are declared whatever macros are set.
    pub(crate) fn globals(&self) -> BTreeSet<&'a str> {
        self.declared(|token| !token.conditional)
    }

    /// Those too that are declared inside an `#if`.
    pub(crate) fn possible_globals(&self) -> BTreeSet<&'a str> {
        self.declared(|_| true)
    }

    fn declared(&self, counts: fn(&Token) -> bool) -> BTreeSet<&'a str> {
        let (mut names, mut depth, mut previous) = (BTreeSet::new(), 0_u32, ";");
        for token in self.tokens.iter().filter(|token| counts(token)) {
            match token.text {
                "(" | "[" => depth += 1,
                ")" | "]" => depth = depth.saturating_sub(1),
                name if depth == 0 && is_word(name) && (previous == "," || is_word(previous)) => {
                    names.insert(name);
                }
                _ => {}
            }
            previous = token.text;
        }
        names
    }

    /// For each declaration of `function`, the words and commas between its parentheses.
    pub(crate) fn parameters(&self, function: &str) -> Vec<Vec<&'a str>> {
        let declares = |three: &[Token]| is_word(three[0].text) && three[1].text == function && three[2].text == "(";
        let starts = self.tokens.windows(3).enumerate().filter(|(_, three)| declares(three)).map(|(at, _)| at + 3);
        starts
            .map(|at| self.tokens[at..].iter().map(|token| token.text).take_while(|&text| text != ")").collect())
            .collect()
    }
}

fn is_word_part(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_word(text: &str) -> bool {
    text.bytes().next().is_some_and(is_word_part)
}

/// Whether a token is white space, a comment or the joint of two lines.
pub(super) fn is_blank(token: &str) -> bool {
    match token.as_bytes() {
        [b'/', b'/' | b'*', ..] | [b'\\', ..] => true,
        [b'!'..=b'~', ..] => false,
        _ => token.starts_with(char::is_whitespace),
    }
}

fn scan<'a>(mut rest: &'a str, tokens: &mut Vec<Token<'a>>) {
    let (mut conditions, mut braces, mut in_directive) = (0_u32, 0_u32, false);
    loop {
        // Most of a shader lies between braces, where only these signs matter.
        if braces > 0 && !in_directive {
            let skipped = rest.bytes().position(|byte| matches!(byte, b'{' | b'}' | b'#' | b'/'));
            rest = &rest[skipped.unwrap_or(rest.len())..];
        }
        let (text, after) = rest.split_at(token_length(rest));
        rest = after;
        match text {
            "" => return,
            "\n" | "\r" => in_directive = false,
            _ if in_directive || is_blank(text) => {}
            "#" => {
                in_directive = true;
                let directive = rest.trim_start_matches([' ', '\t']);
                conditions += u32::from(directive.starts_with("if"));
                conditions = conditions.saturating_sub(directive.starts_with("endif").into());
            }
            "{" => braces += 1,
            "}" if braces > 1 => braces -= 1,
            _ if braces > 0 && text != "}" => {}
            _ => {
                braces = 0;
                tokens.push(Token { text, conditional: conditions > 0 });
            }
        }
    }
}

pub(super) fn token_length(text: &str) -> usize {
    let end = match text.as_bytes() {
        [b'/', b'*', ..] => text[2..].find("*/").map(|end| end + 4),
        [b'/', b'/', ..] => text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')),
        [b' ', ..] => text.bytes().position(|byte| byte != b' '),
        [b'\\', b'\r', b'\n', ..] => Some(3),
        [b'\\', b'\n', ..] => Some(2),
        _ if is_word(text) => text.bytes().position(|byte| !is_word_part(byte)),
        _ => text.chars().next().map(char::len_utf8),
    };
    end.unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globals_are_those_that_are_surely_declared() {
        let text = "float a, b = c; // float d;\r\n#ifdef X\nfloat e;\n#endif\n#define F \\\r\n float f;\n\
                    /* float g; */ void h(float i, int j) { float k; { int l; } } vec2 m;";
        assert_eq!(Vec::from_iter(Skim::new([text]).globals()), ["a", "b", "h", "m"]);
    }

    #[test]
    fn parameters_come_from_the_declaration_and_not_from_a_call() {
        let skim = Skim::new(["void g() { return f(1); }", "vec2 f(in /* a, */ float t) {}"]);
        assert_eq!(skim.parameters("f"), [["in", "float", "t"]]);
        assert!(skim.parameters("t").is_empty());
    }
}
