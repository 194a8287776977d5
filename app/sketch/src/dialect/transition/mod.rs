//! GL Transitions: a function `transition` that blends two images by `progress`.

mod defaults;
pub(super) mod scenes;

use std::sync::Arc;

use shaderc_core::{Shader, Source, Stage};

use self::defaults::CommentedDefault;
use super::clues::Clues;
use super::parts;
use crate::error::{Error, Result};
use crate::files;
use crate::model::{DefaultSite, Draw, Feed, Formula, Generated, Hints, Input, Pass, Sketch, Work, Wrap};
use crate::places::place;
use crate::request::Request;

/// The samplers of the two images, and what they read if no image is given.
const ENDS: [(&str, Generated); 2] = [("from", Generated::Landscape), ("to", Generated::TestPattern)];

const MAIN: &str = "void main() { gl_FragColor = transition(shadepad_uv); }\n";

pub(crate) fn recognise(clues: &Clues) -> bool {
    let reads_an_image = clues.expects("getFromColor") || clues.expects("getToColor");
    reads_an_image && clues.mentions("transition") && !clues.mentions("main")
}

/// The first two companion files are the two images. Further ones go to the shader's own samplers.
pub(crate) fn read(source: Source, request: &Request) -> Result<Sketch> {
    let companions = &request.source.companions;
    if let Some(path) = companions.iter().find(|path| parts::is_vertex(path) || files::is_mesh(path)) {
        return Err(Error::in_file(path, "a transition takes only images and videos"));
    }
    let prelude = Source::new("<transition prelude>", include_str!("prelude.glsl"));
    let sources = vec![prelude, source.clone(), Source::new("<transition entry point>", MAIN)];
    let mut pass =
        Pass::new("main", vec![Shader { stage: Stage::Fragment, sources }], Work::Draw(Draw::over(Sketch::SCREEN)));
    pass.feed([
        ("ratio", Feed::Formulas(vec![Formula::Width.over(Formula::Height)])),
        ("shadepad_resolution", Feed::Resolution),
    ]);
    let mut sketch = Sketch::single(files::stem(&request.source.path), pass);
    let progress = Hints { default: Some(vec![0.5]), ranges: vec![[0.0, 1.0]], ..Hints::default() };
    sketch.hints.insert("progress".into(), progress);

    let source = Arc::new(source);
    let clues = Clues::new(&source.text);
    sketch.inputs.extend(ENDS.map(|(name, stand_in)| (name.into(), Input::generated(stand_in))));
    let samplers = ENDS.map(|(name, _)| name).into_iter().chain(clues.samplers());
    sketch.inputs.extend(parts::bind_in_order(samplers, companions)?);
    for input in sketch.inputs.values_mut() {
        input.sampling.wrap = Wrap::Clamp;
    }
    add_defaults(&mut sketch, &source, &clues);
    Ok(sketch)
}

fn add_defaults(sketch: &mut Sketch, source: &Arc<Source>, clues: &Clues) {
    let find = |uniform| Some((CommentedDefault::find(&source.text, &uniform)?, uniform));
    let defaults = Vec::from_iter(clues.uniforms().filter_map(find));
    for (default, uniform) in &defaults {
        let Some(numbers) = &default.numbers else {
            let error =
                Error::new(format!("the default of `{}` is not made of plain numbers, and is ignored", uniform.name));
            sketch.warnings.push(error.at(place(source, default.bytes.clone())).into_warning());
            continue;
        };
        sketch.passes[0].host.defaults.insert(uniform.name.into(), numbers.clone());
        // A new value can be written only into a comment that no other uniform shares.
        if defaults.iter().filter(|(other, _)| other.bytes == default.bytes).count() == 1 {
            let site = DefaultSite::value(source, default.bytes.clone());
            sketch
                .default_sites
                .insert(uniform.name.into(), DefaultSite { constructor: Some(uniform.ty.into()), ..site });
        }
    }
}
