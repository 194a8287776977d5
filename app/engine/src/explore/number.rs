//! The numbers that can be changed in a sketch, and the small changes by which their influence is measured.

use std::collections::HashSet;
use std::ops::Range;

use shadepad_sketch::assist::{signed_tokens, with_sign};
use shadepad_sketch::files::digest;
use shadepad_sketch::places::byte_at;
use shadepad_sketch::plan::{Control, Plan};
use shaderc_core::reflect::Scalar;
use shaderc_core::{Location, Replacement, Token, TokenKind, Tokens};

/// A number is nudged by this fraction of its value. Zero, and a channel of a colour, are nudged by this much.
const NUDGE: f64 = 0.1;
/// The components of a longer array are nudged all at once.
const MAX_SEPARATE_COMPONENTS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    /// By its name.
    Control(String),
    Literal(Literal),
}

/// A number that is written in the code, and is no part of a control's value.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    /// The source's name.
    pub file: String,
    /// Its place among the literals of that source, which it keeps while only numbers are edited.
    pub index: usize,
    pub bytes: Range<usize>,
    /// Without any minus sign before it, unless it comes from [`Self::with_sign`].
    pub value: f64,
    scalar: Scalar,
    /// It is a whole argument of a float vector, as the `1` of `vec3(1, y, z)`, and so a float in all but its spelling.
    is_component: bool,
}

/// One small change to a number.
pub(super) enum Nudge<'a> {
    Control(&'a Control, Vec<f64>),
    /// The first of the `texts` that needs no new pipeline is used.
    Literal {
        texts: Vec<Replacement>,
        /// The literal's present value, if it is a float.
        float: Option<f64>,
    },
}

impl Number {
    /// The controls that a shader uses, and then the literals in the user's own files. Switches come last, as each needs
    /// a new pipeline.
    pub(super) fn all(plan: &Plan) -> Vec<Self> {
        let controls = plan.settings().filter(|control| control.is_used && !control.is_camera);
        let (switches, controls): (Vec<_>, Vec<_>) = controls.partition(|control| control.selects_code());
        let mut numbers = Vec::from_iter(controls.into_iter().map(|control| Self::Control(control.name.clone())));
        let mut seen = HashSet::new();
        for pass in plan.passes().iter().filter(|pass| pass.is_in_frame()) {
            for file in pass.program.source_names().filter(|&file| pass.desc.owns(file) && seen.insert(file)) {
                let literals = Literal::all(file, pass.program.source(file).unwrap_or_default());
                numbers.extend(literals.filter(|literal| literal.control(plan).is_none()).map(Self::Literal));
            }
        }
        numbers.extend(switches.into_iter().map(|control| Self::Control(control.name.clone())));
        numbers
    }

    /// A digest of the code of a plan without its numbers. While it stays the same, each number keeps its file and line.
    pub fn layout_digest(plan: &Plan) -> u64 {
        let programs = plan.passes().iter().map(|pass| &pass.program);
        let sources = programs.flat_map(|it| it.source_names().filter_map(|name| Some((name, it.source(name)?))));
        let words = sources.flat_map(|(name, text)| {
            let tokens = signed_tokens(text).filter(|(kind, _)| *kind != TokenKind::Number);
            [name].into_iter().chain(tokens.map(|(_, bytes)| &text[bytes]))
        });
        digest(&Vec::from_iter(words))
    }

    /// The number whose text covers a place.
    pub fn at(plan: &Plan, place: &Location) -> Option<Self> {
        let (file, text) = (&place.file, plan.source(&place.file)?);
        let byte = byte_at(text, place.line as usize - 1, place.column as usize - 1);
        let literal = Literal::all(file, text).find(|literal| literal.bytes.end > byte)?;
        let number = match literal.control(plan) {
            Some(control) => Self::Control(control.name.clone()),
            None => Self::Literal(literal.clone()),
        };
        // A minus sign counts as a part of the number.
        (literal.bytes.start <= byte + 1).then_some(number)
    }

