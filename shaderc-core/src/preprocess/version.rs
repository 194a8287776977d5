//! The `#version` line, which is read before anything else because it decides how the rest is read.

use super::{Kind, Lexer, OpenFile, Token};
use crate::Version;
use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::symbol::sym;

const DESKTOP: [u16; 13] = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];

/// Moves each file past the `#version` line at its start, and returns the version.
pub(super) fn take(context: &mut Context, mut files: Vec<OpenFile>) -> Outcome<(Option<Version>, Vec<OpenFile>)> {
    let mut declared = None;
    for file in &mut files {
        let mut lexer = file.lexer.clone();
        let Some(line) = version_line(context, &mut lexer) else { continue };
        let version = parse(context, &line)?;
        if let Some(earlier) = declared.replace(version).filter(|earlier| *earlier != version) {
            let message = format!("this source is {version}, but an earlier one is {earlier}");
            return context.reports.error(line[0].span, message).fail();
        }
        file.lexer = lexer;
    }
    Ok((declared, files))
}

/// The tokens after `#version` and the one that ends them, if the text starts with that directive.
fn version_line(context: &mut Context, lexer: &mut Lexer) -> Option<Vec<Token>> {
    let mut tokens = std::iter::repeat_with(|| lexer.next(&mut context.symbols));
    tokens.find(|token| token.kind != Kind::Newline).filter(|token| token.kind == Kind::Hash)?;
    tokens.next().filter(|token| token.symbol == sym::VERSION)?;
    let mut line = Vec::new();
    for token in tokens.take(3) {
        line.push(token);
        if matches!(token.kind, Kind::Newline | Kind::End) {
            break;
        }
    }
    Some(line)
}

fn parse(context: &mut Context, line: &[Token]) -> Outcome<Version> {
    let is_text = |token: &&Token| !matches!(token.kind, Kind::Newline | Kind::End);
    let words: Vec<String> = line.iter().filter(is_text).map(|token| token.text(&context.symbols)).collect();
    let number = words.first().and_then(|word| word.parse::<u16>().ok()).unwrap_or(0);
    let profile: Vec<&str> = words.iter().skip(1).map(String::as_str).collect();
    match (number, &profile[..]) {
        (100, []) | (300 | 310 | 320, ["es"]) => Ok(Version::Es(number)),
        (_, []) | (150.., ["core" | "compatibility"]) if DESKTOP.contains(&number) => Ok(Version::Desktop(number)),
        _ => {
            let report = context.reports.error(line[0].span, format!("there is no GLSL version `{}`", words.join(" ")));
            if let (300 | 310 | 320, []) = (number, &profile[..]) {
                return report.fix(line[0].span, format!("{number} es")).fail();
            }
            report.hint("the versions are 100, 300 es, 310 es, 320 es, 110 to 150, 330, and 400 to 460").fail()
        }
    }
}
