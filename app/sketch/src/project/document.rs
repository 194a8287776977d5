//! Writes the values file by editing it in place. Comments, order, unknown keys and line ends stay as the user has
//! them.

use std::path::Path;

use shaderc_core::Source;
use toml_edit::{Array, Decor, DocumentMut, Item, RawString, Table, TableLike, Value};

use super::data::ProjectData;
use super::entries::{written_cue, written_knob, written_modulator, written_number, written_shape};
use super::preset::Preset;
use super::schema;
use crate::diff::{OnConflict, changes};
use crate::error::{Error, Result};
use crate::files::{self, Files, built_in};
use crate::model::StepRate;
use crate::model::manifest::FORMAT;
use crate::timeline::{Keyframe, Modulation, Take, Timeline, take_text};
use crate::values::{Setting, Values};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Makes the changes that lead from `old` to `new` in the file as it is now. A damaged file is left alone.
pub(super) fn update(path: &Path, old: &ProjectData, new: &ProjectData) -> Result<()> {
    let text = read_for_editing(path)?;
    let source = Source::new(path.display().to_string(), files::decode(text.as_bytes()));
    let current = schema::parse(&source, path).map_err(|_| Error::in_file(path, "has an error"))?;
    let mut merged = current.clone();
    merged.merge(old, new, OnConflict::Overwrite);
    if merged == current {
        return Ok(());
    }
    files::save(path, edit_text(&text, path, &current, &merged)?.as_bytes())
}

/// The text of a new values file at `path`.
pub fn text_for_new_file(data: &ProjectData, path: &Path) -> Result<String> {
    edit_text("", path, &ProjectData::default(), data)
}

/// The text of a new values file at `path` that keeps the comments and unknown keys of the one at `original`, unless
/// that is missing or damaged.
pub fn text_for_copy(data: &ProjectData, original: &Path, path: &Path) -> Result<String> {
    if let Ok(source) = Files::default().source(original)
        && let Ok(old) = schema::parse(&source, path)
    {
        return edit_text(&source.text, path, &old, data);
    }
    text_for_new_file(data, path)
}

/// Changes `original`, which means `old`, so that it means `new`.
fn edit_text(original: &str, path: &Path, old: &ProjectData, new: &ProjectData) -> Result<String> {
    let text = original.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
    let text = if text.trim().is_empty() { format!("format = {FORMAT}\n") } else { text };
    let mut document = Document(text.parse().map_err(|error| Error::in_file(path, error))?);
    document.change(old, new, &schema::base_folder(path))?;
    let mark = if original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    let line_end = if original.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(format!("{mark}{}", document.0.to_string().replace('\n', line_end)))
}

fn read_for_editing(path: &Path) -> Result<String> {
    if built_in::contains(path) {
        let cause = if built_in::is_new_sketch(path) { "the sketch has no file" } else { "the gallery is built in" };
        return Err(Error::new(format!("{cause}; save a copy to keep them")));
    }
    let Ok(metadata) = path.metadata() else { return Ok(String::new()) };
    // An atomic write renames, which the file's own permissions would not stop.
    if metadata.permissions().readonly() {
        return Err(Error::in_file(path, "is read-only"));
    }
    String::from_utf8(Files::default().bytes(path)?).map_err(|_| Error::in_file(path, "is not UTF-8"))
}

/// In its methods, a `place` is the path of a table, such as `["timeline", "tracks"]`.
struct Document(DocumentMut);

impl Document {
    fn change(&mut self, old: &ProjectData, new: &ProjectData, folder: &Path) -> Result<()> {
        if old.is_transparent != new.is_transparent {
            self.set_or_remove(&[], "transparent", new.is_transparent.then(|| true.into()));
        }
        if old.shape != new.shape {
            self.set_or_remove(&[], "shape", written_shape(new.shape));
        }
        if old.locked != new.locked {
            self.set_or_remove(&[], "locked", (!new.locked.is_empty()).then(|| new.locked.iter().collect()));
        }
        self.change_values(&["values"], &old.values, &new.values);
        self.change_modulation(&["modulation"], &old.timeline.modulation, &new.timeline.modulation);
        for ((pass, sampler), file) in changes(&old.textures, &new.textures) {
            let place = pass.as_deref().map_or(vec!["textures"], |pass| vec!["passes", pass, "textures"]);
            self.set_or_remove(&place, sampler, file.map(|file| written_path(file, folder)).transpose()?);
        }
        for ((pass, sampler), wiring) in changes(&old.wiring, &new.wiring) {
            let entry = wiring.and_then(|wiring| toml::Value::try_from(wiring).ok()?.to_string().parse().ok());
            self.set_or_remove(&["passes", pass, "wiring"], sampler, entry);
        }
        for (name, preset) in changes(&old.presets, &new.presets) {
            self.change_preset(&["presets"], name, [old.presets.get(name), preset]);
        }
        if old.opening != new.opening {
            self.change_preset(&[], "opening", [old.opening.as_ref(), new.opening.as_ref()]);
        }
        self.change_values(&["adjustments"], &old.adjustments, &new.adjustments);
        for (track, knob) in changes(&old.midi, &new.midi) {
            self.set_or_remove(&["midi"], track, knob.map(written_knob));
        }
        self.change_timeline(&old.timeline, &new.timeline, folder)?;
        if old.timeline.take != new.timeline.take {
            old.check_take_is_replaceable()?;
            self.set_take(&new.timeline.take);
        }
        Ok(())
    }

