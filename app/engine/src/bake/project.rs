//! Writes a sketch as a Shadertoy project, in the form of the site's API.

use std::path::Path;

use serde_json::{Value, json};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::dialect::shadertoy::{self, PassKind};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::model::{Content, Generated, Input, Size, Stream, Wrap};
use shadepad_sketch::plan::{Plan, Step, base_name, is_user_defined};
use shadepad_sketch::request::{Request, SavedOverrides};
use shaderc_core::reflect::{Texture, ViewDimension};
use wgpu::TextureFormat;

use super::channels::filter_name;
use super::sources::Sources;
use super::{Baked, Tab, header, refuse_keyframed_code, refuse_modulation, screen_filler, verify};

/// The site's ids for the outputs of the Image tab, the Sound tab and Buffer A, which the other buffers follow.
const IMAGE_ID: usize = 37;
const SOUND_ID: usize = 38;
const FIRST_BUFFER_ID: usize = 257;
const BUFFER_LETTERS: [char; 4] = ['A', 'B', 'C', 'D'];
const COPY: &str = "void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = texelFetch(iChannel0, ivec2(fragCoord), 0);
}
";
/// The site's buffers hold floats. Feedback may rely on the rounding of a target of bytes.
const ROUND_TO_BYTES: &str = "    fragColor = round(255.0 * clamp(fragColor, 0.0, 1.0)) / 255.0;\n";

pub fn is_project(path: &Path) -> bool {
    files::extension(path) == "json"
}

pub fn bake_project(request: &Request, plan: &Plan, controls: &Controls, files: &mut Files) -> Result<Baked> {
    let mut baked = Baked { text: String::new(), from_outside: Vec::new(), warnings: Vec::new() };
    let project = if has_only_new_constants(request, plan, controls, files) {
        let replacements = Vec::from_iter(plan.passes().iter().flat_map(|step| step.pass.options.replacements.clone()));
        shadertoy::rewrite(&files.source(&request.source.path)?, request, &replacements)?
    } else {
        let shaders = plan.passes().iter().flat_map(|step| &step.pass.shaders);
        baked.from_outside.extend(Sources::find(request, shaders, files).outside_files());
        if let Some(name) = plan.soundtrack.as_ref().and_then(|path| path.file_name()) {
            let message = format!("the soundtrack {} is left out, as Shadertoy takes no files", name.display());
            baked.warnings.push(Error::new(message).into_warning());
        }
        let info = json!({ "id": "", "name": plan.name, "username": "", "description": plan.credits.join("\n") });
        json!({ "Shader": { "ver": "0.1", "info": info, "renderpass": tabs(request, plan, controls, files)? } })
    };
    Ok(Baked { text: format!("{project:#}\n"), ..baked })
}

/// Whether the sketch is a project from the site, in which nothing but the values of constants has been changed.
fn has_only_new_constants(request: &Request, plan: &Plan, controls: &Controls, files: &Files) -> bool {
    let (overrides, timeline) = (&request.overrides, &controls.timeline);
    let sets_uniform = plan.controls.values().any(|it| it.constant.is_none() && controls.tweaked(it).is_some());
    let includes = |step: &Step| step.pass.sources().any(|source| source.text.contains("#include"));
    is_project(&request.source.path)
        && (overrides.defines.is_empty() && overrides.textures.is_empty() && overrides.soundtrack.is_none())
        && overrides.saved == SavedOverrides::default()
        && (timeline.scenes.is_empty() && !plan.controls.values().any(|control| timeline.moves(control)))
        && !(sets_uniform || files.texts.len() > 1 && plan.passes().iter().any(includes))
}

/// Each pass is flattened into a tab of its own.
fn tabs(request: &Request, plan: &Plan, controls: &Controls, files: &mut Files) -> Result<Vec<Value>> {
    refuse_keyframed_code(plan, controls)?;
    refuse_modulation(plan, controls)?;
    let (drawn, sounds): (Vec<_>, Vec<_>) = plan.passes().iter().partition(|step| step.is_in_frame());
    let mut targets = Vec::new();
    for step in &drawn {
        screen_filler(step, controls)?;
        targets.push(only_target(plan, step, &targets)?);
    }
    // The Image tab runs last, and nothing can read it.
    let has_image = drawn.last().is_some_and(|step| plan.is_only_shown(step));
    let buffers = &targets[..targets.len() - usize::from(has_image)];
    if buffers.len() > BUFFER_LETTERS.len() {
        let message = format!("the sketch needs {} buffers, and Shadertoy has four", buffers.len());
        return Err(Error::new(message).hint(format!("they are {}", buffers.join(", "))));
    }

    let mut tabs = Vec::new();
    for (index, step) in drawn.into_iter().enumerate() {
        let has_bytes = plan.target(targets[index]).is_some_and(|desc| desc.format.0 == TextureFormat::Rgba8Unorm);
        let tab = Tab::new(request, plan, step, controls, files, if has_bytes { ROUND_TO_BYTES } else { "" })?;
        let inputs = tab.channels.bound().filter_map(|(channel, texture, input)| {
            let refuse = |cause| Error::new(format!("`{}` {cause}", texture.name)).at(step.place(&texture.declaration));
            describe_input(channel, texture, input, buffers).map_err(refuse).transpose()
        });
        let inputs = inputs.collect::<Result<_>>()?;
        let code = tab.text(header::write(&tab.sources, []))?;
        tabs.push(match BUFFER_LETTERS.get(index).filter(|_| index < buffers.len()) {
            Some(letter) => describe_tab(&format!("Buffer {letter}"), "buffer", FIRST_BUFFER_ID + index, &code, inputs),
            None => describe_tab("Image", "image", IMAGE_ID, &code, inputs),
        });
    }
    if !has_image {
        let screen = buffers.iter().position(|name| plan.screen.as_deref() == Some(name));
        let screen = screen.ok_or_else(|| Error::new("the sketch draws no image"))?;
        let input = buffer_input(screen, 0, &Input::target(""));
        tabs.push(describe_tab("Image", "image", IMAGE_ID, COPY, vec![input]));
    }
    // The site lists the Image tab first.
    tabs.rotate_right(1);
    for step in sounds {
        tabs.push(describe_tab("Sound", "sound", SOUND_ID, &sound_code(step)?, Vec::new()));
    }
    Ok(tabs)
}

