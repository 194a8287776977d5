//! Functions. One that is passed an emulated sampler is printed once for each, without that parameter.

use super::Printer;
use super::expression::texture_function;
use crate::ir::{Builtin, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Mode, StmtKind, visit_stmts};

/// A function, with the emulated sampler that each such parameter stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Specialisation {
    pub function: FunctionId,
    pub samplers: Vec<(LocalId, GlobalId)>,
}

impl Printer<'_> {
    /// Prints a function after those that it calls, unless that has been done.
    pub(super) fn function(&mut self, specialisation: Specialisation) {
        if !self.printed.insert(specialisation.clone()) {
            return;
        }
        let function = &self.module.functions[specialisation.function];
        self.samplers.clone_from(&specialisation.samplers);
        for callee in self.survey(specialisation.function) {
            self.function(callee);
        }

        let name = self.function_name(&specialisation);
        self.samplers = specialisation.samplers;
        let parameter = |&local: &LocalId| {
            let qualifier = self.module.locals[local].mode.map_or("", Mode::prefix);
            format!("{qualifier}{}", self.variable(local))
        };
        let kept = function.parameters.iter().filter(|&&local| self.bound_sampler(local).is_none());
        let parameters = Vec::from_iter(kept.map(parameter)).join(", ");
        self.gap();
        self.braced(&format!("{} {name}({parameters}) ", self.type_name(function.result)), &function.body);
    }

    /// Notes what the host has to know of a function, and returns those that it calls.
    fn survey(&mut self, function: FunctionId) -> Vec<Specialisation> {
        let (module, mut callees) = (self.module, Vec::new());
        visit_stmts(&module.functions[function].body, &mut |stmt| {
            self.flat.discards |= matches!(stmt.kind, StmtKind::Discard) && self.surroundings.discard_flag.is_none();
            for root in stmt.exprs() {
                module.visit(root, &mut |id| match module.kind(id) {
                    ExprKind::Call(callee, list) => callees.push(self.specialise(callee, module.list(list))),
                    ExprKind::Builtin(Builtin::Texture(call), list) => {
                        if let Some(sampler) = self.emulated_sampler(module.list(list)[0]) {
                            self.flat.emulated_calls.insert((self.global_name(sampler).into(), texture_function(call)));
                        }
                    }
                    ExprKind::Builtin(builtin, _) => self.flat.has_derivatives |= builtin.is_derivative(),
                    _ => {}
                });
            }
        });
        callees
    }

    pub(super) fn specialise(&self, function: FunctionId, arguments: &[ExprId]) -> Specialisation {
        let parameters = self.module.functions[function].parameters.iter().zip(arguments);
        let samplers = parameters.filter_map(|(&local, &argument)| Some((local, self.emulated_sampler(argument)?)));
        Specialisation { function, samplers: samplers.collect() }
    }

    pub(super) fn function_name(&self, Specialisation { function, samplers }: &Specialisation) -> String {
        let name = &self.symbols[self.names.function(*function)];
        let position =
            |local| self.module.functions[*function].parameters.iter().take_while(|&&it| it != local).count();
        samplers.iter().fold(name.into(), |name: String, &(local, sampler)| {
            format!("{}_{}{}", name.trim_end_matches('_'), self.global_name(sampler), position(local))
        })
    }

    pub(super) fn emulated_sampler(&self, id: ExprId) -> Option<GlobalId> {
        match self.module.kind(id) {
            ExprKind::Local(local) => self.bound_sampler(local),
            ExprKind::Global(global) => {
                let name = &self.symbols[self.module.globals[global].variable.name];
                self.surroundings.emulated.contains(name).then_some(global)
            }
            _ => None,
        }
    }

    fn bound_sampler(&self, parameter: LocalId) -> Option<GlobalId> {
        self.samplers.iter().find(|(local, _)| *local == parameter).map(|&(_, sampler)| sampler)
    }
}
