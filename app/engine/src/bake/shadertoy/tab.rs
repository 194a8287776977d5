//! The code of a tab, made from flattened passes.

use std::collections::BTreeMap;
use std::fmt::Write;

use shadepad_sketch::dialect::shadertoy::{CHANNELS, PassKind};
use shadepad_sketch::dialect::{self, shadertoy};
use shadepad_sketch::error::{Result, first_error};
use shadepad_sketch::files::Files;
use shadepad_sketch::model::{Content, Feed, Input, SOUND_BLOCK_SIDE, Schedule, Size, Wrap};
use shadepad_sketch::plan::{LinkedPass, TargetDesc};
use shaderc_core::Shader;
use shaderc_core::flatten::{Flat, Role, Slot, Surroundings, flatten, samplers};
use shaderc_core::reflect::{Texture, ViewDimension};

use super::channels::{Channel, Channels, is_used_or_bound};
use super::emulation::{self, Texels};
use super::functions::Functions;
use super::layout::{Layout, Location, Run};
use super::literal::float;
use super::refusals::{has_stock_vertices, refusal, screen_filler};
use super::subject::Subject;
use super::target;
use super::uniforms::{Invocation, TextureSource, Uniforms, reads_level};
use super::verify::verify;
use crate::bake::sources::Sources;
use crate::render::fullscreen_varying;

/// The names that the code around a flattened shader declares.
const OWN_NAMES: [&str; 10] = [
    "fragColor",
    "fragCoord",
    "fragUv",
    "fragUnder",
    "fragDiscarded",
    "fragWeight",
    "passCoord",
    "sceneWeight",
    "sampleIndex",
    "mainSound",
];
const MAIN_IMAGE: &str = "void mainImage(out vec4 fragColor, in vec2 fragCoord)";

pub(super) struct Tab {
    kind: PassKind,
    parts: Vec<String>,
    pub channels: Channels,
    pub sources: Sources,
}

impl Tab {
    /// The tab with this index in `layout`.
    pub(super) fn image(subject: Subject, layout: &Layout, index: usize, files: &mut Files) -> Result<Self> {
        let mut writer = Writer::new(subject, Some(layout), files);
        let last = layout.tabs[index].end - 1;
        let size = writer.own_size(layout.runs[last].target);
        let mut body = writer.draw(layout, last, "")?.0;
        // A target with a size of its own takes the lower left corner of its buffer.
        if let Some(size) = size {
            body.insert_str(
                0,
                &format!("    fragColor = vec4(0.0);\n    if (any(greaterThan(fragCoord, vec2({size})))) return;\n"),
            );
        }
        Ok(writer.finish(PassKind::Image, format!("{MAIN_IMAGE} {{\n{body}}}\n")))
    }

    pub(super) fn sound(subject: Subject, pass: &LinkedPass, files: &mut Files) -> Result<Self> {
        let (mut writer, side) = (Writer::new(subject, None, files), SOUND_BLOCK_SIDE);
        let coordinates = format!("vec2(sampleIndex % {side}, sampleIndex / {side} % {side}) + 0.5");
        let invocation =
            Invocation { sound_block: Some(format!("sampleIndex / {}", side * side)), ..Invocation::default() };
        let site = CallSite { coordinates: Some(&coordinates), ..CallSite::default() };
        let (body, _) = writer.shader(pass, &pass.desc.shaders[0], invocation, site)?;
        let main = format!(
            "vec2 mainSound(int sampleIndex, float) {{\n    vec4 fragColor;\n{body}    return fragColor.xy;\n}}\n"
        );
        Ok(writer.finish(PassKind::Sound, main))
    }

    /// The code, which has been checked by compiling it as the site would.
    pub(super) fn text(&self, header: String) -> Result<String> {
        let parts = [&header].into_iter().chain(&self.parts).filter(|part| !part.is_empty());
        let text = Vec::from_iter(parts.map(String::as_str)).join("\n");
        verify(&text, self.kind, self.channels.shapes()).map(|()| text)
    }
}

struct Writer<'a> {
    subject: Subject<'a>,
    layout: Option<&'a Layout<'a>>,
    files: &'a mut Files,
    channels: Channels,
    functions: Functions,
    parts: Vec<String>,
    shaders: Vec<&'a Shader>,
    /// For each run that has been written as a function, by its index: whether it has derivatives.
    computed: BTreeMap<usize, bool>,
}

