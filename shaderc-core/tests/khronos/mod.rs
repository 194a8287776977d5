//! Reads and runs cases in the format of the Khronos conformance suite's `.test` files.

mod parse;
mod run;
mod slots;
mod tokens;

use crate::harness::value::Value;
use shaderc_core::Version;

pub(crate) use self::parse::parse;
pub(crate) use self::run::run;

#[derive(Debug, PartialEq)]
pub(crate) struct Case {
    /// Its groups' names and its own, joined by dots.
    pub name: String,
    pub version: Version,
    pub expect: Expect,
    /// Whether this compiler is an implementation that the case applies to.
    pub applies: bool,
    /// The extensions to enable in its shaders.
    pub extensions: Vec<String>,
    pub inputs: Vec<Variable>,
    pub uniforms: Vec<Variable>,
    pub outputs: Vec<Variable>,
    pub sources: Sources,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expect {
    /// It draws, and its outputs are right.
    Pass,
    /// It makes a pipeline.
    Build,
    /// It fails to compile or to link, which is one step here.
    Refusal,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Sources {
    /// One text, to try in each stage.
    Both(String),
    Pair {
        vertex: String,
        fragment: String,
    },
}

#[derive(Debug, PartialEq)]
pub(crate) struct Variable {
    pub name: String,
    /// One for each run, or a single one for all. Never empty.
    pub values: Vec<Value>,
}

impl Case {
    fn runs(&self) -> usize {
        let variables = self.inputs.iter().chain(&self.uniforms).chain(&self.outputs);
        variables.map(|variable| variable.values.len()).max().unwrap_or(1)
    }
}

impl Variable {
    fn ty(&self) -> shaderc_core::reflect::ValueType {
        self.values[0].ty
    }

    fn in_run(&self, run: usize) -> &Value {
        &self.values[run % self.values.len()]
    }
}