    fn set_take(&mut self, take: &Take) {
        if take.is_empty() {
            return self.remove(&[], "take");
        }
        self.set(&["take"], "format", take_text::FORMAT.into());
        self.set(&["take"], "steps", take_text::write(take).into());
    }

    fn change_values(&mut self, place: &[&str], old: &Values, new: &Values) {
        for (name, setting) in old.changes_to(new) {
            self.set_or_remove(place, name, setting.map(written_setting));
        }
    }

    fn change_modulation(&mut self, place: &[&str], old: &Modulation, new: &Modulation) {
        for (name, modulator) in changes(old, new) {
            self.set_or_remove(place, name, modulator.map(written_modulator));
        }
    }

    fn change_preset(&mut self, outer: &[&str], name: &str, [old, new]: [Option<&Preset>; 2]) {
        let Some(new) = new else { return self.remove(outer, name) };
        let (old, place) = (&old.cloned().unwrap_or_default(), [outer, &[name]].concat());
        self.change_values(&[&place[..], &["values"]].concat(), &old.values, &new.values);
        self.change_modulation(&[&place[..], &["modulation"]].concat(), &old.modulation, &new.modulation);
        if old.knob != new.knob {
            self.set_or_remove(&place, "midi", new.knob.as_ref().map(written_knob));
        }
        for (key, value) in changes(&old.unknown, &new.unknown) {
            self.set_or_remove(&place, key, value.and_then(|value| value.parse().ok()));
        }
        // A preset with no values needs a heading of its own, or it would not appear in the file.
        if new.values == Values::default()
            && let Some(preset) = self.table(&place)
            && let Item::Table(values) = preset.entry("values").or_insert_with(toml_edit::table)
        {
            values.set_implicit(false);
            values.set_dotted(false);
        }
    }

    fn change_timeline(&mut self, old: &Timeline, new: &Timeline, folder: &Path) -> Result<()> {
        let soundtrack = new.soundtrack.as_ref().map(|file| written_path(file, folder)).transpose()?;
        let rows = Value::from(i64::from(new.tempo.rows_per_beat));
        let cues = new.has_cues().then(|| one_per_line(new.cues.all().iter().map(written_cue)));
        let first_beat = (new.tempo.first_beat != 0.0).then(|| written_number(new.tempo.first_beat));
        for (key, is_changed, value) in [
            ("soundtrack", old.soundtrack != new.soundtrack, soundtrack),
            ("bpm", old.tempo.bpm != new.tempo.bpm, Some(written_number(new.tempo.bpm))),
            ("first_beat", old.tempo.first_beat != new.tempo.first_beat, first_beat),
            ("rows_per_beat", old.tempo.rows_per_beat != new.tempo.rows_per_beat, Some(rows)),
            ("length", old.length != new.length, new.length.map(written_number)),
            ("step_rate", old.step_rate != new.step_rate, new.step_rate.map(written_step_rate)),
            ("cues", old.cues != new.cues, cues),
        ] {
            if is_changed {
                self.set_or_remove(&["timeline"], key, value);
            }
        }
        for (pass, spans) in changes(&old.scenes, &new.scenes) {
            let spans =
                spans.map(|spans| spans.iter().map(|span| Value::from_iter(span.map(written_number))).collect());
            self.set_or_remove(&["timeline", "scenes"], pass, spans);
        }
        for (name, track) in changes(&old.tracks, &new.tracks) {
            self.set_or_remove(&["timeline", "tracks"], name, track.map(|track| written_track(track.keyframes())));
        }
        Ok(())
    }

    /// Missing tables are created, and appear in the file once they hold something.
    fn table(&mut self, place: &[&str]) -> Option<&mut dyn TableLike> {
        let mut table: &mut dyn TableLike = self.0.as_table_mut();
        for name in place {
            if !table.contains_key(name) {
                let mut child = Table::new();
                child.set_implicit(true);
                table.insert(name, Item::Table(child));
            }
            table = table.get_mut(name)?.as_table_like_mut()?;
        }
        Some(table)
    }

