//! The defaults that a GL Transition gives its uniforms in comments, as in `uniform vec2 size; // = vec2(4, 2)`.

use std::ops::Range;

use shaderc_core::{Token, TokenKind, Tokens};

use crate::dialect::clues::Uniform;

/// The value in the comment that follows a uniform's name, or else in the one that ends its line.
pub(super) struct CommentedDefault {
    /// `None` if the value is not made of literals.
    pub numbers: Option<Vec<f64>>,
    /// Where the value is written in the source.
    pub bytes: Range<usize>,
}

impl CommentedDefault {
    pub(super) fn find(text: &str, uniform: &Uniform) -> Option<Self> {
        let start = uniform.span.end;
        let mut line = Tokens::new(&text[start..]).take_while(|token| token.kind != TokenKind::Newline);
        let is_comment = |token: &Token| token.kind == TokenKind::Comment;
        let comment = match line.next()? {
            next if is_comment(&next) => next,
            next => {
                std::iter::once(next).chain(line).skip_while(|token| token.text != ";").nth(1).filter(is_comment)?
            }
        };
        let rest = comment.text.get(2..)?.trim_start().strip_prefix('=')?.trim_start();
        let value = rest.split(';').next()?.split("//").next()?.split("*/").next()?.trim_end();
        let value_start = start + comment.span().end - rest.len();
        Some(Self { numbers: numbers(value, uniform.ty), bytes: value_start..value_start + value.len() })
    }
}

/// A literal, or a constructor of literals. A single number fills a whole vector.
fn numbers(value: &str, ty: &str) -> Option<Vec<f64>> {
    let list = value.split_once('(').map_or(Some(value), |(_, rest)| rest.strip_suffix(')'))?;
    let numbers: Vec<f64> = list.split(',').map(crate::model::parse_number).collect::<Option<_>>()?;
    match (ty.split_once("vec"), &numbers[..]) {
        (Some((_, length)), &[only]) => Some(vec![only; length.parse::<u8>().ok()?.into()]),
        _ => Some(numbers),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialect::clues::Clues;

    #[test]
    fn every_form_of_the_specification_is_read() {
        let text = "uniform float a; // = 42.0\r\nuniform bool b;//=true ; // why\r\n\
                    uniform vec2 c /*= vec2(1., -2)*/, none, d/* = vec2(.5) */;\n\
                    uniform ivec2 e, f; // = ivec2(3, 4);\nuniform float unset; // 7\n// = 8";
        let clues = Clues::new(text);
        let found = clues.uniforms().filter_map(|uniform| {
            let default = CommentedDefault::find(text, &uniform)?;
            Some(format!("{} {:?} {}", uniform.name, default.numbers?, &text[default.bytes]))
        });
        let wanted = [
            "a [42.0] 42.0",
            "b [1.0] true",
            "c [1.0, -2.0] vec2(1., -2)",
            "d [0.5, 0.5] vec2(.5)",
            "e [3.0, 4.0] ivec2(3, 4)",
            "f [3.0, 4.0] ivec2(3, 4)",
        ];
        assert_eq!(Vec::from_iter(found), wanted);
    }
}
