//! Writes a sketch in a form that plays without shadepad: a [`Page`] for browsers, or for Shadertoy a whole project
//! ([`bake_project`]) or one pass as one file ([`bake`]). Its includes, values and keyframes are folded in.

mod channels;
mod curve;
mod header;
mod literal;
mod oscillator;
mod page;
mod project;
mod sources;
mod uniforms;

use std::fmt::Write;
use std::path::PathBuf;

use shadepad_sketch::controls::Controls;
use shadepad_sketch::dialect::shadertoy::PassKind;
use shadepad_sketch::dialect::{self, shadertoy};
use shadepad_sketch::error::{Error, Result, first_error, has_errors};
use shadepad_sketch::files::Files;
use shadepad_sketch::model::{Blend, Draw, Feed, Geometry, Pass, Schedule, Size, Sketch, Work};
use shadepad_sketch::plan::{Control, Plan, Step, is_user_defined};
use shadepad_sketch::request::Request;
use shaderc_core::flatten::{Flat, Role, Slot, Surroundings, flatten};
use shaderc_core::reflect::ViewDimension;
use shaderc_core::{Diagnostic, Rules, Shader, Source, Stage, Version};

use self::channels::Channels;
pub use self::page::{Page, PageOptions};
pub use self::project::{bake_project, is_project};
use self::sources::Sources;
use self::uniforms::Uniforms;
use crate::render::fullscreen_varying;

/// The names that `mainImage` declares.
const OWN_NAMES: [&str; 3] = ["fragColor", "fragCoord", "fragUv"];
const OTHER_FORMS: &str = "a `.json` output takes buffers too, and a `.html` page any sketch";

pub struct Baked {
    pub text: String,
    /// The files from outside the sketch's folder that have gone into the text.
    pub from_outside: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

/// Call this before the sketch is compiled for baking.
pub fn leave_out_sound(sketch: &mut Sketch) {
    for sound in sketch.passes.extract_if(.., |pass| matches!(pass.work, Work::Sound)) {
        let message = format!("the sound shader `{}` is left out, as it has a tab of its own on Shadertoy", sound.name);
        sketch.warnings.push(Error::new(message).into_warning());
    }
}

/// The resulting text has been checked by compiling it as Shadertoy would.
pub fn bake(request: &Request, plan: &Plan, controls: &Controls, files: &mut Files) -> Result<Baked> {
    let step = only_pass(plan, controls)?;
    refuse_keyframed_code(plan, controls)?;
    refuse_modulation(plan, controls)?;
    let tab = Tab::new(request, plan, step, controls, files, "")?;
    let text = tab.text(header::write(&tab.sources, tab.channels.instructions()))?;
    Ok(Baked { text, from_outside: tab.sources.outside_files().collect(), warnings: Vec::new() })
}

/// A pass as code with a `mainImage`.
struct Tab<'a> {
    parts: [String; 3],
    channels: Channels<'a>,
    sources: Sources,
}

impl<'a> Tab<'a> {
    /// `ending` has further statements for the end of `mainImage`.
    fn new(
        request: &Request,
        plan: &Plan,
        step: &'a Step,
        controls: &Controls,
        files: &mut Files,
        ending: &str,
    ) -> Result<Self> {
        let (shader, channels) = (screen_filler(step, controls)?, Channels::assign(step)?);
        let mut uniforms = Uniforms::new(plan, step, controls, &channels);
        let mut surroundings = Surroundings::default();
        let names = shadertoy::global_names().chain(OWN_NAMES).map(String::from);
        surroundings.names.extend(names.chain(uniforms.function_names()));
        surroundings.stand_ins.extend(channels.stand_ins().chain(uniforms.stand_ins()));
        let flat = flatten(shader, &step.pass.options, files, &surroundings).map_err(first_error)?;
        let main = main_image(&flat, step, &mut uniforms, ending)?;
        let parts = [flat.glsl, uniforms.functions(), main];
        Ok(Self { parts, channels, sources: Sources::find(request, [shader], files) })
    }

    fn text(&self, header: String) -> Result<String> {
        let parts = [&header].into_iter().chain(&self.parts).filter(|part| !part.is_empty());
        let text = Vec::from_iter(parts.map(String::as_str)).join("\n");
        verify(&text, PassKind::Image, self.channels.shapes()).map(|()| text)
    }
}

/// The sketch's only pass, or the reason why it cannot be one file.
fn only_pass<'a>(plan: &'a Plan, controls: &Controls) -> Result<&'a Step> {
    let [step] = plan.passes() else {
        let names = Vec::from_iter(plan.passes().iter().map(|step| step.pass.name.as_str()));
        let message = format!("only a sketch of one pass can be baked, and this one has {}", names.len());
        return Err(Error::new(message).hint(format!("its passes are {}", names.join(", "))).hint(OTHER_FORMS));
    };
    if !is_user_defined(&step.pass.name) {
        return Err(refusal(step, "the sketch has no image of its own"));
    }
    screen_filler(step, controls)?;
    let screen =
        plan.screen.as_ref().filter(|&screen| step.pass.draw().and_then(|it| it.outputs.first()) == Some(screen));
    let size = screen.and_then(|screen| plan.target(screen)).map(|desc| &desc.size);
    let obstacles = [
        (!step.feedback.is_empty(), "it reads its own last frame"),
        (size != Some(&Size::relative(1.0)), "it does not draw the screen at full size"),
    ];
    obstacles.into_iter().find(|(holds, _)| *holds).map_or(Ok(step), |(_, cause)| Err(refusal(step, cause)))
}

