//! The quick fix for a uniform's initialiser, which GLSL ES does not allow: the value moves into a `@default`.

use shaderc_core::reflect::Uniform;
use shaderc_core::{Fix, Location, NoIncludes, Options, Shader, Source, Stage, TokenKind, Tokens};

use super::annotations::share_a_comment;
use super::control::narrow;
use super::linked_pass::base_name;
use super::literals::list;

/// `place` is that of the initialiser, and `source` the text of its file if that is known. There is a fix if the
/// declaration is all on one line and needs no other.
pub(super) fn fix(place: &Location, source: Option<&str>) -> Option<Fix> {
    // The shader itself may not compile, so the line is compiled alone, in a version that allows it.
    let above = source.and_then(|text| text.lines().nth((place.line as usize).checked_sub(2)?)).unwrap_or_default();
    let comment =
        if above.trim_start().starts_with("//") || above.trim_end().ends_with("*/") { "// above" } else { "" };
    let head = format!("#version 460\n{comment}\n");
    let text = &format!("{head}{}\nvoid main() {{}}", place.source_line);
    let shader = Shader::new(Stage::Fragment, Source::new("", text.as_str()));
    let uniforms = shaderc_core::compile(&[shader], &Options::default(), &mut NoIncludes).program?.reflection.uniforms;
    let is_here = |uniform: &&Uniform| {
        let declared = Location::new("", text, uniform.declaration.bytes.clone());
        (declared.column..declared.column + declared.length).contains(&place.column)
    };
    let uniform = uniforms.iter().find(is_here).filter(|uniform| uniform.member.is_none())?;
    let (declaration, scalar) = (&uniform.declaration, uniform.ty.scalar);

    let numbers = Vec::from_iter(uniform.initial.as_ref()?.iter().map(|&number| narrow(scalar, number)));
    let is_shared = uniforms.iter().filter(|other| share_a_comment(other, uniform)).count() > 1;
    let name = if is_shared { format!("{} = ", base_name(uniform)) } else { String::new() };
    let annotation = format!("@default({name}{})", list(scalar, &numbers));

    let kept = text[head.len()..declaration.bytes.end].rsplit_once('=')?.0.trim_end();
    let rest = place.source_line[declaration.bytes.end - head.len()..].trim_end();
    // An array without a size gets that from its initialiser.
    if kept.contains("[]") {
        return None;
    }
    let after = Vec::from_iter(Tokens::new(rest).skip_while(|token| token.text != ";").skip(1));
    let line = match (&after[..], &declaration.comment) {
        ([], None) if rest.ends_with(';') => format!("{kept}{rest} // {annotation}"),
        // A comment on the line would take the place of the one above it.
        ([], Some(_)) if rest.ends_with(';') => format!("// {annotation}\n{kept}{rest}"),
        ([comment], _) if comment.kind == TokenKind::Comment => match rest.strip_suffix("*/") {
            Some(open) => format!("{kept}{} {annotation} */", open.trim_end()),
            None => format!("{kept}{rest} {annotation}"),
        },
        _ => return None,
    };
    let mut whole_line = Location::new(&place.file, &place.source_line, 0..place.source_line.len());
    whole_line.line = place.line;
    Some(Fix::new(whole_line, line))
}
