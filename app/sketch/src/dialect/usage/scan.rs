//! Splits a GLSL text into its includes and its top-level declarations, in every branch of its `#if`s.

use std::ops::Range;

use shaderc_core::{TokenKind, Tokens};

use crate::dialect::clues::is_name;

#[derive(Default)]
pub(super) struct Scan {
    pub includes: Vec<Include>,
    pub declarations: Vec<Declaration>,
    /// The comments before the first code, leaving aside directives.
    pub opening_comments: Vec<Range<usize>>,
}

pub(super) struct Include {
    /// The bytes between the quotes.
    pub path: Range<usize>,
    /// Whether the line is inside a function or another declaration, so that the included file need declare nothing.
    pub is_nested: bool,
}

/// A function, a macro, a struct or a list of variables. A condition or a stray statement has no names.
#[derive(Default)]
pub(super) struct Declaration {
    pub names: Vec<String>,
    pub mentions: Vec<String>,
}

pub(super) fn scan(text: &str) -> Scan {
    let mut scanner = Scanner::default();
    let mut has_code = false;
    let mut directive: Option<Vec<&str>> = None;
    for token in Tokens::new(text) {
        match (&mut directive, token.kind) {
            (_, TokenKind::Newline) => scanner.directive(&directive.take().unwrap_or_default()),
            (None, TokenKind::Comment) if !has_code => scanner.scan.opening_comments.push(token.span()),
            (_, TokenKind::Comment) => {}
            (Some(words), TokenKind::Quoted) if matches!(words[..], ["include"] | ["pragma", "include"]) => {
                let is_nested = !scanner.statement.is_empty();
                scanner.scan.includes.push(Include { path: token.start + 1..token.span().end - 1, is_nested });
                words.push(token.text);
            }
            (Some(words), _) => words.push(token.text),
            (None, _) if token.text == "#" => directive = Some(Vec::new()),
            (None, _) => {
                has_code = true;
                scanner.code(token.text);
            }
        }
    }
    scanner.directive(&directive.unwrap_or_default());
    scanner.end_statement();
    scanner.scan
}

#[derive(Default)]
struct Scanner<'a> {
    scan: Scan,
    /// The tokens of the top-level statement so far, each with the number of brackets around it.
    statement: Vec<(&'a str, usize)>,
    depth: usize,
    is_function: bool,
    /// The depth at each open `#if`. Its branches may each open the same function.
    conditions: Vec<usize>,
}

impl<'a> Scanner<'a> {
    fn directive(&mut self, words: &[&str]) {
        let (names, mentions) = match words {
            ["define" | "undef", name, body @ ..] => (std::slice::from_ref(name), body),
            ["if" | "ifdef" | "ifndef", condition @ ..] => {
                self.conditions.push(self.depth);
                (&[][..], condition)
            }
            ["elif" | "else", condition @ ..] => {
                self.depth = self.conditions.last().copied().unwrap_or(self.depth);
                (&[][..], condition)
            }
            ["endif", ..] => {
                self.conditions.pop();
                return;
            }
            // These two are from VS Code's shader-toy extension.
            ["iUniform", _, name, ..] => (std::slice::from_ref(name), &[][..]),
            [name, ..] if name.starts_with("iChannel") => (std::slice::from_ref(name), &[][..]),
            _ => return,
        };
        let owned = |words: &[&str]| words.iter().filter(|word| is_name(word)).map(|&word| word.into()).collect();
        self.scan.declarations.push(Declaration { names: owned(names), mentions: owned(mentions) });
    }

    fn code(&mut self, token: &'a str) {
        self.is_function |= token == "{" && self.depth == 0 && matches!(self.statement.last(), Some((")", _)));
        if matches!(token, ")" | "]" | "}") {
            self.depth = self.depth.saturating_sub(1);
        }
        self.statement.push((token, self.depth));
        if matches!(token, "(" | "[" | "{") {
            self.depth += 1;
        } else if self.depth == 0 && (token == ";" || token == "}" && self.is_function) {
            self.end_statement();
        }
    }

    fn end_statement(&mut self) {
        let tokens = std::mem::take(&mut self.statement);
        let is_function = std::mem::take(&mut self.is_function);
        let word = |index: usize| tokens.get(index).map_or("", |&(token, _)| token);
        if matches!(word(0), "" | "precision") {
            return;
        }
        let has_storage = tokens.iter().any(|token| matches!(token, ("uniform" | "buffer" | "in" | "out", 0)));
        // The members of an interface block are global names.
        let members = tokens.iter().position(|&(token, _)| token == "{" && has_storage && !is_function);
        // Prose has pairs of words too, but does not end as a declaration does.
        let is_complete = matches!(word(tokens.len() - 1), ";" | "}");
        // A macro that is called at the top level most likely declares its arguments.
        let is_macro_call = word(1) == "(" && !["layout", "for", "if", "while"].contains(&word(0));
        let mut declaration = Declaration::default();
        let mut is_in_initialiser = false;
        for (index, &(token, depth)) in tokens.iter().enumerate() {
            if depth == 0 && matches!(token, "=" | ",") {
                is_in_initialiser = token == "=";
            }
            let previous = index.checked_sub(1).map_or("", word);
            if !is_name(token) || previous == "." {
                continue;
            }
            let follows_type = matches!(previous, "," | "]" | "}") || !previous.is_empty() && is_name(previous);
            let is_declared = is_complete
                && (depth == 0 || depth == 1 && members.is_some_and(|start| index > start))
                && follows_type
                && !is_in_initialiser
                && matches!(word(index + 1), "(" | "=" | ";" | "," | "[" | "{");
            if is_declared && previous == "]" {
                // In `const float[2] name`, the word before the bracket was a type.
                declaration.mentions.extend(declaration.names.pop());
            }
            if is_declared || is_macro_call && depth == 1 && !is_function {
                declaration.names.push(token.into());
            } else {
                declaration.mentions.push(token.into());
            }
        }
        self.scan.declarations.push(declaration);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declared_names_are_found_in_every_branch() {
        let text = "precision highp float;\r\n#define A(x) b\nconst float[2] c = float[](d, e), f[1] = {g};
            layout(std140, binding = 0) uniform H { vec2 i, j; } k; struct L { int m; };
            #ifdef N\nvoid o(in float p) {\n#else\nvoid o() {\n#endif\n float q; }
            /* float r; */ MAKE(s); Some notes, in prose.";
        let names = Vec::from_iter(scan(text).declarations.into_iter().flat_map(|it| it.names));
        assert_eq!(names, ["A", "c", "f", "H", "i", "j", "k", "L", "o", "o", "s"]);
    }

    #[test]
    fn includes_are_found_in_each_spelling() {
        let text = "#include \"a//b\" // \"x\"\n// #include \"y\"\nvoid f() {\n # pragma include <é>\r\n}";
        let found = Vec::from_iter(scan(text).includes.into_iter().map(|it| (&text[it.path], it.is_nested)));
        assert_eq!(found, [("a//b", false), ("é", true)]);
    }
}
