//! The annotations in a uniform's comment, such as `@range(0, 4)`.

use std::ops::Range;

use super::{Hints, Style};
use crate::error::nearest;

/// Each with the form that it takes.
const FORMS: [(&str, &str); 13] = [
    ("range", "`@range(LOW, HIGH)`, with LOW below HIGH"),
    ("step", "`@step(S)`, with S above zero"),
    ("default", "`@default(V, ...)` or `@default(NAME = V, ...)`"),
    ("log", "`@log`"),
    ("group", "`@group(NAME)`"),
    ("label", "`@label(TEXT)`"),
    ("color", "`@color`"),
    ("colour", "`@colour`"),
    ("trigger", "`@trigger`"),
    ("menu", "`@menu(A, B, ...)`"),
    ("angle", "`@angle` for radians, or `@angle(degrees)`"),
    ("pad", "`@pad`"),
    ("plain", "`@plain`"),
];

/// A word that begins with `@`, and what follows it in parentheses. It may be no annotation at all.
pub struct Annotation<'a> {
    pub word: &'a str,
    /// `None` if a parenthesis is left open.
    inside: Option<&'a str>,
    /// In the comment.
    pub bytes: Range<usize>,
}

/// An `@` inside a word, as in an address, begins none.
pub fn annotations(comment: &str) -> impl Iterator<Item = Annotation<'_>> {
    let mut end = 0;
    comment.match_indices('@').filter_map(move |(start, _)| {
        if start < end || (start > end && comment[..start].ends_with(char::is_alphanumeric)) {
            return None;
        }
        let text = &comment[start + 1..];
        let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let parted = rest.strip_prefix('(').map_or(Some(("", rest)), |rest| rest.split_once(')'));
        end = comment.len() - parted.map_or(rest, |(_, rest)| rest).len();
        Some(Annotation { word, inside: parted.map(|(inside, _)| inside.trim()), bytes: start..end })
    })
}

impl Annotation<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.word.eq_ignore_ascii_case(word)
    }

    /// The one parameter that a `@default` is for, among those that share its comment.
    pub(crate) fn addressee(&self) -> Option<&str> {
        Some(self.inside.filter(|_| self.is("default"))?.split_once('=')?.0.trim())
    }

    /// What it says, if it is well formed.
    pub fn hints(&self) -> Option<Hints> {
        let (inside, mut hints) = (self.inside?, Hints::default());
        let listed = self.addressee().and(inside.split_once('=')).map_or(inside, |(_, list)| list);
        let numbers: Option<Vec<f64>> = listed.split(',').map(number).collect();
        match (self.word.to_ascii_lowercase().as_str(), numbers.as_deref()) {
            ("range", Some(&[low, high])) if low < high => hints.ranges = vec![[low, high]],
            ("step", Some(&[step])) if step > 0.0 => hints.step = Some(step),
            ("default", Some(values)) => hints.default = Some(values.into()),
            ("log", _) => hints.is_logarithmic = true,
            ("group", _) if !inside.is_empty() => hints.group = Some(inside.into()),
            ("label", _) => hints.label = Some(inside.into()),
            ("color" | "colour", _) => hints.style = Some(Style::Color),
            ("trigger", _) => hints.style = Some(Style::Trigger),
            ("pad", _) => hints.style = Some(Style::Pad),
            ("plain", _) => hints.style = Some(Style::Plain),
            ("angle", _) => match inside.to_ascii_lowercase().as_str() {
                "" | "radians" => hints.style = Some(Style::Radians),
                "degrees" => hints.style = Some(Style::Degrees),
                _ => return None,
            },
            ("menu", _) if !inside.is_empty() => {
                let entries = inside.split(',').zip(0..).map(|(label, value)| (f64::from(value), label.trim().into()));
                hints.style = Some(Style::Menu(entries.collect()));
            }
            _ => return None,
        }
        Some(hints)
    }

    /// For one that gives no hints: what is wrong, and how to mend it. Mentions such as `@author` are let be.
    pub(crate) fn complaint(&self) -> Option<(String, String)> {
        let words = FORMS.map(|(word, _)| word);
        let (known, edits) = nearest(self.word, words)?;
        let form = FORMS.iter().find(|(word, _)| *word == known)?.1;
        let has_arguments = self.inside != Some("");
        let unknown = format!("there is no annotation `@{}`", self.word);
        match edits {
            0 => Some((format!("this `@{known}` is malformed, and is ignored"), format!("write {form}"))),
            1 if self.word.len() > 3 => Some((unknown, format!("did you mean {form}?"))),
            1 | 2 if has_arguments => Some((unknown, format!("did you mean {form}?"))),
            _ if has_arguments && !self.word.is_empty() => Some((unknown, format!("there are @{}", words.join(", @")))),
            _ => None,
        }
    }
}

/// As it may be written in GLSL.
fn number(text: &str) -> Option<f64> {
    match text.trim() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        text => text.trim_end_matches(['f', 'F', 'u', 'U']).parse().ok().filter(|number: &f64| number.is_finite()),
    }
}
