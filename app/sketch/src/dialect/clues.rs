//! What a shader's text shows before it is compiled: its directives, the names that it declares, and the names that it
//! expects its host to declare.

use std::collections::HashMap;
use std::ops::Range;

use shaderc_core::{Token, TokenKind, Tokens};

/// A chain of macros that rename each other is followed this far.
const MAX_RENAMINGS: usize = 16;

pub(crate) struct Clues<'a> {
    text: &'a str,
    /// Every token but the comments.
    tokens: Vec<Token<'a>>,
    /// For each name, whether it is used before anything declares it.
    names: HashMap<&'a str, bool>,
    /// The macros that are defined whatever other macros are set, each with the first of its definitions.
    macros: HashMap<&'a str, Directive<'a>>,
}

/// A line that begins with `#`.
pub(crate) struct Directive<'a> {
    pub name: &'a str,
    /// What follows the name, without a trailing comment.
    pub rest: &'a str,
    pub span: Range<usize>,
}

/// A uniform outside of any block that has no initialiser.
pub(crate) struct Uniform<'a> {
    pub ty: &'a str,
    pub name: &'a str,
    /// The `//` comment that ends its line; empty if there is none.
    pub comment: &'a str,
    /// The bytes of the uniform's name.
    pub span: Range<usize>,
}

impl<'a> Clues<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let tokens = Vec::from_iter(Tokens::new(text).filter(|token| token.kind != TokenKind::Comment));
        let mut clues = Self { text, names: names(&tokens), tokens, macros: HashMap::new() };
        clues.macros = clues.unconditional_macros();
        clues
    }

    fn unconditional_macros(&self) -> HashMap<&'a str, Directive<'a>> {
        let (mut macros, lines) = (HashMap::new(), Vec::from_iter(self.directives()));
        let definition = |line: &Directive<'a>| line.rest.split_once(char::is_whitespace).unwrap_or((line.rest, ""));
        // For each open condition, whether it is known to hold.
        let mut conditions = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            match line.name {
                // A default or an include guard: `#ifndef NAME`, and then `#define NAME`.
                "ifndef" => {
                    let defines_it = |next: &Directive<'a>| next.name == "define" && definition(next).0 == line.rest;
                    conditions.push(lines.get(index + 1).is_some_and(defines_it) && !macros.contains_key(line.rest));
                }
                "if" | "ifdef" => conditions.push(false),
                "else" | "elif" if let Some(holds) = conditions.last_mut() => *holds = false,
                "endif" => _ = conditions.pop(),
                "define" if !conditions.contains(&false) => {
                    let (name, body) = definition(line);
                    macros.entry(name).or_insert(Directive { rest: body.trim(), span: line.span.clone(), ..*line });
                }
                _ => {}
            }
        }
        macros
    }

    /// The name that the compiler sees for a token, which a macro may rename.
    fn expanded(&self, token: &Token<'a>) -> &'a str {
        let mut names = vec![token.text];
        while let Some(definition) = names.last().and_then(|name| self.macros.get(name))
            && definition.span.end < token.start
            && is_name(definition.rest)
            && names.len() < MAX_RENAMINGS
            && !names.contains(&definition.rest)
        {
            names.push(definition.rest);
        }
        names[names.len() - 1]
    }

    /// Whether `name` is left in the text after its own macros are expanded.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.names.contains_key(name) && self.macros.get(name).is_none_or(|definition| definition.rest.contains(name))
    }

    /// The tokens of each statement, up to and with its `;`. A statement may begin with what ends a function.
    pub(crate) fn statements(&self) -> impl Iterator<Item = &[Token<'a>]> {
        self.tokens.split_inclusive(|token| token.text == ";")
    }

    /// Whether the first mention of `name` is a use, so that something else must declare it.
    pub(crate) fn expects(&self, name: &str) -> bool {
        self.names.get(name).is_some_and(|&is_use| is_use)
    }

    pub(crate) fn has_directive(&self, name: &str) -> bool {
        self.directives().any(|directive| directive.name == name)
    }

    pub(crate) fn directives(&self) -> impl Iterator<Item = Directive<'a>> {
        self.tokens.split(|token| token.kind == TokenKind::Newline).filter_map(|line| {
            let [hash @ Token { text: "#", .. }, name, ..] = line else { return None };
            let end = line.last()?.span().end;
            Some(Directive { name: name.text, rest: self.text[name.span().end..end].trim(), span: hash.start..end })
        })
    }

    pub(crate) fn has_uniform(&self, ty: &str, name: &str) -> bool {
        self.mentions(name) && self.uniforms().any(|uniform| (uniform.ty, uniform.name) == (ty, name))
    }

    /// The names of the `sampler2D` uniforms, in order.
    pub(crate) fn samplers(&self) -> impl Iterator<Item = &'a str> {
        self.uniforms().filter(|uniform| uniform.ty == "sampler2D").map(|uniform| uniform.name)
    }

    pub(crate) fn uniforms(&self) -> impl Iterator<Item = Uniform<'a>> {
        let declarations = self.tokens.split(|token| token.text == ";").filter_map(|statement| {
            let after = &statement[statement.iter().rposition(|token| token.text == "uniform")? + 1..];
            after.iter().all(|token| !["=", "{"].contains(&token.text)).then_some(after)
        });
        declarations.flat_map(move |declaration| {
            let is_precision = |text: &str| ["lowp", "mediump", "highp"].contains(&text);
            let mut words = declaration.iter().filter(move |token| is_name(token.text) && !is_precision(token.text));
            let ty = words.next().map_or("", |token| self.expanded(token));
            words.map(move |name| Uniform {
                ty,
                name: self.expanded(name),
                comment: line_comment(&self.text[name.span().end..]),
                span: name.span(),
            })
        })
    }
}