/// How a tab calls one of its flattened shaders.
#[derive(Default)]
struct CallSite<'a> {
    /// An index into the layout's runs.
    run: usize,
    /// What the shader's names start with.
    prefix: &'a str,
    /// A `vec2` that takes the place of `gl_FragCoord.xy`.
    coordinates: Option<&'a str>,
    /// The variable that takes the place of `discard`.
    discard_flag: Option<&'a str>,
}

impl<'a> Writer<'a> {
    fn new(subject: Subject<'a>, layout: Option<&'a Layout<'a>>, files: &'a mut Files) -> Self {
        let (channels, functions, parts, shaders, computed) = Default::default();
        Self { subject, layout, files, channels, functions, parts, shaders, computed }
    }

    fn finish(mut self, kind: PassKind, main: String) -> Tab {
        self.parts.insert(0, self.functions.text());
        self.parts.push(main);
        let sources = Sources::find(self.subject.request, self.shaders, self.files);
        Tab { kind, parts: self.parts, channels: self.channels, sources }
    }

    /// An `ivec2` for the size of a target, unless that is the screen's. It cannot be larger than a buffer that holds it.
    fn own_size(&mut self, TargetDesc { name, size, .. }: &TargetDesc) -> Option<String> {
        let size = (*size != Size::relative(1.0)).then(|| self.functions.size(self.subject, size))?;
        let is_stored = self.layout.is_some_and(|layout| layout.stored_targets().any(|target| target.name == *name));
        Some(if is_stored { format!("min({size}, ivec2(iResolution))") } else { size })
    }

    /// The statements that set `fragColor` to what a run leaves at `fragCoord`. With a `prefix`, they are for a function
    /// that returns it.
    fn draw(&mut self, layout: &Layout<'a>, index: usize, prefix: &str) -> Result<(String, Flat)> {
        let run @ Run { pass, iteration, target, .. } = layout.runs[index];
        let discard_flag = run.emulates_discard().then(|| format!("{prefix}fragDiscarded"));
        let size = self.own_size(target);
        let invocation = Invocation { size, iteration, ..Invocation::default() };
        let coordinates = (!prefix.is_empty()).then_some("fragCoord");
        let site = CallSite { run: index, prefix, coordinates, discard_flag: discard_flag.as_deref() };
        let (shader, flat) = self.shader(pass, screen_filler(pass)?, invocation, site)?;

        let mut body = String::new();
        if run.draws_over() {
            let texel = self.texel(&target.name, index, "ivec2(fragCoord)", false)?;
            _ = writeln!(body, "    vec4 fragUnder = {texel};");
        }
        if run.is_intermittent {
            let weight = if pass.desc.schedule == Schedule::Once {
                "float(iFrame == 0)".into()
            } else {
                self.parts.push(target::scene_weight(&format!("{prefix}sceneWeight"), self.subject, pass));
                format!("{prefix}sceneWeight({})", self.subject.timeline_time())
            };
            let result = if prefix.is_empty() { "" } else { " fragColor" };
            _ = writeln!(body, "    float fragWeight = {weight};\n    fragColor = fragUnder;");
            _ = writeln!(body, "    if (fragWeight <= 0.0) return{result};");
        }
        body += &shader;
        let cleared = pass.desc.draw().and_then(|draw| draw.clear);
        let under = cleared.map_or("fragUnder".into(), |color| format!("vec4({})", color.map(float).join(", ")));
        let values = [
            pass.desc.draw().and_then(|draw| target::blended(draw.blend, "fragColor", &under)),
            discard_flag.map(|flag| format!("{flag} ? {under} : fragColor")),
            run.is_intermittent.then(|| "fragWeight < 1.0 ? mix(fragUnder, fragColor, fragWeight) : fragColor".into()),
            target::stored(target.format, "fragColor").filter(|value| value != "fragColor"),
        ];
        body.extend(values.into_iter().flatten().map(|value| format!("    fragColor = {value};\n")));
        Ok((body, flat))
    }

