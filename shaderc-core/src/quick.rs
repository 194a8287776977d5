//! The form of a program that drivers compile soonest.

/// A program in the form that drivers compile soonest, to draw with while they compile the usual one.
///
/// Its loops stay rolled, and its large functions are called from as few places as possible, so that they are not
/// inlined many times. It has the program's entry points and bindings, and performs the same operations in the same
/// order, within the same loop budget. A driver may still round otherwise, as it can fold fewer constants.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quick {
    /// One WGSL module, which fits the same pipeline layout as the usual form.
    pub wgsl: String,
    /// The estimate of [`Program::code_size`](crate::Program::code_size), for this form.
    pub code_size: u64,
}

/// Mesa's compiler for AMD takes about a tenth of a second over this much code. A shorter wait needs no remedy.
const MIN_CODE_SIZE: u64 = 6000;

impl Quick {
    /// Whether a program is long enough for its quick form to be worth making.
    pub(crate) fn may_pay(usual_size: u64) -> bool {
        usual_size >= MIN_CODE_SIZE
    }

    /// Whether this form is ready so much sooner that it is worth a second pipeline.
    pub(crate) fn pays(&self, usual_size: u64) -> bool {
        self.code_size <= usual_size / 2
    }
}