    pub fn locate(&self, plan: &Plan) -> Option<Location> {
        match self {
            Self::Control(name) => plan.locate(plan.control(name)?),
            Self::Literal(Literal { file, bytes, .. }) => Some(Location::new(file, plan.source(file)?, bytes.clone())),
        }
    }

    /// One nudge for each component. They go towards zero, or with `is_away` in the other direction.
    pub(super) fn nudges<'a>(&self, plan: &'a Plan, value: &[f64], is_away: bool) -> Vec<Nudge<'a>> {
        match self {
            Self::Control(name) => plan.control(name).map(|it| control_nudges(it, value, is_away)).unwrap_or_default(),
            Self::Literal(literal) => vec![literal.nudge(plan.source(&literal.file).unwrap_or_default(), is_away)],
        }
    }
}

impl Literal {
    pub fn is_integer(&self) -> bool {
        self.scalar != Scalar::Float && !self.is_component
    }

    /// The same literal of `text`, with its sign in its bytes and in its value.
    pub fn with_sign(self, text: &str) -> Self {
        let bytes = with_sign(text, self.bytes.clone());
        Self { value: if bytes == self.bytes { self.value } else { -self.value }, bytes, ..self }
    }

    /// Every literal of a text, except those in directives that are not `#define`.
    pub fn all<'a>(file: &'a str, text: &'a str) -> impl Iterator<Item = Self> + 'a {
        let (mut previous, mut is_in_directive, mut callees) = ("\n", false, Vec::new());
        let is_code = |token: &Token| {
            token.kind != TokenKind::Comment && (token.kind == TokenKind::Newline || !token.text.trim().is_empty())
        };
        let mut tokens = Tokens::new(text).filter(is_code).peekable();
        let found = std::iter::from_fn(move || {
            let token = tokens.next()?;
            is_in_directive |= previous == "#" && token.kind == TokenKind::Word && token.text != "define";
            is_in_directive &= token.kind != TokenKind::Newline;
            match token.text {
                "(" => callees.push(previous),
                ")" => _ = callees.pop(),
                _ => {}
            }
            let is_component = matches!(callees.last(), Some(&("vec2" | "vec3" | "vec4")))
                && ["(", ","].contains(&previous)
                && tokens.peek().is_some_and(|next| [")", ","].contains(&next.text));
            // A sign is a part of its argument.
            if token.text != "-" || !["(", ","].contains(&previous) {
                previous = token.text;
            }
            let number = if token.kind == TokenKind::Number && !is_in_directive { parse(token.text) } else { None };
            Some(number.map(|number| (token.span(), number, is_component)))
        });
        found.flatten().enumerate().map(|(index, (bytes, (value, scalar), is_component))| Self {
            file: file.into(),
            index,
            bytes,
            value,
            scalar,
            is_component,
        })
    }

