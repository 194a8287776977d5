//! Turns the sources of a stage into one list of tokens that remember where they came from.

mod condition;
mod directive;
mod expand;
mod lexer;
mod macros;
mod survey;
mod token;
mod version;

use rustc_hash::FxHashSet;

use self::condition::Conditional;
use self::expand::Pending;
pub(crate) use self::lexer::{Lexer, rarer_blank, scan};
use self::macros::Macros;
pub(crate) use self::survey::until_cursor;
pub(crate) use self::token::{Kind, Number, Token};
use crate::context::Context;
use crate::diagnostic::{Outcome, Reported};
use crate::language::Language;
use crate::source::Span;
use crate::symbol::sym;
use crate::{Includes, Options, Replacement, Source, limits};

/// The tokens, ending with [`Kind::End`], and the language that their directives chose.
pub(crate) fn preprocess(
    context: &mut Context,
    sources: &[Source],
    options: &Options,
    includes: &mut dyn Includes,
) -> Outcome<(Vec<Token>, Language)> {
    let (mut preprocessor, files) = Preprocessor::new(context, sources, options, includes)?;
    let end = preprocessor.read_all(files)?;
    let Preprocessor { mut tokens, language, .. } = preprocessor;
    let span = tokens.last().map_or(end, |last| last.span.after());
    tokens.push(Token { kind: Kind::End, spaced: false, inert: false, symbol: sym::EMPTY, span });
    Ok((tokens, language))
}

struct Preprocessor<'a> {
    context: &'a mut Context,
    includes: &'a mut dyn Includes,
    include_once: bool,
    replacements: &'a [Replacement],
    language: Language,
    macros: Macros,
    /// The file being read, after those that include it.
    files: Vec<OpenFile>,
    /// The names of the files that are not to be included again.
    read_once: FxHashSet<String>,
    included: usize,
    /// What macros have put in front of the rest of the file, last first.
    pending: Vec<Pending>,
    /// Whether `defined` is an operator.
    in_condition: bool,
    nesting: u32,
    /// The tokens that macro expansion has handled.
    work: usize,
    tokens: Vec<Token>,
}

struct OpenFile {
    name: String,
    lexer: Lexer,
    at_line_start: bool,
    /// The `#if` groups that are open in it, innermost last.
    conditionals: Vec<Conditional>,
    /// `__FILE__`.
    number: i64,
    /// What `#line` adds to `__LINE__`.
    line_shift: i64,
}

impl OpenFile {
    fn new(
        context: &mut Context,
        source: &Source,
        included_from: Option<Span>,
        replacements: &[Replacement],
    ) -> Outcome<Self> {
        if context.sources.bytes() + source.text.len() > limits::SOURCE_BYTES {
            let what = format!("bytes of source with `{}`", source.name);
            return context.reports.limit(included_from.unwrap_or_default(), &what, limits::SOURCE_BYTES);
        }
        let file = context.sources.add(&source.name, &source.text, included_from);
        let own = replacements.iter().filter(|replacement| replacement.file == file.name);
        let (name, lexer) = (file.name.clone(), Lexer::with_replacements(&file.text, file.base, own));
        Ok(Self { name, lexer, at_line_start: true, conditionals: Vec::new(), number: 0, line_shift: 0 })
    }
}

impl<'a> Preprocessor<'a> {
    /// With the stage's own sources, which are still to be read.
    fn new(
        context: &'a mut Context,
        sources: &[Source],
        options: &'a Options,
        includes: &'a mut dyn Includes,
    ) -> Outcome<(Self, Vec<OpenFile>)> {
        let files: Vec<_> = sources
            .iter()
            .map(|source| OpenFile::new(context, source, None, &options.replacements))
            .collect::<Outcome<_>>()?;
        let (declared, files) = version::take(context, files)?;
        let mut language = Language::new(declared, options.rules);
        language.has_run_time_constants = options.run_time_constants;
        let mut preprocessor = Preprocessor {
            context,
            includes,
            include_once: options.include_once,
            replacements: &options.replacements,
            language,
            macros: Macros::default(),
            files: Vec::new(),
            read_once: FxHashSet::default(),
            included: 0,
            pending: Vec::new(),
            in_condition: false,
            nesting: 0,
            work: 0,
            tokens: Vec::with_capacity(sources.iter().map(|source| source.text.len() / 2).sum::<usize>().min(1 << 16)),
        };
        preprocessor.predefine(&options.defines)?;
        Ok((preprocessor, files))
    }

    /// Returns the place of the end.
    fn read_all(&mut self, files: Vec<OpenFile>) -> Outcome<Span> {
        (0..).zip(files).try_fold(Span::default(), |_, (number, file)| self.read(OpenFile { number, ..file }))
    }

