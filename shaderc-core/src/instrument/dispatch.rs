//! Makes the built-in inputs of a partial dispatch read as they would in the whole one.
//!
//! WebGPU numbers the workgroups of every dispatch from zero, so the offset has to come from a uniform block.

use super::Pass;
use crate::ir::{BuiltinIo, ExprId, ExprKind, Space, rewrite_exprs};

pub(super) fn run(pass: &mut Pass, workgroup_size: [u32; 3]) {
    pass.each_body(|pass, _, body| {
        rewrite_exprs(body, |expr| pass.map(expr, &mut |pass, _, read| offset(pass, read, workgroup_size)));
    });
}

fn offset(pass: &mut Pass, read: ExprId, workgroup_size: [u32; 3]) -> ExprId {
    let ExprKind::Global(global) = pass.module.kind(read) else { return read };
    let Space::Io(io) = pass.module.globals[global].space else { return read };
    match io.builtin {
        Some(BuiltinIo::Native("workgroup_id")) => pass.call("dispatch_workgroup_id", &[read]),
        Some(BuiltinIo::Native("num_workgroups")) => pass.call("dispatch_workgroup_count", &[read]),
        Some(BuiltinIo::Native("global_invocation_id")) => {
            let size = pass.module.literal(pass.module.ty(read), &workgroup_size);
            pass.call("dispatch_invocation_id", &[read, size])
        }
        _ => read,
    }
}
