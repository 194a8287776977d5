//! Writes the values of constants into a pass's own text. One that moves becomes a macro for a function of `iTime`.

use shadepad_sketch::dialect::shadertoy;
use shadepad_sketch::plan::{Control, LinkedPass};
use shaderc_core::{Replacement, Source};

use super::functions::Functions;
use super::subject::Subject;

/// `None` if a constant that moves has no place for a macro. The text may still not compile, as when another `const` is
/// derived from such a constant.
pub(super) fn with_values(subject: Subject, pass: &LinkedPass, source: &Source) -> Option<String> {
    let (mut functions, mut replacements) = (Functions::default(), Vec::new());
    for replacement in pass.desc.options.replacements.iter().filter(|it| it.file == source.name) {
        replacements.push(match pass.desc.constant_uniforms.get(&replacement.text) {
            Some(name) => {
                let control = subject.plan.control(name)?;
                as_macro(source, replacement, control, &expression(subject, control, &mut functions)?)?
            }
            None => replacement.clone(),
        });
    }
    let (functions, text) = (functions.text(), shadertoy::replaced(source, &replacements));
    Some(if functions.is_empty() { text } else { format!("{functions}\n{text}") })
}

/// `None` for an array.
fn expression(subject: Subject, control: &Control, functions: &mut Functions) -> Option<String> {
    let numbers = Vec::from_iter((0..control.default.len()).map(|index| functions.number(subject, control, index)));
    let is_array = control.constant.as_ref().is_some_and(|constant| constant.is_array);
    (!is_array).then(|| format!("{}({})", control.ty, numbers.join(", ")))
}

/// Puts `value` in place of a macro's value, or a macro in place of a global that has a line to itself. GLSL ES allows no
/// uniform in a global's initialiser.
fn as_macro(source: &Source, site: &Replacement, control: &Control, value: &str) -> Option<Replacement> {
    let (before, after) = (&source.text[..site.bytes.start], &source.text[site.bytes.end..]);
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let head = before[line_start..].trim();
    if head.starts_with('#') {
        return Some(Replacement::new(&source.name, site.bytes.clone(), value));
    }
    let words = Vec::from_iter(head.strip_suffix('=')?.split_whitespace());
    let is_alone = matches!(words[..], ["const", _, name] | [_, name] if name == control.name);
    let rest = after.trim_start_matches([' ', '\t']).strip_prefix(';')?;
    let tail = rest.lines().next().unwrap_or_default().trim();
    let bytes = line_start..source.text.len() - rest.len();
    (is_alone && (tail.is_empty() || tail.starts_with("//")))
        .then(|| Replacement::new(&source.name, bytes, format!("#define {} {value}", control.name)))
}
