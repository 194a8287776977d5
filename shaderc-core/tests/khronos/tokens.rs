//! Splits a case file into tokens.

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A name, a number or one mark of punctuation.
    Word(&'a str),
    /// What stands between single quotation marks.
    Quoted(&'a str),
    /// What stands between doubled quotation marks, unescaped and unindented.
    Source(String),
}

pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        if first == '#' {
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
        } else if let Some(inside) = rest.strip_prefix("\"\"") {
            let (source, after) = inside.split_once("\"\"").ok_or("a source is not closed")?;
            tokens.push(Token::Source(unindent(&unescape(source))));
            rest = after;
        } else if let Some(inside) = rest.strip_prefix('"') {
            let (quoted, after) = inside.split_once('"').ok_or("a string is not closed")?;
            tokens.push(Token::Quoted(quoted));
            rest = after;
        } else {
            let end = rest.find(|it: char| !it.is_alphanumeric() && !"_.+-".contains(it)).unwrap_or(rest.len());
            let (word, after) = rest.split_at(end.max(first.len_utf8()));
            tokens.push(Token::Word(word));
            rest = after;
        }
        rest = rest.trim_start();
    }
    Ok(tokens)
}

fn unescape(source: &str) -> String {
    let mut characters = source.chars();
    let next = || match characters.next()? {
        '\\' => characters.next().map(|escaped| match escaped {
            'n' => '\n',
            't' => '\t',
            other => other,
        }),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

/// Drops the rest of the opening line and the first line's indentation, both of which GLSL would notice:
/// `#version` must be on line 1, and a continued line can split a token.
fn unindent(source: &str) -> String {
    let source = source.trim_start_matches(' ');
    let source = source.strip_prefix('\n').unwrap_or(source);
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = indentation(source);
    source.split_inclusive('\n').map(|line| &line[common.min(indentation(line))..]).collect()
}
