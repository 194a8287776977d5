//! Lays out GLSL text. Only white space changes.

mod nesting;
mod pieces;

use self::nesting::{After, CONTROL_WORDS, Nesting};
use self::pieces::{Piece, PieceKind, is_one_liner, pieces};
use crate::{TokenKind, Tokens};

const MAX_BLANK_LINES: usize = 2;
/// Lines are aligned with an opening bracket up to this column, and are otherwise indented by one level.
const MAX_ALIGNMENT: usize = 60;

/// Indents a text by `unit` for each level, spaces its operators, and gives each statement a line.
///
/// Comments, directives and the author's own line breaks stay as they are. Any text is accepted, and formatting the
/// result again changes nothing.
///
/// ```
/// let formatted = shaderc_core::format("#define S(x)x*x\nvoid main(){a=-b*S(2.);b++;} // Done", "  ");
/// assert_eq!(formatted, "#define S(x)x*x\nvoid main() {\n  a = -b * S(2.);\n  b++;\n} // Done\n");
/// ```
pub fn format(text: &str, unit: &str) -> String {
    let line_end = Tokens::new(text).find(|token| token.kind == TokenKind::Newline).map_or("\n", |token| token.text);
    let pieces = pieces(text);
    let mut writer = Writer {
        output: String::with_capacity(text.len()),
        line_end,
        line_start: 0,
        nesting: Nesting::new(unit),
        conditionals: Vec::new(),
    };
    for index in 0..pieces.len() {
        writer.write(index.checked_sub(1).map(|before| &pieces[before]), &pieces[index..]);
    }
    let is_open_comment = |piece: &Piece| piece.text.rsplit_once("/*").is_some_and(|(_, rest)| !rest.contains("*/"));
    if pieces.last().is_some_and(|last| !last.text.ends_with(['\\', '\n', '\r']) && !is_open_comment(last)) {
        writer.output += line_end;
    }
    writer.output
}

struct Writer<'a> {
    output: String,
    line_end: &'a str,
    /// Where the last line of `output` starts.
    line_start: usize,
    nesting: Nesting<'a>,
    /// The nesting at each open `#if`. Every branch starts from it, as each may open the same brace.
    conditionals: Vec<Nesting<'a>>,
}

impl<'a> Writer<'a> {
    /// Writes the first of `rest`, with the white space before it.
    fn write(&mut self, before: Option<&Piece>, rest: &[Piece<'a>]) {
        let piece = &rest[0];
        let is_code = matches!(piece.kind, PieceKind::Code(_));
        let is_joined = piece.gap.contains('\\');
        let must_break = is_code && !is_joined && self.nesting.breaks_before(piece);
        let line_ends = piece.line_ends.clamp(must_break.into(), MAX_BLANK_LINES + 1);
        if let Some(before) = before.filter(|_| line_ends > 0) {
            // A stray backslash must not come to join two lines.
            self.output += if before.text == "\\" { " " } else { "" };
            self.output += &self.line_end.repeat(line_ends);
            self.line_start = self.output.len();
        }
        match before {
            _ if is_joined || piece.kind == PieceKind::Directive => self.output += piece.gap,
            Some(before) if line_ends == 0 => self.output += self.space_between(before, piece),
            _ => self.output += &self.nesting.indentation(piece),
        }
        self.output += piece.text;
        match piece.kind {
            PieceKind::Code(_) => self.follow_code(rest, line_ends > 0),
            PieceKind::Directive => self.follow_directive(piece.text),
            PieceKind::Comment => {}
        }
    }

    fn follow_code(&mut self, rest: &[Piece<'a>], begins_line: bool) {
        let (token, lead) = (&rest[0], self.nesting.previous);
        self.nesting.advance(token, begins_line);
        if !matches!(token.text, "(" | "[" | "{") {
            return;
        }
        let line = &self.output[self.line_start..];
        let indentation = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let has_content = rest.get(1).is_some_and(|next| next.line_ends == 0 && !next.is_line_comment());
        let aligned = (has_content && line.len() <= MAX_ALIGNMENT).then(|| {
            let width = line[indentation.len()..].chars().count() + usize::from(token.text == "{");
            indentation.to_owned() + &" ".repeat(width)
        });
        self.nesting.open(lead, token.text == "{" && is_one_liner(rest), indentation, aligned);
    }

    fn follow_directive(&mut self, text: &str) {
        match Tokens::new(text).nth(1).map(|name| name.text) {
            Some("if" | "ifdef" | "ifndef") => self.conditionals.push(self.nesting.clone()),
            Some("elif" | "else") if let Some(start) = self.conditionals.last() => self.nesting = start.clone(),
            Some("endif") => _ = self.conditionals.pop(),
            _ => {}
        }
    }

    /// The white space between two pieces on one line.
    fn space_between<'p>(&self, before: &Piece, piece: &Piece<'p>) -> &'p str {
        let after = self.nesting.after;
        let is_tight = match (before.text, piece.text) {
            // Comments at the ends of lines are often aligned.
            _ if piece.is_line_comment() && piece.gap.len() > 1 => return piece.gap,
            (_, "," | ";" | ")" | "]") => true,
            _ if piece.is_line_comment() || before.kind == PieceKind::Comment => false,
            ("(" | "[" | ".", _) | ("{", "}") => true,
            _ if after == After::UnaryOperator => true,
            (word, "(") if CONTROL_WORDS.contains(&word) => false,
            (_, "(" | "[" | "." | "++" | "--") => after == After::Operand,
            (_, ":") => self.nesting.is_in_label,
            _ => false,
        };
        if is_tight && !would_merge(before.text, piece.text) { "" } else { " " }
    }
}

/// Whether two tokens would be read differently with nothing between them, as `-` and `-` would.
fn would_merge(first: &str, second: &str) -> bool {
    Tokens::new(&[first, second].concat()).next().is_none_or(|token| token.text != first)
}
