//! Edits the values file in place. Comments, order, unknown keys and line ends stay as the user has them.

use std::path::Path;

use toml_edit::{DocumentMut, Item, RawString, Table, TableLike, Value};

use super::{Saved, schema};
use crate::diff::changes;
use crate::error::{Error, Result};
use crate::files::{self, Files, built_in};
use crate::model::manifest::FORMAT;
use crate::values::{Setting, Values};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Makes the changes that lead from `old` to `new` in the file as it is now. A damaged file is left alone.
pub(super) fn update(path: &Path, old: &Saved, new: &Saved) -> Result<()> {
    match edit(&read_for_editing(path)?, path, old, new)? {
        Some(text) => files::save(path, text.as_bytes()),
        None => Ok(()),
    }
}

/// The text of the file at `original`, changed so that it means `saved` at `path`. A damaged one is not used.
pub(super) fn copy(original: &Path, path: &Path, saved: &Saved) -> Result<String> {
    let source = Files::default().source(original);
    match source.and_then(|source| Ok((schema::parse(&source, path)?, source.text))) {
        Ok((old, text)) => Ok(edit(&text, path, &old, saved)?.unwrap_or(text)),
        Err(_) => text(path, saved),
    }
}

/// `None` if the text needs no change.
fn edit(original: &str, path: &Path, old: &Saved, new: &Saved) -> Result<Option<String>> {
    let text = original.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
    let text = if text.trim().is_empty() { format!("format = {FORMAT}\n") } else { text };
    let mut document = Document(text.parse().map_err(|error| Error::in_file(path, error))?);
    let untouched = document.0.to_string();
    document.change(old, new, &schema::folder(path))?;
    let edited = document.0.to_string();
    if edited == untouched {
        return Ok(None);
    }
    let mark = if original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    let line_end = if original.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(Some(format!("{mark}{}", edited.replace('\n', line_end))))
}

/// The text of a new file.
pub(super) fn text(path: &Path, saved: &Saved) -> Result<String> {
    let mut document = Document(Table::from_iter([("format", FORMAT)]).into());
    document.change(&Saved::default(), saved, &schema::folder(path))?;
    Ok(document.0.to_string())
}

fn read_for_editing(path: &Path) -> Result<String> {
    if built_in::contains(path) {
        let cause = if built_in::is_untitled(path) { "the sketch has no file" } else { "the gallery is built in" };
        return Err(Error::new(format!("{cause}; save a copy to keep them")));
    }
    let Ok(metadata) = path.metadata() else { return Ok(String::new()) };
    // An atomic write renames, which the file's own permissions would not stop.
    if metadata.permissions().readonly() {
        return Err(Error::in_file(path, "is read-only"));
    }
    let text = String::from_utf8(Files::default().bytes(path)?).map_err(|_| Error::in_file(path, "is not UTF-8"))?;
    let source = shaderc_core::Source::new(path.display().to_string(), files::decode(text.as_bytes()));
    schema::parse(&source, path).map_err(|_| Error::in_file(path, "has an error"))?;
    Ok(text)
}

pub(super) struct Document(DocumentMut);

impl Document {
    fn change(&mut self, old: &Saved, new: &Saved, folder: &Path) -> Result<()> {
        match (old.is_transparent, new.is_transparent) {
            (false, true) => self.set(&[], "transparent", true.into()),
            (true, false) => self.remove(&[], "transparent"),
            _ => {}
        }
        self.change_values(&["values"], &old.values, &new.values);
        for ((pass, sampler), file) in changes(&old.textures, &new.textures) {
            let place = pass.as_deref().map_or(vec!["textures"], |pass| vec!["passes", pass, "textures"]);
            match file {
                Some(file) => self.set(&place, sampler, written_path(file, folder)?),
                None => self.remove(&place, sampler),
            }
        }
        for ((pass, sampler), wiring) in changes(&old.wiring, &new.wiring) {
            let place = ["passes", pass, "wiring"];
            match wiring.and_then(|wiring| toml::Value::try_from(wiring).ok()?.to_string().parse().ok()) {
                Some(entry) => self.set(&place, sampler, entry),
                None => self.remove(&place, sampler),
            }
        }
        let empty = Values::default();
        for (name, preset) in changes(&old.presets, &new.presets) {
            match preset {
                Some(preset) => {
                    self.change_values(&["presets", name, "values"], old.presets.get(name).unwrap_or(&empty), preset);
                }
                None => self.remove(&["presets"], name),
            }
        }
        self.change_knobs(&old.midi, &new.midi);
        self.change_timeline(&old.timeline, &new.timeline, folder)
    }

