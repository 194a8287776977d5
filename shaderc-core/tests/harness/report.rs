//! Gets values out of a fragment shader, one component to a pixel, so that the host compares them and the compiler
//! under test does not.
//!
//! A pixel holds a component as `65536 * red + green`. That keeps all 32 bits of an integer, and GLSL ES 1.00 can do
//! it. Alpha tells a reported zero from a report that was never reached.

use shaderc_core::Version;
use shaderc_core::reflect::ValueType;

use super::value::{Value, components_of};

/// Whether `version` has `uint`, and `in` and `out` at file scope.
pub(crate) fn is_modern(version: Version) -> bool {
    matches!(version, Version::Es(300..) | Version::Desktop(130..))
}

/// The reports of one shader.
#[derive(Default)]
pub(crate) struct Report {
    types: Vec<ValueType>,
}

impl Report {
    /// One line that defines the functions which reports call. They write to the `vec4` named `colour`.
    pub(crate) fn functions(version: Version, colour: &str) -> String {
        let highp = if matches!(version, Version::Es(_)) { "highp " } else { "" };
        let function = |ty: &str, pair: &str| {
            let store = format!("if (int(gl_FragCoord.x) == slot_) {colour} = vec4({pair}, 0, 1);");
            format!("void report_({highp}int slot_, {ty} it_) {{ {store} }} ")
        };
        let mut text = function(&format!("{highp}float"), "0, it_") + &function("bool", "0, it_");
        text += &function(&format!("{highp}int"), "it_ / 65536, it_ - it_ / 65536 * 65536");
        if is_modern(version) {
            text += &function(&format!("{highp}uint"), "it_ / 65536u, it_ % 65536u");
        }
        text
    }

    /// One line of statements that report `variable`.
    pub(crate) fn add(&mut self, variable: &str, ty: ValueType) -> String {
        let slots = self.width()..;
        self.types.push(ty);
        slots.zip(components_of(variable, ty)).map(|(slot, it)| format!("report_({slot}, {it}); ")).collect()
    }

    /// The pixels that the reports so far take.
    pub(crate) fn width(&self) -> u32 {
        self.types.iter().map(|ty| ty.components() as u32).sum()
    }

    /// The reported values in a row of pixels, in the order of their reports. What was never reported is NaN.
    pub(crate) fn read(&self, row: &[[f64; 4]]) -> Vec<Value> {
        let decode = |&[high, low, _, alpha]: &[f64; 4]| if alpha == 1.0 { 65536.0 * high + low } else { f64::NAN };
        let mut numbers = row.iter().map(decode);
        let value = |&ty: &ValueType| Value { ty, components: numbers.by_ref().take(ty.components()).collect() };
        self.types.iter().map(value).collect()
    }
}
