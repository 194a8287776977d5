//! The passes of Shadertoy projects, as the site's API gives them.

use std::path::Path;
use std::{fs, io};

use serde_json::Value;

pub struct Pass {
    /// The project's id, and the pass's place in it.
    pub name: String,
    /// The Common tab, and then the pass's own code.
    pub code: String,
    /// The body of a `main` that calls its entry point and writes `shadepad_color`.
    pub main: &'static str,
    /// What follows `sampler` in the type of each channel.
    pub channels: [&'static str; 4],
}

const IMAGE: &str = "vec4 shadepad_value = vec4(0.0); mainImage(shadepad_value, vec2(gl_FragCoord));
    shadepad_color = shadepad_value;";
const CUBE: &str = "vec4 shadepad_value = vec4(0.0);
    mainCubemap(shadepad_value, vec2(gl_FragCoord), vec3(0.0), normalize(vec3(gl_FragCoord)));
    shadepad_color = shadepad_value;";
const SOUND: &str = "shadepad_color = vec4(mainSound(int(gl_FragCoord[0]), gl_FragCoord[1]), 0.0, 0.0);";

/// Those of one project in `every`, in the order of their names.
pub fn read(folder: &Path, every: usize) -> io::Result<Vec<Pass>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    let mut all = Vec::new();
    for path in paths.iter().step_by(every) {
        // The archive holds a few error replies, which have no passes.
        let reply: Value = serde_json::from_slice(&fs::read(path)?).unwrap_or_default();
        all.extend(passes(&reply["Shader"]));
    }
    Ok(all)
}

fn passes(project: &Value) -> impl Iterator<Item = Pass> {
    let tabs = || items(&project["renderpass"]);
    let common = tabs().find(|tab| tab["type"] == "common").map_or("", |tab| text(&tab["code"]));
    tabs().enumerate().filter_map(move |(index, tab)| {
        let main = match text(&tab["type"]) {
            "image" | "buffer" => IMAGE,
            "cubemap" => CUBE,
            "sound" => SOUND,
            _ => return None,
        };
        let input = |channel| items(&tab["inputs"]).find(|input| input["channel"] == channel);
        let channels = [0, 1, 2, 3].map(|channel| match input(channel).map(|input| text(&input["ctype"])) {
            Some("cubemap") => "Cube",
            Some("volume") => "3D",
            _ => "2D",
        });
        let name = format!("{}.{index}", text(&project["info"]["id"]));
        Some(Pass { name, code: format!("{common}\n{}\n", text(&tab["code"])), main, channels })
    })
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
