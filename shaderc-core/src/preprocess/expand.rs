//! Macro expansion, by C's rules.
//!
//! A macro's body is put in front of the unread text and read again, with a marker after it. Until the marker is
//! reached the macro is active, and its name is plain text for good.

use super::lexer::scan;
use super::macros::Macro;
use super::{Kind, Preprocessor, Token};
use crate::diagnostic::Outcome;
use crate::limits;
use crate::name_log::UseKind;
use crate::occurrence::Meaning;
use crate::source::Span;
use crate::symbol::{Symbol, sym};

pub(super) enum Pending {
    Token(Token),
    EndOfMacro(Symbol),
}

struct Argument {
    written: Vec<Token>,
    expanded: Option<Vec<Token>>,
}

impl Preprocessor<'_> {
    pub(super) fn next_expanded(&mut self) -> Outcome<Token> {
        loop {
            let token = self.next_unexpanded()?;
            if token.kind != Kind::Word || token.inert {
                return Ok(token);
            }
            let slot = self.macros.get(token.symbol).filter(|_| !(self.in_condition && token.symbol == sym::DEFINED));
            let Some(definition) = slot.and_then(|slot| slot.definition.clone()) else {
                return self.special_name(token);
            };
            if !self.expand(token, &definition)? {
                return Ok(token);
            }
        }
    }

    /// Expands `tokens` as if nothing followed them.
    pub(super) fn expand_alone(&mut self, tokens: &[Token]) -> Outcome<Vec<Token>> {
        let Some(&last) = tokens.last() else { return Ok(Vec::new()) };
        if self.nesting == limits::NESTING {
            return self.context.reports.limit(last.span, "nested macro calls", limits::NESTING);
        }
        self.nesting += 1;
        self.pending.push(Pending::Token(Token { kind: Kind::End, ..last }));
        self.pending.extend(tokens.iter().rev().copied().map(Pending::Token));
        let mut expanded = Vec::with_capacity(tokens.len());
        loop {
            match self.next_expanded()? {
                Token { kind: Kind::End, .. } => break,
                token => expanded.push(token),
            }
        }
        self.nesting -= 1;
        Ok(expanded)
    }

    pub(super) fn spend(&mut self, tokens: usize, span: Span) -> Outcome<()> {
        self.work += tokens;
        if self.work > limits::TOKENS {
            return self.context.reports.limit(span, "tokens in macros and their expansions", limits::TOKENS);
        }
        Ok(())
    }

    #[inline]
    fn next_unexpanded(&mut self) -> Outcome<Token> {
        loop {
            match self.pending.pop() {
                None => return self.next_from_file(),
                Some(Pending::EndOfMacro(name)) => self.macros.entry(name).active = false,
                Some(Pending::Token(mut token)) => {
                    token.inert |= self.macros.get(token.symbol).is_some_and(|slot| slot.active);
                    return Ok(token);
                }
            }
        }
    }

    /// The number that `token` stands for, if it is one of the names that have no definition; else `token`.
    fn special_name(&mut self, token: Token) -> Outcome<Token> {
        let value = match token.symbol {
            sym::LINE_MACRO => {
                i64::from(self.context.sources.line(self.context.sources.root(token.span).after()))
                    + self.file().line_shift
            }
            sym::FILE_MACRO => self.file().number,
            sym::DEFINED if self.in_condition => i64::from(self.defined()?),
            name if self.in_condition && self.names_extension(name) => 1,
            _ => return Ok(token),
        };
        let symbol = match value {
            ..=0 => sym::ZERO,
            1 => sym::ONE,
            _ => self.context.symbols.intern(&value.to_string()),
        };
        Ok(Token { kind: Kind::Number, symbol, ..token })
    }

    fn defined(&mut self) -> Outcome<bool> {
        let first = self.next_unexpanded()?;
        let name = if first.kind == Kind::OpenParen { self.next_unexpanded()? } else { first };
        if name.kind != Kind::Word {
            return self.expected("a macro's name after `defined`", name);
        }
        if first.kind == Kind::OpenParen {
            let close = self.next_unexpanded()?;
            if close.kind != Kind::CloseParen {
                return self.expected("`)`", close);
            }
        }
        Ok(self.is_defined(name))
    }

    /// Replaces a use of a macro by its body. Returns false if it needs arguments and has none.
    fn expand(&mut self, name: Token, definition: &Macro) -> Outcome<bool> {
        let (mut arguments, mut call) = (Vec::new(), name.span);
        if let Some(parameters) = &definition.parameters {
            let next = self.next_unexpanded()?;
            if next.kind != Kind::OpenParen {
                self.pending.push(Pending::Token(next));
                return Ok(false);
            }
            let close;
            (arguments, close) = self.arguments(name)?;
            call = self.context.sources.join(name.span, close);
            let given = if parameters.is_empty() && arguments[0].written.is_empty() { 0 } else { 1 };
            let (given, wanted) = (given + arguments.len() - 1, parameters.len());
            if given != wanted {
                let (name, plural) = (&self.context.symbols[name.symbol], if wanted == 1 { "" } else { "s" });
                let message = format!("the macro `{name}` takes {wanted} argument{plural}, not {given}");
                return self.context.reports.error(call, message).related(definition.name, "defined here").fail();
            }
        }
        let kind = if self.in_condition { UseKind::Condition } else { UseKind::Value };
        self.context.log_use(definition.name, call, kind);
        self.context.log_mention(name.symbol, name.span, Meaning::Macro { is_definition: false });
        let expansion = self.context.sources.expand(name.symbol, call);
        let body = self.substitute(definition, &mut arguments, expansion, call)?;
        self.macros.entry(name.symbol).active = true;
        self.pending.push(Pending::EndOfMacro(name.symbol));
        self.pending.extend(body.into_iter().rev().map(Pending::Token));
        Ok(true)
    }

    /// Reads up to the `)` of a call, and returns at least one argument and the place of the `)`.
    fn arguments(&mut self, name: Token) -> Outcome<(Vec<Argument>, Span)> {
        let (mut arguments, mut written, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let token = self.next_unexpanded()?;
            self.spend(1, name.span)?;
            match token.kind {
                Kind::End => {
                    let message = format!("this call of the macro `{}` has no `)`", &self.context.symbols[name.symbol]);
                    return self.context.reports.error(name.span, message).fail();
                }
                Kind::Comma | Kind::CloseParen if depth == 0 => {
                    arguments.push(Argument { written: std::mem::take(&mut written), expanded: None });
                    if token.kind == Kind::CloseParen {
                        return Ok((arguments, token.span));
                    }
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            written.push(token);
        }
    }

    fn substitute(
        &mut self,
        of: &Macro,
        arguments: &mut [Argument],
        expansion: u32,
        call: Span,
    ) -> Outcome<Vec<Token>> {
        let is_paste = |at: usize| of.body.get(at).is_some_and(|token| token.kind == Kind::HashHash);
        let written: usize = arguments.iter().map(|argument| argument.written.len()).sum();
        let mut result: Vec<Token> = Vec::with_capacity(of.body.len() + written);
        // Where the tokens start that a `##` would paste onto; an empty argument leaves none.
        let mut left_start = 0;
        self.spend(1, call)?;
        for (at, &token) in of.body.iter().enumerate().filter(|&(at, _)| !is_paste(at)) {
            let (start, after_paste) = (result.len(), at > 0 && is_paste(at - 1));
            match of.parameters.as_deref().unwrap_or_default().iter().position(|&name| name == token.symbol) {
                None => result.push(Token { span: Span { expansion, ..token.span }, ..token }),
                Some(index) if after_paste || is_paste(at + 1) => result.extend(&arguments[index].written),
                Some(index) => {
                    let argument = &mut arguments[index];
                    if argument.expanded.is_none() {
                        argument.expanded = Some(self.expand_alone(&argument.written)?);
                    }
                    result.extend(argument.expanded.as_deref().unwrap_or_default());
                }
            }
            self.spend((result.len() - start).max(1), call)?;
            if !after_paste {
                left_start = start;
            } else if left_start < start && start < result.len() {
                self.paste(&mut result, start)?;
            }
        }
        Ok(result)
    }

    /// Joins the token at `right` to the one before it. Two that make no single token stay as they are.
    fn paste(&mut self, tokens: &mut Vec<Token>, right: usize) -> Outcome<()> {
        let symbols = &mut self.context.symbols;
        let text = tokens[right - 1].text(symbols) + &tokens[right].text(symbols);
        let (kind, length) = scan(text.as_bytes());
        if length < text.len() || kind == Kind::OpenComment {
            self.breach(tokens[right].span, format!("`##` gives `{text}`, which is not one token"));
            return Ok(());
        }
        let symbol = if matches!(kind, Kind::Word | Kind::Number) { symbols.intern(&text) } else { sym::EMPTY };
        tokens.remove(right);
        tokens[right - 1] = Token { kind, symbol, inert: false, ..tokens[right - 1] };
        self.spend(text.len() / 8, tokens[right - 1].span)?;
        self.check_length(tokens[right - 1])
    }
}
