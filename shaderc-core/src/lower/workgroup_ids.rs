//! Passes `gl_WorkGroupID` and `gl_NumWorkGroups` down as parameters.
//!
//! WGSL allows a barrier only where it can prove that the whole workgroup arrives. It knows that these two are the
//! same for all invocations, but loses track of anything that is stored in a private variable.

use rustc_hash::FxHashSet;

use super::Pass;
use crate::ir::{BuiltinIo, ExprId, ExprKind, FunctionId, GlobalId, Mode, Space, StmtKind, rewrite_exprs};

pub(super) const WORKGROUP_IDS: [&str; 2] = ["workgroup_id", "num_workgroups"];

pub(super) fn run(pass: &mut Pass) {
    for id in pass.module.globals.ids() {
        if let Space::Io(io) = pass.module.globals[id].space
            && let Some(BuiltinIo::Native(name)) = io.builtin
            && WORKGROUP_IDS.contains(&name)
        {
            pass_down(pass, id, name);
        }
    }
}

fn pass_down(pass: &mut Pass, global: GlobalId, name: &str) {
    // Callees come first, so each call is met after its function has got the parameter.
    let mut takers = FxHashSet::default();
    pass.each_body(|pass, function, body| {
        let is_entry = pass.module.entry_points.iter().any(|entry| entry.function == function);
        // The entry point keeps its store to the global, by which the reflection knows that it is used.
        let received = body.iter().position(
            |stmt| matches!(stmt.kind, StmtKind::Store(to, _) if pass.module.kind(to) == ExprKind::Global(global)),
        );
        let store = received.filter(|_| is_entry).map(|position| body.remove(position));
        let value = store.as_ref().map(|store| store.exprs()[1]);
        let mut route = Route { global, name, function, value, takers: &mut takers };
        rewrite_exprs(body, |expr| route.rewrite(pass, expr));
        body.splice(0..0, store);
    });
}

struct Route<'a> {
    global: GlobalId,
    name: &'a str,
    function: FunctionId,
    /// How this function reads the value, once it does.
    value: Option<ExprId>,
    /// The functions that have got a parameter for it.
    takers: &'a mut FxHashSet<FunctionId>,
}

impl Route<'_> {
    fn rewrite(&mut self, pass: &mut Pass, id: ExprId) -> ExprId {
        let id = pass.map_operands(id, |pass, operand| self.rewrite(pass, operand));
        match pass.module.kind(id) {
            ExprKind::Global(global) if global == self.global => self.value(pass),
            kind @ ExprKind::Call(callee, _) if self.takers.contains(&callee) => {
                let mut arguments = pass.module.operands(kind);
                arguments.push(self.value(pass));
                pass.module.with_operands(id, &arguments)
            }
            _ => id,
        }
    }

    fn value(&mut self, pass: &mut Pass) -> ExprId {
        *self.value.get_or_insert_with(|| {
            let variable = pass.module.globals[self.global].variable;
            let parameter = pass.new_local(self.name, variable.ty, variable.span);
            pass.module.locals[parameter].mode = Some(Mode::In);
            pass.module.functions[self.function].parameters.push(parameter);
            self.takers.insert(self.function);
            pass.module.local(parameter)
        })
    }
}