    fn change_values(&mut self, place: &[&str], old: &Values, new: &Values) {
        for (name, setting) in old.changes_to(new) {
            match setting {
                Some(setting) => self.set(place, name, written_setting(setting)),
                None => self.remove(place, name),
            }
        }
    }

    /// Tables that are missing are made, and appear in the file once they hold something.
    fn table(&mut self, place: &[&str]) -> Option<&mut dyn TableLike> {
        let root: &mut dyn TableLike = self.0.as_table_mut();
        place.iter().try_fold(root, |parent, name| {
            if !parent.contains_key(name) {
                let mut table = Table::new();
                table.set_implicit(true);
                parent.insert(name, Item::Table(table));
            }
            parent.get_mut(name)?.as_table_like_mut()
        })
    }

    pub(super) fn set(&mut self, place: &[&str], key: &str, mut value: Value) {
        let Some(table) = self.table(place) else { return };
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => _ = table.insert(key, Item::Value(value)),
        }
    }

    /// The comments above and beside the key move to the end of the file.
    pub(super) fn remove(&mut self, place: &[&str], key: &str) {
        let Some(table) = self.table(place) else { return };
        let Some((name, item)) = table.get_key_value(key) else { return };
        let around = [name.leaf_decor().prefix(), item.as_value().and_then(|value| value.decor().suffix())];
        let lines = around.into_iter().flatten().filter_map(RawString::as_str).flat_map(str::lines).map(str::trim);
        let comments: String = lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect();
        table.remove(key);
        let trailing = comments + self.0.trailing().as_str().unwrap_or_default();
        self.0.set_trailing(trailing);
    }
}

fn written_setting(setting: &Setting) -> Value {
    let written = |&number: &f64| if setting.is_boolean { Value::from(number != 0.0) } else { written_number(number) };
    match &setting.numbers[..] {
        [number] => written(number),
        numbers => numbers.iter().map(written).collect(),
    }
}

pub(super) fn written_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX) {
        Value::from(number as i64)
    } else {
        Value::from(number)
    }
}

/// Relative if it is within the sketch's folder, so that the folder can be moved.
pub(super) fn written_path(file: &Path, folder: &Path) -> Result<Value> {
    let text = file.strip_prefix(folder).unwrap_or(file).to_str();
    let text = text.ok_or_else(|| Error::in_file(file, "has a name that is not Unicode"))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(entries: &[(&str, f64)]) -> Values {
        entries.iter().map(|&(name, number)| (name.to_owned(), Setting::from(vec![number]))).collect()
    }

    /// What a file that holds `text` holds after the update.
    fn updated(text: &str, old: &Saved, new: &Saved) -> String {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let path = folder.path().join("a.frag.values.toml");
        std::fs::write(&path, text).expect("a writable folder");
        update(&path, old, new).expect("a sound file");
        std::fs::read_to_string(path).expect("the file")
    }

    #[test]
    fn only_what_changed_is_touched() {
        let old = Saved { values: values(&[("a", 1.0), ("b", 1.0), ("newer", 1.0)]), ..Saved::default() };
        let new = Saved { values: values(&[("a", 0.5), ("newer", 1.0)]), ..Saved::default() };
        let text = "format = 1\n[values]\n# A\na = 1 # mine\n# B\nb = 1\nnewer = 7\n[timeline]\nbpm = 120\n";
        let expected = "format = 1\n[values]\n# A\na = 0.5 # mine\nnewer = 7\n[timeline]\nbpm = 120\n# B\n";
        assert_eq!(updated(text, &old, &new), expected);
        let from_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(updated(&from_windows(text), &old, &new), from_windows(expected));
    }

    #[test]
    fn any_name_reads_back_in_any_layout() {
        let values = values(&[("lights[0].power", 1e30), ("odd", f64::NAN)]);
        let presets = [("a.b \"c\"]\n# é".to_owned(), values.clone())].into();
        let new = Saved { values, presets, ..Saved::default() };
        for text in ["", "format = 1\nvalues = {}\npresets = {}"] {
            let source = shaderc_core::Source::new("file", updated(text, &Saved::default(), &new));
            assert_eq!(schema::parse(&source, Path::new("file")).expect("a sound file"), new);
        }
    }
}
