//! Follows brackets and statements, to say how a line is indented and where one must end.
//!
//! It reads tokens and not a syntax tree, since macros may stand for anything and the text need not compile.

use super::pieces::{Piece, PieceKind};
use crate::TokenKind;

/// The keywords whose condition in parentheses is followed by a statement.
pub(super) const CONTROL_WORDS: [&str; 4] = ["if", "for", "while", "switch"];
/// The words that an expression or a statement follows.
pub(super) const LEADING_WORDS: [&str; 4] = ["return", "else", "do", "case"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bracket {
    /// Braces around statements or members, and the file itself.
    Block,
    /// Braces that stay on one line.
    OneLiner,
    /// Parentheses, square brackets, the braces of an initialiser, and any braces within those.
    List,
}

#[derive(Clone)]
struct Level {
    bracket: Bracket,
    /// The indentation of the closing bracket, and that of the lines within.
    outer: String,
    inner: String,
    /// The token before the opening bracket.
    lead: Lead,
    /// How many bodies without braces the statement is in that began on a line of their own.
    hanging: usize,
    /// The value of `hanging` at each `if` that an `else` may still follow.
    ifs: Vec<usize>,
    has_case: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    ControlWord,
    Do,
    /// The name of a struct or a block, after whose braces declarators may follow.
    Name,
    Other,
}

/// What the last token of code has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum After {
    /// A statement, a label or an opening brace.
    Statement,
    /// A condition, an `else` or a `do`, whose body comes next.
    Header,
    Operand,
    UnaryOperator,
    /// Any other operator or punctuation, or a keyword before an expression.
    Operator,
}

#[derive(Clone)]
pub(super) struct Nesting<'a> {
    unit: &'a str,
    /// There is always one, for the file.
    levels: Vec<Level>,
    pub after: After,
    pub previous: &'a str,
    pub is_in_label: bool,
    /// The lead of the braces that the last token closed.
    closed: Lead,
}

impl<'a> Nesting<'a> {
    pub(super) fn new(unit: &'a str) -> Self {
        let file = Level::new(Bracket::Block, String::new(), String::new(), Lead::Other);
        Self {
            unit,
            levels: vec![file],
            after: After::Statement,
            previous: "",
            is_in_label: false,
            closed: Lead::Other,
        }
    }

    fn level(&self) -> &Level {
        &self.levels[self.levels.len() - 1]
    }

    fn level_mut(&mut self) -> &mut Level {
        let last = self.levels.len() - 1;
        &mut self.levels[last]
    }

    /// Whether a token of code must begin a line.
    pub(super) fn breaks_before(&self, token: &Piece) -> bool {
        // At the start of a line, a `#` would become a directive.
        if self.level().bracket != Bracket::Block || token.text == "#" {
            return false;
        }
        match (self.previous, token.text) {
            (_, "}") | ("{", _) => true,
            (_, ";") => false,
            (";", _) => true,
            ("}", "else") => false,
            ("}", "while") => self.closed != Lead::Do,
            ("}", _) => self.after == After::Statement && self.closed != Lead::Name,
            _ => false,
        }
    }

    /// The indentation of a line that begins with `piece`.
    pub(super) fn indentation(&self, piece: &Piece) -> String {
        let level = self.level();
        if matches!(piece.text, "}" | ")" | "]") {
            return level.outer.clone();
        }
        if level.bracket != Bracket::Block {
            return level.inner.clone();
        }
        let is_operator = piece.kind == PieceKind::Code(TokenKind::Punctuation) && piece.text != "{";
        let is_continued = match self.after {
            After::Operator | After::UnaryOperator => piece.text != "{",
            After::Operand => is_operator,
            After::Statement | After::Header => false,
        };
        let is_case_body = level.has_case && !matches!(piece.text, "case" | "default");
        let depth = self.hanging_at(piece, true) + usize::from(is_continued) + usize::from(is_case_body);
        level.inner.clone() + &self.unit.repeat(depth)
    }

