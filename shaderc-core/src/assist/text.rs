//! Reads backwards from a cursor, where the parser cannot help because the statement is not finished.

use std::ops::Range;

use crate::{Highlighter, TokenClass};

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The word that `byte` is in or at either end of. It may be empty.
pub(super) fn word(text: &str, byte: usize) -> Range<usize> {
    text[..byte].trim_end_matches(is_in_word).len()..text.len() - text[byte..].trim_start_matches(is_in_word).len()
}

/// The text up to `byte` with spaces for its comments and quotes. `None` if `byte` is inside one of those.
pub(super) fn code_before(text: &str, byte: usize) -> Option<String> {
    // One more character shows what the cursor is in.
    let (probe, mut code, mut highlighter) = (format!("{} _", &text[..byte]), String::new(), Highlighter::default());
    for whole in
        probe.split_inclusive('\n').flat_map(|line| line.split_inclusive(|c| c == '\r' && !line.ends_with("\r\n")))
    {
        let start = code.len();
        code += whole;
        for (range, class) in highlighter.line(whole.trim_end_matches(['\n', '\r'])) {
            if matches!(class, TokenClass::Comment | TokenClass::Quoted) {
                code.replace_range(start + range.start..start + range.end, &" ".repeat(range.len()));
            }
        }
    }
    code.strip_suffix(" _").map(String::from)
}

/// Such as `1.` or `2e`, but not `a1.`.
pub(super) fn ends_in_number(code: &str) -> bool {
    let token = &code[code.trim_end_matches(|c| is_in_word(c) || c == '.').len()..];
    token.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit())
}

/// Where the `a.b[i].` or `f(x).` that `code` ends with starts; its length if it does not end with a dot.
pub(super) fn base(code: &str) -> usize {
    let mut rest = code;
    while let Some(before) = rest.trim_end().strip_suffix('.') {
        rest = before.trim_end();
        while let Some(opening) = rest.strip_suffix([')', ']']).and_then(unclosed) {
            rest = &rest[..opening];
        }
        rest = rest.trim_end_matches(is_in_word);
    }
    rest.len()
}

/// The last bracket in the statement that has not been closed.
fn unclosed(code: &str) -> Option<usize> {
    let mut depth = 0;
    code.bytes().enumerate().rev().take_while(|(_, byte)| !b";{}".contains(byte)).find_map(|(at, byte)| {
        depth += i32::from(b")]".contains(&byte)) - i32::from(b"([".contains(&byte));
        (depth < 0).then_some(at)
    })
}

/// The name of the innermost call that is still open, and the number of the argument that is being written.
pub(super) fn open_call(code: &str) -> Option<(Range<usize>, usize)> {
    let mut end = code.len();
    loop {
        let opening = unclosed(&code[..end])?;
        let name = word(code, code[..opening].trim_end().len());
        if code[opening..].starts_with('(') && !name.is_empty() {
            let mut depth = 0;
            let is_own_comma = |byte: &u8| {
                depth += i32::from(b"([".contains(byte)) - i32::from(b")]".contains(byte));
                depth == 1 && *byte == b','
            };
            return Some((name, code[opening..end].bytes().filter(is_own_comma).count()));
        }
        end = opening;
    }
}