    fn set_or_remove(&mut self, place: &[&str], key: &str, value: Option<Value>) {
        match value {
            Some(value) => self.set(place, key, value),
            None => self.remove(place, key),
        }
    }

    fn set(&mut self, place: &[&str], key: &str, mut value: Value) {
        let Some(table) = self.table(place) else { return };
        let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) else {
            table.insert(key, Item::Value(value));
            return;
        };
        *value.decor_mut() = std::mem::take(old.decor_mut());
        if let (Value::Array(old), Value::Array(new)) = (&mut *old, &mut value) {
            move_comments_by_beat(old, new);
        }
        let mut comments = String::new();
        collect_value_comments(&std::mem::replace(old, value), &mut comments);
        self.append_comments(comments);
    }

    fn remove(&mut self, place: &[&str], key: &str) {
        let Some(table) = self.table(place) else { return };
        let Some((name, item)) = table.get_key_value(key) else { return };
        let mut comments = String::new();
        collect_comments(name, item, &mut comments);
        table.remove(key);
        let is_empty = table.is_empty();
        self.append_comments(comments);
        // The name of a pass's table may be one that only the program knows.
        if is_empty
            && let ["passes", ..] = place
            && let [outer @ .., own] = place
        {
            self.remove(outer, own);
        }
    }

    /// Comments whose subject is gone move to the end of the file.
    fn append_comments(&mut self, comments: String) {
        let trailing = comments + self.0.trailing().as_str().unwrap_or_default();
        self.0.set_trailing(trailing);
    }
}

/// Gives the keyframes or spans of `new` the comments of those in `old` that begin at the same beat.
fn move_comments_by_beat(old: &mut Array, new: &mut Array) {
    let beat = |element: &Value| {
        let first = element.as_array()?.get(0)?;
        first.as_float().or(first.as_integer().map(|beat| beat as f64))
    };
    for element in old.iter_mut() {
        let mut comments = String::new();
        collect_decor_comments(element.decor(), &mut comments);
        if !comments.is_empty()
            && let Some(successor) =
                new.iter_mut().find(|other| beat(element).is_some() && beat(other) == beat(element))
        {
            std::mem::swap(successor.decor_mut(), element.decor_mut());
        }
    }
}

/// Adds the comments above, beside and within an entry to `comments`.
fn collect_comments(key: &toml_edit::Key, item: &Item, comments: &mut String) {
    collect_decor_comments(key.leaf_decor(), comments);
    match item {
        Item::Value(value) => collect_value_comments(value, comments),
        Item::Table(table) => {
            collect_decor_comments(table.decor(), comments);
            for (key, item) in table.iter().filter_map(|(key, _)| table.get_key_value(key)) {
                collect_comments(key, item, comments);
            }
        }
        Item::None | Item::ArrayOfTables(_) => {}
    }
}

fn collect_value_comments(value: &Value, comments: &mut String) {
    if let Value::Array(array) = value {
        for element in array {
            collect_value_comments(element, comments);
        }
        collect_lines(array.trailing(), comments);
    }
    collect_decor_comments(value.decor(), comments);
}

fn collect_decor_comments(decor: &Decor, comments: &mut String) {
    for text in decor.prefix().into_iter().chain(decor.suffix()) {
        collect_lines(text, comments);
    }
}

fn collect_lines(text: &RawString, comments: &mut String) {
    for line in text.as_str().unwrap_or_default().lines().map(str::trim).filter(|line| !line.is_empty()) {
        comments.push_str(line);
        comments.push('\n');
    }
}

fn written_track(keyframes: &[Keyframe]) -> Value {
    one_per_line(keyframes.iter().map(|keyframe| {
        let parts = [written_number(keyframe.beat), written_number(keyframe.value), keyframe.easing.name().into()];
        let mark = keyframe.is_cued.then(|| schema::CUE_MARK.into());
        parts.into_iter().chain(keyframe.slope.map(written_number)).chain(mark).collect()
    }))
}

/// A change to one element is then a change of one line.
fn one_per_line(elements: impl Iterator<Item = Value>) -> Value {
    let mut array = Array::new();
    for element in elements {
        array.push_formatted(element.decorated("\n    ", ""));
    }
    array.set_trailing_comma(true);
    array.set_trailing("\n");
    array.into()
}

fn written_step_rate(rate: StepRate) -> Value {
    match rate {
        StepRate::PerSecond(rate) => written_number(rate),
        StepRate::Unlimited => StepRate::UNLIMITED.into(),
    }
}

fn written_setting(setting: &Setting) -> Value {
    let written = |&number: &f64| if setting.is_boolean { Value::from(number != 0.0) } else { written_number(number) };
    match &setting.numbers[..] {
        [number] => written(number),
        numbers => numbers.iter().map(written).collect(),
    }
}

