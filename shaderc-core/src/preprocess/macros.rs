//! Defining and undefining macros.

use std::rc::Rc;

use super::{Kind, OpenFile, Preprocessor, Token};
use crate::diagnostic::Outcome;
use crate::language::{EXTENSIONS, is_desktop_only};
use crate::name_log::{MacroDefinition, UseKind};
use crate::occurrence::{Meaning, SymbolKind};
use crate::source::Span;
use crate::symbol::{Symbol, SymbolMap, sym};
use crate::{Source, Version, limits};

pub(super) struct Macro {
    pub name: Span,
    /// Absent for a macro that takes no parentheses.
    pub parameters: Option<Vec<Symbol>>,
    pub body: Vec<Token>,
}

impl Macro {
    fn same_as(&self, other: &Self) -> bool {
        let spelling = |(at, token): (usize, &Token)| (token.kind, token.symbol, at > 0 && token.spaced);
        self.parameters == other.parameters
            && self.body.iter().enumerate().map(spelling).eq(other.body.iter().enumerate().map(spelling))
    }
}

#[derive(Default)]
pub(super) struct Slot {
    pub definition: Option<Rc<Macro>>,
    /// Whether its body is being read, in which its own name is plain text.
    pub active: bool,
}

pub(super) type Macros = SymbolMap<Slot>;

