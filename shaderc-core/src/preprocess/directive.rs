//! Reads a directive's name and carries out those that are neither macros nor conditions.

use super::{Kind, OpenFile, Preprocessor, Token};
use crate::diagnostic::{Code, Outcome, Severity, nearest};
use crate::language::{EXTENSIONS, Since, since};
use crate::limits;
use crate::source::Span;

const NAMES: [&str; 14] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "error",
    "pragma",
    "extension",
    "version",
    "line",
    "include",
];

impl Preprocessor<'_> {
    /// Carries out the directive whose `#` was just read.
    pub(super) fn directive(&mut self, hash: Span) -> Outcome<()> {
        let word = self.lex()?;
        if matches!(word.kind, Kind::Newline | Kind::End) {
            return Ok(());
        }
        let (name, span) = (self.context.symbols[word.symbol].to_owned(), Span { end: word.span.end, ..hash });
        match &*name {
            "include" if !self.is_skipping() => return self.include(),
            "pragma" if !self.is_skipping() => return self.pragma(),
            _ => {}
        }
        let line = self.rest_of_line()?;
        match &*name {
            "if" | "ifdef" | "ifndef" => self.open_conditional(&name, span, &line),
            "elif" | "else" | "endif" => self.continue_conditional(&name, span, &line),
            _ if self.is_skipping() => Ok(()),
            "define" => self.define(&line),
            "undef" => self.undefine(&line),
            "extension" => self.extension(span, &line),
            "line" => self.line(&line),
            "error" => {
                let text = self.context.sources.text(Span { end: line[line.len() - 1].span.start, ..hash });
                self.context.reports.error(span, text.unwrap_or("#error").trim_end()).fail()
            }
            "version" => {
                let message = "`#version` must come before everything but comments";
                if self.language.version.is_none() || self.language.strict {
                    return self.context.reports.error(span, message).fail();
                }
                self.breach(span, message.into());
                Ok(())
            }
            _ => {
                let message = format!("unknown directive `#{}`", word.text(&self.context.symbols));
                self.context.reports.error(word.span, message).suggest(nearest(&name, NAMES)).fail()
            }
        }
    }

    fn pragma(&mut self) -> Outcome<()> {
        let word = self.lex()?;
        match &self.context.symbols[word.symbol] {
            _ if word.kind == Kind::Newline => return Ok(()),
            "include" => return self.include(),
            "once" => {
                let name = self.file().name.clone();
                self.read_once.insert(name);
            }
            _ => {}
        }
        self.rest_of_line().map(drop)
    }

    fn include(&mut self) -> Outcome<()> {
        let path = self.file().lexer.path();
        let line = self.rest_of_line()?;
        let Some((path, span)) = path else { return self.expected("a path in quotes", line[0]) };
        // Code there would be dropped, and no driver's leniency calls for silence.
        if line[0].kind != Kind::Newline {
            let severity = if self.language.strict { Severity::Error } else { Severity::Warning };
            let message = "nothing may follow the path of an `#include`".into();
            self.context.reports.add(Some(severity), line[0].span, message).hint("move this to a line of its own");
        }

        self.included += 1;
        if self.included > limits::INCLUDES {
            return self.context.reports.limit(span, "includes", limits::INCLUDES);
        }
        let from = self.file().name.clone();
        let source = match self.includes.read(&path, &from) {
            Ok(source) => source,
            Err(cause) => {
                let report = self.context.reports.error(span, format!("cannot include `{path}`: {cause}"));
                return report.code(Code::UnreadableFile(path)).fail();
            }
        };
        self.survey_include(span, &source);
        let is_open = self.files.iter().any(|file| file.name == source.name);
        if self.read_once.contains(&source.name) || self.include_once && is_open {
            return Ok(());
        }
        if self.files.len() > limits::INCLUDE_DEPTH {
            let what = if is_open {
                format!("nested includes, as `{path}` includes itself")
            } else {
                "nested includes".into()
            };
            return self.context.reports.limit(span, &what, limits::INCLUDE_DEPTH);
        }
        if self.include_once {
            self.read_once.insert(source.name.clone());
        }
        let file = OpenFile {
            number: self.file().number,
            ..OpenFile::new(self.context, &source, Some(span), self.replacements)?
        };
        self.files.push(file);
        Ok(())
    }

    fn extension(&mut self, span: Span, line: &[Token]) -> Outcome<()> {
        let &[name, Token { kind: Kind::Colon, .. }, behaviour, end, ..] = line else {
            return self.context.reports.error(span, "expected `#extension NAME : BEHAVIOUR`").fail();
        };
        if name.kind != Kind::Word {
            return self.expected("an extension's name", name);
        }
        self.expect_line_end(end);
        // Only the source that holds the directive counts: a host's prelude may stand before it.
        let file_start = self.context.sources.file(span).map_or(0, |file| file.base);
        if self.tokens.last().is_some_and(|last| self.context.sources.root(last.span).start >= file_start) {
            let report =
                self.language.require(&mut self.context.reports, Since::DESKTOP, span, "`#extension` after other code");
            report.map(|report| report.hint("move it to the top"));
        }
        let text = &self.context.symbols[name.symbol];
        let known = EXTENSIONS.iter().find(|known| **known == text);
        match (&self.context.symbols[behaviour.symbol], known) {
            ("warn" | "disable", _) if text == "all" => {}
            ("require" | "enable", _) if text == "all" => self.breach(name.span, "`all` cannot be enabled".into()),
            (how @ ("require" | "enable" | "warn" | "disable"), Some(known)) => {
                self.language.set_extension(known, how != "disable");
            }
            ("require", None) => {
                self.context.reports.error(name.span, format!("the extension `{text}` is not supported"));
            }
            ("enable" | "warn" | "disable", None) => {
                self.context.reports.warning(name.span, format!("the extension `{text}` is not supported"));
            }
            _ => return self.expected("`require`, `enable`, `warn` or `disable`", behaviour),
        }
        Ok(())
    }

    /// `#line` moves `__LINE__` and `__FILE__`. Diagnostics keep the true place, so that an editor can open it.
    fn line(&mut self, line: &[Token]) -> Outcome<()> {
        const NAMES_THE_NEXT_LINE: Since = since(100, 330);
        let tokens = self.expand_line(line)?;
        let mut rest = &tokens[..];
        let number = self.integer(&mut rest)?;
        let own_line = i64::from(self.context.sources.line(line[line.len() - 1].span));
        let named_line = own_line + i64::from(self.language.has(NAMES_THE_NEXT_LINE));
        self.file().line_shift = i64::from(number as i32) - named_line;
        if rest[0].kind != Kind::Newline && &self.context.symbols[rest[0].symbol] != "\"" {
            self.file().number = self.integer(&mut rest)?;
            self.expect_line_end(rest[0]);
        }
        Ok(())
    }
}
