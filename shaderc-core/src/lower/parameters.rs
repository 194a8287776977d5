//! Copies each `in` parameter that is assigned into a variable, and zeroes each `out` parameter on entry.

use super::Pass;
use crate::ir::{Local, Mode, StmtKind};

pub(super) fn run(pass: &mut Pass) {
    pass.each_body(|pass, function, body| {
        let (module, mut start) = (&mut *pass.module, Vec::new());
        for position in 0..module.functions[function].parameters.len() {
            let id = module.functions[function].parameters[position];
            let local = module.locals[id];
            if local.mode == Some(Mode::Out) {
                start.push(StmtKind::Store(module.local(id), module.zero(local.ty)).at(local.span));
            } else if local.mode == Some(Mode::In) && local.written {
                let name = format!("{}_in", &pass.context.symbols[local.name]);
                let parameter =
                    module.locals.add(Local { name: pass.context.symbols.intern(&name), written: false, ..local });
                module.functions[function].parameters[position] = parameter;
                module.locals[id].mode = None;
                start.push(StmtKind::Declare(id, Some(module.local(parameter))).at(local.span));
            }
        }
        body.splice(0..0, start);
    });
}
