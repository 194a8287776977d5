//! A stage's inputs and outputs, and its entry point.

use super::qualifiers::{Class, Qualifiers};
use super::{Checker, all};
use crate::diagnostic::{Code, Outcome};
use crate::ir::{EntryPoint, ExprKind, Function, Global, GlobalId, Io, Space, StmtKind, Type, TypeId, Variable};
use crate::language::{NEVER, Since, since};
use crate::reflect::Interpolation;
use crate::symbol::{Symbol, sym};
use crate::syntax::ast::{self, Name};
use crate::{Stage, Version, limits};

pub(super) const VARYING_QUALIFIERS: [Class; 7] = [
    Class::Storage,
    Class::Precision,
    Class::Location,
    Class::Precise,
    Class::Invariant,
    Class::Interpolation,
    Class::Sampling,
];

impl Checker<'_> {
    /// Declares an input or output; `block` is the name of the block whose instance it is.
    pub(super) fn stage_variable(
        &mut self,
        qualifiers: &Qualifiers,
        storage: Name,
        variable: Variable,
        block: Option<Symbol>,
    ) -> Outcome<GlobalId> {
        let is_output = self.direction(storage)?;
        if self.module.types.facts(variable.ty).scalars > 4 * u64::from(limits::LOCATIONS) {
            return self.context.reports.limit(variable.span, "locations", limits::LOCATIONS);
        }
        if self.module.types.facts(variable.ty).has_bool {
            return self.error(variable.span, "an input or output cannot hold a `bool`").fail();
        }
        if is_output == (self.stage == Stage::Vertex) {
            self.allow_only(qualifiers, &VARYING_QUALIFIERS, "a varying");
            self.check_varying(qualifiers, variable, block.is_some());
        } else if is_output {
            self.allow_only(qualifiers, &VARYING_QUALIFIERS[..5], "a colour output");
            self.check_colour_output(variable)?;
        } else {
            self.allow_only(qualifiers, &VARYING_QUALIFIERS[..4], "a vertex input");
            self.check_attribute(variable)?;
        }
        let io = Io { stage: self.stage, is_output, builtin: None, block };
        Ok(self.module.globals.add(Global::new(variable, Space::Io(io))))
    }

    /// Whether `storage` declares an output in this stage.
    fn direction(&mut self, storage: Name) -> Outcome<bool> {
        match (storage.symbol, self.stage) {
            (sym::IN | sym::OUT, Stage::Vertex | Stage::Fragment) => {
                self.require(Since::MODERN, storage.span, "`in` and `out` outside of parameter lists");
                Ok(storage.symbol == sym::OUT)
            }
            (sym::ATTRIBUTE, Stage::Vertex) | (sym::VARYING, Stage::Fragment) => Ok(false),
            (sym::VARYING, Stage::Vertex) => Ok(true),
            (word, stage) => {
                self.error(storage.span, format!("a {stage} shader has no `{}` variables", self.text(word))).fail()
            }
        }
    }

    fn check_attribute(&mut self, variable: Variable) -> Outcome<()> {
        let types = &self.module.types;
        if types.innermost(variable.ty).value().is_none() {
            return self.error(variable.span, "a vertex input cannot be a struct or a block").fail();
        }
        if types.is_array(variable.ty) {
            self.require(since(NEVER, 150), variable.span, "an array as a vertex input");
        } else if variable.ty.is_integer() {
            self.require(Since::MODERN, variable.span, "integers as a vertex input");
        }
        Ok(())
    }

    fn check_colour_output(&mut self, variable: Variable) -> Outcome<()> {
        let element = match self.module.types[variable.ty] {
            Type::Array(element, _) => element,
            _ => variable.ty,
        };
        if element.is_scalar() || element.is_vector() {
            return Ok(());
        }
        let message = format!("a colour output is a scalar or a vector, not `{}`", self.type_name(element));
        self.error(variable.span, message).fail()
    }

    fn check_varying(&mut self, qualifiers: &Qualifiers, variable: Variable, is_block: bool) {
        let (span, is_input) = (variable.span, self.stage == Stage::Fragment);
        if let Some(location) = qualifiers.find(Class::Location) {
            // Vulkan demands them in every version, and desktop drivers have the extension.
            self.require(since(310, 140).or(&["separate_shader_objects"]), location.span, "`location` on a varying");
        }
        if let Some(word) = qualifiers.find(Class::Invariant).filter(|_| is_input) {
            self.require(Since::LEGACY, word.span, "`invariant` on an input");
        }
        if is_block {
            return;
        }
        let types = &self.module.types;
        let (facts, is_struct) = (types.facts(variable.ty), types.innermost(variable.ty).value().is_none());
        if is_struct {
            self.require(since(300, 150), span, "a struct as a varying");
        }
        if facts.depth > 1 {
            self.require(Since::DESKTOP, span, "a varying with arrays or structs inside arrays or structs");
        }
        let is_checked =
            is_input || self.language.version == Some(Version::Es(300)) || !self.language.has(Since::MODERN);
        if is_checked && facts.has_integer && variable.decorations.interpolation != Some(Interpolation::Flat) {
            self.breach(span, "a varying that holds integers must be `flat`");
        }
    }

    /// `invariant a, b;`
    pub(super) fn requalify(&mut self, qualifiers: &[ast::Qualifier], names: &[Name]) -> Outcome<()> {
        let invariant = self.qualifiers(qualifiers).decorations.invariant;
        all(names.iter().map(|&name| {
            let variable = self.name(name)?;
            let is_vertex = self.stage == Stage::Vertex;
            match self.module.root_global(variable).map(|global| &mut self.module.globals[global]) {
                _ if !invariant => Ok(()),
                Some(Global { space: Space::Io(io), variable, .. }) if io.is_output || !is_vertex => {
                    variable.decorations.invariant = true;
                    Ok(())
                }
                _ => self.error(name.span, "only an output can be `invariant`").fail(),
            }
        }))
    }

    /// `layout(local_size_x = 8) in;`
    pub(super) fn stage_layout(&mut self, qualifiers: &Qualifiers) -> Outcome<()> {
        let Some(word) = qualifiers.find(Class::WorkgroupSize) else { return Ok(()) };
        if self.stage != Stage::Compute {
            let message = format!("a {} shader has no workgroup size", self.stage);
            return self.error(word.span, message).hint("is this a compute shader?").fail();
        }
        let size = qualifiers.workgroup_size.map(|size| size.unwrap_or(1));
        if size.iter().any(|&side| side > limits::WORKGROUP_SIDE) {
            return self.context.reports.limit(
                word.span,
                "invocations along a workgroup's side",
                limits::WORKGROUP_SIDE,
            );
        }
        match self.workgroup_size.replace(size) {
            Some(earlier) if earlier != size => self.error(word.span, "the workgroup already has another size").fail(),
            _ => Ok(()),
        }
    }

    /// A fragment shader writes its colours in one way only.
    pub(super) fn check_colour_outputs(&mut self) -> Outcome<()> {
        let is_colour = |global: &&Global| global.space == Space::COLOUR_OUTPUT;
        let outputs: Vec<Global> = self.module.globals.iter().map(|entry| entry.1).filter(is_colour).copied().collect();
        let builtin =
            outputs.iter().find(|global| self.builtin_variables.contains_key(self.text(global.variable.name)));
        if let Some(&Global { variable, .. }) = builtin {
            let Some(other) = outputs.iter().find(|it| it.written && it.variable.name != variable.name) else {
                return Ok(());
            };
            let (first, second) = (self.text(variable.name), self.text(other.variable.name));
            let message = format!("a shader cannot use both `{first}` and `{second}`");
            return self.error(other.variable.span, message).related(variable.span, "the other is here").fail();
        }
        if let Some(unplaced) =
            outputs.iter().find(|it| it.variable.decorations.location.is_none() && outputs.len() > 1)
        {
            self.require(
                Since::DESKTOP,
                unplaced.variable.span,
                "several colour outputs without a `location` for each",
            );
        }
        Ok(())
    }

    pub(super) fn entry_point(&mut self) -> Outcome<()> {
        let main = self.overloads.get(&sym::MAIN).and_then(|overloads| overloads.first().copied());
        let Some(main) = main.filter(|&main| self.module.functions[main].defined) else {
            let message = format!("the {} shader has no `void main()`", self.stage);
            // The text may end in a library, which is not where `main` belongs.
            let end = self.context.sources.outside_includes(self.tree.end);
            return self.error(end, message).code(Code::MissingMain).fail();
        };
        let span = self.module.functions[main].span;
        if self.stage == Stage::Compute && self.workgroup_size.is_none() {
            self.breach(span, "the compute shader has no workgroup size").hint("write `layout(local_size_x = 64) in;`");
        }
        let arguments = self.module.add_list(&[]);
        let call = self.module.add(ExprKind::Call(main, arguments), TypeId::VOID, span);
        let mut body = std::mem::take(&mut self.prologue);
        body.push(StmtKind::Evaluate(call).at(span));

        let (stage, parameters) = (self.stage, Vec::new());
        let function = Function { name: sym::MAIN, span, stage, parameters, result: TypeId::VOID, body, defined: true };
        let function = self.module.functions.add(function);
        let workgroup_size = (stage == Stage::Compute).then(|| self.workgroup_size.unwrap_or([1; 3]));
        self.module.entry_points.push(EntryPoint { stage, function, workgroup_size });
        self.context.reports.check()
    }
}