    fn hanging_at(&self, piece: &Piece, begins_line: bool) -> usize {
        let level = self.level();
        match self.after {
            After::Statement if piece.text == "else" => level.ifs.last().copied().unwrap_or(0),
            After::Statement => 0,
            After::Header => level.hanging + usize::from(begins_line && piece.text != "{"),
            _ => level.hanging,
        }
    }

    /// Takes in a token of code that is not an opening bracket. For one of those, call [`Self::open`] too.
    pub(super) fn advance(&mut self, token: &Piece<'a>, begins_line: bool) {
        let (hanging, begins_statement) = (self.hanging_at(token, begins_line), self.after == After::Statement);
        let level = self.level_mut();
        level.hanging = hanging;
        match token.text {
            "else" => _ = level.ifs.pop(),
            _ if begins_statement => level.ifs.clear(),
            _ => {}
        }
        match token.text {
            "if" => level.ifs.push(hanging),
            "case" | "default" => (level.has_case, self.is_in_label) = (true, true),
            _ => {}
        }
        self.after = self.ending_of(token);
        self.previous = token.text;
    }

    fn ending_of(&mut self, token: &Piece) -> After {
        let follows_operand = self.after == After::Operand;
        match token.text {
            ")" | "]" | "}" => self.close(),
            ";" | "{" => After::Statement,
            ":" if std::mem::take(&mut self.is_in_label) => After::Statement,
            "else" | "do" => After::Header,
            "++" | "--" if follows_operand => After::Operand,
            "+" | "-" if follows_operand => After::Operator,
            "+" | "-" | "++" | "--" | "!" | "~" => After::UnaryOperator,
            word if LEADING_WORDS.contains(&word) => After::Operator,
            _ if token.kind == PieceKind::Code(TokenKind::Punctuation) => After::Operator,
            _ => After::Operand,
        }
    }

    fn close(&mut self) -> After {
        let is_nested = self.levels.len() > 1;
        let Some(level) = self.levels.pop_if(|_| is_nested) else { return After::Statement };
        self.closed = level.lead;
        match (level.bracket, level.lead) {
            (Bracket::List, Lead::ControlWord) => After::Header,
            (Bracket::List, _) => After::Operand,
            _ => After::Statement,
        }
    }

    /// Enters the bracket that [`Self::advance`] has just taken. `lead` is the token before it, and `line` the
    /// indentation of its line. `aligned` is the indentation that puts a line under what follows the bracket.
    pub(super) fn open(&mut self, lead: &str, is_one_liner: bool, line: &str, aligned: Option<String>) {
        let parent = self.level();
        let bracket = match self.previous {
            "{" if lead == "=" || parent.bracket == Bracket::List => Bracket::List,
            "{" if is_one_liner => Bracket::OneLiner,
            "{" => Bracket::Block,
            _ => Bracket::List,
        };
        let (outer, aligned) = match bracket {
            Bracket::List => (line.to_owned(), aligned),
            _ => {
                let is_case_body = parent.has_case && lead != ":";
                (parent.inner.clone() + &self.unit.repeat(parent.hanging + usize::from(is_case_body)), None)
            }
        };
        let lead = match lead {
            "do" => Lead::Do,
            "else" => Lead::Other,
            word if CONTROL_WORDS.contains(&word) => Lead::ControlWord,
            word if word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') => Lead::Name,
            _ => Lead::Other,
        };
        // Beyond this, the text of deeply nested brackets would grow with the square of its length.
        const MAX_INDENTATION: usize = 256;
        let unit = if outer.len() < MAX_INDENTATION { self.unit } else { "" };
        let inner = aligned.unwrap_or_else(|| outer.clone() + unit);
        self.levels.push(Level::new(bracket, outer, inner, lead));
    }
}

impl Level {
    fn new(bracket: Bracket, outer: String, inner: String, lead: Lead) -> Self {
        Self { bracket, outer, inner, lead, hanging: 0, ifs: Vec::new(), has_case: false }
    }
}