    /// Adds a flattened shader, and returns the statements that run it and set `fragColor`.
    fn shader(
        &mut self,
        pass: &'a LinkedPass,
        shader: &'a Shader,
        mut invocation: Invocation,
        CallSite { run, prefix, coordinates, discard_flag }: CallSite,
    ) -> Result<(String, Flat)> {
        let mut surroundings = Surroundings::default();
        surroundings.prefix = prefix.into();
        let names = shadertoy::global_names().chain(OWN_NAMES).map(String::from);
        surroundings.names.extend(names.chain(Functions::names(self.subject)));
        let emulated = self.bind_samplers((pass, shader), run, &mut surroundings, &mut invocation)?;
        if reads_level(self.subject, pass) {
            invocation.audio_channel = Some(self.channels.bind_audio(pass)?);
        }
        if coordinates.is_some() {
            surroundings.stand_ins.insert("gl_FragCoord".into(), format!("{prefix}passCoord"));
            self.parts.push(format!("vec4 {prefix}passCoord;\n"));
        }
        surroundings.discard_flag = discard_flag.map(String::from);
        self.parts.extend(surroundings.discard_flag.iter().map(|flag| format!("bool {flag};\n")));
        let mut uniforms = Uniforms::new(self.subject, pass, invocation, &mut self.functions);
        surroundings.stand_ins.extend(uniforms.stand_ins());
        let flat = flatten(shader, &pass.desc.options, self.files, &surroundings).map_err(first_error)?;

        let mut body = String::from_iter(surroundings.discard_flag.iter().map(|flag| format!("    {flag} = false;\n")));
        if let Some(coordinates) = coordinates {
            _ = writeln!(body, "    {prefix}passCoord = vec4({coordinates}, 0.5, 1.0);");
            body.extend(flat.reset.iter().map(|statement| format!("    {statement}\n")));
        }
        body += &call(&flat, pass, &mut uniforms)?;
        for (sampler, texels) in emulated {
            let calls = flat.emulated_calls.iter().filter(|(name, _)| *name == sampler);
            let called = Vec::from_iter(calls.map(|(_, function)| function.as_str()));
            let refuse =
                |function| refusal(pass, &format!("it calls `{function}` for a texture that has to be emulated"));
            self.parts.push(emulation::define(&sampler, &texels, &called).map_err(refuse)?);
        }
        self.parts.push(flat.glsl.clone());
        self.shaders.push(shader);
        Ok((body, flat))
    }

    /// Returns the samplers that have to be emulated, by their stand-ins.
    fn bind_samplers(
        &mut self,
        (pass, shader): (&LinkedPass, &Shader),
        reader: usize,
        surroundings: &mut Surroundings,
        invocation: &mut Invocation,
    ) -> Result<Vec<(String, Texels)>> {
        let named = samplers(shader, &pass.desc.options, self.files).map_err(first_error)?;
        let mut samplers = Vec::from_iter(pass.textures().filter(|(texture, _)| {
            named.contains(&texture.name) || (pass.needs(texture) && is_used_or_bound(pass, texture))
        }));
        // Those that are named after a channel choose first.
        samplers.sort_by_key(|(texture, _)| !CHANNELS.contains(&texture.name.as_str()));
        let mut emulated = Vec::new();
        for (texture, input) in samplers {
            let (source, texels) = self.bind(pass, reader, texture, input)?;
            let mut stand_in =
                if let TextureSource::Channel(index) = source { CHANNELS[index].into() } else { String::new() };
            if let Some(texels) = texels {
                let words = texture.name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
                stand_in = format!("{}{}{}", surroundings.prefix, String::from_iter(words), emulated.len());
                surroundings.names.extend(emulation::names(&stand_in));
                surroundings.emulated.insert(texture.name.clone());
                emulated.push((stand_in.clone(), texels));
            }
            surroundings.stand_ins.insert(texture.name.clone(), stand_in);
            invocation.textures.insert(texture.name.clone(), source);
        }
        Ok(emulated)
    }

