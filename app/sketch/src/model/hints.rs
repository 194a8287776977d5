//! What is known about a parameter beyond its type.

use shaderc_core::reflect::{Scalar, ValueType};

use super::annotations;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    pub default: Option<Vec<f64>>,
    /// Least and greatest value, for each component in turn. A single pair holds for all.
    pub ranges: Vec<[f64; 2]>,
    pub step: Option<f64>,
    pub is_logarithmic: bool,
    pub group: Option<String>,
    pub label: Option<String>,
    pub help: Option<String>,
    pub style: Option<Style>,
    /// The MIDI controller that moves it, on any channel.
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
    /// Numbers, whatever the name suggests.
    Plain,
}

impl Style {
    pub fn fits(&self, ty: ValueType) -> bool {
        let floats = (ty.scalar == Scalar::Float && ty.columns == 1).then_some(ty.rows);
        match self {
            Self::Color => matches!(floats, Some(3 | 4)),
            Self::Pad => floats == Some(2),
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
        let (mut hints, mut own, mut help, mut from) = (Self::default(), Self::default(), String::new(), 0);
        for annotation in annotations(comment) {
            let Some(said) = annotation.hints() else { continue };
            help.push_str(&comment[from..annotation.bytes.start]);
            from = annotation.bytes.end;
            match annotation.addressee() {
                None => hints = said.or(hints),
                Some(addressee) if addressee == name => own = said,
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