impl Preprocessor<'_> {
    pub(super) fn predefine(&mut self, defines: &[(String, String)]) -> Outcome<()> {
        let (number, profile) = match self.language.version.unwrap_or(Version::Es(100)) {
            Version::Es(number) => (number, Some("GL_ES")),
            Version::Desktop(number) => (number, (number >= 150).then_some("GL_core_profile")),
        };
        self.define_number("__VERSION__", &number.to_string());
        for name in profile.into_iter().chain(["GL_FRAGMENT_PRECISION_HIGH"]) {
            self.define_number(name, "1");
        }
        for (name, value) in defines {
            self.define_option(name, value)?;
        }
        Ok(())
    }

    fn define_number(&mut self, name: &str, value: &str) {
        let (name, symbol) = (self.context.symbols.intern(name), self.context.symbols.intern(value));
        let body = vec![Token { kind: Kind::Number, spaced: false, inert: false, symbol, span: Span::default() }];
        self.macros.entry(name).definition = Some(Rc::new(Macro { name: Span::default(), parameters: None, body }));
    }

    /// Each definition gets a source of its own, so that a line end or a comment in its value cannot reach past it.
    fn define_option(&mut self, name: &str, value: &str) -> Outcome<()> {
        let source = Source::new("<command line>", format!("{name} {value}").replace(['\r', '\n'], " "));
        self.files = vec![OpenFile::new(self.context, &source, None, &[])?];
        let line = self.rest_of_line()?;
        self.define(&line)
    }

    /// The macros named after extensions are many and seldom used, so they have no entries.
    pub(super) fn names_extension(&self, name: Symbol) -> bool {
        let text = &self.context.symbols[name];
        let is_es = !matches!(self.language.version, Some(Version::Desktop(_)));
        text.starts_with("GL_") && EXTENSIONS.contains(&text) && !(is_es && is_desktop_only(text))
    }

    /// Answers `#ifdef`, `#ifndef` and `defined`.
    pub(super) fn is_defined(&mut self, Token { symbol: name, span, .. }: Token) -> bool {
        self.context.log_mention(name, span, Meaning::Macro { is_definition: false });
        match self.macros.get(name).and_then(|slot| slot.definition.as_ref()) {
            Some(definition) => self.context.log_use(definition.name, span, UseKind::Test),
            None => self.log_undefined(name, span),
        }
        matches!(name, sym::LINE_MACRO | sym::FILE_MACRO)
            || self.macros.get(name).is_some_and(|slot| slot.definition.is_some())
            || self.names_extension(name)
    }

    pub(super) fn log_undefined(&mut self, name: Symbol, span: Span) {
        if let Some(names) = &mut self.context.names {
            names.undefined.push((name, span));
        }
    }

    pub(super) fn define(&mut self, line: &[Token]) -> Outcome<()> {
        let name = self.macro_name(line[0])?;
        let is_list = || line[2].kind == Kind::Word || line[2].kind == Kind::CloseParen;
        let (parameters, rest) = match line[1] {
            Token { kind: Kind::OpenParen, spaced: false, span, .. }
                if !is_list() && self.language.follows_nvidia() =>
            {
                self.breach(span, "a macro without parameters needs a space before its `(`".into());
                (None, &line[1..])
            }
            Token { kind: Kind::OpenParen, spaced: false, .. } => {
                let (parameters, rest) = self.parameters(&line[2..])?;
                (Some(parameters), rest)
            }
            _ => (None, &line[1..]),
        };
        let body = rest[..rest.len() - 1].to_vec();
        self.log_definition(line[0], &line[1..line.len() - rest.len()], &body);
        if let Some(paste) = body.first().into_iter().chain(body.last()).find(|token| token.kind == Kind::HashHash) {
            self.breach(paste.span, "`##` needs a token on each side".into());
        }
        if let (Some(names), None) = (&mut self.context.names, &parameters) {
            let body = body.first().zip(body.last()).map(|(first, last)| Span { end: last.span.end, ..first.span });
            names.macros.push(MacroDefinition { name, name_span: line[0].span, body });
        }
        let new = Rc::new(Macro { name: line[0].span, parameters, body });
        if let Some(old) = self.macros.entry(name).definition.replace(new.clone()).filter(|old| !old.same_as(&new)) {
            let message = format!("the macro `{}` is defined again, differently", &self.context.symbols[name]);
            self.language.breach(&mut self.context.reports, new.name, message).related(old.name, "first defined here");
        }
        Ok(())
    }

    /// `head` is the list of parameters, with its punctuation.
    fn log_definition(&mut self, name: Token, head: &[Token], body: &[Token]) {
        if self.context.mentions.is_none() {
            return;
        }
        self.context.log_mention(name.symbol, name.span, Meaning::Macro { is_definition: true });
        for parameter in head.iter().filter(|token| token.kind == Kind::Word) {
            self.context.log_mention(parameter.symbol, parameter.span, Meaning::Declares(SymbolKind::Local));
            for token in body.iter().filter(|token| token.symbol == parameter.symbol) {
                self.context.log_mention(token.symbol, token.span, Meaning::RefersTo(parameter.span));
            }
        }
    }

    pub(super) fn undefine(&mut self, line: &[Token]) -> Outcome<()> {
        let name = self.macro_name(line[0])?;
        self.context.log_mention(name, line[0].span, Meaning::Macro { is_definition: false });
        self.expect_line_end(line[1]);
        self.macros.entry(name).definition = None;
        Ok(())
    }

    fn macro_name(&mut self, token: Token) -> Outcome<Symbol> {
        if token.kind != Kind::Word {
            return self.expected("a macro's name", token);
        }
        let text = &self.context.symbols[token.symbol];
        if text.starts_with("GL_") || matches!(text, "__LINE__" | "__FILE__" | "__VERSION__") {
            self.breach(token.span, format!("the macro name `{text}` is reserved"));
        }
        Ok(token.symbol)
    }

    /// Reads the names after `(`, and returns them with what follows the `)`.
    fn parameters<'t>(&mut self, mut rest: &'t [Token]) -> Outcome<(Vec<Symbol>, &'t [Token])> {
        let mut names = Vec::new();
        if rest[0].kind == Kind::CloseParen {
            return Ok((names, &rest[1..]));
        }
        loop {
            let name = rest[0];
            if name.kind != Kind::Word {
                return self.expected("a parameter's name", name);
            }
            if names.len() == limits::PARAMETERS {
                return self.context.reports.limit(name.span, "parameters", limits::PARAMETERS);
            }
            if names.contains(&name.symbol) {
                let message = format!("the macro has two parameters named `{}`", &self.context.symbols[name.symbol]);
                self.breach(name.span, message);
            }
            names.push(name.symbol);
            match rest[1].kind {
                Kind::CloseParen => return Ok((names, &rest[2..])),
                Kind::Comma if rest[2].kind == Kind::CloseParen => {
                    self.breach(rest[1].span, "a macro's last parameter has no comma after it".into());
                    return Ok((names, &rest[3..]));
                }
                Kind::Comma => rest = &rest[2..],
                _ => return self.expected("`,` or `)`", rest[1]),
            }
        }
    }
}