    /// Adds the tokens of one of the stage's own sources, and returns the place of its end.
    fn read(&mut self, file: OpenFile) -> Outcome<Span> {
        self.files = vec![file];
        loop {
            self.copy_plain_text();
            let token = self.next_expanded()?;
            if token.kind == Kind::End {
                return Ok(token.span);
            }
            if self.tokens.len() >= limits::TOKENS {
                return self.context.reports.limit(token.span, "tokens", limits::TOKENS);
            }
            self.tokens.push(token);
        }
    }

    /// A short cut for the bulk of a shader: it adds tokens up to the first that needs any other treatment.
    fn copy_plain_text(&mut self) {
        if !self.pending.is_empty() || self.is_skipping() || self.context.survey.is_some() {
            return;
        }
        let Self { context, macros, files, tokens, .. } = self;
        let Some(OpenFile { lexer, at_line_start, .. }) = files.last_mut() else { return };
        lexer.take_while(&mut context.symbols, |token| {
            let is_plain = match token.kind {
                Kind::Hash | Kind::OpenComment | Kind::End => false,
                Kind::Word | Kind::Number => {
                    let is_macro = macros.get(token.symbol).is_some_and(|slot| slot.definition.is_some())
                        || matches!(token.symbol, sym::LINE_MACRO | sym::FILE_MACRO);
                    !is_macro && (token.span.end - token.span.start) as usize <= limits::TOKEN_LENGTH
                }
                _ => true,
            };
            if !is_plain || tokens.len() >= limits::TOKENS {
                return false;
            }
            *at_line_start = token.kind == Kind::Newline;
            if !*at_line_start {
                tokens.push(token);
            }
            true
        });
    }

    fn file(&mut self) -> &mut OpenFile {
        let last = self.files.len() - 1;
        &mut self.files[last]
    }

    /// The next token of the current file, line ends included.
    fn lex(&mut self) -> Outcome<Token> {
        let last = self.files.len() - 1;
        let file = &mut self.files[last];
        let token = file.lexer.next(&mut self.context.symbols);
        file.at_line_start = token.kind == Kind::Newline;
        if self.context.survey.as_mut().is_some_and(|survey| survey.ends_before(&self.context.sources, token.span)) {
            return Err(Reported);
        }
        if token.kind == Kind::OpenComment {
            let opening = Span { end: token.span.start + 2, ..token.span };
            return self.context.reports.error(opening, "this comment is never closed").hint("end it with `*/`").fail();
        }
        self.check_length(token).map(|()| token)
    }

    fn check_length(&mut self, token: Token) -> Outcome<()> {
        if self.context.symbols[token.symbol].len() > limits::TOKEN_LENGTH {
            return self.context.reports.limit(token.span, "characters in one name or number", limits::TOKEN_LENGTH);
        }
        Ok(())
    }

    /// The next token of active text, after carrying out any directives before it.
    fn next_from_file(&mut self) -> Outcome<Token> {
        let mut spaced = false;
        loop {
            let first = self.file().at_line_start;
            let token = self.lex()?;
            match token.kind {
                Kind::Newline => spaced = true,
                Kind::Hash if first => self.directive(token.span)?,
                Kind::End => {
                    self.close_conditionals()?;
                    if self.files.len() == 1 {
                        return Ok(token);
                    }
                    self.files.pop();
                }
                _ if self.is_skipping() => {}
                _ => return Ok(Token { spaced: spaced || token.spaced, ..token }),
            }
        }
    }

    /// The rest of a directive's line. The last token is its [`Kind::Newline`].
    fn rest_of_line(&mut self) -> Outcome<Vec<Token>> {
        let mut line = Vec::with_capacity(32);
        loop {
            let token = self.lex()?;
            if matches!(token.kind, Kind::Newline | Kind::End) {
                line.push(Token { kind: Kind::Newline, ..token });
                return Ok(line);
            }
            self.spend(1, token.span)?;
            line.push(token);
        }
    }

    fn expected<T>(&mut self, what: &str, found: Token) -> Outcome<T> {
        let message = format!("expected {what}, found {}", found.describe(&self.context.symbols));
        self.context.reports.error(found.span, message).fail()
    }

    fn breach(&mut self, span: Span, message: String) {
        self.language.breach(&mut self.context.reports, span, message);
    }

    /// Checks that `next` ends a directive's line.
    fn expect_line_end(&mut self, next: Token) {
        if next.kind != Kind::Newline {
            let found = next.describe(&self.context.symbols);
            self.breach(next.span, format!("expected the end of the directive, found {found}"));
        }
    }
}
