//! Tabs that keep the text of passes which are written for Shadertoy, with its comments and macros.

use serde_json::Value;
use shadepad_sketch::dialect::shadertoy::{self, CHANNELS, CUBE_SIZE, Output, PassKind};
use shadepad_sketch::model::{Blend, Content, Format, Schedule, Size, Wrap};
use shadepad_sketch::plan::{LinkedPass, base_name, is_user_defined};
use shaderc_core::reflect::{Uniform, ViewDimension};

use super::channels::{Channel, Channels, is_used_or_bound};
use super::constants;
use super::json::{self, BUFFERS, TabKind};
use super::subject::Subject;
use super::verify::verify;

/// The macros that a pass gets without being asked. The site has the first, and the second is only for the prelude.
const OWN_MACROS: [&str; 2] = ["HW_PERFORMANCE", "SHADEPAD_TRANSPARENT"];

/// The sketch's tabs, or `None` if any pass needs something that the site does not do by itself.
pub(super) fn tabs(subject: Subject) -> Option<Vec<Value>> {
    let passes = subject.plan.passes();
    let kinds = kinds(subject)?;
    let texts = Option::<Vec<_>>::from_iter(passes.iter().map(|pass| texts(subject, pass)))?;
    // A manifest's `common` comes first in each pass.
    let first = texts.first()?.first()?.clone();
    let common = texts.iter().all(|own| own.len() > 1 && own[0] == first).then_some(first);

    let buffer_of = |target: &String| {
        let writer = passes.iter().position(|pass| pass.writes.contains(target))?;
        if let TabKind::Buffer(index) = kinds[writer] { Some(index) } else { None }
    };
    let mut tabs = Vec::new();
    for ((pass, &kind), texts) in passes.iter().zip(&kinds).zip(&texts) {
        let channels = channels(pass, buffer_of)?;
        if !compiles_on_site(&texts.join("\n"), pass_kind(kind), &channels) {
            return None;
        }
        let tab = json::tab(kind, &texts[usize::from(common.is_some())..].join("\n"), &channels).ok()?;
        tabs.insert(if kind == TabKind::Image { 0 } else { tabs.len() }, tab);
    }
    tabs.extend(common.and_then(|code| json::tab(TabKind::Common, &code, &Channels::default()).ok()));
    Some(tabs)
}

/// The Sound tab, for a sketch whose other passes are flattened.
pub(super) fn sound_tab(subject: Subject, pass: &LinkedPass) -> Option<Value> {
    let (code, channels) = (texts(subject, pass)?.join("\n"), channels(pass, |_| None)?);
    if !compiles_on_site(&code, PassKind::Sound, &channels) {
        return None;
    }
    json::tab(TabKind::Sound, &code, &channels).ok()
}

fn compiles_on_site(code: &str, kind: PassKind, channels: &Channels) -> bool {
    !shadertoy::clashes_with_site(code, kind) && verify(code, kind, channels.shapes()).is_ok()
}

fn pass_kind(kind: TabKind) -> PassKind {
    match kind {
        TabKind::Sound => PassKind::Sound,
        TabKind::Buffer(_) => PassKind::Buffer,
        TabKind::Cube => PassKind::Cube,
        TabKind::Image | TabKind::Common => PassKind::Image,
    }
}

/// The tab that each pass would be, if they run as the site's tabs do.
fn kinds(subject: Subject) -> Option<Vec<TabKind>> {
    let passes = subject.plan.passes();
    let mut kinds = Option::<Vec<_>>::from_iter(passes.iter().map(|pass| kind(subject, pass)))?;
    let drawn = Vec::from_iter(kinds.iter().map(|&kind| pass_kind(kind)).filter(|&kind| kind != PassKind::Sound));
    let count = |wanted| kinds.iter().filter(|&&kind| kind == wanted).count();
    if !drawn.is_sorted() || count(TabKind::Image) != 1 || count(TabKind::Cube) > 1 || count(TabKind::Sound) > 1 {
        return None;
    }
    // Buffers keep the letters that `import` has put in their names, unless that would change their order.
    let mut next = 0;
    let mut left = count(TabKind::Buffer(0));
    for (pass, kind) in passes.iter().zip(&mut kinds).filter(|(_, kind)| **kind == TabKind::Buffer(0)) {
        let letter = Output::BUFFERS.iter().position(|buffer| buffer.name == pass.desc.name);
        let index = letter.unwrap_or(next).clamp(next, BUFFERS.checked_sub(left)?);
        (*kind, next, left) = (TabKind::Buffer(index), index + 1, left - 1);
    }
    Some(kinds)
}

