//! The base colours in the MTL files that an OBJ file names.

use std::path::Path;

use super::data::Material;
use super::neighbours;
use crate::files::{self, Files};
use crate::model::Image;

/// Models are often passed on without their materials, so a file that is missing gives none.
pub(super) fn read(libraries: &[String], model: &Path, files: &mut Files) -> Vec<Material> {
    let mut materials = Vec::<Material>::new();
    for library in libraries.iter().filter_map(|name| neighbours::find(model, name)) {
        let Ok(bytes) = files.bytes(&library) else { continue };
        for line in files::decode(&bytes).split(['\n', '\r']) {
            let (keyword, rest) = line.trim().split_once(char::is_whitespace).unwrap_or_default();
            let numbers = Vec::from_iter(rest.split_whitespace().map_while(|word| word.parse::<f32>().ok()));
            match (keyword.to_ascii_lowercase().as_str(), materials.last_mut(), &numbers[..]) {
                ("newmtl", ..) => materials.push(Material { name: rest.trim().into(), ..Material::default() }),
                ("kd", Some(last), &[red, green, blue]) => last.color = Some([red, green, blue, 1.0]),
                ("map_kd", Some(last), _) => {
                    let file = neighbours::find(model, without_options(rest));
                    last.image = file.map(|file| Image { files: vec![file], ..Image::default() });
                }
                _ => {}
            }
        }
    }
    materials
}

/// A map's file name follows options such as `-s 2 2 1` or `-clamp on`, and may have spaces.
fn without_options(statement: &str) -> &str {
    let is_option = |word: &str| word.starts_with('-') || word.parse::<f32>().is_ok() || ["on", "off"].contains(&word);
    let mut rest = statement.trim();
    let has_options = rest.starts_with('-');
    while let Some((_, after)) = rest.split_once(char::is_whitespace).filter(|it| has_options && is_option(it.0)) {
        rest = after.trim_start();
    }
    rest
}