/// The fragment shader of a pass that replaces every pixel of its target in every frame.
fn screen_filler<'a>(step: &'a Step, controls: &Controls) -> Result<&'a Shader> {
    let fragment = step.pass.shaders.iter().find(|shader| shader.stage == Stage::Fragment);
    let (draw, fragment) = step.pass.draw().zip(fragment).ok_or_else(|| refusal(step, "it has no fragment shader"))?;
    let obstacles = [
        (draw.geometry != Geometry::Fullscreen && !has_stock_vertices(&step.pass), "it draws geometry of its own"),
        (draw.blend != Blend::None, "it blends"),
        (step.pass.schedule != Schedule::EachFrame(1), "it does not run once in each frame"),
        (controls.timeline.scenes.contains_key(&step.pass.name), "it is limited to a span of time"),
    ];
    obstacles.into_iter().find(|(holds, _)| *holds).map_or(Ok(fragment), |(_, cause)| Err(refusal(step, cause)))
}

fn refusal(step: &Step, cause: &str) -> Error {
    Error::new(format!("this pass cannot be baked, as {cause}")).at(step.origin()).hint(OTHER_FORMS)
}

/// A constant that has to be known when the shader is compiled cannot follow a curve.
fn refuse_keyframed_code(plan: &Plan, controls: &Controls) -> Result<()> {
    let follows_keyframes =
        |it: &&Control| controls.timeline.has_keyframes(it) && !controls.overridden.contains(&it.name);
    let Some(control) = plan.constants().filter(|it| it.is_compiled_in()).find(follows_keyframes) else {
        return Ok(());
    };
    let name = &control.name;
    Err(Error::new(format!("the keyframes of `{name}` cannot be baked, as the shader needs it to be constant"))
        .at(plan.locate(control))
        .hint(format!("`--set {name}=VALUE` gives it a fixed value")))
}

fn refuse_modulation(plan: &Plan, Controls { timeline, .. }: &Controls) -> Result<()> {
    for (control, index) in plan.numbers().filter(|(control, _)| control.is_used) {
        for (modulator, _) in timeline.modulators(control, index) {
            oscillator::function("", modulator, index, timeline.tempo).map_err(|cause| {
                Error::new(format!("the modulation of `{}` cannot be baked, as {cause}", control.name))
                    .at(plan.locate(control))
                    .hint("in the window, \"Turn into keyframes\" gives a curve that can")
            })?;
        }
    }
    Ok(())
}

/// Whether a dialect's own vertex shader spreads a quad over the screen.
fn has_stock_vertices(pass: &Pass) -> bool {
    let mut vertex = pass.shaders.iter().filter(|shader| shader.stage == Stage::Vertex).flat_map(|it| &it.sources);
    pass.draw().is_some_and(|draw| draw.geometry == Geometry::QUAD)
        && !vertex.any(|source| is_user_defined(&source.name))
}

fn main_image(flat: &Flat, step: &Step, uniforms: &mut Uniforms, ending: &str) -> Result<String> {
    let slots = |role| flat.slots.iter().filter(move |slot| slot.role == role);
    let mut body = String::new();
    if slots(Role::Input).next().is_some() {
        body += "    vec2 fragUv = fragCoord / iResolution.xy;\n";
    }
    for slot in slots(Role::Input) {
        _ = writeln!(body, "    {} = {};", slot.place, input_value(slot, step, uniforms));
    }
    for slot in slots(Role::Uniform) {
        _ = writeln!(body, "    {} = {};", slot.place, uniforms.value(slot)?);
    }
    let first = step.program.reflection.outputs.iter().find(|output| output.location == 0);
    let colour = slots(Role::Output).find(|slot| first.is_some_and(|it| it.name.trim_end_matches("[0]") == slot.name));
    let colour = colour.map_or("vec4(0.0)".into(), |Slot { place, ty, .. }| {
        let padding = ["0.0", "0.0", "0.0", "1.0"].into_iter().skip(ty.components());
        format!("vec4({})", Vec::from_iter([place.as_str()].into_iter().chain(padding)).join(", "))
    });
    let entry = &flat.entry;
    Ok(format!(
        "void mainImage(out vec4 fragColor, in vec2 fragCoord) {{\n{body}    {entry}();\n    fragColor = {colour};\n{ending}}}\n"
    ))
}

fn input_value(slot: &Slot, step: &Step, uniforms: &mut Uniforms) -> String {
    let vec2 = |feed: &Feed| Some(format!("vec2({})", uniforms.feed(feed)?[..2].join(", ")));
    let stock = if has_stock_vertices(&step.pass) { dialect::stock_varying(&slot.name, "fragUv", vec2) } else { None };
    let value = stock.unwrap_or_else(|| fullscreen_varying(&slot.name, slot.ty).replace("uv", "fragUv"));
    format!("{}({value})", slot.ty)
}

/// Compiles the text as GLSL ES 3.00, which lacks some of what a sketch may use.
fn verify(text: &str, kind: PassKind, shapes: [ViewDimension; 4]) -> Result<()> {
    let shader = Shader::new(Stage::Fragment, Source::new("the baked shader", text));
    let mut pass = Pass::new("Image", vec![shader], Work::Draw(Draw::over(Sketch::SCREEN)));
    shadertoy::wrap(&mut pass, kind, shapes);
    pass.options.rules = Rules::Strict(Version::Es(300));
    let diagnostics = shaderc_core::compile(&pass.shaders, &pass.options, &mut shaderc_core::NoIncludes).diagnostics;
    if has_errors(&diagnostics) {
        return Err(first_error(diagnostics).hint("Shadertoy has only GLSL ES 3.00"));
    }
    Ok(())
}