    /// The control whose declaration holds the literal.
    fn control<'a>(&self, plan: &'a Plan) -> Option<&'a Control> {
        let holds = |file: &String, bytes: &Range<usize>| bytes.contains(&self.bytes.start) && *file == self.file;
        plan.controls.values().filter(|control| control.is_adjustable && !control.is_switch()).find(|control| {
            holds(&control.declaration.file, &control.declaration.bytes)
                || control.sites().iter().any(|site| holds(&site.file, &site.bytes))
        })
    }

    /// If both edges of a `smoothstep` are plain numbers and this is one, the other. As the literal's value has no
    /// sign, the other edge of a negative one is negated.
    fn other_edge(&self, text: &str) -> Option<f64> {
        let line_start = text[..self.bytes.start].rfind('\n').map_or(0, |end| end + 1);
        let call = line_start + text[line_start..self.bytes.start].rfind("smoothstep")?;
        let mut arguments = text[call..].split_once('(')?.1.split(',');
        let mut edge = || arguments.next()?.trim().trim_end_matches(['f', 'F']).parse::<f64>().ok();
        let (own, other) = match ([edge()?, edge()?], text[call..self.bytes.start].matches(',').count()) {
            ([own, other], 0) | ([other, own], 1) => (own, other),
            _ => return None,
        };
        Some(other * own.signum())
    }

    fn nudge(&self, text: &str, is_away: bool) -> Nudge<'static> {
        let mut float = nudged(self.value, Scalar::Float, is_away);
        // Edges that cross would turn the step around, and so change every pixel.
        if let Some(other) = self.other_edge(text).filter(|other| (other - self.value) * (other - float) <= 0.0) {
            float = self.value.midpoint(other);
        }
        // An integer may stand where a float is wanted. The space keeps a minus from joining another.
        let mut texts = vec![format!(" {:?}", float as f32)];
        match (self.scalar, nudged(self.value, self.scalar, is_away)) {
            (Scalar::Int, value) => texts.push(format!(" {value}")),
            (Scalar::Uint, value) => texts = vec![format!(" {}u", value as u32)],
            _ => {}
        }
        let texts = texts.into_iter().map(|text| Replacement::new(&self.file, self.bytes.clone(), text)).collect();
        Nudge::Literal { texts, float: (self.scalar == Scalar::Float).then_some(self.value) }
    }
}

fn parse(text: &str) -> Option<(f64, Scalar)> {
    let text = text.to_ascii_lowercase();
    let (digits, scalar) = text.strip_suffix('u').map_or((&text[..], Scalar::Int), |digits| (digits, Scalar::Uint));
    let integer = match digits.strip_prefix("0x") {
        Some(hexadecimal) => u32::from_str_radix(hexadecimal, 16),
        None => u32::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    match integer {
        Ok(integer) => Some((integer.into(), scalar)),
        Err(_) => Some((text.trim_end_matches(['l', 'f']).parse().ok()?, Scalar::Float)),
    }
}

fn control_nudges<'a>(control: &'a Control, value: &[f64], is_away: bool) -> Vec<Nudge<'a>> {
    let nudge_one = |number: f64| match control.ty.scalar {
        Scalar::Bool => 1.0 - number,
        _ if control.is_color() => number + if (number > 0.5) == is_away { NUDGE } else { -NUDGE },
        Scalar::Uint => nudged(number, Scalar::Uint, is_away).max(0.0),
        scalar => nudged(number, scalar, is_away),
    };
    let nudge = |indices: Range<usize>| {
        let mut numbers = value.to_vec();
        for number in &mut numbers[indices] {
            *number = nudge_one(*number);
        }
        Nudge::Control(control, numbers)
    };
    match value.len() {
        _ if control.ty.scalar == Scalar::Bool && is_away => Vec::new(),
        count @ ..=MAX_SEPARATE_COMPONENTS => (0..count).map(|index| nudge(index..index + 1)).collect(),
        count => vec![nudge(0..count)],
    }
}

/// An integer moves by at least one. For zero, the first direction is up.
fn nudged(value: f64, scalar: Scalar, is_away: bool) -> f64 {
    let step = if value == 0.0 { NUDGE } else { NUDGE * value.abs() };
    let step = if scalar == Scalar::Float { step } else { step.round().max(1.0) };
    if (value > 0.0) == is_away { value + step } else { value - step }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_read_in_every_spelling_and_only_in_code() {
        let text = "#version 300 es\n#define A .5f /* 7 */\n#if B > 1\nx1 = 1e2 + 010 + 0x1Fu + 3.; // 4\n";
        let found = Vec::from_iter(Literal::all("a", text).map(|it| (&text[it.bytes], it.value, it.scalar)));
        let (float, int, uint) = (Scalar::Float, Scalar::Int, Scalar::Uint);
        assert_eq!(
            found,
            [(".5f", 0.5, float), ("1e2", 100.0, float), ("010", 8.0, int), ("0x1Fu", 31.0, uint), ("3.", 3.0, float)]
        );
    }
}
