//! Warns where a shader reads something that the tool it was written for supplies, and shadepad does not.

use shaderc_core::Diagnostic;

use super::linked_pass::{LinkedPass, base_name};
use crate::error::Error;

/// `unbound` names the pass's samplers that nothing is bound to.
pub(super) fn warn(pass: &LinkedPass, unbound: &[String], warnings: &mut Vec<Diagnostic>) {
    let is_unsupported = |name: &str| pass.desc.host.unsupported.contains(&name.trim_end_matches(char::is_numeric));
    let mut warn = |name: &str, declaration, outcome: &str, hint: String| {
        let message = format!("`{name}` is not supplied as in the tool that this shader is for, so it {outcome}");
        let warning = Error::new(message).at(pass.place(declaration)).hint(hint).into_warning();
        // Several passes may be compiled from one file.
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    };
    for uniform in pass.used_uniforms().filter(|uniform| uniform.initial.is_none()) {
        let name = base_name(uniform);
        if is_unsupported(name) && !pass.desc.feeds.contains_key(name) {
            warn(name, &uniform.declaration, "is a control", "give it a value in the inspector or with `--set`".into());
        }
    }
    for texture in pass.program.reflection.textures.iter().filter(|texture| texture.used) {
        let name = &texture.name;
        if is_unsupported(name) && unbound.contains(name) {
            warn(name, &texture.declaration, "reads a test pattern", format!("`--texture {name}=FILE` binds an image"));
        }
    }
}