/// The render target of a pass that can be a tab. `earlier` are those of the passes before it.
fn only_target<'a>(plan: &'a Plan, step: &Step, earlier: &[&str]) -> Result<&'a str> {
    let refuse = |cause| Error::new(format!("`{}` cannot be a tab, as {cause}", step.pass.name)).at(step.origin());
    let outputs = step.pass.draw().map_or(&[][..], |draw| &draw.outputs);
    let desc = plan.target(outputs.first().map_or("", String::as_str)).filter(|_| outputs.len() == 1);
    let desc = desc.ok_or_else(|| refuse("it has several outputs"))?;
    let formats = [TextureFormat::Rgba32Float, TextureFormat::Rgba16Float, TextureFormat::Rgba8Unorm];
    let obstacles = [
        (earlier.contains(&desc.name.as_str()), "it draws over another pass"),
        (desc.shape != ViewDimension::D2 || desc.size != Size::relative(1.0), "its size is not the screen's"),
        (!formats.contains(&desc.format.0), "its format is none of rgba32f, rgba16f and rgba8"),
    ];
    obstacles.into_iter().find(|(holds, _)| *holds).map_or(Ok(&desc.name), |(_, cause)| Err(refuse(cause)))
}

/// A sound shader keeps its own text, so it may use only what the site provides.
fn sound_code(step: &Step) -> Result<String> {
    let reflection = &step.program.reflection;
    let uniforms = reflection.uniforms.iter().filter(|it| it.used && is_user_defined(&it.declaration.file));
    let textures = reflection.textures.iter().filter(|texture| texture.used).map(|texture| texture.name.as_str());
    if let Some(name) = uniforms.map(base_name).chain(textures).next() {
        return Err(Error::new(format!("a sound shader that reads `{name}` cannot be baked")).at(step.origin()));
    }
    let own = step.pass.sources().filter(|source| is_user_defined(&source.name));
    let code =
        Vec::from_iter(own.map(|source| shadertoy::replaced(source, &step.pass.options.replacements))).join("\n");
    verify(&code, PassKind::Sound, [ViewDimension::D2; 4]).map(|()| code)
}

fn describe_tab(name: &str, kind: &str, id: usize, code: &str, inputs: Vec<Value>) -> Value {
    let outputs = [json!({ "id": id, "channel": 0 })];
    json!({ "name": name, "type": kind, "description": "", "code": code, "inputs": inputs, "outputs": outputs })
}

/// `None` for a channel that stays empty. An error says why the site has no such input.
fn describe_input(
    channel: usize,
    texture: &Texture,
    input: &Input,
    buffers: &[&str],
) -> Result<Option<Value>, &'static str> {
    let stock = |kind, id, path| Ok(Some(channel_entry(channel, input, (kind, id, path))));
    match &input.content {
        _ if texture.dimension != ViewDimension::D2 => {
            Err("is a cube map or a volume, which Shadertoy cannot be given")
        }
        _ if input.sampling.wrap == Wrap::Mirror => Err("mirrors at its edges, which Shadertoy cannot"),
        Content::Target(name) => {
            Ok(buffers.iter().position(|buffer| buffer == name).map(|index| buffer_input(index, channel, input)))
        }
        Content::Keyboard { .. } => stock("keyboard", 33, "/presets/tex00.jpg"),
        Content::Stream(Stream::Audio { file: None, .. }) => stock("mic", 32, "/presets/mic.png"),
        Content::Stream(Stream::Video { file: None, .. }) => stock("webcam", 31, "/presets/webcam.png"),
        Content::Image(image) if image.generated == Generated::Nothing => Ok(None),
        Content::Image(_) | Content::Stream(_) => Err("reads an image or a file, which Shadertoy cannot be given"),
    }
}

fn buffer_input(index: usize, channel: usize, input: &Input) -> Value {
    channel_entry(channel, input, ("buffer", FIRST_BUFFER_ID + index, &format!("/media/previz/buffer0{index}.png")))
}

fn channel_entry(channel: usize, Input { sampling, .. }: &Input, (kind, id, path): (&str, usize, &str)) -> Value {
    let filter = filter_name(*sampling);
    let sampler =
        json!({ "filter": filter, "wrap": sampling.wrap, "vflip": "true", "srgb": "false", "internal": "byte" });
    json!({ "id": id, "src": path, "ctype": kind, "channel": channel, "sampler": sampler, "published": 1 })
}
