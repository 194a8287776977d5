//! Tells the sign of a number from a subtraction, by the text on its line.

use std::ops::Range;

use shaderc_core::{TokenKind, Tokens};

/// The bytes of the number at `digits`, with a minus right before it unless that may be a subtraction.
pub fn with_sign(text: &str, digits: Range<usize>) -> Range<usize> {
    let Some(before) = text[..digits.start].strip_suffix('-') else { return digits };
    let code = before.trim_end_matches([' ', '\t']);
    let ends_operand = ["++", "--", "*/"].iter().any(|end| code.ends_with(end)) || before.ends_with('-');
    let is_return =
        code.strip_suffix("return").is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || c == '_'));
    let is_sign = is_return || (code.ends_with(|c| "([{,=+-*/%<>?:&|^".contains(c)) && !ends_operand);
    digits.start - usize::from(is_sign)..digits.end
}

/// The kind and the bytes of each token, where a sign is a part of its number.
pub fn signed_tokens(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    let span = |token: &shaderc_core::Token| match token.kind {
        TokenKind::Number => with_sign(text, token.span()),
        _ => token.span(),
    };
    let mut tokens = Tokens::new(text).map(move |token| (token.kind, span(&token))).peekable();
    std::iter::from_fn(move || {
        let token = tokens.next()?;
        Some(tokens.next_if(|(_, next)| next.start == token.1.start).unwrap_or(token))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minus_is_a_sign_only_where_no_operand_comes_before_it() {
        let text = "f(-1, a -2, b - -3, (c)-4, i++ -5, x*-6, d--7) /**/ -8; return -9; noreturn -10\n-11";
        let numbers = signed_tokens(text).filter(|(kind, _)| *kind == TokenKind::Number);
        let numbers = Vec::from_iter(numbers.map(|(_, bytes)| &text[bytes]));
        assert_eq!(numbers, ["-1", "2", "-3", "4", "5", "-6", "7", "8", "-9", "10", "11"]);
        assert_eq!(signed_tokens("f(-1)").count(), 4);
    }
}
