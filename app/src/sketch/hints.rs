//! What is known about a parameter beyond its type.

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hints {
    pub default: Option<Vec<f64>>,
    /// Least and greatest value, for each component in turn. A single pair holds for all.
    pub ranges: Vec<[f64; 2]>,
    pub step: Option<f64>,
    pub is_logarithmic: bool,
    pub group: Option<String>,
    pub label: Option<String>,
    pub help: Option<String>,
    pub style: Option<Style>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Style {
    Color,
    /// Values and their labels.
    Menu(Vec<(f64, String)>),
    /// True for one frame after it is pressed.
    Trigger,
}

impl Hints {
    /// Reads the comment on a declaration, such as `@range(0, 4) How bright the sun is`. Words that begin with `@`
    /// but are no annotation stay part of the help.
    pub(crate) fn from_comment(comment: &str) -> Self {
        let (mut hints, mut help, mut rest) = (Self::default(), String::new(), comment);
        while let Some((before, after)) = rest.split_once('@') {
            help.push_str(before);
            rest = hints.annotate(after).unwrap_or_else(|| {
                help.push('@');
                after
            });
        }
        help.push_str(rest);
        hints.help = Some(help.trim().to_owned()).filter(|help| !help.is_empty());
        hints
    }

    /// Takes in the annotation that `text` begins with, and returns what follows it.
    fn annotate<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let (inside, rest) = rest.strip_prefix('(').map_or(Some(("", rest)), |rest| rest.split_once(')'))?;
        let arguments = || inside.split(',').map(str::trim);
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        let numbers: Option<Vec<f64>> = arguments().map(number).collect();
        match (name, numbers.as_deref()) {
            ("range", Some(&[low, high])) if low < high => self.ranges = vec![[low, high]],
            ("step", Some(&[step])) if step > 0.0 => self.step = Some(step),
            ("default", Some(values)) => self.default = Some(values.into()),
            ("log", _) => self.is_logarithmic = true,
            ("group", _) if !inside.trim().is_empty() => self.group = Some(inside.trim().into()),
            ("label", _) => self.label = Some(inside.trim().into()),
            ("color" | "colour", _) => self.style = Some(Style::Color),
            ("trigger", _) => self.style = Some(Style::Trigger),
            ("menu", _) => {
                let entries = arguments().zip(0..).map(|(label, value)| (f64::from(value), label.to_owned()));
                self.style = Some(Style::Menu(entries.collect()));
            }
            _ => return None,
        }
        Some(rest)
    }

    /// These hints, with their gaps filled from `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            default: self.default.or(other.default),
            ranges: if self.ranges.is_empty() { other.ranges } else { self.ranges },
            step: self.step.or(other.step),
            is_logarithmic: self.is_logarithmic || other.is_logarithmic,
            group: self.group.or(other.group),
            label: self.label.or(other.label),
            help: self.help.or(other.help),
            style: self.style.or(other.style),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn annotations_are_taken_out_of_the_help() {
        let hints = Hints::from_comment("@range(-1, 4.) @step(.5) Gain, after @someone @menu(Low, High)");
        assert_eq!(hints.ranges, [[-1.0, 4.0]]);
        assert_eq!(hints.step, Some(0.5));
        assert_eq!(hints.style, Some(Style::Menu(vec![(0.0, "Low".into()), (1.0, "High".into())])));
        assert_eq!(hints.help.as_deref(), Some("Gain, after @someone"));
    }

    #[test]
    fn a_group_and_a_scale_are_read() {
        let hints = Hints::from_comment("@log @group( Key light ) See @logan");
        assert!(hints.is_logarithmic);
        assert_eq!((hints.group.as_deref(), hints.help.as_deref()), (Some("Key light"), Some("See @logan")));
    }

    #[test]
    fn a_malformed_annotation_stays_visible_as_help() {
        for comment in ["@range(4, 1)", "@range(0, inf)", "@step(", "@group()", "@"] {
            assert_eq!(Hints::from_comment(comment), Hints { help: Some(comment.into()), ..Hints::default() });
        }
    }
}