/// A path within the sketch's folder is written relative to it, so that the folder can be moved.
fn written_path(file: &Path, folder: &Path) -> Result<Value> {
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
    fn updated(text: &str, old: &ProjectData, new: &ProjectData) -> String {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let path = folder.path().join("a.frag.values.toml");
        std::fs::write(&path, text).expect("a writable folder");
        update(&path, old, new).expect("a valid file");
        std::fs::read_to_string(path).expect("the file")
    }

    #[test]
    fn only_what_changed_is_touched() {
        let old = ProjectData { values: values(&[("a", 1.0), ("b", 1.0), ("newer", 1.0)]), ..ProjectData::default() };
        let new = ProjectData { values: values(&[("a", 0.5), ("newer", 1.0)]), ..ProjectData::default() };
        let text = "format = 1\n[values]\n# A\na = 1 # mine\n# B\nb = 1\nnewer = 7\n[timeline]\nbpm = 120\n";
        let expected = "format = 1\n[values]\n# A\na = 0.5 # mine\nnewer = 7\n[timeline]\nbpm = 120\n# B\n";
        assert_eq!(updated(text, &old, &new), expected);
        let from_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(updated(&from_windows(text), &old, &new), from_windows(expected));
    }

    #[test]
    fn any_name_reads_back_in_any_layout() {
        let values = values(&[("lights[0].power", 1e30), ("odd", f64::NAN)]);
        let presets = [("a.b \"c\"]\n# é".to_owned(), Preset { values: values.clone(), ..Preset::default() })].into();
        let new = ProjectData { values, presets, ..ProjectData::default() };
        for text in ["", "format = 1\nvalues = {}\npresets = {}"] {
            let source = Source::new("file", updated(text, &ProjectData::default(), &new));
            assert_eq!(schema::parse(&source, Path::new("file")).expect("a valid file"), new);
        }
    }

    #[test]
    fn modulation_cues_and_bindings_read_back_and_bad_ones_name_their_line() {
        let parse = |text: &str| schema::parse(&Source::new("file", format!("format = 1\n{text}")), Path::new("file"));
        let data = parse(
            "modulation.a = { source = 'noise', seconds = 2, depth = -0.5, phase = 0.25, attack = 0.1, seed = 3 }\n\
             presets.p = { midi.note = 36, modulation.'b.x' = { source = 'onset', band = [40, 120], release = 1 } }\n\
             adjustments.b = 3\n\
             opening = { values.a = 2, modulation.a.source = 'saw' }\n\
             timeline = { first_beat = 0.25, cues = [[8, 'p', 2], [4, 'p']] }\n\
             midi.a = { control = 7, mode = 'relative-offset' }",
        )
        .expect("a valid file");
        let written = updated("", &ProjectData::default(), &data);
        assert_eq!(parse(written.trim_start_matches("format = 1")).expect("a valid file"), data);
        assert!(written.contains("cues = [\n    [4, \"p\"],\n    [8, \"p\", 2],\n]"), "{written}");
        for (bad, cause) in [
            ("modulation.a = { source = 'sin' }", "unknown value `sin`"),
            ("modulation.a = { source = 'sine', beats = 0 }", "above 0"),
            ("modulation.a = { source = 'sine', beats = 1, seconds = 1 }", "not both"),
            ("modulation.a = { source = 'sine', depth = nan }", "finite"),
            ("modulation.a = { source = 'level', release = 1e9 }", "from 0 to 4"),
            ("modulation.a = { source = 'band', band = [9, 3] }", "LOW below HIGH"),
            ("timeline.cues = [[1, 'p', -1]]", "a cue"),
        ] {
            let error = shaderc_core::Diagnostic::from(parse(bad).expect_err(bad));
            assert!(error.message.contains(cause) && error.location.is_some_and(|it| it.line == 2), "{bad}");
        }
    }

    #[test]
    fn comments_outlast_changes_to_their_track_and_the_deletion_of_their_preset() {
        let text = "format = 1\n# Dusk\n[presets.a.values]\nx = 1 # dim\n[timeline.tracks]\n\
                    x = [\n  # intro\n  [0, 1],\n  # drop\n  [4, 2],\n  # end\n]\n";
        let parse = |text: &str| schema::parse(&Source::new("file", text), Path::new("file")).expect("a valid file");
        let new = parse("format = 1\n[presets.empty]\n[timeline.tracks]\nx = [[0, 3], [2, 2]]");
        let written = updated(text, &parse(text), &new);
        assert_eq!(parse(&written), new);
        assert!(written.contains("# intro\n  [0, 3, \"linear\"],"), "{written}");
        assert!(["# Dusk", "# dim", "# drop", "# end"].iter().all(|comment| written.contains(comment)), "{written}");
    }
}