    fn bind(
        &mut self,
        pass: &LinkedPass,
        reader: usize,
        texture: &Texture,
        input: &Input,
    ) -> Result<(TextureSource, Option<Texels>)> {
        let mut buffer = None;
        if let Content::Target(name) = &input.content
            && let Some(target) = self.subject.plan.target(name)
            && let Some(location) = self.layout.and_then(|layout| layout.locate(name, reader))
        {
            match (location, self.own_size(target)) {
                (Location::Buffer(index), None) => buffer = Some(index),
                _ if target.has_mipmaps => return Err(refusal(pass, "it reads mipmaps for which no buffer is left")),
                (_, size) => {
                    let size = size.unwrap_or_else(|| "ivec2(iResolution)".into());
                    let texel = if texture.used { self.texel(name, reader, "at", true)? } else { "vec4(0.0)".into() };
                    let texels = Texels::Grid { texel, size: size.clone(), sampling: input.sampling };
                    return Ok((TextureSource::Emulated { size }, Some(texels)));
                }
            }
        }
        let index = self.channels.bind(Channel::of_sampler(pass, texture, input, buffer)?)?;
        let mirrors = input.sampling.wrap == Wrap::Mirror && texture.dimension == ViewDimension::D2;
        Ok((TextureSource::Channel(index), mirrors.then_some(Texels::Mirrored(CHANNELS[index]))))
    }

    /// The texel of a render target as the run `reader` sees it. `is_sampled` unless it is the reader's own pixel.
    fn texel(&mut self, target: &str, reader: usize, at: &str, is_sampled: bool) -> Result<String> {
        match self.layout.and_then(|layout| Some((layout, layout.locate(target, reader)?))) {
            None => Ok("vec4(0.0)".into()),
            Some((_, Location::Buffer(buffer))) => {
                Ok(format!("texelFetch({}, {at}, 0)", CHANNELS[self.channels.bind_texels(target, buffer)?]))
            }
            Some((layout, Location::Computed(index))) => {
                if self.compute(layout, index)? && is_sampled {
                    return Err(refusal(layout.runs[index].pass, "it has derivatives, and no buffer is left for it"));
                }
                Ok(format!("draw{index}(vec2({at}) + 0.5)"))
            }
        }
    }

    /// Writes a run as a function of the pixel, unless that has been done. Returns whether it has derivatives.
    fn compute(&mut self, layout: &Layout<'a>, index: usize) -> Result<bool> {
        if let Some(&has_derivatives) = self.computed.get(&index) {
            return Ok(has_derivatives);
        }
        let (body, flat) = self.draw(layout, index, &format!("draw{index}_"))?;
        if flat.discards {
            return Err(refusal(layout.runs[index].pass, "it has a `discard`, and no buffer is left for it"));
        }
        self.parts.push(format!(
            "vec4 draw{index}(vec2 fragCoord) {{\n    vec4 fragColor;\n{body}    return fragColor;\n}}\n"
        ));
        self.computed.insert(index, flat.has_derivatives);
        Ok(flat.has_derivatives)
    }
}

/// The statements that fill in a flattened shader's inputs, run it, and set `fragColor`.
fn call(flat: &Flat, pass: &LinkedPass, uniforms: &mut Uniforms) -> Result<String> {
    let slots = |role| flat.slots.iter().filter(move |slot| slot.role == role);
    let mut body = String::new();
    if slots(Role::Input).next().is_some() {
        _ = writeln!(body, "    vec2 fragUv = fragCoord / {}.xy;", uniforms.resolution());
    }
    for slot in slots(Role::Input) {
        _ = writeln!(body, "    {} = {};", slot.place, input_value(slot, pass, uniforms));
    }
    for slot in slots(Role::Uniform) {
        _ = writeln!(body, "    {} = {};", slot.place, uniforms.value(slot)?);
    }
    let first = pass.program.reflection.outputs.iter().find(|output| output.location == 0);
    let colour = slots(Role::Output).find(|slot| first.is_some_and(|it| it.name.trim_end_matches("[0]") == slot.name));
    let colour = colour.map_or("vec4(0.0)".into(), |Slot { place, ty, .. }| {
        let padding = ["0.0", "0.0", "0.0", "1.0"].into_iter().skip(ty.components());
        format!("vec4({})", Vec::from_iter([place.as_str()].into_iter().chain(padding)).join(", "))
    });
    Ok(format!("{body}    {}();\n    fragColor = {colour};\n", flat.entry))
}

fn input_value(slot: &Slot, pass: &LinkedPass, uniforms: &mut Uniforms) -> String {
    let vec2 = |feed: &Feed| Some(format!("vec2({})", uniforms.feed(feed)?[..2].join(", ")));
    let stock = if has_stock_vertices(&pass.desc) { dialect::stock_varying(&slot.name, "fragUv", vec2) } else { None };
    let value = stock.unwrap_or_else(|| fullscreen_varying(&slot.name, slot.ty).replace("uv", "fragUv"));
    format!("{}({value})", slot.ty)
}