/// Whether `text` can be the name of a variable, and so can be written into a prelude.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn line_comment(rest: &str) -> &str {
    let line = rest.split(['\n', '\r']).next().unwrap_or_default();
    line.split_once("//").map_or("", |(_, comment)| comment.trim())
}

fn names<'a>(tokens: &[Token<'a>]) -> HashMap<&'a str, bool> {
    let mut names = HashMap::new();
    let mut parentheses = 0_u32;
    let mut previous = ";";
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "(" => parentheses += 1,
            ")" => parentheses = parentheses.saturating_sub(1),
            name if is_name(name) && previous != "." => {
                let is_assigned = tokens.get(index + 1).is_some_and(|next| next.text == "=");
                let is_declared = match previous {
                    "return" | "else" => false,
                    "," => parentheses == 0 || is_assigned,
                    _ => is_name(previous),
                };
                names.entry(name).or_insert(!is_declared);
            }
            _ => {}
        }
        previous = token.text;
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_expected_if_it_is_used_before_it_is_declared() {
        let clues = Clues::new("float a = b.c, d; /* e */ for (int i = 0, j = 1;;) return max(f, g) + a;");
        let expected = |name: &&str| clues.expects(name);
        let names = ["a", "b", "c", "d", "e", "f", "g", "i", "j"];
        assert_eq!(Vec::from_iter(names.into_iter().filter(expected)), ["b", "f", "g"]);
    }

    #[test]
    fn a_directive_ends_before_its_comment_but_not_within_quotes() {
        let clues = Clues::new("/*\n#hidden\n*/\r\n  # bind \"file://a\" // why\r\nx # y");
        assert_eq!(Vec::from_iter(clues.directives().map(|line| (line.name, line.rest))), [("bind", "\"file://a\"")]);
    }

    #[test]
    fn a_macro_renames_what_follows_it_unless_it_is_conditional() {
        let clues = Clues::new(
            "uniform float a;\n#define a x\n#define b y\n#ifdef C\n#define c z\n#endif\n#define d (e - 1.)\nuniform float b, c;",
        );
        assert_eq!(Vec::from_iter(clues.uniforms().map(|uniform| uniform.name)), ["a", "y", "c"]);
        assert_eq!(["b", "c", "d", "e"].map(|name| clues.mentions(name)), [false, true, false, true]);
    }

    #[test]
    fn a_default_renames_and_so_does_a_chain_of_macros() {
        let clues = Clues::new(
            "#ifndef a\n#define a x\n#else\n#define b y\n#endif\n#define c a\n#define d d\nuniform float a, b, c, d;",
        );
        assert_eq!(Vec::from_iter(clues.uniforms().map(|uniform| uniform.name)), ["x", "b", "x", "d"]);
    }

    #[test]
    fn uniforms_come_with_their_type_and_comment() {
        let clues = Clues::new("uniform highp vec2 a, b; // 0.5\nuniform float c = 1.0;\nuniform Block { float d; };");
        let found = clues.uniforms().map(|uniform| (uniform.ty, uniform.name, uniform.comment));
        assert_eq!(Vec::from_iter(found), [("vec2", "a", "0.5"), ("vec2", "b", "0.5")]);
    }
}
