//! Filters in the shader, for adapters that cannot filter 32-bit floats. Dropping to 16 bits instead would break the
//! many shaders that keep their state in a buffer.

use std::borrow::Cow;
use std::collections::HashSet;

use naga::{Expression, Function, Handle, ImageDimension, Module, Statement, TypeInner};
use shadepad_sketch::error::{Error, Result};

/// Rewrites `wgsl` so that each sampling of the 2D textures among `names` calls a function that filters.
pub(crate) fn rewrite<'a>(wgsl: &'a str, names: &[String]) -> Result<Cow<'a, str>> {
    if names.is_empty() {
        return Ok(wgsl.into());
    }
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| Error::new(error.message()))?;
    let mut finder = Finder { wgsl, module: &module, names, visited: HashSet::new(), insertions: Vec::new() };
    for entry in &module.entry_points {
        finder.search(&entry.function, &[]);
    }
    let mut insertions = finder.insertions;
    insertions.sort_unstable();
    insertions.dedup();

    let mut wgsl = wgsl.to_owned();
    for &(offset, text) in insertions.iter().rev() {
        wgsl.insert_str(offset, text);
    }
    Ok((wgsl + include_str!("soft_filter.wgsl")).into())
}

struct Finder<'a> {
    wgsl: &'a str,
    module: &'a Module,
    names: &'a [String],
    visited: HashSet<(Handle<Function>, Vec<bool>)>,
    insertions: Vec<(usize, &'static str)>,
}

impl Finder<'_> {
    /// `arguments` says which of the function's arguments are among the named textures.
    fn search(&mut self, function: &Function, arguments: &[bool]) {
        for (handle, expression) in function.expressions.iter() {
            if let Expression::ImageSample { image, gather: None, depth_ref: None, offset, .. } = expression
                && self.is_wanted(function, *image, arguments)
                && let Some(name) = function.expressions.get_span(handle).to_range()
                && let Some(length) = closing_parenthesis(&self.wgsl[name.start..])
            {
                self.insertions.push((name.start, "shadepad_"));
                if offset.is_none() {
                    self.insertions.push((name.start + length, ", vec2(0)"));
                }
            }
        }
        let mut blocks = vec![&function.body];
        while let Some(block) = blocks.pop() {
            for statement in block {
                match statement {
                    Statement::Block(inner) => blocks.push(inner),
                    Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                    Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                    Statement::Switch { cases, .. } => blocks.extend(cases.iter().map(|case| &case.body)),
                    Statement::Call { function: callee, arguments: given, .. } => {
                        let wanted: Vec<_> =
                            given.iter().map(|&value| self.is_wanted(function, value, arguments)).collect();
                        if self.visited.insert((*callee, wanted.clone())) {
                            self.search(&self.module.functions[*callee], &wanted);
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    fn is_wanted(&self, function: &Function, value: Handle<Expression>, arguments: &[bool]) -> bool {
        match function.expressions[value] {
            Expression::FunctionArgument(index) => arguments.get(index as usize) == Some(&true),
            Expression::GlobalVariable(handle) => {
                let global = &self.module.global_variables[handle];
                let is_flat = matches!(
                    self.module.types[global.ty].inner,
                    TypeInner::Image { dim: ImageDimension::D2, arrayed: false, .. }
                );
                is_flat && global.name.as_ref().is_some_and(|name| self.names.contains(name))
            }
            _ => false,
        }
    }
}

/// The offset of the parenthesis that closes the first one in `text`.
fn closing_parenthesis(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        byte == b')' && depth == 0
    })
}
