//! Implicit conversions, and the advice that is given where one is lacking.

use super::Checker;
use crate::diagnostic::{Outcome, Reported};
use crate::ir::{ExprId, ExprKind, TypeId};
use crate::language::{NEVER, Since, since};
use crate::reflect::Scalar;
use crate::source::Span;

/// The versions that turn `from` into `to` unasked, if any do.
pub(super) fn implicit(from: TypeId, to: TypeId) -> Option<Since> {
    const EXTENSIONS: &[&str] = &["shader_implicit_conversions"];
    match (from.scalar()?, to.scalar()?) {
        _ if from.with_scalar(to.scalar()?) != to => None,
        (Scalar::Int | Scalar::Uint, Scalar::Float) => Some(since(NEVER, 120).or(EXTENSIONS)),
        (Scalar::Int, Scalar::Uint) => Some(since(NEVER, 400).or(&["shader_implicit_conversions", "gpu_shader5"])),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn converts(&self, from: TypeId, to: TypeId) -> bool {
        implicit(from, to).is_some_and(|feature| self.language.allows(feature))
    }

    /// `value` as a `to`, which it must be or convert to.
    pub(super) fn convert(&mut self, value: ExprId, to: TypeId) -> Outcome<ExprId> {
        let (from, span) = (self.module.ty(value), self.module.span(value));
        if from == to {
            return Ok(value);
        }
        match implicit(from, to).filter(|&feature| self.language.allows(feature)) {
            Some(feature) if self.language.has(feature) => {}
            feature => self.report_conversion(value, to, feature)?,
        }
        let arguments = self.module.add_list(&[value]);
        self.add(ExprKind::Construct(arguments), to, span)
    }

    /// Warns of a conversion that only the versions with `feature` make; without one, refuses it.
    fn report_conversion(&mut self, value: ExprId, to: TypeId, feature: Option<Since>) -> Outcome<()> {
        let (span, fix) = (self.module.span(value), self.respelled(value, to));
        let (found, wanted) = (self.type_name(self.module.ty(value)), self.type_name(to));
        let report = match feature {
            Some(feature) => self.require(feature, span, format_args!("`{found}` where `{wanted}` is needed")),
            None => Some(self.error(span, format!("expected `{wanted}`, found `{found}`"))),
        };
        if let (Some(report), Some(fix)) = (report, fix) {
            report.fix(span, fix);
        }
        feature.map(drop).ok_or(Reported)
    }

    /// Converts the components of one operand to those of the other, where the language does so.
    pub(super) fn unify(&mut self, operands: [ExprId; 2]) -> Outcome<[ExprId; 2]> {
        if self.module.ty(operands[0]).scalar() == self.module.ty(operands[1]).scalar() {
            return Ok(operands);
        }
        match self.narrower(operands) {
            Some((index, wider)) if self.converts(self.module.ty(operands[index]), wider) => {
                let mut unified = operands;
                unified[index] = self.convert(operands[index], wider)?;
                Ok(unified)
            }
            _ => Ok(operands),
        }
    }

    /// Which operand some version would convert to suit the other, and to what.
    fn narrower(&self, operands: [ExprId; 2]) -> Option<(usize, TypeId)> {
        let types = operands.map(|operand| self.module.ty(operand));
        [0, 1].into_iter().find_map(|index| {
            let wider = types[index].with_scalar(types[1 - index].scalar()?);
            implicit(types[index], wider).map(|_| (index, wider))
        })
    }

    /// Reports operands that do not go together, with the conversion that would fix them.
    pub(super) fn mismatch<T>(&mut self, span: Span, message: String, operands: [ExprId; 2]) -> Outcome<T> {
        let fix = self.narrower(operands).and_then(|(index, wider)| {
            Some((self.module.span(operands[index]), self.respelled(operands[index], wider)?))
        });
        fix.into_iter().fold(self.error(span, message), |report, (span, fix)| report.fix(span, fix)).fail()
    }

    /// One edit that gives each of these neighbouring values its type.
    pub(super) fn all_respelled(&self, values: &[(ExprId, TypeId)]) -> Option<(Span, String)> {
        let start = self.module.span(values.first()?.0);
        let (mut text, mut end) = (String::new(), start.start);
        for &(value, to) in values {
            let span = Some(self.module.span(value)).filter(|it| it.start >= end && it.expansion == start.expansion)?;
            text += self.context.sources.text(Span { start: end, end: span.start, ..span })?;
            text += &self.respelled(value, to)?;
            end = span.end;
        }
        (!text.contains('\n')).then_some((Span { end, ..start }, text))
    }

    /// Text that would give `value` the type `to`, where that is surely what was meant.
    pub(super) fn respelled(&self, value: ExprId, to: TypeId) -> Option<String> {
        const LONGEST: usize = 60;
        let from = self.module.ty(value);
        let text = self.context.sources.text(self.module.span(value)).filter(|text| text.len() <= LONGEST)?;
        let is_decimal = text.trim_start_matches('-').parse::<u32>().is_ok() && (text == "0" || !text.starts_with('0'));
        let same_shape = from.with_scalar(to.scalar()?) == to || from.is_scalar() && to.is_vector();
        match to {
            TypeId::FLOAT if is_decimal => Some(format!("{text}.0")),
            TypeId::UINT if is_decimal && !text.starts_with('-') => Some(format!("{text}u")),
            // `float(1 / 2)` would only hide the mistake.
            _ if from.is_integer() && text.contains('/') => None,
            _ => (same_shape && !text.contains('\n')).then(|| format!("{}({text})", self.type_name(to))),
        }
    }
}
