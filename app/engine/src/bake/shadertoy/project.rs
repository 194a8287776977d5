//! Writes a sketch as a Shadertoy project.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::dialect::shadertoy;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::plan::{LinkedPass, Plan, TargetDesc};
use shadepad_sketch::request::{Request, SavedOverrides};
use shadepad_sketch::timeline::Timeline;

use super::channels::Channels;
use super::json::{self, TabKind};
use super::layout::{Layout, Location};
use super::subject::Subject;
use super::tab::Tab;
use super::warnings::{estimated_level, left_out_take};
use super::{own_text, refusals};
use crate::bake::sources::Sources;
use crate::bake::{Baked, compile, header};

const COPY: &str = "void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = texelFetch(iChannel0, ivec2(fragCoord), 0);
}
";
/// The size of the canvas on the site's page, in a browser that fills a laptop's screen.
const USUAL_CANVAS: [u32; 2] = [800, 450];

/// The project in the form of the site's API.
pub fn bake_project(request: &Request, controls: &Controls, files: &mut Files) -> Result<Baked> {
    let plan = &compile(request, files, |_| {})?;
    let subject = Subject { request, plan, controls };
    let mut baked = Baked { bytes: Vec::new(), from_outside: Vec::new(), warnings: Vec::new() };
    let project = if has_only_new_constants(subject, files) {
        let replacements = Vec::from_iter(plan.passes().iter().flat_map(|pass| pass.desc.options.replacements.clone()));
        shadertoy::rewrite(&files.source(&request.source.path)?, request, &replacements)?
    } else {
        let shaders = plan.passes().iter().flat_map(|pass| &pass.desc.shaders);
        baked.from_outside.extend(Sources::find(request, shaders, files).outside_files());
        baked
            .warnings
            .extend(left_out_soundtrack(plan).into_iter().chain(substituted_images(plan)).map(Error::into_warning));
        let tabs = own_text::tabs(subject).map(Ok).unwrap_or_else(|| {
            let layout = Layout::new(subject)?;
            baked.warnings.extend(large_targets(subject, &layout).map(Error::into_warning));
            baked.warnings.extend(estimated_level(subject));
            flattened_tabs(subject, &layout, files)
        });
        let tabs = refusals::all([refusals::check_animation(subject).map(|()| Vec::new()), tabs])?.concat();
        let info = json!({ "id": "", "name": plan.name, "username": "", "description": plan.credits.join("\n") });
        json!({ "Shader": { "ver": "0.1", "info": info, "renderpass": tabs } })
    };
    baked.warnings.extend(left_out_take(controls));
    Ok(Baked { bytes: format!("{project:#}\n").into(), ..baked })
}

/// Whether the sketch is a project from the site, in which nothing but the values of constants has been changed.
fn has_only_new_constants(Subject { request, plan, controls }: Subject, files: &Files) -> bool {
    let (overrides, timeline) = (&request.overrides, &controls.timeline);
    let sets_uniform = plan.controls.values().any(|it| it.constant.is_none() && controls.tweaked(it).is_some());
    let includes = |pass: &LinkedPass| pass.desc.sources().any(|source| source.text.contains("#include"));
    files::extension(&request.source.path) == "json"
        && (overrides.defines.is_empty() && overrides.textures.is_empty() && overrides.soundtrack.is_none())
        && overrides.saved == SavedOverrides::default()
        && (timeline.scenes.is_empty() && !plan.controls.values().any(|control| timeline.moves(control)))
        && !(sets_uniform || files.texts.len() > 1 && plan.passes().iter().any(includes))
}

fn flattened_tabs(subject: Subject, layout: &Layout, files: &mut Files) -> Result<Vec<Value>> {
    let describe = |kind, tab: Tab| json::tab(kind, &tab.text(header::write(&tab.sources, []))?, &tab.channels);
    let mut tabs = refusals::all((0..layout.tabs.len()).map(|index| {
        let kind = if index < layout.buffer_count() { TabKind::Buffer(index) } else { TabKind::Image };
        describe(kind, Tab::image(subject, layout, index, files)?)
    }))?;
    if !layout.has_image {
        let screen = subject.plan.screen.as_deref().unwrap_or_default();
        let Some(Location::Buffer(buffer)) = layout.locate(screen, layout.runs.len()) else {
            return Err(Error::new("the sketch draws no image"));
        };
        let mut channels = Channels::default();
        channels.bind_texels(screen, buffer)?;
        tabs.push(json::tab(TabKind::Image, COPY, &channels)?);
    }
    // The site lists the Image tab first.
    tabs.rotate_right(1);

    // Keyframes and modulation do not reach a sound shader.
    let mut still = subject.controls.clone();
    still.timeline = Timeline { tempo: still.timeline.tempo, ..Timeline::default() }.into();
    let subject = Subject { controls: &still, ..subject };
    for pass in subject.plan.passes().iter().filter(|pass| !pass.is_in_frame()) {
        let flattened = || describe(TabKind::Sound, Tab::sound(subject, pass, files)?);
        tabs.push(own_text::sound_tab(subject, pass).map_or_else(flattened, Ok)?);
    }
    Ok(tabs)
}

/// The site's own music goes with the channel that plays it.
fn left_out_soundtrack(plan: &Plan) -> Option<Error> {
    let name = plan.soundtrack.as_ref()?.file_name()?;
    let mut stock = plan.passes().iter().flat_map(|pass| &pass.inputs).filter_map(|input| input.stock.as_ref());
    let message = format!("the soundtrack {} is left out, as Shadertoy takes no files", name.display());
    stock.all(|stock| name != stock.as_str()).then(|| Error::new(message))
}

fn substituted_images(plan: &Plan) -> impl Iterator<Item = Error> {
    let used = plan.passes().iter().flat_map(LinkedPass::textures).filter(|(texture, _)| texture.used);
    let substituted = used.filter(|(texture, input)| json::substitute(input, texture.dimension).is_some());
    BTreeSet::from_iter(substituted.map(|(texture, _)| &texture.name)).into_iter().map(|name| {
        Error::new(format!(
            "`{name}` reads a built-in image, so on Shadertoy it gets the most similar of the site's textures"
        ))
    })
}

fn large_targets(subject: Subject, layout: &Layout) -> impl Iterator<Item = Error> {
    let is_stored = |target: &&TargetDesc| layout.stored_targets().any(|stored| stored.name == target.name);
    subject.plan.targets.values().filter(is_stored).filter_map(move |target| {
        let ([width, height, _], name) =
            (target.size.value(&subject.controls.scope(subject.plan, USUAL_CANVAS)), &target.name);
        let message = format!("`{name}` has {width} × {height} texels, and is cut to the canvas where that is smaller");
        (width > USUAL_CANVAS[0] || height > USUAL_CANVAS[1]).then(|| Error::new(message).at(target.origin.clone()))
    })
}
