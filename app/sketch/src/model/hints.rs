//! What is known about a control beyond its type, and the annotations such as `@range(0, 4)` that say it in a comment.

use std::ops::Range;

use shaderc_core::reflect::{Scalar, ValueType};

use crate::error::nearest;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    pub default: Option<Vec<f64>>,
    /// The least and greatest value of each component. A single pair applies to all components.
    pub ranges: Vec<[f64; 2]>,
    pub step: Option<f64>,
    pub is_logarithmic: bool,
    pub group: Option<String>,
    pub label: Option<String>,
    pub help: Option<String>,
    pub style: Option<Style>,
    /// The MIDI controller that moves the control, on any channel.
    pub midi_control: Option<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Style {
    Color,
    /// Values and their labels.
    Menu(Vec<(f64, String)>),
    /// True for one frame after it is pressed.
    Trigger,
    /// A point in a plane.
    Pad,
    Radians,
    Degrees,
    /// The vectors `a`, `b`, `c` and `d` of the palette `a + b * cos(2π (c t + d))`: an array of all four, or the first of
    /// four controls in a row.
    Cosine,
    /// Plain numbers, whatever the name suggests.
    Plain,
}

impl Style {
    pub fn fits(&self, ty: ValueType) -> bool {
        let floats = (ty.scalar == Scalar::Float && ty.columns == 1).then_some(ty.rows);
        match self {
            Self::Color => matches!(floats, Some(3 | 4)),
            Self::Pad => floats == Some(2),
            Self::Cosine => floats == Some(3),
            Self::Radians | Self::Degrees => floats.is_some(),
            Self::Menu(_) | Self::Trigger => ty.components() == 1,
            Self::Plain => true,
        }
    }
}

impl Hints {
    /// Reads the comment on the declaration of `name`, such as `@range(0, 4) How bright the sun is`. Words that begin
    /// with `@` but are no annotation stay part of the help.
    pub(crate) fn from_comment(comment: &str, name: &str) -> Self {
        let mut hints = Self::default();
        let mut own = Self::default();
        let mut help = String::new();
        let mut from = 0;
        for annotation in annotations(comment) {
            let Some(parsed) = annotation.hints() else { continue };
            help.push_str(&comment[from..annotation.bytes.start]);
            from = annotation.bytes.end;
            match annotation.uniform_name() {
                None => hints = parsed.or(hints),
                Some(uniform) if uniform == name => own = parsed,
                Some(_) => {}
            }
        }
        help.push_str(&comment[from..]);
        Self { help: Some(help.trim().to_owned()).filter(|help| !help.is_empty()), ..own.or(hints) }
    }

    /// These hints, with their gaps filled from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            default: self.default.or(other.default),
            ranges: if self.ranges.is_empty() { other.ranges } else { self.ranges },
            step: self.step.or(other.step),
            is_logarithmic: self.is_logarithmic || other.is_logarithmic,
            group: self.group.or(other.group),
            label: self.label.or(other.label),
            help: self.help.or(other.help),
            style: self.style.or(other.style),
            midi_control: self.midi_control.or(other.midi_control),
        }
    }
}

/// Each annotation's word, and its form as messages show it.
const FORMS: [(&str, &str); 14] = [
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
    ("cosine", "`@cosine`"),
    ("plain", "`@plain`"),
];

/// A word that begins with `@`, and what follows it in parentheses. It may be no annotation at all.
pub struct Annotation<'a> {
    pub word: &'a str,
    /// `None` if a parenthesis is left open.
    inside: Option<&'a str>,
    /// The annotation's bytes in the comment.
    pub bytes: Range<usize>,
}

/// The annotations in a comment. An `@` inside a word, as in an email address, does not begin one.
pub fn annotations(comment: &str) -> impl Iterator<Item = Annotation<'_>> {
    let mut end = 0;
    comment.match_indices('@').filter_map(move |(start, _)| {
        if start < end || (start > end && comment[..start].ends_with(char::is_alphanumeric)) {
            return None;
        }
        let text = &comment[start + 1..];
        let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let split = rest.strip_prefix('(').map_or(Some(("", rest)), |rest| rest.split_once(')'));
        end = comment.len() - split.map_or(rest, |(_, rest)| rest).len();
        Some(Annotation { word, inside: split.map(|(inside, _)| inside.trim()), bytes: start..end })
    })
}

impl Annotation<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.word.eq_ignore_ascii_case(word)
    }

    /// The uniform that a `@default(NAME = ...)` is for, where several share one comment.
    pub(crate) fn uniform_name(&self) -> Option<&str> {
        if !self.is("default") {
            return None;
        }
        Some(self.inside?.split_once('=')?.0.trim())
    }

    /// The hints that the annotation gives, if it is well formed.
    pub fn hints(&self) -> Option<Hints> {
        let inside = self.inside?;
        let mut hints = Hints::default();
        let listed = self.uniform_name().and(inside.split_once('=')).map_or(inside, |(_, list)| list);
        let numbers: Option<Vec<f64>> = listed.split(',').map(parse_number).collect();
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
            ("cosine", _) => hints.style = Some(Style::Cosine),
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

    /// The message and hint for an annotation that gives no hints. Unrelated tags such as `@author` have none.
    pub(crate) fn problem(&self) -> Option<(String, String)> {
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

/// Parses a number or boolean in any of its GLSL spellings.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    match text.trim() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        text => text.trim_end_matches(['f', 'F', 'u', 'U']).parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn annotations_are_taken_out_of_the_help() {
        let hints = Hints::from_comment("@range(-1, 4.) @step(.5) Gain, after @someone @menu(Low, High)", "a");
        assert_eq!(hints.ranges, [[-1.0, 4.0]]);
        assert_eq!(hints.step, Some(0.5));
        assert_eq!(hints.style, Some(Style::Menu(vec![(0.0, "Low".into()), (1.0, "High".into())])));
        assert_eq!(hints.help.as_deref(), Some("Gain, after @someone"));
    }

    #[test]
    fn a_group_and_a_scale_are_read() {
        let hints = Hints::from_comment("@log @group( Key light ) See @logan", "a");
        assert!(hints.is_logarithmic);
        assert_eq!((hints.group.as_deref(), hints.help.as_deref()), (Some("Key light"), Some("See @logan")));
    }

    #[test]
    fn a_malformed_annotation_stays_visible_as_help() {
        for comment in ["@range(4, 1)", "@range(0, inf)", "@step(", "@group()", "@"] {
            assert_eq!(Hints::from_comment(comment, "a"), Hints { help: Some(comment.into()), ..Hints::default() });
        }
    }
}
