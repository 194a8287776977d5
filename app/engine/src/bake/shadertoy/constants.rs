//! Writes the values of constants and uniforms into a pass's own text. One that moves becomes a macro for a function of
//! `iTime`.

use shadepad_sketch::dialect::shadertoy;
use shadepad_sketch::plan::{Control, LinkedPass, base_name, is_user_defined};
use shaderc_core::reflect::Uniform;
use shaderc_core::{Replacement, Source, Tokens};

use super::functions::Functions;
use super::subject::Subject;
use super::uniforms::assemble;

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
    for uniform in pass.program.reflection.uniforms.iter().filter(|it| it.declaration.file == source.name) {
        if let Some(control) = control_to_write(subject, pass, uniform) {
            replacements.extend(as_constant(subject, (source, uniform), control, &mut functions)?);
        }
    }
    let (functions, text) = (functions.text(), shadertoy::replaced(source, &replacements));
    if functions.is_empty() {
        return Some(text);
    }
    // A macro would read whatever `iTime` means where it is used.
    let mut own = pass.desc.sources().filter(|source| is_user_defined(&source.name));
    (!own.any(|source| redefines_time(&source.text))).then(|| format!("{functions}\n{text}"))
}

fn redefines_time(code: &str) -> bool {
    let mut pairs = Tokens::new(code).zip(Tokens::new(code).skip(1));
    pairs.any(|(word, name)| name.text == "iTime" && ["define", "float", "int"].contains(&word.text))
}

/// The control of a uniform that cannot stay one, as the site would leave it at zero or refuse its initialiser.
pub(super) fn control_to_write<'a>(subject: Subject<'a>, pass: &LinkedPass, uniform: &Uniform) -> Option<&'a Control> {
    let (Subject { plan, controls, .. }, name) = (subject, base_name(uniform));
    let control = plan.control(pass.desc.control_name(name))?;
    let is_set = !pass.desc.feeds.contains_key(name) && !pass.desc.constant_uniforms.contains_key(name);
    let is_zero = !controls.timeline.moves(control) && controls.value(control).iter().all(|&number| number == 0.0);
    (is_set && (!is_zero || uniform.initial.is_some())).then_some(control)
}

/// Makes a uniform a `const`, or a macro if it moves. `None` if its declaration does not allow that.
fn as_constant(
    subject: Subject,
    (source, uniform): (&Source, &Uniform),
    control: &Control,
    functions: &mut Functions,
) -> Option<Vec<Replacement>> {
    let (bytes, name) = (&uniform.declaration.bytes, base_name(uniform));
    if uniform.member.is_some() || name != uniform.name || !source.text[bytes.clone()].starts_with(name) {
        return None;
    }
    let keyword = Tokens::new(&source.text[..bytes.start]).filter(|token| token.text == "uniform").last()?.span();
    let numbers = Vec::from_iter((0..control.default.len()).map(|index| functions.number(subject, control, index)));
    let (value, replace) = (assemble(control.ty, &numbers), |bytes, text| Replacement::new(&source.name, bytes, text));
    if !subject.controls.timeline.moves(control) {
        return Some(vec![replace(keyword, "const".into()), replace(bytes.clone(), format!("{name} = {value}"))]);
    }
    let is_first = !source.text[keyword.end..bytes.start].contains(',');
    let line = end_of_lone_statement(source, bytes.end).filter(|_| is_first).map(|end| keyword.start..end)?;
    Some(vec![replace(line, format!("#define {name} ({value})"))])
}

/// Where the `;` at `at` ends, if nothing but a comment follows it on its line.
fn end_of_lone_statement(source: &Source, at: usize) -> Option<usize> {
    let rest = source.text[at..].trim_start_matches([' ', '\t']).strip_prefix(';')?;
    let tail = rest.lines().next().unwrap_or_default().trim();
    (tail.is_empty() || tail.starts_with("//")).then_some(source.text.len() - rest.len())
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
    let before = &source.text[..site.bytes.start];
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let head = before[line_start..].trim();
    if head.starts_with('#') {
        return Some(Replacement::new(&source.name, site.bytes.clone(), value));
    }
    let words = Vec::from_iter(head.strip_suffix('=')?.split_whitespace());
    let is_alone = matches!(words[..], ["const", _, name] | [_, name] if name == control.name);
    let bytes = line_start..end_of_lone_statement(source, site.bytes.end)?;
    is_alone.then(|| Replacement::new(&source.name, bytes, format!("#define {} {value}", control.name)))
}
