//! A rough look at a shader's top level, to decide what a prelude must hold before anything can be compiled.

use std::collections::BTreeSet;

use shaderc_core::{Token, TokenKind, Tokens};

/// The tokens of a shader that are not in a comment, a directive or braces.
pub(crate) struct TopLevel<'a> {
    /// Each token, and whether it is inside an `#if`, and so perhaps meant for another tool.
    tokens: Vec<(Token<'a>, bool)>,
}

impl<'a> TopLevel<'a> {
    pub(crate) fn new(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut top_level = Self { tokens: Vec::new() };
        for text in texts {
            top_level.add(Tokens::new(text));
        }
        top_level
    }

    fn add(&mut self, mut tokens: Tokens<'a>) {
        let (mut conditions, mut braces) = (0_u32, 0_u32);
        while let Some(token) = tokens.next() {
            match token.text {
                "#" => {
                    let mut line = tokens.by_ref().take_while(|token| token.kind != TokenKind::Newline).fuse();
                    match line.next().map(|name| name.text) {
                        Some("if" | "ifdef" | "ifndef") => conditions += 1,
                        Some("endif") => conditions = conditions.saturating_sub(1),
                        _ => {}
                    }
                    // The rest of a directive declares nothing.
                    line.for_each(drop);
                }
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                _ => {}
            }
            if braces > 0 {
                tokens.skip_statements();
            } else if token.text != "#" && !matches!(token.kind, TokenKind::Comment | TokenKind::Newline) {
                self.tokens.push((token, conditions > 0));
            }
        }
    }

    /// The variables and functions that are declared whatever macros are set.
    pub(crate) fn globals(&self) -> BTreeSet<&'a str> {
        self.declared(false)
    }

    /// The variables and functions that are declared in any branch of an `#if`, or outside of one.
    pub(crate) fn possible_globals(&self) -> BTreeSet<&'a str> {
        self.declared(true)
    }

    fn declared(&self, with_conditional: bool) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        let mut depth = 0_u32;
        let mut is_after_type = false;
        for (token, _) in self.tokens.iter().filter(|(_, is_conditional)| with_conditional || !is_conditional) {
            let is_word = token.kind == TokenKind::Word;
            match token.text {
                "(" | "[" => depth += 1,
                ")" | "]" => depth = depth.saturating_sub(1),
                name if depth == 0 && is_word && is_after_type => {
                    names.insert(name);
                }
                _ => {}
            }
            is_after_type = is_word || token.text == ",";
        }
        names
    }

    /// For each declaration of `function`, the words and commas between its parentheses.
    pub(crate) fn parameters(&self, function: &str) -> Vec<Vec<&'a str>> {
        let mut declarations = Vec::new();
        for (index, [(ty, _), (name, _), (open, _)]) in self.tokens.array_windows().enumerate() {
            if ty.kind == TokenKind::Word && name.text == function && open.text == "(" {
                let rest = self.tokens[index + 3..].iter().map(|(token, _)| token.text);
                declarations.push(rest.take_while(|&text| text != ")").collect());
            }
        }
        declarations
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globals_are_those_that_are_surely_declared() {
        let text = "float a, b = c; // float d;\r\n#ifdef X\nfloat e;\n#endif\n#define F \\\r\n float f;\n\
                    /* float g; */ void h(float i, int j) { float k; { int l; } } vec2 m;";
        assert_eq!(Vec::from_iter(TopLevel::new([text]).globals()), ["a", "b", "h", "m"]);
    }

    #[test]
    fn parameters_come_from_the_declaration_and_not_from_a_call() {
        let top_level = TopLevel::new(["void g() { return f(1); }", "vec2 f(in /* a, */ float t) {}"]);
        assert_eq!(top_level.parameters("f"), [["in", "float", "t"]]);
        assert!(top_level.parameters("t").is_empty());
    }
}