/// A buffer's index is left at 0.
fn kind(Subject { plan, controls, .. }: Subject, pass: &LinkedPass) -> Option<TabKind> {
    let Some(draw) = pass.desc.draw() else { return (!pass.is_in_frame()).then_some(TabKind::Sound) };
    let [output] = &draw.outputs[..] else { return None };
    let is_plain = draw.blend == Blend::None
        && pass.desc.schedule == Schedule::EachFrame(1)
        && !pass.shares_outputs
        && !pass.shows_clear_color()
        && !controls.timeline.scenes.contains_key(&pass.desc.name);
    if !is_plain {
        return None;
    }
    let target = plan.target(output)?;
    let is_full = (&target.size, target.format) == (&Size::relative(1.0), Format::RGBA32F);
    match target.shape {
        ViewDimension::Cube if target.size == Size::fixed(CUBE_SIZE, CUBE_SIZE) => Some(TabKind::Cube),
        ViewDimension::D2 if is_full && plan.is_only_shown(pass) => Some(TabKind::Image),
        ViewDimension::D2 if is_full => Some(TabKind::Buffer(0)),
        _ => None,
    }
}

/// The texts of a pass with the values of its constants and uniforms, unless it needs any other value or macro.
fn texts(subject @ Subject { plan, controls, .. }: Subject, pass: &LinkedPass) -> Option<Vec<String>> {
    let LinkedPass { desc, program, .. } = pass;
    let own = || desc.sources().filter(|source| is_user_defined(&source.name));
    // The site feeds its own uniforms. Any other is written into the text, unless it is zero.
    let gets_its_value = |uniform: &Uniform| {
        let name = base_name(uniform);
        let Some(control) = plan.control(desc.control_name(name)) else { return true };
        let is_the_sites =
            shadertoy::uniform_type(name).is_some() || name.starts_with("shadepad_") || name.starts_with("iCh");
        match desc.feeds.contains_key(name) {
            // Keyframes do not reach a sound shader.
            _ if desc.constant_uniforms.contains_key(name) => pass.is_in_frame(),
            true => is_the_sites && controls.tweaked(control).is_none(),
            false if constants::control_to_write(subject, pass, uniform).is_none() => true,
            false => {
                let is_in_own_text = own().any(|source| source.name == uniform.declaration.file);
                is_in_own_text && (pass.is_in_frame() || !controls.timeline.moves(control))
            }
        }
    };
    let mut uniforms = program.reflection.uniforms.iter().filter(|uniform| uniform.used);
    let needs_nothing = shadertoy::is_wrapped(desc)
        && desc.options.defines.iter().all(|(name, _)| OWN_MACROS.contains(&name.as_str()))
        && uniforms.all(gets_its_value);
    needs_nothing.then(|| own().map(|source| constants::with_values(subject, pass, source)).collect())?
}

/// `buffer_of` gives the index of the buffer that holds a target.
fn channels(pass: &LinkedPass, buffer_of: impl Fn(&String) -> Option<usize>) -> Option<Channels> {
    let mut channels = Channels::default();
    for (texture, input) in pass.textures().filter(|(texture, _)| is_used_or_bound(pass, texture)) {
        let name = pass.desc.aliases.get(&texture.name).unwrap_or(&texture.name);
        let buffer = if let Content::Target(target) = &input.content { buffer_of(target) } else { None };
        let channel = Channel::of_sampler(pass, texture, input, buffer).ok();
        let channel = channel.filter(|it| input.sampling.wrap != Wrap::Mirror && json::input(0, it).is_ok());
        // A channel that the code does not read is kept if it can be, as its music plays all the same.
        match CHANNELS.iter().position(|channel| channel == name).zip(channel) {
            Some((index, channel)) => channels.0[index] = Some(channel),
            // On the site too, a sampler that the shader declares reads the first channel.
            None if channels.0[0].as_ref().is_some_and(|first| first.input == *input) => {}
            None if pass.needs(texture) => return None,
            None => {}
        }
    }
    Some(channels)
}
